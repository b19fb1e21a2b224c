"""A tally: all that is kept of any number of games. Tallies add up exactly, in any order."""

from __future__ import annotations

import functools
import weakref
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from balance.core.measures import ABSENT
from balance.engine.chunks import Chunk
from balance.engine.schema import (
    OUTCOME,
    OUTCOMES,
    OWN_MEASURES,
    ROUNDS,
    TURNS,
    WINNER,
    Schema,
    training_of,
)
from balance.native import compiled
from balance.native.rows import Row
from balance.running import reducing, standings
from balance.running.reducing import CROSS, SUMS, Counting, Recipe, Summing, Terms

_add_up, _count_values = compiled(reducing.add_up), compiled(reducing.count_values)
_count_lengths = compiled(reducing.count_lengths)
_OUTCOME, _TURNS = OWN_MEASURES.index(OUTCOME), OWN_MEASURES.index(TURNS)
_LENGTHS = (_TURNS, OWN_MEASURES.index(ROUNDS))
_TIMEOUT = OUTCOMES.index("timeout")
_VALUE_BITS = 32
_VALUE_OFFSET = 1 << (_VALUE_BITS - 1)


@dataclass(frozen=True, eq=False)
class Histograms:
    """Counts of whole numbers in several groups, stored sparsely."""

    keys: np.ndarray
    """Group and value in one number, ascending."""
    counts: np.ndarray

    @staticmethod
    def key(groups: Any, values: Any) -> Any:
        return (np.asarray(groups, np.int64) << _VALUE_BITS) + values + _VALUE_OFFSET

    def span(self, group: int) -> slice:
        return slice(*np.searchsorted(self.keys, [group << _VALUE_BITS, group + 1 << _VALUE_BITS]))

    def of(self, group: int) -> tuple[np.ndarray, np.ndarray]:
        """One group's values, ascending, and their counts."""
        span = self.span(group)
        return self.keys[span] - self.key(group, 0), self.counts[span]

    def merge(self, other: Histograms, combine: np.ufunc = np.add) -> Histograms:
        if not len(other.keys):
            return self
        places = self.keys.searchsorted(other.keys)
        if len(self.keys) and (self.keys.take(places, mode="clip") == other.keys).all():
            counts = self.counts.copy()  # as nearly always: it brings no new value
            counts[places] = combine(counts[places], other.counts)
            return Histograms(self.keys, counts)
        keys = np.concatenate([self.keys, other.keys])
        order = np.argsort(keys, kind="stable")
        keys, counts = keys[order], np.concatenate([self.counts, other.counts])[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        return Histograms(keys[starts], combine.reduceat(counts, starts))


NO_COUNTS = Histograms(*np.zeros((2, 0), np.int64))


@dataclass(frozen=True, eq=False)
class Tally:
    games: int
    sums: np.ndarray
    """`[statistic, SUMS]`, in the schema's order."""
    cross: np.ndarray
    """`[statistic, CROSS]`, against the baseline; zeros with none."""
    values: Histograms
    """Grouped by column. Here and in the sums, a timeout has no turns or rounds."""
    lengths: Histograms
    """Games by their turns, grouped by outcome."""
    examples: Histograms
    """For each key of `lengths`, the index of the first such game in place of a count."""
    cells: dict[str, np.ndarray]
    decisions: int
    slips: Mapping[str, int] = field(default_factory=dict)
    """Each warning about the author's code, with the games in which it arose."""
    unwatched: int = 0
    """Games that were saved by a release that did not look for slips."""
    standings: Histograms = NO_COUNTS
    """See `standings`. Release 6875a45 saved none, so they may be of fewer games."""
    trainings: Mapping[int, Tally] = field(default_factory=dict)
    """If several trained players share the games, each one's own."""

    def __add__(self, other: Tally) -> Tally:
        shared = self.trainings.keys() & other.trainings.keys()
        both = {each: self.trainings[each] + other.trainings[each] for each in shared}
        return Tally(
            self.games + other.games,
            _exact_sum(self.sums, other.sums),
            _exact_sum(self.cross, other.cross),
            self.values.merge(other.values),
            self.lengths.merge(other.lengths),
            self.examples.merge(other.examples, np.minimum),
            {name: counts + other.cells[name] for name, counts in self.cells.items()},
            self.decisions + other.decisions,
            Counter(self.slips) + Counter(other.slips),
            self.unwatched + other.unwatched,
            self.standings.merge(other.standings),
            {**self.trainings, **other.trainings, **both},
        )

    def agrees_with(self, other: Tally) -> bool:
        """Whether both could be of the same games."""
        return all(map(np.array_equal, self._essentials(), other._essentials()))

    def _essentials(self) -> list[np.ndarray]:
        """Without the histograms of length, in which release 6875a45 counted timeouts."""
        others = ~np.isin(self.values.keys >> _VALUE_BITS, _LENGTHS)
        values, lengths = self.values, self.lengths
        return [values.keys[others], values.counts[others], lengths.keys, lengths.counts]

    @property
    def has_timeouts(self) -> bool:
        return bool(len(self.lengths.of(_TIMEOUT)[0]))


@dataclass(frozen=True)
class Failure:
    """Takes the place of a scenario's tally, for good, once one of its games has failed."""

    index: int
    """Of that game."""
    reason: str


def _exact_sum(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Machine integers while they are safe, and Python's own after that."""
    if max(abs(first).max(), abs(second).max()) >= 1 << 62:
        first = first.astype(object)
    return first + second


_by_schema: weakref.WeakKeyDictionary[Schema, Row[Recipe]] = weakref.WeakKeyDictionary()
"""Weak, as a schema may hold a user's function, and with it all the data of its file."""


def _recipes(schema: Schema) -> Row[Recipe]:
    if schema not in _by_schema:
        parts = tuple(
            (s.column, s.width, s.between, s.of_all_games, s.measure is WINNER)
            for s in schema.statistics
        )
        _by_schema[schema] = _packed(parts)
    return _by_schema[schema]


@functools.lru_cache(maxsize=256)
def _packed(statistics: tuple[tuple[Any, ...], ...]) -> Row[Recipe]:
    """Kept apart from `_recipes`, as the thousands of scenarios of a sweep share a few of these."""
    recipes = Row.zeros(Recipe, len(statistics))
    for recipe, (column, width, between, of_all_games, is_seat) in zip(
        recipes, statistics, strict=True
    ):
        recipe.column, recipe.width, recipe.is_seat = column, width, is_seat
        recipe.is_rate, recipe.of_all_games = between is not None, of_all_games
        recipe.low, recipe.high = between or (0, 0)
    return recipes


def prepare_to_tally() -> None:
    """Compile or load the reducing loops, so that this is not timed as playing."""
    _add_up(Summing())
    _count_values(Counting(games=1))
    _lengths(*np.zeros((2, 1), np.int32))


def tally(schema: Schema, chunk: Chunk, baseline: tuple[Schema, Chunk] | None = None) -> Tally:
    """Reduce a chunk of at least one game; `baseline` is the same range under other settings."""
    whole = _of_all(schema, chunk, baseline)
    if schema.trainings == 1:
        return whole
    owners = training_of(chunk.first + np.arange(chunk.games), schema.trainings)
    trainings = {}
    for training in np.unique(owners).tolist():
        is_own = owners == training
        order = None if chunk.order is None else chunk.order[:, is_own]
        trainings[training] = _of_all(schema, Chunk(0, chunk.rows[:, is_own], {}, order=order))
    return replace(whole, trainings=trainings)


def _of_all(schema: Schema, chunk: Chunk, baseline: tuple[Schema, Chunk] | None = None) -> Tally:
    rows = np.ascontiguousarray(chunk.rows)
    keys, firsts, counts = _lengths(rows[_OUTCOME], rows[_TURNS])
    rows = _with_true_lengths(rows)
    return Tally(
        chunk.games,
        *_sums(schema, rows, baseline),
        _histograms(rows),
        Histograms(keys, counts),
        Histograms(keys, firsts + chunk.first),
        {name: counts.copy() for name, counts in chunk.cells.items()},
        chunk.decisions,
        dict(chunk.slips),
        standings=_standings(schema, chunk),
    )


def _standings(schema: Schema, chunk: Chunk) -> Histograms:
    keys, counts = [NO_COUNTS.keys], [NO_COUNTS.counts]
    for group, by_value in standings.counted(schema, chunk):
        values = np.flatnonzero(by_value)
        keys.append(Histograms.key(group, values))
        counts.append(by_value[values])
    return Histograms(np.concatenate(keys), np.concatenate(counts))


def _with_true_lengths(rows: np.ndarray) -> np.ndarray:
    """A game that was cut off has no length."""
    timeouts = np.flatnonzero(rows[_OUTCOME] == _TIMEOUT)
    if len(timeouts):
        rows = rows.copy()
        for column in _LENGTHS:
            rows[column, timeouts] = ABSENT
    return np.ascontiguousarray(rows)


def _lengths(outcomes: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, ...]:
    counts, firsts = np.zeros((2, len(OUTCOMES), int(turns.max()) + 1), np.int64)
    _count_lengths(outcomes, turns, counts, firsts)
    found = counts.nonzero()
    return Histograms.key(*found), firsts[found], counts[found]


def _sums(
    schema: Schema, rows: np.ndarray, baseline: tuple[Schema, Chunk] | None
) -> tuple[np.ndarray, np.ndarray]:
    def terms() -> Terms:
        return Terms(x=np.empty(games, np.int32), p=np.empty(games, np.int32))

    games, count = rows.shape[1], len(schema.statistics)
    sums, cross = np.zeros((count, len(SUMS)), np.int64), np.zeros((count, len(CROSS)), np.int64)
    work: Any = Summing(games=games, rows=rows.reshape(-1), recipes=_recipes(schema), terms=terms())
    work.sums, work.cross = sums, cross
    if baseline:
        other_schema, other = baseline
        partners = [other_schema.positions.get(each.name, -1) for each in schema.statistics]
        work.partners, work.baseline_terms = np.array(partners, np.int64), terms()
        work.baseline_rows = _with_true_lengths(other.rows[:, :games]).reshape(-1)
        work.baseline_recipes = _recipes(other_schema)
    _add_up(work)
    return sums, cross


def _histograms(rows: np.ndarray) -> Histograms:
    columns, values, counts = (np.empty(rows.size, np.int64) for _ in range(3))
    scratch = np.zeros(reducing.BINS + 1, np.int32)
    given = {"games": rows.shape[1], "rows": rows.reshape(-1), "scratch": scratch}
    found = _count_values(Counting(**given, columns=columns, values=values, counts=counts))
    return Histograms(Histograms.key(columns[:found], values[:found]), counts[:found].copy())
