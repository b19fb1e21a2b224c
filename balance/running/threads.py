"""Plays spans on this machine's threads, and hands them back in order."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait

from balance import progress
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.running.attempts import Attempts, Rows
from balance.running.job import Part, Span
from balance.running.tally import Failure, Tally, tally

EngineOf = Callable[[int], Engine]

_AHEAD = 3
"""Chunks queued for each thread: enough to keep it busy, few enough to keep memory flat."""
_WAKE_SECONDS = 0.05  # Windows cannot interrupt an endless wait


_Played = Rows | Failure


class _Assembly:
    """A span's scenarios as they come in. The thread that brings the last one makes the part."""

    part: Part

    def __init__(self, span: Span, threads: int) -> None:
        self._span, self._threads, self._lock = span, threads, threading.Lock()
        self._played: dict[int, tuple[_Played, Tally | Failure]] = {}
        self._seconds = 0.0

    def add(self, at: int, played: _Played, baseline: _Played, seconds: float) -> None:
        reduced: Tally | Failure
        if isinstance(baseline, Failure):
            played = reduced = baseline
        elif isinstance(played, Failure):
            reduced = played
        else:
            reduced = tally(played.schema, played.chunk, None if baseline is played else baseline)
        with self._lock:
            self._played[at] = played, reduced
            self._seconds += seconds / self._threads
            is_last = len(self._played) == len(self._span.scenarios)
        if is_last:
            self.part = self._part()

    def _part(self) -> Part:
        span, file = self._span, b""
        played, tallies = zip(*(self._played[at] for at in span.scenarios), strict=True)
        if span.wants_file:
            from balance.running.saved import chunkfile

            file = chunkfile.encode(span, span.wants_file, played, tallies, self._seconds)
        chunks = (
            [each.chunk for each in played if isinstance(each, Rows)] if span.wants_rows else []
        )
        return Part(span, tallies, self._seconds, chunks, file)


class Here:
    """Plays on the calling thread, where `print`, Ctrl-C and a debugger work as usual."""

    def __init__(self) -> None:
        self._attempts = Attempts()
        progress.current().follow(self._attempts.games_played)
        self._baseline: dict[tuple[Scenario, int, range, bool], _Played] = {}

    def play(self, span: Span, engine_of: EngineOf, threads: int = 1) -> Part:
        """`threads` are those at work on the whole run, among which its time is shared."""
        assembly = _Assembly(span, threads)
        for at, partner in zip(span.scenarios, span.baselines, strict=True):
            started = time.perf_counter()
            paired = engine_of(partner)
            played = baseline = self._baseline_of(span, partner, paired)
            if at != partner and not isinstance(baseline, Failure):
                played = self._attempts.play(span, at, engine_of(at), paired.scenario)
            assembly.add(at, played, baseline, time.perf_counter() - started)
        return assembly.part

    def _baseline_of(self, span: Span, at: int, engine: Engine) -> _Played:
        key = (engine.scenario, span.seed, span.games, at in span.may_fail)
        if key not in self._baseline:
            self._baseline = {key: self._attempts.play(span, at, engine, engine.scenario)}
        return self._baseline[key]


def play_here(spans: Iterable[Span], engine_of: EngineOf) -> Generator[Part, None, None]:
    here = Here()
    return (here.play(span, engine_of) for span in spans)


def play_on_threads(
    spans: Iterable[Span], engine_of: EngineOf, threads: int
) -> Generator[Part, None, None]:
    """Closing the iterator stops the games."""
    pool = _Pool(engine_of, threads)
    queued: deque[tuple[Future[_Played], _Assembly | None]] = deque()
    waiting = (each for span in spans for each in pool.submit(span))
    try:
        while True:
            progress.checkpoint()
            while len(queued) < threads * _AHEAD and (submitted := next(waiting, None)):
                queued.append(submitted)
            if not queued:
                return
            if queued[0][0].done() or wait([queued[0][0]], _WAKE_SECONDS).done:
                future, completed = queued.popleft()
                future.result()
                if completed:
                    yield completed.part
    finally:
        pool.stop()


class _Pool:
    def __init__(self, engine_of: EngineOf, threads: int) -> None:
        self._engine_of, self._threads = engine_of, threads
        self._pool, self._attempts = ThreadPoolExecutor(threads, "balance"), Attempts()
        progress.current().follow(self._attempts.games_played)
        self._baseline: dict[tuple[int, range], Future[_Played]] = {}

    def submit(self, span: Span) -> Iterator[tuple[Future[_Played], _Assembly | None]]:
        """Queue the span's scenarios one by one; the last comes with the span's assembly."""
        assembly = _Assembly(span, self._threads)
        for at, partner in zip(span.scenarios, span.baselines, strict=True):
            key, baseline = (partner, span.games), None
            engine = paired = self._engine_of(at)
            if at != partner:
                paired = self._engine_of(partner)
                if key not in self._baseline:  # it was saved earlier, but its rows are needed
                    again = (span, partner, paired, paired.scenario)
                    self._baseline = {key: self._pool.submit(self._attempts.play, *again)}
                baseline = self._baseline[key]
            future = self._pool.submit(
                self._play, span, at, engine, paired.scenario, baseline, assembly
            )
            if at == partner:
                self._baseline = {key: future}
            yield future, assembly if at == span.scenarios[-1] else None

    def _play(
        self,
        span: Span,
        at: int,
        engine: Engine,
        paired: Scenario,
        baseline: Future[_Played] | None,
        assembly: _Assembly,
    ) -> _Played:
        started = time.perf_counter()
        played = self._attempts.play(span, at, engine, paired)
        seconds = time.perf_counter() - started
        # The baseline was queued first, so it is being played or is done.
        assembly.add(at, played, baseline.result() if baseline else played, seconds)
        return played

    def stop(self) -> None:
        self._attempts.stop()
        self._pool.shutdown(wait=False, cancel_futures=True)
