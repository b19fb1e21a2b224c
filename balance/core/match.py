"""One game in progress: the record that a kernel plays on, and its turns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import numpy as np

from balance.core.chance import Stream, rekey
from balance.core.seats import Order, is_in, note_first_turn, seat_after
from balance.native.cards import MOST_SEATS
from balance.native.primitives import Call, Listener, inline, invoke, tell, unwatched
from balance.native.records import Record, field, link, row
from balance.native.rows import Row
from balance.native.watch import Kept, slip_kind

S = TypeVar("S")
H = TypeVar("H")
R = TypeVar("R")

WIN, LOSS, TIE, TIMEOUT = -4, -1, -2, -3
"""What `play` returns; a competitive game returns the winning seat, or several, for WIN and LOSS.

None is 0 or 1, so that a `play` which returns True or False is refused rather than misread.
"""

NOBODY = -1
MOST_DECISIONS_IN_A_TURN = 1_000_000
_OURS: Any = Kept(
    slip_kind(
        "this writes to a counter of `game` that balance keeps, which changes the lengths that are "
        "reported and may give two turns the same dice. Keep a count of your own in the state."
    )
)


class SeatChanged(Exception):
    """A game wrote to `seat`, which would have given two turns the same dice."""


class Empty(Record):
    """Stands in for a record that a game or a strategy does not declare."""


class View(Record, Generic[S, R]):
    """All that a strategy is given. It can write only to `memory`, `cache` and `random`."""

    seat: int
    """Whose decision this is, from 0."""
    seats: int
    round: int
    """From 1."""
    random: Stream = link(Stream)
    _order = link(Order, "read")
    _cards = field(int)
    if TYPE_CHECKING:  # added for each game and strategy, with their own classes
        state: S
        rules: R
        private: Any
        params: Any
        memory: Any
        cache: Any
        tables: Any


class Match(Record, Generic[S, H, R]):
    """What a game's `play` is given. `state`, `hidden` and `private` start each game afresh."""

    listener: Listener
    seats: int = _OURS
    seat: int
    """Whose turn it is, from 0. Only `next_turn` changes it."""
    next_seat: int
    """Whose turn comes next: set it for another turn, a skipped one or a new first player."""
    round: int = _OURS
    """From 1: the most turns that any one seat has begun."""
    turns: int = _OURS
    """Turns begun so far, by all the seats together."""
    turn_limit: int = _OURS
    setup: Stream
    dice: Stream
    decisions: int = _OURS
    """How many have been made in this chunk of games."""
    deadline: int = _OURS
    asking: int = _OURS
    """The slot of the decision being made, or NOBODY."""
    choice: int = _OURS
    seat_given: int = _OURS
    cut_off: bool
    """Whether `next_turn` has refused a turn."""
    _order = cast(Any, Order)
    _is_watched = field(bool)
    _before_turn = cast(Any, Call)
    """Gives the seats any cards that they are to start with, or calls an observer."""
    turns_of: Row[int] = row(np.int32, MOST_SEATS)
    if TYPE_CHECKING:  # added for each game, with its own classes
        state: S
        hidden: H
        rules: R
        private: Row[Any]
        cache: Any
        measures: Any
        slots: Row[Any]


def _pass_turn(game: Match[Any, Any, Any], seat: int) -> int:
    """Who has the turn that is offered to this seat, with seats out or the order reversed."""
    if not is_in(game, seat):
        seat = seat_after(game, seat)
    game.next_seat = seat_after(game, seat)
    return seat


@inline
def next_turn(game: Match[Any, Any, Any]) -> bool:
    """Begin the next seat's turn, with its own dice; False once the turn limit is reached."""
    if game.turns >= game.turn_limit:
        game.cut_off = True
        return False
    if game.seat != game.seat_given:
        raise SeatChanged
    if game._is_watched:
        invoke(game._before_turn)
    ours = unwatched(game)
    seat = game.next_seat
    if not 0 <= seat < game.seats:
        raise IndexError("game.next_seat is not a seat at this table")
    if game._order.is_changed:
        seat = _pass_turn(game, seat)
    else:
        game.next_seat = seat + 1 if seat + 1 < game.seats else 0
    game.seat = ours.seat_given = seat
    ours.turns += 1
    own_turn = game.turns_of[seat] = game.turns_of[seat] + 1
    if own_turn == 1:
        note_first_turn(game._order, seat)
    ours.round = max(game.round, own_turn)
    ours.deadline = game.decisions + MOST_DECISIONS_IN_A_TURN
    rekey(game.dice, seat, own_turn)
    tell(game, "begin_turn", game.turns, game.seat, game.round)
    return True
