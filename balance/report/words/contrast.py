"""When one figure may be said to stand out from others.

It must lie beyond their intervals, widened for the number of figures that were looked at, and
the gap must be large enough to matter at a table.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.analysis import wording
from balance.analysis.estimates import Estimate
from balance.analysis.summary import Summary
from balance.core.measures import Measure, Stage
from balance.core.schema import Statistic

_RATE_GAP = 0.01
_RELATIVE_GAP = 0.05
_SPIKE_GAP = 0.05
_SPIKE_PEAK = 1.5
_SPIKE_JUMP = 2.0


@dataclass(frozen=True)
class Reading:
    """One statistic among several."""

    statistic: Statistic
    estimate: Estimate
    cautious: Estimate
    """With an interval that holds together with all the others'."""

    @property
    def label(self) -> str:
        return self.statistic.label

    @property
    def value(self) -> float:
        return self.estimate.value

    @property
    def text(self) -> str:
        return wording.value(self.estimate, self.statistic.is_rate)

    def exceeds(self, other: "Reading", by: float | None = None) -> bool:
        """Whether it is surely the greater, and by enough to matter."""
        if by is None:
            size = max(abs(self.value), abs(other.value))
            by = _RATE_GAP if self.statistic.is_rate else _RELATIVE_GAP * size
        return self.cautious.low > other.cautious.high and self.value - other.value >= by


def readings(summary: Summary, family: str) -> list[Reading]:
    """A measure along its axis, in order, with the positions that were never measured."""
    statistics = summary.family(family)
    return [
        Reading(each, summary.estimate(each.name), summary.estimate(each.name, len(statistics)))
        for each in statistics
    ]


def ranked(found: Sequence[Reading]) -> list[Reading]:
    """Those that were measured, highest first."""
    return sorted((each for each in found if each.estimate.known), key=lambda each: -each.value)


def leader(found: Sequence[Reading]) -> Reading | None:
    """The one that exceeds every other, if there is one."""
    order = ranked(found)
    return order[0] if order and all(order[0].exceeds(other) for other in order[1:]) else None


def widest_gap(found: Sequence[Reading], by: float | None = None) -> tuple[Reading, Reading] | None:
    """The higher and the lower of the pair that surely differ most."""
    pairs = [(high, low) for high in found for low in found if high.exceeds(low, by)]
    return max(pairs, key=lambda pair: pair[0].value - pair[1].value, default=None)


def spikes(found: Sequence[Reading]) -> list[tuple[Reading, Reading]]:
    """Stages far deadlier than both neighbours, or twice the one before; each with a neighbour."""

    def towers(stage: Reading, other: Reading, times: float) -> bool:
        return stage.exceeds(other, _SPIKE_GAP) and stage.value >= times * other.value

    result = []
    for at, stage in enumerate(found):
        before, after = found[max(at - 1, 0) : at], found[at + 1 : at + 2]
        around = [*before, *after]
        is_peak = bool(after) and all(towers(stage, other, _SPIKE_PEAK) for other in around)
        if is_peak or any(towers(stage, other, _SPIKE_JUMP) for other in before):
            result.append((stage, around[0]))
    return result


def stage_of(summary: Summary) -> Stage | None:
    return next((each for each in summary.scenario.game.measures if isinstance(each, Stage)), None)


def with_role(summary: Summary, role: str, kind: type[Measure]) -> list[Measure]:
    """The measures that have a role and are of the kind that the role is meant for."""
    return [measure for measure in summary.with_role(role) if isinstance(measure, kind)]
