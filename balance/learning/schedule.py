"""How large each batch of a training is, and how boldly the player learns from it.

These are the same for every game. What must differ follows from how long its games are.
"""

from __future__ import annotations

from balance.learning.course import Clock, Course
from balance.learning.practice import BOUTS
from balance.learning.pupil import Pace

STEPS, _STEPS_AT_ONCE = 16_384, 1024
"""Of a batch, and of each part of it that moves the weights."""
_FEWEST_BATCHES, _FEWEST_PARTS, _MOST_GAMES = 200, 4, 20_000
_RATE_FROM_NOTHING, _RATE = 0.006, 0.003
_ENTROPY, _FIRST_ENTROPY = 0.01, 0.1
"""The reward for keeping its choices open. From nothing it has both, the larger for a while."""
_BARRIER, _BARRIER_OF_RIVALS = 0.02, 0.08
"""From nothing. Rivals who settle early would never find what refutes each other."""
_USUAL_STEPS, _LEAST_OPENNESS, _MOST_OPENNESS = 100, 0.5, 4.0
"""One that corrects has more of it in a short game, where each step counts for more."""
_DRIFT_FROM_NOTHING, _DRIFT = 0.02, 0.002
_EASE_FROM_NOTHING, _EASE = 0.5, 0.05
"""One that is moved too far at once can lose all that it began with."""
_PULL, _AVERAGED = 0.5, 0.3
"""For one that mixes, whose weights are averaged over this last share of its training."""


class Schedule:
    def __init__(self, course: Course, steps_a_game: float) -> None:
        self._course, self.steps_a_game = course, steps_a_game
        self.first_ease = _EASE_FROM_NOTHING if course.is_fresh else _EASE
        self.boldness, self._barrier = 1.0, 0.0
        if course.is_fresh and not course.mixes:
            self._barrier = _BARRIER_OF_RIVALS if course.scenario.game.competitive else _BARRIER

    def games_of_a_batch(self, clock: Clock) -> int:
        games = min(STEPS / self.steps_a_game, _MOST_GAMES)
        if self._course.games:
            games = min(games, self._course.games / _FEWEST_BATCHES)
        elif clock.games:
            games = min(games, clock.games / clock.done / _FEWEST_BATCHES)
        return max(int(games), BOUTS)

    def pace(self, done: float, games: int, steps: int) -> Pace:
        """For a batch that had so many games and steps."""
        course = self._course
        self.steps_a_game += (max(steps, 1) / games - self.steps_a_game) / 4
        return Pace(
            rate=(_RATE_FROM_NOTHING if course.is_fresh else _RATE) * (1 - done),
            entropy=self.boldness * self._entropy(1 - done),
            pull=_PULL if course.mixes else 0.0,
            steps_at_once=min(_STEPS_AT_ONCE, steps // _FEWEST_PARTS + 1),
            most_drift=self.boldness * (_DRIFT_FROM_NOTHING if course.is_fresh else _DRIFT),
            barrier=self.boldness * self._barrier * (1 - done) ** 2,
            is_averaged=course.mixes and done > 1 - _AVERAGED,
        )

    def _entropy(self, left: float) -> float:
        course = self._course
        if course.mixes:
            return _FIRST_ENTROPY * left
        if course.is_fresh:
            return _ENTROPY * left + _FIRST_ENTROPY * left**4
        rivals = course.scenario.settings.seat_count() if course.scenario.game.competitive else 1
        openness = _USUAL_STEPS * rivals / self.steps_a_game if course.corrects else 1.0
        return _ENTROPY * left * min(max(openness, _LEAST_OPENNESS), _MOST_OPENNESS)
