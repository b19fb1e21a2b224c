"""Getting about the board as it stands: single steps, distances and the nearest of some cells."""

from balance.games.zombies.cells import LARGE, NOTHING, CellSet, has
from balance.games.zombies.rules import Rules, by_size
from balance.games.zombies.state import State
from balance.native.primitives import (
    Breadth,
    Wide,
    bit,
    inline,
    lowest_bit,
    mix,
    read_wide,
    write_wide,
)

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
def take_step(breadth: Breadth, rules: Rules, state: State, cells: Wide) -> Wide:
    """All the cells one step from these, past neither wall nor planks."""
    right, down = read_wide(breadth, state.open_right), read_wide(breadth, state.open_down)
    across = (cells & right) << 1 | (cells >> 1) & right
    return across | (cells & down) << rules.board.width | (cells >> rules.board.width) & down


def flood(rules: Rules, state: State, start: CellSet, cells: CellSet) -> None:
    """Fill `cells` with all those from which there is a way to a cell of `start`."""
    reached = edge = read_wide(LARGE, start)
    while edge:
        edge = take_step(LARGE, rules, state, edge) & ~reached
        reached |= edge
    write_wide(LARGE, cells, reached)


@by_size
def narrow(
    breadth: Breadth, rules: Rules, state: State, cells: CellSet, goals: CellSet, avoid: CellSet
) -> int:
    """Keep only the cells nearest to any of `goals`, and return their distance.

    If there is no way to any of them, keep them all and return NOTHING.
    """
    wanted, edge, steps = read_wide(breadth, cells), read_wide(breadth, goals), 0
    closed = edge | read_wide(breadth, avoid)
    while not edge & wanted:
        edge = take_step(breadth, rules, state, edge) & ~closed
        if not edge:
            return NOTHING
        closed |= edge
        steps += 1
    write_wide(breadth, cells, edge & wanted)
    return steps


@by_size
def closest_by_lot(breadth: Breadth, rules: Rules, cells: CellSet, target: int, luck: int) -> int:
    """A cell's rank is one number: its distance, then its lot, then the cell itself.

    One loop goes through all the words, as a processor foresees the end of a short loop badly.
    """
    best, left, words = _FARTHEST, CellSet(), 0
    write_wide(breadth, left, read_wide(breadth, cells))
    for word in range(len(breadth)):
        words |= (cells.words[word] != 0) << word
    while words:
        word = lowest_bit(words)
        index = lowest_bit(left.words[word])
        left.words[word] ^= bit(index)
        words ^= (left.words[word] == 0) << word
        cell = word * 64 + index
        if not words and best == _FARTHEST:  # the only one
            on_board(rules, target)
            return on_board(rules, cell)
        rank = bare_distance(rules, target, cell) << 32 | mix(luck, cell) & _LOT | cell
        best = min(best, rank)
    return NOTHING if best == _FARTHEST else best & _CELL
