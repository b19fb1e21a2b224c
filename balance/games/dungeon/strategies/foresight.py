"""The monsters' reply to each cell on which the hero might stop, remembered between games."""

import numpy as np

from balance.games.dungeon.board import FAR, MOST_CELLS
from balance.games.dungeon.monsters import attackers, move_monsters, placing_of, summed_attack
from balance.games.dungeon.rules import Level, Position
from balance.native.primitives import bits, copy, inline, mix, scale
from balance.native.records import Record, field, row
from balance.native.rows import Row

_OUTLOOKS = 8192


class Reply(Record):
    """How things stand for the hero once the monsters have moved."""

    threat: int = field(np.uint16)
    """Their summed attack."""
    gap: int = field(np.uint16)
    """The range to the nearest of them; 0 if there are none."""


class Outlook(Record):
    """The replies from one placing of one level's monsters."""

    level: int
    placing: int
    known: int
    """The cells for which `replies` has been worked out."""
    replies: Row[Reply] = row(Reply, MOST_CELLS)


class Foresight(Record):
    """A strategy keeps one in its cache, as `foresight`."""

    outlooks: Row[Outlook] = row(Outlook, _OUTLOOKS)


@inline
def replies(cache: Foresight, level: Level, position: Position, cells: int) -> Row[Reply]:
    """The reply to each of `cells`, by cell. Good until the next call."""
    placing = placing_of(level, position)
    outlook = cache.outlooks[scale(mix(placing, level.number), _OUTLOOKS)]
    if outlook.placing != placing or outlook.level != level.number:
        outlook.level, outlook.placing, outlook.known = level.number, placing, 0
    if cells & ~outlook.known:
        _work_out(outlook, level, position, cells & ~outlook.known)
    return outlook.replies


def _work_out(outlook: Outlook, level: Level, position: Position, cells: int) -> None:
    after = Position()
    for cell in bits(cells):
        copy(after, position)
        after.hero = cell
        move_monsters(level, after)
        reply = outlook.replies[cell]
        reply.threat = summed_attack(level, attackers(level, after))
        gap = FAR if after.alive else 0
        for other in bits(after.occupied):
            gap = min(gap, level.board.ranges[cell][other])
        reply.gap = gap
    outlook.known |= cells
