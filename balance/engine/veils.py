"""The ways in which cards might be hidden from a strategy, so that it makes its own next choice.

Nothing here need be right: `steering` uses a veil only where it rules out those cards and no other.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from balance.core.costs import cost_field, costs_of
from balance.core.hands import Hand
from balance.core.holding import Holder
from balance.core.settings import DeckSettings
from balance.engine.steering import CELL, HAND, PILE, Sight, Veil
from balance.native.records import Record
from balance.native.rows import Fixed, Row
from balance.native.storage import Block, Kind, Scalar

_OUT_OF_REACH = 1_000_000


def priced_out(settings: DeckSettings, cards: Sequence[str]) -> DeckSettings | None:
    """The same settings, in which nobody can afford these cards; None if none has a cost."""
    costs = costs_of(settings)
    dear = {
        card: settings.cards[card].model_copy(update={cost_field(settings): _OUT_OF_REACH})
        for card in cards
        if card in costs
    }
    return settings.model_copy(update={"cards": settings.cards | dear}) if dear else None


def bytes_of(record: Record) -> Row[int]:
    return Row.over(np.uint8, record._block, record._offset, record._layout.size)


def veils_over(
    sight: Sight, view: Any, cards: Sequence[int], read: Collection[str]
) -> Iterator[Veil]:
    """One for each hand, pile, or row with a place for a card, whose name is among `read`."""
    for name in ("private", "state"):
        if name in read:
            record = getattr(view, name)
            places = _places(record._layout, record._offset, view.seat, min(cards), read)
            for kind, offset in places:
                yield _veil(sight, cards, kind, record._block, offset)


def _places(
    kind: Kind, offset: int, seat: int, card: int, read: Collection[str]
) -> Iterator[tuple[Kind, int]]:
    cls: Any = getattr(kind, "cls", object)
    if issubclass(cls, Holder):
        yield kind, offset
    elif issubclass(cls, Record):
        for name, field in cls._layout.fields.items():
            if name in read:
                yield from _places(field.kind, offset + field.offset, seat, card, read)
    elif isinstance(kind, Fixed) and isinstance(kind.element, Scalar):
        if card < kind.length:
            yield kind, offset
    elif isinstance(kind, Fixed) and seat < kind.length:
        yield from _places(kind.element, offset + seat * kind.element.size, seat, card, read)


def _veil(sight: Sight, cards: Sequence[int], kind: Kind, block: Block, offset: int) -> Veil:
    veil, hidden = Veil(sight=sight), list(cards)
    veil.memory = Row.over(np.uint8, block, offset, kind.size)
    veil.saved = Row.zeros(np.uint8, kind.size)
    held = kind.read(block, offset, True)
    if isinstance(held, Hand):
        veil.kind, veil.hand = HAND, held
    elif isinstance(held, Holder):
        veil.kind, veil.pile = PILE, held  # type: ignore[assignment]
    else:
        assert isinstance(kind, Fixed)
        veil.kind = CELL
        hidden = [at for at in range(kind.size) if at // kind.element.size in cards]
    veil.hidden = hidden  # type: ignore[assignment]
    return veil
