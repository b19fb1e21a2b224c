"""A `Drawing` on paper, bare or shaded by a count for each cell."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.path import Path

from balance.core.drawing import Cell, Drawing, Piece
from balance.report import board_shapes as shapes
from balance.report import charts, palette
from balance.report.paper import lettering, style
from balance.report.paper.area import Area, Point
from balance.report.paper.drawable import Drawable
from balance.report.paper.legend import SWATCH, Legend, Swatch, patch
from balance.report.words import boards

_COORDINATE = replace(style.NOTE, size=5.5)
_RIM = 11.0
"""Room for the coordinates."""
_LEAST_APART = 13.0
_SQUARE = Path([(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85), (0, 0)], closed=True)
_CARD = Path([(-0.45, -0.62), (0.45, -0.62), (0.45, 0.62), (-0.45, 0.62), (0, 0)], closed=True)
_PIECES = {
    "hidden": (_CARD, palette.GREY, "none", ""),
    "item": (_SQUARE, palette.WHITE, palette.INK, palette.INK),
    "monster": (Path.unit_regular_polygon(6), palette.ORANGE, "none", palette.INK),
    "player": (Path.unit_circle(), palette.BLUE, "none", palette.WHITE),
}
"""Shape, fill, outline and the symbol's colour. A face-down card needs no symbol."""


class PaperBoard(charts.Board, Drawable):
    def _cell(self, width: float) -> float:
        across, down = (width - _RIM) / self.drawing.width, self.tallest / self.drawing.height
        return min(across, down, self.largest_cell)

    def width(self, room: float) -> float:
        """How much of the room it takes."""
        return _RIM + self._cell(room) * self.drawing.width

    def height(self, width: float) -> float:
        return _RIM + self._cell(width) * self.drawing.height + 2

    def draw(self, area: Area) -> None:
        drawing, size = self.drawing, self._cell(area.width)
        board = area.part(_RIM, _RIM, size * drawing.width, size * drawing.height)
        every = math.ceil(_LEAST_APART / size)
        for x in range(0, drawing.width, every):
            board.text((x + 0.5) * size, -5.5, str(x), _COORDINATE, "center")
        for y in range(0, drawing.height, every):
            board.text(-3.5, (y + 0.5) * size, str(y), _COORDINATE, "right")
        self._draw_tiles(board, size)
        _draw_edges(board, [(edge.kind, *shapes.ends(edge, size)) for edge in drawing.edges], size)
        on_top = {piece.cell: piece for piece in drawing.pieces} if self.heat is None else {}
        _draw_pieces(board, list(on_top.values()), size)
        labelled = self._draw_labels(board, size, set(on_top))
        if self.heat is not None and size >= 19 and not labelled:
            for (y, x), share in np.ndenumerate(self.heat):
                kind = replace(style.NOTE, size=6.5, colour=palette.ink_on(share / self.hottest))
                text = f"{share:.0%}" if share >= 0.005 else ""
                board.text((x + 0.5) * size, (y + 0.5) * size, text, kind, "center")

    def _draw_tiles(self, board: Area, size: float) -> None:
        drawing = self.drawing
        cells = itertools.product(range(drawing.width), range(drawing.height))
        kinds = {cell: boards.tile_kind(drawing, cell) for cell in cells}
        fills: dict[Cell, object] = {c: shapes.TILES[k] for c, k in kinds.items() if k != "void"}
        if self.heat is not None:
            for x, y in (cell for cell in fills if kinds[cell] != "wall"):
                share = self.heat[y, x]
                fills[x, y] = style.WARM(share / self.hottest) if share else palette.WHITE
        tinted = {cell: fill for cell, fill in fills.items() if fill != palette.WHITE}
        board.boxes([(x * size, y * size, size, size) for x, y in tinted], list(tinted.values()))
        board.lines(
            [[(x * size, y * size) for x, y in line] for line in shapes.rulings(set(fills))],
            palette.GREY,
            0.3,
        )

    def _draw_labels(self, board: Area, size: float, covered: set[Cell]) -> bool:
        """Name each area on its longest free stretch. Returns whether any has a name."""
        areas = list(shapes.area_names(self.drawing, covered))
        for label, x, y, length in areas:
            room = length * size - 4
            fitting = room / lettering.width(label, replace(style.NOTE, size=1))
            kind = replace(style.LABEL, size=min(max(fitting, 4.5), 7, 0.62 * size))
            if self.heat is not None:
                depth = self.heat[y, x : x + length].mean() / self.hottest
                kind = replace(kind, colour=palette.ink_on(depth - 0.2))
            if fitting >= kind.size or room > 22:
                text = lettering.shorten(label, room, kind)
                board.text((x + length / 2) * size, (y + 0.5) * size, text, kind, "center")
        return bool(areas)


def _draw_edges(area: Area, edges: Sequence[tuple[str, Point, Point]], size: float) -> None:
    weight = min(max(size / 11, 1.1), 2.2)
    for colour, relative, lines in shapes.strokes(edges):
        area.lines(lines, colour, relative * weight)


def _draw_pieces(area: Area, pieces: Sequence[Piece], size: float) -> None:
    for kind, (shape, fill, outline, ink) in _PIECES.items():
        placed = [
            (((p.cell[0] + 0.5) * size, (p.cell[1] + 0.5) * size), p.symbol)
            for p in pieces
            if p.kind == kind
        ]
        area.shapes(shape, [centre for centre, _ in placed], 0.46 * size, fill, outline)
        if not ink:
            continue
        for (x, y), symbol in placed:
            unit = max(lettering.width(symbol, replace(style.STRONG, size=1)), 0.1)
            letters = style.Type(round(min(0.52 * size, 0.72 * size / unit), 1), ink, "bold")
            area.text(x, y, symbol, letters, "center")


def key_to(drawings: Sequence[Drawing], shaded: bool = False) -> Legend:
    """See `BoardKey`."""

    def edge(kind: str) -> Swatch:
        across = (kind, (0, SWATCH / 2), (SWATCH, SWATCH / 2))
        return lambda area: _draw_edges(area, [across], 16)

    entries: list[tuple[str, Swatch]] = [
        (p.label, functools.partial(_draw_pieces, pieces=[replace(p, cell=(0, 0))], size=SWATCH))
        for p in boards.piece_key(drawings)
        if not shaded
    ]
    tiles = boards.tiles_in_key(drawings, shaded)
    entries += [(name, patch(shapes.TILES[kind])) for kind, name in tiles.items()]
    entries += [(name, edge(kind)) for kind, name in boards.edges_in_key(drawings).items()]
    return Legend(entries)
