"""Cards in no order, which are counted: a hand, a supply, a bag, or all that a seat owns."""

from __future__ import annotations

from typing import Any

import numpy as np

from balance.core.cards import NO_CARD
from balance.core.chance import Stream, below
from balance.core.holding import NOT_HELD, Holder, add_every_copy, real_card
from balance.native.primitives import (
    as_card,
    bit,
    bits,
    card_number,
    clear,
    count_bits,
    in_range,
    inline,
    lowest_bit,
    none_left,
    not_a_card,
    seen_as,
    shift_up,
)
from balance.native.records import field, row
from balance.native.rows import Row

_SLOTS = 1024
_COPY_BITS = 16
_COPIES = (1 << _COPY_BITS) - 1


class _Counts(Holder):
    """Each card has the slot after its own number, so `NO_CARD` has one too, with no copies."""

    _words = field(int)
    """How many of `_present` have been in use."""
    _present = row(int, _SLOTS // 64)
    """A bit for each slot that has copies."""
    _counts = row(np.int16, _SLOTS)

    @inline
    @in_range
    def _first_from(self, slot: int) -> int:
        """The first slot with copies, from this one on, or 0."""
        word = slot >> 6
        present = self._present[word] & shift_up(-1, slot & 63)
        while not present:
            word += 1
            if word >= self._words:
                return 0
            present = self._present[word]
        return 64 * word + lowest_bit(present)


class _Kinds(_Counts):
    """A hand's memory, as if it had one copy of each card."""

    @inline
    def _after(self, place: int) -> int:
        return self._first_from(place + 2) - 1

    @inline
    def _at(self, place: int) -> int:
        return as_card(place)

    def __contains__(self, card: Any) -> bool:
        return seen_as(Hand, self).count(card) > 0

    def __len__(self) -> int:
        kinds = 0
        for present in self._present:
            kinds += count_bits(present)
        return kinds


class Hand(_Counts):
    """Cards in no order, which are counted: a hand, a supply, a bag, or all that a seat owns.

    It has `len`, `in` and truth. A `for` gives each copy, in the order of `rules.cards`, and may
    remove the card that it was given.
    """

    @inline
    @in_range
    def _after(self, place: int) -> int:
        """A place is a card, and below that how many of its copies are still to come."""
        slot, left = (place >> _COPY_BITS) + 1, place & _COPIES
        if 0 < left <= self._counts[slot]:
            return place - 1
        if not (left and self._counts[slot]):
            slot = self._first_from(slot + 1)
        return ((slot - 1) << _COPY_BITS) | (self._counts[slot] - 1)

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
        return self._counts[card_number(card) + 1]

    @inline
    def add(self, card: Any, copies: int = 1) -> None:
        """Add a card, or several copies of it."""
        slot = real_card(card, copies) + 1
        self._counts[slot] += copies
        self._present[slot >> 6] |= shift_up(int(copies > 0), slot & 63)
        if slot >> 6 >= self._words:
            self._words = (slot >> 6) + 1
        self.size += copies

    @inline
    def _add_copies(self, card: int, copies: int) -> None:
        self.add(card, copies)

    def _add_each(self, cards: Row[int]) -> None:
        for card in cards:
            self.add(card)

    @inline
    def _take_top(self, pile: Any, count: int) -> int:
        size, present, added = pile.size, 0, 0
        taken = max(min(count, size), 0)
        for above in range(taken):
            card = pile.cards[size - 1 - above]
            if 0 <= card < 63:  # the usual few, whose bits need not go through memory one by one
                self._counts[card + 1] += 1
                present, added = present | bit(card + 1), added + 1
            else:
                self.add(card)
        self._present[0] |= present
        self._words = max(self._words, 1)
        self.size, pile.size = self.size + added, size - taken
        return taken

    @inline
    def remove(self, card: Any, copies: int = 1) -> None:
        """Take out a card, or several copies of it, which must be here."""
        slot = card_number(card) + 1
        left = self._counts[slot] - not_a_card(copies)
        if left < 0 or copies < 0:
            raise ValueError(NOT_HELD)
        self._counts[slot] = left
        self._present[slot >> 6] &= ~shift_up(int(left == 0), slot & 63)
        self.size -= copies

    @inline
    def move(self, card: Any, to: Any) -> None:
        """Take out a card, and add it to another hand or to a pile."""
        self.remove(card)
        to.add(card)

    @in_range
    def move_all(self, to: Any) -> None:
        """Add every card to another hand or to a pile, and leave this one empty."""
        for word in range(self._words):
            present, self._present[word] = self._present[word], 0
            for at in bits(present):
                slot = 64 * word + at
                copies, self._counts[slot] = self._counts[slot], 0
                self.size -= copies
                to._add_copies(slot - 1, copies)

    def draw(self, stream: Stream) -> int:
        """Take out a card at random, or get `NO_CARD` if there is none."""
        if not self.size:
            return as_card(none_left(NO_CARD))
        card, left = NO_CARD, below(stream, self.size)
        while left >= 0:
            card = self._first_from(card + 2) - 1
            left -= self.count(card)
        self.remove(card)
        return as_card(card)

    def fill(self, cards: Any, deck: Any = None) -> None:
        """Hold every copy of `game.rules.cards`, or of those in one deck, and nothing else."""
        self.clear()
        add_every_copy(self, cards, deck)

    def swap(self, other: Hand) -> None:
        """Exchange all the cards with those of another hand."""
        self._words = other._words = self._words if self._words > other._words else other._words
        self.size, other.size = other.size, self.size
        for word in range(self._words):
            mine, theirs = self._present[word], other._present[word]
            self._present[word], other._present[word] = theirs, mine
            for at in bits(mine | theirs):
                slot = 64 * word + at
                self._counts[slot], other._counts[slot] = other._counts[slot], self._counts[slot]

    def clear(self) -> None:
        """Remove every card."""
        for word in range(self._words):
            self._present[word] = 0
            clear(self._counts[64 * word : 64 * word + 64])
        self.size = self._words = 0
