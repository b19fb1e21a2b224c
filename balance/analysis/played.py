"""An experiment, played: its plan with its totals, from which every result is made."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.analysis.comparison import WIN_RATE, Variant
from balance.analysis.plans import Plan
from balance.analysis.summary import Summary
from balance.running.description import Description
from balance.running.job import Totals
from balance.running.tally import Tally


@dataclass(frozen=True, eq=False)
class Played:
    totals: Totals

    @functools.cached_property
    def plan(self) -> Plan:
        return Plan.restored(self.totals.plan)

    @functools.cached_property
    def summaries(self) -> list[Summary]:
        totals = self.totals
        return summaries_of(totals.descriptions, totals.schedule.seed, totals.tallies)

    @functools.cached_property
    def variants(self) -> list[Variant]:
        """Each scenario, with the baseline that it was paired with."""
        entries, variants = self.plan.entries, []
        for at, partner in enumerate(self.totals.schedule.baselines):
            entry, summary, baseline = entries[at], self.summaries[at], self.summaries[partner]
            # Two strategies from a notebook may share a name, so the games must agree as well.
            same = entry.changes == entries[partner].changes
            variants.append(
                Variant(
                    label=entry.label,
                    changes=entry.changes,
                    summary=summary,
                    baseline=baseline,
                    across=entry.across,
                    is_same=same and np.array_equal(summary.tally.sums, baseline.tally.sums),
                    comparisons=self.plan.comparisons,
                    role=entry.details,
                )
            )
        return variants

    @property
    def warnings(self) -> list[str]:
        """About the playing itself: a saved run that is not whole, or a precision not reached."""
        if self.totals.warnings:  # it did not run out of games, so it has not missed its precision
            return list(self.totals.warnings)
        if wanted := self.plan.precision:
            got = widest(self.summaries, self.totals.schedule.baselines, self.plan)
            if got > wanted:
                short = f"The games ran out at a precision of {got:.2g}, short of {wanted:g}."
                return [f"{short} Raise -n."]
        return []


def summaries_of(
    descriptions: Sequence[Description], seed: int, tallies: Sequence[Tally]
) -> list[Summary]:
    return [Summary(each, seed, tally) for each, tally in zip(descriptions, tallies, strict=True)]


def widest(summaries: Sequence[Summary], baselines: Sequence[int], plan: Plan) -> float:
    """The greatest half-width among the differences in win rate; with none, of the rates.

    What `tune` reports is each candidate's own rate.
    """
    differences = [
        summary.difference(summaries[partner], WIN_RATE, plan.comparisons)
        for at, (summary, partner) in enumerate(zip(summaries, baselines, strict=True))
        if partner != at and plan.kind != "tune"
    ]
    estimates = differences or [summary.estimate(WIN_RATE) for summary in summaries]
    return max(estimate.half_width for estimate in estimates)
