"""Finds the texts in an author's code that are meant as cards, and name none."""

from balance.core.cards import CardId
from balance.core.hands import Hand
from balance.core.piles import Pile
from balance.native.records import Layout
from balance.native.rows import Counted, Fixed
from balance.native.storage import Kind, Maybe


def is_of_kit(kind: Kind) -> bool:
    """Whether it is or holds a pile, a hand, a card, or a row with a place for each card."""
    if isinstance(kind, Layout):
        inner = (each.kind for each in kind.fields.values())
        return issubclass(kind.cls, Pile | Hand) or any(map(is_of_kit, inner))
    if isinstance(kind, Fixed):
        return (isinstance(kind, Counted) and kind.of == "cards") or is_of_kit(kind.element)
    if isinstance(kind, Maybe):
        return is_of_kit(kind.inner)
    return kind is CardId._layout
