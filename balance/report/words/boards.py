"""What the parts of a board are called in its key, on the terminal and on paper."""

from collections.abc import Sequence

from balance.core.drawing import Cell, Drawing, Piece

TILE_NAMES = {"room": "room", "wall": "wall", "start": "start", "goal": "goal"}
EDGE_NAMES = {"wall": "wall", "door": "door", "window": "window", "sealed": "boarded up"}


def tile_kind(drawing: Drawing, cell: Cell) -> str:
    return drawing.tiles[cell].kind if cell in drawing.tiles else "floor"


def piece_key(drawings: Sequence[Drawing]) -> list[Piece]:
    """One of each labelled piece, players first."""
    order = ("player", "monster", "item", "hidden")
    found = {(p.symbol, p.label): p for each in drawings for p in each.pieces if p.label}
    return sorted(found.values(), key=lambda piece: order.index(piece.kind))
