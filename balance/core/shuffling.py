"""Shuffles that stay alike between the variants of a game, however differently each got there.

A pile's luck is filed under its place in the game's records and the number of its shuffles so far.
Under that, each copy of a card draws its own place. So a reshuffle does not depend on the turn in
which it falls or on the order of the discards, and one card more leaves the rest in their order.
"""

from typing import Any

import numpy as np

from balance.core.cards import MOST_CARDS
from balance.native.primitives import (
    LANES,
    address_in_memory,
    count_below,
    in_range,
    inline,
    lent,
    mix,
    shortcut,
)
from balance.native.records import Record, row, table
from balance.native.rows import Row

_LAST_COUNTER = 1023
_AFTER_ALL = (1 << 31) - 1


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
    # Room to shuffle in. The first is left as zeros.
    copies: Row[int] = row(int, _LAST_COUNTER + 1)
    cards: Row[int] = row(int, MOST_CARDS)
    places: Row[int] = row(np.int32, MOST_CARDS + LANES)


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
    _arrange(pile, luck, mix(mix(luck.game, own.label), own.shuffles))


def _arrange_by_sorting(pile: Any, luck: Luck, key: int) -> bool:
    cards = list(pile.cards[: max(pile.size, 0)])
    seen: dict[int, int] = {}
    places = []
    for at, card in enumerate(cards):
        copy = seen[card & _LAST_COUNTER] = seen.get(card & _LAST_COUNTER, 0) + 1
        places.append(_place(luck, key, card, copy, at))
    pile.cards.assign([card for _, card in sorted(zip(places, cards, strict=True))])
    return True


@shortcut(_arrange_by_sorting)
@in_range
def _arrange(pile: Any, luck: Luck, key: int) -> None:
    """Counting the places below each card's own sorts them, with no branch to foresee."""
    size, copies, places = max(min(pile.size, MOST_CARDS), 0), luck.copies, luck.places
    for at in range(size):
        card = luck.cards[at] = pile.cards[at]
        copy = copies[card & _LAST_COUNTER] = copies[card & _LAST_COUNTER] + 1
        places[at] = _place(luck, key, card, copy, at)
    for at in range(LANES):
        places[size + at] = _AFTER_ALL
    for at in range(size):
        card, below = luck.cards[at], count_below(places, 0, places[at])
        for start in range(LANES, size, LANES):
            below += count_below(places, start, places[at])
        pile.cards[below] = card
        copies[card & _LAST_COUNTER] = 0


@inline
def _place(luck: Luck, key: int, card: int, copy: int, at: int) -> int:
    """22 random bits, and below them the card's present position, so that no two are the same."""
    identity = luck.identities[card] if 0 <= card < len(luck.identities) else card
    return ((mix(key ^ identity, copy) >> 32) & ~_LAST_COUNTER) | at
