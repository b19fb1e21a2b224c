"""Where in a file a table of the settings is: its tab, its header and its columns."""

import dataclasses
import functools
from pathlib import PurePath

from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.names import listed
from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_number
from balance.inputs.sheets.columns import Columns, NoSuchColumn, check_headings, find_columns
from balance.inputs.sheets.formats import Grids, read_grids, split_tab
from balance.inputs.sheets.grid import Grid, SheetRow
from balance.inputs.sheets.header import DEEPEST, find_header, headings_of
from balance.inputs.sheets.opening import Opened, check_length, merit_of, rejoined
from balance.inputs.sheets.sought import ChosenColumns, Sought
from balance.inputs.sheets.tabs import only_hidden, tabs_not_read
from balance.inputs.sheets.unused import fits
from balance.inputs.sheets.vocabulary import heading_word, is_about
from balance.inputs.tables.table import VALUE, Table, tables_of


class Finder:
    def __init__(self, table: Table, chosen: ChosenColumns | None = None) -> None:
        self.table = table
        fields = {n: s for n, s in table.fields.items() if n != "name" or not table.has_names}
        self._figures = {heading_word(h) for n, s in fields.items() for h in (n, *s.headings)}
        nouns = table.titles + (words.ROW_NUMBERS if table.is_numbered else ())
        if table.is_plain:  # `Price` may head the names of `prices`, but more likely the values.
            self._figures |= set(table.titles)
            nouns = nouns[len(table.titles) :]
        known = functools.cache(self._known)
        chosen = chosen or ChosenColumns()
        self.sought = Sought(chosen, fields, known, has_cards=True, nouns=nouns, has_counts=False)

    def _known(self, name: str) -> frozenset[str]:
        try:
            return frozenset(filter(None, [self.table.known(name)]))
        except InputError:  # It is several entries' name, which its row will be refused for.
            return frozenset([name])

    @functools.cached_property
    def _others(self) -> list["Finder"]:
        return [Finder(each) for each in tables_of(self.table.tree) if each.key != self.table.key]

    def grids(self, path: StrPath) -> Grids:
        def merit(grid: Grid) -> tuple[float, ...]:
            figures = max(map(self._figures_headed, grid.rows[:DEEPEST]), default=0)
            return figures, *merit_of(grid, self.sought)

        return read_grids(path, merit)

    def open(self, path: StrPath) -> tuple[Opened, list[str]]:
        """The table, and notes on what else the file has."""
        read = self.grids(path)
        grid, notes = read.chosen[0], read.notes
        if len(read.chosen) > 1:
            grid = self._tab(read, is_named=bool(split_tab(path)[1]))
            notes += tabs_not_read(read.chosen, [grid])
        check_length(grid)
        self._check_not_turned(grid)
        header = self._header(grid) or find_header(grid, self.sought)
        if header:
            self._check_not_anothers(grid, header)
            notes += rejoined(grid, header, read.text)
            rows = (row for row in _below(grid, header) if headings_of(row) != headings_of(header))
            if end := next(filter(self._heads_another, rows), None):
                notes.append(f"Passed over, being another table: {end.place} onwards.")
                grid = dataclasses.replace(grid, rows=grid.rows[: grid.rows.index(end)])
        columns = self._columns(grid, header)
        check_headings(grid, columns, self.sought)
        return Opened(read.file, read.content, read.text, grid, columns), notes

    def _check_not_turned(self, grid: Grid) -> None:
        top = grid.rows[:DEEPEST]
        labels = SheetRow(0, [next(filter(None, row.cells), "") for row in top])
        if self._figures_headed(labels) > max(map(self._figures_headed, top)) == 1:
            if not self.table.is_plain and not any(map(self.sought.known, labels.cells)):
                raise InputError(
                    f"{grid.name}: its figures head rows, so each {self.table.noun} seems to be a "
                    "column. Copy the table, and paste it transposed."
                )

    def _check_not_anothers(self, grid: Grid, header: SheetRow) -> None:
        """Tables may share their figures, and then either would take the other's sheet."""
        if self.sought.chosen.name or self.claim_on(grid):
            return
        for other in self._others:
            if other._figures_headed(header) >= self._figures_headed(header) and other.claim_on(
                grid
            ):
                raise grid.refusal(
                    header,
                    f"this looks like a sheet of {other.table.key}, and was given for "
                    f"{self.table.key}. If that is right, make its first column "
                    f"'{self.table.noun}', or give --name-column.",
                )

    def _figures_headed(self, row: SheetRow) -> int:
        return len({heading_word(cell) for cell in row.cells if cell} & self._figures)

    def _is_led_by_its_noun(self, row: SheetRow) -> bool:
        return heading_word(next(filter(None, row.cells), "")) in self.table.titles

    def _is_anothers(self, row: SheetRow) -> bool:
        return not self._is_led_by_its_noun(row) and any(
            each._is_led_by_its_noun(row) and each._figures_headed(row) for each in self._others
        )

    def _heads_another(self, row: SheetRow) -> bool:
        return _width(row) > 1 and not any(map(is_number, row.cells)) and self._is_anothers(row)

    def _header(self, grid: Grid) -> SheetRow | None:
        """The row that names the most figures. Any table's header must name one."""
        top = grid.rows[:DEEPEST]
        least = min(2, max(map(_width, top), default=0))
        rows = [row for row in top if self._figures_headed(row) and _width(row) >= least]
        rows = [row for row in rows if not self.sought.known(next(filter(None, row.cells)))]

        def merit(row: SheetRow) -> tuple[int, ...]:
            whose = self._is_led_by_its_noun(row) - self._is_anothers(row)
            return whose, self._figures_headed(row), _width(row)

        return max(rows, key=merit, default=None)

    def _columns(self, grid: Grid, header: SheetRow | None) -> Columns:
        table, columns = self.table, find_columns(grid, self.sought, header)
        if table.is_numbered and columns.card is not None and not self.sought.chosen.name:
            # Any column of small numbers has the numbers of some entries, and `Name` may have none.
            cells = (row[columns.card] for row in _below(grid, columns.header))
            will_do = table.has_names or any(map(table.number_of, cells))
            if not (will_do and self.is_plainly_named(columns)):
                columns.ignored, columns.card = sorted([columns.card, *columns.ignored]), None
        first = min(columns.field_names)
        if columns.card is None and first in columns.ignored and len(columns.field_names) > 1:
            columns.card = columns.ignored.pop(0)
        for column in list(columns.other_names):
            if table.has_names and heading_word(columns.header[column]) == "name":
                columns.figures.setdefault("name", column)
        spare = [n for n in columns.other_names if n not in columns.figures.values()]
        columns.ignored, columns.other_names = sorted(columns.ignored + spare), []
        if columns.counts:
            columns.figures[self._counted(grid)], columns.counts = columns.counts[0], []
        if table.is_plain and not columns.figures:
            self._take_values(grid, columns)
        return columns

    def is_plainly_named(self, columns: Columns) -> bool:
        usual = (*self.table.titles, *self.sought.nouns, *words.NAMES, *words.OTHER_NAMES)
        return bool(self.sought.chosen.name) or heading_word(columns.header[columns.card]) in usual

    def _counted(self, grid: Grid) -> str:
        """The figure that `--count-column` gives."""
        for figure in self.table.fields:
            if self.table.is_plain or heading_word(figure) in words.COUNTS:
                return figure
        raise NoSuchColumn(
            f"{grid.name}: {self.table.key} has no counts. Leave out --count-column."
        )

    def _take_values(self, grid: Grid, columns: Columns) -> None:
        """From the column that is named after the table, or else the only one that could do."""
        rows, shape = _below(grid, columns.header), self.table.entry
        found = [n for n in columns.ignored if is_about(columns.header[n], self.table.titles)]
        if len(found) != 1:
            found = [n for n in columns.ignored if fits([row[n] for row in rows], shape)]
        found = found or columns.ignored
        if len(found) > 1:
            raise InputError(
                f"{grid.name}: the values of {self.table.key} could be in column "
                f"{' or '.join(map(columns.title, found))}. Head one of them '{VALUE}'."
            )
        for column in found:
            columns.figures[VALUE] = column
            columns.ignored = [n for n in columns.ignored if n != column]

    def is_titled(self, title: str) -> bool:
        return is_about(title, self.table.titles)

    def claim_on(self, grid: Grid) -> int:
        """How surely a grid is this table's: 0, unless more than a figure's heading says so."""
        header = self._header(grid)
        if header and self._is_anothers(header):
            return 0
        try:
            columns = self._columns(grid, header or find_header(grid, self.sought))
        except InputError:
            return 0
        names = [row[columns.card] for row in _below(grid, columns.header)]
        if self.table.is_numbered:  # Numbers are everywhere, and say nothing.
            names = [name for name in names if not self.table.number_of(name)]
        signs = (
            bool(header and self._is_led_by_its_noun(header)),
            any(map(self.sought.known, names)),
            bool(header) and self.is_titled(grid.tab or PurePath(grid.name).stem),
        )
        return sum(signs)

    def _tab(self, read: Grids, *, is_named: bool) -> Grid:
        """By its title, and failing that by what it has."""
        filled = [grid for grid in read.chosen if grid.rows]
        if not filled:
            raise InputError(f"{read.file} is empty")
        likely = filled
        if not is_named and len(filled) > 1:
            likely = [grid for grid in filled if heading_word(grid.tab) == self.table.titles[0]]
            likely = likely or [grid for grid in filled if self.is_titled(grid.tab)]
            likely = [grid for grid in likely if self.claim_on(grid)] or likely
            free = [g for g in filled if not any(each.is_titled(g.tab) for each in self._others)]
            likely = likely or list(filter(self.claim_on, free)) or list(filter(self._header, free))
        shown = [grid for grid in likely if not grid.hidden]
        if likely and not shown:
            raise only_hidden(read.file, likely[0], self.table.key)
        if len(shown) == 1:
            return shown[0]
        tabs, key = shown or filled, self.table.key
        found = f"{len(shown)} tabs that could be" if shown else "no tab that looks like"
        raise InputError(
            f"{read.file} has {found} {key}: {listed(repr(grid.tab) for grid in tabs)}. "
            f'Choose one, as in "{key}={tabs[0].name}".'
        )


def _below(grid: Grid, header: SheetRow) -> list[SheetRow]:
    return [row for row in grid.rows if row.number > header.number]


def _width(row: SheetRow) -> int:
    """A title may be merged across the table."""
    return len(set(filter(None, row.cells)))
