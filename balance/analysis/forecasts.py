"""How well a forecast held on fresh games, and what else its sums say."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from balance.analysis import wording
from balance.analysis.estimates import UNKNOWN, Estimate, z_score
from balance.core.measures import Measure
from balance.engine.schema import Schema
from balance.learning.forecast import courses
from balance.learning.forecast.courses import FINE

DECIDED_AT, DEAL_SHARE = "decided_at", "deal_share"
MOST_ERROR, MOST_MISS = 0.03, 0.10
"""A forecast is poor if its calibration, or its distance from the true chance, is surely worse."""
NAMES = (*(each.name for each in courses.COLUMNS), DECIDED_AT, DEAL_SHARE)


def name_in(schema: Schema, measure: Measure) -> str:
    """Of one of a forecast's columns; empty if it has none."""
    names = (each.name for each in reversed(schema.columns) if _plain(each.measure) == measure)
    return next(names, "")


def is_forecast(measure: Measure) -> bool:
    return _plain(measure) in courses.COLUMNS


def _plain(measure: Measure) -> Measure:
    if measure.name.startswith(courses.OURS):
        return replace(measure, name=measure.name.removeprefix(courses.OURS))
    return measure


class Bin(NamedTuple):
    """The turns at which a chance of winning was put between two tenths."""

    low: float
    high: float
    said: float
    came: Estimate
    """How often they did win."""


@dataclass(frozen=True, eq=False)
class Sums:
    """Those of a tally whose games were forecast."""

    cells: Mapping[str, np.ndarray]

    @functools.cached_property
    def bins(self) -> list[Bin]:
        found, z = [], z_score()
        for at, (count, total, true, squares) in enumerate(
            self.cells[courses.CALIBRATION].tolist()
        ):
            if count:
                came, margin = true / count, z * math.sqrt(squares / FINE + 1) / count
                estimate = Estimate(came, max(came - margin, 0), min(came + margin, 1), count)
                ends = at / courses.BINS, (at + 1) / courses.BINS
                found.append(Bin(*ends, total / FINE / count, estimate))
        return found

    @property
    def error(self) -> float:
        """The mean gap between what it said and what came."""
        return self._mean([abs(each.said - each.came.value) for each in self.bins])

    @property
    def is_miscalibrated(self) -> bool:
        gaps = [max(each.came.low - each.said, each.said - each.came.high, 0) for each in self.bins]
        return self._mean(gaps) > MOST_ERROR

    def _mean(self, gaps: list[float]) -> float:
        counts = [each.came.count for each in self.bins]
        return float(np.average(gaps, weights=counts)) if counts else math.nan

    @property
    def miss(self) -> Estimate:
        """How far it is from the true chance, as a root mean square. Unknown if much is hidden."""
        if courses.MISS not in self.cells:
            return UNKNOWN
        squared = _mean(self.cells[courses.MISS], z_score(5))
        if not squared.known:
            return UNKNOWN
        value, low, high = (math.sqrt(max(each, 0)) for each in squared[:3])
        return Estimate(value, low, high, squared.count)

    @property
    def is_blind(self) -> bool:
        return self.miss.low > MOST_MISS

    @property
    def is_poor(self) -> bool:
        return self.is_miscalibrated or self.is_blind

    @property
    def fault(self) -> str:
        """Of a poor one, in words."""
        if self.is_blind:
            why = (
                f"it is {wording.points(self.miss.value)} from the true chances. Something that "
                "decides the game is beyond it: see that such things are kept in the state, and "
                "not in a variable of `play`, or give the game `features`"
            )
        else:
            why = f"on fresh games what it said was {wording.points(self.error)} from what came"
        return f"The forecast is poor, so no conclusion is drawn from it: {why}."

    def deal_share(self, comparisons: int = 1) -> Estimate:
        """Of the variance in who wins, the share that is common to two games from one deal."""
        shared, apart = (_mean(each, z_score(comparisons)) for each in self.cells[courses.DEAL])
        if not shared.value + apart.value > 1 / FINE:  # hardly a game ends otherwise
            return UNKNOWN
        most = max(shared.high, shared.half_width)
        pairs = (shared.value, apart.value), (shared.low, apart.high), (most, apart.low)
        value, low, high = (own / (own + max(other, 0)) if own > 0 else 0.0 for own, other in pairs)
        return Estimate(value, low, high, shared.count)

    def fan(self, side: int, share: float) -> list[float]:
        """That quantile of the winners' chances (side 0) or the losers' (1), at each tenth."""
        running = self.cells[courses.FAN][side].cumsum(axis=1)
        if not running[0, -1]:
            return []
        return [int(np.searchsorted(each, share * each[-1])) / 100 for each in running]


def sums_in(cells: Mapping[str, np.ndarray]) -> Sums | None:
    return Sums(cells) if courses.CALIBRATION in cells else None


def _mean(moments: np.ndarray, z: float) -> Estimate:
    count, total, squares = moments.tolist()
    if not count:
        return UNKNOWN
    mean = total / FINE**2 / count
    variance = max(squares / FINE**2 / count - mean**2, 0) + 0.25 / count
    margin = z * math.sqrt(variance / count)
    return Estimate(mean, mean - margin, mean + margin, count)
