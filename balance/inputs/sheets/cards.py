"""What a sheet's rows mean: which card each is, and what it says of that card."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from balance.core.game import Game
from balance.core.settings import Card, DeckSettings
from balance.errors import InputError, suggestion
from balance.files import StrPath
from balance.inputs.keys import entry_named, names_of
from balance.inputs.names import listed, near_name, same_name, slug, tidy
from balance.inputs.problems import explain
from balance.inputs.shapes import Shape
from balance.inputs.sheets.cells import is_blank, is_number, read_figure
from balance.inputs.sheets.columns import ChosenColumns
from balance.inputs.sheets.listing import (
    LONGEST_NAME,
    CardRow,
    Listing,
    read_listing,
    refuse_possible_counts,
)
from balance.inputs.values import as_declared, plain, shown

CardData = dict[str, Any]


@dataclass
class Listed:
    """One card of a sheet, with all its rows."""

    card: CardData
    entries: list[CardRow] = field(default_factory=list)

    @property
    def count(self) -> int:
        return sum(entry.count for entry in self.entries)


def card_shape(game: Game) -> Shape:
    if not issubclass(game.settings, DeckSettings):
        raise InputError(
            f"{game.name} has no deck, so its settings go in a rules file (.toml), not a sheet"
        )
    shape = Shape(model=game.settings).child("cards").entry
    if shape is None or shape.model is None:
        raise InputError(f"{game.name} must declare its cards, as in `cards: dict[str, MyCard]`")
    return shape


def figures_of(card: Mapping[str, Any]) -> CardData:
    """What decides how a card plays."""
    return {name: value for name, value in card.items() if name not in ("name", "aliases")}


class CardSheet:
    """A sheet, read against the cards that the game has so far.

    Given a class of cards for `game`, it is the game's own sheet, in which any row is a card.
    """

    def __init__(
        self,
        path: StrPath,
        game: Game | type[Card],
        cards: Mapping[str, CardData],
        chosen: ChosenColumns | None = None,
    ) -> None:
        self.chosen = chosen or ChosenColumns()
        self.is_own, self.before = not isinstance(game, Game), cards
        self.shape = card_shape(game) if isinstance(game, Game) else Shape(model=game)
        self.known = functools.cache(self._known)
        self._spellings = {slug(name) for key in cards for name in (key, *names_of(cards[key]))}
        fields = [name for name in self.shape.fields if name != "name"]
        self.listing: Listing = read_listing(path, fields, self.known)
        self.grid, self.columns = self.listing.sheet.grid, self.listing.sheet.columns
        refuse_possible_counts(self.listing)
        self._refuse_slips()
        by_card: dict[str, list[CardRow]] = {}
        for entry in self.listing.entries:
            by_card.setdefault(self.known(entry.name) or slug(entry.name), []).append(entry)
        self.cards = {key: Listed(self._card(key, rows), rows) for key, rows in by_card.items()}

    def _known(self, name: str) -> str | None:
        if not name or len(name) > LONGEST_NAME or slug(name) not in self._spellings:
            return None
        return entry_named(name, self.before)

    def _names(self) -> list[str]:
        """Each card's id, unless it is only its name over again, then its names."""
        names = {slug(n): n for key, card in self.before.items() for n in (key, *names_of(card))}
        return list(names.values())

    def _refuse_slips(self) -> None:
        """Refuses a column or a row that would be passed over for being misspelt."""
        columns, unused = self.columns, self.shape.fields.keys() - self.columns.figures.keys()
        if "count" in columns.figures and not columns.counts:
            raise self.grid.refusal(
                columns.header,
                f"column {columns.title(columns.figures['count'])} could be the number of copies, "
                "or the card's own field 'count'. Give the number of copies in a column 'copies'.",
            )
        for column in columns.ignored:
            near = near_name(columns.header[column], unused)
            cells = [entry.row[column] for entry in self.listing.entries if entry.row[column]]
            if near and self.shape.fields[near].is_number and cells and all(map(is_number, cells)):
                raise self.grid.refusal(
                    columns.header,
                    f"column {columns.title(column)} would be ignored. Did you mean '{near}'? "
                    "If not, give it a name less like that.",
                )
        for row in self.listing.asides:
            name = row[columns.card]
            near = near_name(name, self._names()) if name and not name.startswith("#") else None
            if near and not any(
                self.known(e.name) == self.known(near) for e in self.listing.entries
            ):
                raise self.grid.refusal(row, f"'{name}' has no count. Did you mean '{near}'?")

    def _card(self, key: str, entries: list[CardRow]) -> CardData:
        """The card that its rows describe. They must agree."""
        said = [(entry, self._given(entry, key)) for entry in entries]
        if key not in self.before:
            # Further copies of a new card need not describe it again.
            said = [each for each in said if figures_of(each[1])] or said[:1]
        (first, card), *others = [(entry, self._laid(key, entry, given)) for entry, given in said]
        for entry, other in others:
            names = ["name"] if slug(card["name"]) != slug(other["name"]) else []
            names += [n for n in figures_of(card | other) if card.get(n) != other.get(n)]
            if names:
                raise self.grid.refusal(
                    entry.row,
                    f"'{entry.name}' has {names[0]} {shown(other.get(names[0]))} here, and "
                    f"{shown(card.get(names[0]))} on {first.row.place}. Make the rows agree, or "
                    "give one a name of its own.",
                )
        return card

    def _given(self, entry: CardRow, key: str) -> CardData:
        given: CardData = {}
        name = tidy(entry.row[self.columns.name])
        if name and not same_name(
            name, [key, *names_of(self.before[key])] if key in self.before else []
        ):
            given["name"] = name
        for figure, column in self.columns.figures.items():
            shape, cell = self.shape.fields[figure], entry.row[column]
            try:
                if cell and (not is_blank(cell) or cell in shape.words or str in shape.scalars):
                    given[figure] = read_figure(cell, shape)
            except ValueError as error:
                raise self.grid.refusal(entry.row, f"{figure} of '{entry.name}' {error}") from None
        return given

    def _laid(self, key: str, entry: CardRow, given: CardData) -> CardData:
        """The card that one row makes. A blank cell leaves a figure as it is."""
        required = [name for name, shape in self.shape.fields.items() if shape.required]
        old = self.before.get(key)
        if old is None:
            given = {"name": entry.name} | given
            missing = [name for name in required if name not in given]
            if self.is_own and missing:
                cause = f"'{entry.name}' has no {missing[0]}. Fill in a column '{missing[0]}'."
                raise self.grid.refusal(entry.row, cause)
            if missing or not (self.is_own or figures_of(given)):
                raise self._unknown(entry, missing)
            return self._checked(entry, given)
        try:
            return self._checked(entry, old | given)
        except InputError:
            # A card that has become another kind sheds the figures of the kind that it was.
            if all(given.get(name, old.get(name)) == old.get(name) for name in required):
                raise
            kept = {name: old[name] for name in ("name", "aliases", *required) if name in old}
            return self._checked(entry, kept | given)

    def _checked(self, entry: CardRow, card: CardData) -> CardData:
        assert self.shape.model
        try:
            return plain(self.shape.model.model_validate(as_declared(card, self.shape)))
        except ValidationError as error:
            cause = explain(error, self.shape, card, {})
            raise self.grid.refusal(entry.row, f"'{entry.name}': {cause}") from None

    def _unknown(self, entry: CardRow, missing: list[str]) -> InputError:
        hint = suggestion(entry.name, self._names())
        if not hint.startswith("Did"):
            hint = suggestion(
                entry.name, [card.get("name") or key for key, card in self.before.items()]
            )
        if missing:
            needs = f"a column {listed(map(repr, missing))}"
            if words := self.shape.fields[missing[0]].words:
                needs += f" ({listed(map(str, words))})"
        else:
            needs = f"one of the columns {listed(figures_of(self.shape.fields))}"
        return self.grid.refusal(
            entry.row,
            f"there is no card '{entry.name}'. {hint} To define a new card, fill in {needs}.",
        )
