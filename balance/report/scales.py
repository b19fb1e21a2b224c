"""The range that an axis of a chart covers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    is_rate: bool = False
    title: str = ""
    whole: bool = False
    """Whether ticks fall only on whole numbers."""
    signed: bool = False
    """Whether it shows changes; those of a rate are in points."""

    def label(self, value: float) -> str:
        figure = round(100 * value if self.is_rate else value, 9)
        if self.signed:
            return f"{figure:+z,.10g}".replace("-", "−") if round(value, 11) else "0"
        return f"{figure:z,.10g}%" if self.is_rate else f"{figure:z,.10g}"

    def place(self, value: float) -> float:
        """From 0 to 1."""
        return (value - self.low) / (self.high - self.low)


def extent(values: Iterable[float], margin: float = 0.05) -> tuple[float, float]:
    """A range about those of the values that are finite. An end at zero stays there."""
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    if low == high:
        return (low - abs(low) / 10, high + abs(high) / 10) if low else (0.0, 1.0)
    spare = margin * (high - low)
    return (low - spare if low else 0.0), (high + spare if high else 0.0)


def level(values: Iterable[float], is_rate: bool, title: str = "") -> Scale:
    """A scale that starts at zero."""
    low, high = extent([0, *values])
    return Scale(low, min(high, 1.0) if is_rate else high, is_rate, title)


def spread(wanted: Sequence[float], sizes: Sequence[float], room: float) -> list[float]:
    """The middles of labels, each as near its place as keeps them apart and within the room."""
    order, middles = sorted(range(len(wanted)), key=wanted.__getitem__), list(wanted)
    edge = 0.0
    for at in order:
        middles[at] = max(wanted[at], edge + sizes[at] / 2)
        edge = middles[at] + sizes[at] / 2
    edge = room
    for at in reversed(order):
        middles[at] = min(middles[at], edge - sizes[at] / 2)
        edge = middles[at] - sizes[at] / 2
    return middles
