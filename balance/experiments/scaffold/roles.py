"""Which of a sheet's columns a starting point takes for a card's points, its cost and so on."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Sequence
from typing import NamedTuple

from balance.core.chance import name_key
from balance.core.costs import COST_WORDS
from balance.core.dice import Dice, throw_of
from balance.inputs import SheetCards, SheetField
from balance.inputs.sheets.vocabulary import heading_word, words_in

_HEADINGS = {
    "points": "points vp vps victory score pts prestige fame очки по punkte siegpunkte puntos "
    "punti pontos punkty punten poäng value valeur wert valor valore wartość",
    "cost": " ".join(COST_WORDS),
    "coins": "coins coin gold money income trade монеты золото доход pièces or münzen geld monedas "
    "oro monete moedas ouro monety złoto",
    "draws": "draw draws cards pioche ziehen robar pesca dobierz",
    "risk": "risk danger threat hazard bust риск угроза risque risiko gefahr riesgo rischio ryzyko",
    "power": "power strength attack atk damage dmg might сила атака урон force attaque stärke "
    "angriff fuerza ataque forza attacco siła atak",
}
_SHARES = {"points": 0.1, "cost": 0.3, "risk": 0.3, "power": 0.3}
"""Of the deck that must have any, for a game to be made of it."""
_MADE_UP = 5


class Role(NamedTuple):
    code: str
    """Works it out from `face`, a card's figures."""
    values: Sequence[float]
    """One for each card."""


class Roles:
    """A column has one role at most, and only if some card in the deck has more than 0 there."""

    def __init__(self, sheet: SheetCards) -> None:
        self._sheet = sheet
        usable = [each for each in sheet.fields if each.annotation in (int, float, Dice)]
        self._free = [each for each in usable if self.typical(self._of(each))]
        self.said: list[str] = []

    def _of(self, field: SheetField) -> Role:
        values = [card.values[field.name] for card in self._sheet.cards]
        if field.annotation is Dice:
            return Role(f"face.{field.name}.mean", [throw_of(each).mean for each in values])
        return Role(f"face.{field.name}", values)

    def typical(self, role: Role) -> float:
        """The mean over the deck, with less than 0 taken as 0."""
        counts = [card.count for card in self._sheet.cards]
        return statistics.fmean([max(v, 0) for v in role.values], counts) if any(counts) else 0.0

    def _is_common(self, field: SheetField, share: float) -> bool:
        """Whether that share of the deck has more than 0 there."""
        return self.typical(Role("", [value > 0 for value in self._of(field).values])) >= share

    def headed(self, role: str) -> Role | None:
        """The column whose heading says that it is this, in whole or in part."""
        share = _SHARES.get(role, 0.0)
        for word in map(heading_word, _HEADINGS[role].split()):
            for field in self._free:
                is_headed = word in map(heading_word, (field.heading, *words_in(field.heading)))
                if is_headed and self._is_common(field, share):
                    return self._take(role, field)
        return None

    def any_other(self, role: str) -> Role:
        """The first column left that most cards have, or else figures made up from their ids."""
        for field in self._free:
            if self._is_common(field, 0.5):
                return self._take(role, field)
        self.said.append(f"made-up {role}")
        values = [1 + name_key(card.id) % _MADE_UP for card in self._sheet.cards]
        return Role(f"1 + face.identity % {_MADE_UP}  # made up", values)

    def derived(self, role: str, code: str, source: Role, work: Callable[[float], float]) -> Role:
        self.said.append(f"made-up {role}")
        return Role(f"{code}  # made up", list(map(work, source.values)))

    def _take(self, role: str, field: SheetField) -> Role:
        self._free.remove(field)
        self.said.append(f"{role} from '{' '.join(field.heading.split()) or field.name}'")
        return self._of(field)
