"""The answer: each candidate with its verdict, the likeliest first, and the table's pace."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balance import progress
from balance.analysis import estimates
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.fitting import pace
from balance.analysis.fitting.evidence import Evidence, Scales, weigh
from balance.analysis.fitting.games import MOST_GAMES, Field, Log, Sample, means_of
from balance.analysis.plans import Contender
from balance.analysis.played import Played
from balance.analysis.summary import Summary
from balance.core.measures import Chance
from balance.engine.chunks import Chunk
from balance.engine.schema import Schema
from balance.inputs.playtests import Playtests
from balance.inputs.playtests.headings import title_of


class Gathered:
    """The log's columns of each scenario's first games, kept as they are played."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)
        self._parts: dict[int, list[Sample]] = {}

    def add(self, scenario: int, schema: Schema, chunk: Chunk) -> None:
        if chunk.first < MOST_GAMES:
            self._parts.setdefault(scenario, []).append(Sample.of(schema, chunk, self._names))

    def sample(self, played: Played, scenario: int) -> Sample:
        """Games that were saved, and so not seen, are read back."""
        if scenario not in self._parts:
            for chunk in played.totals.chunks(scenario):
                self.add(scenario, played.summaries[scenario].schema, chunk)
                if chunk.first + chunk.games >= MOST_GAMES:
                    break
        return Sample.joined(self._parts[scenario])


@dataclass(frozen=True, eq=False)
class Candidate:
    label: str
    contender: Contender
    place: int
    """In the field."""
    summaries: Mapping[int, Summary]
    """By table size."""
    evidence: Evidence
    win_rate: Estimate
    """Over table sizes in the log's own proportions."""
    pace: Estimate

    @property
    def is_plausible(self) -> bool:
        return self.evidence.is_plausible


class Figure(NamedTuple):
    """The average of one column of the log, and what some candidates have in its place."""

    title: str
    is_rate: bool
    games: int
    logged: float
    played: Sequence[float]


class Fitted:
    def __init__(self, played: Played, gathered: Gathered | None = None) -> None:
        playtests = played.plan.details
        assert isinstance(playtests, Playtests)
        gathered = gathered or Gathered(playtests.values)
        places: dict[str, dict[int, int]] = {}
        for at, summary in played.summaries.items():
            places.setdefault(played.plan.entries[at].label, {})[summary.scenario.seats] = at
        first = next(iter(places.values()))
        self.log = log = Log.of(playtests, [played.summaries[at].schema for at in first.values()])
        self.tables = dict(sorted(Counter(playtests.seats).items()))
        """The logged games at each table size."""
        self._field = field = Field(
            [{n: gathered.sample(played, at) for n, at in own.items()} for own in places.values()]
        )
        scales, self._counted = Scales(log, field), pace.counted_pace(log)
        found = []
        for place, (label, own) in enumerate(places.items()):
            progress.checkpoint()
            summaries = {seats: played.summaries[at] for seats, at in own.items()}
            contender = played.plan.entries[min(own.values())].details
            assert isinstance(contender, Contender)
            evidence = weigh(log, field, scales, place, played.totals.schedule.seed)
            won = _win_rate(summaries, log.outcomes or self.tables)
            seconds = self._counted if self.is_counted else pace.inferred_pace(log, field, place)
            found.append(Candidate(label, contender, place, summaries, evidence, won, seconds))
        self.candidates = sorted(found, key=lambda c: (not c.is_plausible, -c.evidence.likelihood))

    @property
    def best(self) -> Candidate:
        return self.candidates[0]

    @property
    def plausible(self) -> list[Candidate]:
        return [each for each in self.candidates if each.is_plausible]

    @property
    def has_evidence(self) -> bool:
        """Whether the log has anything but minutes."""
        return bool(self.log.outcomes or self.log.columns)

    @property
    def is_counted(self) -> bool:
        """Whether the pace rests on the log alone, and on no strategy."""
        return self._counted.known

    @functools.cached_property
    def families(self) -> dict[str, list[Candidate]]:
        """The forms of each strategy, all in order of likelihood."""
        found: dict[str, list[Candidate]] = {}
        for each in self.candidates:
            found.setdefault(each.contender.family, []).append(each)
        return found

    @functools.cached_property
    def pace(self) -> Estimate:
        """The likeliest candidate's, with an interval that spans all that may be the true one."""
        rivals = self.plausible or [forms[0] for forms in self.families.values()]
        paces = [each.pace for each in rivals if each.pace.known]
        if not self.best.pace.known:
            return UNKNOWN
        low, high = np.min([each.low for each in paces]), np.max([each.high for each in paces])
        return self.best.pace._replace(low=float(low), high=float(high))

    def pace_of(self, candidate: Candidate) -> Estimate:
        """Unknown if it would rest on the turns of one that does not fit."""
        return candidate.pace if candidate.is_plausible or self.is_counted else UNKNOWN

    @property
    def logged_win_rate(self) -> Estimate:
        games = sum(self.log.outcomes.values())
        if not games:
            return UNKNOWN
        rate = self.log.wins / games
        return Estimate(rate, *estimates.wilson(rate, games, estimates.z_score()), games)

    def figures(self, shown: Sequence[Candidate]) -> Iterator[Figure]:
        if (won := self.logged_win_rate).known:
            yield Figure("Wins", True, won.count, won.value, [c.win_rate.value for c in shown])
        for at, column in enumerate(self.log.columns):
            logged, title = self.log.values[:, at], title_of(column)
            logged = logged[~np.isnan(logged)]
            option = int(np.bincount(logged.astype(int)).argmax()) if column.options else None
            if option is not None:
                title += f": {list(column.options.values())[option]}"
                logged = logged == option
            is_rate = option is not None or isinstance(column.measure, Chance)
            means = [self._mean(each, at, option) for each in shown]
            yield Figure(title, is_rate, len(logged), float(logged.mean()), means)

    def _mean(self, candidate: Candidate, column: int, option: int | None) -> float:
        """If the column has blanks, of games that ended as those did in which it is filled."""
        is_filled = ~np.isnan(self.log.values[:, column])
        total = 0.0
        for ending, places in self.log.endings.items():
            if games := int(is_filled[places].sum()):
                sample = self._field.candidates[candidate.place][ending.seats]
                values = sample.that(None if is_filled.all() else ending.won).values[:, [column]]
                if option is not None:
                    values = values[~np.isnan(values[:, 0])] == option
                total += games * float(means_of(values)[0])
        return total / int(is_filled.sum())


def _win_rate(summaries: Mapping[int, Summary], games: Mapping[int, int]) -> Estimate:
    """Every table size plays the same seeds, so their errors are taken to add up in full."""
    rates = [summaries[seats].estimate("win_rate") for seats in games]
    shares = [count / sum(games.values()) for count in games.values()]
    value, low, high = (
        min(math.fsum(share * rate[end] for share, rate in zip(shares, rates, strict=True)), 1.0)
        for end in range(3)
    )
    return Estimate(value, low, high, rates[0].count)
