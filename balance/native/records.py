"""Records: fixed blocks of memory with named fields, the same to Python and to compiled code.

    class Seat(Record):
        lives: int = 3
        cell: int = field(np.int16)         # stored narrow, read as an ordinary integer
        hand: Row[int] = row(np.int8, 20)

A field with no default starts at zero, as its first word or member, or as None.
In Python, and in checked compiled code, an index outside `0..len - 1`, a value too large for its
field and a write through a read-only link are all errors.
"""

from __future__ import annotations

import contextlib
import functools
import struct
import sys
from collections.abc import Iterator, Mapping
from numbers import Integral
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from balance.errors import suggestion
from balance.native.cards import naming
from balance.native.fields import Field, StoredField, descriptor_for, numbers_class
from balance.native.rows import Counted, Fixed, Table, kind_of
from balance.native.storage import Block, Kind, Known, Scalar, digest_of, round_up

NOT_ASSIGNED = (
    "a pile, a hand or a pool cannot be assigned whole, as that would copy what is in it. Use "
    "one.move_all(other), or hand.swap(other)"
)
Access = Literal["write", "read", "constant"]
"""`read` cannot be written here; `constant` is written by nobody while games are played."""

_POINTER = struct.Struct("Q")
_MOST_BYTES = 1 << 32
_set = object.__setattr__


class Link(Kind):
    """A pointer to a record, or to one that begins with the same fields, stored elsewhere."""

    size = _POINTER.size
    has_pointers = is_pointer = True

    def __init__(self, target: Layout, access: Access) -> None:
        self.target, self.access = target, access
        self.key = f"{access}*{target.key}"
        self.objects = target.objects

    def read(self, block: Block, offset: int, writable: bool) -> Record:
        linked = block.targets[offset]
        return self.target.read(linked._block, linked._offset, self.access == "write")

    def write(self, block: Block, offset: int, value: Record) -> None:
        block.point(offset, value)
        _POINTER.pack_into(block.bytes, offset, value._address)


class Layout(Kind):
    """The fields of one record class, in order."""

    def __init__(
        self, cls: type[Record], kinds: Mapping[str, Kind], defaults: Mapping[str, Any]
    ) -> None:
        self.cls, self.defaults = cls, defaults
        self.fields: dict[str, Field] = {}
        end, self.align = 0, max((kind.align for kind in kinds.values()), default=1)
        for name, kind in kinds.items():
            self.fields[name] = Field(name, round_up(end, kind.align), kind)
            end = self.fields[name].offset + kind.size
        self.size = round_up(end, self.align)
        self.has_pointers = any(kind.has_pointers for kind in kinds.values())
        self.objects = 1 + sum(kind.objects for kind in kinds.values())
        scalars = {name: kind for name, kind in kinds.items() if isinstance(kind, Scalar)}
        self._whole_numbers = {name for name, kind in scalars.items() if kind.dtype.kind in "iu"}
        if self.size > _MOST_BYTES:
            raise TypeError(
                f"{cls.__name__} would take {self.size / 1e9:,.0f} GB of memory, and a record may "
                f"take {_MOST_BYTES >> 30}: make its rows shorter"
            )
        self.start = self._start()
        described = [(name, kind.key) for name, kind in kinds.items()]
        self.key = f"{cls.__name__}_{digest_of((described, self.start))}"

    @property
    def named_fields(self) -> list[str]:
        """Those that an author might mean."""
        fields = self.fields.items()
        return [
            name for name, each in fields if name[0] != "_" and not isinstance(each.kind, Known)
        ]

    def has_whole_number(self, name: str) -> bool:
        return name in self._whole_numbers

    def _start(self) -> bytes | None:
        fields = self.fields.values()
        if not self.defaults and not any(field.kind.start for field in fields):
            return None
        block = Block.zeros(self.size)
        for field in fields:
            if field.kind.start:
                block.bytes[field.offset : field.offset + field.kind.size] = field.kind.start
            if field.name in self.defaults:
                self._write_default(block, field)
        return bytes(block.bytes[: self.size])

    def _write_default(self, block: Block, field: Field) -> None:
        default = self.defaults[field.name]
        try:
            field.kind.write(block, field.offset, default)
        except (TypeError, ValueError, OverflowError, AttributeError) as error:
            name = f"{self.cls.__name__}.{field.name}"
            raise TypeError(f"{name} cannot start as {default!r}: {error}") from None

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        record = object.__new__(self.cls)
        self.lay(record, block, offset, writable)
        return record

    @functools.cached_property
    def _numbers(self) -> Any:
        return numbers_class(self.fields.values())

    def lay(self, record: Record, block: Block, offset: int, writable: bool) -> None:
        """Make a new object stand for the record that is at this place."""
        if offset + self.size > len(block.bytes):
            raise TypeError(f"this is not a {self.cls.__name__}: it is too small")
        _set(record, "_block", block)
        _set(record, "_offset", offset)
        _set(record, "_writable", writable)
        _set(record, "_numbers_", self._numbers.from_address(block.address + offset))
        _set(record, "_cells_", {})

    def write(self, block: Block, offset: int, value: Record) -> None:
        if value._layout.key != self.key:
            raise TypeError(f"expected a {self.cls.__name__}, not a {type(value).__name__}")
        if issubclass(self.cls, Walked) and naming().has_kit:
            raise TypeError(NOT_ASSIGNED)
        start = value._offset
        block.bytes[offset : offset + self.size] = value._block.bytes[start : start + self.size]
        for at, target in list(value._block.targets.items()):
            if start <= at < start + self.size:
                block.point(offset + at - start, target)


class _RecordClass(type):
    """Turns a class body's annotations and `row(...)` values into a layout."""

    def __new__(mcs, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> type:
        cls: Any = super().__new__(mcs, name, bases, {"__slots__": (), **body})
        inherited = [base._layout for base in bases if hasattr(base, "_layout")]
        kinds = {key: field.kind for each in inherited for key, field in each.fields.items()}
        defaults = {key: value for each in inherited for key, value in each.defaults.items()}
        hints = {key: hint for key, hint in cls.__annotations__.items() if key[0] != "_"}
        for key in dict.fromkeys([*hints, *body]):
            given = body.get(key)
            if isinstance(given, Kind | _RecordClass):
                kinds[key] = kind_of(given)
                defaults.pop(key, None)
                continue
            if key in hints:
                kinds[key] = kind_of(_resolve(hints[key], cls))
            if key in kinds and key in body:
                defaults[key] = given
        if "view" in kinds:
            raise TypeError(f"{name}: a field cannot be called 'view': choose another name")
        cls._layout = Layout(cls, kinds, defaults)
        for field in cls._layout.fields.values():
            setattr(cls, field.name, descriptor_for(field))
        return cls


class Record(metaclass=_RecordClass):
    """Subclass this and annotate the fields. It may have defaults, methods and properties."""

    __slots__ = (
        "__dict__",
        "__weakref__",
        "_block",
        "_cells_",
        "_numbers_",
        "_offset",
        "_writable",
    )
    _layout: ClassVar[Layout]
    _block: Block
    _offset: int
    _writable: bool
    _numbers_: Any
    """A `numbers_class` over its memory."""
    _cells_: dict[str, tuple[type, memoryview] | None]
    """For each number written twice, what its kind `takes` and its own memory; once, None."""

    def __init__(self, **values: Any) -> None:
        if not _is_laid(self):
            self._layout.lay(self, Block.zeros(self._layout.size), 0, True)
        elif self._writable:  # started again: it cannot move, as its parts and its owner stay
            self._bytes[:] = bytes(self._layout.size)
        else:
            raise TypeError("this is read-only here")
        if self._layout.start:
            self._bytes[:] = self._layout.start
        for name, value in values.items():
            setattr(self, name, value)

    def __eq__(self, other: object) -> bool:
        """Whether the two are the same record, however they were reached."""
        return type(other) is type(self) and other._address == self._address

    def __hash__(self) -> int:
        return hash(self._address)

    def __copy__(self) -> Self:
        return self._layout.read(self._block, self._offset, self._writable)

    def _forget_targets(self) -> None:
        for name, field in self._layout.fields.items():
            if field.kind.is_pointer:
                with contextlib.suppress(AttributeError):
                    object.__delattr__(self, name)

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

        @property
        def __dict__(self) -> Any:
            """Hidden, since whatever else was put there would last from one game to the next."""
            raise AttributeError(f"{type(self).__name__} has no field '__dict__'.")

        def __setattr__(self, name: str, value: Any) -> None:
            if known := self._cells_.get(name):
                takes, cell = known
                if type(value) is takes:
                    try:
                        cell[0] = value
                        return
                    except ValueError:
                        pass  # it does not fit, as `write` will say
            field = self._layout.fields.get(name)
            if field is None:
                _set_no_field(self, name, value)
                return
            if not self._writable:
                raise AttributeError(f"'{name}' is read-only here")
            kind, block, offset = field.kind, self._block, self._offset + field.offset
            kind.write(block, offset, value)
            if kind.takes and not known:
                cells = self._cells_
                cells[name] = (kind.takes, kind.cells(block, offset, 1)) if name in cells else None

        def __getattr__(self, name: str) -> Any:
            if isinstance(getattr(type(self), name, None), property):
                return object.__getattribute__(self, name)  # for the error that it raised
            hint = suggestion(name, self._layout.named_fields)
            raise AttributeError(f"{type(self).__name__} has no field '{name}'. {hint}")

    def __repr__(self) -> str:
        shown = [name for name, f in self._layout.fields.items() if not isinstance(f.kind, Link)]
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in shown)})"


class Walked(Record):
    """A record that can be looped over, giving whole numbers. It finds them by their places."""

    def _after(self, place: int) -> int:
        """The next place, from 0, or -1 if there is none. A loop begins with -1."""
        return place + 1 if place + 1 < len(self) else -1

    def _at(self, place: int) -> int:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"[{', '.join(map(str, self))}]"

    def __iter__(self) -> Iterator[int]:
        place = self._after(-1)
        while place >= 0:
            yield self._at(place)
            place = self._after(place)


class Every(Walked):
    """All the cards or all the seats in play, which can stand for a row's length."""

    _of: ClassVar[Literal["cards", "seats"]]
    _most: ClassVar[int]


def _is_laid(record: Record) -> bool:
    try:
        object.__getattribute__(record, "_block")
    except AttributeError:
        return False
    return True


def _set_no_field(record: Record, name: str, value: Any) -> None:
    """Only a property can be set, as in any object that has no `__dict__`."""
    cls = type(record)
    if not hasattr(cls, name):
        raise AttributeError(f"'{cls.__name__}' object has no attribute '{name}'")
    if not hasattr(getattr(cls, name), "__set__"):
        raise AttributeError(f"'{cls.__name__}' object attribute '{name}' is read-only")
    _set(record, name, value)


def field(dtype: Any) -> Any:
    """Declare a number stored in a narrow type such as `np.int8`."""
    return Scalar(dtype)


def row(element: Any, *lengths: int | Every) -> Any:
    """Declare a row of numbers or records: `row(int, 4)`, or `row(bool, 8, 8)` for `[y][x]`.

    With `CARDS` or `SEATS` for a length, it is as long as the deck has kinds or the table seats.
    """
    kind = kind_of(element)
    for length in reversed(lengths):
        if isinstance(length, Every):
            kind = Counted(kind, length._most, length._of)
            continue
        if isinstance(length, bool) or not isinstance(length, Integral) or length < 0:
            raise TypeError(
                f"a row's length is a whole number from 0, as in row(int, 6), not {length!r}"
            )
        kind = Fixed(kind, int(length))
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


def laid_over(base: type[Record], cls: type[Record]) -> Any:
    """A class like `cls`, whose memory begins with the fields of `base`."""
    layout = cls._layout
    kinds = {name: field.kind for name, field in layout.fields.items()}
    body = {"__annotations__": kinds, **layout.defaults, **methods_of(cls)}
    return _RecordClass(cls.__name__, (base,), body)


def methods_of(cls: type[Record]) -> dict[str, Any]:
    """The methods and properties that the authors of a class and its bases gave it."""
    return {
        name: value
        for each in reversed(cls.__mro__)
        if each not in Record.__mro__ and each.__module__ != "typing"
        for name, value in vars(each).items()
        if isinstance(value, FunctionType | property | staticmethod | classmethod)
        and not isinstance(value, StoredField)
    }


def _resolve(hint: Any, cls: type) -> Any:
    if not isinstance(hint, str):
        return hint
    return eval(hint, vars(sys.modules[cls.__module__]) if cls.__module__ in sys.modules else {})
