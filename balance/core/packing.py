"""Lays settings out as a `rules` record, for a game that has no `prepare` of its own.

The published settings fix the position of each entry of a table. So a position, or a word, means
the same entry under all settings, and no setting changes the compiled code.
"""

from __future__ import annotations

import enum
import logging
import types
from collections import abc
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from balance.core import forms
from balance.core.cards import CardId
from balance.core.dice import Dice
from balance.core.forms import Form, SectionForm, Unreachable, WordForm
from balance.core.ids import aliases_of
from balance.core.settings import Card, DeckSettings, Settings
from balance.native.records import Record
from balance.native.rows import kind_of
from balance.native.storage import OneOf
from balance.native.watch import Numbered
from balance.native.words import Word

_LISTS = (list, tuple, set, frozenset, abc.Sequence, abc.Set)
_TABLES = (dict, abc.Mapping)
_NUMBERS = (bool, int, float)
"""Each can hold those before it."""
_TEXT = 'is free text. Declare the words that it may be, as in Literal["red", "blue"]'
_OTHER = (
    "is of a type that play cannot be given. Declare it as a number, a Literal, an Enum or a "
    "Section, or as a list or a dict of those"
)


def form_of(published: Settings, words: Iterable[str]) -> SectionForm:
    """Play can name the published words of a list of text, and `words`, which its code has."""
    return _Planner(published, words).section(type(published))


def names_of_cards(settings: Settings) -> dict[str, str]:
    """By their ids, whatever a subclass calls them in reports. None if it has no deck."""
    return DeckSettings.card_names(settings) if isinstance(settings, DeckSettings) else {}


def pack(form: SectionForm, settings: Settings, is_read: Callable[[str], bool]) -> Record:
    deck, names = {}, names_of_cards(settings)
    if isinstance(settings, DeckSettings):
        deck = {card: settings.deck.get(card, 0) for card in settings.cards}
    return form.pack(settings, forms.Packing(deck, is_read, names), "")


def in_place(settings: Settings, published: Settings, is_named: Callable[[str], bool]) -> Settings:
    """The same settings, with each table in the order that play has it: published entries first.

    `is_named` says whether play might ask for a card by its id.
    """
    moved = {}
    for name, before in published:
        table = getattr(settings, name)
        if not (isinstance(table, dict) and isinstance(before, dict)):
            continue
        if _is_in_authors_order(settings, table, before):
            continue
        if isinstance(settings, DeckSettings) and name in ("cards", "deck"):
            ordered = _cards_in_place(table, before, is_named) if name == "cards" else table
        else:
            new = sorted((key for key in table if key not in before), key=forms.rank)
            ordered = {key: table[key] for key in (*before, *new) if key in table}
        if list(ordered) != list(table):
            moved[name] = ordered
    return settings.model_copy(update=moved) if moved else settings


def _is_in_authors_order(settings: Settings, table: dict[Any, Any], before: dict[Any, Any]) -> bool:
    """Whether a validator has sorted it: nothing else puts a new entry before a published one."""
    validators = type(settings).__pydantic_decorators__
    own = {*validators.field_validators, *validators.model_validators} - {"_check_deck"}
    kept = [key for key in before if key in table]
    return bool(own) and list(table)[: len(kept)] != kept


def _cards_in_place(
    cards: dict[str, Any], published: dict[str, Any], is_named: Callable[[str], bool]
) -> dict[str, Any]:
    """A card that was removed stays, with no copies, if it is named or another would move."""
    ordered = published | cards
    while ordered and (last := next(reversed(ordered))) not in cards and not is_named(last):
        ordered.popitem()
    for key in ordered:
        if key not in cards:
            logging.getLogger("balance").warning(
                "The card '%s' stays in the list, with no copies, so that no other card moves.", key
            )
    return ordered


class _Planner:
    """Finds the form of each annotation. `samples` are always the published values of one."""

    def __init__(self, published: Settings, words: Iterable[str]) -> None:
        within = list(_within(published))
        self._sections = [each for each in within if isinstance(each, BaseModel)]
        self._text = forms.TextForm(_words(within), words)
        names = names_of_cards(published)
        self._cards = Word(tuple(names), aliases_of(names))
        self._open: list[type] = []

    def section(self, model: type[BaseModel], is_card: bool = False) -> SectionForm:
        if model in self._open:
            raise Unreachable("holds sections of its own class. Put them in a dict, by name")
        model.model_rebuild()
        self._open.append(model)
        fields, left_out = {}, {}
        for name in model.model_fields:
            try:
                fields[name] = self._field(model, name)
            except Unreachable as reason:
                left_out[name] = str(reason)
        self._open.pop()
        title = "Rules" if issubclass(model, Settings) else model.__name__
        return SectionForm(model, fields, left_out, title, is_card)

    def _field(self, model: type[BaseModel], name: str) -> Form:
        annotation = model.model_fields[name].annotation
        if name == "view":
            raise Unreachable("has a name that compiled code keeps for itself. Choose another")
        if issubclass(model, Card) and name == "aliases":
            raise Unreachable("is only for reading deck sheets. Declare a field of your own")
        if issubclass(model, DeckSettings) and name == "deck":
            return forms.DeckForm(Form(kind_of(int)), self._cards)
        if issubclass(model, DeckSettings) and name == "cards":
            card: Any = _bare(get_args(annotation)[-1]) if get_args(annotation) else None
            if not _is_class(card, BaseModel):
                raise Unreachable("must say what a card is, as in dict[str, MyCard]")
            return forms.CardsForm(self.section(card, is_card=True), self._cards)
        samples = [getattr(each, name) for each in self._sections if isinstance(each, model)]
        return self._form(annotation, samples, is_item=False)

    def _form(self, annotation: Any, samples: list[Any], is_item: bool = True) -> Form:
        annotation = _bare(annotation)
        origin, arguments = get_origin(annotation), get_args(annotation)
        samples = [each for each in samples if each is not None]
        if annotation in _NUMBERS:
            return Form(kind_of(annotation))
        if annotation is CardId:
            return forms.CardForm()
        if annotation is Dice:
            return forms.DiceForm()
        if annotation is str:
            if not is_item:
                raise Unreachable(_TEXT)
            return self._text
        if origin is Literal:
            return _literal(arguments, Word if is_item else Numbered)
        if origin in (Union, types.UnionType):
            return self._union(arguments, samples, is_item)
        if _is_class(annotation, enum.Enum) and len(annotation):
            return forms.EnumForm(OneOf(annotation))
        if _is_class(annotation, BaseModel):
            return self.section(annotation)
        if origin is tuple and len(set(map(repr, arguments))) > 1 and ... not in arguments:
            return self._tuple(arguments, samples)
        if origin in _LISTS and arguments:
            items = [item for each in samples for item in each]
            return forms.ListForm(self._form(arguments[0], items))
        if origin in _TABLES and arguments:
            entries = [entry for each in samples for entry in each.values()]
            return self._table(_bare(arguments[0]), self._form(arguments[1], entries), samples)
        raise Unreachable(_OTHER)

    def _union(self, options: tuple[Any, ...], samples: list[Any], is_item: bool) -> Form:
        held = [_bare(each) for each in options if each is not types.NoneType]
        if len(held) == 1:
            form = self._form(held[0], samples, is_item or get_origin(held[0]) is Literal)
        elif all(each in _NUMBERS for each in held):
            form = Form(kind_of(max(held, key=_NUMBERS.index)))
        elif all(get_origin(each) is Literal for each in held):
            form = _literal(tuple(dict.fromkeys(word for each in held for word in get_args(each))))
        else:
            raise Unreachable("may be of several types. Make it two settings, of one type each")
        return _optional(form) if len(held) < len(options) else form

    def _tuple(self, parts: tuple[Any, ...], samples: list[Any]) -> Form:
        if parts[0] in _NUMBERS and all(_fits(part, parts[0]) for part in parts):
            return forms.ListForm(Form(kind_of(parts[0])))
        return forms.TupleForm(
            [self._form(part, [each[at] for each in samples]) for at, part in enumerate(parts)]
        )

    def _table(self, key: Any, element: Form, samples: list[Any]) -> Form:
        options = list(key) if _is_class(key, enum.Enum) else list(get_args(key))
        if key is str:
            options = list(dict.fromkeys(name for each in samples for name in each))
        elif key is not int and not (_is_class(key, enum.Enum) or get_origin(key) is Literal):
            raise Unreachable("has keys that are neither words nor whole numbers. Use one of those")
        if key is int or (options and all(isinstance(each, int) for each in options)):
            is_whole = bool(samples) and all(
                each and set(each) == set(range(len(each))) for each in samples
            )
            return forms.TableForm(element, None, has_gaps=not is_whole)
        keys = WordForm([forms.plain_key(each, True) for each in options]).kind
        if key is str and options and set(options) <= set(self._cards.words):
            has_gaps = any(len(each) < len(self._cards.words) for each in samples)
            return forms.ByCardForm(element, self._cards, has_gaps)
        return forms.TableForm(element, keys, any(len(each) < len(options) for each in samples))


def _literal(options: tuple[Any, ...], stored: type[Word] = Word) -> Form:
    if None in options:
        return _optional(_literal(tuple(each for each in options if each is not None)))
    if len(set(map(type, options))) == 1 and isinstance(options[0], enum.Enum):
        return forms.EnumForm(OneOf(type(options[0])))
    if all(isinstance(each, int) for each in options):
        return Form(kind_of(int))
    if all(isinstance(each, int | float) for each in options):
        return Form(kind_of(float))
    return WordForm(options, stored)


def _optional(form: Form) -> Form:
    return form if isinstance(form, forms.OptionalForm) else forms.OptionalForm(form)


def _fits(part: Any, number: type) -> bool:
    part = _bare(part)
    return part in _NUMBERS and _NUMBERS.index(part) <= _NUMBERS.index(number)


def _bare(annotation: Any) -> Any:
    """Without its limits, and for a `NewType` or a `type` statement, what that stands for."""
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    for link in ("__supertype__", "__value__"):
        if hasattr(annotation, link):
            return _bare(getattr(annotation, link))
    return annotation


def _is_class(annotation: Any, base: type) -> bool:
    is_plain = isinstance(annotation, type) and get_origin(annotation) is None
    return is_plain and issubclass(annotation, base)


def _within(value: Any) -> Iterator[Any]:
    """A section or a collection, and all those inside it."""
    inner: Iterable[Any]
    if isinstance(value, BaseModel):
        inner = [each for name, each in value if not isinstance(value, Card) or name != "aliases"]
    elif isinstance(value, _TABLES):
        inner = value.values()
    elif isinstance(value, list | tuple | set | frozenset):
        inner = value
    else:
        return
    yield value
    for each in inner:
        yield from _within(each)


def _words(collections: list[Any]) -> list[str]:
    """The keys of the tables, in their order, and then the other words."""
    tables = [each for each in collections if isinstance(each, _TABLES)]
    lists = [each for each in collections if not isinstance(each, (BaseModel, *_TABLES))]
    keys = [key for table in tables for key in table if type(key) is str]
    items = [item for each in (*lists, *(table.values() for table in tables)) for item in each]
    return [*keys, *sorted(item for item in items if type(item) is str)]
