"""Every kind of chart, as plain data. A renderer decides how each is drawn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from balance.analysis.estimates import Estimate
from balance.core.drawing import Drawing
from balance.report import palette
from balance.report.scales import Scale

MOST_CURVES = 6
"""As many as can be told apart."""


@dataclass(frozen=True)
class Text:
    paragraphs: Sequence[str]
    is_code: bool = False


@dataclass(frozen=True)
class Remark:
    """Says why there is nothing to draw."""

    text: str


@dataclass(frozen=True)
class Headlines:
    """A few large figures in a row: each one's name, its value and a line beneath."""

    figures: Sequence[tuple[str, str, str]]


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Sequence[int] = ()
    """The columns that hold words, even if they begin with a number."""

    def numeric(self) -> list[bool]:
        """For each column, whether it holds figures, which are set to the right."""

        def has_figures(at: int) -> bool:
            """Some may be remarks, such as "too rare to tell"."""
            cells = [row[at] for row in self.rows if row[at]]
            return 2 * sum(cell[0] in "0123456789+-−–" for cell in cells) >= len(cells)

        return [
            at > 0 and at not in self.words and has_figures(at) for at in range(len(self.headings))
        ]


@dataclass(frozen=True)
class Mark:
    estimate: Estimate
    colour: str = palette.SKY


@dataclass(frozen=True)
class Bar:
    label: str
    marks: Sequence[Mark]
    figures: Sequence[str]
    details: Sequence[str] = ()
    """Further columns, such as the interval, which are left out where room is short."""
    strong: bool = False
    band: tuple[float, float] | None = None
    """A range to shade, such as a target."""


@dataclass(frozen=True)
class Bars:
    """A row for each thing: its name, a bar or a dot with its interval, and its figures."""

    rows: Sequence[Bar]
    scale: Scale
    """Its axis is drawn only if it has a title."""
    dots: bool = False
    reference: float | None = None
    headings: Sequence[str] = ()
    """Over the figures and the details."""
    key: Sequence[tuple[str, str]] = ()
    """Names, with their colours."""


@dataclass(frozen=True)
class Upright:
    label: str
    estimate: Estimate
    text: str
    strong: bool = False


@dataclass(frozen=True)
class Uprights:
    """Bars along an ordered axis, such as the levels."""

    columns: Sequence[Upright]
    is_rate: bool
    title: str


@dataclass(frozen=True)
class Counts:
    """One layer of a histogram."""

    name: str
    colour: str
    values: np.ndarray
    counts: np.ndarray
    may_stand_apart: bool = False
    """Whether it is put with the tail, however large, rather than squash the other layers."""


@dataclass(frozen=True)
class Histogram:
    """Shares of numbers, stacked."""

    layers: Sequence[Counts]
    title: str
    marks: Mapping[str, float] = field(default_factory=dict)
    """One or two named values, in rising order."""
    decimals: int = 0
    """How many the numbers have."""


@dataclass(frozen=True)
class Curve:
    label: str
    xs: Sequence[float]
    estimates: Sequence[Sequence[float]]
    """A value, and the two ends of its interval, for each x."""


@dataclass(frozen=True)
class Curves:
    """Up to `MOST_CURVES` lines with their bands."""

    curves: Sequence[Curve]
    x: Scale
    y: Scale
    steps: bool = False
    ringed: tuple[float, float] | None = None
    """A point to single out, such as the baseline."""
    is_low: bool = False
    """Whether it must leave room for more on its page."""
    band: str = "95% interval"
    """What lies between each estimate's ends."""


@dataclass(frozen=True)
class LineKey:
    """Names the lines of some `Curves`, in their order."""

    names: Sequence[str]


@dataclass(frozen=True)
class Dot:
    label: str
    x: float
    estimate: Estimate
    colour: str = palette.GREY
    strong: bool = False


@dataclass(frozen=True)
class Scatter:
    """Named dots with their intervals, about a line."""

    dots: Sequence[Dot]
    x: Scale
    y: Scale
    line: Sequence[tuple[float, float]]


@dataclass(frozen=True)
class HeatRow:
    label: str
    values: Sequence[float]
    texts: Sequence[str]
    estimates: Sequence[Estimate] = ()
    """The values again with their intervals, if they have any."""


@dataclass(frozen=True)
class HeatMap:
    """A grid of figures, each cell shaded by its own."""

    rows: Sequence[HeatRow]
    columns: Sequence[str]
    scale: Scale
    """Of the colours."""
    column_title: str = ""
    row_title: str = ""
    tallest: float = 540.0
    """In points, as are all lengths."""


@dataclass(frozen=True)
class Board:
    """Bare, or shaded by a count for each cell."""

    drawing: Drawing
    largest_cell: float = 30.0
    tallest: float = 470.0
    heat: np.ndarray | None = None
    """`[y, x]`, as shares."""
    hottest: float = 1.0


@dataclass(frozen=True)
class BoardKey:
    """What is on some boards. Shading hides their pieces, and their tiles except the walls."""

    drawings: Sequence[Drawing]
    shaded: bool = False


@dataclass(frozen=True)
class Ramp:
    """A colour scale between its two ends: a board's is warm, and a heat map's cool."""

    colours: Literal["warm", "cool"]
    low: str
    high: str


@dataclass(frozen=True)
class Stack:
    """One above another."""

    parts: Sequence[Chart]


@dataclass(frozen=True)
class Multiples:
    """Small named charts, so many abreast, under their keys."""

    keys: Sequence[Chart]
    charts: Sequence[tuple[str, Chart]]
    abreast: int


Chart = (
    Text
    | Remark
    | Headlines
    | Table
    | Bars
    | Uprights
    | Histogram
    | Curves
    | LineKey
    | Scatter
    | HeatMap
    | Board
    | BoardKey
    | Ramp
    | Stack
    | Multiples
)
