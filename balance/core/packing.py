"""Lays settings out as a `rules` record, for a game that has no `prepare` of its own.

Numbers and truth values keep their names. A `Literal` becomes a `Word`, a section
a nested record, and a list of numbers a row. `cards` becomes a row of records, each with its
`count`. Other text, being of no use to a kernel, is left out.
"""

import functools
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel

from balance.core.cards import CardRules
from balance.core.chance import name_key
from balance.core.settings import DeckSettings, Settings
from balance.errors import InputError
from balance.native.records import Record, record_class, table
from balance.native.rows import kind_of
from balance.native.words import Word


@functools.cache
def rules_class(model: type[BaseModel], base: type[Record] = Record) -> type[Record]:
    kinds = {name: _kind(field.annotation) for name, field in model.model_fields.items()}
    if issubclass(model, DeckSettings):
        kinds["cards"] = table(rules_class(card_class(model), CardRules))
    usable = {name: kind for name, kind in kinds.items() if kind is not None}
    return record_class("Rules" if issubclass(model, Settings) else model.__name__, usable, base)


def card_class(model: type[DeckSettings]) -> Any:
    """The class of the values of `cards`."""
    return get_args(model.model_fields["cards"].annotation)[1]


def pack(settings: Settings) -> Record:
    rules = _pack(settings, rules_class(type(settings))())
    if isinstance(settings, DeckSettings):
        card_record = rules_class(card_class(type(settings)), CardRules)
        rules.cards = [
            _pack(card, card_record(count=settings.deck.get(key, 0), identity=name_key(key)))
            for key, card in settings.cards.items()
        ]
    return rules


def _kind(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in (int, float, bool):
        return kind_of(annotation)
    if origin is Annotated:
        return _kind(arguments[0])
    if origin is Literal:
        return kind_of(int) if _are_numbers(arguments) else Word(tuple(map(str, arguments)))
    if origin in (list, tuple) and arguments[0] in (int, float, bool):
        return table(arguments[0])
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return rules_class(annotation)
    return None


def _are_numbers(options: tuple[Any, ...]) -> bool:
    return all(isinstance(option, int) for option in options)


def _pack(section: BaseModel, record: Any) -> Any:
    for name in type(section).model_fields:
        value = getattr(section, name)
        if name not in record._layout.fields or isinstance(value, dict):
            continue
        if isinstance(value, BaseModel):
            _pack(value, getattr(record, name))
            continue
        if isinstance(record._layout.fields[name].kind, Word):
            value = record._layout.fields[name].kind.position(str(value))
        try:
            setattr(record, name, value)
        except OverflowError as error:
            raise InputError(f"{name}: {error}") from None
    return record
