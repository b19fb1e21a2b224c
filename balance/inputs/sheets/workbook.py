"""Excel workbooks: reading every tab, and writing a new one."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Sequence
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font

from balance.errors import InputError
from balance.inputs.sheets.grid import MOST_ROWS, Grid, SheetRow, Value, column_letters

MOST_UNPACKED = 100 * 2**20
SAVE_AS_XLSX = "Save or export it as .xlsx or .csv."

_DATES = (datetime.date, datetime.time, datetime.timedelta)


def read_workbook(content: bytes, path: str) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
                raise InputError(f"{path}: too large; the limit for a workbook is 100 MB unpacked")
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(f"{path} is not an .xlsx workbook. {SAVE_AS_XLSX}")
            stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        with warnings.catch_warnings(action="ignore"):
            results, formulas = (
                openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=only)
                for only in (True, False)
            )
            tabs = results.worksheets
            return [
                _grid(
                    f"{path}#{tab.title}" if len(tabs) > 1 else path,
                    tab,
                    formulas[tab.title],
                    stale,
                )
                for tab in tabs
            ]
    except InputError:
        raise
    except Exception as error:  # A damaged file can raise nearly anything in openpyxl.
        raise InputError(
            f"{path}: the workbook is damaged ({error}). Open it and save it again."
        ) from None


def _grid(name: str, results: Any, formulas: Any, stale: bool) -> Grid:
    grid = Grid(name, [], tab=results.title, hidden=results.sheet_state != "visible")
    for tab in results, formulas:
        tab.reset_dimensions()  # Some programs record them wrongly.
    for number, (cells, written) in enumerate(zip(results.rows, formulas.rows, strict=True), 1):
        row = SheetRow(number, [_text(cell.value) for cell in cells])
        for column, (cell, source) in enumerate(zip(cells, written, strict=True)):
            if source.data_type == "f":
                row.formulas[column] = str(getattr(source.value, "text", source.value))
            if fault := _fault(cell, column in row.formulas, stale):
                row.faults[column] = f"cell {column_letters(column)}{number} {fault}"
        if any(row.cells) or row.faults:
            grid.rows.append(row)
        if len(grid.rows) > MOST_ROWS:
            break  # Refused only if this turns out to be the deck's tab.
    return grid


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # The digits that Excel itself keeps.
    return "" if value is None else str(value).strip()


def _fault(cell: Any, is_formula: bool, stale: bool) -> str:
    # Programs that cannot calculate store nothing, or else 0 and a request to calculate.
    missing = cell.data_type != "str" if cell.value is None else stale and cell.value == 0
    if is_formula and missing:
        return "is a formula with no saved result. Open the workbook in a spreadsheet and save it."
    if isinstance(cell.value, _DATES):
        return "holds a date. Format the cell as a number, and type it again."
    return f"holds the error {cell.value}. Mend its formula." if cell.data_type == "e" else ""


def write_workbook(rows: Sequence[Sequence[Value]]) -> bytes:
    """One tab, whose first row is its header."""
    book = openpyxl.Workbook()
    tab = book.worksheets[0]
    tab.title, tab.freeze_panes = "Deck", "B2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell: Any = tab.cell(number, column)
            if not isinstance(value, str):
                cell.value = value
            elif value:
                cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
                cell.data_type = "s"  # Never a formula, now or when the cell is edited.
                cell.quotePrefix = value[0] in "=+-@"
            if number == 1:
                cell.font = Font(bold=True)
    for column, values in enumerate(zip(*rows, strict=True)):
        widest = max(len(str(value)) for value in values)
        tab.column_dimensions[column_letters(column)].width = min(widest + 3, 50)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
