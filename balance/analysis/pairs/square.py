"""One pair's four versions on the same deals: with neither, with each alone, and with both."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balance.analysis import estimates
from balance.analysis.estimates import UNKNOWN, Estimate, Sums
from balance.analysis.summary import Summary
from balance.engine.pairings import Version, figure_name, joint_names, timeouts_name

NEITHER, FIRST, SECOND, BOTH = range(4)


@dataclass(frozen=True)
class Square:
    games: int
    sums: Sequence[Sums]
    cross: Mapping[tuple[int, int], Sequence[int]]
    """For each two of the four; see `balance.running.reducing.CROSS`."""
    scales: Sequence[float]
    least: float
    most: float
    """Of all the values, before they are scaled."""
    timeouts: Sequence[int]

    @staticmethod
    def of(summary: Summary, versions: Sequence[Version]) -> Square:
        """From a scenario whose companions are `Pairings`."""
        figures = [summary.statistic(figure_name(each)) for each in versions]
        sums = [summary.sums(each.name) for each in figures]
        cross = {
            (i, j): _cross(sums[i], sums[j], *map(summary.sums, joint_names(one, other)))
            for (i, one), (j, other) in itertools.combinations(enumerate(versions), 2)
        }
        columns = [at for each in figures for at in range(each.column, each.column + each.width)]
        seen = [values for at in columns if len(values := summary.tally.values.of(at)[0])]
        return Square(
            summary.games,
            sums,
            cross,
            [each.scale for each in figures],
            min((int(each[0]) for each in seen), default=math.inf),
            max((int(each[-1]) for each in seen), default=-math.inf),
            [summary.sums(timeouts_name(each)).x for each in versions],
        )

    def __add__(self, other: Square) -> Square:
        """With more games, on other deals."""
        return Square(
            self.games + other.games,
            [Sums(*_added(*both)) for both in zip(self.sums, other.sums, strict=True)],
            {key: _added(own, other.cross[key]) for key, own in self.cross.items()},
            self.scales,
            min(self.least, other.least),
            max(self.most, other.most),
            _added(self.timeouts, other.timeouts),
        )

    @property
    def is_whole(self) -> bool:
        """Whether each of the four has the figure at all."""
        return all(each.p for each in self.sums)

    @property
    def means(self) -> list[float]:
        scaled = zip(self.sums, self.scales, strict=True)
        return [scale * each.x / each.p if each.p else math.nan for each, scale in scaled]

    def margin(self, weights: Sequence[float], z: float, is_rate: bool) -> float:
        """The half-width for the four means, each times its weight, added up."""
        span = 1 / self.scales[NEITHER] if is_rate else self.most - self.least
        scaled = list(map(operator.mul, weights, self.scales))
        return estimates.weighted_margin(self.sums, self.cross, scaled, z, span)

    def contrast(self, weights: Sequence[float], z: float, is_rate: bool) -> Estimate:
        if not self.is_whole:
            return UNKNOWN
        value = round(math.fsum(map(operator.mul, weights, self.means)), 12) + 0.0
        margin = self.margin(weights, z, is_rate)
        return Estimate(value, value - margin, value + margin, min(each.p for each in self.sums))


def _added(these: Sequence[int], those: Sequence[int]) -> list[int]:
    return list(map(operator.add, these, those))


def _cross(one: Sums, other: Sums, plus: Sums, less: Sums) -> tuple[int, int, int, int]:
    return (
        (plus.xx - less.xx) // 4,
        (plus.xp + less.xp) // 2 - one.xp,
        (plus.xp - less.xp) // 2 - other.xp,
        (plus.pp - one.pp - other.pp) // 2,
    )
