"""Each kind of chart as markup. What a script draws, or is too long to stand in it, is packed."""

from collections.abc import Callable, Container, Sequence
from typing import Any

from balance.report import charts, palette
from balance.report.html import board, plots, values, vega
from balance.report.html.markup import macros
from balance.report.html.packing import Pack

_PLOTS: dict[type, Callable[[Any], plots.Plot]] = {
    charts.Uprights: plots.uprights,
    charts.Histogram: plots.histogram,
    charts.Curves: plots.curves,
    charts.Scatter: plots.scatter,
    charts.HeatMap: plots.heat_map,
}
_FIRST_ROWS = (200, 20)
"""Of a table too long to stand in the page, as many as may."""


class Parts:
    def __init__(self, pack: Pack) -> None:
        self.pack, self._html = pack, macros("parts")

    def chart(self, chart: charts.Chart) -> str:
        html = self._html
        match chart:
            case charts.Text():
                return self.placed("text", html.text(chart))
            case charts.Remark():
                return html.remark(chart.text)
            case charts.Headlines():
                return html.headlines(chart.figures)
            case charts.Table():
                return html.scrolling(self.table(chart), len(chart.rows))
            case charts.Bars():
                return self._bars(chart)
            case charts.LineKey():
                return self._line_key(chart.names)
            case charts.Ramp():
                return html.ramp(chart, palette.RAMPS[chart.colours])
            case charts.Board():
                drawn = self.placed("boards", board.drawn(chart))
                return html.figure([drawn], self._values(board.values(chart)))
            case charts.BoardKey():
                return self.placed("boards", html.key(board.key(chart.drawings, chart.shaded)))
            case charts.Stack():
                return html.stack([self.chart(part) for part in chart.parts])
            case charts.Multiples():
                named = [(name, self.chart(each)) for name, each in chart.charts]
                return html.multiples([self.chart(key) for key in chart.keys], named, chart.abreast)
            case _:
                return self._plot(chart)

    def placed(self, kind: str, markup: str) -> str:
        """The markup, or if the page has no room for it, a place to which a script brings it."""
        if self.pack.has_room(kind, markup):
            return markup
        return self._html.later(self.pack.add(markup))

    def table(
        self,
        table: charts.Table,
        kind: str = "text",
        strong: Container[int] = (),
        gap: bool = False,
    ) -> str:
        """With a `gap`, its second column is left for a plot."""
        numeric = [at > 0 for at in range(len(table.headings))] if gap else table.numeric()
        rows = [
            self._html.row(row, numeric, at in strong, gap) for at, row in enumerate(table.rows)
        ]
        counts = (len(rows), *(count for count in _FIRST_ROWS if count < len(rows)))
        kept = next((n for n in counts if self.pack.has_room(kind, "".join(rows[:n]))), 0)
        rest = self.pack.add("".join(rows[kept:])) if kept < len(rows) else None
        letters = [
            0 if gap or is_numeric else max((len(row[at]) for row in table.rows), default=0)
            for at, is_numeric in enumerate(numeric)
        ]
        columns = zip(table.headings, numeric, letters, strict=True)
        return self._html.table(list(columns), gap, rows[:kept], rest, len(rows) - kept)

    def _values(self, table: charts.Table, is_open: bool = True) -> str:
        """Open until a script has drawn the figure."""
        if not table.rows:
            return ""
        return self._html.values(self.table(table, "values"), len(table.rows), is_open)

    def _line_key(self, names: Sequence[str]) -> str:
        lines = zip(names, palette.LINES, strict=False)
        return self._html.key(
            [self._html.line(name, ink, vega.DASHES[dash]) for name, (ink, dash) in lines if name]
        )

    def _key(self, key: Sequence[tuple[str, str]]) -> str:
        drawn = macros("board")
        return self._html.key([drawn.entry(name, [drawn.patch(colour)]) for name, colour in key])

    def _plot(self, chart: charts.Chart) -> str:
        plot = _PLOTS[type(chart)](chart)
        key = self._key(plot.key)
        if isinstance(chart, charts.Curves):
            key = self._line_key([curve.label for curve in chart.curves])
        drawn = self._html.plot(plot, self.pack.add(plot.spec))
        return self._html.figure([key, drawn], self._values(plot.values))

    def _bars(self, chart: charts.Bars) -> str:
        """A table, with the marks laid over its second column."""
        rows = [[row.label, *row.figures, *row.details] for row in chart.rows]
        has_intervals = all(len(row.marks) == 1 and row.details for row in chart.rows)
        headings = [*chart.headings]
        if not headings:  # the value is the last figure, after any verdict
            headings = [*[""] * (len(chart.rows[0].figures) - 1), values.heading(chart.scale)]
            headings.append(values.INTERVAL)
        headings = ["", *headings, *[""] * len(rows[0])][: len(rows[0])]
        strong = {at for at, row in enumerate(chart.rows) if row.strong}
        table = self.table(charts.Table(headings, rows), strong=strong, gap=True)
        letters = max(len(row.label) for row in chart.rows)
        drawn = self._html.bars(table, self.pack.add(plots.bars(chart)), chart.scale.title, letters)
        behind = "" if has_intervals else self._values(values.of_bars(chart), is_open=False)
        return self._html.figure([self._key(chart.key), drawn], behind)
