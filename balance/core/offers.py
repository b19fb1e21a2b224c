"""What a decision chooses among: numbers, cards, seats or named options."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from balance.core.cards import CARDS, MOST_CARDS, CardId
from balance.core.seats import SEATS, is_in
from balance.native.cards import MOST_SEATS
from balance.native.primitives import as_card, card_count, inline, seat_count
from balance.native.storage import Maybe, Scalar
from balance.native.words import Word

PASS = -1
"""The answer that chooses no card and no seat, where a decision has `may_pass`. It is `NO_CARD`."""

Legal = Callable[[Any, int], bool]
_NO_END = sys.maxsize
_NUMBER_OR_NONE = Maybe(Scalar(int))


@inline
def _as_it_is(choice: int) -> int:
    return choice


@inline
def _no_end() -> int:
    return _NO_END


@dataclass(frozen=True)
class Offer:
    among: Literal["numbers", "card", "seat", "options"]
    """For cards and seats, the axis that labels them."""
    numbers: range
    """All that might be chosen under any settings."""
    allows: Legal
    shown: Callable[[int], Any] = _as_it_is
    """A choice as the author's code is given it."""
    count: Callable[[], int] = _no_end
    """Where the numbers end in the game being played."""
    kept_as: Any = int
    """In a row of the answers of all the seats."""
    options: Word | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.options.words if self.options else ()

    def label(self, choice: int, axis: Callable[[str], Mapping[str, str]]) -> str:
        """A choice in words. `axis` gives the game's labels for its cards or its seats."""
        if self.among == "numbers":
            return str(choice)
        if choice == PASS and not self.options:
            return "pass"
        labels = self.names or list(axis(self.among).values())
        return labels[choice] if 0 <= choice < len(labels) else str(choice)


def offer_of(choices: Any, legal: Legal, may_pass: bool) -> Offer:
    """Or a `ValueError` that says what is wrong with a decision's arguments."""
    low = PASS if may_pass else 0

    @inline
    def allows_card(view: Any, card: int) -> bool:
        if card == PASS:
            return True
        return card < view._cards and bool(legal(view, as_card(card)))

    @inline
    def allows_seat(view: Any, seat: int) -> bool:
        if seat == PASS:
            return True
        return is_in(view, seat) and bool(legal(view, seat))

    if choices is CARDS:
        return Offer("card", range(low, MOST_CARDS), allows_card, as_card, card_count, CardId)
    if choices is SEATS:
        return Offer("seat", range(low, MOST_SEATS), allows_seat, count=seat_count)
    if may_pass:
        raise ValueError("`may_pass` is for CARDS or SEATS. Among others, make passing a choice")
    if isinstance(choices, int):
        return Offer("numbers", range(choices), legal, kept_as=_NUMBER_OR_NONE)
    if isinstance(choices, range) and choices.step == 1:
        return Offer("numbers", choices, legal, kept_as=_NUMBER_OR_NONE)
    if isinstance(choices, list | tuple) and {type(each) for each in choices} == {str}:
        return _among_options(choices, legal)
    raise ValueError(
        "`choices` is how many there are, or a range; or CARDS, SEATS, or a list of names"
    )


def _among_options(names: Sequence[str], legal: Legal) -> Offer:
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"it has the option '{name}' twice")
    options = Word(tuple(names))
    words = options.values

    @inline
    def shown(choice: int) -> Any:
        return words[choice]

    @inline
    def allows(view: Any, choice: int) -> bool:
        return bool(legal(view, shown(choice)))

    return Offer("options", range(len(names)), allows, shown, _no_end, Maybe(options), options)
