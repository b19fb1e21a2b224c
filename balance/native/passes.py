"""The few steps that users' code takes in numba's own form: they must work without its source."""

import contextlib
import dataclasses
import functools
import math
import operator
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
from numba.core import analysis, bytecode, inline_closurecall, ir, ir_utils, typed_passes, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.interpreter import Interpreter
from numba.core.typing import signature
from numba.extending import intrinsic

from balance.native import comparing, library, lookups  # noqa: F401  # which adds to INTRINSICS
from balance.native.calls import callee
from balance.native.cards import as_cards, naming
from balance.native.forms import CONSTANTS, constant_in, is_a, names_read, source_of
from balance.native.intrinsics import INTRINSICS
from balance.native.memory import raise_if
from balance.native.primitives import tell

LINE_MARK = "$line"
_CARRIED = re.compile(r"(\$|_v)phi\d")
"""The names under which numba carries a value from block to block."""


@contextlib.contextmanager
def nothing_dropped() -> Iterator[None]:
    """numba drops a write to a row that it thinks unread, and a step that could only raise."""
    numbas = ir_utils.dead_code_elimination

    def tidy(function: Any, *more: Any, **named: Any) -> None:
        if Path(function.func_id.code.co_filename).is_relative_to(Path(numba.__file__).parent):
            numbas(function, *more, **named)
        else:  # by its file, as numba makes a new function of each inner one that it copies
            _drop_leftovers(function)

    def merge(reader: Any) -> None:
        if not _reads_a_temporary_again(reader.current_block):
            merges(reader)

    merges, Interpreter._remove_unused_temporaries = Interpreter._remove_unused_temporaries, merge
    inline_closurecall.dead_code_elimination = typed_passes.dead_code_elimination = tidy
    try:
        yield
    finally:
        Interpreter._remove_unused_temporaries = merges
        inline_closurecall.dead_code_elimination = typed_passes.dead_code_elimination = numbas


def _reads_a_temporary_again(block: Any) -> bool:
    """As after `(die := roll()) > 3`, where numba would drop the temporary all the same."""
    named: set[str] = set()
    for each in block.find_insts(ir.Assign):
        if isinstance(each.value, ir.Var) and each.value.is_temp and not each.target.is_temp:
            named.add(each.value.name)
        elif isinstance(each.value, ir.Expr) and each.value.op != "exhaust_iter":
            if names_read(each) & named:
                return True
    return False


def _drop_leftovers(function: Any) -> None:
    """What is left over once inner functions and comprehensions have been copied into place."""
    while True:
        function._definitions = ir_utils.build_definitions(function.blocks)
        body = [statement for block in function.blocks.values() for statement in block.body]
        read: set[str] = set().union(*map(names_read, body))
        unread = [s for s in body if isinstance(s, ir.Assign) and s.target.name not in read]
        dropped = {id(each) for each in unread if _is_leftover(function, each)}
        if not dropped:
            return
        for block in function.blocks.values():
            block.body = [statement for statement in block.body if id(statement) not in dropped]


def _is_leftover(function: Any, statement: Any) -> bool:
    value = statement.value
    if isinstance(value, ir.Var):
        return statement.target.is_temp or is_a(source_of(function, value), "make_function")
    if is_a(value, "call"):
        called = source_of(function, value.func)
        return isinstance(called, ir.Global) and called.name.endswith("empty_inferred")
    if isinstance(value, CONSTANTS):
        return statement.target.is_temp and not statement.target.name.startswith(LINE_MARK)
    if is_a(value, "getattr"):
        return value.attr == "append"
    return is_a(value, "make_function", "build_tuple", "build_list")


class _Pass(FunctionPass):
    """Calls `steps` for each statement, and puts what that yields before it."""

    def __init__(self) -> None:
        super().__init__()

    def rewrite(self, state: Any, steps: Any) -> bool:
        function = state.func_ir
        for label, block in function.blocks.items():
            block.body = [each for old in block.body for each in (*steps(label, block, old), old)]
        function._definitions = ir_utils.build_definitions(function.blocks)
        state.typingctx.refresh()  # for any intrinsic that was made just now
        return True


def _new(block: Any, value: Any, name: str = "$made") -> Any:
    variable = block.scope.redefine(ir_utils.mk_unique_var(name), value.loc)
    return ir.Assign(value, variable, value.loc)


def _naming(block: Any, function: Any, loc: Any) -> Any:
    return _new(block, ir.Global("ours", function, loc))


@register_pass(mutates_CFG=False, analysis_only=False)
class MarkLines(_Pass):
    """Puts a mark on each line, which traced code turns into a note that it was reached."""

    _name = "balance_mark_lines"

    def run_pass(self, state: Any) -> bool:
        marked: set[tuple[int, int]] = set()

        def steps(label: int, block: Any, statement: Any) -> Iterator[Any]:
            if (label, statement.loc.line) not in marked and self.counts(state, label, statement):
                marked.add((label, statement.loc.line))
                yield _new(block, ir.Const(None, statement.loc), LINE_MARK)

        return state.func_id.func._traits.is_traced and self.rewrite(state, steps)

    def counts(self, state: Any, label: int, statement: Any) -> bool:
        """A jump that is on no line is given the one above it, which may not have been run."""
        is_carried = isinstance(statement, ir.Assign) and _CARRIED.search(statement.target.name)
        return not (is_carried or isinstance(statement, ir.Jump))


@register_pass(mutates_CFG=False, analysis_only=False)
class MarkJumps(MarkLines):
    """Marks `break` and `continue` too, while a block's label is its place in the bytecode."""

    _name = "balance_mark_jumps"

    def counts(self, state: Any, label: int, statement: Any) -> bool:
        end = min((each for each in state.func_ir.blocks if each > label), default=math.inf)
        spans = state.func_id.code.co_lines()
        own = (line for start, _, line in spans if label <= start + bytecode._FIXED_OFFSET < end)
        return statement.loc.line in own


@register_pass(mutates_CFG=False, analysis_only=False)
class RequireSet(_Pass):
    """numba reads zero from a variable that was never set. Give each such variable a flag."""

    _name = "balance_require_set"

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        doubts = _doubtful_reads(function.blocks)
        first = function.blocks[min(function.blocks)]
        names = sorted(set().union(*doubts.values()))
        flags = {name: first.scope.redefine(f"is_set_{name}", first.loc) for name in names}

        def steps(label: int, block: Any, statement: Any) -> Iterator[Any]:
            loc = statement.loc
            if statement is first.body[0]:
                yield from (ir.Assign(ir.Const(False, loc), flag, loc) for flag in flags.values())
            for name in doubts.get(id(statement), ()):
                yield (check := _naming(block, _require(re.sub(r"_v\d+|\..*", "", name)), loc))
                yield _new(block, ir.Expr.call(check.target, [flags[name]], (), loc))
            if isinstance(statement, ir.Assign) and statement.target.name in flags:
                yield ir.Assign(ir.Const(True, loc), flags[statement.target.name], loc)

        return bool(flags) and self.rewrite(state, steps)


def _doubtful_reads(blocks: dict[int, Any]) -> dict[int, set[str]]:
    """By a statement's `id`, the variables that it reads and that some way to it leaves unset."""
    graph, made = analysis.compute_cfg_from_blocks(blocks), analysis.compute_use_defs(blocks).defmap
    named = {name for names in made.values() for name in names if not re.match(r"\$|_?phi\d", name)}
    unset = {label: set(named) if label == min(blocks) else set() for label in blocks}
    waiting = [min(blocks)]
    while waiting:
        label = waiting.pop()
        for after, _ in graph.successors(label):
            if more := unset[label] - made[label] - unset[after]:
                unset[after] |= more
                waiting.append(after)
    doubts = {}
    for label, block in blocks.items():
        for statement in block.body:
            target = statement.target.name if isinstance(statement, ir.Assign) else ""
            # From Python 3.12 a comprehension sets aside its variable's value, set or not.
            if "load_fast_and_clear" not in target and (
                found := names_read(statement) & unset[label]
            ):
                doubts[id(statement)] = found
            unset[label].discard(target)
    return doubts


@functools.cache
def _require(name: str) -> Any:
    def emit(context: Any, builder: Any, called: Any, values: Any) -> Any:
        text = f"'{name}' is read before it has been given a value"
        raise_if(context, builder, builder.not_(values[0]), UnboundLocalError, text)
        return context.get_dummy_value()

    return intrinsic(lambda typing, is_set: (signature(types.none, types.boolean), emit))


@register_pass(mutates_CFG=False, analysis_only=False)
class AdoptFunctions(_Pass):
    """A lambda that is handed to a helper would be compiled by numba alone, with no checks."""

    _name = "balance_adopt_functions"

    def run_pass(self, state: Any) -> bool:
        def steps(label: int, block: Any, statement: Any) -> Iterator[Any]:
            if isinstance(statement, ir.Assign) and is_a(statement.value, "make_function"):
                inner = ir_utils.convert_code_obj_to_function(statement.value, state.func_ir)
                inner._traits = dataclasses.replace(state.func_id.func._traits, truth_slip=0)
                statement.value = ir.Global("inner", callee(inner).dispatcher, statement.loc)
            yield from ()

        _drop_leftovers(state.func_ir)
        return self.rewrite(state, steps)


@register_pass(mutates_CFG=False, analysis_only=False)
class ChooseComparisons(_Pass):
    """Turns `==`, `!=`, `in`, `not` and tests of truth into calls of `comparing`."""

    _name = "balance_choose_comparisons"

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        function._definitions = ir_utils.build_definitions(function.blocks)

        def steps(label: int, block: Any, statement: Any) -> Iterator[Any]:
            value: Any = getattr(statement, "value", None)
            loc = statement.loc
            if isinstance(statement, ir.Assign) and _is_searched_set(function, statement):
                statement.value = ir.Const(tuple(sorted(statement.value.value, key=repr)), loc)
            if not (isinstance(statement, ir.Assign) and isinstance(value, ir.Expr)):
                return
            if chosen := _comparison(function, value):
                yield (named := _naming(block, chosen[0], loc))
                statement.value = ir.Expr.call(named.target, chosen[1], (), loc)
            elif value.op == "call" and any(
                constant_in(function, value.func) is f for f in (int, round)
            ):
                yield (made := _new(block, value))
                yield (named := _naming(block, comparing.widened, loc))
                statement.value = ir.Expr.call(named.target, [made.target], (), loc)
            elif part := _used_part(function, value):
                yield (named := _naming(block, INTRINSICS[library.present], loc))
                yield (
                    held := _new(block, ir.Expr.call(named.target, [getattr(value, part)], (), loc))
                )
                setattr(value, part, held.target)

        return self.rewrite(state, steps)


@register_pass(mutates_CFG=False, analysis_only=False)
class NameCards(_Pass):
    """Turns each text that names a card into that card, so that it can go wherever one does."""

    _name = "balance_name_cards"

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        body = [statement for block in function.blocks.values() for statement in block.body]
        needed = {each.name for statement in body for each in _texts_needed(function, statement)}

        def steps(label: int, block: Any, statement: Any) -> Iterator[Any]:
            if isinstance(statement, ir.Assign) and isinstance(statement.value, CONSTANTS):
                cards = as_cards(statement.value.value)
                if cards is not statement.value.value and statement.target.name not in needed:
                    statement.value = ir.Global("cards", cards, statement.loc)
            yield from ()

        return naming().has_kit and self.rewrite(state, steps)


def _texts_needed(function: Any, statement: Any) -> list[Any]:
    """The variables whose texts a statement must have as they are written."""
    if isinstance(statement, ir.StaticSetItem):
        return [statement.index_var]
    value: Any = getattr(statement, "value", None)
    if is_a(value, "static_getitem") and value.index_var:
        return [value.index_var]
    if is_a(value, "build_map"):
        return [key for key, _ in value.items]
    if is_a(value, "call") and constant_in(function, value.func) is INTRINSICS[tell]:
        return value.args[1:2]
    return []


def _is_searched_set(function: Any, statement: Any) -> bool:
    """Whether it makes the constant of an `x in {1, 2}`."""
    if not (isinstance(statement.value, ir.Const) and isinstance(statement.value.value, frozenset)):
        return False
    searches = (each for block in function.blocks.values() for each in block.find_exprs("binop"))
    return any(e.fn is operator.contains and e.lhs.name == statement.target.name for e in searches)


def _used_part(function: Any, value: Any) -> str:
    """The function or tuple of an expression, if it was looked up and so might have been None."""
    part = {"call": "func", "static_getitem": "value"}.get(value.op, "")
    source = source_of(function, getattr(value, part)) if part else None
    return part if is_a(source, "call", "getitem", "static_getitem", "phi", "pair_first") else ""


def _texts(function: Any, variable: Any, several: bool) -> tuple[str, ...]:
    value = constant_in(function, variable)
    if is_a(source := source_of(function, variable), "build_tuple", "build_set", "build_list"):
        value = tuple(constant_in(function, item) for item in source.items)
    if several != isinstance(value, tuple):
        return ()
    values = value if several else (value,)
    return tuple(values) if all(type(each) is str for each in values) else ()


def _comparison(function: Any, value: Any) -> tuple[Any, list[Any]] | None:
    if value.op == "call" and constant_in(function, value.func) is bool:
        return (comparing.truth, list(value.args)) if len(value.args) == 1 else None
    if value.op == "unary" and value.fn is operator.not_:
        return comparing.falsity, [value.value]
    if value.op == "binop" and value.fn is operator.contains:
        if texts := _texts(function, value.lhs, several=True):
            return comparing.among(texts, False, naming()), [value.rhs]
        return comparing.contains, [value.lhs, value.rhs]
    if value.op == "binop" and value.fn in (operator.eq, operator.ne):
        for one, other in (value.lhs, value.rhs), (value.rhs, value.lhs):
            if texts := _texts(function, other, several=False):
                return comparing.among(texts, value.fn is operator.ne, naming()), [one]
        return comparing.equal if value.fn is operator.eq else comparing.unequal, [
            value.lhs,
            value.rhs,
        ]
    return None
