"""Companions that play each *build*: one option of a decision, taken at its first few chances."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from balance.core.goal import Goal
from balance.core.labels import Label
from balance.core.measures import ABSENT, LARGEST_VALUE, Number, Share, decimals_of
from balance.core.strategy import FIRST_CHOOSES, Player
from balance.engine import rotation
from balance.engine.added import Added
from balance.engine.goal_values import Figure
from balance.engine.pairings import version_of
from balance.engine.restrictions import restricted
from balance.engine.scenario import Companions, Scenario
from balance.engine.schema import OUTCOME_ROW, OUTCOMES
from balance.errors import RunError

BUILD_VALUE, BUILD_COST = "build_value", "build_cost"
"""The family of their figures; the second if less is better."""


def has_rivals(scenario: Scenario) -> bool:
    return scenario.game.competitive and len(scenario.parties) > 1


def with_subject(scenario: Scenario, change: Callable[[Player], Player]) -> Scenario:
    """Alone, and with the players changed: all of them or, among rivals, only the first."""
    if has_rivals(scenario):
        return version_of(scenario, change(scenario.players[0]), None)
    return replace(scenario.alone, players=tuple(map(change, scenario.players)))


@dataclass(frozen=True)
class Builds(Companions):
    """Among rivals one seat has the build, and is moved round the table."""

    decision: str
    left_out: tuple[str, ...]
    """The ids of the options that are no builds, such as a pass."""
    goal: str = ""

    def _labels(self, main: Scenario) -> list[Label]:
        decision = next(each for each in main.game.decisions if each.name == self.decision)
        return [each for each in main.labels(decision) if each.id not in self.left_out]

    def _seats(self, main: Scenario) -> int:
        return main.settings.seat_count() if has_rivals(main) else 1

    def scenarios(self, main: Scenario) -> list[Scenario]:
        return [each for label in self._labels(main) for each in self._seatings(main, label)]

    def _seatings(self, main: Scenario, label: Label) -> list[Scenario]:
        own = with_subject(main, lambda p: restricted(p, FIRST_CHOOSES, self.decision, label.id))
        return rotation.Rotation().scenarios(own) if has_rivals(main) else [own]

    def _measure(self, main: Scenario) -> Number:
        if not self.goal:
            return Share(BUILD_VALUE, "Wins, by build")
        goal = Goal.read(self.goal)
        name, own = BUILD_COST if goal.is_low else BUILD_VALUE, Figure(main, goal).statistic
        title = f"{own.title or own.measure.title}, by build"
        if own.is_rate:
            return Share(name, title)
        return Number(name, title, optional=True, decimals=min(decimals_of(own.measure) + 1, 6))

    def lay_out(self, added: Added, main: Scenario) -> None:
        measure = self._measure(main)
        for label in self._labels(main):
            first = added.width
            for seat in range(self._seats(main)):
                added.column(measure, f"{label.id}.{seat + 1}")
            added.statistic(f"{measure.name}.{label.id}", first, label=label.title)

    def rows(self, main: Scenario, played: Sequence[np.ndarray]) -> list[np.ndarray]:
        steps, found = 10 ** self._measure(main).decimals, []
        for at, rows in enumerate(played):
            values = np.rint(steps * self._values(main, rows)[at % self._seats(main)])
            if (abs(values) > LARGEST_VALUE).any():
                raise RunError(f"builds cannot be ranked by {self.goal}: its values are too large")
            found.append(np.nan_to_num(values, nan=ABSENT))
        return found

    def _values(self, main: Scenario, rows: np.ndarray) -> np.ndarray:
        """`[seat, game]`, as the win rate, the rotated one or the goal counts them."""
        if self.goal:
            goal = Goal.read(self.goal)
            values = goal.sign * Figure(main, goal).of(rows)
        elif has_rivals(main):
            values = rotation.shares(main, rows)
        else:
            return (rows[OUTCOME_ROW] == OUTCOMES.index("win"))[None]
        return np.where(rows[OUTCOME_ROW] == OUTCOMES.index("timeout"), np.nan, values)

    def stored(self) -> dict[str, Any]:
        return {"decision": self.decision, "left_out": list(self.left_out), "goal": self.goal}

    @classmethod
    def restored(cls, data: Mapping[str, Any], players: Sequence[Player]) -> Self:
        return cls(data["decision"], tuple(data["left_out"]), data["goal"])
