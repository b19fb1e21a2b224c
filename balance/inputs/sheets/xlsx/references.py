"""Finds the references, names and functions in a formula, and rewrites its references.

openpyxl's tokenizer will not do: it alters white space, and fails on some formulas that Excel
writes, such as those with a quoted bracket in a table's column.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from openpyxl.utils import column_index_from_string

from balance.inputs.sheets.grid import column_letters

LAST_ROW = 2**20
LAST_COLUMN = 2**14 - 1

Cell = tuple[int, int]
"""A row counted from 1, and a column counted from 0."""

_LETTER = r"""[^\s'"!:,;(){}\[\]+\-*/^&=<>%#@]"""
_COLUMN = r"\$?(?:[A-W][A-Z]{2}|X[A-E][A-Z]|XF[A-D]|[A-Z]{1,2})"
_ROW = r"\$?[1-9]\d{0,6}"
_CELL = _COLUMN + _ROW
_TAB = rf"(?:'(?:[^']|'')+'|(?!{_CELL}:)(?:\[\d+\])?(?:{_LETTER}+(?::{_LETTER}+)?)?)!"
_IN_BRACKETS = r"(?:'.|[^\[\]'])"
_TOKEN = re.compile(
    rf"""
      "(?:[^"]|"")*"
    | (?P<quote>INDIRECT\(")?(?P<tab>{_TAB})?
      (?P<area>{_CELL}(?::(?P=tab)?{_CELL})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})
      (?!{_LETTER}|[(\[!])(?(quote)"\))
    | (?P<scope>{_TAB})?
      (?:(?P<table>{_LETTER}*)\[(?P<columns>(?:{_IN_BRACKETS}|\[{_IN_BRACKETS}*\])*)\]
        |(?P<name>{_LETTER}+)(?P<call>\()?)
    | (?P<colon>:)
    """,
    re.I | re.X | re.S,
)
_CORNER = re.compile(r"(?:(\$?)([A-Z]+))?(?:(\$?)(\d+))?", re.I)


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, text: str) -> "Area":
        return Reference.parse(text).area

    @classmethod
    def of(cls, cell: Cell) -> "Area":
        return cls(*cell, *cell)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def cells(self) -> list[Cell]:
        return [(row, column) for row in self.rows for column in self.columns]

    def holds(self, cell: Cell) -> bool:
        return self.top <= cell[0] <= self.bottom and self.left <= cell[1] <= self.right

    def __str__(self) -> str:
        first, last = address((self.top, self.left)), address((self.bottom, self.right))
        return first if first == last else f"{first}:{last}"


WHOLE_TAB = Area(1, 0, LAST_ROW, LAST_COLUMN)


def address(cell: Cell) -> str:
    return f"{column_letters(cell[1])}{cell[0]}"


class Corner(NamedTuple):
    """One end of a reference. A whole column has no row, and a whole row no column."""

    row: int | None
    column: int | None
    fixed_row: bool
    fixed_column: bool

    @classmethod
    def parse(cls, text: str) -> "Corner":
        found = _CORNER.fullmatch(text)
        if not found or not text:
            raise ValueError(f"'{text}' is no cell")
        row = int(found[4]) if found[4] else None
        column = column_index_from_string(found[2]) - 1 if found[2] else None
        return cls(row, column, bool(found[3]), bool(found[1]))

    def shifted(self, rows: int, columns: int) -> "Corner":
        row, column = self.row, self.column
        if row is not None and not self.fixed_row:
            row = (row + rows - 1) % LAST_ROW + 1
        if column is not None and not self.fixed_column:
            column = (column + columns) % (LAST_COLUMN + 1)
        return self._replace(row=row, column=column)

    def __str__(self) -> str:
        text = ""
        if self.column is not None:
            text += ("$" if self.fixed_column else "") + column_letters(self.column)
        if self.row is not None:
            text += ("$" if self.fixed_row else "") + str(self.row)
        return text


@dataclass(frozen=True)
class Reference:
    corners: tuple[Corner, ...]
    """One for a cell; two for a range, the upper first."""
    prefix: str = ""
    """The tab as it is written, with its `!`."""
    quoted: bool = False
    """Whether it is the text in `INDIRECT("B2")`."""

    @classmethod
    def parse(cls, text: str, prefix: str = "", quoted: bool = False) -> "Reference":
        corners = [Corner.parse(each.removeprefix(prefix)) for each in text.split(":", 1)]
        return cls(tuple(sorted(corners, key=lambda corner: corner.row or 0)), prefix, quoted)

    @property
    def area(self) -> Area:
        rows = [each.row for each in self.corners if each.row is not None] or [1, LAST_ROW]
        columns = [each.column for each in self.corners if each.column is not None]
        columns = columns or [0, LAST_COLUMN]
        return Area(min(rows), min(columns), max(rows), max(columns))

    def with_rows(self, top: int, bottom: int) -> "Reference":
        pairs = zip(self.corners, (top, bottom), strict=False)
        return replace(self, corners=tuple(corner._replace(row=row) for corner, row in pairs))

    def shifted(self, rows: int, columns: int) -> "Reference":
        """As it would be in a formula that was filled so far down and to the right."""
        if self.quoted:
            return self
        return replace(self, corners=tuple(each.shifted(rows, columns) for each in self.corners))

    def __str__(self) -> str:
        text = self.prefix + ":".join(map(str, self.corners))
        return f'INDIRECT("{text}")' if self.quoted else text


class Name(NamedTuple):
    """A defined name, a table's or a function's."""

    prefix: str
    name: str
    is_called: bool


class TablePart(NamedTuple):
    """As in `Cards[[#This Row],[Count]]`. Within the table, its name may be left out."""

    table: str
    columns: list[str]
    this_row: bool


class Span:
    """The colon of a range whose ends are worked out, as in `A1:INDEX(A:A, 5)`."""


Token = Reference | Name | TablePart | Span


def tab_name(prefix: str) -> str:
    name = prefix.removesuffix("!")
    return name[1:-1].replace("''", "'") if name.startswith("'") else name


def tokens(formula: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(formula):
        if found["area"]:
            yield _reference(found)
        elif found["name"]:
            yield Name(found["scope"] or "", found["name"], bool(found["call"]))
        elif found["columns"] is not None:
            yield _table_part(found["table"], found["columns"])
        elif found["colon"]:
            yield Span()


def references(formula: str) -> list[Reference]:
    return [token for token in tokens(formula) if isinstance(token, Reference)]


def rewritten(formula: str, change: Callable[[Reference], Reference]) -> str:
    def replacement(found: re.Match[str]) -> str:
        if not found["area"]:
            return found[0]
        old = _reference(found)
        new = change(old)
        return found[0] if new == old else str(new)

    return _TOKEN.sub(replacement, formula)


def shifted(formula: str, rows: int, columns: int) -> str:
    return rewritten(formula, lambda reference: reference.shifted(rows, columns))


def _reference(found: re.Match[str]) -> Reference:
    return Reference.parse(found["area"], found["tab"] or "", bool(found["quote"]))


def _table_part(table: str, inside: str) -> TablePart:
    this_row = inside.startswith("@") or "#this row" in inside.lower()
    inside = inside.removeprefix("@")
    if inside.lstrip().startswith("["):
        items = re.findall(rf"\[({_IN_BRACKETS}*)\]", inside)
    else:
        items = [inside]
    columns = [re.sub("'(.)", r"\1", each) for each in items if each and each[0] != "#"]
    return TablePart(table, columns, this_row)
