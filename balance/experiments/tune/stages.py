"""Builds a rising curve one member at a time, where each depends only on the settings up to it.

So it is with a game's levels. Their settings are too many to search together, but those of one level
can all be tried, once the levels before it are settled.
"""

import itertools
import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from balance.analysis.shapes import Relation
from balance.analysis.summary import Summary
from balance.experiments.tune.evidence import Evidence, Goal, measured
from balance.experiments.tune.space import Point, Space
from balance.inputs.names import split_key

Play = Callable[[Sequence[Point], int], Iterable[tuple[Point, int, Summary]]]
"""Plays points in every group, for so many hundredths of the last measurement's games."""

_MOST_TRIED = 150
_ROUNDS = ((2, 24), (6, 8), (24, 8))
"""The hundredths that each candidate for a stage is played for, and how many then go on."""
_FLATTEST, _STEEPEST = 0.5, 1.8
"""The steps that are aimed between, in average steps."""
_COST_OF_A_BAD_STEP = 8.0
_COST_OF_A_CARD = 0.04
"""Both are in squared steps off the straight line."""
_NEVER_REACHED = 1e6
_NEARLY = 0.1


@dataclass(frozen=True)
class _Line:
    """What one group's curve should be."""

    group: int
    names: Sequence[str]
    values: np.ndarray

    @property
    def step(self) -> float:
        return float(self.values[1] - self.values[0])

    def cost(self, before: Sequence[float], value: float, error: float) -> float:
        """Of the next member's value, given the benefit of its error."""
        at = len(before)
        owed = float(sum(self.values[:at] - before))  # which the rest share, to keep the total
        wanted = self.values[at] + np.clip(owed / (len(self.values) - at), -self.step, self.step)
        value += np.clip(wanted - value, -error, error)
        cost = ((value - wanted) / self.step) ** 2
        if at:
            step = (value - before[-1]) / self.step
            cost += _COST_OF_A_BAD_STEP * max(_FLATTEST - step, step - _STEEPEST, 0) ** 2
        return float(cost)


@dataclass(frozen=True)
class _Draft:
    """A point that is settled up to some stage."""

    point: Point
    values: tuple[tuple[float, ...], ...]
    """For each line, those of the stages so far."""
    cost: float = 0.0


def build(
    space: Space, curves: Sequence[Relation], goals: Sequence[Goal], evidence: Evidence, play: Play
) -> list[Point]:
    """The best few; none if the settings do not act by stages.

    `curves` has one family in each group. `evidence` has each setting moved alone, on one seed.
    """
    names = [target.measure for _, target in curves[0].members]
    stages = _stages(space, evidence, names)
    is_alike = all([target.measure for _, target in each.members] == names for each in curves)
    if len(set(stages.values())) < 2 or not is_alike:
        return []
    lines = [_line(each, evidence.summary(space.home, min(each.groups)), goals) for each in curves]
    drafts = [_Draft(space.home, ((),) * len(lines))]
    for stage in range(len(names)):
        knobs = [knob for knob, own in stages.items() if own == stage]
        if not (drafts := _extend(space, lines, drafts, knobs, play)):
            break
    return [each.point for each in drafts]


def _stages(space: Space, evidence: Evidence, names: Sequence[str]) -> dict[int, int]:
    """For each knob, the member that its key names, or else the first that it was seen to change."""
    if not evidence.games(space.home, [0]):
        return {}
    ids, home = [name.partition(".")[2] for name in names], evidence.summary(space.home, 0)
    stages: dict[int, int] = {}
    for point in evidence.points([0]):
        moved = [knob for knob, at in enumerate(point) if at != space.home[knob]]
        own = evidence.summary(point, 0)
        differing = [at for at, n in enumerate(names) if measured(own, n) != measured(home, n)]
        if len(moved) == 1 and differing:
            stages[moved[0]] = min(stages.get(moved[0], len(names)), differing[0])
    for at, knob in enumerate(space.knobs):
        if named := [ids.index(part) for part in split_key(knob.key) if part in ids]:
            stages[at] = named[0]
    return dict(sorted(stages.items()))


def _line(curve: Relation, home: Summary, goals: Sequence[Goal]) -> _Line:
    """A straight line from near zero, as high on the whole as the curve is now.

    If the members are chances of losing, its height is that which gives the win rate asked for.
    """
    group, names = min(curve.groups), [target.measure for _, target in curve.members]
    found = np.array([each.value if (each := measured(home, name)) else 0.0 for name in names])
    ramp = np.arange(1.0, len(names) + 1)
    least_step = 4 * curve.unit(list(found)) / len(names)
    won = home.estimate("win_rate").value
    if not curve.members[0][1].is_rate:
        step = max(np.ptp(found) / (len(names) - 1), least_step)
        return _Line(group, names, found.mean() + step * (ramp - ramp.mean()))
    step = found.sum() / ramp.sum()
    if abs(np.prod(1 - found) - won) <= _NEARLY * won:
        for goal in goals:
            if (goal.group, goal.target.measure) == (group, "win_rate"):
                low, high = max(goal.target.low, 0), min(goal.target.high, 1)
                won = (low + high) / 2
        steps = np.linspace(0, 1 / len(names), 1000)
        step = steps[np.abs(np.prod(1 - np.outer(steps, ramp), axis=1) - won).argmin()]
    return _Line(group, names, ramp * min(max(step, least_step), 1 / len(names)))


def _extend(
    space: Space, lines: Sequence[_Line], drafts: Sequence[_Draft], knobs: list[int], play: Play
) -> list[_Draft]:
    """By one stage. The candidates that do best in each round play more games in the next."""
    parents: dict[Point, _Draft] = {}
    for draft in drafts:
        options = list(_options(space, draft.point, knobs))
        if not parents or len(parents) + len(options) <= _MOST_TRIED:
            parents |= dict.fromkeys(options, draft)
    alive, best = list(parents), []
    for number, (hundredths, kept) in enumerate(_ROUNDS, 1):
        if number < len(_ROUNDS) and len(alive) <= kept:
            continue
        stage, played = len(drafts[0].values[0]), {}
        for point, group, summary in play(alive, hundredths):
            played[point, group] = measured(summary, lines[0].names[stage])
        best = []
        for point in alive:
            if all((point, line.group) in played for line in lines):
                parent, cost, values = parents[point], _size(space, point, knobs), []
                for line, before in zip(lines, parent.values, strict=True):
                    value, error, _ = played[point, line.group] or (0.0, _NEVER_REACHED, 0)
                    benefit = error if number < len(_ROUNDS) else 0
                    cost += error if error == _NEVER_REACHED else line.cost(before, value, benefit)
                    values.append((*before, value))
                best.append(_Draft(point, tuple(values), parent.cost + cost))
        best = sorted(best, key=lambda each: each.cost)[:kept]
        alive = [each.point for each in best]
    return best


def _size(space: Space, point: Point, knobs: Sequence[int]) -> float:
    own = [(space.knobs[at], point[at]) for at in knobs]
    return _COST_OF_A_CARD * sum(float(knob.costs(knob.present)[place]) for knob, place in own)


def _options(space: Space, point: Point, knobs: Sequence[int]) -> Iterator[Point]:
    """Every way to set these knobs; or of too many, no change and a fair sample."""
    places = [range(len(space.knobs[at].values)) for at in knobs]
    ways: Iterable[tuple[int, ...]] = itertools.product(*places)
    if math.prod(map(len, places)) > _MOST_TRIED:
        choose = random.Random(0).choice
        ways = [tuple(point[at] for at in knobs)]
        ways += [tuple(map(choose, places)) for _ in range(_MOST_TRIED - 1)]
    for way in dict.fromkeys(ways):
        chosen = dict(zip(knobs, way, strict=True))
        yield tuple(chosen.get(at, place) for at, place in enumerate(point))
