"""Where a game's or a strategy's code came from."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from balance import games, inputs
from balance.core.game import Game
from balance.core.settings import Settings
from balance.core.strategy import PLAYERS, Player, Strategy
from balance.engine.digests import digest, game_digest, strategy_digest, tables_digests
from balance.inputs.player_files import StoredPlayer
from balance.learning.adaptive import Adaptive

BUILT_IN, FILE, OBJECT, PLAYER, LEARNED = "built-in", "file", "object", "player", "learned"
"""A strategy counts as built in if its game brings it, whoever wrote the game."""


def game_origin(game: Game, path: str) -> dict[str, Any]:
    if path:
        return {"origin": FILE, "path": path, "sources": _sources(game, path)}
    if game.name in games.names() and games.built_in(game.name) is game:
        return {"origin": BUILT_IN, "path": ""}
    return {"origin": OBJECT, "path": "", "code": game_digest(game)}


def strategy_origin(game: Game, player: Player) -> dict[str, Any]:
    strategy, path = player.strategy, player.path
    if isinstance(strategy, StoredPlayer):
        own = {"origin": PLAYER, "path": path, "player": strategy.digest}
        return own | _built_on(game, strategy.base_player)
    if isinstance(strategy, Adaptive):
        own = {"origin": LEARNED, "path": ""}
        return own | _built_on(game, strategy.corrected) if strategy.corrected else own
    if path:
        return {"origin": FILE, "path": path, "sources": _sources(strategy, path)}
    if game.strategies_of(strategy.side).get(strategy.name) is strategy:
        return {"origin": BUILT_IN, "path": ""}
    return {"origin": OBJECT, "path": "", "code": strategy_digest(game, strategy)}


def _built_on(game: Game, base: Player) -> dict[str, Any]:
    own = strategy_origin(game, base) | {"name": base.strategy.name, "side": PLAYERS}
    return {"base": own} | {key: own[key] for key in ("sources", "code") if key in own}


def data_digest(game: Game, settings: Settings, players: Sequence[Player]) -> str | None:
    """Of the data files that users' code read as it was loaded, and of the tables that it makes."""
    loaded: list[Game | Strategy] = [game, *dict.fromkeys(each.strategy for each in players)]
    found = [*map(inputs.data_of, loaded), tables_digests(game, settings, players)]
    return digest(found) if any(found) else None


@functools.lru_cache(maxsize=256)
def _sources(loaded: Game | Strategy, path: str) -> dict[str, str]:
    """Read once for each thing loaded, since the file may be edited while a batch goes on."""
    return inputs.sources_of(path)
