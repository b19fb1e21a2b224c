"""The checks that let a user's loop or recursion be ended from outside, at little cost."""

from typing import Any

from numba.core import analysis, cgutils, types

from balance.native import signals
from balance.native.calls import FunctionsType, MethodType
from balance.native.errors import Endless, Interrupted
from balance.native.forms import constant_in, is_a, source_of
from balance.native.kinds import WORD, RowIterator, RowType, Walker
from balance.native.lowering import traits_of
from balance.native.watchdog import ENDLESS_LOOP, ENDLESS_RECURSION

_SHORT = 1 << 16
"""The rounds that an innermost loop over a range may go without a look at the clock."""
_SOON_DONE = (RowIterator, Walker, types.UniTupleIter)


class Loops:
    """Those of one function, whose checks are emitted through its `Careful` lowering."""

    def __init__(self, lower: Any) -> None:
        self._lower, self._blocks = lower, lower.func_ir.blocks
        self._loops = analysis.compute_cfg_from_blocks(self._blocks).loops()
        self._labels = {id(block.terminator): label for label, block in self._blocks.items()}
        self._began: dict[int, Any] = {}
        lower.traits.has_loops = bool(self._loops) or any(map(self._calls_a_loop, self._blocks))

    def _calls_a_loop(self, label: int) -> bool:
        calls = self._blocks[label].find_exprs("call")
        called = [self._lower.typeof(each.func.name) for each in calls]
        is_unknown = any(isinstance(each, MethodType | FunctionsType) for each in called)
        return is_unknown or any(traits_of(each).has_loops for each in called)

    def _innermost_iterator(self, header: int) -> Any:
        """The variable that a `for` steps through, if it has no other loop inside it."""
        body = self._loops[header].body
        if len(body & self._loops.keys()) > 1 or any(map(self._calls_a_loop, body)):
            return None
        return next((each.value for each in self._blocks[header].find_exprs("iternext")), None)

    def _is_short_range(self, header: int) -> bool:
        """Whether a `for` is over a range between small constants and lengths."""
        function, entries = self._lower.func_ir, self._loops[header].entries
        starts = [each for label in entries for each in self._blocks[label].find_exprs("getiter")]
        made: Any = source_of(function, starts[-1].value) if len(entries) == 1 and starts else None
        if not (is_a(made, "call") and constant_in(function, made.func) is range):
            return False
        return bool(made.args) and all(map(self._is_small, made.args))

    def _is_small(self, variable: Any) -> bool:
        function = self._lower.func_ir
        source, value = source_of(function, variable), constant_in(function, variable)
        if is_a(source, "call") and constant_in(function, source.func) is len:
            return isinstance(self._lower.typeof(source.args[0].name), RowType | types.List)
        return isinstance(value, int) and abs(value) < _SHORT

    def before_jump(self, jump: Any) -> None:
        """A loop notes the clock as it begins, and looks at the watch only once that has moved."""
        builder = self._lower.builder
        for header in sorted(self._loops.keys() & set(jump.get_targets())):
            iterator = self._innermost_iterator(header)
            kind = iterator and self._lower.typeof(iterator.name)
            if isinstance(getattr(kind, "source_type", kind), _SOON_DONE):
                continue
            if kind == types.range_iter64_type and self._is_short_range(header):
                continue
            if header not in self._began:
                self._began[header] = cgutils.alloca_once(builder, WORD)
            if self._labels[id(jump)] not in self._loops[header].body:
                builder.store(signals.clock(builder), self._began[header])
            elif kind == types.range_iter64_type:
                held = self._lower.loadvar(iterator.name)
                left = builder.load(self._lower.context.make_helper(builder, kind, held).count)
                with builder.if_then(builder.icmp_signed(">", left, WORD(_SHORT)), likely=False):
                    self._look(header)
            else:
                self._look(header)

    def _look(self, header: int) -> None:
        builder, halt_if = self._lower.builder, self._lower.halt_if
        began = builder.load(self._began[header])
        line = min(self._blocks[label].terminator.loc.line for label in self._loops[header].body)
        with builder.if_then(builder.icmp_signed("!=", signals.clock(builder), began), False):
            halt_if(signals.must_stop(builder), Interrupted, "stopped")
            halt_if(signals.is_stale(builder, began), Endless, ENDLESS_LOOP, line)

    def before_recursion(self) -> None:
        builder, halt_if = self._lower.builder, self._lower.halt_if
        here = builder.ptrtoint(cgutils.alloca_once(builder, WORD), WORD)
        top = signals.get(builder, "stack_top")
        top = builder.select(builder.icmp_unsigned(">", here, top), here, top)
        signals.set_to(builder, "stack_top", top)
        room = signals.get(builder, "stack_room")
        is_deep = builder.icmp_unsigned(">", builder.sub(top, here), room)
        halt_if(builder.or_(is_deep, signals.is_set(builder, "spent")), Endless, ENDLESS_RECURSION)
        halt_if(signals.must_stop(builder), Interrupted, "stopped")
