"""Columns whose numbers all have one unit, such as `3 gold` or `$3`."""

import re
from collections.abc import Iterable

from balance.inputs.sheets.cells import is_blank, is_number, is_placeholder

_NUMBER = re.compile(r"[+\-−]?\d+(?:[.,]\d+)?")
_UNIT = re.compile(r"[^\W\d_]{1,12}|[$€£¥₽\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?")
_MULTIPLES = ("k", "m", "к", "тыс", "млн")


def _unit(cell: str) -> str:
    """What follows a cell's number, or the sign before it. `Level 2` is a name, and has none."""
    before, *after = (each.strip() for each in _NUMBER.split(cell))
    if len(after) != 1 or (before and (after[0] or before.isalpha())):
        return ""
    return before + after[0] if _UNIT.fullmatch(before + after[0]) else ""


def unit_of(cells: Iterable[str]) -> str:
    """The one that most cells have, if the others are plain numbers or stand for those."""
    filled = [cell for cell in cells if not is_blank(cell)]
    units = [_unit(cell) for cell in filled if not is_number(cell) and not is_placeholder(cell)]
    kinds = {unit.casefold().removesuffix("s") for unit in units}
    if len(kinds) != 1 or 2 * len(units) <= len(filled) or kinds & set(_MULTIPLES):
        return ""
    return min(units)


def without_unit(cell: str) -> str:
    return _NUMBER.findall(cell)[0] if _unit(cell) else cell


def with_unit(number: str, like: Iterable[str]) -> str:
    """As the first of those cells that has a unit is written."""
    return _NUMBER.sub(number, next(filter(_unit, like)))
