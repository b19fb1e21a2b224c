"""`tension`: when a game is decided, and how often the lead changes."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from balance import files, report
from balance.analysis import tension as analysis
from balance.analysis import wording
from balance.analysis.plans import TensionDetails
from balance.analysis.played import Played
from balance.analysis.slips import Slip, SlipCount
from balance.engine.builds import has_rivals
from balance.experiments.experiment import Entry, Experiment, job_of
from balance.experiments.request import GameName, Options, Request
from balance.experiments.result import Result, about_run, chosen_data
from balance.experiments.since import Gist
from balance.learning.forecast.observer import Forecasting, Reader, forecasts_in
from balance.report import Outline
from balance.report.contents import tension as contents
from balance.report.words import tension as words
from balance.running.job import Job, Totals
from balance.running.runner import Runner

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_GAMES = 20_000
_FEW_GAMES, _GAMES_FOR_EXAMPLES = 200, 500
_TURNS_OF_A_CHUNK = 500_000
"""Each is kept until its chunk is done."""


@files.command
def tension(game: GameName, **options: Unpack[Options]) -> Tension:
    """When games are decided: comebacks, changes of lead, and what the deal alone settles.

    It first learns to forecast the game under the chosen strategy, and checks that on fresh games.
    """
    return plan_tension(game, **options).run()


def plan_tension(game: GameName, **options: Unpack[Options]) -> Experiment[Tension]:
    request = Request(game, **options)
    if options.get("games") is None and not request.precision:
        request.games = DEFAULT_GAMES
    observer = Forecasting(request.aim)
    scenario = replace(request.baseline, observer=observer)

    def play(runner: Runner) -> Totals:
        # So that a fault in the game itself is found in a game that can be replayed.
        few = min(request.games or _FEW_GAMES, _FEW_GAMES)
        runner.play(Job([scenario.alone], request.seed, few), step="start")
        forecasts_in(scenario, request.threads)
        reader = Reader(scenario, observer.goal, request.compile)
        games = range(min(request.games or _GAMES_FOR_EXAMPLES, _GAMES_FOR_EXAMPLES))
        details = TensionDetails(
            stake=reader.facts.stake.goal,
            par=reader.facts.stake.par,
            parties=len(scenario.parties) if has_rivals(scenario) else 1,
            examples=analysis.examples_among(reader.courses(request.seed, games)),
        )
        job = job_of(request, "tension", [[Entry("baseline", scenario)]], details=details)
        chunk = int(_TURNS_OF_A_CHUNK / reader.facts.mean_turns) // 100 * 100
        return runner.play(replace(job, chunk_games=min(max(chunk, 100), job.chunk_games)))

    return Experiment(request, play, Tension, {"command": request.command("tension")})


class Tension(Result):
    """The figures are as in the JSON. Unless the forecast is `reliable`, most are NaN.

    `examples` has the index of a `close` game and of a `runaway`, to `replay`.
    """

    def __init__(self, played: Played) -> None:
        super().__init__(played.plan.notes)
        self._played, self._tension = played, analysis.Tension(played)
        summary, sums, figures = self._tension.summary, self._tension.sums, self._tension.figures
        self.game, self.strategy = summary.scenario.game.name, summary.scenario.strategy_label
        self.seed, self.games, self.reliable = summary.seed, summary.games, not sums.is_poor
        self.comeback_rate = figures["comeback_rate"].value
        self.lead_changes = figures["lead_changes"].value
        self.decided_at = figures["decided_at"].value
        self.foregone_share = figures["foregone_share"].value
        self.deal_share = figures["deal_share"].value
        self.calibration = [
            {"from": each.low, "to": each.high, "turns": each.came.count, "predicted": each.said}
            | {"observed": each.came.value, "observed_ci": list(each.came[1:3])}
            for each in sums.bins
        ]
        self.examples = dict(self._tension.details.examples) if self.reliable else {}
        self.compute_seconds = played.totals.seconds

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row a figure, with its interval."""
        import pandas as pd

        rows = [(name, self.strategy, *each[:3]) for name, each in self._tension.figures.items()]
        return pd.DataFrame(rows, columns=["measure", "strategy", "value", "low", "high"])

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        return words.findings(self._tension)

    @property
    def warnings(self) -> list[str]:
        summary, slips = self._tension.summary, report.slip_warnings(self._slips())
        own = [*summary.scenario.warnings, *slips, *report.too_few_games(summary)]
        own += words.cautions(self._tension)
        return [*own, *self._played.warnings]

    @property
    def _verdict(self) -> str:
        """For a batch's table."""
        if not self.reliable:
            return "the forecast is poor"
        return f"decided at {wording.percent(self.decided_at, 0)}"

    def _slips(self) -> list[Slip]:
        return SlipCount(self._played.totals.tallies.values()).slips()

    def _data(self) -> dict[str, Any]:
        summary, sums = self._tension.summary, self._tension.sums
        own = ("game", "strategy", "seed", "games", "compute_seconds", "findings", "reliable")
        data = {name: getattr(self, name) for name in (*own, "examples", "calibration")}
        figures = {"win_rate": summary.estimate("win_rate"), **self._tension.figures}
        for name, each in figures.items():
            data |= {name: each.value, f"{name}_ci": each[1:3]}
        data |= {"calibration_error": sums.error, "forecast_error": sums.miss.value}
        data["fan"] = {
            side: {name: sums.fan(at, share) for name, share in contents.QUANTILES.items()}
            for at, side in enumerate(("winners", "losers"))
            if self.reliable
        }
        return data | chosen_data(summary)

    def _gist(self) -> Gist:
        return Gist.of(self._played)

    def _contents(self, whole: bool) -> Outline:
        return contents.outline(self._tension, self.findings, about_run(self._played))
