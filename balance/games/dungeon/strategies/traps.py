"""Cells on which monsters can shut the hero in for good, next to them and yet out of range."""

from balance.games.dungeon.helpers import Seen, this_level
from balance.games.dungeon.monsters import move_monsters
from balance.games.dungeon.rules import RANGE, SPEED, Position
from balance.games.dungeon.ways import reach
from balance.native.primitives import bit, bits, copy, inline, seldom


@inline
def traps_among(view: Seen, position: Position, cells: int) -> int:
    """Those of `cells` from which, after the monsters' reply, no roll allows a step or a strike."""
    nooks = cells & this_level(view).board.nooks[view.state.skills[RANGE]]
    return _shut(view, position, nooks) if nooks else 0


@seldom
def _shut(view: Seen, position: Position, nooks: int) -> int:
    level, after, found = this_level(view), Position(), 0
    speed = view.state.skills[SPEED] + view.rules.top_face
    for cell in bits(nooks):
        copy(after, position)
        after.hero = cell
        move_monsters(level, after)
        if after.alive and reach(level.board, cell, speed, after.occupied) == bit(cell):
            found |= bit(cell)
    return found
