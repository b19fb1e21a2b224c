"""Shuffles that stay alike between the variants of a game, however differently each got there.

A pile's luck is filed under its place in the game's records and the number of its shuffles so far.
Under that, each copy of a card draws its own place. So a reshuffle does not depend on the turn in
which it falls or on the order of the discards, and one card more leaves the rest in their order.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from balance.core.cards import MOST_CARDS
from balance.core.chance import name_key
from balance.native.primitives import address_in_memory, lent, mix, scale, shortcut
from balance.native.records import Layout, Record, row, table
from balance.native.rows import Fixed, Row
from balance.native.storage import Kind, Maybe

_PLACE_BITS, _CARD_BITS = 31, 16
_CARD_OFFSET = 1 << (_CARD_BITS - 1)
"""A pile may hold any number of 16 bits. With this added, it can share a word with its place."""
_SLOTS = 1024


class PileLuck(Record):
    address: int
    label: int
    game: int
    shuffles: int
    """In that game."""


class Luck(Record):
    """Kept by the engine beside a game, where no strategy can see it and no `copy` can reach it."""

    game: int
    """The key of the game being played."""
    piles: Row[PileLuck] = table(PileLuck)
    """Those in the game's records, in order of address."""
    identities: Row[int] = table(int)
    """Each card's, from its id."""
    copies: Row[int] = row(np.int16, _SLOTS)
    buckets: Row[int] = row(np.int16, MOST_CARDS + 1)
    drawn: Row[int] = row(int, MOST_CARDS)
    ordered: Row[int] = row(int, MOST_CARDS)


def places_of(
    cls: type[Record], kind: Kind, path: str, offset: int = 0
) -> Iterator[tuple[int, int]]:
    """The offset of each record of this class within `kind`, and a label made from its path."""
    if isinstance(kind, Layout) and issubclass(kind.cls, cls):
        yield offset, name_key(path)
    if isinstance(kind, Layout):
        for name, field in kind.fields.items():
            yield from places_of(cls, field.kind, f"{path}.{name}", offset + field.offset)
    elif isinstance(kind, Maybe):
        yield from places_of(cls, kind.inner, path, offset + kind.VALUE_AT)
    elif isinstance(kind, Fixed):
        within = list(places_of(cls, kind.element, path))
        for at in range(kind.length if within else 0):
            start = offset + at * kind.element.size
            yield from ((start + inner, mix(label, at)) for inner, label in within)


def entry_for(pile: Record) -> int:
    """Where the engine keeps a pile's luck, or -1 if it is in none of the game's records."""
    piles, address = lent(Luck).piles, address_in_memory(pile)
    low, high = 0, len(piles)
    while low < high:
        middle = (low + high) >> 1
        if piles[middle].address < address:
            low = middle + 1
        else:
            high = middle
    return low if low < len(piles) and piles[low].address == address else -1


def shuffle_in_step(pile: Any, entry: int) -> None:
    luck = lent(Luck)
    own = luck.piles[entry]
    if own.game != luck.game:
        own.game, own.shuffles = luck.game, 0
    own.shuffles += 1
    arrange(pile, luck, mix(mix(luck.game, own.label), own.shuffles))


def _drawn_by(luck: Luck, key: int, card: int, copy: int) -> int:
    """A copy's place, and below that its card."""
    identity = luck.identities[card] if 0 <= card < len(luck.identities) else card << _CARD_BITS
    place = scale(mix(key ^ identity, copy), 1 << _PLACE_BITS)
    return (place << _CARD_BITS) | (card + _CARD_OFFSET)


def _arrange_by_sorting(pile: Any, luck: Luck, key: int) -> bool:
    if not (pile._writable and 0 <= pile.size <= MOST_CARDS):
        return False
    copies, drawn = [0] * _SLOTS, []
    for card in pile.cards[: pile.size]:
        copies[card % _SLOTS] += 1
        drawn.append(_drawn_by(luck, key, card, copies[card % _SLOTS]))
    pile.cards.assign([each % (1 << _CARD_BITS) - _CARD_OFFSET for each in sorted(drawn)])
    return True


@shortcut(_arrange_by_sorting)
def arrange(pile: Any, luck: Luck, key: int) -> None:
    """Sort the cards by the places that they draw: first into a bucket for each card."""
    size, cards, buckets, ordered = pile.size, pile.cards, luck.buckets, luck.ordered
    for at in range(size):
        luck.copies[cards[at] & (_SLOTS - 1)] = buckets[at + 1] = 0
    buckets[0] = 0
    for at in range(size):
        slot = cards[at] & (_SLOTS - 1)
        copy = luck.copies[slot] = luck.copies[slot] + 1
        drawn = luck.drawn[at] = _drawn_by(luck, key, cards[at], copy)
        buckets[_bucket(drawn, size) + 1] += 1
    for at in range(size):
        buckets[at + 1] += buckets[at]
    for drawn in luck.drawn[:size]:
        bucket = _bucket(drawn, size)
        ordered[buckets[bucket]] = drawn
        buckets[bucket] += 1
    for start in range(1, size):
        at, moved = start, ordered[start]
        while at > 0 and ordered[at - 1] > moved:
            ordered[at] = ordered[at - 1]
            at -= 1
        ordered[at] = moved
    for at in range(size):
        cards[at] = (ordered[at] & ((1 << _CARD_BITS) - 1)) - _CARD_OFFSET


def _bucket(drawn: int, size: int) -> int:
    return ((drawn >> _CARD_BITS) * size) >> _PLACE_BITS
