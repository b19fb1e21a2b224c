"""A table of the settings, seen as a sheet sees it: a row for each entry, a column a figure."""

import copy
import dataclasses
import re
from collections.abc import Iterator
from typing import Any

from balance.errors import InputError, suggestion
from balance.inputs.keys import Tree, child_of, entry_named, table_paths
from balance.inputs.names import KeyPath, join_key, listed, near_name, singular, split_key
from balance.inputs.shapes import Shape
from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_number, number_in
from balance.inputs.sheets.columns import count_heading
from balance.inputs.sheets.listing import LONGEST_NAME
from balance.inputs.sheets.vocabulary import heading_word
from balance.inputs.values import defaults_of

Figures = dict[str, Any]

VALUE = "value"
"""The one figure of an entry that is no section."""
DECK_PATHS = (("cards",), ("deck",))

_NUMBERED = re.compile(r"((?:[^\W\d]|[ #№.]){0,20}?)(\d{1,6})(\.|st|nd|rd|th)?")


class Table:
    """It reads and changes `tree`. A figure within a section of an entry has a dotted name."""

    def __init__(self, tree: Tree, path: KeyPath, shape: Shape) -> None:
        self.tree, self.path, self.shape = tree, path, shape
        self.key, self.noun = join_key(path), singular(path[-1]).replace("_", " ")
        self.titles = tuple(map(heading_word, (self.key, path[-1], self.noun)))
        """What a tab, a file or a column that is named after it may be called."""
        self.is_list, self.entry = shape.entry is None, shape.child("")
        figures = list(_figures_in((), self.entry, list(self.entries.values())))
        self._places = {".".join(place) or VALUE: place for place, _ in figures}
        self.fields = {".".join(place) or VALUE: held for place, held in figures}
        self.is_plain = () in self._places.values()
        """Whether each entry is one value."""
        self.has_names = "name" in self.fields and str in self.fields["name"].scalars
        self.defaults = self._flat(self._blank())
        has_numbers = shape.entry_key is not None and shape.entry_key.scalars == {int}
        has_numbers |= bool(self.entries) and all(map(str.isdecimal, self.entries))
        self.is_numbered = self.is_list or has_numbers

    @property
    def entries(self) -> dict[str, Any]:
        held = _at(self.tree.data, self.path) or {}
        return {str(n): each for n, each in enumerate(held, 1)} if isinstance(held, list) else held

    def figures(self, key: str) -> Figures:
        """Those of an entry; or, for one that is not there, of a new one."""
        return self.defaults | self._flat(self.entries.get(key))

    def _flat(self, entry: Any) -> Figures:
        found = {figure: _at(entry, place) for figure, place in self._places.items()}
        optional = {name for name in found if entry is not None and self.fields[name].optional}
        return {name: each for name, each in found.items() if each is not None or name in optional}

    def _blank(self) -> Any:
        return None if self.is_plain else _defaults_within(self.entry)

    @property
    def required(self) -> list[str]:
        """The figures that a new entry must be given."""
        needed = (name for name, shape in self.fields.items() if shape.required or self.is_plain)
        return [name for name in needed if name not in self.defaults]

    def known(self, name: str) -> str | None:
        """The entry that goes by `name`. One that several do is refused."""
        if not name or len(name) > LONGEST_NAME:
            return None
        entries, number = self.entries, self.number_of(name)
        return number if number in entries else entry_named(name, entries)

    def number_of(self, name: str) -> str | None:
        """That in `3` or `Level 3`, if the entries go by number. `Goblin 2` may be a name."""
        if not self.is_numbered:
            return None
        if is_number(name):
            return str(int(number_in(name))) if number_in(name).is_integer() else None
        found = _NUMBERED.fullmatch(name)
        if not found or (self.has_names and heading_word(found[1]) not in self.titles):
            return None
        return str(int(found[2]))

    def covers(self, key: str) -> bool:
        """Whether a dotted key is of something in it."""
        return split_key(key)[: len(self.path)] == self.path

    def add(self, key: str) -> None:
        held = self._opened()
        if isinstance(held, list):
            held.append(self._blank())
        else:
            held[key] = self._blank()

    def put(self, key: str, figure: str, value: Any) -> KeyPath:
        """Returns the path of the setting that it changed."""
        path = (*self.path, key, *self._places[figure])
        _put(self.tree.data, path, value)
        return path

    def become(self, other: "Table") -> None:
        _put(self.tree.data, self.path, copy.deepcopy(_at(other.tree.data, self.path)))

    def _opened(self) -> Any:
        if _at(self.tree.data, self.path) is None:
            _put(self.tree.data, self.path, [] if self.is_list else {})
        return _at(self.tree.data, self.path)


class CardTable(Table):
    """`cards` and `deck` together, since a sheet of cards has their counts beside their figures."""

    def __init__(self, tree: Tree, path: KeyPath, shape: Shape) -> None:
        super().__init__(tree, ("cards",), tree.shape.child("cards"))
        self.titles += words.DECKS
        self.count = count_heading(self.fields)
        headings = (*words.COUNTS, *words.OTHER_COUNTS, *words.PERHAPS_COUNTS, VALUE)
        count = dataclasses.replace(tree.shape.child("deck").child(""), headings=headings)
        self.fields = {self.count: count} | self.fields
        self.defaults[self.count] = 0

    def figures(self, key: str) -> Figures:
        return super().figures(key) | {self.count: self.tree.data["deck"].get(key, 0)}

    def covers(self, key: str) -> bool:
        return split_key(key)[:1] in DECK_PATHS

    def put(self, key: str, figure: str, value: Any) -> KeyPath:
        if figure != self.count:
            return super().put(key, figure, value)
        self.tree.data["deck"][key] = value
        return "deck", key

    def become(self, other: Table) -> None:
        super().become(other)
        self.tree.data["deck"] = dict(other.tree.data["deck"])


def tables_of(tree: Tree) -> list[Table]:
    paths = [path for path in table_paths(tree.shape) if not (tree.has_deck and path == ("deck",))]
    return [table_named(tree, join_key(path)) for path in paths]


def table_named(tree: Tree, key: str) -> Table:
    if table := table_if_any(tree, key):
        return table
    keys = list(map(join_key, table_paths(tree.shape)))
    if not keys:
        raise InputError(f"{tree.game.name} has no table in its settings, so none called '{key}'")
    hint = f"{suggestion(key, keys)} " if near_name(key, keys) else ""
    raise InputError(f"{tree.game.name} has no table '{key}'. {hint}Its tables: {listed(keys)}.")


def table_if_any(tree: Tree, key: str) -> Table | None:
    """A list of plain values is one too, but only for whoever asks for it by its key."""
    try:
        path, shape, _ = tree.find(key)
    except InputError:
        return None
    if tree.has_deck and path in DECK_PATHS:
        return CardTable(tree, path, shape)
    return Table(tree, path, shape) if shape.entry or shape.item else None


def _figures_in(place: KeyPath, shape: Shape, held: list[Any]) -> Iterator[tuple[KeyPath, Shape]]:
    """A table of tables has a figure for each key that the inner ones have."""
    inner = shape.fields if not (place and shape.optional) else {}
    if shape.entry and not place:
        inner = {key: shape.entry for each in held for key in each or ()}
    if not inner:
        yield place, shape
    for name, each in inner.items():
        yield from _figures_in((*place, name), each, [])


def _defaults_within(shape: Shape) -> dict[str, Any]:
    sections = {n: each for n, each in shape.fields.items() if each.model and each.required}
    return {name: _defaults_within(each) for name, each in sections.items()} | defaults_of(shape)


def _at(data: Any, path: KeyPath) -> Any:
    for part in path:
        data = child_of(data, part)
    return data


def _put(data: Any, path: KeyPath, value: Any) -> None:
    for part in path[:-1]:
        if child_of(data, part) is None:
            _put(data, (part,), {})
        data = child_of(data, part)
    data[int(path[-1]) - 1 if isinstance(data, list) else path[-1]] = value
