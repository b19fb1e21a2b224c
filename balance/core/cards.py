"""Piles of cards: shuffling, drawing and discarding."""

from typing import Any

import numpy as np

from balance.core.chance import Stream, below, random_bits
from balance.native.primitives import field_or, inline, mix, none_left, scale, shortcut, slip
from balance.native.records import Record, row
from balance.native.rows import Row
from balance.native.watch import slip_kind

MOST_CARDS = 1000
NO_CARD = -1
_NO_COUNT = -(1 << 62)
_PLACES = (1 << 31) - 1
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


def _is_usual(record: Any, cls: type[Record]) -> bool:
    return type(record) is cls and record._writable


def _shuffle_by_sorting(deck: Deck, cards: Row[CardRules], stream: Stream) -> bool:
    if not (_is_usual(deck, Deck) and _is_usual(stream, Stream) and type(cards) is Row):
        return False
    key = mix(stream.key, stream.counter + 1)
    placed: list[tuple[int, int]] = []
    for index, entry in enumerate(cards):
        if not isinstance(entry, Record):
            return False
        card = field_or(entry, "_position", index)
        copies = field_or(entry, "_copies", field_or(entry, "count", _NO_COUNT))
        if not (0 <= card < MOST_CARDS and 0 <= copies <= MOST_CARDS - len(placed)):
            return False
        own_key = mix(key, field_or(entry, "_identity", field_or(entry, "identity", index)))
        placed += [(scale(mix(own_key, copy), _PLACES), card) for copy in range(copies)]
    placed.sort(key=lambda pair: pair[0])
    stream.counter += 1
    deck.size = len(placed)
    deck.cards.assign([card for _, card in placed])
    return True


@shortcut(_shuffle_by_sorting)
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
            place = scale(mix(mix(key, identity), copy), _PLACES)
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
    size = deck.size
    if size == 0:
        return none_left(NO_CARD)
    deck.size = size - 1
    return deck.cards[size - 1]


@inline
def put(pile: Deck, card: int) -> None:
    """Lay a card on top of a pile, such as the discards."""
    if card == NO_CARD:
        slip(_NO_CARD_PUT)
    size = pile.size
    pile.cards[size] = card
    pile.size = size + 1


def _reshuffle_in_a_list(deck: Deck, pile: Deck, stream: Stream) -> bool:
    if not (_is_usual(deck, Deck) and _is_usual(pile, Deck) and _is_usual(stream, Stream)):
        return False
    if deck == pile or not 0 <= deck.size <= deck.size + pile.size <= MOST_CARDS:
        return False
    cards = [*deck.cards[: deck.size], *list(pile.cards[: pile.size])[::-1]]
    key, counter = stream.key, stream.counter
    for top in range(1, len(cards)):
        counter += 1
        other = scale(mix(key, counter), top + 1)
        cards[top], cards[other] = cards[other], cards[top]
    stream.counter, pile.size, deck.size = counter, 0, len(cards)
    deck.cards.assign(cards)
    return True


@shortcut(_reshuffle_in_a_list)
def reshuffle(deck: Deck, pile: Deck, stream: Stream) -> None:
    """Move all the cards of another pile into `deck`, and shuffle the whole of it."""
    for _ in range(pile.size):
        put(deck, draw(pile))
    for top in range(1, deck.size):
        other = below(stream, top + 1)
        deck.cards[top], deck.cards[other] = deck.cards[other], deck.cards[top]
