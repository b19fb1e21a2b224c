"""Scenarios as plain data, and the differences between them."""

import tomllib
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from balance.core.game import Game
from balance.core.settings import Settings
from balance.core.strategy import PLAYERS, Player
from balance.engine.lineups import declared_by
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.inputs.differing import differing
from balance.inputs.draft import Draft, validated
from balance.inputs.names import join_key
from balance.inputs.problems import explain
from balance.inputs.shapes import Shape
from balance.inputs.strategies import STRATEGY, label_of, players_of
from balance.inputs.values import plain


def change(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """`scenario` with changes by dotted key; also `strategy`, `strategy.2` and their parameters."""
    draft = Draft(scenario)
    draft.apply(changes.items())
    return draft.finish()


def as_published(game: Game, path: str) -> Scenario:
    place = str(game.published or path or game.name)
    try:
        settings = game.published_settings
    except ValidationError as error:
        text = game.published.read_text(encoding="utf-8") if game.published else ""
        raise explain(error, Shape(model=game.settings), tomllib.loads(text), {(): place}) from None
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{place}: {getattr(error, 'strerror', error)}") from None
    return Scenario(
        game, settings, (Player(game.default()),), path=path, companions=declared_by(game)
    )


def published(scenario: Scenario) -> Scenario:
    """The same game as it comes: its published settings and its default strategy."""
    return as_published(scenario.game, scenario.path)


def settings_data(scenario: Scenario) -> dict[str, Any]:
    """All the settings, nested as in a rules file, in types that JSON can hold."""
    return plain(scenario.settings)


def settings_from_data(game: Game, data: Mapping[str, Any]) -> Settings:
    """The inverse of `settings_data`."""
    return validated(game.settings, dict(data), {})


def differences(before: Scenario, after: Scenario) -> dict[str, Any]:
    """The changes that make `before` into `after`. An entry that has gone is None."""
    changed = {}
    if before.settings is not after.settings:
        changed = changes_between(settings_data(before), settings_data(after))
    for side, key in {PLAYERS: STRATEGY, **after.game.sides}.items():
        if players_of(before, side) != players_of(after, side):
            changed[key] = label_of(players_of(after, side))
    return changed


def changes_between(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """The same for two of `settings_data`."""
    return {join_key(path): value for path, value in differing((), before, after)}
