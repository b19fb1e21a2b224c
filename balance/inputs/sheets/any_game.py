"""The cards of a sheet for which there is no game yet."""

from dataclasses import dataclass, replace
from typing import Any

from balance.files import StrPath
from balance.inputs.names import slug
from balance.inputs.sheets.cells import is_blank, is_number, number_text, read_figure
from balance.inputs.sheets.columns import ChosenColumns, is_serial
from balance.inputs.sheets.field_names import field_names
from balance.inputs.sheets.fields import SheetField, field_of
from balance.inputs.sheets.grid import column_letters
from balance.inputs.sheets.listing import aside_notes, read_listing


@dataclass(frozen=True)
class SheetCard:
    id: str
    name: str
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
    listing = read_listing(path, (), lambda name: None)
    grid, columns, entries = listing.sheet.grid, listing.sheet.columns, listing.entries
    headings = {columns.header[each]: each for each in columns.ignored if columns.header[each]}
    notes = [*listing.notes, *aside_notes(listing)]
    notes += [
        f"Column {column_letters(each)} is left out, having no heading of its own."
        for each in columns.ignored
        if each not in headings.values()
    ]
    notes += [
        f"Column {columns.title(each)} is left out, as another names the cards."
        for each in columns.other_names
        if each != columns.name
    ]
    if columns.count is None:
        notes.append("No column is called 'count', so each row is one copy.")
    if not columns.counts and len({slug(entry.name) for entry in entries}) < len(entries):
        numbering = [h for h, n in headings.items() if is_serial([e.row[n] for e in entries])]
        notes += [
            f"Column '{heading}' is left out, as it numbers the rows." for heading in numbering
        ]
        headings = {heading: n for heading, n in headings.items() if heading not in numbering}
    cards: dict[str, SheetCard] = {}
    for entry in entries:
        for column in headings.values():
            if column in entry.row.faults and column in entry.row.formulas:
                raise grid.refusal(entry.row, entry.row.faults[column])
        key = slug(entry.name)
        values = {heading: _tidy(entry.row[column]) for heading, column in headings.items()}
        card = cards.get(key) or SheetCard(key, entry.row[columns.name] or entry.name, 0, values)
        for heading, value in values.items():
            if value and card.values[heading] not in ("", value):
                raise grid.refusal(
                    entry.row,
                    f"'{entry.name}' has {heading} '{value}' here, and '{card.values[heading]}' "
                    "above. Make the rows agree, or give one a name of its own.",
                )
        merged = {heading: card.values[heading] or value for heading, value in values.items()}
        cards[key] = SheetCard(key, card.name, card.count + entry.count, merged)
    names = field_names(columns.header, headings.values())
    fields = tuple(
        field_of(names[column], heading, [card.values[heading] for card in cards.values()])
        for heading, column in headings.items()
    )
    typed = (
        replace(card, values={f.name: _value(card.values[f.heading], f) for f in fields})
        for _, card in sorted(cards.items())
    )
    return SheetCards(tuple(typed), fields, tuple(f"{grid.name}: {note}" for note in notes))


def _value(cell: str, field: SheetField) -> Any:
    try:
        value = read_figure(cell, field.shape) if cell else field.default
    except ValueError:
        return field.default
    return tuple(value) if isinstance(value, list) else value


def _tidy(cell: str) -> str:
    return "" if is_blank(cell) else number_text(cell) if is_number(cell) else cell
