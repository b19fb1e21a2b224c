"""How an observer is let in to a scenario's games. With none, the loop is as it would be anyway.

One stands in at a decision through its `Slot`, and is called before each turn through the match.
"""

from __future__ import annotations

import abc
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from balance.engine.chunks import Chunk
from balance.engine.guides import Asked, Binders
from balance.engine.loop import Run
from balance.engine.scenario import Observer, Scenario


class Table(NamedTuple):
    """One thread's memory, wired and ready to play."""

    run: Run
    match: Any
    asked: Sequence[Asked]


Attach = Callable[[Table], None]
"""Wires an observer into a table."""
Play = Callable[[Attach], Chunk]
"""Plays the range of games on a new table."""


class Seen(NamedTuple):
    chunk: Chunk
    """The scenario's own games, with any sums of the observer's among its `cells`."""
    rows: list[np.ndarray]
    """The columns that it laid out."""


class Watching(Observer):
    @abc.abstractmethod
    def watcher(self, scenario: Scenario, binders: Binders) -> Callable[[Play, range], Seen]:
        """It is made once for a scenario, and must be safe to share among threads."""
