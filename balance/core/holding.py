"""What piles and hands have in common."""

from typing import Any

from balance.core.cards import MOST_CARDS, NO_CARD
from balance.native.primitives import card_number, field_or, inline, not_a_card, position_among
from balance.native.records import Walked

NOT_HELD = "that card is not there to be removed"


class Holder(Walked):
    size: int

    def add(self, card: Any, copies: int = 1) -> None:
        raise NotImplementedError

    @inline
    def __len__(self) -> int:
        return self.size

    def refill(self, deck: Any, size: int, discards: Any = None) -> None:
        """Take cards from the top of `deck` until there are `size` here, or it has run out."""
        deck.deal(self, size - self.size, discards)


@inline
def real_card(card: Any, copies: int) -> int:
    number = card_number(card)
    if number == NO_CARD:
        raise ValueError("this is NO_CARD, as from an empty pile, and not a card that can be added")
    if not 0 <= number < MOST_CARDS:
        raise ValueError("this is not a card: cards are numbered from 0, and there may be 1,000")
    if not_a_card(copies) < 0:
        raise ValueError("a number of copies cannot be negative")
    return number


def add_every_copy(holder: Holder, cards: Any, deck: Any) -> None:
    for at in range(len(cards)):
        face = cards[at]  # one that a game's own `prepare` made has only the plain names
        copies = field_or(face, "_copies", field_or(face, "count", -1))
        if deck is not None:
            if position_among(face.deck, deck) != face.deck:
                continue
        holder.add(field_or(face, "_position", at), copies)
