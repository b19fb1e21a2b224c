"""Plays the many short runs of a training, side by side, with the same result on any threads."""

from __future__ import annotations

import concurrent.futures
import contextvars
import functools
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from balance import progress
from balance.core.strategy import Player
from balance.engine import lineups
from balance.engine.builds import has_rivals
from balance.engine.playing import Engine, GameFailed
from balance.engine.rotation import seatings
from balance.engine.scenario import Scenario
from balance.errors import RunError
from balance.learning.payoffs import Payoffs

T = TypeVar("T")
_TICK_SECONDS = 0.1
_MOST_TABLES = 400
_MOST_LINE_UPS = 24
_PARTS, _DEALS_OF_A_PART = 4, 500


class Bout(NamedTuple):
    players: tuple[Player, ...]
    games: range
    version: int = 0
    """Which line-up of characters, counted round and round."""


class Arena:
    """Open for one training or search."""

    def __init__(self, scenario: Scenario, aim: str, threads: int, compile: bool) -> None:
        self.scenario, self._compile = scenario.alone, compile
        self.payoffs = Payoffs(self.scenario, aim)
        self.has_rivals = has_rivals(scenario)
        self.seatings = seatings(scenario) if self.has_rivals else []
        line_ups = lineups.declared_by(scenario.game)
        self.versions = line_ups.scenarios(scenario) if line_ups else [self.scenario]
        self._pool = concurrent.futures.ThreadPoolExecutor(threads if compile else 1, "balance")
        self._stop = np.zeros(1, bool)
        self._bound: dict[Any, Any] = {}
        self._tables: dict[Hashable, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop[0] = True
        self._pool.shutdown(wait=False, cancel_futures=True)

    def play(self, seed: int, bouts: Sequence[Bout]) -> list[np.ndarray]:
        """The rows of each."""
        stop, tables = self._stop, self._tables_for(bouts)

        def rows(table: Any, games: range) -> np.ndarray:
            try:
                return table(seed, games, stop).rows
            except GameFailed as failure:
                raise self._explained(failure) from failure.__cause__

        games = (bout.games for bout in bouts)
        return self.each([functools.partial(rows, *e) for e in zip(tables, games, strict=True)])

    def _explained(self, failure: GameFailed) -> RunError:
        """No command can replay a game of training."""
        what = str(failure).replace(f", in game {failure.index} of seed {failure.seed}", "")
        return RunError(
            f"{what}\nThat was in training, which tries odd lines of play. To find such a game, "
            f"simulate with --strategy {self.scenario.game.default().name}:mistakes=0.3"
        )

    def each(self, works: Sequence[Callable[[], T]]) -> list[T]:
        """Do them off this thread, where machine code would hold up Ctrl-C."""
        futures = [self._pool.submit(contextvars.copy_context().run, work) for work in works]
        try:
            while concurrent.futures.wait(futures, _TICK_SECONDS).not_done:
                progress.checkpoint()
        except BaseException:
            self._stop[0] = True
            self._stop, self._tables = np.zeros(1, bool), {}  # they may still be in use
            raise
        return [each.result() for each in futures]

    def facing(self, player: Player, rival: Player, seating: int) -> tuple[Player, ...]:
        return tuple(player if own else rival for own in self.seatings[seating])

    def results(self, player: Player, rival: Player | None, seed: int, deals: int) -> np.ndarray:
        """Its mean payoff on each deal: with no rival in every seat, or else over the seatings."""
        parts = min(deals // _DEALS_OF_A_PART + 1, _PARTS)
        parts = min(max(parts, min(len(self.versions), _MOST_LINE_UPS)), deals)
        ranges = [range(at * deals // parts, (at + 1) * deals // parts) for at in range(parts)]
        versions = [at * len(self.versions) // parts for at in range(parts)]
        tables: list[tuple[Player, ...]] = [(player,)]
        if rival:
            tables = [self.facing(player, rival, at) for at in range(len(self.seatings))]
        bouts = [Bout(each, ranges[at], versions[at]) for each in tables for at in range(parts)]
        payoffs = self.payoffs.of(np.hstack(self.play(seed, bouts)))
        by_table = payoffs.reshape(len(payoffs), len(tables), deals)
        if not rival:
            return by_table.mean(axis=(0, 1))
        own = by_table[np.array(self.seatings).T].mean(axis=0)
        return own if self.payoffs.aim else own * len(self.scenario.parties) / 2

    def _tables_for(self, bouts: Sequence[Bout]) -> list[Any]:
        """Bouts that are alike each get their own, as they are played at once."""
        if len(self._tables) > _MOST_TABLES:
            self._tables.clear()
        found, used = [], Counter[Hashable]()
        for bout in bouts:
            version = bout.version % len(self.versions)
            key = version, tuple((each.strategy, each.label) for each in bout.players)
            if key not in self._tables:
                seated = replace(self.versions[version], players=bout.players)
                engine = Engine(seated, compile_users=self._compile, bound=self._bound)
                self._tables[key] = engine, []
            engine, tables = self._tables[key]
            if used[key] == len(tables):
                tables.append(engine.table())
            found.append(tables[used[key]])
            used[key] += 1
        return found
