"""Cards in no order, which are counted: a hand, a supply, a bag, or all that a seat owns."""

from __future__ import annotations

from typing import Any

import numpy as np

from balance.core.cards import MOST_CARDS, NO_CARD
from balance.core.chance import Stream, below
from balance.core.holding import NOT_HELD, Holder, add_every_copy, real_card
from balance.native.primitives import as_card, card_number, inline, none_left, seen_as
from balance.native.records import field, row

_COPY_BITS = 16
_COPIES = (1 << _COPY_BITS) - 1


class _Counts(Holder):
    _reach = field(int)
    """No card from this one on has been here."""
    _counts = row(np.int16, MOST_CARDS)

    @inline
    def _next_kind(self, card: int) -> int:
        for later in range(card + 1, self._reach):
            if self._counts[later]:
                return later
        return -1


class _Kinds(_Counts):
    """A hand's memory, as if it had one copy of each card."""

    @inline
    def _after(self, place: int) -> int:
        return self._next_kind(place)

    @inline
    def _at(self, place: int) -> int:
        return as_card(place)

    def __contains__(self, card: Any) -> bool:
        return seen_as(Hand, self).count(card) > 0

    def __len__(self) -> int:
        kinds = 0
        for copies in self._counts[: self._reach]:
            kinds += copies > 0
        return kinds


class Hand(_Counts):
    """Cards in no order, which are counted: a hand, a supply, a bag, or all that a seat owns.

    It has `len`, `in` and truth. A `for` gives each copy, in the order of `rules.cards`, and may
    remove the card that it was given.
    """

    @inline
    def _after(self, place: int) -> int:
        """A place is a card, and below that how many of its copies are still to come."""
        card = place >> _COPY_BITS
        left = min(place & _COPIES, self._counts[card]) if place >= 0 else 0
        if not left:
            card = self._next_kind(card)
            if card < 0:
                return -1
            left = self._counts[card]
        return (card << _COPY_BITS) | (left - 1)

    @inline
    def _at(self, place: int) -> int:
        return as_card(place >> _COPY_BITS)

    @inline
    def __contains__(self, card: Any) -> bool:
        return self.count(card) > 0

    @property
    def kinds(self) -> _Kinds:
        """Each card that is here, once: `for card in hand.kinds`, or `len(hand.kinds)`."""
        return seen_as(_Kinds, self)

    @inline
    def count(self, card: Any) -> int:
        """How many copies of this card are here."""
        number = card_number(card)
        return 0 if number == NO_CARD else self._counts[number]

    @inline
    def add(self, card: Any, copies: int = 1) -> None:
        """Add a card, or several copies of it."""
        number = real_card(card, copies)
        self._counts[number] += copies
        self._reach = max(self._reach, number + 1)
        self.size += copies

    @inline
    def remove(self, card: Any, copies: int = 1) -> None:
        """Take out a card, or several copies of it, which must be here."""
        if not 0 <= copies <= self.count(card):
            raise ValueError(NOT_HELD)
        self._counts[card_number(card)] -= copies
        self.size -= copies

    @inline
    def move(self, card: Any, to: Any) -> None:
        """Take out a card, and add it to another hand or to a pile."""
        self.remove(card)
        to.add(card)

    def move_all(self, to: Any) -> None:
        """Add every card to another hand or to a pile, and leave this one empty."""
        for card in range(self._reach):
            if copies := self._counts[card]:
                self._counts[card] = 0
                self.size -= copies
                to.add(card, copies)

    def draw(self, stream: Stream) -> int:
        """Take out a card at random, or get `NO_CARD` if there is none."""
        if not self.size:
            return as_card(none_left(NO_CARD))
        card, left = 0, below(stream, self.size)
        while left >= self._counts[card]:
            left -= self._counts[card]
            card += 1
        self.remove(card)
        return as_card(card)

    def fill(self, cards: Any, deck: Any = None) -> None:
        """Hold every copy of `game.rules.cards`, or of those in one deck, and nothing else."""
        self.clear()
        add_every_copy(self, cards, deck)

    def swap(self, other: Hand) -> None:
        """Exchange all the cards with those of another hand."""
        self._reach = other._reach = max(self._reach, other._reach)
        self.size, other.size = other.size, self.size
        for card in range(self._reach):
            self._counts[card], other._counts[card] = other._counts[card], self._counts[card]

    def clear(self) -> None:
        """Remove every card."""
        for card in range(self._reach):
            self._counts[card] = 0
        self.size = self._reach = 0

    def __repr__(self) -> str:
        return f"[{', '.join(map(str, self))}]"
