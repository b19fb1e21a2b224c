"""A `HeatMap` on paper."""

import math
from dataclasses import replace

from balance.report import charts, palette
from balance.report.paper import lettering, style
from balance.report.paper.area import Area
from balance.report.paper.axes import thinned
from balance.report.paper.drawable import Drawable

_FIGURE = replace(style.LABEL, size=6.5)
_WIDEST_CELL = 64.0
_ROW = 17.0

_MOST_FIGURES = 400
_SLANTED = 90.0
"""The longest that a column's name may be, when it has to stand upright."""


class PaperHeatMap(charts.HeatMap, Drawable):
    stretches = True

    @property
    def _row(self) -> float:
        return min(_ROW, self.tallest / len(self.rows))

    def _left(self, width: float) -> float:
        labels = lettering.widest([row.label for row in self.rows], style.LABEL)
        return min(labels, 0.3 * width) + 6

    def _step(self, width: float) -> float:
        return min((width - self._left(width)) / len(self.columns), _WIDEST_CELL)

    def _headings(self, step: float) -> tuple[dict[float, list[str]], bool]:
        """Each named column's lines, and whether they stand upright."""
        if all(name.lstrip("-").replace(".", "").isdigit() for name in self.columns):
            return {at: [name] for at, name in thinned(self.columns, step).items()}, False
        words = [word for name in self.columns for word in name.split()]
        if step >= 45 or lettering.widest(words, style.NOTE) + 3 <= step:
            wrapped = (lettering.wrap(name, step - 3, style.NOTE, 4) for name in self.columns)
            return dict(enumerate(wrapped)), False
        named = list(enumerate(self.columns))[:: math.ceil(style.NOTE.leading / step)]
        return {at: [lettering.shorten(name, _SLANTED, style.NOTE)] for at, name in named}, True

    def _under(self, width: float) -> float:
        headings, upright = self._headings(self._step(width))
        if upright:
            return lettering.widest([lines[0] for lines in headings.values()], style.NOTE) + 6
        return max(map(len, headings.values())) * style.NOTE.leading + 3

    def height(self, width: float) -> float:
        titles = style.NOTE.leading * (bool(self.row_title) + bool(self.column_title))
        return titles + self._row * len(self.rows) + self._under(width)

    def draw(self, area: Area) -> None:
        left, step = self._left(area.width), self._step(area.width)
        row_title = [lettering.shorten(self.row_title, area.width, style.NOTE)]
        top = area.paragraph(0, 0, row_title if self.row_title else [], style.NOTE)
        cells = area.part(left, top, step * len(self.columns), self._row * len(self.rows))
        self._draw_cells(cells, step)
        for at, row in list(enumerate(self.rows))[:: math.ceil(style.LABEL.leading / self._row)]:
            label = lettering.shorten(row.label, left - 6, style.LABEL)
            cells.text(-6, (at + 0.5) * self._row, label, style.LABEL, "right")
        headings, upright = self._headings(step)
        for place, lines in headings.items():
            x, y = (place + 0.5) * step, cells.height + 2
            if upright:
                cells.text(x, y - 1, lines[0], style.NOTE, "center", rotation=90, va="top")
            else:
                cells.paragraph(x, y, lines, style.NOTE, "center")
        title = lettering.shorten(self.column_title, max(cells.width, 2 * left), style.NOTE)
        cells.paragraph(
            cells.width / 2, cells.height + self._under(area.width), [title], style.NOTE, "center"
        )

    def _draw_cells(self, cells: Area, step: float) -> None:
        depths = [[self.scale.place(value) for value in row.values] for row in self.rows]
        axes = cells.axes()
        axes.set_axis_off()
        look = {
            "edgecolors": palette.WHITE if min(step, self._row) > 6 else "none",
            "linewidth": 0.6,
        }
        axes.pcolormesh(depths, cmap=style.COOL, vmin=0, vmax=1, **look)  # type: ignore[arg-type]
        axes.invert_yaxis()
        texts = [text for row in self.rows for text in row.texts]
        fits = lettering.widest(texts, _FIGURE) + 2 < step and self._row > _FIGURE.leading
        if fits and sum(map(bool, texts)) <= _MOST_FIGURES:
            for y, row in enumerate(self.rows):
                for x, text in enumerate(row.texts):
                    kind = replace(_FIGURE, colour=palette.ink_on(depths[y][x]))
                    cells.text((x + 0.5) * step, (y + 0.5) * self._row, text, kind, "center")
