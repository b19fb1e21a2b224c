"""What a change does to rival strategies: two round robins on the same deals."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.league import League
from balance.analysis.verdicts import Conclusion, Verdict


def spread(strengths: Sequence[Estimate]) -> Estimate:
    """The strongest one's share less the weakest's, whichever they truly are."""
    if not all(each.known for each in strengths):
        return UNKNOWN
    values, lows, highs, counts = zip(*strengths, strict=True)
    least = max(max(lows) - min(highs), 0.0)
    return Estimate(max(values) - min(values), least, max(highs) - min(lows), min(counts))


def _ends(strengths: Sequence[Estimate]) -> list[tuple[int, int]]:
    """Each pair that could truly be the strongest and the weakest."""
    top, bottom = max(each.low for each in strengths), min(each.high for each in strengths)
    return [
        (best, worst)
        for best, worst in itertools.permutations(range(len(strengths)), 2)
        if strengths[best].high >= top and strengths[worst].low <= bottom
    ]


@dataclass(frozen=True, eq=False)
class Rivalry:
    before: League
    after: League
    is_same: bool = False

    @functools.cached_property
    def changes(self) -> list[Estimate]:
        """In each one's strength. The intervals are paired, and all hold together."""
        after = self.after
        if self.is_same:
            return [Estimate(0.0, 0.0, 0.0, each.count) for each in after.strengths]
        return [
            after.summary.difference(self.before.summary, each.name, after.comparisons)
            for each in after.statistics
        ]

    def moved(self, direction: int) -> list[int]:
        """Those that surely gained (1) or lost (-1), the furthest first."""
        sure = [
            at
            for at, each in enumerate(self.changes)
            if each.excludes_zero and each.value * direction > 0
        ]
        return sorted(sure, key=lambda at: -abs(self.changes[at].value))

    @functools.cached_property
    def closing(self) -> Estimate:
        """How much the spread shrank.

        It shrank by no less than the distance between its new ends did, and by no more than that
        between its old ends. Those distances are paired.
        """
        if self.is_same:
            return Estimate(0.0, 0.0, 0.0, self.after.summary.games)
        before, after = spread(self.before.strengths), spread(self.after.strengths)
        if not (before.known and after.known):
            return UNKNOWN
        moves = self.changes
        new, old = _ends(self.after.strengths), _ends(self.before.strengths)
        low = min(moves[worst].low - moves[best].high for best, worst in new)
        high = max(moves[worst].high - moves[best].low for best, worst in old)
        low, high = max(low, before.low - after.high), min(high, before.high - after.low)
        return Estimate(before.value - after.value, low, high, after.count)

    @functools.cached_property
    def evenness(self) -> Estimate:
        """The same, but for what could be owed to more ties and timeouts, which level anyone."""
        before, after = self.before.decided, self.after.decided
        if after >= before:
            return self.closing
        owed = spread(self.before.strengths).value * (1 - after / before)
        return self.closing._replace(low=self.closing.low - owed)

    @property
    def verdict(self) -> Verdict:
        if not self.evenness.known:
            return Verdict(Conclusion.CANNOT_TELL)
        if self.evenness.excludes_zero:
            return Verdict(Conclusion.MORE_EVEN if self.evenness.low > 0 else Conclusion.LESS_EVEN)
        if any(each.excludes_zero for each in self.changes):
            return Verdict(Conclusion.SHIFTED)
        return Verdict(Conclusion.NOT_SEEN_IN_RIVALS)
