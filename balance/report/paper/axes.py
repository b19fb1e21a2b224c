"""Axes with round ticks that have room for their labels."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from balance.report.paper import lettering, style
from balance.report.paper.area import Area
from balance.report.scales import Scale

UNDER_AXIS = 27.0
"""The height of an x axis's ticks and title."""
_ABOVE_AXES = 5.0


def ticks_of(scale: Scale, length: float, upright: bool = False) -> dict[float, str]:
    """As many as fit along an axis of this length."""
    slack = (scale.high - scale.low) * 1e-9
    for count in range(max(min(int(length / (17 if upright else 30)), 12), 2), 0, -1):
        locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=scale.whole, min_n_ticks=1)
        places = [float(each) for each in locator.tick_values(scale.low, scale.high)]
        ticks = {
            at: scale.label(at) for at in places if scale.low - slack <= at <= scale.high + slack
        }
        apart = length * (places[1] - places[0]) / (scale.high - scale.low)
        if upright or lettering.widest([*ticks.values()], style.NOTE) + 6 < apart:
            return ticks
    return dict(list(ticks.items())[:1])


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
    ticks = ticks_of(y, height, upright=True)
    left = lettering.widest([*ticks.values()], style.NOTE) + 5
    inner = area.part(left, _ABOVE_AXES + top, area.width - left - right, height)
    axes = inner.axes()
    axes.set_yticks(list(ticks), list(ticks.values()))
    axes.set_ylim(y.low, y.high)
    axes.grid(axis="y")
    return axes, inner
