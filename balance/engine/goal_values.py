"""A goal's value in each game, for each seat."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from balance.core.goal import Goal
from balance.core.measures import ABSENT, from_steps
from balance.engine.scenario import Scenario
from balance.engine.schema import Schema, Statistic
from balance.errors import InputError, suggestion

DERIVED = re.compile(r"(.+?)\.(median|p90|by_(-?\d+(?:\.\d+)?))")
"""A figure's name, as its measure, its suffix and any limit in that."""


def is_by_seat(scenario: Scenario, goal: Goal) -> bool:
    """Whether it is a measure of which each seat has its own."""
    return any(each.name == goal.measure and each.axis == "seat" for each in scenario.game.measures)


class Figure:
    """A goal's value in each game. For a median or a percentile, that of the measure itself."""

    def __init__(self, scenario: Scenario, goal: Goal) -> None:
        self._scenario, self.goal, schema = scenario, goal, scenario.alone.schema
        self._is_by_seat = is_by_seat(scenario, goal)
        if not scenario.game.competitive and goal.measure in schema.positions:
            self._is_by_seat = False  # it is pooled over the table
        self.statistic = _statistic(schema, goal.measure)

    def of(self, rows: np.ndarray) -> np.ndarray:
        """`[seat, game]`, turned so that more is better; NaN where there is none."""
        own, seats = self.statistic, self._scenario.settings.seat_count()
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
    parts = DERIVED.fullmatch(name)
    if not parts:
        raise InputError(
            f"a player cannot play for {name}, which no single game has. "
            + suggestion(name, schema.positions)
        )
    own = _statistic(schema, parts[1])
    if parts[3] is None:
        return own
    most = int(np.floor(float(parts[3]) / own.scale + 1e-9))
    return replace(own, between=(ABSENT, most), of_all_games=True)
