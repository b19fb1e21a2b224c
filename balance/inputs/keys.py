"""Finding the setting that a dotted key means."""

import fnmatch
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from balance.core.game import Game
from balance.core.settings import DeckSettings
from balance.core.strategy import PLAYERS, Param, Player
from balance.engine.bases import lineage
from balance.engine.scenario import Scenario
from balance.errors import InputError, suggestion
from balance.inputs.differing import child_of
from balance.inputs.names import KeyPath, join_key, near_name, same_name, slug, split_key
from balance.inputs.shapes import Shape
from balance.inputs.strategies import STRATEGY, label_of, names_seat, players_of, seat_named
from balance.inputs.values import plain


def side_of(game: Game, word: str) -> str | None:
    """The side whose strategy the first part of a key chooses, if it does."""
    if slug(word) == STRATEGY and STRATEGY not in game.settings.model_fields:
        return PLAYERS
    return next((side for side, key in game.sides.items() if slug(key) == slug(word)), None)


def entry_named(word: str, entries: Mapping[str, Any]) -> str | None:
    """The id of the entry that `word` means: by its id, or else its name or an alias."""
    found = same_name(word, entries)
    if found is not None and word != found:
        # `-1` is the card of that very name, though it is also a spelling of the id `1`.
        namesakes = [key for key, entry in entries.items() if word in names_of(entry)]
        if len(namesakes) == 1 and same_name(word, names_of(entries[found])):
            return namesakes[0]
    if found is not None:
        return found
    matches = [key for key, entry in entries.items() if same_name(word, names_of(entry))]
    if len(matches) > 1:
        raise InputError(f"'{word}' could be {' or '.join(matches)}. Use one of those ids.")
    return matches[0] if matches else None


def names_of(entry: Any) -> list[str]:
    if not isinstance(entry, Mapping):
        return []
    names = [entry.get("name"), *(entry.get("aliases") or ())]
    return [name for name in names if name and isinstance(name, str)]


def table_paths(shape: Shape, path: KeyPath = ()) -> Iterator[KeyPath]:
    """Those of a section's tables and lists of sections, and of the ones in its own sections."""
    for name, each in shape.fields.items():
        if each.entry or (each.item and each.item.model):
            yield *path, name
        elif not each.optional:
            yield from table_paths(each, (*path, name))


class Tree:
    """A game's settings as nested plain data, and the way to each by its key."""

    def __init__(self, scenario: Scenario) -> None:
        self.game, self.settings = scenario.game, scenario.settings
        self.data: dict[str, Any] = plain(scenario.settings)
        self.shape = Shape(model=self.game.settings)
        self.has_deck = issubclass(self.game.settings, DeckSettings)

    def step(self, path: KeyPath, shape: Shape, held: Any, word: str) -> str:
        """The proper spelling of `word`, as a key within `held`. It may be of a new entry."""
        if shape.model:
            if (found := same_name(word, shape.fields)) is None:
                raise self.unknown(path, word, list(shape.fields))
            return found
        if isinstance(held, list) or (shape.item and not shape.entry):
            if not (word.isdecimal() and 1 <= int(word) <= len(held or ())):
                raise InputError(
                    f"no setting '{join_key((*path, word))}': {join_key(path)} is a list of "
                    f"{len(held or ())}, numbered from 1"
                )
            return str(int(word))
        if self.has_deck and len(path) == 2 and path[0] == "deck":
            raise InputError(
                f"no setting '{join_key((*path, word))}': {join_key(path)} is its copies. "
                f"Did you mean '{join_key(('cards', path[1], word))}'?"
            )
        if not (shape.entry or shape.anything):
            raise InputError(
                f"no setting '{join_key((*path, word))}': {join_key(path)} is a single value"
            )
        return self._entry(path, shape, held or {}, word)

    def _entry(self, path: KeyPath, shape: Shape, held: Mapping[str, Any], word: str) -> str:
        cards = self.data["cards"] if self.has_deck else {}
        entries = {**held, **cards} if path == ("deck",) else held
        if (found := entry_named(word, entries)) is not None:
            return found
        if shape.entry_key and shape.entry_key.words:
            words = [str(each) for each in shape.entry_key.words]
            if (member := same_name(word, shape.entry_key.members)) and word not in words:
                return str(shape.entry_key.members[member])
            if (found := same_name(word, words)) is None:
                raise self.unknown(path, word, words)
            return found
        if (found := entry_named(word, cards)) is not None:
            return found
        if not word or (self.has_deck and path == ("deck",)):
            raise self.unknown(path, word, list(cards if path == ("deck",) else held))
        return str(int(word)) if word.isdecimal() else word

    def unknown(self, path: KeyPath, word: str, known: list[str]) -> InputError:
        hint = suggestion(word, known)
        key = join_key((*path, word))
        if not path and self.has_deck and word in self.data["cards"]:
            hint = (
                f"Did you mean 'deck.{key}'? That is its copies; its figures are in 'cards.{key}'."
            )
            return InputError(f"{self.game.name} has no setting '{key}'. {hint}")
        if not near_name(word, known):
            elsewhere = [each for each, _ in self.leaves() if slug(each[-1]) == slug(word)]
            if elsewhere and len(elsewhere[0]) != len(path) + 1:
                hint = f"Did you mean '{join_key(elsewhere[0])}'?"
                return InputError(f"{self.game.name} has no setting '{key}'. {hint}")
        if hint.startswith("Did") and path:
            hint = hint.replace("'", f"'{join_key(path)}.", 1)
        return InputError(f"{self.game.name} has no setting '{key}'. {hint}")

    def find(self, key: str) -> tuple[KeyPath, Shape, Any]:
        """The proper path of an existing setting, its shape and its value."""
        path: KeyPath = ()
        shape, held = self.shape, self.data
        for word in split_key(key):
            held = self.in_force(path, held)
            part = self.step(path, shape, held, word)
            if shape.entry and part not in (held or {}):
                held = {part: self._unlisted(path, shape, held or {}, part)}
            path, shape, held = (*path, part), shape.child(part), child_of(held, part)
        return path, shape, held

    def in_force(self, path: KeyPath, value: Any) -> Any:
        """`value`; or for a setting left empty, what the game uses in its place."""
        effective = getattr(self.settings, "effective", None)
        return plain(effective(join_key(path))) if value is None and callable(effective) else value

    def _unlisted(self, path: KeyPath, shape: Shape, held: Mapping[str, Any], key: str) -> Any:
        """What a table would hold under a key that it lacks, if one setting could add that key."""
        entry = shape.child(key)
        if self.has_deck and path == ("deck",):
            return 0
        plain_section = entry.model is not None and "name" not in entry.fields
        free = plain_section and not near_name(key, held)
        needs_more = any(each.required for each in entry.fields.values())
        if needs_more or not (free or self.is_expected(shape, key)):
            raise self.unknown(path, key, list(held))
        return plain(entry.model.model_construct()) if entry.model else None

    def is_expected(self, shape: Shape, key: str) -> bool:
        """Whether a table's new key is plainly no slip: a number, a card or a listed word."""
        is_card = self.has_deck and key in self.data["cards"]
        return is_card or key.isdecimal() or bool(shape.entry_key and shape.entry_key.words)

    def leaves(self) -> Iterator[tuple[KeyPath, Shape]]:
        data = self.data
        if self.has_deck:
            data = data | {"deck": dict.fromkeys(data["cards"], 0)}
        return _leaves((), self.shape, data)


def _leaves(path: KeyPath, shape: Shape, held: Any) -> Iterator[tuple[KeyPath, Shape]]:
    if not isinstance(held, dict | list):
        yield path, shape
        return
    for part in held if isinstance(held, dict) else map(str, range(1, len(held) + 1)):
        yield from _leaves((*path, part), shape.child(part), child_of(held, part))


class _StrategyKey(NamedTuple):
    path: KeyPath
    players: tuple[Player, ...]
    """Those that it is about."""
    parameter: str = ""


def _strategy_key(scenario: Scenario, key: str) -> _StrategyKey | None:
    first, *rest = split_key(key)
    side = side_of(scenario.game, first)
    if side is None:
        return None
    path: KeyPath = (scenario.game.sides.get(side, STRATEGY),)
    players = players_of(scenario, side)
    if side == PLAYERS and rest and names_seat(rest[0]):
        seat = seat_named(rest.pop(0), scenario.settings.seat_count())
        path, players = (*path, str(seat + 1)), (scenario.player(side, seat),)
    if not rest:
        return _StrategyKey(path, players)
    known = {name: None for each in players for name in _params(scenario, each)}
    name = same_name(word := ".".join(rest), known)
    if name is None:
        raise InputError(
            f"strategy '{label_of(players)}' has no parameter '{word}'. {suggestion(word, known)}"
        )
    having = tuple(each for each in players if name in _params(scenario, each))
    return _StrategyKey((*path, name), having, name)


def _params(scenario: Scenario, player: Player) -> Mapping[str, Param]:
    return lineage(scenario.game, player.strategy).params


def canonical_key(scenario: Scenario, key: str) -> str:
    """`key` as results spell it: `Deck.First-aid kit` is `deck.first_aid_kit`."""
    return join_key((_strategy_key(scenario, key) or Tree(scenario).find(key))[0])


def value_of(scenario: Scenario, key: str) -> Any:
    """The value in force, which for a setting left empty may come from another."""
    if found := _strategy_key(scenario, key):
        _, players, name = found
        if not name:
            return label_of(players)
        return players[0].values.get(name, _params(scenario, players[0])[name].default)
    tree = Tree(scenario)
    path, _, value = tree.find(key)
    return tree.in_force(path, value)


def limits_of(scenario: Scenario, key: str) -> tuple[float | None, float | None]:
    """The least and the most that a setting may be, each None if it has no such limit."""
    if found := _strategy_key(scenario, key):
        param = _params(scenario, found.players[0]).get(found.parameter)
        if param is None or isinstance(param.default, bool | str):
            return None, None
        return (
            None if param.low == Param.low else param.low,
            None if param.high == Param.high else param.high,
        )
    shape = Tree(scenario).find(key)[1]
    if shape.is_number and not shape.scalars:
        return min(shape.words), max(shape.words)
    return shape.low, shape.high


def matching_keys(scenario: Scenario, pattern: str) -> list[str]:
    """The numeric settings that match `deck.*` or `monsters.*.attack`; `*` is one part of a key."""
    if "*" not in pattern and "?" not in pattern:
        return [canonical_key(scenario, pattern)]
    paths = [path for path, shape in Tree(scenario).leaves() if shape.is_number]
    parts = split_key(pattern)
    if side := side_of(scenario.game, parts[0]):
        paths += _numeric_parameters(scenario, side)
    if side == PLAYERS and len(parts) > 1 and names_seat(parts[1]):
        seat_named(parts[1], scenario.settings.seat_count())
    keys = [join_key(path) for path in dict.fromkeys(paths) if _matches(path, parts)]
    keys = [key for key in keys if value_of(scenario, key) is not None]
    if not keys:
        patterns = {join_key((*path[:-1], "*")): None for path in paths}
        raise InputError(
            f"no number in the settings matches '{pattern}'. {suggestion(pattern, patterns)}"
        )
    return keys


def _numeric_parameters(scenario: Scenario, side: str) -> Iterator[KeyPath]:
    """Of the whole side and, for the players, of each seat."""
    key = scenario.game.sides.get(side, STRATEGY)
    for seat in range(scenario.settings.seat_count() if side == PLAYERS else 1):
        for name, param in _params(scenario, scenario.player(side, seat)).items():
            if not isinstance(param.default, bool | str):
                yield key, name
                if side == PLAYERS:
                    yield key, str(seat + 1), name


def _matches(path: KeyPath, parts: KeyPath) -> bool:
    return len(path) == len(parts) and all(
        slug(word) == slug(part) or fnmatch.fnmatchcase(word.casefold(), part.casefold())
        for word, part in zip(path, parts, strict=True)
    )
