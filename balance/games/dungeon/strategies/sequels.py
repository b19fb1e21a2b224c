"""The prospects of stopping on each cell in one stage of a turn, remembered side by side.

Each is remembered by itself too, but scattered: fetching them one by one would take most of the
time, whereas these can all be sent for at once.
"""

import math
from typing import Any

from balance.games.dungeon.helpers import this_level
from balance.games.dungeon.monsters import placing_of
from balance.games.dungeon.rules import Position
from balance.games.dungeon.solver.turns import follow, rank, reply_to
from balance.games.dungeon.strategies.lore import situation
from balance.games.dungeon.strategies.prospects import HALE_HERO, HALE_MONSTER, footing, prospect
from balance.native.primitives import bits, inline

FOOTING = 0
"""In place of a health, asks for the footing."""
_PARTS_A_CELL = HALE_HERO + 1


@inline
def find_sequels(view: Any, position: Position, cells: int) -> tuple[int, int]:
    """The topic under which a stage's are kept. Those of `cells` are sent for."""
    level, memo, healths = this_level(view), view.tables.sequels, 0
    for monster in bits(position.alive):
        healths |= min(position.health[monster], HALE_MONSTER) << 2 * rank(level, position, monster)
    topic = memo.topic(situation(view), placing_of(level, position), healths)
    for cell in bits(cells):
        memo.expect(topic, cell * _PARTS_A_CELL)
    return topic


@inline
def sequel(view: Any, topic: tuple[int, int], position: Position, cell: int, health: int) -> float:
    """The prospect with this health once the monsters have replied to a stop on `cell`."""
    health = min(health, HALE_HERO)
    memo, part = view.tables.sequels, cell * _PARTS_A_CELL + health
    worth = memo.recall(topic, part)
    if math.isnan(worth):
        worth = _work_out(view, position, cell, health)
        memo.remember(topic, part, worth)
    return worth


def _work_out(view: Any, position: Position, cell: int, health: int) -> float:
    level, after = this_level(view), Position()
    follow(level, position, reply_to(level, position, cell, view.cache.replies), after)
    return footing(view, after) if health == FOOTING else prospect(view, after, health)
