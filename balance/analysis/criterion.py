"""What a scenario is judged by. Reports ask this, and do not assume the win rate."""

from __future__ import annotations

import enum
import math
from collections.abc import Iterable
from dataclasses import dataclass

from balance.analysis import naming, wording
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.summary import Summary
from balance.analysis.verdicts import Conclusion, Verdict

WIN_RATE = "win_rate"


class Basis(enum.Enum):
    DIFFICULTY = enum.auto()
    """The players' win rate against the game."""
    FAIRNESS = enum.auto()
    """The gap between the seats. The figure that is shown with it is the first seat's win rate."""
    STRENGTH = enum.auto()
    """A win rate that belongs to one strategy."""
    GOAL = enum.auto()
    """A measure that the game or the user named."""
    FIGURE = enum.auto()
    """One that nobody named, so that neither way is known to be the better."""


_CONCLUSIONS = {
    Basis.DIFFICULTY: (Conclusion.EASIER, Conclusion.HARDER),
    Basis.FAIRNESS: (Conclusion.FAIRER, Conclusion.LESS_FAIR),
    Basis.STRENGTH: (Conclusion.STRONGER, Conclusion.WEAKER),
    Basis.GOAL: (Conclusion.HIGHER, Conclusion.LOWER),
    Basis.FIGURE: (Conclusion.HIGHER, Conclusion.LOWER),
}


@dataclass(frozen=True)
class Criterion:
    basis: Basis
    name: str
    """Of the statistic."""
    title: str
    """For a heading: `Win rate`, `Victory points, Seat 2`."""
    noun: str
    """For the middle of a sentence: `the win rate`, `Seat 2's “Victory points”`."""
    is_rate: bool = True
    is_low: bool = False
    """Whether less is better."""

    @staticmethod
    def of(summary: Summary, name: str, basis: Basis, is_low: bool = False) -> Criterion:
        """By any statistic that `summary` has."""
        statistic = summary.statistic(name)
        title = naming.statistic_title(statistic)
        if name == WIN_RATE and not summary.scenario.game.competitive:
            title, noun = "Win rate", "the win rate"
        elif name == WIN_RATE or statistic.family == "win_rate_by_seat":
            title = noun = f"{statistic.label or 'Seat 1'}'s win rate"
        elif statistic.measure.axis == "seat" and statistic.label:
            noun = f"{statistic.label}'s “{statistic.title}”"
        else:
            noun = f"“{title}”"
        return Criterion(basis, name, title, noun, statistic.is_rate, is_low)

    @staticmethod
    def usual(summary: Summary, is_rung: bool = False) -> Criterion:
        """For a game that is played to win."""
        basis = Basis.FAIRNESS if summary.scenario.game.competitive else Basis.DIFFICULTY
        return Criterion.of(summary, WIN_RATE, Basis.STRENGTH if is_rung else basis)

    @property
    def is_measure(self) -> bool:
        """Whether its verdicts are `higher` and `lower`."""
        return self.basis in (Basis.GOAL, Basis.FIGURE)

    @property
    def is_usual(self) -> bool:
        return self.name == WIN_RATE and not self.is_measure

    @property
    def sign(self) -> int:
        return -1 if self.is_low else 1

    @property
    def better(self) -> str | None:
        """`higher` or `lower`; None if nobody has said."""
        if self.basis is Basis.FIGURE:
            return None
        return "lower" if self.is_low else "higher"

    def estimate(self, summary: Summary, comparisons: int = 1) -> Estimate:
        """Unknown if this scenario has no such figure, as for a seat that is empty."""
        return summary.estimate(self.name, comparisons) if summary.has(self.name) else UNKNOWN

    def wins(self, summary: Summary) -> Criterion:
        """The win rate of whoever has this figure: the players, the first seat, or its own seat."""
        if summary.has(self.name) and (statistic := summary.statistic(self.name)).label:
            for each in summary.family("win_rate_by_seat"):
                if each.label == statistic.label:
                    return Criterion.of(summary, each.name, Basis.STRENGTH)
        return Criterion.usual(summary)

    def verdict(self, direction: int) -> Verdict:
        """On an effect that is surely above zero (1), or surely below (-1)."""
        up, down = _CONCLUSIONS[self.basis]
        merit = ""
        if self.is_low:
            merit = "worse" if direction > 0 else "better"
        return Verdict(up if direction > 0 else down, merit=merit)

    def spoken(self, value: float) -> str:
        return wording.spoken(value, self.is_rate)

    def amount(self, change: float) -> str:
        """The size of a change, for a sentence: `21 points` of a rate, and otherwise `2.4`."""
        return wording.points(change) if self.is_rate else wording.spoken(abs(change), False)

    def size(self, summary: Summary) -> float:
        """What a percentage of it is a share of.

        A mean may be near zero though no game is, as a payout's is. Its spread then stands in.
        """
        if self.is_rate:
            return 1.0
        found = self.estimate(summary)
        if not found.known:
            return 0.0
        if self.name not in summary.schema.positions:
            return abs(found.value)
        sums, scale = summary.sums(self.name), summary.statistic(self.name).scale
        return max(abs(found.value), scale * math.sqrt(sums.variance * sums.games))


def outcomes_differ(summaries: Iterable[Summary]) -> bool:
    """Whether, timeouts aside, these games did not all end in the same way."""
    endings = set()
    for summary in summaries:
        seats = [each.name for each in summary.family("win_rate_by_seat")]
        rates = [*seats, "tie_rate"] if seats else [WIN_RATE, "loss_rate", "tie_rate"]
        endings |= {name for name in rates if summary.sums(name).x}
    return len(endings) > 1
