"""What a result needs to know of the scenarios behind it: facts, with no code to run.

A scenario that can be played and one that was loaded from a saved run are described alike, so that
their results are the same.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance import inputs
from balance.core.drawing import Drawing
from balance.core.game import Game
from balance.core.measures import Measure
from balance.core.strategy import Player
from balance.engine.digests import ancestry
from balance.engine.guides import warnings_of
from balance.engine.scenario import Scenario
from balance.engine.schema import Schema


@dataclass(frozen=True, eq=False)
class GameDescription:
    name: str
    title: str
    version: int
    competitive: bool
    measures: Sequence[Measure]
    sides: Mapping[str, str]
    """For each side other than the players', the setting that names its strategy."""
    published: Mapping[str, Any]
    """The game's own settings, nested as in a rules file."""


@dataclass(frozen=True)
class PlayerDescription:
    name: str
    """The strategy's name, or the path of its file."""
    label: str
    """The same with its parameters, as `--strategy` takes it."""
    versions: Mapping[str, int]
    """Of the strategy and each of its bases, by name."""


@dataclass(frozen=True, eq=False)
class Description:
    """Of one scenario. Its settings and boards are made if asked for: a sweep has thousands."""

    game: GameDescription
    schema: Schema
    seats: int
    seconds_per_turn: float
    players: Sequence[PlayerDescription]
    """One for all the seats, or one for each."""
    sides: Mapping[str, PlayerDescription]
    unwinnable: str | None
    settings_warnings: Sequence[str]
    settings: Callable[[], Mapping[str, Any]]
    boards: Callable[[], Sequence[Drawing]]
    teams: Sequence[tuple[int, ...]] = ()
    """The seats, from 0, of each that the game declares."""

    @property
    def strategy_label(self) -> str:
        """As `--strategy` takes it."""
        return ",".join(player.label for player in self.players)

    @property
    def warnings(self) -> list[str]:
        """About the settings, and first that they cannot be won, if so."""
        warnings, reason = list(self.settings_warnings), self.unwinnable
        if reason and not any(reason in warning for warning in warnings):
            warnings.insert(0, f"This game cannot be won: {reason.rstrip('.')}.")
        return warnings

    def changes(self) -> dict[str, Any]:
        """By dotted key, against the published game."""
        published = self.game.published
        changed = inputs.changes_between(published, self.settings())
        for side, key in self.game.sides.items():
            if self.sides[side].label != published[key]:
                changed[key] = self.sides[side].label
        return changed


def describe(scenario: Scenario) -> Description:
    return describe_all([scenario])[0]


def describe_all(scenarios: Sequence[Scenario]) -> list[Description]:
    """Of scenarios of one game."""
    game = scenarios[0].game
    described = GameDescription(
        name=game.name,
        title=game.full_title,
        version=game.version,
        competitive=game.competitive,
        measures=game.measures,
        sides=game.sides,
        published=inputs.settings_data(inputs.published(scenarios[0])),
    )
    return [_scenario(described, each) for each in scenarios]


def _scenario(described: GameDescription, scenario: Scenario) -> Description:
    game, settings = scenario.game, scenario.settings
    return Description(
        game=described,
        schema=scenario.schema,
        seats=settings.seat_count(),
        seconds_per_turn=settings.seconds_per_turn,
        players=[_player(game, each) for each in scenario.players],
        sides={side: _player(game, scenario.player(side, 0)) for side in game.sides},
        unwinnable=settings.unwinnable(),
        settings_warnings=warnings_of(scenario),
        settings=functools.partial(inputs.settings_data, scenario),
        boards=functools.partial(game.boards, settings),
        teams=[each for each in scenario.parties if len(each) > 1],
    )


def _player(game: Game, player: Player) -> PlayerDescription:
    line = [each.strategy for each in ancestry(game, player.strategy)]
    versions = {each.name: each.version for each in line}
    return PlayerDescription(player.path or player.strategy.name, player.label, versions)
