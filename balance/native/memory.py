"""Records and rows as numba types: bare pointers, with no reference counts and no index wrapping.

Every number is widened to 64 bits as it is read, so arithmetic matches plain Python's.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, config, errors, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.cpython import slicing
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
    unbox,
)

from balance.errors import suggestion
from balance.native.records import Access, Field, Layout, Link
from balance.native.rows import Fixed, Table
from balance.native.storage import Kind, Scalar

BYTE, WORD = ir.IntType(8), ir.IntType(64)
POINTER = BYTE.as_pointer()
WHOLE = (types.Integer, types.Boolean, types.IntEnumMember)
_WIDE = {"b": types.boolean, "i": types.int64, "u": types.int64, "f": types.float64}


def refuse(cause: str) -> Exception:
    """A typing error whose text `diagnose` shows as it stands."""
    return errors.TypingError(f"balance: {cause}")


class RecordType(types.Type):
    def __init__(self, layout: Layout, access: Access) -> None:
        self.layout, self.access = layout, access
        super().__init__(f"{access}_{layout.key}")

    def field(self, name: str) -> Field:
        if name not in self.layout.fields:
            hint = suggestion(name, self.layout.fields)
            raise refuse(f"{self.layout.cls.__name__} has no field '{name}'. {hint}")
        return self.layout.fields[name]


class RowType(types.IterableType):
    def __init__(self, element: Kind, access: Access) -> None:
        self.element, self.access = element, access
        self.dtype = value_type(element, access)
        super().__init__(f"{access}_row_{element.key}")

    @property
    def iterator_type(self) -> "RowIterator":
        return RowIterator(self)


class RowIterator(types.SimpleIteratorType):
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iter_{row}", row.dtype)


@register_model(RecordType)
class _RecordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: RecordType) -> None:
        super().__init__(manager, kind, POINTER)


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
    if isinstance(kind, Scalar):
        return _WIDE[kind.dtype.kind]
    if isinstance(kind, Fixed | Table):
        return RowType(kind.element, access)
    if isinstance(kind, Link):
        return RecordType(kind.target, kind.access)
    assert isinstance(kind, Layout)
    return RecordType(kind, access)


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


def span(builder: Any, row: Any) -> tuple[Any, Any]:
    """A row's first byte and its length."""
    return builder.extract_value(row, 0), builder.extract_value(row, 1)


def _make_row(builder: Any, start: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [start, length])


def _read(context: Any, builder: Any, pointer: Any, kind: Kind, access: Access) -> Any:
    if isinstance(kind, Scalar):
        stored = from_dtype(kind.dtype)
        value = fetch(builder, pointer, context.get_data_type(stored), access == "constant")
        if stored == types.boolean:
            return builder.icmp_unsigned("!=", value, BYTE(0))
        return context.cast(builder, value, stored, value_type(kind, access))
    if isinstance(kind, Fixed):
        return _make_row(builder, pointer, WORD(kind.length))
    if isinstance(kind, Layout):
        return pointer
    target = fetch(builder, pointer, POINTER, True)  # only Python sets a link or a table
    if isinstance(kind, Link):
        return target
    return _make_row(builder, target, fetch(builder, step(builder, pointer, 8), WORD, True))


def _check_write(kind: Kind, access: Access, what: str, value: Any = None) -> None:
    if access != "write":
        raise refuse(f"{what} is read-only here")
    if not isinstance(kind, Scalar):
        raise refuse(f"{what} cannot be assigned whole: set its parts, or use copy(target, source)")
    allowed = (*WHOLE, types.Float) if kind.dtype.kind == "f" else WHOLE
    if value is not None and not isinstance(value, allowed):
        raise refuse(f"{what} holds {kind.dtype}, and cannot take {types.unliteral(value)}")


def _write(context: Any, builder: Any, pointer: Any, kind: Any, value: Any, given: Any) -> None:
    wide, stored = value_type(kind, "write"), from_dtype(kind.dtype)
    value = context.cast(builder, value, given, wide)
    if is_checked(context) and wide == types.int64 and kind.size < 8:
        limits = np.iinfo(kind.dtype)
        above_lowest = builder.sub(value, WORD(int(limits.min)))
        misfit = builder.icmp_unsigned(">", above_lowest, WORD(int(limits.max - limits.min)))
        raise_if(context, builder, misfit, OverflowError, f"too large for a field of {kind.dtype}")
    value = context.cast(builder, value, wide, stored)
    put(builder, pointer, context.get_value_as_data(builder, stored, value))


@infer_getattr
class _Fields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        return value_type(record.field(name).kind, record.access)


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, pointer: Any, name: str) -> Any:
    field = record.field(name)
    return _read(context, builder, step(builder, pointer, field.offset), field.kind, record.access)


def check_assignment(record: RecordType, name: str, value: Any) -> None:
    """numba types `record.name = value` by the field alone; the pipeline calls this as well."""
    _check_write(record.field(name).kind, record.access, f"'{name}'", value)


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, called: Any, arguments: Any, name: str) -> None:
    field = called.args[0].field(name)
    pointer = step(builder, arguments[0], field.offset)
    _write(context, builder, pointer, field.kind, arguments[1], called.args[1])


@unbox(RecordType)
def _unbox_record(record: RecordType, value: Any, unboxing: Any) -> NativeValue:
    address = unboxing.pyapi.object_getattr_string(value, "_address")
    pointer = unboxing.pyapi.long_as_voidptr(address)
    unboxing.pyapi.decref(address)
    return NativeValue(pointer)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        row, index = args
        if isinstance(row, RowType) and isinstance(index, WHOLE):
            return signature(row.dtype, row, types.int64)
        if isinstance(row, RowType) and isinstance(index, types.SliceType) and not index.has_step:
            return signature(row, row, types.slice2_type)
        return None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        row, index, value = args
        if not (isinstance(row, RowType) and isinstance(index, WHOLE)):
            return None
        _check_write(row.element, row.access, "this row", value)
        return signature(types.none, row, types.int64, row.dtype)


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return signature(types.int64, *args) if isinstance(args[0], RowType) else None


def _element(context: Any, builder: Any, kind: RowType, row: Any, index: Any) -> Any:
    start, length = span(builder, row)
    if is_checked(context):
        outside = builder.icmp_unsigned(">=", index, length)
        raise_if(context, builder, outside, IndexError, "an index is out of range")
    return step(builder, start, builder.mul(index, WORD(kind.element.size), flags=["nsw"]))


@lower_builtin(operator.getitem, RowType, types.Integer)
def _get_item(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    kind = called.args[0]
    pointer = _element(context, builder, kind, *arguments)
    return _read(context, builder, pointer, kind.element, kind.access)


@lower_builtin(operator.getitem, RowType, types.SliceType)
def _get_slice(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    start, length = span(builder, arguments[0])
    part = context.make_helper(builder, called.args[1], arguments[1])
    part.step = WORD(1)
    slicing.fix_slice(builder, part, length)
    offset = builder.mul(part.start, WORD(called.args[0].element.size))
    count = builder.sub(part.stop, part.start)
    count = builder.select(builder.icmp_signed("<", count, WORD(0)), WORD(0), count)
    return _make_row(builder, step(builder, start, offset), count)


@lower_builtin(operator.setitem, RowType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    kind, (row, index, value) = called.args[0], arguments
    pointer = _element(context, builder, kind, row, index)
    _write(context, builder, pointer, kind.element, value, called.args[2])
    return context.get_dummy_value()


@lower_builtin(len, RowType)
def _length(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    return span(builder, arguments[0])[1]


@lower_builtin("getiter", RowType)
def _iterate(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    iterator = context.make_helper(builder, called.return_type)
    iterator.row = arguments[0]
    iterator.index = cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", RowIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, called: Any, arguments: Any, result: Any) -> None:
    kind = called.args[0].row
    iterator = context.make_helper(builder, called.args[0], arguments[0])
    index, (start, length) = builder.load(iterator.index), span(builder, iterator.row)
    more = builder.icmp_signed("<", index, length)
    result.set_valid(more)
    with builder.if_then(more):
        pointer = step(builder, start, builder.mul(index, WORD(kind.element.size), flags=["nsw"]))
        result.yield_(_read(context, builder, pointer, kind.element, kind.access))
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), iterator.index)


@overload(operator.contains)
def _contains(row, wanted):  # type: ignore[no-untyped-def]  # numba compares the two signatures
    def contains(row, wanted):  # type: ignore[no-untyped-def]
        for value in row:
            if value == wanted:
                return True
        return False

    return contains if isinstance(row, RowType) else None


@overload(sum)
def _sum(row):  # type: ignore[no-untyped-def]
    def add_up(row):  # type: ignore[no-untyped-def]
        total = 0
        for value in row:
            total += value
        return total

    return add_up if isinstance(row, RowType) else None
