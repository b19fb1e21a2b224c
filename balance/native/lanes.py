"""Lanes as machine code: one LLVM vector, which it cuts into the widest that the processor has."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import signature
from numba.extending import lower_builtin, models, register_model, type_callable

from balance.native.memory import step
from balance.native.vectors import pick

_WHOLE, _FRACTION = ir.IntType(32), ir.FloatType()


class LanesType(types.Type):
    def __init__(self, count: int, is_whole: bool) -> None:
        self.count, self.is_whole = count, is_whole
        self.number = types.int32 if is_whole else types.float32
        self.vector = ir.VectorType(_WHOLE if is_whole else _FRACTION, count)
        super().__init__(f"{count} lanes of {self.number}")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


def _held_by(record: Any) -> LanesType:
    values = record.field("values").kind
    return LanesType(values.length, values.element.dtype.kind == "i")


def _place(builder: Any, record: Any, pointer: Any) -> tuple[Any, int]:
    """A pointer to the vector as it is stored, and its alignment."""
    kind, field = _held_by(record), record.field("values")
    size = field.kind.element.size
    stored = ir.VectorType(ir.IntType(8 * size), kind.count) if kind.is_whole else kind.vector
    return builder.bitcast(step(builder, pointer, field.offset), stored.as_pointer()), size


def lanes_of(typing: Any, record: Any) -> Any:
    kind = _held_by(record)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        place, align = _place(builder, record, values[0])
        stored = builder.load(place, align=align)
        return stored if stored.type == kind.vector else builder.sext(stored, kind.vector)

    return signature(kind, record), emit


def set_lanes(typing: Any, record: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        place, align = _place(builder, record, values[0])
        size = record.field("values").kind.element.size
        narrow = ir.VectorType(ir.IntType(8 * size), lanes.count)
        builder.store(values[1] if size == 4 else builder.trunc(values[1], narrow), place, align)
        return context.get_dummy_value()

    return signature(types.none, record, _held_by(record)), emit


def _spread(context: Any, builder: Any, kind: LanesType, value: Any, given: Any) -> Any:
    """Lanes as they are, and a number in every lane."""
    if isinstance(given, LanesType):
        return value
    number = context.cast(builder, value, given, kind.number)
    one = builder.insert_element(kind.vector(None), number, _WHOLE(0))
    return pick(builder, one, one, [0] * kind.count)


def _is_less(builder: Any, kind: LanesType, first: Any, second: Any) -> Any:
    compare = builder.icmp_signed if kind.is_whole else builder.fcmp_ordered
    return compare("<", first, second)


def clipped(typing: Any, lanes: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        own, least, most = (
            _spread(context, builder, lanes, *each)
            for each in zip(values, called.args, strict=True)
        )
        own = builder.select(_is_less(builder, lanes, own, least), least, own)
        return builder.select(_is_less(builder, lanes, most, own), most, own)

    return signature(lanes, lanes, lanes.number, lanes.number), emit


def where_positive(typing: Any, gate: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        zeros = lanes.vector(None)
        return builder.select(_is_less(builder, lanes, zeros, values[0]), values[1], zeros)

    return signature(lanes, lanes, lanes), emit


def square_roots(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        kind, name = ir.FunctionType(lanes.vector, [lanes.vector]), f"llvm.sqrt.v{lanes.count}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return signature(lanes, lanes), emit


def lane_sum(typing: Any, lanes: Any) -> Any:
    result = types.int64 if lanes.is_whole else types.float64

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        left, add = values[0], builder.add if lanes.is_whole else builder.fadd
        while (half := left.type.count // 2) > 0:
            lower, upper = (pick(builder, left, left, range(at, at + half)) for at in (0, half))
            left = add(lower, upper)
        return context.cast(builder, builder.extract_element(left, _WHOLE(0)), lanes.number, result)

    return signature(result, lanes), emit


def _define(operations: tuple[Any, ...], whole: str, fraction: str) -> None:
    """Give lanes an operator, with other lanes or a number, from the builder's two methods."""

    def typed(lanes: Any, other: Any) -> Any:
        if not (isinstance(lanes, LanesType) and (whole if lanes.is_whole else fraction)):
            return None
        if isinstance(other, types.Number):
            return signature(lanes, lanes, lanes.number)
        return signature(lanes, lanes, lanes) if other == lanes else None

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        kind, given = called.args
        method: Callable[..., Any] = getattr(builder, whole if kind.is_whole else fraction)
        return method(values[0], _spread(context, builder, kind, values[1], given))

    for operation in operations:
        type_callable(operation)(lambda typing: lambda lanes, other: typed(lanes, other))
        lower_builtin(operation, LanesType, LanesType)(emit)
        lower_builtin(operation, LanesType, types.Number)(emit)


_define((operator.add, operator.iadd), "add", "fadd")
_define((operator.mul,), "mul", "fmul")
_define((operator.truediv,), "", "fdiv")
_define((operator.rshift,), "ashr", "")
