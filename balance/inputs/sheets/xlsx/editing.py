"""Makes the edits to the deck's tab, and leaves nothing in the workbook that they make untrue."""

import contextlib
import itertools
import re
import zipfile
from collections.abc import Iterator
from xml.parsers.expat import ExpatError

from balance.errors import InputError
from balance.inputs.names import listed
from balance.inputs.sheets.grid import Block, Edits, Grid, now_values
from balance.inputs.sheets.xlsx import caches, ranges
from balance.inputs.sheets.xlsx.book import Book, Formula, Tab
from balance.inputs.sheets.xlsx.moves import CannotCopy, Moves
from balance.inputs.sheets.xlsx.package import add, child
from balance.inputs.sheets.xlsx.references import WHOLE_TAB, Area, Cell, Reference, references
from balance.inputs.sheets.xlsx.rows import move_rows
from balance.inputs.sheets.xlsx.staleness import Staleness
from balance.inputs.sheets.xlsx.values import (
    copy_value,
    forget_formula,
    forget_result,
    has_result,
    sum_of,
    write,
)

_OTHERWISE = "To have the figures alone, save it as .csv or .toml."
_PLAIN_SUM = re.compile(r"SUM\((\$?[A-Z]{1,3}\$?\d+:\$?[A-Z]{1,3}\$?\d+)\)")


@contextlib.contextmanager
def refusing(name: str) -> Iterator[None]:
    """Turns whatever stops the copying of a workbook into a refusal."""
    try:
        yield
    except CannotCopy as error:
        raise InputError(
            f"{name} cannot be copied with these changes: {error}. {_OTHERWISE}"
        ) from None
    except InputError:
        raise
    except (ExpatError, LookupError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{name} cannot be copied, as a part of it is damaged ({error}). Open it in a "
            f"spreadsheet and save it again. {_OTHERWISE}"
        ) from None


class WorkbookEditor:
    """For one copy of one workbook."""

    def __init__(self, content: bytes, grid: Grid, block: Block) -> None:
        self.book, self.block = Book(content), block
        self.tab = next(tab for tab in self.book.tabs if tab.name == grid.tab)
        self.notes: list[str] = []
        self._frozen: list[Cell] = []

    def taken_columns(self) -> set[int]:
        """Those that have a table, or a formula below the header, though they may look empty."""
        areas = [formula.area for formula in self.tab.formulas.values()]
        areas += [table.area for table in self.tab.tables]
        below = [area for area in areas if area and area.bottom >= self.block.header]
        return {column for area in below for column in area.columns}

    def needed_rows(self, dropped: set[int]) -> dict[int, str]:
        """The rows that cannot go, if `dropped` do, without loss to something else; and why."""
        moves = Moves(self.book, self.tab, self.block, Edits(dropped=dropped))
        needed = {
            row: f"it has {it}" for row, it in ranges.attachments(self.book, self.tab).items()
        }
        uses = [(f"the table {table.name}", table.body) for table in self.tab.tables]
        for formula in self.book.cell_formulas():
            assert formula.area
            is_going = formula.tab is self.tab and dropped.issuperset(formula.area.rows)
            if not is_going and self._repeated_cell(formula) is None:
                uses += [(formula.place, each.area) for each in _anchored(moves, formula)]
        for formula in self.book.other_formulas():
            for each in _anchored(moves, formula):
                if formula.area is None:
                    uses.append((formula.place, each.area))
                elif each.corners[0].fixed_row:
                    uses.append((f"the rule on {formula.place}", each.area))
        for user, area in uses:
            if len(area.rows) == 1 or all(row in dropped for row in area.rows):
                needed.setdefault(area.top, f"{user} refers to it")
        return needed

    def _repeated_cell(self, formula: Formula) -> Cell | None:
        """The typed cell of another card that a card's formula merely repeats, as `=E4` does."""
        if formula.tab is not self.tab or not formula.cell or not self.block.holds(formula.cell):
            return None
        found = references(formula.text)
        if len(found) != 1 or len(found[0].corners) > 1 or str(found[0]) != formula.text:
            return None
        cell = (found[0].area.top, found[0].area.left)
        if found[0].prefix or not self.block.holds(cell) or cell[0] == formula.cell[0]:
            return None
        return None if cell in self.tab.formulas else cell

    def edited(self, edits: Edits) -> bytes:
        book, tab = self.book, self.tab
        moves = Moves(book, tab, self.block, edits)
        ranges.widen(book, tab, self.block.header, edits.headings)
        written = {(row, column) for row, cells in edits.cells.items() for column in cells}
        emptied = self._cells_to_empty(edits)
        stale = self._staleness(moves, edits, written | emptied)
        caches.clear_pivots(book, stale)
        caches.clear_charts(book, stale)
        self._settle_formulas(stale, written, emptied)
        self._write_cells(edits, emptied)
        self._note(moves, stale, edits)
        written = {(moves.row(row), column) for row, column in written if row not in edits.dropped}
        if moves:
            ranges.rebase_rules(moves)
            written |= move_rows(moves, edits)
            ranges.move_ranges(moves)
        ranges.move_merges(moves, written)
        for row, column in itertools.product(sorted(self.block.totals), self.block.read):
            self._work_out_total((moves.row(row), column))
        tab.store()
        ranges.tidy_lists(tab)
        for other in book.tabs:
            if other is not tab:
                other.share_again()
        book.ask_to_calculate()
        if stale.formulas and book.calculate_by_itself():
            self.notes.append("It now calculates automatically, or its formulas would show 0.")
        return book.package.content()

    def _cells_to_empty(self, edits: Edits) -> set[Cell]:
        """All that the cards' columns have in the emptied rows, but for longer formulas' parts."""
        areas = [each.area for each in self.tab.formulas.values() if each.area]
        tall = [area for area in areas if len(area.rows) > 1]
        tall += [area for area in ranges.merges(self.tab) if len(area.rows) > 1]
        return {
            cell
            for cell in self.tab.cells
            if cell[0] in edits.emptied and cell[1] in self.block.columns
            if cell[1] in self.block.read or not any(area.holds(cell) for area in tall)
        }

    def _staleness(self, moves: Moves, edits: Edits, changed: set[Cell]) -> Staleness:
        for formula in list(self.tab.formulas.values()):
            cell = self._repeated_cell(formula)
            if cell and cell[0] in edits.dropped | edits.emptied:
                assert formula.cell
                self._freeze(formula)
                copy_value(self.tab.cell(cell), self.tab.cells[formula.cell])
        stale = Staleness(moves, self._is_read)
        stale.change(self.tab, changed)
        return stale

    def _is_read(self, tab: Tab, cell: Cell) -> bool:
        """Whether the deck depends on a cell, so that it has to keep a value."""
        row, column = cell
        block = self.block
        if tab is not self.tab or column not in block.read or row < block.header:
            return False
        return row not in block.totals and cell not in block.captions

    def _settle_formulas(self, stale: Staleness, written: set[Cell], emptied: set[Cell]) -> None:
        """A stale formula loses its result; or its formula, if the deck depends on it."""
        for formula in self.book.cell_formulas():
            tab, area = formula.tab, formula.area
            assert tab and area
            cells = tab.cells_in(area)
            is_stale = formula in stale.formulas
            read = [self._is_read(tab, cell) for cell in cells]
            is_edited = tab is self.tab and any(c in written or c in emptied for c in cells)
            if is_edited or (is_stale and any(read)):
                if is_stale and len(cells) > 1 and not all(read) and any(read):
                    raise CannotCopy(
                        f"the array formula in {formula.place} depends on what changes, and fills "
                        "other cells besides the list's. Give those a formula of their own"
                    )
                self._freeze(formula, quietly=all(c in written or c in emptied for c in cells))
            elif is_stale:
                for cell in cells:
                    forget_result(tab.cells[cell])
                    if tab is self.tab and cell in self.block.captions:
                        tab.cells[cell].set("t", "str")  # Read as blank, and not as missing.

    def _freeze(self, formula: Formula, *, quietly: bool = False) -> None:
        assert formula.area and formula.cell
        for cell in self.tab.cells_in(formula.area):
            forget_formula(self.tab.cells[cell])
        del self.tab.formulas[formula.cell]
        if not quietly:
            self._frozen.append(formula.cell)

    def _write_cells(self, edits: Edits, emptied: set[Cell]) -> None:
        tab, header = self.tab, self.block.header
        for row in edits.cells.keys() - edits.emptied:
            for column, value in edits.cells[row].items():
                write(tab.cell((row, column)), value)
        for cell in emptied:
            write(tab.cells[cell], "")
        style = tab.cell((header, max(self.block.read))).get("s")
        for column in edits.headings:
            if style:
                tab.cell((header, column)).set("s", style)

    def _note(self, moves: Moves, stale: Staleness, edits: Edits) -> None:
        def place(tab: Tab, cell: Cell) -> str:
            return tab.place((moves.row(cell[0]), cell[1]) if tab is self.tab else cell)

        gone = edits.dropped | edits.emptied
        if frozen := [place(self.tab, at) for at in sorted(self._frozen) if at[0] not in gone]:
            self.notes.append(now_values(frozen))
        computed = [
            place(formula.tab, formula.cell)
            for formula, sources in stale.sources.items()
            if formula.tab and formula.cell and formula.cell in formula.tab.formulas
            if "INDIRECT" in sources.functions
            or ("OFFSET" in sources.functions and (self.tab, WHOLE_TAB) in sources.areas)
        ]
        if moves and computed:
            self.notes.append(
                "Rows have been added or dropped, and an address that INDIRECT or OFFSET works "
                f"out does not follow them. Check {listed(computed, 6)}."
            )

    def _work_out_total(self, at: Cell) -> None:
        """Gives a total its result again, if it is a plain sum of the deck's own numbers."""
        cell = self.tab.cells.get(at)
        node = None if cell is None else child(cell, "f")
        if cell is None or node is None or node.get("t") or has_result(cell):
            return
        found = _PLAIN_SUM.fullmatch(node.text or "")
        if not found or Area.parse(found[1]).columns != range(at[1], at[1] + 1):
            return
        terms = [self.tab.cells[each] for each in self.tab.cells_in(Area.parse(found[1]))]
        if (total := sum_of(terms)) is not None:
            forget_result(cell)
            add(cell, "v").text = f"{total:.15g}"


def _anchored(moves: Moves, formula: Formula) -> Iterator[Reference]:
    """The references to the deck's tab that mean the same cells whichever row a formula is in."""
    for reference in moves.own_references(formula):
        if all(moves.offset(corner, reference, formula) is None for corner in reference.corners):
            yield reference
