"""Cards by name. A card is held as its position in `rules.cards`, and its id stands for it too.

Plain Python reads a card as a `CardValue`, which knows when it equals a text. Compiled code keeps
bare numbers, and turns a name into its number as it is compiled.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from balance.errors import suggestion
from balance.native.storage import Block, Scalar
from balance.native.words import TEXT_KEYS, Aliases, Word, WordValue

NO_CARD = -1
MOST_CARDS = 1000
MOST_SEATS = 16
NOT_A_CARD = (
    "a word of a Literal is not a card. For a setting or a field that names a card, declare it as "
    "balance.CardId; for a parameter, give it words=balance.CARDS"
)
_NO_TRUTH = (
    "a card is neither true nor false: the first would be false, and NO_CARD true. Write "
    "card != NO_CARD"
)
NO_NAMES = "this game's cards have no names: give its settings a deck, with balance.with_deck"


class CardNames(Word):
    """The ids of a game's published cards, whose positions no setting can move."""

    def __init__(self, words: tuple[str, ...], aliases: Aliases = ()) -> None:
        super().__init__(words, aliases)
        self.key = f"cards_{self.key}"

    def position(self, word: str) -> int:
        if not self.words:
            raise ValueError(f"there is no card '{word}', as {NO_NAMES}")
        if word not in self.known:
            raise ValueError(f"there is no card '{word}'. {suggestion(word, self.positions)}")
        return self.positions[word]

    def position_of(self, value: Any) -> Any:
        if isinstance(value, WordValue):
            raise TypeError(NOT_A_CARD)
        return self.position(value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Naming:
    """What a game's code may call its cards."""

    ids: tuple[str, ...] = ()
    has_kit: bool = False
    """Whether it declares any part of the card kit. In a game that does not, a text that is
    handed on or kept stays a text, though a card has that name."""
    aliases: Aliases = ()

    @functools.cached_property
    def names(self) -> CardNames:
        return CardNames(self.ids, self.aliases)


@dataclass(frozen=True)
class InPlay:
    """The cards and seats of the game that this thread is playing, or compiling."""

    naming: Naming
    titles: Sequence[str] = ()
    """Of all the cards, those that a sheet has added too."""
    cards: int = MOST_CARDS
    seats: int = MOST_SEATS


IN_PLAY: ContextVar[InPlay] = ContextVar("in_play", default=InPlay(Naming()))  # noqa: B039


@contextlib.contextmanager
def using(given: InPlay) -> Iterator[None]:
    token = IN_PLAY.set(given)
    try:
        yield
    finally:
        IN_PLAY.reset(token)


def naming() -> Naming:
    return IN_PLAY.get().naming


class CardValue(int):
    """What plain Python is given for a card."""

    __slots__ = ()
    is_card = True

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            if other in TEXT_KEYS.get() and other not in naming().names.known:
                return False
            return int(self) == naming().names.position(other)
        if isinstance(other, WordValue) and naming().has_kit:
            raise TypeError(NOT_A_CARD)
        return int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        if naming().has_kit:
            raise TypeError(_NO_TRUTH)
        return int(self) != 0

    def __hash__(self) -> int:
        names, keys = naming().names, TEXT_KEYS.get()
        if keys and naming().has_kit and 0 <= self < len(names.words):
            for text in names.spellings(int(self)):
                if text in keys:
                    return hash(text)
        return int.__hash__(self)

    def __format__(self, spec: str) -> str:
        titles = IN_PLAY.get().titles
        if spec.endswith("d") or not naming().has_kit:
            return format(int(self), spec)
        return format(titles[self] if 0 <= self < len(titles) else "no card", spec)

    def __str__(self) -> str:
        return format(self)


_VALUES = {number: CardValue(number) for number in range(NO_CARD, MOST_CARDS)}


def card_value(number: int) -> int:
    return _VALUES.get(int(number), number)


class CardKind(Scalar):
    """A field that holds a card, or `NO_CARD`, which it starts as."""

    def __init__(self) -> None:
        super().__init__(int)
        self.key, self.is_number, self.takes = "card", False, None
        self.start = self.packing.pack(NO_CARD)

    def read(self, block: Block, offset: int, writable: bool) -> Any:
        return card_value(super().read(block, offset, writable))

    def write(self, block: Block, offset: int, value: Any) -> None:
        super().write(block, offset, naming().names.position_of(value))


def texts_within(value: Any) -> list[str]:
    """Those in a constant, however deep they lie."""
    if isinstance(value, dict):
        return texts_within(list(value.items()))
    if isinstance(value, tuple | list | set | frozenset):
        return [text for item in value for text in texts_within(item)]
    return [value] if type(value) is str else []


def as_cards(value: Any) -> Any:
    """A constant as the kit's games compile it: if all its texts are cards' ids, as those cards.

    A dict's keys and its values are judged apart. Any other constant is given back itself.
    """
    names = naming().names
    if not naming().has_kit:
        return value
    if type(value) is dict:
        keys, values = list(value), list(value.values())
        new_keys, new_values = as_cards(keys), as_cards(values)
        if new_keys is keys and new_values is values:
            return value
        return dict(zip(new_keys, new_values, strict=True))
    texts = texts_within(value)
    if not texts or not names.known.issuperset(texts):
        return value
    if type(value) is str:
        return names.values[names.position(value)]
    if hasattr(value, "_make"):
        return value._make(map(as_cards, value))
    return type(value)(map(as_cards, value))
