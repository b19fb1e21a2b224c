"""Improves a network's weights from the steps of some games, by proximal policy optimisation.

Schulman and others, "Proximal Policy Optimization Algorithms" (2017), with Adam. The weights are
fractions here, and every sum is taken in one order, so the result does not depend on threads.
"""

import math

import numpy as np

from balance.learning.deciding import Step
from balance.learning.network import LARGEST_UNIT, LARGEST_WEIGHT, NARROW, WIDE
from balance.native.primitives import (
    Lanes,
    clear,
    clipped,
    inline,
    lane_sum,
    lanes_of,
    set_lanes,
    square_roots,
    where_positive,
)
from balance.native.records import Record, link, row, table
from balance.native.rows import Row

CLIP = 0.2
WORTH_WEIGHT = 0.5
"""Of the squared error in a position's worth, beside the gain from better choices."""
_MEAN_KEPT, _SQUARE_KEPT, _TINY = 0.9, 0.99, 1e-5
_NO_SLOPE = 1e-12
"""Added to each, as numbers that dwindle to nothing are slow to work with."""


class WideRow(Record):
    values: Row[float] = row(np.float32, WIDE)


class NarrowRow(Record):
    values: Row[float] = row(np.float32, NARROW)


class Layers(Record):
    """As in a `Network`: its weights, or the slope of the loss along each."""

    inputs: Row[WideRow] = table(WideRow)
    middle: Row[NarrowRow] = table(NarrowRow)
    outputs: Row[NarrowRow] = table(NarrowRow)
    all: Row[NarrowRow] = table(NarrowRow)
    """The three together."""


class Lesson(Record):
    weights: Layers = link(Layers)
    slopes: Layers = link(Layers)
    anchor: Layers = link(Layers)
    """A copy that follows slowly. Choices that stray from its own are held back by `pull`."""
    pull: float
    entropy: float
    barrier: float
    """On the chances' mean logarithm. Unlike entropy, it revives one that is all but 0."""
    drift: float
    """How far the chances have moved since the steps were played: their divergence, summed."""
    steps: Row[Step] = table(Step)
    width: int
    seen: Row[int] = table(np.int32)
    traits: Row[int] = table(np.int32)
    advantages: Row[float] = table(float)
    targets: Row[float] = table(float)
    truths: Row[float] = table(float)
    """`[step, choice]`. If there are any, it is a forecast: it is taught to give these chances."""
    order: Row[int] = table(int)
    logs: Row[float] = table(float)
    anchor_logs: Row[float] = table(float)
    chances: Row[float] = table(float)
    """Of each choice of one step."""
    units: WideRow
    back: NarrowRow
    turned: Row[WideRow] = row(WideRow, NARROW)
    """The middle weights, by the unit that they lead to."""
    is_free: NarrowRow
    """1 for every unit but the last."""


def add_slopes(lesson: Lesson, start: int, stop: int) -> None:
    """Those of the steps at these places in `order`."""
    for unit in range(WIDE):
        for later in range(NARROW):
            lesson.turned[later].values[unit] = lesson.weights.middle[unit].values[later]
    for place in range(start, stop):
        _add_slopes_of(lesson, lesson.order[place])


@inline
def _hidden(lesson: Lesson, layers: Layers, at: int) -> Lanes:
    seen = lesson.seen[at * lesson.width : (at + 1) * lesson.width]
    inputs, middle = layers.inputs, layers.middle
    total = lanes_of(inputs[seen[0]])
    for place in range(1, len(seen)):
        total += lanes_of(inputs[seen[place]])
    set_lanes(lesson.units, clipped(total, 0, LARGEST_UNIT))
    even, odd = lanes_of(middle[WIDE]), lanes_of(middle[WIDE]) * 0
    for unit in range(0, WIDE, 2):  # two sums, so that neither waits for the other
        even += lanes_of(middle[unit]) * lesson.units.values[unit]
        odd += lanes_of(middle[unit + 1]) * lesson.units.values[unit + 1]
    return clipped(even + odd, 0, LARGEST_UNIT)


@inline
def _row_of(lesson: Lesson, layers: Layers, step: Step, choice: int) -> Lanes:
    first = step.first + choice * step.traits
    total = lanes_of(layers.outputs[lesson.traits[first]])
    for place in range(first + 1, first + step.traits):
        total += lanes_of(layers.outputs[lesson.traits[place]])
    return total


@inline
def _weigh(lesson: Lesson, layers: Layers, step: Step, hidden: Lanes, logs: Row[float]) -> None:
    """Fills `chances`, and `logs` with their logarithms."""
    best, total = -math.inf, 0.0
    for choice in range(step.choices):
        logs[choice] = lane_sum(_row_of(lesson, layers, step, choice) * hidden)
        best = max(best, logs[choice])
    for choice in range(step.choices):
        lesson.chances[choice] = math.exp(max(logs[choice] - best, -30.0))
        total += lesson.chances[choice]
    level = best + math.log(total)
    for choice in range(step.choices):
        logs[choice] -= level
        lesson.chances[choice] /= total


@inline
def _cost(lesson: Lesson, choice: int) -> float:
    """Its mean over the choices is the loss for being too sure, and for straying."""
    own = lesson.logs[choice]
    return lesson.entropy * own + lesson.pull * (own - lesson.anchor_logs[choice])


@inline
def _add_to(record: Record, lanes: Lanes) -> None:
    set_lanes(record, lanes_of(record) + lanes)


@inline
def _gain(lesson: Lesson, at: int) -> float:
    """From making the choice that was made more likely."""
    step = lesson.steps[at]
    ratio = lesson.chances[step.chosen] * step.all_odds / step.odds
    lesson.drift += 2 * (math.sqrt(ratio) - 1) ** 2
    gain = lesson.advantages[at] * ratio
    if (gain > 0 and ratio > 1 + CLIP) or (gain < 0 and not 1 - CLIP <= ratio <= 1 / CLIP):
        return 0.0
    return gain


@inline
def _add_slopes_of(lesson: Lesson, at: int) -> None:
    step, weights, slopes = lesson.steps[at], lesson.weights, lesson.slopes
    if lesson.pull:
        _weigh(lesson, lesson.anchor, step, _hidden(lesson, lesson.anchor, at), lesson.anchor_logs)
    hidden = _hidden(lesson, weights, at)
    _weigh(lesson, weights, step, hidden, lesson.logs)
    is_forecast = len(lesson.truths) > 0
    gain, mean_cost = 0.0 if is_forecast else _gain(lesson, at), 0.0
    for choice in range(step.choices):
        mean_cost += lesson.chances[choice] * _cost(lesson, choice)

    error = WORTH_WEIGHT * (lane_sum(lanes_of(weights.outputs[0]) * hidden) - lesson.targets[at])
    _add_to(slopes.outputs[0], hidden * error)
    back = lanes_of(weights.outputs[0]) * error
    for choice in range(step.choices):
        slope = lesson.chances[choice] * (gain + _cost(lesson, choice) - mean_cost)
        slope += lesson.barrier * (lesson.chances[choice] - 1 / step.choices)
        if choice == step.chosen:
            slope -= gain
        if is_forecast:
            slope = lesson.chances[choice] - lesson.truths[at * step.choices + choice]
        back += _row_of(lesson, weights, step, choice) * slope
        first = step.first + choice * step.traits
        for place in range(first, first + step.traits):
            _add_to(slopes.outputs[lesson.traits[place]], hidden * slope)
    _pass_back(lesson, at, where_positive(hidden * lanes_of(lesson.is_free), back))


@inline
def _pass_back(lesson: Lesson, at: int, back: Lanes) -> None:
    slopes, inputs, units = lesson.slopes.middle, lesson.slopes.inputs, lesson.units
    _add_to(slopes[WIDE], back)
    for unit in range(WIDE):
        _add_to(slopes[unit], back * units.values[unit])
    set_lanes(lesson.back, back)
    wide = lanes_of(units) * 0
    for later in range(NARROW):
        wide += lanes_of(lesson.turned[later]) * lesson.back.values[later]
    wide = where_positive(lanes_of(units), wide)
    for picked in lesson.seen[at * lesson.width : (at + 1) * lesson.width]:
        _add_to(inputs[picked], wide)


class Share(Record):
    """How far one row moves with a direction."""

    row: int
    weight: float


class Adam(Record):
    """It works on directions, each of which moves some rows of `Layers.all` together."""

    weights: Layers = link(Layers)
    slopes: Layers = link(Layers)
    ends: Row[int] = table(int)
    """Of each direction's shares."""
    shares: Row[Share] = table(Share)
    means: Row[NarrowRow] = table(NarrowRow)
    squares: Row[NarrowRow] = table(NarrowRow)
    mean_weight: float
    square_weight: float
    """How much of those two is more than the zeros that they began as."""


def descend(adam: Adam, rate: float, steps: int) -> None:
    """Move against the slopes, which are sums over so many steps, and clear them."""
    adam.mean_weight += (1 - _MEAN_KEPT) * (1 - adam.mean_weight)
    adam.square_weight += (1 - _SQUARE_KEPT) * (1 - adam.square_weight)
    pace = -rate * math.sqrt(adam.square_weight) / adam.mean_weight
    weights, slopes, start = adam.weights.all, adam.slopes.all, 0
    for at, end in enumerate(adam.ends):
        slope = lanes_of(adam.means[at]) * 0
        for share in adam.shares[start:end]:
            slope += lanes_of(slopes[share.row]) * share.weight
        slope = slope * (1 / steps) + _NO_SLOPE
        mean = lanes_of(adam.means[at]) * _MEAN_KEPT + slope * (1 - _MEAN_KEPT)
        square = lanes_of(adam.squares[at]) * _SQUARE_KEPT + slope * slope * (1 - _SQUARE_KEPT)
        set_lanes(adam.means[at], mean)
        set_lanes(adam.squares[at], square)
        move = mean / (square_roots(square) + _TINY) * pace
        for share in adam.shares[start:end]:
            moved = lanes_of(weights[share.row]) + move * share.weight
            set_lanes(weights[share.row], clipped(moved, -LARGEST_WEIGHT, LARGEST_WEIGHT))
        start = end
    clear(slopes)


def study(lesson: Lesson, adam: Adam, rate: float, rounds: int) -> None:
    """One pass over the steps, in so many parts."""
    count = len(lesson.order)
    for part in range(rounds):
        start, stop = part * count // rounds, (part + 1) * count // rounds
        add_slopes(lesson, start, stop)
        descend(adam, rate, stop - start)
