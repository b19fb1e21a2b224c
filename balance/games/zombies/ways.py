"""Getting about the board as it stands: single steps, distances and the nearest of some cells."""

from balance.games.zombies.cells import NOTHING, CellSet, has, overlap_within
from balance.games.zombies.rules import Rules, by_size
from balance.games.zombies.state import State
from balance.native.primitives import bits, inline, mix, shift_down, shift_up

_FARTHEST, _LOT, _CELL = 1 << 62, 0xFFFF_0000, 0xFFFF


@inline
def on_board(rules: Rules, cell: int) -> int:
    """`cell` itself. Where indices are checked, one that is off the board is an error."""
    _ = rules.board.tiles[cell]
    return cell


@inline
def bare_distance(rules: Rules, first: int, second: int) -> int:
    board = rules.board
    return board.distances[on_board(rules, first) * board.cells + on_board(rules, second)]


@inline
def sealed(state: State, rules: Rules, opening: int) -> bool:
    """NOTHING, for an edge that is no door or window, is never sealed."""
    if opening == NOTHING:
        return False
    edge = rules.board.openings[opening]
    return not has(state.open_right if edge.across else state.open_down, edge.first)


@inline
def take_step(words: int, rules: Rules, state: State, cells: CellSet) -> None:
    """Replace a set by all the cells one step from it, past neither wall nor planks."""
    width = rules.board.width
    carried = 0
    for word in range(words):
        here = cells.words[word]
        after = cells.words[word + 1] if word + 1 < words else 0
        open_right, open_down = state.open_right.words[word], state.open_down.words[word]
        right, down = here & open_right, here & open_down
        left = (shift_down(here, 1) | shift_up(after, 63)) & open_right
        up = (shift_down(here, width) | shift_up(after, 64 - width)) & open_down
        cells.words[word] = carried | shift_up(right, 1) | shift_up(down, width) | left | up
        carried = shift_down(right, 63) | shift_down(down, 64 - width)


@by_size
def narrow(
    words: int, rules: Rules, state: State, cells: CellSet, goals: CellSet, avoid: CellSet
) -> int:
    """Keep only the cells nearest to any of `goals`, and return their distance.

    If there is no way to any of them, keep them all and return NOTHING.
    """
    unreached, edge = CellSet(), CellSet()
    for word in range(words):
        edge.words[word] = goals.words[word]
        unreached.words[word] = ~(goals.words[word] | avoid.words[word])
    steps = 0
    while not overlap_within(words, edge, cells):
        take_step(words, rules, state, edge)
        steps += 1
        if not overlap_within(words, edge, unreached):
            return NOTHING
        for word in range(words):
            edge.words[word] &= unreached.words[word]
            unreached.words[word] &= ~edge.words[word]
    for word in range(words):
        cells.words[word] &= edge.words[word]
    return steps


@by_size
def closest_by_lot(words: int, rules: Rules, cells: CellSet, target: int, luck: int) -> int:
    """A cell's rank is one number: its distance, then its lot, then the cell itself."""
    best = _FARTHEST
    for word in range(words):
        for index in bits(cells.words[word]):
            cell = word * 64 + index
            rank = bare_distance(rules, target, cell) << 32 | mix(luck, cell) & _LOT | cell
            best = min(best, rank)
    return NOTHING if best == _FARTHEST else best & _CELL
