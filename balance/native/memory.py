"""The machine code that reads and writes one field or element."""

import enum
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, config, types
from numba.extending import lower_cast

from balance.native import library, watch
from balance.native.calls import call, callee, pick, refuse
from balance.native.cards import NOT_A_CARD, CardKind, CardNames, naming
from balance.native.constants import Functions, Listed
from balance.native.kinds import (
    BYTE,
    NUMBER,
    POINTER,
    TEXT,
    WHOLE,
    WORD,
    RecordType,
    RowType,
    WordType,
    in_words,
    is_card_name,
    unwrapped,
    value_type,
)
from balance.native.records import NOT_ASSIGNED, Access, Layout, Link, Walked
from balance.native.rows import Counted, Fixed
from balance.native.storage import Group, Kind, Known, Maybe, OneOf, Scalar, digest_of
from balance.native.words import Word, word_for

SEQUENCES = (RowType, types.List, types.BaseTuple, types.Array, types.RangeType)


def is_checked(context: Any) -> bool:
    return bool(context._boundscheck or config.BOUNDSCHECK)


def raise_if(context: Any, builder: Any, condition: Any, error: type, text: str) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, error, (text,))


def step(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(pointer, [WORD(offset) if isinstance(offset, int) else offset], True)


def fetch(builder: Any, pointer: Any, stored: Any, constant: bool = False) -> Any:
    value = builder.load(builder.bitcast(pointer, stored.as_pointer()))
    if constant:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def put(builder: Any, pointer: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(pointer, value.type.as_pointer()))


def outside_symbol(builder: Any, name: str, kind: Any) -> Any:
    """Memory that Python provides under a name, so that the code need not hold its address."""
    module = builder.module
    return module.globals.get(name) or ir.GlobalVariable(module, kind, name)


def thread_watch(builder: Any) -> Any:
    getter = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(POINTER, [POINTER]), watch.GET_SYMBOL
    )
    getter.attributes.add("readnone")
    getter.attributes.add("nounwind")
    return builder.call(getter, [outside_symbol(builder, watch.KEY_SYMBOL, BYTE)])


def watched(builder: Any, name: str) -> Any:
    """A field of the thread's `Watch` that stays as it is while games are played."""
    offset = watch.Watch._layout.fields[name].offset
    return fetch(builder, step(builder, thread_watch(builder), offset), WORD, constant=True)


def span(builder: Any, row: Any) -> tuple[Any, Any]:
    """A row's first byte and its length."""
    return builder.extract_value(row, 0), builder.extract_value(row, 1)


def make_row(builder: Any, start: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [start, length])


def constant_bytes(context: Any, builder: Any, data: bytes) -> Any:
    held = cgutils.create_constant_array(BYTE, bytearray(data))
    variable = context.insert_unique_const(builder.module, f"constant_{digest_of(data)}", held)
    variable.align = 8
    return builder.bitcast(variable, POINTER)


def read(context: Any, builder: Any, pointer: Any, kind: Kind, access: Access) -> Any:
    if isinstance(kind, Known):
        return WORD(kind.value)
    if isinstance(kind, Scalar):
        stored = from_dtype(kind.dtype)
        value = fetch(builder, pointer, context.get_data_type(stored), access == "constant")
        if stored == types.boolean:
            return builder.icmp_unsigned("!=", value, BYTE(0))
        if isinstance(kind, Word):
            return value
        return context.cast(builder, value, stored, value_type(kind, access))
    if isinstance(kind, Counted):
        return make_row(builder, pointer, watched(builder, kind.of))
    if isinstance(kind, Fixed):
        return make_row(builder, pointer, WORD(kind.length))
    if isinstance(kind, Layout):
        return pointer
    if isinstance(kind, OneOf):
        position = fetch(builder, pointer, WORD)
        if isinstance(kind, Functions):
            return position
        return _constant_at(context, builder, position, value_type(kind, access), kind.values)
    if isinstance(kind, Maybe):
        maybe = context.make_helper(builder, value_type(kind, access))
        maybe.valid = builder.icmp_unsigned("!=", fetch(builder, pointer, WORD), WORD(0))
        maybe.data = read(
            context, builder, step(builder, pointer, kind.VALUE_AT), kind.inner, access
        )
        return maybe._getvalue()
    if isinstance(kind, Group):
        return _read_group(context, builder, pointer, kind, access)
    if isinstance(kind, Listed):
        target = builder.gep(pointer, [fetch(builder, pointer, WORD, True)])
    else:
        target = fetch(builder, pointer, POINTER, True)  # only Python sets a link or a table
    if isinstance(kind, Link):
        return target
    return make_row(builder, target, fetch(builder, step(builder, pointer, 8), WORD, True))


def _read_group(context: Any, builder: Any, pointer: Any, kind: Group, access: Access) -> Any:
    def part(at: int) -> Any:
        return read(
            context, builder, step(builder, pointer, kind.offsets[at]), kind.parts[at], access
        )

    if isinstance(kind.shown, int):
        return part(kind.shown)
    return context.make_tuple(builder, value_type(kind, access), list(map(part, kind.shown)))


def _constant_at(context: Any, builder: Any, position: Any, kind: Any, values: Any) -> Any:
    return pick(builder, position, [context.get_constant_generic(builder, kind, v) for v in values])


@lower_cast(WordType, types.UnicodeType)
def text_of(context: Any, builder: Any, word: WordType, text: Any, position: Any) -> Any:
    return _constant_at(context, builder, position, types.unicode_type, word.kind.words)


def search(context: Any, builder: Any, value: Any, kind: Any, values: Sequence[Any]) -> Any:
    """Where a number or a text stands among constants, or -1."""
    found = WORD(-1)
    for at, each in enumerate(values):
        constant = context.get_constant_generic(builder, kind, each)
        same = context.generic_compare(builder, operator.eq, (kind, kind), (value, constant))
        found = builder.select(same, WORD(at), found)
    return found


def position_or_refusal(word: Word, text: str) -> int:
    try:
        return word.position(text)
    except ValueError as error:
        raise refuse(str(error), is_slip=True) from None


def translated(builder: Any, position: Any, source: Word, wanted: Word) -> Any:
    """The position of the same word in another list, or -1."""
    if source.words == wanted.words[: len(source.words)] or not source.overlaps(wanted):
        return position
    there = [
        max(wanted.positions.get(text, -1) for text in source.spellings(at))
        for at in range(len(source.words))
    ]
    return pick(builder, position, list(map(WORD, there)))


def position_or_none(context: Any, builder: Any, word: Word, value: Any, given: Any) -> Any:
    """What a text, a word, a member or a number stands for among these words, or -1."""
    if isinstance(given, WordType):
        return translated(builder, value, given.kind, word)
    if isinstance(given, types.UnicodeType):
        found = search(context, builder, value, given, word.words)
        for text, position in word.aliases:
            is_alias = builder.icmp_signed(
                "==", search(context, builder, value, given, [text]), WORD(0)
            )
            found = builder.select(is_alias, WORD(position), found)
        return found
    if isinstance(given, types.EnumMember) and not isinstance(given, types.IntEnumMember):
        values = {word_for(each): each.value for each in given.instance_class}
        if not values.keys() >= set(word.words):
            raise refuse(f"this takes one of {', '.join(word.words)}, not {in_words(given)}", True)
        return search(context, builder, value, given.dtype, [values[w] for w in word.words])
    return context.cast(builder, value, given, types.int64)


def position_in(context: Any, builder: Any, word: Word, value: Any, given: Any) -> Any:
    """`Word.position_of`, which raises for a word that is none of these."""
    if isinstance(word, CardNames) and isinstance(given, WordType) and not is_card_name(given):
        raise refuse(NOT_A_CARD, is_slip=True)
    if isinstance(given, types.StringLiteral):
        return WORD(position_or_refusal(word, given.literal_value))
    position = position_or_none(context, builder, word, value, given)
    if isinstance(given, WordType) or not isinstance(given, WHOLE):
        missing = builder.icmp_signed("<", position, WORD(0))
        text = f"a word is none of {', '.join(word.words)}"
        raise_if(context, builder, missing, ValueError, text)
    return position


def card_number(context: Any, builder: Any, value: Any, given: Any) -> Any:
    """The position of a card that is given as a text or a number, in the game being compiled."""
    return position_in(context, builder, naming().names, value, given)


def check_write(kind: Kind, access: Access, what: str, value: Any) -> None:
    if access != "write" or isinstance(kind, Known):
        raise refuse(f"{what} is read-only here", is_slip=True)
    value = unwrapped(value)
    if isinstance(kind, Maybe):
        if not isinstance(value, types.NoneType):
            check_write(kind.inner, access, what, value)
        return
    if isinstance(kind, Layout) and issubclass(kind.cls, Walked) and naming().has_kit:
        raise refuse(NOT_ASSIGNED, is_slip=True)
    if not isinstance(kind, Scalar | OneOf | Fixed):
        raise refuse(f"{what} cannot be assigned whole: set its parts, or use copy(target, source)")
    held = value_type(kind, access)
    if isinstance(kind, Fixed):
        if not isinstance(value, SEQUENCES):
            cure = "give it a list, or set every element with row[:] = value"
            raise refuse(f"{what} is a row, and cannot take {in_words(value)}: {cure}", True)
    elif not (_can_take(held, value) or (isinstance(kind, CardKind) and isinstance(value, TEXT))):
        cure = ""
        if isinstance(value, types.Float) and isinstance(held, types.Integer):
            cure = ": use // or int(), or declare it as float (a measure, with decimals=2)"
        if isinstance(value, TEXT) and naming().ids:
            cure = ": to keep a card by its name, declare it as balance.CardId"
        if isinstance(value, RecordType) and "roll" in value.methods:
            cure = ": call its roll()"
        if isinstance(value, types.NoneType):
            cure = ": declare it with `| None`"
        raise refuse(
            f"{what} holds {in_words(held)}, and cannot take {in_words(value)}{cure}", True
        )


def _can_take(held: Any, value: Any) -> bool:
    if isinstance(held, types.EnumMember):
        if issubclass(held.instance_class, int):
            return isinstance(value, WHOLE)
        return value == held or (issubclass(held.instance_class, str) and isinstance(value, TEXT))
    if isinstance(held, WordType):
        return isinstance(value, (*WHOLE, *TEXT))
    return isinstance(value, NUMBER if isinstance(held, types.Float) else WHOLE)


def write(context: Any, builder: Any, pointer: Any, kind: Any, value: Any, given: Any) -> None:
    """Store a value of a type that `check_write` allows."""
    if isinstance(kind, Maybe):
        _write_maybe(context, builder, pointer, kind, value, given)
        return
    value, given = context.cast(builder, value, given, unwrapped(given)), unwrapped(given)
    if isinstance(kind, Fixed):
        row = read(context, builder, pointer, kind, "write")
        assign(context, builder, (value_type(kind, "write"), given), (row, value))
    elif isinstance(kind, Word | OneOf):
        _write_position(context, builder, pointer, kind, value, given)
    elif isinstance(kind, CardKind):
        put(builder, pointer, card_number(context, builder, value, given))
    else:
        _write_number(context, builder, pointer, kind, value, given)


def _write_maybe(
    context: Any, builder: Any, pointer: Any, kind: Any, value: Any, given: Any
) -> None:
    is_there = cgutils.false_bit if isinstance(given, types.NoneType) else cgutils.true_bit
    if isinstance(given, types.Optional):
        is_there = context.make_helper(builder, given, value).valid
    with builder.if_else(is_there) as (then, otherwise):
        with then:
            if not isinstance(given, types.NoneType):
                write(
                    context,
                    builder,
                    step(builder, pointer, kind.VALUE_AT),
                    kind.inner,
                    value,
                    given,
                )
                put(builder, pointer, WORD(1))
        with otherwise:
            cgutils.memset(builder, pointer, WORD(kind.size), 0)


def _write_position(
    context: Any, builder: Any, pointer: Any, kind: Word | OneOf, value: Any, given: Any
) -> None:
    if isinstance(kind, Word):
        position, count = position_in(context, builder, kind, value, given), len(kind.words)
    else:
        held = value_type(kind, "write")
        bare, count = getattr(held, "dtype", held), len(kind.values)
        if given != held:
            value = context.cast(builder, value, given, bare)
        values = [each.value if isinstance(each, enum.Enum) else each for each in kind.values]
        position = search(context, builder, value, bare, values)
    outside = builder.icmp_unsigned(">=", position, WORD(count))
    raise_if(context, builder, outside, ValueError, "a field cannot hold this value")
    put(builder, pointer, position)


def _write_number(
    context: Any, builder: Any, pointer: Any, kind: Any, value: Any, given: Any
) -> None:
    wide, stored = value_type(kind, "write"), from_dtype(kind.dtype)
    if isinstance(given, types.IntEnumMember):
        given = given.dtype
    value = context.cast(builder, value, given, wide)
    if is_checked(context) and wide == types.int64 and kind.size < 8:
        misfit = is_outside(builder, value, kind.dtype)
        raise_if(context, builder, misfit, OverflowError, f"too large for a field of {kind.dtype}")
    value = context.cast(builder, value, wide, stored)
    put(builder, pointer, context.get_value_as_data(builder, stored, value))


def is_outside(builder: Any, value: Any, dtype: np.dtype) -> Any:
    """Whether a 64-bit number does not fit a narrower type."""
    low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return builder.icmp_unsigned(">", builder.sub(value, WORD(int(low))), WORD(int(high - low)))


def assign(context: Any, builder: Any, given: Any, values: Any) -> None:
    """Overwrite the first elements of a row with those of a sequence: `Row.assign`."""
    source = given[1]
    if isinstance(source, types.BaseTuple) and len(source) == 0:
        return
    function = library.assign
    if isinstance(source, types.BaseTuple) and not hasattr(source, "dtype"):
        function = library.assign_parts
    elif isinstance(source.dtype, RowType):
        function = library.assign_grid
    elif isinstance(source, RowType):
        function = library.assign_row
    call(context, builder, callee(function), given, values)


def start_afresh(context: Any, builder: Any, pointer: Any, kind: Kind) -> None:
    """Fill memory with what a new record holds."""
    if kind.start:
        source = constant_bytes(context, builder, kind.start)
        cgutils.raw_memcpy(builder, pointer, source, WORD(kind.size), 1)
    else:
        cgutils.memset(builder, pointer, WORD(kind.size), 0)
