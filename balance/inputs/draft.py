"""A scenario being changed. Nothing is judged as a whole until every change is in."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from balance.core.errors import InputError, suggestion
from balance.core.scenario import Scenario
from balance.core.settings import Settings
from balance.core.strategy import PLAYERS, Player
from balance.inputs.keys import Tree, child_of, side_of
from balance.inputs.names import KeyPath, join_key, listed, near_name, slug, split_key
from balance.inputs.problems import explain, place_of
from balance.inputs.shapes import Shape
from balance.inputs.strategies import players_of, read_players, with_parameter
from balance.inputs.values import means_none, plain, scalar, unpacked

Where = Callable[[KeyPath], str]
"""From a key as it was written to the place where it was: `my.toml, line 7`."""


class _Placed(InputError):
    """An error whose message already says where it is."""


def _nowhere(written: KeyPath) -> str:
    return ""


class Draft(Tree):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self.start = scenario
        self.seated = {side: players_of(scenario, side) for side in (PLAYERS, *self.game.sides)}
        self.places: dict[KeyPath, str] = {}
        self.added: dict[KeyPath, tuple[Shape, list[str], bool]] = {}
        """New entries of tables: the table's shape, its earlier keys, and if given as a whole."""
        self.touched = False

    def apply(self, changes: Iterable[tuple[Any, Any]], where: Where = _nowhere) -> None:
        """Lays changes, by dotted keys or nested, over what is there."""
        keyed = [(split_key(str(key)), value) for key, value in changes]
        for written, value in sorted(keyed, key=lambda change: self._turn(change[0])):
            try:
                if side := side_of(self.game, written[0]):
                    self._seat(side, written[1:], value)
                else:
                    self.touched = True
                    self._put((), self.shape, self.data, written, value, (), where)
            except InputError as error:
                raise InputError(str(self._placed(error, where(written)))) from None

    def _turn(self, written: KeyPath) -> int:
        """Cards come before their counts, and a strategy before its parameters."""
        if side_of(self.game, written[0]):
            return len(written)
        return 0 if self.has_deck and slug(written[0]) == "cards" else 1

    def _placed(self, error: ValueError, place: str) -> InputError:
        if isinstance(error, _Placed):
            return error
        return _Placed(f"{place}: {error}" if place else str(error))

    def _seat(self, side: str, parameter: KeyPath, value: Any) -> None:
        if parameter:
            players = with_parameter(self.game, self.seated[side], ".".join(parameter), value)
        elif isinstance(value, Mapping):
            for name, each in value.items():
                self._seat(side, (str(name),), each)
            return
        else:
            players = read_players(self.game, value, side, self.seated[side])
        self.seated[side] = players
        if side != PLAYERS:
            key, strategy = self.game.sides[side], players[0].strategy
            if len(players) > 1:
                raise InputError(f"{key} takes one strategy, not {len(players)}")
            built_in = self.game.strategies_of(side).get(strategy.name) is strategy
            self.data[key] = (strategy if built_in else self.game.default(side)).name
            self.touched = True

    def _put(
        self, path: KeyPath, shape: Shape, held: Any, words: KeyPath, value: Any,
        written: KeyPath, where: Where,
    ) -> None:  # fmt: skip
        """Sets what `words` lead to from `held`, which is the table or list at `path`."""
        word, rest, written = words[0], words[1:], (*written, words[0])
        try:
            part = self.step(path, shape, held, word)
            inner, path = shape.child(part), (*path, part)
            removable = shape.entry is not None or shape.anything
            value = value if rest else plain(value)
            if not rest:
                self.places[path] = where(written)
            if not rest and means_none(value, inner) and removable:
                if part not in held and not self.is_expected(shape, part):
                    raise self.unknown(path[:-1], word, list(held))
                held.pop(part, None)
                return
            if shape.entry and part not in held:
                earlier = [key for key in held if (*path[:-1], key) not in self.added]
                self.added[path] = (shape, earlier, not rest)
                self.places.setdefault(path, where((*written, *rest)))
            present = child_of(held, part)
            if rest:
                present = self._opened(present, inner)
                self._put(path, inner, present, rest, value, written, where)
            else:
                present = self._laid(path, inner, present, value, written, where)
            held[int(part) - 1 if isinstance(held, list) else part] = present
        except InputError as error:
            raise self._placed(error, where((*written, *rest))) from None

    def _opened(self, present: Any, shape: Shape) -> Any:
        if isinstance(present, dict | list):
            return present
        return [] if shape.item and not shape.is_table else {}

    def _laid(
        self, path: KeyPath, shape: Shape, present: Any, value: Any, written: KeyPath, where: Where
    ) -> Any:
        """A table is merged into the present one. Anything else takes its place."""
        if shape.optional and means_none(value, shape):
            return None
        if isinstance(value, str):
            value = unpacked(value, shape)
        if isinstance(value, Mapping) and (shape.is_table or shape.anything or shape.item):
            present = self._opened(present, shape)
            for key, each in value.items():
                words = (str(key),) if shape.entry else split_key(str(key))
                if shape.entry and words[0] not in present and split_key(words[0])[0] in present:
                    words = split_key(words[0])
                self._put(path, shape, present, words, each, written, where)
            return present
        if isinstance(value, list) and shape.item:
            items: list[Any] = [None] * len(value)
            for number, item in enumerate(value, 1):
                self._put(path, shape, items, (str(number),), item, written, where)
            return items
        try:
            return scalar(value, shape)
        except ValueError as error:
            raise InputError(f"{join_key(path)} {error}") from None

    def finish(self) -> Scenario:
        for path, (shape, earlier, whole) in self.added.items():
            self._check_new(path, shape, earlier, whole)
        settings = self.start.settings
        if self.touched:
            settings = validated(self.game.settings, self.data, self.places)
        sides = {
            side: player
            for side, (player, *_) in self.seated.items()
            if side != PLAYERS
            and player != Player(self.game.strategy(self.data[self.game.sides[side]], side))
        }
        return replace(self.start, settings=settings, players=self.seated[PLAYERS], sides=sides)

    def _check_new(self, path: KeyPath, shape: Shape, earlier: list[str], whole: bool) -> None:
        """Tells a new entry, such as a monster, from a slip in an old one's name."""
        entry: Any = self.data
        for part in path:
            entry = child_of(entry, part)
        is_card = self.has_deck and path[:-1] == ("cards",)
        if entry is None or not earlier or (self.is_expected(shape, path[-1]) and not is_card):
            return
        fields = shape.child(path[-1]).fields if isinstance(entry, dict) else {}
        required = [name for name, each in fields.items() if each.required]
        missing = [name for name in required if name not in entry]
        deliberate = bool(required) or (isinstance(entry, dict) and "name" in entry)
        if deliberate and not missing:
            return
        if not missing and whole and not near_name(path[-1], earlier):
            return
        needs = missing or ["name"] * ("name" in fields)
        how = f" A new one needs: {listed(needs)}." if needs else ""
        message = f"{join_key(path[:-1])} has no '{path[-1]}'. {suggestion(path[-1], earlier)}{how}"
        raise InputError(str(self._placed(InputError(message), place_of(path, self.places))))


def validated(model: type[Settings], data: Any, places: Mapping[KeyPath, str]) -> Settings:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise explain(error, Shape(model=model), data, places) from None
