"""The plain game of `new`, whose cards are written out in its file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance import inputs
from balance.experiments.scaffold.templates import filled, literal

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


def source(path: Path, sheet: inputs.SheetCards) -> tuple[str, list[str]]:
    """The game's file, and notes on what it makes of the sheet."""
    notes = []
    fields = [
        _Field(each.name, each.source, each.default, [c.values[each.name] for c in sheet.cards])
        for each in sheet.fields
    ]
    if not any(field.annotation in ("int", "float") for field in fields):
        name = "points" if all(field.name != "points" for field in fields) else "card_points"
        fields.append(_Field(name, "int", 1, [at % 5 + 1 for at in range(len(sheet.cards))]))
        notes.append(f"The sheet has no column of numbers, so the cards have made-up {name}.")
    return _source(path, sheet.cards, fields), notes


def sample() -> inputs.SheetCards:
    cards = tuple(
        inputs.SheetCard(name.lower(), name, count, {"points": points})
        for name, (count, points) in _SAMPLE.items()
    )
    return inputs.SheetCards(cards, (inputs.SheetField("points", "points", int, "int", 0),), ())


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
    text = filled(
        "inline",
        path,
        fields="\n".join(f"    {f.name}: {f.annotation} = {literal(f.default)}" for f in fields),
        deck="\n".join(_deck_line(at, card, fields) for at, card in enumerate(cards)),
        number=points.annotation,
        goal=round(goal) if points.annotation == "int" else goal,
        hand=hand,
        draws=draws,
        points=points.name,
    )
    needs_literal = any(field.annotation.startswith("Literal") for field in fields)
    return text if needs_literal else text.replace("from typing import Literal\n\n", "", 1)


def _deck_line(at: int, card: inputs.SheetCard, fields: list[_Field]) -> str:
    given = {f.name: f.values[at] for f in fields if f.values[at] != f.default}
    arguments = ", ".join(f"{key}={literal(v)}" for key, v in ({"name": card.name} | given).items())
    return f"    {literal(card.id)}: ({card.count}, Card({arguments})),"
