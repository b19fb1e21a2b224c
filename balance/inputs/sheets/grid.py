"""A sheet's cells as text, whatever its format, and changes to be made to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from balance.errors import InputError
from balance.inputs.names import listed

SHEET_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".numbers")
MOST_ROWS = 20_000

Value = str | int | float | bool

_FORMULA_START = re.compile(r"['\s]*[=+\-@]|'*[\t\r]")


def as_text(value: str) -> str:
    """`value` for a CSV cell, with an apostrophe before what a spreadsheet would run."""
    return f"'{value}" if _FORMULA_START.match(value) else value


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell[1:]) else cell


def as_value(cell: str) -> Value:
    """What a workbook held, where it gave this text."""
    if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", cell):
        return float(cell) if "." in cell else int(cell)
    return cell


def column_letters(column: int) -> str:
    """A spreadsheet's name for a column counted from 0."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    """The inverse of `column_letters`."""
    before = column_number(letters[:-1]) + 1 if letters[:-1] else 0
    return 26 * before + ord(letters[-1]) - ord("A")


def now_values(cells: Iterable[str]) -> str:
    """The note on those of a copy's cells that have lost their formulas."""
    return (
        f"Formulas that could have changed with the rest are now their values: {listed(cells, 6)}."
    )


@dataclass
class SheetRow:
    number: int
    """As a spreadsheet shows it."""
    cells: list[str]
    line: int = 0
    """Where it begins in a text file."""
    spans: list[tuple[int, int]] = field(default_factory=list)
    """Where each cell is in a text file."""
    further_lines: list[str] = field(default_factory=list)
    """Those that it runs on to, within quotes."""
    formulas: dict[int, str] = field(default_factory=dict)
    faults: dict[int, str] = field(default_factory=dict)
    """Why a cell cannot be read as a name or a figure."""
    merged: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The cells that only repeat a merged one, with its row and column."""

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def continues(self, columns: Iterable[int]) -> bool:
        """Whether all that it has in these columns is the lower part of merged cells."""
        tops = [self.merged.get(n, (self.number, n))[0] for n in columns if self[n]]
        return bool(tops) and self.number not in tops

    @property
    def place(self) -> str:
        if not self.line:
            return f"row {self.number}"
        if self.line == self.number:
            return f"line {self.line}"
        return f"line {self.line} (row {self.number})"


@dataclass
class Grid:
    name: str
    """The file as the user gave it, with the tab if there are several."""
    rows: list[SheetRow]
    """Those that are not blank."""
    delimiter: str = ""
    tab: str = ""
    hidden: bool = False

    def add(self, row: SheetRow) -> None:
        if any(row.cells) or row.faults:
            self.rows.append(row)
        if len(self.rows) > MOST_ROWS:
            raise InputError(f"{self.name}: too long; the limit for a sheet is {MOST_ROWS:,} rows")

    def refusal(self, row: SheetRow, cause: str) -> InputError:
        return InputError(f"{self.name}, {row.place}: {cause}")


@dataclass(frozen=True)
class Block:
    """Where in its sheet a list of cards lies."""

    header: int
    rows: frozenset[int]
    """Those that are cards."""
    columns: frozenset[int]
    """Those that are about each row's card, and not something else that stands beside the list."""
    read: frozenset[int]
    """The columns that make the deck."""
    totals: frozenset[int]
    captions: frozenset[tuple[int, int]]
    """The cells among the names that are no card's, by row and column."""

    def holds(self, cell: tuple[int, int]) -> bool:
        return cell[0] in self.rows and cell[1] in self.columns


class NewRow(NamedTuple):
    cells: dict[int, Value]
    is_copy: bool
    """Whether its other cells are those of the row that it follows."""


@dataclass
class Edits:
    """Each is keyed by a row's present number."""

    cells: dict[int, dict[int, Value]] = field(default_factory=dict)
    dropped: set[int] = field(default_factory=set)
    after: dict[int, list[NewRow]] = field(default_factory=dict)
    emptied: set[int] = field(default_factory=set)
    """The rows that lose their card, but stay for the sake of something else."""
    headings: dict[int, str] = field(default_factory=dict)
    """Those of the new columns."""

    def put(self, row: SheetRow, column: int, value: Value) -> None:
        self.cells.setdefault(row.number, {})[column] = value
