"""A sheet, read against the entries that a table has so far."""

import re
from dataclasses import dataclass, field
from typing import Any

from balance.errors import InputError, suggestion
from balance.files import StrPath
from balance.inputs.names import listed, near_name, slug, tidy
from balance.inputs.sheets.block import headers
from balance.inputs.sheets.cells import is_blank, read_figure
from balance.inputs.sheets.columns import NoSuchColumn, is_numeric
from balance.inputs.sheets.figures import FigureReader, Said
from balance.inputs.sheets.grid import SheetRow
from balance.inputs.sheets.joints import check_joints
from balance.inputs.sheets.listing import LONGEST_NAME, is_a_rule, places
from balance.inputs.sheets.rows import CardRow, Listing
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.sheets.stored import holds_error
from balance.inputs.sheets.totals import sums_up
from balance.inputs.sheets.unused import (
    figures_in_words,
    guesses,
    only_of_the_new,
    unread_caution,
    would_be_ignored,
)
from balance.inputs.sheets.vocabulary import heading_word, words_in
from balance.inputs.tables.finding import Finder
from balance.inputs.tables.table import Figures, Table
from balance.inputs.tables.texts import Texts
from balance.inputs.values import shown

_ERROR = re.compile(r"#([A-ZА-Я/0]+[!?]|N/A|Н/Д)")


@dataclass
class Described:
    """One entry, as its rows have it."""

    rows: list[CardRow] = field(default_factory=list)
    given: Figures = field(default_factory=dict)
    given_by: dict[str, SheetRow] = field(default_factory=dict)


def read_table(
    path: StrPath, table: Table, chosen: ChosenColumns | None, *, is_alone: bool = False
) -> "TableSheet":
    """Unless it is the only sheet, the columns may have been chosen for another."""
    chosen = chosen or ChosenColumns()
    try:
        return TableSheet(path, table, chosen)
    except NoSuchColumn:
        if is_alone:
            raise
    return read_table(path, table, ChosenColumns(chosen.name) if chosen.count else None)


class TableSheet:
    def __init__(self, path: StrPath, table: Table, chosen: ChosenColumns) -> None:
        self.table, self._finder = table, Finder(table, chosen)
        sheet, self.notes = self._finder.open(path)
        self.grid, self.columns, self.listing = sheet.grid, sheet.columns, Listing(sheet, [])
        self.totals: list[SheetRow] = []
        self._sort_rows()
        self._check_columns()
        self.described: dict[str, Described] = {}
        self._read()
        for key in self.new:
            self._check_new(key)
        self._note_the_rest()

    @property
    def new(self) -> list[str]:
        """The entries that it adds."""
        keys = [key for key in self.described if key not in self.table.entries]
        return sorted(keys, key=int) if self.table.is_numbered else keys

    @property
    def cautions(self) -> list[str]:
        rows = [row for key in self.new for row in self.described[key].rows]
        columns = only_of_the_new(self.listing, self.columns.ignored, rows)
        return [unread_caution(self.listing, columns, self.table.fields)] if columns else []

    def place(self, key: str, figure: str = "") -> str:
        described = self.described[key]
        row, column = described.given_by.get(figure), self.columns.figures.get(figure)
        if row is None or column is None:
            return f"{self.grid.name}, {described.rows[0].row.place}"
        return f"{self.grid.name}, {row.place}, column {self.columns.title(column)}"

    def _sort_rows(self) -> None:
        repeats = {row.number for row in headers(self.listing)}
        for row in self.grid.rows:
            if row.number <= self.columns.header.number or row.number in repeats:
                continue
            name = tidy(row[self.columns.card] or row[self.columns.figures.get("name")])
            if len(name) > LONGEST_NAME:
                raise self.grid.refusal(row, f"a name is limited to {LONGEST_NAME:,} letters")
            if self.columns.card in row.faults and not is_a_rule(row):
                raise self.grid.refusal(row, row.faults[self.columns.card or 0])
            if _ERROR.fullmatch(name):
                raise self.grid.refusal(row, f"its name {holds_error(name)}")
            is_known = bool(self._finder.sought.known(name))
            if not is_known and sums_up(row, self.listing.sheet):
                self.totals.append(row)
                continue
            if not name.startswith("#"):
                check_joints(row, self.grid, self.columns, self._finder.sought)
            if is_known or self._is_an_entry(row, name):
                self.listing.entries.append(CardRow(self.listing.sheet, row, name, 1))
            else:
                self.listing.asides.append(row)

    def _is_an_entry(self, row: SheetRow, name: str) -> bool:
        """And not a heading or a remark, of a row that names none of those there are."""
        figures = self.columns.figures.values() or self.columns.ignored
        said = [row[n] for n in figures if not is_blank(row[n]) or n in row.faults]
        if is_a_rule(row) or re.match(r"#(?!\d)", next(filter(None, row.cells), "")):
            return False
        is_a_remark = len(said) == 1 < len(figures) and len(said[0].split()) > 3
        return bool(said) and not is_a_remark

    def _check_columns(self) -> None:
        table, columns = self.table, self.columns
        suspects = list(columns.ignored)
        if table.is_numbered and columns.card is not None:
            suspects += [] if self._finder.is_plainly_named(columns) else [columns.card]
        if likely := guesses(self.listing, table.fields, suspects):
            raise self.grid.refusal(columns.header, would_be_ignored(columns, likely, table.fields))
        if not columns.figures:
            first = columns.header if columns.header.number else self.grid.rows[0]
            hint = figures_in_words(table.fields)
            raise self.grid.refusal(
                first,
                f"no heading is a figure of {table.key}; this row has "
                f"{listed((cell[:30] for cell in first.cells if cell), 8)}. {hint}",
            )
        if columns.card is None and not table.is_numbered:
            raise self.grid.refusal(
                columns.header,
                f"no column says which {table.noun} a row is. Add a column 'name', or choose one "
                "with --name-column.",
            )

    def _read(self) -> None:
        table, texts = self.table, Texts(self.table)
        present = map(table.figures, table.entries)
        reader = FigureReader(table.fields, table.defaults, present, self.listing.entries, ())
        rows = reader.read(self.listing.entries)
        keys = self._keys()
        for said, key in zip(rows, keys, strict=True):
            described, old = self.described.setdefault(key, Described()), table.figures(key)
            described.rows.append(said.entry)
            self._refuse_odd_cells(said)
            for figure, value in said.given.items():
                if figure in table.fields:
                    self._give(described, figure, texts.meant(figure, value, old.get(figure)))
        units = {pair for said in rows for pair in said.units.items()}
        self.notes += [
            f"Each {n} is read as a number, without its '{u}'." for n, u in sorted(units)
        ]
        for described in map(self.described.__getitem__, self.new):
            described.given = self.named_by(described.rows[0].name) | described.given

    def named_by(self, label: str) -> Figures:
        """The name that a new entry takes from its row's label, unless that is only its id."""
        is_a_name = label and not (self._has_ids or self.table.number_of(label))
        return {"name": label} if self.table.has_names and is_a_name else {}

    def _refuse_odd_cells(self, said: Said) -> None:
        for figure, cell in said.odd.items():
            try:
                read_figure(cell, self.table.fields[figure])
            except ValueError as error:
                raise said.entry.refusal_of(figure, str(error)) from None

    def _give(self, described: Described, figure: str, value: Any) -> None:
        entry = described.rows[-1]
        first = described.given_by.setdefault(figure, entry.row)
        if described.given.setdefault(figure, value) != value:
            raise entry.refusal(
                f"{entry.label} has {figure} {shown(value)} here, and "
                f"{shown(described.given[figure])} on {first.place}. Keep one of the rows."
            )

    @property
    def _has_ids(self) -> bool:
        return heading_word(self.columns.header[self.columns.card]) == "id"

    def _keys(self) -> list[str]:
        """The id of each row's entry."""
        table, entries = self.table, self.listing.entries
        if self.columns.card is None:
            return [str(number) for number in range(1, len(entries) + 1)]
        numbers = (table.number_of(each.name) for each in entries)
        taken = [*table.entries, *filter(None, numbers)]
        new: dict[str, str] = {}
        keys = []
        for entry in entries:
            try:
                key = table.known(entry.name) or table.number_of(entry.name)
                if key is None and (key := new.get(slug(entry.name))) is None:
                    key = new[slug(entry.name)] = self._new_key(entry.name, [*taken, *new.values()])
            except InputError as error:
                raise entry.refusal(str(error)) from None
            keys.append(key)
        return keys

    def _new_key(self, name: str, taken: list[str]) -> str:
        table, column = self.table, self.columns.title(self.columns.card or 0)
        if not name:
            raise InputError(f"no {table.noun} is named in column {column}")
        if table.is_list and table.has_names:
            return str(len(set(taken)) + 1)
        if table.is_numbered:
            raise InputError(f"column {column} has '{name}', but {table.key} go by number")
        key = table.tree.step(table.path, table.shape, table.entries, name)
        is_free = not (table.shape.entry_key and table.shape.entry_key.words)
        has_slugs = all(each == slug(each) for each in table.entries)
        return slug(key) if key == name and is_free and has_slugs and not self._has_ids else key

    def _check_new(self, key: str) -> None:
        """Tells a new entry from a slip in an old one's name."""
        table, described = self.table, self.described[key]
        entry, count = described.rows[0], len(table.entries)
        start = f"{table.key} has no '{entry.name or key}'."
        if table.is_list and not 0 < int(key) <= count + len(self.new):
            raise entry.refusal(f"{start} It has {count}, numbered from 1 without gaps.")
        if missing := [name for name in table.required if name not in described.given]:
            hint = "" if table.is_numbered else f" {suggestion(entry.name, table.entries)}"
            raise entry.refusal(f"{start}{hint} A new {table.noun} needs: {listed(missing)}.")
        if near := self._slip_for(entry.name):
            raise entry.refusal(
                f"{start} Did you mean '{near}'? If it is a new one, give '{near}' a row too."
            )

    def _slip_for(self, name: str) -> str | None:
        """The unlisted entry whose name it nearly is. `Orc 2` and `Big orc` are no slips."""
        table = self.table
        unlisted = (key for key in table.entries if key not in self.described)
        names = [n for key in unlisted for n in (key, table.figures(key).get("name")) if n]
        near = near_name(name, [n for n in map(str, names) if not n.isdecimal()])
        if near is None or set(words_in(near)) < set(words_in(name)):
            return None
        is_next_in_a_series = re.sub(r"\d+", "0", slug(name)) == re.sub(r"\d+", "0", slug(near))
        return None if is_next_in_a_series else near

    def _note_the_rest(self) -> None:
        table, columns, notes = self.table, self.columns, self.notes
        if columns.card is None:
            notes.append(f"No column numbers the rows, so they are {table.key} 1 onwards.")
        elif not self._finder.is_plainly_named(columns):
            notes.append(
                f"Column {columns.title(columns.card)} is taken to say which {table.noun} a row "
                "is. --name-column chooses another."
            )
        above = [row for row in self.grid.rows if row.number < columns.header.number]
        for cause, rows in [
            ("being above the header", above),
            ("summing up the others", self.totals),
            ("being a heading or a remark", self.listing.asides),
        ]:
            if rows:
                notes.append(f"Passed over, {cause}: {places(rows)}.")
        if columns.ignored:
            notes.append(f"Columns ignored: {listed(map(columns.title, columns.ignored), 30)}.")
            unread = [n for n in table.fields if n not in columns.figures and n != "name"]
            if unread and any(is_numeric(self.listing.cells(n)) for n in columns.ignored):
                notes[-1] += f" No column gives {listed(unread)}."
