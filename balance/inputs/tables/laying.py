"""Lays sheets over tables of the settings so far, and says what it read."""

from collections.abc import Iterator, Sequence

from balance.errors import InputError, plural
from balance.inputs.draft import Draft
from balance.inputs.names import listed
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.tables.given import GivenTable, with_keys
from balance.inputs.tables.sheet import TableSheet, read_table
from balance.inputs.tables.table import Figures, table_named
from balance.inputs.tables.texts import Texts
from balance.inputs.values import shown


def lay_tables(
    draft: Draft,
    given: Sequence[GivenTable],
    chosen: ChosenColumns | None = None,
    *,
    has_other_sheets: bool = True,
) -> tuple[list[str], list[str]]:
    """In order, but that a table which names another's entries waits. Gives notes and cautions."""
    cautions: list[str] = []
    keyed, notes = with_keys(draft, given)
    keyed.sort(key=lambda each: bool(Texts(table_named(draft, each.key)).references))
    is_alone = len(keyed) == 1 and not has_other_sheets
    for key, path in keyed:
        sheet = read_table(path, table_named(draft, key), chosen, is_alone=is_alone)
        if sheet.table.entries and not sheet.described:
            raise InputError(f"{sheet.grid.name} lists no {sheet.table.noun} under its header")
        notes += [f"{sheet.grid.name}: {note}" for note in (*_changes(sheet), *sheet.notes)]
        cautions += sheet.cautions
        _lay(draft, sheet)
    return notes, cautions


def _lay(draft: Draft, sheet: TableSheet) -> None:
    table, new = sheet.table, sheet.new
    for key in new:
        table.add(key)
        draft.places[*table.path, key] = sheet.place(key)
    for key, described in sheet.described.items():
        old = table.figures(key)
        for figure, value in described.given.items():
            if key in new or value != old.get(figure):
                draft.places[*table.path, key] = sheet.place(key)
                draft.places[table.put(key, figure, value)] = sheet.place(key, figure)


def _changes(sheet: TableSheet) -> Iterator[str]:
    table, new = sheet.table, sheet.new

    def named(key: str) -> str:
        return f"{table.noun} {key}" if table.is_numbered else key

    changed = [
        f"{named(key)} ({said})"
        for key, described in sheet.described.items()
        if key not in new and (said := _differences(table.figures(key), described.given))
    ]
    read = f"read as {table.key}, {plural(len(sheet.listing.entries), 'row')}."
    if changed:
        yield f"{read} Changed: {listed(changed, 40)}."
    else:
        yield read if new else f"{read} Nothing is changed."
    if new:
        added = (f"{named(key)} ({_differences({}, sheet.described[key].given)})" for key in new)
        yield f"New: {listed(added, 40)}."
    if unlisted := [key for key in table.entries if key not in sheet.described]:
        start = f"{table.noun} " if table.is_numbered else ""
        yield f"Not listed, and left as they are: {start}{listed(unlisted)}."


def _differences(old: Figures, given: Figures) -> str:
    return ", ".join(
        f"{name} {shown(value)}"
        if old.get(name) is None
        else f"{name} {shown(old[name])} → {shown(value)}"
        for name, value in given.items()
        if value != old.get(name)
    )
