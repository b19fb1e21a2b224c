"""What compiled code may do with a record or a row: fields, methods, indices, slices and loops."""

import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.core.typing.typeof import typeof_impl
from numba.cpython import slicing
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    overload,
    unbox,
)

from balance.errors import suggestion
from balance.native import library, memory, walking  # noqa: F401  # which registers itself
from balance.native.calls import MethodType, bound, call, callee, refuse, typed
from balance.native.cards import naming
from balance.native.constants import Constant, Named
from balance.native.dicts import NO_KEYS
from balance.native.kinds import (
    TEXT,
    WHOLE,
    WORD,
    DictType,
    EntriesType,
    RecordType,
    RowIterator,
    RowType,
    WalkedType,
    in_words,
    unwrapped,
    value_type,
)
from balance.native.memory import SEQUENCES, is_checked, make_row, raise_if, read, span, step
from balance.native.rows import UNSORTABLE
from balance.native.storage import Scalar


@infer_getattr
class _Fields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        method = None if name in record.layout.fields else record.methods.get(name)
        if method is None:
            return value_type(record.field(name).kind, record.access)
        if isinstance(method, property):
            return typed(self.context, callee(method.fget), record).return_type
        if isinstance(method, staticmethod):
            return callee(method.__func__)
        if isinstance(method, classmethod):
            raise refuse(f"'{name}' is a classmethod: make it a method or a function")
        return MethodType(callee(method), record)


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, pointer: Any, name: str) -> Any:
    if field := record.layout.fields.get(name):
        at = step(builder, pointer, field.offset)
        return read(context, builder, at, field.kind, record.access)
    method = record.methods[name]
    if isinstance(method, property):
        return call(context, builder, callee(method.fget), [record], [pointer])
    return (
        context.get_dummy_value() if isinstance(method, staticmethod) else bound(builder, pointer)
    )


def set_field(context: Any, builder: Any, name: str, given: Any, values: Any) -> None:
    """`record.name = value`. numba would first cast the value to what the field is read as."""
    record = given[0]
    method = None if name in record.layout.fields else record.methods.get(name)
    if method is None:
        field = record.field(name)
        memory.check_write(field.kind, record.access, f"'{name}'", given[1])
        pointer = step(builder, values[0], field.offset)
        memory.write(context, builder, pointer, field.kind, values[1], given[1])
    elif getattr(method, "fset", None):
        call(context, builder, callee(method.fset), given, values)
    else:
        raise refuse(f"'{name}' is worked out, not stored, so it cannot be set", is_slip=True)


@unbox(RecordType)
def _unbox_record(record: RecordType, value: Any, unboxing: Any) -> NativeValue:
    address = unboxing.pyapi.object_getattr_string(value, "_address")
    pointer = unboxing.pyapi.long_as_voidptr(address)
    unboxing.pyapi.decref(address)
    return NativeValue(pointer)


@typeof_impl.register(Constant)
def _type_of_constant(value: Constant, purpose: Any) -> Any:
    return value_type(value.kind, "constant")


@lower_constant(RecordType)
@lower_constant(RowType)
def _lay_out(context: Any, builder: Any, kind: Any, value: Constant) -> Any:
    pointer = memory.constant_bytes(context, builder, value.data)
    return read(context, builder, pointer, value.kind, "constant")


@infer_getattr
class _RowMethods(AttributeTemplate):
    key = RowType

    def generic_resolve(self, row: RowType, name: str) -> Any:
        if isinstance(row, EntriesType):
            if name in ("keys", "items") and not row.kind.lists_keys:
                raise refuse(NO_KEYS, is_slip=True)
            method = library.ENTRIES_METHODS.get(name)
            return MethodType(callee(method), row) if method else None
        methods: Any = library.DICT_METHODS if isinstance(row, DictType) else library.ROW_METHODS
        if name == "copy" and row.wraps:
            return MethodType(callee(library.listed), row)
        if name not in methods and isinstance(row, DictType):
            raise refuse("a global dict or set can only be read: keep what changes in the state")
        if name in ("append", "pop", "remove", "extend", "insert", "clear"):
            raise refuse(
                f"a row has a fixed length, and so no '{name}': use a Pile, or keep a count of "
                "how much of the row is in use",
                is_slip=True,
            )
        if name not in methods:
            return None
        if name == "sort" and not isinstance(row.element, Scalar):
            raise refuse(UNSORTABLE)
        return MethodType(callee(methods[name]), row)


@lower_getattr_generic(RowType)
def _get_method(context: Any, builder: Any, kind: RowType, row: Any, name: str) -> Any:
    return bound(builder, row)


def special_method(record: RecordType, name: str, otherwise: str) -> Any:
    """The type of a record's `__len__` or the like."""
    if name in record.methods:
        return callee(record.methods[name])
    owner = record.layout.cls.__name__
    fields = ", ".join(list(record.layout.fields)[:6])
    raise refuse(f"a {owner} {otherwise}: use its fields ({fields})", is_slip=True)


def _getter(owner: Any) -> Any:
    """The function that does `owner[index]`, unless it is a row's own."""
    if isinstance(owner, DictType):
        return callee(library.look_up)
    if isinstance(owner, RecordType):
        return special_method(owner, "__getitem__", "cannot be indexed")
    return None


def _is_named(owner: Any) -> bool:
    return isinstance(owner, RecordType) and issubclass(owner.layout.cls, Named)


def _named_field(owner: RecordType, key: Any) -> str:
    if not isinstance(key, types.StringLiteral):
        raise refuse('the values of this dict differ in kind, so write each key out: TABLE["key"]')
    keys = [name[1:-1] for name in owner.layout.fields]
    if key.literal_value not in keys:
        hint = suggestion(key.literal_value, keys)
        raise refuse(f"the dict has no key '{key.literal_value}'. {hint}", is_slip=True)
    return f"[{key.literal_value}]"


def _index_type(row: RowType, index: Any) -> Any:
    index = unwrapped(index)
    if isinstance(index, types.SliceType):
        if index.has_step:
            raise refuse("a row cannot be sliced with a step: loop over a range", is_slip=True)
        return types.slice2_type
    if row.keys and isinstance(index, (types.Integer, types.EnumMember, *TEXT)):
        return index
    if isinstance(index, TEXT) and naming().ids:
        return index
    if isinstance(index, WHOLE):
        return types.int64
    cure = {types.Float: ": use // or int()", types.UniTuple: ": write row[y][x]"}.get(
        type(index), ""
    )
    raise refuse(f"a row is indexed by a whole number, not by {in_words(index)}{cure}", True)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    prefer_literal = True

    def generic(self, args: Any, kws: Any) -> Any:
        owner, index = args
        if _is_named(owner):
            kind = owner.field(_named_field(owner, index)).kind
            return signature(value_type(kind, "constant"), owner, index)
        if isinstance(owner, WalkedType) and isinstance(index, types.SliceType):
            raise refuse(
                "this cannot be sliced: make a list of it first, as in list(pile)[:3]", True
            )
        if getter := _getter(owner):
            return signature(typed(self.context, getter, *args).return_type, *args)
        if not isinstance(owner, RowType):
            return None
        index = _index_type(owner, index)
        return signature(owner.sliced if index == types.slice2_type else owner.dtype, owner, index)


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    prefer_literal = True

    def generic(self, args: Any, kws: Any) -> Any:
        owner, index, value = args
        if isinstance(owner, RecordType):
            return signature(types.none, *args)
        if not isinstance(owner, RowType):
            return None
        if isinstance(owner, DictType) or owner.wraps:
            raise refuse("a global cannot be changed: keep what changes in the state", is_slip=True)
        index = _index_type(owner, index)
        if index != types.slice2_type:
            memory.check_write(owner.element, owner.access, "this row", value)
        return signature(types.none, owner, index, value)


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if isinstance(args[0], RecordType):
            return typed(self.context, special_method(args[0], "__len__", "has no len()"), *args)
        return signature(types.int64, *args) if isinstance(args[0], RowType) else None


def _element(context: Any, builder: Any, called: Any, row: Any, index: Any) -> Any:
    kind, (start, length) = called.args[0], span(builder, row)
    if kind.keys:
        index = memory.position_in(context, builder, kind.keys, index, called.args[1])
    elif isinstance(called.args[1], TEXT):
        index = memory.card_number(context, builder, index, called.args[1])
    if kind.wraps:
        index = builder.select(
            cgutils.is_neg_int(builder, index), builder.add(index, length), index
        )
    if is_checked(context) or kind.wraps:
        outside = builder.icmp_unsigned(">=", index, length)
        raise_if(context, builder, outside, IndexError, "an index is out of range")
    return step(builder, start, builder.mul(index, WORD(kind.element.size), flags=["nsw"]))


@lower_builtin(operator.getitem, RecordType, types.Any)
@lower_builtin(operator.getitem, RowType, types.Any)
def _get_item(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    owner, index = called.args
    if _is_named(owner):
        return _get_field(context, builder, owner, arguments[0], _named_field(owner, index))
    if getter := _getter(owner):
        return call(context, builder, getter, called.args, arguments)
    if index == types.slice2_type:
        return _get_slice(context, builder, called, arguments)
    pointer = _element(context, builder, called, *arguments)
    return read(context, builder, pointer, owner.element, owner.access)


def _get_slice(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    start, length = span(builder, arguments[0])
    part = context.make_helper(builder, called.args[1], arguments[1])
    part.step = WORD(1)
    slicing.fix_slice(builder, part, length)
    offset = builder.mul(part.start, WORD(called.args[0].element.size))
    count = builder.sub(part.stop, part.start)
    count = builder.select(builder.icmp_signed("<", count, WORD(0)), WORD(0), count)
    return make_row(builder, step(builder, start, offset), count)


@lower_builtin(operator.setitem, RecordType, types.Any, types.Any)
@lower_builtin(operator.setitem, RowType, types.Any, types.Any)
def _set_item(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    (owner, index, given), (row, at, value) = called.args, arguments
    if isinstance(owner, RecordType):
        setter = special_method(owner, "__setitem__", "cannot be indexed")
        call(context, builder, setter, called.args, arguments)
    elif index == types.slice2_type:
        function = library.assign_slice if isinstance(given, SEQUENCES) else library.fill_slice
        call(context, builder, callee(function), called.args, arguments)
    else:
        pointer = _element(context, builder, called, row, at)
        memory.write(context, builder, pointer, owner.element, value, given)
    return context.get_dummy_value()


@lower_builtin(len, RowType)
def _length(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    if isinstance(called.args[0], EntriesType) and called.args[0].kind.has_gaps:
        return call(context, builder, callee(library.count_settings), called.args, arguments)
    return span(builder, arguments[0])[1]


@lower_builtin(len, RecordType)
def _own_length(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    return call(context, builder, callee(called.args[0].methods["__len__"]), called.args, arguments)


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
        result.yield_(read(context, builder, pointer, kind.element, kind.access))
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), iterator.index)


# The built-in games' `in` and `sum`. Users' code has those of `library`, which check more.


@overload(operator.contains)
def _contains(items, wanted):  # type: ignore[no-untyped-def]  # numba compares the two signatures
    return library.contains if isinstance(items, RowType) else None


@overload(sum)
def _sum(items, start=0):  # type: ignore[no-untyped-def]
    return library.add_up if isinstance(items, RowType) else None
