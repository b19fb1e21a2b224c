"""Random streams, and the dice, spinners and decks that draw on them.

A stream is a key and a counter, so any point in it is reached at once. That is what lets two
variants of a game roll the same dice in the same turn, however differently they got there.
"""

import hashlib

import numpy as np

from balance.core.primitives import inline, mix, scale
from balance.core.records import Record, Row, row

MOST_CARDS = 1000
NO_CARD = -1
_CHANCE_STEPS = 1 << 53


class Stream(Record):
    """A source of chance. A game has `setup` and `dice`; each strategy has its own `random`."""

    root: int
    key: int
    counter: int


@inline
def start(stream: Stream, root: int) -> None:
    stream.root = root
    stream.key = root
    stream.counter = 0


@inline
def rekey(stream: Stream, first: int, second: int) -> None:
    """Jump to the part of the stream that belongs to two numbers, such as a level and a turn."""
    stream.key = mix(mix(~stream.root, first), second)
    stream.counter = 0


@inline
def random_bits(stream: Stream) -> int:
    stream.counter += 1
    return mix(stream.key, stream.counter)


@inline
def below(stream: Stream, size: int) -> int:
    """A whole number from 0 to `size - 1`, each as likely."""
    if size < 1:
        raise ValueError("there is nothing to choose from")
    return scale(random_bits(stream), size)


@inline
def roll(stream: Stream, sides: int) -> int:
    """One die: 1 to `sides`."""
    return below(stream, sides) + 1


@inline
def chance(stream: Stream, probability: float) -> bool:
    """True with this probability."""
    if not 0 <= probability <= 1:
        raise ValueError("a probability is from 0 to 1: write 30% as 0.3")
    return below(stream, _CHANCE_STEPS) < probability * _CHANCE_STEPS


def spin(stream: Stream, sizes: Row[int] | tuple[int, ...]) -> int:
    """The sector, from 0, on which a spinner stops. `sizes` are whole numbers, such as degrees."""
    total = 0
    for size in sizes:
        if size < 0 or size != int(size):
            raise ValueError("a spinner's sizes are whole numbers from 0, such as degrees")
        total += int(size)
    arrow = below(stream, total)
    sector = 0
    for size in sizes:
        arrow -= int(size)
        sector += arrow >= 0
    return sector


def name_key(name: str) -> int:
    """A number that stands for an id in `rekey`, so that chance does not hang on a list's order."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:7])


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

    Each copy draws its own place, so adding or removing one leaves the others in the same order.
    """
    order = _Order()
    deck.size = 0
    key = random_bits(stream)
    for card in range(len(cards)):
        for copy in range(cards[card].count):
            place = scale(mix(mix(key, cards[card].identity), copy), (1 << 31) - 1)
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
        return NO_CARD
    deck.size -= 1
    return deck.cards[deck.size]


@inline
def put(pile: Deck, card: int) -> None:
    """Lay a card on top of a pile, such as the discards."""
    pile.cards[pile.size] = card
    pile.size += 1


def reshuffle(deck: Deck, pile: Deck, stream: Stream) -> None:
    """Move all the cards of another pile into `deck`, and shuffle the whole of it."""
    for _ in range(pile.size):
        put(deck, draw(pile))
    for top in range(1, deck.size):
        other = below(stream, top + 1)
        deck.cards[top], deck.cards[other] = deck.cards[other], deck.cards[top]
