"""The finalists of `impact --pairs`, as the fresh games measured them."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from balance.analysis.pairs.interplay import Interplay, Reading
from balance.analysis.pairs.record import Dropped, Pair, Raced
from balance.analysis.pairs.square import NEITHER, Square
from balance.analysis.plans import Plan
from balance.analysis.summary import Summary
from balance.engine.pairings import figure_name, versions_of

_ORDER = {Reading.ABOVE: 0, Reading.BELOW: 0, Reading.NOT_SEEN: 2, Reading.UNKNOWN: 3}


@dataclass(frozen=True, eq=False)
class Found:
    """In one `--across` group."""

    raced: Raced
    summary: Summary
    across: Mapping[str, Any]
    comparisons: int

    @functools.cached_property
    def pairs(self) -> dict[Pair, Interplay]:
        """Those that are named first, then the others that differ; the largest first."""
        found = {
            each: Interplay(
                Square.of(
                    self.summary, versions_of((each.first, each.second), self.raced.withholds)
                ),
                self.raced.judged.is_rate,
                each.dilution,
                self.comparisons,
            )
            for each in self.raced.finalists
        }

        def place(pair: Pair) -> tuple[int, float]:
            difference = found[pair].difference
            size = abs(difference.value) if difference.known else 0.0
            return _ORDER.get(found[pair].reading, 1), -size

        return {each: found[each] for each in sorted(found, key=place)}

    @property
    def named(self) -> list[Pair]:
        return [pair for pair, each in self.pairs.items() if each.is_named]

    @property
    def multiplying(self) -> list[Pair]:
        """Those that both help, and beat their sum just as a lock and a key would."""
        return [
            pair
            for pair, each in self.pairs.items()
            if each.reading is Reading.SATURATION
            and min(each.first.value, each.second.value, each.difference.value) > 0
            and not self.raced.judged.is_low
        ]

    @property
    def crowded_out(self) -> int:
        """The dropped pairs that looked linked."""
        return sum(each.looked_linked for each in self.raced.dropped)

    @property
    def looked_at(self) -> int:
        return len(self.raced.finalists) + len(self.raced.dropped)

    @property
    def baseline(self) -> float:
        name = figure_name(())
        sums = self.summary.sums(name)
        return self.summary.statistic(name).scale * sums.x / sums.p if sums.p else math.nan

    def titles(self, pair: Pair | Dropped) -> tuple[str, str]:
        return self.raced.titles[pair.first], self.raced.titles[pair.second]

    def label(self, pair: Pair | Dropped) -> str:
        return " + ".join(self.titles(pair))

    @property
    def missed(self) -> float:
        """The furthest that a dropped pair may be from its sum, of those that have an interval."""
        ends = [end for each in self.raced.dropped for end in (each.low, each.high)]
        return max((abs(end) for end in ends if end is not None), default=math.nan)

    @property
    def missed_unexplained(self) -> float:
        """The same, beyond saturation and dilution."""
        known = [each.unexplained for each in self.raced.dropped if each.unexplained is not None]
        return max(known, default=math.nan)

    @property
    def size(self) -> float:
        """What a percentage of the figure is a share of; see `Criterion.size`."""
        square = next(iter(self.pairs.values())).square
        sums = square.sums[NEITHER]
        if self.raced.judged.is_rate or not sums.p:
            return float(self.raced.judged.is_rate)
        spread = square.scales[NEITHER] * math.sqrt(sums.variance * sums.games)
        return max(abs(self.baseline), spread)


def found_in(plan: Plan, summaries: Mapping[int, Summary]) -> list[Found]:
    return [
        Found(raced, summary, plan.entries[at].across, plan.comparisons)
        for at, summary in summaries.items()
        if isinstance(raced := plan.entries[at].details, Raced)
    ]
