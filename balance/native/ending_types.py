"""Lets compiled code return a seat from one line and a tuple of seats from another.

numba gives a value one type, so where those meet both become an `Ending`, which holds the number
that `endings.ending_of` would give. It can be returned, and compared with a number.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

from numba.core import types
from numba.core.registry import cpu_target
from numba.core.typing import signature
from numba.extending import lower_cast, models, register_model

from balance.native import endings
from balance.native.calls import callee, passed_on, refuse
from balance.native.cards import MOST_SEATS
from balance.native.intrinsics import body_of
from balance.native.kinds import WHOLE, WORD, RowType, in_words

_HOLDERS = (types.List, types.Set, types.Array, RowType)


class Ending(types.Type):
    def __init__(self) -> None:
        super().__init__("seat_or_seats")


ENDING = Ending()


@register_model(Ending)
class _EndingModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD)


def _are_seats(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return all(isinstance(each, types.Integer) for each in kind)
    return isinstance(kind, _HOLDERS) and isinstance(kind.dtype, types.Integer)


def _is_ending(kind: Any) -> bool:
    return isinstance(kind, Ending | types.Integer) or _are_seats(kind)


@contextlib.contextmanager
def meeting() -> Iterator[None]:
    """Meanwhile, endings that numba could not give one type become an `Ending`."""
    typing = cpu_target.typing_context
    numbas = typing.unify_pairs

    def unify_pairs(first: Any, second: Any) -> Any:
        found = numbas(first, second)
        if found is None and _is_ending(first) and _is_ending(second):
            return ENDING
        return found

    typing.unify_pairs = unify_pairs
    try:
        yield
    finally:
        del typing.unify_pairs


def _code(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, Ending):
        return value
    if isinstance(kind, types.NoneType):
        return WORD(endings.NOTHING)
    if isinstance(kind, types.Optional):
        return _code_of_optional(context, builder, kind, value)
    if isinstance(kind, types.BaseTuple):
        return _code_of_tuple(context, builder, kind, value)
    if isinstance(kind, _HOLDERS):
        called, emit = passed_on(context.typing_context, callee(endings.several), kind)
        return emit(context, builder, called, [value])
    return context.cast(builder, value, kind, types.int64)


def _code_of_optional(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    held, before = context.make_helper(builder, kind, value), builder.block
    with builder.if_then(builder.icmp_unsigned("!=", held.valid, held.valid.type(0))):
        code, inside = _code(context, builder, kind.type, held.data), builder.block
    either = builder.phi(WORD)
    either.add_incoming(WORD(endings.NOTHING), before)
    either.add_incoming(code, inside)
    return either


def _code_of_tuple(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    code = WORD(endings.SEVERAL)
    for at, each in enumerate(kind):
        seat = context.cast(builder, builder.extract_value(value, at), each, types.int64)
        is_seat = builder.icmp_unsigned("<", seat, WORD(MOST_SEATS))
        place = builder.select(is_seat, seat, WORD(MOST_SEATS))
        code = builder.or_(code, builder.shl(WORD(1), place))
    return code


def _cast(context: Any, builder: Any, kind: Any, wanted: Any, value: Any) -> Any:
    return _code(context, builder, kind, value)


for _kind in (types.Integer, types.IntegerLiteral, types.BaseTuple, *_HOLDERS):
    lower_cast(_kind, Ending)(_cast)


@body_of(endings.ending_of)
def _ending_of(typing: Any, returned: Any) -> Any:
    held = returned.type if isinstance(returned, types.Optional) else returned
    if not (_is_ending(held) or isinstance(held, (*WHOLE, types.NoneType))):
        raise refuse(f"{endings.NO_ENDING}, not {in_words(returned)}", is_slip=True)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return _code(context, builder, returned, values[0])

    return signature(types.int64, returned), emit


def same_ending(one: Any, other: Any) -> Any:
    """The typing of `==` between an `Ending` and a number; otherwise None."""
    if not (isinstance(one, Ending) and isinstance(other, types.Integer)):
        return None

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return builder.icmp_signed("==", values[0], _code(context, builder, other, values[1]))

    return signature(types.boolean, one, other), emit
