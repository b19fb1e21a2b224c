"""Getting about the board as it stands: single steps, distances and the nearest of some cells."""

from balance.core.primitives import inline, shift_down, shift_up
from balance.games.zombies.cells import NOTHING, CellSet, has
from balance.games.zombies.rules import Rules, words_in
from balance.games.zombies.state import State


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
def take_step(cells: CellSet, state: State, rules: Rules) -> None:
    """Replace a set by all the cells one step from it, past neither wall nor planks."""
    width, words = rules.board.width, words_in(rules)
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


@inline
def is_empty(cells: CellSet, rules: Rules) -> bool:
    filled = 0
    for word in range(words_in(rules)):
        filled |= cells.words[word]
    return filled == 0


@inline
def overlap(first: CellSet, second: CellSet, rules: Rules) -> bool:
    shared = 0
    for word in range(words_in(rules)):
        shared |= first.words[word] & second.words[word]
    return shared != 0


def narrow(cells: CellSet, state: State, rules: Rules, goals: CellSet, avoid: CellSet) -> int:
    """Keep only the cells nearest to any of `goals`, and return their distance.

    If there is no way to any of them, keep them all and return NOTHING.
    """
    reached, edge = CellSet(), CellSet()
    for word in range(words_in(rules)):
        reached.words[word] = edge.words[word] = goals.words[word]
    steps = 0
    while not overlap(edge, cells, rules):
        take_step(edge, state, rules)
        steps += 1
        for word in range(words_in(rules)):
            edge.words[word] &= ~(reached.words[word] | avoid.words[word])
            reached.words[word] |= edge.words[word]
        if is_empty(edge, rules):
            return NOTHING
    for word in range(words_in(rules)):
        cells.words[word] &= edge.words[word]
    return steps
