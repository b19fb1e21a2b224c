"""Makes a decision by a network. It knows no game, and uses whole numbers alone."""

import itertools

import numpy as np

from balance.core.chance import below
from balance.core.measures import ABSENT
from balance.engine.loop import Run
from balance.engine.schema import training_of
from balance.learning.choices import Offered, describe, offer
from balance.learning.network import LARGEST_UNIT, NARROW, UNIT_BITS, WEIGHT_BITS, WIDE
from balance.learning.reading import look
from balance.native.primitives import (
    Call,
    Lanes,
    clipped,
    copy,
    inline,
    invoke,
    lane_sum,
    lanes_of,
    set_lanes,
)
from balance.native.records import Record, link, row, table
from balance.native.rows import Row

SCORE_BITS = WEIGHT_BITS + UNIT_BITS
MOST_IN_A_ROUND = 2000
"""A player who is asked one decision more often is going round in circles, and picks by lot."""
_DROPPED = WEIGHT_BITS - UNIT_BITS
_LARGEST = int(LARGEST_UNIT * (1 << UNIT_BITS))
_ODDS_BITS = 6
ODDS = np.array(
    list(itertools.accumulate(range(1023), lambda odds, _: odds * 64520 >> 16, initial=1 << 32))
)
"""Falls by the factor e in each 64 places."""


class Wide(Record):
    values: Row[int] = row(np.int16, WIDE)


class Narrow(Record):
    values: Row[int] = row(np.int16, NARROW)


class Scale(Record):
    """Takes a value to its row."""

    source: int
    low: int
    high: int
    shift: int
    mask: int
    offset: int
    times: int
    """If not 0, its row is carried into the next one's, so many times over."""


class Step(Record):
    """One decision of a game of training."""

    game: int
    seat: int
    first: int
    """Where in `Journal.traits` its choices begin."""
    choices: int
    traits: int
    """Of each choice."""
    chosen: int
    odds: int
    all_odds: int
    worth: int


class Journal(Record):
    """Once it is full, no more is noted."""

    count: int
    used: int
    opening: int
    """Each game begins with up to so many choices by lot, which are not noted."""
    game: int
    left: int
    """Of those, in that game."""
    steps: Row[Step] = table(Step)
    seen: Row[int] = table(np.int32)
    """For each step, its rows of the inputs."""
    traits: Row[int] = table(np.int32)


class Mind(Record):
    """Of one seat's one decision."""

    run: Run = link(Run)
    offered: Offered = link(Offered)
    journal: Journal = link(Journal)
    mixes: bool
    inputs: Row[Wide] = table(Wide)
    middle: Row[Narrow] = table(Narrow)
    outputs: Row[Narrow] = table(Narrow)
    odds: Row[int] = table(int)
    seen_scales: Row[Scale] = table(Scale)
    trait_scales: Row[Scale] = table(Scale)
    seen: Row[int] = table(np.int32)
    """The rows of the inputs: the decision's own, which never changes, and then the features'."""
    traits: Row[int] = table(np.int32)
    scores: Row[int] = table(int)
    units: Wide
    game: int
    round: int
    times: int
    """How often it has been asked in that round of that game."""


class Turns(Record):
    """Several players, each of whom has every so many games."""

    run: Run = link(Run)
    players: Row[Call] = table(Call)


def take_turns(turns: Turns) -> int:
    return invoke(turns.players[training_of(turns.run.index, len(turns.players))])


def decide(mind: Mind) -> int:
    offered = mind.offered
    count, choices = offer(offered), offered.menu.choices
    if count <= 1:
        return choices[0] if count else ABSENT
    if _is_circling(mind) or (mind.journal.opening and _is_opening(mind)):
        return choices[below(offered.shown.random, count)]
    hidden, best = hidden_units(mind), 0
    for at in range(count):
        mind.scores[at] = _score(mind, at, hidden)
        if mind.scores[at] > mind.scores[best]:
            best = at
    if not mind.mixes:
        return choices[best]
    total = _to_odds(mind, count, mind.scores[best])
    chosen, left = 0, below(offered.shown.random, total)
    while left >= mind.scores[chosen]:
        left -= mind.scores[chosen]
        chosen += 1
    if mind.journal.count < len(mind.journal.steps):
        _note(mind, count, chosen, total, lane_sum(lanes_of(mind.outputs[0]) * hidden))
    return choices[chosen]


@inline
def _is_circling(mind: Mind) -> bool:
    shown = mind.offered.shown
    if mind.game != shown.random.root or mind.round != shown.round:
        mind.game, mind.round, mind.times = shown.random.root, shown.round, 0
    mind.times += 1
    return mind.times > MOST_IN_A_ROUND


def _is_opening(mind: Mind) -> bool:
    journal = mind.journal
    if journal.game != mind.run.index + 1:
        journal.game = mind.run.index + 1
        journal.left = below(mind.offered.shown.random, journal.opening + 1)
    journal.left -= 1
    return journal.left >= 0


@inline
def _row(scale: Scale, values: Row[int]) -> int:
    value = min(max(values[scale.source], scale.low), scale.high)
    return (value >> scale.shift & scale.mask) + scale.offset


@inline
def hidden_units(mind: Mind) -> Lanes:
    eyes = mind.offered.eyes
    look(eyes)
    inputs, middle, seen, values = mind.inputs, mind.middle, mind.seen, eyes.values
    total = lanes_of(inputs[seen[0]]) + (1 << _DROPPED - 1)
    at, carried = 1, 0
    for scale in mind.seen_scales:
        picked = carried + _row(scale, values)
        carried = picked * scale.times
        if not scale.times:
            seen[at] = picked
            total += lanes_of(inputs[picked])
            at += 1
    set_lanes(mind.units, clipped(total >> _DROPPED, 0, _LARGEST))
    narrow = lanes_of(middle[WIDE]) * (1 << UNIT_BITS) + (1 << WEIGHT_BITS - 1)
    for unit in range(WIDE):
        narrow += lanes_of(middle[unit]) * (mind.units.values[unit] & 0x7FFF)
    return clipped(narrow >> WEIGHT_BITS, 0, _LARGEST)


@inline
def _score(mind: Mind, at: int, hidden: Lanes) -> int:
    offered, score = mind.offered, 0
    describe(offered, offered.menu.choices[at])
    for place, scale in enumerate(mind.trait_scales):
        picked = mind.traits[at * len(mind.trait_scales) + place] = _row(scale, offered.values)
        score += lane_sum(lanes_of(mind.outputs[picked]) * hidden)
    return score


@inline
def _to_odds(mind: Mind, count: int, best: int) -> int:
    """Puts each choice's odds in place of its score, and gives their sum."""
    total = 0
    for at in range(count):
        behind = (best - mind.scores[at]) >> SCORE_BITS - _ODDS_BITS
        mind.scores[at] = mind.odds[min(behind, len(mind.odds) - 1)]
        total += mind.scores[at]
    return total


def _note(mind: Mind, count: int, chosen: int, total: int, worth: int) -> None:
    journal, width = mind.journal, len(mind.seen)
    size = count * len(mind.trait_scales)
    if journal.used + size > len(journal.traits):
        return
    step = journal.steps[journal.count]
    step.game, step.seat = mind.run.index - mind.run.first, mind.offered.shown.seat
    step.first, step.choices, step.traits = journal.used, count, len(mind.trait_scales)
    step.chosen, step.odds, step.all_odds, step.worth = chosen, mind.scores[chosen], total, worth
    copy(journal.seen[journal.count * width : (journal.count + 1) * width], mind.seen)
    copy(journal.traits[journal.used : journal.used + size], mind.traits[:size])
    journal.count += 1
    journal.used += size
