"""When one figure may be said to stand out from others.

It must lie beyond their intervals, widened for the number of figures that were looked at, and
the gap must be large enough to matter at a table.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from balance.analysis import wording
from balance.analysis.estimates import Estimate, z_score
from balance.analysis.summary import Summary
from balance.core.measures import Chance, Measure
from balance.engine.schema import OUTCOMES, Statistic

_RATE_GAP = 0.02
_RELATIVE_GAP = 0.05
_FEWEST_VALUES = 10
"""Of a mean. A handful can all be equal by chance, and then show no spread."""
_MOST_UNUSUAL = 4
"""Values that differ from the commonest, in a mean that has no interval."""
_SPIKE_GAP = 0.05
_SPIKE_PEAK = 1.5
_SPIKE_JUMP = 2.0


@dataclass(frozen=True)
class Measured:
    """One figure among several."""

    id: str
    label: str
    is_rate: bool
    estimate: Estimate
    cautious: Estimate
    """With an interval that holds together with all the others'."""
    text: str

    @property
    def value(self) -> float:
        return self.estimate.value

    def exceeds(self, other: "Measured", by: float | None = None) -> bool:
        """Whether it is surely the greater, and by enough to matter."""
        if not self.is_rate and min(self.estimate.count, other.estimate.count) < _FEWEST_VALUES:
            return False
        if by is None:
            size = max(abs(self.value), abs(other.value))
            by = _RATE_GAP if self.is_rate else _RELATIVE_GAP * size
        return self.cautious.low > other.cautious.high and self.value - other.value >= by


def readings(summary: Summary, family: str) -> list[Measured]:
    """A measure along its axis, in order, with the positions that were never measured."""
    statistics = summary.family(family)
    return [
        Measured(
            each.name.partition(".")[2],
            each.label,
            each.is_rate,
            estimate := summary.estimate(each.name),
            _cautious(summary, each, len(statistics)),
            wording.spoken(estimate.value, each.is_rate),
        )
        for each in statistics
    ]


def _cautious(summary: Summary, statistic: Statistic, comparisons: int) -> Estimate:
    """A mean that hardly varied may have missed a few values as far off as any of its fellows'."""
    found = summary.estimate(statistic.name, comparisons)
    if not found.known or not math.isnan(found.low):
        return found
    values = summary.histogram(statistic.measure.name)[0]
    missed = _MOST_UNUSUAL + z_score(comparisons) ** 2
    margin = missed * float(values[-1] - values[0]) / found.count
    return found._replace(low=found.value - margin, high=found.value + margin)


def ranked(found: Sequence[Measured]) -> list[Measured]:
    """Those that were measured, highest first."""
    return sorted((each for each in found if each.estimate.known), key=lambda each: -each.value)


def leader(found: Sequence[Measured]) -> Measured | None:
    """The one that exceeds every other, if there is one."""
    order = ranked(found)
    return order[0] if order and all(order[0].exceeds(other) for other in order[1:]) else None


def widest_gap(
    found: Sequence[Measured], by: float | None = None
) -> tuple[Measured, Measured] | None:
    """The higher and the lower of the pair that surely differ most."""
    pairs = [(high, low) for high in found for low in found if high.exceeds(low, by)]
    return max(pairs, key=lambda pair: pair[0].value - pair[1].value, default=None)


def spikes(found: Sequence[Measured]) -> list[tuple[Measured, Measured]]:
    """Each stage where the chance of dying jumps, with the neighbour that shows it.

    It is half as deadly again as each neighbour, or the deadliest yet and twice the one before.
    """

    def towers(stage: Measured, others: Sequence[Measured], times: float) -> bool:
        return all(stage.exceeds(o, _SPIKE_GAP) and stage.value >= times * o.value for o in others)

    result = []
    for at, stage in enumerate(found):
        before, after = found[max(at - 1, 0) : at], found[at + 1 : at + 2]
        is_peak = after and towers(stage, [*before, *after], _SPIKE_PEAK)
        is_record = before and all(stage.value > each.value for each in found[:at])
        if is_peak or (is_record and towers(stage, before, _SPIKE_JUMP)):
            result.append((stage, [*before, *after][0]))
    return result


def with_role(summary: Summary, role: str, kind: type[Measure]) -> list[Measure]:
    """The measures that have a role and are of the kind that the role is meant for."""
    return [measure for measure in summary.with_role(role) if isinstance(measure, kind)]


def says_more_than_outcome(summary: Summary, endings: Sequence[Measured]) -> bool:
    """Whether a game's endings are more than its wins, losses and timeouts under other names."""
    outcomes = [summary.estimate(f"{outcome}_rate").value for outcome in OUTCOMES]
    return sorted(filter(None, outcomes)) != sorted(each.value for each in endings if each.value)


def is_in_every_game(summary: Summary, measure: Measure) -> bool:
    """Whether a chance by character, say, is one figure repeated, as when all are always dealt."""
    sums = [summary.sums(each.name) for each in summary.family(measure.name)]
    present = [each for each in sums if each.p]
    is_dealt = isinstance(measure, Chance) and measure.optional and not measure.role
    return is_dealt and len(set(present)) == 1 < len(present) and present[0].p == summary.games
