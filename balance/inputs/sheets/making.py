"""Makes cards of a sheet's rows, over those that the game has so far."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import ValidationError

from balance.errors import InputError, suggestion
from balance.inputs.keys import names_of
from balance.inputs.names import listed, same_name, slug
from balance.inputs.problems import explain
from balance.inputs.shapes import Shape
from balance.inputs.sheets.cells import is_none, is_placeholder, read_figure
from balance.inputs.sheets.field_names import DECK
from balance.inputs.sheets.figures import CardData, FigureReader, Said, figures_of
from balance.inputs.sheets.identity import Variant, new_ids, variants_of
from balance.inputs.sheets.matching import Matcher
from balance.inputs.sheets.rows import CardRow, Listing
from balance.inputs.sheets.sought import Sought
from balance.inputs.sheets.unused import guesses, would_be_ignored
from balance.inputs.values import as_declared, defaults_of, plain, shown


@dataclass
class Listed:
    """One card of a sheet, with all its rows."""

    card: CardData
    rows: list[Said] = field(default_factory=list)
    is_by_figures: bool = False
    """Whether its name does not say which card it is."""

    @property
    def entries(self) -> list[CardRow]:
        return [row.entry for row in self.rows]

    @property
    def count(self) -> int:
        return sum(entry.count for entry in self.entries)


def spellings_of(cards: Mapping[str, CardData]) -> list[str]:
    """Each card's id, unless it is only its name over again, then its names."""
    return list(
        {slug(n): n for key, card in cards.items() for n in (key, *names_of(card))}.values()
    )


class CardMaker:
    def __init__(
        self, listings: list[Listing], shape: Shape, before: Mapping[str, CardData], sought: Sought
    ) -> None:
        self.listings, self.shape, self.before, self.sought = listings, shape, before, sought
        self.entries = [entry for listing in listings for entry in listing.entries]
        self.reader = FigureReader(
            shape.fields, defaults_of(shape), before.values(), self.entries, sought.decks
        )
        figures = {name for listing in listings for name in listing.sheet.columns.figures}
        self._plain_names = {_signed(entry.name) for entry in self.entries}
        self.figures = figures | ({DECK} if self.reader.reads_groups else set())

    def cards(self, *, adding: bool = False) -> dict[str, Listed]:
        """When `adding`, a row that differs from its namesakes is no edit of one of them."""
        by_name: dict[str, list[Said]] = {}
        for said in self.reader.read(self.entries):
            by_name.setdefault(self._name_of(said.entry), []).append(said)
        keys: dict[Variant, str] = {}
        namesakes: dict[Variant, list[str]] = {}
        by_figures: set[Variant] = set()
        for name, rows in sorted(by_name.items(), reverse=True):
            theirs = [k for k in self._candidates(name, rows) if k == name or k not in by_name]
            theirs = [key for key in theirs if key not in keys.values()]
            variants = variants_of(name, rows, self.reader.defaults, apart=len(theirs) > 1)
            namesakes |= dict.fromkeys(variants, theirs)
            if name and len(variants) == 1 and len(theirs) <= 1:
                keys |= dict(zip(variants, theirs, strict=False))
                continue
            by_figures.update(variants)
            cards = {key: self.before[key] for key in theirs}
            matcher = Matcher(variants, cards, self.figures, self.reader.defaults)
            keys |= matcher.match(edited=not adding)
            if adding and len(variants) == 1 and name in theirs:
                keys.setdefault(variants[0], name)
        keys |= new_ids([each for each in namesakes if each not in keys], self.before)
        order = {entry: place for place, entry in enumerate(self.entries)}
        return {
            keys[each]: Listed(
                self._card(keys[each], each, namesakes[each]), each.rows, each in by_figures
            )
            for each in sorted(keys, key=lambda each: order[each.rows[0].entry])
        }

    def _name_of(self, entry: CardRow) -> str:
        """One for all the names of a card: its id, where that is plain."""
        known, signed = self.sought.known(entry.name), _signed(entry.name)
        if signed != slug(entry.name):
            if signed in self.before or slug(entry.name) in self._plain_names:
                return signed
        if len(known) == 1:
            return next(iter(known))
        return same_name(entry.name, sorted(known)) or slug(entry.name)

    def _candidates(self, name: str, rows: list[Said]) -> list[str]:
        columns = rows[0].entry.sheet.columns
        if not name:
            nameless = [key for key, card in self.before.items() if not card.get("name")]
            if columns.card is not None and self.before and not nameless:
                title = columns.title(columns.card)
                raise rows[0].entry.refusal(f"no card is named in column {title}")
            return list(self.before) if columns.card is None else nameless
        if columns.name is None:
            known = frozenset().union(*(self.sought.known(row.entry.name) for row in rows))
            return [key for key in self.before if key in known]
        # Beside a name, an id is one card's; or else the start of those of several.
        names = {slug(row.given.get("name", "")) for row in rows}
        return [
            key
            for key, card in self.before.items()
            if key == name or (key.startswith(f"{name}_") and slug(card["name"]) in names - {""})
        ]

    def _card(self, key: str, variant: Variant, namesakes: list[str]) -> CardData:
        """The card that its rows describe. They must agree."""
        said = [(row.entry, self._given(row, key)) for row in variant.rows]
        if not self.sought.has_cards:
            merged = {name: value for _, given in reversed(said) for name, value in given.items()}
            return self._new(said[0][0], merged)
        if key in self.before:
            made = [(entry, self._changed(key, entry, given)) for entry, given in said]
        else:
            # Further copies of a new card need not describe it again.
            said = [each for each in said if figures_of(each[1])] or said[:1]
            made = [
                (entry, self._new(entry, self._like(namesakes) | given)) for entry, given in said
            ]
        (first, card), *others = made
        for entry, other in others:
            names = [n for n in figures_of(card | other) if card.get(n) != other.get(n)]
            names = [n for n in names if not _is_reordered(card.get(n), other.get(n))]
            if names:
                raise entry.refusal(
                    f"{entry.label} has {names[0]} {shown(other.get(names[0]))} here, and "
                    f"{shown(card.get(names[0]))} on {first.row.place}. Fill in both cells, or "
                    "give one a name of its own.",
                )
        return card

    def _given(self, said: Said, key: str) -> CardData:
        old, given = self.before.get(key, {}), dict(said.given)
        for figure, cell in said.odd.items():
            # A word among numbers is a slip, unless the game was made with it there.
            is_as_made = figure in old and is_none(old[figure])
            if self.sought.has_cards and not (is_placeholder(cell) or is_as_made):
                try:
                    read_figure(cell, self.shape.fields[figure])
                except ValueError as error:
                    raise said.entry.refusal_of(figure, str(error)) from None
        if old and same_name(given.get("name", ""), [key, *names_of(old)]):
            del given["name"]
        if self.sought.has_cards and not old and given.keys() <= said.dashes:
            return {}
        return given

    def _like(self, namesakes: list[str]) -> CardData:
        """What a new card takes from the others of its name: all that the sheet does not say."""
        named = [self.before[key] for key in namesakes if self.before[key].get("name")]
        return {
            name: value
            for name, value in (figures_of(named[0]) if named else {}).items()
            if name not in self.figures or self.shape.fields[name].required
            if all(card.get(name) == value for card in named)
        }

    def _new(self, entry: CardRow, given: CardData) -> CardData:
        fields = self.shape.fields
        missing = [name for name in fields if fields[name].required and name not in given]
        missing = [name for name in missing if name != "name"]
        if missing and not (self.sought.has_cards and entry.name):
            raise entry.refusal(
                f"{entry.label} has no {missing[0]}. Fill in a column '{missing[0]}'."
            )
        if missing or (self.sought.has_cards and figures_of(fields) and not figures_of(given)):
            raise self._unknown(entry, missing)
        return self._checked(entry, {"name": entry.name} | given)

    def _changed(self, key: str, entry: CardRow, given: CardData) -> CardData:
        """A blank cell leaves a figure as it is."""
        old = self.before[key]
        required = [name for name, shape in self.shape.fields.items() if shape.required]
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
            raise entry.refusal(f"{entry.label}: {explain(error, self.shape, card, {})}") from None

    def _unknown(self, entry: CardRow, missing: list[str]) -> InputError:
        hint = suggestion(entry.name, spellings_of(self.before))
        if not hint.startswith("Did"):
            hint = suggestion(
                entry.name, [card.get("name") or key for key, card in self.before.items()]
            )
        if missing:
            needs = f"a column {listed(map(repr, missing))}"
            if words := self.shape.fields[missing[0]].words:
                needs += f" ({listed(map(str, words), 24)})"
        else:
            needs = f"one of the columns {listed(figures_of(self.shape.fields))}"
        listing = next(each for each in self.listings if each.sheet is entry.sheet)
        likely = guesses(listing, self.shape.fields, entry.sheet.columns.ignored)
        more = ""
        if any(each.figure in missing or not missing for each in likely):
            more = f" As it is, {would_be_ignored(entry.sheet.columns, likely, self.shape.fields)}"
        return entry.refusal(
            f"there is no card '{entry.name}'. {hint} To define a new card, fill in {needs}.{more}"
        )


def _signed(name: str) -> str:
    """The id of a card `-1` where there is a card `1` too."""
    return slug(re.sub(r"(?<!\w)[-−–](?=\d)", " minus ", name))


def _is_reordered(one: object, other: object) -> bool:
    if not (isinstance(one, list) and isinstance(other, list)):
        return False
    return sorted(map(repr, one)) == sorted(map(repr, other))
