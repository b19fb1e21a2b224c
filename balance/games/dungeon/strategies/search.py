"""Greedy's look at one turn: each cell to stop on and monster to strike, judged after the reply."""

from typing import Any

from balance.core.primitives import bit, bits, copy, inline
from balance.core.records import Record
from balance.games.dungeon.board import can_hit
from balance.games.dungeon.hero import wound
from balance.games.dungeon.monsters import damage
from balance.games.dungeon.state import NO_MONSTER, Level, Position
from balance.games.dungeon.strategies.foresight import replies

STRIKE = 100
KILL = 100
WOUND = 120
STEP = 3
DEATH = 100_000
WORST = -10 * DEATH


class Means(Record):
    """What one way of giving out the dice lets the hero do."""

    assignment: int
    aim: bool
    cells: int
    attack: int
    defence: int
    range: int


class Choice(Record):
    """The best turn found so far."""

    worth: int
    assignment: int
    aim: bool
    cell: int
    monster: int
    strikes: int
    damage: int


def weigh(view: Any, level: Level, means: Means, best: Choice) -> None:
    position = Position()
    copy(position, view.state.position)
    _weigh_cells(view, level, position, means, means.cells, NO_MONSTER, 0, best)
    for monster in bits(view.state.position.alive):
        health, target = position.health[monster], position.cells[monster]
        strikes = min(means.attack // level.monsters[monster].defence, health)
        if not strikes:
            continue
        cells = means.cells
        if not can_hit(level.board, position.hero, target, means.range, position.occupied):
            for cell in bits(cells):
                if not can_hit(level.board, cell, target, means.range, position.occupied):
                    cells &= ~bit(cell)
        if cells:
            wound(position, monster, strikes)
            _weigh_cells(view, level, position, means, cells, monster, strikes, best)
            copy(position, view.state.position)


@inline
def _weigh_cells(
    view: Any,
    level: Level,
    position: Position,
    means: Means,
    cells: int,
    monster: int,
    strikes: int,
    best: Choice,
) -> None:
    state = view.state
    gain = STRIKE * strikes
    if strikes:
        left = position.health[monster]
        gain += -left if left else KILL
    if position.alive:
        reply = replies(view.cache, level, position, cells)
    for cell in bits(cells):
        lost, worth = 0, DEATH
        if position.alive:
            lost = damage(reply[cell].threat, means.defence)
            worth = gain - WOUND * lost - STEP * (1 + state.idle_turns) * reply[cell].gap
            worth -= DEATH * (lost >= state.health)
        if worth > best.worth:
            best.worth, best.assignment, best.aim = worth, means.assignment, means.aim
            best.cell, best.monster, best.strikes, best.damage = cell, monster, strikes, lost
