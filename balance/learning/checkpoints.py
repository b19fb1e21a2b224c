"""Measures a player as it trains, and chooses which of its selves to keep."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.core.game import RANDOM
from balance.core.strategy import Player
from balance.learning.arena import Arena
from balance.learning.course import CHECKS, FINALS, Clock, Course, Curve, Point, Trained, seed_for

CHECKPOINTS = 10
_SHARE_FOR_CHECKS, _SHARE_FOR_FINALS = 0.08, 0.08
"""Games of measuring, for each game of training."""
_Z = 1.96
_FINALISTS = 4
_FEWEST_DEALS, _FEWEST_PLAIN_DEALS, _MOST_DEALS = 100, 5, 50_000
_SURELY = 2.0
"""Standard errors by which an earlier self must lead the last, to be kept in its place."""


@dataclass(frozen=True, eq=False)
class Checkpoint:
    games: int
    player: Player
    results: np.ndarray
    """`[rival, deal]`"""

    @property
    def worst(self) -> float:
        return float(self.results.mean(axis=1).min())

    @property
    def point(self) -> Point:
        return Point(self.games, list(map(_with_interval, self.results)))


def _with_interval(results: np.ndarray) -> list[float]:
    """One game's worth of doubt is added, so that few games never look certain."""
    mean, count = float(results.mean()), len(results)
    margin = _Z * math.sqrt(results.var() / count + (float(np.ptp(results) or 1) / count) ** 2)
    return [mean, mean - margin, mean + margin]


class Checkpoints:
    def __init__(self, course: Course, arena: Arena) -> None:
        self._course, self._arena = course, arena
        self._rivals: Sequence[Player | None] = course.panel if arena.has_rivals else [None]
        self.all: list[Checkpoint] = []

    def add(self, player: Player, trained_on: int, games: float) -> Checkpoint:
        """Measure it on about so many games."""
        self.all.append(Checkpoint(trained_on, player, self.results(player, games)))
        return self.all[-1]

    def add_at(self, player: Player, clock: Clock) -> Checkpoint:
        """On its share of the games that the whole training will have."""
        expected = clock.games / max(clock.done, 1 / CHECKPOINTS)
        return self.add(player, clock.games, _SHARE_FOR_CHECKS * expected / CHECKPOINTS)

    def trained(self, clock: Clock, was_stopped: bool) -> Trained:
        """One that was stopped is not held up by any more games."""
        if was_stopped:
            best = max(reversed(self.all), key=lambda each: each.worst)
        else:
            best = self._best(int(_SHARE_FOR_FINALS * clock.games))
        rivals = [each.label for each in self._rivals if each]
        curve = Curve([each.point for each in self.all], rivals, self.all.index(best))
        return Trained(best.player, clock.games, clock.seconds, curve, was_stopped)

    def results(self, player: Player, games: float, purpose: int = CHECKS) -> np.ndarray:
        seed, deals = seed_for(self._course.seed, purpose), self._deals(games / len(self._rivals))
        return np.array([self._arena.results(player, each, seed, deals) for each in self._rivals])

    def _best(self, games: int) -> Checkpoint:
        """The last, unless another does surely better on other deals.

        The others are those that looked best, and whatever the training began from. That one need
        only do better, not surely so.
        """
        first, *others = self.all
        *earlier, last = others or self.all
        finalists = [first, *sorted(earlier, key=lambda each: -each.worst)[: _FINALISTS - 2], last]
        parts, leads = self._trials(finalists, games), []
        for at, each in enumerate(finalists):
            gaps, variances = zip(*(_gap(part[at], part[-1]) for part in parts), strict=True)
            doubt = 0.0 if each is first else _SURELY * math.sqrt(sum(variances))
            leads.append(sum(gaps) - doubt)
        return finalists[int(np.argmax(leads))] if max(leads) > 0 else last

    def _trials(self, finalists: Sequence[Checkpoint], games: int) -> list[list[np.ndarray]]:
        """For each trial, each one's results. The trials count alike.

        Among rivals they are its worst of the panel, its worst of the other finalists, and random
        play, which finds the positions that it does not know. One that mixes is meant to be safe
        from anyone, so only its very worst counts.
        """
        each = games // len(finalists) // (1 + self._arena.has_rivals)
        panel = [_worst(self.results(one.player, each, FINALS)) for one in finalists]
        if not self._arena.has_rivals:
            return [panel]
        selves = self._among(finalists, each)
        if self._course.mixes:
            return [[min(own, key=np.mean) for own in zip(panel, selves, strict=True)]]
        seed, deals = seed_for(self._course.seed, FINALS), self._deals(each / len(finalists))
        rival = Player(self._course.scenario.game.strategy(RANDOM))
        return [
            panel,
            selves,
            [self._arena.results(e.player, rival, seed, deals) for e in finalists],
        ]

    def _among(self, finalists: Sequence[Checkpoint], games: int) -> list[np.ndarray]:
        """Each one's results against the other that it does worst against."""
        seed, deals = seed_for(self._course.seed, FINALS), self._deals(games / len(finalists))
        found: list[list[np.ndarray]] = [[] for _ in finalists]
        for (at, own), (_, other) in itertools.permutations(enumerate(finalists), 2):
            found[at].append(self._arena.results(own.player, other.player, seed, deals))
        return [_worst(np.array(each)) for each in found]

    def _deals(self, games: float) -> int:
        fewest = _FEWEST_DEALS if self._course.compile else _FEWEST_PLAIN_DEALS
        return min(max(int(games / max(len(self._arena.seatings), 1)), fewest), _MOST_DEALS)


def _worst(results: np.ndarray) -> np.ndarray:
    return results[results.mean(axis=1).argmin()]


def _gap(own: np.ndarray, other: np.ndarray) -> tuple[float, float]:
    """The difference of their means, and its variance. Deals are paired if they are as many."""
    if len(own) == len(other):
        return float((own - other).mean()), float((own - other).var() / len(own))
    return float(own.mean() - other.mean()), float(own.var() / len(own) + other.var() / len(other))
