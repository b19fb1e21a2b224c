"""From a path to the one table of cards that it holds."""

from collections.abc import Collection
from dataclasses import dataclass

from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.names import listed
from balance.inputs.sheets.columns import Columns, Known, check_headings, find_columns
from balance.inputs.sheets.formats import read_grids
from balance.inputs.sheets.grid import MOST_ROWS, Grid
from balance.inputs.text_files import DecodedText

_NEEDS_HEADER = "a header row with a column called 'card' or 'name', and usually one called 'count'"


@dataclass
class Opened:
    content: bytes
    text: DecodedText | None
    """None for a workbook."""
    grid: Grid
    columns: Columns
    notes: list[str]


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


def _merit(grid: Grid, fields: Collection[str], known: Known) -> tuple[int, ...]:
    columns = find_columns(grid, fields, known)
    if columns is None:
        return (0, 0, max((len(row.cells) for row in grid.rows[:1]), default=0))
    return (1, len(columns.counts) + len(columns.figures), len(columns.header.cells))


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
