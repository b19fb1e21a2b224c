"""What each seat gets from a game: a win, its goal or, until wins come, how far it got."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from balance.core.goal import Goal
from balance.core.measures import Number, Stage
from balance.engine import rotation
from balance.engine.goal_values import Figure, is_by_seat
from balance.engine.scenario import Scenario
from balance.engine.schema import OUTCOME_ROW, OUTCOMES

_WON, _TIMED_OUT = OUTCOMES.index("win"), OUTCOMES.index("timeout")
_OF_WINNING = ("win_rate", "win_rate_by_seat")


def aim_of(scenario: Scenario, goal: Goal | None) -> str:
    """What a player can play for, as `--goal` takes it; empty for winning.

    Rivals play to win unless each has a goal of its own.
    """
    if goal is None or is_to_win(goal):
        return ""
    if scenario.game.competitive and not is_by_seat(scenario, goal):
        return ""
    Figure(scenario, goal)
    return str(goal)


def is_to_win(goal: Goal) -> bool:
    return goal.measure in _OF_WINNING and not goal.is_low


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
