"""Chooses the next settings to play: the smallest change predicted to meet the targets.

Near a given point each knob's effect is taken to add to the others', which makes the choice a small
integer programme, with one yes-or-no variable for each value of each knob. HiGHS solves it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from balance.experiments.tune.model import Model
from balance.experiments.tune.space import Point, Space

MISS_COST = 20.0
"""Missing a band by its unit (a point, for a rate) is as bad as moving this many cards."""
OFF_CENTRE_COST = 1.0
_SOLVER_OPTIONS = {"mip_rel_gap": 0.01, "node_limit": 300}  # not a time limit: searches must repeat


@dataclass(frozen=True)
class Aim:
    """One target on the model's own scale."""

    model: Model
    low: float
    high: float
    unit: float
    centre: float | None


@dataclass(frozen=True)
class Limits:
    """What a proposal must respect, and what each value costs."""

    costs: Sequence[np.ndarray]
    varied_cards: tuple[float, float] | None
    held: Mapping[int, int]
    """Knobs that must stay at a position."""


def propose(
    space: Space, aims: Sequence[Aim], limits: Limits, near: Point, barred: Collection[Point]
) -> tuple[Point, float] | None:
    """The best point that is not barred, with its predicted cost; None if there is none."""
    from scipy import optimize

    sizes = [len(knob.values) for knob in space.knobs]
    starts = np.cumsum([0, *sizes])[:-1]
    rows, slack_costs = _Rows(sum(sizes)), [MISS_COST]  # the first slack is the worst miss
    for start, size in zip(starts, sizes, strict=True):
        rows.add(rows.ones_at(range(start, start + size)), 1, 1)
    for knob, position in limits.held.items():
        rows.add(rows.ones_at([starts[knob] + position]), 1, 1)
    for point in barred:
        rows.add(rows.ones_at(starts + point), 0, len(sizes) - 1)
    if limits.varied_cards:
        rows.add(np.concatenate(space.card_counts()), *limits.varied_cards)
    neighbours = [(*near[:k], at, *near[k + 1 :]) for k, n in enumerate(sizes) for at in range(n)]
    for aim in aims:
        _add_aim(rows, slack_costs, aim, near, neighbours)
    costs = np.concatenate([*limits.costs, slack_costs])
    is_choice = np.arange(len(costs)) < sum(sizes)
    solved = optimize.milp(
        costs,
        integrality=is_choice,
        bounds=optimize.Bounds(0, np.where(is_choice, 1, np.inf)),
        constraints=optimize.LinearConstraint(*rows.finish(len(slack_costs))),
        options=dict(_SOLVER_OPTIONS),
    )
    if solved.x is None:
        return None
    chosen = (solved.x[start : start + size] for start, size in zip(starts, sizes, strict=True))
    return tuple(int(each.argmax()) for each in chosen), float(solved.fun)


class _Rows:
    """Constraints `low <= choices + slacks <= high`, gathered one at a time."""

    def __init__(self, choices: int) -> None:
        self._choices = choices
        self._rows: list[tuple[np.ndarray, Mapping[int, float], float, float]] = []

    def ones_at(self, places: Collection[int] | np.ndarray) -> np.ndarray:
        return np.isin(np.arange(self._choices), list(places)).astype(float)

    def add(
        self,
        choices: np.ndarray,
        low: float,
        high: float,
        slacks: Mapping[int, float] | None = None,
    ) -> None:
        self._rows.append((choices, slacks or {}, low, high))

    def finish(self, slacks: int) -> tuple[np.ndarray, list[float], list[float]]:
        matrix = np.zeros((len(self._rows), self._choices + slacks))
        for line, (choices, used, _, _) in zip(matrix, self._rows, strict=True):
            line[: self._choices] = choices
            line[[self._choices + slack for slack in used]] = list(used.values())
        return matrix, [row[2] for row in self._rows], [row[3] for row in self._rows]


def _add_aim(
    rows: _Rows, slack_costs: list[float], aim: Aim, near: Point, neighbours: list[Point]
) -> None:
    here = aim.model.predict([near])[0]
    effects = (aim.model.predict(neighbours) - here) / aim.unit

    def within(low: float, high: float, slack: int) -> None:
        rows.add(effects, (low - here) / aim.unit, np.inf, {slack: 1})
        rows.add(effects, -np.inf, (high - here) / aim.unit, {slack: -1})

    within(aim.low, aim.high, 0)
    within(aim.low, aim.high, len(slack_costs))
    slack_costs.append(MISS_COST)
    if aim.centre is not None:
        within(aim.centre, aim.centre, len(slack_costs))
        slack_costs.append(OFF_CENTRE_COST)
