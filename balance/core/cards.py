"""Piles of cards: shuffling, drawing and discarding."""

import numpy as np

from balance.core.chance import Stream, below, random_bits
from balance.native.primitives import field_or, inline, mix, none_left, scale, slip
from balance.native.records import Record, row
from balance.native.rows import Row
from balance.native.watch import slip_kind

MOST_CARDS = 1000
NO_CARD = -1
_NO_COUNT = -(1 << 62)
_NO_CARD_PUT = slip_kind("NO_CARD, from an empty deck, was put on a pile as if it were a card.")


class Deck(Record):
    """A face-down pile; keep it in the hidden state. Cards are indices into `rules.cards`."""

    size: int
    """Cards left to draw."""
    cards: Row[int] = row(np.int16, MOST_CARDS)


class _Order(Record):
    places: Row[int] = row(np.int32, MOST_CARDS)


class CardRules(Record):
    """What every entry of `rules.cards` begins with."""

    count: int
    identity: int


def shuffle(deck: Deck, cards: Row[CardRules], stream: Stream) -> None:
    """Fill `deck` with every copy of `cards`, in random order.

    `cards` may be a part of `rules.cards`, such as a slice: each keeps its position in the whole.
    Each copy draws its own place, so adding or removing one leaves the others in the same order.
    """
    order = _Order()
    deck.size = 0
    key = random_bits(stream)
    for index in range(len(cards)):
        entry = cards[index]  # one that a game's own `prepare` made has only the plain names
        card = field_or(entry, "_position", index)
        copies = field_or(entry, "_copies", field_or(entry, "count", _NO_COUNT))
        identity = field_or(entry, "_identity", field_or(entry, "identity", index))
        if copies == _NO_COUNT:
            raise TypeError("shuffle takes game.rules.cards, or some of them")
        for copy in range(copies):
            place = scale(mix(mix(key, identity), copy), (1 << 31) - 1)
            at = deck.size
            while at > 0 and order.places[at - 1] > place:
                order.places[at] = order.places[at - 1]
                deck.cards[at] = deck.cards[at - 1]
                at -= 1
            order.places[at] = place
            deck.cards[at] = card
            deck.size += 1


@inline
def draw(deck: Deck) -> int:
    """Take the top card, or get `NO_CARD` from an empty deck."""
    if deck.size == 0:
        return none_left(NO_CARD)
    deck.size -= 1
    return deck.cards[deck.size]


@inline
def put(pile: Deck, card: int) -> None:
    """Lay a card on top of a pile, such as the discards."""
    if card == NO_CARD:
        slip(_NO_CARD_PUT)
    pile.cards[pile.size] = card
    pile.size += 1


def reshuffle(deck: Deck, pile: Deck, stream: Stream) -> None:
    """Move all the cards of another pile into `deck`, and shuffle the whole of it."""
    for _ in range(pile.size):
        put(deck, draw(pile))
    for top in range(1, deck.size):
        other = below(stream, top + 1)
        deck.cards[top], deck.cards[other] = deck.cards[other], deck.cards[top]
