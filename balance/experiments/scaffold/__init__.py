"""`new`: writes a small card game for a designer to start from."""

from __future__ import annotations

import logging
import os
import sys
from pathlib import Path

from balance import files, inputs
from balance.core.cards import MOST_CARDS
from balance.errors import InputError, suggestion
from balance.experiments.request import File
from balance.experiments.scaffold import inline, linked
from balance.inputs.names import same_name


@files.command
def new(
    name: File,
    *,
    deck: File | None = None,
    like: str | None = None,
    name_column: str | None = None,
    count_column: str | None = None,
) -> Path:
    """Write `name.py`, a commented card game that runs at once; `deck` supplies its cards.

    With `like` it is a `"push-your-luck"`, a `"deck-builder"` or a `"co-op"`, and reads its cards
    from that sheet whenever it is played. If no sheet is given, one is written as `name.csv`.
    """
    path = _unused(files.named(name if Path(name).suffix == ".py" else f"{name}.py"))
    if path.stem.lower() in {"balance", *sys.stdlib_module_names}:
        raise InputError(f"{path.name} would hide Python's own '{path.stem}': choose another name")
    chosen = inputs.chosen_columns(name_column, count_column)
    if deck is None and chosen != inputs.ChosenColumns():
        raise InputError("--name-column and --count-column are for a sheet: give it with --deck")
    if like is None:
        sheet = inline.sample() if deck is None else _read(deck, chosen)
        source, notes = inline.source(path, sheet)
    else:
        kind = same_name(like, linked.KINDS)
        if kind is None:
            raise InputError(f"no game is like '{like}'. {suggestion(like, linked.KINDS)}")
        own_sheet = _unused(path.with_suffix(".csv")) if deck is None else None
        sheet = _read(linked.SAMPLE if deck is None else deck, chosen)
        source, notes = linked.source(kind, path, sheet, own_sheet or deck or "", chosen)
        if own_sheet:
            files.write(own_sheet, linked.SAMPLE.read_bytes(), files.Output.NEW)
            notes = [f"Its cards are in {own_sheet}, for you to change."]
    files.write(path, source.encode(), files.Output.NEW)
    for note in (*(() if deck is None else sheet.notes), *notes):
        logging.getLogger("balance").warning("%s", note)
    return path


def _unused(path: Path) -> Path:
    if os.path.lexists(path):
        raise InputError(f"{path} exists already: choose another name, or move that file")
    return path


def _read(deck: File, chosen: inputs.ChosenColumns) -> inputs.SheetCards:
    sheet = inputs.read_sheet_cards(deck, chosen)
    if sum(card.count for card in sheet.cards) > MOST_CARDS:
        raise InputError(f"{deck} has over {MOST_CARDS:,} cards, which is the limit")
    return sheet
