"""What `reads` needs to know of cards: which values are none, and what to say of a wrong use."""

import ast
import difflib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from balance.core import authored
from balance.core.card_names import NEAR, is_of_kit
from balance.core.forms import CardsForm, Form, SectionForm, TextForm
from balance.core.settings import Card
from balance.native.records import Layout, Record
from balance.native.rows import Fixed, Table, kind_of
from balance.native.storage import Kind, Maybe, Scalar

NUMBER = Form(kind_of(int))
"""A bare number, which plain Python could not compare with a card's id."""
DRAWN = Form(kind_of(int))
"""A card, or `NO_CARD`."""


class CardUses:
    """Those of one game."""

    def __init__(self, rules: SectionForm, records: Sequence[type[Record]]) -> None:
        cards = rules.fields.get("cards")
        self.ids = cards.keys.known if isinstance(cards, CardsForm) and cards.keys else frozenset()
        self.drawing_methods = _drawing_methods(records)
        self._number_fields = _whole_number_fields([*records, rules.record])

    def is_a_number(self, node: ast.Attribute) -> bool:
        """As far as can be told: a parameter or a card's figure may share a field's name."""
        if isinstance(node.value, ast.Attribute) and node.value.attr in ("params", "tables"):
            return False
        return node.attr in self._number_fields

    def fault_in_comparing(self, form: Form | None, texts: Iterable[Any]) -> str:
        """Why a value of this form can equal none of the cards that the texts name, if so."""
        if self.ids.isdisjoint(texts):
            return ""
        if form is NUMBER:
            return (
                "is a bare number, which never equals a card's id. To have cards, declare a field "
                "as balance.CardId, and loop over balance.CARDS or make it a decision's choices"
            )
        if isinstance(form, SectionForm) and issubclass(form.model, Card):
            return "is a card's figures. The card itself is its .id"
        return ""


def doubts_about_tags(texts: list[str], tags: TextForm) -> Iterator[str]:
    by_folded = {word.casefold(): word for word in tags.published}
    for text in set(texts).difference(tags.published):
        if near := difflib.get_close_matches(text.casefold(), by_folded, 1, NEAR):
            hint = f"Did you mean '{by_folded[near[0]]}'?"
            yield f"nothing has '{text}', as the game is published. {hint}"


def _whole_number_fields(records: Iterable[type[Record]]) -> set[str]:
    """The names of those that hold plain numbers, or rows of them, and never anything else."""
    kinds: dict[str, list[Kind]] = {}
    waiting = [record._layout for record in records]
    while waiting:
        for name, field in waiting.pop().fields.items():
            kind = field.kind
            while isinstance(kind, Fixed | Table | Maybe):
                kind = kind.inner if isinstance(kind, Maybe) else kind.element
            kinds.setdefault(name, []).append(kind)
            if isinstance(kind, Layout):
                waiting.append(kind)
    return {name for name, held in kinds.items() if all(type(each) is Scalar for each in held)}


def _drawing_methods(records: Iterable[type[Record]]) -> set[str]:
    """The kit's methods that may give `NO_CARD`, unless an author has one of that name too."""
    names = {"draw", "draw_bottom", "peek"}
    layouts = [each for record in records for each in authored.layouts_in(record._layout)]
    if not any(map(is_of_kit, layouts)):
        return set()
    own = authored.functions_from(each.cls for each in layouts)
    return names - {function.__name__ for function in own}
