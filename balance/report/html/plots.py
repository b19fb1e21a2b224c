"""Each chart that has axes, as a Vega-Lite spec with its key, titles and table of values."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.analysis.estimates import Estimate
from balance.report import charts, palette, scales
from balance.report.bins import binned
from balance.report.html import values, vega
from balance.report.html.vega import Spec, across, colour, field, layer, upward, zones
from balance.report.scales import Scale

_HEIGHT = 190
_LETTER = 6.8
"""A letter's width, roughly, in pixels, as are all lengths."""
_MOST_DOTTED = 60
_MOST_NAMED = 30
"""With more dots, only the strong ones have their names."""
_SHAPES = {palette.BLUE: "triangle-up", palette.ORANGE: "triangle-down"}
_RING = {"type": "point", "size": 240, "color": palette.INK, "strokeWidth": 1.5, "opacity": 1}
_BAR, _PAIRED_BAR = 13, 8
_ROW, _LOWEST_ROW, _WIDEST_CELL = 26, 15, 110


@dataclass(frozen=True)
class Plot:
    spec: Spec
    values: charts.Table
    x_title: str = ""
    y_title: str = ""
    key: Sequence[tuple[str, str]] = ()
    """Names, with their colours."""
    widest: int = 0
    """If it should not fill a wide page."""


def _ends(found: Sequence[float] | Estimate) -> Spec:
    return {"value": found[0], "low": found[1], "high": found[2]}


def bars(chart: charts.Bars) -> Spec:
    """Only the marks. The page lays them over a table, and says where each of its rows lies."""
    scale, marks, rows = chart.scale, [], []
    for at, row in enumerate(chart.rows):
        band = row.band or (math.nan, math.nan)
        rows.append({"row": at, "low": max(band[0], scale.low), "high": min(band[1], scale.high)})
        for place, mark in enumerate(row.marks):
            shift = (place - (len(row.marks) - 1) / 2) * (_PAIRED_BAR + 1)
            marks.append({"row": at, "shift": shift, "colour": mark.colour, **_ends(mark.estimate)})

    def x(name: str) -> Spec:
        along = across(name, scale)
        return {**along, "axis": {**along["axis"], "grid": True} if scale.title else None}

    y, span = vega.as_given("y"), {"y": vega.as_given("top"), "y2": field("bottom")}
    half = (_PAIRED_BAR if len(marks) > len(rows) else _BAR) / 2
    if chart.dots:
        dot = {"type": "circle", "size": 90, "opacity": 1}
        drawn = layer(dot, marks, x=x("value"), y=y, color=colour())
    else:
        bar = {"type": "rule", "strokeWidth": 2 * half}
        drawn = layer(bar, marks, x=x("value"), x2={"datum": 0}, y=y, color=colour())
    shading = {"type": "rect", "color": palette.BAND}
    layers = [layer(shading, rows, x=x("low"), x2=field("high"), **span), drawn]
    if chart.reference is not None:
        rule = {"type": "rule", "color": palette.MUTED, "strokeWidth": 1}
        layers.append(layer(rule, [{"at": chart.reference}], x=x("at")))
    layers.append(layer({"type": "rule"}, marks, x=x("low"), x2=field("high"), y=y))
    padding = {"left": 14, "right": 14, "top": 0, "bottom": 24 if scale.title else 0}
    return vega.spec(layers, [], 0) | {"autosize": {"type": "none"}, "padding": padding}


def uprights(chart: charts.Uprights) -> Plot:
    found = [column.estimate for column in chart.columns]
    scale = scales.level([end for each in found for end in each[:3]], chart.is_rate)
    rows = [
        {
            "row": at,
            "colour": palette.MARKED if column.strong else palette.SKY,
            "text": column.text,
            "top": np.nanmax([0, column.estimate.value, column.estimate.high]),
            **_ends(column.estimate),
        }
        for at, column in enumerate(chart.columns)
    ]
    x = vega.named("row", "columns") | {"scale": {"domain": list(range(len(rows)))}}
    needed = len(rows) * _LETTER * max(len(column.text) for column in chart.columns)
    text = {"type": "text", "dy": -8, "opacity": {"expr": f"width > {needed:.0f} ? 1 : 0"}}
    bar = {"type": "bar", "width": {"expr": f"min(0.74 * width / {len(rows)}, 56)"}}
    layers = [
        layer(bar, x=x, y=upward("value", scale), color=colour()),
        layer({"type": "rule"}, x=x, y=upward("low", scale), y2=field("high")),
        layer(text, x=x, y=upward("top", scale), text=field("text")),
        zones(x=x),
    ]
    spec = vega.spec(layers, rows, _HEIGHT, columns=[column.label for column in chart.columns])
    return Plot(spec, values.of_uprights(chart), chart.title)


def histogram(chart: charts.Histogram) -> Plot:
    bins = binned(chart)
    table, half = values.of_histogram(chart, bins), bins.size / 2
    middles, tops = bins.middles[: len(table.rows)], np.cumsum(bins.shares, 0)
    rows = [
        {
            "from": middle - 0.88 * half,
            "to": middle + 0.88 * half,
            "base": top[at] - part[at],
            "top": top[at],
            "colour": counts.colour,
        }
        for counts, part, top in zip(chart.layers, bins.shares, tops, strict=True)
        for at, middle in enumerate(middles)
        if part[at]
    ]

    def x(name: str) -> Spec:
        along = across(name, bins.x)
        if bins.tail_label:  # the axis ends with the bins, and the tail has its own label
            end = min(bins.edges[-1], bins.tail - 0.1 * (bins.x.high - bins.x.low))
            along["axis"]["labelExpr"] = f"datum.value > {end} ? '' : {along['axis']['labelExpr']}"
        return along

    y, edges = upward("top", scales.level(tops[-1], True)), {"x": x("from"), "x2": field("to")}
    layers = [layer({"type": "rect"}, rows, **edges, y=y, y2=field("base"), color=colour())]
    for order, (name, value) in enumerate(chart.marks.items()):
        mark, rise = [{"at": bins.place(value), "text": name}], -22 if order else -8
        side = "right" if bins.x.place(bins.place(value)) > 0.75 else "left"
        rule = {"type": "rule", "color": palette.MUTED, "strokeWidth": 1, "y": rise - 5}
        text = {"type": "text", "y": rise, "align": side, "dx": 4 if side == "left" else -4}
        layers.append(layer(rule | {"y2": _HEIGHT}, mark, x=x("at")))
        layers.append(layer(text, mark, x=x("at"), text=field("text")))
    if bins.tail_label:
        text = {"type": "text", "y": _HEIGHT + 13, "color": palette.MUTED}
        tail = [{"at": bins.tail, "text": bins.tail_label}]
        layers.append(layer(text, tail, x=x("at"), text=field("text")))
    spans = [{"row": at, "from": each - half, "to": each + half} for at, each in enumerate(middles)]
    spec = vega.spec([*layers, zones(spans, **edges)], [], _HEIGHT)
    key = [(each.name, each.colour) for each in chart.layers if each.name]
    return Plot(spec, table, bins.x.title, key=key)


def curves(chart: charts.Curves) -> Plot:
    x, layers = across("x", chart.x), []
    shape = {"interpolate": "step-after" if chart.steps else "linear"}
    for curve, (ink, dash) in zip(chart.curves, palette.LINES, strict=False):
        rows = [{"x": at, **_ends(e)} for at, e in zip(curve.xs, curve.estimates, strict=True)]
        band = {"type": "area", "color": ink, "opacity": 0.16, **shape}
        line: Spec = {"type": "line", "color": ink, "strokeDash": vega.DASHES[dash], **shape}
        if not chart.steps and len(rows) <= _MOST_DOTTED:
            line["point"] = {"color": ink, "size": 28}
        own = [
            layer(band, x=x, y=upward("low", chart.y), y2=field("high")),
            layer(line, x=x, y=upward("value", chart.y)),
        ]
        layers.append({"data": {"values": rows}, "layer": own})
    if chart.ringed:
        point = [{"x": chart.ringed[0], "value": chart.ringed[1]}]
        layers.append(layer(_RING, point, x=x, y=upward("value", chart.y)))
    xs = sorted({float(at) for curve in chart.curves for at in curve.xs})
    between = xs[1:] if chart.steps else [(a + b) / 2 for a, b in itertools.pairwise(xs)]
    bounds = itertools.pairwise([chart.x.low, *between, chart.x.high])
    spans = [{"row": at, "x": low, "to": high} for at, (low, high) in enumerate(bounds)]
    spec = vega.spec([*layers, zones(x=x, x2=field("to"))], spans, _HEIGHT + 30)
    return Plot(spec, values.of_curves(chart, xs), chart.x.title, chart.y.title)


def scatter(chart: charts.Scatter) -> Plot:
    """A dot's colour goes with a shape."""
    height, shapes = 340, _SHAPES if len({dot.colour for dot in chart.dots}) > 1 else {}
    rows = [
        {"row": at, "x": dot.x, "colour": dot.colour, **_ends(dot.estimate)}
        | {"shape": shapes.get(dot.colour, "circle")}
        for at, dot in enumerate(chart.dots)
    ]
    x, y = across("x", chart.x), upward("value", chart.y)
    line = [{"x": at, "value": value} for at, value in chart.line]
    dots = {"type": "point", "filled": True, "size": 110, "opacity": 1}
    text = {"type": "text", "align": "left", "dx": 10, "limit": 120}
    names = _dot_names(chart, height)
    layers = [
        layer({"type": "rule", "color": palette.GREY}, [{"value": 0}], y=y),
        layer({"type": "line", "color": palette.MARKED}, line, x=x, y=y),
        layer(
            text | {"stroke": palette.WHITE, "strokeWidth": 4}, names, x=x, y=y, text=field("text")
        ),
        layer(dots, x=x, y=y, color=colour(), shape=colour("shape")),
        layer({"type": "rule"}, x=x, y=upward("low", chart.y), y2=field("high")),
        layer(text, names, x=x, y=y, text=field("text"), tooltip=vega.ROW),
        layer({"type": "circle", "size": 400, "color": "transparent"}, x=x, y=y, tooltip=vega.ROW),
    ]
    spec = vega.spec(layers, rows, height)
    return Plot(spec, values.of_scatter(chart), chart.x.title, chart.y.title)


def _dot_names(chart: charts.Scatter, height: float) -> list[Spec]:
    """Those that would run into each other are moved apart."""
    named = [
        (at, dot)
        for at, dot in enumerate(chart.dots)
        if dot.estimate.known and (dot.strong or len(chart.dots) <= _MOST_NAMED)
    ]
    rows, y = [], chart.y
    for _, group in itertools.groupby(sorted(named, key=lambda e: e[1].x), lambda e: e[1].x):
        column = list(group)
        wanted = [y.place(dot.estimate.value) for _, dot in column]
        places = scales.spread(wanted, [13 / height] * len(column), 1)
        rows += [
            {"row": at, "x": dot.x, "value": y.low + place * (y.high - y.low), "text": dot.label}
            for (at, dot), place in zip(column, places, strict=True)
        ]
    return rows


def _are_numbers(names: Sequence[str]) -> bool:
    return all(name.lstrip("-").replace(".", "").isdigit() for name in names)


def heat_map(chart: charts.HeatMap) -> Plot:
    count, scale = len(chart.columns), chart.scale
    rows = [
        {"row": y * count + x, "x": x, "y": y, "depth": round(scale.place(value), 3), "text": text}
        for y, row in enumerate(chart.rows)
        for x, (value, text) in enumerate(zip(row.values, row.texts, strict=True))
    ]
    step, labels = (
        min(_ROW, vega.PIXELS_A_POINT * chart.tallest / len(chart.rows)),
        [row.label for row in chart.rows],
    )
    if not _are_numbers(labels):  # so none may be skipped
        step = max(step, _LOWEST_ROW)
    x = vega.named("x", "columns", domain=False, labelPadding=5, labelLimit=130)
    if not _are_numbers(chart.columns):
        is_tight = f"width < {count * (_LETTER * max(map(len, chart.columns)) + 6):.0f}"
        x["axis"] |= {
            "labelAngle": {"expr": f"{is_tight} ? -40 : 0"},
            "labelAlign": {"expr": f"{is_tight} ? 'right' : 'center'"},
            "labelBaseline": "top",
            "labelOverlap": count > _MOST_DOTTED,
        }
    x["scale"] = {"domain": list(range(count))}
    y = vega.named("y", "lines", labelLimit=170, labelColor=palette.INK, labelSeparation=0)
    y["scale"] = {"domain": list(range(len(labels)))}
    ramp = {"domain": [0, 1 / 3, 2 / 3, 1], "range": palette.RAMPS["cool"], "interpolate": "rgb"}
    shade = {"field": "depth", "type": "quantitative", "scale": ramp, "legend": None}
    cell = {"type": "rect", "stroke": palette.WHITE, "strokeWidth": int(count < 60 and step > 8)}
    layers = [layer(cell, x=x, y=y, color=shade, tooltip=vega.ROW)]
    if (
        longest := max(len(text) for row in chart.rows for text in row.texts)
    ) and step >= _LOWEST_ROW:
        needed = count * (_LETTER * longest + 2)
        text = {
            "type": "text",
            "color": {"expr": f"datum.depth > 0.6 ? '{palette.WHITE}' : '{palette.INK}'"},
            "opacity": {"expr": f"width > {needed:.0f} ? 1 : 0"},
        }
        layers.append(layer(text, x=x, y=y, text=field("text"), tooltip=vega.ROW))
    spec = vega.spec(layers, rows, step * len(labels), columns=chart.columns, lines=labels)
    widest = int(min(_LETTER * max(map(len, labels)), 170)) + 20 + _WIDEST_CELL * count
    return Plot(spec, values.of_heat_map(chart), chart.column_title, chart.row_title, (), widest)


def along_a_dial(labels: Sequence[str], scale: Scale) -> Spec:
    """A sweep's figure at each value of one setting. The page gives it its rows."""
    x, y = vega.named("row", "values", labelLimit=110, labelPadding=6), upward("value", scale)
    layers = [
        layer({"type": "circle", "size": 60, "color": palette.BLUE, "opacity": 1}, x=x, y=y),
        layer({"type": "rule"}, x=x, y=upward("low", scale), y2=field("high")),
        layer(_RING, x=x, y=upward("chosen", scale)),
        zones(x=x),
    ]
    return vega.spec(layers, [], 130, values=labels)
