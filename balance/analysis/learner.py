"""How a learned player did against each written strategy, on games that it had never seen."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from balance.analysis.comparison import Variant
from balance.analysis.criterion import WIN_RATE, Criterion
from balance.analysis.estimates import Estimate
from balance.analysis.league import EVEN, matchup_name
from balance.analysis.plans import LearnDetails
from balance.analysis.played import Played
from balance.analysis.summary import Summary
from balance.engine.rotation import MATCHUP_GOAL, ROTATED


@dataclass(frozen=True)
class Meeting:
    """With one strategy."""

    name: str
    score: Estimate
    """The share that the learned player takes, where a half is level. Alone, for a goal: `lead`."""
    own: Estimate
    """That strategy's own win rate, share or goal."""
    lead: Estimate
    """The learned player's over it, turned so that more is better."""
    timeouts: float = 0.0
    """The share of their games together that were cut off, and count for neither."""

    @property
    def direction(self) -> int:
        return (self.lead.low > 0) - (self.lead.high < 0)

    @property
    def verdict(self) -> str:
        return {1: "ahead", 0: "not clearly apart", -1: "behind"}[self.direction]


@dataclass(frozen=True, eq=False)
class Learner:
    """The first scenario is the learned player's own, and each of the rest is one strategy's."""

    played: Played

    @property
    def details(self) -> LearnDetails:
        assert isinstance(self.played.plan.details, LearnDetails)
        return self.played.plan.details

    @property
    def summary(self) -> Summary:
        return self.played.summaries[0]

    @property
    def has_rivals(self) -> bool:
        return self.summary.has(ROTATED.name)

    @property
    def parties(self) -> int:
        """How many seats or teams play against each other."""
        scenario = self.summary.scenario
        return (
            scenario.seats - sum(len(each) - 1 for each in scenario.teams) if self.has_rivals else 1
        )

    @property
    def usual_rival(self) -> str:
        """The strategy against which `wins` and `level` were found."""
        own, *others = (each.label for each in self.summary.scenario.players)
        return next((each for each in others if each != own), own)

    @property
    def goal(self) -> str:
        """Empty if it plays to win."""
        return "" if self.played.plan.goal == WIN_RATE else self.played.plan.goal

    @property
    def criterion(self) -> Criterion:
        return self.played.variants[0].criterion

    @property
    def wins(self) -> Estimate:
        """Among rivals, from every seat in turn."""
        return self.summary.estimate(ROTATED.name if self.has_rivals else WIN_RATE)

    @property
    def level(self) -> Estimate:
        return self.criterion.estimate(self.summary)

    @functools.cached_property
    def meetings(self) -> list[Meeting]:
        _, *others = self.played.variants.values()
        return [self._at_table(each) if self.has_rivals else self._apart(each) for each in others]

    @property
    def start(self) -> Meeting:
        return next(each for each in self.meetings if each.name == self.details.start)

    @property
    def has_improved(self) -> bool:
        return self.start.direction > 0

    @property
    def timeouts(self) -> float:
        """Its share of games cut off: among rivals, when it plays itself."""
        return self.played.summaries[int(self.has_rivals)].estimate("timeout_rate").value

    def _apart(self, variant: Variant) -> Meeting:
        name = self.criterion.name
        lead = _line(variant.difference(name), -self.criterion.sign)
        score = lead if self.goal else _line(lead, EVEN, EVEN)
        return Meeting(variant.label, score, variant.summary.estimate(name), lead)

    def _at_table(self, variant: Variant) -> Meeting:
        summary = variant.summary
        share = summary.estimate(matchup_name(0, 1))
        timeouts = 1 - share.count / summary.games / summary.statistic(matchup_name(0, 1)).width
        if not self.goal:
            return Meeting(variant.label, share, _line(share, -1, 1), _line(share, 2, -1), timeouts)
        # One's gain may be the other's loss, so their margins are added.
        own, other = (summary.estimate(f"{MATCHUP_GOAL}.{pair}") for pair in ("1.2", "2.1"))
        lead = Estimate(
            own.value - other.value, own.low - other.high, own.high - other.low, own.count
        )
        return Meeting(variant.label, share, other, _line(lead, self.criterion.sign), timeouts)


def _line(estimate: Estimate, times: float, plus: float = 0.0) -> Estimate:
    value, *ends = (plus + times * each for each in estimate[:3])
    return Estimate(value, min(ends), max(ends), estimate.count)
