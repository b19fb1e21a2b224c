"""Keeps a job's main figures game by game, so that a later job can be paired with it.

They are kept in a temporary file, up to a limit, so memory stays flat.
"""

from __future__ import annotations

import contextlib
import dataclasses
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import IO, NamedTuple

import numpy as np

from balance.core.goal import Goal
from balance.engine.chunks import Chunk
from balance.engine.schema import OWN_MEASURES, Schema
from balance.running.tally import Tally, tally

_MOST_BYTES = 256 << 20
_FEWEST_GAMES = 5000
"""Of each scenario, which are kept whatever they take."""

_is_wanted = ContextVar("is_wanted", default=False)


@contextlib.contextmanager
def wanted() -> Iterator[None]:
    """Meanwhile the `Totals` of each command's last job have their games `kept`."""
    token = _is_wanted.set(True)
    try:
        yield
    finally:
        _is_wanted.reset(token)


def _main_part(schema: Schema, goal: str) -> tuple[Schema, list[int]]:
    """The schema of the outcome, the length, single headline figures and the goal; its columns."""
    of_goal = Goal.read(goal).measure.partition(".")[0] if goal else ""
    statistics = [
        each
        for each in schema.statistics
        if each.column < len(OWN_MEASURES)
        or (each.measure.headline and not each.label)
        or of_goal in (each.family, each.measure.name)
    ]
    used = {at for each in statistics for at in range(each.column, each.column + each.width)}
    places = sorted({*range(len(OWN_MEASURES)), *used})
    moved = [dataclasses.replace(each, column=places.index(each.column)) for each in statistics]
    return Schema(tuple(schema.columns[at] for at in places), tuple(moved), ()), places


class Spool:
    """One job's file. It goes when the last `Kept` that is in it does."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self.size = 0

    def append(self, rows: np.ndarray) -> int:
        if self._file is None:
            self._file = tempfile.TemporaryFile()
            weakref.finalize(self, _close, self._file)
        offset = self._file.seek(self.size)
        self._file.write(rows.tobytes())
        self._file.flush()
        self.size += rows.nbytes
        return offset

    def read(self, offset: int, shape: tuple[int, int]) -> np.ndarray:
        assert self._file
        rows = np.empty(shape, np.int32)
        self._file.seek(offset)
        self._file.readinto(rows)  # type: ignore[attr-defined]
        return rows


def _close(file: IO[bytes]) -> None:
    with contextlib.suppress(OSError):  # what a full disk would not take
        file.close()


def kept_for(schemas: Sequence[Schema], goal: str = "") -> list[Kept]:
    """One for each of a job's scenarios, if they are `wanted`."""
    if not _is_wanted.get():
        return []
    spool, parts = Spool(), {schema: _main_part(schema, goal) for schema in set(schemas)}
    return [Kept(*parts[schema], spool) for schema in schemas]


class Kept:
    """The first games of one scenario: all of them, if there was room."""

    def __init__(self, schema: Schema, columns: list[int], spool: Spool) -> None:
        self.schema, self._columns = schema, columns
        self.games = 0
        self._spool = spool
        self._pieces: list[tuple[int, int]] = []
        """Each chunk's place in the file, and its games."""

    def add(self, chunk: Chunk) -> None:
        has_room = self._spool.size < _MOST_BYTES or self.games < _FEWEST_GAMES
        if has_room and chunk.first == self.games:
            with contextlib.suppress(OSError):  # with the disk full, fewer games are paired
                self._pieces.append((self._spool.append(chunk.rows[self._columns]), chunk.games))
                self.games += chunk.games

    def rows(self) -> Iterator[np.ndarray]:
        for offset, games in self._pieces:
            yield self._spool.read(offset, (len(self._columns), games))


class Pair(NamedTuple):
    """The games that two jobs on one seed both kept."""

    before: Tally
    now: Tally
    """With its cross-products with `before`."""
    is_same: bool


def paired(before: Kept, now: Kept) -> Pair | None:
    """None if they have no game in common."""
    total, first = None, 0
    for old, new in zip(before.rows(), now.rows(), strict=False):
        games = min(old.shape[1], new.shape[1])
        earlier, later = Chunk(first, old[:, :games], {}), Chunk(first, new[:, :games], {})
        pair = Pair(
            tally(before.schema, earlier),
            tally(now.schema, later, (before.schema, earlier)),
            np.array_equal(earlier.rows, later.rows),
        )
        if total:
            is_same = total.is_same and pair.is_same
            pair = Pair(total.before + pair.before, total.now + pair.now, is_same)
        total, first = pair, first + games
    return total
