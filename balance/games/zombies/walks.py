"""Where a move may end, and which doors and windows it may have crossed on the way."""

import numpy as np

from balance.games.zombies.cells import NOTHING, CellSet, add, has, overlap_within
from balance.games.zombies.rules import DIRECTIONS, Rules, by_size
from balance.games.zombies.state import LONGEST_WALK, State, Walk
from balance.games.zombies.ways import bare_distance, sealed, take_step
from balance.native.primitives import bit, bits, clear, copy, inline, shift_up
from balance.native.records import Record, row
from balance.native.rows import Row


@by_size
def survivor_ends(
    words: int,
    rules: Rules,
    state: State,
    walk: Walk,
    ends: CellSet,
    seat: int,
    spin: int,
    fleeing: bool,
) -> bool:
    """Describe a survivor's move in `walk`, put where it may end in `ends`, and say if it can."""
    mover = state.seats[seat]
    _begin(walk, rules, mover.cell, spin)
    walk.most += rules.characters[mover.character].optional_extra_step
    walk.fleeing, walk.by_survivor = fleeing, True
    for word in range(words):
        cards = state.face_down.words[word] | state.belongings.words[word]
        walk.stops.words[word] = cards | state.monsters.words[word]
    barred = CellSet()
    _add_if(words, barred, mover.cell, fleeing)
    for number in bits(state.survivors & ~bit(seat)):
        other = state.seats[number]
        shared = rules.board.tiles[other.cell].truck & (not other.sheltered)
        _add_if(words, barred, other.cell, not shared)
    return _find_ends(words, rules, state, walk, ends, barred)


@inline
def monster_steps(rules: Rules, card: int, spin: int) -> int:
    return max(spin + rules.cards[card].speed_bonus, rules.min_monster_steps)


@by_size
def monster_ends(
    words: int, rules: Rules, state: State, walk: Walk, ends: CellSet, cell: int, spin: int
) -> bool:
    """The same for the face-up monster on `cell`."""
    _begin(walk, rules, cell, monster_steps(rules, state.monster[cell], spin))
    walk.fleeing = walk.by_survivor = False
    barred, prey = CellSet(), CellSet()
    for word in range(words):
        barred.words[word] = state.monsters.words[word] & ~_word_of(cell, word)
    for seat in bits(state.survivors):
        survivor = state.seats[seat]
        _add_if(words, prey, survivor.cell, True)
        _add_if(words, barred, survivor.cell, survivor.sheltered)
    for word in range(words):
        walk.stops.words[word] = prey.words[word] & ~barred.words[word]
    return _find_ends(words, rules, state, walk, ends, barred)


@inline
def _add_if(words: int, cells: CellSet, cell: int, wanted: bool) -> None:
    """`add`, with no varying index, so that the set can stay in registers."""
    for word in range(words):
        cells.words[word] |= _word_of(cell, word) * wanted


@inline
def _word_of(cell: int, word: int) -> int:
    """One word of the set that has only this cell."""
    return shift_up(int(cell >> 6 == word), cell & 63)


@inline
def _begin(walk: Walk, rules: Rules, origin: int, steps: int) -> None:
    walk.origin, walk.planks_laid = origin, 0
    walk.fewest, walk.most = steps if rules.full_count else 1, steps


@inline
def _find_ends(
    words: int, rules: Rules, state: State, walk: Walk, ends: CellSet, barred: CellSet
) -> bool:
    found = CellSet()
    if rules.retrace_steps:
        _ends_of_any_walk(words, rules, state, walk, found)
    else:
        _ends_of_trails(rules, state, walk, ends)
        copy(found, ends)
    for word in range(words):
        ends.words[word] = found.words[word] & ~barred.words[word]
    return overlap_within(words, ends, ends)


@inline
def _endings(walk: Walk, rules: Rules, steps: int, word: int) -> int:
    """One word of the set of cells on which a walk may end after this many steps."""
    early = walk.stops.words[word] | rules.board.truck.words[word] * walk.by_survivor
    return ~0 if steps >= walk.fewest else early


@inline
def _ends_of_any_walk(words: int, rules: Rules, state: State, walk: Walk, ends: CellSet) -> None:
    walking = CellSet()
    _add_if(words, walking, walk.origin, True)
    for steps in range(1, walk.most + 1):
        take_step(words, rules, state, walking)
        for word in range(words):
            ends.words[word] |= walking.words[word] & _endings(walk, rules, steps, word)
            walking.words[word] &= ~walk.stops.words[word]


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
    return _endings(walk, rules, trail.steps, cell >> 6) >> (cell & 63) & 1 != 0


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
