"""Races the pairs of each baseline, and measures the finalists on fresh seeds."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from balance import inputs, progress
from balance.analysis.pairs.record import PairsDetails
from balance.analysis.played import Played
from balance.analysis.slips import SlipCount
from balance.analysis.unplayable import Unplayable
from balance.errors import UsageError
from balance.experiments import card_trials
from balance.experiments.adapting import refuse_learned
from balance.experiments.experiment import Entry, Experiment, baselines_across, job_of
from balance.experiments.pairs.field import Field
from balance.experiments.pairs.race import Race
from balance.experiments.pairs.result import Pairs
from balance.experiments.request import DEFAULT_GAMES, Request
from balance.running.job import Job, Totals
from balance.running.runner import Runner

_FRESH_SEEDS, _SEARCH_SEEDS = 1_000_000, 2_000_000
"""Added to the seed, so that neither the search nor an earlier run has seen the last games."""
_GAMES_WITH_BANS = 10_000
"""Fewer by default, as each pair then costs four versions."""


def plan_pairs(
    request: Request,
    axes: Mapping[str, Sequence[Any]],
    only: str,
    flags: Sequence[str],
    has_own_games: bool,
) -> Experiment[Pairs]:
    """`only` is the id of the card in question, if any."""
    if request.measures:
        raise UsageError("--pairs goes by one figure: leave out --measure, and name it with --goal")
    refuse_learned("--pairs", [each.scenario for each in baselines_across(request, axes)])
    fields = [Field(request, each, only) for each in baselines_across(request, axes)]
    games = request.games or DEFAULT_GAMES
    if any(each.is_for_one_seat for each in fields) and not has_own_games:
        has_bans = any(each.withholds for each in fields)
        games = min(games, _GAMES_WITH_BANS if has_bans else card_trials.DEFAULT_GAMES)
    if not request.precision:
        request.games = games

    def play(runner: Runner) -> Totals:
        with progress.task("Screening pairs", progress.GAMES) as task:
            return _Search(request, runner, task).run(fields, games, flags)

    return Experiment(request, play, Pairs, {"command": request.command("impact", flags)})


class _Search:
    def __init__(self, request: Request, runner: Runner, task: progress.Task) -> None:
        self._request, self._runner, self._task = request, runner, task
        self._steps, self._slips, self._games = itertools.count(1), SlipCount(), 0

    def _play(self, job: Job) -> Played:
        step = next(self._steps)
        self._task.title = f"Screening pairs, round {step}"
        played = Played(self._runner.play(job, step=f"search-{step:03}"))
        for at, tally in played.totals.tallies.items():
            scenario = job.scenarios[at]
            self._games += tally.games * len({scenario.alone, *scenario.company})
            self._slips.add(tally)
        return played

    def run(self, fields: Sequence[Field], games: int, flags: Sequence[str]) -> Totals:
        request, races = self._request, [Race(each, games, self._play) for each in fields]
        may_guess = request.goal is None and not request.precision
        for race in races:
            race.run(request.seed + _SEARCH_SEEDS, may_guess)
        while True:
            job = self._last_job(races, flags)
            self._task.title = "Measuring the finalists"
            played = self._runner.play_unless_any_fails(job, f"given-up-{next(self._steps):03}")
            if isinstance(played, Totals):
                return played
            for at, failure in played.items():
                races[at].set_aside(races[at].left, job.seed, failure)

    def _last_job(self, races: Sequence[Race], flags: Sequence[str]) -> Job:
        request, records = self._request, [race.raced() for race in races]
        groups = [
            [Entry("baseline", race.field.with_pairs(race.left), race.field.across, raced)]
            for race, raced in zip(races, records, strict=True)
        ]
        unplayable = [each for race in races for each in self._unplayable(race)]
        only = races[0].field.only
        slips = self._slips.slips("of the search")
        job = job_of(
            request,
            "pairs",
            groups,
            flags,
            details=PairsDetails(request.seed, only, self._games, unplayable, slips),
            comparisons=sum(len(each.finalists) + len(each.dropped) for each in records),
            seed=request.seed + _FRESH_SEEDS,
        )
        chunk_games = min(race.chunk_games for race in races)
        return replace(job, may_fail=frozenset(range(len(races))), chunk_games=chunk_games)

    def _unplayable(self, race: Race) -> Iterator[Unplayable]:
        for version, (seed, failure) in race.failed.items():
            scenario = race.field.scenario(version)
            yield Unplayable(
                label=race.field.label(version),
                changes=inputs.differences(self._request.baseline, scenario),
                across=race.field.across,
                reason=failure.reason,
                seed=seed,
                index=failure.index,
                replay=f"{self._request.replay_command(scenario, seed)} --index {failure.index}",
            )
