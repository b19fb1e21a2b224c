"""A game, as declared once by its author. Everything else in the package works from this."""

from __future__ import annotations

import functools
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from balance.core import packing
from balance.core.decision import Decision, slots_field
from balance.core.drawing import Drawing
from balance.core.frozen import frozen
from balance.core.match import Empty, Match, View
from balance.core.measures import MOST_CELLS, Axis, Cells, Measure
from balance.core.settings import DeckSettings, Settings
from balance.core.solution import Solution
from balance.core.strategy import PLAYERS, Strategy
from balance.errors import InputError, suggestion
from balance.native.records import Record, link, record_class, row, table

RANDOM = "random"
_OWN_MEASURES = {"game", "outcome", "winner", "turns", "rounds", "minutes", "win_rate"}


class Event(NamedTuple):
    """One `tell` of a replayed game, with copies of the game's records at that moment."""

    name: str
    values: tuple[int, ...]
    state: Any
    hidden: Any
    private: Any


def _no_boards(settings: Any) -> Sequence[Drawing]:
    return ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """Only `name`, `play` and `state` are needed."""

    name: str
    play: Callable[[Any], int]
    """Plays one whole game on a `Match`, and returns its outcome."""
    state: type[Record]
    """What everyone at the table can see."""
    hidden: type[Record] = Empty
    """What nobody can see."""
    private: type[Record] = Empty
    """What one seat alone can see: `game.private[seat]`, and `view.private` to that seat."""
    cache: type[Record] = Empty
    """`game.cache` lasts for many games, for remembering pure calculations."""
    title: str = ""
    version: int = 1
    """Moves whenever a seed's games do, and is recorded with results."""
    competitive: bool = False

    settings: type[Settings] = Settings
    published: Path | None = None
    """A TOML file with the game as published; without one, the settings' own defaults."""
    rules: type[Record] | None = None
    prepare: Callable[[Any], Record] | None = None
    """Makes a `rules` record from settings. Without it, `game.rules` mirrors the settings."""

    decisions: Sequence[Decision] = ()
    strategies: Sequence[Strategy] = ()
    """From weakest to strongest. A `random` one is supplied for each side that lacks it."""
    default_strategy: str = ""
    """By default the first of `strategies`."""
    sides: Mapping[str, str] = field(default_factory=dict)
    """For each side other than the players', the setting that names its strategy."""

    measures: Sequence[Measure] = ()
    axes: Mapping[str, Axis] = field(default_factory=dict)
    events: Mapping[str, str | Callable[[Any, Event], str]] = field(default_factory=dict)
    """Words for a `tell`: a template, or a function of the settings and the event."""
    boards: Callable[[Any], Sequence[Drawing]] = _no_boards
    """From settings to the bare boards."""
    picture: Callable[[Any, Event], Drawing] | None = None
    """From settings and an event to the board as it stood, showing nothing that was hidden."""
    solve: Callable[[Any, float], Solution] | None = None
    """From settings and the seconds allowed to the best possible play, if that can be found."""

    def __post_init__(self) -> None:
        self._check_types()
        for name in ("decisions", "strategies", "measures", "sides", "axes", "events"):
            object.__setattr__(self, name, frozen(getattr(self, name)))
        if (self.rules is None) != (self.prepare is None):
            self._refuse("give `rules` and `prepare` together")
        self._check_names("decision", [decision.name for decision in self.decisions])
        self._check_names("measure", [*_OWN_MEASURES, *(each.name for each in self.measures)])

    def _check_types(self) -> None:
        classes = dict.fromkeys(("state", "hidden", "private", "cache"), Record)
        for name, base in {**classes, "settings": Settings}.items():
            given = getattr(self, name)
            if not (isinstance(given, type) and issubclass(given, base)):
                self._refuse(f"`{name}` must be a subclass of balance.{base.__name__}, with no ()")
        for name, cls in {
            "decisions": Decision,
            "strategies": Strategy,
            "measures": Measure,
        }.items():
            given = getattr(self, name)
            if not isinstance(given, Sequence) or not all(isinstance(each, cls) for each in given):
                self._refuse(f"`{name}` must be a list, with a {cls.__name__}(...) for each")
        for each in self.strategies:
            if self.decisions and not (each.decisions or each.base or each.params):
                self._refuse(f"strategy '{each.name}' makes no decision: give it decision=function")
        if not callable(self.play):
            self._refuse("`play` must be a function, with no ()")
        has_seats = self.settings.seat_count is not Settings.seat_count
        if self.competitive and not (has_seats or "players" in self.settings.model_fields):
            self._refuse("a competitive game needs a setting called `players`")

    def _refuse(self, reason: str) -> NoReturn:
        raise InputError(f"game '{self.name}': {reason}")

    def _check_names(self, what: str, names: list[str]) -> None:
        for name in names:
            if names.count(name) > 1 or not name.isidentifier():
                self._refuse(f"a {what} cannot be called '{name}'")

    def __repr__(self) -> str:
        return f"<game {self.name}>"

    @property
    def full_title(self) -> str:
        return self.title or self.name

    @functools.cached_property
    def published_settings(self) -> Settings:
        text = self.published.read_text(encoding="utf-8") if self.published else ""
        return self.settings.model_validate(tomllib.loads(text))

    def make_rules(self, settings: Settings) -> Record:
        return (self.prepare or packing.pack)(settings)

    def axis(self, name: str, settings: Settings) -> Mapping[str, str]:
        """The id and label of each position on an axis."""
        if name in self.axes:
            return self.axes[name](settings)
        if name == "seat":
            return {str(seat): f"Seat {seat}" for seat in range(1, settings.seat_count() + 1)}
        if name == "card" and isinstance(settings, DeckSettings):
            return settings.card_names()
        built_in = ["seat", "card"] if isinstance(settings, DeckSettings) else ["seat"]
        hint = suggestion(name, [*built_in, *self.axes])
        raise InputError(f"game '{self.name}' has no axis '{name}'. {hint}")

    @functools.cached_property
    def _strategies(self) -> dict[str, dict[str, Strategy]]:
        by_side: dict[str, dict[str, Strategy]] = {}
        for side in (PLAYERS, *self.sides):
            by_side[side] = {RANDOM: self.plain_random(side)}
            by_side[side] |= {each.name: each for each in self.strategies if each.side == side}
        return by_side

    def plain_random(self, side: str) -> Strategy:
        """A strategy that tries every choice for legality, and takes any that passes."""
        choices = {each.name: each.at_random for each in self.decisions if each.side == side}
        return Strategy(RANDOM, "Any legal choice.", side=side, decisions=choices)

    def strategies_of(self, side: str = PLAYERS) -> Mapping[str, Strategy]:
        return self._strategies[side]

    def strategy(self, name: str, side: str = PLAYERS) -> Strategy:
        known = self.strategies_of(side)
        if name not in known:
            whose = "" if side == PLAYERS else f" for the {side}"
            raise InputError(
                f"{self.name} has no strategy '{name}'{whose}. {suggestion(name, known)}"
            )
        return known[name]

    def default(self, side: str = PLAYERS) -> Strategy:
        if side != PLAYERS:
            return self.strategy(getattr(self.published_settings, self.sides[side]), side)
        first = next((each.name for each in self.strategies if each.side == side), RANDOM)
        return self.strategy(self.default_strategy or first)

    @functools.cached_property
    def rules_class(self) -> type[Record]:
        return self.rules or packing.rules_class(self.settings)

    @functools.cached_property
    def view_class(self) -> type[Record]:
        """What the views of all this game's strategies begin with."""
        shown = {"state": link(self.state, "read"), "private": link(self.private, "read")}
        return record_class("View", shown | {"rules": link(self.rules_class, "constant")}, View)

    @functools.cached_property
    def measures_class(self) -> type[Record]:
        def kind(measure: Measure) -> Any:
            if isinstance(measure, Cells):
                return table(int, MOST_CELLS)
            return table(int) if measure.axis else int

        return record_class("Measures", {each.name: kind(each) for each in self.measures})

    @functools.cached_property
    def match_class(self) -> type[Match[Any, Any, Any]]:
        fields = {
            "state": link(self.state),
            "hidden": link(self.hidden),
            "private": table(self.private),
            "rules": link(self.rules_class, "constant"),
            "cache": link(self.cache),
            "measures": link(self.measures_class),
            "slots": slots_field(self.view_class),
            "decision_keys": row(int, len(self.decisions)),
        }
        return record_class("Match", fields, Match)
