"""CSV and TSV files.

The `csv` module is not used for reading: it cannot say where a cell lies, which a faithful copy
needs, and it lets one stray quote swallow the rows below.
"""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from balance.inputs.sheets.grid import Block, Edits, Grid, SheetRow, Value, as_text, from_text
from balance.inputs.text_files import DecodedText

_DELIMITERS = "\t,;|:"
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
    text = value if value == "-" else as_text(value)  # Alone, it is no formula.
    quoted = re.search(rf'[{re.escape(delimiter)},;"\r\n]', text)
    return '"' + text.replace('"', '""') + '"' if quoted else text


class TextEditor:
    """Makes a copy of a CSV or TSV file that is the same to the byte, but for the edits."""

    def __init__(self, source: DecodedText, grid: Grid, block: Block) -> None:
        if grid.name.lower().endswith(".csv") and grid.delimiter not in source.text:
            # It has one column, and the delimiter that it was read with is only a guess.
            unused = (each for each in ",;" if each not in source.text)
            grid = dataclasses.replace(grid, delimiter=next(unused, grid.delimiter))
        self.source, self.grid, self.block = source, grid, block
        self.notes: list[str] = []

    def taken_columns(self) -> set[int]:
        return set()

    def needed_rows(self, dropped: set[int]) -> dict[int, str]:
        return {}

    def edited(self, edits: Edits) -> bytes:
        text, grid, pieces, at = self.source.text, self.grid, [], 0
        found = _LINE_END.search(text, grid.rows[0].spans[-1][1])
        usual_end = found[0] if found else "\n"
        for row in grid.rows:
            start, end = row.spans[0][0], row.spans[-1][1]
            lines = self._lines(row, edits)
            pieces += [text[at:start], usual_end.join(map(grid.delimiter.join, lines))]
            at = found.end() if not lines and (found := _LINE_END.match(text, end)) else end
        self.source = dataclasses.replace(self.source, text="".join([*pieces, text[at:]]))
        return self._encoded(self.source.text)

    def _lines(self, row: SheetRow, edits: Edits) -> list[list[str]]:
        """What becomes of one row: itself, edited or gone, and any that are added after it."""
        cells = [self.source.text[start:end] for start, end in row.spans]
        cells = _changed(cells, edits.cells.get(row.number, {}), self.grid)
        own = {*self.block.columns, *edits.headings}
        lines = []
        if row.number in edits.emptied:
            lines.append(["" if column in own else cell for column, cell in enumerate(cells)])
        elif row.number not in edits.dropped:
            lines.append(cells)
        for new in edits.after.get(row.number, ()):
            kept = [cell if new.is_copy and n in own else "" for n, cell in enumerate(cells)]
            lines.append(_changed(kept, new.cells, self.grid))
        return lines

    def _encoded(self, text: str) -> bytes:
        try:
            return self.source.mark + text.encode(self.source.encoding)
        except UnicodeEncodeError as error:
            lacking = error.object[error.start]
            self.notes.append(f"It is in UTF-8, since {self.source.encoding} has no '{lacking}'.")
            return text.encode("utf-8-sig")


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
