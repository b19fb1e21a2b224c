"""How likely a log is under one candidate, and whether it is a log that the candidate would play.

A log is reduced to its wins, and to sums of scores for its other columns, each game's being taken
from the average of the simulated games that ended as it did. The sums are weighed by their
covariance, so what two columns both say counts once. Their likelihood is a normal one (Wood's
synthetic likelihood), but the test does not rest on that: it draws logs from the candidate's games.
Minutes are not evidence here, since any strategy could take any time over a turn.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from balance.analysis.estimates import CONFIDENCE
from balance.analysis.fitting.games import FEWEST_ALIKE, Field, Log, means_of

_LOGS_DRAWN = 1999
_MOST_DRAWN = 100
"""The sum of more games than this is so near to normal that it is scaled up from this many."""
_SLACK = 0.002
"""Added to the variance of each score, so that one slip in a log cannot outweigh all the rest."""


class Evidence(NamedTuple):
    likelihood: float
    """Its logarithm, up to a constant that all candidates share."""
    chance: float
    """The share of the candidate's own logs that are at least as far from its average."""

    @property
    def is_plausible(self) -> bool:
        return self.chance > 1 - CONFIDENCE + 1e-9


class _Part(NamedTuple):
    likelihood: float
    distance: float
    drawn: np.ndarray
    """The distances of the logs that were drawn."""


class Scales:
    """Turns values into scores from 0 to 1, in the same way for every candidate.

    A number has two: its rank among all the simulated games, and how far that is from the middle.
    A category has one for each option.
    """

    def __init__(self, log: Log, field: Field) -> None:
        self._columns = log.columns
        self._sorted = {
            seats: [np.sort(column[~np.isnan(column)]) for column in sample.values.T]
            for seats, sample in field.everyone.items()
        }

    def scores(self, seats: int, values: np.ndarray) -> np.ndarray:
        scores = []
        for column, known, own in zip(self._columns, self._sorted[seats], values.T, strict=True):
            if column.options:
                new = [own == option for option in range(len(column.options))]
            else:
                own = own.astype(known.dtype)
                places = known.searchsorted(own, "left") + known.searchsorted(own, "right")
                rank = places / max(2 * len(known), 1)
                new = [rank, (2 * rank - 1) ** 2]
            scores += [np.where(np.isnan(own), np.nan, each) for each in new]
        return np.array(scores).reshape(len(scores), len(values)).T


def weigh(log: Log, field: Field, scales: Scales, candidate: int, seed: int) -> Evidence:
    """Candidates that play the same games get the same answer."""
    samples = field.candidates[candidate].values()
    if any(2 * len(each.won) < min(2 * FEWEST_ALIKE, each.games) for each in samples):
        return Evidence(-math.inf, 0.0)  # it hardly ever finishes a game
    random = np.random.default_rng(seed)
    wins = _wins(log, field, candidate, random)
    rest = _columns(log, field, scales, candidate, random)
    as_far = int((wins.drawn + rest.drawn >= wins.distance + rest.distance - 1e-9).sum())
    return Evidence(float(wins.likelihood + rest.likelihood), (1 + as_far) / (1 + _LOGS_DRAWN))


def _wins(log: Log, field: Field, candidate: int, random: np.random.Generator) -> _Part:
    """The win rates are known only from so many games, and the draws allow for that."""
    likelihood = expected = variance = 0.0
    drawn = np.zeros(_LOGS_DRAWN)
    for ending, places in log.endings.items():
        if ending.won is not None:
            sample, games = field.candidates[candidate][ending.seats], len(places)
            rate = (sample.won.sum() + 0.5) / (sample.games + 1)
            likelihood += games * math.log(rate if ending.won else 1 - rate)
    for seats, games in log.outcomes.items():
        sample = field.candidates[candidate][seats]
        wins, others = sample.won.sum() + 0.5, sample.games - sample.won.sum() + 0.5
        rate = wins / (wins + others)
        expected += games * rate
        variance += games * rate * (1 - rate) * (1 + games / sample.games)
        drawn += random.binomial(games, random.beta(wins, others, _LOGS_DRAWN))
    if not variance:
        return _Part(0.0, 0.0, drawn)
    distance = (log.wins - expected) ** 2 / variance
    return _Part(likelihood, distance, (drawn - expected) ** 2 / variance)


def _columns(
    log: Log, field: Field, scales: Scales, candidate: int, random: np.random.Generator
) -> _Part:
    width = scales.scores(log.playtests.seats[0], log.values[:1]).shape[1]
    gap, counts = np.zeros(width), np.zeros(width)
    covariance, drawn = np.zeros((width, width)), np.zeros((_LOGS_DRAWN, width))
    for ending, places in log.endings.items():
        alike = field.alike(candidate, ending)
        if alike is None or not width:
            continue
        logged = scales.scores(ending.seats, log.values[places])
        played = scales.scores(ending.seats, alike.values)
        means, is_logged = means_of(played, otherwise=0.5), ~np.isnan(logged)
        present = np.maximum((~np.isnan(played)).sum(0), 1)
        # The simulated means have an error of their own, which the draws do not share.
        gap += np.nansum(logged - means, 0) / np.sqrt(1 + is_logged.sum(0) / present)
        counts += is_logged.sum(0)
        # A measure that games may lack keeps the spread that it has in those that have it.
        centred = np.nan_to_num(played - means) * np.sqrt(alike.games / present)
        one_game = centred.T @ centred / alike.games
        for filled, games in zip(*np.unique(is_logged, axis=0, return_counts=True), strict=True):
            covariance += games * one_game * np.outer(filled, filled)
            taken = min(games, _MOST_DRAWN)
            sums = centred[random.integers(alike.games, size=(taken, _LOGS_DRAWN))].sum(0)
            drawn += sums * filled * math.sqrt(games / taken)
    covariance += np.diag(_SLACK * np.maximum(counts, 1))
    weights = np.linalg.inv(covariance)
    distance = float(gap @ weights @ gap)
    likelihood = -(distance + np.linalg.slogdet(covariance)[1]) / 2
    return _Part(likelihood, distance, ((drawn @ weights) * drawn).sum(1))
