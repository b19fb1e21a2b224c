"""The choices that the rules leave to the players, and which answers are legal.

Every answer is a cell, a card, an opening, a character or a seat (see `state`), or NOTHING (-1).

A survivor's turn:  heal*, give*, peek_at*, break_planks (then blast) or else move (then seal*, then
whatever the cell holds), heal*, give*. The last two are skipped if the character died in this turn.
Before each spin of a fight:  heal*, throw. After it:  spin_again. On a runner:  move, seal*.
On a death:  friend.
An eaten player's turn:  monster_break, or else monster, monster_move, victim and a fight.

One marked * is asked again and again, until the answer is NOTHING or nothing is left to ask about.
"""

from balance.core.decision import Decision, RareDecision
from balance.games.zombies.cells import MOST_CELLS, NOTHING, has
from balance.games.zombies.features import OF_A_MOVE
from balance.games.zombies.helpers import (
    can_peek_at,
    can_seal,
    is_among,
    is_armed,
    is_sealed,
    monster_at,
)
from balance.games.zombies.rules import GRENADE, KIT
from balance.games.zombies.settings import MOST_CHARACTERS, MOST_KINDS_OF_CARD, MOST_PLAYERS
from balance.games.zombies.state import View

MONSTERS = "monsters"
"""The side of the eaten players."""
_CELL = range(NOTHING, MOST_CELLS)
_CARD = range(NOTHING, MOST_KINDS_OF_CARD)
_OPENING = range(NOTHING, 2 * MOST_CELLS)


def _holds_among(view: View, cards: int, card: int) -> bool:
    return is_among(view.state.seats[view.seat].held & cards, card)


def _legal_move(view: View, cell: int) -> bool:
    if cell == NOTHING:
        return view.rules.may_stay and not view.state.walk.fleeing
    return has(view.state.moves, cell)


def _legal_heal(view: View, card: int) -> bool:
    return card == NOTHING or _holds_among(view, view.rules.of_kind[KIT], card)


def _legal_throw(view: View, card: int) -> bool:
    monster = view.state.monster[view.state.seats[view.seat].cell]
    return card == NOTHING or _holds_among(view, view.rules.cards[monster].explosives, card)


def _legal_give(view: View, card: int) -> bool:
    return card == NOTHING or is_among(view.state.seats[view.seat].held, card)


def _legal_seal(view: View, opening: int) -> bool:
    return opening == NOTHING or (_exists(view, opening) and can_seal(view, opening))


def _exists(view: View, opening: int) -> bool:
    return opening < len(view.rules.board.openings)


def _legal_break(view: View, opening: int) -> bool:
    if opening == NOTHING:
        return True
    beside = view.rules.board.tiles[view.state.seats[view.seat].cell].openings
    return opening in beside and is_sealed(view, opening)


def _legal_blast(view: View, card: int) -> bool:
    if card == NOTHING:
        return is_armed(view, view.seat)
    return _holds_among(view, view.rules.of_kind[GRENADE], card)


def _legal_friend(view: View, character: int) -> bool:
    return is_among(view.state.seats[view.seat].friends, character)


def _legal_monster_break(view: View, opening: int) -> bool:
    if opening == NOTHING:
        return True
    if not (_exists(view, opening) and is_sealed(view, opening)):
        return False
    edge = view.rules.board.openings[opening]
    return monster_at(view, edge.first) != NOTHING or monster_at(view, edge.second) != NOTHING


def _legal_monster(view: View, cell: int) -> bool:
    return cell == NOTHING or has(view.state.monsters, cell)


def _legal_monster_move(view: View, cell: int) -> bool:
    return cell == NOTHING or has(view.state.moves, cell)


def _legal_victim(view: View, seat: int) -> bool:
    survivor = view.state.seats[seat]
    return survivor.lives > 0 and survivor.cell == view.state.attacked


def _legal_peek(view: View, cell: int) -> bool:
    return cell == NOTHING or (cell < view.rules.board.cells and can_peek_at(view, view.seat, cell))


def _is_something(view: View, opening: int) -> bool:
    return opening != NOTHING


MOVE = Decision(
    "move",
    "The cell of `state.moves` on which to end a move, or a flight if `state.walk.fleeing`. "
    "NOTHING stays put, if `may_stay` is set and it is no flight. Asked if any move is legal.",
    _CELL,
    _legal_move,
    features=OF_A_MOVE,
    board=0,
)
HEAL = Decision(
    "heal",
    "The kit card to use on oneself, or NOTHING. Asked of a holder of a kit who is below the cap "
    "on lives, at the start and end of their turn and before each spin of a fight.",
    _CARD,
    _legal_heal,
    labels="card",
)
THROW = Decision(
    "throw",
    "The grenade or launcher card with which to kill the monster on one's cell, or NOTHING. "
    "Asked before each spin of a fight, of a holder of one that would work.",
    _CARD,
    _legal_throw,
    labels="card",
)
GIVE = Decision(
    "give",
    "A card to hand to the seat `state.receiver`, or NOTHING for no more. Asked of a holder of "
    "any card, for each neighbour in seat order, before and after their move.",
    _CARD,
    _legal_give,
    labels="card",
)
SEAL = Decision(
    "seal",
    "An opening for which `can_seal` holds, to lay planks on, or NOTHING. Asked of a holder of "
    "planks on arriving from any move or flight, even if it can have crossed no opening.",
    _OPENING,
    _legal_seal,
    labels=["pass", "lay planks"],
    label_of=_is_something,
)
BREAK_PLANKS = Decision(
    "break_planks",
    "A sealed opening on the edge of one's cell to break instead of moving, or NOTHING. "
    "Asked before the spin, of a survivor beside planks who is armed or has a grenade.",
    _OPENING,
    _legal_break,
    labels=["pass", "break planks"],
    label_of=_is_something,
)
BLAST = Decision(
    "blast",
    "The grenade card with which to break the planks on `state.opening`, or, if armed, NOTHING to "
    "spin for it. Asked after `break_planks`, of a holder of a grenade.",
    _CARD,
    _legal_blast,
    labels="card",
)
FRIEND = Decision(
    "friend",
    "The rescued character who takes over. Asked on dying with two or more.",
    MOST_CHARACTERS,
    _legal_friend,
    labels="character",
)
MONSTER_BREAK = Decision(
    "monster_break",
    "A sealed opening with a face-up monster beside it, to spend the turn's spin on, or NOTHING. "
    "Asked before the spin, if there is one.",
    _OPENING,
    _legal_monster_break,
    MONSTERS,
    labels=["pass", "break planks"],
    label_of=_is_something,
)
WHICH_MONSTER = Decision(
    "monster",
    "The cell of the face-up monster to move with the spin `state.number`, or NOTHING to pass. "
    "Asked after the spin, if any is face up. Choosing one that cannot move is to pass.",
    _CELL,
    _legal_monster,
    MONSTERS,
    board=0,
)
MONSTER_MOVE = Decision(
    "monster_move",
    "The cell of `state.moves` to which the monster on `state.walk.origin` goes, or NOTHING to "
    "pass after all. Asked if it has a legal move.",
    _CELL,
    _legal_monster_move,
    MONSTERS,
    board=0,
)
VICTIM = Decision(
    "victim",
    "The seat to attack. Asked if two or more survivors stand on the cell `state.attacked`.",
    MOST_PLAYERS,
    _legal_victim,
    MONSTERS,
    labels="seat",
)
PEEK_AT = RareDecision(
    "peek_at",
    "A cell for which `can_peek_at` holds, to look at its card, or NOTHING. Asked before the spin "
    "for a move, of a survivor with peeks left who has such a cell.",
    _CELL,
    _legal_peek,
    is_asked=lambda settings: settings.has_figure("peeks"),
    board=0,
)
SPIN_AGAIN = RareDecision(
    "spin_again",
    "True to take back the spin of a fight, which is `state.symbol`. Asked of a survivor with "
    "respins left, unless it is a runner that means spin again anyway.",
    is_asked=lambda settings: settings.has_figure("respins"),
    labels=["keep the spin", "spin again"],
)

DECISIONS = (
    MOVE,
    HEAL,
    THROW,
    GIVE,
    SEAL,
    BREAK_PLANKS,
    BLAST,
    FRIEND,
    MONSTER_BREAK,
    WHICH_MONSTER,
    MONSTER_MOVE,
    VICTIM,
    PEEK_AT,
    SPIN_AGAIN,
)
"""A `decide` event gives a decision's position here."""
