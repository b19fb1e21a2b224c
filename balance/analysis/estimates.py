"""The formulas behind every interval. `docs/statistics.md` explains them.

A statistic is a ratio of two sums over games, so its variance comes from the delta method; the
arithmetic is exact in integers up to the last division.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist, pstdev
from typing import NamedTuple

CONFIDENCE = 0.95
_FEWEST_UNUSUAL = 5
"""With fewer values that differ from the commonest, their size says little of those unseen."""
_FEWEST_TO_SEE_CLUSTERS = 10
"""Games with an event, and without. With fewer, one game's values are taken to go together."""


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

    @property
    def games(self) -> float:
        """How many games the values come from, counted as if each gave as many (Kish)."""
        return self.p**2 / self.pp


class Shape(NamedTuple):
    """What a mean's interval needs to know of the values, beyond their sums."""

    least: float
    most: float
    lean: float
    """The third central moment over the second: how far the tail reaches, and to which side."""
    unusual: int
    """How many differ from the commonest value."""
    reach: float = 0.0
    """How far a value that was never seen may be taken to differ; 0 if no one can say."""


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


def _widened(z: float, count: float) -> float:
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
    trials = sums.games
    has_both = min(sums.x, sums.p - sums.x) >= _FEWEST_TO_SEE_CLUSTERS * sums.p / sums.games
    if sums.pp > sums.p and variance and has_both:
        trials = min(share * (1 - share) / variance * (z / _widened(z, sums.games)) ** 2, sums.p)
    return Estimate(share, *wilson(share, trials, z), sums.p)


def part(sums: Sums, z: float, scale: float) -> Estimate:
    """A mean of values from 0 to 1, which is a rate if they are wins and parts of wins."""
    if not sums.p:
        return UNKNOWN
    value, trials = scale * sums.x / sums.p, sums.games
    variance = scale**2 * sums.variance + 2 / (trials + 1) ** 2  # as in `paired_difference`
    value = min(round(value, 15), 1.0)
    trials = max(value * (1 - value) / variance, trials)
    return Estimate(value, *wilson(value, trials, z), sums.p)


def mean(sums: Sums, shape: Shape, z: float, scale: float = 1.0) -> Estimate:
    """Student's interval, stretched towards a long tail as Wilson's is. A rarity has none."""
    if not sums.p:
        return UNKNOWN
    value, games = sums.x / sums.p, sums.games
    below = above = _widened(z, games) * math.sqrt(sums.variance)
    shift = z**2 * shape.lean / (2 * games)
    stretched = abs(shift) + math.hypot(shift, above)
    if shift > 0:
        above = stretched
    else:
        below = stretched
    if shape.unusual < _FEWEST_UNUSUAL * sums.p / games:
        unseen = z**2 * shape.reach / games or math.nan
        below, above = below + unseen, above + unseen
    low = 0.0 if shape.least >= 0 > value - below else value - below
    return Estimate(scale * value, scale * low, scale * (value + above), sums.p)


def margin_among(trainings: Sequence[float], z: float) -> float:
    """Student's half-width for the mean of a few trainings' figures; 0 with too few to say."""
    known = [each for each in trainings if not math.isnan(each)]
    if len(known) < 3:
        return 0.0
    return _widened(z, len(known)) * pstdev(known) / math.sqrt(len(known))


def at_least(found: Estimate, margin: float, low: float, high: float) -> Estimate:
    """With an interval that reaches so far to each side, as far as these limits let it."""
    if not margin or math.isnan(found.half_width):
        return found
    below, above = max(found.value - margin, low), min(found.value + margin, high)
    return found._replace(low=min(found.low, below), high=max(found.high, above))


def ranks_about(share: float, trials: int, z: float) -> tuple[float, float]:
    """The quantiles of a sample between which the true one lies; NaN if it has too few values."""
    spread = z * math.sqrt(trials * share * (1 - share))
    low, high = math.floor(trials * share - spread), math.ceil(trials * share + spread) + 1
    return (low / trials, high / trials) if low >= 1 and high <= trials else (math.nan, math.nan)


def unpaired_difference(variant: Estimate, baseline: Estimate) -> Estimate:
    """Newcombe's combination of two intervals. For paired games, it errs on the wide side."""
    value = variant.value - baseline.value
    below = math.hypot(variant.value - variant.low, baseline.high - baseline.value)
    above = math.hypot(variant.high - variant.value, baseline.value - baseline.low)
    return Estimate(value, value - below, value + above, min(variant.count, baseline.count))


def gap_among(figures: Sequence[Estimate], is_low: bool) -> Estimate:
    """Between the best and the next. Its interval allows for any of the others being the next."""
    sign = -1 if is_low else 1
    known = sorted((each for each in figures if each.known), key=lambda each: -sign * each.value)
    if len(known) < 2:
        return UNKNOWN
    pairs = [(other, known[0]) if is_low else (known[0], other) for other in known[1:]]
    gaps = [unpaired_difference(*each) for each in pairs]
    low, high = min(each.low for each in gaps), max(gaps[0].high, -gaps[0].low)
    return gaps[0]._replace(low=max(low, 0.0), high=high)


def paired_difference(
    variant: Sums,
    baseline: Sums,
    cross: Sequence[int],
    z: float,
    *,
    is_rate: bool,
    scales: tuple[float, float] = (1.0, 1.0),
    span: float = 1.0,
) -> Estimate:
    """The variant's statistic less the baseline's, over the same games.

    `span` is how far one value may differ from its partner. With none known, there is no interval.
    """
    count = min(variant.p, baseline.p)
    if not count:
        return UNKNOWN
    own, other = scales
    value = own * variant.x / variant.p - other * baseline.x / baseline.p
    covariance = _covariance(variant, baseline, cross) / (variant.p * baseline.p) ** 2
    variance = own**2 * variant.variance + other**2 * baseline.variance
    variance = max(variance - 2 * own * other * covariance, 0.0)
    # One imagined disagreement each way (Bonett and Price), so that few games never look certain.
    games = min(variant.games, baseline.games)
    variance += 2 * (span / (games + 1)) ** 2 if span else math.nan
    if not is_rate:
        margin = _widened(z, games) * math.sqrt(variance)
        return Estimate(value, value - margin, value + margin, count)
    margin = z * math.sqrt(variance)
    return Estimate(value, max(value - margin, -1.0), min(value + margin, 1.0), count)


def weighted_margin(
    parts: Sequence[Sums],
    cross: Mapping[tuple[int, int], Sequence[int]],
    weights: Sequence[float],
    z: float,
    span: float,
) -> float:
    """The half-width for a weighted sum of statistics that come from the same games.

    `cross` is for each two of them, by their places. `span` is as in `paired_difference`.
    """
    variance = sum(weight**2 * each.variance for weight, each in zip(weights, parts, strict=True))
    for (i, j), products in cross.items():
        covariance = _covariance(parts[i], parts[j], products) / (parts[i].p * parts[j].p) ** 2
        variance += 2 * weights[i] * weights[j] * covariance
    games = min(each.games for each in parts)
    imagined = 2 * (span * max(map(abs, weights)) / (games + 1)) ** 2 if span else math.nan
    return _widened(z, games) * math.sqrt(max(variance, 0.0) + imagined)
