"""Wide masks as machine code: vectors of four words, which a processor works on all at once."""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import signature
from numba.extending import lower_builtin, models, register_model, type_callable

from balance.native import primitives
from balance.native.calls import refuse
from balance.native.kinds import WORD, RecordType, in_words, unwrapped
from balance.native.memory import step

_LANES = 4
_VECTOR = ir.VectorType(WORD, _LANES)
_ZEROS = _VECTOR(None)
_INDEX = ir.IntType(32)


class WideType(types.Type):
    def __init__(self, words: int) -> None:
        self.words = words
        self.starts = range(0, words, _LANES)
        """The first word of each vector. Zeros fill up the last."""
        super().__init__(f"mask of {words} words")


@register_model(WideType)
class _WideModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: WideType) -> None:
        super().__init__(manager, kind, ir.ArrayType(_VECTOR, len(kind.starts)))


def pick(builder: Any, first: Any, second: Any, lanes: Iterable[int]) -> Any:
    """A vector of these lanes, counting through `first` and then `second`."""
    order = list(map(_INDEX, lanes))
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(order))(order))


def _in_each_lane(builder: Any, word: Any) -> Any:
    return pick(builder, builder.insert_element(_ZEROS, word, _INDEX(0)), _ZEROS, [0] * _LANES)


def _holder(record: Any, breadth: Any) -> RecordType:
    record = unwrapped(record)
    if not isinstance(record, RecordType):
        raise refuse(f"expected a record, not {in_words(record)}", is_slip=True)
    if record.field("words").kind.size < 8 * len(breadth):
        raise refuse(f"expected a record with {len(breadth)} words", is_slip=True)
    return record


def _places(builder: Any, kind: WideType, holder: RecordType, record: Any) -> list[Any]:
    """A pointer to each vector of a mask in memory, where the last may be short."""
    return [
        builder.bitcast(
            step(builder, record, holder.field("words").offset + 8 * start),
            ir.VectorType(WORD, min(_LANES, kind.words - start)).as_pointer(),
        )
        for start in kind.starts
    ]


def read_wide(typing: Any, breadth: Any, record: Any) -> Any:
    kind, holder = WideType(len(breadth)), _holder(record, breadth)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        vectors = []
        for place in _places(builder, kind, holder, values[1]):
            stored = builder.load(place, align=8)
            lanes = [min(lane, stored.type.count) for lane in range(_LANES)]
            vectors.append(pick(builder, stored, stored.type(None), lanes))
        return cgutils.pack_array(builder, vectors)

    return signature(kind, breadth, holder), emit


def write_wide(typing: Any, breadth: Any, record: Any, mask: Any) -> Any:
    kind, holder = WideType(len(breadth)), _holder(record, breadth)
    if holder.access != "write":
        raise refuse("this is read-only here", is_slip=True)

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        places = _places(builder, kind, holder, values[1])
        vectors = cgutils.unpack_tuple(builder, values[2])
        for start, place, vector in zip(kind.starts, places, vectors, strict=True):
            lanes = range(min(_LANES, kind.words - start))
            builder.store(pick(builder, vector, _ZEROS, lanes), place, align=8)
        return context.get_dummy_value()

    return signature(types.none, breadth, holder, kind), emit


def count_below(typing: Any, numbers: Any, start: Any, limit: Any) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        lanes = ir.VectorType(_INDEX, primitives.LANES)
        first = builder.bitcast(builder.extract_value(values[0], 0), _INDEX.as_pointer())
        pointer = builder.bitcast(builder.gep(first, [values[1]]), lanes.as_pointer())
        one = builder.insert_element(lanes(None), builder.trunc(values[2], _INDEX), _INDEX(0))
        limits = builder.shuffle_vector(one, one, lanes(None))
        are_less = builder.icmp_signed("<", builder.load(pointer, align=4), limits)
        mask = builder.bitcast(are_less, ir.IntType(primitives.LANES))
        return builder.zext(builder.ctpop(mask), WORD)

    return signature(types.int64, numbers, types.int64, types.int64), emit


def no_bits(typing: Any, breadth: Any) -> Any:
    kind = WideType(len(breadth))
    return signature(kind, breadth), lambda context, *_: context.get_constant_null(kind)


def wide_bit(typing: Any, breadth: Any, index: Any) -> Any:
    kind = WideType(len(breadth))

    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        indices, vectors = _in_each_lane(builder, values[1]), []
        for start in kind.starts:
            firsts = _VECTOR([WORD(64 * word) for word in range(start, start + _LANES)])
            places = builder.sub(indices, firsts)
            inside = builder.icmp_unsigned("<", places, _VECTOR([WORD(64)] * _LANES))
            shifted = builder.shl(_VECTOR([WORD(1)] * _LANES), places)
            vectors.append(builder.select(inside, shifted, _ZEROS))
        return cgutils.pack_array(builder, vectors)

    return signature(kind, breadth, types.int64), emit


def _vector_by_vector(emit: Callable[..., Any]) -> Callable[..., Any]:
    def on_masks(builder: Any, *masks: Any) -> Any:
        together = zip(*(cgutils.unpack_tuple(builder, mask) for mask in masks), strict=True)
        return cgutils.pack_array(builder, [emit(builder, *vectors) for vectors in together])

    return on_masks


def _shift(builder: Any, mask: Any, places: Any, *, up: bool) -> Any:
    """Each word is shifted, and takes in what falls off its neighbour."""
    vectors, shifted = [_ZEROS, *cgutils.unpack_tuple(builder, mask), _ZEROS], []
    by, rest = (_in_each_lane(builder, each) for each in (places, builder.sub(WORD(64), places)))
    for below, own, above in zip(vectors, vectors[1:], vectors[2:], strict=False):
        if up:
            neighbours = pick(builder, below, own, range(_LANES - 1, 2 * _LANES - 1))
            shifted.append(builder.or_(builder.shl(own, by), builder.lshr(neighbours, rest)))
        else:
            neighbours = pick(builder, own, above, range(1, _LANES + 1))
            shifted.append(builder.or_(builder.lshr(own, by), builder.shl(neighbours, rest)))
    return cgutils.pack_array(builder, shifted)


def _compare_with_zero(sign: str, builder: Any, mask: Any) -> Any:
    merged = functools.reduce(builder.or_, cgutils.unpack_tuple(builder, mask))
    flags = builder.bitcast(builder.icmp_unsigned("!=", merged, _ZEROS), ir.IntType(_LANES))
    return builder.icmp_unsigned(sign, flags, flags.type(0))


def _define(operation: Any, emit: Callable[..., Any], *kinds: Any, result: Any = None) -> None:
    """Give an operator to wide masks. It makes another such mask, unless `result` says not."""

    def typed(*given: Any) -> Any:
        fits = all(map(isinstance, given, kinds))
        if not fits or (kinds[-1] is WideType and given[0] != given[-1]):
            return None
        taken = [each if isinstance(each, WideType) else types.int64 for each in given]
        return signature(result or given[0], *taken)

    if len(kinds) == 1:
        type_callable(operation)(lambda typing: lambda mask: typed(mask))
    else:
        type_callable(operation)(lambda typing: lambda mask, other: typed(mask, other))
    lower_builtin(operation, *kinds)(lambda context, builder, _, values: emit(builder, *values))


_define(operator.and_, _vector_by_vector(ir.IRBuilder.and_), WideType, WideType)
_define(operator.iand, _vector_by_vector(ir.IRBuilder.and_), WideType, WideType)
_define(operator.or_, _vector_by_vector(ir.IRBuilder.or_), WideType, WideType)
_define(operator.ior, _vector_by_vector(ir.IRBuilder.or_), WideType, WideType)
_define(operator.invert, _vector_by_vector(ir.IRBuilder.not_), WideType)
_define(operator.lshift, functools.partial(_shift, up=True), WideType, types.Integer)
_define(operator.rshift, functools.partial(_shift, up=False), WideType, types.Integer)
_define(bool, functools.partial(_compare_with_zero, "!="), WideType, result=types.boolean)
_define(operator.not_, functools.partial(_compare_with_zero, "=="), WideType, result=types.boolean)
