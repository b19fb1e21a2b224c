"""The formulas behind every interval. `docs/statistics.md` explains them.

A statistic is a ratio of two sums over games, so its variance comes from the delta method; the
arithmetic is exact in integers up to the last division.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A value with its interval; NaN where there was nothing to measure."""

    value: float
    low: float
    high: float
    count: int  # type: ignore[assignment]
    """The values that it rests on."""

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2

    @property
    def known(self) -> bool:
        return not math.isnan(self.value)

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


UNKNOWN = Estimate(math.nan, math.nan, math.nan, 0)


class Sums(NamedTuple):
    """See `balance.running.reducing.SUMS`."""

    x: int
    p: int
    xx: int
    xp: int
    pp: int

    @property
    def variance(self) -> float:
        """Of `x / p`."""
        return _covariance(self, self, (self.xx, self.xp, self.xp, self.pp)) / self.p**4


def _covariance(first: Sums, second: Sums, cross: Sequence[int]) -> int:
    """The covariance of the two ratios, times the squares of both denominators."""
    xx, xp, px, pp = cross
    return (
        first.p * second.p * xx
        - first.p * second.x * xp
        - first.x * second.p * px
        + first.x * second.x * pp
    )


def z_score(comparisons: int = 1) -> float:
    """Standard errors to each side, so that `comparisons` intervals all hold together."""
    return NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / 2 / comparisons)


def _widened(z: float, count: int) -> float:
    """Student's t in place of z, with the n - 1 of a sample variance (Cornish-Fisher series)."""
    if count < 3:
        return math.nan
    free = count - 1
    t = z + (z**3 + z) / (4 * free) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * free**2)
    t += (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * free**3)
    return t * math.sqrt(count / free)


def wilson(rate: float, trials: float, z: float) -> tuple[float, float]:
    spread = z * math.sqrt(rate * (1 - rate) / trials + z**2 / (4 * trials**2))
    middle, shrink = rate + z**2 / (2 * trials), 1 + z**2 / trials
    low = 0.0 if rate == 0 else (middle - spread) / shrink
    return low, 1.0 if rate == 1 else (middle + spread) / shrink


def rate(sums: Sums, z: float) -> Estimate:
    """A share, with Wilson's interval; values from one game count as the fewer they are worth."""
    if not sums.p:
        return UNKNOWN
    share, variance = sums.x / sums.p, sums.variance
    trials = share * (1 - share) / variance if variance else sums.p**2 / sums.pp
    return Estimate(share, *wilson(share, min(trials, sums.p), z), sums.p)


def mean(sums: Sums, z: float, scale: float = 1.0) -> Estimate:
    if not sums.p:
        return UNKNOWN
    value = scale * sums.x / sums.p
    margin = scale * _widened(z, sums.p) * math.sqrt(sums.variance)
    return Estimate(value, value - margin, value + margin, sums.p)


def paired_difference(
    variant: Sums,
    baseline: Sums,
    cross: Sequence[int],
    z: float,
    *,
    is_rate: bool,
    scales: tuple[float, float] = (1.0, 1.0),
) -> Estimate:
    """The variant's statistic less the baseline's, over the same games."""
    count = min(variant.p, baseline.p)
    if not count:
        return UNKNOWN
    own, other = scales
    value = own * variant.x / variant.p - other * baseline.x / baseline.p
    covariance = _covariance(variant, baseline, cross) / (variant.p * baseline.p) ** 2
    variance = own**2 * variant.variance + other**2 * baseline.variance
    variance = max(variance - 2 * own * other * covariance, 0.0)
    if not is_rate:
        margin = _widened(z, count) * math.sqrt(variance)
        return Estimate(value, value - margin, value + margin, count)
    # One imagined disagreement each way (Bonett and Price), so that few games never look certain.
    margin = z * math.sqrt(variance + 2 / (count + 1) ** 2)
    return Estimate(value, max(value - margin, -1.0), min(value + margin, 1.0), count)
