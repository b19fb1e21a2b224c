"""Greedy's look at one turn: each monster to strike and cell to stop on, judged after the reply.

No assignment need be tried for its own sake. Attack gets the lowest die that pays for the strikes,
speed the lower of the other two if that reaches the cell, and defence what is left.
"""

from typing import Any

import numpy as np

from balance.games.dungeon.board import MOST_CELLS
from balance.games.dungeon.helpers import this_level
from balance.games.dungeon.hero import wound
from balance.games.dungeon.monsters import damage, summed_attack
from balance.games.dungeon.rules import ATTACK, DEFENCE, DICE, RANGE, SKILLS, SPEED, Position
from balance.games.dungeon.strategies.foresight import replies
from balance.games.dungeon.ways import Flood, hitting_cells, spread, start_flood
from balance.native.primitives import bit, bits, copy, inline, lowest_bit, shift_down
from balance.native.records import Record, row
from balance.native.rows import Row

STRIKE = 100
"""The worth of one strike, against which the rest are set."""
FINISH = 60
"""Added for a kill; half as much for leaving a monster at health 1, a third at 2, and so on."""
WOUND = 200
PULL = 3
"""The worth of ending one point nearer the monsters. Each turn without a strike adds 1."""
DEATH = 1 << 30
WORST = -(1 << 50)
LOW, MIDDLE, HIGH = range(DICE)


class Hand(Record):
    """What the hero has to spend. For totals that are already settled, leave the dice at 0."""

    skills: Row[int] = row(np.uint8, SKILLS)
    dice: Row[int] = row(np.uint8, DICE)
    """`[LOW]`, `[MIDDLE]` and `[HIGH]`."""
    places: Row[int] = row(np.uint8, DICE)
    """Where each of those lies in the roll."""
    reach: Row[int] = row(int, DICE)
    """The cells that each die would reach; `best_turn` fills it in."""


class Turn(Record):
    worth: int
    cell: int
    """Where the hero stops."""
    monster: int
    strikes: int
    strikes_first: bool
    """Whether the strikes come before the walk."""
    attack_die: int
    """LOW, MIDDLE or HIGH."""


@inline
def best_turn(view: Any, hand: Hand, best: Turn) -> None:
    _find_reach(view, hand)
    best.worth = WORST
    position = view.state.position
    for monster in bits(position.alive):
        _try_striking(view, hand, monster, best)
    if _improves(view, hand, position, hand.reach[HIGH], LOW, 0, best):
        best.strikes, best.strikes_first = 0, False


@inline
def _find_reach(view: Any, hand: Hand) -> None:
    board, position, speed = this_level(view).board, view.state.position, hand.skills[SPEED]
    flood = Flood()
    start_flood(board, flood, position.hero, position.occupied)
    low = middle = high = flood.reached
    # As far as any roll could go: a loop whose length does not hang on the dice is quicker.
    for points in range(1, speed + view.rules.top_face + 1):
        cells = spread(board, flood, points)
        low = cells if points <= speed + hand.dice[LOW] else low
        middle = cells if points <= speed + hand.dice[MIDDLE] else middle
        high = cells if points <= speed + hand.dice[HIGH] else high
    hand.reach[LOW], hand.reach[MIDDLE], hand.reach[HIGH] = low, middle, high


@inline
def _try_striking(view: Any, hand: Hand, monster: int, best: Turn) -> None:
    level, position, cells = this_level(view), view.state.position, hand.reach[HIGH]
    cost, attack = level.monsters[monster].defence, hand.skills[ATTACK]
    if attack + hand.dice[HIGH] < cost:
        return
    target = position.cells[monster]
    posts = hitting_cells(level.board, cells, target, hand.skills[RANGE], position.occupied)
    if not posts:
        return
    first = posts & bit(position.hero) != 0
    after, strikes = Position(), 0
    copy(after, position)
    while after.health[monster] and attack + hand.dice[HIGH] >= cost * (strikes + 1):
        strikes += 1
        wound(after, monster, 1)
        needed = cost * strikes - attack
        die = (hand.dice[LOW] < needed) + (hand.dice[MIDDLE] < needed)
        gain = STRIKE * strikes + FINISH // (after.health[monster] + 1)
        if _improves(view, hand, after, cells if first else posts, die, gain, best):
            best.monster, best.strikes, best.strikes_first = monster, strikes, first


@inline
def other_dice(attack_die: int) -> tuple[int, int]:
    """The lower and the higher of the two dice that attack does not get."""
    return LOW + (attack_die == LOW), HIGH - (attack_die == HIGH)


@inline
def _improves(
    view: Any, hand: Hand, after: Position, cells: int, die: int, gain: int, best: Turn
) -> bool:
    """Find the best of `cells` to stop on, with `die` on attack, and keep it if it beats `best`.

    `gain` is the worth of the strikes that led to `after`.
    """
    if gain <= best.worth:
        return False
    level, (lower, higher) = this_level(view), other_dice(die)
    cells, near = cells & hand.reach[higher], hand.reach[lower]
    weak = hand.skills[DEFENCE] + hand.dice[lower]
    strong = hand.skills[DEFENCE] + hand.dice[higher]
    if gain and cells & near and summed_attack(level, after.alive) < strong:
        # Even all together they could do no harm, so go no farther than the strikes need.
        cost, cell = 0, after.hero if cells & bit(after.hero) else lowest_bit(cells & near)
    else:
        pull = PULL if gain else PULL + view.state.idle_turns
        cost, cell = _best_cell(view, after, cells, near, weak, strong, pull)
    if gain - cost <= best.worth:
        return False
    best.worth, best.cell, best.attack_die = gain - cost, cell, die
    return True


@inline
def _best_cell(
    view: Any, after: Position, cells: int, near: int, weak: int, strong: int, pull: int
) -> tuple[int, int]:
    """The least cost of stopping on one of `cells`, and which; defence is `strong` if `near`."""
    reply = replies(view.cache.foresight, this_level(view), after, cells)
    least = -2 * WORST * MOST_CELLS
    for cell in bits(cells):
        lost = damage(reply[cell].threat, strong if shift_down(near, cell) & 1 else weak)
        cost = WOUND * lost + pull * reply[cell].gap + DEATH * (lost >= view.state.health)
        least = min(least, cost * MOST_CELLS + cell)
    return least // MOST_CELLS, least % MOST_CELLS
