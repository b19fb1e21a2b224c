"""Scenarios against their baselines: paired differences, and what they mean in words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.analysis import wording
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.summary import Summary

WIN_RATE = "win_rate"
_POWER = 2.0
"""Games that make a difference just visible show it half the time; twice as many, four in five."""
_SMALLEST_WORTH_SEEING = 0.001
_ENOUGH_TO_SAY_ALIKE = 200


@dataclass(frozen=True, eq=False)
class Variant:
    """One scenario of an experiment."""

    label: str
    changes: Mapping[str, Any]
    """Dotted keys, against the experiment's first scenario."""
    summary: Summary
    baseline: Summary
    """What it was paired with; its own summary if it is a baseline."""
    across: Mapping[str, Any] = field(default_factory=dict)
    """The `--across` values that it shares with its baseline."""
    is_same: bool = False
    """Whether it is its baseline, or a copy of it."""
    comparisons: int = 1
    """How many intervals of the experiment are made to hold together."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """A sweep's `point`; `impact`'s `key`, `name`, `step` and `instead_of`; a ladder's `rung`."""

    @property
    def is_baseline(self) -> bool:
        return self.summary is self.baseline

    @property
    def group(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.across.items())

    @property
    def unwinnable(self) -> str | None:
        return self.summary.scenario.settings.unwinnable()

    def difference(self, name: str = WIN_RATE) -> Estimate:
        if not self.is_same:
            return self.summary.difference(self.baseline, name, self.comparisons)
        own = self.summary.estimate(name)
        return Estimate(0.0, 0.0, 0.0, own.count) if own.known else UNKNOWN

    def effect(self) -> Estimate:
        """What the verdict rests on: the change in win rate or, if competitive, in fairness."""
        if self.is_same or not self._judges_fairness:
            return self.difference()
        return _fairness_gained(self)

    @property
    def _judges_fairness(self) -> bool:
        return self.summary.scenario.game.competitive and not self.details.get("rung")

    @property
    def direction(self) -> int:
        """1 if surely easier or fairer, -1 if surely harder or less fair, and otherwise 0."""
        effect = self.effect()
        return (effect.low > 0) - (effect.high < 0)

    @property
    def verdict(self) -> str:
        if self.is_same:
            return "baseline" if self.is_baseline else "the same game"
        if self._judges_fairness:
            words = {1: "fairer", -1: "less fair"}
        elif self.details.get("rung"):
            words = {1: "stronger", -1: "weaker"}
        else:
            words = {1: "easier", -1: "harder"}
        return words.get(self.direction) or self._undecided()

    def _undecided(self) -> str:
        effect, seen = self.effect(), "no difference seen" + " in fairness" * self._judges_fairness
        if self._ends_alike():
            return f"{seen}; it did not change who won in any game"
        if max(-effect.low, effect.high) < _SMALLEST_WORTH_SEEING:
            return f"{seen}; any there is, is under 0.1 points"
        size = max(abs(effect.value), _SMALLEST_WORTH_SEEING)
        factor = max(_POWER * (effect.half_width / size) ** 2, _POWER)
        more = wording.roughly(self.summary.games * (factor - 1))
        return f"{seen}; about {more} more games would tell"

    def _ends_alike(self) -> bool:
        """Whether every game that one won, the other won too; if competitive, by the same seat."""
        summary, baseline = self.summary, self.baseline
        names = [WIN_RATE, *(each.name for each in summary.family("win_rate_by_seat"))]
        return summary.games >= _ENOUGH_TO_SAY_ALIKE and all(
            name in baseline.schema.positions
            and summary.sums(name).x == baseline.sums(name).x == summary.cross(name)[0]
            for name in names
        )


def seat_gap(summary: Summary, comparisons: int = 1) -> tuple[Estimate, tuple[str, str]]:
    """The best seat's win rate less the worst's, and the names of those two statistics."""
    names = [each.name for each in summary.family("win_rate_by_seat")]
    rates = {name: summary.estimate(name, comparisons) for name in names}
    order = sorted(names, key=lambda name: rates[name].value)
    best, worst = rates[order[-1]], rates[order[0]]
    gap = Estimate(
        best.value - worst.value, best.low - worst.high, best.high - worst.low, best.count
    )
    return gap, (order[-1], order[0])


def _fairness_gained(variant: Variant) -> Estimate:
    """How much the gap between seats shrank. Pairing helps only if the same seats make the gap."""
    before, seats_before = seat_gap(variant.baseline, variant.comparisons)
    after, seats = seat_gap(variant.summary, variant.comparisons)
    if seats == seats_before and before.low > 0 and after.low > 0:
        margin = sum(variant.difference(seat).half_width for seat in seats)
    else:
        margin = before.half_width + after.half_width
    gained = before.value - after.value
    return Estimate(gained, gained - margin, gained + margin, after.count)


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of `compare`, `sweep`, `impact` or `ladder`."""

    kind: str
    variants: Sequence[Variant]
    """The baseline first. With `--across`, each group in turn, led by its own baseline."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """In a sweep, `axes`: each key with its values. In `impact`, perhaps `swap`."""

    @property
    def groups(self) -> dict[str, list[Variant]]:
        """The variants under each set of `--across` values; one group, `""`, without."""
        found: dict[str, list[Variant]] = {}
        for variant in self.variants:
            found.setdefault(variant.group, []).append(variant)
        return found

    def disagreements(self) -> list[str]:
        """A sentence for each change whose verdict is not the same in all the groups."""
        by_label: dict[str, list[Variant]] = {}
        for variant in self.variants:
            if not variant.is_same and not variant.unwinnable:
                by_label.setdefault(variant.label, []).append(variant)
        return [
            f"'{label}' depends on who plays, or how: "
            + "; ".join(f"{each.verdict.partition(';')[0]} with {each.group}" for each in variants)
            + "."
            for label, variants in by_label.items()
            if _disagree(variants)
        ]


def _disagree(variants: Sequence[Variant]) -> bool:
    """Different verdicts, with intervals that do not overlap."""
    return any(
        first.direction
        and second.direction != first.direction
        and (first.effect().low > second.effect().high or first.effect().high < second.effect().low)
        for first in variants
        for second in variants
    )
