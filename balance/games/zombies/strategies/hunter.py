"""The monster side: `hunter`, and `passive`, which leaves the monsters where they are."""

from balance.core.strategy import Param, Strategy
from balance.games.zombies import (
    NOTHING,
    CellSet,
    View,
    add,
    closest,
    distance,
    has,
    is_sealed,
    keep_nearest,
    monster_cells,
    monster_reach,
    monster_steps,
    nearest,
)
from balance.games.zombies.helpers import bites_covered
from balance.native.primitives import bit, bits, copy, inline, seldom

_FAR = 1 << 30
_PLACES = 1 << 10
"""More than the list of monsters can have."""


def monster(view: View) -> int:
    """One with no flight that can attack, before any other."""
    cell = _one_that_corners(view) if view.rules.inescapable else NOTHING
    return _nearest_to_the_weakest(view) if cell == NOTHING else cell


@inline
def _nearest_to_the_weakest(view: View) -> int:
    """One that can reach the weakest survivor within reach; else the nearest that can move."""
    state, ends, untried = view.state, CellSet(), view.state.survivors
    least = _FAR  # a monster's rank is its distance, and then its place in the list
    while untried:
        seat = _weakest(view, untried)
        untried &= ~bit(seat)
        prey = state.seats[seat].cell
        for place in range(state.monsters_up):
            cell = state.monster_cells[place]
            away = distance(view, prey, cell)
            steps = monster_steps(view, state.monster[cell], state.number)
            if away <= steps:
                monster_reach(view, cell, state.number, ends)
                if has(ends, prey):
                    return cell
            least = min(least, away * _PLACES + place if steps else _FAR)
    round_planks = _nearest_round_planks(view) if state.planks_down else NOTHING
    if round_planks != NOTHING or least == _FAR:
        return round_planks
    return state.monster_cells[least % _PLACES]


@seldom
def _one_that_corners(view: View) -> int:
    ends = CellSet()
    for cell in monster_cells(view):
        if view.rules.cards[view.state.monster[cell]].no_flight:
            monster_reach(view, cell, view.state.number, ends)
            if _weakest_on(view, ends) != NOTHING:
                return cell
    return NOTHING


def _nearest_round_planks(view: View) -> int:
    able = CellSet()
    for cell in monster_cells(view):
        if monster_steps(view, view.state.monster[cell], view.state.number):
            add(able, cell)
    return _nearest_to_survivors(view, able)[0]


def monster_move(view: View) -> int:
    state = view.state
    prey = _weakest_on(view, state.moves)
    if prey != NOTHING:
        return state.seats[prey].cell
    best, survivor_cells = CellSet(), CellSet()
    copy(best, state.moves)
    _add_survivors(view, survivor_cells)
    if state.planks_down:
        keep_nearest(view, best, survivor_cells, CellSet())
    return closest(view, best, closest(view, survivor_cells, state.walk.origin))


def monster_break(view: View) -> int:
    """The planks through which a monster is nearest a survivor, unless one is about as near now."""
    steps = _nearest_to_survivors(view, view.state.monsters)[1]
    best, least = NOTHING, _FAR if steps == NOTHING else steps - view.params.detour
    for cell in monster_cells(view):
        tile = view.rules.board.tiles[cell]
        for direction in range(len(tile.openings)):
            if is_sealed(view, tile.openings[direction]):
                through = 1 + _to_survivors(view, tile.neighbours[direction])
                if through < least:
                    best, least = tile.openings[direction], through
    return best


def victim(view: View) -> int:
    attacked = CellSet()
    add(attacked, view.state.attacked)
    return _weakest_on(view, attacked)


@inline
def _weakest(view: View, seats: int) -> int:
    """Of some seats, a bit for each, the first with the fewest lives."""
    if view.rules.has_cover:
        return _least_covered(view, seats)
    weakest, least = NOTHING, _FAR
    for seat in bits(seats):
        lives = view.state.seats[seat].lives
        weakest, least = seat if lives < least else weakest, min(lives, least)
    return weakest


@seldom
def _least_covered(view: View, seats: int) -> int:
    """The same, with absorbs and respins. Asking after those in its loop slows every game."""
    weakest, least = NOTHING, _FAR
    for seat in bits(seats):
        bites = view.state.seats[seat].lives + bites_covered(view, seat)
        if bites < least:
            weakest, least = seat, bites
    return weakest


@inline
def _weakest_on(view: View, cells: CellSet) -> int:
    """The survivor with the fewest lives on any of these cells, or NOTHING."""
    seats = 0
    for seat in bits(view.state.survivors):
        seats |= has(cells, view.state.seats[seat].cell) << seat
    return _weakest(view, seats)


@inline
def _to_survivors(view: View, cell: int) -> int:
    least = view.rules.board.cells
    for seat in bits(view.state.survivors):
        least = min(least, distance(view, view.state.seats[seat].cell, cell))
    return least


@inline
def _add_survivors(view: View, cells: CellSet) -> None:
    for seat in bits(view.state.survivors):
        add(cells, view.state.seats[seat].cell)


def _nearest_to_survivors(view: View, among: CellSet) -> tuple[int, int]:
    prey = CellSet()
    _add_survivors(view, prey)
    return nearest(view, prey, among, CellSet())


def never(view: View) -> int:
    return NOTHING


HUNTER = Strategy(
    "hunter",
    "Attacks the weakest survivor that any monster can reach, and otherwise advances the nearest "
    "monster. Breaks planks that are well in its way.",
    side="monsters",
    params={"detour": Param(4, "The extra steps it will walk rather than break planks.", 0, 100)},
    monster=monster,
    monster_move=monster_move,
    monster_break=monster_break,
    victim=victim,
)
PASSIVE = Strategy(
    "passive",
    "Never moves a monster, as if eaten players left the table.",
    side="monsters",
    base=HUNTER,
    monster=never,
    monster_break=never,
)
