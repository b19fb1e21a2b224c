"""`new`: writes a small card game for a designer to start from."""

from __future__ import annotations

import json
import logging
import os
import re
import string
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance import files, inputs
from balance.core.cards import MOST_CARDS
from balance.errors import InputError
from balance.experiments.request import File

_TEMPLATE = Path(__file__).with_name("scaffold.py.txt")
_SAMPLE = {"Copper": (12, 1), "Silver": (8, 2), "Gold": (4, 4), "Crown": (1, 7), "Rat": (5, -1)}
_LIKELY_SCORES = ("points", "vp", "score", "value", "power", "strength", "attack", "gold", "очки")
_HAND, _DRAWS = 5, 10


@dataclass(frozen=True)
class _Field:
    name: str
    annotation: str
    default: Any
    values: Sequence[Any]
    """One for each card."""


@files.command
def new(name: File, *, deck: File | None = None) -> Path:
    """Write `name.py`, a commented card game that runs at once; `deck` supplies its cards."""
    path = files.named(name if Path(name).suffix == ".py" else f"{name}.py")
    if os.path.lexists(path):
        raise InputError(f"{path} exists already: choose another name, or move that file")
    if path.stem.lower() in {"balance", *sys.stdlib_module_names}:
        raise InputError(f"{path.name} would hide Python's own '{path.stem}': choose another name")
    sheet = inputs.read_sheet_cards(deck) if deck is not None else _sample()
    if sum(card.count for card in sheet.cards) > MOST_CARDS:
        raise InputError(f"{deck} has over {MOST_CARDS:,} cards, which is the limit")
    notes = list(sheet.notes)
    fields = [
        _Field(each.name, each.source, each.default, [c.values[each.name] for c in sheet.cards])
        for each in sheet.fields
    ]
    if not any(field.annotation in ("int", "float") for field in fields):
        name = "points" if all(field.name != "points" for field in fields) else "card_points"
        fields.append(_Field(name, "int", 1, [at % 5 + 1 for at in range(len(sheet.cards))]))
        notes.append(f"The sheet has no column of numbers, so the cards have made-up {name}.")
    files.write(path, _source(path, sheet.cards, fields).encode(), files.Output.NEW)
    for note in notes:
        logging.getLogger("balance").warning("%s", note)
    return path


def _sample() -> inputs.SheetCards:
    cards = tuple(
        inputs.SheetCard(name.lower(), name, count, {"points": points})
        for name, (count, points) in _SAMPLE.items()
    )
    return inputs.SheetCards(cards, (inputs.SheetField("points", "points", int, "int", 0),), ())


def _literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _source(path: Path, cards: Sequence[inputs.SheetCard], fields: list[_Field]) -> str:
    numbers = [field for field in fields if field.annotation in ("int", "float")]
    points = next((field for field in numbers if field.name in _LIKELY_SCORES), numbers[0])
    copies = [
        value for card, value in zip(cards, points.values, strict=True) for _ in range(card.count)
    ]
    draws = max(min(_DRAWS, len(copies)), 1)
    hand = max(draws * _HAND // _DRAWS, 1)
    # A hand from the better part of the deck: hard, but not hopeless.
    better = sorted(copies)[len(copies) * 2 // 5 :] or [0]
    goal = round(hand * sum(better) / len(better), 2)
    source = string.Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(
        file=re.sub(r'[\\"]', "", path.name),
        name=_literal(path.stem),
        fields="\n".join(f"    {f.name}: {f.annotation} = {_literal(f.default)}" for f in fields),
        deck="\n".join(_deck_line(at, card, fields) for at, card in enumerate(cards)),
        number=points.annotation,
        goal=round(goal) if points.annotation == "int" else goal,
        hand=hand,
        draws=draws,
        points=points.name,
    )
    needs_literal = any(field.annotation.startswith("Literal") for field in fields)
    return source if needs_literal else source.replace("from typing import Literal\n\n", "", 1)


def _deck_line(at: int, card: inputs.SheetCard, fields: list[_Field]) -> str:
    given = {f.name: f.values[at] for f in fields if f.values[at] != f.default}
    arguments = ", ".join(
        f"{key}={_literal(v)}" for key, v in ({"name": card.name} | given).items()
    )
    return f"    {_literal(card.id)}: ({card.count}, Card({arguments})),"
