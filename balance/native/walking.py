"""`for card in pile` in compiled code: a loop over a `Walked` record."""

from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin

from balance.native.calls import call, callee
from balance.native.kinds import WORD, WalkedType, Walker


@lower_builtin("getiter", WalkedType)
def _start(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
    walker = context.make_helper(builder, called.return_type)
    walker.record = arguments[0]
    walker.place = cgutils.alloca_once_value(builder, WORD(-1))
    return walker._getvalue()


@lower_builtin("iternext", Walker)
@iternext_impl(RefType.UNTRACKED)
def _step(context: Any, builder: Any, called: Any, arguments: Any, result: Any) -> None:
    record = called.args[0].record
    walker = context.make_helper(builder, called.args[0], arguments[0])

    def method(name: str, place: Any) -> Any:
        target = callee(record.methods[name])
        return call(context, builder, target, (record, types.int64), (walker.record, place))

    place = method("_after", builder.load(walker.place))
    more = builder.icmp_signed(">=", place, WORD(0))
    result.set_valid(more)
    with builder.if_then(more):
        builder.store(place, walker.place)
        result.yield_(method("_at", place))
