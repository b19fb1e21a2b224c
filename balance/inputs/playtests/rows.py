"""Tells the rows of a log that are games from those that sum them up."""

import re
from collections.abc import Collection, Sequence

from balance.inputs.names import slug
from balance.inputs.sheets.cells import number_text
from balance.inputs.sheets.grid import SheetRow
from balance.inputs.typed import parse_number

_CAPTION = re.compile(
    r"((grand|sub)_?)?(totals?|sum|summary|averages?|avg|mean|median|overall|min|count|"
    r"win_?rate|итого|всего|среднее)(_(\d+|of|games?|wins?|time|minutes|turns|played|length))*"
)
_SUMMING = re.compile(
    r"(SUM|AVERAGE|MEDIAN|COUNT|SUBTOTAL)\w*\([^!]*?\$?([A-Z]+)\$?\d*:\$?\2\$?\d*\b"
)
"""A formula over part of one column."""


def summing_up(rows: Sequence[SheetRow], places: Collection[int]) -> list[SheetRow]:
    """Totals and averages, whether or not they are labelled. `places` are the columns in use."""
    found, games = [], []
    captions = [slug(next(filter(None, row.cells), "")[:200]) for row in rows]
    for place, (row, caption) in enumerate(zip(rows, captions, strict=True)):
        formulas = [row.formulas[at] for at in places if at in row.formulas]
        # Max may be who played, unless that row stands among others that sum up.
        near = captions[max(place - 1, 0) : place + 2] if caption == "max" else [caption]
        if any(map(_CAPTION.fullmatch, near)) or any(map(_SUMMING.search, formulas)):
            found.append(row)
        elif any(row[at] for at in places):
            games.append(row)
    if len(games) > 3 and _is_total(games[-1], games[:-1], places):
        found.append(games[-1])
    return found


def _is_total(row: SheetRow, above: Sequence[SheetRow], places: Collection[int]) -> bool:
    """Whether one of its cells is the sum of a column, as no game's would be by chance."""
    for at in places:
        numbers = [n for each in above if (n := parse_number(number_text(each[at])))]
        total = parse_number(number_text(row[at]))
        if len(numbers) > 2 and total == sum(numbers) and total > 2 * max(numbers):
            return True
    return False


def is_unused_checkbox(row: SheetRow, above: Sequence[SheetRow]) -> bool:
    """A column of checkboxes runs on below the last game, each of them FALSE."""

    def is_bare(each: SheetRow) -> bool:
        return {cell.lower() for cell in each.cells} <= {"", "false", "true"}

    return is_bare(row) and "true" not in map(str.lower, row.cells) and not is_bare(above[0])


def is_units(row: SheetRow) -> bool:
    """Whether it only says what the columns are counted in: "(min)", or a dash."""
    unit = re.compile(r"|[-–—]|[(\[]\D*[)\]]|min|mins|minutes", re.I)
    return all(map(unit.fullmatch, row.cells))
