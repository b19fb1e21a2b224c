"""`greedy`: a sensible newcomer, who looks one turn ahead and plays alone."""

from balance.core.strategy import Strategy
from balance.games.zombies import (
    CAN,
    GRENADE,
    KEY,
    KIT,
    NOTHING,
    CellSet,
    View,
    add,
    add_dangers,
    can_beat,
    card_of,
    closest,
    count_cells,
    explosive_for,
    has,
    holds,
    is_sealed,
    keep_nearest,
    monster_at,
    monster_cells,
    overlap,
    ready_to_leave,
    remove,
    team_has,
)
from balance.games.zombies.strategies.effects import (
    add_all_that_is_missing,
    drop_dangers,
    has_peeked,
    peek_near,
    spin_again,
)
from balance.native.primitives import bits, copy, inline, seldom


@inline
def _find_goals(view: View, goals: CellSet) -> None:
    """The truck once the team has all it needs; else a dropped key or can; else any card."""
    if ready_to_leave(view):
        copy(goals, view.rules.board.truck)
        if _keep_beatable(view, goals):
            return
    elif _add_dropped(view, goals) and _keep_beatable(view, goals):
        return
    copy(goals, view.state.face_down)
    if not _keep_beatable(view, goals):
        _last_resort(view, goals)


def _allow_for_peeks(view: View, goals: CellSet) -> None:
    """What the team lacks, if that has all been seen; or else cards not seen to be bad."""
    safe = CellSet()
    if ready_to_leave(view) or (_add_dropped(view, safe) and _keep_beatable(view, safe)):
        return
    if not (add_all_that_is_missing(view, safe) and _keep_beatable(view, safe)):
        copy(safe, view.state.face_down)
        drop_dangers(view, safe)
    if _keep_beatable(view, safe):
        copy(goals, safe)


def _last_resort(view: View, goals: CellSet) -> None:
    """With no card left to turn: belongings; else a monster it can beat; else any monster."""
    for cells in (view.state.belongings, view.state.monsters):
        copy(goals, cells)
        if _keep_beatable(view, goals):
            return
    copy(goals, view.state.monsters)


@inline
def _add_dropped(view: View, goals: CellSet) -> bool:
    found = False
    for seat in bits(~view.state.survivors & ((1 << view.seats) - 1)):
        for kind in (KEY, CAN):
            if holds(view, seat, kind) and not team_has(view, kind):
                add(goals, view.state.seats[seat].cell)
                found = True
    return found


@inline
def _keep_beatable(view: View, goals: CellSet) -> bool:
    """Drop the goals under monsters that cannot be beaten, and say whether any are left."""
    if overlap(goals, view.state.monsters):
        _drop_unbeatable(view, goals)
    return overlap(goals, goals)


def _drop_unbeatable(view: View, goals: CellSet) -> None:
    for cell in monster_cells(view):
        if has(goals, cell) and not can_beat(view, view.seat, monster_at(view, cell)):
            remove(goals, cell)


def move(view: View) -> int:
    if has_peeked(view):
        return _move_by_what_was_seen(view)
    goals = CellSet()
    _find_goals(view, goals)
    return _head_for(view, goals)


@inline
def _head_for(view: View, goals: CellSet) -> int:
    state, best = view.state, CellSet()
    copy(best, state.moves)
    if keep_nearest(view, best, goals, state.monsters) == NOTHING:
        if keep_nearest(view, best, goals, CellSet()) == NOTHING and count_cells(goals):
            return closest(view, best, closest(view, goals, state.walk.origin))  # up to the planks
    return closest(view, best, state.walk.origin)


@seldom
def _move_by_what_was_seen(view: View) -> int:
    state, goals, best, avoid = view.state, CellSet(), CellSet(), CellSet()
    _find_goals(view, goals)
    _allow_for_peeks(view, goals)
    copy(best, state.moves)
    copy(avoid, state.monsters)
    add_dangers(view, avoid)
    if keep_nearest(view, best, goals, avoid) == NOTHING:
        return _head_for(view, goals)
    return closest(view, best, state.walk.origin)


def peek_at(view: View) -> int:
    return peek_near(view, view.state.seats[view.seat].cell)


def break_planks(view: View) -> int:
    """Only when planks shut off every goal."""
    cell, goals, here = view.state.seats[view.seat].cell, CellSet(), CellSet()
    _find_goals(view, goals)
    if has_peeked(view):
        _allow_for_peeks(view, goals)
    add(here, cell)
    if keep_nearest(view, here, goals, CellSet()) == NOTHING:
        for opening in view.rules.board.tiles[cell].openings:
            if is_sealed(view, opening):
                return opening
    return NOTHING


def heal(view: View) -> int:
    return card_of(view, view.seat, KIT)


def throw(view: View) -> int:
    return explosive_for(view, view.seat, monster_at(view, view.state.seats[view.seat].cell))


def blast(view: View) -> int:
    return card_of(view, view.seat, GRENADE)


def friend(view: View) -> int:
    """The one who can take the most bites."""
    best, most = NOTHING, 0
    for character in bits(view.state.seats[view.seat].friends):
        figures = view.rules.characters[character]
        bites = figures.lives_when_rescued + figures.absorbs + figures.respins
        if bites > most:
            best, most = character, bites
    return best


def never(view: View) -> int:
    return NOTHING


GREEDY = Strategy(
    "greedy",
    "A sensible newcomer. Heads for the nearest face-down card, round monsters where it can; uses "
    "kits and explosives at once; fetches a dropped key or can; makes for the truck once the team "
    "has both. Never hands cards over or lays planks.",
    move=move,
    heal=heal,
    throw=throw,
    give=never,
    seal=never,
    break_planks=break_planks,
    blast=blast,
    friend=friend,
    peek_at=peek_at,
    spin_again=spin_again,
)
