"""The observer that forecasts a scenario's games, and checks itself as it goes."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from balance.core.match import Empty
from balance.engine.added import Added
from balance.engine.chunks import Chunk
from balance.engine.cores import core_count
from balance.engine.guides import Binders
from balance.engine.observing import Play, Seen, Watching
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.engine.schema import training_of
from balance.engine.spans import piles_in
from balance.learning.forecast import courses, onlooker, remembered
from balance.learning.forecast.courses import Courses
from balance.learning.forecast.outcomes import places_in, wins_in
from balance.learning.forecast.training import Forecast, turns_before
from balance.learning.remembered import TRAININGS

_SCATTER = 2_654_435_761
"""Spreads the games' indices over the turns at which they fork."""


@dataclass(frozen=True)
class Forecasting(Watching):
    goal: str = ""
    """See `Stake`."""
    trainings = TRAININGS

    def lay_out(self, added: Added, main: Scenario) -> None:
        for measure in courses.COLUMNS:
            is_taken = bool(main.alone.schema.columns_of(measure.name))
            added.figure(
                replace(measure, name=courses.OURS + measure.name) if is_taken else measure
            )

    def watcher(self, scenario: Scenario, binders: Binders) -> Callable[[Play, range], Seen]:
        return Forecaster(scenario.alone, self.goal, binders).watch

    def stored(self) -> dict[str, Any]:
        return {"goal": self.goal}

    @classmethod
    def restored(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["goal"])


def forecasts_in(scenario: Scenario, threads: int | None = None) -> dict[str, list[bytes]]:
    """Its forecasts, if it has any, under their key. Any that are lacking are trained now."""
    if not isinstance(scenario.observer, Forecasting):
        return {}
    own = scenario.alone, scenario.observer.goal
    return {remembered.key_for(*own): remembered.contents_for(*own, threads or core_count())}


def is_in_plain_sight(scenario: Scenario) -> bool:
    """Whether the game has nothing hidden, and no pile whose order nobody knows."""
    game, in_play = scenario.game, scenario.game._in_play(scenario.settings)
    records = game.state._layout, game.private._layout
    piles = (list(piles_in(each, "", in_play.cards, in_play.seats)) for each in records)
    return game.hidden is Empty and not any(piles)


class Forecaster:
    def __init__(self, scenario: Scenario, goal: str, binders: Binders) -> None:
        self._scenario, self._onlookers = scenario, onlooker.Onlookers(scenario, binders)
        contents = remembered.contents_for(scenario, goal, core_count())
        self._forecasts: Sequence[Forecast] = list(map(remembered.decoded, contents))
        self.facts = self._forecasts[0].facts
        """But for `usual` and `blind_turns`, all the trainings have the same."""
        self._is_in_plain_sight = is_in_plain_sight(scenario)
        self._wins = wins_in(scenario, self.facts.outcomes)
        self._usual = np.mean([each.facts.usual for each in self._forecasts], axis=0)

    def follow(self, play: Play, games: range) -> tuple[Chunk, Courses]:
        facts, room = self.facts, round(1.5 * len(games) * self.facts.mean_turns) + 1000
        networks = [(each.network, facts.outcomes) for each in self._forecasts]
        while True:
            trail = onlooker.new_trail(room, len(facts.outcomes))
            chunk = play(self._onlookers.forecasting(networks, trail))
            if trail.count <= room:
                break
            room = trail.count
        steps = onlooker.steps_of(trail)
        is_over = steps.games < chunk.games  # the last may have been stopped
        own, chances = steps.games[is_over].astype(np.int64), steps.chances[is_over]
        blind = np.array([each.facts.blind_turns for each in self._forecasts])
        trainings = training_of(games.start + own, len(blind))
        chances[turns_before(own) < blind[trainings]] = self._usual
        outcomes = facts.stake.outcomes(self._scenario, chunk.rows)
        places, has_won = places_in(facts.outcomes, outcomes), wins_in(self._scenario, outcomes)
        return chunk, Courses(own, chances, chances @ self._wins, outcomes, places, has_won)

    def watch(self, play: Play, games: range) -> Seen:
        chunk, found = self.follow(play, games)
        sums = {courses.FAN: found.fan(), courses.CALIBRATION: found.calibration()}
        if (again := self._forked(play, np.zeros(len(games)))) is not None:
            sums[courses.DEAL] = self._of_deal(found.has_won, again[: chunk.games])
        if self._is_in_plain_sight:
            turns = np.array([index * _SCATTER >> 8 for index in games], object)
            turns = (turns % self.facts.long_turns).astype(np.int64)
            if (again := self._forked(play, turns)) is not None:
                sums[courses.MISS] = found.miss(turns[: chunk.games], again[: chunk.games])
        return Seen(replace(chunk, cells=chunk.cells | sums), found.rows())

    def _forked(self, play: Play, turns: np.ndarray) -> np.ndarray | None:
        """Who wins each game, with other luck after so many turns; None if it is being stopped."""
        chunk = play(self._onlookers.forking(turns))
        if chunk.games < len(turns):
            return None
        return wins_in(self._scenario, self.facts.stake.outcomes(self._scenario, chunk.rows))

    def _of_deal(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Of two games from each deal: the variance that they share, and that which they do not."""
        usual = self._usual @ self._wins
        shared = ((first - usual) * (second - usual)).mean(axis=1)
        apart = (first != second).mean(axis=1) / 2
        return np.array([courses.moments(shared), courses.moments(apart)])


class Reader:
    """Follows a few games of a scenario, on this machine."""

    def __init__(self, scenario: Scenario, goal: str, compile: bool) -> None:
        self._engine = Engine(scenario.alone, compile_users=compile)
        self._forecaster = Forecaster(scenario.alone, goal, self._engine.binders)
        self.facts = self._forecaster.facts

    def courses(self, seed: int, games: range) -> Courses:
        play = functools.partial(self._engine.play_alone, seed, games, None)
        return self._forecaster.follow(play, games)[1]

    def sums(self, seed: int, games: range) -> Mapping[str, np.ndarray]:
        play = functools.partial(self._engine.play_alone, seed, games, None)
        return self._forecaster.watch(play, games).chunk.cells
