"""The descriptions of a saved run's scenarios, from its manifest.

No code of the game's is run, so a run opens whatever has become of its game since.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from balance.core.drawing import Drawing, Edge, Piece, Tile
from balance.core.measures import Cells, Measure, Stage
from balance.core.strategy import with_parameters
from balance.engine.schema import OWN_MEASURES, Column, Schema, Statistic
from balance.running.description import Description, GameDescription, PlayerDescription
from balance.running.saved.stored_job import MEASURE_KEYS, MEASURE_KINDS, settings_of

Data = Mapping[str, Any]


def descriptions_of(data: Data) -> list[Description]:
    """From `StoredJob.data`."""
    game = _game(data["game"], data["layouts"][0])
    players = [_player(each) for each in data["strategies"]]
    schemas = [_schema(game, layout) for layout in data["layouts"]]

    def described(own: Data) -> Description:
        settings = functools.partial(settings_of, data["settings"], own["changes"])
        return Description(
            game=game,
            schema=schemas[own["layout"]],
            seats=own["seats"],
            seconds_per_turn=settings()["seconds_per_turn"],
            players=[players[at] for at in own["players"]],
            sides={side: players[at] for side, at in own["sides"].items()},
            unwinnable=own["unwinnable"],
            settings_warnings=own["warnings"],
            settings=settings,
            boards=functools.partial(_boards, data["boards"][own["boards"]]),
            teams=[tuple(each) for each in own.get("parties", ()) if len(each) > 1],
        )

    return [described(each) for each in data["scenarios"]]


def _game(data: Data, layout: Data) -> GameDescription:
    return GameDescription(
        name=data["name"],
        title=data["title"] or data["name"],
        version=data["rules_version"],
        competitive=data["competitive"],
        measures=[_measure(each, layout) for each in data["measures"]],
        sides=data["sides"],
        published=data["published_settings"],
    )


def _player(data: Data) -> PlayerDescription:
    name = data["path"] or data["name"]
    chosen = {each: data["parameters"][each] for each in data["chosen"]}
    versions = {data["name"]: data["version"], **dict(data["bases"])}
    return PlayerDescription(name, with_parameters(name, chosen), versions)


def _measure(data: Data, layout: Data) -> Measure:
    """A `Stage` gets the first scenario's stages; each scenario's own are in its schema."""
    cls, fields = MEASURE_KINDS[data["kind"]], {k: data[k] for k in MEASURE_KEYS if k in data}
    if isinstance(fields.get("options"), list):
        fields["options"] = tuple(fields["options"])
    if "decimals" in data:
        fields["decimals"] = data["decimals"]
    if cls is Stage:
        fields["stages"] = range(*layout["stages"][data["name"]])
    return cls(**fields)


def _schema(game: GameDescription, layout: Data) -> Schema:
    added = [_measure(each, layout) for each in layout.get("added_measures", ())]
    known = {each.name: each for each in (*added, *OWN_MEASURES, *game.measures)}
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
    return Schema(tuple(columns), tuple(statistics), tuple(cells), layout.get("trainings", 1))


def _boards(listed: Sequence[Data]) -> list[Drawing]:
    return [_board(each) for each in listed]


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
