"""A job: scenarios to be played on the same games. Every experiment is one, or a few."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.core.engine import Chunk
from balance.core.scenario import Scenario
from balance.running.tally import Tally

CHUNK_GAMES = 5000
MOST_SCENARIOS = 10_000


@dataclass(frozen=True, eq=False)
class Job:
    scenarios: Sequence[Scenario]
    seed: int
    games: int | None
    """For each scenario; None for as many as `enough` takes."""
    baselines: Sequence[int] = ()
    """For each scenario, the one it is paired with: itself, or the nearest such one before it.

    Empty means that all are paired with the first.
    """
    enough: Callable[[Sequence[Tally]], bool] | None = None
    """Asked after each range of games, in order, whether the job may stop there."""
    plan: Mapping[str, Any] = field(default_factory=dict)
    """What the experiment needs to rebuild its result from a saved run; plain JSON."""
    chunk_games: int = CHUNK_GAMES

    def baseline_of(self, scenario: int) -> int:
        return self.baselines[scenario] if self.baselines else 0

    def ranges(self, start: int = 0) -> Iterator[range]:
        """The games of each chunk, from game `start` on."""
        while self.games is None or start < self.games:
            stop = start + self.chunk_games
            yield range(start, stop if self.games is None else min(stop, self.games))
            start = stop


@dataclass(frozen=True)
class Piece:
    """One scenario's share of one range of games."""

    scenario: int
    chunk: Chunk
    tally: Tally


@dataclass(frozen=True, eq=False)
class Totals:
    """A job, played."""

    job: Job
    tallies: Sequence[Tally]
    seconds: float
    """Spent playing."""
    chunks: Callable[[int], Iterator[Chunk]]
    """A scenario's rows, in order: read back if they were saved, and otherwise played again."""
