"""From the cells that a workbook stores, in any format, to its grids."""

import contextlib
import datetime
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from balance.errors import InputError
from balance.inputs.sheets.grid import MOST_ROWS, Grid, SheetRow, as_value, column_letters
from balance.inputs.sheets.recalculation import has_false_zero

MOST_CELLS = 5_000_000
"""With the blanks to their left. A few bytes of a file can stand for billions."""
NO_RESULT = "is a formula with no saved result. Open the workbook in a spreadsheet and save it."

_DATES = (datetime.date, datetime.time, datetime.timedelta)
_FALSE_ZERO = (
    "is a formula whose saved result, 0, was never worked out. Open the workbook in a spreadsheet, "
    "recalculate it (Ctrl+Shift+F9 in LibreOffice), and save it."
)


class StoredCell(NamedTuple):
    row: int
    """From 1, where columns are from 0."""
    column: int
    value: Any
    formula: str = ""
    """As Excel writes it."""
    fault: str = ""


class Merge(NamedTuple):
    rows: range
    columns: range


class StoredTab(NamedTuple):
    name: str
    hidden: bool
    cells: Iterable[StoredCell]
    """Row by row."""
    merges: Iterable[Merge]


def holds_error(error: str) -> str:
    return f"holds the error {error}. Mend its formula."


@contextlib.contextmanager
def refusing_damage(path: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # A damaged file can raise nearly anything in a library.
        raise InputError(
            f"{path}: the workbook is damaged ({error}). Open it and save it again."
        ) from None


def grids_of(tabs: Sequence[StoredTab], path: str, is_uncalculated: bool = False) -> list[Grid]:
    """Programs that cannot calculate store 0 for a formula, and may say `is_uncalculated`."""
    if not tabs:
        raise InputError(f"{path} has no tab of cells")
    grids, room = [], MOST_CELLS
    for tab in tabs:
        name = f"{path}#{tab.name}" if len(tabs) > 1 else path
        grid = Grid(name, [], tab=tab.name, hidden=tab.hidden)
        # A tab that is too long is refused only if it turns out to be the one that is wanted.
        for row in itertools.islice(_rows(tab.cells), MOST_ROWS + 1):
            grid.rows.append(row)
            room -= len(row.cells)
            if room < 0:
                raise InputError(f"{path}: too large; the limit is {MOST_CELLS:,} cells")
        _spread(grid, tab.merges)
        grids.append(grid)
    if is_uncalculated:
        _distrust_zeros(grids, NO_RESULT)
    elif has_false_zero(grids):
        _distrust_zeros(grids, _FALSE_ZERO)
    return grids


def _rows(cells: Iterable[StoredCell]) -> Iterator[SheetRow]:
    for number, in_row in itertools.groupby(cells, key=lambda cell: cell.row):
        row = SheetRow(number, [])
        for cell in in_row:
            _put(row, cell.column, _text(cell.value))
            if cell.formula:
                row.formulas[cell.column] = cell.formula
            if isinstance(cell.value, _DATES):
                date = "holds a date. Format the cell as a number, and type it again."
                _fault(row, cell.column, date)
            elif cell.fault:
                _fault(row, cell.column, cell.fault)
        if any(row.cells) or row.faults:
            yield row


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # The digits that Excel itself keeps.
    return "" if value is None else str(value).strip()


def _put(row: SheetRow, column: int, text: str) -> None:
    row.cells += [""] * (column + 1 - len(row.cells))
    row.cells[column] = text


def _fault(row: SheetRow, column: int, cause: str) -> None:
    row.faults[column] = f"cell {column_letters(column)}{row.number} {cause}"


def _distrust_zeros(grids: list[Grid], cause: str) -> None:
    for row in (row for grid in grids for row in grid.rows):
        for column, cell in enumerate(row.cells):
            if cell == "0" and column in row.formulas:
                _fault(row, column, cause)


def _spread(grid: Grid, merges: Iterable[Merge]) -> None:
    """Gives a merged cell to each row beside it that has cells of its own.

    Only a number goes sideways, and only into a column that is in use: text that is merged across
    is a title, a heading or a wide cell.
    """
    rows = {row.number: row for row in grid.rows}
    used = {column for row in grid.rows for column, cell in enumerate(row.cells) if cell}
    for merge in merges:
        first, left = rows.get(merge.rows[0]), merge.columns[0]
        if first is None or not (first[left] or left in first.faults):
            continue
        is_number = not isinstance(as_value(first[left]), str)
        columns = sorted({left, *(n for n in used if is_number and n in merge.columns)})
        numbers = merge.rows if len(merge.rows) < len(rows) else filter(merge.rows.count, rows)
        for number, column in itertools.product(numbers, columns):
            if number in rows and (number, column) != (first.number, left):
                row = rows[number]
                _put(row, column, first[left])
                row.merged[column] = (first.number, left)
                if left in first.formulas:
                    row.formulas[column] = first.formulas[left]
                if left in first.faults:
                    row.faults[column] = first.faults[left]
