"""Lines of a text file that a stray delimiter or quote has put out of joint."""

import re

from balance.inputs.sheets.cells import is_number
from balance.inputs.sheets.columns import Columns, is_numeric
from balance.inputs.sheets.grid import Grid, SheetRow
from balance.inputs.sheets.sought import Sought


def rejoin_last_cells(grid: Grid, header: SheetRow, text: str) -> list[SheetRow]:
    """Makes one cell again of a last column's sentence whose commas were not quoted."""
    width, rejoined = len(header.cells), []
    rows = [row for row in grid.rows if row.number > header.number]
    if not header[width - 1]:
        return []
    numeric = [n for n in range(width) if is_numeric([row[n] for row in rows])]
    for row in rows:
        is_prose = all(re.match(r" [^\W\d]", text[start:end]) for start, end in row.spans[width:])
        is_in_step = all(is_number(row[n]) or not row[n] for n in numeric)
        if len(row.cells) > width and is_prose and is_in_step and " " in row[width - 1]:
            start, end = row.spans[width - 1][0], row.spans[-1][1]
            row.cells[width - 1 :], row.spans[width - 1 :] = (
                [text[start:end].strip()],
                [(start, end)],
            )
            rejoined.append(row)
    return rejoined


def check_joints(row: SheetRow, grid: Grid, columns: Columns, sought: Sought) -> None:
    if not grid.delimiter or not columns.header.number:
        return
    last_used = max([columns.card or 0, *columns.counts, *columns.figures.values()])
    is_cut_short = not sought.has_counts and last_used + 1 == len(columns.header.cells)
    is_shifted = is_number(row[last_used + 1]) or (is_cut_short and _may_go_on(columns, sought))
    if any(row.cells[len(columns.header.cells) :]) and is_shifted:
        raise grid.refusal(
            row,
            f"it has more cells than the header. Quote any cell with {grid.delimiter!r} in it.",
        )
    for line in row.further_lines:
        inner = SheetRow(0, [cell.strip() for cell in line.split(grid.delimiter)])
        whole = len(inner.cells) == len(columns.header.cells) > 1
        counted = is_number(inner[columns.count]) if columns.counts else whole
        if sought.known(inner[columns.card]) and counted:
            raise grid.refusal(
                row, "a quote opened here takes in the rows below. Close or remove it."
            )
    if len(row.cells) == 1 and (other := re.search(r"[,;\t]\s*\d+\s*($|[,;\t])", row[0])):
        if columns.counts or not sought.has_counts:
            raise grid.refusal(
                row, f"it is divided by {other[0][0]!r}, and the header by {grid.delimiter!r}"
            )


def _may_go_on(columns: Columns, sought: Sought) -> bool:
    """Whether any figure is a list, whose own commas may have been taken for the file's."""
    return any(shape.item for name, shape in sought.fields.items() if name in columns.figures)
