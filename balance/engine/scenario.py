"""A scenario: one game, under one set of settings, with a strategy in every seat."""

from __future__ import annotations

import abc
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from balance.core.decision import Decision
from balance.core.game import Game
from balance.core.labels import Label, labels_of
from balance.core.settings import MOST_TURNS, Settings
from balance.core.standing import Party
from balance.core.strategy import PLAYERS, Player
from balance.engine import characters, scoring
from balance.engine.added import Added
from balance.engine.card_counts import with_card_counts
from balance.engine.schema import Schema, schema_of
from balance.errors import InputError, plural
from balance.native.cards import MOST_SEATS


class Companions(abc.ABC):
    """Other scenarios that are played on each of one's deals, and become more columns of its row.

    Whatever is worked out across them is then an ordinary statistic, whose interval allows for the
    shared deal. `lay_out` says what those columns are.
    """

    take_turns: ClassVar[bool] = False
    """Whether each deal goes to the next of them in turn, and not to them all."""

    @property
    def players(self) -> tuple[Player, ...]:
        """Any that they bring, beside the scenario's own."""
        return ()

    @property
    def settings(self) -> tuple[Settings, ...]:
        """Any that they bring. `restored` finds them in its data, under this name."""
        return ()

    @abc.abstractmethod
    def scenarios(self, main: Scenario) -> list[Scenario]:
        """Made from `main.alone`. That, or any that is listed twice, is not played again."""

    @abc.abstractmethod
    def lay_out(self, added: Added, main: Scenario) -> None: ...

    def rows(self, main: Scenario, played: Sequence[np.ndarray]) -> list[np.ndarray]:
        """The columns that were laid out, from the rows of each of `scenarios`."""
        raise NotImplementedError

    def rows_in_turn(
        self, main: Scenario, own: np.ndarray, rows: np.ndarray, turn: np.ndarray
    ) -> list[np.ndarray]:
        """The same if they `take_turns`. `turn` says which of them played each of `rows`."""
        raise NotImplementedError

    @abc.abstractmethod
    def stored(self) -> dict[str, Any]:
        """As plain JSON, but for `players` and `settings`."""

    @classmethod
    @abc.abstractmethod
    def restored(cls, data: Mapping[str, Any], players: Sequence[Player]) -> Self: ...


class Observer(abc.ABC):
    """Watches a scenario's own games, and changes none of them. `engine/observing` lets it in."""

    trainings: ClassVar[int] = 1
    """How many forms of it, trained alike, share the games."""

    def lay_out(self, added: Added, main: Scenario) -> None:  # noqa: B027
        """Any columns that it adds."""

    @abc.abstractmethod
    def stored(self) -> dict[str, Any]:
        """As plain JSON."""

    @classmethod
    @abc.abstractmethod
    def restored(cls, data: Mapping[str, Any]) -> Self: ...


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
    companions: Companions | None = None
    counts_cards: bool = False
    """Whether it has columns for the cards that each seat takes. Only a companion may."""
    observer: Observer | None = None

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

    @property
    def everyone(self) -> list[Player]:
        """All who play in it, on any side, or in its companions."""
        sides = (self.player(side, 0) for side in self.game.sides)
        return [*self.players, *sides, *(self.companions.players if self.companions else ())]

    @functools.cached_property
    def parties(self) -> tuple[Party, ...]:
        return self.game._parties(self.settings)

    @property
    def alone(self) -> Scenario:
        """Without its companions or its observer."""
        return self._alone if self.companions or self.observer else self

    @functools.cached_property
    def _alone(self) -> Scenario:
        return replace(self, companions=None, observer=None)

    @functools.cached_property
    def company(self) -> list[Scenario]:
        return self.companions.scenarios(self) if self.companions else []

    @functools.cached_property
    def written(self) -> Schema:
        """The first columns of `schema`: those that the kernel fills."""
        schema = schema_of(self.game, self.settings)
        return with_card_counts(schema, self.settings) if self.counts_cards else schema

    @functools.cached_property
    def schema(self) -> Schema:
        if self.companions or self.observer:
            added = Added(self.alone.schema)
            if self.companions:
                self.companions.lay_out(added, self)
            if self.observer:
                self.observer.lay_out(added, self)
        else:
            added = Added(self.written)
            scoring.lay_out(added, self.game, self.settings)
            characters.lay_out(added, self.game, self.written)
        trainings = max(each.strategy._trainings for each in self.everyone)
        if self.observer:
            trainings = max(trainings, self.observer.trainings)
        return replace(added.schema(), trainings=trainings) if trainings > 1 else added.schema()

    def choice_label(self, decision: int, choice: int) -> str:
        """An answer to the decision at this position, as a card's name, say."""
        axis = functools.partial(self.game.axis, settings=self.settings)
        own = self.game.decisions[decision]
        if own.labels and not own.label_of:
            titles = {each.kind: each.title for each in self.labels(own)}
            return titles.get(choice, str(choice))
        return own._offer.label(choice, axis)

    def labels(self, decision: Decision) -> list[Label]:
        return labels_of(self.game, self.settings, decision)
