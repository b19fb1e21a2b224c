"""Decisions: the questions that a game puts to strategies, and how one is asked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from balance.core.chance import Stream, below, chance, name_key
from balance.core.frozen import Declaration
from balance.core.match import NOBODY, Match, View
from balance.core.offers import PASS, Legal, Offer, offer_of
from balance.core.seats import SEATS, is_in
from balance.core.strategy import PLAYERS, takes_arguments
from balance.errors import InputError
from balance.native.primitives import Call, field_or, inline, invoke, tell, unwatched
from balance.native.records import Every, Record, link, record_class, row, table
from balance.native.storage import Known, Maybe

_MOST_CHOICES_TRIED = 100_000
_MOST_KINDS = 62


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
    is_steered: bool
    """Whether `steer` is asked in the strategy's place. It then reads `slipped`."""
    steer: Call
    slipped: bool


def _any_choice(view: Any, choice: int) -> bool:
    return True


class Decision(Declaration):
    """A kind of choice in a game. A game asks for one with `decision(game, seat)`.

    `choices` is how many there are, a range of numbers, `CARDS`, `SEATS`, or a list of the options'
    names. `legal(view, choice)` rules some out, from what that seat can see; an answer that is not
    allowed stops the run. With `may_pass`, a choice among cards or seats may also be `PASS`.

    With `together`, `decision(game)` asks every seat at once and gives a row of their answers, so
    no seat can learn another's first. A seat that is out has None; among cards or seats, `PASS`.
    Any number of games may share one decision.

    `takes_card` says whether the seat gets the card that it chooses, which `impact` needs to know.
    If no decision says so, `impact` goes by their names and rules.

    Each of `features` is a function of a view and a legal choice. It gives a whole number that
    tells a learned player something about that choice.

    `labels` names numbered choices, for `balance choices`: a list, or an axis such as `"card"`. To
    sort many choices into a few kinds, `label_of(view, choice)` gives a position in that list, or
    -1. If the choices are cells, `board` is the board's position, or a function of a view.
    """

    def __init__(
        self,
        name: str,
        description: str,
        choices: int | range | Every | Sequence[str] = 2,
        legal: Callable[[Any, int], bool] | None = _any_choice,
        side: str = PLAYERS,
        *,
        may_pass: bool = False,
        together: bool = False,
        takes_card: bool | None = None,
        features: Sequence[Callable[[Any, Any], int]] = (),
        labels: Sequence[str] | str = (),
        label_of: Callable[[Any, Any], int] | None = None,
        board: int | Callable[[Any], int] | None = None,
    ) -> None:
        if not (legal is None or callable(legal)):
            raise InputError(
                f"decision '{name}': `legal` must be a function of a view and a choice"
            )
        if problem := problem_of_features(features, "a view and a choice", 2):
            raise InputError(f"decision '{name}': {problem}")
        self.features = tuple(features)
        self.name, self.description, self.side = name, description, side
        self.legal = legal or _any_choice
        try:
            offer = self._offer = offer_of(choices, self.legal, may_pass)
        except ValueError as error:
            raise InputError(f"decision '{name}': {error}") from None
        if takes_card and offer.among == "seat":
            raise InputError(f"decision '{name}': `takes_card` is for a choice among cards")
        if problem := _problem_of_labels(offer, labels, label_of, board):
            raise InputError(f"decision '{name}': {problem}")
        self.labels = labels if isinstance(labels, str) else tuple(labels)
        self.label_of, self.board = label_of, board
        self.choices, self.takes_card = offer.numbers, takes_card
        self._is_together = together
        self._is_always_told = together or offer.among != "numbers"
        low, stop = self.choices.start, self.choices.stop
        self._key = "decision_" + str(
            name_key(f"{side} {name} {low} {stop} {_outline(self.legal)}")
        )
        ask = _asker(self._key, low, stop, offer.allows, offer.shown)
        self.py_func = _asker_of_all(ask, offer) if together else ask
        self.at_random = _random_choice(low, stop, offer.allows, offer.count)

    @property
    def _helpers(self) -> list[Any]:
        """The author's functions that only a learned player or an observer calls."""
        return [*self.features, *filter(callable, (self.label_of, self.board))]

    def place(self, position: int, count: int) -> None:
        """Does nothing: a decision finds its position in whichever game asks it."""

    def __call__(self, game: Match[Any, Any, Any], seat: int | None = None) -> Any:
        return self.py_func(game) if seat is None else self.py_func(game, seat)

    def __repr__(self) -> str:
        return f"<decision {self.name}>"


class RareDecision(Decision):
    """One that a built-in game asks only under some settings. Under others, it is not compiled."""

    def __init__(self, *usual: Any, is_asked: Callable[[Any], bool], **named: Any) -> None:
        super().__init__(*usual, **named)
        self._is_asked = is_asked


def problem_of_features(features: Any, taking: str, count: int) -> str:
    """A player's file knows each by its function's name."""
    is_list = isinstance(features, list | tuple)
    if not is_list or not all(takes_arguments(each, count) for each in features):
        return f"`features` must be a list of functions, each of {taking}, with no ()"
    names = [each.__name__ for each in features]
    if "<lambda>" in names or len(set(names)) < len(names):
        return "each of `features` needs a name of its own: write it with def"
    return ""


def _problem_of_labels(offer: Offer, labels: Any, label_of: Any, board: Any) -> str:
    is_list = isinstance(labels, list | tuple) and all(isinstance(each, str) for each in labels)
    if not (is_list or isinstance(labels, str)):
        return "`labels` is a list of names, or the name of an axis"
    if (labels or board is not None) and offer.among != "numbers":
        return "`labels` and `board` are for choices that are numbers"
    if is_list and len(set(labels)) < len(labels):
        return "each of `labels` needs a name of its own"
    if label_of is not None:
        if not takes_arguments(label_of, 2):
            return "`label_of` must be a function of a view and a choice, with no ()"
        if not (is_list and 0 < len(labels) <= _MOST_KINDS):
            return f"`label_of` needs `labels`, a list of up to {_MOST_KINDS} names"
    elif is_list and labels and len(labels) != len(offer.numbers):
        return f"it has {len(offer.numbers):,} choices, and {len(labels):,} `labels`"
    if not (board is None or takes_arguments(board, 1) or (type(board) is int and board >= 0)):
        return "`board` is a board's position, from 0, or a function of a view that gives one"
    return ""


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
        return not any(decision._offer.allows(view, choice) for choice in decision.choices)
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
    if slot.is_steered:
        slot.slipped = slipped
        return invoke(slot.steer)
    return invoke(slot.at_random if slipped else slot.decide)


def _asker(key: str, low: int, stop: int, legal: Legal, as_shown: Callable[[int], Any]) -> Any:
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
        return as_shown(choice)

    return ask


def _asker_of_all(ask: Callable[[Any, int], Any], offer: Offer) -> Any:
    answers_class = record_class("Answers", {"of": row(offer.kept_as, SEATS)})
    out = None if isinstance(offer.kept_as, Maybe) else PASS

    def ask_all(game: Any) -> Any:
        answers = answers_class().of
        for seat in range(game.seats):
            if is_in(game, seat):
                answers[seat] = ask(game, seat)
            else:
                answers[seat] = out
        return answers

    return ask_all


def _random_choice(low: int, stop: int, legal: Legal, count: Callable[[], int]) -> Any:
    def any_of_all(view: Any) -> int:
        return low + below(view.random, stop - low)

    def any_legal(view: Any) -> int:
        chosen, seen = low, 0
        for choice in range(low, min(stop, count())):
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
