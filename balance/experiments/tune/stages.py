"""Builds a rising curve one member at a time, where each depends only on the settings up to it.

So it is with a game's levels. Their settings are too many to search together, but those of one
level are few, once the levels before it are settled.
"""

import itertools
import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from balance.analysis.shapes import Relation
from balance.analysis.summary import Summary
from balance.experiments.tune.evidence import Evidence, Goal, measured, observed
from balance.experiments.tune.model import Model, Observation, as_rates
from balance.experiments.tune.space import Point, Space
from balance.inputs.names import split_key

Play = Callable[[Sequence[Point], int], Iterable[tuple[Point, int, Summary]]]
"""Plays points in every group, for so many hundredths of the last measurement's games."""

_MOST_OPTIONS = 2000
_BATCH, _MOST_BATCHES = 30, 6
_RACE = ((1, 10), (4, 4), (10, 2), (25, 2))
"""The hundredths that each of a batch's candidates plays, and how many then go on."""
_MOST_DRAFTS = 4
_PRECISE = 0.2
"""An error, in average steps, at which more games would add little."""
_FLATTEST, _STEEPEST = 0.5, 1.8
"""The steps that are aimed between, in average steps."""
# Costs are in squared steps off the straight line.
_COST_OF_A_BAD_STEP = 8.0
_COST_OF_A_CARD = 0.06
_GOOD_ENOUGH = 0.35
_NEVER_REACHED = 1e6
_NEARLY = 0.1


@dataclass(frozen=True)
class _Line:
    """What one group's curve should be."""

    group: int
    names: Sequence[str]
    is_rate: bool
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
        if not (drafts := _Stage(space, lines, drafts, knobs, play).settle()):
            break
    return [each.point for each in drafts]


def _stages(space: Space, evidence: Evidence, names: Sequence[str]) -> dict[int, int]:
    """For each knob, the member that its key names, or else the first that it changed."""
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
        return _Line(group, names, False, found.mean() + step * (ramp - ramp.mean()))
    step = found.sum() / ramp.sum()
    if abs(np.prod(1 - found) - won) <= _NEARLY * won:
        for goal in goals:
            if (goal.group, goal.target.measure) == (group, "win_rate"):
                low, high = max(goal.target.low, 0), min(goal.target.high, 1)
                won = (low + high) / 2
        steps = np.linspace(0, 1 / len(names), 1000)
        step = steps[np.abs(np.prod(1 - np.outer(steps, ramp), axis=1) - won).argmin()]
    return _Line(group, names, True, ramp * min(max(step, least_step), 1 / len(names)))


@dataclass
class _Candidate:
    """One way to set a stage's knobs, after one draft."""

    draft: _Draft
    option: Point
    point: Point
    size: float
    games: int = 0
    readings: dict[int, tuple[float, float]] = field(default_factory=dict)
    """For each group in which the stage was reached, its value and that value's error."""

    def add(self, group: int, value: float, error: float, games: int) -> None:
        old, old_error = self.readings.get(group, (value, error))
        part = games / (games + self.games)
        pooled = math.hypot(part * error, (1 - part) * old_error)
        self.readings[group] = old + part * (value - old), pooled


class _Stage:
    """Tries batches of candidates until one fits: the least changes, then what a model favours."""

    def __init__(
        self,
        space: Space,
        lines: Sequence[_Line],
        drafts: Sequence[_Draft],
        knobs: Sequence[int],
        play: Play,
    ) -> None:
        self._lines, self._play, self._at = lines, play, len(drafts[0].values[0])
        self._space = Space([space.knobs[at] for at in knobs], ())
        costs = [knob.costs(knob.present) for knob in self._space.knobs]
        self._untried = []
        for draft, option in itertools.product(drafts, _options(self._space)):
            chosen = dict(zip(knobs, option, strict=True))
            point = tuple(chosen.get(at, place) for at, place in enumerate(draft.point))
            size = _COST_OF_A_CARD * sum(each[at] for each, at in zip(costs, option, strict=True))
            self._untried.append(_Candidate(draft, option, point, float(size)))
        self._first = drafts[0]
        self._seen: dict[int, list[Observation]] = {line.group: [] for line in lines}

    def settle(self) -> list[_Draft]:
        finalists: list[_Candidate] = []
        for _ in range(_MOST_BATCHES):
            to_beat = min(map(self._cost, finalists), default=math.inf)
            finalists += self._race(self._batch(), to_beat)
            if not self._untried or any(self._misfit(each) < _GOOD_ENOUGH for each in finalists):
                break
        return [self._extended(each) for each in sorted(finalists, key=self._cost)[:_MOST_DRAFTS]]

    def _misfit(self, candidate: _Candidate, doubt: float = 0.0) -> float:
        """`doubt` is the standard errors by which it may be better than it looks."""
        total = 0.0
        for line, before in zip(self._lines, candidate.draft.values, strict=True):
            if line.group not in candidate.readings:
                return _NEVER_REACHED
            value, error = candidate.readings[line.group]
            total += line.cost(before, value, doubt * error)
        return total

    def _cost(self, candidate: _Candidate, doubt: float = 0.0) -> float:
        return candidate.draft.cost + candidate.size + self._misfit(candidate, doubt)

    def _extended(self, candidate: _Candidate) -> _Draft:
        values = tuple(
            (*before, candidate.readings.get(line.group, (line.values[self._at], 0))[0])
            for line, before in zip(self._lines, candidate.draft.values, strict=True)
        )
        return _Draft(candidate.point, values, self._cost(candidate))

    def _batch(self) -> list[_Candidate]:
        """An option is tried after a second draft only once it has been after the first."""
        costs = np.array([each.draft.cost + each.size for each in self._untried])
        if self._space.knobs and all(self._seen.values()):
            for at, line in enumerate(self._lines):
                model = Model(self._space, self._seen[line.group])
                values = model.predict([each.option for each in self._untried])
                values = as_rates(values) if line.is_rate else values
                pairs = zip(self._untried, values, strict=True)
                costs += [line.cost(each.draft.values[at], value, 0) for each, value in pairs]
        is_later = np.array([each.draft is not self._first for each in self._untried])
        order = [self._untried[at] for at in np.lexsort((costs, is_later))]
        self._untried = order[_BATCH:]
        return order[:_BATCH]

    def _race(self, alive: list[_Candidate], to_beat: float) -> list[_Candidate]:
        """Those that look best play more games, until they are well enough known."""
        for hundredths, kept in _RACE:
            alive = self._measure(alive, hundredths)
            alive = [each for each in alive if self._cost(each, doubt=2) < to_beat]
            alive = sorted(alive, key=lambda each: self._cost(each, doubt=1))[:kept]
            if all(map(self._is_precise, alive)) and hundredths > _RACE[0][0]:
                break
        return alive

    def _is_precise(self, candidate: _Candidate) -> bool:
        errors = [candidate.readings.get(line.group, (0, 0))[1] / line.step for line in self._lines]
        return max(errors) < _PRECISE

    def _measure(self, candidates: list[_Candidate], hundredths: int) -> list[_Candidate]:
        """Returns those that could be played."""
        summaries = {
            (point, group): summary
            for point, group, summary in self._play([each.point for each in candidates], hundredths)
        }
        played = [
            c for c in candidates if all((c.point, group) in summaries for group in self._seen)
        ]
        for candidate in played:
            for line in self._lines:
                summary, name = summaries[candidate.point, line.group], line.names[self._at]
                if found := measured(summary, name):
                    candidate.add(line.group, found.value, found.error, summary.games)
                    seen = observed(summary, name, found, line.step)
                    self._seen[line.group].append(
                        Observation(candidate.option, *seen, summary.seed)
                    )
            candidate.games += summary.games
        return played


def _options(space: Space) -> list[Point]:
    """Every way to set the knobs; or of too many, no change and a fair sample."""
    places = [range(len(knob.values)) for knob in space.knobs]
    if math.prod(map(len, places)) <= _MOST_OPTIONS:
        return list(itertools.product(*places))
    choose = random.Random(0).choice
    sample = (tuple(map(choose, places)) for _ in range(_MOST_OPTIONS))
    return list(dict.fromkeys([space.home, *sample]))
