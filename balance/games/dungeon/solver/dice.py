"""A roll's choices, as they matter to a hero with a given attack.

A *face* here is a position among the different numbers on a die, lowest first. Faces that pay for
the same strikes share an attack *tier*. A *purse* is `tier * faces + speed face`: what a way of
playing the turn costs. A *share-out* of the dice is `purse * faces + defence face`.
"""

import functools
import itertools
import math
from typing import TypeVar

import numpy as np

from balance.games.dungeon.hero import ASSIGNMENTS
from balance.games.dungeon.odds import rolls
from balance.games.dungeon.rules import MOST_POINTS
from balance.native.primitives import inline
from balance.native.records import Record, table
from balance.native.rows import Row

Worth = TypeVar("Worth", int, float)
_ORDERS = len(ASSIGNMENTS)


class Dice(Record):
    tiers: int
    throws: int
    """How many ways all the dice can fall. A *roll* is the three that are kept."""
    numbers: Row[int] = table(int)
    """The number on each face."""
    tier_for: Row[int] = table(int)
    """`[attack points]`: the lowest tier that pays them."""
    weights: Row[int] = table(int)
    """`[roll]`: how many of `throws` give that roll, in any order."""
    shares: Row[Row[int]] = table(np.int32, _ORDERS)
    """`[roll]`: the share-out that each assignment of its dice gives."""
    walks: Row[Row[int]] = table(np.int32, 2)
    """`[roll]`: the two share-outs that give the lowest die to attack and make no use of it."""


@inline
def spread_upwards(best: Row[Worth], tiers: int, faces: int) -> None:
    """Given the best worth for each exact cost, let a die serve for any lower one too."""
    square = faces * faces
    for tier in range(tiers):
        for share in range(tier * square + faces, (tier + 1) * square):
            best[share] = max(best[share], best[share - faces])
    for share in range(square, tiers * square):
        best[share] = max(best[share], best[share - square])


@inline
def best_of_roll(dice: Dice, roll: int, best: Row[Worth]) -> Worth:
    """The best of a roll's share-outs."""
    shares = dice.shares[roll]
    worth = best[shares[0]]
    for order in range(1, _ORDERS):
        worth = max(worth, best[shares[order]])
    return worth


@functools.lru_cache(maxsize=256)
def dice_for(sides: tuple[int, ...], count: int, attack: int, defences: frozenset[int]) -> Dice:
    """Of `count` dice, with these numbers on their `sides`. `defences` are the monsters'."""
    numbers, step = sorted(set(sides)), math.gcd(*defences)
    faces = len(numbers)
    usable = [(attack + number) // step * step for number in numbers]
    tiers = sorted(set(usable))
    weights = {tuple(map(numbers.index, kept)): throws for kept, throws in rolls(sides, count)}
    shares = [
        [
            (tiers.index(usable[a]) * faces + s) * faces + d
            for a, s, d in itertools.permutations(roll)
        ]
        for roll in weights
    ]
    return Dice(
        tiers=len(tiers),
        throws=len(sides) ** count,
        numbers=numbers,
        tier_for=np.searchsorted(tiers, np.arange(MOST_POINTS)).astype(np.int64),
        weights=list(weights.values()),
        shares=np.array(shares, np.int32),
        walks=np.array([(b * faces + c, c * faces + b) for _, b, c in weights], np.int32),
    )
