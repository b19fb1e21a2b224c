"""An experiment, played: its plan with its totals, from which every result is made."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from balance.analysis import naming
from balance.analysis.comparison import Variant
from balance.analysis.judging import criteria
from balance.analysis.league import League, strengths_in
from balance.analysis.plans import Plan
from balance.analysis.precision import comparisons_in, precision_of
from balance.analysis.rivalry import Rivalry
from balance.analysis.summary import Summary
from balance.analysis.unplayable import Unplayable
from balance.engine.rotation import MATCHUP
from balance.running.description import Description
from balance.running.job import Totals, failures_in
from balance.running.tally import Tally


@dataclass(frozen=True, eq=False)
class Played:
    totals: Totals

    @functools.cached_property
    def plan(self) -> Plan:
        return Plan.restored(self.totals.plan)

    @functools.cached_property
    def summaries(self) -> dict[int, Summary]:
        """By position. A scenario that failed has none."""
        totals = self.totals
        asked = totals.plan.get("measures", ())  # a step of a search has no plan
        return summaries_of(totals.descriptions, totals.schedule.seed, totals.tallies, asked)

    @functools.cached_property
    def variants(self) -> dict[int, Variant]:
        """The same scenarios, each with the baseline that it was paired with."""
        entries, variants = self.plan.entries, {}
        comparisons = comparisons_in(self.summaries, self.totals.schedule.baselines, self.plan)
        judged = criteria(self.plan, self.summaries, self.totals.schedule.baselines)
        names = naming.scenario_names(self.plan)
        leagues = {
            at: League(each, self.plan.goal)
            for at, each in self.summaries.items()
            if strengths_in(each.schema)
        }
        for at, summary in self.summaries.items():
            partner = self.totals.schedule.baselines[at]
            entry, baseline = entries[at], self.summaries[partner]
            # Two strategies from a notebook may share a name, so the games must agree as well.
            same = entry.changes == entries[partner].changes
            same = same and np.array_equal(summary.tally.sums, baseline.tally.sums)
            variants[at] = Variant(
                label=entry.label,
                changes=entry.changes,
                summary=summary,
                baseline=baseline,
                across=entry.across,
                is_same=same,
                comparisons=comparisons,
                role=entry.details,
                name=names[at],
                words=entry.words,
                setting_names=self.plan.names,
                judged_by=judged[at],
                rivalry=Rivalry(leagues[partner], leagues[at], same) if at in leagues else None,
            )
        return variants

    @functools.cached_property
    def unplayable(self) -> dict[int, Unplayable]:
        """The scenarios that failed. A baseline that did stands for its whole group."""
        schedule, failures, found = self.totals.schedule, failures_in(self.totals.results), {}
        for at, failure in failures.items():
            entry, partner = self.plan.entries[at], schedule.baselines[at]
            if at == partner or partner not in failures:
                found[at] = Unplayable(
                    label="the whole group" if at == partner else entry.label,
                    changes=entry.changes,
                    across=entry.across,
                    reason=failure.reason,
                    seed=schedule.seed,
                    index=failure.index,
                    replay=entry.replay and f"{entry.replay} --index {failure.index}",
                )
        return found

    @property
    def warnings(self) -> list[str]:
        found = [*self.plan.cautions, *self._undeclared_teams(), *self._poor_forecasts()]
        return [*found, *self._about_the_playing()]

    def _poor_forecasts(self) -> list[str]:
        return [
            f"{self.plan.entries[at].label}: {each.forecast.fault}".removeprefix("baseline: ")
            for at, each in self.summaries.items()
            if each.forecast and each.forecast.is_poor
        ]

    def _undeclared_teams(self) -> list[str]:
        for summary in self.summaries.values():
            names = {column.measure.name for column in summary.schema.columns}
            if MATCHUP.name in names and summary.standings.teams and not summary.scenario.teams:
                return [
                    f"Partners are split up: the same seats always win together, but the game does "
                    f"not say so, and rivals were seated as each other's partners too. That brings "
                    f"every share nearer to a half. Give Game(teams={summary.standings.teams})."
                ]
        return []

    def _about_the_playing(self) -> list[str]:
        """A saved run that is not whole, or a precision not reached."""
        if self.totals.warnings:  # it did not run out of games, so it has not missed its precision
            return list(self.totals.warnings)
        if self.plan.precision:
            return precision_of(self.summaries, self.totals.schedule.baselines, self.plan).warnings
        return []


def summaries_of(
    descriptions: Sequence[Description],
    seed: int,
    tallies: Mapping[int, Tally],
    asked: Sequence[str] = (),
) -> dict[int, Summary]:
    return {at: Summary(descriptions[at], seed, tally, asked) for at, tally in tallies.items()}
