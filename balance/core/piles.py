"""Piles: cards in an order, with a top and a bottom."""

from typing import Any

import numpy as np

from balance.core.cards import MOST_CARDS, NO_CARD
from balance.core.chance import Stream, below
from balance.core.holding import NOT_HELD, Holder, add_every_copy, real_card
from balance.core.shuffling import entry_for, shuffle_in_step
from balance.native.primitives import (
    as_card,
    card_number,
    copy,
    in_range,
    inline,
    none_left,
    not_a_card,
)
from balance.native.records import row
from balance.native.rows import Row

_FEW = 8
_TOO_MANY = f"a pile can hold {MOST_CARDS:,} cards"
_HAS_NO_LUCK = (
    "this pile is not in the game's state, hidden or private records, so it has no luck of its "
    "own: add its cards, and shuffle it with a stream, as in pile.shuffle(view.random)"
)


class Deck(Holder):
    """A `Pile`, but for one thing: it does not make its game one that uses the card kit."""

    size: int
    """Cards left to draw."""
    cards: Row[int] = row(np.int16, MOST_CARDS)

    @inline
    def _after(self, place: int) -> int:
        """Downwards, so that removing the card just given moves none of those to come."""
        return place - 1 if 0 <= place < self.size else self.size - 1

    @inline
    def _at(self, place: int) -> int:
        return as_card(self.cards[place])

    @inline
    def _find(self, card: Any) -> int:
        number, place = card_number(card), self.size - 1
        while place >= 0 and self.cards[place] != number:
            place -= 1
        return place

    @inline
    def _place_of(self, card: Any) -> int:
        place = self._find(card)
        if place < 0:
            raise ValueError(NOT_HELD)
        return place

    def __contains__(self, card: Any) -> bool:
        return self._find(card) >= 0

    def __getitem__(self, depth: int) -> int:
        if not 0 <= depth < self.size:
            raise IndexError("the pile has no card at this depth. The top one is pile[0]")
        return self._at(self.size - 1 - depth)

    @property
    def top(self) -> int:
        """The top card, or `NO_CARD`."""
        return self.peek(0)

    @property
    def bottom(self) -> int:
        """The bottom card, or `NO_CARD`."""
        return self.peek(self.size - 1 if self.size else 0)

    def peek(self, depth: int = 0) -> int:
        """The card with so many above it, which stays where it is; or `NO_CARD`."""
        return self[depth] if depth < self.size else as_card(none_left(NO_CARD))

    def count(self, card: Any) -> int:
        """How many copies of this card are here."""
        number, found = card_number(card), 0
        for each in self.cards[: self.size]:
            found += each == number
        return found

    @inline
    def add(self, card: Any, copies: int = 1) -> None:
        """Lay a card on top, or several copies of it."""
        number, size = real_card(card, copies), self.size
        if size + copies > MOST_CARDS:
            raise ValueError(_TOO_MANY)
        for place in range(size, size + copies):
            self.cards[place] = number
        self.size = size + copies

    @inline
    @in_range
    def _add_copies(self, card: int, copies: int) -> None:
        size = self.size
        if copies <= _FEW and 0 <= size <= MOST_CARDS - _FEW:
            for place in range(_FEW):  # quicker than a loop of unforeseen length
                self.cards[size + place] = card
            self.size = size + copies
        else:
            self.add(card, copies)

    def insert(self, depth: int, card: Any) -> None:
        """Put a card in with so many above it."""
        if not 0 <= not_a_card(depth) <= self.size:
            raise IndexError("the pile is not so deep. Its top is at depth 0")
        self.add(card)
        cards = self.cards
        for place in range(self.size - 1, self.size - 1 - depth, -1):
            cards[place], cards[place - 1] = cards[place - 1], cards[place]

    def add_to_bottom(self, card: Any) -> None:
        """Put a card under all the rest."""
        self.insert(self.size, card)

    def remove(self, card: Any) -> None:
        """Take out the copy of this card that is nearest the top. There must be one."""
        self._close(self._place_of(card))

    def _close(self, place: int) -> None:
        self.size -= 1
        for at in range(place, self.size):
            self.cards[at] = self.cards[at + 1]

    def move(self, card: Any, to: Any) -> None:
        """Take out a card, and add it to another pile or to a hand."""
        self.remove(card)
        to.add(card)

    def move_all(self, to: Any) -> None:
        """Lay the whole pile, as it is, on another, or add it to a hand."""
        size, self.size = self.size, 0
        to._add_each(self.cards[:size])

    @inline
    def _add_each(self, cards: Row[int]) -> None:
        size = self.size
        if size + len(cards) > MOST_CARDS:
            raise ValueError(_TOO_MANY)
        copy(self.cards[size : size + len(cards)], cards)
        self.size = size + len(cards)

    @inline
    def draw(self, discards: Any = None) -> int:
        """Take the top card, or get `NO_CARD`. If the pile is empty, `discards` are first shuffled
        to make it anew."""
        if discards is not None:
            if not self.size and discards.size:
                self._renew(discards)
        return draw(self)

    def _renew(self, discards: Any) -> None:
        discards.move_all(self)
        self.shuffle()

    def draw_bottom(self) -> int:
        """Take the bottom card, or get `NO_CARD`."""
        card = self.bottom
        if self.size:
            self._close(0)
        return card

    def deal(self, to: Any, count: int = 1, discards: Any = None) -> int:
        """Draw so many cards into a hand or on to a pile, and say how many there were to be had."""
        dealt = to._take_top(self, count)
        if discards is not None:
            if dealt < count and discards.size:
                self._renew(discards)
                dealt += to._take_top(self, count - dealt)
        return dealt

    def _take_top(self, pile: Any, count: int) -> int:
        taken = max(min(count, pile.size), 0)
        for _ in range(taken):
            self.add(draw(pile))
        return taken

    def fill(self, cards: Any, deck: Any = None) -> None:
        """Hold every copy of `game.rules.cards`, or of those in one deck, shuffled."""
        self.clear()
        add_every_copy(self, cards, deck)
        self.shuffle()

    def shuffle(self, stream: Any = None) -> None:
        """Put the cards in a random order. A pile in the game's records has luck of its own; any
        other, such as one in a strategy's memory, needs a stream."""
        entry = entry_for(self)
        if entry >= 0:
            shuffle_in_step(self, entry)
        elif stream is None:
            raise ValueError(_HAS_NO_LUCK)
        else:
            swap_at_random(self, stream)

    def clear(self) -> None:
        """Remove every card."""
        self.size = 0


class Pile(Deck):
    """Up to 1,000 cards in an order: a deck, the discards, or the cards in play.

    It has `len`, `in` and truth. `pile[0]` is the top card. A `for` goes from the top down, and may
    remove the card that it was given.
    """


class Market(Pile):
    """A pile that lies face up, in which a card that is taken is replaced. `refill` sets it out."""

    def take(self, card: Any, deck: Deck, discards: Any = None) -> None:
        """Take out a card, and draw another from `deck` into its place, if there is one."""
        place = self._place_of(card)
        drawn = deck.draw(discards)
        if drawn == NO_CARD:
            self._close(place)
        else:
            self.cards[place] = drawn


@inline
def draw(deck: Deck) -> int:
    """Take the top card, or get `NO_CARD` from an empty deck."""
    size = deck.size
    if size == 0:
        return as_card(none_left(NO_CARD))
    deck.size = size - 1
    return as_card(deck.cards[size - 1])


def swap_at_random(deck: Deck, stream: Stream) -> None:
    for top in range(1, deck.size):
        other = below(stream, top + 1)
        deck.cards[top], deck.cards[other] = deck.cards[other], deck.cards[top]
