"""Screens every pair on a few games, and gives more to those that look least like their sums."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

from balance.analysis.pairs.interplay import Interplay
from balance.analysis.pairs.record import Dropped, Judged, Pair, Raced
from balance.analysis.pairs.square import Square
from balance.analysis.played import Played
from balance.engine.pairings import Version, named_in
from balance.engine.playing import GameFailed
from balance.engine.scenario import Scenario
from balance.experiments.experiment import none_playable
from balance.experiments.pairs.field import Field
from balance.running.job import CHUNK_GAMES, Job, failures_in
from balance.running.tally import Failure

_FEWEST_FINALISTS, _MOST_FINALISTS = 8, 20
_KEPT_FOR_SIZE = 2
"""The pairs that differ most from their sums go on, even if saturation explains them."""
_ONE_IN = 3
"""So many pairs enter a round for each that leaves it."""
_ROUND = 18
"""A round's games over all the versions that its pairs do not share, in multiples of `-n`."""
_FEWEST_GAMES, _FIRST_LOOK = 200, 2000
_TILE, _MOST_IN_A_SCENARIO = 8, 64
"""A scenario holds its companions' rows all at once. Pairs among few cards share their halves."""


class Race:
    """`left` has the pairs that are still in it."""

    def __init__(self, field: Field, games: int, play: Callable[[Job], Played]) -> None:
        self.field, self._games, self._play = field, games, play
        self.left = list(field.pairs)
        self.failed: dict[Version, tuple[int, Failure]] = {}
        """With the seed."""
        self._dropped: list[Version] = []
        self._squares: dict[Version, Square] = {}
        self._judged: Judged
        self._cost = len(field.own(self.left[0]))
        rounds = math.ceil(math.log(len(self.left) / _FEWEST_FINALISTS, _ONE_IN))
        self._looks = len(self.left) * max(rounds, 1)
        """Any pair may be dropped after any round, and its interval must hold whichever it is."""

    @property
    def chunk_games(self) -> int:
        return CHUNK_GAMES // self.field.seatings

    def run(self, seed: int, may_guess: bool) -> None:
        """Each round has a seed of its own, counted from this one."""
        versions = [(), *self.field.first_look(self.left)]
        first = self._sift(versions[1:], seed, min(self._games, _FIRST_LOOK))
        self.field.spare_staples({versions[at]: each for at, each in first.summaries.items()})
        if may_guess:
            self.field.guess_goal(list(first.summaries.values()))
        self._judged = self.field.judged(first.summaries[0])
        is_over = len(self.left) <= _MOST_FINALISTS
        while not is_over:
            seed += 1
            games = min(_ROUND * self._games // (len(self.left) * self._cost), self._games // 2)
            self._play_round(seed, max(games, min(self._games, _FEWEST_GAMES)))
            is_over = self._cut()

    def _play_round(self, seed: int, games: int) -> None:
        waiting = sorted(self.left, key=lambda pair: [at // _TILE for at in pair])
        while waiting:
            count = math.ceil(len(waiting) * self._cost / _MOST_IN_A_SCENARIO)
            size = math.ceil(len(waiting) / count)
            blocks = [waiting[at : at + size] for at in range(0, len(waiting), size)]
            scenarios = list(map(self.field.with_pairs, blocks))
            played = self._play(self._job(scenarios, seed, games, 0))
            for at, summary in played.summaries.items():
                for pair in blocks[at]:
                    square = Square.of(summary, self.field.versions(pair))
                    earlier = self._squares.get(pair)
                    self._squares[pair] = earlier + square if earlier else square
            waiting = []
            for at, failure in failures_in(played.totals.results).items():
                self.set_aside(blocks[at], seed, failure)
                waiting += blocks[at]
            waiting = [pair for pair in waiting if pair in self.left]

    def _job(self, scenarios: Sequence[Scenario], seed: int, games: int, needed: int) -> Job:
        """The first `needed` scenarios may not fail."""
        unpaired = range(len(scenarios))
        may_fail = frozenset(unpaired[needed:])
        return Job(
            scenarios, seed, games, unpaired, chunk_games=self.chunk_games, may_fail=may_fail
        )

    def set_aside(self, pairs: Sequence[Version], seed: int, failure: Failure) -> None:
        """Finds out which of these pairs, or their versions, sank the scenario that they shared."""
        if any(map(self._has_failed, pairs)):  # in another scenario too, and so it is known
            return
        games = max(failure.index + 1, min(self._games, _FIRST_LOOK))
        own = [each for pair in pairs for each in self.field.own(pair)]
        self._sift([*self.field.first_look(pairs), *own], seed, games)
        if not any(map(self._has_failed, pairs)):
            raise GameFailed(failure.reason, seed, failure.index, self.field.baseline)

    def _sift(self, versions: Sequence[Version], seed: int, games: int) -> Played:
        """Plays each by itself, after the baseline, and drops those that fail."""
        scenarios = [self.field.scenario(each) for each in ((), *versions)]
        played = self._play(self._job(scenarios, seed, games, 1))
        for at, failure in failures_in(played.totals.results).items():
            if not self._has_failed(versions[at - 1]):
                self.failed[versions[at - 1]] = seed, failure
        self.left = [pair for pair in self.left if not self._has_failed(pair)]
        self._dropped = [pair for pair in self._dropped if not self._has_failed(pair)]
        if not self.left:
            version, (seed, failure) = next(iter(self.failed.items()))
            raise none_playable(failure.reason, seed, failure.index, self.field.scenario(version))
        return played

    def _has_failed(self, version: Version) -> bool:
        """Whether any version of its pair has, or either half."""
        named = named_in(version)
        return any(named_in(each) in (named, named[:1], named[1:]) for each in self.failed)

    def _so_far(self, pair: Version) -> Interplay:
        dilution = self.field.dilution(pair)
        return Interplay(self._squares[pair], self._judged.is_rate, dilution, self._looks)

    def _cut(self) -> bool:
        """Whether those that it leaves are the finalists."""
        seen = {pair: self._so_far(pair) for pair in self.left}
        sure = sum(each.is_named for each in seen.values())
        finalists = min(max(sure + _KEPT_FOR_SIZE, _FEWEST_FINALISTS), _MOST_FINALISTS)
        count = max(math.ceil(len(seen) / _ONE_IN), finalists)
        ranked = sorted(seen, key=lambda pair: seen[pair].rank, reverse=True)
        kept = list(dict.fromkeys([*_largest(seen), *ranked]))[:count]
        self._dropped += [pair for pair in self.left if pair not in kept]
        self.left = sorted(kept)
        return count == finalists

    def raced(self) -> Raced:
        field = self.field
        finalists = [Pair(pair[0], pair[1], field.dilution(pair)) for pair in self.left]
        dropped = list(map(self._as_dropped, sorted(self._dropped)))
        return Raced(
            field.way,
            self._judged,
            field.keys,
            field.titles,
            finalists,
            dropped,
            field.withholds,
            [field.titles[at] for at in field.staples],
        )

    def _as_dropped(self, pair: Version) -> Dropped:
        seen = self._so_far(pair)
        value, low, high, _ = seen.difference
        figures = value, low, high, seen.unexplained
        return Dropped(pair[0], pair[1], seen.square.games, *figures, seen.is_named)


def _largest(seen: Mapping[Version, Interplay]) -> list[Version]:
    sure = {pair: each.difference for pair, each in seen.items() if each.difference.excludes_zero}
    return sorted(sure, key=lambda pair: -abs(sure[pair].value))[:_KEPT_FOR_SIZE]
