"""Holds a pair against its sum, and against all that two cards with no link might give.

Chances do not add. Two cards that act apart leave a rate between the one at which their effects
multiply the chance of winning and the one at which they multiply the chance of losing. Adding
log-odds falls between those, and so does adding bonuses to a roll of dice.
"""

from __future__ import annotations

import enum
import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from balance.analysis import estimates
from balance.analysis.estimates import Estimate
from balance.analysis.pairs.square import BOTH, Square

_FEWEST_TO_MULTIPLY = 5
"""If neither card alone gives so many wins, no more than the baseline, only the two do."""
_HIGHEST_POWER = 50.0


class Reading(enum.Enum):
    ABOVE = "above the sum"
    BELOW = "below the sum"
    SATURATION = "saturation could explain it"
    DILUTION = "dilution could explain it"
    UNCLEAR = "differs, but cannot tell why"
    NOT_SEEN = "no difference seen"
    UNKNOWN = "cannot tell"


class _Scale(NamedTuple):
    """One on which effects might add."""

    onto: Callable[[float], float]
    back: Callable[[float], float]
    slope: Callable[[float], float]


def _exp(power: float) -> float:
    return math.exp(min(power, _HIGHEST_POWER))


_POINTS = _Scale(float, float, lambda mean: 1.0)
_WINNING = _Scale(math.log, _exp, lambda rate: 1 / rate)
_LOSING = _Scale(
    lambda rate: -math.log(1 - rate), lambda level: 1 - _exp(-level), lambda rate: 1 / (1 - rate)
)


class _Account(NamedTuple):
    """One way in which the two might act with no link between them."""

    is_curved: bool
    is_diluted: bool
    expected: float
    """The figure with both."""
    score: float
    """By how many half-widths the games lie above that."""
    low: float
    high: float
    """The interval of the true figure less that."""


@dataclass(frozen=True, eq=False)
class Interplay:
    square: Square
    is_rate: bool
    dilution: float
    """See `record.Pair`."""
    comparisons: int

    @functools.cached_property
    def _z(self) -> float:
        return estimates.z_score(self.comparisons)

    def _contrast(self, *weights: float) -> Estimate:
        return self.square.contrast(weights, self._z, self.is_rate)

    @functools.cached_property
    def difference(self) -> Estimate:
        """What the two do together, less the sum of what each does alone."""
        return self._contrast(1, -1, -1, 1)

    @property
    def first(self) -> Estimate:
        return self._contrast(-1, 1, 0, 0)

    @property
    def second(self) -> Estimate:
        return self._contrast(-1, 0, 1, 0)

    @property
    def sum(self) -> Estimate:
        return self._contrast(-2, 1, 1, 0)

    @property
    def together(self) -> Estimate:
        return self._contrast(-1, 0, 0, 1)

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.difference.low)

    def _scales(self) -> Iterator[_Scale]:
        yield _POINTS
        if self.is_rate:
            without = list(zip(self.square.means, self.square.sums, strict=True))[:BOTH]
            if any(rate * sums.p >= _FEWEST_TO_MULTIPLY for rate, sums in without):
                yield _WINNING
            if any((1 - rate) * sums.p >= _FEWEST_TO_MULTIPLY for rate, sums in without):
                yield _LOSING

    @functools.cached_property
    def _accounts(self) -> list[_Account]:
        kept = list(dict.fromkeys([1.0, 1 - self.dilution]))
        return [self._account(*each) for each in itertools.product(self._scales(), kept, kept)]

    def _account(self, scale: _Scale, first: float, second: float) -> _Account:
        """`first` and `second` are the share of its effect that each one keeps."""
        means, weights = self.square.means, (first + second - 1, -first, -second, 1)
        if scale is not _POINTS:
            edges = [0.5 / (each.p + 1) for each in self.square.sums]
            means = [min(max(m, edge), 1 - edge) for m, edge in zip(means, edges, strict=True)]
        levels = list(map(scale.onto, means))
        gap = math.fsum(map(operator.mul, weights, levels))
        slopes = list(map(operator.mul, weights, map(scale.slope, means)))
        margin = self.square.margin(slopes, self._z, self.is_rate)
        expected = scale.back(levels[BOTH] - gap)
        low, high = (scale.back(levels[BOTH] + end) - expected for end in (-margin, margin))
        if scale is not _POINTS:
            expected = min(max(expected, 0.0), 1.0)
        return _Account(scale is not _POINTS, first * second < 1, expected, gap / margin, low, high)

    @functools.cached_property
    def evidence(self) -> float:
        """Above 1 if the pair surely lies beyond every account, and below 0 if it is among them."""
        if not self.has_interval:
            return -math.inf
        scores = [each.score for each in self._accounts]
        return max(min(scores), -max(scores))

    @property
    def ordinary(self) -> tuple[float, float]:
        """The range of `difference` that two cards with no link could give."""
        if not self.has_interval:
            return math.nan, math.nan
        gaps = [self._gap(each) for each in self._accounts]
        return min(gaps), max(gaps)

    def _gap(self, account: _Account) -> float:
        return round(account.expected - self._accounts[0].expected, 12) + 0.0

    @property
    def excess(self) -> float:
        """How far `difference` lies outside that range."""
        low, high = self.ordinary
        value = self.difference.value
        return max(low - value, value - high, 0.0) if self.has_interval else 0.0

    @property
    def unexplained(self) -> float:
        """The most that `excess` may truly be."""
        if not self.has_interval:
            return math.nan
        above = min(each.high for each in self._accounts)
        return max(above, -max(each.low for each in self._accounts), 0.0)

    @functools.cached_property
    def reading(self) -> Reading:
        difference = self.difference
        if not difference.excludes_zero:
            return Reading.NOT_SEEN if self.has_interval else Reading.UNKNOWN
        if self.evidence > 1:
            return Reading.ABOVE if difference.value > 0 else Reading.BELOW
        if self.excess > abs(difference.value) / 2:
            return Reading.UNCLEAR
        sign = math.copysign(1, difference.value)
        curved = max(sign * self._gap(each) for each in self._accounts if not each.is_diluted)
        diluted = max(sign * self._gap(each) for each in self._accounts if not each.is_curved)
        is_curved = curved >= min(diluted, abs(difference.value) / 2)
        return Reading.SATURATION if is_curved else Reading.DILUTION

    @property
    def is_named(self) -> bool:
        return self.reading in (Reading.ABOVE, Reading.BELOW)

    @property
    def rank(self) -> tuple[int, float]:
        """Highest are the sure ones, by size; then the likely ones, by how likely they are."""
        if self.is_named:
            return 3, self.excess
        if self.evidence > 0:
            return 2, self.evidence
        return (1, abs(self.difference.value)) if self.has_interval else (0, 0.0)
