"""Numbers as a designer reads them, with no more digits than their interval supports."""

import itertools
import math
from collections.abc import Sequence

from balance.analysis.estimates import Estimate

NOTHING = "–"


def _decimals(half_width: float, most: int) -> int:
    if not half_width > 0:
        return 1
    return min(max(-math.floor(math.log10(half_width)), 1 if half_width < 5 else 0), most)


def percent(share: float, decimals: int = 1) -> str:
    """Never "0%" for what did happen, nor "100%" for what did not always."""
    if math.isnan(share):
        return NOTHING
    while 0 < share < 1 and decimals < 7 and round(100 * share, decimals) in (0, 100):
        decimals += 1
    return f"{100 * share:.{decimals}f}%"


def number(value: float, decimals: int = 1) -> str:
    return NOTHING if math.isnan(value) else f"{value:z,.{decimals}f}"


def value(estimate: Estimate, is_rate: bool) -> str:
    """`52.3%`, or `59.1`."""
    return _shown(estimate.value, estimate, is_rate)


def interval(estimate: Estimate, is_rate: bool) -> str:
    """`52.0% to 52.6%`."""
    if math.isnan(estimate.low):
        return NOTHING
    return (
        f"{_shown(estimate.low, estimate, is_rate)} to {_shown(estimate.high, estimate, is_rate)}"
    )


def _shown(figure: float, estimate: Estimate, is_rate: bool) -> str:
    if is_rate and figure in (0, 1):
        return percent(figure, 0)
    if is_rate:
        return percent(figure, _decimals(100 * estimate.half_width, 2))
    if not estimate.half_width > 0:  # a value that never varied is given whole, if it is short
        places = (n for n in range(1, 7) if math.isclose(round(figure, n), figure, rel_tol=1e-12))
        return number(figure, next(places, 1))
    most = 2
    if 0 < abs(estimate.value) < 1:  # up to three digits that count
        most = min(2 - math.floor(math.log10(abs(estimate.value))), 7)
    return number(figure, _decimals(estimate.half_width, most))


def change(estimate: Estimate, is_rate: bool) -> str:
    """A difference, with its sign: `+1.2 points` for a rate."""
    if not estimate.known:
        return NOTHING
    signed = _signed(estimate.value, estimate, is_rate)
    return f"{signed} points" if is_rate else signed


def change_interval(estimate: Estimate, is_rate: bool) -> str:
    """`+0.9 to +1.5`."""
    if math.isnan(estimate.low):
        return NOTHING
    return " to ".join(_signed(end, estimate, is_rate) for end in (estimate.low, estimate.high))


def _signed(figure: float, estimate: Estimate, is_rate: bool) -> str:
    factor = 100 if is_rate else 1
    decimals = _decimals(factor * estimate.half_width, 3)
    while figure and decimals < 6 and not round(factor * figure, decimals):  # its sign matters
        decimals += 1
    return f"{factor * figure:+,.{decimals}f}" if figure else "0"


def spoken(figure: float, is_rate: bool, more_places: int = 0) -> str:
    """For a sentence: `53%`, `1.4%`, `68`, `2.3`."""
    if is_rate:
        is_extreme = 0 < min(figure, 1 - figure) < 0.03
        shown = percent(figure, is_extreme + more_places)
        return shown.replace(".0%", "%") if not more_places else shown
    size = abs(figure)
    if not size or math.isnan(size):
        return number(figure, 0)
    places = 0 if size >= 20 else 1 if size >= 2 else max(1 - math.floor(math.log10(size)), 2)
    shown = number(figure, places + more_places)
    return shown.rstrip("0").removesuffix(".") if places and not more_places else shown


def spoken_apart(figures: Sequence[float], is_rate: bool) -> list[str]:
    """With as many more places as it takes for rounding not to hide or inflate a difference."""
    for more_places in range(5):
        texts = [spoken(each, is_rate, more_places) for each in figures]
        pairs = [
            (figure, read(text))
            for figure, text in zip(figures, texts, strict=True)
            if math.isfinite(figure)
        ]
        gaps = [(a - b, c - d) for (a, c), (b, d) in itertools.combinations(pairs, 2)]
        if all(abs(shown - real) <= abs(real) / 3 for real, shown in gaps):
            break
    return texts


def read(text: str) -> float:
    """What a reader takes from a figure that was `spoken`."""
    return float(text.rstrip("%").replace(",", "")) / (100 if text.endswith("%") else 1)


def points(change: float) -> str:
    """The size of a change in a rate, for a sentence: `21 points`, `2.4 points`, `1 point`."""
    size = 100 * abs(change)
    shown = f"{size:.0f}" if size >= 10 else spoken(float(f"{size:.{1 + (size >= 1)}g}"), False)
    return f"{shown} {'point' if shown == '1' else 'points'}"


def roughly(count: float) -> str:
    """A count, rounded up to two figures."""
    step = 10 ** max(math.floor(math.log10(max(count, 1))) - 1, 0)
    return f"{math.ceil(max(count, 1) / step) * step:,}"
