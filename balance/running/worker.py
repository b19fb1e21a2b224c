"""What runs on a cluster's worker. A task is plain data, loaded as a user's files would be."""

from __future__ import annotations

import base64
import functools
import json
import pickle
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from balance import games, inputs
from balance.core.game import Game
from balance.core.settings import Settings
from balance.core.strategy import Player, Strategy
from balance.engine import companions, digests
from balance.engine.bases import choose
from balance.engine.playing import Engine, GameFailed
from balance.engine.scenario import Scenario
from balance.errors import BalanceError, InputError
from balance.inputs.player_files import StoredPlayer, stored_player
from balance.learning import adaptive, remembered
from balance.learning.forecast import remembered as forecasts
from balance.learning.forecast.observer import Forecasting, forecasts_in
from balance.running import observers, provenance
from balance.running.job import Part, Span
from balance.running.saved.stored_job import settings_of
from balance.running.tally import prepare_to_tally
from balance.running.threads import Here

_MOST_ENGINES = 500
_lock = threading.Lock()
_threads = threading.local()


@dataclass(frozen=True)
class Reply:
    parts: Sequence[Part]
    seconds: float
    """Spent on the parts, once their engines were ready."""
    problem: str = ""
    """Why the rest of the task could not be played."""
    failed_game: tuple[int, int] | None = None
    """The scenario and the game's index, if the problem is one game's."""


def build(game: str) -> dict[str, str]:
    """What a worker must share with the machine that sends it work on this game."""
    folders = ["native", "core", "engine", "learning", "inputs", "running"]
    if game in games.names():
        folders.append(f"games/{game}")
    found = {"Python": "{}.{}".format(*sys.version_info)}
    return found | {f"balance/{folder}": digests.package_digest(folder) for folder in folders}


def order(shared: str, scenarios: Mapping[int, str], spans: Sequence[Span], threads: int) -> bytes:
    """A task. `shared` and each of `scenarios` are JSON; `threads` are the whole cluster's."""
    return pickle.dumps((shared, scenarios, spans, threads))


def play_order(task: bytes) -> Reply:
    shared, scenarios, spans, threads = pickle.loads(task)
    here = vars(_threads).setdefault("here", Here())
    parts: list[Part] = []
    try:
        with _lock:
            engines = {at: _engine(shared, own) for at, own in scenarios.items()}
        started = time.perf_counter()
        for span in spans:
            parts.append(here.play(span, engines.__getitem__, threads))
    except GameFailed as failure:
        at = next(at for at, engine in engines.items() if _has(engine, failure.scenario))
        return Reply(parts, 0, str(failure), (at, failure.index))
    except BalanceError as error:
        return Reply(parts, 0, str(error))
    return Reply(parts, time.perf_counter() - started)


def _has(engine: Engine, scenario: Scenario) -> bool:
    return engine.scenario is scenario or scenario in engine.companions


@functools.lru_cache(maxsize=_MOST_ENGINES)
def _engine(shared: str, own: str) -> Engine:
    data = json.loads(own)
    game, common = _game(shared, data["kernels"])
    company, common = data["companions"], common | {"player_files": data["player_files"]}

    def settings(changes: list[list[Any]]) -> Settings:
        return inputs.settings_from_data(game, settings_of(common["settings"], changes))

    scenario = Scenario(
        game,
        settings(data["changes"]),
        tuple(_player(game, each, common) for each in data["players"]),
        {side: _player(game, each, common) for side, each in data["sides"].items()},
        common["game"]["path"],
        company
        and companions.restored(company, lambda each: _player(game, each, common), settings),
        observer=data["observer"] and observers.restored(data["observer"]),
    )
    if kernels_of(scenario) != data["kernels"]:
        _game.cache_clear()  # the data here may yet be put right
        raise InputError(
            "the game's or a strategy's code reads other values there, such as from a data file "
            "or an installed module. Only .py files in its own folder, and the sheet of its deck, "
            "are sent with it"
        )
    for key, files in data["trained"].items():
        remembered.lend(key, list(map(base64.b64decode, files)))
    if adaptive.keys_in(scenario) != data["trained"].keys():
        raise InputError("its `learned` players were trained for other code than is there")
    for key, files in data["forecasts"].items():
        assert isinstance(scenario.observer, Forecasting)
        if forecasts.key_for(scenario.alone, scenario.observer.goal) != key:
            raise InputError("its forecasts were trained for other code than is there")
        forecasts.lend(key, list(map(base64.b64decode, files)))
    prepare_to_tally()
    return Engine(scenario)


def learned_in(scenario: Scenario) -> dict[str, Any]:
    """Its learned players and forecasts, whole. No worker trains, as no two would train alike."""

    def text(content: bytes) -> str:
        return base64.b64encode(content).decode()

    stored = [e.strategy for e in scenario.everyone if isinstance(e.strategy, StoredPlayer)]
    trained = adaptive.trained_in(scenario).items()
    return {
        "player_files": {each.digest: text(each.content) for each in stored},
        "trained": {key: [text(each.content) for each in own] for key, own in trained},
        "forecasts": {key: list(map(text, own)) for key, own in forecasts_in(scenario).items()},
    }


def kernels_of(scenario: Scenario) -> str:
    game, players = scenario.game, scenario.everyone
    code = digests.kernels_digest(game, [player.strategy for player in players])
    defaults = [Player(player.strategy) for player in players]  # it serves for many scenarios
    return digests.digest([code, digests.tables_digests(game, game.published_settings, defaults)])


@functools.lru_cache(maxsize=16)
def _game(shared: str, kernels: str) -> tuple[Game, dict[str, Any]]:
    """It is loaded again for other `kernels`, which an edit to its data gives."""
    common = json.loads(shared)
    about = common["game"]
    if common["build"] != build(about["name"]):  # it may have joined after the run began
        raise InputError("it has other sources of balance, or another version of Python")
    if about["origin"] == provenance.BUILT_IN:
        return games.built_in(about["name"]), common
    game = inputs.game_from(_module(about, common))
    # The game's TOML file, if it has one, is not on this machine.
    vars(game)["published_settings"] = inputs.settings_from_data(game, about["published_settings"])
    return game, common


def _module(code: Mapping[str, Any], common: Mapping[str, Any]) -> ModuleType:
    sheets = {key: base64.b64decode(text) for key, text in common["sheets"].items()}
    return inputs.load_sources(code["sources"], code["place"], sheets)


def _strategy(game: Game, data: Mapping[str, Any], common: Mapping[str, Any]) -> Strategy:
    if data["origin"] == provenance.FILE:
        return inputs.strategy_from(_module(data, common), game, data["side"])
    if data["origin"] == provenance.LEARNED and "base" in data:
        return adaptive.adaptive(game, _strategy(game, data["base"], common), data["base"]["path"])
    if data["origin"] == provenance.LEARNED:
        return adaptive.adaptive(game)
    if data["origin"] == provenance.PLAYER:
        content = base64.b64decode(common["player_files"][data["player"]])
        base = _strategy(game, data["base"], common)
        return stored_player(game, content, data["path"], base, data["base"]["path"])
    return game.strategy(data["name"], data["side"])


def _player(game: Game, data: Mapping[str, Any], common: Mapping[str, Any]) -> Player:
    strategy = _strategy(game, data, common)
    chosen = {name: data["parameters"][name] for name in data["chosen"]}
    return choose(game, strategy, chosen, data["path"])
