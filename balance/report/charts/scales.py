"""Axes with round ticks that have room for their labels."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from balance.report.charts import lettering, style
from balance.report.charts.area import Area

UNDER_AXIS = 27.0
"""The height of an x axis's ticks and title."""
_ABOVE_AXES = 5.0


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
        shown = f"{round(100 * value if self.is_rate else value, 9):{'+' * self.signed}z,.10g}"
        if self.signed:
            return shown.replace("-", "−") if round(value, 11) else "0"
        return shown + "%" * self.is_rate

    def ticks(self, length: float, upright: bool = False) -> dict[float, str]:
        """As many as fit along an axis of this length."""
        slack = (self.high - self.low) * 1e-9
        for count in range(max(min(int(length / (17 if upright else 30)), 12), 2), 0, -1):
            locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=self.whole, min_n_ticks=1)
            places = [float(each) for each in locator.tick_values(self.low, self.high)]
            ticks = {
                at: self.label(at) for at in places if self.low - slack <= at <= self.high + slack
            }
            apart = length * (places[1] - places[0]) / (self.high - self.low)
            if upright or lettering.widest([*ticks.values()], style.NOTE) + 6 < apart:
                return ticks
        return dict(list(ticks.items())[:1])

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
    return low - spare * bool(low), high + spare * bool(high)


def level(values: Iterable[float], is_rate: bool, title: str = "") -> Scale:
    """A scale that starts at zero."""
    low, high = extent([0, *values])
    return Scale(low, min(high, 1.0) if is_rate else high, is_rate, title)


def thinned(labels: Sequence[str], step: float) -> dict[float, str]:
    """Of labels that stand `step` apart, every so many, by their positions."""
    every = math.ceil((lettering.widest(list(labels), style.NOTE) + 3) / step)
    return dict(list(enumerate(labels))[:: max(every, 1)])


def set_x(axes: Axes, scale: Scale, ticks: Mapping[float, str], width: float) -> None:
    axes.set_xticks(list(ticks), [lettering.printable(t, style.NOTE) for t in ticks.values()])
    axes.set_xlim(scale.low, scale.high)
    title = lettering.shorten(scale.title, width, style.NOTE)
    axes.set_xlabel(lettering.printable(title, style.NOTE), labelpad=3)


def frame(area: Area, y: Scale, top: float = 0.0, right: float = 10.0) -> tuple[Axes, Area]:
    """Axes with a ruled y scale and room for an x scale below, and the area that they fill."""
    height = area.height - UNDER_AXIS - _ABOVE_AXES - top
    ticks = y.ticks(height, upright=True)
    left = lettering.widest([*ticks.values()], style.NOTE) + 5
    inner = area.part(left, _ABOVE_AXES + top, area.width - left - right, height)
    axes = inner.axes()
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.set_ylim(y.low, y.high)
    axes.grid(axis="y")
    return axes, inner
