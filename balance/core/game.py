"""A game, as declared once by its author. Everything else in the package works from this."""

from __future__ import annotations

import functools
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, NoReturn

from balance.core import authored, card_names, naming, packing, reads, standing
from balance.core.decision import Decision, position_fields, problem_of_features, slots_field
from balance.core.drawing import Drawing
from balance.core.forms import SectionForm
from balance.core.frozen import frozen
from balance.core.goal import Goal
from balance.core.ids import aliases_of
from balance.core.match import Empty, Match, View
from balance.core.measures import MOST_CELLS, Axis, Cells, Measure, decimals_of
from balance.core.settings import DeckSettings, Settings
from balance.core.solution import Solution
from balance.core.strategy import PLAYERS, Param, Strategy, takes_arguments
from balance.errors import InputError, plural, suggestion
from balance.native.cards import InPlay, Naming
from balance.native.records import Record, link, record_class, table

RANDOM = "random"
_LONGEST_WORD = 40


class Event(NamedTuple):
    """One `tell` of a replayed game, with copies of the game's records at that moment."""

    name: str
    values: tuple[int, ...]
    state: Any
    hidden: Any
    private: Any


def _no_boards(settings: Any) -> Sequence[Drawing]:
    return ()


def _words(functions: Iterable[FunctionType]) -> list[str]:
    texts = authored.texts_in(functions)
    return sorted(text for text in texts if len(text) <= _LONGEST_WORD and "{" not in text)


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """Only `name`, `play` and `state` are needed."""

    name: str
    play: Callable[[Any], int | Sequence[int] | None]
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
    goal: str = ""
    """The measure that a player wants more of, in place of winning; `turns:low` for less.

    With one, `play` need return nothing.
    """
    scores: str | Sequence[str] = ()
    """The measure by seat that ranks the players, then any tie-breaks: `["points", "cards:low"]`.

    They decide the game if `play` returns nothing. A team has the sum of its seats'.
    """
    teams: Sequence[Sequence[int]] | Callable[[Any], Sequence[Sequence[int]]] = ()
    """The seats, from 0, of each team: `[(0, 2), (1, 3)]`. Or a function of the settings."""
    characters: str | Sequence[str] = ()
    """Who plays which: a `Category` by seat if they are dealt, or the settings that seat them."""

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
    give: Callable[[Any, int, Any], object] | None = None
    """`give(game, seat, card)` adds a card to a seat's own, free, just before the first turn.

    Only `impact`, or a strategy with `starts_with`, has it called.
    """
    features: Sequence[Callable[[Any], int]] = ()
    """Functions of a view, each giving a whole number that a learned player sees as well."""

    def __post_init__(self) -> None:
        self._check_types()
        for name in ("decisions", "strategies", "measures", "sides", "axes", "events", "features"):
            object.__setattr__(self, name, frozen(getattr(self, name)))
        if (self.rules is None) != (self.prepare is None):
            self._refuse("give `rules` and `prepare` together")
        for problem in (
            *naming.of_decisions(self.decisions, self.sides),
            *naming.of_strategies(self.strategies, self.sides),
            *naming.of_measures(self.measures, self.competitive),
        ):
            self._refuse(problem)
        for name in ("scores", "teams", "characters"):
            if getattr(self, name) and not self.competitive:
                self._refuse(f"`{name}` is for a game with competitive=True")
        for problem in standing.problems_of(self.scores, self.characters, self.measures):
            self._refuse(problem)
        self._check_code()

    def _check_code(self) -> None:
        """As far as it can be, so soon: a strategy's `Lineage` checks the whole of it."""
        if self.prepare or self.published:
            return
        try:
            published = self.settings.model_validate({})
        except Exception:  # reported, in a designer's words, when the settings are first used
            return
        functions = self._functions(self.strategies)
        form = packing.form_of(published, _words(functions))
        reads.check_reads(form, functions, self._records, self.decisions)

    @property
    def _records(self) -> list[type[Record]]:
        return [self.state, self.hidden, self.private, self.cache]

    @property
    def _features(self) -> list[Any]:
        """Its own, and its decisions' with their other helpers."""
        return [*self.features, *(one for each in self.decisions for one in each._helpers)]

    def _functions(self, strategies: Iterable[Strategy]) -> list[FunctionType]:
        """What users wrote of all that is played with these strategies."""
        declared: list[Any] = [self.play, *self._records, *(each.legal for each in self.decisions)]
        declared += [self.give, *self._features]
        for each in strategies:
            declared += [*each.decisions.values(), each.make_tables, each.memory]
        return authored.functions_from(declared)

    def _check_reads(self, strategy: Strategy) -> list[str]:
        """Refuses play with this strategy that would misread the rules; returns warnings."""
        functions = self._functions([strategy])
        warnings = list(naming.told_as_ours(functions))
        for decision in self.decisions:
            if (function := strategy.decisions.get(decision.name)) in functions:
                card_names.check_options(decision, function)
        if not self.prepare:
            records = [*self._records, strategy.memory or Empty]
            warnings += reads.check_reads(self._form, functions, records, self.decisions)
            if self._naming.has_kit:
                words = self._words_that_are_no_cards(strategy, records)
                titles = packing.names_of_cards(self.published_settings).values()
                card_names.check_spelling(functions, self._naming.names, titles, words)
        return warnings

    def _words_that_are_no_cards(self, strategy: Strategy, records: list[type[Record]]) -> set[str]:
        words = {name for each in self.decisions for name in each._offer.names}
        for param in strategy.params.values():
            if isinstance(param, Param) and isinstance(param.words, tuple):
                words.update(param.words)
        for record in (*records, packing.form_of(self.published_settings, ()).record):
            words |= card_names.words_in(record._layout)
        return words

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
        if not isinstance(self.goal, str):
            self._refuse('`goal` is the name of a measure, in quotes: "score", or "turns:low"')
        if not callable(self.play):
            self._refuse("`play` must be a function, with no ()")
        if self.give is not None and not takes_arguments(self.give, 3):
            self._refuse("`give` must be a function of the game, a seat and a card, with no ()")
        if problem := problem_of_features(self.features, "one view", 1):
            self._refuse(problem)
        has_seats = self.settings.seat_count is not Settings.seat_count
        if self.competitive and not (has_seats or "players" in self.settings.model_fields):
            self._refuse("a competitive game needs a setting called `players`")

    def _refuse(self, reason: str) -> NoReturn:
        raise InputError(f"game '{self.name}': {reason}")

    def __repr__(self) -> str:
        return f"<game {self.name}>"

    @property
    def full_title(self) -> str:
        return self.title or self.name

    @functools.cached_property
    def _scores(self) -> tuple[Goal, ...]:
        return tuple(map(Goal.read, standing.names_in(self.scores)))

    @functools.cached_property
    def _dealt_characters(self) -> str:
        """The measure that says who plays which, if one does."""
        names = standing.names_in(self.characters)
        return next((each.name for each in self.measures if each.name in names), "")

    def _parties(self, settings: Settings) -> tuple[standing.Party, ...]:
        teams = self.teams(settings) if callable(self.teams) else self.teams
        return standing.parties_of(self.name, teams, settings.seat_count())

    @functools.cached_property
    def published_settings(self) -> Settings:
        text = self.published.read_text(encoding="utf-8") if self.published else ""
        return self.settings.model_validate(tomllib.loads(text))

    def make_rules(self, settings: Settings) -> Record:
        return self._rules_for(settings, ())

    def _rules_for(self, settings: Settings, strategies: Iterable[Strategy]) -> Record:
        if self.prepare:
            return self.prepare(settings)

        @functools.cache
        def names() -> set[str]:
            functions = self._functions(strategies)
            return authored.names_in(functions) | authored.texts_in(functions)

        return packing.pack(self._form, self._in_place(settings), lambda name: name in names())

    def _in_place(self, settings: Settings) -> Settings:
        def is_named(card: str) -> bool:
            if self._naming.has_kit:
                return True
            return card in authored.texts_in(self._functions(self.strategies))

        if self.prepare:
            return settings
        return packing.in_place(settings, self.published_settings, is_named)

    @functools.cached_property
    def _form(self) -> SectionForm:
        return packing.form_of(self.published_settings, _words(self._functions(self.strategies)))

    @functools.cached_property
    def _naming(self) -> Naming:
        settings = self.published_settings
        if self.prepare or not isinstance(settings, DeckSettings):
            return Naming()
        has_kit = any(each._offer.among == "card" for each in self.decisions)
        has_kit |= any(card_names.is_of_kit(each._layout) for each in self._records)
        return Naming(tuple(settings.cards), has_kit, aliases_of(packing.names_of_cards(settings)))

    def _in_play(self, settings: Settings) -> InPlay:
        titles = list(settings.card_names().values()) if isinstance(settings, DeckSettings) else []
        return InPlay(self._naming, titles, len(titles), settings.seat_count())

    def axis(self, name: str, settings: Settings) -> Mapping[str, str]:
        """The id and label of each position on an axis."""
        if name in self.axes:
            if not callable(self.axes[name]):
                self._refuse(f"an axis is a function of the settings, as in {_an_axis(name)}")
            positions = self.axes[name](settings)
            if name == "seat" and self.competitive and len(positions) != settings.seat_count():
                self._refuse(
                    f"its axis 'seat' has {plural(len(positions), 'position')} for "
                    f"{plural(settings.seat_count(), 'seat')}. Wins are counted on that axis: if "
                    "yours means something else, give it another name"
                )
            return positions
        if name == "seat":
            return {str(seat): f"Seat {seat}" for seat in range(1, settings.seat_count() + 1)}
        if name == "card" and isinstance(settings, DeckSettings):
            return settings.card_names()
        built_in = ["seat", "card"] if isinstance(settings, DeckSettings) else ["seat"]
        hint = suggestion(name, [*built_in, *self.axes])
        raise InputError(
            f"game '{self.name}' has no axis '{name}'. {hint} To add it: {_an_axis(name)}"
        )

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
        return self.rules or self._form.record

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
            number = float if decimals_of(measure) else int
            return table(number) if measure.axis else number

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
            **position_fields(self.decisions),
        }
        return record_class("Match", fields, Match)


def _an_axis(name: str) -> str:
    return f'axes={{"{name}": lambda settings: {{"1": "First", "2": "Second"}}}}'
