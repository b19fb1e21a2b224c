"""From a path to the one table of cards that it holds."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from balance.errors import InputError, suggestion
from balance.files import StrPath
from balance.inputs.names import listed, same_name
from balance.inputs.sheets.columns import Columns, Known, check_headings, find_columns
from balance.inputs.sheets.delimited import read_delimited
from balance.inputs.sheets.grid import MOST_ROWS, Grid
from balance.inputs.text_files import DecodedText, decode, is_file, read_bytes, refuse_address

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_NEEDS_HEADER = "a header row with a column called 'card' or 'name', and usually one called 'count'"


@dataclass
class Opened:
    content: bytes
    text: DecodedText | None
    """None for a workbook."""
    grid: Grid
    columns: Columns
    notes: list[str]


class Grids(NamedTuple):
    file: str
    content: bytes
    text: DecodedText | None
    chosen: list[Grid]
    """The tab that was named, or else all of them."""


def split_tab(path: StrPath) -> tuple[str, str | None]:
    """The file and the tab in `FILE#Tab`. Either may have a `#` of its own."""
    text = os.fspath(path)
    if is_file(text):
        return text, None
    cuts = [found.start() for found in re.finditer("#", text)]
    likely = [cut for cut in cuts if re.search(r"\.\w+$", text[:cut])]
    cut = next((cut for cut in cuts if is_file(text[:cut])), likely[0] if likely else None)
    return (text, None) if cut is None else (text[:cut], text[cut + 1 :])


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_grids(path: StrPath, merit: Callable[[Grid], Any]) -> Grids:
    """`merit` chooses a text file's delimiter."""
    refuse_address(path)
    file, tab = split_tab(path)
    content = read_bytes(file)
    _refuse_other_formats(file, content)
    if is_workbook(content):
        from balance.inputs.sheets.workbook import read_workbook

        grids = read_workbook(content, file)
        return Grids(file, content, None, [_named(grids, file, tab)] if tab else grids)
    if tab is not None:
        raise InputError(f"{file} is not a workbook, so it has no tab '{tab}'")
    text = decode(content, file)
    if re.match(r"\s*<(!doctype|html|\?xml)", text.text, re.I):
        raise InputError(f"{file} is a web page, not a sheet. Download it as .xlsx or .csv.")
    return Grids(file, content, text, [read_delimited(text.text, file, merit)])


def open_sheet(path: StrPath, fields: Collection[str], known: Known) -> Opened:
    file, content, text, grids = read_grids(path, lambda grid: _merit(grid, fields, known))
    grid, notes = _likely(grids, file, fields, known)
    if not grid.rows:
        raise InputError(f"{grid.name} is empty")
    if len(grid.rows) > MOST_ROWS:
        raise InputError(f"{grid.name}: too long; the limit for a sheet is {MOST_ROWS:,} rows")
    columns = find_columns(grid, fields, known)
    if columns is None:
        first = listed((cell[:30] for cell in grid.rows[0].cells if cell), 6)
        raise InputError(f"{grid.name} needs {_NEEDS_HEADER}. Its first row has: {first}.")
    check_headings(grid, columns)
    return Opened(content, text, grid, columns, notes)


def _refuse_other_formats(file: str, content: bytes) -> None:
    suffix = os.path.splitext(file)[1].lower()
    if suffix == ".toml":
        raise InputError(f"{file} is a rules file, not a sheet. Give it with --rules.")
    if suffix == ".gsheet":
        raise InputError(f"{file} is only a link. In Google Sheets, download it as .xlsx or .csv.")
    if suffix in (".ods", ".numbers", ".xlsb", ".pdf", ".docx"):
        raise InputError(f"{file}: balance cannot read {suffix} files. Export it as .xlsx or .csv.")
    if content.startswith(_OLD_EXCEL):
        raise InputError(
            f"{file} is in Excel's old .xls format, or has a password. "
            "Save it as .xlsx or .csv, with no password."
        )


def _merit(grid: Grid, fields: Collection[str], known: Known) -> tuple[int, ...]:
    columns = find_columns(grid, fields, known)
    if columns is None:
        return (0, 0, max((len(row.cells) for row in grid.rows[:1]), default=0))
    return (1, len(columns.counts) + len(columns.figures), len(columns.header.cells))


def _named(grids: list[Grid], file: str, tab: str) -> Grid:
    by_tab = {grid.tab: grid for grid in grids}
    if (found := same_name(tab, by_tab)) is None:
        raise InputError(f"{file} has no tab '{tab}'. {suggestion(tab, by_tab)}")
    return by_tab[found]


def _likely(
    grids: list[Grid], file: str, fields: Collection[str], known: Known
) -> tuple[Grid, list[str]]:
    """The one tab that looks like a deck, and a note of any that came near."""
    if len(grids) == 1:
        return grids[0], []
    headed = [(grid, found) for grid in grids if (found := find_columns(grid, fields, known))]
    shown = [(grid, columns) for grid, columns in headed if not grid.hidden]
    likely = [
        grid
        for grid, columns in shown
        if columns.counts or any(known(row[columns.card]) for row in grid.rows)
    ] or [grid for grid, _ in shown]
    if len(likely) > 1:
        raise InputError(
            f"{file} has {len(likely)} tabs that could be the deck: "
            f'{listed(repr(grid.tab) for grid in likely)}. Choose one, as in "{likely[0].name}".'
        )
    if not likely and headed:
        name = headed[0][0].name
        raise InputError(f'{file}: only a hidden tab looks like a deck. To read it, give "{name}".')
    if not likely:
        tabs = listed(repr(grid.tab) for grid in grids)
        raise InputError(f"{file}: none of its tabs ({tabs}) has {_NEEDS_HEADER}")
    passed = [
        f"{g.tab!r} (hidden)" if g.hidden else repr(g.tab) for g, _ in headed if g is not likely[0]
    ]
    return likely[0], [f"Tabs not read: {listed(passed)}."] if passed else []
