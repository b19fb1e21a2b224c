"""Records: fixed blocks of memory with named fields, the same to Python and to compiled code.

    class Seat(Record):
        lives: int
        cell: int = field(np.int16)         # stored narrow, read as an ordinary integer
        hand: Row[int] = row(np.int8, 20)

`Seat()` is all zeros, in compiled code too, where it lasts until the function that made it returns.
In Python, and in checked compiled code, an index outside `0..len - 1`, a value too large for its
field and a write through a read-only link are all errors.
"""

from __future__ import annotations

import hashlib
import struct
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, Self, TypeVar, overload

import numpy as np

from balance.errors import suggestion
from balance.native.storage import Block, Kind, Scalar

T = TypeVar("T")

Access = Literal["write", "read", "constant"]
"""`read` cannot be written here; `constant` is written by nobody while games are played."""

_POINTER = struct.Struct("Q")
_SPAN = struct.Struct("Qq")


class Fixed(Kind):
    """A row of fixed length, stored in place."""

    def __init__(self, element: Kind, length: int) -> None:
        self.element, self.length = element, length
        self.key = f"{element.key}[{length}]"
        self.size, self.align = element.size * length, element.align
        self.has_pointers = element.has_pointers

    def read(self, block: Block, offset: int, writable: bool) -> Row[Any]:
        return Row(self.element, block, offset, self.length, writable)

    def write(self, block: Block, offset: int, value: Any) -> None:
        self.read(block, offset, True).assign(value)


class Table(Kind):
    """A row whose length is set from Python, stored elsewhere."""

    size = _SPAN.size
    has_pointers = True

    def __init__(self, element: Kind) -> None:
        self.element = element
        self.key = f"{element.key}[]"

    def read(self, block: Block, offset: int, writable: bool) -> Row[Any]:
        target = block.targets[offset] if offset in block.targets else Row.zeros(self.element, 0)
        return Row(self.element, target._block, target._offset, len(target), writable)

    def write(self, block: Block, offset: int, value: Any) -> None:
        target = value if isinstance(value, Row) else self._hold(value)
        if target._element.key != self.element.key:
            raise TypeError(f"a table of {self.element.key} cannot hold {target._element.key}")
        block.targets[offset] = target
        _SPAN.pack_into(block.bytes, offset, target._address, len(target))

    def _hold(self, values: Any) -> Row[Any]:
        """A row over `values` themselves if they are an array of the right type, or else a copy."""
        count = len(values)
        shared = isinstance(values, np.ndarray) and values.flags.c_contiguous
        if shared and (values.dtype, values.shape[1:]) == _as_numpy(self.element):
            return Row.over(self.element, Block(values), 0, count)
        held = Row.zeros(self.element, count)
        held.assign(values)
        return held


class Link(Kind):
    """A pointer to a record, or to one that begins with the same fields, stored elsewhere."""

    size = _POINTER.size
    has_pointers = True

    def __init__(self, target: Layout, access: Access) -> None:
        self.target, self.access = target, access
        self.key = f"{access}*{target.key}"

    def read(self, block: Block, offset: int, writable: bool) -> Record:
        linked = block.targets[offset]
        return self.target.read(linked._block, linked._offset, self.access == "write")

    def write(self, block: Block, offset: int, value: Record) -> None:
        block.targets[offset] = value
        _POINTER.pack_into(block.bytes, offset, value._address)


@dataclass(frozen=True)
class Field:
    """One named field of a record, and the descriptor through which Python reaches it."""

    name: str
    offset: int
    kind: Kind

    def __get__(self, record: Record | None, owner: type) -> Any:
        if record is None:
            return self
        return self.kind.read(record._block, record._offset + self.offset, record._writable)

    def __set__(self, record: Record, value: Any) -> None:
        if not record._writable:
            raise AttributeError(f"'{self.name}' is read-only here")
        self.kind.write(record._block, record._offset + self.offset, value)


class Layout(Kind):
    """The fields of one record class, in order."""

    def __init__(self, cls: type[Record], kinds: Mapping[str, Kind]) -> None:
        self.cls = cls
        self.fields: dict[str, Field] = {}
        end, self.align = 0, max((kind.align for kind in kinds.values()), default=1)
        for name, kind in kinds.items():
            self.fields[name] = Field(name, _round_up(end, kind.align), kind)
            end = self.fields[name].offset + kind.size
        self.size = _round_up(end, self.align)
        self.has_pointers = any(kind.has_pointers for kind in kinds.values())
        described = " ".join(f"{name}:{kind.key}" for name, kind in kinds.items())
        self.key = f"{cls.__name__}_{hashlib.sha256(described.encode()).hexdigest()[:16]}"

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        record = object.__new__(self.cls)
        record._block, record._offset, record._writable = block, offset, writable
        return record

    def write(self, block: Block, offset: int, value: Record) -> None:
        if value._layout.key != self.key:
            raise TypeError(f"expected a {self.cls.__name__}, not a {type(value).__name__}")
        start = value._offset
        block.bytes[offset : offset + self.size] = value._block.bytes[start : start + self.size]
        for at, target in list(value._block.targets.items()):
            if start <= at < start + self.size:
                block.targets[offset + at - start] = target


def _round_up(size: int, step: int) -> int:
    return -(-size // step) * step


class _RecordClass(type):
    """Turns a class body's annotations and `row(...)` values into a layout."""

    def __new__(mcs, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> type:
        cls: Any = super().__new__(mcs, name, bases, {"__slots__": (), **body})
        kinds = {
            field.name: field.kind
            for base in bases
            if hasattr(base, "_layout")
            for field in base._layout.fields.values()
        }
        body = {key: kind_of(v) if isinstance(v, _RecordClass) else v for key, v in body.items()}
        hints = {key: hint for key, hint in cls.__annotations__.items() if key[0] != "_"}
        for key in [*hints, *(key for key in body if isinstance(body[key], Kind))]:
            if key in body and not isinstance(body[key], Kind):
                raise TypeError(f"{name}.{key} cannot have a default: every field starts at 0")
            if key == "view":
                raise TypeError(f"{name}: numba does not allow a field to be called 'view'")
            kinds[key] = body[key] if key in body else kind_of(_resolve(hints[key], cls))
        cls._layout = Layout(cls, kinds)
        for field in cls._layout.fields.values():
            setattr(cls, field.name, field)
        return cls


class Record(metaclass=_RecordClass):
    """Subclass this and annotate the fields. Every field starts at zero."""

    __slots__ = ("_block", "_offset", "_writable")
    _layout: ClassVar[Layout]
    _block: Block
    _offset: int
    _writable: bool

    def __init__(self, **values: Any) -> None:
        self._block, self._offset, self._writable = Block.zeros(self._layout.size), 0, True
        for name, value in values.items():
            setattr(self, name, value)

    @property
    def _address(self) -> int:
        return self._block.address + self._offset

    @property
    def _bytes(self) -> memoryview:
        return self._block.bytes[self._offset : self._offset + self._layout.size]

    @classmethod
    def _over(cls, block: Block, offset: int = 0) -> Self:
        return cls._layout.read(block, offset, True)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            hint = suggestion(name, self._layout.fields)
            raise AttributeError(f"{type(self).__name__} has no field '{name}'. {hint}")

    def __repr__(self) -> str:
        shown = [name for name, f in self._layout.fields.items() if not isinstance(f.kind, Link)]
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in shown)})"


class Row(Generic[T]):
    """A list of fixed length inside a record. A slice shares the row's memory."""

    __slots__ = ("_block", "_element", "_length", "_offset", "_writable")

    def __init__(
        self, element: Kind, block: Block, offset: int, length: int, writable: bool
    ) -> None:
        self._element, self._block, self._offset = element, block, offset
        self._length, self._writable = length, writable

    @classmethod
    def over(cls, element: Any, block: Block, offset: int, length: int) -> Row[Any]:
        return cls(kind_of(element), block, offset, length, True)

    @classmethod
    def zeros(cls, element: Any, length: int) -> Row[Any]:
        """A new row, to be filled and then assigned to a `table`."""
        return cls.over(element, Block.zeros(length * kind_of(element).size), 0, length)

    @property
    def _address(self) -> int:
        return self._block.address + self._offset

    @property
    def _bytes(self) -> memoryview:
        return self._block.bytes[self._offset : self._offset + self._length * self._element.size]

    @property
    def array(self) -> np.ndarray:
        """A row of numbers as a NumPy array over the same memory. Not for compiled code."""
        dtype, shape = _as_numpy(self._element)
        memory = self._bytes if self._writable else self._bytes.toreadonly()
        return np.frombuffer(memory, dtype).reshape(self._length, *shape)

    def assign(self, values: Any) -> None:
        """Overwrite the first `len(values)` elements. Not for compiled code."""
        for index, value in enumerate(
            values.tolist() if isinstance(values, np.ndarray) else values
        ):
            self[index] = value

    def _at(self, index: int) -> int:
        if not 0 <= index < self._length:
            raise IndexError(f"index {index} is outside 0..{self._length - 1}")
        return self._offset + int(index) * self._element.size

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Row[T]: ...
    def __getitem__(self, index: int | slice) -> T | Row[T]:
        if not isinstance(index, slice):
            return self._element.read(self._block, self._at(index), self._writable)
        if index.step is not None:
            raise IndexError("a row cannot be sliced with a step")
        start, stop, _ = index.indices(self._length)
        offset = self._offset + start * self._element.size
        return Row(self._element, self._block, offset, max(stop - start, 0), self._writable)

    def __setitem__(self, index: int, value: T) -> None:
        if not self._writable:
            raise TypeError("this row is read-only here")
        self._element.write(self._block, self._at(index), value)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(self._length))

    def __repr__(self) -> str:
        return repr(list(self)) if self._length <= 64 else f"<row of {self._length}>"


def field(dtype: Any) -> Any:
    """Declare a number stored in a narrow type such as `np.int8`."""
    return Scalar(dtype)


def row(element: Any, *lengths: int) -> Any:
    """Declare a row of numbers or records: `row(int, 4)`, or `row(bool, 8, 8)` for `[y][x]`."""
    kind = kind_of(element)
    for length in reversed(lengths):
        kind = Fixed(kind, length)
    return kind


def table(element: Any, *lengths: int) -> Any:
    """Declare a row of any length, assigned from Python as a list or a NumPy array."""
    return Table(row(element, *lengths))


def link(cls: type[Record], access: Access = "write") -> Any:
    """Declare a pointer to a record, assigned from Python."""
    return Link(cls._layout, access)


def record_class(name: str, fields: Mapping[str, Any], base: type[Record] = Record) -> Any:
    """A record class with the fields of `base` and then `fields`."""
    return _RecordClass(name, (base,), {key: kind_of(kind) for key, kind in fields.items()})


def kind_of(declared: Any) -> Kind:
    if isinstance(declared, Kind):
        return declared
    return declared._layout if isinstance(declared, _RecordClass) else Scalar(declared)  # type: ignore[attr-defined]


def _resolve(hint: Any, cls: type) -> Any:
    if not isinstance(hint, str):
        return hint
    return eval(hint, vars(sys.modules[cls.__module__]) if cls.__module__ in sys.modules else {})


def _as_numpy(kind: Kind) -> tuple[np.dtype | None, tuple[int, ...]]:
    if isinstance(kind, Fixed):
        dtype, shape = _as_numpy(kind.element)
        return dtype, (kind.length, *shape)
    return (kind.dtype if isinstance(kind, Scalar) else None), ()
