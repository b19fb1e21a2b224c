"""The base classes of a game's settings: pydantic models, immutable, with no unknown keys."""

import copy
import enum
from collections.abc import Iterable, Mapping
from types import FunctionType
from typing import Annotated, Any, ClassVar, ForwardRef, Self, get_origin

from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from balance.core.cards import MOST_CARDS
from balance.errors import InputError, suggestion
from balance.native.words import word_for

MOST_TURNS = 1_000_000
DEFAULT_TURN_LIMIT = 1000

Count = Annotated[int, Field(ge=0, le=MOST_CARDS)]


def setting(
    default: Any,
    description: str,
    low: float | None = None,
    high: float | None = None,
    *,
    title: str | None = None,
    headings: str | Iterable[str] = (),
) -> Any:
    """A setting with its comment in the rules file, its range, and its name in reports.

    A deck sheet may have a card's field under any of `headings`, as well as under its own name.
    """
    others = [headings] if isinstance(headings, str) else list(headings)
    extra: Any = {"headings": others} if others else None
    return Field(
        default, description=description, ge=low, le=high, title=title, json_schema_extra=extra
    )


class Section(BaseModel):
    """A group of settings, such as one card's or the hero's."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        validate_default=True,
        serialize_by_alias=True,
        defer_build=True,
    )
    _later: ClassVar[tuple[str, ...]] = ()
    """Fields that a saved run may be too old to have. At their defaults they change no game."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        ours = [each for each in cls.__mro__[1:] if each.__module__ == __name__]
        for name, field in cls.model_fields.items():
            if isinstance(field.default, list | dict | set):
                field.default = copy.deepcopy(field.default)
            if any(_is_taken(name, field.annotation, base) for base in ours):
                raise InputError(
                    f"{cls.__name__}: balance has its own use for '{name}' here. "
                    "Give the setting another name"
                )


def _is_taken(name: str, annotation: Any, base: Any) -> bool:
    """Whether a setting would hide a method of `base`, or change what one of its settings is."""
    if isinstance(vars(base).get(name), FunctionType | property):
        return True
    if name.startswith("model_") and hasattr(BaseModel, name):
        return True
    if name not in base.model_fields or isinstance(annotation, ForwardRef):
        return False
    own, given = base.model_fields[name].annotation, get_origin(annotation) or annotation
    if get_origin(own) is dict:
        return not (isinstance(given, type) and issubclass(given, Mapping))
    return own is not float and given in (int, float, bool)


class Settings(Section):
    """All the settings of one game. Subclass it; each field is a key that `--set` can change."""

    seconds_per_turn: float = setting(
        30.0, "How long one turn takes at a real table; used only to estimate minutes.", 0, 3600
    )

    def seat_count(self) -> int:
        """How many seats take turns: the setting `players`, if the game has one."""
        return _whole_number(self, "players", 1, "the number of seats")

    def turn_limit(self) -> int:
        """The turns after which a game is a timeout: `max_turns`, if the game has it."""
        return _whole_number(self, "max_turns", DEFAULT_TURN_LIMIT, "the turn limit")

    def warnings(self) -> list[str]:
        """What a designer should hear about settings that are allowed but look unintended."""
        return []

    def unwinnable(self) -> str | None:
        """Why no game under these settings can be won, if that is plain from the settings."""
        return None

    def impact_keys(self) -> list[str]:
        """The dotted keys that `impact` moves by one each way: by default, each whole number."""
        skipped = {"players", "max_turns"}
        return [key for key, value in self if type(value) is int and key not in skipped]

    def change_in_words(self, key: str, before: Self) -> str | None:
        """How a dotted key now differs from `before`, if its name and values do not say it well."""
        return None


def deck_key(card: str) -> str:
    """The key of a card's copies. An id that has a dot is quoted, as in TOML."""
    return f'deck."{card}"' if "." in card else f"deck.{card}"


def card_of(key: str) -> str:
    """The inverse of `deck_key`."""
    return key.removeprefix("deck.").strip('"')


def _whole_number(settings: Settings, name: str, default: int, meaning: str) -> int:
    value = getattr(settings, name, default)
    try:
        return int(value)
    except (TypeError, ValueError):
        raise InputError(
            f"the setting '{name}' is {meaning}, so it must be a whole number, not {value!r}. "
            "If it means something else, give it another name"
        ) from None


class Card(Section):
    """One kind of card. Subclass it; each field is a column that a deck sheet may have."""

    name: str = setting("", "The name shown in reports; the id if empty.")
    aliases: tuple[str, ...] = setting((), "Other names by which a deck sheet may call it.")


class DeckSettings(Settings):
    """Settings with a deck: `cards` says what each card is, `deck` how many there are of it."""

    deck: dict[str, Count] = setting({}, "How many copies there are of each card.")
    cards: dict[str, Any] = setting({}, "What each card is.")

    @model_validator(mode="after")
    def _check_deck(self) -> Self:
        for card in self.deck:
            if card not in self.cards:
                raise ValueError(f"deck.{card}: no such card. {suggestion(card, self.cards)}")
        if self.deck_size > MOST_CARDS:
            raise ValueError(f"deck: {self.deck_size} cards, and the limit is {MOST_CARDS}")
        return self

    @property
    def deck_size(self) -> int:
        return sum(self.deck.values())

    def card_names(self) -> dict[str, str]:
        """Each card's id and name, in the order of `rules.cards`."""
        return {key: getattr(card, "name", "") or key for key, card in self.cards.items()}

    def missing_cards(self) -> list[str]:
        """The cards without which `deck` cannot be meant as a whole deck."""
        return []

    def impact_keys(self) -> list[str]:
        return list(map(deck_key, self.cards))

    def change_in_words(self, key: str, before: Self) -> str | None:
        table, _, card = key.partition(".")
        card, names = card.strip('"'), before.card_names() | self.card_names()
        if table != "deck" or card not in names:
            return None
        was, now = before.deck.get(card, 0), self.deck.get(card, 0)
        if was == now:
            return ""
        one, many = self._nouns_for(names[card])
        if not now:
            return f"no {many}"
        noun = one if abs(now - was) == 1 else many
        if not was:
            return f"{now:,} {noun} added"
        return f"{abs(now - was):,} {'more' if now > was else 'fewer'} {noun}"

    def _nouns_for(self, name: str) -> tuple[str, str]:
        return f"{name} card", f"{name} cards"


def decks_of(settings: Settings) -> dict[str, list[str]]:
    """Each deck's name and its cards' ids, if the cards have a word called `deck` that says."""
    if not isinstance(settings, DeckSettings):
        return {}
    decks: dict[str, list[str]] = {}
    for key, card in settings.cards.items():
        name = getattr(card, "deck", None)
        if isinstance(name, enum.Enum):
            name = word_for(name)
        if isinstance(name, str):
            decks.setdefault(name, []).append(key)
    return decks


def with_deck(cards: Mapping[str, tuple[int, Card]]) -> type[DeckSettings]:
    """A base for a game's settings, from each card's id to its count and the card itself."""
    for key, entry in cards.items():
        if not (isinstance(entry, tuple) and len(entry) == 2 and isinstance(entry[1], Card)):
            raise TypeError(f"with_deck takes a count and a card for '{key}', as in (3, Card(...))")
    classes = {type(card) for _, card in cards.values()}
    if len(classes) != 1:
        raise TypeError("with_deck needs at least one card, and all of them of one class")
    fields: Any = {}
    for place, (name, held) in enumerate({"deck": Count, "cards": classes.pop()}.items()):
        default = {key: entry[place] for key, entry in cards.items()}
        description = DeckSettings.model_fields[name].description or ""
        fields[name] = (dict[str, held], setting(default, description))  # type: ignore[valid-type]
    return create_model("DeckSettings", __base__=DeckSettings, **fields)
