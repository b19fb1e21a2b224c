"""Wide masks, compiled, against Python's own whole numbers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance.native import CompileError, compiled
from balance.native import primitives as p
from balance.native.records import Record, row

WORDS = 10
NARROW, BROAD = (0,) * 4, (0,) * 9


class Mask(Record):
    words = row(int, WORDS)


class Masks(Record):
    first: Mask
    second: Mask
    results = row(Mask, 5)


def combine(breadth, masks, places, index):
    first, second = p.read_wide(breadth, masks.first), p.read_wide(breadth, masks.second)
    only = p.no_bits(breadth)
    only |= p.wide_bit(breadth, index)
    p.write_wide(breadth, masks.results[0], only)
    p.write_wide(breadth, masks.results[1], first & ~second)
    p.write_wide(breadth, masks.results[2], first | second)
    p.write_wide(breadth, masks.results[3], first >> places)
    p.write_wide(breadth, masks.results[4], first >> places << places)
    return bool(first & only) + 2 * (not second & only)


def combine_narrow(masks, places, index):
    return combine(NARROW, masks, places, index)


def combine_broad(masks, places, index):
    return combine(BROAD, masks, places, index)


def number(mask):
    return int.from_bytes(mask.words.array.tobytes(), "little")


@pytest.mark.parametrize(
    ("size", "run"),
    [
        (256, combine_narrow),
        (256, compiled(combine_narrow)),
        (576, combine_broad),
        (576, compiled(combine_broad)),
    ],
)
@given(noise=st.binary(min_size=16 * WORDS, max_size=16 * WORDS), data=st.data())
def test_a_wide_mask_is_a_whole_number_in_the_first_words(size, run, noise, data):
    places, index = data.draw(st.integers(1, 63)), data.draw(st.integers(0, size - 1))
    masks = Masks()
    masks._bytes[:] = noise + b"\xff" * (5 * 8 * WORDS)
    first, second = number(masks.first) % 2**size, number(masks.second) % 2**size
    truths = run(masks, places, index)
    assert truths == (first >> index & 1) + 2 * (1 - (second >> index & 1))
    wanted = [2**index, first & ~second, first | second, first >> places, first - first % 2**places]
    untouched = 2 ** (64 * WORDS) - 2**size
    assert [number(each) for each in masks.results] == [untouched + each for each in wanted]


def empty_a_read_only_mask(mask):
    p.write_wide(NARROW, p.read_only(mask), p.no_bits(NARROW))


def test_a_read_only_record_takes_no_wide_mask():
    with pytest.raises(CompileError, match="read-only"):
        compiled(empty_a_read_only_mask)(Mask())


def is_empty(record):
    return not p.read_wide(NARROW, record)


@pytest.mark.parametrize("run", [is_empty, compiled(is_empty)])
def test_no_other_record_passes_for_a_mask(run):
    with pytest.raises((AttributeError, CompileError), match="Masks has no field 'words'"):
        run(Masks())
