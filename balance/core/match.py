"""One game in progress: the record that a kernel plays on, its turns and its decisions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from balance.core.chance import Stream, below, chance, rekey
from balance.core.settings import MOST_SEATS
from balance.core.strategy import PLAYERS
from balance.errors import InputError
from balance.native.primitives import Call, Listener, inline, invoke, tell
from balance.native.records import Record, link, record_class, row, table
from balance.native.rows import Row

S = TypeVar("S")
H = TypeVar("H")
R = TypeVar("R")

WIN, LOSS, TIE, TIMEOUT = -4, -1, -2, -3
"""What `play` returns; a competitive game returns the winning seat in place of WIN and LOSS.

None is 0 or 1, so that a `play` which returns True or False is refused rather than misread.
"""

NOBODY = -1
MOST_DECISIONS_IN_A_TURN = 1_000_000


class IllegalChoice(Exception):
    """A strategy chose what the rules forbid."""


class EndlessTurn(Exception):
    """A turn went on asking for decisions, so the turn limit could never end the game."""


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
    if TYPE_CHECKING:  # added for each game and strategy, with their own classes
        state: S
        rules: R
        private: Any
        params: Any
        memory: Any
        cache: Any
        tables: Any


class Slot(Record):
    """How one seat makes one decision."""

    decide: Call
    at_random: Call
    mistakes: float
    slips: Stream = link(Stream)


class Match(Record, Generic[S, H, R]):
    """What a game's `play` is given. `state`, `hidden` and `private` start each game at zero."""

    listener: Listener
    seats: int
    seat: int
    """Whose turn it is, from 0. Only `next_turn` changes it."""
    next_seat: int
    """Whose turn comes next: set it for another turn, a skipped one or a new first player."""
    round: int
    """From 1: the most turns that any one seat has begun."""
    turns: int
    """Turns begun so far, by all the seats together."""
    turn_limit: int
    setup: Stream
    dice: Stream
    decisions: int
    """How many have been made in this chunk of games."""
    deadline: int
    asking: int
    """The slot of the decision being made, or NOBODY."""
    choice: int
    seat_given: int
    turns_of: Row[int] = row(np.int32, MOST_SEATS)
    if TYPE_CHECKING:  # added for each game, with its own classes
        state: S
        hidden: H
        rules: R
        private: Row[Any]
        cache: Any
        measures: Any
        slots: Row[Any]


@inline
def next_turn(game: Match[Any, Any, Any]) -> bool:
    """Begin the next seat's turn, with its own dice; False once the turn limit is reached."""
    if game.turns >= game.turn_limit:
        return False
    if game.seat != game.seat_given:
        raise SeatChanged
    seat = game.seat = game.seat_given = game.next_seat
    if not 0 <= seat < game.seats:
        raise IndexError("game.next_seat is not a seat at this table")
    game.next_seat = seat + 1 if seat + 1 < game.seats else 0
    game.turns += 1
    own_turn = game.turns_of[seat] = game.turns_of[seat] + 1
    game.round = max(game.round, own_turn)
    game.deadline = game.decisions + MOST_DECISIONS_IN_A_TURN
    rekey(game.dice, seat, own_turn)
    tell(game, "begin_turn", game.turns, game.seat, game.round)
    return True


def _any_choice(view: Any, choice: int) -> bool:
    return True


class Decision:
    """A kind of choice in a game. The kernel asks for one with `decision(game, seat)`.

    The answer is a number in `choices` (a count, or a range) for which `legal(view, choice)` holds;
    anything else stops the run. What is on offer must be plain from the public state.
    """

    def __init__(
        self,
        name: str,
        description: str,
        choices: int | range = 2,
        legal: Callable[[Any, int], bool] = _any_choice,
        side: str = PLAYERS,
    ) -> None:
        self.name, self.description, self.legal, self.side = name, description, legal, side
        if not isinstance(choices, int | range) or getattr(choices, "step", 1) != 1:
            raise InputError(f"decision '{name}': `choices` is how many there are, or a range")
        self.choices = range(choices) if isinstance(choices, int) else choices
        self.py_func = _unlisted
        self.at_random = _random_choice(self.choices.start, self.choices.stop, legal)

    def place(self, position: int, count: int) -> None:
        """Learn this decision's position among the game's `count`."""
        self.py_func = _asker(position, count, self.choices.start, self.choices.stop, self.legal)

    def __call__(self, game: Match[Any, Any, Any], seat: int) -> int:
        return self.py_func(game, seat)


def _unlisted(game: Any, seat: int) -> int:
    raise LookupError("a Decision is used that is not among the game's `decisions`")


def _asker(
    position: int, count: int, low: int, stop: int, legal: Callable[[Any, int], bool]
) -> Any:
    @inline
    def ask(game: Any, seat: int) -> int:
        slot = game.slots[seat * count + position]
        game.decisions += 1
        if game.decisions > game.deadline:
            raise EndlessTurn
        game.asking = seat * count + position
        slot.clock.round = game.round
        slipped = slot.mistakes > 0 and chance(slot.slips, slot.mistakes)
        choice = invoke(slot.at_random if slipped else slot.decide)
        if not (low <= choice < stop and legal(slot.shown, choice)):
            game.choice = choice
            raise IllegalChoice
        game.asking = NOBODY
        tell(game, "decide", position, seat, choice)
        return choice

    return ask


def _random_choice(low: int, stop: int, legal: Callable[[Any, int], bool]) -> Any:
    def any_of_all(view: Any) -> int:
        return low + below(view.random, stop - low)

    def any_legal(view: Any) -> int:
        chosen, seen = low, 0
        for choice in range(low, stop):
            if legal(view, choice):
                seen += 1
                if below(view.random, seen) == 0:
                    chosen = choice
        return chosen

    return any_of_all if legal is _any_choice else any_legal


def slots_field(view: type[Record]) -> Any:
    """The `slots` of a game whose strategies' views all begin as `view` does."""
    return table(record_class("Slot", {"shown": link(view, "read"), "clock": link(View)}, Slot))
