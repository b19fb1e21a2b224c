"""The machine-code bodies of `primitives` and `sharing`."""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing import signature
from numba.extending import intrinsic, lower_builtin, models, register_model

from balance.native import lanes, library, memory, primitives, sharing, signals, vectors
from balance.native.calls import refuse
from balance.native.cards import naming
from balance.native.kinds import (
    BYTE,
    POINTER,
    TEXT,
    WHOLE,
    WORD,
    RecordType,
    RowType,
    in_words,
    record_type,
    unwrapped,
)
from balance.native.memory import fetch, is_checked, put, raise_if, span, step
from balance.native.primitives import Call, Listener
from balance.native.records import Layout

INTRINSICS: dict[Any, Any] = {}
_FALSE = ir.IntType(1)(0)


def body_of(plain: Callable[..., Any]) -> Callable[[Any], Any]:
    def register(typer: Any) -> Any:
        INTRINSICS[plain] = intrinsic(prefer_literal=True)(typer)
        return typer

    return register


def _on_words(plain: Callable[..., Any], emit: Callable[..., Any], result: Any = None) -> None:
    """Register a function of one or two integers; `emit` takes the context, builder and values."""

    def typed(*given: Any) -> Any:
        if not all(isinstance(unwrapped(kind), WHOLE) for kind in given):
            raise refuse(f"{plain.__name__} takes whole numbers")
        called = signature(result or types.int64, *[types.int64] * len(given))
        return called, lambda context, builder, _, values: emit(context, builder, *values)

    if plain.__code__.co_argcount == 1:
        body_of(plain)(lambda typing, value: typed(value))
    else:
        body_of(plain)(lambda typing, first, second: typed(first, second))


def _mix(context: Any, builder: Any, key: Any, counter: Any) -> Any:
    value = builder.add(key, builder.mul(counter, WORD(primitives.MIX_STEP)))
    for shift, factor in primitives.MIX_ROUNDS:
        value = builder.mul(builder.xor(value, builder.lshr(value, WORD(shift))), WORD(factor))
    return builder.xor(value, builder.lshr(value, WORD(primitives.MIX_LAST_SHIFT)))


def _scale(context: Any, builder: Any, random_bits: Any, size: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(random_bits, wide), builder.zext(size, wide))
    return builder.trunc(builder.lshr(product, wide(64)), WORD)


def _bit(context: Any, builder: Any, index: Any) -> Any:
    if is_checked(context):
        outside = builder.icmp_unsigned(">=", index, WORD(64))
        raise_if(context, builder, outside, IndexError, "a bit is outside 0..63")
    return builder.shl(WORD(1), index)


def _call_c(context: Any, builder: Any, address: Any) -> Any:
    return builder.call(builder.inttoptr(address, ir.FunctionType(WORD, []).as_pointer()), [])


class _Bits(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("bits", types.int64)


@register_model(_Bits)
class _BitsModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Bits) -> None:
        super().__init__(manager, kind, [("left", types.EphemeralPointer(types.int64))])


def _bits(context: Any, builder: Any, mask: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [cgutils.alloca_once_value(builder, mask)])


@lower_builtin("iternext", _Bits)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, called: Any, arguments: Any, result: Any) -> None:
    left = builder.extract_value(arguments[0], 0)
    mask = builder.load(left)
    any_left = builder.icmp_unsigned("!=", mask, WORD(0))
    result.set_valid(any_left)
    with builder.if_then(any_left):  # after the test, so that the loop keeps only one mask
        result.yield_(builder.cttz(mask, _FALSE))
        builder.store(builder.and_(mask, builder.sub(mask, WORD(1))), left)


_on_words(primitives.mix, _mix)
_on_words(primitives.scale, _scale)
_on_words(primitives.bit, _bit)
_on_words(primitives.call_c, _call_c)
_on_words(primitives.bits, _bits, _Bits())
_on_words(primitives.shift_up, lambda _, builder, mask, places: builder.shl(mask, places))
_on_words(primitives.shift_down, lambda _, builder, mask, places: builder.lshr(mask, places))
_on_words(primitives.count_bits, lambda _, builder, mask: builder.ctpop(mask))
_on_words(primitives.lowest_bit, lambda _, builder, mask: builder.cttz(mask, _FALSE))
_on_words(
    primitives.highest_bit,
    lambda _, builder, mask: builder.sub(WORD(63), builder.ctlz(mask, _FALSE)),
)
body_of(primitives.no_bits)(vectors.no_bits)
body_of(primitives.wide_bit)(vectors.wide_bit)
body_of(primitives.read_wide)(vectors.read_wide)
body_of(primitives.write_wide)(vectors.write_wide)
body_of(primitives.count_below)(vectors.count_below)
body_of(primitives.lanes_of)(lanes.lanes_of)
body_of(primitives.set_lanes)(lanes.set_lanes)
body_of(primitives.clipped)(lanes.clipped)
body_of(primitives.where_positive)(lanes.where_positive)
body_of(primitives.square_roots)(lanes.square_roots)
body_of(primitives.lane_sum)(lanes.lane_sum)


@body_of(primitives.whole_number)
def _whole_number(typing: Any, value: Any) -> Any:
    wanted = primitives.NO_ANSWER
    if isinstance(value, TEXT) and naming().ids:
        return _card_number(typing, value)
    if not isinstance(unwrapped(value), WHOLE):
        raise refuse(f"{wanted}, not {in_words(value)}", is_slip=True)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        if isinstance(value, types.Optional):
            absent = builder.not_(context.make_helper(builder, value, values[0]).valid)
            raise_if(context, builder, absent, TypeError, f"{wanted}, not None")
        return context.cast(builder, values[0], value, types.int64)

    return signature(types.int64, value), emit


@body_of(primitives.card_number)
def _card_number(typing: Any, card: Any) -> Any:
    held = unwrapped(card)
    if isinstance(held, RecordType):
        raise refuse("this is a card's figures, from rules.cards. The card itself is its .id", True)
    if not isinstance(held, (*WHOLE, *TEXT)):
        raise refuse(f"a card is needed here, not {in_words(card)}", is_slip=True)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return memory.card_number(context, builder, values[0], held)

    return signature(types.int64, held), emit


@body_of(primitives.position_among)
def _position_among(typing: Any, word: Any, value: Any) -> Any:
    held = unwrapped(value)
    if isinstance(held, types.Boolean) or not isinstance(held, (*WHOLE, *TEXT)):
        raise refuse(f"{primitives.NO_CHOICE}, not {in_words(value)}", is_slip=True)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        if isinstance(value, types.Optional):
            absent = builder.not_(context.make_helper(builder, value, values[1]).valid)
            raise_if(context, builder, absent, TypeError, f"{primitives.NO_CHOICE}, not None")
        given = context.cast(builder, values[1], value, held)
        return memory.position_in(context, builder, word.kind, given, held)

    return signature(types.int64, word, value), emit


def _watched(plain: Callable[[], int], name: str) -> None:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return memory.watched(builder, name)

    body_of(plain)(lambda typing: (signature(types.int64), emit))


_watched(primitives.card_count, "cards")
_watched(primitives.seat_count, "seats")
_on_words(primitives.as_card, lambda _, builder, number: number)
_on_words(primitives.not_a_card, lambda _, builder, number: number)


@body_of(primitives.lent)
def _lent(typing: Any, cls: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return builder.inttoptr(memory.watched(builder, "lent"), POINTER)

    return signature(cls.record, cls), emit


@body_of(primitives.seen_as)
def _seen_as(typing: Any, cls: Any, record: Any) -> Any:
    called = signature(record_type(cls.record.layout, record.access), cls, record)
    return called, lambda context, builder, _, values: values[1]


@body_of(primitives.address_in_memory)
def _address_in_memory(typing: Any, record: Any) -> Any:
    called = signature(types.int64, record)
    return called, lambda context, builder, _, values: builder.ptrtoint(values[0], WORD)


def _stored_kind(target: Any, writing: bool) -> Any:
    if not isinstance(target, RecordType | RowType):
        raise refuse(f"expected a record or a row, not {in_words(target)}", is_slip=True)
    if writing and target.access != "write":
        raise refuse("this is read-only here", is_slip=True)
    kind = target.layout if isinstance(target, RecordType) else target.element
    if kind.has_pointers:
        raise refuse("a record with tables or links cannot be cleared or copied")
    return kind


def _extent(builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The first byte of a record or row, and its size in bytes."""
    if isinstance(kind, RecordType):
        return value, WORD(kind.layout.size)
    start, length = span(builder, value)
    return start, builder.mul(length, WORD(kind.element.size))


@body_of(primitives.read_only)
def _read_only(typing: Any, record: Any) -> Any:
    called = signature(record_type(record.layout, "read"), record)
    return called, lambda context, builder, _, values: values[0]


@body_of(primitives.clear)
def _clear(typing: Any, target: Any) -> Any:
    _stored_kind(target, writing=True)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        cgutils.memset(builder, *_extent(builder, target, values[0]), 0)
        return context.get_dummy_value()

    return signature(types.none, target), emit


@body_of(primitives.copy)
def _copy(typing: Any, target: Any, source: Any) -> Any:
    alike = _stored_kind(target, writing=True).key == _stored_kind(source, writing=False).key
    if not alike or type(target) is not type(source):
        raise refuse("copy needs two records of one class, or two rows of one kind")

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        to, size = _extent(builder, target, values[0])
        origin, other_size = _extent(builder, source, values[1])
        if is_checked(context):
            unequal = builder.icmp_unsigned("!=", size, other_size)
            raise_if(context, builder, unequal, IndexError, "copy needs two rows of one length")
        cgutils.raw_memmove(builder, to, origin, size, 1)
        return context.get_dummy_value()

    return signature(types.none, target, source), emit


def _field(builder: Any, pointer: Any, layout: Layout, name: str) -> Any:
    return step(builder, pointer, layout.fields[name].offset)


def _emit_call(context: Any, builder: Any, call: Any) -> Any:
    """Call through a pointer in numba's own convention, which passes exceptions on."""
    convention = context.call_conv
    kind = convention.get_function_type(types.int64, [types.voidptr]).as_pointer()
    function = fetch(builder, _field(builder, call, Call._layout, "function"), kind)
    argument = fetch(builder, _field(builder, call, Call._layout, "argument"), POINTER)
    status, result = convention.call_function(
        builder, function, types.int64, [types.voidptr], [argument]
    )
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
    return result


@body_of(primitives.field_or)
def _field_or(typing: Any, record: Any, name: Any, otherwise: Any) -> Any:
    if not (isinstance(record, RecordType) and isinstance(name, types.StringLiteral)):
        raise refuse("a record is needed here, such as one of game.rules.cards")

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        if not record.layout.has_whole_number(name.literal_value):
            return values[2]
        read = context.get_getattr(record, name.literal_value)
        return read(context, builder, record, values[0], name.literal_value)

    return signature(types.int64, record, name, types.int64), emit


@body_of(primitives.unwatched)
def _unwatched(typing: Any, record: Any) -> Any:
    return signature(record, record), lambda context, builder, called, values: values[0]


@body_of(primitives.invoke)
def _invoke(typing: Any, call: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return _emit_call(context, builder, values[0])

    return signature(types.int64, call), emit


@body_of(primitives.tell)
def _tell(typing: Any, game: Any, text: Any, *values: Any) -> Any:
    if not isinstance(text, types.StringLiteral):
        raise refuse('write the text out in the call: tell(game, f"rolls {die}")')
    if len(values) > primitives.MOST_TOLD_VALUES or not all(
        isinstance(unwrapped(v), WHOLE) for v in values
    ):
        raise refuse(
            f"tell takes up to {primitives.MOST_TOLD_VALUES} whole numbers: "
            "for anything else, write an f-string",
            is_slip=True,
        )
    if not isinstance(game, RecordType):
        raise refuse("tell takes the game first")
    offset = game.field("listener").offset

    def emit(context: Any, builder: Any, called: Any, given: Any) -> Any:
        listener = step(builder, given[0], offset)
        at = functools.partial(_field, builder, listener, Listener._layout)
        on = builder.icmp_unsigned("!=", fetch(builder, at("on"), BYTE, True), BYTE(0))
        with builder.if_then(on, likely=False):
            put(
                builder, at("text"), context.insert_const_string(builder.module, text.literal_value)
            )
            put(builder, at("count"), WORD(len(values)))
            for index, value in enumerate(cgutils.unpack_tuple(builder, given[2], len(values))):
                wide = context.cast(builder, value, called.args[2][index], types.int64)
                put(builder, step(builder, at("values"), 8 * index), wide)
            _emit_call(context, builder, at("hear"))
        return context.get_dummy_value()

    told = types.StarArgTuple.from_types([types.unliteral(value) for value in values])
    return signature(types.none, game, text, told), emit


def _slip(context: Any, builder: Any, kind: Any) -> Any:
    if is_checked(context):
        signals.leave_slip(builder, kind)
    return context.get_dummy_value()


def _none_left(context: Any, builder: Any, value: Any) -> Any:
    if is_checked(context):
        signals.set_to(builder, "missed_in", signals.get(builder, "game"))
    return value


_on_words(primitives.slip, _slip, types.none)
_on_words(primitives.none_left, _none_left)


@body_of(library.halt)
def _halt(typing: Any, error: Any, text: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        with builder.if_then(cgutils.true_bit):
            signals.halt(context, builder, error.exc_class, text.literal_value)
        return context.get_dummy_value()

    return signature(types.none, error, text), emit


def _shared_word(builder: Any, record: Any) -> Any:
    return builder.bitcast(record, WORD.as_pointer())


@body_of(sharing.load)
def _load(typing: Any, shared: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return builder.load_atomic(_shared_word(builder, values[0]), "monotonic", 8)

    return signature(types.int64, shared), emit


@body_of(sharing.store)
def _store(typing: Any, shared: Any, number: Any) -> Any:
    _stored_kind(shared, writing=True)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        builder.store_atomic(values[1], _shared_word(builder, values[0]), "monotonic", 8)
        return context.get_dummy_value()

    return signature(types.none, shared, types.int64), emit


def _same_bits(context: Any, builder: Any, called: Any, values: Any) -> Any:
    return builder.bitcast(values[0], context.get_value_type(called.return_type))


@body_of(sharing.float_to_bits)
def _float_to_bits(typing: Any, value: Any) -> Any:
    return signature(types.int64, types.float64), _same_bits


@body_of(sharing.bits_to_float)
def _bits_to_float(typing: Any, bits: Any) -> Any:
    return signature(types.float64, types.int64), _same_bits


@body_of(sharing.fetch_ahead)
def _fetch_ahead(typing: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [POINTER, flag, flag, flag])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [POINTER], kind)
        builder.call(prefetch, [values[0], flag(0), flag(3), flag(1)])  # to read, to keep, as data
        return context.get_dummy_value()

    return signature(types.none, record), emit
