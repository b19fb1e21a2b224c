"""The compiled loops that boil a chunk's rows down to sums and histograms."""

import numpy as np

from balance.core.measures import ABSENT, LARGEST_VALUE
from balance.native.primitives import highest_bit, inline
from balance.native.records import Record, table
from balance.native.rows import Row

_EXACT_BITS = 12
EXACT_BELOW = 1 << _EXACT_BITS
"""Histograms round larger values down, by under 0.05%, so that their size is bounded."""
_BINS_A_DOUBLING = EXACT_BELOW // 2
_HALF_THE_BINS = EXACT_BELOW + _BINS_A_DOUBLING * (LARGEST_VALUE.bit_length() - _EXACT_BITS)
BINS = 2 * _HALF_THE_BINS
_SAFE_SUM = float(1 << 62)

SUMS = ("x", "p", "xx", "xp", "pp")
"""Over games, where x is a statistic's total in one game and p the number of values present."""
CROSS = ("xX", "xP", "pX", "pP")
"""The same, multiplied by the baseline's X and P in the same game."""


class Recipe(Record):
    """How one statistic is taken from the rows."""

    column: int
    width: int
    is_rate: bool
    of_all_games: bool
    is_seat: bool
    """Whether it is the wins of the seat `low`, some of which may be shared."""
    low: int
    high: int


class Terms(Record):
    """One statistic's x and p for each game."""

    x: Row[int] = table(np.int32)
    p: Row[int] = table(np.int32)


class Summing(Record):
    games: int
    rows: Row[int] = table(np.int32)
    recipes: Row[Recipe] = table(Recipe)
    terms: Terms
    sums: Row[Row[int]] = table(int, len(SUMS))
    baseline_rows: Row[int] = table(np.int32)
    baseline_recipes: Row[Recipe] = table(Recipe)
    partners: Row[int] = table(int)
    """For each statistic, the baseline's of the same name, or -1. Empty with no baseline."""
    baseline_terms: Terms
    cross: Row[Row[int]] = table(int, len(CROSS))


def add_up(work: Summing) -> None:
    own, other = work.terms, work.baseline_terms
    for at, recipe in enumerate(work.recipes):
        _fill(own, recipe, work.rows, work.games)
        for place, total in enumerate(_sums(own.x, own.p)):
            work.sums[at][place] = total
        if at < len(work.partners) and work.partners[at] >= 0:
            _fill(other, work.baseline_recipes[work.partners[at]], work.baseline_rows, work.games)
            for place, total in enumerate(_cross(own.x, own.p, other.x, other.p)):
                work.cross[at][place] = total


def _fill(terms: Terms, recipe: Recipe, rows: Row[int], games: int) -> None:
    x, p, low, high, always = terms.x, terms.p, recipe.low, recipe.high, recipe.of_all_games
    for game in range(games):
        x[game] = p[game] = 0
    for column in range(recipe.column, recipe.column + recipe.width):
        values = rows[column * games :]
        if recipe.is_seat:
            for game in range(games):
                shared = -values[game] if values[game] < 0 else 0
                x[game] += (values[game] == low) | (shared >> low & 1)
                p[game] += 1
        elif recipe.is_rate:
            for game in range(games):
                x[game] += (values[game] >= low) & (values[game] <= high)
                p[game] += (values[game] != ABSENT) | always
        else:
            for game in range(games):
                x[game] += values[game] if values[game] != ABSENT else 0
                p[game] += values[game] != ABSENT


def _sums(x: Row[int], p: Row[int]) -> tuple[int, int, int, int, int]:
    sum_x = sum_p = sum_xx = sum_xp = sum_pp = largest = 0
    for game in range(len(x)):
        sum_x += x[game]
        sum_p += p[game]
        sum_xx += x[game] * x[game]
        sum_xp += x[game] * p[game]
        sum_pp += p[game] * p[game]
        largest |= abs(x[game])
    if float(largest) * largest * len(x) > _SAFE_SUM:
        raise OverflowError("a measure's values are too large to sum exactly")
    return sum_x, sum_p, sum_xx, sum_xp, sum_pp


def _cross(x: Row[int], p: Row[int], y: Row[int], q: Row[int]) -> tuple[int, int, int, int]:
    sum_xy = sum_xq = sum_py = sum_pq = 0
    for game in range(len(x)):
        sum_xy += x[game] * y[game]
        sum_xq += x[game] * q[game]
        sum_py += p[game] * y[game]
        sum_pq += p[game] * q[game]
    return sum_xy, sum_xq, sum_py, sum_pq


def count_lengths(
    outcomes: np.ndarray, turns: np.ndarray, counts: np.ndarray, firsts: np.ndarray
) -> None:
    """Fill `[outcome, turns]` with the number of such games, and the position of the first."""
    for game in range(len(turns) - 1, -1, -1):
        counts[outcomes[game], turns[game]] += 1
        firsts[outcomes[game], turns[game]] = game


class Counting(Record):
    games: int
    rows: Row[int] = table(np.int32)
    scratch: Row[int] = table(np.int32)
    """`BINS + 1` zeros."""
    columns: Row[int] = table(int)
    values: Row[int] = table(int)
    counts: Row[int] = table(int)


def count_values(work: Counting) -> int:
    """List each column's distinct values, in order, with their counts. Returns how many."""
    found, scratch = 0, work.scratch
    for column in range(len(work.rows) // work.games):
        values = work.rows[column * work.games : (column + 1) * work.games]
        lowest, highest = _extremes(values)
        if lowest > highest:
            continue
        first, last = _bin(lowest), _bin(highest)
        if max(highest, -lowest) < EXACT_BELOW:  # an absent value goes to a spare bin at the end
            for value in values:
                scratch[value + _HALF_THE_BINS if value != ABSENT else BINS] += 1
        else:
            for value in values:
                scratch[_bin(value) if value != ABSENT else BINS] += 1
        for place in range(first, last + 1):
            if scratch[place]:
                work.columns[found], work.values[found] = column, _value_of(place)
                work.counts[found], scratch[place] = scratch[place], 0
                found += 1
    return found


def _extremes(values: Row[int]) -> tuple[int, int]:
    lowest, highest = LARGEST_VALUE + 1, ABSENT
    for value in values:
        lowest = min(lowest, value if value != ABSENT else LARGEST_VALUE + 1)
        highest = max(highest, value)
    return lowest, highest


@inline
def _bin(value: int) -> int:
    size = abs(value)
    dropped = max(highest_bit(size) + 1 - _EXACT_BITS, 0)
    place = (size >> dropped) + dropped * _BINS_A_DOUBLING
    return _HALF_THE_BINS + (place if value >= 0 else -place)


def _value_of(place: int) -> int:
    distance = abs(place - _HALF_THE_BINS)
    dropped = max(distance // _BINS_A_DOUBLING - 1, 0)
    size = (distance - dropped * _BINS_A_DOUBLING) << dropped
    return size if place >= _HALF_THE_BINS else -size
