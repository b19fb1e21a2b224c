"""The table of values behind each figure, whose rows are also what the pointer is shown."""

import math
from collections.abc import Sequence

from balance.analysis import wording
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.report import charts
from balance.report.bins import Bins
from balance.report.charts import Table
from balance.report.contents.common import table
from balance.report.scales import Scale

INTERVAL = "95% interval"


def heading(scale: Scale) -> str:
    return "Change" if scale.signed else "Value"


def _told(found: Estimate, scale: Scale) -> list[str]:
    """The value, and its interval if it has one."""
    if scale.signed:
        texts = [show(found, scale.is_rate) for show in (wording.change, wording.change_interval)]
    else:
        texts = [show(found, scale.is_rate) for show in (wording.value, wording.interval)]
    value, interval = (text.replace("-", "−") for text in texts)
    return [value, interval if found.low < found.high else ""]


def _side_by_side(
    first: str,
    names: Sequence[str],
    rows: Sequence[tuple[str, Sequence[Estimate]]],
    scale: Scale,
    band: str = INTERVAL,
) -> Table:
    """A column for each name. Several have their intervals in brackets."""
    if len(names) == 1:
        cells = [[label, *_told(found[0], scale)] for label, found in rows]
        return table([first, names[0] or heading(scale), band], cells, words=1)
    texts = [(label, [_told(each, scale) for each in found]) for label, found in rows]
    cells = [[label, *(f"{v} ({i})" if i else v for v, i in own)] for label, own in texts]
    return Table([first, *names], cells)


def of_bars(chart: charts.Bars) -> Table:
    named = {colour: name for name, colour in chart.key}
    series = [
        {named.get(mark.colour, ""): mark.estimate for mark in row.marks} for row in chart.rows
    ]
    names = list(dict.fromkeys(name for each in series for name in each))
    rows = [
        (row.label, [own.get(name, UNKNOWN) for name in names])
        for row, own in zip(chart.rows, series, strict=True)
    ]
    return _side_by_side("", names, rows, chart.scale)


def of_uprights(chart: charts.Uprights) -> Table:
    rows = [(column.label, [column.estimate]) for column in chart.columns]
    return _side_by_side(chart.title, [""], rows, Scale(0, 1, chart.is_rate))


def of_histogram(chart: charts.Histogram, bins: Bins) -> Table:
    half = 0.5 / 10**chart.decimals
    labels = [
        " to ".join(dict.fromkeys(wording.number(end, chart.decimals) for end in ends))
        for ends in zip(bins.edges[:-1] + half, bins.edges[1:] - half, strict=True)
    ]
    if bins.tail_label:
        labels.append(bins.tail_label)
    rows = [
        [label, *(wording.percent(each[at], 1 if each[at] else 0) for each in bins.shares)]
        for at, label in enumerate(labels)
    ]
    return Table([chart.title, *(layer.name or "Share" for layer in chart.layers)], rows)


def of_curves(chart: charts.Curves, xs: Sequence[float]) -> Table:
    lines = [
        {x: Estimate(at[0], at[1], at[2], 0) for x, at in zip(each.xs, each.estimates, strict=True)}
        for each in chart.curves
    ]
    rows = [(chart.x.label(x), [line.get(x, UNKNOWN) for line in lines]) for x in xs]
    names = [each.label for each in chart.curves]
    return _side_by_side(chart.x.title, names, rows, chart.y, chart.band)


def of_scatter(chart: charts.Scatter) -> Table:
    rows = [[dot.label, chart.x.label(dot.x), *_told(dot.estimate, chart.y)] for dot in chart.dots]
    return Table(["", chart.x.title, chart.y.title or heading(chart.y), INTERVAL], rows)


def of_heat_map(chart: charts.HeatMap) -> Table:
    """A row for each cell."""
    rows = []
    for row in chart.rows:
        for at, column in enumerate(chart.columns):
            if row.estimates:
                figures = _told(row.estimates[at], chart.scale)
            else:
                bare = Estimate(row.values[at], math.nan, math.nan, 0)
                figures = [row.texts[at] or _told(bare, chart.scale)[0], ""]
            rows.append([row.label, column, *figures])
    return table([chart.row_title, chart.column_title, heading(chart.scale), INTERVAL], rows)
