"""Scenarios against their baselines: paired differences, and what they mean in words."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from balance.analysis import naming
from balance.analysis.criterion import WIN_RATE, Basis, Criterion
from balance.analysis.estimates import UNKNOWN, Estimate, unpaired_difference
from balance.analysis.fairness import Gain, gained
from balance.analysis.figures import is_gap
from balance.analysis.plans import Details, GridPoint, Kind, Role, Rung, Step
from balance.analysis.rivalry import Rivalry
from balance.analysis.standings import BY_ORDER, BY_SEAT
from balance.analysis.summary import Summary
from balance.analysis.unplayable import Unplayable
from balance.analysis.verdicts import Conclusion, Doubt, Verdict
from balance.engine.schema import Statistic

_POWER = 2.0
"""Games that make a difference just visible show it half the time; twice as many, four in five."""
_SMALLEST_WORTH_SEEING = 0.001
_ENOUGH_TO_SAY_ALIKE = 200
_BLURRED = 3.15
"""One time in 100, four trainings that play alike make a 95% interval this many times as wide as
luck does: Student's t over z, times the root of chi-squared over its 3 degrees of freedom."""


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
    judged_by: Criterion | None = None
    """By default, what is usual for its game and its role."""
    rivalry: Rivalry | None = None
    """What it does to rival strategies. If any were played, its verdict rests on that."""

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
        """Why it is set apart. One that is judged by a measure has a figure all the same."""
        return None if self.criterion.is_measure else self.summary.scenario.unwinnable

    def difference(self, name: str = WIN_RATE) -> Estimate:
        if not self.is_same:
            return self.summary.difference(self.baseline, name, self.comparisons)
        own = self.summary.estimate(name)
        return Estimate(0.0, 0.0, 0.0, own.count) if own.known else UNKNOWN

    @functools.cached_property
    def criterion(self) -> Criterion:
        return self.judged_by or Criterion.usual(self.summary, isinstance(self.role, Rung))

    def level(self) -> Estimate:
        """The figure that it is judged by."""
        return self.criterion.estimate(self.summary)

    def change(self) -> Estimate:
        """That, less its baseline's."""
        name = self.criterion.name
        return self.difference(name) if self.summary.has(name) else UNKNOWN

    def merit(self) -> float:
        """For ranking: greater is better, and one with no figure is the least."""
        level = self.level()
        return self.criterion.sign * level.value if level.known else -math.inf

    def effect_size(self) -> float:
        effect = self.effect()
        return abs(effect.value) if effect.known else 0.0

    def effect(self) -> Estimate:
        """What the verdict rests on: the change in that figure, or what is gained in fairness."""
        if self.rivalry:
            return self.rivalry.evenness
        if self.is_same or not self.judges_fairness:
            return self.change()
        return self.gain.estimate

    @functools.cached_property
    def gain(self) -> Gain:
        """In fairness, if the game is competitive."""
        return gained(self.summary, self.baseline, self.comparisons)

    def differs_from(self, other: Variant) -> bool:
        """Whether the intervals of their effects lie apart."""
        own, others = self.effect(), other.effect()
        return own.low > others.high or own.high < others.low

    @property
    def judges_fairness(self) -> bool:
        return self.criterion.basis is Basis.FAIRNESS

    @property
    def direction(self) -> int:
        """1 if surely easier, fairer, stronger or higher; -1 if surely the opposite; or else 0."""
        effect = self.effect()
        return (effect.low > 0) - (effect.high < 0)

    @property
    def verdict(self) -> Verdict:
        """What the games showed."""
        if self.is_same:
            return Verdict(Conclusion.BASELINE if self.is_baseline else Conclusion.SAME)
        if self.rivalry:
            return self.rivalry.verdict
        return self.criterion.verdict(self.direction) if self.direction else self._undecided()

    @property
    def verdict_for_table(self) -> Verdict:
        """The same, unless the settings alone show that the variant cannot be won."""
        if self.unwinnable and not self.is_baseline:
            return Verdict(Conclusion.UNWINNABLE)
        return self.verdict

    def _undecided(self) -> Verdict:
        effect = self.effect()
        unseen = Conclusion.NOT_SEEN_IN_FAIRNESS if self.judges_fairness else Conclusion.NOT_SEEN
        if self.judges_fairness and not effect.known:
            return Verdict(unseen, Doubt.NONE_DECIDED)
        if self.judges_fairness and self.gain.despite:
            return Verdict(Conclusion.MIXED)
        if self.judges_fairness and self.gain.is_by_ties:
            return Verdict(unseen, Doubt.BY_TIES)
        if not effect.known:
            return Verdict(Conclusion.CANNOT_TELL, Doubt.UNMEASURED)
        if self.criterion.is_measure and self._measures_alike():
            return Verdict(unseen, Doubt.MEASURES_ALIKE)
        if not self.criterion.is_measure and self._ends_alike():
            return Verdict(unseen, Doubt.ENDS_ALIKE)
        if math.isnan(effect.half_width):
            return Verdict(Conclusion.CANNOT_TELL, Doubt.TOO_FEW_VALUES)
        if self.criterion.name not in self.summary.schema.positions:
            return Verdict(unseen)  # a median's interval does not narrow steadily
        scale = max(map(self.criterion.size, (self.baseline, self.summary)))
        smallest = _SMALLEST_WORTH_SEEING * scale
        if max(-effect.low, effect.high) < smallest:
            negligible = Doubt.NEGLIGIBLE if self.criterion.is_rate else Doubt.NEGLIGIBLE_SHARE
            return Verdict(unseen, negligible)
        size = max(abs(effect.value), smallest)
        if not size:  # it was 0 whenever it came up
            return Verdict(unseen)
        if self._is_blurred_by_trainings():
            return Verdict(unseen, Doubt.TRAININGS_DIFFER)
        factor = max(_POWER * (effect.half_width / size) ** 2, _POWER)
        return Verdict(unseen, Doubt.TOO_FEW_GAMES, self.summary.games * (factor - 1))

    def _is_blurred_by_trainings(self) -> bool:
        """Whether they, and not the luck of the games, set the interval's width."""
        summary, baseline = self.summary.by_luck_alone, self.baseline.by_luck_alone
        alone = replace(self, comparisons=1)
        by_luck = replace(alone, summary=summary, baseline=baseline).effect().half_width
        return alone.effect().half_width > _BLURRED * by_luck

    def _measures_alike(self) -> bool:
        """Whether each game gave both the same figure, or neither any."""
        summary, baseline, name = self.summary, self.baseline, self.criterion.name
        if name not in summary.schema.positions or summary.games < _ENOUGH_TO_SAY_ALIKE:
            return False
        sums, (both_values, _, _, both_present) = summary.sums(name), summary.cross(name)
        return (
            summary.statistic(name).scale == baseline.statistic(name).scale
            and sums == baseline.sums(name)
            and (sums.xx, sums.pp) == (both_values, both_present)
        )

    def _ends_alike(self) -> bool:
        """Whether every game that one won, the other won too; if competitive, by the same seat."""
        summary, baseline = self.summary, self.baseline
        names = [WIN_RATE, *(each.name for each in summary.family("win_rate_by_seat"))]
        if summary.scenario.game.competitive:
            names += [each.name for each in summary.standings.by_character.records]
        return summary.games >= _ENOUGH_TO_SAY_ALIKE and all(
            baseline.has(name)
            and summary.sums(name).x == baseline.sums(name).x == summary.cross(name)[0]
            for name in names
        )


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
            + "; ".join(f"{each.verdict.briefly_told} with {each.group_name}" for each in variants)
            + "."
            for variants in self.in_each_group
            if disagree(variants)
        ]


def by_criterion(group: Sequence[Variant]) -> list[list[Variant]]:
    """A group as one part for each thing that is judged, each led by the baseline."""
    baseline, *others = group
    parts: dict[Criterion, list[Variant]] = {}
    for each in others:
        parts.setdefault(each.criterion, []).append(each)
    if parts.keys() <= {baseline.criterion}:
        return [list(group)]
    return [[replace(baseline, judged_by=own), *part] for own, part in parts.items()]


def disagree(variants: Sequence[Variant]) -> bool:
    """Different verdicts, with effects that surely differ."""
    return any(a.direction != b.direction for a, b in pairs_apart(variants))


def differ_in_size(variants: Sequence[Variant]) -> bool:
    """The same verdict, but effects that surely differ."""
    return bool(pairs_apart(variants)) and not disagree(variants)


def pairs_apart(variants: Sequence[Variant]) -> list[tuple[Variant, Variant]]:
    """Those whose effects surely differ. Among many pairs, their intervals must not even touch."""
    played = [each for each in variants if not each.is_same]
    if len({each.criterion for each in played}) > 1:
        return []
    if len(played) == 2:
        gap = unpaired_difference(played[0].effect(), played[1].effect())
        return [(played[0], played[1])] if gap.excludes_zero else []
    return [(a, b) for a, b in itertools.combinations(played, 2) if a.differs_from(b)]


def gaps_beside_seats(summary: Summary) -> list[Statistic]:
    """Between turn orders and between characters, if the game has those."""
    return [each for each in summary.of_standings if is_gap(each) and each.by != "seat"]


def main_statistics(summary: Summary) -> list[Statistic]:
    """Those beside the win rate that a table of variants shows."""
    chosen = [each for each in summary.chosen if each.name != WIN_RATE]
    chosen += [each for each in gaps_beside_seats(summary) if each not in chosen]
    families = [BY_SEAT]
    if summary.scenario.game.competitive and "character" in summary.standings.ways():
        families.append(summary.standings.character_measure)
    if summary.scenario.game.competitive and summary.standings.is_by_lot:
        chosen += [each for each in summary.family(BY_ORDER) if each not in chosen]
    return chosen + [
        each
        for each in summary.schema.statistics
        if each not in chosen
        and (
            each.name in ("turns", "minutes")
            or each.family in families
            or (each.measure.headline and not each.label)
        )
    ]


def fairness(variant: Variant) -> dict[str, float]:
    """The gap between the seats, and the ties that may hide one."""
    if not variant.summary.scenario.game.competitive:
        return {}
    gap, ties = variant.summary.standings.by_seat.gap(), variant.summary.estimate("tie_rate")
    return {"seat_gap": gap.value, "tie_rate": ties.value}
