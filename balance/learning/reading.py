"""Reads the numbers of one seat's view. It knows no game: `sources` says where each one lies."""

import numpy as np

from balance.core.match import View
from balance.core.measures import ABSENT
from balance.core.seats import is_in
from balance.native.primitives import Call, clear, inline, invoke, shift_up
from balance.native.records import Record, link, table
from balance.native.rows import Row

WHOLE, COUNT, FROM_TOP, FROM_BOTTOM, FRACTION, ROUND, IS_IN, IS_REVERSED, OWN, FIXED = range(10)
"""How a number is read."""
MEASURE, FRACTION_MEASURE = 10, 11
"""These are for an onlooker alone."""
STEPS_OF_A_FRACTION = 1024
_LARGEST_FRACTION = 1e12
_NONE = -1


class Reading(Record):
    how: int
    bit: int
    """Where in the memory it begins; of a pile, where its bottom card does."""
    width: int
    mask: int
    """All bits, unless it has no sign."""
    index: int
    """A depth, a place among the counts or the author's features, a seat, or the value itself."""
    size_bit: int
    """Where a pile's size is."""


class Heap(Record):
    """A pile or a pool whose contents are counted."""

    bit: int
    width: int
    size_bit: int
    start: int
    slots: int
    room: int


class Eyes(Record):
    shown: View = link(View)
    words: Row[int] = table(int)
    singles: Row[float] = table(np.float32)
    doubles: Row[float] = table(float)
    """The same memory, three times."""
    measures: Row[int] = table(int)
    fractions: Row[float] = table(float)
    """The game's, twice."""
    readings: Row[Reading] = table(Reading)
    heaps: Row[Heap] = table(Heap)
    counts: Row[int] = table(np.int16)
    own: Row[Call] = table(Call)
    values: Row[int] = table(int)
    """One for each reading."""


def look(eyes: Eyes) -> None:
    if len(eyes.heaps):
        _count(eyes)
    values = eyes.values
    for at, reading in enumerate(eyes.readings):
        values[at] = read(eyes, reading)


@inline
def read(eyes: Eyes, reading: Reading) -> int:
    """A pile's counts are as `look` left them."""
    if reading.how == WHOLE:
        return _whole(eyes.words, reading.bit, reading.width) & reading.mask
    return _other(eyes, reading)


@inline
def _whole(words: Row[int], bit: int, width: int) -> int:
    return shift_up(words[bit >> 6], 64 - width - (bit & 63)) >> (64 - width)


def _count(eyes: Eyes) -> None:
    clear(eyes.counts)
    for heap in eyes.heaps:
        for place in range(min(_whole(eyes.words, heap.size_bit, 64), heap.room)):
            item = _whole(eyes.words, heap.bit + place * heap.width, heap.width)
            if 0 <= item < heap.slots:
                eyes.counts[heap.start + item] += 1


@inline
def _other(eyes: Eyes, reading: Reading) -> int:
    how = reading.how
    if how == FIXED:
        return reading.index
    if how == ROUND:
        return eyes.shown.round
    if how == COUNT:
        return eyes.counts[reading.index]
    if how == OWN:
        return invoke(eyes.own[reading.index])
    if how == IS_IN:
        return int(is_in(eyes.shown, reading.index))
    if how == IS_REVERSED:
        return int(eyes.shown._order.is_reversed)
    if how == MEASURE:
        return eyes.measures[reading.index] if eyes.measures[reading.index] != ABSENT else _NONE
    if how in (FRACTION, FRACTION_MEASURE):
        return _in_steps(eyes, reading)
    size = _whole(eyes.words, reading.size_bit, 64)
    if not reading.index < size <= reading.mask:  # here the mask is the pile's room
        return _NONE
    place = size - 1 - reading.index if how == FROM_TOP else reading.index
    return _whole(eyes.words, reading.bit + place * reading.width, reading.width)


def _in_steps(eyes: Eyes, reading: Reading) -> int:
    if reading.how == FRACTION_MEASURE:
        value = eyes.fractions[reading.index]
    elif reading.width == 32:
        value = float(eyes.singles[reading.bit >> 5])
    else:
        value = eyes.doubles[reading.bit >> 6]
    if not abs(value) < _LARGEST_FRACTION or value == ABSENT:
        return 0
    return int(value * STEPS_OF_A_FRACTION)
