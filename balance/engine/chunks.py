"""A range of games, played."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True)
class Chunk:
    first: int
    rows: np.ndarray
    """int32, `[column, game]`, in the order of the scenario's schema; `ABSENT` where absent."""
    cells: dict[str, np.ndarray]
    """For each `Cells` measure, its counts as `[board, cell]`."""
    decisions: int = 0
    slips: Mapping[str, int] = field(default_factory=dict)
    """Each warning about the author's code, as a sentence, with the games in which it arose."""
    busy_seconds: float = 0.0
    order: np.ndarray | None = None
    """`[seat, game]`: its place in the order of first turns, from 0. None if that is its seat's."""

    @property
    def games(self) -> int:
        return self.rows.shape[1]

    def with_rows(self, added: Sequence[np.ndarray]) -> Chunk:
        """Each is one row, or several."""
        if not added:
            return self
        return replace(self, rows=np.vstack([self.rows, *added], dtype=np.int32, casting="unsafe"))
