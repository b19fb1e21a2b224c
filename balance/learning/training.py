"""Trains a player: watches some games, practises, and keeps the best of its checkpoints."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from balance import progress
from balance.core.game import RANDOM
from balance.core.strategy import Player
from balance.learning import features
from balance.learning.arena import Arena, Bout
from balance.learning.checkpoints import CHECKPOINTS, Checkpoint, Checkpoints
from balance.learning.course import (
    SURVEY,
    WEIGHTS,
    Clock,
    Course,
    NothingToLearn,
    Trained,
    seed_for,
)
from balance.learning.minds import Networked
from balance.learning.network import Network
from balance.learning.practice import BOUTS, NAME, Practice
from balance.learning.pupil import Pace, Pupil, prepare_to_learn
from balance.learning.survey import Survey

_SURVEYS_AT = (1, 3)
"""The checkpoints at which the features are chosen again, as the player now gets further."""
_FALLS_BACK_AT = 2
_SURVEYED_AT_ONCE, _FEWEST_SURVEYED, _MOST_SURVEYED, _SURVEYED_STEPS = 20, 100, 600, 30_000
_STEPS, _STEPS_AT_ONCE = 16_384, 1024
"""Of a batch, and of each part of it that moves the weights."""
_FEWEST_BATCHES, _FEWEST_PARTS, _MOST_GAMES_OF_A_BATCH = 100, 4, 20_000
_RATE = 0.003
_ENTROPY, _ENTROPY_LATER = 0.15, 0.01
"""From nothing it begins with both, and the first is all but gone halfway."""
_DRIFT, _DRIFT_LATER = 0.008, 0.002
"""Likewise. One that is moved further can lose at a stroke all that it began with."""
_PULL, _ANCHOR_PACE, _AVERAGED = 0.5, 0.02, 0.3
"""For one that mixes, whose weights are averaged over the last part of its training."""


def train(course: Course, task: progress.Task) -> Trained:
    """Ctrl-C ends it early, with the best player so far."""
    with Arena(course.scenario, course.aim, course.threads, course.compile) as arena:
        training = Training(course, arena)
        clock = Clock(course.games, course.seconds, task)
        if trained := training.run(clock):
            return trained
        assert course.fallback
        games = course.games and course.games - clock.games
        seconds = course.seconds and max(course.seconds - clock.seconds, course.seconds / 2)
        training = Training(course.correcting(course.fallback), arena)
        trained = training.run(Clock(games, seconds, task))
    assert trained
    note = (
        f"Starting from nothing, it stayed far behind {course.fallback.label}, so after "
        f"{clock.games:,} games it turned to learning corrections to that strategy."
    )
    return replace(trained, games=trained.games + clock.games, notes=[note, *trained.notes])


class Training:
    def __init__(self, course: Course, arena: Arena) -> None:
        self._course, self._arena, game = course, arena, course.scenario.game
        self._random = np.random.default_rng(seed_for(course.seed, WEIGHTS))
        self._survey, self._surveyed = Survey(arena.scenario, course.decisions), 0
        self._practice = Practice(course, arena, self._random)
        self._checkpoints = Checkpoints(course, arena)
        self._at_random = Player(game.strategy(RANDOM))
        rivals = course.panel if arena.has_rivals else [course.fallback or course.base]
        watched = {each.label: each for each in (course.base, self._at_random, *rivals)}
        if course.start:
            watched[NAME] = self._player(course.start)
        for player in watched.values():
            self._watch(player, len(watched))
        if not self._survey.seen.count:
            raise NothingToLearn(
                f"there is nothing to learn: in {self._surveyed:,} games, no decision "
                f"({', '.join(course.decisions)}) had more than one legal choice"
            )
        self.steps_a_game = self._survey.seen.count / self._surveyed
        prepare_to_learn()
        self._take_on(course.start)
        # A network that knows nothing would take the first choice every time.
        first = self._player(self._pupil.snapshot(), course.is_fresh)
        self._checkpoints.add(first, 0, self._few_games)

    @property
    def _few_games(self) -> float:
        return min(_SURVEYED_STEPS / self.steps_a_game, self._course.games or _SURVEYED_STEPS)

    def _player(self, network: Network, mixes: bool = False) -> Player:
        return Player(Networked(NAME, self._course.base, network, mixes or self._course.mixes))

    def _watch(self, player: Player, among: int) -> None:
        """Until enough games or steps have been seen, for one of so many players."""
        survey, watched = self._survey, (self._survey.of(player),)
        enough = survey.seen.count + _SURVEYED_STEPS / among
        for games in range(0, _MOST_SURVEYED, _SURVEYED_AT_ONCE):
            if games >= _FEWEST_SURVEYED and survey.seen.count >= enough:
                break
            own = range(self._surveyed, self._surveyed + _SURVEYED_AT_ONCE)
            version = int(self._random.integers(len(self._arena.versions)))
            self._arena.play(seed_for(self._course.seed, SURVEY), [Bout(watched, own, version)])
            self._surveyed = own.stop

    def _take_on(self, network: Network | None) -> None:
        self._chosen = features.choose(self._survey, self._course.corrects)
        self._pupil = Pupil(self._chosen, network, self._random)
        self._average, self._averaged = self._pupil.weights.copy(), 0
        choices = sum(each.count for each in self._survey.traits.values()) / self._survey.seen.count
        self._practice.seat(self._pupil, _STEPS, choices)

    def run(self, clock: Clock, until: int = CHECKPOINTS) -> Trained | None:
        """None if it gave up, for being far behind the course's fallback."""
        was_stopped = False
        try:
            for number in range(1, until + 1):
                while clock.done < number / CHECKPOINTS:
                    self._practise(clock)
                network = self._pupil.snapshot(self._average if self._averaged else None)
                kept = self._checkpoints.add_at(self._player(network), clock)
                if number == _FALLS_BACK_AT and self._is_far_behind(kept):
                    return None
                self._practice.add_rival(kept.player)
                if number in _SURVEYS_AT:
                    self._watch(kept.player, 1)
                    self._take_on(network)
            trained = self._checkpoints.trained(clock, was_stopped)
        except KeyboardInterrupt:
            self._checkpoints.add(
                self._player(self._pupil.snapshot()), clock.games, self._few_games
            )
            trained = self._checkpoints.trained(clock, was_stopped=True)
        return replace(trained, notes=list(self._notes()), warnings=list(self._warnings()))

    def is_hopeless(self, clock: Clock) -> bool:
        """Train only as far as is needed to know whether it would turn to the fallback."""
        return self.run(clock, _FALLS_BACK_AT) is None

    def _is_far_behind(self, kept: Checkpoint) -> bool:
        """Whether it has come less than half the way from random play to the fallback's."""
        if not self._course.fallback:
            return False
        low, high = (
            self._checkpoints.results(each, 5 * self._few_games).mean(axis=0)
            for each in (self._at_random, self._course.fallback)
        )
        is_ahead = (high - low).mean() > 3 * (high - low).std() / np.sqrt(len(low))
        return bool(is_ahead and kept.results.mean() < (low.mean() + high.mean()) / 2)

    def _practise(self, clock: Clock) -> None:
        course, pupil, done = self._course, self._pupil, clock.done
        games = min(_STEPS / self.steps_a_game, _MOST_GAMES_OF_A_BATCH)
        if course.games:
            games = min(games, course.games / _FEWEST_BATCHES)
        elif clock.games:
            games = min(games, clock.games / done / _FEWEST_BATCHES)
        count = clock.room_for(max(int(games), BOUTS))
        experience = self._practice.play(count, done)
        steps = max(len(experience.steps), 1)
        self.steps_a_game += (steps / count - self.steps_a_game) / 4
        pace = Pace(
            rate=_RATE * (1 - done),
            entropy=self._entropy(1 - done),
            pull=_PULL if course.mixes else 0.0,
            steps_at_once=min(_STEPS_AT_ONCE, steps // _FEWEST_PARTS + 1),
            most_drift=_DRIFT if course.is_fresh else _DRIFT_LATER,
        )
        self._arena.each([lambda: pupil.learn(experience, pace)])
        if course.mixes:
            pupil.anchor += _ANCHOR_PACE * (pupil.weights - pupil.anchor)
        if course.mixes and done > 1 - _AVERAGED:
            self._averaged += 1
            self._average += (pupil.weights - self._average) / self._averaged
        clock.advance(count)

    def _entropy(self, left: float) -> float:
        if self._course.mixes:
            return _ENTROPY * left
        return _ENTROPY_LATER * left + (_ENTROPY * left**4 if self._course.is_fresh else 0.0)

    def _notes(self) -> Iterator[str]:
        learned = self._chosen.encoding.traits
        if unasked := [each for each in self._course.decisions if each not in learned]:
            yield (
                f"Left to {self._course.base.label}, as no game that was watched had a choice "
                f"there: {', '.join(unasked)}."
            )
        if self._chosen.left_out:
            yield (
                "There is too much in the state for a player to take in, so it sees only part "
                f"of these, or none: {', '.join(self._chosen.left_out)}."
            )
        if tried := self._practice.rewards.tried:
            yield (
                f"To get it started, it was also rewarded for how far a game got, by "
                f"{', then '.join(tried)}. The player that was kept was chosen by wins alone."
            )

    def _warnings(self) -> Iterator[str]:
        for pile in features.full_piles(self._survey):
            yield (
                f"The player sees the top card of {pile}, as all of the state is in plain sight. "
                "If that pile lies face down, the player is cheating: move it to `hidden`."
            )
