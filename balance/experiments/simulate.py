"""`simulate`: one scenario, played many times."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, Unpack

from balance import files, progress, report
from balance.analysis.played import Played
from balance.analysis.slips import Slip, SlipCount
from balance.analysis.standings import Standings
from balance.core.measures import Stage
from balance.engine.chunks import Chunk
from balance.engine.schema import OUTCOMES
from balance.experiments import collapses
from balance.experiments.experiment import (
    Entry,
    Experiment,
    job_of,
)
from balance.experiments.request import File, GameName, Options, Request
from balance.experiments.result import Result, about
from balance.experiments.since import Gist
from balance.report import Outline, spreadsheet
from balance.report.contents import simulation as contents
from balance.running.description import Description

if TYPE_CHECKING:
    import pandas as pd

_COUNT_KEYS = dict(zip(OUTCOMES, ("wins", "losses", "ties", "timeouts"), strict=True))


@files.command
def simulate(game: GameName, **options: Unpack[Options]) -> Simulation:
    """Play `game` (`"zombies"`, `"dungeon"`, a `.py` file or a `Game`) many times.

    The options are the command's, and the same for every experiment: `games`, `seed`, `strategy`,
    `rules`, `deck`, `add_cards`, `table` (a dict from keys to sheets), `name_column`,
    `count_column`, `settings` (a dict of dotted keys), `goal`, `measure`, `threads`, `scheduler`,
    `precision`, `out`, `no_compile`, `report` and `csv`.
    """
    return plan_simulate(game, **options).run()


def plan_simulate(game: GameName, **options: Unpack[Options]) -> Experiment[Simulation]:
    request = Request(game, **options)
    if request.outputs.csv is not None:
        spreadsheet.check_room(request.outputs.csv, request.games)
    job = job_of(request, "simulate", [[Entry("baseline", request.baseline)]])
    return Experiment(request, lambda runner: runner.play(job), Simulation)


def _tables() -> ModuleType:
    from balance.analysis import tables

    return tables


class Simulation(Result):
    """What one scenario's games showed. Every interval is 95%.

    `goal` names the figure that it is judged by, and is None if that is the usual win rate.
    """

    def __init__(self, played: Played, scenario: int = 0) -> None:
        super().__init__(played.plan.notes)
        self._played, self._totals, self._at = played, played.totals, scenario
        self._summary = summary = played.summaries[scenario]
        self.game, self.strategy = summary.scenario.game.name, summary.scenario.strategy_label
        self.seed, self.games = summary.seed, summary.games
        self.wins, self.losses, self.ties, self.timeouts = map(summary.outcome_count, OUTCOMES)
        won = summary.estimate("win_rate")
        self.win_rate, self.win_rate_ci = won.value, (won.low, won.high)
        self._criterion = criterion = played.variants[scenario].criterion
        level = criterion.estimate(summary)
        self.goal = None if criterion.is_usual else criterion.name
        self.goal_value, self.goal_ci = level.value, (level.low, level.high)
        self.mean_turns = summary.estimate("turns").value
        self.compute_seconds = played.totals.seconds / len(played.summaries)

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row a game. Unless the run was saved, asking for it plays the games again."""
        import pandas as pd
        import pyarrow as pa

        from balance.running.rows import game_table

        with self._chunks() as chunks:
            parts = [
                game_table(self._summary.schema, chunk, str, self._any_shared) for chunk in chunks
            ]
        frame = pa.concat_tables(parts).to_pandas(types_mapper={pa.int32(): pd.Int32Dtype()}.get)
        return frame.astype({"turns": "int64", "rounds": "int64"})

    @property
    def _any_shared(self) -> bool:
        return bool(self._summary.standings.shared)

    def _write_table(self, path: File) -> None:
        with self._chunks() as chunks:
            spreadsheet.write_games(
                self._summary.schema, self.games, chunks, path, self._any_shared
            )

    @contextlib.contextmanager
    def _chunks(self) -> Iterator[Iterator[Chunk]]:
        def counted() -> Iterator[Chunk]:
            for chunk in self._totals.chunks(self._at):
                yield chunk
                task.advance(chunk.games)

        with progress.task("Listing the games", progress.GAMES) as task:
            task.expect(self.games, is_exact=True)
            yield counted()

    @property
    def outcomes(self) -> pd.DataFrame:
        """Wins, losses, ties and timeouts."""
        return _tables().outcomes(self._summary)

    @property
    def lengths(self) -> pd.DataFrame:
        """Turns, rounds and estimated minutes: mean, median and 90th percentile."""
        return _tables().lengths(self._summary)

    @property
    def measures(self) -> pd.DataFrame:
        """Every measure's average, under the name that `tune` takes as a target."""
        return _tables().measures(self._summary)

    def breakdown(self, measure: str) -> pd.DataFrame:
        """A measure by seat, level, card or category: `level_reach`, `death_chance`, `killer`."""
        return _tables().breakdown(self._summary, measure)

    def distribution(self, measure: str) -> pd.DataFrame:
        """How often each value of a measure came up: `turns`, `death_turn`, `death_turn.2`."""
        return _tables().distribution(self._summary, measure)

    def survival(self, measure: str = "death_turn") -> pd.DataFrame:
        """The share to whom an event had not yet happened, turn by turn."""
        return _tables().survival(self._summary, measure)

    @property
    def examples(self) -> dict[str, int]:
        """For each outcome, the index of a typical game to `replay`."""
        return self._summary.examples()

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        return report.findings(self._summary, self._criterion)

    @property
    def warnings(self) -> list[str]:
        summary = self._summary
        unmet = self._played.warnings if len(self._totals.tallies) == 1 else []
        if not self.mean_turns:
            unmet.append("No turns were counted: a game should call next_turn(game) for each.")
        slips = report.slip_warnings(self._slips())
        cautions = report.cautions(summary, self._criterion) + collapses.of_simulation(self._played)
        return [*summary.scenario.warnings, *slips, *cautions, *unmet]

    def _slips(self) -> list[Slip]:
        return SlipCount([self._summary.tally]).slips()

    def _data(self) -> dict[str, Any]:
        summary = self._summary
        scenario = summary.scenario
        data = {name: getattr(self, name) for name in ("game", "strategy", "seed", "games")}
        data |= {key: summary.outcome_count(outcome) for outcome, key in _COUNT_KEYS.items()}
        for name in ("win_rate", "win_rate_ci", "mean_turns", "compute_seconds", "examples"):
            data[name] = getattr(self, name)
        if self.goal:
            data |= {name: getattr(self, name) for name in ("goal", "goal_value", "goal_ci")}
            data["goal_better"] = self._criterion.better
        every = [*summary.schema.statistics, *summary.of_standings]
        estimates = {each.name: summary.estimate(each.name) for each in every}
        data["measures"] = _by_name({name: each.value for name, each in estimates.items()})
        data["measures_ci"] = _by_name({name: each[1:3] for name, each in estimates.items()})
        goal = [summary.statistic(self.goal)] if self.goal and summary.has(self.goal) else []
        for each in (*summary.chosen, *goal):
            estimate = summary.estimate(each.name)
            data["measures"][each.name] = estimate.value
            data["measures_ci"][each.name] = estimate[1:3]
        data["lengths"] = {
            name: {"median": summary.quantile(name, 0.5), "p90": summary.quantile(name, 0.9)}
            for name in ("turns", "rounds", "minutes")
        }
        for stage in (each for each in scenario.game.measures if isinstance(each, Stage)):
            data[f"{stage.name}_reach"] = data["measures"].get(f"{stage.name}_reach", {})
        if scenario.game.competitive:
            data["win_rate_by_seat"] = list(data["measures"]["win_rate_by_seat"].values())
            data |= _standings(summary.standings)
        return data | {"versions": _versions(scenario, self._totals.version)}

    def _gist(self) -> Gist:
        return Gist.of(self._played)

    def _contents(self, whole: bool) -> Outline:
        plan = self._played.plan
        replay = plan.replay if self._at == 0 else ""
        described = about(self._summary.scenario, plan.command, replay, self._totals.version)
        return contents.outline(self._summary, described, whole, self._criterion)


def _standings(standings: Standings) -> dict[str, Any]:
    """Those that the game has."""
    data: dict[str, Any] = {"seat_gap": standings.by_seat.gap().value}
    if standings.is_by_lot:
        data["win_rate_by_order"] = [each.rate().value for each in standings.by_order.records]
    if standings.shared:
        data["shared_wins"] = [
            {"seats": [seat + 1 for seat in seats], "games": games}
            for seats, games in standings.shared.items()
        ]
    if "character" in standings.ways():
        records = standings.by_character.records
        ids = [each.name.partition(".")[2] for each in records]
        data["win_rate_by_character"] = {
            id: r.rate().value for id, r in zip(ids, records, strict=True)
        }
        data["matchups"] = [
            {"character": ids[a], "against": ids[b], "games": each.games}
            | {"win_rate": each.rate().value, "win_rate_ci": each.rate()[1:3]}
            for (a, b), each in standings.matchups.items()
        ]
    return data


def _by_name(values: dict[str, Any]) -> dict[str, Any]:
    """Under each name that `--target` takes: `death_chance.7`, and `death_chance` for them all."""
    families: dict[str, dict[str, Any]] = {}
    for name, value in values.items():
        family, dot, position = name.partition(".")
        if dot and family not in values:
            families.setdefault(family, {})[position] = value
    return values | families


def _versions(scenario: Description, release: str) -> dict[str, Any]:
    strategies: dict[str, int] = {}
    for player in (*scenario.players, *scenario.sides.values()):
        strategies |= player.versions
    return {"balance": release, "rules": scenario.game.version, "strategies": strategies}
