"""Numbers and other figures as spreadsheets in any country write them."""

import json
import re
import unicodedata
from typing import Any

from balance.core.cards import MOST_CARDS
from balance.core.dice import Dice
from balance.inputs.shapes import Shape
from balance.inputs.typed import parse_number
from balance.inputs.values import NONE, means_none, scalar, shown, unpacked

_BLANKS = ("", "-", "–", "—", "n/a")
_UNKNOWNS = ("x", "х", "y", "n", "tbd", "tba", "var", "varies", "variable", "special", "none")
TICKS = ("x", "х", "✓", "✔")
_TRUTHS = dict.fromkeys((*TICKS, "1", "y", "да", "истина", "wahr", "vrai"), True)
_TRUTHS |= dict.fromkeys(("0", "n", "нет", "ложь", "falsch", "faux"), False)
_PARTED = re.compile(r"[-\d.]+([;|\s]+[-\d.]+)+|[-\d.,]+(\s*[;|]\s*[-\d.,]+)+")
_COUNT = Shape(scalars={int}, low=0, high=MOST_CARDS)


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS


def is_none(value: Any) -> bool:
    """Whether a figure is what a dash says: no points, no dice, no tags."""
    return value in (None, 0, "0", "", [])


def number_text(cell: str) -> str:
    """`cell` with a decimal point and no grouping, where it is a number."""
    text = unicodedata.normalize("NFKC", cell).replace("–", "-").lstrip("'")
    text = re.sub(r"[\u200b-\u200f\ufeff]|(?<=\d)[ ’'](?=\d{3}\b)", "", text).strip()
    if re.fullmatch(r"[+-]?\d{1,3}((,\d{3}){2,}(\.\d+)?|,\d{3}\.\d+)", text):
        return text.replace(",", "")
    return text.replace(",", ".") if re.fullmatch(r"[+\-−]?\d+,\d+\s*%?", text) else text


def is_number(cell: str) -> bool:
    return parse_number(number_text(cell)) is not None


def number_in(cell: str) -> float:
    """The number in a cell, or 0 if there is none."""
    return float(parse_number(number_text(cell)) or 0)


def is_dice(cell: str) -> bool:
    try:
        Dice(cell)
    except ValueError:
        return False
    return True


def is_placeholder(cell: str) -> bool:
    """Whether a cell stands for a number that varies or is not yet known, as `?` and `X` do."""
    says_something = any(each.isalnum() or unicodedata.category(each) == "So" for each in cell)
    return cell.lower().strip("+-.") in _UNKNOWNS or not says_something


def tags_in(cell: str) -> list[str]:
    tags = cell.split(next((mark for mark in ",;|" if mark in cell), ","))
    return [tag.strip() for tag in tags if tag.strip()]


def is_count(cell: str) -> bool:
    try:
        read_count(cell)
    except ValueError:
        return False
    return True


def read_count(cell: str) -> int:
    """A number of copies, or a `ValueError` that says what it must be."""
    bare = re.sub(r"^[x×х]\s*(?=\d)|(?<=\d)\s*([x×х]|шт\.?|pcs\.?)$", "", cell, flags=re.I)
    count = read_figure(bare, _COUNT)
    if not 0 <= count <= MOST_CARDS:
        raise ValueError(f"must be from 0 to {MOST_CARDS}, not {count}")
    return int(count)


def read_figure(cell: str, shape: Shape) -> Any:
    """The value in a cell, or a `ValueError` that says what it must be."""
    if shape.optional and str not in shape.scalars and means_none(cell, shape):
        return None
    if bool in shape.scalars and cell.lower() in _TRUTHS:
        return _TRUTHS[cell.lower()]
    if shape.is_number and is_number(cell):
        _refuse_ambiguous(cell, shape)
        try:
            return scalar(number_text(cell), shape)
        except ValueError as error:
            raise ValueError(str(error).replace(number_text(cell), cell)) from None
    if shape.item and shape.item.scalars == {str} and not shape.scalars and cell[:1] not in "[\"'":
        return tags_in(cell)
    value = _lists_of_numbers(cell, shape) or unpacked(cell, shape)
    if isinstance(value, list) and shape.item:
        return [read_figure(x, shape.item) if isinstance(x, str) else x for x in value]
    return value if isinstance(value, dict) else scalar(value, shape)


def _lists_of_numbers(cell: str, shape: Shape) -> list[str]:
    """The items in `1; 2; 3`; or for a list of lists, in `(3, 0) (4, 2)`, `3,0; 4,2` or `4, 1`."""
    if not shape.item or shape.scalars or not re.fullmatch(r"[-\d\s.,;|()\[\]]+", cell):
        return []
    if shape.item.item and shape.item.item.is_number and "[]" not in cell:
        return re.findall(r"[-\d][^;|()\[\]\n]*", cell)
    return re.findall(r"[^;|\s]+", cell) if shape.item.is_number and _PARTED.fullmatch(cell) else []


def _refuse_ambiguous(cell: str, shape: Shape) -> None:
    found = re.fullmatch(r"[+-]?([1-9]\d{0,2})([.,])(\d{3})", cell)
    if not found or (found[2] == "." and float in shape.scalars):
        return
    large = int(found[1] + found[3])
    if shape.high is None or large <= shape.high:
        small = float(f"{found[1]}.{found[3]}")
        raise ValueError(
            f"is {shown(cell)}, which could be {small:g} or {large}. Write one of those"
        )


def write_figure(value: Any) -> str | int | float | bool:
    """A card's figure as a cell that `read_figure` reads."""
    if isinstance(value, dict):
        pairs = (
            f"{json.dumps(key, ensure_ascii=False)} = {_literal(each)}"
            for key, each in value.items()
            if each is not None
        )
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        simple = all(isinstance(x, str) and re.fullmatch(r"\w([\w -]*\w)?", x) for x in value)
        return ", ".join(value) if value and simple else _literal(value)
    return "" if value is None else value


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return str(write_figure(value))
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(NONE if value is None else value, ensure_ascii=False)
