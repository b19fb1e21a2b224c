"""All that a search has played, and what it says about each target at each point."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from balance.analysis.estimates import Sums
from balance.analysis.summary import Summary
from balance.analysis.tuning import Target
from balance.experiments.tune.model import Model, Observation
from balance.experiments.tune.proposal import Aim
from balance.experiments.tune.space import Point, Space
from balance.experiments.tune.targets import RATE_TOLERANCE, TOLERANCE

_SURE = 2.0
"""Standard errors inside a band at which a point is sure to be found inside it again."""
_SURELY_OUT = 2.5
_MOST_MARGIN = 0.6
"""The share of a band's half-width that may be given up to the last measurement's error."""
_NEVER_SEEN = 100.0
"""The miss, in units, of a measure that never came up."""
_NEAREST_TO_CERTAIN = 0.0005


@dataclass(frozen=True)
class Goal:
    """One target, in one of the `--across` scenarios."""

    group: int
    target: Target

    @property
    def unit(self) -> float:
        """A miss that a designer would notice."""
        ends = [abs(end) for end in (self.target.low, self.target.high) if math.isfinite(end)]
        return RATE_TOLERANCE if self.target.is_rate else TOLERANCE * (max(ends) or 1)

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


class Evidence:
    def __init__(self, goals: Sequence[Goal], final_games: int) -> None:
        self._goals, self._final_games = goals, final_games
        self._games: dict[tuple[Point, int], int] = defaultdict(int)
        self._pooled: dict[tuple[Point, Goal], tuple[Sums, float]] = {}
        self._seen: dict[Goal, list[Observation]] = defaultdict(list)

    @property
    def total_games(self) -> int:
        return sum(self._games.values())

    def points(self, groups: Sequence[int]) -> list[Point]:
        """Those played in all these groups, in the order first played."""
        every = dict.fromkeys(point for point, _ in self._games)
        return [point for point in every if self.games(point, groups)]

    def games(self, point: Point, groups: Sequence[int]) -> int:
        return min(self._games.get((point, group), 0) for group in groups)

    def add(self, point: Point, group: int, summary: Summary) -> None:
        self._games[point, group] += summary.games
        for goal in self._goals:
            name = goal.target.measure
            if goal.group != group or name not in summary.schema.positions:
                continue
            sums, scale = summary.sums(name), summary.statistic(name).scale
            if sums.p:
                self._seen[goal].append(
                    Observation(point, *_observed(goal, sums, scale), summary.seed)
                )
                before, _ = self._pooled.get((point, goal), ((0,) * len(sums), scale))
                self._pooled[point, goal] = Sums(*map(sum, zip(before, sums, strict=True))), scale

    def _measured(self, point: Point, goal: Goal) -> tuple[float, float, float]:
        """The value, its standard error, and the standard deviation of one game."""
        sums, scale = self._pooled[point, goal]
        error = scale * math.sqrt(sums.variance)
        return scale * sums.x / sums.p, error, error * math.sqrt(self._games[point, goal.group])

    def _margin(self, goal: Goal, error: float, deviation: float) -> float:
        final = _SURE * deviation / math.sqrt(self._final_games)
        room = _MOST_MARGIN * (goal.target.high - goal.target.low) / 2
        return math.hypot(_SURE * error, min(final, room))

    def standing(self, point: Point, goal: Goal) -> Standing:
        if (point, goal) not in self._pooled:
            return Standing(_NEVER_SEEN, _NEVER_SEEN, 0.0, True)
        target, (value, error, deviation) = goal.target, self._measured(point, goal)
        margin = self._margin(goal, error, deviation)
        risk = max(target.miss(value - margin), target.miss(value + margin))
        off_centre = 0.0 if target.value is None else abs(value - target.value)
        miss, unit = target.miss(value), goal.unit
        return Standing(miss / unit, risk / unit, off_centre / unit, miss > _SURELY_OUT * error)

    def aim(self, space: Space, goal: Goal, near: Point, most_games: int) -> Aim | None:
        """The band to aim for: the target's, less the margin that `most_games` would leave."""
        if not self._seen[goal]:
            return None
        target = goal.target
        known = near if (near, goal) in self._pooled else self._seen[goal][-1].point
        value, _, deviation = self._measured(known, goal)
        margin = self._margin(goal, deviation / math.sqrt(most_games), deviation)
        margin = min(margin, 0.8 * (target.high - target.low) / 2)
        edge = min(max(value, target.low), target.high)
        unit = goal.unit / max(edge * (1 - edge), RATE_TOLERANCE) if target.is_rate else goal.unit
        low, high = goal.straightened(target.low + margin), goal.straightened(target.high - margin)
        centre = None if target.value is None else goal.straightened(target.value)
        return Aim(Model(space, self._seen[goal]), low, high, unit, centre)


def _observed(goal: Goal, sums: Sums, scale: float) -> tuple[float, float]:
    """A value and its standard error, on the model's scale."""
    if goal.target.is_rate:
        share = (sums.x + 0.5) / (sums.p + 1)
        return math.log(share / (1 - share)), 1 / math.sqrt(share * (1 - share) * (sums.p + 1))
    few_values = goal.unit / sums.p / TOLERANCE  # which may agree by chance
    return scale * sums.x / sums.p, max(scale * math.sqrt(sums.variance), few_values)
