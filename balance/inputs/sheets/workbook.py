"""Excel workbooks: reading every tab, and writing a new one."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font

from balance.inputs.sheets.grid import Grid, Value, column_letters
from balance.inputs.sheets.stored import (
    NO_RESULT,
    Merge,
    StoredCell,
    StoredTab,
    grids_of,
    holds_error,
)
from balance.inputs.sheets.xlsx.package import MAIN_PART, Package, descendants, link_attribute
from balance.inputs.sheets.xlsx.references import Area

_LONGEST_TITLE = 31
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s[^>]*?ref=["']([$\w:]+)""")


def read_workbook(content: bytes, package: Package, path: str) -> list[Grid]:
    main = package.parts[MAIN_PART]
    if _STRICT.search(main):  # The same XML under other names, which openpyxl does not know.
        usual = rb"http://schemas.openxmlformats.org/\1/2006/"
        package.parts = {name: _STRICT.sub(usual, part) for name, part in package.parts.items()}
        content = package.content()
    with warnings.catch_warnings(action="ignore"):
        results, formulas = (
            openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=only)
            for only in (True, False)
        )
        tabs = [
            StoredTab(
                tab.title,
                tab.sheet_state != "visible",
                _cells(tab, formulas[tab.title]),
                _merges(package, tab.title),
            )
            for tab in results.worksheets
        ]
        return grids_of(tabs, path, is_uncalculated=b'fullCalcOnLoad="1"' in main)


def _cells(results: Any, formulas: Any) -> Iterator[StoredCell]:
    for tab in results, formulas:
        tab.reset_dimensions()  # Some programs record them wrongly.
    for number, (cells, written) in enumerate(zip(results.rows, formulas.rows, strict=True), 1):
        for column, cell in enumerate(cells):
            source, formula, fault = written[column], "", ""
            if source.data_type == "f":
                formula = str(getattr(source.value, "text", source.value))
            if formula and cell.value is None and cell.data_type != "str":
                fault = NO_RESULT
            elif cell.data_type == "e":
                fault = holds_error(cell.value)
            if cell.value is not None or formula or fault:
                yield StoredCell(number, column, cell.value, formula, fault)


def _merges(package: Package, tab: str) -> Iterator[Merge]:
    """openpyxl gives them only by making an object of every cell in each."""
    parts = {link.id: link.part for link in package.links(MAIN_PART)}
    for node in descendants(package.tree(MAIN_PART), "sheet"):
        if node.get("name") == tab:
            for found in _MERGE.findall(package.parts[parts[node.attrib[link_attribute(node)]]]):
                area = Area.parse(found.decode())
                yield Merge(area.rows, area.columns)


def write_workbook(tabs: Mapping[str, Sequence[Sequence[Value]]]) -> bytes:
    """From each tab's title to its rows, of which the first is its header."""
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for title, rows in tabs.items():
        _fill(book.create_sheet(re.sub(r"[\\*?:/\[\]]", " ", title)[-_LONGEST_TITLE:]), rows)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _fill(tab: Any, rows: Sequence[Sequence[Value]]) -> None:
    tab.freeze_panes = "B2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell: Any = tab.cell(number, column)
            if not isinstance(value, str):
                cell.value = value
            elif value:
                cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
                cell.data_type = "s"  # Never a formula, now or when the cell is edited.
                cell.quotePrefix = value[0] in "=+-@"
                if "\n" in value:
                    cell.alignment = Alignment(wrap_text=True)
            if number == 1:
                cell.font = Font(bold=True)
    for column, values in enumerate(zip(*rows, strict=True)):
        widest = max(len(str(value)) for value in values)
        tab.column_dimensions[column_letters(column)].width = min(widest + 3, 50)
