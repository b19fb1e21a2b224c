"""The line of cards' worth against their cost, and the cards that lie far from it.

`docs/statistics.md` explains the rule.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from balance.analysis.estimates import Estimate

FEWEST_CARDS = 5
_MEDIAN_TO_SPREAD = 1.4826
_FEWEST_SPREADS = 2.5
_SHARE_OF_THE_RANGE = 0.1
_LOOSE = 0.75
"""Of the range of the worths."""
_TOWERS = 1.5


class Point(NamedTuple):
    cost: float
    worth: Estimate


@dataclass(frozen=True)
class Line:
    level: float
    """At no cost."""
    slope: float
    limits: tuple[float, float]
    """It stops where worth must, as at winning every game."""

    def at(self, cost: float) -> float:
        return min(max(self.level + self.slope * cost, self.limits[0]), self.limits[1])


class Standing(NamedTuple):
    expected: float
    """On the line that the other cards give."""
    side: int
    """1 if surely far above it, -1 if surely far below, and otherwise 0."""
    may_be_above: bool
    """Whether its interval reaches far above."""


@dataclass(frozen=True)
class Fitted:
    line: Line
    standings: Mapping[str, Standing]
    is_loose: bool
    """Whether the cards are so scattered about it that hardly any could be called far."""


def fit(
    points: Mapping[str, Point],
    smallest: float,
    limits: tuple[float, float] = (-math.inf, math.inf),
) -> Fitted | None:
    """None if they are too few. No card is far by less than `smallest`."""
    if len(points) < FEWEST_CARDS:
        return None
    whole = _line_through(list(points.values()), limits)
    others = {key: [each for k, each in points.items() if k != key] for key in points}
    lines = {key: _line_through(others[key], limits) for key in points}
    expected = {key: lines[key].at(point.cost) for key, point in points.items()}
    off = {key: abs(point.worth.value - expected[key]) for key, point in points.items()}
    spreads = max(_FEWEST_SPREADS, NormalDist().inv_cdf(1 - 1 / (4 * len(points))))
    costs = sorted({each.cost for each in points.values()})
    cost_step = float(min(np.diff(costs), default=0.0))
    standings = {}
    for key, (_, worth) in points.items():
        if len(costs) > 1 and len({each.cost for each in others[key]}) == 1:
            continue  # the others say nothing of any cost but their own
        spread = _MEDIAN_TO_SPREAD * float(np.median([off[k] for k in points if k != key]))
        far = max(
            spreads * spread,
            abs(lines[key].slope) * cost_step / 2,
            _SHARE_OF_THE_RANGE * float(np.ptp([each.worth.value for each in others[key]])),
            smallest,
        )
        side = int(worth.low > expected[key] + far) - int(worth.high < expected[key] - far)
        standings[key] = Standing(expected[key], side, worth.high > expected[key] + far)
    scatter = spreads * _MEDIAN_TO_SPREAD * float(np.median(list(off.values())))
    reach = float(np.ptp([each.worth.value for each in points.values()]))
    return Fitted(whole, standings, len(costs) > 1 and scatter > max(_LOOSE * reach, smallest))


def towering(points: Mapping[str, Point], smallest: float) -> str | None:
    """The card that is surely worth far more than any of clear worth, though some cost no less."""
    if len(points) < FEWEST_CARDS:
        return None
    key = max(points, key=lambda each: points[each].worth.value)
    own, others = points[key], [each for k, each in points.items() if k != key]
    next_best = max((each.worth.high for each in others if each.worth.low > 0), default=0.0)
    is_cheap = sum(each.cost >= own.cost for each in others) >= 2
    is_far = own.worth.low > max(_TOWERS * next_best, next_best + smallest, smallest)
    return key if is_cheap and is_far else None


def _line_through(points: Sequence[Point], limits: tuple[float, float]) -> Line:
    """Siegel's repeated medians, which a few far cards cannot move."""
    x, y = np.array([(each.cost, each.worth.value) for each in points]).T
    slope = 0.0
    if np.ptp(x):
        across, up = x - x[:, None], y - y[:, None]
        slopes = up / np.where(across == 0, np.nan, across)
        slope = float(np.median(np.nanmedian(slopes, axis=1)))
    return Line(float(np.median(y - slope * x)), slope, limits)
