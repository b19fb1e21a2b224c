"""The starting points of `new --like`, which read their cards from a sheet."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

from balance import files
from balance.experiments.request import File
from balance.experiments.scaffold.roles import Role, Roles
from balance.experiments.scaffold.templates import filled, literal
from balance.inputs import ChosenColumns, SheetCards
from balance.inputs.names import listed

SAMPLE = Path(__file__).with_name("sample.csv")
_STARTING = re.compile(r"start|initial|basic|старт|начал|départ|inici|inizial|począt", re.I)
_HAND, _STARTING_CARDS = 5, 10


def source(
    kind: str, path: Path, sheet: SheetCards, deck: File, chosen: ChosenColumns
) -> tuple[str, list[str]]:
    """The game's file, and notes on what it makes of the sheet."""
    roles = Roles(sheet)
    parts = KINDS[kind](roles, sheet)
    given = {"name_column": chosen.name, "count_column": chosen.count}
    arguments = [literal(_as_seen_from(path, deck))]
    arguments += [f"{key}={literal(column)}" for key, column in given.items() if column]
    names = ", ".join(each.name for each in sheet.fields if each.annotation is not str)
    fields = textwrap.fill(f"These are yours to use: {names or 'none yet'}.", 98)
    text = filled(
        kind, path, sheet=", ".join(arguments), fields=textwrap.indent(fields, "# "), **parts
    )
    notes = [f"The game takes {listed(roles.said)}: see the top of {path}."]
    if len(_decks(sheet)) > 1 and "face.deck" not in text:
        notes.append(
            "It shuffles the sheet's decks together. To keep them apart, give each a Pile, and "
            f"fill it with pile.fill(game.rules.cards, deck={literal(_decks(sheet)[0])})."
        )
    return text, notes


def _as_seen_from(path: Path, deck: File) -> str:
    sheet = files.named(deck).absolute()
    try:
        return Path(os.path.relpath(sheet, path.absolute().parent)).as_posix()
    except ValueError:  # it is on another drive
        return sheet.as_posix()


def _decks(sheet: SheetCards) -> list[str]:
    decks = (card.values.get("deck") for card in sheet.cards)
    return sorted({each for each in decks if isinstance(each, str)})


def _rounded(number: float) -> float:
    return float(f"{number:.2g}")


def _push_your_luck(roles: Roles, sheet: SheetCards) -> dict[str, Any]:
    risk = roles.headed("risk") or roles.headed("cost")
    points = roles.headed("points") or roles.any_other("points")
    risk = risk or roles.derived("risk", "abs(points(face))", points, abs)
    return {"points": points.code, "risk": risk.code, "limit": _rounded(4 * roles.typical(risk))}


def _deck_builder(roles: Roles, sheet: SheetCards) -> dict[str, Any]:
    cost, coins, draws = map(roles.headed, ("cost", "coins", "draws"))
    points = roles.headed("points")
    if not points and cost:
        points = roles.derived("points", "cost(face)", cost, float)
    points = points or roles.any_other("points")
    cost = cost or roles.derived("cost", "max(points(face), 0)", points, lambda n: max(n, 0))
    least = _rounded(roles.typical(cost) / (_HAND - 1))
    code = f"max(cost(face) / 3, {least})"
    coins = coins or roles.derived("coins", code, cost, lambda n: max(n / 3, least))
    return {
        "cost": cost.code,
        "coins": coins.code,
        "points": points.code,
        "draws": draws.code if draws else "0",
        "starting": _starting_copies(roles, sheet, cost, coins),
    }


def _starting_copies(roles: Roles, sheet: SheetCards, cost: Role, coins: Role) -> str:
    decks = _decks(sheet)
    starting = [each for each in decks if _STARTING.search(each)]
    if starting and len(decks) > 1:
        roles.said.append(f"each player's first cards from the deck '{starting[0]}'")
        return f"face.count if face.deck == {literal(starting[0])} else 0"
    paying = [at for at, value in enumerate(coins.values) if value > 0]
    card = sheet.cards[min(paying, key=cost.values.__getitem__)]
    roles.said.append(f"{_STARTING_CARDS} copies of '{card.name or card.id}' to start with")
    return f"{_STARTING_CARDS} if card == {literal(card.id)} else 0"


def _co_op(roles: Roles, sheet: SheetCards) -> dict[str, Any]:
    power = roles.headed("power") or roles.headed("points") or roles.any_other("power")
    return {"power": power.code, "threat": _rounded(0.45 * roles.typical(power))}


KINDS: dict[str, Callable[[Roles, SheetCards], dict[str, Any]]] = {
    "push-your-luck": _push_your_luck,
    "deck-builder": _deck_builder,
    "co-op": _co_op,
}
