"""Finds out, by trying, whether code that cannot be compiled would play as plain Python."""

import contextlib
import io
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from balance.errors import BalanceError
from balance.native import CompileError, places
from balance.native.errors import Endless, Line, line_of

_GAMES, _SECONDS = 200, 1.0
_NEEDS_A_PERSON = {"open", "input", "breakpoint", "set_trace", "write", "write_text"}
"""Code that names these is not tried, as it might wait for a key or write to a file."""
_ADVICE = "It runs as plain Python, much more slowly, with --no-compile."


def with_advice(refusal: CompileError, plain_engine: Callable[[], Any]) -> CompileError:
    """The refusal, with a last line if plain Python would run it, or has more to say."""
    if refusal.is_slip or refusal.line is None:
        return refusal
    try:
        advice = _advice(refusal.line, plain_engine())
    except BalanceError:
        return refusal
    return CompileError(f"{refusal.args[0]}\n{advice}".rstrip(), refusal.line)


def _advice(line: Line, engine: Any) -> str:
    functions = [function for found in engine.users_code() for function in found.functions]
    codes = [code for function in functions for code in places.codes_in(function.__code__)]
    if any(not _NEEDS_A_PERSON.isdisjoint(code.co_names) for code in codes):
        return "Files and the debugger can be used in plain Python, with --no-compile."
    reached: set[Line] = set()

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        reached.add(Line(frame.f_code.co_filename, frame.f_lineno))
        return trace if frame.f_code.co_filename == line.file else None

    failure, before, ends = None, sys.gettrace(), time.perf_counter() + _SECONDS
    try:
        sys.settrace(trace)
        with contextlib.redirect_stdout(io.StringIO()):
            for index in range(_GAMES):
                failure = engine.log(0, index, False, _SECONDS).failure
                if failure or time.perf_counter() > ends:
                    break
    finally:
        sys.settrace(before)
    if failure is None:
        return _ADVICE if line in reached else ""
    cause = failure.__cause__
    if line_of(cause) == line and not isinstance(cause, Endless):
        return f"It fails in plain Python too, with {type(cause).__name__}: {cause}"
    return ""
