"""`rules` and `strategies`: what a game is, with no game played."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from balance import files, inputs, report
from balance.core.game import Game
from balance.core.strategy import MISTAKES, PLAYERS, Param, Strategy
from balance.engine.bases import lineage
from balance.errors import InputError
from balance.experiments.commandline import typed
from balance.experiments.display import Block, Grid, Heading, Verbatim
from balance.experiments.request import File, GameName, Options, Request
from balance.experiments.result import Result, about
from balance.running.description import describe

if TYPE_CHECKING:
    import pandas as pd


@files.command
def rules(
    game: GameName, *, save: File | None = None, force: bool = False, **options: Unpack[Options]
) -> Rules:
    """The complete settings, after `rules`, `deck`, `add_cards` and `settings` are applied."""
    request = Request(game, **options)
    result = Rules(request)
    if save is not None:
        request.claim_save(save, force)
        result.save(save, force=force)
    result._write(request.outputs)
    return result


class Rules(Result):
    """`settings` is nested as in the rules file, and `text` is that file."""

    def __init__(self, request: Request) -> None:
        super().__init__()
        self._request, self._scenario = request, request.baseline
        self.game = self._scenario.game.name
        self.settings = inputs.settings_data(self._scenario)

    @property
    def text(self) -> str:
        return inputs.rules_text(self._scenario)

    def save(self, path: File, *, force: bool = False) -> None:
        """As a rules file (`.toml`), or a sheet (`.csv`, `.tsv`, `.xlsx`) that copies `deck`."""
        with self._ledger.in_force():
            inputs.save(self._scenario, path, force=force, like=self._request.deck)

    @property
    def table(self) -> pd.DataFrame:
        """One row a setting, by its dotted key."""
        import pandas as pd

        return pd.DataFrame(_flat(self.settings), columns=["key", "value"])

    @property
    def warnings(self) -> list[str]:
        return describe(self._scenario).warnings

    def _data(self) -> dict[str, Any]:
        return {"game": self.game, "settings": self.settings}

    def _blocks(self) -> list[Block]:
        return [Verbatim(self.text)]

    def _document(self) -> Any:
        described = about(describe(self._scenario), self._request.command("rules", plays=False))
        return report.boards_document(self._scenario, described)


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
                    name: {"default": param.default, "description": _explained(param)}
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

    def _blocks(self) -> list[Block]:
        game, blocks = self._game, list[Block]()
        for side in (PLAYERS, *game.sides):
            flag = "--strategy NAME" if side == PLAYERS else f"--set {game.sides[side]}=NAME"
            blocks.append(Heading(f"{game.full_title}: strategies for the {side} ({flag})"))
            listed = [each for each in self._listed if each.side == side]
            names = {
                each: each.name + " (default)" * (each is game.default(side)) for each in listed
            }
            rows = [[names[each], each.description] for each in listed]
            blocks += [Grid(["Strategy", "How it plays"], rows, (0, 1)), *self._param_grid(listed)]
        blocks.append(f"Set parameters with NAME:key=value,key=value. Every strategy takes "
                      f"`mistakes`. {_explained(MISTAKES)}")  # fmt: skip
        decisions = [[each.name, each.side, each.description] for each in game.decisions]
        blocks.append(Heading("Decisions, for a strategy of your own"))
        return [*blocks, Grid(["Function", "Side", "What it returns"], decisions, (0, 1, 2))]

    def _param_grid(self, listed: list[Strategy]) -> list[Grid]:
        """Each parameter once, with the default that each strategy gives it."""
        defaults: dict[tuple[str, str], dict[str, list[str]]] = {}
        for strategy in listed:
            for name, param in self._params(strategy).items():
                if param != MISTAKES:
                    having = defaults.setdefault((name, _explained(param)), {})
                    having.setdefault(typed(param.default) or "none", []).append(strategy.name)
        rows = [
            [
                name,
                "; ".join(f"{value} ({', '.join(who)})" for value, who in having.items()),
                meaning,
            ]
            for (name, meaning), having in defaults.items()
        ]
        return [Grid(["Parameter", "Default", "Meaning"], rows, (0, 1, 2))] if rows else []

    def _document(self) -> Any:
        raise InputError("a list of strategies has no report: `ladder` compares them")


def _explained(param: Param) -> str:
    if param.words:
        many = ", several joined by / and repeated by *" if param.length else ""
        return f"{param.description} ({' or '.join(param.words)}{many})".strip()
    bounded = (param.low, param.high) != (Param.low, Param.high)
    return f"{param.description} {f'({param.low:g} to {param.high:g})' * bounded}".strip()
