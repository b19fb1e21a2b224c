"""The ways in which a game can end, as a forecast tells them apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.core.goal import Goal
from balance.engine import rotation, winners
from balance.engine.goal_values import Figure
from balance.engine.scenario import Scenario
from balance.engine.schema import OUTCOME_ROW, OUTCOMES, WINNER_ROW

LOST, TIED, TIMED_OUT, OTHER = 0, -1, -2, -3
"""An outcome that somebody wins has a bit for each winner's seat; against the game, it is 1."""
WON = 1
_MOST_OUTCOMES = 24


@dataclass(frozen=True)
class Stake:
    """What counts as winning."""

    goal: str = ""
    """With one, the rival who has the best of it wins; or the players do, if they reach `par`."""
    par: float = 0.0

    @staticmethod
    def of(scenario: Scenario, goal: str, rows: np.ndarray) -> Stake:
        """The par is the value that comes nearest to parting these games in halves."""
        if not goal or scenario.game.competitive:
            return Stake(goal)
        values = _values(scenario, goal, rows)
        known = np.unique(values[np.isfinite(values)])
        par = min(known, key=lambda each: abs((values >= each).mean() - 0.5), default=0.0)
        return Stake(goal, Goal.read(goal).sign * float(par))

    def outcomes(self, scenario: Scenario, rows: np.ndarray) -> np.ndarray:
        """Of each game."""
        ending = rows[OUTCOME_ROW]
        is_tie = ending == OUTCOMES.index("tie")
        if self.goal and scenario.game.competitive:
            best = rotation.best_seats(scenario, rows, self.goal)
            found = winners.masks(winners.column_of(best))
            is_tie = best[[party[0] for party in scenario.parties]].sum(axis=0) != 1
        elif self.goal:
            par = Goal.read(self.goal).sign * self.par
            found, is_tie = _values(scenario, self.goal, rows) >= par, np.zeros_like(is_tie)
        else:
            found = winners.masks(rows[WINNER_ROW])
        return np.select([ending == OUTCOMES.index("timeout"), is_tie], [TIMED_OUT, TIED], found)


def _values(scenario: Scenario, goal: str, rows: np.ndarray) -> np.ndarray:
    """Turned so that more is better."""
    return np.nan_to_num(Figure(scenario, Goal.read(goal)).of(rows).mean(axis=0), nan=-np.inf)


def contenders(scenario: Scenario) -> list[int]:
    """The outcome in which each party wins by itself."""
    if not scenario.game.competitive:
        return [WON]
    return [sum(1 << seat for seat in party) for party in scenario.parties]


def told_apart(scenario: Scenario, seen: np.ndarray) -> list[int]:
    """The usual ones, the commonest of any others that were seen, and last of all `OTHER`."""
    usual = contenders(scenario) if scenario.game.competitive else [WON, LOST]
    others = [each for each, _ in Counter(seen.tolist()).most_common() if each not in usual]
    return [*usual, *others[: max(_MOST_OUTCOMES - len(usual), 0)], OTHER]


def places_in(known: Sequence[int], outcomes: np.ndarray) -> np.ndarray:
    is_it = outcomes[:, None] == np.array(known)
    return np.where(is_it.any(axis=1), is_it.argmax(axis=1), known.index(OTHER))


def wins_in(scenario: Scenario, outcomes: Sequence[int] | np.ndarray) -> np.ndarray:
    """`[outcome, party]`: whether that party is among its winners."""
    masks = np.maximum(outcomes, 0)
    return (masks[:, None] & np.array(contenders(scenario))) != 0


def as_seen_from(scenario: Scenario, outcome: int, seat: int) -> int:
    """With the seats counted from this one, so that what is learned of one serves for all."""
    seats = scenario.settings.seat_count()
    if outcome <= 0 or not scenario.game.competitive:
        return outcome
    return (outcome >> seat | outcome << seats - seat) & (1 << seats) - 1
