"""`tournament`: strategies against each other, on the same deals and with the seats rotated."""

from __future__ import annotations

import dataclasses
import functools
from typing import TYPE_CHECKING, Any, Unpack

from balance import files, inputs, report
from balance.analysis.estimates import Estimate
from balance.analysis.league import League
from balance.analysis.plans import TournamentDetails
from balance.analysis.played import Played
from balance.analysis.slips import Slip, SlipCount
from balance.errors import UsageError
from balance.experiments import entrants
from balance.experiments.experiment import (
    Experiment,
    axes_of,
    axis_flags,
    baselines_across,
    job_of,
)
from balance.experiments.request import DEFAULT_GAMES, GameName, Options, Request
from balance.experiments.result import Result, about_run
from balance.experiments.since import Gist
from balance.report import Outline
from balance.report.contents import tournament as contents
from balance.report.words import league as words

if TYPE_CHECKING:
    import pandas as pd

_BUDGET = entrants.Budget(600_000, DEFAULT_GAMES)


@files.command
def tournament(
    game: GameName, *, player: Any = None, across: Any = None, **options: Unpack[Options]
) -> Tournament:
    """Each pair of strategies on the same deals, with the seats rotated: what beats what.

    `player` lists the entrants, each as `strategy` takes it; by default they are all the game's,
    and `strategy`. `games` counts the deals for each pair. A deal is played in every seating.
    """
    return plan_tournament(game, player=player, across=across, **options).run()


def plan_tournament(
    game: GameName, *, player: Any = None, across: Any = None, **options: Unpack[Options]
) -> Experiment[Tournament]:
    request = Request(game, **options)
    axes = axes_of(request.baseline, across)
    if any(key.partition(".")[0] == "strategy" for key in axes):
        raise UsageError("a tournament's strategies are given with --player, not with --across")
    if request.measures:
        request.note("A tournament shows no --measure. To rank by one, give it as --goal.")
    baselines = baselines_across(request, axes)
    for baseline in baselines:
        entrants.check_has_rivals(baseline.scenario, "a tournament")
    named = entrants.named(request.baseline, player)
    if request.baseline.players != inputs.published(request.baseline).players:
        if named:
            request.note("Only those given with --player take part, and not --strategy.")
        else:
            request.note("All the game's strategies enter, with --strategy. --player chooses some.")
    field = named or entrants.written(request, with_random=True)
    if len(field) < 2:
        raise UsageError("a tournament needs two entrants or more: give each with --player")
    companions = entrants.round_robin(request, field, options)
    scenarios = [
        dataclasses.replace(each.scenario, players=(field[0].player,), companions=companions)
        for each in baselines
    ]
    entrants.limit_deals(request, scenarios, options, _BUDGET)
    groups = [
        [dataclasses.replace(entry, scenario=scenario)]
        for entry, scenario in zip(baselines, scenarios, strict=True)
    ]
    flags = entrants.flags_of(named) + axis_flags("--across", axes)
    details = TournamentDetails([each.name for each in field])
    job = entrants.in_small_chunks(job_of(request, "tournament", groups, flags, details=details))
    return Experiment(request, lambda runner: runner.play(job), Tournament)


class Tournament(Result):
    """`players`, `matrix`, `matrix_ci` and `equilibrium` are as in the JSON, in the order given.

    With `across` they are those of the first values, and `groups` has them for each.
    """

    def __init__(self, played: Played) -> None:
        super().__init__(played.plan.notes)
        assert isinstance(played.plan.details, TournamentDetails)
        self._played, names = played, played.plan.details.names
        self._leagues = {
            variant: League(variant.summary, played.plan.goal, names)
            for variant in played.variants.values()
        }
        self.groups = [
            {"across": dict(variant.across)} | _described(league)
            for variant, league in self._leagues.items()
        ]
        first, summary = self.groups[0], played.summaries[0]
        self.game, self.seed, self.games = summary.scenario.game.name, summary.seed, summary.games
        self.players, self.equilibrium = first["players"], first["equilibrium"]
        self.matrix, self.matrix_ci = first["matrix"], first["matrix_ci"]
        self.compute_seconds = played.totals.seconds

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row an entrant, the strongest first, with the share that it takes from each."""
        import pandas as pd

        return pd.DataFrame(
            {
                f"{key} (setting)" if key in row else key: value
                for key, value in variant.across.items()
            }
            | row
            for variant, league in self._leagues.items()
            for row in _rows(league)
        )

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        if len(self._leagues) == 1:
            return words.findings(*self._leagues.values())
        return [
            f"With {variant.group_name}: {' '.join(words.findings(league))}"
            for variant, league in self._leagues.items()
        ]

    @property
    def warnings(self) -> list[str]:
        found = [
            text for each in self._played.summaries.values() for text in each.scenario.warnings
        ]
        for variant, league in self._leagues.items():
            where = f"With {variant.group_name}: " if variant.group else ""
            found += [where + text for text in words.cautions(league)]
        return [*dict.fromkeys(found), *report.slip_warnings(self._slips()), *self._played.warnings]

    def _slips(self) -> list[Slip]:
        return SlipCount(self._played.totals.tallies.values()).slips()

    def _data(self) -> dict[str, Any]:
        own = ("game", "seed", "games", "compute_seconds", "findings")
        first = {key: value for key, value in self.groups[0].items() if key != "across"}
        data = {name: getattr(self, name) for name in own} | first
        return data | ({"groups": self.groups} if self.groups[0]["across"] else {})

    def _gist(self) -> Gist:
        facts = {}
        for variant, league in self._leagues.items():
            where = f", with {variant.group_name}" if variant.group else ""
            facts[f"Ranking{where}"] = ", ".join(league.names[at] for at in league.ranking)
            facts[f"Finding{where}"] = words.headline(league)
        return Gist(self._played.totals.descriptions[0].settings(), facts)

    def _contents(self, whole: bool) -> Outline:
        groups = {variant.group_name: each for variant, each in self._leagues.items()}
        return contents.outline(groups, self.findings, about_run(self._played))


def _interval(estimate: Estimate) -> list[float]:
    return [estimate.low, estimate.high]


def _described(league: League) -> dict[str, Any]:
    players = []
    for at, strength in enumerate(league.strengths):
        player = {
            "name": league.typed[at],
            "score": strength.value,
            "score_ci": _interval(strength),
        }
        player["rank"] = league.ranking.index(at) + 1
        if goals := league.goals:
            player |= {"goal_value": goals[at].value, "goal_ci": _interval(goals[at])}
        players.append(player)
    mixture = league.mixture
    return {
        "players": players,
        "matrix": [[each.value for each in row] for row in league.matrix],
        "matrix_ci": [list(map(_interval, row)) for row in league.matrix],
        "equilibrium": list(mixture.weights) if mixture else None,
        "equilibrium_ci": list(map(list, mixture.ranges)) if mixture else None,
        "seats": league.summary.scenario.seats,
        "seatings": league.games_a_deal,
        "timeouts": league.all_timeouts,
    } | ({"goal": league.goal} if league.goals else {})


def _rows(league: League) -> list[dict[str, Any]]:
    rows = []
    for rank, at in enumerate(league.ranking, 1):
        row: dict[str, Any] = {"rank": rank, "player": league.names[at]}
        figures = {"score": league.strengths[at]}
        if league.goals:
            figures["goal"] = league.goals[at]
        for name, each in figures.items():
            row |= {name: each.value, f"{name}_low": each.low, f"{name}_high": each.high}
        if league.mixture:
            row["equilibrium"] = league.mixture.weights[at]
        for rival in league.ranking:
            row[f"against {league.names[rival]}"] = league.matrix[at][rival].value
        rows.append(row)
    return rows
