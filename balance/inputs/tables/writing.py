"""Tables as a new sheet, or as a copy of the designer's. Either is read back and checked."""

import contextlib
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.changes import differences, published
from balance.inputs.draft import Draft
from balance.inputs.keys import Tree
from balance.inputs.names import listed, slug
from balance.inputs.shapes import Shape
from balance.inputs.sheets.cells import is_number, number_in, write_figure
from balance.inputs.sheets.editing import Copy, Editor, Plan, edited
from balance.inputs.sheets.formats import format_of, read_grids
from balance.inputs.sheets.grid import Grid, NewRow, Value, as_value, column_letters, now_values
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.sheets.vocabulary import heading_word
from balance.inputs.sheets.writing import USE_RULES, content_of, on_trial
from balance.inputs.tables.given import GivenTable
from balance.inputs.tables.laying import lay_tables
from balance.inputs.tables.sheet import TableSheet, read_table
from balance.inputs.tables.table import Figures, Table, table_named
from balance.inputs.values import NONE


def new_tables(scenario: Scenario, path: StrPath, keys: Sequence[str], since: Scenario) -> Copy:
    now, start = Tree(scenario), Tree(published(scenario))
    tabs = {key: _rows(table_named(now, key), table_named(start, key)) for key in keys}
    content = content_of(tabs, path)
    return Copy(content, _check(content, path, dict.fromkeys(keys), scenario, since, None))


def copied_tables(
    scenario: Scenario,
    path: StrPath,
    likes: Mapping[str, StrPath],
    since: Scenario,
    chosen: ChosenColumns | None,
) -> Copy:
    """Laid over the published game, the copy gives these tables, whatever else changed them."""
    now, start = Tree(scenario), Tree(published(scenario))
    sheets = [read_table(like, table_named(now, key), chosen) for key, like in likes.items()]
    sheets.sort(key=lambda sheet: sheet.columns.header.number)
    by_listing = {sheet.listing: sheet for sheet in sheets}

    def copy_with(stale: list[Grid]) -> Copy:
        listings = list(by_listing)
        return edited(listings, lambda each, editor: _Plan(by_listing[each], editor, start, stale))

    copy = copy_with([])
    if len(sheets) > 1 and format_of(copy.content):
        # An edit to one tab takes the results from another's formulas, whose figures are needed.
        with on_trial(copy.content, path) as trial:
            copy = copy_with(read_grids(trial, bool).chosen)
    tabs = {sheet.table.key: sheet.grid.tab for sheet in sheets}
    return Copy(
        copy.content, copy.notes + _check(copy.content, path, tabs, scenario, since, chosen)
    )


def _check(
    content: bytes,
    path: StrPath,
    tabs: Mapping[str, str | None],
    scenario: Scenario,
    since: Scenario,
    chosen: ChosenColumns | None,
) -> list[str]:
    """Refuses a sheet that does not give these settings. `tabs` has each table's, if known."""

    def lost_over(base: Scenario) -> list[str]:
        draft, tree = Draft(scenario), Tree(base)
        for key in tabs:
            table_named(draft, key).become(table_named(tree, key))
            draft.places[key,] = ""
        with on_trial(content, path) as trial:
            given = [
                GivenTable(key, f"{trial}#{tabs[key]}" if tabs[key] else str(trial)) for key in tabs
            ]
            lay_tables(draft, given, chosen)
            return list(differences(scenario, draft.finish()))

    with contextlib.suppress(InputError):
        if not lost_over(published(scenario)):
            return []
    if lost := lost_over(since):
        raise InputError(f"{path}: a sheet cannot hold the change to {listed(lost)}. {USE_RULES}")
    return [f"It cannot hold every change to {listed(tabs)}: play it with the same changes."]


def _rows(table: Table, start: Table) -> list[list[Value]]:
    """A header, and a row for each entry."""
    new = [key for key in table.entries if key not in start.entries]
    is_taken = heading_word(table.noun) in map(heading_word, table.fields)
    has_ids = table.has_names or table.is_plain or any(key != slug(key) for key in new)
    first = table.noun
    if is_taken or (has_ids and not table.is_numbered):
        first = "#" if table.is_numbered else "id"
    elif table.is_plain:
        first = "#"
    rows: list[list[Value]] = [[first, *table.fields]]
    for key in table.entries:
        figures, old = table.figures(key), start.figures(key)
        cells = (_cell(table, name, figures.get(name), old.get(name)) for name in table.fields)
        rows.append([_label(table, key), *cells])
    return rows


def _label(table: Table, key: str) -> Value:
    return int(key) if table.is_numbered else key


def _cell(table: Table, figure: str, value: Any, old: Any) -> Value:
    """One that makes `old` into `value`, which a blank would leave as it is."""
    if value in (None, "", []):
        if old in (None, "", []):
            return ""
        if figure in table.defaults and table.defaults[figure] == value:
            return "-"
    if _reads_as_text(value, table.fields[figure]):
        return f"[{write_figure(value)}]"
    return NONE if value is None else write_figure(value)


def _reads_as_text(value: Any, shape: Shape) -> bool:
    """As a list of one word does, where the figure may be a word or a list."""
    is_one = isinstance(value, list) and len(value) == 1 and write_figure(value) == value[0]
    return is_one and str in shape.scalars


class _Plan(Plan):
    """The fewest edits that make a sheet say how its table differs from the one in `start`."""

    def __init__(self, sheet: TableSheet, editor: Editor, start: Tree, stale: list[Grid]) -> None:
        super().__init__(sheet.listing, editor)
        self.sheet, self.table = sheet, sheet.table
        self.start = table_named(start, sheet.table.key)
        rows = (row for grid in stale if grid.tab == sheet.grid.tab for row in grid.rows)
        self.stale = {(row.number, column) for row in rows for column in row.faults}
        """The cells that would be left with no result."""

    def decide(self) -> None:
        self._keep_stale_figures()
        for key in self.table.entries:
            old = self.start.figures(key)
            if described := self.sheet.described.get(key):
                if key not in self.start.entries:
                    old |= self.sheet.named_by(described.rows[0].name)
                for column, value in self._cells(key, old | described.given).items():
                    for entry in described.rows:
                        self.edits.put(entry.row, column, value)
            elif key not in self.start.entries or self.table.figures(key) != old:
                self._add(key, old)
        self._update_totals()

    def _keep_stale_figures(self) -> None:
        kept = []
        for entry, column in itertools.product(self.entries, sorted(self.block.read)):
            if (entry.row.number, column) in self.stale:
                self.edits.put(entry.row, column, as_value(entry.row[column]))
                kept.append(f"{column_letters(column)}{entry.row.number}")
        if kept:
            self.notes.append(now_values(kept))

    def _cells(self, key: str, old: Figures) -> dict[int, Value]:
        """By their columns, which are added if need be."""
        cells = {}
        for figure, value in self.table.figures(key).items():
            if value != old.get(figure):
                if figure not in self.figures:
                    self.figures[figure] = self._new_column(figure)
                column = self.figures[figure]
                if type(value) in (int, float):
                    cells[column] = self._as_written(value, column)
                else:
                    cells[column] = _cell(self.table, figure, value, old.get(figure))
        return cells

    def _add(self, key: str, old: Figures) -> None:
        label = _label(self.table, key)
        if key not in self.start.entries:
            name = self.table.figures(key).get("name") if self.table.has_names else None
            if name and self.sheet.named_by(name) and (self.table.is_list or slug(name) == key):
                label = name
            old = old | self.sheet.named_by(str(label))
        cells = self._cells(key, old)
        if self.columns.card is not None:
            cells[self.columns.card] = label
        last = self.entries[-1].row if self.entries else self.columns.header
        self.edits.after.setdefault(last.number, []).append(NewRow(cells, False))

    def _update_totals(self) -> None:
        """A typed total follows its column. Any other typed summary can only be pointed out."""
        added = [row.cells for rows in self.edits.after.values() for row in rows]
        for column in self.figures.values():
            before = self.listing.cells(column)
            edited = [self.edits.cells.get(each.row.number, {}) for each in self.entries]
            after = [str(cells.get(column, was)) for cells, was in zip(edited, before, strict=True)]
            after += [str(cells[column]) for cells in added if column in cells]
            was, now = (math.fsum(map(number_in, cells)) for cells in (before, after))
            for row in self.sheet.totals:
                if was == now or column in row.formulas or not is_number(row[column]):
                    continue
                if number_in(row[column]) == was:
                    self.edits.put(row, column, int(now) if now.is_integer() else now)
                else:
                    title = self.columns.title(column)
                    self.notes.append(f"On {row.place}, column {title} sums up the old figures.")
