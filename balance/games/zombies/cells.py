"""Sets of cells, one bit to a cell. A cell is the number `y * width + x`."""

from collections.abc import Iterator

from balance.games.zombies.sections import MOST_SIDE
from balance.native.primitives import (
    bit,
    count_bits,
    inline,
    lowest_bit,
    read_wide,
    shift_down,
    write_wide,
)
from balance.native.records import Record, row
from balance.native.rows import Row

NOTHING = -1
"""No cell, card, seat or opening; as a choice, to pass."""
MOST_CELLS = MOST_SIDE**2
WORDS = MOST_CELLS // 64
SMALL, LARGE = (0,) * 4, (0,) * WORDS
"""The breadths of a set of cells as a wide mask: for a board of up to 256 cells, and for any."""


class CellSet(Record):
    """`CellSet()` is empty. Cell `n` is bit `n % 64` of `words[n // 64]`."""

    words: Row[int] = row(int, WORDS)


@inline
def has(cells: CellSet, cell: int) -> bool:
    """Whether a cell is in a set."""
    return shift_down(cells.words[cell >> 6], cell & 63) & 1 != 0


@inline
def add(cells: CellSet, cell: int) -> None:
    """Put a cell into a set."""
    cells.words[cell >> 6] |= bit(cell & 63)


@inline
def remove(cells: CellSet, cell: int) -> None:
    """Take a cell out of a set, if it is there."""
    cells.words[cell >> 6] &= ~bit(cell & 63)


@inline
def add_all(cells: CellSet, others: CellSet) -> None:
    """Put every cell of `others` into a set."""
    write_wide(LARGE, cells, read_wide(LARGE, cells) | read_wide(LARGE, others))


@inline
def remove_all(cells: CellSet, others: CellSet) -> None:
    """Take every cell of `others` out of a set."""
    write_wide(LARGE, cells, read_wide(LARGE, cells) & ~read_wide(LARGE, others))


@inline
def overlap(first: CellSet, second: CellSet) -> bool:
    """Whether two sets share a cell."""
    return bool(read_wide(LARGE, first) & read_wide(LARGE, second))


@inline
def count_cells(cells: CellSet) -> int:
    """How many cells a set has."""
    count = 0
    for word in range(WORDS):
        count += count_bits(cells.words[word])
    return count


def each_cell(cells: CellSet) -> Iterator[int]:
    """The cells of a set, lowest first: `for cell in each_cell(view.state.moves)`."""
    word, left = 0, cells.words[0]
    while True:
        while left == 0:
            word += 1
            if word == WORDS:
                return
            left = cells.words[word]
        index = lowest_bit(left)
        left ^= bit(index)
        yield word * 64 + index
