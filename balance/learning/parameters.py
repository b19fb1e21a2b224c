"""Searches a written strategy's own parameters, by CMA-ES on paired games."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance import progress
from balance.core.strategy import END, Param, Player
from balance.engine.bases import choose, lineage
from balance.engine.playing import Engine
from balance.errors import InputError
from balance.learning.arena import Arena
from balance.learning.checkpoints import CHECKPOINTS, Checkpoints
from balance.learning.course import PRACTICE, WEIGHTS, Clock, Course, Trained, seed_for

_GENERATIONS = 40
_FEWEST_CANDIDATES = 12
_FIRST_GAMES, _FEWEST_DEALS = 200, 10
_GAMES_OF_A_GLANCE = 2000
_MOST_RIVALS_AT_ONCE = 2
_LEAST_STEP = 0.25
"""Of a whole number, so that its neighbours are still tried."""
_FIGURES = 3


@dataclass(frozen=True)
class _Dial:
    """One number that is searched: a parameter, or one place in its list of words."""

    name: str
    start: float
    step: float
    low: float
    high: float
    is_whole: bool

    def value(self, steps: float) -> float:
        value = min(max(self.start + steps * self.step, self.low), self.high)
        if self.is_whole:
            return min(max(round(value), math.ceil(self.low)), math.floor(self.high))
        return min(max(float(f"{value:.{_FIGURES}g}"), self.low), self.high)


def _searchable(course: Course) -> dict[str, Param]:
    params = lineage(course.scenario.game, course.base.strategy).params
    return {name: each for name, each in params.items() if name != "mistakes"}


def _dials(name: str, param: Param, value: Any) -> Iterator[_Dial]:
    if param.words:
        packed, last = param.pack(value), len(param.words) - 1
        places = [each for each in packed if each != END] if param.length else [packed]
        for place in places:
            yield _Dial(name, max(place, 0), max(last / 3, 0.7), 0, last, True)
    elif isinstance(value, bool):
        yield _Dial(name, value, 0.7, 0, 1, True)
    elif param.low < param.high:
        is_whole = isinstance(param.default, int)
        step = min(max(abs(value) / 2, 1.5 if is_whole else 1.0), (param.high - param.low) / 3)
        yield _Dial(
            name, value, max(step, 0.7) if is_whole else step, param.low, param.high, is_whole
        )


class _Space:
    def __init__(self, course: Course) -> None:
        self._game, self._start, self._params = (
            course.scenario.game,
            course.base,
            _searchable(course),
        )
        self.dials = [
            dial
            for name, each in self._params.items()
            for dial in _dials(name, each, self._start.values.get(name, each.default))
        ]

    def player(self, point: Sequence[float]) -> Player:
        found: dict[str, list[float]] = {}
        for dial, steps in zip(self.dials, point, strict=False):
            found.setdefault(dial.name, []).append(dial.value(steps))
        values = dict(self._start.values)
        for name, numbers in found.items():
            param = self._params[name]
            if param.words:
                values[name] = "/".join(param.words[int(each)] for each in numbers)
            else:
                values[name] = type(param.default)(numbers[0])
        return choose(self._game, self._start.strategy, values, self._start.path)


def check_has_any(course: Course) -> None:
    if not _Space(course).dials:
        raise InputError(
            f"the strategy '{course.base.label}' has no parameters to search. Name another with "
            "--strategy, or leave out --params to train a player."
        )


def search(course: Course, task: progress.Task) -> Trained:
    """Ctrl-C ends it early, with the best so far."""
    space = _Space(course)
    with Arena(course.scenario, course.aim, course.threads, course.compile) as arena:
        checkpoints, generations = Checkpoints(course, arena), _Generations(course, arena, space)
        checkpoints.add(course.base, 0, _GAMES_OF_A_GLANCE)
        clock = Clock(course.games, course.seconds, task)
        try:
            for number in range(1, CHECKPOINTS + 1):
                while clock.done < number / CHECKPOINTS:
                    generations.play_one(clock)
                if clock.games > checkpoints.all[-1].games:
                    checkpoints.add_at(generations.centre, clock)
            return checkpoints.trained(clock, was_stopped=False)
        except KeyboardInterrupt:
            checkpoints.add(generations.centre, clock.games, _GAMES_OF_A_GLANCE)
            return checkpoints.trained(clock, was_stopped=True)


class _Generations:
    def __init__(self, course: Course, arena: Arena, space: _Space) -> None:
        with warnings.catch_warnings(action="ignore"):
            import cma

        self._course, self._arena, self._space, self._played = course, arena, space, 0
        random = np.random.default_rng(seed_for(course.seed, WEIGHTS))
        dials = space.dials if len(space.dials) > 1 else space.dials * 2  # it needs two at least
        options = {
            "randn": lambda *shape: random.standard_normal(shape),
            "seed": math.nan,
            "verbose": -9,
            "popsize": max(_FEWEST_CANDIDATES, 4 + int(4 * math.log(len(dials)))),
            "bounds": [
                [
                    (each.low - 0.49 * each.is_whole - each.start) / each.step - 1e-9
                    for each in dials
                ],
                [
                    (each.high + 0.49 * each.is_whole - each.start) / each.step + 1e-9
                    for each in dials
                ],
            ],
            "minstd": [_LEAST_STEP / each.step if each.is_whole else 0.01 for each in dials],
            "maxstd": 3.0,
        }
        self._optimiser = cma.CMAEvolutionStrategy([0.0] * len(dials), 1.0, options)

    @property
    def centre(self) -> Player:
        player = self._space.player(self._optimiser.result.xfavorite)
        return player if self._can_play(player) else self._course.base

    def play_one(self, clock: Clock) -> None:
        course, arena = self._course, self._arena
        rivals: Sequence[Player | None] = [None]
        if arena.has_rivals:
            turned = np.roll(np.arange(len(course.panel)), self._played * _MOST_RIVALS_AT_ONCE)
            rivals = [course.panel[at] for at in turned[:_MOST_RIVALS_AT_ONCE]]
        with warnings.catch_warnings(action="ignore"):
            points = self._optimiser.ask()
        players = list(map(self._space.player, points))
        playing = {each.label: each for each in players if self._can_play(each)}
        games_a_deal = len(rivals) * max(len(arena.seatings), 1)
        expected = course.games or (clock.games / clock.done if clock.games else 0)
        games = expected / _GENERATIONS / max(len(playing), 1) or _FIRST_GAMES
        deals = max(int(games / games_a_deal), _FEWEST_DEALS)
        seed = seed_for(course.seed, PRACTICE) + self._played
        found = {
            label: float(np.mean([arena.results(each, rival, seed, deals) for rival in rivals]))
            for label, each in playing.items()
        }
        worst = min(found.values(), default=0.0) - 1
        with warnings.catch_warnings(action="ignore"):
            self._optimiser.tell(points, [-found.get(each.label, worst) for each in players])
        self._played += 1
        clock.advance(max(len(playing), 1) * deals * games_a_deal)

    def _can_play(self, player: Player) -> bool:
        """A strategy's tables may refuse some values."""
        if any(
            each.make_tables
            for each in lineage(self._course.scenario.game, player.strategy).strategies
        ):
            try:
                Engine(
                    replace(self._arena.scenario, players=(player,)),
                    compile_users=self._course.compile,
                )
            except InputError:
                return False
        return True
