"""Named dots about a line."""

import numpy as np

from balance.report import charts, palette
from balance.report.paper import lettering, style
from balance.report.paper.area import Area
from balance.report.paper.axes import frame, set_x, ticks_of
from balance.report.paper.drawable import Drawable
from balance.report.scales import spread

_MOST_NAMED = 30
"""With more dots, only the strong ones have their names."""
_LONGEST_NAME = 70.0
_BACKING = {"facecolor": palette.WHITE, "linewidth": 0, "pad": 0.4}
"""Keeps the lines from striking a name out."""


class PaperScatter(charts.Scatter, Drawable):
    stretches = True

    def height(self, width: float) -> float:
        return 220.0

    def draw(self, area: Area) -> None:
        area.text(0, 4, self.y.title, style.NOTE)
        axes, inner = frame(area, self.y, top=10)
        set_x(axes, self.x, ticks_of(self.x, inner.width), inner.width)
        axes.axhline(0, color=palette.MUTED, linewidth=0.6)
        axes.plot(*np.transpose(self.line), color=palette.MARKED, linewidth=1.3)
        xs = [each.x for each in self.dots]
        values, lows, highs = np.array([each.estimate[:3] for each in self.dots]).T
        axes.scatter(xs, values, 26, [each.colour for each in self.dots], linewidths=0, zorder=3)
        axes.vlines(xs, lows, highs, color=palette.INK, linewidth=0.9, zorder=4)
        self._name_dots(inner)

    def _name_dots(self, inner: Area) -> None:
        """To the right of each. Names that would run into each other are moved apart."""
        named = [each for each in self.dots if each.strong or len(self.dots) <= _MOST_NAMED]
        columns: list[list[charts.Dot]] = []
        reach = -np.inf
        for dot in sorted(named, key=lambda each: each.x):
            left = inner.width * self.x.place(dot.x)
            if left > reach:
                columns.append([])
            columns[-1].append(dot)
            reach = max(reach, left + min(lettering.width(dot.label, style.STRONG), _LONGEST_NAME))
        for dots in columns:
            heights = [inner.height * (1 - self.y.place(each.estimate.value)) for each in dots]
            middles = spread(heights, [style.LABEL.size + 1] * len(dots), inner.height)
            for dot, height, middle in zip(dots, heights, middles, strict=True):
                left = inner.width * self.x.place(dot.x)
                kind = style.STRONG if dot.strong else style.LABEL
                if abs(middle - height) > 2:
                    inner.lines([((left + 3, height), (left + 7, middle))], palette.GREY)
                name = lettering.shorten(dot.label, _LONGEST_NAME, kind)
                inner.text(left + 8, middle, name, kind, bbox=_BACKING)
