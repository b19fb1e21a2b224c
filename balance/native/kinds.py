"""Records, rows and words as numba types. The first two are bare pointers, and are not counted.

Every number is widened to 64 bits as it is read, so arithmetic matches plain Python's.
"""

import enum
import functools
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.typeconv import Conversion
from numba.core.typing.typeof import typeof, typeof_impl
from numba.extending import models, register_model

from balance.errors import suggestion
from balance.native.calls import FunctionsType, callee, refuse
from balance.native.cards import CardNames
from balance.native.constants import Functions, Keyed, Listed
from balance.native.dicts import NOT_LOOPED, Entries
from balance.native.fingerprint import behaviour_of, reach
from balance.native.records import Access, Field, Layout, Link, Walked, methods_of
from balance.native.rows import Counted, Fixed, Table
from balance.native.storage import Group, Kind, Maybe, OneOf, Scalar
from balance.native.words import Word, WordValue

BYTE, WORD = ir.IntType(8), ir.IntType(64)
POINTER = BYTE.as_pointer()
WHOLE = (types.Integer, types.Boolean, types.IntEnumMember)
NUMBER = (*WHOLE, types.Float)
TEXT = (types.UnicodeType, types.StringLiteral)
_WIDE = {"b": types.boolean, "i": types.int64, "u": types.int64, "f": types.float64}


def unwrapped(kind: Any) -> Any:
    """What a value is when it is not None."""
    return kind.type if isinstance(kind, types.Optional) else kind


@functools.cache
def behaviour(layout: Layout) -> tuple[Any, ...]:
    """Tells apart records of one layout whose methods differ. Cleared for each build."""
    if not behaviour_of(layout):
        return ()
    found = reach(None, [layout])
    return (found.digest, *found.classes)


class RecordType(types.Type):
    def __init__(self, layout: Layout, access: Access) -> None:
        self.layout, self.access, self.behaviour = layout, access, behaviour(layout)
        super().__init__(f"{access}_{layout.key}")

    @property
    def key(self) -> Any:
        return self.name, self.behaviour

    @property
    def methods(self) -> dict[str, Any]:
        return methods_of(self.layout.cls)

    def field(self, name: str) -> Field:
        owner = self.layout.cls
        if name in self.layout.fields:
            return self.layout.fields[name]
        if hasattr(owner, name) and name not in self.methods:
            raise refuse(f"{owner.__name__}.{name} is no field: declare it as `{name}: int = ...`")
        hint = suggestion(name, [*self.layout.named_fields, *self.methods])
        raise refuse(f"{owner.__name__} has no field '{name}'. {hint}", is_slip=True)


class WalkedType(RecordType, types.IterableType):
    @property
    def iterator_type(self) -> "Walker":
        return Walker(self)


class Walker(types.SimpleIteratorType):
    def __init__(self, record: WalkedType) -> None:
        self.record = record
        super().__init__(f"iter_{record}", types.int64)

    @property
    def key(self) -> Any:
        return self.record


def record_type(layout: Layout, access: Access) -> RecordType:
    if issubclass(layout.cls, Walked):
        return WalkedType(layout, access)
    return RecordType(layout, access)


class RowType(types.IterableType):
    """`wraps` is for what was a list, whose index -1 is its last item."""

    def __init__(
        self, element: Kind, access: Access, keys: Word | None = None, wraps: bool = False
    ) -> None:
        self.element, self.access, self.keys, self.wraps = element, access, keys, wraps
        self.dtype = value_type(element, access)
        super().__init__(f"{access}_{'list' if wraps else 'row'}_{element.key}")

    @property
    def key(self) -> Any:
        return self.name, self.dtype, self.keys and self.keys.key

    @property
    def iterator_type(self) -> "RowIterator":
        return RowIterator(self)

    @property
    def sliced(self) -> "RowType":
        return RowType(self.element, self.access, wraps=self.wraps)


class DictType(RowType):
    """A global dict or set. To loop over it, or take its length, it is the row of its keys."""

    def __init__(self, kind: Keyed) -> None:
        assert isinstance(kind.element, Group)
        self.parts, self.is_ranked = kind.element.parts, kind.is_ranked
        self.part_types = tuple(value_type(part, "constant") for part in self.parts)
        super().__init__(kind.element, "constant")

    @property
    def key(self) -> Any:
        return self.name, self.part_types


class EntriesType(RowType):
    """A dict of the settings. To index it, it is a row."""

    def __init__(self, kind: Entries, access: Access) -> None:
        self.kind = kind
        super().__init__(kind.element, access, kind.keys)

    @property
    def key(self) -> Any:
        return self.name, self.dtype, self.kind.key

    @property
    def iterator_type(self) -> "RowIterator":
        raise refuse(NOT_LOOPED, is_slip=True)


class RowIterator(types.SimpleIteratorType):
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iter_{row}", row.dtype)

    @property
    def key(self) -> Any:
        return self.row


class WordType(types.Integer):
    """A word's position, which is a whole number to all but `comparing` and a field's write."""

    def __init__(self, kind: Word) -> None:
        self.kind = kind
        super().__init__("int64")

    @property
    def key(self) -> Any:
        return self.kind.key

    def can_convert_to(self, typingctx: Any, other: Any) -> Any:
        if isinstance(other, WordType):
            return None
        found = typingctx.can_convert(types.int64, other)
        return found and max(found, Conversion.promote)

    def unify(self, typingctx: Any, other: Any) -> Any:
        if isinstance(other, TEXT):
            return types.unicode_type
        if isinstance(other, WordType) and self.kind.overlaps(other.kind):
            shorter, longer = sorted((self, other), key=lambda each: len(each.kind.words))
            is_start = longer.kind.words[: len(shorter.kind.words)] == shorter.kind.words
            return longer if is_start else types.unicode_type
        if isinstance(other, NUMBER):
            return typingctx.unify_pairs(types.int64, types.int64 if is_word(other) else other)
        return None


def is_word(kind: Any) -> bool:
    return isinstance(kind, WordType)


def is_card_name(kind: Any) -> bool:
    """Whether it is a text that has been compiled as the card which it names."""
    return is_word(kind) and isinstance(kind.kind, CardNames)


@typeof_impl.register(WordValue)
def _type_of_word(value: WordValue, purpose: Any) -> Any:
    return WordType(value.kind)


@register_model(WordType)
class _WordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: WordType) -> None:
        super().__init__(manager, kind, WORD)


@register_model(WalkedType)
@register_model(RecordType)
class _RecordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: RecordType) -> None:
        super().__init__(manager, kind, POINTER)


@register_model(Walker)
class _WalkerModel(models.StructModel):
    def __init__(self, manager: Any, kind: Walker) -> None:
        members = [("record", kind.record), ("place", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


@register_model(DictType)
@register_model(EntriesType)
@register_model(RowType)
class _RowModel(models.StructModel):
    def __init__(self, manager: Any, kind: RowType) -> None:
        super().__init__(manager, kind, [("start", types.voidptr), ("length", types.int64)])


@register_model(RowIterator)
class _RowIteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: RowIterator) -> None:
        members = [("row", kind.row), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


def value_type(kind: Kind, access: Access) -> Any:
    """The type of what is read from a field or an element."""
    if isinstance(kind, Word):
        return WordType(kind)
    if isinstance(kind, Scalar):
        return _WIDE[kind.dtype.kind]
    if isinstance(kind, Layout):
        return record_type(kind, access)
    if isinstance(kind, Counted):
        return RowType(kind.element, access, kind.keys)
    if isinstance(kind, Fixed):
        return RowType(kind.element, access)
    if isinstance(kind, Entries):
        return EntriesType(kind, access)
    if isinstance(kind, Table):
        return RowType(kind.element, access, kind.keys)
    if isinstance(kind, Link):
        return record_type(kind.target, kind.access)
    if isinstance(kind, Maybe):
        return types.Optional(value_type(kind.inner, access))
    if isinstance(kind, Functions):
        return FunctionsType(tuple(map(callee, kind.values)))
    if isinstance(kind, OneOf):
        return _type_of_member(kind.values[0])
    if isinstance(kind, Keyed):
        return DictType(kind)
    if isinstance(kind, Listed):
        return RowType(kind.element, access, wraps=True)
    assert isinstance(kind, Group)
    if isinstance(kind.shown, int):
        return value_type(kind.parts[kind.shown], access)
    shown = [value_type(kind.parts[at], access) for at in kind.shown]
    return types.BaseTuple.from_types(shown, kind.cls)


def _type_of_member(value: Any) -> Any:
    try:
        return typeof(type(value)).member_type if isinstance(value, enum.Enum) else typeof(value)
    except ValueError:
        assert isinstance(value, enum.Enum)
        raise refuse(
            f"the members of {type(value).__name__} have values of different kinds: "
            "give them all numbers, or all texts"
        ) from None


def in_words(kind: Any) -> str:
    """A type, as an author would name it."""
    if isinstance(kind, types.Optional):
        return f"{in_words(kind.type)} or None"
    if isinstance(kind, RecordType):
        return f"a {kind.layout.cls.__name__}"
    if isinstance(kind, types.EnumMember):
        return f"a member of {kind.instance_class.__name__}"
    for classes, words in (
        (WordType, "a word"),
        (types.Boolean, "True or False"),
        (types.Integer, "a whole number"),
        (types.Float, "a fraction"),
        (TEXT, "text"),
        (types.NoneType, "None"),
        ((DictType, EntriesType, types.DictType), "a dict"),
        (RowType, "a row"),
        ((types.List, types.LiteralList), "a list"),
        (types.BaseTuple, "a tuple"),
        (types.Array, "an array"),
        (types.Callable, "a function"),
    ):
        if isinstance(kind, classes):
            return words
    return "this kind of value"
