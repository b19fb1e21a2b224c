"""`==`, `in` and truth in users' code, each chosen by the kinds of value it meets.

numba finds a number unequal to any text, fails on None, and rounds what it looks for in a list.
"""

import functools
import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.typing import signature
from numba.extending import intrinsic

from balance.errors import suggestion
from balance.native import library, memory
from balance.native.calls import callee, passed_on, refuse
from balance.native.cards import Naming, naming
from balance.native.ending_types import same_ending
from balance.native.intrinsics import body_of
from balance.native.kinds import (
    NUMBER,
    TEXT,
    WORD,
    DictType,
    EntriesType,
    RecordType,
    RowType,
    in_words,
    is_card_name,
    is_word,
    unwrapped,
)
from balance.native.members import special_method
from balance.native.watch import Numbered

_LISTS = (RowType, types.List)


def _ours(typing: Any, function: Any, *given: Any) -> Any:
    return passed_on(typing, callee(function), *given)


def _numbas(typing: Any, function: Any, *given: Any) -> Any:
    return passed_on(typing, typing.resolve_value_type(function), *given)


def _always(answer: bool, *given: Any) -> Any:
    bit = cgutils.true_bit if answer else cgutils.false_bit
    return signature(types.boolean, *given), lambda *_: bit


def _is_enum(kind: Any, of: type = object) -> bool:
    return isinstance(kind, types.EnumMember) and issubclass(kind.instance_class, of)


def _is_ordinary(kind: Any) -> bool:
    """Whether numba's own comparisons are right for it."""
    if isinstance(kind, types.BaseTuple):
        return all(map(_is_ordinary, kind))
    if isinstance(kind, types.List):
        return _is_ordinary(kind.dtype)
    return isinstance(kind, NUMBER) and not is_word(kind)


def _never_equal(one: Any, other: Any) -> Exception:
    cure = ""
    if isinstance(one, NUMBER) and isinstance(other, TEXT):
        cure = '. To keep a word, declare the field as a Literal["this", "that"]'
    elif isinstance(one, RecordType) and "_position" in one.layout.fields:
        cure = ". This is a card's figures, from rules.cards, and the card itself is its .id"
    elif _is_enum(one):
        cure = (
            f". Compare it with {one.instance_class.__name__}.{next(iter(one.instance_class)).name}"
        )
    return refuse(
        f"{in_words(one)} is compared with {in_words(other)}, and never equal{cure}", True
    )


def _equality(typing: Any, one: Any, other: Any) -> Any:
    both = (one, other)
    nones = [isinstance(each, types.NoneType) for each in both]
    if any(isinstance(each, types.Optional) for each in both):
        return _ours(typing, library.maybe_equal, *both)
    if any(nones):
        return _always(all(nones), *both)
    if any(isinstance(each, types.Array) for each in both):
        return _numbas(typing, operator.eq, *both)
    if all(isinstance(each, types.BaseTuple) for each in both):
        if len(one) != len(other) or len(one) == 0:
            return _always(len(one) == len(other), *both)
        if not all(map(_is_ordinary, both)):
            return _ours(typing, library.same_parts, *both)
    if any(isinstance(each, types.BaseTuple) for each in both):
        if any(isinstance(each, types.List) or getattr(each, "wraps", False) for each in both):
            raise refuse("a list is compared with a tuple: make them both one or the other")
    if any(isinstance(each, RowType) for each in both) or all(isinstance(e, _LISTS) for e in both):
        if all(
            isinstance(each, memory.SEQUENCES) and not isinstance(each, DictType) for each in both
        ):
            return _ours(typing, library.same_items, *both)
        raise _never_equal(one, other)
    if all(isinstance(each, RecordType) for each in both):
        return _same_record(typing, one, other)
    return _same_value(one, other) or _swapped(one, other) or _numbas(typing, operator.eq, *both)


def _same_record(typing: Any, one: RecordType, other: RecordType) -> Any:
    if "__eq__" in one.methods:
        return _ours(typing, one.methods["__eq__"], one, other)
    if one.layout.key != other.layout.key:
        return _always(False, one, other)
    called = signature(types.boolean, one, other)
    return called, lambda context, builder, _, values: builder.icmp_unsigned("==", *values)


def _same_value(one: Any, other: Any) -> Any:
    """For the pairs, in this order, that numba would get wrong."""

    def same_word(context: Any, builder: Any, called: Any, values: Any) -> Any:
        if is_word(other):
            position = memory.translated(builder, values[1], other.kind, one.kind)
        else:
            position = memory.position_in(context, builder, one.kind, values[1], other)
        return builder.icmp_signed("==", values[0], position)

    def same_name(context: Any, builder: Any, called: Any, values: Any) -> Any:
        text = context.cast(builder, values[1], other, types.unicode_type)
        position = memory.position_or_none(context, builder, one.kind, text, types.unicode_type)
        return builder.icmp_signed("==", values[0], position)

    def same_text(context: Any, builder: Any, called: Any, values: Any) -> Any:
        text = context.cast(builder, values[1], other, one.dtype)
        return context.generic_compare(builder, operator.eq, [one.dtype] * 2, (values[0], text))

    def same_card(context: Any, builder: Any, called: Any, values: Any) -> Any:
        number = memory.card_number(context, builder, values[1], other)
        return builder.icmp_signed("==", values[0], number)

    if found := same_ending(one, other):
        return found
    if one == types.int64 and isinstance(other, TEXT) and naming().ids:
        return signature(types.boolean, one, other), same_card
    if is_card_name(one) and isinstance(other, TEXT):
        return signature(types.boolean, one, other), same_name
    if is_word(one) and (is_word(other) or isinstance(other, TEXT)):
        return signature(types.boolean, one, other), same_word
    if _is_enum(one, str) and isinstance(other, TEXT):
        return signature(types.boolean, one, other), same_text
    is_unlike_enum = _is_enum(one) and not _is_enum(one, int | str) and other != one  # type: ignore[arg-type]
    is_number_and_text = isinstance(one, NUMBER) and isinstance(other, TEXT)
    if is_unlike_enum or is_number_and_text or isinstance(one, RecordType):
        raise _never_equal(one, other)
    return None


def _swapped(one: Any, other: Any) -> Any:
    found = _same_value(other, one)
    if found is None:
        return None

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return found[1](context, builder, found[0], values[::-1])

    return signature(types.boolean, one, other), emit


def _negated(found: Any) -> Any:
    called, emit = found
    return called, lambda context, builder, *rest: builder.not_(emit(context, builder, *rest))


@intrinsic
def equal(typing: Any, one: Any, other: Any) -> Any:
    return _equality(typing, one, other)


@intrinsic
def unequal(typing: Any, one: Any, other: Any) -> Any:
    if isinstance(one, types.Array) or isinstance(other, types.Array):
        return _numbas(typing, operator.ne, one, other)
    return _negated(_equality(typing, one, other))


def _card_called(text: str, cards: Naming) -> int:
    try:
        return cards.names.position(text)
    except ValueError as error:
        cure = "To keep a word that is no card, declare the field as a Literal"
        raise refuse(f"{error} {cure}", is_slip=True) from None


@functools.cache
def among(texts: tuple[str, ...], negated: bool, cards: Naming) -> Any:
    """`value in texts`, for texts that are written out, and so can be checked for spelling."""

    def typer(typing: Any, value: Any) -> Any:
        held = unwrapped(value)
        if _is_enum(held, str):
            spelt = [member.value for member in held.instance_class]
            for text in set(texts).difference(spelt):
                raise refuse(f"this is never '{text}'. {suggestion(text, spelt)}", is_slip=True)
        elif is_card_name(held):  # it was a text, which may be compared with any other
            positions = [held.kind.position(text) for text in texts if text in held.kind.known]
        elif is_word(held):
            positions = [memory.position_or_refusal(held.kind, text) for text in texts]
        elif isinstance(held, types.Integer) and cards.ids:
            positions = [_card_called(text, cards) for text in texts]
        elif not isinstance(held, (*TEXT, types.NoneType)):
            raise _never_equal(held, types.unicode_type)

        def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
            data, is_there = values[0], cgutils.true_bit
            if isinstance(value, types.Optional):
                maybe = context.make_helper(builder, value, data)
                data, is_there = maybe.data, maybe.valid
            found = cgutils.false_bit
            if isinstance(held, types.Integer):
                data = context.cast(builder, data, held, types.int64)
                for position in positions:
                    found = builder.or_(found, builder.icmp_signed("==", data, WORD(position)))
            elif not isinstance(held, types.NoneType):
                at = memory.search(context, builder, data, types.unicode_type, texts)
                found = builder.icmp_signed(">=", at, WORD(0))
            return builder.and_(is_there, found)

        found = signature(types.boolean, value), emit
        return _negated(found) if negated else found

    return intrinsic(typer)


@intrinsic
def contains(typing: Any, items: Any, wanted: Any) -> Any:
    held = unwrapped(items)
    if isinstance(held, DictType):
        return _ours(typing, library.has_key, held, wanted)
    if isinstance(held, EntriesType):
        return _ours(typing, library.has_setting, held, wanted)
    if isinstance(held, RecordType):
        method = special_method(held, "__contains__", "cannot be searched with `in`")
        return passed_on(typing, method, held, wanted)
    if isinstance(held, types.BaseTuple) and len(held) == 0:
        return _always(False, held, wanted)
    if isinstance(held, types.Tuple | types.NamedTuple):
        return _ours(typing, library.among_parts, held, wanted)
    if isinstance(held, types.UniTuple) and held.dtype == wanted == types.int64:
        return _numbas(typing, operator.contains, held, wanted)
    if isinstance(held, (*_LISTS, types.BaseTuple, types.Set)):
        return _ours(typing, library.contains, held, wanted)
    if is_word(held):
        raise refuse('a word is compared whole: write word in ("this", "that")', is_slip=True)
    if isinstance(held, types.DictType) and isinstance(held.key_type, types.Integer):
        if isinstance(wanted, types.Float):
            raise refuse("a dict of whole numbers is searched for a fraction: use int()")
    return _numbas(typing, operator.contains, held, wanted)


def _truth(typing: Any, value: Any) -> Any:
    if isinstance(value, types.Optional):
        if isinstance(value.type, RecordType) and not _has_truth(value.type):
            return _ours(typing, library.is_there, value)
        return _ours(typing, library.maybe_true, value)
    if is_word(value):
        return _truth_of_word(value)
    if isinstance(value, RowType):
        return _ours(typing, library.has_items, value)
    if isinstance(value, RecordType):
        if "__len__" in value.methods and "__bool__" not in value.methods:
            return _ours(typing, library.has_items, value)
        return passed_on(typing, special_method(value, "__bool__", "is always true"), value)
    if _is_enum(value, int | str):  # type: ignore[arg-type]
        return _ours(typing, library.has_true_value, value)
    if _is_enum(value) or isinstance(value, types.Callable):
        return _always(True, value)
    if isinstance(value, types.NoneType):
        return _always(False, value)
    return _numbas(typing, bool, value)


def _truth_of_word(word: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        kind = word.kind
        if not isinstance(kind, Numbered):
            return builder.icmp_signed(
                "!=", values[0], WORD(kind.words.index("") if "" in kind.words else -1)
            )
        return builder.icmp_signed("!=", values[0], WORD(0))

    return signature(types.boolean, word), emit


def _has_truth(record: RecordType) -> bool:
    return "__bool__" in record.methods or "__len__" in record.methods


@intrinsic
def truth(typing: Any, value: Any) -> Any:
    return _truth(typing, value)


@intrinsic
def falsity(typing: Any, value: Any) -> Any:
    return _negated(_truth(typing, value))


@intrinsic
def widened(typing: Any, number: Any) -> Any:
    """numba leaves `int(x)` as narrow as `x` was, and a word a word."""
    kind = types.int64 if isinstance(number, types.Integer) and number != types.uint64 else number
    return signature(kind, kind), lambda context, builder, called, values: values[0]


@body_of(library.present)
def _present(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        held = context.cast(builder, values[0], value, called.return_type)
        context.nrt.incref(builder, called.return_type, held)
        return held

    return signature(unwrapped(value), value), emit


@body_of(library.set_row)
def _set_row(typing: Any, row: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, given: Any) -> Any:
        memory.assign(context, builder, called.args, given)
        return context.get_dummy_value()

    return signature(types.none, row, values), emit
