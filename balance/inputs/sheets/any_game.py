"""The cards of a sheet for which there is no game yet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import create_model

from balance.core.dice import Dice
from balance.core.settings import Card
from balance.errors import plural
from balance.files import StrPath
from balance.inputs.names import listed, slug
from balance.inputs.shapes import Shape
from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_blank, is_number
from balance.inputs.sheets.columns import is_like_count, is_numeric, is_serial
from balance.inputs.sheets.field_names import DECK
from balance.inputs.sheets.fields import SheetField, field_of
from balance.inputs.sheets.layouts import check_layout
from balance.inputs.sheets.listing import read_listings
from balance.inputs.sheets.making import CardMaker
from balance.inputs.sheets.remarks import by_tab, name_of, notes_on_cards
from balance.inputs.sheets.rows import Listing
from balance.inputs.sheets.sought import ChosenColumns, Sought
from balance.inputs.sheets.vocabulary import heading_word, is_about


@dataclass(frozen=True)
class SheetCard:
    id: str
    name: str
    """Empty if the sheet gives it none."""
    count: int
    values: dict[str, Any]
    """By the name of each field."""


@dataclass(frozen=True)
class SheetCards:
    cards: tuple[SheetCard, ...]
    """In order of id."""
    fields: tuple[SheetField, ...]
    notes: tuple[str, ...]


def read_sheet_cards(path: StrPath, chosen: ChosenColumns | None = None) -> SheetCards:
    sought = Sought(chosen or ChosenColumns())
    listings, notes = read_listings(path, sought)
    for listing in listings:
        if not (listing.sheet.columns.counts or sought.chosen.name):
            check_layout(listing)
        listing.notes += _take_figures(listing)
        listing.notes += _on_counts(listing)
    notes += by_tab({listing: listing.notes for listing in listings})
    fields = _fields(listings)
    declared: Any = {field.name: (field.annotation, field.default) for field in fields}
    shape = Shape(model=create_model("Card", __base__=Card, **declared))
    found = CardMaker(listings, shape, {}, sought).cards()
    cards = tuple(
        SheetCard(
            key,
            each.card["name"],
            each.count,
            {field.name: _frozen(each.card[field.name]) for field in fields},
        )
        for key, each in sorted(found.items())
    )
    notes += [*notes_on_cards(found), *_on_decks(cards), *_on_fields(fields, listings)]
    return SheetCards(cards, fields, tuple(f"{name_of(listings)}: {note}" for note in notes))


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _take_figures(listing: Listing) -> list[str]:
    """Makes a figure of each column that can be one, and says why the others cannot."""
    columns = listing.sheet.columns
    causes = {n: "as another names the cards" for n in columns.other_names if n != columns.name}
    for column in columns.ignored:
        cells = listing.cells(column)
        has_figures = is_numeric(cells) and not is_serial(cells)
        is_unheaded = columns.header.number and not columns.header[column]
        if _numbers_the_rows(listing, column):
            causes[column] = "as they number the rows"
        elif is_unheaded and (not has_figures or columns.stands_apart(column)):
            causes[column] = "having no heading"
        else:
            columns.figures[columns.field_names[column]] = column
    columns.ignored = [column for column in columns.ignored if column in causes]
    by_cause: dict[str, list[str]] = {}
    for column, cause in sorted(causes.items()):
        by_cause.setdefault(cause, []).append(columns.title(column))
    return [f"Columns left out, {cause}: {listed(each)}." for cause, each in by_cause.items()]


def _numbers_the_rows(listing: Listing, column: int) -> bool:
    """Whether it does so where it would make each copy of a card a card of its own."""
    columns, entries = listing.sheet.columns, listing.entries
    heading, names = columns.header[column], {slug(entry.name) for entry in entries}
    if len(names) == len(entries) or not is_serial(listing.cells(column)):
        return False
    if columns.counts or columns.card is None:
        return heading_word(heading) in set(words.ROW_NUMBERS) - set(words.NUMBERS)
    return not is_about(heading, words.FIGURES)


def _on_counts(listing: Listing) -> list[str]:
    columns = listing.sheet.columns
    if columns.counts:
        return []
    note = "No column is called 'count', so each row is one copy."
    numeric = [column for column in columns.figures.values() if is_numeric(listing.cells(column))]
    likely = [column for column in numeric if is_like_count(columns.header[column])]
    likely += [n for n in numeric if heading_word(columns.header[n]) in words.NUMBERS]
    if columns.header.number:
        likely += [column for column in numeric if not re.search(r"\D", columns.header[column])]
    which = f"column {' or '.join(map(columns.title, likely[:3]))}" if likely else "a column"
    return [f"{note} If {which} has the number of copies, give it with --count-column."]


def _fields(listings: list[Listing]) -> tuple[SheetField, ...]:
    headings: dict[str, str] = {}
    if any(entry.deck for listing in listings for entry in listing.entries):
        headings[DECK] = ""
    for listing in listings:
        columns = listing.sheet.columns
        headings |= {
            n: columns.header[at] for n, at in columns.figures.items() if not headings.get(n)
        }
    return tuple(field_of(name, headings[name], _cells(name, listings)) for name in headings)


def _cells(figure: str, listings: list[Listing]) -> list[str]:
    """A figure's cells, with a card's further copies left out."""
    cells: dict[tuple[Any, str], str] = {}
    for listing in listings:
        column = listing.sheet.columns.figures.get(figure)
        for entry in listing.entries:
            cell = entry.deck if figure == DECK and entry.deck else entry.row[column]
            cells[slug(entry.name) or entry, cell] = cell
    filled = {card for card, cell in cells if cell}
    return [cell for card, cell in cells if cell or card not in filled]


def _on_decks(cards: tuple[SheetCard, ...]) -> Iterator[str]:
    sizes: dict[str, int] = {}
    for card in cards:
        if isinstance(deck := card.values.get(DECK), str):
            sizes[deck] = sizes.get(deck, 0) + card.count
    if len(sizes) > 1:
        decks = (f"'{deck}' ({plural(size, 'card')})" for deck, size in sorted(sizes.items()))
        yield f"It has {len(sizes)} decks, and a card's field `{DECK}` says which: {listed(decks)}."


def _on_fields(fields: tuple[SheetField, ...], listings: list[Listing]) -> Iterator[str]:
    renamed = [
        f"'{' '.join(field.heading.split())}' is {field.name}"
        for field in fields
        if field.heading and field.name != slug(field.heading)
    ]
    for columns in (each.sheet.columns for each in listings if each.sheet.columns.header.number):
        unheaded = {name: n for name, n in columns.figures.items() if not columns.header[n]}
        renamed += [f"column {columns.title(n)} is {name}" for name, n in unheaded.items()]
    if renamed:
        yield f"In the game's code, {listed(renamed, 60)}."
    texts, empty = [], []
    for field in fields:
        title = f"'{' '.join(field.heading.split())}'" if field.heading else field.name
        cells = [cell for cell in _cells(field.name, listings) if not is_blank(cell)]
        numbers = [cell for cell in cells if is_number(cell)]
        if field.annotation is str and field.name != DECK:
            texts.append(title)
        elif not cells:
            empty.append(title)
        if field.annotation is float and 0 < sum("%" in cell for cell in numbers) < len(numbers):
            yield f"Column {title} mixes percentages and numbers: 50% is 0.5, and 50 is 50."
        elif numbers and field.name != DECK and field.annotation not in (int, float, Dice):
            others = listed(
                (f"'{cell[:20]}'" for cell in dict.fromkeys(cells) if cell not in numbers), 4
            )
            yield f"Column {title} is not read as numbers, since it also has {others}."
    if empty:
        yield f"Having nothing in them, these columns are 0 for every card: {listed(empty, 60)}."
    if texts:
        yield f"These columns are text, which play cannot use: {listed(texts, 60)}."
