"""The pieces of a Vega-Lite spec.

A user's text goes only into data, or into a parameter's value. Titles and keys are the page's own
markup. Each mark that answers to the pointer names a `row` of its figure's table of values.
"""

from collections.abc import Sequence
from typing import Any

from balance.report import palette
from balance.report.scales import Scale

Spec = dict[str, Any]

PIXELS_A_POINT = 1.45
"""How much larger than on paper a chart is drawn."""
DASHES = {"-": [1, 0], "--": [7, 4], ":": [2, 3], "-.": [9, 3, 2, 3]}
ROW = {"field": "row", "type": "nominal"}
CONFIG = {
    "aria": False,
    "background": None,
    "font": "system-ui, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "title": None,
        "labelFontSize": 12,
        "labelColor": palette.MUTED,
        "domainColor": palette.GREY,
        "tickColor": palette.GREY,
        "gridColor": "#e6e9ed",
        "labelSeparation": 6,
    },
    "axisY": {"domain": False, "ticks": False, "labelPadding": 6},
    "text": {"fontSize": 12, "color": palette.INK},
    "rule": {"color": palette.INK, "strokeWidth": 1.3},
}


def spec(layers: Sequence[Spec], rows: Sequence[Spec], height: float, **names: Any) -> Spec:
    """The page gives it its width. `names` are lists that its expressions may look into."""
    return {
        "data": {"values": rows},
        "layer": layers,
        "height": height,
        "params": [{"name": name, "value": value} for name, value in names.items()],
        "autosize": {"type": "fit-x", "contains": "padding"},
    }


def layer(mark: Spec, rows: Sequence[Spec] | None = None, **encoding: Spec) -> Spec:
    """Without `rows`, it draws the chart's."""
    own = {} if rows is None else {"data": {"values": rows}}
    return {"mark": mark, "encoding": encoding, **own}


def zones(rows: Sequence[Spec] | None = None, **encoding: Spec) -> Spec:
    """Unseen areas that answer to the pointer, which a thin mark would be too hard to hit with."""
    return layer({"type": "rect", "fill": "transparent"}, rows, tooltip=ROW, **encoding)


def field(name: str) -> Spec:
    return {"field": name}


def as_given(name: str) -> Spec:
    """A field that holds colours or pixels."""
    return {"field": name, "type": "quantitative", "scale": None}


def colour(name: str = "colour") -> Spec:
    return {"field": name, "type": "nominal", "scale": None}


def across(name: str, scale: Scale) -> Spec:
    return _measured(
        name, scale, {"grid": False, "tickCount": {"expr": "max(ceil(width / 70), 4)"}}
    )


def upward(name: str, scale: Scale) -> Spec:
    return _measured(name, scale, {"tickCount": 5})


def _measured(name: str, scale: Scale, axis: Spec) -> Spec:
    axis = {**axis, "labelExpr": _label(scale), "labelFlush": False, "labelOverlap": True}
    if scale.whole:
        axis["tickMinStep"] = 1
    domain = {"domain": [scale.low, scale.high], "nice": False, "zero": False}
    return {"field": name, "type": "quantitative", "scale": domain, "axis": axis}


def _label(scale: Scale) -> str:
    """As `Scale.label` has it."""
    figure = "100 * datum.value" if scale.is_rate else "datum.value"
    if scale.signed:
        return f"datum.value == 0 ? '0' : format({figure}, '+,.9~f')"
    if scale.whole:
        return f"datum.value % 1 ? '' : format({figure}, ',d')"
    return f"format({figure}, ',.9~f')" + (" + '%'" if scale.is_rate else "")


def named(name: str, names: str, **axis: Any) -> Spec:
    """Places in a row, numbered by the field `name` and labelled from the list `names`."""
    labels = {"labelExpr": f"{names}[datum.value]", "labelAngle": 0, "labelOverlap": True}
    return {"field": name, "type": "ordinal", "axis": {**labels, "ticks": False, **axis}}
