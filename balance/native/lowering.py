"""Turns a typed function into machine code, with our records, methods and tables of functions."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba.core import cgutils, imputils, ir, lowering, types, typing

from balance.native import calls, library, machine, members, memory, signals
from balance.native.calls import FunctionsType, MethodType
from balance.native.errors import Unfaithful
from balance.native.kinds import BYTE, POINTER, WORD, RecordType, Walker, unwrapped
from balance.native.lifetimes import collects_records, holds_records, lifetimes_of, made_by
from balance.native.watch import RECORD_BYTES, note_slip

_RARELY_CALLED = (note_slip.__code__, library.quotient.__code__)
_TOO_MANY_RECORDS = (
    f"the records made here have filled {RECORD_BYTES >> 20} MB: make one before the loop and "
    "reuse it, with copy(target, source) to keep the best"
)


@dataclass
class Traits:
    """What the compiler knows of a function beyond its code. It is the function's `_traits`."""

    is_careful: bool = False
    origin: int | None = None
    """For a user's code, what turns a line into its place."""
    lines: range = range(0)
    is_traced: bool = False
    truth_slip: int = 0
    """The slip, if any, that it is for this function to return True or False."""
    notes_slips: bool = False
    leaves_records: bool = False
    has_loops: bool = False


def traits_of(target: Any) -> Traits:
    """Of a numba type that stands for a function."""
    is_helper = isinstance(target, types.Dispatcher)
    return getattr(target.dispatcher.py_func, "_traits", Traits()) if is_helper else Traits()


class Lowering(lowering.Lower):
    def init(self) -> None:
        super().init()
        self.traits: Traits = self.func_ir.func_id.func._traits
        self.context: Any = self.context.subtarget(
            make_constant_array=functools.partial(_constant_array, self.context),
            call_unresolved=self._call_by_name,
        )
        self._lifetimes = lifetimes_of(self.func_ir, self.fndesc, self._may_leave_records)
        self.traits.leaves_records |= self._lifetimes.leaves_records

    def _may_leave_records(self, step: Any) -> bool:
        expression, returned = step.value, self.typeof(step.target.name)
        given = [unwrapped(self.typeof(each.name)) for each in expression.list_vars()]
        if not (holds_records(returned) or any(map(collects_records, given))):
            return False
        if expression.op != "call":
            is_made = not isinstance(returned, MethodType | Walker) and expression.op != "cast"
            return is_made and bool(given) and self._method_may_leave_records(given[0], expression)
        called = self.typeof(expression.func.name)
        if isinstance(called, types.RecursiveCall | MethodType | FunctionsType):
            return True
        return traits_of(called).leaves_records

    def _method_may_leave_records(self, owner: Any, expression: Any) -> bool:
        """As a property may, or an operator."""
        if not isinstance(owner, RecordType):
            return False
        if expression.op != "getattr":
            return bool(owner.methods)
        method = None if expression.attr in owner.layout.fields else owner.methods[expression.attr]
        if not isinstance(method, property):
            return False
        getter = self.context.typing_context.resolve_value_type(calls.callee(method.fget))
        return traits_of(getter).leaves_records

    def pre_lower(self) -> None:
        super().pre_lower()
        identity = self.func_ir.func_id
        if identity.code in _RARELY_CALLED or hasattr(identity.func, "_seldom"):
            self.function.attributes.add("noinline")
            self.function.attributes.add("cold")
        if self._lifetimes.lasting:
            self._first_free = signals.get(self.builder, "free")

    def lower_inst(self, inst: Any) -> None:
        gives_back = isinstance(inst, ir.Return) and not self._lifetimes.leaves_records
        if id(inst) in self._lifetimes.fresh or (gives_back and self._lifetimes.lasting):
            signals.set_to(self.builder, "free", self._first_free)
        self._is_lasting = id(inst) in self._lifetimes.lasting
        owner = self.typeof(inst.target.name) if isinstance(inst, ir.SetAttr) else None
        if isinstance(unwrapped(owner), RecordType):
            given = (unwrapped(owner), self.typeof(inst.value.name))
            values = (self._cast_var(inst.target, given[0]), self.loadvar(inst.value.name))
            members.set_field(self.context, self.builder, inst.attr, given, values)
        else:
            super().lower_inst(inst)

    def incref(self, kind: Any, value: Any) -> None:
        if _is_counted(self.context.data_model_manager[kind]):
            super().incref(kind, value)

    def decref(self, kind: Any, value: Any) -> None:
        if _is_counted(self.context.data_model_manager[kind]):
            super().decref(kind, value)

    def delvar(self, name: str) -> None:
        if _is_counted(self.context.data_model_manager[self.typeof(name)]):
            super().delvar(name)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        called = self.typeof(expr.func.name)
        if record := made_by(expr, self.fndesc.typemap):
            result, kind = self._make(record.layout), record
        elif isinstance(called, MethodType):
            owner = self.builder.extract_value(self.loadvar(expr.func.name), 0)
            result, kind = self._call(called.target, expr, (called.owner, owner))
        elif isinstance(called, FunctionsType):
            result, kind = self._call_one_of(called, expr)
        else:
            if isinstance(called, types.RecursiveCall):
                self.before_recursion()
            return super().lower_call(resty, expr)
        return self.context.cast(self.builder, result, kind, resty)

    def before_recursion(self) -> None:
        """Only users' code is held to a depth."""

    def halt_if(self, condition: Any, error: type, text: str) -> None:
        with self.builder.if_then(condition, likely=False):
            signals.halt(self.context, self.builder, error, text)

    def _make(self, layout: Any) -> Any:
        builder, words = self.builder, layout.size // 8 + 1
        if self._is_lasting:
            address = signals.get(builder, "free")
            free = builder.add(address, WORD(8 * words))
            is_full = builder.icmp_unsigned(">", free, signals.get(builder, "end"))
            self.halt_if(is_full, Unfaithful, _TOO_MANY_RECORDS)
            signals.set_to(builder, "free", free)
            record = builder.inttoptr(address, POINTER)
        else:
            with builder.goto_entry_block():
                space = builder.alloca(llvm.ArrayType(WORD, words))
            record = builder.bitcast(space, POINTER)
        memory.start_afresh(self.context, builder, record, layout)
        return record

    def _call(self, target: Any, expr: Any, *first: tuple[Any, Any]) -> tuple[Any, Any]:
        """Call a helper with `first`, as types and values, and then the expression's arguments."""
        context, builder = self.context, self.builder
        given = [*first, *(self._typed(each) for each in expr.args)]
        if expr.vararg:
            kind, value = self._typed(expr.vararg)
            given += zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True)
        named = {name: self._typed(each) for name, each in expr.kws}
        called = calls.signature_of(
            context.typing_context,
            target,
            tuple(kind for kind, _ in given),
            {name: kind for name, (kind, _) in named.items()},
        )

        def passed(at: int, parameter: Any, argument: tuple[Any, Any]) -> Any:
            return context.cast(builder, argument[1], argument[0], called.args[at])

        def omitted(at: int, parameter: Any, default: Any) -> Any:
            return context.get_constant_generic(builder, called.args[at], default)

        def starred(at: int, parameter: Any, arguments: Any) -> Any:
            pairs = zip(arguments, called.args[at], strict=True)
            values = [context.cast(builder, value, kind, to) for (kind, value), to in pairs]
            return cgutils.make_anonymous_struct(builder, values)

        values = typing.fold_arguments(called.pysig, given, named, passed, omitted, starred)
        if symbol := calls.unfinished_symbol(context, target, called):
            self.before_recursion()
            return self._call_by_name(builder, symbol, called, values), called.return_type
        return context.get_function(target, called)(builder, values), called.return_type

    def _typed(self, variable: Any) -> tuple[Any, Any]:
        return self.typeof(variable.name), self.loadvar(variable.name)

    def _call_one_of(self, table: FunctionsType, expr: Any) -> tuple[Any, Any]:
        builder, kind = self.builder, self.fndesc.calltypes[expr].return_type
        result = cgutils.alloca_once(builder, self.context.get_value_type(kind))
        end = builder.append_basic_block("called")
        switch = builder.switch(self.loadvar(expr.func.name), end)
        for position, target in enumerate(table.targets):
            case = builder.append_basic_block("function")
            switch.add_case(WORD(position), case)
            builder.position_at_end(case)
            builder.store(self.context.cast(builder, *self._call(target, expr), kind), result)
            builder.branch(end)
        builder.position_at_end(end)
        return builder.load(result), kind

    def _call_by_name(self, builder: Any, symbol: str, called: Any, values: Any) -> Any:
        """numba would go through a pointer that it fills in later, which cannot be cached."""
        convention = self.context.call_conv
        kind = convention.get_function_type(called.return_type, called.args)
        function = cgutils.get_or_insert_function(builder.module, kind, symbol)
        status, result = convention.call_function(
            builder, function, called.return_type, called.args, values
        )
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return imputils.fix_returning_optional(self.context, builder, called, status, result)


@functools.lru_cache(maxsize=4096)
def _is_counted(model: Any) -> bool:
    """Whether such a value holds references. numba writes out the steps for it even if not."""
    return model.contains_nrt_meminfo()


def _constant_array(context: Any, builder: Any, kind: Any, array: np.ndarray) -> Any:
    """numba would write the address of an array that is large, or is a view of another."""
    if not machine.is_large(array):
        held = machine.packed(array)
        return context.make_constant_array(
            builder, kind.copy(layout="C" if held.flags.c_contiguous else "F"), held
        )
    held = machine.provide_array(array)
    made = context.make_array(kind)(context, builder)
    data = memory.outside_symbol(builder, machine.array_symbol(array), BYTE)
    context.populate_array(
        made,
        data=builder.bitcast(data, made.data.type),
        shape=[WORD(size) for size in held.shape],
        strides=[WORD(size) for size in held.strides],
        itemsize=WORD(held.itemsize),
        meminfo=None,
    )
    return made._getvalue()
