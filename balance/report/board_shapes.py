"""How a board looks wherever it is drawn: its colours, its lines, and where its areas are named."""

import itertools
from collections.abc import Container, Iterator, Sequence

from balance.core.drawing import Cell, Drawing, Edge
from balance.report import palette

Point = tuple[float, float]

TILES = {
    "floor": palette.WHITE,
    "room": "#e9edf2",
    "wall": "#3b4654",
    "start": "#c9def2",
    "goal": "#f6c489",
}
_STROKES: dict[str, list[tuple[str, float, Sequence[tuple[float, float]]]]] = {
    "wall": [(palette.INK, 1.0, ((0, 1),))],
    "door": [(palette.INK, 1.0, ((0, 0.24), (0.76, 1))), (palette.WHITE, 1.0, ((0.24, 0.76),))],
    "window": [(palette.BLUE, 1.5, ((0, 1),)), (palette.WHITE, 0.7, ((0.12, 0.88),))],
    "sealed": [(palette.RUST, 2.6, ((0.05, 0.25), (0.4, 0.6), (0.75, 0.95)))],
}
"""For each kind of edge: colours, relative weights, and the parts of the edge that are drawn."""


def area_names(drawing: Drawing, covered: Container[Cell]) -> Iterator[tuple[str, int, int, int]]:
    """Each area's name, with the x, y and length of its longest free stretch."""
    areas: dict[str, list[Cell]] = {}
    for cell, tile in drawing.tiles.items():
        if tile.label and tile.kind != "wall" and cell not in covered:
            areas.setdefault(tile.label, []).append(cell)
    for label, cells in areas.items():
        middle = sum(y for _, y in cells) / len(cells)
        yield label, *max(_stretches(cells), key=lambda s: (s[2], -abs(s[1] - middle)))


def _stretches(cells: Sequence[Cell] | set[Cell]) -> Iterator[tuple[int, int, int]]:
    """The x, y and length of each unbroken level run."""
    present = set(cells)
    for x, y in sorted(present):
        if (x - 1, y) not in present:
            yield x, y, next(n for n in itertools.count(1) if (x + n, y) not in present)


def rulings(cells: set[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """The lines round the cells, joined up to keep the file small."""
    for x, y, length in _stretches(cells | {(x, y + 1) for x, y in cells}):
        yield (x, y), (x + length, y)
    for y, x, length in _stretches({(y, x + step) for x, y in cells for step in (0, 1)}):
        yield (x, y), (x, y + length)


def ends(edge: Edge, size: float) -> tuple[Point, Point]:
    x, y = max(edge.first, edge.second)
    is_upright = edge.first[1] == edge.second[1]
    return (x * size, y * size), ((x + (not is_upright)) * size, (y + is_upright) * size)


def strokes(
    edges: Sequence[tuple[str, Point, Point]],
) -> Iterator[tuple[str, float, list[list[Point]]]]:
    """The lines that draw these edges, lowest first, with their colour and relative weight."""
    for kind, layers in _STROKES.items():
        own = [(start, end) for each, start, end in edges if each == kind]
        for colour, relative, parts in layers:
            lines = [
                [(x + t * (far_x - x), y + t * (far_y - y)) for t in part]
                for (x, y), (far_x, far_y) in own
                for part in parts
            ]
            yield colour, relative, lines
