"""What every written strategy does about absorbs, respins and peeks."""

from balance.games.zombies import (
    ABSORBS,
    CAN,
    GEAR,
    KEY,
    NOTHING,
    PEEKS,
    RESPINS,
    TEETH,
    CellSet,
    View,
    add,
    add_dangers,
    can_peek_at,
    charges_left,
    closest,
    each_cell,
    monster_at,
    overlap,
    peeked_card,
    remove_all,
)
from balance.games.zombies.charges import next_to_spend
from balance.games.zombies.helpers import is_among
from balance.native.primitives import inline, seldom


def spin_again(view: View) -> bool:
    """On the teeth; but where that may cost a card of other use, only to save its life."""
    me = view.state.seats[view.seat]
    bite = view.rules.cards[monster_at(view, me.cell)].bite
    if view.state.symbol != TEETH or bite == 0:
        return False
    is_fatal = me.lives <= bite and not charges_left(view, view.seat, ABSORBS)
    return is_fatal or not _costs_a_card(view)


def _costs_a_card(view: View) -> bool:
    """Whether this is the last respin, and goes with a weapon, a kit or a bonus to moves."""
    card = next_to_spend(view.rules, view.state.seats[view.seat], RESPINS)
    if card == NOTHING or charges_left(view, view.seat, RESPINS) > 1:
        return False
    figures = view.rules.cards[card]
    is_of_other_use = figures.kind != GEAR or figures.move_bonus > 0
    return is_of_other_use and is_among(view.rules.perishable, card)


def peek_near(view: View, cell: int) -> int:
    """Of the cards that may be looked at, the nearest to a cell, which is the next to be turned."""
    cells = CellSet()
    for each in each_cell(view.state.face_down):
        if can_peek_at(view, view.seat, each):
            add(cells, each)
    return closest(view, cells, cell)


@inline
def has_peeked(view: View) -> bool:
    """Whether the table knows any face-down card."""
    return view.rules.in_play[PEEKS] and overlap(view.state.peeked, view.state.peeked)


@seldom
def drop_dangers(view: View, cells: CellSet) -> None:
    dangers = CellSet()
    add_dangers(view, dangers)
    remove_all(cells, dangers)


def add_sighted(view: View, cells: CellSet, kind: int) -> bool:
    """Put in the face-down cards that were seen to be of a kind, and say whether there are any."""
    found = False
    for cell in each_cell(view.state.peeked):
        card = peeked_card(view, cell)
        if card != NOTHING and view.rules.cards[card].kind == kind:
            add(cells, cell)
            found = True
    return found


def add_all_that_is_missing(view: View, cells: CellSet) -> bool:
    """Put in the key and the can that have yet to be turned. True if peeks have placed them all."""
    missing = placed = 0
    for kind in (KEY, CAN):
        if not view.state.seen & view.rules.of_kind[kind]:
            missing += 1
            placed += add_sighted(view, cells, kind)
    return 0 < missing == placed
