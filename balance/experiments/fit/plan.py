"""Reads the log, chooses the candidates, and plays each at each of the log's table sizes."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Sequence
from typing import Any, Unpack

from balance import files, inputs, progress
from balance.analysis.fitting.fitted import Fitted, Gathered
from balance.analysis.naming import distinct
from balance.analysis.plans import Contender
from balance.analysis.played import Played
from balance.core.strategy import PLAYERS, Player
from balance.engine.digests import digest
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.errors import InputError, plural
from balance.experiments import commandline
from balance.experiments.experiment import Entry, Experiment, job_of
from balance.experiments.fit import candidates
from balance.experiments.fit.candidates import Team
from balance.experiments.fit.result import Fit
from balance.experiments.request import File, GameName, Options, Request, several
from balance.inputs.playtests import read_playtests
from balance.native import CompileError
from balance.running.job import Job, Totals
from balance.running.runner import Runner
from balance.running.second_core import compiling_beside

DEFAULT_GAMES = 2000
"""For each candidate at each table size; half as many if there are more than two sizes."""
_GAMES_OF_A_FIRST_LOOK = 300
_STRATEGIES_REFINED = 3


@files.command
def fit(game: GameName, log: File, *, player: Any = None, **options: Unpack[Options]) -> Fit:
    """The strategies, `mistakes` and seconds a turn that make a log of real playtests likely.

    `log` is a sheet with a row for each game. `player` lists the candidates, each as `strategy`
    takes it; by default they are all the game's and `strategy`, each at several rates of mistakes.
    A candidate plays every seat.
    """
    return plan_fit(game, log, player=player, **options).run()


def plan_fit(
    game: GameName, log: File | None = None, *, player: Any = None, **options: Unpack[Options]
) -> Experiment[Fit]:
    if log is None:
        raise InputError('say which log of playtests: log = "playtests.csv"')
    fitting = _Fitting(Request(game, **options), log, player, options)
    return Experiment(fitting.request, fitting.play, fitting.result, fitting.question)


class _Fitting:
    def __init__(self, request: Request, log: File, player: Any, options: Options) -> None:
        self.request, baseline = request, request.baseline
        self._game = game = baseline.game
        self._log, self._tables, notes = read_playtests(log, baseline)
        request.note(*notes)
        if request.measures:
            request.note("The fit goes by the log's columns. --measure is for the command below.")
        if options.get("goal"):
            request.note("The fit goes by the log's columns. --goal is only for --precision.")
        if options.get("games") is None and not request.precision:
            request.games = DEFAULT_GAMES if len(self._tables) <= 2 else DEFAULT_GAMES // 2
        named = [inputs.read_players(game, p, PLAYERS, baseline.players) for p in several(player)]
        self._flags = [str(log), *commandline.repeated("--player", map(inputs.label_of, named))]
        is_default = baseline.players == (Player(game.default()),)
        is_chosen = options.get("strategy") is not None or not is_default
        if is_chosen and is_default:  # which the command would not say
            self._flags += ["--strategy", baseline.strategy_label]
        wanted = [baseline.players, *named] if is_chosen else named
        written = [baseline.players, *((Player(each),) for each in game.strategies_of().values())]
        self._teams = self._that_will_play(_once(wanted if named else written), wanted)
        self._varied = [] if named else candidates.worth_varying(game, self._teams)
        self._gathered = Gathered(self._log.values)
        labels = [str(inputs.label_of(team)) for team in self._teams]
        logged = dataclasses.asdict(dataclasses.replace(self._log, name=""))
        self.question = {"log": digest(logged), "candidates": labels, "varied": len(self._varied)}

    def _seated(self, team: Team, seats: int) -> Scenario:
        if len(team) not in (1, seats):
            raise InputError(
                f"it is for {len(team)} seats, and the log has games of {plural(seats, 'player')}"
            )
        return dataclasses.replace(self._tables[seats], players=team)

    def _that_will_play(self, teams: Sequence[Team], wanted: Sequence[Team]) -> list[Team]:
        """One that the user named is waited for, and must play. Others are left out with a note."""
        playing, refusals, seats = [], [], min(self._tables)
        with compiling_beside([self._seated(team, seats) for team in teams if len(team) == 1]):
            for team in teams:
                label = inputs.label_of(team)
                try:
                    self._prepare(team, may_wait=team in wanted)
                    playing.append(team)
                except progress.LongWait as wait:
                    flag = commandline.join(["--strategy", label])
                    self.request.note(
                        f"'{label}' is left out, as it must wait {wait}. To try it too, add {flag}."
                    )
                except CompileError:
                    raise
                except InputError as error:
                    if team in wanted:
                        raise InputError(f"{label} cannot be tried: {error}") from None
                    refusals.append((label, error))
        if not playing:
            raise refusals[0][1]
        self.request.note(*(f"'{label}' is left out: {error}" for label, error in refusals))
        return playing

    def _prepare(self, team: Team, may_wait: bool) -> None:
        with contextlib.nullcontext() if may_wait else progress.impatient():
            for seats in self._tables:
                Engine(self._seated(team, seats), compile_users=self.request.compile)

    def play(self, runner: Runner) -> Totals:
        """The first look is on other seeds. It is also what ties a saved run to its log."""
        teams = [*self._teams, *self._forms(self._varied, candidates.COARSE)]
        seen = Gathered(self._log.values)
        job = self._job(teams if self._varied else teams[:1], seen, self.request.seed + 1)
        short = dataclasses.replace(job, games=_GAMES_OF_A_FIRST_LOOK, enough=None)
        first = runner.play(short, "first-look")
        if self._varied:
            teams += self._near_the_best(Fitted(Played(first), seen))
        return runner.play(self._job(teams, self._gathered, self.request.seed))

    def _forms(self, teams: Sequence[Team], rates: Sequence[float]) -> list[Team]:
        return [candidates.with_mistakes(self._game, team, r) for team in teams for r in rates]

    def _near_the_best(self, first: Fitted) -> list[Team]:
        varied = {inputs.label_of(candidates.family_of(team)): team for team in self._varied}
        best = [
            (varied[family], forms[0].contender.mistakes or 0.0)
            for family, forms in first.families.items()
            if family in varied and first.has_evidence
        ]
        return [
            form
            for team, rate in best[:_STRATEGIES_REFINED]
            for form in self._forms([team], candidates.rates_near(rate, first.log.games))
        ]

    def _job(self, teams: Sequence[Team], gathered: Gathered, seed: int) -> Job:
        """No scenario is paired with another: each is held against the log."""
        teams, groups = _once(teams), []
        labels = distinct([str(inputs.label_of(team)) for team in teams])
        for label, team in zip(labels, teams, strict=True):
            family = str(inputs.label_of(candidates.family_of(team)))
            mistakes = candidates.mistakes_of(self._game, team)
            role = Contender(family, mistakes, self._options(team))
            for seats in self._tables:
                across = {"players": seats} if len(self._tables) > 1 else {}
                groups.append([Entry(label, self._seated(team, seats), across, role)])
        job = job_of(self.request, "fit", groups, self._flags, details=self._log, seed=seed)
        return dataclasses.replace(
            job, on_rows=lambda at, chunk: gathered.add(at, job.scenarios[at].schema, chunk)
        )

    def _options(self, team: Team) -> list[str]:
        """At the baseline's table size if the log has it, and otherwise at the log's commonest."""
        seats = self.request.baseline.settings.seat_count()
        if seats not in self._tables:
            seats = max(self._tables, key=self._log.seats.count)
        options = self.request.options_for(self._seated(team, seats))
        if "--strategy" not in options:
            options += ["--strategy", str(inputs.label_of(team))]
        return options + commandline.repeated("--measure", self.request.measures)

    def result(self, played: Played) -> Fit:
        return Fit(played, self._gathered)


def _once(teams: Sequence[Team]) -> list[Team]:
    return [team for at, team in enumerate(teams) if team not in teams[:at]]
