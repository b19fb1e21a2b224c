"""More parts for larger or faster games and strategies: all that the built-in ones use."""

from balance.core.chance import Stream, name_key, random_bits, rekey
from balance.core.drawing import Drawing, Edge, Piece, Tile
from balance.core.game import Event
from balance.core.match import Match, View
from balance.core.memo import Memo
from balance.core.settings import DeckSettings
from balance.core.solution import Solution
from balance.core.strategy import END
from balance.native.primitives import (
    bit,
    bits,
    clear,
    copy,
    count_bits,
    inline,
    lowest_bit,
    mix,
    scale,
    seldom,
    shift_down,
    shift_up,
)
from balance.native.records import field, table
from balance.native.rows import Row

__all__ = [
    "END",
    "DeckSettings",
    "Drawing",
    "Edge",
    "Event",
    "Match",
    "Memo",
    "Piece",
    "Row",
    "Solution",
    "Stream",
    "Tile",
    "View",
    "bit",
    "bits",
    "clear",
    "copy",
    "count_bits",
    "field",
    "inline",
    "lowest_bit",
    "mix",
    "name_key",
    "random_bits",
    "rekey",
    "scale",
    "seldom",
    "shift_down",
    "shift_up",
    "table",
]
