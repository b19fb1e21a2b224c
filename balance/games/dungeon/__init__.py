"""One Card Dungeon. The names below are for those who write strategies: see docs/dungeon.md."""

from balance.games.dungeon.decisions import can_act, can_assign, can_take
from balance.games.dungeon.helpers import (
    damage_at,
    distance,
    nearest_monster,
    reachable,
    sees,
    targets,
    this_level,
    total,
)
from balance.games.dungeon.hero import assignment
from balance.games.dungeon.rules import ATTACK, DEFENCE, HEAL, NO_DIE, RANGE, SPEED
from balance.native.primitives import bits

__all__ = [
    "ATTACK",
    "DEFENCE",
    "HEAL",
    "NO_DIE",
    "RANGE",
    "SPEED",
    "assignment",
    "bits",
    "can_act",
    "can_assign",
    "can_take",
    "damage_at",
    "distance",
    "nearest_monster",
    "reachable",
    "sees",
    "targets",
    "this_level",
    "total",
]
