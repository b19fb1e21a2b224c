"""`random`, for both sides: every legal answer is as likely as any other, passing included.

Decisions with few answers are left to the core, which tries each for legality.
"""

from balance.core.chance import below
from balance.core.strategy import Strategy
from balance.games.zombies import (
    KIT,
    NOTHING,
    CellSet,
    View,
    can_seal,
    count_cells,
    each_cell,
    is_sealed,
    monster_at,
)
from balance.native.primitives import bits, count_bits


def _any_cell(view: View, cells: CellSet, or_nothing: bool) -> int:
    skip = below(view.random, count_cells(cells) + or_nothing)
    for cell in each_cell(cells):
        if skip == 0:
            return cell
        skip -= 1
    return NOTHING


def _any_card(view: View, wanted: int) -> int:
    cards = view.state.seats[view.seat].held & wanted
    skip = below(view.random, count_bits(cards) + 1)
    for card in bits(cards):
        if skip == 0:
            return card
        skip -= 1
    return NOTHING


def move(view: View) -> int:
    return _any_cell(view, view.state.moves, view.rules.may_stay and not view.state.walk.fleeing)


def heal(view: View) -> int:
    return _any_card(view, view.rules.of_kind[KIT])


def throw(view: View) -> int:
    monster = monster_at(view, view.state.seats[view.seat].cell)
    return _any_card(view, view.rules.cards[monster].explosives)


def give(view: View) -> int:
    return _any_card(view, ~0)


def seal(view: View) -> int:
    chosen, answers = NOTHING, 1
    for opening in range(len(view.rules.board.openings)):
        if can_seal(view, opening):
            answers += 1
            chosen = opening if below(view.random, answers) == 0 else chosen
    return chosen


def break_planks(view: View) -> int:
    chosen, answers = NOTHING, 1
    for opening in view.rules.board.tiles[view.state.seats[view.seat].cell].openings:
        if is_sealed(view, opening):
            answers += 1
            chosen = opening if below(view.random, answers) == 0 else chosen
    return chosen


def monster(view: View) -> int:
    return _any_cell(view, view.state.monsters, True)


def monster_move(view: View) -> int:
    return _any_cell(view, view.state.moves, False)


RANDOM = Strategy(
    "random",
    "Any legal choice.",
    move=move,
    heal=heal,
    throw=throw,
    give=give,
    seal=seal,
    break_planks=break_planks,
)
RANDOM_MONSTERS = Strategy(
    "random",
    "Moves any monster to any cell that it can reach.",
    side="monsters",
    monster=monster,
    monster_move=monster_move,
)
