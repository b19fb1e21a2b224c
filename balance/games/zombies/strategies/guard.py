"""`guard`, for the monster side: it holds the places that the survivors must come to."""

from balance.core.strategy import Param, Strategy
from balance.games.zombies import (
    CAN,
    KEY,
    NOTHING,
    CellSet,
    View,
    add,
    add_all,
    closest,
    count_cells,
    distance,
    dropped_at,
    each_cell,
    has,
    monster_cells,
    monster_reach,
    remove_all,
    survivors,
)
from balance.games.zombies.helpers import bites_covered
from balance.native.primitives import inline

_ATTACK = 1 << 32
"""Taken off the rank of an attack, to put it before any advance."""


def _find_posts(view: View, posts: CellSet) -> None:
    """The truck, and wherever a key or a can has been dropped."""
    add_all(posts, view.rules.board.truck)
    for cell in each_cell(view.state.belongings):
        if dropped_at(view, cell, KEY) or dropped_at(view, cell, CAN):
            add(posts, cell)


@inline
def _to_posts(view: View, posts: CellSet, cell: int) -> int:
    return distance(view, cell, closest(view, posts, cell))


def _best_move(view: View, origin: int, ends: CellSet) -> tuple[int, int]:
    """Where this monster should go, or NOTHING; and a rank, which is lower for a better move.

    Best is to attack the weakest intruder, with no flight if possible; next, to end near an empty
    post.
    """
    state, posts = view.state, CellSet()
    _find_posts(view, posts)
    if has(posts, origin):
        return NOTHING, 0
    best, least = NOTHING, 0
    for seat in survivors(view):
        cell, lives = state.seats[seat].cell, state.seats[seat].lives + bites_covered(view, seat)
        if has(ends, cell) and _to_posts(view, posts, cell) <= view.params.patrol:
            if best == NOTHING or lives < least:
                best, least = cell, lives
    if best != NOTHING:
        can_flee = not view.rules.cards[state.monster[origin]].no_flight
        return best, 2 * least + can_flee - _ATTACK
    empty = CellSet()
    add_all(empty, posts)
    remove_all(empty, state.monsters)
    post = closest(view, empty if count_cells(empty) else posts, origin)
    best = closest(view, ends, post)
    if best == NOTHING or distance(view, best, post) >= distance(view, origin, post):
        return NOTHING, 0
    return best, distance(view, best, post)


def monster(view: View) -> int:
    chosen, least, ends = NOTHING, 0, CellSet()
    for origin in monster_cells(view):
        monster_reach(view, origin, view.state.number, ends)
        cell, rank = _best_move(view, origin, ends)
        if cell != NOTHING and (chosen == NOTHING or rank < least):
            chosen, least = origin, rank
    return chosen


def monster_move(view: View) -> int:
    ends = CellSet()
    add_all(ends, view.state.moves)
    return _best_move(view, view.state.walk.origin, ends)[0]


GUARD = Strategy(
    "guard",
    "Posts monsters on the truck and on a dropped key or can, and keeps them there. The others "
    "gather round, and attack survivors who come near.",
    side="monsters",
    base="hunter",
    params={
        "patrol": Param(6, "It goes for survivors within this many steps of a post.", 0, 1000),
    },
    monster=monster,
    monster_move=monster_move,
)
