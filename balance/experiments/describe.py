"""`rules` and `strategies`: what a game is, with no game played."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from balance import files, inputs
from balance.core.game import Game
from balance.core.strategy import PLAYERS, Param, Strategy
from balance.engine.bases import lineage
from balance.errors import InputError
from balance.experiments.commandline import typed
from balance.experiments.request import File, GameName, Options, Request
from balance.experiments.result import Result, about
from balance.experiments.since import Gist
from balance.report import Outline
from balance.report.contents import boards
from balance.report.contents import strategies as contents
from balance.running.description import describe

if TYPE_CHECKING:
    import pandas as pd


@files.command
def rules(
    game: GameName, *, save: File | None = None, force: bool = False, **options: Unpack[Options]
) -> Rules:
    """The complete settings, after `rules`, `deck`, `add_cards`, `table` and `settings`."""
    request = Request(game, False, **options)
    result = Rules(request)
    if save is not None:
        file = request.claim_save(save, force)
        result.save(save, force=force)
        request.note(f"Wrote {file}")
    result._write(request.outputs)
    return result


class Rules(Result):
    """`settings` is nested as in the rules file, and `text` is that file."""

    def __init__(self, request: Request) -> None:
        super().__init__(request.notes)
        self._request, self._scenario = request, request.baseline
        self.game = self._scenario.game.name
        self.settings = inputs.settings_data(self._scenario)

    @property
    def text(self) -> str:
        return inputs.rules_text(self._scenario)

    def _ascii_text(self) -> str:
        return inputs.rules_text(self._scenario, ascii_only=True)

    def save(self, path: File, *, force: bool = False) -> None:
        """As a rules file (`.toml`), or a sheet (`.csv`, `.xlsx`, `.ods`): `FILE` or `KEY=FILE`.

        A sheet is a copy of `deck` or of `table`, if that was given.
        """
        with self._ledger.in_force():
            self._notes += inputs.save(
                self._scenario,
                path,
                force=force,
                like=self._request.deck,
                tables=self._request.tables,
                chosen=self._request.columns,
            )

    @property
    def table(self) -> pd.DataFrame:
        """One row a setting, by its dotted key."""
        import pandas as pd

        return pd.DataFrame(_flat(self.settings), columns=["key", "value"])

    @property
    def warnings(self) -> list[str]:
        return [*describe(self._scenario).warnings, *self._request.cautions]

    def _data(self) -> dict[str, Any]:
        return {"game": self.game, "settings": self.settings}

    def _gist(self) -> Gist:
        return Gist(self.settings)

    def _contents(self, whole: bool) -> Outline:
        command = self._request.command("rules", plays=False) if whole else ""
        described = about(describe(self._scenario), command)
        return boards.outline(self._scenario, self.text, described, whole)


def _flat(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, typed(value) if isinstance(value, list) else value


@files.command
def strategies(game: GameName, *, strategy: Any = None) -> Strategies:
    """The game's strategies, their parameters and its decisions; also those of your `strategy`."""
    scenario = inputs.read_baseline(game, strategy=strategy).scenario
    sides = (PLAYERS, *scenario.game.sides)
    listed = [each for side in sides for each in scenario.game.strategies_of(side).values()]
    own = [player.strategy for player in scenario.players]
    return Strategies(scenario.game, list(dict.fromkeys([*listed, *own])))


class Strategies(Result):
    def __init__(self, game: Game, listed: list[Strategy]) -> None:
        super().__init__()
        self._game, self._listed = game, listed
        self.game = game.name

    def _params(self, strategy: Strategy) -> Mapping[str, Param]:
        return lineage(self._game, strategy).params

    @property
    def table(self) -> pd.DataFrame:
        """One row a strategy."""
        import pandas as pd

        return pd.DataFrame(self._data()["strategies"])

    @property
    def warnings(self) -> list[str]:
        return []

    def _data(self) -> dict[str, Any]:
        listed = [
            {
                "name": each.name,
                "side": each.side,
                "default": each is self._game.default(each.side),
                "description": each.description,
                "parameters": {
                    name: {"default": param.default, "description": contents.explained(param)}
                    for name, param in self._params(each).items()
                },
            }
            for each in self._listed
        ]
        decisions = [
            {"name": each.name, "side": each.side, "description": each.description}
            for each in self._game.decisions
        ]
        return {"game": self.game, "strategies": listed, "decisions": decisions}

    def _contents(self, whole: bool) -> Outline:
        if whole:
            raise InputError("a list of strategies has no report: `ladder` compares them")
        return contents.outline(self._game, self._listed)
