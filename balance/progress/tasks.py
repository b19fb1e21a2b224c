"""Counts the work that is done. Tasks nest: a batch holds a search, which holds its rounds."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from balance.progress.displays import showing
from balance.progress.reading import Bound, Reading
from balance.progress.waits import checkpoint

GAMES = "games"


class Task:
    """One thread does the work and tells of it; another may take a `reading` at any time.

    Tasks of one unit that lie within each other are read as one. An outer one then expects
    only the work that is to come after the inner one's.
    """

    def __init__(self, title: str = "", unit: str = "") -> None:
        self.title, self._unit = title, unit
        self._done, self._skipped = 0.0, 0.0
        self._total: float | None = None
        self._bound: Bound = "about"
        self._is_exact = False
        self._counted: Callable[[], float] = lambda: 0
        self._began = self._timed_from = time.monotonic()
        self._inner: Task | None = None
        self._inner_seconds: float | None = None
        """Those of the inner tasks that have ended. What passes between them sets no pace."""

    def expect(self, more: float, bound: Bound = "about", is_exact: bool = False) -> None:
        """Say how much work is still to be done."""
        self._total, self._bound, self._is_exact = self._done + more, bound, is_exact

    def advance(self, amount: float) -> None:
        self._done += amount
        checkpoint()

    def skip(self, amount: float) -> None:
        """Advance over work that was done before, and so says nothing of the pace."""
        if self._done == self._skipped:
            self.restart_clock()
        self._skipped += amount
        self.advance(amount)

    def restart_clock(self) -> None:
        """The time so far went on getting ready, and sets no pace."""
        self._timed_from = time.monotonic()

    def follow(self, count: Callable[[], float]) -> None:
        """`count` gives the work done from now on, sooner than `advance` is told of it."""
        before = self._done
        self._counted = lambda: before + count()

    def reading(self) -> Reading:
        line = [self]
        while inner := line[-1]._inner:
            line = [*line, inner] if inner._is_part_of(line[-1]) else [inner]
        done = sum(max(each._done, each._counted()) for each in line)
        totals = [each._total for each in line if each._total is not None]
        total = sum(totals) if len(totals) == len(line) else None
        done, left = min(done, total or done), None
        if total is not None and (worked := done - sum(each._skipped for each in line)) > 0:
            left = (total - done) * sum(each._seconds() for each in line) / worked
        bounds = [each._bound for each in line if each._bound != "about"]
        return Reading(
            title="; ".join(each.title for each in line if each.title) or "Playing",
            unit=line[0]._unit,
            done=done,
            total=total,
            is_exact=all(each._is_exact for each in line),
            seconds_spent=time.monotonic() - line[0]._began,
            seconds_left=left,
            bound=bounds[0] if bounds else "about",
        )

    def _is_part_of(self, outer: Task) -> bool:
        return bool(self._unit) and self._unit == outer._unit

    def _seconds(self) -> float:
        if self._inner or self._inner_seconds is not None:
            return self._inner_seconds or 0.0
        return time.monotonic() - self._timed_from

    def _end_inner(self, inner: Task) -> None:
        self._inner = None
        if inner._is_part_of(self):
            self._inner_seconds = (self._inner_seconds or 0.0) + inner._seconds()
            self._done += inner._done
            self._skipped += inner._skipped
            if self._total is not None:
                self._total += inner._done


_current: ContextVar[Task | None] = ContextVar("task", default=None)


def current() -> Task:
    """The innermost task under way; outside any, one that nobody reads."""
    return _current.get() or Task()


@contextlib.contextmanager
def task(title: str = "", unit: str = "") -> Iterator[Task]:
    """Work that is shown to the user, if it turns out to be long."""
    outer, own = _current.get(), Task(title, unit)
    with contextlib.ExitStack() as stack:
        stack.callback(_current.reset, _current.set(own))
        if outer is None:
            stack.enter_context(showing(own.reading))
        else:
            outer._inner = own
            stack.callback(outer._end_inner, own)
        yield own
