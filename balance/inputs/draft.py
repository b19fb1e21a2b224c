"""A scenario being changed. Nothing is judged as a whole until every change is in."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import ValidationError

from balance.core.settings import Settings
from balance.core.strategy import PLAYERS, Player
from balance.engine.scenario import Scenario
from balance.errors import InputError, plural, suggestion
from balance.inputs.keys import Tree, child_of, side_of
from balance.inputs.names import KeyPath, join_key, listed, near_name, slug, split_key
from balance.inputs.problems import explain, place_of
from balance.inputs.shapes import Shape
from balance.inputs.strategies import (
    STRATEGY,
    Opener,
    label_of,
    names_seat,
    players_of,
    read_players,
    run_file,
    seat_named,
    with_parameter,
    with_seat,
)
from balance.inputs.values import as_declared, means_none, plain, scalar, unpacked, without_quotes

Where = Callable[[KeyPath], str]
"""From a key as a file has it to its place there: `my.toml, line 7`."""


class _Spot(NamedTuple):
    """One setting, table or list."""

    path: KeyPath
    shape: Shape
    written: KeyPath
    """Its key as the user spelt it."""


class _NewEntry(NamedTuple):
    table: Shape
    earlier: list[str]
    """The table's keys before any were added."""
    whole: bool
    """Whether it was given as a value, rather than named on the way to one."""


class Draft(Tree):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self.start = scenario
        self.seated = {side: players_of(scenario, side) for side in (PLAYERS, *self.game.sides)}
        self.places: dict[KeyPath, str] = {}
        """Where each changed setting was given; empty for one that was typed."""
        self._seats_taken = len(scenario.players)
        """The size of the table for which each seat was given its own strategy, or 1."""
        self._added: dict[KeyPath, _NewEntry] = {}
        self._where: Where | None = None
        self._at: KeyPath = ()
        self._given: dict[KeyPath, KeyPath] = {}

    def apply(
        self,
        changes: Iterable[tuple[Any, Any]],
        where: Where | None = None,
        opener: Opener = run_file,
    ) -> None:
        """Lays changes, by dotted keys or nested, over what is there. `where` is for a file's."""
        self._where, self._given = where, {}
        keyed = [(split_key(str(key)), value) for key, value in changes]
        for words, value in sorted(keyed, key=lambda change: self._turn(change[0])):
            self._at = words
            try:
                if side := side_of(self.game, words[0]):
                    self._seat(side, words[1:], value, opener)
                else:
                    if not where:
                        self._refuse_plus(words, value)
                    value = value if where else without_quotes(value)
                    self._put(_Spot((), self.shape, ()), self.data, words, value)
            except InputError as error:
                raise _placed(str(error), self._place()) from None

    def _refuse_plus(self, words: KeyPath, value: Any) -> None:
        """`deck.zombie=+2` is meant as two more. Only a figure that may be negative has a sign."""
        if isinstance(value, str) and re.fullmatch(r"\s*\+[\d.]+\s*", value):
            path, shape, held = self.find(join_key(words))
            if shape.is_number and (shape.low is None or shape.low >= 0):
                now = "" if held is None else f", which is now {held}"
                raise InputError(f"{join_key(path)}={value}: give the new value itself{now}")

    def _place(self) -> str:
        return self._where(self._at) if self._where else ""

    def _turn(self, words: KeyPath) -> int:
        """Cards come before their counts, and the size of the table before its seats.

        A strategy comes before its parameters, and what is for every seat before what is for one.
        """
        if side_of(self.game, words[0]):
            is_for_one = len(words) > 1 and names_seat(words[1])
            return 2 * len(words) + (not is_for_one)
        return 0 if self.has_deck and slug(words[0]) == "cards" else 1

    def _seat(self, side: str, parameter: KeyPath, value: Any, opener: Opener) -> None:
        if side == PLAYERS and parameter and names_seat(parameter[0]):
            self._one_seat(parameter[0], parameter[1:], value, opener)
            return
        if parameter:
            players = with_parameter(self.game, self.seated[side], ".".join(parameter), value)
        elif isinstance(value, Mapping):
            for name, each in value.items():
                self._seat(side, (str(name),), each, opener)
            return
        else:
            players = read_players(self.game, value, side, self.seated[side], opener)
        self.seated[side] = players
        if side != PLAYERS:
            key, strategy = self.game.sides[side], players[0].strategy
            if len(players) > 1:
                raise InputError(f"{key} takes one strategy, not {len(players)}")
            built_in = self.game.strategies_of(side).get(strategy.name) is strategy
            self.data[key] = (strategy if built_in else self.game.default(side)).name
            self.places[key,] = self._place()

    def _one_seat(self, number: str, parameter: KeyPath, value: Any, opener: Opener) -> None:
        if isinstance(value, Mapping) and not parameter:
            for name, each in value.items():
                self._one_seat(number, (str(name),), each, opener)
            return
        players, settings = self.seated[PLAYERS], self._settings()
        self._check_table(settings)
        seats = settings.seat_count()
        seat = seat_named(number, seats)
        if parameter:
            present = players[seat % len(players)]
            own = with_parameter(self.game, (present,), ".".join(parameter), value)
        else:
            own = read_players(self.game, value, PLAYERS, players, opener)
        if len(own) > 1:
            raise InputError(f"{STRATEGY}.{number} takes one strategy, not {len(own)}")
        self.seated[PLAYERS] = with_seat(players, seats, seat, own[0])
        self._seats_taken = seats

    def _settings(self) -> Settings:
        if not self.places:
            return self.settings
        return validated(self.game.settings, self.data, self.places)

    def _check_table(self, settings: Settings) -> None:
        players, seats = self.seated[PLAYERS], settings.seat_count()
        if len(players) in (1, seats):
            return
        advice = "give one for all, or one for each"
        if len(players) == self._seats_taken:
            advice = (
                f"the seats were given {label_of(players)} before the number of players changed. "
                f"Give one for all, or give {STRATEGY}.N in the same --variant or --vary that "
                "is played at each size"
            )
        raise InputError(f"{len(players)} strategies for {plural(seats, 'seat')}: {advice}")

    def _put(self, outer: _Spot, held: Any, words: KeyPath, value: Any) -> None:
        """Sets what `words` lead to from `held`, which is the table or list at `outer`."""
        word, rest = words[0], words[1:]
        self._at = (*outer.written, *words)
        part = self.step(outer.path, outer.shape, held, word)
        spot = _Spot((*outer.path, part), outer.shape.child(part), (*outer.written, word))
        if not rest:
            value = plain(value)
            self._record(spot)
            if means_none(value, spot.shape) and self._removed(outer, held, spot):
                return
        if outer.shape.entry and part not in held:
            earlier = [key for key in held if (*outer.path, key) not in self._added]
            self._added[spot.path] = _NewEntry(outer.shape, earlier, whole=not rest)
            self.places.setdefault(spot.path, self._place())
        present = child_of(held, part)
        if rest:
            present = self._opened(spot, present)
            self._put(spot, present, rest, value)
        else:
            present = self._laid(spot, present, value)
        held[int(part) - 1 if isinstance(held, list) else part] = present

    def _record(self, spot: _Spot) -> None:
        first = self._given.setdefault(spot.path, spot.written)
        if self._where and first != spot.written:
            raise InputError(f"'{join_key(spot.written)}' repeats '{join_key(first)}'. Keep one.")
        self.places[spot.path] = self._place()

    def _removed(self, outer: _Spot, held: Any, spot: _Spot) -> bool:
        """Takes out a table's entry, or a figure of an entry, which returns to its default."""
        part, shape = spot.path[-1], spot.shape
        if outer.shape.entry and part not in held and not self.is_expected(outer.shape, part):
            raise self.unknown(outer.path, part, list(held))
        kept = shape.required or shape.optional or str in shape.scalars or len(spot.path) < 3
        if isinstance(held, list) or (outer.shape.model and kept):
            return False
        held.pop(part, None)
        return True

    def _opened(self, spot: _Spot, present: Any) -> Any:
        if isinstance(present, dict | list):
            return present
        if spot.shape.item and not spot.shape.is_table:
            return self.in_force(spot.path, None) or []
        return {}

    def _laid(self, spot: _Spot, present: Any, value: Any) -> Any:
        """A table is merged into the present one. Anything else takes its place."""
        shape = spot.shape
        if shape.optional and means_none(value, shape):
            return None
        if isinstance(value, str):
            value = unpacked(value, shape)
        if isinstance(value, list) and shape.entry and present and all(map(str.isdecimal, present)):
            present, value = {}, dict(enumerate(value, 1))
        if isinstance(value, Mapping) and (shape.is_table or shape.anything or shape.item):
            present = self._opened(spot, present)
            for given, each in value.items():
                key = str(plain(given))
                words = split_key(key)
                if shape.entry and (key in present or words[0] not in present):
                    words = (key,)
                self._put(spot, present, words, each)
            return present
        if isinstance(value, list) and shape.item:
            items: list[Any] = [None] * len(value)
            for number, item in enumerate(value, 1):
                self._put(spot, items, (str(number),), item)
            return items
        try:
            return scalar(value, shape)
        except ValueError as error:
            raise InputError(f"{join_key(spot.path)} {error}") from None

    def finish(self) -> Scenario:
        for path, new in self._added.items():
            self._check_new(path, new)
        settings = self._settings()
        self._check_table(settings)
        sides = {
            side: self.seated[side][0]
            for side, key in self.game.sides.items()
            if self.seated[side][0] != Player(self.game.strategy(self.data[key], side))
        }
        return replace(self.start, settings=settings, players=self.seated[PLAYERS], sides=sides)

    def _check_new(self, path: KeyPath, new: _NewEntry) -> None:
        """Tells a new entry, such as a monster, from a slip in an old one's name."""
        entry: Any = self.data
        for part in path:
            entry = child_of(entry, part)
        table, key = path[:-1], path[-1]
        is_card = self.has_deck and table == ("cards",)
        if entry is None or not new.earlier:
            return
        fields = new.table.child(key).fields if isinstance(entry, dict) else {}
        required = [name for name, each in fields.items() if each.required]
        needs = [name for name in required or fields.keys() & {"name"} if name not in entry]
        near = near_name(key, new.earlier)
        expected = self.is_expected(new.table, key) and not is_card
        if required or (fields and (fields.keys() <= entry.keys() or "name" in entry)):
            meant = not needs
        else:
            unmistakable = not near or (*table, near) in self.places
            meant = expected or ((new.whole or not needs) and unmistakable)
        if not meant:
            how = (
                f"A new one needs: {listed(needs)}." if needs else f"To add it, give '{near}' too."
            )
            message = f"{join_key(table)} has no '{key}'. {suggestion(key, new.earlier)} {how}"
            raise _placed(message, place_of(path, self.places))


def _placed(message: str, place: str) -> InputError:
    return InputError(f"{place}: {message}" if place else message)


def validated(model: type[Settings], data: Any, places: Mapping[KeyPath, str]) -> Settings:
    try:
        return model.model_validate(as_declared(data, Shape(model=model)))
    except ValidationError as error:
        raise explain(error, Shape(model=model), data, places) from None
