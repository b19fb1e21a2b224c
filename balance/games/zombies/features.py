"""What a learned player is told beyond the state: what anyone at the table would count up."""

from balance.games.zombies.cells import NOTHING, CellSet, has
from balance.games.zombies.helpers import (
    add_dangers,
    bites_covered,
    can_beat,
    distance,
    is_armed,
    monster_at,
    monster_cells,
    ready_to_leave,
    survivors,
    team_has,
)
from balance.games.zombies.rules import CAN, KEY
from balance.games.zombies.state import View
from balance.native.primitives import inline

_FAR = 12
_EMPTY, _FACE_DOWN, _BELONGINGS, _TRUCK, _BEATABLE, _UNBEATABLE, _SAFE, _DANGER = range(8)


def armed(view: View) -> int:
    return int(is_armed(view, view.seat))


def ready(view: View) -> int:
    return int(ready_to_leave(view))


def key_and_can(view: View) -> int:
    return int(team_has(view, KEY)) + int(team_has(view, CAN))


def cover(view: View) -> int:
    return bites_covered(view, view.seat)


def monster_here(view: View) -> int:
    return monster_at(view, view.state.seats[view.seat].cell)


def steps_to_monster(view: View) -> int:
    return monster_from(view, NOTHING)


@inline
def _place(view: View, cell: int) -> int:
    return view.state.seats[view.seat].cell if cell == NOTHING else cell


def what_is_there(view: View, cell: int) -> int:
    place = _place(view, cell)
    monster = monster_at(view, place)
    if monster != NOTHING:
        return _BEATABLE if can_beat(view, view.seat, monster) else _UNBEATABLE
    if has(view.state.peeked, place):
        dangers = CellSet()
        add_dangers(view, dangers)
        return _DANGER if has(dangers, place) else _SAFE
    if has(view.state.face_down, place):
        return _FACE_DOWN
    if has(view.state.belongings, place):
        return _BELONGINGS
    return _TRUCK if has(view.rules.board.truck, place) else _EMPTY


def monster_from(view: View, cell: int) -> int:
    place, nearest = _place(view, cell), _FAR
    for other in monster_cells(view):
        nearest = min(nearest, distance(view, place, other))
    return nearest


def friend_from(view: View, cell: int) -> int:
    place, nearest = _place(view, cell), _FAR
    for seat in survivors(view):
        if seat != view.seat:
            nearest = min(nearest, distance(view, place, view.state.seats[seat].cell))
    return nearest


OF_A_VIEW = (armed, ready, key_and_can, monster_here, steps_to_monster, cover)
OF_A_MOVE = (what_is_there, monster_from, friend_from)
