"""Whether one scenario is fairer than another. Ties and timeouts never make it so.

A gap is taken among the games that somebody won. One that closes mainly because the favourite's
wins have become ties or timeouts is not counted as having closed.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.standings import By
from balance.analysis.summary import Summary

_MORE_UNDECIDED = 0.01
"""The least rise in ties and timeouts that may be blamed."""


class Gain(NamedTuple):
    by: By
    estimate: Estimate
    """How much the gap shrank."""
    is_by_ties: bool = False
    """Whether it shrank only as more games went undecided. The estimate then takes in zero."""
    despite: By | None = None
    """A gap that surely grew, if this one shrank. The estimate then takes in zero too."""


def gained(after: Summary, before: Summary, comparisons: int = 1) -> Gain:
    """Of the gaps between seats, turn orders and characters, that which surely changed most.

    If none did, it is the widest.
    """
    ways = [by for by in after.standings.ways() if by in before.standings.ways()]
    gains = [_gain(after, before, by, comparisons * len(ways)) for by in ways]
    sure = sorted((e for e in gains if e.estimate.excludes_zero), key=lambda e: e.estimate.value)
    if sure and sure[0].estimate.value < 0 < sure[-1].estimate.value:
        worst, best = sure[0].estimate, sure[-1].estimate
        both = Estimate(best.value + worst.value, worst.low, best.high, best.count)
        return Gain(sure[-1].by, both, despite=sure[0].by)
    if sure:
        return max(sure, key=lambda each: abs(each.estimate.value))
    return max(gains, key=lambda each: (each.is_by_ties, _decided_gap(before, each.by).value))


def credited(after: Summary, before: Summary, by: By) -> Estimate:
    """The gap that a target is held to."""
    own, other = _decided_gap(after, by), _decided_gap(before, by)
    return other if other.value > own.value and _closes_by_ties(after, before, by) else own


def _decided_gap(summary: Summary, by: By) -> Estimate:
    return summary.standings.wins(by).among_decided().gap()


def _between_ends(summary: Summary, by: By, comparisons: int) -> Estimate:
    """The same, with the interval of just those two that make it. It may reach below zero."""
    best, worst = (e.rate(comparisons) for e in summary.standings.wins(by).among_decided().ends())
    value = best.value - worst.value
    return Estimate(value, best.low - worst.high, best.high - worst.low, best.count)


def _equal_share(summary: Summary) -> float:
    """What each seat would win, of the games that somebody does, if none had the advantage."""
    seats = summary.standings.by_seat.records
    return sum(each.wins for each in seats) / len(seats) / summary.standings.decided_games


def _closes_by_ties(after: Summary, before: Summary, by: By) -> bool:
    rise = before.standings.by_seat.decided - after.standings.by_seat.decided
    closing = before.standings.wins(by).gap().value - after.standings.wins(by).gap().value
    return rise > _MORE_UNDECIDED and 2 * rise >= closing


def _gain(after: Summary, before: Summary, by: By, comparisons: int) -> Gain:
    new, old = (_between_ends(each, by, comparisons) for each in (after, before))
    if not (new.known and old.known):
        return Gain(by, UNKNOWN)
    is_resized = after.scenario.seats != before.scenario.seats
    may_pair = old.low > 0 and new.low > 0 and not is_resized
    margin = _paired_margin(after, before, by, comparisons) if may_pair else math.inf
    found = _closing(old, new, margin)
    if is_resized:  # every share is smaller at a larger table, and so is every gap
        times = _equal_share(before) / _equal_share(after)
        scaled = _closing(old, Estimate(times * new[0], times * new[1], times * new[2], new.count))
        if found.excludes_zero or scaled.excludes_zero:
            found = scaled
    if found.low > 0 and _closes_by_ties(after, before, by):
        return Gain(by, Estimate(0.0, 0.0, found.high, found.count), is_by_ties=True)
    return Gain(by, found)


def _closing(old: Estimate, new: Estimate, margin: float = math.inf) -> Estimate:
    """`margin` is the paired one, which many ties can make the wider."""
    margin = min(margin, old.half_width + new.half_width)
    value = old.value - new.value
    return Estimate(value, value - margin, value + margin, new.count)


def _paired_margin(after: Summary, before: Summary, by: By, comparisons: int) -> float:
    """Pairing helps only if the same two make the gap in both."""
    new, old = after.standings.wins(by), before.standings.wins(by)
    names = [each.name for each in new.ends()]
    if names != [each.name for each in old.ends()] or names[0] not in after.schema.positions:
        return math.inf

    def doubt(name: str) -> float:
        return after.difference(before, name, comparisons).half_width

    margin = sum(map(doubt, names)) / min(new.decided, old.decided)
    if min(new.decided, old.decided) < 1:
        undecided = doubt("tie_rate") + doubt("timeout_rate")
        margin += undecided * max(each.gap().value / each.decided**2 for each in (new, old))
    return margin
