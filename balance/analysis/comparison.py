"""Scenarios against their baselines: paired differences, and what they mean in words."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.analysis import naming
from balance.analysis.estimates import UNKNOWN, Estimate, unpaired_difference
from balance.analysis.plans import Details, GridPoint, Kind, Role, Rung, Step
from balance.analysis.summary import Summary
from balance.analysis.unplayable import Unplayable
from balance.analysis.verdicts import Conclusion, Doubt, Verdict
from balance.engine.schema import Statistic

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
    role: Role | None = None
    name: str = ""
    """What a report calls it: by default, its label."""
    words: Sequence[str] = ()
    """How it differs from its baseline; and a baseline, from the game as it comes."""
    setting_names: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.name or self.label)

    @property
    def is_baseline(self) -> bool:
        return self.summary is self.baseline

    @property
    def group(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.across.items())

    @property
    def group_name(self) -> str:
        """`2 players`, to follow "with"."""
        return naming.values_in_words(self.across, self.setting_names)

    @property
    def point(self) -> Mapping[str, Any]:
        """Its place in a sweep's grid; empty if it has none."""
        return self.role.point if isinstance(self.role, GridPoint) else {}

    @property
    def step(self) -> Step:
        """What one of `impact`'s variants moves."""
        assert isinstance(self.role, Step)
        return self.role

    @property
    def unwinnable(self) -> str | None:
        return self.summary.scenario.unwinnable

    def difference(self, name: str = WIN_RATE) -> Estimate:
        if not self.is_same:
            return self.summary.difference(self.baseline, name, self.comparisons)
        own = self.summary.estimate(name)
        return Estimate(0.0, 0.0, 0.0, own.count) if own.known else UNKNOWN

    def effect(self) -> Estimate:
        """What the verdict rests on: the change in win rate or, if competitive, in fairness."""
        if self.is_same or not self.judges_fairness:
            return self.difference()
        return _fairness_gained(self)

    def differs_from(self, other: Variant) -> bool:
        """Whether the intervals of their effects lie apart."""
        own, others = self.effect(), other.effect()
        return own.low > others.high or own.high < others.low

    @property
    def judges_fairness(self) -> bool:
        return self.summary.scenario.game.competitive and not isinstance(self.role, Rung)

    @property
    def direction(self) -> int:
        """1 if surely easier or fairer, -1 if surely harder or less fair, and otherwise 0."""
        effect = self.effect()
        return (effect.low > 0) - (effect.high < 0)

    @property
    def verdict(self) -> Verdict:
        """What the games showed."""
        if self.is_same:
            return Verdict(Conclusion.BASELINE if self.is_baseline else Conclusion.SAME)
        if not self.direction:
            return self._undecided()
        if self.judges_fairness:
            up, down = Conclusion.FAIRER, Conclusion.LESS_FAIR
        elif isinstance(self.role, Rung):
            up, down = Conclusion.STRONGER, Conclusion.WEAKER
        else:
            up, down = Conclusion.EASIER, Conclusion.HARDER
        return Verdict(up if self.direction > 0 else down)

    @property
    def verdict_for_table(self) -> Verdict:
        """The same, unless the settings alone show that the variant cannot be won."""
        if self.unwinnable and not self.is_baseline:
            return Verdict(Conclusion.UNWINNABLE)
        return self.verdict

    def _undecided(self) -> Verdict:
        effect = self.effect()
        unseen = Conclusion.NOT_SEEN_IN_FAIRNESS if self.judges_fairness else Conclusion.NOT_SEEN
        if self._ends_alike():
            return Verdict(unseen, Doubt.ENDS_ALIKE)
        if max(-effect.low, effect.high) < _SMALLEST_WORTH_SEEING:
            return Verdict(unseen, Doubt.NEGLIGIBLE)
        size = max(abs(effect.value), _SMALLEST_WORTH_SEEING)
        factor = max(_POWER * (effect.half_width / size) ** 2, _POWER)
        return Verdict(unseen, Doubt.TOO_FEW_GAMES, self.summary.games * (factor - 1))

    def _ends_alike(self) -> bool:
        """Whether every game that one won, the other won too; if competitive, by the same seat."""
        summary, baseline = self.summary, self.baseline
        names = [WIN_RATE, *(each.name for each in summary.family("win_rate_by_seat"))]
        return summary.games >= _ENOUGH_TO_SAY_ALIKE and all(
            baseline.has(name)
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
class Compared:
    """The scenarios of `compare`, `sweep`, `impact` or `ladder`, each against its baseline."""

    kind: Kind
    variants: Sequence[Variant]
    """The baseline first. With `--across`, each group in turn, led by its own baseline."""
    details: Details | None = None
    unplayable: Sequence[Unplayable] = ()
    """Those that failed, which are not among `variants`."""

    @property
    def groups(self) -> dict[str, list[Variant]]:
        """The variants under each set of `--across` values; one group, `""`, without."""
        found: dict[str, list[Variant]] = {}
        for variant in self.variants:
            found.setdefault(variant.group, []).append(variant)
        return found

    @property
    def in_each_group(self) -> list[list[Variant]]:
        """Each change that can be won, as it was played in every group."""
        by_label: dict[str, list[Variant]] = {}
        for variant in self.variants:
            if not variant.is_baseline and not variant.unwinnable:
                by_label.setdefault(variant.label, []).append(variant)
        return list(by_label.values())

    def disagreements(self) -> list[str]:
        """A sentence for each change whose verdict is not the same in all the groups."""
        return [
            f"“{variants[0].name}” depends on who plays, or how: "
            + "; ".join(f"{each.verdict.brief} with {each.group_name}" for each in variants)
            + "."
            for variants in self.in_each_group
            if disagree(variants)
        ]


def disagree(variants: Sequence[Variant]) -> bool:
    """Different verdicts, with effects that surely differ."""
    return any(a.direction != b.direction for a, b in pairs_apart(variants))


def differ_in_size(variants: Sequence[Variant]) -> bool:
    """The same verdict, but effects that surely differ."""
    return bool(pairs_apart(variants)) and not disagree(variants)


def pairs_apart(variants: Sequence[Variant]) -> list[tuple[Variant, Variant]]:
    """Those whose effects surely differ. Among many pairs, their intervals must not even touch."""
    played = [each for each in variants if not each.is_same]
    if len(played) == 2:
        gap = unpaired_difference(played[0].effect(), played[1].effect())
        return [(played[0], played[1])] if gap.excludes_zero else []
    return [(a, b) for a, b in itertools.combinations(played, 2) if a.differs_from(b)]


def main_statistics(summary: Summary) -> list[Statistic]:
    """Those beside the win rate that a table of variants shows."""
    chosen = [each for each in summary.chosen if each.name != WIN_RATE]
    return chosen + [
        each
        for each in summary.schema.statistics
        if each not in chosen
        and (
            each.name in ("turns", "minutes")
            or each.family == "win_rate_by_seat"
            or (each.measure.headline and not each.label)
        )
    ]


def fairness(variant: Variant) -> dict[str, float]:
    """What "fairer" and "less fair" rest on; a game that always ties is fair too."""
    if not variant.summary.scenario.game.competitive:
        return {}
    gap, ties = seat_gap(variant.summary)[0], variant.summary.estimate("tie_rate")
    return {"seat_gap": gap.value, "tie_rate": ties.value}
