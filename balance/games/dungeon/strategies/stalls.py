"""Noticing that a level has stalled, and playing a turn so as to end the stall.

A strategy that uses this has a `stall` in its memory, beside its `plan`, and `turns` in its cache.
"""

from typing import Any

from balance.core.chance import below
from balance.games.dungeon.helpers import Seen, this_level
from balance.games.dungeon.hero import within_reach
from balance.games.dungeon.monsters import attackers, damage, move_monsters, summed_attack
from balance.games.dungeon.rules import ATTACK, DEFENCE, DICE, RANGE, SPEED, Position
from balance.games.dungeon.solver.turns import Stage
from balance.games.dungeon.strategies.choosing import Choice, Hand, chooser
from balance.games.dungeon.strategies.traps import traps_among
from balance.native.primitives import bit, bits, copy, inline, seldom
from balance.native.records import Record

_PATIENCE, _PATIENCE_AGAIN = 10, 3
"""The turns without a strike before a first stall on a level is looked for, and before another."""
_GLANCE = 5
"""A first stall is looked for only once in so many turns: most waits are none."""
_FRUITLESS_TURNS = 3
_SPELL = 30
_LONG_WAIT = 2 * _SPELL
_PUBLISHED_SIDES = 6

_DECISIVE, _WOUND, _STRIKE, _SPEED_POINT = 1e18, 2e9, 1e9, 10.0
"""What each is worth. Only the last can be outweighed by a whim."""
_DOUBLING = 30
"""After so many turns without a strike, one is worth twice as much."""


class Stall(Record):
    level: int
    """The last on which there was one."""
    fruitless: int
    """Times in this wait that no monster was found within reach of the best roll."""
    health: int
    """The hero's when a stall was last looked for."""


@inline
def is_restless(view: Any) -> bool:
    """Whether the wait is long enough for the questions below, each asked once a turn at most."""
    idle: int = view.state.idle_turns
    if view.memory.stall.level == view.state.level:
        return idle >= _PATIENCE_AGAIN
    return idle >= _PATIENCE and idle % _GLANCE == 0


def is_pressing_on(view: Any) -> bool:
    """Whether to leave the turn to the usual play, which in time walks through fire to a monster.

    It has every other spell of a long wait, and goes on while it is being wounded. It has all the
    turns if no monster can be wounded.
    """
    state, stall = view.state, view.memory.stall
    was_wounded = state.idle_turns > _SPELL and state.health < stall.health
    stall.health = state.health
    if was_wounded or state.idle_turns // _SPELL % 2 == 1:
        return True
    for monster in bits(state.position.alive):
        if this_level(view).monsters[monster].defence <= state.skills[ATTACK] + view.rules.top_face:
            return False
    return True


def is_out_of_reach(view: Any) -> bool:
    """Whether the monsters keep away. Once a level has stalled, any wait on it counts."""
    state, stall = view.state, view.memory.stall
    if state.idle_turns == _PATIENCE:
        stall.fruitless = 0
    if not _can_strike_from(view, state.position, state.skills[SPEED] + view.rules.top_face):
        stall.fruitless += 1
    is_stalled: bool = stall.level == state.level or stall.fruitless >= _FRUITLESS_TURNS
    return is_stalled


def must_hit_and_run(view: Any) -> bool:
    """Whether no roll would stop the blow of any one monster, or the wait for one is very long.

    The published game must keep its seeds. There a novice, or a player who makes mistakes, goes on
    circling the orc until a bad roll or a slip ends it.
    """
    state, skills = view.state, view.state.skills
    if _has_published_dice(view):
        is_novice = skills[SPEED] == skills[ATTACK] == 1 and skills[RANGE] == 2
        if skills[DEFENCE] == 1 and (is_novice or view.params.mistakes > 0):
            return False
    elif state.idle_turns >= _LONG_WAIT:
        return True
    best_defence = skills[DEFENCE] + view.rules.top_face
    for monster in bits(state.position.alive):
        if not damage(this_level(view).monsters[monster].attack, best_defence):
            return False
    return True


@inline
def _has_published_dice(view: Seen) -> bool:
    faces = view.rules.faces
    is_same = view.rules.dice_count == DICE and len(faces) == _PUBLISHED_SIDES
    for side in range(len(faces)):
        is_same = is_same and faces[side] == side + 1
    return is_same


@inline
def _can_strike_from(view: Seen, position: Position, speed: int) -> bool:
    return within_reach(this_level(view), position, speed, view.state.skills[RANGE])


def _weigh(view: Any, stage: Stage, cells: int, defence: int, best: Choice) -> bool:
    """Strike unhurt, or at last hurt. Else lure a monster near, the more at random the longer."""
    level, after, before = this_level(view), Position(), best.worth
    strikes = sum(view.state.position.health) - sum(stage.position.health)
    gain = _STRIKE * strikes * (1 + view.state.idle_turns / _DOUBLING)
    traps = traps_among(view, stage.position, cells)
    for cell in bits(cells):
        copy(after, stage.position)
        after.hero = cell
        move_monsters(level, after)
        lost = damage(summed_attack(level, attackers(level, after)), defence)
        worth = gain - _WOUND * lost - _SPEED_POINT * _speed_to_strike(view, after)
        worth += below(view.random, 1 + view.state.idle_turns)
        if lost >= view.state.health:
            worth -= _DECISIVE
        elif traps & bit(cell):
            worth -= _DECISIVE / 2
        if worth > best.worth:
            best.worth, best.cell = worth, cell
    return best.worth > before


def _speed_to_strike(view: Seen, position: Position) -> int:
    """The least with which the next turn could bring a strike; if none will do, one too many."""
    most = view.state.skills[SPEED] + view.rules.top_face
    for speed in range(most + 1):
        if _can_strike_from(view, position, speed):
            return speed
    return most + 1


_chooser = chooser(_weigh)
_choose_from_roll, careful_act = _chooser.choose_from_roll, seldom(_chooser.act)


def break_stall(view: Any) -> int:
    view.memory.stall.level = view.state.level
    return careful_assign(view)


@seldom
def careful_assign(view: Any) -> int:
    """The decision `assign`, which plans the turn too."""
    best = Choice()
    _choose_from_roll(view, Hand(), best)
    return best.assignment
