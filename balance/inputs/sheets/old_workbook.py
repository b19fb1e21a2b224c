"""Reads Excel's old .xls format, which gives the results of formulas but not their text."""

import datetime
import io
from collections.abc import Iterator
from typing import Any

import xlrd

from balance.errors import InputError
from balance.inputs.sheets.grid import Grid
from balance.inputs.sheets.stored import (
    Merge,
    StoredCell,
    StoredTab,
    grids_of,
    holds_error,
)

_LOCKED_XLSX = "EncryptedPackage".encode("utf-16-le")
"""An .xlsx with a password comes wrapped in the old format, under this name."""


def read_old_workbook(content: bytes, path: str) -> list[Grid]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error) or _LOCKED_XLSX in content:
            raise InputError(f"{path} has a password. Save it again with none.") from None
        raise
    tabs = [
        StoredTab(tab.name, bool(tab.visibility), _cells(tab), _merges(tab))
        for tab in book.sheets()
    ]
    return grids_of(tabs, path)


def _merges(tab: Any) -> Iterator[Merge]:
    for top, below, left, beyond in tab.merged_cells:
        yield Merge(range(top + 1, below + 1), range(left, beyond))


def _cells(tab: Any) -> Iterator[StoredCell]:
    for number, row in enumerate(tab.get_rows(), 1):
        for column, cell in enumerate(row):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                error = xlrd.error_text_from_code.get(cell.value, "#N/A")
                yield StoredCell(number, column, error, fault=holds_error(error))
            elif cell.ctype == xlrd.XL_CELL_DATE:
                yield StoredCell(number, column, _date(cell, tab.book))
            elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                yield StoredCell(number, column, bool(cell.value))
            elif cell.value != "":
                yield StoredCell(number, column, cell.value)


def _date(cell: Any, book: Any) -> Any:
    """A length of time, if its format shows no day or year."""
    days = cell.value
    shown = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or ""
    if days < 1 or (shown and not {"d", "y"} & set(shown.lower())):
        return datetime.timedelta(seconds=round(days * 86400))
    return xlrd.xldate_as_datetime(days, book.datemode)
