"""The course of each game, as its forecast tells it, and the figures that follow from that."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np

from balance.core.measures import ABSENT, LARGEST_VALUE, Chance, Number, Share
from balance.learning.forecast.outcomes import LOST, TIMED_OUT

SETTLED = 0.9
_LEAST_LEAD = 0.02
"""With less over the next outcome there is no favourite, as a forecast is not that exact."""
_SLACK = 0.005
"""So that a chance of just 25% is seldom taken for one under that."""
FAN_STEPS, BINS, FINE = 10, 10, 1000
"""A fan has a point at each tenth of a game, calibration goes by tenths, and sums by 1,000ths."""

COMEBACK = Chance("comeback_rate", "Winners who came back", optional=True)
LEAD_CHANGES = Number("lead_changes", "Changes of lead", optional=True)
DECIDED = Number("decided_share", "Share of a game gone when decided", optional=True, decimals=3)
FOREGONE = Share("foregone_share", "Played after it is decided")
COLUMNS = (COMEBACK, LEAD_CHANGES, DECIDED, FOREGONE)
OURS = "forecast_"
"""Goes before one of their names, if an author has given that to a measure."""
FAN, CALIBRATION, MISS, DEAL = (f"forecast's {each}" for each in ("fan", "bins", "miss", "deal"))
"""Sums among a tally's `cells`, where no measure can have these names."""


def comeback_line(parties: int) -> float:
    """Half an equal share, and never more than a quarter."""
    return 1 / (2 * max(parties, 2))


@dataclass(frozen=True, eq=False)
class Courses:
    """Of some games. A *step* is the start of one turn."""

    games: np.ndarray
    """For each step, from 0."""
    chances: np.ndarray
    """`[step, outcome]`"""
    wins: np.ndarray
    """`[step, party]`: its chance of being among the winners."""
    outcomes: np.ndarray
    """Of each game."""
    places: np.ndarray
    """The same, as columns of `chances`."""
    has_won: np.ndarray
    """`[game, party]`"""

    @functools.cached_property
    def lengths(self) -> np.ndarray:
        return np.bincount(self.games, minlength=len(self.outcomes))

    @functools.cached_property
    def starts(self) -> np.ndarray:
        """Each game's first step."""
        return np.cumsum(self.lengths) - self.lengths

    @functools.cached_property
    def is_whole(self) -> np.ndarray:
        """Whether each game had a turn, and an end."""
        return (self.outcomes != TIMED_OUT) & (self.lengths > 0)

    @functools.cached_property
    def own(self) -> np.ndarray:
        """At each step, the chance of the outcome that came."""
        return self.chances[np.arange(len(self.games)), self.places[self.games]]

    @functools.cached_property
    def open_turns(self) -> np.ndarray:
        """Of each game, those before its outcome passed `SETTLED` for good."""
        found, steps = np.zeros_like(self.lengths), np.flatnonzero(self.own <= SETTLED)
        np.maximum.at(found, self.games[steps], steps - self.starts[self.games[steps]] + 1)
        return found

    @functools.cached_property
    def lead_changes(self) -> np.ndarray:
        second, first = np.sort(self.chances, axis=1)[:, -2:].T
        steps = np.flatnonzero(first - second > _LEAST_LEAD)
        games, favourites = self.games[steps], self.chances[steps].argmax(axis=1)
        is_change = (games[1:] == games[:-1]) & (favourites[1:] != favourites[:-1])
        return np.bincount(games[1:][is_change], minlength=len(self.outcomes))

    @functools.cached_property
    def came_back(self) -> np.ndarray:
        is_low = self.wins < comeback_line(self.wins.shape[1]) - _SLACK
        steps = (is_low & self.has_won[self.games]).any(axis=1)
        return np.bincount(self.games[steps], minlength=len(self.outcomes)) > 0

    def rows(self) -> list[np.ndarray]:
        """For `COLUMNS`."""
        gone = self.open_turns / self.lengths.clip(1)
        figures = [
            np.where(self.has_won.any(axis=1), self.came_back, ABSENT),
            self.lead_changes.clip(0, LARGEST_VALUE),
            np.rint(gone * 10**DECIDED.decimals),
            np.rint((1 - gone) * 10**FOREGONE.decimals),
        ]
        return [np.where(self.is_whole, each, ABSENT) for each in figures]

    def fan(self) -> np.ndarray:
        """`[won or lost, tenth of the game, chance in hundredths]`: how many were there."""
        is_lost = (self.outcomes >= LOST)[:, None] & ~self.has_won
        counts = np.zeros((2, FAN_STEPS + 1, 101), np.int64)
        for side, among in enumerate((self.has_won, is_lost)):
            games, parties = np.nonzero(among & self.is_whole[:, None])
            for tenth in range(FAN_STEPS + 1):
                lengths = self.lengths[games]
                steps = self.starts[games] + np.minimum(tenth * lengths // FAN_STEPS, lengths - 1)
                found = np.rint(100 * self.wins[steps, parties]).astype(int)
                counts[side, tenth] = np.bincount(found, minlength=101)
        return counts

    def calibration(self) -> np.ndarray:
        """`[bin, sum]`: guesses, their total, those that came true, and each game's error squared.

        The total is in `FINE` parts, and so are the squares.
        """
        said, came = np.rint(FINE * self.wins).astype(np.int64), self.has_won[self.games]
        cells = (self.games[:, None] * BINS + (said * BINS // FINE).clip(0, BINS - 1)).ravel()
        count, total, true = (
            np.bincount(cells, each, len(self.outcomes) * BINS).reshape(-1, BINS)
            for each in (None, said.ravel(), came.ravel())
        )
        squares = np.rint((FINE * true - total) ** 2 / FINE)
        return np.array([each.sum(axis=0) for each in (count, total, true, squares)], np.int64).T

    def miss(self, turns: np.ndarray, has_won_again: np.ndarray) -> np.ndarray:
        """How far it is from the true chance, squared, given games that forked after `turns`.

        The two endings of one position err alike only as far as the guess was wrong.
        """
        games = np.flatnonzero(turns < self.lengths)
        said = self.wins[self.starts[games] + turns[games]]
        return moments(((self.has_won[games] - said) * (has_won_again[games] - said)).mean(axis=1))


def moments(values: np.ndarray) -> np.ndarray:
    """Their count, their sum in millionths and that of their squares, each rounded by itself."""
    sums = [np.rint(FINE**2 * each).sum() for each in (values, values * values)]
    return np.array([len(values), *sums], np.int64)
