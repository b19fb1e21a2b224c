"""A `Drawing` as SVG, in which a cell is one unit wide."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from balance.analysis import wording
from balance.core.drawing import Cell, Drawing, Piece
from balance.report import board_shapes as shapes
from balance.report import charts, palette
from balance.report.board_shapes import Point
from balance.report.html.markup import macros
from balance.report.html.vega import PIXELS_A_POINT
from balance.report.words import boards

_MOST_COORDINATES = 26
_WIDEST_WITH_FIGURES = 12
_SMALLEST_NAME = 0.25
_LETTER = 0.56
"""A letter's width, roughly, over its height."""


def drawn(chart: charts.Board) -> str:
    drawing = chart.drawing
    if chart.heat is None:
        parts = [ground(drawing), *names(drawing), *pieces(drawing)]
    else:
        parts = [ground(drawing, list(_shading(chart, chart.heat))), *names(drawing, chart)]
    cell = PIXELS_A_POINT * min(chart.largest_cell, chart.tallest / drawing.height)
    return macros("board").board(frame(drawing, cell), drawing.title or "The board", parts)


def frame(drawing: Drawing, cell: float) -> dict[str, str]:
    """The attributes of a board's `svg`, if a cell may be so many pixels wide."""
    rim = round(_coordinate_size(drawing) * 1.7, 2)
    width, height = drawing.width + rim + 0.1, drawing.height + rim + 0.1
    return {"viewBox": f"{-rim} {-rim} {width:g} {height:g}", "width": f"{cell * width:.0f}"}


def _coordinate_size(drawing: Drawing) -> float:
    return round(0.26 + max(drawing.width, drawing.height) / 130, 2)


def ground(drawing: Drawing, shading: Sequence[str] = ()) -> str:
    """The tiles, the edges and the coordinates."""
    cells = itertools.product(range(drawing.width), range(drawing.height))
    kinds = {cell: boards.tile_kind(drawing, cell) for cell in cells}
    fills = {
        fill: "".join(f"M{x} {y}h1v1h-1z" for (x, y), own in kinds.items() if own == kind)
        for kind, fill in shapes.TILES.items()
        if kind == "wall" or (kind != "floor" and not shading)
    }
    rulings = _path(shapes.rulings({cell for cell, kind in kinds.items() if kind != "void"}))
    edges = _edges([(each.kind, *shapes.ends(each, 1)) for each in drawing.edges], 0.09)
    every = math.ceil(max(drawing.width, drawing.height) / _MOST_COORDINATES)
    xs, ys = range(0, drawing.width, every), range(0, drawing.height, every)
    return macros("board").ground(fills, shading, rulings, edges, xs, ys, _coordinate_size(drawing))


def _path(lines: Iterable[Sequence[Point]]) -> str:
    return "".join("M" + " ".join(f"{x:g} {y:g}" for x, y in line) for line in lines)


def _edges(edges: Sequence[tuple[str, Point, Point]], weight: float) -> list[str]:
    return [
        macros("board").stroke(_path(lines), colour, round(relative * weight, 3))
        for colour, relative, lines in shapes.strokes(edges)
        if lines
    ]


def _shading(chart: charts.Board, heat: np.ndarray) -> Iterator[str]:
    drawing = chart.drawing
    has_names = any(shapes.area_names(drawing, ()))
    has_figures = drawing.width <= _WIDEST_WITH_FIGURES and not has_names
    for (y, x), share in np.ndenumerate(heat):
        if share and boards.tile_kind(drawing, (x, y)) not in ("wall", "void"):
            depth, tip = share / chart.hottest, f"{_place(drawing, (x, y))}: {_share(share)}"
            text = f"{share:.0%}" if has_figures and share >= 0.005 else ""
            yield macros("board").shaded(x, y, _warm(depth), tip, text, palette.ink_on(depth))


def _share(share: float) -> str:
    return wording.percent(share, 2)


def _warm(depth: float) -> str:
    stops = [list(bytes.fromhex(each[1:])) for each in palette.RAMPS["warm"]]
    places = np.linspace(0, 1, len(stops))
    return "#" + bytes(round(np.interp(depth, places, part)) for part in np.transpose(stops)).hex()


def _place(drawing: Drawing, cell: Cell) -> str:
    area = drawing.tiles[cell].label if cell in drawing.tiles else ""
    return f"({cell[0]}, {cell[1]}) {area}".strip()


def names(drawing: Drawing, shaded: charts.Board | None = None) -> Iterator[str]:
    """Of the areas, clear of the pieces."""
    covered = set() if shaded else {piece.cell for piece in drawing.pieces}
    for label, x, y, length in shapes.area_names(drawing, covered):
        size, ink = min((length - 0.35) / (_LETTER * len(label)), 0.4), palette.INK
        size, letters = max(size, _SMALLEST_NAME), int(length / (_LETTER * _SMALLEST_NAME))
        if len(label) > letters:
            label = label[: letters - 1] + "…"
        if shaded and shaded.heat is not None:
            ink = palette.ink_on(shaded.heat[y, x : x + length].mean() / shaded.hottest - 0.2)
        yield macros("board").name(x + length / 2, y + 0.5, label, round(size, 2), ink)


def pieces(drawing: Drawing) -> Iterator[str]:
    """The top one of each cell, which tells the pointer of those beneath."""
    piles: dict[Cell, list[Piece]] = {}
    for piece in drawing.pieces:
        piles.setdefault(piece.cell, []).append(piece)
    for cell, pile in piles.items():
        told = ", ".join(each.label or each.symbol for each in reversed(pile))
        yield macros("board").piece(pile[-1], f"{_place(drawing, cell)}: {told}")


def values(chart: charts.Board) -> charts.Table:
    """What is on each cell."""
    drawing = chart.drawing
    if chart.heat is None:
        rows = [[_place(drawing, p.cell), p.symbol, p.label] for p in drawing.pieces]
        return charts.Table(["Cell (x, y)", "Symbol", "Piece"], rows, words=[1, 2])
    shares = [(x, y, share) for (y, x), share in np.ndenumerate(chart.heat) if share]
    rows = [[_place(drawing, (x, y)), _share(share)] for x, y, share in shares]
    return charts.Table(["Cell (x, y)", "Share"], rows)


def key(drawings: Sequence[Drawing], shaded: bool = False) -> list[str]:
    """The entries of a `BoardKey`."""
    entry, entries = macros("board").entry, []
    if not shaded:
        for piece in boards.piece_key(drawings):
            entries.append(entry(piece.label, [macros("board").piece(replace(piece, cell=(0, 0)))]))
    for kind, name in boards.tiles_in_key(drawings, shaded).items():
        entries.append(entry(name, [macros("board").patch(shapes.TILES[kind])]))
    for kind, name in boards.edges_in_key(drawings).items():
        entries.append(entry(name, _edges([(kind, (0, 0.5), (1, 0.5))], 0.14)))
    return entries
