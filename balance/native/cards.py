"""Cards by name. A card is held as its position in `rules.cards`, and its id stands for it too.

Plain Python reads a card as a `CardValue`, which knows when it equals a text. Compiled code keeps
bare numbers, and turns a name into its number as it is compiled.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from balance.errors import suggestion
from balance.native.places import is_users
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

    @functools.cached_property
    def numeral(self) -> str:
        """The id of a card that its author might take for that number, if there is one."""
        return next((each for each in self.ids if self.has_kit and each.isdecimal()), "")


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


def _refuse_as_number() -> None:
    """Where cards are called 1, 2 and 3, users' code must not reckon with their positions."""
    if numeral := naming().numeral:
        frame: Any = sys._getframe(1)
        while frame.f_code.co_filename == __file__:
            frame = frame.f_back
        if is_users(frame.f_code):
            raise TypeError(
                f"a card is not a number, though one is called {numeral}. Write card == "
                f'"{numeral}"; or give the cards a column `value`, and use rules.cards[card].value'
            )


def _numeric(operation: Callable[[int, int], Any]) -> Any:
    def method(card: int, other: int) -> Any:
        _refuse_as_number()
        return operation(card, other)

    return method


class CardValue(int):
    """What plain Python is given for a card."""

    __slots__ = ()
    is_card = True

    def __eq__(self, other: object) -> bool:
        if type(other) is int and other == NO_CARD:
            return self.real == NO_CARD
        if isinstance(other, str):
            if other in TEXT_KEYS.get() and other not in naming().names.known:
                return False
            return self.real == naming().names.position(other)
        if isinstance(other, WordValue) and naming().has_kit:
            raise TypeError(NOT_A_CARD)
        if type(other) is int:
            _refuse_as_number()
        return int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: int) -> bool:
        if type(other) is not int or other != 0:  # `card < 0` asks for NO_CARD
            _refuse_as_number()
        return int.__lt__(self, other)

    def __int__(self) -> int:
        _refuse_as_number()
        return self.real

    def __ge__(self, other: int) -> bool:
        return not self < other

    __gt__, __le__ = _numeric(int.__gt__), _numeric(int.__le__)
    __add__, __radd__ = _numeric(int.__add__), _numeric(int.__radd__)
    __sub__, __rsub__ = _numeric(int.__sub__), _numeric(int.__rsub__)
    __mul__, __rmul__ = _numeric(int.__mul__), _numeric(int.__rmul__)
    __mod__, __floordiv__ = _numeric(int.__mod__), _numeric(int.__floordiv__)

    def __bool__(self) -> bool:
        if naming().has_kit:
            raise TypeError(_NO_TRUTH)
        return self.real != 0

    def __hash__(self) -> int:
        names, keys = naming().names, TEXT_KEYS.get()
        if keys and naming().has_kit and 0 <= self.real < len(names.words):
            for text in names.spellings(self.real):
                if text in keys:
                    return hash(text)
        return int.__hash__(self)

    def __format__(self, spec: str) -> str:
        titles = IN_PLAY.get().titles
        if spec.endswith("d") or not naming().has_kit:
            return format(self.real, spec)
        return format(titles[self] if 0 <= self.real < len(titles) else "no card", spec)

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
