"""Blocks of memory, and how a single number or word is kept in one."""

from __future__ import annotations

import hashlib
import struct
from typing import Any

import numpy as np

from balance.errors import suggestion

_FORMATS = {"b1": "?", "i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I"}
_FORMATS |= {"i8": "q", "f4": "f", "f8": "d"}


class Block:
    """Memory that records and rows are laid over, with whatever its pointers keep alive."""

    def __init__(self, array: np.ndarray) -> None:
        self.array = array.reshape(-1).view(np.uint8)
        self.bytes = self.array.data
        self.address = self.array.__array_interface__["data"][0]
        self.targets: dict[int, Any] = {}

    @classmethod
    def zeros(cls, size: int) -> Block:
        return cls(np.zeros(size // 8 + 1, np.int64))


class Kind:
    """How one field or element is stored. Kinds with equal `key` are laid out alike."""

    key: str
    size: int
    align = 8
    has_pointers = False

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        raise NotImplementedError

    def write(self, block: Block, offset: int, value: Any) -> None:
        raise NotImplementedError


class Scalar(Kind):
    """A number or a truth value."""

    def __init__(self, dtype: Any) -> None:
        is_class = isinstance(dtype, type | np.dtype)
        self.dtype = np.dtype(np.int64 if dtype is int else dtype if is_class else object)
        self.key = self.dtype.str[1:]
        if self.key not in _FORMATS:
            raise TypeError(
                f"a record cannot hold {dtype!r}: use int, float, bool, a Record, or row(int, 6)"
            )
        self.size = self.align = self.dtype.itemsize
        self.packing = struct.Struct(_FORMATS[self.key])

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        return self.packing.unpack_from(block.bytes, offset)[0]

    def write(self, block: Block, offset: int, value: Any) -> None:
        try:
            block.bytes[offset : offset + self.size] = self.packing.pack(value)
        except struct.error:
            if not isinstance(value, int):
                raise TypeError(f"a field of {self.dtype} cannot take {value!r}") from None
            raise OverflowError(f"{value!r} does not fit a field of {self.dtype}") from None


class Word(Scalar):
    """One of a few words, held as its position. It can be compared with either."""

    def __init__(self, words: tuple[str, ...]) -> None:
        super().__init__(int)
        self.words = words
        self.key = f"word_{hashlib.sha256(repr(words).encode()).hexdigest()[:16]}"

    def position(self, word: str) -> int:
        if word not in self.words:
            raise ValueError(f"this is never '{word}'. {suggestion(word, self.words)}")
        return self.words.index(word)

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        value = _WordValue(super().read(block, offset, writable))
        value.kind = self
        return value


class _WordValue(int):
    kind: Word
    __hash__ = int.__hash__

    def __eq__(self, other: object) -> bool:
        return int(self) == (self.kind.position(other) if isinstance(other, str) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other
