"""Turns the results of training games into what the network is taught to want."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from balance.core.goal import Goal
from balance.core.measures import Stage
from balance.engine.goal_values import Figure
from balance.learning.payoffs import Payoffs, signs_of_progress

_KEPT = 0.9
"""Of a running mean, at each batch."""
_RARE, _NEVER = 0.02, 0.002
"""Shares of games that somebody wins."""
_MOST_FOR_PROGRESS = 0.3
_TIME_TO_TRY = 0.6
"""The share of training in which each sign of progress has its turn."""


class Rewards:
    """Payoffs, with something for getting far, on a scale that has a spread of 1.

    Getting far is never worth more than the best win rate so far, so a way of playing that gives
    up on winning cannot come out ahead; and it is worth nothing by the end.
    """

    def __init__(self, payoffs: Payoffs) -> None:
        self._payoffs, scenario = payoffs, payoffs.scenario
        self._signs = [] if payoffs.aim else signs_of_progress(scenario)
        self._has_stages = any(isinstance(each, Stage) for each in scenario.game.measures)
        self._sign: Goal | None = None
        self._ends = (np.inf, -np.inf)
        self._decided = self._most_decided = self._mean = self._spread = self._weight = 0.0
        self._first_decided: float | None = None
        self.tried: list[str] = []
        """The signs of progress that were used."""

    def of(self, batch: Sequence[np.ndarray], done: float) -> list[np.ndarray]:
        """`[seat, game]` for each chunk of rows. `done` is the share of training gone."""
        rows = np.hstack(batch)
        self._weight += (1 - _KEPT) * (1 - self._weight)
        pace = (1 - _KEPT) / self._weight
        decided = float(self._payoffs.is_decided(rows).mean())
        if self._first_decided is None:
            self._first_decided = decided
        self._decided += pace * (decided - self._decided)
        self._most_decided = max(self._most_decided, self._decided)
        values = self._payoffs.of(rows)
        if worth := self._worth_of_progress(done):
            values += (1 - values) * worth * self._progress(rows, done)
        self._mean += pace * (values.mean() - self._mean)
        spread = float(np.sqrt(np.mean((values - self._mean) ** 2)))
        self._spread += pace * (spread - self._spread)
        values = (values - self._mean) / (max(self._spread, spread / 2) or 1.0)
        return np.split(values, np.cumsum([each.shape[1] for each in batch[:-1]]), axis=1)

    def _worth_of_progress(self, done: float) -> float:
        is_rare = (self._first_decided or 0.0) < _RARE
        is_race = self._has_stages and not self._payoffs.scenario.game.competitive
        if not (self._signs and (is_rare or is_race)):
            return 0.0
        if self._most_decided < _NEVER:
            return _NEVER
        return min(self._most_decided, _MOST_FOR_PROGRESS) * min(max(3 - 4 * done, 0.0), 1.0)

    def _progress(self, rows: np.ndarray, done: float) -> np.ndarray:
        """From 0 to 1, between the least and the most that has been seen."""
        if self._sign is None or self._most_decided < _NEVER:
            turn = int(done / _TIME_TO_TRY * len(self._signs))
            sign = self._signs[turn if turn < len(self._signs) else 0]
            if sign != self._sign:
                self._sign, self._ends = sign, (np.inf, -np.inf)
            if str(sign) not in self.tried:
                self.tried.append(str(sign))
        values = Figure(self._payoffs.scenario, self._sign).of(rows)
        known = values[~np.isnan(values)]
        least, most = self._ends = (
            known.min(initial=self._ends[0]),
            known.max(initial=self._ends[1]),
        )
        if not least < most:
            return np.zeros_like(values)
        return np.nan_to_num((values - least) / (most - least))
