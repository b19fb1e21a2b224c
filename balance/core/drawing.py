"""A board described as data, which the terminal and the reports each draw in their own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Cell = tuple[int, int]
"""`(x, y)`, from the top left."""

TileKind = Literal["floor", "room", "wall", "start", "goal", "void"]
EdgeKind = Literal["wall", "door", "window", "sealed"]
PieceKind = Literal["player", "monster", "hidden", "item"]


@dataclass(frozen=True)
class Tile:
    kind: TileKind
    label: str = ""
    """The name of the area, such as a room's; drawn once for all the tiles that share it."""


@dataclass(frozen=True)
class Edge:
    """Something between two neighbouring cells."""

    first: Cell
    second: Cell
    kind: EdgeKind


@dataclass(frozen=True)
class Piece:
    cell: Cell
    kind: PieceKind
    symbol: str
    """One to three characters."""
    label: str = ""
    """What the symbol means, for the key."""


@dataclass(frozen=True)
class Drawing:
    """Cells not in `tiles` are floor. Of several pieces on a cell, the last is on top."""

    title: str
    width: int
    height: int
    tiles: Mapping[Cell, Tile] = field(default_factory=dict)
    edges: Sequence[Edge] = ()
    pieces: Sequence[Piece] = ()
    caption: str = ""
    """One line under the board, such as everyone's lives."""
