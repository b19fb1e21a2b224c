"""Tells a workbook whose formulas were never worked out, though it no longer says so.

A script stores 0 for each formula and asks for a calculation. LibreOffice keeps the zeros and drops
the request, so the only sign left is a 0 that plain arithmetic contradicts.
"""

import ast
import operator
import re
from collections.abc import Mapping, Sequence
from typing import Any

from balance.inputs.sheets.grid import Grid, SheetRow, column_number

_TAB = r"(?:(?:'((?:[^']|'')+)'|(\w+))!)?"
_CELL = r"\$?([A-Z]{1,3})\$?(\d+)"
_TERM = re.compile(rf"(?<![\w.])(?:SUM\({_TAB}{_CELL}:{_CELL}\)|{_TAB}{_CELL}(?![\w(]))")
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_MOST_TRIED = 200

Tabs = Mapping[str, Mapping[int, SheetRow]]


def has_false_zero(grids: Sequence[Grid]) -> bool:
    tabs = {grid.tab: {row.number: row for row in grid.rows} for grid in grids}
    zeros = [
        (grid.tab, formula)
        for grid in grids
        for row in grid.rows
        for column, formula in row.formulas.items()
        if row[column] == "0"
    ]
    return any(abs(_result(formula, tab, tabs)) > 1e-6 for tab, formula in zeros[:_MOST_TRIED])


def _result(formula: str, tab: str, tabs: Tabs) -> float:
    """0 for any formula that is more than arithmetic on numbers, cells and sums."""
    try:
        text = _TERM.sub(lambda term: f"({_term(term, tab, tabs)!r})", formula.removeprefix("="))
        if not re.fullmatch(r"[\d.+\-*/() ]+", text):
            return 0
        return _value(ast.parse(text.strip(), mode="eval").body)
    except (ArithmeticError, LookupError, RecursionError, SyntaxError, ValueError):
        return 0


def _term(term: re.Match[str], tab: str, tabs: Tabs) -> float:
    quoted, bare, *corners = term.groups()[:6] if term[3] else term.groups()[6:]
    rows = tabs[quoted.replace("''", "'") if quoted else bare or tab]
    left, top, right, bottom = (corners * 2)[:4]
    columns = slice(column_number(left), column_number(right) + 1)
    within = [row for number, row in rows.items() if int(top) <= number <= int(bottom)]
    cells = [
        cell
        for row in within
        for column, cell in enumerate(row.cells[columns], columns.start)
        if cell and column not in row.merged
    ]
    return sum(map(float, cells))


def _value(node: Any) -> float:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return node.value
    if isinstance(node, ast.UnaryOp):
        return _OPERATORS[ast.Sub if isinstance(node.op, ast.USub) else ast.Add](
            0, _value(node.operand)
        )
    if isinstance(node, ast.BinOp):
        return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
    raise ValueError("not arithmetic")
