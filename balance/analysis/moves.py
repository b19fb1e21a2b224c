"""What moved between two runs of one command: each scenario against its earlier self."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from balance.analysis.comparison import Variant, main_statistics
from balance.analysis.criterion import WIN_RATE, Basis, Criterion, outcomes_differ
from balance.analysis.estimates import UNKNOWN, Estimate, unpaired_difference
from balance.analysis.figures import Derived
from balance.analysis.judging import could_be_goals, criteria
from balance.analysis.plans import BEST
from balance.analysis.played import Played
from balance.analysis.summary import Summary
from balance.engine.schema import Statistic
from balance.running.kept import paired


class Figure(NamedTuple):
    statistic: Statistic
    before: Estimate
    now: Estimate
    change: Estimate
    """Unknown if the two could not be paired, unless it was asked for."""
    was_rate: bool


@dataclass(frozen=True)
class Move:
    """One scenario that both runs have."""

    label: str
    before: Summary
    now: Summary
    pair: Variant | None
    """The main figures now against those before, on the games that both runs kept."""
    criterion: Criterion
    """What this run judges it by."""

    @property
    def is_same(self) -> bool:
        """Whether each game had the same main figures, and those asked for are as they were."""
        return self.pair is not None and self.pair.is_same and not self._chosen_moved()

    def _chosen_moved(self) -> bool:
        if self.before.games != self.now.games:
            return False
        names = [each.name for each in self.now.chosen if self.before.has(each.name)]
        before, now = ([run.estimate(n).value for n in names] for run in (self.before, self.now))
        return not np.array_equal(before, now, equal_nan=True)

    def figure(self, name: str) -> Figure:
        """One that either run has."""
        if pair := self.pair:
            old, new = _statistic(pair.baseline, name), _statistic(pair.summary, name)
            if old and new and _kind(old) == _kind(new) and not isinstance(new, Derived):
                both = pair.baseline.estimate(name), pair.summary.estimate(name)
                return Figure(new, *both, pair.difference(name), old.is_rate)
        old, new = _statistic(self.before, name), _statistic(self.now, name)
        before = self.before.estimate(name) if old else UNKNOWN
        now = self.now.estimate(name) if new else UNKNOWN
        change = UNKNOWN
        if old and new and _kind(old) == _kind(new):
            if new in self.now.chosen or (name == self.criterion.name and self.pair):
                change = unpaired_difference(now, before)
        was_rate = (old or self.now.statistic(name)).is_rate
        return Figure(new or self.before.statistic(name), before, now, change, was_rate)

    def figures(self) -> list[Figure]:
        """Those asked for, the win rates, any ties and timeouts, the length and the headlines."""
        both = (self.now, self.before)
        main = list(dict.fromkeys(each.name for run in both for each in main_statistics(run)))
        seats = [name for name in main if name.startswith("win_rate_by_seat.")]
        wins = [] if all(run.scenario.game.competitive for run in both) else [WIN_RATE]
        rare = [f"{o}_rate" for o in ("tie", "timeout") if any(r.outcome_count(o) for r in both)]
        asked = [each.name for each in self.now.chosen]
        if self.criterion.is_measure and self.now.has(self.criterion.name):
            asked.insert(0, self.criterion.name)
            if not outcomes_differ(both):
                idle = {*wins, *seats, "tie_rate"}
                wins, seats = [], []
                rare, main = ([name for name in own if name not in idle] for own in (rare, main))
        return [self.figure(name) for name in dict.fromkeys([*asked, *wins, *seats, *rare, *main])]

    def others(self) -> list[str]:
        """The measures of both runs whose totals differ."""
        if self.before.games != self.now.games:
            return []
        shared = [s for s in self.now.schema.statistics if s.name in self.before.schema.positions]
        differing = (s for s in shared if self.before.sums(s.name) != self.now.sums(s.name))
        return list(dict.fromkeys(each.family for each in differing))


def _statistic(summary: Summary, name: str) -> Statistic | None:
    return summary.statistic(name) if summary.has(name) else None


def _kind(statistic: Statistic) -> tuple[bool, type]:
    """Figures of one name are compared only if this is the same too."""
    return statistic.is_rate, type(statistic.measure)


@dataclass(frozen=True)
class Moved:
    """All that differs from the last run that gave an answer."""

    files: Sequence[str]
    settings: Sequence[str] = ()
    """Each change in a few words."""
    facts: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Those parts of the answer that are no estimates: each before and now."""
    moves: Sequence[Move] = ()
    added: Sequence[str] = ()
    """The labels of scenarios that only this run has a figure for."""
    gone: Sequence[str] = ()


def places_in(played: Played) -> dict[str, int]:
    """Each scenario's position, under the name by which another run would know it."""
    return {
        f"{each.label} ({each.group})" if each.group else each.label: at
        for at, each in played.variants.items()
        if played.plan.kind != "tune" or each.is_baseline or each.label == BEST
    }


def moves_between(before: Played, now: Played) -> list[Move]:
    """In the order of `now`. The intervals of those that moved are made to hold together."""
    earlier = places_in(before)
    may_guess = bool(could_be_goals([*now.summaries.values(), *before.summaries.values()]))
    judged = criteria(now.plan, now.summaries, now.totals.schedule.baselines, may_guess)
    moves = [
        Move(
            label,
            before.summaries[was],
            now.summaries[at],
            _pair(before, was, now, at, judged[at]),
            judged[at],
        )
        for label, at in places_in(now).items()
        if (was := earlier.get(label)) is not None
    ]
    count = max(sum(not each.is_same for each in moves), 1)
    return [
        dataclasses.replace(
            each, pair=each.pair and dataclasses.replace(each.pair, comparisons=count)
        )
        for each in moves
    ]


def _pair(before: Played, was: int, now: Played, at: int, own: Criterion) -> Variant | None:
    old, new = before.summaries[was], now.summaries[at]
    is_competitive = new.scenario.game.competitive
    if old.seed != new.seed or old.scenario.game.competitive != is_competitive:
        return None
    if not (before.totals.kept and now.totals.kept):
        return None
    kept = before.totals.kept[was], now.totals.kept[at]
    if (pair := paired(*kept)) is None:
        return None
    baseline, summary = (
        Summary(dataclasses.replace(whole.scenario, schema=part.schema), whole.seed, tally)
        for whole, part, tally in zip((old, new), kept, (pair.before, pair.now), strict=True)
    )
    is_same = pair.is_same and _have_same_figures(baseline, summary)
    if is_same and summary.games < old.games == new.games:  # those not kept may yet differ
        is_same = all(old.sums(name) == new.sums(name) for name in summary.schema.positions)
    # Its own earlier self played by the same strategy, so only against rivals is it "stronger".
    is_kept = own.is_measure or (own.basis is Basis.STRENGTH and is_competitive)
    was_had, has = (_statistic(each, own.name) for each in (baseline, summary))
    is_alike = has and (not was_had or _kind(was_had) == _kind(has))
    judged_by = own if is_kept and is_alike else None
    label = now.variants[at].label
    return Variant(label, {}, summary, baseline, is_same=is_same, judged_by=judged_by)


def _have_same_figures(first: Summary, second: Summary) -> bool:
    def described(summary: Summary) -> list[tuple[object, ...]]:
        return [(each.name, each.scale, *_kind(each)) for each in summary.schema.statistics]

    is_alike = described(first) == described(second)
    return is_alike and np.array_equal(first.tally.sums, second.tally.sums)
