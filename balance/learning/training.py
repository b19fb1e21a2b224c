"""Trains a player: watches some games, practises, and keeps the best of its checkpoints."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from balance import progress
from balance.core.game import RANDOM
from balance.core.match import Empty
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
from balance.learning.practice import NAME, Practice
from balance.learning.pupil import Pupil, prepare_to_learn
from balance.learning.schedule import STEPS, Schedule
from balance.learning.survey import Survey

_SURVEYS_AT = (1, 3)
"""The checkpoints at which the features are chosen again, as the player now gets further."""
_FALLS_BACK_AT, _FAR_BEHIND = 3, 0.3
"""It gives up there if it has come less than this much of the way from random play."""
_SURVEYED_AT_ONCE, _FEWEST_SURVEYED, _MOST_SURVEYED, _SURVEYED_STEPS = 20, 100, 600, 30_000
_STEPS_OF_A_SHORT_GAME = 15
_SLUMP, _SLUMP_LASTS, _FEW_WINS = 0.25, 2, 0.05
"""It goes back to its best, after so many checkpoints with less than this share of that's wins."""


def train(course: Course, task: progress.Task) -> Trained:
    """Ctrl-C ends it early, with the best player so far."""
    with Arena(course.scenario, course.aim, course.threads, course.compile) as arena:
        training = Training(course, arena)
        clock = Clock(course.games, course.seconds, task)
        if trained := training.run(clock):
            return trained
        assert course.fallback
        games = course.games and max(course.games - clock.games, 1)
        seconds = course.seconds and max(course.seconds - clock.seconds, course.seconds / 2)
        spent, training = clock.seconds, Training(course.correcting(course.fallback), arena)
        trained = training.run(Clock(games, seconds, task))
    assert trained
    note = (
        f"Starting from nothing, it stayed far behind {course.fallback.label}, so after "
        f"{clock.games:,} games it turned to learning corrections to that strategy."
    )
    games, seconds = trained.games + clock.games, trained.seconds + spent
    points = [replace(each, games=each.games + clock.games) for each in trained.curve.points]
    curve = replace(trained.curve, points=points)
    return replace(trained, games=games, seconds=seconds, curve=curve, notes=[note, *trained.notes])


class Training:
    def __init__(self, course: Course, arena: Arena) -> None:
        self._course, self._arena, game = course, arena, course.scenario.game
        self._random = np.random.default_rng(seed_for(course.seed, WEIGHTS))
        self._survey = Survey(arena.scenario, course.decisions)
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
                f"there is nothing to learn: in {self._survey.games:,} games, no decision "
                f"({', '.join(course.decisions)}) had more than one legal choice"
            )
        self._schedule = Schedule(course, self._survey.seen.count / self._survey.games)
        prepare_to_learn()
        self._take_on(course.start, self._schedule.first_ease)
        # A network that knows nothing would take the first choice every time.
        first = self._player(self._pupil.snapshot(), course.is_fresh)
        self._checkpoints.add(first, 0, self._few_games)

    @property
    def steps_a_game(self) -> float:
        return self._schedule.steps_a_game

    @property
    def _few_games(self) -> float:
        if not self._course.compile:
            return _SURVEYED_AT_ONCE
        return min(_SURVEYED_STEPS / self.steps_a_game, self._course.games or _SURVEYED_STEPS)

    def _player(self, network: Network, mixes: bool = False) -> Player:
        course = self._course
        return Player(Networked(NAME, course.base, network, mixes or course.mixes), course.limits)

    def _watch(self, player: Player, among: int) -> None:
        """Until enough games or steps have been seen, for one of so many players."""
        survey, watched = self._survey, (self._survey.of(player),)
        enough = survey.seen.count + _SURVEYED_STEPS / among
        most = _MOST_SURVEYED if self._course.compile else _SURVEYED_AT_ONCE
        for games in range(0, most, _SURVEYED_AT_ONCE):
            if games >= _FEWEST_SURVEYED and survey.seen.count >= enough:
                break
            own = range(self._survey.games, self._survey.games + _SURVEYED_AT_ONCE)
            version = int(self._random.integers(len(self._arena.versions)))
            self._arena.play(seed_for(self._course.seed, SURVEY), [Bout(watched, own, version)])
            self._survey.games = own.stop

    def _take_on(self, network: Network | None, ease: float) -> None:
        self._chosen = features.choose(self._survey, self._course.corrects)
        self._pupil = Pupil(self._chosen, network, self._random, ease)
        choices = sum(each.count for each in self._survey.traits.values()) / self._survey.seen.count
        self._practice.seat(self._pupil, STEPS, choices)

    def run(self, clock: Clock, until: int = CHECKPOINTS) -> Trained | None:
        """None if it gave up, for being far behind the course's fallback."""
        try:
            for number in range(1, until + 1):
                while clock.done < number / CHECKPOINTS:
                    self._practise(clock)
                network = self._pupil.snapshot()
                kept = self._checkpoints.add_at(self._player(network), clock)
                if number == _FALLS_BACK_AT and self._is_far_behind(kept):
                    return None
                self._practice.add_rival(kept.player)
                if self._has_slumped():
                    self._go_back()
                elif number in _SURVEYS_AT:
                    self._watch(kept.player, 1)
                    self._take_on(network, self._pupil.ease / 2)
            trained = self._checkpoints.trained(clock, was_stopped=False)
        except KeyboardInterrupt:
            self._checkpoints.add(
                self._player(self._pupil.snapshot()), clock.games, self._few_games
            )
            trained = self._checkpoints.trained(clock, was_stopped=True)
        return replace(trained, notes=list(self._notes()), warnings=list(self._warnings()))

    def is_hopeless(self, clock: Clock) -> bool:
        """Train only as far as is needed to know whether it would turn to the fallback."""
        trained = self.run(clock, _FALLS_BACK_AT)
        if trained and trained.was_stopped:
            raise KeyboardInterrupt
        return trained is None

    def _is_far_behind(self, kept: Checkpoint) -> bool:
        if not self._course.fallback or self._course.mixes or not self._course.compile:
            return False
        low, high = (
            self._checkpoints.results(each, 5 * self._few_games).mean(axis=0)
            for each in (self._at_random, self._course.fallback)
        )
        is_ahead = (high - low).mean() > 3 * (high - low).std() / np.sqrt(len(low))
        return bool(
            is_ahead and kept.results.mean() < low.mean() + _FAR_BEHIND * (high - low).mean()
        )

    def _has_slumped(self) -> bool:
        worst = [each.worst for each in self._checkpoints.all]
        if self._course.aim or len(worst) <= _SLUMP_LASTS:
            return False
        return max(worst[-_SLUMP_LASTS:]) < _SLUMP * max(worst) and max(worst) > _FEW_WINS

    def _go_back(self) -> None:
        best = max(self._checkpoints.all, key=lambda each: each.worst).player.strategy
        assert isinstance(best, Networked)
        self._schedule.boldness /= 2
        self._take_on(best.network, self._schedule.first_ease)

    def _practise(self, clock: Clock) -> None:
        pupil, schedule, done = self._pupil, self._schedule, clock.done
        games = clock.room_for(schedule.games_of_a_batch(clock))
        experience = self._practice.play(games, done, schedule.steps_a_game)
        pace = schedule.pace(done, games, len(experience.steps))
        self._arena.each([lambda: pupil.learn(experience, pace)])
        clock.advance(games)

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
        if self._may_be_of_bluff():
            yield (
                "The seats have secrets from each other, and this player never mixes its choices. "
                "If bluffing matters here, its figures can be far from those of good play: train "
                "with --mix, or use learned:mixes=true."
            )

    def _may_be_of_bluff(self) -> bool:
        """In a long game the luck of the cards does most of the mixing."""
        game = self._course.scenario.game
        if self._course.mixes or not self._arena.has_rivals:
            return False
        has_secrets = game.private is not Empty or game.hidden is not Empty
        is_short = self.steps_a_game <= _STEPS_OF_A_SHORT_GAME
        return (has_secrets and is_short) or any(each._is_together for each in game.decisions)
