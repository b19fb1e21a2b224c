"""Ends loops and recursions that would never end, in compiled code and in plain Python.

One thread ticks the clock, and looks at how far each watched game has got. Only time in which the
process is busy counts, so waiting in a debugger is not taken for a loop.
"""

from __future__ import annotations

import contextlib
import ctypes
import dis
import math
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, TypeVar

import numpy as np

from balance.errors import InputError
from balance.native import places, watch
from balance.native.errors import Endless, Line, set_line
from balance.native.watch import CLOCK, Watch

T = TypeVar("T")

PATIENCE = "BALANCE_TURN_SECONDS"
ENDLESS_LOOP = "this loop seems never to end"
ENDLESS_RECURSION = "this call leads back to itself, and seems never to stop doing so"
_DEFAULT_SECONDS = 5.0
_TICK_SECONDS = 0.05
_OWN_FRAMES = 3  # `watching`, its `__enter__` and `_Watched.__init__`
_RECURSION_AFTER, _ANY_LOOP_AFTER = 1.1, 1.3
"""In patiences: a loop that has run all along is the likeliest culprit, so it is asked first."""


def patience() -> float:
    """The seconds that one turn may take."""
    typed = os.environ.get(PATIENCE, "").strip()
    try:
        seconds = float(typed or _DEFAULT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not seconds > 0:
        raise InputError(f"{PATIENCE} must be a number of seconds above 0, not '{typed}'")
    return seconds


class _Overdue(BaseException):
    """Thrown into plain Python, past any `except Exception`."""


class _Watched:
    """One thread's games."""

    def __init__(
        self, own: Watch, progress: Callable[[], Any], is_plain: bool, seconds: float
    ) -> None:
        self._watch, self._progress, self._is_plain = own, progress, is_plain
        self._thread, self._patience = threading.get_ident(), seconds
        self._seen, self._since, self._seconds = progress(), CLOCK.value, 0.0
        self._steps: dict[FrameType, set[int]] | None = None
        # The caller's own code may be in the same file as the game's.
        self._depth = len(list(traceback.walk_stack(sys._getframe()))) - _OWN_FRAMES
        self.verdict: tuple[str, Line] | None = None

    def tick(self, seconds: float) -> None:
        if (now := self._progress()) != self._seen:
            self._seen, self._since, self._seconds, self._steps = now, CLOCK.value, 0.0, None
            self._watch.stale, self._watch.spent = 0, False
            return
        self._seconds += seconds
        used = self._seconds / self._patience
        if self._is_plain:
            self._tick_plain(used)
        elif used > 1:
            halfway = (self._since + CLOCK.value) // 2 + 1
            self._watch.stale = CLOCK.value if used > _ANY_LOOP_AFTER else halfway
            self._watch.spent = used > _RECURSION_AFTER

    def _tick_plain(self, used: float) -> None:
        if used < 0.5:
            return
        stack = [frame for frame, _ in traceback.walk_stack(sys._current_frames()[self._thread])]
        own = [each for each in stack[: -self._depth] if places.is_played(each.f_code)]
        if self._steps is None:
            self._steps = {frame: set() for frame in own}
        self._steps = {each: at | {each.f_lasti} for each, at in self._steps.items() if each in own}
        if used > 1 and self._steps:
            self.verdict = self.verdict or _culprit(*next(iter(self._steps.items())))
            thread, error = ctypes.c_ulong(self._thread), ctypes.py_object(_Overdue)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)


def _culprit(frame: FrameType, seen_at: set[int]) -> tuple[str, Line]:
    """The innermost loop that holds every step at which a function that never returned was seen."""
    code = frame.f_code
    jumps = (step for step in dis.get_instructions(code) if "BACKWARD" in step.opname)
    loops = [range(step.argval, step.offset + 1) for step in jumps]
    around = [loop for loop in loops if all(at in loop for at in seen_at)]
    if not around:
        return ENDLESS_RECURSION, Line(code.co_filename, frame.f_lineno)
    loop = min(around, key=len)
    first = min(line for start, _, line in code.co_lines() if line and start in loop)
    return ENDLESS_LOOP, Line(code.co_filename, first)


class _Dog:
    def __init__(self) -> None:
        self._watched: set[_Watched] = set()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    def add(self, watched: _Watched) -> None:
        with self._changed:
            self._watched.add(watched)
            self._changed.notify()
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._run, name="watchdog", daemon=True)
                self._thread.start()

    def remove(self, watched: _Watched) -> None:
        with self._changed:
            self._watched.discard(watched)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._watched)
            wall, busy = time.monotonic(), time.process_time()
            time.sleep(_TICK_SECONDS)
            # A late tick, as after a long collection of garbage, counts for little.
            seconds = min(time.monotonic() - wall, time.process_time() - busy, 2 * _TICK_SECONDS)
            with self._changed:
                CLOCK.value += 1
                for watched in self._watched:
                    watched.tick(seconds)


_dog = _Dog()


@contextlib.contextmanager
def watching(
    progress: Callable[[], Any] = lambda: None,
    stop: np.ndarray | None = None,
    *,
    is_plain: bool = False,
    seconds: float | None = None,
) -> Iterator[Watch]:
    """Run users' code in this block. What `progress` gives must change every so many `seconds`.

    An exception that leaves it has its `line_of`.
    """
    own = watch.reset(stop, for_users=True)
    watched = _Watched(own, progress, is_plain, seconds or patience())
    try:
        _dog.add(watched)
        try:
            yield own
        finally:
            _dog.remove(watched)
    except _Overdue:
        _dog.remove(watched)
        assert watched.verdict
        endless = Endless(watched.verdict[0])
        set_line(endless, watched.verdict[1])
        raise endless from None
    except Exception as error:
        set_line(error, places.line_at(own.place) or _last_played_line(error))
        raise


def _last_played_line(error: BaseException) -> Line | None:
    frames = traceback.walk_tb(error.__traceback__)
    own = [
        Line(each.f_code.co_filename, at) for each, at in frames if places.is_played(each.f_code)
    ]
    return own[-1] if own else None


def interruptibly(work: Callable[[np.ndarray], T], stop: np.ndarray | None) -> T:
    """`work(stop)`, kept off the main thread, where machine code would hold up Ctrl-C."""
    stop = np.zeros(1, bool) if stop is None else stop
    if threading.current_thread() is not threading.main_thread():
        return work(stop)
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work(stop))
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, name="balance", daemon=True)
    try:
        thread.start()
        while thread.is_alive():
            thread.join(_TICK_SECONDS)  # Windows cannot interrupt an endless wait
    except BaseException:
        stop[0] = True
        raise
    if errors:
        raise errors[0]
    return results[0]
