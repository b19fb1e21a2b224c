"""Plays one chunk at a time, and no more of a scenario once one of its games has failed."""

from __future__ import annotations

import threading
import weakref
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from balance.engine.chunks import Chunk
from balance.engine.playing import Engine, GameFailed
from balance.engine.scenario import Scenario
from balance.engine.schema import Schema
from balance.native.watch import Watch, this_thread
from balance.running.job import Span
from balance.running.tally import Failure


class Rows(NamedTuple):
    schema: Schema
    chunk: Chunk


@dataclass(eq=False)
class _Attempt:
    span: Span
    at: int
    scenario: Scenario
    baseline: Scenario
    watch: Watch
    """That of the thread which plays it."""
    stop: np.ndarray = field(default_factory=lambda: np.zeros(1, bool))

    @property
    def games_played(self) -> int:
        return max(self.watch.game - 1 - self.span.games.start, 0)


class Attempts:
    """Safe to share among threads.

    A chunk that lies before a failure is played to its end, since it may hold an earlier one.
    """

    def __init__(self) -> None:
        self._lock, self._is_stopped = threading.Lock(), False
        self._under_way: set[_Attempt] = set()
        self._games_behind = 0
        self._failures: weakref.WeakKeyDictionary[Scenario, dict[int, Failure]]
        self._failures = weakref.WeakKeyDictionary()
        """By seed. Weak, as a cluster's worker outlives its jobs."""

    def play(self, span: Span, at: int, engine: Engine, baseline: Scenario) -> Rows | Failure:
        """The span's games of scenario `at`. Unless it may fail, a failure is raised."""
        attempt = _Attempt(span, at, engine.scenario, baseline, this_thread())
        attempt.watch.game = 0
        with self._lock:
            if self._is_stopped:
                raise InterruptedError
            if known := self._known_failure(attempt):
                return known
            self._under_way.add(attempt)
        try:
            chunk = engine.play(span.seed, span.games.start, len(span.games), attempt.stop)
        except GameFailed as error:
            if at not in span.may_fail:
                raise
            if not attempt.stop[0]:
                return self._note(attempt, Failure(error.index, error.args[0]))
        finally:
            with self._lock:
                self._under_way.remove(attempt)
                self._games_behind += len(span.games)
        if not attempt.stop[0]:
            return Rows(engine.scenario.schema, chunk)
        if known := self._known_failure(attempt):
            return known
        raise InterruptedError

    def games_played(self) -> int:
        """So far, with those of the chunks that are under way."""
        with self._lock:
            return self._games_behind + sum(each.games_played for each in self._under_way)

    def stop(self) -> None:
        """End the chunks being played, and start no more."""
        with self._lock:
            self._is_stopped = True
            for each in self._under_way:
                each.stop[0] = True

    def _known_failure(self, attempt: _Attempt) -> Failure | None:
        """One that leaves nothing to learn from this chunk: its scenario's, or its baseline's."""
        span = attempt.span
        if attempt.at not in span.may_fail:
            return None
        if attempt.at in span.failed:
            return span.failed[attempt.at]
        own = self._failures.get(attempt.scenario, {}).get(span.seed)
        if own and own.index < span.games.start:
            return own
        if attempt.baseline is not attempt.scenario:
            partners = self._failures.get(attempt.baseline, {}).get(span.seed)
            if partners and partners.index < span.games.stop:
                return partners
        return None

    def _note(self, attempt: _Attempt, failure: Failure) -> Failure:
        with self._lock:
            by_seed, seed = self._failures.setdefault(attempt.scenario, {}), attempt.span.seed
            if seed not in by_seed or failure.index < by_seed[seed].index:
                by_seed[seed] = failure
            for each in self._under_way:
                if each is not attempt and self._known_failure(each):
                    each.stop[0] = True
        return failure
