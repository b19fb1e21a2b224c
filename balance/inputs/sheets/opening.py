"""From a path to the tables of cards that it holds: one, or one for each tab that is a deck."""

from dataclasses import dataclass

from balance.core.cards import MOST_CARDS
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.names import listed
from balance.inputs.sheets.cells import is_count, read_count
from balance.inputs.sheets.columns import Columns, check_headings, find_columns, is_serial
from balance.inputs.sheets.formats import read_grids, split_tab
from balance.inputs.sheets.grid import MOST_ROWS, Grid, column_letters
from balance.inputs.sheets.header import familiar_headings, find_header
from balance.inputs.sheets.sought import ChosenColumns, Sought
from balance.inputs.sheets.tabs import choose_tabs
from balance.inputs.text_files import DecodedText


@dataclass
class Opened:
    file: str
    content: bytes
    text: DecodedText | None
    """None for a workbook."""
    grid: Grid
    columns: Columns


def open_sheet(path: StrPath, sought: Sought) -> tuple[list[Opened], list[str]]:
    """The tables, and a note of any tabs that are not read."""
    file, content, text, grids = read_grids(path, lambda grid: _merit(grid, sought))
    notes: list[str] = []
    if len(grids) > 1 and not split_tab(path)[1]:
        grids, notes = choose_tabs(grids, file, sought)
    return [Opened(file, content, text, grid, _columns(grid, sought)) for grid in grids], notes


def _merit(grid: Grid, sought: Sought) -> tuple[float, ...]:
    """Of one way to divide a text file: by the headings that it gives, or else its regularity."""
    header = find_header(grid, sought)
    if header and (familiar := familiar_headings(header, sought)):
        return (familiar, len(header.cells))
    widths = [len(row.cells) for row in grid.rows]
    usual = max(set(widths), key=lambda width: (widths.count(width), width), default=0)
    return (0, widths.count(usual) / len(widths) if usual > 1 else 0, usual)


def _columns(grid: Grid, sought: Sought) -> Columns:
    if not grid.rows:
        raise InputError(f"{grid.name} is empty")
    if len(grid.rows) > MOST_ROWS:
        raise InputError(f"{grid.name}: too long; the limit for a sheet is {MOST_ROWS:,} rows")
    columns = find_columns(grid, sought)
    if not columns.header.number and sought.chosen == ChosenColumns():
        _refuse_unclear(grid, columns)
    if columns.card is None and not (columns.figures if sought.fields else columns.ignored):
        headings = listed((cell[:30] for cell in columns.header.cells if cell), 6) or "none"
        raise InputError(
            f"{grid.name} has no column that says which card a row is. Name it with "
            f"--name-column. Its headings are: {headings}."
        )
    check_headings(grid, columns, sought)
    return columns


def _refuse_unclear(grid: Grid, columns: Columns) -> None:
    """With no header, only the designer knows whether a column of small numbers is the count."""
    counts = [n for n in columns.ignored if _could_count([row[n] for row in grid.rows])]
    if not counts and columns.others and (columns.card is not None or columns.figures):
        return
    example = f"--name-column {column_letters(columns.card or 0)}"
    if counts:
        example += f", and --count-column {column_letters(counts[0])} if that has the copies"
    first = listed((cell[:30] for cell in grid.rows[0].cells if cell), 6)
    raise InputError(
        f"{grid.name} has no header row: its first row has {first}. Add one, or give the columns "
        f"by letter, as in {example}."
    )


def _could_count(cells: list[str]) -> bool:
    counts = [cell for cell in cells if is_count(cell)]
    fits = sum(map(read_count, counts)) <= MOST_CARDS
    return fits and 2 * len(counts) > len(cells) and not is_serial(cells)
