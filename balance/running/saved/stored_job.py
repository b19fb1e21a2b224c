"""A job as plain JSON: complete enough to show its results, or to play it somewhere else.

Every key written here is part of the saved format. `restore` reads it back.
"""

from __future__ import annotations

import functools
import hashlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from balance import inputs
from balance.core import measures
from balance.core.drawing import Drawing
from balance.core.game import RANDOM
from balance.core.measures import Measure
from balance.core.settings import DeckSettings, Settings
from balance.core.strategy import Player
from balance.engine import ENGINE_VERSION, companions, digests
from balance.engine.digests import digest
from balance.engine.guides import warnings_of
from balance.engine.scenario import Scenario
from balance.engine.schema import Schema
from balance.inputs.values import plain
from balance.learning.adaptive import trained_in
from balance.learning.forecast.observer import forecasts_in
from balance.running import observers, provenance
from balance.running.job import Job
from balance.running.saved.later_settings import without_later_defaults

MEASURE_KINDS: dict[str, type[Measure]] = {
    "share": measures.Share,
    "number": measures.Number,
    "chance": measures.Chance,
    "time": measures.Time,
    "stage": measures.Stage,
    "category": measures.Category,
    "cells": measures.Cells,
}
MEASURE_KEYS = ("name", "title", "axis", "optional", "headline", "role", "unit", "among", "options")


class _Distinct:
    """A list in which each value stands once, so that 10,000 scenarios can share it."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._places: dict[str, int] = {}

    def place(self, value: Any) -> int:
        text = json.dumps(value)
        if text not in self._places:
            self._places[text] = len(self.values)
            self.values.append(value)
        return self._places[text]


class StoredJob:
    def __init__(self, job: Job, compile: bool) -> None:
        self._job, self._compile, first = job, compile, job.scenarios[0]
        self._game = first.game
        self._strategies, self._layouts, self._boards = _Distinct(), _Distinct(), _Distinct()
        self._seated: dict[Any, int] = {}
        self._settings = inputs.settings_data(first)
        scenarios = [self._scenario(*each) for each in enumerate(job.scenarios)]
        self.data: dict[str, Any] = {
            "seed": job.seed,
            "chunk_games": job.chunk_games,
            "chunk_scenarios": job.chunk_scenarios,
            "game": self._about_game(first),
            "strategies": self._strategies.values,
            "settings": self._settings,
            "scenarios": scenarios,
            "layouts": self._layouts.values,
            "boards": self._boards.values,
        }

    @functools.cached_property
    def identity(self) -> dict[str, Any]:
        """What two runs must share for the games of one to count towards the other."""
        data, game = self.data, self.data["game"]
        strategies, scenarios = data["strategies"], data["scenarios"]
        seating = [
            [each[key] for key in ("players", "sides", "companions", "observer") if key in each]
            for each in scenarios
        ]
        chosen = [[each["name"], each["parameters"]] for each in strategies]
        code = [[each.get("sources"), each.get("code")] for each in (game, *strategies)]
        loaded = dict.fromkeys(strategy for strategy, *_ in self._seated)
        players = [Player(strategy, dict(values), path) for strategy, path, *values in self._seated]
        learned = [each["player"] for each in strategies if "player" in each]
        learned += [each["learned"] for each in scenarios if "learned" in each]
        layouts = [each | {"axes": _in_use(each["axes"])} for each in data["layouts"]]
        identity = {
            "game": game["name"],
            "command": self._job.plan.get("kind", ""),
            "seed": data["seed"],
            "rules_version": game["rules_version"],
            "scenarios": len(scenarios),
            "settings": self._settings_digest(),
            "strategies": digest([chosen, seating]),
            "strategy_versions": digest([[e["version"], e["bases"]] for e in strategies]),
            "mistakes_versions": {
                each["side"]: self._game.strategy(RANDOM, each["side"]).version
                for each in strategies
                if each["parameters"]["mistakes"]
            },
            "pairing": digest([each["baseline"] for each in scenarios]),
            "chunks": [data["chunk_games"], data["chunk_scenarios"]],
            "sources": digest(code),
            "engine": ENGINE_VERSION,
            "measures": digest([layouts, [each["layout"] for each in scenarios]]),
            # Plain Python may read anything at all, and much of that has no steady digest.
            "kernels": digests.kernels_digest(self._game, loaded) if self._compile else None,
            "data": provenance.data_digest(self._game, self._job.scenarios[0].settings, players),
        }
        return identity | {"learned": digest(learned)} if learned else identity

    def _settings_digest(self) -> str:
        first = without_later_defaults(self._job.scenarios[0].settings)
        others = (without_later_defaults(each.settings) for each in self._job.scenarios)
        return digest([first, [list(_changes([], first, each)) for each in others]])

    def _about_game(self, scenario: Scenario) -> dict[str, Any]:
        game = self._game
        return {
            "name": game.name,
            "title": game.title,
            "rules_version": game.version,
            "competitive": game.competitive,
            "sides": dict(game.sides),
            "default_strategy": game.default().name,
            "measures": [_measure(each) for each in game.measures],
            "published_settings": inputs.settings_data(inputs.published(scenario)),
            **provenance.game_origin(game, scenario.path),
        }

    def _scenario(self, at: int, scenario: Scenario) -> dict[str, Any]:
        game, settings = self._game, scenario.settings

        def changes(own: Settings) -> list[list[Any]]:
            return list(_changes([], self._settings, plain(own)))

        described = {
            "baseline": self._job.schedule.baselines[at],
            "changes": changes(settings),
            "players": [self._strategy(player) for player in scenario.players],
            "sides": {side: self._strategy(scenario.player(side, 0)) for side in game.sides},
            "seats": settings.seat_count(),
            "turn_limit": settings.turn_limit(),
            "warnings": warnings_of(scenario),
            "unwinnable": settings.unwinnable(),
            "layout": self._layouts.place(_layout(scenario)),
            "boards": self._boards.place([_board(each) for each in game.boards(settings)]),
        }
        if scenario.companions:
            described["companions"] = companions.stored(
                scenario.companions, self._strategy, changes
            )
        if scenario.observer:
            described["observer"] = observers.stored(scenario.observer)
        learned = [each.digest for own in trained_in(scenario).values() for each in own]
        for own in forecasts_in(scenario).values():
            learned += [hashlib.sha256(each).hexdigest()[:32] for each in own]
        if learned:
            described["learned"] = learned
        if game.teams:
            described["parties"] = scenario.parties
        return described

    def _strategy(self, player: Player) -> int:
        key = (player.strategy, player.path, *player.values.items())
        if key not in self._seated:
            own, *bases = digests.ancestry(self._game, player.strategy)
            defaults = {name: each.default for name, each in own.params.items()}
            described = {
                "name": own.strategy.name,
                "side": own.strategy.side,
                "version": own.strategy.version,
                "description": own.strategy.description,
                "bases": [[each.strategy.name, each.strategy.version] for each in bases],
                "parameters": defaults | dict(player.values),
                "chosen": list(player.values),
                **provenance.strategy_origin(self._game, player),
            }
            self._seated[key] = self._strategies.place(described)
        return self._seated[key]


def _in_use(axes: Mapping[str, Any]) -> dict[str, Any]:
    """An empty axis gives no columns, so a game may gain one and still resume its runs."""
    return {name: positions for name, positions in axes.items() if positions}


def _changes(path: list[str], before: Any, after: Any) -> Iterator[list[Any]]:
    """A table whose keys or their order differ is given whole."""
    if isinstance(before, dict) and isinstance(after, dict) and list(before) == list(after):
        for key in after:
            yield from _changes([*path, key], before[key], after[key])
    elif before != after or isinstance(after, dict):
        yield [path, after]


def settings_of(first: Any, changes: list[list[Any]]) -> Any:
    """A scenario's full settings, from the first scenario's and its own `changes`."""

    def changed(value: Any, path: list[str], new: Any) -> Any:
        return value | {path[0]: changed(value[path[0]], path[1:], new)} if path else new

    for path, new in changes:
        first = changed(first, path, new)
    return first


def _measure(measure: Measure) -> dict[str, Any]:
    kind = next(name for name, cls in MEASURE_KINDS.items() if isinstance(measure, cls))
    fields = {key: getattr(measure, key) for key in MEASURE_KEYS if hasattr(measure, key)}
    if decimals := measures.decimals_of(measure):
        fields["decimals"] = decimals
    return {"kind": kind, **fields}


def _layout(scenario: Scenario) -> dict[str, Any]:
    game, settings, schema = scenario.game, scenario.settings, scenario.schema
    axes = ["seat", *game.axes]
    if isinstance(settings, DeckSettings):
        axes.insert(1, "card")
    stages = {m.name: m.stages(settings) for m in game.measures if isinstance(m, measures.Stage)}
    layout: dict[str, Any] = {
        "axes": {name: dict(game.axis(name, settings)) for name in axes},
        "stages": {name: [each.start, each.stop, each.step] for name, each in stages.items()},
        "columns": [
            {"name": c.name, "measure": c.measure.name, "id": c.id, "label": c.label}
            | ({"options": dict(c.options)} if c.options else {})
            for c in schema.columns
        ],
        "statistics": list(_statistics(schema)),
    }
    if added := dict.fromkeys(c.measure for c in schema.columns[len(scenario.written.columns) :]):
        layout["added_measures"] = list(map(_measure, added))
    if schema.trainings > 1:
        layout["trainings"] = schema.trainings
    if game._scores:
        layout["scores"] = list(map(str, game._scores))
    return layout


def _statistics(schema: Schema) -> Iterator[Mapping[str, Any]]:
    for each in schema.statistics:
        yield {
            "name": each.name,
            "title": each.title,
            "label": each.label,
            "column": schema.columns[each.column].name,
            "width": each.width,
            "between": each.between,
            "of_all_games": each.of_all_games,
            "scale": each.scale,
        }


def _board(board: Drawing) -> dict[str, Any]:
    return {
        "title": board.title,
        "caption": board.caption,
        "width": board.width,
        "height": board.height,
        "tiles": [[cell, tile.kind, tile.label] for cell, tile in board.tiles.items()],
        "edges": [[edge.first, edge.second, edge.kind] for edge in board.edges],
        "pieces": [[each.cell, each.kind, each.symbol, each.label] for each in board.pieces],
    }
