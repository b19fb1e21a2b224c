"""The name of the field that a column fills: one rule for a new game and for reading back."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from balance.core.cards import CardRules
from balance.core.settings import Card
from balance.inputs.names import slug
from balance.inputs.sheets.grid import SheetRow, column_letters
from balance.inputs.sheets.vocabulary import DECKS, heading_word

DECK = "deck"
"""The field that says which deck a card is in."""

_TAKEN = {"view", "int", "float", "bool", "str", "tuple", "balance", "name"}
_TAKEN |= CardRules._layout.fields.keys()
_LONGEST = 60


def field_names(header: SheetRow, columns: Iterable[int]) -> dict[int, str]:
    """A different name for each column. Only twins' names depend on their order."""
    names = {column: _name(header[column], column) for column in sorted(columns)}
    decks = [column for column in names if heading_word(header[column]) in DECKS]
    if decks and DECK not in names.values():
        names[decks[0]] = DECK
    uses = Counter(names.values())
    for column, name in names.items():
        if uses[name] > 1:
            names[column] = _name(_spelt_out(header[column]), column)
    taken: set[str] = set()
    for column, name in names.items():
        number = 1
        while names[column] in taken:
            number += 1
            names[column] = f"{name}_{number}"
        taken.add(names[column])
    return names


def _name(heading: str, column: int) -> str:
    if not heading:
        return f"column_{column_letters(column).lower()}"
    if not any(map(str.isalnum, heading)):
        heading = _spelt_out(heading)
    text = slug(heading).replace("\ufe0f", "")
    text = "".join(each if f"a{each}".isidentifier() else _said(each) for each in text)
    name = "_".join(re.findall(r"[^\s_]+", text))[:_LONGEST].rstrip("_")
    if not name.isidentifier():
        name = f"n_{name}"
    # A sheet's headings are matched without underscores, so `class_` still reads `Class`.
    if keyword.iskeyword(name) or hasattr(Card, name) or name in _TAKEN:
        name += "_"
    return re.sub("^model_", "model", name)


def _spelt_out(heading: str) -> str:
    return "".join(each if each.isalnum() or each in " _\n" else _said(each) for each in heading)


def _said(symbol: str) -> str:
    if unicodedata.category(symbol).startswith(("M", "C")):
        return ""
    return f" {slug(unicodedata.name(symbol, 'sign'))} "
