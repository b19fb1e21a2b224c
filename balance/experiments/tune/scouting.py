"""Finds many settings that the models put near every target, wherever in the ranges they lie.

`proposal` finds the one smallest change, at a second's cost. This descends one knob at a time from
hundreds of starts at once, and so ends in each of the hollows that whole numbers leave.
"""

from collections.abc import Collection, Sequence

import numpy as np

from balance.experiments.tune.proposal import Aim, Bond, Limits
from balance.experiments.tune.space import Point, Space

_STARTS, _SWEEPS = 300, 6
_RESCORED = 300
_BARRED = 1e9


def scout(
    space: Space,
    aims: Sequence[Aim | Bond],
    limits: Limits,
    anchors: Sequence[Point],
    barred: Collection[Point],
    random: np.random.Generator,
) -> list[Point]:
    """The likeliest first. Each knob's effect is taken to add to the others' near each anchor."""
    costs = [each.copy() for each in limits.costs]
    for knob, position in limits.avoided:
        costs[knob][position] = _BARRED
    scores: dict[Point, float] = {}
    for anchor in anchors:
        scores |= _descents(space, aims, costs, anchor, random)
    allowed = [p for p in scores if p not in barred and space.keeps_size(p) and scores[p] < _BARRED]
    points = sorted(allowed, key=scores.__getitem__)[:_RESCORED]
    if not points:
        return []
    sizes = sum(each[at] for each, at in zip(costs, np.array(points).T, strict=True))
    return [points[at] for at in np.argsort(_misfit(_shortfalls(space, aims, points)) + sizes)]


def _shortfalls(space: Space, aims: Sequence[Aim | Bond], points: Sequence[Point]) -> np.ndarray:
    """`[point, condition]`, in units: above zero where a condition is predicted to fail."""
    rows = []
    for aim in aims:
        if isinstance(aim, Bond):
            values = aim.predict(points)
            rows += [least - weights @ values for weights, least, _ in aim.conditions]
            continue
        values = aim.model.predict(points)
        if np.isfinite(aim.low):
            rows.append((aim.low - values) / aim.unit)
        if np.isfinite(aim.high):
            rows.append((values - aim.high) / aim.unit)
    for size in space.sizes:
        counts = zip(space.card_counts(size), np.array(points).T, strict=True)
        cards = size.fixed + sum(each[at] for each, at in counts)
        rows += [row for row in (size.low - cards, cards - size.high) if np.isfinite(row).all()]
    return np.array(rows).T


def _misfit(shortfalls: np.ndarray) -> np.ndarray:
    return (shortfalls.clip(0) ** 2).sum(axis=-1)


def _descents(
    space: Space,
    aims: Sequence[Aim | Bond],
    costs: Sequence[np.ndarray],
    anchor: Point,
    random: np.random.Generator,
) -> dict[Point, float]:
    """Where each descent ended, and one step to either side, with their predicted costs."""
    here, effects = _shortfalls(space, aims, [anchor])[0], []
    for knob, own in enumerate(costs):
        line = [(*anchor[:knob], at, *anchor[knob + 1 :]) for at in range(len(own))]
        effects.append(_shortfalls(space, aims, line) - here)
    lengths = np.array([len(each) for each in costs])
    reach = random.random((_STARTS, 1)) ** 2
    points = anchor + np.rint(
        reach * (random.integers(lengths, size=(_STARTS, len(costs))) - anchor)
    )
    points = points.astype(int)

    def shortfalls(of: np.ndarray) -> np.ndarray:
        return here + sum(each[at] for each, at in zip(effects, of.T, strict=True))

    for _ in range(_SWEEPS):
        for knob in random.permutation(len(costs)):
            others = shortfalls(points) - effects[knob][points[:, knob]]
            points[:, knob] = (_misfit(others[:, None] + effects[knob]) + costs[knob]).argmin(
                axis=1
            )
    steps = random.integers(-1, 2, size=(4, *points.shape))
    points = np.unique(np.vstack([points, *(points + steps).clip(0, lengths - 1)]), axis=0)
    sizes = sum(each[at] for each, at in zip(costs, points.T, strict=True))
    return dict(zip(map(tuple, points.tolist()), _misfit(shortfalls(points)) + sizes, strict=True))
