"""Shuffles that stay alike between the variants of a game, however differently each got there.

A pile's luck is filed under its place in the game's records and the number of its shuffles so far.
Under that, each copy of a card draws its own place. So a reshuffle does not depend on the turn in
which it falls. The order of the discards, or one card more, moves only the few whose places clash.
"""

from typing import Any

from balance.core.cards import MOST_CARDS
from balance.native.primitives import (
    address_in_memory,
    bit,
    count_bits,
    in_range,
    lent,
    mix,
    scale,
    shift_up,
)
from balance.native.records import Record, row, table
from balance.native.rows import Row

_LAST_COUNTER = 1023
_MOST_WORDS = MOST_CARDS // 2 + 1


class PileLuck(Record):
    address: int
    label: int
    game: int
    shuffles: int
    """In that game."""


class _Word(Record):
    taken: int
    """A bit for each of 64 places."""
    before: int
    """How many earlier places are taken."""


class Luck(Record):
    """Kept by the engine beside a game, where no strategy can see it and no `copy` can reach it."""

    game: int
    """The key of the game being played."""
    piles: Row[PileLuck] = table(PileLuck)
    """Those in the game's records, in order of address."""
    identities: Row[int] = table(int)
    """Each card's, from its id."""
    # Room to shuffle in. The first two are left as zeros.
    copies: Row[int] = row(int, _LAST_COUNTER + 1)
    taken: Row[int] = row(int, _MOST_WORDS)
    counted: Row[_Word] = row(_Word, _MOST_WORDS)
    cards: Row[int] = row(int, MOST_CARDS)
    places: Row[int] = row(int, MOST_CARDS)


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


@in_range
def _arrange(pile: Any, luck: Luck, key: int) -> None:
    """Each copy draws one of 32 times as many places as there are cards, and again if it is taken.

    The places are bits, so counting those below a card's own sorts them with no comparing.
    """
    size, identities, taken = max(min(pile.size, MOST_CARDS), 0), luck.identities, luck.taken
    words = size // 2 + 1
    for at in range(size):
        card = luck.cards[at] = pile.cards[at]
        copy = luck.copies[card & _LAST_COUNTER] = luck.copies[card & _LAST_COUNTER] + 1
        drawn = mix(key ^ (identities[card] if 0 <= card < len(identities) else card), copy)
        place = scale(drawn, 64 * words)
        while taken[place >> 6] & bit(place & 63):
            drawn = mix(drawn, at + 1)
            place = scale(drawn, 64 * words)
        taken[place >> 6] |= bit(place & 63)
        luck.places[at] = place
    so_far = 0
    for word in range(words):
        counted = luck.counted[word]
        counted.before, counted.taken, taken[word] = so_far, taken[word], 0
        so_far += count_bits(counted.taken)
    for at in range(size):
        card, place = luck.cards[at], luck.places[at]
        counted = luck.counted[place >> 6]
        pile.cards[counted.before + count_bits(counted.taken & ~shift_up(-1, place & 63))] = card
        luck.copies[card & _LAST_COUNTER] = 0
