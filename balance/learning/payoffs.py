"""What each seat gets from a game: a win, its goal or, until wins come, how far it got."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from balance.core.goal import Goal
from balance.core.measures import ABSENT, Number, Stage, from_steps
from balance.engine import rotation
from balance.engine.scenario import Scenario
from balance.engine.schema import OUTCOME_ROW, OUTCOMES, Schema, Statistic
from balance.errors import InputError, suggestion

_WON, _TIMED_OUT = OUTCOMES.index("win"), OUTCOMES.index("timeout")
_DERIVED = re.compile(r"(.+?)\.(?:median|p90|by_(-?\d+(?:\.\d+)?))")
_OF_WINNING = ("win_rate", "win_rate_by_seat")


def aim_of(scenario: Scenario, goal: Goal | None) -> str:
    """What a player can play for, as `--goal` takes it; empty for winning.

    Rivals play to win unless each has a goal of its own.
    """
    if goal is None or is_to_win(goal):
        return ""
    if scenario.game.competitive and not _is_by_seat(scenario, goal.measure):
        return ""
    Figure(scenario, goal)
    return str(goal)


def is_to_win(goal: Goal) -> bool:
    return goal.measure in _OF_WINNING and not goal.is_low


def _is_by_seat(scenario: Scenario, measure: str) -> bool:
    return any(each.name == measure and each.axis == "seat" for each in scenario.game.measures)


class Figure:
    """A goal's value in each game. For a median or a percentile, that of the measure itself."""

    def __init__(self, scenario: Scenario, goal: Goal) -> None:
        self._scenario, self.goal, schema = scenario, goal, scenario.alone.schema
        self._is_by_seat = _is_by_seat(scenario, goal.measure)
        if not scenario.game.competitive and goal.measure in schema.positions:
            self._is_by_seat = False  # it is pooled over the table
        self._statistic = _statistic(schema, goal.measure)

    def of(self, rows: np.ndarray) -> np.ndarray:
        """`[seat, game]`, turned so that more is better; NaN where there is none."""
        own, seats = self._statistic, self._scenario.settings.seat_count()
        steps = rows[own.column : own.column + own.width]
        is_there = (steps != ABSENT) | own.of_all_games
        values = own.scale * steps
        if own.between:
            values = (own.between[0] <= steps) & (steps <= own.between[1]) & (steps != ABSENT)
        values = self.goal.sign * np.where(is_there, values, 0.0)
        groups = self._scenario.parties if self._is_by_seat else [tuple(range(seats))]
        found = np.empty((seats, rows.shape[1]))
        for group in map(list, groups):
            places = group if self._is_by_seat else slice(None)
            count = is_there[places].sum(axis=0)
            found[group] = np.where(count, values[places].sum(axis=0) / count.clip(1), np.nan)
        return found


def _statistic(schema: Schema, name: str) -> Statistic:
    for known in (name, f"mean_{name}"):
        if known in schema.positions:
            return schema.statistics[schema.positions[known]]
    if places := schema.columns_of(name):
        measure = schema.columns[places[0]].measure
        return Statistic(name, "", measure, places[0], len(places), scale=from_steps(measure, 1.0))
    parts = _DERIVED.fullmatch(name)
    if not parts:
        raise InputError(
            f"a player cannot play for {name}, which no single game has. "
            + suggestion(name, schema.positions)
        )
    own = _statistic(schema, parts[1])
    if parts[2] is None:
        return own
    most = int(np.floor(float(parts[2]) / own.scale + 1e-9))
    return replace(own, between=(ABSENT, most), of_all_games=True)


@dataclass(frozen=True)
class Payoffs:
    scenario: Scenario
    aim: str
    """From `aim_of`."""

    def of(self, rows: np.ndarray) -> np.ndarray:
        """`[seat, game]`. A timeout is a loss, or as bad as the worst game beside it."""
        is_cut_off = rows[OUTCOME_ROW] == _TIMED_OUT
        if self.aim:
            values = Figure(self.scenario, Goal.read(self.aim)).of(rows)
            if np.isnan(values).all():
                return np.zeros_like(values)
            usual, worst = np.nanmean(values), np.nanmin(values)
            return np.where(is_cut_off, worst, np.where(np.isnan(values), usual, values))
        if self.scenario.game.competitive:
            return rotation.shares(self.scenario, rows)
        won = rows[OUTCOME_ROW] == _WON
        return np.tile(won.astype(float), (self.scenario.settings.seat_count(), 1))

    def is_decided(self, rows: np.ndarray) -> np.ndarray:
        """For each game, whether anybody won."""
        if self.scenario.game.competitive:
            return rows[OUTCOME_ROW] < OUTCOMES.index("tie")
        return rows[OUTCOME_ROW] == _WON


def signs_of_progress(scenario: Scenario) -> list[Goal]:
    """What may say how far a game got. A stage surely does; the rest are to be tried in turn."""
    measures = scenario.game.measures
    if stage := next((each for each in measures if isinstance(each, Stage)), None):
        return [Goal(stage.name)]
    numbers = [
        each
        for each in measures
        if isinstance(each, Number) and each.axis in (None, "seat") and not each.role
    ]
    names = [each.name for each in sorted(numbers, key=lambda each: not each.headline)][:2]
    return [*map(Goal, names), Goal("turns"), *(Goal(each, True) for each in names)]
