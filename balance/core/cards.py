"""What a card is in play: its position in `rules.cards`, for which its id also stands."""

from typing import Any, ClassVar

from pydantic_core import core_schema

from balance.native import cards
from balance.native.cards import CardKind
from balance.native.primitives import as_card, card_count, inline
from balance.native.records import Every, Record

MOST_CARDS = cards.MOST_CARDS
NO_CARD = cards.NO_CARD


class CardId:
    """The type of a field that holds a card: in a record, on a card, or among the settings.

    In a record it starts as `NO_CARD`. A sheet or a setting gives a card's id or name, or nothing.
    """

    _layout: ClassVar[CardKind] = CardKind()

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        return core_schema.str_schema()


class CardRules(Record):
    """What every entry of `rules.cards` begins with."""

    count: int
    identity: int


class EveryCard(Every):
    """Every kind of card, those that a sheet adds too.

    Loop over it, give it as a row's length, or make it a decision's choices.
    """

    _of, _most = "cards", MOST_CARDS

    @inline
    def _at(self, place: int) -> int:
        return as_card(place)

    def __len__(self) -> int:
        return card_count()

    def __repr__(self) -> str:
        return "CARDS"


CARDS = EveryCard()
