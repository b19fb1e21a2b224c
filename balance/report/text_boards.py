"""A board as plain text."""

import textwrap
import unicodedata

from balance.core.drawing import Cell, Drawing
from balance.report.words.boards import EDGE_NAMES, TILE_NAMES, piece_key, tile_kind

_CELL = 3
_KEY_WIDTH = 78
_TILES = {"floor": ".", "room": ":", "wall": "###", "start": "(s)", "goal": "(g)", "void": ""}
_UPRIGHT = {"wall": "|", "door": "/", "window": "!", "sealed": "X"}
_LEVEL = {"wall": "---", "door": "-/-", "window": "~~~", "sealed": "XXX"}


def board_text(drawing: Drawing) -> str:
    """The title, the grid with its coordinates, the caption and a key."""
    lines = [drawing.title, *_grid(drawing), drawing.caption, *_key(drawing)]
    return "\n".join(line.rstrip() for line in lines if line)


def _grid(drawing: Drawing) -> list[str]:
    # An edge is filed under the cell to its right, or the one below it.
    upright = {max(e.first, e.second): e.kind for e in drawing.edges if e.first[1] == e.second[1]}
    level = {max(e.first, e.second): e.kind for e in drawing.edges if e.first[0] == e.second[0]}
    symbols = {piece.cell: piece.symbol for piece in drawing.pieces}
    across = range(drawing.width + 1)

    def face(cell: Cell) -> str:
        shown = symbols.get(cell) or _TILES[tile_kind(drawing, cell)]
        return _centred(shown if cell[0] < drawing.width else "")

    def corner(x: int, y: int) -> str:
        meeting = (x, y) in level, (x - 1, y) in level, (x, y) in upright, (x, y - 1) in upright
        return "+" if any(meeting) else " "

    lines = [" " * 3 + "".join(f" {x:^{_CELL}}" for x in range(drawing.width))]
    for y in range(drawing.height + 1):
        between = [corner(x, y) + _LEVEL.get(level.get((x, y), ""), " " * _CELL) for x in across]
        if "".join(between).strip() or (level and 0 < y < drawing.height):
            lines.append(" " * 3 + "".join(between))
        if y < drawing.height:
            cells = [_UPRIGHT.get(upright.get((x, y), ""), " ") + face((x, y)) for x in across]
            lines.append(f"{y:>2} " + "".join(cells))
    return lines


def _centred(symbol: str) -> str:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in symbol)
    return f"{symbol[:_CELL]:^{max(_CELL - wide, 1)}}"


def _key(drawing: Drawing) -> list[str]:
    tiles = {tile.kind for tile in drawing.tiles.values()}
    edges = {edge.kind for edge in drawing.edges}
    entries = [f"{piece.symbol} {piece.label}" for piece in piece_key([drawing])]
    entries += [f"{_TILES[kind]} {name}" for kind, name in TILE_NAMES.items() if kind in tiles]
    entries += [
        f"{_UPRIGHT[kind]} {_LEVEL[kind]} {name}"
        for kind, name in EDGE_NAMES.items()
        if kind in edges
    ]
    unbroken = "   ".join(entry.replace(" ", "\0") for entry in entries)
    lines = textwrap.wrap(unbroken, _KEY_WIDTH, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]
