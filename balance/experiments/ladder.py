"""`ladder`: several strategies on the same games."""

from __future__ import annotations

import dataclasses
import logging
from collections.abc import Sequence
from typing import Any, Unpack

from balance import files, inputs, progress
from balance.analysis.naming import distinct
from balance.analysis.plans import LadderDetails, Rung
from balance.analysis.played import Played
from balance.core.strategy import PLAYERS, Player
from balance.engine.playing import Engine
from balance.engine.rotation import Rotation
from balance.engine.scenario import Scenario
from balance.errors import InputError, UsageError
from balance.experiments import commandline, entrants, interim
from balance.experiments.experiment import (
    Entry,
    Experiment,
    axes_of,
    axis_flags,
    baselines_across,
    job_of,
)
from balance.experiments.request import GameName, Options, Request, several
from balance.experiments.variants import Comparison
from balance.native import CompileError
from balance.report.words.phrases import listed
from balance.running.job import Job, Totals
from balance.running.runner import Runner
from balance.running.second_core import compiling_beside

_GAMES_OF_A_PREVIEW = 20_000
"""For results that are shown first, when the run itself cannot use their games."""

Groups = list[list[Entry]]
"""For each set of `--across` values the rungs, led by the one that the others are held against."""


@files.command
def ladder(
    game: GameName, *, player: Any = None, across: Any = None, **options: Unpack[Options]
) -> Comparison:
    """Strategies on the same games, to show what skill is worth.

    `player` lists them, each as `strategy` takes it; by default they are all the game's. In a
    competitive game each takes the first seat, against the baseline's strategy in the others,
    and then each of the other seats. It is ranked by its result over them all.
    """
    rungs = _Ladder(game, player, across, options)
    return Experiment(rungs.request, rungs.play_quick_ones_first, Comparison).run()


def plan_ladder(
    game: GameName, *, player: Any = None, across: Any = None, **options: Unpack[Options]
) -> Experiment[Comparison]:
    rungs = _Ladder(game, player, across, options)
    if slow := rungs.slow_ones():
        rungs.announce(slow, in_batch=True)
    job = rungs.whole_job()
    return Experiment(rungs.request, lambda runner: runner.play(job), Comparison)


class _Ladder:
    def __init__(self, game: GameName, player: Any, across: Any, options: Options) -> None:
        self.request = request = Request(game, **options)
        axes = axes_of(request.baseline, across)
        if any(key.partition(".")[0] == "strategy" for key in axes):
            raise UsageError("a ladder's strategies are given with --player, not with --across")
        self._named = [_players(request.baseline, each) for each in several(player)]
        own, default = request.baseline.players, (Player(request.baseline.game.default()),)
        is_chosen = options.get("strategy") is not None or own != default
        self._lead = own if is_chosen or own in self._named or not self._named else self._named[0]
        self._flags = commandline.repeated("--player", map(inputs.label_of, self._named))
        if self._named and is_chosen and own == default:  # which the command would not say
            self._flags += ["--strategy", request.baseline.strategy_label]
        self._flags += axis_flags("--across", axes)
        self._groups = [self._group(first) for first in baselines_across(request, axes)]
        self._refusals: dict[Scenario, str] = {}

    def _group(self, first: Entry) -> list[Entry]:
        baseline = dataclasses.replace(first.scenario, players=self._lead)
        if baseline.game.competitive and not self.request.resumes_first_layout:
            rotation = Rotation(entrants.seats_goal(self.request))
            baseline = dataclasses.replace(baseline, companions=rotation)
        written = [(Player(each),) for each in baseline.game.strategies_of().values()]
        rungs = [self._lead]
        for players in self._named or written:
            if players not in rungs:
                rungs.append(players)
        labels = distinct([str(inputs.label_of(players)) for players in rungs])
        scenarios = [baseline, *(_seated(baseline, players) for players in rungs[1:])]
        return [
            Entry(label, scenario, first.across, Rung())
            for label, scenario in zip(labels, scenarios, strict=True)
        ]

    def slow_ones(self) -> dict[str, str]:
        """The rungs that cannot begin without a long wait, by label, each with the reason."""
        slow, entries = {}, [entry for group in self._groups for entry in group]
        with compiling_beside([entry.scenario for entry in entries]), progress.impatient():
            for entry in entries:
                try:
                    self._refusal(entry)
                except progress.LongWait as wait:
                    slow[entry.label] = str(wait)
        return slow

    def announce(self, slow: dict[str, str], in_batch: bool = False) -> None:
        others = [each.label for each in self._groups[0] if each.label not in slow]
        advice = ""
        if self._groups[0][0].label not in slow:
            flags = commandline.join(commandline.repeated("--player", others))
            way = f"player = {commandline.typed(others)}" if in_batch else flags
            advice = f" To skip it, press Ctrl-C and choose the others: {way}"
        reasons = " and ".join(dict.fromkeys(slow.values()))
        message = f"Still to come: {listed(slow)}, which must wait {reasons}.{advice}"
        logging.getLogger("balance").warning("%s", message)

    def _refusal(self, entry: Entry) -> str:
        """Why a strategy will not play under these settings, as one built on a solver may not."""
        if entry.scenario not in self._refusals:
            try:
                Engine(entry.scenario, compile_users=self.request.compile)
                self._refusals[entry.scenario] = ""
            except CompileError:
                raise
            except InputError as error:
                self._refusals[entry.scenario] = str(error)
        return self._refusals[entry.scenario]

    def _job(self, groups: Groups) -> Job:
        """Of those that will play. A rung that the user named must, in one group at least."""
        playing, warnings = [], []
        for first, *others in groups:
            playing.append([first])
            for entry in others:
                if refusal := self._refusal(entry):
                    warnings.append(f"'{entry.label}' is left out: {refusal}")
                else:
                    playing[-1].append(entry)
        labels = {entry.label for group in playing for entry in group}
        for entry in groups[0]:
            if self._named and entry.label not in labels:
                raise InputError(f"--player {entry.label}: {self._refusal(entry)}")
        details = LadderDetails(warnings, Player(self.request.baseline.game.default()).label)
        return job_of(self.request, "ladder", playing, self._flags, details=details)

    def whole_job(self) -> Job:
        return self._job(self._groups)

    def play_quick_ones_first(self, runner: Runner) -> Totals:
        slow = self.slow_ones()
        if not slow or self._groups[0][0].label in slow:  # all are held against the first
            return runner.play(self.whole_job())
        quick = self._job([[e for e in group if e.label not in slow] for group in self._groups])
        # A saved run is one job, and so is one whose length depends on all its rungs.
        is_one_job = self.request.out is not None or self.request.precision is not None
        first = _preview(quick, runner) if is_one_job else runner.play(quick)
        interim.show(Comparison(Played(first)))
        self.announce(slow)
        whole = self.whole_job()
        if is_one_job:
            return runner.play(whole)
        return Totals.gathered(whole, [first, runner.play(_rest(whole, quick.scenarios))])


def _preview(job: Job, runner: Runner) -> Totals:
    games = min(job.games or _GAMES_OF_A_PREVIEW, _GAMES_OF_A_PREVIEW)
    short = dataclasses.replace(job, games=games, enough=None, plan={**job.plan, "precision": None})
    with dataclasses.replace(runner, out=None) as unsaved:
        return unsaved.play(short)


def _rest(job: Job, played: Sequence[Scenario]) -> Job:
    """The scenarios that have not been played, each with the baseline that it is paired with."""
    partners = job.schedule.baselines
    left = [at for at, scenario in enumerate(job.scenarios) if scenario not in played]
    places = sorted({0, *left, *(partners[at] for at in left)})
    baselines = [places.index(partners[at]) for at in places]
    return Job([job.scenarios[at] for at in places], job.seed, job.games, baselines)


def _players(baseline: Scenario, given: Any) -> tuple[Player, ...]:
    players = inputs.read_players(baseline.game, given, PLAYERS, baseline.players)
    if len(players) > 1 and (baseline.game.competitive or baseline.settings.seat_count() == 1):
        raise InputError(
            f"--player {inputs.label_of(players)}: a rung is one strategy. Give --player for each."
        )
    return players


def _seated(baseline: Scenario, players: tuple[Player, ...]) -> Scenario:
    rivals = range(1, baseline.settings.seat_count()) if baseline.game.competitive else ()
    others = [baseline.players[seat % len(baseline.players)] for seat in rivals]
    return dataclasses.replace(baseline, players=(*players, *others))
