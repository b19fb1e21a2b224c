"""The form that each kind of setting takes in `game.rules`: how it is stored and packed."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from balance.core.cards import NO_CARD, CardId, CardRules
from balance.core.chance import name_key
from balance.core.dice import DiceToRoll, throw_of
from balance.errors import InputError, suggestion
from balance.native.dicts import Entries
from balance.native.records import Record, record_class
from balance.native.rows import Table
from balance.native.storage import Group, Kind, Maybe, OneOf
from balance.native.words import Word, word_for

_LARGEST_KEY = 100_000
_MOST_NEW_WORDS = 64


@dataclass(frozen=True)
class Packing:
    """What packing one value needs to know of the rest."""

    deck: Mapping[str, int]
    """Every card's count, in the order of `rules.cards`."""
    is_read: Callable[[str], bool]
    """Whether any code that is to be played might read a setting of this name."""
    names: Mapping[str, str]
    """Every card's name."""
    new_words: dict[str, int] = field(default_factory=dict)


class Form:
    """A number or a truth value; the base of the other forms."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        """What `kind` can write. A `ValueError` says why there is no such thing."""
        return value


class Unreachable(Exception):
    """Says what a setting is, which play cannot be given, and what to declare instead."""


class WordForm(Form):
    kind: Word

    def __init__(self, options: Sequence[Any], stored: type[Word] = Word) -> None:
        words = tuple(map(str, options))
        if len(set(words)) < len(words):
            raise Unreachable("has two values that are written alike. Give each its own word")
        super().__init__(stored(words))
        self.misplaces_numbers = any(
            isinstance(option, int | float) and option != position
            for position, option in enumerate(options)
        )

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        return self.kind.position(str(value))


class TextForm(WordForm):
    """An item of a list of text. A word that is not among `known` takes a spare place."""

    def __init__(self, published: Iterable[str], in_code: Iterable[str]) -> None:
        self.published = list(dict.fromkeys(published))
        known = list(dict.fromkeys([*self.published, *in_code]))
        super().__init__([*known, *(f"(new word {n + 1})" for n in range(_MOST_NEW_WORDS))])
        self._known = {word: position for position, word in enumerate(known)}

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        if value in self._known:
            return self._known[value]
        spare = packing.new_words.setdefault(value, len(packing.new_words))
        if spare >= _MOST_NEW_WORDS:
            raise ValueError(
                f"the settings have over {_MOST_NEW_WORDS} words that the game as published has "
                "not. Declare the words in a Literal[...]"
            )
        return len(self._known) + spare


class EnumForm(Form):
    kind: OneOf

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        return type(self.kind.values[0])(value)  # a model may keep values in place of members


class DiceForm(Form):
    def __init__(self) -> None:
        super().__init__(DiceToRoll._layout)

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        return throw_of(value)


class CardForm(Form):
    def __init__(self) -> None:
        super().__init__(CardId._layout)

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        if value in packing.deck:
            return list(packing.deck).index(value)
        wanted = value.strip().casefold()
        cards = enumerate(packing.names.items())
        found = [at for at, names in cards if wanted in map(str.casefold, names)]
        if len(found) > 1:
            raise ValueError(f"several cards are called '{value}'. Give the id of one")
        if not found and wanted not in ("", "-", "–", "—", "none"):
            raise ValueError(f"there is no card '{value}'. {suggestion(value, packing.deck)}")
        return found[0] if found else NO_CARD


class OptionalForm(Form):
    def __init__(self, inner: Form) -> None:
        super().__init__(Maybe(inner.kind))
        self.inner = inner

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        return None if value is None else self.inner.pack(value, packing, key)


class ListForm(Form):
    def __init__(self, element: Form) -> None:
        super().__init__(Table(element.kind))
        self.element = element

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        items = sorted(value, key=rank) if isinstance(value, set | frozenset) else value
        return [self.element.pack(each, packing, f"{key}.{n}") for n, each in enumerate(items, 1)]


def rank(item: Any) -> tuple[float, str]:
    """An order for items of any type that is the same in every process."""
    return (item, "") if isinstance(item, int | float) else (0, str(item))


class TupleForm(Form):
    def __init__(self, parts: Sequence[Form]) -> None:
        super().__init__(Group([part.kind for part in parts]))
        self.parts = parts

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        pairs = enumerate(zip(self.parts, value, strict=True), 1)
        return tuple(part.pack(each, packing, f"{key}.{n}") for n, (part, each) in pairs)


class TableForm(Form):
    """A dict as a row, in which the entry for each of `keys` always has the same position.

    Without `keys` it is a dict of whole numbers, each of which is its own position. With
    `has_gaps`, an entry that is left out is None.
    """

    def __init__(self, element: Form, keys: Word | None, has_gaps: bool = False) -> None:
        if has_gaps and not isinstance(element, OptionalForm):
            element = OptionalForm(element)
        self.element, self.keys, self.has_gaps = element, keys, has_gaps
        super().__init__(self._stored())

    def _stored(self) -> Kind:
        return Entries(self.element.kind, self.keys, self.has_gaps, lists_keys=not self.keys)

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        entries = {plain_key(name, bool(self.keys)): each for name, each in value.items()}
        order = self._order(entries, packing)
        needs_all = not isinstance(self.element, OptionalForm)
        while needs_all and order and order[-1] not in entries:
            order.pop()
        for name in order:
            if needs_all and name not in entries:
                raise ValueError(
                    f"'{name}' cannot be left out, since the entries after it would move into its "
                    "place. Keep it, and change its figures"
                )
        return [self.element.pack(entries.get(name), packing, f"{key}.{name}") for name in order]

    def _order(self, entries: Mapping[Any, Any], packing: Packing) -> list[Any]:
        if self.keys:
            return [*self.keys.words, *sorted(entries.keys() - self.keys.words)]
        for number in entries:
            if not 0 <= number <= _LARGEST_KEY:
                raise ValueError(f"its keys must be from 0 to {_LARGEST_KEY:,}, not {number}")
        return list(range(max(entries, default=-1) + 1))


def plain_key(key: Any, is_word: bool) -> Any:
    if not is_word:
        return int(key)
    return word_for(key) if isinstance(key, enum.Enum) else str(key)


class ByCardForm(TableForm):
    """A dict whose keys are cards, so that `table[card]` is that card's entry."""

    def _stored(self) -> Kind:
        return Entries(self.element.kind, self.keys, self.has_gaps, lists_keys=True)

    def _order(self, entries: Mapping[Any, Any], packing: Packing) -> list[Any]:
        for name, there in zip(self.keys.words if self.keys else (), packing.deck, strict=False):
            if name != there and packing.is_read(name):
                raise ValueError(
                    f"the game names the card '{name}', which a validator of its settings has "
                    "moved. Leave the cards in the order that they are given"
                )
        return [*packing.deck, *sorted(entries.keys() - packing.deck.keys())]


class DeckForm(ByCardForm):
    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        return super().pack(packing.deck, packing, key)


class _Dealt(CardRules):
    """What `shuffle` reads, under names that no field of a card can have."""

    _copies = CardRules._layout.fields["count"].kind
    _identity = _position = _copies


class SectionForm(Form):
    def __init__(
        self,
        model: type[BaseModel],
        fields: Mapping[str, Form],
        left_out: Mapping[str, str],
        name: str,
        is_card: bool = False,
    ) -> None:
        kinds = {key: form.kind for key, form in fields.items()}
        if is_card:
            kinds.setdefault("id", CardId._layout)
        self.record: type[Record] = record_class(name, kinds, _Dealt if is_card else Record)
        super().__init__(self.record._layout)
        self.model, self.fields, self.left_out = model, fields, left_out

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        """A setting that nothing reads may hold whatever it likes."""
        record = self.record()
        for name, form in self.fields.items():
            inner = f"{key}.{name}" if key else name
            try:
                setattr(record, name, form.pack(getattr(value, name), packing, inner))
            except (ValueError, TypeError, OverflowError) as error:
                if not packing.is_read(name):
                    continue
                if isinstance(error, InputError):
                    raise
                raise InputError(f"{inner}: {error}") from None
        return record


class CardsForm(ByCardForm):
    """Each card has its `id`, `count` and `identity`, unless its author gave it such fields."""

    element: SectionForm

    def _stored(self) -> Kind:
        return Table(self.element.kind, self.keys)

    def pack(self, value: Any, packing: Packing, key: str) -> Any:
        cards = super().pack(value, packing, key)
        for position, (card, (name, count)) in enumerate(
            zip(cards, packing.deck.items(), strict=True)
        ):
            card._copies, card._identity, card._position = count, name_key(name), position
            if "id" not in self.element.fields:
                card.id = position
            if "count" not in self.element.fields:
                card.count = count
            if "identity" not in self.element.fields:
                card.identity = card._identity
        return cards
