"""From a path to the tables of cards that it holds: one, or one for each deck."""

import dataclasses
import statistics
from dataclasses import dataclass

from balance.core.cards import MOST_CARDS
from balance.errors import InputError
from balance.files import StrPath
from balance.inputs.names import listed
from balance.inputs.sheets.cells import is_count, number_in, read_count
from balance.inputs.sheets.columns import (
    Columns,
    check_headings,
    find_columns,
    is_numeric,
    is_serial,
)
from balance.inputs.sheets.formats import read_grids, split_tab
from balance.inputs.sheets.grid import MOST_ROWS, Grid, SheetRow, column_letters
from balance.inputs.sheets.header import familiar_headings, find_header
from balance.inputs.sheets.joints import rejoin_last_cells
from balance.inputs.sheets.sought import ChosenColumns, Sought
from balance.inputs.sheets.stacking import tables_in
from balance.inputs.sheets.tabs import choose_tabs
from balance.inputs.text_files import DecodedText

_USUAL_COPIES = 20


@dataclass
class Opened:
    file: str
    content: bytes
    text: DecodedText | None
    """None for a workbook."""
    grid: Grid
    columns: Columns


def open_sheet(path: StrPath, sought: Sought) -> tuple[list[Opened], list[str]]:
    """The tables, and notes of any tabs or tables that are not read."""
    read = read_grids(path, lambda grid: merit_of(grid, sought))
    (file, content, text, grids), notes = read, read.notes
    if len(grids) > 1 and not split_tab(path)[1]:
        grids, notes = choose_tabs(grids, file, sought)
    opened = []
    for grid in grids:
        header = find_header(grid, sought)
        if header:
            notes += rejoined(grid, header, text)
        first, *others = tables_in(grid, header, sought)
        opened.append(Opened(file, content, text, first, _columns(first, sought)))
        has_counts = bool(opened[-1].columns.counts)
        for table in others:
            columns = _columns(table, sought)
            if columns.counts or not has_counts:
                opened.append(Opened(file, content, text, table, columns))
            else:
                where = f" of tab {grid.tab!r}" if len(grids) > 1 else ""
                notes.append(
                    f"The table at {columns.header.place}{where} is passed over, having no column "
                    "of counts."
                )
    return [_counted_alike(each, opened, sought) for each in opened], notes


def rejoined(grid: Grid, header: SheetRow, text: DecodedText | None) -> list[str]:
    """Mends a text file's last column, and says so."""
    if text is None or not (rows := rejoin_last_cells(grid, header, text.text)):
        return []
    return [
        f"The text after the last column's {grid.delimiter!r} is read as part of that "
        f"column: {listed((row.place for row in rows), 6)}."
    ]


def _counted_alike(table: Opened, tables: list[Opened], sought: Sought) -> Opened:
    """A heading that gives one deck's counts gives another's too."""
    counted = (each.columns for each in tables if each.columns.counts)
    headings = {columns.header[columns.count] for columns in counted} - {""}
    same = [n for n in table.columns.ignored if table.columns.header[n] in headings]
    if table.columns.counts or not same:
        return table
    chosen = dataclasses.replace(sought.chosen, count=table.columns.header[same[0]])
    columns = _columns(table.grid, dataclasses.replace(sought, chosen=chosen))
    return dataclasses.replace(table, columns=columns)


def merit_of(grid: Grid, sought: Sought) -> tuple[float, ...]:
    """Of one way to divide a text file: by the headings that it gives, or else its regularity."""
    header = find_header(grid, sought)
    if header and (familiar := familiar_headings(header, sought)):
        # One cell may be a whole line that is wrongly divided, such as the title `Cards,,,`.
        return (familiar, len(header.cells)) if len(header.cells) > 1 else (0, 0.5, 0)
    widths = [len(row.cells) for row in grid.rows]
    usual = max(set(widths), key=lambda width: (widths.count(width), width), default=0)
    share = widths.count(usual) / len(widths) if usual > 1 else 0
    is_punctuation = grid.delimiter == ":" and (share < 0.9 or usual < 3)
    return (0, 0, 0) if is_punctuation else (0, share, usual)


def check_length(grid: Grid) -> None:
    if not grid.rows:
        raise InputError(f"{grid.name} is empty")
    if len(grid.rows) > MOST_ROWS:
        raise InputError(f"{grid.name}: too long; the limit for a sheet is {MOST_ROWS:,} rows")


def _columns(grid: Grid, sought: Sought) -> Columns:
    check_length(grid)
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
    cells = {column: [row[column] for row in grid.rows] for column in columns.ignored}
    numeric = [column for column in cells if is_numeric(cells[column])]
    counts = [column for column in numeric if _could_count(cells[column], len(numeric) == 1)]
    if not counts and len(columns.others) > (1 if columns.card is None else 0):
        return
    example = f"--name-column {column_letters(columns.card or 0)}"
    if counts := [column for column in counts if column != (columns.card or 0)]:
        example += f", and --count-column {column_letters(counts[0])} if that has the copies"
    first = listed((cell[:30] for cell in grid.rows[0].cells if cell), 6)
    raise InputError(
        f"{grid.name} has no header row: its first row has {first}. Add one, or give the columns "
        f"by letter, as in {example}."
    )


def _could_count(cells: list[str], is_the_only_figure: bool) -> bool:
    counts = [read_count(cell) for cell in cells if is_count(cell)]
    if 2 * len(counts) <= len(cells) or sum(counts) > MOST_CARDS or is_serial(cells):
        return False
    if len(counts) > _USUAL_COPIES and counts == sorted(counts) and len(set(counts)) > 2:
        return False  # A long list is sorted by its level or its cost, and not by its copies.
    are_few = statistics.median(counts) <= _USUAL_COPIES
    return is_the_only_figure or (are_few and min(map(number_in, cells)) >= 0)
