"""The machine code that reads and writes a thread's `Watch`."""

from typing import Any

from llvmlite import ir
from numba.core import types

from balance.native import watch
from balance.native.calls import call, callee
from balance.native.kinds import BYTE, POINTER, WORD, RecordType
from balance.native.memory import fetch, outside_symbol, put, step, thread_watch
from balance.native.watch import Watch


def _at(builder: Any, name: str) -> Any:
    return step(builder, thread_watch(builder), Watch._layout.fields[name].offset)


class _VolatileLoad(ir.LoadInstr):
    """llvmlite has only atomic ones, which keep LLVM from moving other loads out of a loop."""

    def descr(self, buf: list[str]) -> None:
        super().descr(buf)
        buf[-1] = buf[-1].replace("load ", "load volatile ", 1)


def _afresh(builder: Any, pointer: Any, kind: Any) -> Any:
    """A load that is done every time, since another thread writes there."""
    load = _VolatileLoad(builder.block, builder.bitcast(pointer, kind.as_pointer()))
    builder._insert(load)
    return load


def get(builder: Any, name: str) -> Any:
    return fetch(builder, _at(builder, name), WORD)


def set_to(builder: Any, name: str, value: Any) -> None:
    put(builder, _at(builder, name), value)


def is_set(builder: Any, flag: str) -> Any:
    return builder.icmp_unsigned("!=", _afresh(builder, _at(builder, flag), BYTE), BYTE(0))


def clock(builder: Any) -> Any:
    return _afresh(builder, outside_symbol(builder, watch.CLOCK_SYMBOL, WORD), WORD)


def is_stale(builder: Any, began: Any) -> Any:
    return builder.icmp_signed("<", began, _afresh(builder, _at(builder, "stale"), WORD))


def must_stop(builder: Any) -> Any:
    flag = fetch(builder, _at(builder, "stop"), POINTER)
    return builder.icmp_unsigned("!=", _afresh(builder, flag, BYTE), BYTE(0))


def note_place(builder: Any, place: Any) -> None:
    """Say where an exception arose, unless a function further in has said so already."""
    name = "balance_note_place"
    if name not in builder.module.globals:
        function = ir.Function(builder.module, ir.FunctionType(ir.VoidType(), [WORD]), name)
        function.linkage = "linkonce_odr"
        for attribute in ("noinline", "cold", "nounwind"):
            function.attributes.add(attribute)
        inner = ir.IRBuilder(function.append_basic_block())
        with inner.if_then(inner.icmp_signed("==", get(inner, "place"), WORD(0))):
            set_to(inner, "place", function.args[0])
        inner.ret_void()
    builder.call(builder.module.globals[name], [place])


def halt(context: Any, builder: Any, error: type, text: str) -> None:
    set_to(builder, "halted", BYTE(1))
    context.call_conv.return_user_exc(builder, error, (text,))


def note_slip(context: Any, builder: Any, kind: Any, place: Any) -> None:
    given = (RecordType(Watch._layout, "write"), types.int64, types.int64)
    call(context, builder, callee(watch.note_slip), given, (thread_watch(builder), kind, place))


def leave_slip(builder: Any, kind: Any) -> None:
    """For `claim_slip` in the caller, which knows the line."""
    set_to(builder, "unclaimed", kind)
    put(builder, outside_symbol(builder, watch.SLIPPED_SYMBOL, WORD), WORD(1))


def claim_slip(context: Any, builder: Any, place: Any) -> None:
    """Finding the thread's watch takes time, so first ask whether any thread has ever slipped."""
    ever = fetch(builder, outside_symbol(builder, watch.SLIPPED_SYMBOL, WORD), WORD)
    with builder.if_then(builder.icmp_signed("!=", ever, WORD(0)), likely=False):
        kind = get(builder, "unclaimed")
        with builder.if_then(builder.icmp_signed("!=", kind, WORD(0))):
            set_to(builder, "unclaimed", WORD(0))
            note_slip(context, builder, kind, place)
