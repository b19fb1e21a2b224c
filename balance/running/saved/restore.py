"""Scenarios made from a saved description: they can be reported on, but not played.

No code of the game's is run, so a run opens whatever has become of its game since.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict

from balance.core.drawing import Drawing, Edge, Piece, Tile
from balance.core.game import Game
from balance.core.match import Empty
from balance.core.measures import Cells, Measure, Stage
from balance.core.settings import Settings
from balance.core.strategy import PLAYERS, Player, Strategy
from balance.engine.scenario import Scenario
from balance.engine.schema import OWN_MEASURES, Column, Schema, Statistic
from balance.errors import InputError
from balance.running.provenance import BUILT_IN
from balance.running.saved.stored_job import MEASURE_KEYS, MEASURE_KINDS, settings_of

Data = Mapping[str, Any]


class SavedSettings(Settings):
    """The values as plain data, with the answers that the game's own class gave."""

    model_config = ConfigDict(extra="allow")
    _facts: Any

    @classmethod
    def of(cls, values: Data, facts: Data) -> SavedSettings:
        settings = cls.model_construct(seconds_per_turn=values["seconds_per_turn"])
        settings.__pydantic_extra__ = {k: v for k, v in values.items() if k not in cls.model_fields}
        settings._facts = facts
        return settings

    def seat_count(self) -> int:
        return self._facts["seats"]

    def turn_limit(self) -> int:
        return self._facts["turn_limit"]

    def warnings(self) -> list[str]:
        return list(self._facts["warnings"])

    def unwinnable(self) -> str | None:
        return self._facts["unwinnable"]


def scenarios_of(data: Data) -> list[Scenario]:
    """From `StoredJob.data`."""
    made: dict[str, Strategy] = {}
    players = [_player(each, made) for each in data["strategies"]]
    boards = [[_board(each) for each in listed] for listed in data["boards"]]
    facts = [
        each | data["layouts"][each["layout"]] | {"boards": boards[each["boards"]]}
        for each in data["scenarios"]
    ]
    game = _game(data, players, facts[0])
    schemas = [_schema(game, layout) for layout in data["layouts"]]
    scenarios = []
    for each in facts:
        scenario = Scenario(
            game,
            SavedSettings.of(settings_of(data["settings"], each["changes"]), each),
            tuple(players[at] for at in each["players"]),
            {side: players[at] for side, at in each["sides"].items()},
            data["game"]["path"],
        )
        vars(scenario)["schema"] = schemas[each["layout"]]
        scenarios.append(scenario)
    return scenarios


def _game(data: Data, players: list[Player], facts: Data) -> Game:
    about = data["game"]
    published = about["published_settings"]
    defaults = {PLAYERS: about["default_strategy"]}
    defaults |= {side: published[key] for side, key in about["sides"].items()}
    strategies = {(side, name): Strategy(name, side=side) for side, name in defaults.items()}
    for each, player in zip(data["strategies"], players, strict=True):
        if each["origin"] == BUILT_IN:
            strategies[each["side"], each["name"]] = player.strategy
    axes = dict.fromkeys(name for layout in data["layouts"] for name in layout["axes"])
    game = Game(
        name=about["name"],
        title=about["title"],
        version=about["rules_version"],
        competitive=about["competitive"],
        play=_cannot_play,
        state=Empty,
        settings=SavedSettings,
        strategies=list(strategies.values()),
        default_strategy=about["default_strategy"],
        sides=about["sides"],
        axes={name: functools.partial(_axis, name) for name in axes},
        boards=lambda settings: settings._facts["boards"],
    )
    # Set afterwards: a name that was free when the run was saved need not be so today.
    vars(game)["measures"] = [_measure(each) for each in about["measures"]]
    vars(game)["published_settings"] = SavedSettings.of(published, facts)
    return game


def _cannot_play(game: Any) -> int:
    raise InputError("a loaded run can be reported on, but not played")


def _axis(name: str, settings: SavedSettings) -> Mapping[str, str]:
    return settings._facts["axes"][name]


def _player(data: Data, made: dict[str, Strategy]) -> Player:
    """Players that differ only in their parameters share one strategy, kept in `made`."""
    name, side, base = data["name"], data["side"], None
    for base_name, version in reversed(data["bases"]):
        base = Strategy(base_name, base=base, side=side, version=version)
    strategy = Strategy(name, data["description"], base=base, side=side, version=data["version"])
    key = repr((name, side, data["origin"], data["path"], data.get("code")))
    chosen = {each: data["parameters"][each] for each in data["chosen"]}
    return Player(made.setdefault(key, strategy), chosen, data["path"])


def _measure(data: Data) -> Measure:
    cls, fields = MEASURE_KINDS[data["kind"]], {k: data[k] for k in MEASURE_KEYS if k in data}
    if isinstance(fields.get("options"), list):
        fields["options"] = tuple(fields["options"])
    if cls is Stage:
        fields["stages"] = lambda settings: range(*settings._facts["stages"][data["name"]])
    return cls(**fields)


def _schema(game: Game, layout: Data) -> Schema:
    known = {each.name: each for each in (*OWN_MEASURES, *game.measures)}
    columns = [
        Column(c["name"], known[c["measure"]], c["id"], c["label"], c.get("options", {}))
        for c in layout["columns"]
    ]
    places = {column.name: at for at, column in enumerate(columns)}
    statistics = [
        Statistic(
            name=each["name"],
            title=each["title"],
            label=each["label"],
            measure=columns[places[each["column"]]].measure,
            column=places[each["column"]],
            width=each["width"],
            between=each["between"] and tuple(each["between"]),
            of_all_games=each["of_all_games"],
            scale=each["scale"],
        )
        for each in layout["statistics"]
    ]
    cells = [measure for measure in game.measures if isinstance(measure, Cells)]
    return Schema(tuple(columns), tuple(statistics), tuple(cells))


def _board(data: Data) -> Drawing:
    return Drawing(
        title=data["title"],
        caption=data["caption"],
        width=data["width"],
        height=data["height"],
        tiles={tuple(cell): Tile(kind, label) for cell, kind, label in data["tiles"]},
        edges=[Edge(tuple(first), tuple(second), kind) for first, second, kind in data["edges"]],
        pieces=[Piece(tuple(cell), *rest) for cell, *rest in data["pieces"]],
    )
