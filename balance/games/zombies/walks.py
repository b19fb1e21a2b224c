"""Where a move may end, and which doors and windows it may have crossed on the way."""

import numpy as np

from balance.games.zombies.cells import NOTHING, CellSet, add, has
from balance.games.zombies.charges import move_bonuses
from balance.games.zombies.rules import DIRECTIONS, Rules, by_size
from balance.games.zombies.sections import LONGEST_WALK
from balance.games.zombies.state import Seat, State, Walk
from balance.games.zombies.ways import bare_distance, sealed, take_step
from balance.native.primitives import (
    Breadth,
    Wide,
    bit,
    bits,
    clear,
    inline,
    no_bits,
    read_only,
    read_wide,
    seldom,
    wide_bit,
    write_wide,
)
from balance.native.records import Record, row
from balance.native.rows import Row


@by_size
def survivor_ends(
    breadth: Breadth,
    rules: Rules,
    state: State,
    walk: Walk,
    ends: CellSet,
    seat: int,
    spin: int,
    fleeing: bool,
    may_add: bool,
) -> bool:
    """Describe a survivor's move in `walk`, put where it may end in `ends`, and say if it can.

    `may_add` is whether a positive `move_bonus` counts.
    """
    mover = state.seats[seat]
    _begin(walk, rules, mover.cell, spin)
    walk.most += rules.characters[mover.character].optional_extra_step
    if rules.has_move_bonus:
        _apply_bonuses(rules, mover, walk, spin, may_add)
    walk.fleeing, walk.by_survivor = fleeing, True
    cards = read_wide(breadth, state.face_down) | read_wide(breadth, state.belongings)
    write_wide(breadth, walk.stops, cards | read_wide(breadth, state.monsters))
    barred = wide_bit(breadth, mover.cell) if fleeing else no_bits(breadth)
    truck = read_wide(breadth, rules.board.truck)
    for number in bits(state.survivors & ~bit(seat)):
        other = state.seats[number]
        taken = wide_bit(breadth, other.cell)
        barred |= taken if other.sheltered else taken & ~truck
    return _find_ends(breadth, rules, state, walk, ends, barred)


@seldom
def _apply_bonuses(rules: Rules, mover: Seat, walk: Walk, spin: int, may_add: bool) -> None:
    lost, added = move_bonuses(rules, mover)
    lost = min(lost, spin - 1)
    most = walk.most - lost + added if may_add else walk.most - lost
    walk.fewest, walk.most = max(walk.fewest - lost, 1), min(most, rules.most_steps)


@inline
def monster_steps(rules: Rules, card: int, spin: int) -> int:
    return max(spin + rules.cards[card].speed_bonus, rules.min_monster_steps)


@by_size
def monster_ends(
    breadth: Breadth, rules: Rules, state: State, walk: Walk, ends: CellSet, cell: int, spin: int
) -> bool:
    """The same for the face-up monster on `cell`."""
    _begin(walk, rules, cell, monster_steps(rules, state.monster[cell], spin))
    walk.fleeing = walk.by_survivor = False
    barred = read_wide(breadth, state.monsters) & ~wide_bit(breadth, cell)
    prey = no_bits(breadth)
    for seat in bits(state.survivors):
        survivor = state.seats[seat]
        prey |= wide_bit(breadth, survivor.cell)
        if survivor.sheltered:
            barred |= wide_bit(breadth, survivor.cell)
    write_wide(breadth, walk.stops, prey & ~barred)
    return _find_ends(breadth, rules, state, walk, ends, barred)


@inline
def _begin(walk: Walk, rules: Rules, origin: int, steps: int) -> None:
    walk.origin, walk.planks_laid = origin, 0
    walk.fewest, walk.most = steps if rules.full_count else 1, steps


@inline
def _find_ends(
    breadth: Breadth, rules: Rules, state: State, walk: Walk, ends: CellSet, barred: Wide
) -> bool:
    if walk.most <= 0:
        found = no_bits(breadth)
    elif rules.retrace_steps:
        found = _ends_of_any_walk(breadth, rules, state, walk)
    else:
        _ends_of_trails(rules, state, read_only(walk), ends)
        found = read_wide(breadth, ends)
    write_wide(breadth, ends, found & ~barred)
    return bool(found & ~barred)


@inline
def _ends_of_any_walk(breadth: Breadth, rules: Rules, state: State, walk: Walk) -> Wide:
    """Takes all the walks at once: `walking` is where they are after each step."""
    stops = early = read_wide(breadth, walk.stops)
    if walk.by_survivor:
        early |= read_wide(breadth, rules.board.truck)
    if state.planks_down:
        ends = walking = take_step(breadth, rules, state, wide_bit(breadth, walk.origin))
    else:
        ends = walking = read_wide(breadth, rules.board.beside[walk.origin])
    for steps in range(1, walk.most):
        if steps < walk.fewest:
            ends &= early
        walking = take_step(breadth, rules, state, walking & ~stops)
        ends |= walking
    return ends


class _Trail(Record):
    """One walk in a depth-first search of them all. Each row has an entry for each step."""

    steps: int
    cells: Row[int] = row(np.int16, LONGEST_WALK + 1)
    crossed: Row[int] = row(np.int16, LONGEST_WALK + 1)
    """The opening by which the cell was entered, or NOTHING."""
    tried: Row[int] = row(np.int8, LONGEST_WALK + 1)
    """How many directions have been tried from the cell."""


@inline
def _start(trail: _Trail, walk: Walk) -> None:
    trail.cells[0], trail.crossed[0] = walk.origin, NOTHING
    trail.tried[0] = 0 if walk.most else DIRECTIONS


def _advance(trail: _Trail, walk: Walk, state: State, rules: Rules) -> bool:
    """Go on to the next walk; False when there are no more."""
    while trail.steps >= 0:
        at = trail.steps
        direction, tile = trail.tried[at], rules.board.tiles[trail.cells[at]]
        if direction == DIRECTIONS:
            trail.steps -= 1
            continue
        trail.tried[at] += 1
        cell, opening = tile.neighbours[direction], tile.openings[direction]
        if cell == NOTHING or (not rules.retrace_steps and cell in trail.cells[: at + 1]):
            continue
        if sealed(state, rules, opening) and opening not in walk.laid[: walk.planks_laid]:
            continue
        trail.steps = at + 1
        trail.cells[at + 1], trail.crossed[at + 1] = cell, opening
        trail.tried[at + 1] = DIRECTIONS if at + 1 == walk.most or has(walk.stops, cell) else 0
        return True
    return False


@inline
def _may_end(trail: _Trail, walk: Walk, rules: Rules) -> bool:
    cell = trail.cells[trail.steps]
    on_truck = walk.by_survivor and rules.board.tiles[cell].truck
    return trail.steps >= walk.fewest or has(walk.stops, cell) or on_truck


def _ends_of_trails(rules: Rules, state: State, walk: Walk, ends: CellSet) -> None:
    clear(ends)
    trail = _Trail()
    _start(trail, walk)
    while _advance(trail, walk, state, rules):
        if _may_end(trail, walk, rules):
            add(ends, trail.cells[trail.steps])


def could_have_crossed(state: State, rules: Rules, end: int, opening: int) -> bool:
    """Whether one legal walk to `end` crosses this opening and all those sealed since the move."""
    walk = state.walk
    if _by_way_of(rules, walk.origin, opening, end) > walk.most:
        return False
    trail = _Trail()
    _start(trail, walk)
    while _advance(trail, walk, state, rules):
        cell, missing = trail.cells[trail.steps], 0
        needed = bare_distance(rules, cell, end)
        for index in range(walk.planks_laid + 1):
            wanted = walk.laid[index] if index < walk.planks_laid else opening
            if wanted not in trail.crossed[: trail.steps + 1]:
                missing += 1
                needed = max(needed, missing, _by_way_of(rules, cell, wanted, end))
        if needed == 0 and _may_end(trail, walk, rules):
            return True
        if trail.steps + needed > walk.most:
            trail.tried[trail.steps] = DIRECTIONS
    return False


def _by_way_of(rules: Rules, start: int, opening: int, end: int) -> int:
    """The fewest steps from `start` to `end` through an opening, on the bare board."""
    first, second = rules.board.openings[opening].first, rules.board.openings[opening].second
    forwards = bare_distance(rules, start, first) + bare_distance(rules, second, end)
    backwards = bare_distance(rules, start, second) + bare_distance(rules, first, end)
    return 1 + min(forwards, backwards)
