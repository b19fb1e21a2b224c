"""Trains one forecast, on games that are each seen once."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance import native, progress
from balance.engine.playing import Engine, GameFailed
from balance.engine.scenario import Scenario
from balance.engine.schema import OWN_MEASURES, TURNS
from balance.errors import InputError
from balance.learning import features
from balance.learning.course import CHECKS, PRACTICE, SURVEY, WEIGHTS, seed_for
from balance.learning.experience import STEP_FIELDS, Experience
from balance.learning.forecast import onlooker, turns
from balance.learning.forecast.onlooker import OUTCOME, Onlookers, Steps
from balance.learning.forecast.outcomes import Stake, places_in, told_apart
from balance.learning.network import Network
from balance.learning.pupil import Pace, Pupil
from balance.learning.survey import new_notes

TURNS_OF_A_TRAINING, _USUAL_FEATURES = 4_000_000, 40
"""About how many it watches; fewer if it has more features, as each turn then takes longer."""
_FEWEST_GAMES, _MOST_GAMES, _BATCHES = 2000, 200_000, 200
_SURVEYED_TURNS, _FEWEST_SURVEYED, _MOST_SURVEYED = 100_000, 100, 5000
_STEPS_OF_A_GAME, _STEPS_AT_ONCE = 30, 512
"""It learns from about so many of a long game's turns, as neighbours say much the same."""
_RATE, _AVERAGED = 0.004, 0.3
_HORIZON = 0.1
"""The share of a game over which what really followed gives way to the later guesses."""
_SHARE_FOR_CHECKS, _SURELY = 0.2, 3.5
_TURNS_ROW = OWN_MEASURES.index(TURNS)
_look_ahead = native.compiled(turns.look_ahead)


@dataclass(frozen=True)
class Facts:
    """What a forecast needs beside its network."""

    stake: Stake
    outcomes: Sequence[int]
    usual: Sequence[float]
    """The share of all games that have each."""
    blind_turns: int
    """Before each of the first so many, it was not seen to know more than that."""
    mean_turns: float
    long_turns: int
    """Nine games in ten are over by then."""


@dataclass(frozen=True)
class Forecast:
    facts: Facts
    network: Network


class Survey:
    """What all of a scenario's trainings begin from."""

    def __init__(self, scenario: Scenario, goal: str) -> None:
        self.scenario, self.engine = scenario, Engine(scenario)
        self.onlookers = Onlookers(scenario, self.engine.binders)
        self._seed = seed_for(0, SURVEY)
        first = self.engine.play(self._seed, 0, _FEWEST_SURVEYED).rows
        games = _SURVEYED_TURNS / max(first[_TURNS_ROW].mean(), 1)
        self._games = range(int(min(max(games, _FEWEST_SURVEYED), _MOST_SURVEYED)))
        try:
            rows = self._watch(has_features=True)
        except GameFailed:  # an author's feature may hold only while a decision is being made
            rows = self._watch(has_features=False)
        if not self._seen.count:
            raise InputError(f"{scenario.game.name} has no turns: call next_turn(game) before each")
        self.stake = Stake.of(scenario, goal, rows)
        self.ends = self.stake.outcomes(scenario, rows)
        self.outcomes = told_apart(scenario, self.ends)
        self.mean_turns = float(rows[_TURNS_ROW].mean())
        self.long_turns = max(math.ceil(np.quantile(rows[_TURNS_ROW], 0.9)), 1)
        traits = {OUTCOME: onlooker.traits_of(scenario, self.outcomes)}
        self.chosen = features.choose_for(scenario, self._sources, self._seen, traits)

    @property
    def games(self) -> int:
        """Of each training."""
        breadth = max(len(self.chosen.encoding.seen) / _USUAL_FEATURES, 1)
        games = TURNS_OF_A_TRAINING / math.sqrt(breadth) / self.mean_turns
        games = min(max(games, _FEWEST_GAMES), _MOST_GAMES)
        return int(games) // _BATCHES * _BATCHES

    def _watch(self, has_features: bool) -> np.ndarray:
        sources = onlooker.sources_in_sight(self.scenario, 0, has_features)
        self._sources, self._seen = list(sources.values()), new_notes(len(sources))
        table = self.engine.table(self.onlookers.surveying(list(sources), self._seen))
        return table(self._seed, self._games, np.zeros(1, bool)).rows


def train(survey: Survey, number: int, task: progress.Task) -> Forecast:
    """On one thread. `number` tells it from the scenario's other trainings."""
    return _Training(survey, number).run(task)


class _Training:
    def __init__(self, survey: Survey, number: int) -> None:
        self._survey, self._number, outcomes = survey, number, survey.outcomes
        self._random = np.random.default_rng(seed_for(number, WEIGHTS))
        self._pupil = Pupil(survey.chosen, None, self._random, 1.0)
        self._traits = onlooker.trait_rows(survey.scenario, self._pupil.network, outcomes)
        self._counts = np.zeros(len(outcomes))
        seen = np.bincount(places_in(outcomes, survey.ends), minlength=len(outcomes)) + 0.5
        self._pupil.lean(self._traits[0, :, 0], np.log(seen / seen.max()))
        self._batch = survey.games // _BATCHES
        self._seat(self._pupil.network, round(2 * self._batch * survey.mean_turns) + 1000)

    def _seat(self, network: Network, room: int) -> None:
        survey, self._network = self._survey, network
        self._trail = onlooker.new_trail(room, len(survey.outcomes), 1 + len(network.encoding.seen))
        attach = survey.onlookers.forecasting([(network, survey.outcomes)], self._trail)
        self._table = survey.engine.table(attach)

    def _play(self, purpose: int, batch: int) -> tuple[Steps, np.ndarray]:
        """The steps, and each game's outcome as a place among those known."""
        progress.checkpoint()
        survey, games = self._survey, range(batch * self._batch, (batch + 1) * self._batch)
        self._trail.count = 0
        rows = self._table(seed_for(self._number, purpose), games, np.zeros(1, bool)).rows
        if self._trail.count > len(self._trail.games):
            self._seat(self._network, self._trail.count)
            return self._play(purpose, batch)
        ends = places_in(survey.outcomes, survey.stake.outcomes(survey.scenario, rows))
        return onlooker.steps_of(self._trail), ends

    def run(self, task: progress.Task) -> Forecast:
        survey = self._survey
        for batch in range(_BATCHES):
            steps, ends = self._play(PRACTICE, batch)
            self._counts += np.bincount(ends, minlength=len(self._counts))
            self._learn(steps, ends, batch / _BATCHES)
            task.advance(self._batch)
        network, usual = self._pupil.snapshot(), self._counts / self._counts.sum()
        self._seat(network, len(self._trail.games))
        lengths = self._blind_turns(usual), survey.mean_turns, survey.long_turns
        return Forecast(Facts(survey.stake, survey.outcomes, usual.tolist(), *lengths), network)

    def _learn(self, steps: Steps, ends: np.ndarray, done: float) -> None:
        length, outcomes = self._survey.mean_turns, len(self._counts)
        _look_ahead(steps.chances, steps.games, ends, 1 - 1 / (1 + _HORIZON * length))
        kept = np.flatnonzero(self._random.random(len(steps.games)) * length < _STEPS_OF_A_GAME)
        fields = {"choices": outcomes, "traits": turns.TRAITS}
        table = np.zeros((len(kept), len(STEP_FIELDS)), np.int64)
        table[:, [STEP_FIELDS.index(name) for name in fields]] = list(fields.values())
        table[:, STEP_FIELDS.index("first")] = steps.seats[kept] * np.int64(self._traits[0].size)
        unused, truths = np.zeros(len(kept)), steps.chances[kept].ravel()
        lesson = Experience(table, steps.seen[kept], self._traits.ravel(), unused, unused, truths)
        at_once = min(_STEPS_AT_ONCE, len(kept) // 4 + 1)
        pace = Pace(_RATE * (1 - done), 0.0, 0.0, at_once, 0.0, is_averaged=done > 1 - _AVERAGED)
        self._pupil.learn(lesson, pace)

    def _blind_turns(self, usual: np.ndarray) -> int:
        """Until its guesses surely go with the outcomes, they are only noise.

        What can be known only grows as a game goes on, so one turn parts the blind from the rest.
        """
        turns_, gains = [], []
        for batch in range(round(_SHARE_FOR_CHECKS * _BATCHES)):
            steps, ends = self._play(CHECKS, batch)
            surprise = np.eye(len(usual))[ends[steps.games]] - usual
            gains.append((surprise * (steps.chances - usual)).sum(axis=1))
            turns_.append(turns_before(steps.games))
        turn, gain = np.concatenate(turns_), np.concatenate(gains)
        count, total, squares = (np.bincount(turn, each) for each in (None, gain, gain * gain))
        spread = np.sqrt(np.maximum(squares - total * total / count, 0))
        knowing = np.flatnonzero((total > _SURELY * spread) & (count > _SURELY**2))
        return int(knowing[0]) if len(knowing) else 1 << 30


def turns_before(games: np.ndarray) -> np.ndarray:
    """For each step, how many its game had had."""
    return np.arange(len(games)) - np.searchsorted(games, games)
