"""How an `expert` gets about: each move weighs steps against danger. Also planks and peeks."""

from balance.games.zombies import (
    NOTHING,
    TRAP,
    CellSet,
    View,
    add,
    add_all,
    add_dangers,
    can_beat,
    can_seal,
    closest,
    count_cells,
    distance,
    each_cell,
    has,
    is_sealed,
    keep_nearest,
    monster_at,
    monster_cells,
    monster_steps,
    overlap,
    peeked_card,
    remove_all,
    survivors,
)
from balance.games.zombies.strategies.effects import has_peeked, peek_near
from balance.games.zombies.strategies.goals import find_goals, idle_rounds, is_stuck
from balance.games.zombies.strategies.team import is_hunted, scout, strength
from balance.native.primitives import bits, inline, seldom

_CLEAR, _PAST_CARDS, _PAST_MONSTERS, _PAST_PLANKS = range(4)
"""The ways to a goal, best first."""
_CORNERED, _DOOMED = 2.5, 20.0
"""How many fights one with no flight counts as, if it can be won and if it cannot."""


def move(view: View) -> int:
    """The cell that costs least, counting steps out of the way and the fights it may bring."""
    state, goals, on_course = view.state, view.memory.goals, CellSet()
    remove_all(goals, goals)
    bold = find_goals(view, goals)
    ideal = _plot_course(view, goals, on_course)
    if is_stuck(view):
        return ideal
    fear = view.params.caution / strength(view, view.seat)
    if bold:
        fear *= 1 - idle_rounds(view) / (2 * view.params.patience + 1)
    blocked = CellSet()
    _add_obstacles(view, blocked)
    best, least = NOTHING, 0.0
    for cell in each_cell(state.moves):
        detour = 0 if has(on_course, cell) else distance(view, cell, ideal)
        if best == NOTHING or detour <= least:
            meant = bold and (detour == 0 or has(goals, cell))
            cost = detour + fear * _danger(view, cell, meant, blocked) + _scatter(view, cell)
            if best == NOTHING or cost < least or (cost == least and cell == ideal):
                best, least = cell, cost
    return best


@inline
def _plot_course(view: View, goals: CellSet, cells: CellSet) -> int:
    """Fill `cells` with the moves nearest a goal by the best way there is, and return one."""
    state = view.state
    add_all(cells, state.moves)
    for way in range(_CLEAR, _PAST_PLANKS):
        avoid = CellSet()
        if way < _PAST_MONSTERS:
            add_all(avoid, state.monsters)
            if has_peeked(view):
                add_dangers(view, avoid)
        if way < _PAST_CARDS:
            add_all(avoid, state.face_down)
        if keep_nearest(view, cells, goals, avoid) != NOTHING:
            return closest(view, cells, state.walk.origin)
    goal = closest(view, goals, state.walk.origin)
    ideal = closest(view, cells, state.walk.origin if goal == NOTHING else goal)
    remove_all(cells, state.moves)
    add(cells, ideal)
    return ideal


@inline
def _add_obstacles(view: View, cells: CellSet) -> None:
    add_all(cells, view.state.face_down)
    add_all(cells, view.state.monsters)
    for seat in survivors(view):
        if seat != view.seat:
            add(cells, view.state.seats[seat].cell)


@inline
def _danger(view: View, cell: int, meant: bool, blocked: CellSet) -> float:
    """Roughly the needless fights that stopping here brings, now and before the next move."""
    state, fights = view.state, 0.0
    if has(state.monsters, cell):
        fights += (0.5 if meant else 1.0) * _menace(view, monster_at(view, cell))
    elif has(state.peeked, cell):
        fights += (0.5 if meant else 1.0) * _seen_menace(view, cell)
    elif has(state.face_down, cell) and not meant:
        hidden = state.monsters_left - state.monsters_up + _traps_left(view)
        fights += hidden / count_cells(state.face_down)
    if is_hunted(view):
        fights += view.params.berth * _attack_chance(view, cell)
    if not meant:
        fights += view.params.elbow_room * _crowding(view, cell, blocked)
    return fights


@inline
def _menace(view: View, monster: int) -> float:
    """In ordinary fights."""
    if not view.rules.cards[monster].no_flight:
        return 1.0
    return _CORNERED if can_beat(view, view.seat, monster) else _DOOMED


@seldom
def _seen_menace(view: View, cell: int) -> float:
    dangers = CellSet()
    add_dangers(view, dangers)
    return _menace(view, peeked_card(view, cell)) if has(dangers, cell) else 0.0


@inline
def _traps_left(view: View) -> int:
    left = 0
    for trap in bits(view.rules.of_kind[TRAP]):
        left += view.rules.cards[trap].count - view.state.found[trap]
    return left


@inline
def _crowding(view: View, cell: int, blocked: CellSet) -> float:
    """1 for a cell with no safe step out, and 1 for each survivor whose last such step it is."""
    crowding = 1 / (1 + _exits(view, cell, blocked)) ** 3
    for seat in survivors(view):
        other = view.state.seats[seat].cell
        if seat != view.seat and distance(view, cell, other) == 1:
            crowding += _exits(view, other, blocked) <= 1
    return crowding


def _exits(view: View, cell: int, blocked: CellSet) -> int:
    """The cells on which a move of one step could end in safety."""
    count = 0
    for beside in view.rules.board.tiles[cell].neighbours:
        count += beside != NOTHING and not has(blocked, beside)
    return count


@inline
def _attack_chance(view: View, cell: int) -> float:
    """The chance of a spin with which some monster could reach a cell, planks aside."""
    chance = 0.0
    for sector in view.rules.spinner:
        for lair in monster_cells(view):
            steps = monster_steps(view, view.state.monster[lair], sector.number)
            if 0 < distance(view, lair, cell) <= steps:
                chance += sector.chance
                break
    return chance


@inline
def _scatter(view: View, cell: int) -> float:
    """A small cost, for straying from the others."""
    steps = 0
    for seat in survivors(view):
        steps += distance(view, cell, view.state.seats[seat].cell)
    return float(view.params.togetherness * steps / view.seats)


def peek_at(view: View) -> int:
    """The card that whoever is searching would turn next."""
    is_searching = overlap(view.memory.goals, view.state.face_down) or not view.params.team_player
    return peek_near(view, view.state.seats[view.seat if is_searching else scout(view)].cell)


def seal(view: View) -> int:
    """An opening through which a monster close by would come, unless one's goal lies that way."""
    if not (view.params.seals_early or is_hunted(view)):
        return NOTHING
    here = view.state.seats[view.seat].cell
    goal = closest(view, view.memory.goals, here)
    for lair in monster_cells(view):
        if distance(view, lair, here) <= view.params.seal_within:
            for opening in range(len(view.rules.board.openings)):
                if _is_between(view, opening, here, lair) and can_seal(view, opening):
                    if goal == NOTHING or not _is_between(view, opening, here, goal):
                        return opening
    return NOTHING


def break_planks(view: View) -> int:
    """Those on the way to a goal, if the way round is long or there is none."""
    here, goals, start = view.state.seats[view.seat].cell, view.memory.goals, CellSet()
    goal = closest(view, goals, here)
    if goal == NOTHING:
        return NOTHING
    add(start, here)
    way_round = keep_nearest(view, start, goals, CellSet())
    if way_round == NOTHING or way_round > distance(view, here, goal) + view.params.detour:
        for opening in view.rules.board.tiles[here].openings:
            if is_sealed(view, opening) and _is_between(view, opening, here, goal):
                return opening
    return NOTHING


def _is_between(view: View, opening: int, start: int, end: int) -> bool:
    """Whether a shortest way from `start` to `end` goes through an opening."""
    edge = view.rules.board.openings[opening]
    forwards = distance(view, start, edge.first) + distance(view, edge.second, end)
    backwards = distance(view, start, edge.second) + distance(view, edge.first, end)
    return 1 + min(forwards, backwards) == distance(view, start, end)
