"""A roll's choices, boiled down to those that can matter to a hero with given skills.

A *face* here is a position among the different numbers on a die, lowest first. Faces that pay for
the same strikes share an attack *tier*. A *purse* is `tier * faces + speed face`: what a way of
playing the turn costs. A *share-out* of the dice is `purse * faces + defence face`.
"""

import functools
import itertools
import math
from collections import Counter

import numpy as np

from balance.core.records import Record, Row, table
from balance.games.dungeon.state import DICE, MOST_POINTS


class Dice(Record):
    tiers: int
    throws: int
    """How many ways three dice can fall."""
    numbers: Row[int] = table(int)
    """The number on each face."""
    tier_for: Row[int] = table(int)
    """`[attack points]`: the lowest tier that pays them."""
    weights: Row[int] = table(int)
    """`[roll]`: how many of `throws` give that roll, in any order."""
    choices: int
    shares: Row[int] = table(np.int32)
    """`choices` for each roll: the share-outs that no other betters, some perhaps repeated."""
    walks: Row[Row[int]] = table(np.int32, 2)
    """`[roll]`: the two share-outs that give the lowest die to attack and make no use of it."""


@functools.lru_cache(maxsize=256)
def dice_for(sides: tuple[int, ...], attack: int, defences: frozenset[int]) -> Dice:
    """`sides` has the number on each; `defences` are those of the level's monsters."""
    counts = Counter(sides)
    numbers, step = sorted(counts), math.gcd(*defences)
    faces = len(numbers)
    usable = [(attack + number) // step * step for number in numbers]
    tiers = sorted(set(usable))
    weights: Counter[tuple[int, ...]] = Counter()
    for throw in itertools.product(range(faces), repeat=DICE):
        weights[tuple(sorted(throw))] += math.prod(counts[numbers[face]] for face in throw)
    shares = []
    for roll in weights:
        ways = {(tiers.index(usable[a]), s, d) for a, s, d in itertools.permutations(roll)}
        best = [w for w in ways if not any(w != o and min(np.subtract(o, w)) >= 0 for o in ways)]
        shares.append(sorted((tier * faces + s) * faces + d for tier, s, d in best))
    choices = max(map(len, shares))
    return Dice(
        tiers=len(tiers),
        throws=len(sides) ** DICE,
        numbers=numbers,
        tier_for=np.searchsorted(tiers, np.arange(MOST_POINTS)).astype(np.int64),
        weights=list(weights.values()),
        choices=choices,
        shares=np.array([(each * choices)[:choices] for each in shares], np.int32).reshape(-1),
        walks=np.array([(b * faces + c, c * faces + b) for _, b, c in weights], np.int32),
    )
