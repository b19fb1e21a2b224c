"""`with_deck`: a game's deck, written out in its code or taken from the sheet beside it."""

import dataclasses
import os
import re
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import create_model

from balance import files
from balance.core import settings
from balance.core.settings import Card, DeckSettings
from balance.errors import InputError, plural
from balance.files import StrPath
from balance.inputs.names import listed
from balance.inputs.shapes import Shape
from balance.inputs.sheets.any_game import read_sheet_cards
from balance.inputs.sheets.cards import CardSheet
from balance.inputs.sheets.choosing import chosen_columns
from balance.inputs.sheets.deck import notes_on_reading
from balance.inputs.sheets.figures import figures_of
from balance.inputs.sheets.formats import split_tab
from balance.inputs.sheets.own import OwnSheet, remember
from balance.inputs.sheets.shipping import shipped_sheets
from balance.inputs.sheets.sought import ChosenColumns
from balance.inputs.text_files import read_bytes, refuse_address
from balance.inputs.values import as_declared

Cards = Mapping[str, tuple[int, Card]]


def with_deck(
    cards: Cards | StrPath,
    card_class: type[Card] | None = None,
    *,
    name_column: str | None = None,
    count_column: str | None = None,
) -> type[DeckSettings]:
    """A base for a game's settings, from a sheet, or from each card's id to its count and card.

    A sheet's path starts from the folder of the file that calls this. Its rows become cards of
    `card_class`, or else of a class that is made from its columns.
    """
    chosen = chosen_columns(name_column, count_column)
    if not isinstance(cards, str | os.PathLike):
        if card_class or chosen != ChosenColumns():
            raise TypeError("with_deck takes a class and columns only with the path of a sheet")
        return settings.with_deck(cards)
    if card_class and not (isinstance(card_class, type) and issubclass(card_class, Card)):
        raise TypeError("after the sheet, with_deck takes a subclass of balance.Card, with no ()")
    refuse_address(cards)
    caller = sys._getframe(1).f_globals
    folder = Path(caller["__file__"]).parent if caller.get("__file__") else Path()
    file, tab = split_tab((folder / files.named(cards)).absolute())
    key = f"{caller.get('__name__')}:{Path(file.removeprefix(str(folder.absolute()))).as_posix()}"
    sheet = OwnSheet(Path(file), tab, chosen, b"")
    if key in shipped_sheets().brought:
        with tempfile.TemporaryDirectory() as scratch:
            sheet = dataclasses.replace(sheet, file=Path(scratch, sheet.file.name))
            files.write(sheet.file, shipped_sheets().brought[key])
            return _base_from(sheet, card_class, key)
    return _base_from(sheet, card_class, key)


def _base_from(sheet: OwnSheet, card_class: type[Card] | None, key: str) -> type[DeckSettings]:
    content = shipped_sheets().read[key] = read_bytes(split_tab(sheet.path)[0])
    try:
        cards, notes = _of_class(sheet, card_class) if card_class else _of_columns(sheet)
    except InputError as error:
        raise InputError(_with_keywords(str(error))) from None
    base = settings.with_deck(dict(sorted(cards.items())))
    copies = plural(sum(count for count, _ in cards.values()), "card")
    kinds = plural(sum(bool(count) for count, _ in cards.values()), "kind")
    notes = [f"{sheet.path}: {copies} of {kinds}.", *map(_with_keywords, notes)]
    remember(base, dataclasses.replace(sheet, content=content, notes=tuple(notes)))
    return base


def _with_keywords(message: str) -> str:
    """The command's options do not reach a game's own sheet, so advice names the arguments."""

    def keyword(option: re.Match[str]) -> str:
        column = (option[2] or "").strip("'\"")
        return f"with_deck's {option[1]}_column" + (f'="{column}"' if column else "")

    return re.sub(
        r"""--(name|count)-column(?: ("[^"]*"|'[^']*'|[A-Z]{1,2}\b))?""", keyword, message
    )


def _of_class(own: OwnSheet, card_class: type[Card]) -> tuple[Cards, list[str]]:
    sheet, shape = CardSheet(own.path, card_class, {}, own.chosen), Shape(model=card_class)
    cards = {
        key: (found.count, card_class.model_validate(as_declared(found.card, shape)))
        for key, found in sheet.cards.items()
    }
    notes = list(notes_on_reading(sheet))
    if not sheet.has_counts:
        notes.append("It has no column of counts, so each row is one copy.")
    if absent := [name for name in figures_of(shape.fields) if name not in sheet.figures]:
        notes.append(f"Having no column, these keep their defaults: {listed(absent)}.")
    return cards, [f"{sheet.name}: {note}" for note in notes]


def _of_columns(own: OwnSheet) -> tuple[Cards, list[str]]:
    sheet = read_sheet_cards(own.path, own.chosen)
    fields: Any = {each.name: (each.annotation, each.default) for each in sheet.fields}
    card_class = create_model("Card", __base__=Card, **fields)
    cards = {
        each.id: (each.count, card_class(name=each.name, **each.values)) for each in sheet.cards
    }
    return cards, list(sheet.notes)
