"""What the parts of a board are called in its key, wherever it is drawn."""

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


def tiles_in_key(drawings: Sequence[Drawing], shaded: bool = False) -> dict[str, str]:
    """The names of the kinds that are seen. Shading hides all but the walls."""
    kinds = {tile.kind for each in drawings for tile in each.tiles.values()}
    if shaded:
        kinds &= {"wall"}
    return {kind: name for kind, name in TILE_NAMES.items() if kind in kinds}


def edges_in_key(drawings: Sequence[Drawing]) -> dict[str, str]:
    kinds = {edge.kind for each in drawings for edge in each.edges}
    return {kind: name for kind, name in EDGE_NAMES.items() if kind in kinds}
