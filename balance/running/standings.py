"""What a competitive game's tally counts beside its sums: who won with whom, and after whom.

They are histograms of their own, so that a run which was saved without them has the same columns.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from balance.core.measures import Chance
from balance.engine import winners
from balance.engine.chunks import Chunk
from balance.engine.schema import WINNER_ROW, Schema

SHARED, BY_ORDER, STARTERS, FIRST_MATCHUPS = range(4)
"""The groups. They count shared wins by their seats' bits; all games by the bits of the winners'
places in the turn order; all games by the seat that began; and, from the last on, for a measure by
its first column, the games in which position `a` had 1 and `b` had 0, as `a * MOST_CHARACTERS + b`.
"""
MOST_CHARACTERS = 128


def counted(schema: Schema, chunk: Chunk) -> Iterator[tuple[int, np.ndarray]]:
    """Each group, in order, with a count for each value from 0."""
    if not schema.rival_seats:
        return
    winner = chunk.rows[WINNER_ROW]
    masks = winners.masks(winner)
    yield SHARED, np.bincount(masks[winners.is_shared(winner)])
    if chunk.order is None:
        yield BY_ORDER, np.bincount(masks)
        yield STARTERS, np.array([chunk.games])
    else:
        has_won = winners.won(winner, schema.rival_seats).astype(np.int64)
        yield BY_ORDER, np.bincount((has_won << chunk.order).sum(axis=0))
        yield STARTERS, np.bincount(chunk.order.argmin(axis=0))
    for places in may_be_characters(schema).values():
        results, beats = chunk.rows[places], np.zeros((len(places), MOST_CHARACTERS), np.int64)
        won, lost = ((results == value).astype(np.float32) for value in (1, 0))
        beats[:, : len(places)] = won @ lost.T
        yield FIRST_MATCHUPS + places[0], beats.reshape(-1)


def may_be_characters(schema: Schema) -> dict[str, list[int]]:
    """The columns of each measure that could hold whether each character won."""
    found: dict[str, list[int]] = {}
    for at, column in enumerate(schema.columns):
        measure = column.measure
        if isinstance(measure, Chance) and measure.optional and measure.axis not in (None, "seat"):
            found.setdefault(measure.name, []).append(at)
    return {name: places for name, places in found.items() if 1 < len(places) <= MOST_CHARACTERS}
