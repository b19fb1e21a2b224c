"""A rectangle of a sheet, drawn on in points from its top left corner."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from balance.report.paper.lettering import font_of, printable
from balance.report.paper.style import Type

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, width and height."""
_POINTS_AN_INCH = 72
_HALF_A_CAPITAL = 0.36
_SHAPES = 1
"""One layer for all shapes, so that each covers those drawn before it."""


@dataclass(frozen=True)
class Area:
    figure: Figure
    left: float
    top: float
    width: float
    height: float

    @staticmethod
    def of(figure: Figure) -> Area:
        width, height = figure.get_size_inches() * _POINTS_AN_INCH
        return Area(figure, 0, 0, width, height)

    def part(self, x: float, y: float, width: float, height: float) -> Area:
        return replace(self, left=self.left + x, top=self.top + y, width=width, height=height)

    @property
    def _placing(self) -> Affine2D:
        """From this area's points to fractions of the figure."""
        whole = Area.of(self.figure)
        moved = Affine2D().translate(self.left, self.top - whole.height)
        return moved.scale(1 / whole.width, -1 / whole.height)

    @property
    def _transform(self) -> Transform:
        return self._placing + self.figure.transFigure

    def text(
        self, x: float, middle: float, text: str, kind: Type, align: str = "left", **more: Any
    ) -> None:
        """One line, with its capitals centred on `middle`."""
        if text.strip():
            across, up = self._placing.transform((x, middle + _HALF_A_CAPITAL * kind.size))
            look: Any = {"fontproperties": font_of(kind), "color": kind.colour, "ha": align}
            self.figure.text(across, up, printable(text, kind), **look, **more)

    def paragraph(
        self, x: float, y: float, lines: Sequence[str], kind: Type, align: str = "left"
    ) -> float:
        """Lines from `y` down. Returns where they end."""
        for at, line in enumerate(lines):
            self.text(x, y + (at + 0.5) * kind.leading, line, kind, align)
        return y + len(lines) * kind.leading

    def lines(
        self, lines: Sequence[Sequence[Point]], colour: str, weight: float = 0.5, dash: Any = "-"
    ) -> None:
        if lines:
            drawn = LineCollection(lines, colors=colour, linewidths=weight, zorder=_SHAPES)
            drawn.set_capstyle("butt")
            drawn.set_linestyle(dash)
            drawn.set_transform(self._transform)
            self.figure.add_artist(drawn)

    def boxes(self, boxes: Sequence[Box], colours: Any) -> None:
        """In one colour, or one each."""
        if boxes:
            corners = [((x, y), (x + w, y), (x + w, y + h), (x, y + h)) for x, y, w, h in boxes]
            drawn = PolyCollection(corners, facecolors=colours, linewidths=0, zorder=_SHAPES)
            drawn.set_transform(self._transform)
            self.figure.add_artist(drawn)

    def shapes(
        self, shape: Path, centres: Sequence[Point], radius: float, fill: str, edge: str = "none"
    ) -> None:
        """Copies of a shape that is drawn about the origin with a radius of 1."""
        if centres:
            copies = [Path(radius * np.asarray(shape.vertices) + at, shape.codes) for at in centres]
            look: Any = {"facecolor": fill, "edgecolor": edge, "linewidth": 0.5, "zorder": _SHAPES}
            drawn = PathPatch(Path.make_compound_path(*copies), transform=self._transform, **look)
            self.figure.add_artist(drawn)

    def axes(self) -> Axes:
        """Axes that fill this area; their labels fall outside it."""
        (left, bottom), (right, top) = self._placing.transform([(0, self.height), (self.width, 0)])
        return self.figure.add_axes((left, bottom, right - left, top - bottom), zorder=_SHAPES + 1)
