"""Decisions: the questions that a game puts to strategies, and how one is asked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from balance.core.chance import Stream, below, chance, name_key
from balance.core.frozen import Declaration
from balance.core.match import NOBODY, Match, View
from balance.core.strategy import PLAYERS
from balance.errors import InputError
from balance.native.primitives import Call, field_or, inline, invoke, tell, unwatched
from balance.native.records import Record, link, record_class, table
from balance.native.storage import Known

_MOST_CHOICES_TRIED = 100_000


class IllegalChoice(Exception):
    """A strategy chose what the rules forbid."""


class EndlessTurn(Exception):
    """A turn went on asking for decisions, so the turn limit could never end the game."""


class Slot(Record):
    """How one seat makes one decision."""

    decide: Call
    at_random: Call
    mistakes: float
    slips: Stream = link(Stream)


def _any_choice(view: Any, choice: int) -> bool:
    return True


class Decision(Declaration):
    """A kind of choice in a game. The kernel asks for one with `decision(game, seat)`.

    The answer is a number in `choices` (a count, or a range) for which `legal(view, choice)` holds;
    anything else stops the run. What is on offer must be plain from the public state. Any number of
    games may share one decision.
    """

    def __init__(
        self,
        name: str,
        description: str,
        choices: int | range = 2,
        legal: Callable[[Any, int], bool] | None = _any_choice,
        side: str = PLAYERS,
    ) -> None:
        if not isinstance(choices, int | range) or getattr(choices, "step", 1) != 1:
            raise InputError(f"decision '{name}': `choices` is how many there are, or a range")
        if not (legal is None or callable(legal)):
            raise InputError(
                f"decision '{name}': `legal` must be a function of a view and a choice"
            )
        self.name, self.description, self.side = name, description, side
        self.legal = legal or _any_choice
        self.choices = range(choices) if isinstance(choices, int) else choices
        low, stop = self.choices.start, self.choices.stop
        self._key = "decision_" + str(
            name_key(f"{side} {name} {low} {stop} {_outline(self.legal)}")
        )
        self.py_func = _asker(self._key, low, stop, self.legal)
        self.at_random = _random_choice(low, stop, self.legal)

    def place(self, position: int, count: int) -> None:
        """Does nothing: a decision finds its position in whichever game asks it."""

    def __call__(self, game: Match[Any, Any, Any], seat: int) -> int:
        return self.py_func(game, seat)

    def __repr__(self) -> str:
        return f"<decision {self.name}>"


class RareDecision(Decision):
    """One that a built-in game asks only under some settings. Under others, it is not compiled."""

    def __init__(self, *usual: Any, is_asked: Callable[[Any], bool]) -> None:
        super().__init__(*usual)
        self._is_asked = is_asked


def _outline(legal: Any) -> str:
    """Tells a decision from one of its name that was declared again, with another rule."""
    code = getattr(getattr(legal, "py_func", legal), "__code__", None)
    if code is None:
        return ""
    numbers = [each for each in code.co_consts if isinstance(each, int | float)]
    return f"{code.co_code.hex()} {code.co_names} {numbers}"


def nothing_is_legal(decision: Decision, view: Any) -> bool:
    """Whether every choice is ruled out; false too if that cannot be found out."""
    if len(decision.choices) > _MOST_CHOICES_TRIED:
        return False
    try:
        return not any(decision.legal(view, choice) for choice in decision.choices)
    except Exception:
        return False


@inline
def _consult(game: Any, seat: int, position: int) -> int:
    """The part of asking that is the same for every decision, and so is compiled only once."""
    if position == NOBODY:
        raise LookupError("a Decision is used that is not among the game's `decisions`")
    number = seat * game.decision_count + position
    slot, ours = game.slots[number], unwatched(game)
    ours.decisions += 1
    if game.decisions > game.deadline:
        raise EndlessTurn
    ours.asking = number
    slot.clock.round = game.round
    slipped = slot.mistakes > 0 and chance(slot.slips, slot.mistakes)
    return invoke(slot.at_random if slipped else slot.decide)


def _asker(key: str, low: int, stop: int, legal: Callable[[Any, int], bool]) -> Any:
    @inline
    def ask(game: Any, seat: int) -> int:
        position = field_or(game, key, NOBODY)
        choice = _consult(game, seat, position)
        shown = game.slots[seat * game.decision_count + position].shown
        if not (low <= choice < stop and legal(shown, choice)):
            unwatched(game).choice = choice
            raise IllegalChoice
        unwatched(game).asking = NOBODY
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


def position_fields(decisions: Sequence[Decision]) -> dict[str, Any]:
    """The fields of a game's record through which each of its decisions finds its slots."""
    positions = {each._key: Known(position) for position, each in enumerate(decisions)}
    return positions | {"decision_count": Known(len(decisions))}


def slots_field(view: type[Record]) -> Any:
    """The `slots` of a game whose strategies' views all begin as `view` does."""
    return table(record_class("Slot", {"shown": link(view, "read"), "clock": link(View)}, Slot))
