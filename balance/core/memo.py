"""Answers remembered for all the threads, games and scenarios of a process, in bounded memory.

One hash of a question picks a shelf, and another is kept with the answer, so an answer to some
other question is taken about once in 2**62 tries. No lock is needed: that hash is stored mixed with
its answer, so an entry that is half written matches no question.
"""

import math

import numpy as np

from balance.native.primitives import inline, mix, scale
from balance.native.records import Record, link, row, table
from balance.native.rows import Row
from balance.native.sharing import Shared, bits_to_float, fetch_ahead, float_to_bits, load, store
from balance.native.storage import Block

_ENTRIES = 4
_PARTS, _PARTS_A_SHELF = 256, 8
_SHELVES_A_TOPIC = _PARTS // _PARTS_A_SHELF
_UNKNOWN = math.nan


class _Entry(Record):
    sealed: Shared
    answer: Shared


class _Shelf(Record):
    """The newest entry comes first. It fills one line of the processor's cache."""

    entries: Row[_Entry] = row(_Entry, _ENTRIES)


class _Shelves(Record):
    all: Row[_Shelf] = table(_Shelf)


class Memo(Record):
    """Remembers costly numbers, and forgets old ones to make room. Make one with `Memo.of`.

    Put it in a strategy's `tables`, where it may still be written to. A question is a `topic` and a
    `part` of that from 0 to 255. An answer must depend on nothing else, settings and parameters
    included, or games will come out differently from run to run.
    """

    shelves: _Shelves = link(_Shelves)

    @staticmethod
    def of(megabytes: int) -> "Memo":
        """Each megabyte holds 65,536 answers."""
        if megabytes < 1:
            raise ValueError("a Memo takes at least 1 megabyte")
        size = _Shelf._layout.size
        count = (megabytes << 20) // size
        block = Block(np.zeros((count + 1) * size, np.uint8))
        return Memo(shelves=_Shelves(all=Row.over(_Shelf, block, -block.address % size, count)))

    @inline
    def topic(self, first: int, second: int, third: int) -> tuple[int, int]:
        """What stands for three whole numbers. Fold more into one with `mix`."""
        slot = mix(mix(mix(first, 1), second), third)
        seal = mix(mix(mix(first, 2), third), second)
        return scale(slot, len(self.shelves.all) - _SHELVES_A_TOPIC), seal

    @inline
    def expect(self, topic: tuple[int, int], part: int) -> None:
        """Start on fetching an answer that will soon be asked for."""
        fetch_ahead(_shelf(self, topic, part))

    @inline
    def recall(self, topic: tuple[int, int], part: int) -> float:
        """The answer, or else `math.nan`."""
        seal = mix(topic[1], part)
        for entry in _shelf(self, topic, part).entries:
            answer = load(entry.answer)
            if load(entry.sealed) ^ answer == seal:
                return bits_to_float(answer)
        return _UNKNOWN

    def remember(self, topic: tuple[int, int], part: int, number: float) -> None:
        answer = float_to_bits(number)
        sealed = mix(topic[1], part) ^ answer
        for entry in _shelf(self, topic, part).entries:
            older = load(entry.sealed), load(entry.answer)
            store(entry.sealed, sealed)
            store(entry.answer, answer)
            sealed, answer = older


@inline
def _shelf(memo: Memo, topic: tuple[int, int], part: int) -> _Shelf:
    if not 0 <= part < _PARTS:
        raise IndexError("a topic's parts are from 0 to 255")
    return memo.shelves.all[topic[0] + part // _PARTS_A_SHELF]
