"""A scenario: one game, under one set of settings, with a strategy in every seat."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field

from balance.core.game import Game
from balance.core.settings import MOST_TURNS, Settings
from balance.core.strategy import PLAYERS, Player
from balance.engine.schema import Schema, schema_of
from balance.errors import InputError, plural
from balance.native.cards import MOST_SEATS


@dataclass(frozen=True, eq=False)
class Scenario:
    game: Game
    settings: Settings
    players: tuple[Player, ...]
    """One for all the seats, or one for each."""
    sides: Mapping[str, Player] = field(default_factory=dict)
    """Who plays each of the game's other sides. One left out is the built-in its setting names."""
    path: str = ""
    """The user's file that the game came from, as they typed it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", self.game._in_place(self.settings))
        seats, turns = self.settings.seat_count(), self.settings.turn_limit()
        if not 1 <= seats <= MOST_SEATS:
            raise InputError(f"a game has 1 to {MOST_SEATS} seats, not {seats}")
        if not 1 <= turns <= MOST_TURNS:
            raise InputError(f"the turn limit must be from 1 to {MOST_TURNS:,}, not {turns:,}")
        if len(self.players) not in (1, seats):
            raise InputError(
                f"{len(self.players)} strategies for {plural(seats, 'seat')}: "
                "give one for all, or one for each"
            )

    def player(self, side: str, seat: int) -> Player:
        if side == PLAYERS:
            return self.players[seat % len(self.players)]
        name = getattr(self.settings, self.game.sides[side])
        return self.sides.get(side) or Player(self.game.strategy(name, side))

    @property
    def strategy_label(self) -> str:
        """As `--strategy` takes it."""
        return ",".join(player.label for player in self.players)

    @functools.cached_property
    def schema(self) -> Schema:
        return schema_of(self.game, self.settings)

    def choice_label(self, decision: int, choice: int) -> str:
        """An answer to the decision at this position, as a card's name, say."""
        axis = functools.partial(self.game.axis, settings=self.settings)
        return self.game.decisions[decision]._offer.label(choice, axis)
