"""The lowering of users' code. It does what Python does, or stops and says on which line."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.core.unsafe.eh import exception_check

from balance.native import comparing, library, places, signals
from balance.native.arithmetic import Arithmetic
from balance.native.calls import FunctionsType, MethodType, call, callee, refuse
from balance.native.errors import Endless
from balance.native.forms import (
    alive_after,
    attribute_in,
    constant_in,
    is_a,
    operation_of,
    source_of,
)
from balance.native.kinds import WORD, RecordType, RowType, is_word, unwrapped
from balance.native.loops import Loops
from balance.native.lowering import Lowering, traits_of
from balance.native.memory import outside_symbol, put
from balance.native.passes import LINE_MARK
from balance.native.rewriting import IN_ANY_ORDER
from balance.native.stores import Stores
from balance.native.watch import FIRST_WORD_FALSE, MISSING_AS_INDEX, SET_ORDER, Kept, Numbered
from balance.native.widths import Widths

_NOT_ERRORS = (0, -2, -3)
"""numba's codes for a value, for None and for a generator's end."""
_RAISED = llvm.IntType(32)(1)
_SMALL = 100
_MOST_IN_A_LIST = 1 << 26
_TAKES_AN_ITEM = ("append", "insert", "add", "remove", "discard", "count", "index")


class Careful(Lowering):
    def init(self) -> None:
        super().init()
        widths = Widths(self.func_ir, self.fndesc.typemap)
        self._arithmetic, self._stores = Arithmetic(self, widths), Stores(self, widths)
        self._loops = Loops(self)
        self._line = 0
        self._check_row_swaps()

    def pre_lower(self) -> None:
        """LLVM counts the checks against a small function, and would not copy it into callers."""
        super().pre_lower()
        blocks = self.func_ir.blocks.values()
        size = sum(not isinstance(step, ir.Del) for block in blocks for step in block.body)
        called = [
            self.typeof(each.func.name) for block in blocks for each in block.find_exprs("call")
        ]
        calls_users = any(
            isinstance(each, types.RecursiveCall | MethodType | FunctionsType)
            or traits_of(each).is_careful
            for each in called
        )
        if size <= _SMALL and not calls_users and "noinline" not in self.function.attributes:
            self.function.attributes.add("alwaysinline")

    def _place(self, line: int | None = None) -> Any:
        traits = self.traits
        if traits.origin is None:
            return WORD(0)
        line = line or self._line
        return WORD(traits.origin + (line if line in traits.lines else traits.lines.start))

    # Halts and the places of errors

    def lower_function_body(self) -> Any:
        self._halts: dict[tuple[type, str], tuple[Any, Any]] = {}
        tail = super().lower_function_body()
        for (error, text), (builder, place) in self._halts.items():
            signals.note_place(builder, place)
            signals.halt(self.context, builder, error, text)
        return tail

    def halt_if(self, condition: Any, error: type, text: str, line: int | None = None) -> None:
        """All of a function's halts for one reason share their code, which compiles quicker."""
        if (error, text) not in self._halts:
            shared = llvm.IRBuilder(self.function.append_basic_block("halt"))
            self._halts[error, text] = shared, shared.phi(WORD)
        shared, place = self._halts[error, text]
        place.add_incoming(self._place(line), self.builder.block)
        onward = self.builder.append_basic_block("onward")
        self.builder.cbranch(condition, shared.block, onward).set_weights([1, 1000])
        self.builder.position_at_end(onward)

    def lower_inst(self, inst: Any) -> None:
        self._line = inst.loc.line
        first, count = self.builder.block, len(self.function.blocks)
        self._before(inst)
        super().lower_inst(inst)
        if self.traits.origin is not None:
            for block in (first, *self.function.blocks[count:]):
                self._note_place_of_error(block)

    def _note_place_of_error(self, block: Any) -> None:
        if isinstance(block.terminator, llvm.Ret):
            if getattr(block.terminator.return_value, "constant", None) not in _NOT_ERRORS:
                builder = llvm.IRBuilder(block)
                builder.position_before(block.terminator)
                signals.note_place(builder, self._place())

    def _let_no_halt_be_caught(self, has_failed: Any) -> None:
        builder = self.builder
        with builder.if_then(has_failed, likely=False):
            with builder.if_then(signals.is_set(builder, "halted")):
                builder.ret(_RAISED)
            signals.set_to(builder, "place", WORD(0))

    def _before(self, inst: Any) -> None:
        if isinstance(inst, ir.Jump | ir.Branch):
            self._loops.before_jump(inst)
        elif isinstance(inst, ir.Assign) and inst.target.name.startswith(LINE_MARK):
            self._mark_line()
        elif isinstance(inst, ir.Assign) and isinstance(inst.value, ir.Var):
            if isinstance(unwrapped(self.typeof(inst.target.name)), types.Float):
                if not isinstance(self.typeof(inst.value.name), types.Optional):
                    self._arithmetic.require_exact(inst.value)
        elif isinstance(inst, ir.SetItem | ir.StaticSetItem):
            self._before_store(inst)
        elif isinstance(inst, ir.SetAttr):
            owner = unwrapped(self.typeof(inst.target.name))
            field = owner.layout.fields.get(inst.attr) if isinstance(owner, RecordType) else None
            if field and isinstance(field.kind, Kept):
                self._note_slip(field.kind.slip)

    def _note_slip(self, kind: int) -> None:
        signals.note_slip(self.context, self.builder, WORD(kind), self._place())

    def _mark_line(self) -> None:
        if self.traits.origin is not None and self._line in self.traits.lines:
            number, below = places.split(self.traits.origin + self._line)
            lines = outside_symbol(self.builder, places.reached_symbol(number), WORD)
            put(
                self.builder,
                self.builder.gep(lines, [WORD(below)]),
                signals.get(self.builder, "game"),
            )

    def before_recursion(self) -> None:
        self._loops.before_recursion()

    # Expressions

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        is_of_arrays = isinstance(resty, types.Array) and resty.dtype != types.boolean
        if is_of_arrays and expr.op in ("binop", "inplace_binop", "arrayexpr"):
            self._stores.before_array_operation(expr)
            result = super().lower_expr(resty, expr)
            self._stores.after_array_operation(expr, result, resty)
            return result
        if isinstance(resty, types.List) and expr.op == "inplace_binop":
            self._stores.require_items_kept(expr.rhs, resty.dtype)
        elif expr.op in ("binop", "inplace_binop"):
            if expr.fn in (operator.is_, operator.is_not):
                self._check_identity(expr)
            if found := self._arithmetic.binary(expr, operation_of(expr), expr.lhs, expr.rhs):
                return self.context.cast(self.builder, *found, resty)
        elif expr.op == "unary":
            self._arithmetic.unary(expr)
        elif expr.op == "getitem":
            self._before_index(expr.value, expr.index)
        elif expr.op == "getiter" and self.func_ir.func_id.code.co_name != IN_ANY_ORDER:
            self._before_ordering(expr.value)
        elif expr.op == "cast" and self.traits.truth_slip:
            if isinstance(self.typeof(expr.value.name), types.Boolean):
                self._note_slip(self.traits.truth_slip)
        return super().lower_expr(resty, expr)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        called = self.typeof(expr.func.name)
        function = called.typing_key if isinstance(called, types.Function) else None
        if function and not expr.vararg and (found := self._arithmetic.before_call(function, expr)):
            return self.context.cast(self.builder, *found, resty)
        if isinstance(called, types.NumberClass) and len(expr.args) == 1:
            self._stores.require_kept(expr.args[0], called.instance_type, in_array=True)
        if isinstance(called, types.BoundFunction) and isinstance(
            called.this, types.List | types.Set
        ):
            self._before_method(called, expr)
        tested = constant_in(self.func_ir, expr.func)
        if tested is comparing.truth or tested is comparing.falsity:
            self._before_truth(expr.args[0])
        if function in (np.full, np.full_like) and len(expr.args) > 1:
            self._stores.require_kept(expr.args[1], resty.dtype, in_array=True)
        if isinstance(called, types.BoundFunction) and isinstance(called.this, types.Array):
            if attribute_in(self.func_ir, expr.func) == "fill":
                self._stores.require_kept(expr.args[0], called.this.dtype, in_array=True)
        if function in (list, enumerate, zip):
            for each in expr.args:
                self._before_ordering(each)
        result = super().lower_call(resty, expr)
        if traits_of(called).notes_slips:
            signals.claim_slip(self.context, self.builder, self._place())
        if constant_in(self.func_ir, expr.func) is exception_check:
            self._let_no_halt_be_caught(result)
        elif function and not expr.vararg:
            self._arithmetic.after_call(function, expr, result, resty)
        return result

    def _before_method(self, method: Any, expr: Any) -> None:
        context, builder = self.context, self.builder
        name = attribute_in(self.func_ir, expr.func)
        if name in _TAKES_AN_ITEM and expr.args:
            item = expr.args[-1 if name == "insert" else 0]
            self._stores.require_kept(item, method.this.dtype)
        if name == "pop" and isinstance(method.this, types.Set):
            self._note_slip(SET_ORDER)
        if name == "append":
            length = context.typing_context.resolve_value_type(len)
            size = call(context, builder, length, [method.this], [self.loadvar(expr.func.name)])
            is_long = builder.icmp_signed(">", size, WORD(_MOST_IN_A_LIST))
            self.halt_if(is_long, Endless, "this list grows without end")

    def _before_store(self, inst: Any) -> None:
        owner = unwrapped(self.typeof(inst.target.name))
        index = inst.index_var if isinstance(inst, ir.StaticSetItem) else inst.index
        if isinstance(owner, types.List | types.Array):
            self._stores.require_kept(inst.value, owner.dtype, isinstance(owner, types.Array))
            self._before_index(inst.target, index)
        elif isinstance(owner, types.DictType):
            self._stores.require_kept(index, owner.key_type)
            self._stores.require_kept(inst.value, owner.value_type)

    def _before_index(self, items: Any, index: Any) -> None:
        """-1 is a list's last item. If it was not worked out here, it may have meant "none"."""
        owner, source = self.typeof(items.name), source_of(self.func_ir, index)
        wraps = isinstance(owner, types.List | types.BaseTuple | types.Array)
        is_worked_out = is_a(source, "binop", "inplace_binop", "unary")
        if not (wraps or getattr(owner, "wraps", False)) or self.typeof(index.name) != types.int64:
            return
        if is_worked_out or self.traits.origin is None:
            return
        builder = self.builder
        with builder.if_then(builder.icmp_signed("==", self.loadvar(index.name), WORD(-1)), False):
            game, missed = signals.get(builder, "game"), signals.get(builder, "missed_in")
            with builder.if_then(builder.icmp_signed("==", missed, game)):
                self._note_slip(MISSING_AS_INDEX)

    def _before_ordering(self, items: Any) -> None:
        """Python and numba lay out a set alike only while it holds numbers from 0 to 7."""
        kind = self.typeof(items.name)
        if isinstance(kind, types.Set) and self.traits.origin is not None:
            is_unlike = cgutils.true_bit
            if isinstance(kind.dtype, types.Integer):
                held = [self.loadvar(items.name)]
                is_unlike = call(
                    self.context, self.builder, callee(library.is_spread), [kind], held
                )
            with self.builder.if_then(is_unlike):
                self._note_slip(SET_ORDER)

    def _before_truth(self, value: Any) -> None:
        kind, builder = self.typeof(value.name), self.builder
        if is_word(kind) and isinstance(kind.kind, Numbered) and self.traits.origin is not None:
            with builder.if_then(builder.icmp_signed("==", self.loadvar(value.name), WORD(0))):
                self._note_slip(FIRST_WORD_FALSE)

    def _check_identity(self, expr: Any) -> None:
        kinds = [unwrapped(self.typeof(each.name)) for each in (expr.lhs, expr.rhs)]
        if all(isinstance(kind, RecordType | RowType) for kind in kinds):
            raise refuse("`is` does not tell whether two records are the same one: write ==", True)

    def _check_row_swaps(self) -> None:
        """`s.a, s.b = s.b, s.a` would copy b to a, and then the new a back."""
        stores = [
            each
            for block in self.func_ir.blocks.values()
            for each in block.find_insts((ir.SetAttr, ir.SetItem, ir.StaticSetItem))
            if isinstance(self.typeof(each.value.name), RowType)
            and isinstance(self.typeof(each.target.name), RecordType | RowType)
        ]
        if len(stores) < 2:
            return
        alive = {id(statement): names for statement, names in alive_after(self.func_ir.blocks)}
        for first in stores:
            for later in stores:
                is_pending = later.value.name in alive[id(first)] - {first.value.name}
                taken_from = attribute_in(self.func_ir, later.value)
                if is_pending and taken_from in (None, getattr(first, "attr", taken_from)):
                    cause = (
                        "this row may have been overwritten by now: keep its values with list(row)"
                    )
                    raise refuse(
                        f'{cause}\nFile "{later.loc.filename}", line {later.loc.line}', True
                    )
