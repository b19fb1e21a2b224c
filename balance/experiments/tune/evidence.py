"""All that a search has played, and what it says about each target at each point."""

from __future__ import annotations

import dataclasses
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balance.analysis import fairness
from balance.analysis.estimates import UNKNOWN, Estimate, z_score
from balance.analysis.figures import Composite, Derived, is_gap
from balance.analysis.shapes import Relation
from balance.analysis.summary import Summary
from balance.analysis.targets import RATE_TOLERANCE, TOLERANCE, Target
from balance.core.measures import Share
from balance.experiments.tune.model import Model, Observation
from balance.experiments.tune.proposal import Aim, Bond
from balance.experiments.tune.space import Point, Space

_SURE = 2.0
"""Standard errors inside a band at which a point is sure to be found inside it again."""
_SURELY_OUT = 2.5
_MOST_MARGIN = 0.6
"""The share of a band's half-width that may be given up to the last measurement's error."""
_NEVER_SEEN = 100.0
"""The miss, in units, of a measure that never came up."""
_NEAREST_TO_CERTAIN = 0.0005
_ROUNDING = 0.3
"""The standard error of a quantile that comes of its being a whole number."""


@dataclass(frozen=True)
class Goal:
    """One target, in one of the `--across` scenarios."""

    group: int
    target: Target

    @property
    def groups(self) -> set[int]:
        return {self.group}

    @property
    def unit(self) -> float:
        """A miss that a designer would notice."""
        ends = [abs(end) for end in (self.target.low, self.target.high) if math.isfinite(end)]
        size = max(ends, default=0) or 1
        return RATE_TOLERANCE if self.target.is_rate else TOLERANCE * size

    def straightened(self, value: float) -> float:
        """On the scale where effects add up: log-odds, for a rate."""
        if not self.target.is_rate or math.isinf(value):
            return value
        value = min(max(value, _NEAREST_TO_CERTAIN), 1 - _NEAREST_TO_CERTAIN)
        return math.log(value / (1 - value))


@dataclass(frozen=True)
class Standing:
    """How one point stands against one goal, in the goal's units."""

    miss: float
    risk: float
    """The miss, if the errors of this measurement and the last one both go the wrong way."""
    off_centre: float
    surely_out: bool


_UNSEEN = Standing(_NEVER_SEEN, _NEVER_SEEN, 0.0, True)


class Measured(NamedTuple):
    value: float
    error: float
    deviation: float
    """The standard deviation of one game."""


def held_to_target(summary: Summary, name: str, baseline: Summary) -> Estimate:
    """Its estimate, but that a gap gains nothing by ties and timeouts."""
    if not summary.has(name):
        return UNKNOWN
    if is_gap(statistic := summary.statistic(name)):
        return fairness.credited(summary, baseline, statistic.by)
    return summary.estimate(name)


def measured(summary: Summary, name: str, baseline: Summary | None = None) -> Measured | None:
    """None if it never came up."""
    if not summary.has(name):
        return None
    statistic = summary.statistic(name)
    if isinstance(statistic, Derived):
        estimate = held_to_target(summary, name, baseline or summary)
        if not estimate.known:
            return None
        value, error = estimate.value, estimate.half_width / z_score()
        if math.isnan(error):  # of a handful of values
            error = abs(value)
    elif (sums := summary.sums(name)).p:
        value, error = statistic.scale * sums.x / sums.p, statistic.scale * math.sqrt(sums.variance)
    else:
        return None
    return Measured(value, error, error * math.sqrt(summary.games))


class Evidence:
    def __init__(self, goals: Sequence[Goal], final_games: int) -> None:
        """`goals` has every figure that will be asked about."""
        self._goals = {(goal.group, goal.target.measure): goal for goal in goals}
        self._final_games = final_games
        self._summaries: dict[tuple[Point, int], Summary] = {}
        self._homes: dict[int, Point] = {}
        """The first point played in each group, which is the game as it is."""
        self._pooled: dict[tuple[Point, int, str], Measured] = {}
        self._seen: dict[tuple[int, str], list[Observation]] = defaultdict(list)

    def points(self, groups: Sequence[int]) -> list[Point]:
        """Those played in all these groups, in the order first played."""
        every = dict.fromkeys(point for point, _ in self._summaries)
        return [point for point in every if self.games(point, groups)]

    def games(self, point: Point, groups: Sequence[int]) -> int:
        found = [self._summaries.get((point, group)) for group in groups]
        return min(each.games if each else 0 for each in found)

    def summary(self, point: Point, group: int) -> Summary:
        return self._summaries[point, group]

    def value(self, point: Point, group: int, name: str) -> float:
        found = self._pooled.get((point, group, name))
        return found.value if found else math.nan

    def pooled(self, point: Point, group: int, name: str) -> Measured | None:
        return self._pooled.get((point, group, name))

    def final_error(self, point: Point, group: int, name: str) -> float:
        """The standard error that the last measurement would have."""
        return self._pooled[point, group, name].deviation / math.sqrt(self._final_games)

    def model(self, space: Space, group: int, name: str) -> Model:
        return Model(space, self._seen[group, name])

    def add(self, point: Point, group: int, summary: Summary) -> None:
        tally = dataclasses.replace(summary.tally, cells={})
        if (point, group) in self._summaries:
            tally = self._summaries[point, group].tally + tally
        pooled = self._summaries[point, group] = dataclasses.replace(summary, tally=tally)
        home = self._summaries[self._homes.setdefault(group, point), group]
        for (own, name), goal in self._goals.items():
            if own == group and (fresh := measured(summary, name, home)):
                seen = Observation(point, *observed(summary, name, fresh, goal.unit), summary.seed)
                self._seen[group, name].append(seen)
                self._pooled[point, group, name] = measured(pooled, name, home) or fresh

    def _margin(self, width: float, error: float, deviation: float) -> float:
        final = _SURE * deviation / math.sqrt(self._final_games)
        return math.hypot(_SURE * error, min(final, _MOST_MARGIN * width / 2))

    def standing(self, point: Point, goal: Goal | Relation) -> Standing:
        if isinstance(goal, Relation):
            return self._standing_together(point, goal)
        target = goal.target
        if (point, goal.group, target.measure) not in self._pooled:
            return _UNSEEN
        value, error, deviation = self._pooled[point, goal.group, target.measure]
        margin = self._margin(target.high - target.low, error, deviation)
        risk = max(target.miss(value - margin), target.miss(value + margin))
        off_centre = 0.0 if target.value is None else abs(value - target.value)
        miss, unit = target.miss(value), goal.unit
        return Standing(miss / unit, risk / unit, off_centre / unit, miss > _SURELY_OUT * error)

    def _members(self, point: Point, relation: Relation) -> np.ndarray | None:
        """Their values, errors and deviations, as three rows."""
        found = [self._pooled.get((point, g, target.measure)) for g, target in relation.members]
        return np.array(found).T if all(found) else None

    def _standing_together(self, point: Point, relation: Relation) -> Standing:
        members = self._members(point, relation)
        if members is None:
            return _UNSEEN
        unit, miss, risk, surely_out = relation.unit(members[0]), 0.0, 0.0, False
        for weights, least, _ in relation.conditions():
            error, deviation = np.linalg.norm(weights * members[1:], axis=1)
            short = least * unit - float(weights @ members[0])
            miss += max(short, 0)
            risk += max(short + self._margin(4 * unit, error, deviation), 0)
            surely_out |= bool(short > _SURELY_OUT * error)
        return Standing(miss / unit, risk / unit, 0.0, surely_out)

    def aim(self, space: Space, goal: Goal, near: Point, most_games: int) -> Aim | None:
        """The band to aim for: the target's, less the margin that `most_games` would leave."""
        target, key = goal.target, (goal.group, goal.target.measure)
        if not self._seen[key]:
            return None
        value, _, deviation = self._near(near, *key)
        width = target.high - target.low
        margin = self._margin(width, deviation / math.sqrt(most_games), deviation)
        margin = min(margin, 0.8 * width / 2)
        edge = min(max(value, target.low), target.high)
        unit = goal.unit / max(edge * (1 - edge), RATE_TOLERANCE) if target.is_rate else goal.unit
        low, high = goal.straightened(target.low + margin), goal.straightened(target.high - margin)
        centre = None if target.value is None else goal.straightened(target.value)
        return Aim(Model(space, self._seen[key]), low, high, unit, centre)

    def bond(self, space: Space, relation: Relation, near: Point, most_games: int) -> Bond | None:
        """The same for a relation: its conditions, each with its margin."""
        keys = [(group, target.measure) for group, target in relation.members]
        if not all(self._seen[key] for key in keys):
            return None
        values, _, deviations = np.array([self._near(near, *key) for key in keys]).T
        unit, conditions = relation.unit(values), []
        for condition in relation.conditions():
            deviation = float(np.linalg.norm(condition.weights * deviations))
            margin = self._margin(4 * unit, deviation / math.sqrt(most_games), deviation)
            conditions.append(condition._replace(least=condition.least + min(margin / unit, 1.6)))
        models = [Model(space, self._seen[key]) for key in keys]
        return Bond(models, relation.members[0][1].is_rate, unit, conditions)

    def _near(self, near: Point, group: int, name: str) -> Measured:
        """At this point, or else at the last where it came up."""
        last = self._seen[group, name][-1].point
        return self._pooled.get((near, group, name)) or self._pooled[last, group, name]


def observed(summary: Summary, name: str, found: Measured, unit: float) -> tuple[float, float]:
    """A value and its standard error, on the model's scale."""
    statistic = summary.statistic(name)
    if isinstance(statistic, Derived) and not statistic.is_rate:
        return found.value, max(found.error, _ROUNDING * statistic.scale, unit / 100)
    if is_gap(statistic) or isinstance(statistic, Composite):  # never known to be nothing
        gap = min(math.hypot(found.value, found.error), 1 - _NEAREST_TO_CERTAIN)
        return math.log(gap / (1 - gap)), found.error / (gap * (1 - gap))
    hits, count = found.value * summary.games, summary.games
    if not isinstance(statistic, Derived):
        hits, count = summary.sums(name)[:2]
    if isinstance(statistic.measure, Share):
        hits *= statistic.scale
    if statistic.is_rate:
        share = (hits + 0.5) / (count + 1)
        return math.log(share / (1 - share)), 1 / math.sqrt(share * (1 - share) * (count + 1))
    few_values = unit / count / TOLERANCE  # which may agree by chance
    return found.value, max(found.error, few_values)
