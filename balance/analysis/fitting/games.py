"""Real and simulated games, as arrays of the same columns. NaN is a blank."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balance.core.measures import ABSENT
from balance.engine.chunks import Chunk
from balance.engine.schema import OUTCOME, OUTCOMES, OWN_MEASURES, TURNS, Column, Schema
from balance.inputs.playtests import Playtests

MOST_GAMES = 20_000
"""Of one scenario, that a log is held against."""
FEWEST_ALIKE = 30
"""The simulated games that it takes to say what such a game is like."""


class Ending(NamedTuple):
    """What a logged game has in common with the simulated ones that it is held against."""

    seats: int
    won: bool | None


@dataclass(frozen=True, eq=False)
class Log:
    playtests: Playtests
    columns: Sequence[Column]
    """The game's own, for each of `values`."""

    @staticmethod
    def of(playtests: Playtests, schemas: Iterable[Schema]) -> Log:
        """The schemas are in rising order of table size, so that no option is missed."""
        known = {column.name: column for schema in schemas for column in schema.columns}
        return Log(playtests, [known[name] for name in playtests.values])

    @property
    def games(self) -> int:
        return len(self.playtests.seats)

    @functools.cached_property
    def values(self) -> np.ndarray:
        """`[game, column]`."""
        columns = list(self.playtests.values.values())
        return np.array(columns, float).reshape(len(columns), self.games).T

    @functools.cached_property
    def seconds(self) -> np.ndarray:
        return 60 * np.array(self.playtests.minutes, float)

    @functools.cached_property
    def endings(self) -> dict[Ending, np.ndarray]:
        """The positions of the games that ended each way."""
        found: dict[Ending, list[int]] = {}
        for at, each in enumerate(zip(self.playtests.seats, self.playtests.won, strict=True)):
            found.setdefault(Ending(*each), []).append(at)
        return {ending: np.array(places) for ending, places in found.items()}

    @property
    def wins(self) -> int:
        return sum(map(bool, self.playtests.won))

    @functools.cached_property
    def outcomes(self) -> dict[int, int]:
        """For each table size, the games of which it is known whether they were won."""
        counts: dict[int, int] = {}
        for ending, places in self.endings.items():
            if ending.won is not None:
                counts[ending.seats] = counts.get(ending.seats, 0) + len(places)
        return counts


@dataclass(frozen=True, eq=False)
class Sample:
    """Simulated games of one table size. Timeouts are counted, but have no row."""

    games: int
    won: np.ndarray
    turns: np.ndarray
    values: np.ndarray
    """`[game, column]`, in the log's columns."""

    @staticmethod
    def of(schema: Schema, chunk: Chunk, names: Sequence[str]) -> Sample:
        outcomes = chunk.rows[OWN_MEASURES.index(OUTCOME)]
        ended = outcomes != OUTCOMES.index("timeout")
        places = {column.name: at for at, column in enumerate(schema.columns)}
        values = np.full((int(ended.sum()), len(names)), np.nan, np.float32)
        for at, name in enumerate(names):
            if name in places:
                column = chunk.rows[places[name]][ended]
                values[:, at] = np.where(column == ABSENT, np.nan, column)
        won = outcomes[ended] == OUTCOMES.index("win")
        return Sample(chunk.games, won, chunk.rows[OWN_MEASURES.index(TURNS)][ended], values)

    @staticmethod
    def joined(parts: Sequence[Sample]) -> Sample:
        arrays = zip(*((each.won, each.turns, each.values) for each in parts), strict=True)
        return Sample(sum(each.games for each in parts), *map(np.concatenate, arrays))

    def that(self, won: bool | None) -> Sample:
        """Those with this outcome; with None, all that ended."""
        return self.some(slice(None) if won is None else self.won == won)

    def some(self, chosen: slice | np.ndarray) -> Sample:
        won = self.won[chosen]
        return Sample(len(won), won, self.turns[chosen], self.values[chosen])


Samples = Mapping[int, Sample]
"""One candidate's, by table size."""


class Field:
    """The games of all the candidates."""

    def __init__(self, candidates: Sequence[Samples]) -> None:
        self.candidates = candidates
        self.everyone = {
            seats: Sample.joined([each[seats] for each in candidates]) for seats in candidates[0]
        }

    def alike(self, candidate: int, ending: Ending) -> Sample | None:
        """Its games that ended so. If it has too few, the others' stand in; they may lack them."""
        found = self.candidates[candidate][ending.seats].that(ending.won)
        if found.games < FEWEST_ALIKE:
            found = self.everyone[ending.seats].that(ending.won)
            found = found.some(slice(None, None, 1 + found.games // MOST_GAMES))
        return found if found.games >= FEWEST_ALIKE else None


def means_of(values: np.ndarray, otherwise: float = np.nan) -> np.ndarray:
    """Of each column's values that are present."""
    counts = (~np.isnan(values)).sum(0)
    return np.where(counts, np.nansum(values, 0, float) / np.maximum(counts, 1), otherwise)
