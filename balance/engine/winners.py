"""Who won each game of a chunk, from its `winner` column.

That holds a seat from 0, or `ABSENT`. For a win that is shared it is negative: minus the sum of
two to the power of each winner's seat.
"""

import numpy as np

from balance.core.measures import ABSENT

BY_SCORE = -1
"""Stands in the column until the scores have been ranked. No shared win has a single bit."""


def masks(winner: np.ndarray) -> np.ndarray:
    """A bit for each seat that won."""
    alone = np.left_shift(1, winner.clip(0))
    return np.where(winner >= 0, alone, np.where(winner == ABSENT, 0, -winner))


def won(winner: np.ndarray, seats: int) -> np.ndarray:
    """`[seat, game]`"""
    return (masks(winner) >> np.arange(seats)[:, None] & 1).astype(bool)


def column_of(has_won: np.ndarray) -> np.ndarray:
    """The inverse of `won`."""
    count, mask = has_won.sum(axis=0), (1 << np.arange(len(has_won))) @ has_won
    return np.select([count == 0, count == 1], [ABSENT, has_won.argmax(axis=0)], -mask)


def is_shared(winner: np.ndarray) -> np.ndarray:
    return (winner < 0) & (winner != ABSENT)


def seats_in(mask: int) -> list[int]:
    return [seat for seat in range(mask.bit_length()) if mask >> seat & 1]
