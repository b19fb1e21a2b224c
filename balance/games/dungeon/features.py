"""What a learned player is told beyond the state: what anyone at the table would count up."""

from balance.games.dungeon.helpers import Seen, damage_at, this_level, total
from balance.games.dungeon.hero import monster_at
from balance.games.dungeon.rules import ATTACK, DEFENCE, NO_MONSTER, RANGE, SPEED
from balance.games.dungeon.ways import can_hit
from balance.native.primitives import bit, bits, count_bits, inline

_STOP, _WALK, _STRIKE = range(3)


def speed(view: Seen) -> int:
    return view.state.skills[SPEED]


def attack(view: Seen) -> int:
    return view.state.skills[ATTACK]


def defence(view: Seen) -> int:
    return view.state.skills[DEFENCE]


def range_(view: Seen) -> int:
    return view.state.skills[RANGE]


def monsters_alive(view: Seen) -> int:
    return count_bits(view.state.position.alive)


def monsters_health(view: Seen) -> int:
    return sum(view.state.position.health)


def dice_total(view: Seen) -> int:
    return sum(view.state.dice)


def range_to_nearest(view: Seen) -> int:
    return _to_nearest(view, view.state.position.hero)


@inline
def _to_nearest(view: Seen, cell: int) -> int:
    position, nearest = view.state.position, 0
    for monster in bits(position.alive):
        steps = this_level(view).board.ranges[cell][position.cells[monster]]
        if nearest == 0 or steps < nearest:
            nearest = steps
    return nearest


@inline
def _strikes(view: Seen, points: int) -> int:
    """That so much attack buys, on the monster that is easiest to wound."""
    most = 0
    for monster in bits(view.state.position.alive):
        most = max(most, points // this_level(view).monsters[monster].defence)
    return most


def speed_given(view: Seen, assignment: int) -> int:
    return total(view, assignment, SPEED)


def strikes_given(view: Seen, assignment: int) -> int:
    return _strikes(view, total(view, assignment, ATTACK))


def defence_given(view: Seen, assignment: int) -> int:
    return total(view, assignment, DEFENCE)


@inline
def _place_after(view: Seen, cell: int) -> int:
    position = view.state.position
    return position.hero if position.occupied & bit(cell) else cell


def kind_of_act(view: Seen, cell: int) -> int:
    """A strike is told apart by the health that the monster has."""
    position = view.state.position
    monster = monster_at(position, cell)
    if monster != NO_MONSTER:
        return _STRIKE + position.health[monster]
    return _STOP if cell == position.hero else _WALK


def damage_there(view: Seen, cell: int) -> int:
    return damage_at(view, _place_after(view, cell), max(view.state.points[DEFENCE], 1))


def range_there(view: Seen, cell: int) -> int:
    return _to_nearest(view, _place_after(view, cell))


def strikes_there(view: Seen, cell: int) -> int:
    level, position, points = this_level(view), view.state.position, view.state.points
    place = _place_after(view, cell)
    for monster in bits(position.alive):
        if can_hit(level.board, place, position.cells[monster], points[RANGE], position.occupied):
            return _strikes(view, points[ATTACK])
    return 0


_SKILLS = (speed, attack, defence, range_)
"""They are in the state too, but here they have names, for the rules that describe a player."""
OF_A_VIEW = (*_SKILLS, monsters_alive, monsters_health, dice_total, range_to_nearest)
OF_AN_ASSIGNMENT = (speed_given, strikes_given, defence_given)
OF_AN_ACT = (kind_of_act, damage_there, range_there, strikes_there)
