"""Functions that shuffle a `Deck` from a stream of the caller's, and add to one."""

from typing import Any

import numpy as np

from balance.core.cards import MOST_CARDS, NO_CARD, CardRules
from balance.core.chance import Stream, random_bits
from balance.core.piles import Deck, draw, swap_at_random
from balance.native.primitives import card_number, field_or, inline, mix, scale, shortcut, slip
from balance.native.records import Record, row
from balance.native.rows import Row
from balance.native.watch import slip_kind

_NO_COUNT = -(1 << 62)
_PLACES = (1 << 31) - 1
_NO_CARD_PUT = slip_kind("NO_CARD, from an empty deck, was put on a pile as if it were a card.")


class _Order(Record):
    places: Row[int] = row(np.int32, MOST_CARDS)


def _is_usual(record: Any, cls: type[Record]) -> bool:
    return isinstance(record, cls) and record._writable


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
def put(pile: Deck, card: int) -> None:
    """Lay a card on top of a pile, such as the discards."""
    number = card_number(card)
    if number == NO_CARD:
        slip(_NO_CARD_PUT)
    size = pile.size
    pile.cards[size] = number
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
    swap_at_random(deck, stream)
