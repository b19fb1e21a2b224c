"""What `learn` returns."""

from __future__ import annotations

import base64
import functools
from typing import TYPE_CHECKING, Any

from balance import files, report
from balance.analysis.estimates import Estimate
from balance.analysis.learner import Learner, Meeting
from balance.analysis.played import Played
from balance.analysis.slips import Slip, SlipCount
from balance.core.game import Game
from balance.core.strategy import Player
from balance.errors import InputError
from balance.experiments.request import File
from balance.experiments.result import Result, about_run, chosen_data
from balance.experiments.since import Gist
from balance.inputs import output_of
from balance.inputs.player_files import SUFFIX, StoredPlayer, is_player_file
from balance.report import Outline
from balance.report.contents import learning as contents
from balance.report.words import learning as words

if TYPE_CHECKING:
    import pandas as pd


class Learned(Result):
    """`games` are those of training. `win_rate` and `against` are from fresh seeds, as in the JSON.

    `strategy` is what to give as the option of that name: the player itself or, after a search of
    parameters, text. `improved` is whether it surely does better than what it began from.
    """

    def __init__(
        self, played: Played, player: Player | None = None, game: Game | None = None
    ) -> None:
        self._played, self._learner = played, Learner(played)
        learner, details = self._learner, self._learner.details
        super().__init__([*played.plan.notes, *details.notes])
        self._player, self._game = player, game
        self.game, self.seed = learner.summary.scenario.game.name, learner.summary.seed
        self.games, self.improved = details.games, learner.has_improved
        self.win_rate, self.win_rate_ci = learner.wins.value, _interval(learner.wins)
        self.against = [_described(each) for each in learner.meetings]
        self.stopped = details.was_stopped
        self.compute_seconds = details.seconds + played.totals.seconds

    @property
    def strategy(self) -> Any:
        if self._learner.details.strategy:
            return self._learner.details.strategy
        if self._player is None:
            raise InputError(
                "a run that was loaded has no game: save its player, and give the file"
            )
        return self._player.strategy

    def save(self, path: File, *, force: bool = False) -> None:
        """As a `.player` file."""
        if not self._learner.details.player:
            raise InputError(f"a search of parameters has no file: its strategy is {self.strategy}")
        if not is_player_file(path):
            raise InputError(f"a player is saved as a {SUFFIX} file, not as {path}")
        content = base64.b64decode(self._learner.details.player)
        if self._game and isinstance(self.strategy, StoredPlayer):
            content = self.strategy.content_for(path, self._game)
        with self._ledger.in_force():
            files.write(path, content, output_of(force))

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row for each strategy that it was held against."""
        import pandas as pd

        return pd.DataFrame(map(_flat, self.against))

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        return words.findings(self._learner)

    @property
    def warnings(self) -> list[str]:
        own = [*self._learner.summary.scenario.warnings, *words.cautions(self._learner)]
        return [*own, *report.slip_warnings(self._slips()), *self._played.warnings]

    def _slips(self) -> list[Slip]:
        return SlipCount(self._played.totals.tallies.values()).slips()

    def _data(self) -> dict[str, Any]:
        learner, details = self._learner, self._learner.details
        own = ("game", "seed", "games", "win_rate", "win_rate_ci", "against", "improved", "stopped")
        data = {name: getattr(self, name) for name in (*own, "compute_seconds", "findings")}
        data["measured_games"] = learner.summary.games
        data["curve"] = [
            {"games": each.games, "values": [value for value, *_ in each.values]}
            for each in details.curve.points
        ]
        data |= {"curve_against": details.curve.rivals, "kept": details.curve.kept}
        if details.strategy:
            data["strategy"] = details.strategy
        else:
            data |= {"decisions": details.decisions, "base": details.base}
            data |= {"corrects": details.corrects, "mixes": details.mixes}
        if learner.goal:
            level = learner.level
            data |= {"goal": learner.goal, "goal_value": level.value, "goal_ci": _interval(level)}
        return data | chosen_data(learner.summary)

    def _gist(self) -> Gist:
        return Gist(self._learner.summary.scenario.settings(), {"Finding": self.findings[0]})

    def _contents(self, whole: bool) -> Outline:
        return contents.outline(self._learner, self.findings, about_run(self._played))


def _interval(estimate: Estimate) -> list[float]:
    return [estimate.low, estimate.high]


def _described(meeting: Meeting) -> dict[str, Any]:
    figures = {"score": meeting.score, "own": meeting.own, "lead": meeting.lead}
    data: dict[str, Any] = {"strategy": meeting.name}
    for name, each in figures.items():
        data |= {name: each.value, f"{name}_ci": _interval(each)}
    return data | {"verdict": meeting.verdict}


def _flat(data: dict[str, Any]) -> dict[str, Any]:
    row = {}
    for key, value in data.items():
        if key.endswith("_ci"):
            row[f"{key[:-3]}_low"], row[f"{key[:-3]}_high"] = value
        else:
            row[key] = value
    return row
