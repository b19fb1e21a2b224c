"""The monster side: `hunter`, and `passive`, which leaves the monsters where they are."""

from balance.core.primitives import inline
from balance.core.strategy import Param, Strategy
from balance.games.zombies import (
    NOTHING,
    CellSet,
    View,
    add,
    add_all,
    closest,
    distance,
    each_cell,
    has,
    is_sealed,
    keep_nearest,
    monster_at,
    monster_reach,
    monster_steps,
    nearest,
    survivors,
)


def monster(view: View) -> int:
    """One that can reach the weakest survivor within reach; else the nearest that can move."""
    state, ends, able = view.state, CellSet(), CellSet()
    attacker, least_lives = NOTHING, 0
    closest, least_steps = NOTHING, 0
    for cell in each_cell(state.monsters):
        steps = monster_steps(view, monster_at(view, cell), state.number)
        if steps == 0:
            continue
        add(able, cell)
        away = _to_survivors(view, cell)
        if closest == NOTHING or away < least_steps:
            closest, least_steps = cell, away
        if away <= steps:
            monster_reach(view, cell, state.number, ends)
            prey = _weakest_on(view, ends)
            if prey != NOTHING and (attacker == NOTHING or state.seats[prey].lives < least_lives):
                attacker, least_lives = cell, state.seats[prey].lives
    if attacker == NOTHING and state.planks_down:
        round_planks = _nearest_to_survivors(view, able)[0]
        return closest if round_planks == NOTHING else round_planks
    return closest if attacker == NOTHING else attacker


def monster_move(view: View) -> int:
    state = view.state
    prey = _weakest_on(view, state.moves)
    if prey != NOTHING:
        return state.seats[prey].cell
    best, survivor_cells = CellSet(), CellSet()
    add_all(best, state.moves)
    _add_survivors(view, survivor_cells)
    if state.planks_down:
        keep_nearest(view, best, survivor_cells, CellSet())
    return closest(view, best, closest(view, survivor_cells, state.walk.origin))


def monster_break(view: View) -> int:
    """The planks through which a monster is nearest a survivor, unless one is about as near now."""
    steps = _nearest_to_survivors(view, view.state.monsters)[1]
    best, least = (
        NOTHING,
        view.rules.board.cells if steps == NOTHING else steps - view.params.detour,
    )
    for cell in each_cell(view.state.monsters):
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
def _weakest_on(view: View, cells: CellSet) -> int:
    """The survivor with the fewest lives on any of these cells, or NOTHING."""
    weakest, least = NOTHING, 0
    for seat in survivors(view):
        survivor = view.state.seats[seat]
        if has(cells, survivor.cell) and (weakest == NOTHING or survivor.lives < least):
            weakest, least = seat, survivor.lives
    return weakest


@inline
def _to_survivors(view: View, cell: int) -> int:
    least = view.rules.board.cells
    for seat in survivors(view):
        least = min(least, distance(view, view.state.seats[seat].cell, cell))
    return least


@inline
def _add_survivors(view: View, cells: CellSet) -> None:
    for seat in survivors(view):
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
