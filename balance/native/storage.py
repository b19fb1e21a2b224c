"""Blocks of memory, and how a single value is kept in one."""

from __future__ import annotations

import functools
import hashlib
import struct
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np

_FORMATS = {"b1": "?", "i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I"}
_FORMATS |= {"i8": "q", "f4": "f", "f8": "d"}
_CLASSES = {"b": bool, "i": int, "u": int, "f": float}
_POSITION = struct.Struct("q")


class Follower(Protocol):
    """A record or a row that keeps what it found at the end of a pointer."""

    def _forget_targets(self) -> None: ...


class Block:
    """Memory that records and rows are laid over, with whatever its pointers keep alive."""

    def __init__(self, array: np.ndarray) -> None:
        self.array = array.reshape(-1).view(np.uint8)
        self.bytes = self.array.data
        self.address = self.array.ctypes.data
        self.targets: dict[int, Any] = {}
        self._followers: dict[int, weakref.ref[Follower]] = {}

    @classmethod
    def zeros(cls, size: int) -> Block:
        return cls(np.zeros(size // 8 + 1, np.int64))

    def point(self, offset: int, target: Any) -> None:
        """Say what the pointer at `offset` now leads to."""
        self.targets[offset] = target
        for reference in self._followers.copy().values():
            if (follower := reference()) is not None:
                follower._forget_targets()

    def add_follower(self, follower: Follower) -> None:
        """Have it forget its targets whenever a pointer here is set, through whatever record.

        It is held weakly, so that a block is freed at once with the last record over it.
        """
        leave = functools.partial(self._followers.pop, id(follower))
        self._followers[id(follower)] = weakref.ref(follower, leave)


class Kind:
    """How one field or element is stored. Kinds with equal `key` are laid out alike."""

    key: str
    size: int
    align = 8
    has_pointers = False
    start: bytes | None = None
    """What a new one holds, unless that is all zeros."""
    is_pointer = False
    objects = 0
    """If `read` gives a record or a row, about how many of those it may come to keep, itself too.

    They hold no values, so each is made once and kept by the record or row that it is part of.
    """
    is_number = False
    """Whether `read` gives just the number or truth value that is stored."""
    takes: type | None = None
    """The class of the values that `write` stores just as they are, if they fit."""

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        raise NotImplementedError

    def write(self, block: Block, offset: int, value: Any) -> None:
        raise NotImplementedError


class Scalar(Kind):
    """A number or a truth value."""

    is_number = True

    def __init__(self, dtype: Any) -> None:
        is_class = isinstance(dtype, type | np.dtype)
        self.dtype = np.dtype(np.int64 if dtype is int else dtype if is_class else object)
        self.key = self.dtype.str[1:]
        if self.key not in _FORMATS:
            raise TypeError(
                f"a record cannot hold {dtype!r}: use int, float, bool, an Enum, a Literal, "
                "a Record, or row(int, 6)"
            )
        self.size = self.align = self.dtype.itemsize
        self.packing = struct.Struct(_FORMATS[self.key])
        if self.key != "f4":  # a memoryview makes inf of what `struct` may refuse
            self.takes = _CLASSES[self.dtype.kind]

    def cells(self, block: Block, offset: int, count: int) -> memoryview:
        """The memory of so many in a row, which refuses a value that does not fit."""
        return block.bytes[offset : offset + count * self.size].cast(self.packing.format)  # type: ignore[call-overload]

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        return self.packing.unpack_from(block.bytes, offset)[0]

    def write(self, block: Block, offset: int, value: Any) -> None:
        if self.key == "b1" and (value is None or isinstance(value, str)):
            raise TypeError(f"a field of {self.dtype} cannot take {value!r}")
        try:
            block.bytes[offset : offset + self.size] = self.packing.pack(value)
        except struct.error:
            if isinstance(value, np.bool_):
                self.write(block, offset, bool(value))
                return
            if not isinstance(value, int):
                raise TypeError(f"a field of {self.dtype} cannot take {value!r}") from None
            raise OverflowError(f"{value!r} does not fit a field of {self.dtype}") from None


class Known(Scalar):
    """A whole number that a record's class fixes. It takes no room, and costs nothing to read."""

    def __init__(self, value: int) -> None:
        super().__init__(int)
        self.value, self.key, self.size = value, f"known_{value}", 0
        self.is_number, self.takes = False, None

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        return self.value

    def write(self, block: Block, offset: int, value: Any) -> None:
        raise AttributeError("this is read-only here")


class OneOf(Kind):
    """One of a few constants, such as an `Enum`'s members. It starts as the first."""

    size = _POSITION.size

    def __init__(self, values: Iterable[Any]) -> None:
        self.values = tuple(values)
        if not self.values:
            raise TypeError("a record cannot hold an Enum that has no members")
        self.key = f"one_of_{digest_of(self.values)}"

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        return self.values[_POSITION.unpack_from(block.bytes, offset)[0]]

    def write(self, block: Block, offset: int, value: Any) -> None:
        if value not in self.values:
            raise ValueError(f"{value!r} is not among the values that this field can hold")
        _POSITION.pack_into(block.bytes, offset, self.values.index(value))


class Maybe(Kind):
    """A value or None, which it starts as. A word that says which comes first."""

    VALUE_AT = _POSITION.size

    def __init__(self, inner: Kind) -> None:
        self.inner = inner
        self.key = f"maybe_{inner.key}"
        self.size = self.VALUE_AT + round_up(inner.size, self.align)
        self.has_pointers = inner.has_pointers

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        if _POSITION.unpack_from(block.bytes, offset)[0]:
            return self.inner.read(block, offset + self.VALUE_AT, writable)
        return None

    def write(self, block: Block, offset: int, value: Any) -> None:
        if value is None:
            block.bytes[offset : offset + self.size] = bytes(self.size)
        else:
            self.inner.write(block, offset + self.VALUE_AT, value)
            _POSITION.pack_into(block.bytes, offset, 1)


class Group(Kind):
    """A tuple. With `shown`, only those parts of it are read; with one number, that part alone."""

    def __init__(
        self, parts: Sequence[Kind], cls: type = tuple, shown: int | Sequence[int] | None = None
    ) -> None:
        self.parts, self.cls = parts, cls
        self.shown = range(len(parts)) if shown is None else shown
        sizes = [round_up(part.size, self.align) for part in parts]
        self.offsets, self.size = [sum(sizes[:at]) for at in range(len(parts))], sum(sizes)
        self.key = f"group_{digest_of(([part.key for part in parts], cls.__name__, shown))}"
        self.has_pointers = any(part.has_pointers for part in parts)

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        places = zip(self.parts, self.offsets, strict=True)
        return tuple(part.read(block, offset + at, writable) for part, at in places)

    def write(self, block: Block, offset: int, value: Any) -> None:
        for part, at, each in zip(self.parts, self.offsets, value, strict=True):
            part.write(block, offset + at, each)


def round_up(size: int, step: int) -> int:
    return -(-size // step) * step


def digest_of(value: Any) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:16]
