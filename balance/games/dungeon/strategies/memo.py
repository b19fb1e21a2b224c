"""Answers remembered for all the threads, games and scenarios of a process, in bounded memory.

A question is three whole numbers. One hash of them picks a shelf, and another is kept with the
answer, so an answer to some other question is taken about once in 2**62 tries. No lock is needed:
the hash is stored mixed with its answer, so an entry that is half written matches no question.
"""

import numpy as np

from balance.native.primitives import inline, mix, scale
from balance.native.records import Record, row, table
from balance.native.rows import Row
from balance.native.sharing import Shared, load, store
from balance.native.storage import Block

UNKNOWN = -1
"""Is no answer. As the bits of a float, it is not a number."""
NEIGHBOURS = 64
_ENTRIES = 4


class Entry(Record):
    sealed: Shared
    answer: Shared


class Shelf(Record):
    """The newest entry comes first. It fills one line of the processor's cache."""

    entries: Row[Entry] = row(Entry, _ENTRIES)


class Memo(Record):
    shelves: Row[Shelf] = table(Shelf)


def new_memo(megabytes: int) -> Memo:
    """The system gives the memory only as it is used."""
    size = Shelf._layout.size
    count = (megabytes << 20) // size
    block = Block(np.zeros((count + 1) * size, np.uint8))
    return Memo(shelves=Row.over(Shelf, block, -block.address % size, count))


@inline
def find(memo: Memo, first: int, second: int, third: int) -> tuple[int, int]:
    """Where a question's shelf is, and its seal. `first` must itself be a hash.

    `NEIGHBOURS` more shelves follow it, for questions that are asked together.
    """
    at = scale(mix(mix(first, second), third), len(memo.shelves) - NEIGHBOURS)
    return at, mix(mix(~first, third), second)


@inline
def recall(shelf: Shelf, seal: int) -> int:
    for entry in shelf.entries:
        answer = load(entry.answer)
        if load(entry.sealed) ^ answer == seal:
            return answer
    return UNKNOWN


def remember(shelf: Shelf, seal: int, answer: int) -> None:
    sealed = seal ^ answer
    for entry in shelf.entries:
        older = load(entry.sealed), load(entry.answer)
        store(entry.sealed, sealed)
        store(entry.answer, answer)
        sealed, answer = older
