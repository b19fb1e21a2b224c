"""Brings a figure level, or into a band, at every `--across`, if each setting bears on only one.

So it is with a game's classes. Each is then searched by itself, for its smallest change that
reaches a common level, and the level is the one that makes those changes least in all.
"""

import heapq
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from balance.analysis.figures import is_length
from balance.analysis.targets import RATE_TOLERANCE, TOLERANCE
from balance.experiments.tune.evidence import Evidence, Goal, measured
from balance.experiments.tune.model import as_rates
from balance.experiments.tune.proposal import MISS_COST
from balance.experiments.tune.space import Point, Space

Measure = Callable[[Sequence[Point], Sequence[int], int], None]
"""Plays points in some groups, for hundredths of the last measurement, into the evidence."""

_MOST_OPTIONS = 1000
_ROUNDS, _CLOSING_ROUNDS = 24, 8
_NEW_A_ROUND, _AGAIN_A_ROUND = 4, 2
_FIRST_LOOK, _LATER_LOOKS = 4, (12, 24, 48)
"""In hundredths."""
_LEVELS = 400
_COST_OF_STRAYING = 2.0
"""For each unit by which the level is beyond all the present figures."""
_COST_OF_REMOVING = 3.0
"""Of making a figure 0: classes with their abilities taken away are level, but not as was meant."""
_NARROWEST = 0.3
"""The part of a band that is aimed at, however few games there are."""
_OUT_OF_THE_QUESTION = 1e6


@dataclass
class _Member:
    """One group, with the ways of setting its own knobs."""

    group: int
    knobs: Sequence[int]
    sizes: dict[Point, float]
    looks: dict[Point, int] = field(default_factory=dict)
    """The later looks that each has had."""


class _Windows(NamedTuple):
    """Bands of which all the groups must be brought inside one, and what each costs."""

    lows: np.ndarray
    highs: np.ndarray
    costs: np.ndarray


def level(
    space: Space, goals: Sequence[Goal], evidence: Evidence, measure: Measure
) -> Point | None:
    """The answer, or the nearest; None if the question is not of this kind.

    `goals` are every group's targets, and `evidence` has each setting moved alone, on one seed.
    """
    groups, name = sorted({goal.group for goal in goals}), goals[0].target.measure
    if len(groups) < 2 or space.sizes or any(goal.target.measure != name for goal in goals):
        return None
    if any(math.isnan(evidence.value(space.home, group, name)) for group in groups):
        return None
    if is_length(evidence.summary(space.home, groups[0]).statistic(name)):
        return None  # the general search guards against meeting one by timeouts
    owned = [_knobs_of(space, evidence, group, name) for group in groups]
    every = [knob for knobs in owned for knob in knobs]
    fewest = 1 if any(goal.target.shape for goal in goals) else 2
    if sum(map(bool, owned)) < fewest or len(set(every)) < len(every):
        return None
    members = [_Member(g, own, _options(space, own)) for g, own in zip(groups, owned, strict=True)]
    return _Levelling(space, goals, evidence, measure, members).run()


def _windows(
    goals: Sequence[Goal], present: Sequence[float], unit: float, doubt: float
) -> _Windows:
    """Each is narrowed by the `doubt` of the last measurement."""
    floor = max(goal.target.low for goal in goals)
    ceiling = min(goal.target.high for goal in goals)
    if not any(goal.target.shape for goal in goals):
        inset = min(doubt, (1 - _NARROWEST) * (ceiling - floor) / 2)
        return _Windows(np.array([floor + inset]), np.array([ceiling - inset]), np.zeros(1))
    # With no band, a game that nobody wins must not be the answer.
    least, most = min(present), max(present)
    low = least - abs(least) / 2
    high = (1 + most) / 2 if goals[0].target.is_rate else most + abs(most) / 2
    inset = min(unit, (ceiling - floor) / 2)
    levels = np.linspace(
        floor + inset if math.isfinite(floor) else min(low, ceiling - inset),
        ceiling - inset if math.isfinite(ceiling) else max(high, floor + inset),
        _LEVELS,
    )
    beyond = abs(levels - levels.clip(max(least, floor), min(max(most, floor), ceiling)))
    slack = max(unit - doubt, _NARROWEST * unit)
    is_banded = math.isfinite(ceiling - floor)
    costs = np.zeros(_LEVELS) if is_banded else _COST_OF_STRAYING * beyond / unit
    return _Windows(levels - slack, levels + slack, costs)


def _knobs_of(space: Space, evidence: Evidence, group: int, name: str) -> list[int]:
    """Those that changed its games."""

    def figures(point: Point) -> list[object]:
        return [measured(evidence.summary(point, group), each) for each in (name, "turns")]

    changed = [p for p in evidence.points([group]) if figures(p) != figures(space.home)]
    return [knob for knob, at in enumerate(space.home) if any(p[knob] != at for p in changed)]


def _options(space: Space, knobs: Sequence[int]) -> dict[Point, float]:
    """The smallest changes to these knobs, with their sizes."""
    found = [(0.0, space.home)]
    for knob in knobs:
        own = space.knobs[knob]
        costs = own.costs(own.present)
        if own.is_number and own.present:
            costs += _COST_OF_REMOVING * (np.array(own.values) == 0)
        wider = (
            (size + float(cost), (*point[:knob], at, *point[knob + 1 :]))
            for size, point in found
            for at, cost in enumerate(costs)
        )
        found = heapq.nsmallest(_MOST_OPTIONS, wider)
    return {point: size for size, point in found}


class _Levelling:
    def __init__(
        self,
        space: Space,
        goals: Sequence[Goal],
        evidence: Evidence,
        measure: Measure,
        members: Sequence[_Member],
    ) -> None:
        self._space, self._evidence, self._measure = space, evidence, measure
        self._members, self._target = members, goals[0].target
        name = self._target.measure
        present = [evidence.value(space.home, each.group, name) for each in members]
        size = max(map(abs, present)) or 1
        self._unit = RATE_TOLERANCE if self._target.is_rate else TOLERANCE * size
        error = max(evidence.final_error(space.home, each.group, name) for each in members)
        self._windows = _windows(goals, present, self._unit, 3 * error)

    def run(self) -> Point:
        """Play whatever might be best until it is sure. The last rounds try nothing new."""
        for left in range(_ROUNDS, 0, -1):
            hopes = self._ranked(doubt=1, with_new=left > _CLOSING_ROUNDS)
            played = [self._look(*each) for each in zip(self._members, hopes, strict=True)]
            if not any(played):
                break
        point = list(self._space.home)
        for member, (best, *_) in zip(self._members, self._ranked(-1, False), strict=True):
            for knob in member.knobs:
                point[knob] = best[knob]
        return tuple(point)

    def _ranked(self, doubt: int, with_new: bool) -> list[list[Point]]:
        """Each member's options, the best first, at the level that then costs least.

        `doubt` is the standard errors by which an option is taken to be nearer than it looks.
        """
        tables = [self._costs(member, doubt, with_new) for member in self._members]
        at = (self._windows.costs + sum(table.min(axis=0) for table in tables)).argmin()
        return [
            [point for _, point in sorted(zip(table[:, at], member.sizes, strict=True))]
            for member, table in zip(self._members, tables, strict=True)
        ]

    def _costs(self, member: _Member, doubt: int, with_new: bool) -> np.ndarray:
        """`[option, window]`. One that has not been played is predicted, to within a unit."""
        name, options = self._target.measure, list(member.sizes)
        sizes = np.array(list(member.sizes.values()))
        values = self._evidence.model(self._space, member.group, name).predict(options)
        values = as_rates(values) if self._target.is_rate else values
        errors = np.full(len(options), self._unit)
        for at, point in enumerate(options):
            if found := self._evidence.pooled(point, member.group, name):
                values[at] = found.value
                errors[at] = 0 if self._is_settled(member, point) else found.error
            elif not with_new:
                sizes[at] = _OUT_OF_THE_QUESTION
        lows, highs, _ = self._windows
        off = np.maximum(lows - values[:, None], values[:, None] - highs) - doubt * errors[:, None]
        costs: np.ndarray = sizes[:, None] + MISS_COST * off.clip(0) / self._unit
        return costs

    def _is_settled(self, member: _Member, point: Point) -> bool:
        return member.looks.get(point, 0) == len(_LATER_LOOKS)

    def _look(self, member: _Member, ranked: Sequence[Point]) -> bool:
        """Play those that might beat the best that is settled, and say if there were any."""
        hopeful = []
        for point in ranked[:_NEW_A_ROUND]:
            if self._is_settled(member, point):
                break
            hopeful.append(point)
        new = [point for point in hopeful if not self._is_known(member, point)]
        again = [point for point in hopeful[:_AGAIN_A_ROUND] if point not in new]
        self._measure(new, [member.group], _FIRST_LOOK)
        for point in new:
            if not self._is_known(member, point):  # it cannot be played
                del member.sizes[point]
        for point in again:
            looks = member.looks.get(point, 0)
            self._measure([point], [member.group], _LATER_LOOKS[looks])
            member.looks[point] = looks + 1
        return bool(hopeful)

    def _is_known(self, member: _Member, point: Point) -> bool:
        return self._evidence.pooled(point, member.group, self._target.measure) is not None
