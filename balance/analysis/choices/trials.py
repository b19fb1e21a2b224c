"""The scenarios of `choices`, played: what each loses against the one that leads its group."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from balance.analysis.choices.counts import Counts
from balance.analysis.choices.record import ChoicesDetails, Question, Tried, Way
from balance.analysis.comparison import Variant
from balance.analysis.criterion import Criterion
from balance.analysis.estimates import Estimate
from balance.analysis.played import Played
from balance.analysis.summary import Summary

_SMALL = 0.04
"""Of one game's standard deviation: 2 points, of a win rate near a half."""


@dataclass(frozen=True, eq=False)
class Trial:
    tried: Tried
    variant: Variant

    @functools.cached_property
    def loss(self) -> Estimate:
        """Against its group's first, turned so that a positive one is for the worse."""
        return turned(self.variant.change(), -self.variant.criterion.sign)

    @property
    def gain(self) -> Estimate:
        return turned(self.loss, -1)

    @property
    def level(self) -> Estimate:
        return self.variant.level()


def turned(estimate: Estimate, sign: int) -> Estimate:
    if sign > 0:
        return estimate
    return Estimate(0.0 - estimate.value, 0.0 - estimate.high, 0.0 - estimate.low, estimate.count)


@dataclass(frozen=True, eq=False)
class Trials:
    played: Played

    @property
    def details(self) -> ChoicesDetails:
        assert isinstance(self.played.plan.details, ChoicesDetails)
        return self.played.plan.details

    @property
    def summary(self) -> Summary:
        return self.played.summaries[0]

    @property
    def criterion(self) -> Criterion:
        return self.played.variants[0].criterion

    @functools.cached_property
    def all(self) -> list[Trial]:
        """Less those that could not be played.

        The intervals of written players all hold together. A learned player's rest on just a few
        trainings, and would be too wide to use, so they hold together with those of their kind.
        """
        found = [(e.role, e) for e in self.played.variants.values() if isinstance(e.role, Tried)]
        kinds = Counter((own.question, own.way) for own, each in found if each.summary.trainings)
        return [
            Trial(own, replace(each, comparisons=kinds[own.question, own.way]))
            if each.summary.trainings
            else Trial(own, each)
            for own, each in found
        ]

    def each(
        self, question: Question, way: Way, decision: str | None = None, option: str | None = None
    ) -> Iterator[Trial]:
        for trial in self.all:
            own = trial.tried
            is_about = decision in (None, own.decision) and option in (None, own.option)
            if (own.question, own.way) == (question, way) and is_about:
                yield trial

    def one(self, question: Question, way: Way, decision: str, option: str = "") -> Trial | None:
        return next(self.each(question, way, decision, option), None)

    def has_failed(self, tried: Tried) -> bool:
        entries = self.played.plan.entries
        return any(entries[at].details == tried for at in self.played.unplayable)

    def counts(self, summary: Summary | None = None) -> list[Counts]:
        """Of a scenario that leads a group; by default, the baseline."""
        own = summary or self.summary
        return [Counts.of(each, own.tally.cells, own.games) for each in self.details.decisions]

    @functools.cached_property
    def spread(self) -> float:
        """Of one game's result, where it varies most."""
        return max(map(self._spread, self.all))

    def _spread(self, trial: Trial) -> float:
        level, summary, name = trial.level, trial.variant.summary, self.criterion.name
        if not level.known:
            return 0.0
        if self.criterion.is_rate:
            return math.sqrt(level.value * (1 - level.value))
        if name not in summary.schema.positions:
            return abs(level.value) / 2
        sums = summary.sums(name)
        return summary.statistic(name).scale * math.sqrt(sums.variance * sums.p)

    @property
    def small(self) -> float:
        """A change that no player would notice is less than this."""
        return _SMALL * self.spread

    def is_real(self, change: Estimate) -> bool:
        """Surely above zero, and large enough to be worth a sentence."""
        return change.low > 0 and change.value > self.small / 2

    def is_nothing(self, change: Estimate) -> bool:
        return -self.small < change.low <= 0 <= change.high < self.small
