"""Which deck each row is in, where headings between the rows, or a column, say so."""

import re
from collections.abc import Collection

from balance.inputs.names import same_name, tidy
from balance.inputs.sheets import vocabulary as words
from balance.inputs.sheets.cells import is_number
from balance.inputs.sheets.grid import SheetRow

_LONGEST_HEADING = 40


def deck_named(label: str, decks: Collection[str]) -> str | None:
    """The one of `decks` that a heading or a tab means. `Market deck` is `Market`."""

    def core(name: str) -> list[str]:
        return [word for word in words.words_in(name) if word not in words.DECKS + words.CARDS]

    alike = (deck for deck in decks if deck and core(deck) and core(deck) == core(label))
    return same_name(label, filter(None, decks)) or next(alike, None)


def caption_of(row: SheetRow) -> str:
    """What a row says if it is only a short label, without its decoration or its total."""
    cells = set(filter(None, row.cells))
    if len(cells) != 1:
        return ""
    text = re.sub(r"\(\s*\d+[^()]*\)\s*$", "", cells.pop()[:200])
    text = tidy(text).strip(" :=-–—*_[]")
    is_label = len(text) <= _LONGEST_HEADING and not is_number(text) and not text.startswith("#")
    return text if is_label else ""


def groups_of(captions: list[SheetRow], rows: list[SheetRow]) -> list[SheetRow]:
    """For each row, the caption above it; nothing unless they part all the rows into groups."""
    captions = [each for each in captions if caption_of(each)]
    heads: list[SheetRow] = []
    for row in rows:
        above = [each for each in captions if each.number < row.number]
        if not above:
            return []
        heads.append(above[-1])
    return heads if len(set(map(caption_of, heads))) > 1 else []


def filled_down(cells: list[str]) -> list[str]:
    """A column in which each deck is named only on its first row, filled in; or else nothing."""
    names = list(filter(None, cells))
    is_once_each = len(set(names)) == len(names) > 1
    if not (cells[0] and is_once_each and len(names) < len(cells)):
        return []
    filled = cells[:1]
    for cell in cells[1:]:
        filled.append(cell or filled[-1])
    return filled
