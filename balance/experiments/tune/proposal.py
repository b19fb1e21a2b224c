"""Chooses the next settings to play: the smallest change predicted to meet the targets.

Near a given point each knob's effect is taken to add to the others', which makes the choice a small
integer programme, with one yes-or-no variable for each value of each knob. HiGHS solves it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.analysis.shapes import Condition
from balance.experiments.tune.model import Model, as_rates
from balance.experiments.tune.space import Point, Space

MISS_COST = 20.0
"""Missing a band by its unit (a point, for a rate) is as bad as moving this many cards."""
OFF_CENTRE_COST = 1.0
_DECIMALS = 6  # HiGHS refuses coefficients that are nearly zero
# A limit on nodes rather than on time, since a search must repeat exactly.
_SOLVER_OPTIONS = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.01, "mip_max_nodes": 300}


@dataclass(frozen=True)
class Aim:
    """One target on the model's own scale."""

    model: Model
    low: float
    high: float
    unit: float
    centre: float | None


@dataclass(frozen=True)
class Bond:
    """A target on several figures together, whose conditions are on the figures themselves."""

    models: Sequence[Model]
    is_rate: bool
    unit: float
    conditions: Sequence[Condition]

    def predict(self, points: Sequence[Point]) -> np.ndarray:
        """`[figure, point]`, in units."""
        values = np.array([model.predict(points) for model in self.models])
        return (as_rates(values) if self.is_rate else values) / self.unit


@dataclass(frozen=True)
class Limits:
    """What a proposal must respect, and what each value costs."""

    costs: Sequence[np.ndarray]
    held: Mapping[int, int]
    """Knobs that must stay at a position."""
    avoided: Collection[tuple[int, int]] = ()
    """Knobs with a position that they must not take."""


def propose(
    space: Space,
    aims: Sequence[Aim | Bond],
    limits: Limits,
    near: Point,
    barred: Collection[Point],
) -> tuple[Point, float] | None:
    """The best point that is not barred, with its predicted cost; None if there is none."""
    import highspy

    solver: Any = highspy.Highs()
    for option, value in _SOLVER_OPTIONS.items():
        solver.setOptionValue(option, value)
    picks = [[solver.addBinary(obj=cost) for cost in costs] for costs in limits.costs]
    for knob in picks:
        solver.addConstr(solver.qsum(knob) == 1)
    for knob_at, position in limits.held.items():
        solver.addConstr(picks[knob_at][position] == 1)
    for knob_at, position in limits.avoided:
        solver.addConstr(picks[knob_at][position] == 0)
    for point in barred:
        same = solver.qsum(knob[at] for knob, at in zip(picks, point, strict=True))
        solver.addConstr(same <= len(picks) - 1)

    def total(weights: np.ndarray) -> Any:
        every = (pick for knob in picks for pick in knob)
        return solver.qsum(w * pick for w, pick in zip(weights.tolist(), every, strict=True) if w)

    for size in space.sizes:
        if (counts := np.concatenate(space.card_counts(size))).any():
            solver.addConstr(total(counts) == [size.low - size.fixed, size.high - size.fixed])
    neighbours = [
        (*near[:k], at, *near[k + 1 :]) for k, knob in enumerate(picks) for at in range(len(knob))
    ]
    worst_miss = solver.addVariable(obj=MISS_COST)
    for bond in (each for each in aims if isinstance(each, Bond)):
        now = bond.predict([near])
        effects = bond.predict(neighbours) - now
        for weights, least, _ in bond.conditions:
            value = total((weights @ effects).round(_DECIMALS))
            for miss in worst_miss, solver.addVariable(obj=MISS_COST):
                solver.addConstr(value + miss >= least - float(weights @ now[:, 0]))
    for aim in (each for each in aims if isinstance(each, Aim)):
        here = aim.model.predict([near])[0]
        value = total(((aim.model.predict(neighbours) - here) / aim.unit).round(_DECIMALS))
        bands = [(aim.low, aim.high, worst_miss)]
        bands += [(aim.low, aim.high, solver.addVariable(obj=MISS_COST))]
        if aim.centre is not None:
            bands += [(aim.centre, aim.centre, solver.addVariable(obj=OFF_CENTRE_COST))]
        for low, high, miss in bands:
            solver.addConstr(value + miss >= (low - here) / aim.unit)
            solver.addConstr(value - miss <= (high - here) / aim.unit)
    solver.run()
    if not solver.getSolution().value_valid:
        return None
    return tuple(int(np.argmax(solver.vals(knob))) for knob in picks), solver.getObjectiveValue()
