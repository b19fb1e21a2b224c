"""A job: scenarios to be played on the same games. Every experiment is one, or a few."""

from __future__ import annotations

import functools
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from balance import __version__
from balance.engine.chunks import Chunk
from balance.engine.scenario import Scenario
from balance.running.description import Description, describe_all
from balance.running.kept import Kept
from balance.running.tally import Failure, Tally

CHUNK_GAMES = 5000
CHUNK_SCENARIOS = 10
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
    enough: Callable[[Mapping[int, Tally]], bool] | None = None
    """Asked after each range of games, in order, whether the job may stop there.

    It is given the tallies of the scenarios that have not failed, by position.
    """
    plan: Mapping[str, Any] = field(default_factory=dict)
    """The experiment's plan, as it is stored. Only `kind`, `command` and `goal` are read here."""
    chunk_games: int = CHUNK_GAMES
    chunk_scenarios: int = CHUNK_SCENARIOS
    """How many scenarios share a saved file, or a cluster's task."""
    may_fail: frozenset[int] = frozenset()
    """The scenarios without which the rest go on. A baseline takes its variants with it."""
    on_failure: Callable[[Sequence[Tally | Failure]], None] | None = None
    """Shown the totals so far when one of those fails, before that is saved. It may raise."""
    games_needed: Callable[[Mapping[int, Tally]], float] | None = None
    """Given what `enough` is, about how many games it will take. Only the time left rests on it."""
    on_rows: Callable[[int, Chunk], None] | None = None
    """Shown each chunk as it is played, with its scenario's position, unless it is being saved."""

    @functools.cached_property
    def descriptions(self) -> list[Description]:
        return describe_all(self.scenarios)

    @functools.cached_property
    def schedule(self) -> Schedule:
        baselines = self.baselines or [0] * len(self.scenarios)
        return Schedule(self.seed, self.games, baselines, self.chunk_games, self.chunk_scenarios)


@dataclass(frozen=True)
class Schedule:
    """How a job's games are cut into spans."""

    seed: int
    games: int | None
    baselines: Sequence[int]
    """One for each scenario."""
    chunk_games: int
    chunk_scenarios: int

    def up_to(self, games: int | None) -> Schedule:
        return replace(self, games=games)

    def ranges(self, start: int = 0) -> Iterator[range]:
        """The games of each chunk, from game `start` on."""
        while self.games is None or start < self.games:
            stop = start + self.chunk_games
            yield range(start, stop if self.games is None else min(stop, self.games))
            start = stop

    def spans(self, games: range) -> Iterator[Span]:
        """One range of games, for every scenario."""
        everyone = range(len(self.baselines))
        for first in everyone[:: self.chunk_scenarios]:
            scenarios = everyone[first : first + self.chunk_scenarios]
            yield Span(self.seed, games, scenarios, tuple(self.baselines[at] for at in scenarios))

    def all_spans(self) -> Iterator[Span]:
        return (span for games in self.ranges() for span in self.spans(games))


@dataclass(frozen=True)
class FileForm:
    """What all the files of one saved run have in common."""

    run: str
    """A digest of the run's identity."""
    columns: tuple[tuple[str, str], ...]
    """The name and type of every column that any of the scenarios has."""
    numbering: str
    """The name of the column that says which scenario; empty if there is only one."""


@dataclass(frozen=True)
class Span:
    """One range of games for a few neighbouring scenarios: what is played and saved at a time."""

    seed: int
    games: range
    scenarios: range
    baselines: tuple[int, ...]
    wants_rows: bool = False
    wants_file: FileForm | None = None
    may_fail: frozenset[int] = frozenset()
    """Those of its scenarios and baselines whose failure is handed back, and not raised."""
    failed: Mapping[int, Failure] = field(default_factory=dict)
    """Those of them that are known to have failed, and are not to be played."""


@dataclass(frozen=True)
class Part:
    """A span, played."""

    span: Span
    tallies: Sequence[Tally | Failure]
    seconds: float = 0.0
    """Its share of the run's playing time."""
    chunks: Sequence[Chunk] = ()
    file: bytes = b""


Play = Callable[[Iterable[Span]], Generator[Part, None, None]]
"""Plays spans, on threads or a cluster, and hands them back in order."""


@dataclass(frozen=True, eq=False)
class Totals:
    """A job, played."""

    descriptions: Sequence[Description]
    schedule: Schedule
    plan: Mapping[str, Any]
    results: Sequence[Tally | Failure]
    """One for each scenario."""
    seconds: float
    """Spent playing."""
    chunks: Callable[[int], Iterator[Chunk]]
    """A scenario's rows, in order: read back if they were saved, and otherwise played again."""
    warnings: Sequence[str] = ()
    """About a saved run that is unfinished or damaged."""
    version: str = __version__
    """Of the release that played it."""
    scenarios: Sequence[Scenario] = ()
    """Empty for a run that was loaded: it can be reported on, but not played."""
    kept: Sequence[Kept] = ()
    """One for each scenario, if they were wanted."""

    @functools.cached_property
    def tallies(self) -> dict[int, Tally]:
        return tallies_in(self.results)

    @staticmethod
    def of(
        job: Job,
        results: Sequence[Tally | Failure],
        seconds: float,
        chunks: Callable[[int], Iterator[Chunk]],
        kept: Sequence[Kept] = (),
    ) -> Totals:
        described = job.descriptions, job.schedule, job.plan
        return Totals(*described, results, seconds, chunks, scenarios=job.scenarios, kept=kept)

    @staticmethod
    def gathered(job: Job, pieces: Sequence[Totals]) -> Totals:
        """Of a job whose scenarios were played, with their baselines, in several others."""
        found = {each: (piece, at) for piece in pieces for at, each in enumerate(piece.scenarios)}
        places = [found[scenario] for scenario in job.scenarios]

        def chunks(scenario: int) -> Iterator[Chunk]:
            piece, at = places[scenario]
            return piece.chunks(at)

        results = [piece.results[at] for piece, at in places]
        kept = [piece.kept[at] for piece, at in places if piece.kept]
        return Totals.of(job, results, sum(piece.seconds for piece in pieces), chunks, kept)


def tallies_in(results: Sequence[Tally | Failure]) -> dict[int, Tally]:
    """Of the scenarios that have not failed, by position."""
    return {at: each for at, each in enumerate(results) if isinstance(each, Tally)}


def failures_in(results: Sequence[Tally | Failure]) -> dict[int, Failure]:
    return {at: each for at, each in enumerate(results) if isinstance(each, Failure)}


def games_in(results: Sequence[Tally | Failure]) -> int:
    """Those of each scenario that has not failed."""
    return next((each.games for each in results if isinstance(each, Tally)), 0)


def add_part(results: list[Tally | Failure], part: Part) -> bool:
    """Add to the running totals, which grow to one for each scenario during the first range.

    Parts come in order, so the failure that is kept is that of the earliest game. Returns whether
    this part brought a new one.
    """
    span, has_new_failure = part.span, False
    for at, partner, new in zip(span.scenarios, span.baselines, part.tallies, strict=True):
        if partner != at and isinstance(results[partner], Failure):
            new = results[partner]
        if at == len(results):
            results.append(new)
        elif isinstance(old := results[at], Failure):
            continue
        else:
            results[at] = new if isinstance(new, Failure) else old + new
        has_new_failure |= isinstance(new, Failure)
    return has_new_failure
