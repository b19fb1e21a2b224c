"""CSV and TSV files.

The `csv` module is not used for reading: it cannot say where a cell lies, which a faithful copy
needs, and it lets one stray quote swallow the rows below.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from balance.errors import InputError
from balance.inputs.files import Text
from balance.inputs.sheets.grid import Edits, Grid, SheetRow, Value, as_text, from_text

_DELIMITERS = "\t,;|"
_SAMPLE = 20_000
_MOST_COLUMNS = 16_384
_LINE_END = re.compile(r"\r*\n|\r")


def read_delimited(text: str, name: str, merit: Callable[[Grid], Any]) -> Grid:
    """The rows of `text`, under the delimiter that gives them the most `merit`."""
    if declared := re.match(r'"?sep=(.)"?[\r\n]', text, re.I):
        return _split(text, name, declared[1])
    sample = text[:_SAMPLE]
    return _split(text, name, max(_DELIMITERS, key=lambda each: merit(_split(sample, name, each))))


def _split(text: str, name: str, delimiter: str) -> Grid:
    mark = re.escape(delimiter)
    cell = re.compile(rf' *=?"((?:[^"]++|"")*+)" *(?={mark}|[\r\n]|\Z)|[^{mark}\r\n]*')
    blank = re.compile(rf"(?:[{mark} ]*+(?:\r*\n|\r))*+")
    grid, at, number, line = Grid(name, [], delimiter), 0, 1, 1
    while at < len(text):
        skipped = blank.match(text, at)[0]  # type: ignore[index]
        lines = len(_LINE_END.findall(skipped))
        at, row = at + len(skipped), SheetRow(number + lines, [], line + lines)
        while not row.cells or text.startswith(delimiter, at - 1):
            found = cell.match(text, at)
            assert found
            content = found[0] if found[1] is None else found[1].replace('""', '"')
            row.cells.append(from_text(content.strip()).strip())
            row.spans.append(found.span())
            at = found.end() + 1
            if len(row.cells) > _MOST_COLUMNS:
                raise grid.refusal(row, f"too wide; the limit is {_MOST_COLUMNS:,} columns")
        end = _LINE_END.match(text, at - 1)
        at = end.end() if end else at
        row.further_lines = _LINE_END.split(text[row.spans[0][0] : row.spans[-1][1]])[1:]
        number, line = row.number + 1, row.line + len(row.further_lines) + 1
        grid.add(row)
    return grid


def write_delimited(rows: Sequence[Sequence[Value]], delimiter: str) -> bytes:
    """With a byte-order mark where Excel needs one to see that it is UTF-8."""
    text = "".join(delimiter.join(_cell(each, delimiter) for each in row) + "\r\n" for row in rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _cell(value: Value, delimiter: str) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    text = as_text(value)
    quoted = re.search(rf'[{re.escape(delimiter)},;"\r\n]', text)
    return '"' + text.replace('"', '""') + '"' if quoted else text


def edit_delimited(source: Text, grid: Grid, edits: Edits) -> bytes:
    """The same file, to the byte, but for `edits`."""
    text, pieces, at = source.text, [], 0
    usual_end = found[0] if (found := _LINE_END.search(text, grid.rows[0].spans[-1][1])) else "\n"
    for row in grid.rows:
        start, end = row.spans[0][0], row.spans[-1][1]
        cells = _changed([text[a:b] for a, b in row.spans], edits.cells.get(row.number, {}), grid)
        lines = [] if row.number in edits.dropped else [cells]
        for new in edits.after.get(row.number, ()):
            lines.append(_changed(cells if new.is_copy else [""] * len(cells), new.cells, grid))
        pieces += [text[at:start], usual_end.join(map(grid.delimiter.join, lines))]
        at = found.end() if not lines and (found := _LINE_END.match(text, end)) else end
    try:
        return source.mark + "".join([*pieces, text[at:]]).encode(source.encoding)
    except UnicodeEncodeError as error:
        raise InputError(
            f"{grid.name} is in {source.encoding}, which has no '{error.object[error.start]}'. "
            "Save it as UTF-8 first."
        ) from None


def _changed(cells: list[str], values: Mapping[int, Value], grid: Grid) -> list[str]:
    cells = cells + [""] * (max(values, default=0) + 1 - len(cells))
    for column, value in values.items():
        # A whole number keeps the quotes, spaces and decimal zeros of the one it replaces.
        old = re.fullmatch(r'([\s="]*)\d+((?:[.,]0+)?[\s"]*)', cells[column])
        if old and type(value) is int:
            cells[column] = f"{old[1]}{value}{old[2]}"
        else:
            cells[column] = _cell(value, grid.delimiter)
    return cells
