"""Plays a job's chunks on this machine's threads, and hands them back in order."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

import numpy as np

from balance.core.engine import Chunk, Engine
from balance.running.job import Job, Piece
from balance.running.tally import tally

_AHEAD = 3
"""Chunks queued for each thread: enough to keep it busy, few enough to keep memory flat."""
_WAKE_SECONDS = 0.2  # Windows cannot interrupt an endless wait


def core_count() -> int:
    """The cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def play_here(job: Job, engines: Sequence[Engine], ranges: Iterable[range]) -> Iterator[Piece]:
    """On the calling thread, where `print`, Ctrl-C and a debugger work as usual."""
    for games in ranges:
        for scenario, engine in enumerate(engines):
            chunk = engine.play(job.seed, games.start, len(games))
            if job.baseline_of(scenario) == scenario:
                baseline = chunk
            yield _piece(job, scenario, chunk, baseline)


def play_on_threads(
    job: Job, engines: Sequence[Engine], ranges: Iterable[range], threads: int
) -> Iterator[Piece]:
    """Every scenario of the first range, then of the next. Closing the iterator stops the games."""
    stop = np.zeros(1, bool)

    def play(scenario: int, games: range, baseline: Future[Piece] | None) -> Piece:
        chunk = engines[scenario].play(job.seed, games.start, len(games), stop)
        if stop[0]:
            raise InterruptedError
        # The baseline was queued first, so it is being played or is done.
        return _piece(job, scenario, chunk, baseline.result().chunk if baseline else chunk)

    pool = ThreadPoolExecutor(threads, "balance")
    try:
        yield from _in_order(_submit(job, ranges, pool, play), threads * _AHEAD)
    finally:
        stop[0] = True
        pool.shutdown(wait=False, cancel_futures=True)


def _submit(
    job: Job, ranges: Iterable[range], pool: ThreadPoolExecutor, play: Callable[..., Piece]
) -> Iterator[Future[Piece]]:
    for games in ranges:
        for scenario in range(len(job.scenarios)):
            if job.baseline_of(scenario) == scenario:
                yield (baseline := pool.submit(play, scenario, games, None))
            else:
                yield pool.submit(play, scenario, games, baseline)


def _in_order(futures: Iterator[Future[Piece]], ahead: int) -> Iterator[Piece]:
    queued: deque[Future[Piece]] = deque()
    while True:
        while len(queued) < ahead and (future := next(futures, None)):
            queued.append(future)
        if not queued:
            return
        if wait([queued[0]], _WAKE_SECONDS).done:
            yield queued.popleft().result()


def _piece(job: Job, scenario: int, chunk: Chunk, baseline_chunk: Chunk) -> Piece:
    partner = job.baseline_of(scenario)
    baseline = None if partner == scenario else (job.scenarios[partner].schema, baseline_chunk)
    return Piece(scenario, chunk, tally(job.scenarios[scenario].schema, chunk, baseline))
