"""Charts on two axes: columns, histograms and curves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from balance.report import charts, palette, scales
from balance.report.bins import MOST_BINS, binned
from balance.report.paper import lettering, style
from balance.report.paper.area import Area
from balance.report.paper.axes import frame, set_x, thinned, ticks_of
from balance.report.paper.drawable import Drawable
from balance.report.paper.legend import Legend, patch
from balance.report.scales import Scale, spread

_SMALL = replace(style.LABEL, size=6.5)


def _height(width: float) -> float:
    return 135.0 if width > 300 else 122.0


class PaperUprights(charts.Uprights, Drawable):
    stretches = True

    def height(self, width: float) -> float:
        return _height(width)

    def draw(self, area: Area) -> None:
        found = [column.estimate for column in self.columns]
        y = scales.level([end for each in found for end in each[:3]], self.is_rate)
        axes, inner = frame(area, y, top=8, right=2)
        x, step = Scale(-0.5, len(found) - 0.5, title=self.title), inner.width / len(found)
        set_x(axes, x, thinned([c.label for c in self.columns], step), inner.width)
        colours = [palette.MARKED if column.strong else palette.SKY for column in self.columns]
        places, (values, lows, highs) = range(len(found)), np.array(found)[:, :3].T
        axes.bar(places, np.nan_to_num(values), min(0.74, 34 / step), color=colours, linewidth=0)
        axes.vlines(places, lows, highs, color=palette.INK, linewidth=0.9)
        if lettering.widest([column.text for column in self.columns], _SMALL) + 2 < step:
            axes.grid(False)
            for at, column in enumerate(self.columns):
                top = y.place(np.nanmax([0, values[at], highs[at]]))
                inner.text(
                    (at + 0.5) * step, inner.height * (1 - top) - 6, column.text, _SMALL, "center"
                )


class PaperHistogram(charts.Histogram, Drawable):
    stretches = True

    @property
    def _legend(self) -> Legend:
        return Legend([(each.name, patch(each.colour)) for each in self.layers if each.name])

    def height(self, width: float) -> float:
        return _height(width) + self._legend.height(width)

    def draw(self, area: Area) -> None:
        bins = binned(self, min(MOST_BINS, int(area.width / 5)))
        self._legend.draw(area)
        top = self._legend.height(area.width) + (9 if self.marks else 0)
        axes, inner = frame(area, scales.level(np.sum(bins.shares, 0), True), top, right=14)
        x, tail = bins.x, bins.tail
        ticks = ticks_of(x, inner.width)
        if bins.tail_label:
            clear = (lettering.width(bins.tail_label, style.NOTE) + 3) / inner.width
            ticks = {at: t for at, t in ticks.items() if x.place(tail) - x.place(at) > clear}
            ticks[tail] = bins.tail_label
        set_x(axes, x, ticks, inner.width)
        middles, width, base = bins.middles, 0.88 * bins.size, np.zeros(len(bins.edges))
        for layer, part in zip(self.layers, bins.shares, strict=True):
            some = part > 0
            axes.bar(middles[some], part[some], width, base[some], color=layer.colour, lw=0)
            base = base + part
        self._draw_marks(inner, [x.place(bins.place(at)) for at in self.marks.values()])

    def _draw_marks(self, inner: Area, parts: Sequence[float]) -> None:
        places = [inner.width * part for part in parts]
        widths = [lettering.width(name, _SMALL) + 6 for name in self.marks]
        middles = spread(places, widths, inner.width)
        for name, place, middle in zip(self.marks, places, middles, strict=True):
            inner.lines([((place, -3), (place, inner.height))], palette.MUTED, 0.7)
            inner.text(middle, -9, name, _SMALL, "center")


class PaperCurves(charts.Curves, Drawable):
    """Each line is named at its end."""

    stretches = True

    def height(self, width: float) -> float:
        return _height(width) + (35 if width > 300 and not self.is_low else 0)

    def draw(self, area: Area) -> None:
        names = [lettering.shorten(c.label, 0.3 * area.width, style.LABEL) for c in self.curves]
        right = lettering.widest(names, style.LABEL) + (34 if any(names) else 0)
        axes, inner = frame(area, self.y, right=max(right, 14))
        set_x(axes, self.x, ticks_of(self.x, inner.width), inner.width)
        ends = []
        for curve, (colour, dash) in zip(self.curves, palette.LINES, strict=False):
            values, lows, highs = np.array([each[:3] for each in curve.estimates], float).T
            step = "post" if self.steps else None
            axes.fill_between(curve.xs, lows, highs, step=step, color=colour, alpha=0.16, lw=0)  # type: ignore[arg-type]
            marker = "o" if not self.steps and len(values) <= inner.width / 8 else ""
            look = {"color": colour, "linewidth": 1.3, "markersize": 2.8, "clip_on": False}
            drawing = "steps-post" if self.steps else "default"
            axes.plot(curve.xs, values, dash + marker, drawstyle=drawing, zorder=3, **look)  # type: ignore[arg-type]
            last = [self.y.low, *values[np.isfinite(values)]][-1]
            ends.append(inner.height * (1 - self.y.place(last)))
        if self.ringed:
            axes.scatter(*self.ringed, 60, "none", edgecolors=palette.INK, zorder=4, clip_on=False)
        middles = spread(ends, [style.LABEL.leading] * len(ends), inner.height)
        for name, end, middle, line in zip(names, ends, middles, palette.LINES, strict=False):
            if name:
                beside = inner.part(inner.width, 0, right, inner.height)
                beside.lines([((3, end), (10, middle))], palette.GREY)
                beside.lines([((12, middle), (29, middle))], line[0], 1.3, line[1])
                beside.text(33, middle, name, style.LABEL)
