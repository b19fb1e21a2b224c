"""The order of play: which seats are still in, and which way the turn passes.

The functions that only ask take a strategy's view as well as the game.
"""

from typing import Any

import numpy as np

from balance.native.cards import MOST_SEATS
from balance.native.primitives import bit, count_bits, inline, seat_count, tell
from balance.native.records import Every, Record, Walked, row
from balance.native.rows import Row

EVENTS = _OUT, _REVERSED = "{:seat} is out of the game.", "Play now passes the other way."


class Order(Record):
    is_changed: bool
    is_reversed: bool
    out: int
    """A bit for each seat that has been eliminated."""
    begun: int
    """How many seats have had a turn."""
    is_shuffled: bool
    """Whether they had their first in another order than the seats'."""
    place: Row[int] = row(np.int8, MOST_SEATS)
    """Each seat's place in that order, from 1; 0 until it has had one."""


class EverySeat(Every):
    """Every seat, from 0.

    Loop over it, give it as a row's length, or make it a decision's choices.
    """

    _of, _most = "seats", MOST_SEATS

    @inline
    def _at(self, place: int) -> int:
        return place

    def __len__(self) -> int:
        return seat_count()

    def __repr__(self) -> str:
        return "SEATS"


SEATS = EverySeat()


class Seats(Walked):
    """Some of the seats, in an order. A place is a number of steps from `first`."""

    among: int
    first: int
    step: int
    seats: int

    @inline
    def _after(self, place: int) -> int:
        for later in range(place + 1, self.seats):
            if self.among & bit(self._at(later)):
                return later
        return -1

    @inline
    def _at(self, place: int) -> int:
        seat = self.first + place * self.step
        if seat < 0:
            return seat + self.seats
        return seat if seat < self.seats else seat - self.seats

    def __len__(self) -> int:
        return count_bits(self.among)

    def __contains__(self, seat: int) -> bool:
        return 0 <= seat < self.seats and self.among & bit(seat) != 0

    def __getitem__(self, index: int) -> int:
        for at, seat in enumerate(self):
            if at == index:
                return seat
        raise IndexError("there are not so many seats")


@inline
def is_in(game: Any, seat: int) -> bool:
    return 0 <= seat < game.seats and not game._order.out & bit(seat)


@inline
def _require_seat(game: Any, seat: int) -> None:
    if not 0 <= seat < game.seats:
        raise IndexError("this is not a seat at this table")


def seats_left(game: Any) -> Seats:
    """The seats that are still in, from the lowest. It has `len`, `in`, `for` and `[0]`."""
    found = Seats()
    found.among, found.step, found.seats = (bit(game.seats) - 1) & ~game._order.out, 1, game.seats
    return found


def rivals(game: Any, seat: int) -> Seats:
    """The other seats that are still in, in the order that they play after it."""
    _require_seat(game, seat)
    found = seats_left(game)
    found.among, found.first = found.among & ~bit(seat), seat
    found.step = -1 if game._order.is_reversed else 1
    return found


def seat_after(game: Any, seat: int) -> int:
    """Who plays after this seat. `game.next_seat = seat_after(game, game.next_seat)` skips one."""
    _require_seat(game, seat)
    step = game.seats - 1 if game._order.is_reversed else 1
    for _ in range(game.seats):
        seat = (seat + step) % game.seats
        if is_in(game, seat):
            return seat
    raise ValueError("every seat has been eliminated, so the game must end before another turn")


def eliminate(game: Any, seat: int) -> None:
    """Put a seat out of the game. It gets no more turns, and no decision offers it."""
    _require_seat(game, seat)
    game._order.is_changed = True
    game._order.out |= bit(seat)
    tell(game, _OUT, seat)
    if game.next_seat == seat and game._order.out != bit(game.seats) - 1:
        game.next_seat = seat_after(game, seat)


def reverse_order(game: Any) -> None:
    """Have the turn pass the other way, from the seat whose turn it is."""
    game._order.is_changed = True
    game._order.is_reversed = not game._order.is_reversed
    tell(game, _REVERSED)
    if game.turns:
        game.next_seat = seat_after(game, game.seat)


def note_first_turn(order: Order, seat: int) -> None:
    if seat != order.begun:
        order.is_shuffled = True
    order.begun += 1
    order.place[seat] = order.begun
