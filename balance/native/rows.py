"""Rows: lists of fixed length inside a record, as plain Python sees them."""

from __future__ import annotations

import enum
import operator
import struct
import types
from collections.abc import Callable, Iterator
from typing import Any, Generic, Literal, TypeVar, Union, get_args, get_origin, overload

import numpy as np

from balance.native.cards import IN_PLAY, CardValue, naming
from balance.native.storage import Block, Kind, Maybe, OneOf, Scalar
from balance.native.words import Word

T = TypeVar("T")

_SPAN = struct.Struct("Qq")
_MOST_OBJECTS_KEPT = 10_000
"""By one row. A larger one makes its elements anew each time, so that it takes no more memory."""
NOT_IN_ROW = "that value is not in the row"
SLICE_MISFITS = "a row cannot grow or shrink, so a slice takes as many values as it has"
UNSORTABLE = "only a row of numbers can be sorted in place: use sorted(row, key=...)"


class Fixed(Kind):
    """A row of fixed length, stored in place."""

    def __init__(self, element: Kind, length: int) -> None:
        self.element, self.length = element, length
        self.key = f"{element.key}[{length}]"
        self.size, self.align = element.size * length, element.align
        self.has_pointers = element.has_pointers
        self.start = element.start and element.start * length
        self.objects = 1 + _objects_kept(element, length)

    def read(self, block: Block, offset: int, writable: bool) -> Row[Any]:
        return Row(self.element, block, offset, self.length, writable)

    def write(self, block: Block, offset: int, value: Any) -> None:
        self.read(block, offset, True).assign(value)


class Counted(Fixed):
    """A row with an element for each card, or each seat, that is in play; `length` is its room."""

    def __init__(self, element: Kind, length: int, of: Literal["cards", "seats"]) -> None:
        super().__init__(element, length)
        self.of, self.key = of, f"{element.key}[{of}]"

    @property
    def keys(self) -> Word | None:
        return naming().names if self.of == "cards" and naming().ids else None

    def read(self, block: Block, offset: int, writable: bool) -> Row[Any]:
        length = getattr(IN_PLAY.get(), self.of)
        return Row(self.element, block, offset, length, writable, self.keys)


class Table(Kind):
    """A row whose length is set from Python, stored elsewhere.

    With `keys`, its first elements can also be indexed by those words.
    """

    size = _SPAN.size
    has_pointers = is_pointer = True

    def __init__(self, element: Kind, keys: Word | None = None) -> None:
        self.element, self.keys = element, keys
        self.key = f"{element.key}[{keys.key if keys else ''}]"
        self.objects = 1 + element.objects

    def read(self, block: Block, offset: int, writable: bool) -> Row[Any]:
        target = block.targets[offset] if offset in block.targets else Row.zeros(self.element, 0)
        return Row(self.element, target._block, target._offset, len(target), writable, self.keys)

    def write(self, block: Block, offset: int, value: Any) -> None:
        target = value if isinstance(value, Row) else self._hold(value)
        if target._element.key != self.element.key:
            raise TypeError(f"a table of {self.element.key} cannot hold {target._element.key}")
        block.point(offset, target)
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


class Row(Generic[T]):
    """A list of fixed length inside a record. A slice shares the row's memory."""

    __slots__ = (
        "__weakref__",
        "_block",
        "_element",
        "_first",
        "_items",
        "_keys",
        "_length",
        "_offset",
        "_reach",
        "_takes",
        "_writable",
    )
    _items: Any
    """A row of numbers' own memory, or else the elements that are kept, by `_first` + index."""
    _reach: int
    """The length, or 0 if no element is ever in `_items`."""

    def __init__(
        self,
        element: Kind,
        block: Block,
        offset: int,
        length: int,
        writable: bool,
        keys: Word | None = None,
    ) -> None:
        self._element, self._block, self._offset = element, block, offset
        self._length, self._writable, self._keys = length, writable, keys
        self._first, self._takes = 0, element.takes if writable else None
        if isinstance(element, Scalar) and element.is_number:
            self._items, self._reach = element.cells(block, offset, length), length
        else:
            self._items, self._reach = {}, length if _objects_kept(element, length) else 0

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
        """Overwrite the first `len(values)` elements, as `record.row = values` does."""
        for index, value in enumerate(_held_apart(values)):
            self[index] = value

    def count(self, value: Any) -> int:
        return operator.countOf(iter(self), value)

    def index(self, value: Any) -> int:
        for index, each in enumerate(self):
            if each == value:
                return index
        raise ValueError(NOT_IN_ROW)

    def sort(self, *, key: Callable[[T], Any] | None = None, reverse: bool = False) -> None:
        if not isinstance(self._element, Scalar | OneOf):
            raise TypeError(UNSORTABLE)
        values: list[Any] = list(self)
        self.assign(sorted(values, key=key, reverse=reverse))

    def _checked(self, index: Any) -> int:
        if self._keys:
            index = self._keys.position_of(index)
        elif isinstance(index, str):
            index = naming().names.position(index)
        if not 0 <= index < self._length:
            raise IndexError(f"index {index} is outside 0..{self._length - 1}")
        if isinstance(index, float):
            raise TypeError(f"an index is a whole number, not {index}")
        return int(index)

    def _forget_targets(self) -> None:
        self._items.clear()

    @overload
    def __getitem__(self, index: int | str) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Row[T]: ...
    def __getitem__(self, index: int | str | slice) -> T | Row[T]:
        if type(index) is CardValue:
            index = index.real
        if type(index) is int and 0 <= index < self._reach:
            try:
                return self._items[self._first + index]
            except KeyError:
                pass
        if isinstance(index, slice):
            return self._slice(index)
        return self._read(self._checked(index))

    def _read(self, index: int) -> T:
        element = self._element
        is_kept = self._reach and element.objects
        if element.is_number or (is_kept and self._first + index in self._items):
            return self._items[self._first + index]
        value = element.read(self._block, self._offset + index * element.size, self._writable)
        if is_kept:
            self._items[self._first + index] = value
            if element.is_pointer:
                self._block.add_follower(self)
        return value

    def _slice(self, index: slice) -> Row[T]:
        if index.step is not None:
            raise IndexError("a row cannot be sliced with a step")
        start, stop, _ = index.indices(self._length)
        element = self._element
        offset = self._offset + start * element.size
        part: Row[T] = Row(element, self._block, offset, max(stop - start, 0), self._writable)
        if self._reach and element.objects and not element.is_pointer:
            part._items, part._first = self._items, self._first + start
        return part

    def __setitem__(self, index: int | slice, value: Any) -> None:
        if type(index) is CardValue:
            index = index.real
        if type(value) is self._takes and type(index) is int and 0 <= index < self._reach:
            try:
                self._items[index] = value
                return
            except ValueError:
                pass  # it does not fit, as `write` will say
        if not self._writable:
            raise TypeError("this row is read-only here")
        if not isinstance(index, slice):
            offset = self._offset + self._checked(index) * self._element.size
            self._element.write(self._block, offset, value)
            return
        part = self[index]
        is_one = isinstance(value, str) or not hasattr(value, "__iter__")
        values = [value] * len(part) if is_one else _held_apart(value)
        if len(values) != len(part):
            raise ValueError(SLICE_MISFITS)
        part.assign(values)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Row | list | tuple):
            return NotImplemented
        return list(self) == list(other)

    def __copy__(self) -> Row[T]:
        return self  # a copy would be over the same memory

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        if self._element.is_number:
            return iter(self._items)
        return (self[index] for index in range(self._length))

    def __repr__(self) -> str:
        return repr(list(self)) if self._length <= 64 else f"<row of {self._length}>"


def kind_of(declared: Any) -> Kind:
    """How to store what an annotation, or `row`'s first argument, declares."""
    if isinstance(declared, Kind):
        return declared
    if isinstance(declared, type) and hasattr(declared, "_layout"):
        return declared._layout
    if isinstance(declared, enum.EnumMeta):
        return OneOf(declared)
    origin, options = get_origin(declared), get_args(declared)
    if origin is Literal and all(isinstance(option, str) for option in options):
        return Word(options)
    if origin is Literal and all(type(option) is int for option in options):
        return OneOf(options)
    if origin in (Union, types.UnionType) and len(options) == 2 and types.NoneType in options:
        return Maybe(kind_of(options[1 - options.index(types.NoneType)]))
    return Scalar(declared)


def _objects_kept(element: Kind, length: int) -> int:
    objects = element.objects * length
    return objects if objects <= _MOST_OBJECTS_KEPT else 0


def _as_numpy(kind: Kind) -> tuple[np.dtype | None, tuple[int, ...]]:
    if isinstance(kind, Fixed):
        dtype, shape = _as_numpy(kind.element)
        return dtype, (kind.length, *shape)
    return (kind.dtype if isinstance(kind, Scalar) else None), ()


def _held_apart(values: Any) -> list[Any]:
    """The values, safe from writes to a row that they may be part of."""
    if isinstance(values, np.ndarray):
        return values.tolist()
    if type(values) is Row and values._element.is_number:
        return values._items.tolist()
    return [_held_apart(each) if isinstance(each, Row) else each for each in values]
