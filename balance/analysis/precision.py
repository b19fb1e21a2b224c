"""How near a run has come to the `--precision` that it was given."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from balance.analysis.card_strength import changes_in
from balance.analysis.criterion import WIN_RATE
from balance.analysis.estimates import Estimate
from balance.analysis.judging import criteria
from balance.analysis.league import League, strengths_in
from balance.analysis.pairs.found import found_in
from balance.analysis.plans import Plan
from balance.analysis.summary import Summary

_PATIENCE = 100_000
"""The games after which a goal that still has no interval is waited for no longer."""


class Precision(NamedTuple):
    """Half-widths, in the units of what is judged."""

    got: float
    wanted: float
    games: int
    is_whole: bool
    """Whether every figure has an interval. A goal that never came up, or never varied, has not."""

    @property
    def is_enough(self) -> bool:
        return self.got <= self.wanted and (self.is_whole or self.games >= _PATIENCE)

    @property
    def warnings(self) -> list[str]:
        found = []
        if self.got > self.wanted:
            got = f"{float(f'{self.got:.2g}'):g}"
            found.append(
                f"The games ran out at a precision of {got}, short of {self.wanted:g}. Raise -n."
            )
        if not self.is_whole:
            found.append(
                "The precision is not known for every scenario: in some, the goal came up or "
                f"varied too seldom in {self.games:,} games to have an interval."
            )
        return found


def comparisons_in(summaries: Mapping[int, Summary], baselines: Sequence[int], plan: Plan) -> int:
    """How many intervals are made to hold together. A variant that failed has none."""
    variants = [each for at, each in summaries.items() if at != baselines[at]]
    unwinnable = sum(bool(each.scenario.unwinnable) for each in variants)
    if plan.kind == "impact" and plan.goal not in ("", WIN_RATE):  # which judges those too
        return min(plan.comparisons + unwinnable, len(variants) or 1)
    return min(plan.comparisons, len(variants) - unwinnable or 1)


def precision_of(
    summaries: Mapping[int, Summary], baselines: Sequence[int], plan: Plan
) -> Precision:
    """Of the widest difference in what is judged; with no differences, of the figure itself.

    What `tune` reports is each candidate's own figure.
    """
    summaries = {at: each.by_luck_alone for at, each in summaries.items()}
    if plan.kind == "learn":  # among rivals, its first scenario is there for the win rate alone
        summaries = {at: e for at, e in summaries.items() if strengths_in(e.schema)} or summaries
    if plan.kind == "pairs":
        return _of_pairs(summaries, plan)
    comparisons = comparisons_in(summaries, baselines, plan)
    judged = criteria(plan, summaries, baselines, may_guess=False)
    paired = [at for at in summaries if baselines[at] != at and plan.kind != "tune"]
    if strengths_in(next(iter(summaries.values())).schema):
        estimates = [
            estimate
            for at in paired or summaries
            for estimate in _of_rivals(summaries[at], summaries[baselines[at]] if paired else None)
        ]
    elif paired:
        trials = changes_in(plan, summaries, baselines)
        estimates = [
            summaries[at].difference(summaries[baselines[at]], judged[at].name, comparisons)
            for at in paired
            if at not in trials
        ]
        estimates += trials.values()
    else:
        estimates = [judged[at].estimate(each) for at, each in summaries.items()]
    widths = [each.half_width for each in estimates if not math.isnan(each.half_width)]
    wanted = plan.precision or 0.0
    if plan.is_relative:
        sizes = (judged[at].size(each) for at, each in summaries.items())
        wanted = float(f"{wanted * next(filter(None, sizes), 0.0):.3g}")
    games = next(iter(summaries.values())).games
    return Precision(max(widths, default=0.0), wanted, games, len(widths) == len(estimates))


def _of_pairs(summaries: Mapping[int, Summary], plan: Plan) -> Precision:
    groups = found_in(plan, summaries)
    pairs = [own for each in groups for own in each.pairs.values()]
    widths = [each.difference.half_width for each in pairs if each.has_interval]
    wanted = plan.precision or 0.0
    if plan.is_relative:
        wanted = float(f"{wanted * groups[0].size:.3g}")
    games = groups[0].summary.games
    return Precision(max(widths, default=0.0), wanted, games, len(widths) == len(pairs))


def _of_rivals(summary: Summary, baseline: Summary | None) -> list[Estimate]:
    """Each one's goal, if there is one; or else the match-ups, or the changes in strength."""
    league = League(summary)
    if baseline is None:
        shares = (league.matrix[own][rival] for own, rival in league.pairs)
        return league.goals or list(shares)
    judged = league.goal_statistics or league.statistics
    return [summary.difference(baseline, each.name, league.comparisons) for each in judged]
