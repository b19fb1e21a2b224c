"""The best chance from every position of a graph at every health, by value iteration.

Chances are whole numbers out of `SURE`, so the only rounding is the one that `Rounding` asks for.
Values start at 0 and only rise. A strike leads to a lower layer and a wound to a lower health, so
each layer is settled for one health at a time, and only turns with neither need repeating.
"""

import numpy as np

from balance.core.chance import Stream, below, start
from balance.games.dungeon.monsters import damage
from balance.games.dungeon.solver.dice import Dice, best_of_roll, spread_upwards
from balance.games.dungeon.solver.graph import PURSE_BITS, Graph, purse_of
from balance.games.dungeon.solver.positions import CLEARED
from balance.native.primitives import inline
from balance.native.records import Record, table
from balance.native.rows import Row

SURE = 1 << 30


class Rounding(Record):
    """For a lower bound give `toll` and `slack`; for an upper bound, `grid` alone."""

    toll: int
    """Taken off for each turn, after rounding down: waiting then never looks as good as winning."""
    slack: int
    """A position is left alone until its neighbours' values have risen by more than this."""
    grid: int
    """Values are rounded up to a multiple of this."""


class Work(Record):
    healths: int
    """How many there are, 0 among them."""
    values: Row[int] = table(np.int32)
    """`[position * healths + health]`. Give CLEARED's: they must not fall as health rises."""
    wounds: Row[int] = table(np.int16)
    """`[threat * faces + defence face]`: the health lost."""
    best: Row[int] = table(np.int32)
    """Scratch: the best value for each share-out of the dice."""
    floors: Row[int] = table(np.int32)
    """Scratch: for each position of a layer and each roll, the best value as first weighed."""
    lowest: Row[int] = table(np.int32)
    """Scratch: the least of each position's `floors`."""
    seen: Row[int] = table(int)
    """Scratch: each position's `_lure` when it was last weighed."""


def settle(
    graph: Graph, dice: Dice, defence: int, rounding: Rounding, work: Work, stop: np.ndarray
) -> None:
    """Fill `work.values`. They are worthless if `stop[0]` was set meanwhile."""
    faces, spots = len(dice.numbers), graph.spots
    for at in range(len(work.wounds)):
        work.wounds[at] = damage(at // faces, defence + dice.numbers[at % faces])
    first = end = CLEARED + 1
    while first < len(spots):
        while end < len(spots) and spots[end].layer == spots[first].layer:
            end += 1
        for health in range(1, work.healths):
            _settle_layer(graph, dice, rounding, work, first, end, health, stop)
        first = end


@inline
def _settle_layer(
    graph: Graph,
    dice: Dice,
    rounding: Rounding,
    work: Work,
    first: int,
    end: int,
    health: int,
    stop: np.ndarray,
) -> None:
    for number in range(first, end):
        at = number * work.healths + health
        work.values[at] = work.values[at - 1]  # more health is never worse
    for number in range(first, end):
        if stop[0]:
            return
        _weigh_all(graph, dice, rounding, work, number, number - first, health)
    rising = True
    while rising and not stop[0]:
        rising = False
        for place in range(end - first):
            risen = _lure(graph, work, first + place, place, health) - work.seen[place]
            if risen > rounding.slack:
                _weigh_walks(graph, dice, rounding, work, first + place, place, health)
                rising = True


@inline
def _weigh_all(
    graph: Graph, dice: Dice, rounding: Rounding, work: Work, number: int, place: int, health: int
) -> None:
    spot, rolls = graph.spots[number], len(dice.weights)
    best, floors = work.best, work.floors[place * rolls :]
    _find_best(graph, dice, work, spot.first, spot.end, dice.tiers, health)
    total, lowest = 0, SURE
    for roll in range(rolls):
        value = floors[roll] = best_of_roll(dice, roll, best)
        total, lowest = total + dice.weights[roll] * value, min(lowest, value)
    work.lowest[place] = lowest
    _raise(graph, dice, rounding, work, number, place, health, total)


@inline
def _weigh_walks(
    graph: Graph, dice: Dice, rounding: Rounding, work: Work, number: int, place: int, health: int
) -> None:
    spot, rolls = graph.spots[number], len(dice.weights)
    best, walks, weights, floors = work.best, dice.walks, dice.weights, work.floors[place * rolls :]
    _find_best(graph, dice, work, spot.first, spot.first_strike, 1, health)
    total = 0
    for roll in range(rolls):
        total += weights[roll] * max(floors[roll], best[walks[roll][0]], best[walks[roll][1]])
    _raise(graph, dice, rounding, work, number, place, health, total)


@inline
def _raise(
    graph: Graph,
    dice: Dice,
    rounding: Rounding,
    work: Work,
    number: int,
    place: int,
    health: int,
    total: int,
) -> None:
    """Raise a value to the mean of its rolls, whose weighted sum is `total`."""
    work.seen[place] = _lure(graph, work, number, place, health)
    if rounding.grid:
        step = dice.throws * rounding.grid
        value = (total + step - 1) // step * rounding.grid
    else:
        value = total // dice.throws - rounding.toll
    at = number * work.healths + health
    work.values[at] = max(work.values[at], value)


@inline
def _lure(graph: Graph, work: Work, number: int, place: int, health: int) -> int:
    """A sum that rises whenever a turn with no strike might have become more worth while."""
    spot, lowest, total = graph.spots[number], work.lowest[place], 0
    for option in graph.options[spot.first : spot.first_strike]:
        total += max(lowest, work.values[(option >> PURSE_BITS) * work.healths + health])
    return total


def _find_best(
    graph: Graph, dice: Dice, work: Work, first: int, end: int, tiers: int, health: int
) -> None:
    """Fill `work.best` for the lowest `tiers`, from some options."""
    best, values, wounds, healths = work.best, work.values, work.wounds, work.healths
    faces = len(dice.numbers)
    for at in range(tiers * faces * faces):
        best[at] = 0
    for option in graph.options[first:end]:
        target, share = option >> PURSE_BITS, purse_of(option) * faces
        if values[target * healths + health] > best[share]:
            threat = graph.spots[target].threat * faces
            for face in range(faces):
                value = values[target * healths + max(health - wounds[threat + face], 0)]
                best[share + face] = max(best[share + face], value)
    spread_upwards(best, tiers, faces)


def try_out(
    graph: Graph, dice: Dice, work: Work, turns: np.ndarray, exits: np.ndarray, stop: np.ndarray
) -> None:
    """Play settled values: for each `[health, game]`, the turns taken and the health left.

    A game is given up, with health 0, once its value is 0.
    """
    stream = Stream()
    start(stream, len(graph.spots))
    for entry in range(1, work.healths):
        for game in range(turns.shape[1]):
            number, health = graph.opening, entry
            while number != CLEARED and work.values[number * work.healths + health] and not stop[0]:
                number, health = _play_turn(graph, dice, work, number, health, stream)
                turns[entry, game] += 1
            exits[entry, game] = health if number == CLEARED else 0


def _play_turn(
    graph: Graph, dice: Dice, work: Work, number: int, health: int, stream: Stream
) -> tuple[int, int]:
    spot, faces = graph.spots[number], len(dice.numbers)
    roll, throw = 0, below(stream, dice.throws)
    while throw >= dice.weights[roll]:
        roll, throw = roll + 1, throw - dice.weights[roll]
    best = (-1, number, health)
    for share in dice.shares[roll]:
        purse, face = divmod(share, faces)
        for option in graph.options[spot.first : spot.end]:
            cost, target = purse_of(option), option >> PURSE_BITS
            if cost <= purse and cost % faces <= purse % faces:
                left = max(health - work.wounds[graph.spots[target].threat * faces + face], 0)
                if work.values[target * work.healths + left] > best[0]:
                    best = (work.values[target * work.healths + left], target, left)
    return best[1], best[2]
