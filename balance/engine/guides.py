"""Strategies that are more than a function for each decision, such as a learned player.

One of them stands between a decision and its base strategy, which it may ask or not.
"""

from __future__ import annotations

import abc
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from balance.core.decision import Decision
from balance.core.game import Game
from balance.core.strategy import Player, Strategy
from balance.engine.limits import Limits
from balance.engine.loop import Run
from balance.engine.scenario import Scenario
from balance.native.primitives import Call
from balance.native.records import Access, Record, link, record_class
from balance.native.words import Word

Binder = Callable[[Any, type[Record], Access, Word | None], Any]
"""From a function and its argument's class and access, and what it may answer by name, to what
`Call.bind` takes."""


class Binders(NamedTuple):
    of_game: Binder
    """For whatever may reach a user's code."""
    of_ours: Callable[[Any, type[Record]], Any]
    """For a function that knows no game, and so is compiled once for all, with no checks."""


@dataclass(frozen=True)
class Asked:
    """One seat's one decision, as it has been wired to its strategy."""

    seat: int
    decision: Decision
    slot: Any
    attach: Callable[[Call, Any], None]
    """Has a call ask the strategy, which is then shown the view that is given."""
    view: Any
    limits: Limits | None = None


class Guide(abc.ABC):
    """A guided strategy, made ready for one scenario."""

    @abc.abstractmethod
    def wrap(self, asked: Asked, run: Run) -> Asked:
        """The same, or with its own `attach` if it makes this decision."""


class Guided(Strategy):
    """Its base makes every decision that its guide leaves."""

    def guide(self, scenario: Scenario, player: Player, binders: Binders) -> Guide:
        raise NotImplementedError

    def warnings(self, scenario: Scenario, player: Player) -> list[str]:
        """About its playing under these settings."""
        return []


@functools.lru_cache(maxsize=64)
def with_view(game: Game, base: type[Record]) -> Any:
    """A record class with a link `shown`, through which the game's own code is given a view."""
    return record_class(base.__name__, {"shown": link(game.view_class, "read")}, base)


def warnings_of(scenario: Scenario) -> Sequence[str]:
    """About the settings, and about those who play under them."""
    found = list(scenario.settings.warnings())
    for player in scenario.everyone:
        if isinstance(player.strategy, Guided):
            found += [e for e in player.strategy.warnings(scenario, player) if e not in found]
    return found
