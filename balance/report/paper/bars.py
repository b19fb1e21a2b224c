"""`Bars` on paper."""

import math

from matplotlib.axes import Axes

from balance.report import charts, palette
from balance.report.paper import lettering, style
from balance.report.paper.area import Area
from balance.report.paper.axes import UNDER_AXIS, set_x, ticks_of
from balance.report.paper.drawable import Divisible
from balance.report.paper.legend import Legend, patch

_GAP = 8.0
_LEAST_PLOT = 95.0
_THICKNESS = 8.5
_PAIRED_THICKNESS = 5.5


class PaperBars(charts.Bars, Divisible):
    stretches = True

    @property
    def legend(self) -> Legend:
        return Legend([(name, patch(colour)) for name, colour in self.key])

    def _label_width(self, width: float) -> float:
        longest = max(lettering.width(row.label, _kind(row)) for row in self.rows)
        return min(longest, 0.38 * width)

    def _labels(self, width: float) -> list[list[str]]:
        room = self._label_width(width)
        return [lettering.wrap(row.label, room, _kind(row), 3) for row in self.rows]

    def _heights(self, width: float) -> list[float]:
        least = 17.0 if any(len(row.marks) > 1 for row in self.rows) else 14.0
        return [max(least, len(lines) * style.LABEL.leading + 3) for lines in self._labels(width)]

    def _top(self, width: float) -> float:
        return self.legend.height(width) + (12.0 if self.headings else 0.0)

    def height(self, width: float) -> float:
        under = UNDER_AXIS if self.scale.title else 0.0
        return self._top(width) + sum(self._heights(width)) + under

    def _columns(self, room: float) -> list[float]:
        """The widths of the columns of text that there is room for."""
        texts = [[*row.figures, *row.details] for row in self.rows]
        if self.headings:
            texts.append(list(self.headings))
        widths = [
            lettering.widest(list(column), style.LABEL) + _GAP
            for column in zip(*texts, strict=True)
        ]
        while len(widths) > len(self.rows[0].figures) and room - sum(widths) < _LEAST_PLOT:
            widths.pop()
        return widths

    def draw(self, area: Area) -> None:
        self.legend.draw(area)
        left, top = self._label_width(area.width) + _GAP, self._top(area.width)
        columns, heights = self._columns(area.width - left), self._heights(area.width)
        ends = [area.width - sum(columns[at + 1 :]) for at in range(len(columns))]
        for end, heading in zip(ends, self.headings, strict=False):
            area.text(end, top - 6, heading, style.NOTE, "right")
        plot = area.part(left, top, area.width - left - sum(columns), sum(heights))
        middles = [sum(heights[:at]) + height / 2 for at, height in enumerate(heights)]
        for row, lines, middle in zip(self.rows, self._labels(area.width), middles, strict=True):
            y = top + middle
            area.paragraph(0, y - len(lines) * style.LABEL.leading / 2, lines, _kind(row))
            for at, (end, text) in enumerate(zip(ends, (*row.figures, *row.details), strict=False)):
                area.text(
                    end, y, text, style.LABEL if at < len(row.figures) else style.NOTE, "right"
                )
        if self.scale.title:
            rules = [top + sum(heights[:at]) for at in range(1, len(heights))]
            area.lines([((0, y), (area.width, y)) for y in rules], palette.WASH)
        self._plot(plot, middles)

    def _plot(self, plot: Area, middles: list[float]) -> None:
        axes, scale = plot.axes(), self.scale
        axes.set_ylim(plot.height, 0)
        axes.set_yticks([])
        set_x(axes, scale, ticks_of(scale, plot.width) if scale.title else {}, plot.width + 40)
        axes.spines["bottom"].set_visible(bool(scale.title))
        axes.grid(axis="x")
        if self.reference is not None:
            axes.axvline(self.reference, color=palette.MUTED, linewidth=0.7, clip_on=False)
        placed = []
        for row, middle in zip(self.rows, middles, strict=True):
            if row.band:
                low, high = max(row.band[0], scale.low), min(row.band[1], scale.high)
                axes.barh(middle, high - low, 14, low, color=palette.BAND, linewidth=0)
            for at, mark in enumerate(row.marks):
                y = middle + (at - (len(row.marks) - 1) / 2) * (_PAIRED_THICKNESS + 0.5)
                if mark.estimate.known:
                    placed.append((y, mark))
        paired = any(len(row.marks) > 1 for row in self.rows)
        self._marks(axes, placed, _PAIRED_THICKNESS if paired else _THICKNESS)

    def _marks(self, axes: Axes, placed: list[tuple[float, charts.Mark]], thickness: float) -> None:
        ys, values = [y for y, _ in placed], [mark.estimate.value for _, mark in placed]
        colours = [mark.colour for _, mark in placed]
        if self.dots:
            axes.scatter(values, ys, 20, colours, linewidths=0, zorder=4, clip_on=False)
        else:
            axes.barh(ys, values, thickness, color=colours, linewidth=0)
        bounded = [
            (y, *mark.estimate[1:3]) for y, mark in placed if math.isfinite(mark.estimate.low)
        ]
        if bounded:
            axes.hlines(*zip(*bounded, strict=True), color=palette.INK, linewidth=0.9, zorder=3)


def _kind(row: charts.Bar) -> style.Type:
    return style.STRONG if row.strong else style.LABEL
