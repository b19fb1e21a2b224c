"""Targets that ask how several figures lie against one another: `rising` and `equal`."""

import dataclasses
import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balance.analysis.targets import EQUAL, RATE_TOLERANCE, RISING, TOLERANCE, Target

_STEEPEST = 3
"""The largest step of a steady rise, in average steps. A short curve is allowed less."""
_CORRIDOR = 0.25
"""How far it may stray from the straight line between its ends, as a part of the whole climb."""
_LEAST_CLIMB = 2
"""In units."""


class Condition(NamedTuple):
    """That the weighted sum of the members' values is at least `least` units."""

    weights: np.ndarray
    least: float
    member: int
    """The one that is said to miss if it is not."""


@dataclass(frozen=True)
class Relation:
    """One such target, whole."""

    members: tuple[tuple[int, Target], ...]
    """Each figure's `--across` group and its target, in order."""

    @property
    def shape(self) -> str:
        return self.members[0][1].shape

    @property
    def groups(self) -> set[int]:
        return {group for group, _ in self.members}

    def unit(self, values: Sequence[float]) -> float:
        """A difference that a designer would notice."""
        if self.members[0][1].is_rate:
            return RATE_TOLERANCE
        return TOLERANCE * (max((abs(v) for v in values if not math.isnan(v)), default=0) or 1)

    def conditions(self) -> Iterator[Condition]:
        each = np.eye(len(self.members))
        if self.shape == EQUAL:
            for first, second in np.argwhere(each == 0):
                yield Condition(each[first] - each[second], -2, first)
            return
        climb, last = each[-1] - each[0], len(each) - 1
        yield Condition(climb, _LEAST_CLIMB, last)
        for at in range(1, last + 1):
            step = each[at] - each[at - 1]
            yield Condition(step, 0, at)
            if last > 1:
                yield Condition(min(_STEEPEST, (last + 1) / 2) * climb / last - step, 0, at)
            if at < last:
                above_line = each[at] - each[0] - climb * at / last
                yield Condition(_CORRIDOR * climb - above_line, 0, at)
                yield Condition(_CORRIDOR * climb + above_line, 0, at)

    def bands(self, values: Sequence[float]) -> list[Target]:
        """Each member's target with the band in which it must lie, given all their values."""
        known, unit = [value for value in values if not math.isnan(value)], self.unit(values)
        ends = [[-math.inf, math.inf] for _ in values]
        if self.shape == EQUAL and known:
            is_met = max(known) - min(known) <= 2 * unit
            centre = (max(known) + min(known)) / 2 if is_met else statistics.median(known)
            ends = [[centre - unit, centre + unit] for _ in values]
        elif self.shape == RISING and len(known) == len(values):
            for weights, least, at in self.conditions():
                edge = values[at] + float(least * unit - weights @ values) / float(weights[at])
                if weights[at] > 0:
                    ends[at][0] = max(ends[at][0], edge)
                else:
                    ends[at][1] = min(ends[at][1], edge)
        return [
            dataclasses.replace(target, low=low, high=high)
            for (_, target), (low, high) in zip(self.members, ends, strict=True)
        ]


def relations(targets: Sequence[Sequence[Target]]) -> list[Relation]:
    """From each group's targets. With only one group, `equal` is asked of a family's members."""
    found: dict[tuple[object, ...], list[tuple[int, Target]]] = {}
    for group, listed in enumerate(targets):
        for target in listed:
            if target.shape == EQUAL and len(targets) > 1:
                found.setdefault((EQUAL, target.measure), []).append((group, target))
            elif target.shape:
                family = target.measure.partition(".")[0]
                found.setdefault((target.shape, family, group), []).append((group, target))
    return [Relation(tuple(members)) for members in found.values()]
