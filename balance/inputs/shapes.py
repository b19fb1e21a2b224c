"""What each setting may hold, worked out from the annotations of a game's settings."""

from __future__ import annotations

import collections.abc
import enum
import functools
import types
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from balance.core.cards import CardId
from balance.core.dice import Dice

_SEQUENCES = (list, tuple, set, frozenset, collections.abc.Sequence, collections.abc.Set)
_MAPPINGS = (dict, collections.abc.Mapping)


@dataclass(eq=False)
class Shape:
    """Every form that one setting may take. A union of types has several at once."""

    scalars: set[type] = field(default_factory=set)
    words: list[Any] = field(default_factory=list)
    """The values of a `Literal` or an enumeration."""
    members: dict[str, Any] = field(default_factory=dict)
    """An enumeration's values by their names, which may be typed in their place."""
    optional: bool = False
    anything: bool = False
    """Left to pydantic to judge."""
    model: type[BaseModel] | None = None
    entry: Shape | None = None
    """For a table whose keys the designer chooses: what each holds."""
    entry_key: Shape | None = None
    item: Shape | None = None
    """For a list: what each item holds."""
    is_set: bool = False
    """Whether the order of that list's items means nothing."""
    low: float | None = None
    high: float | None = None
    description: str = ""
    title: str = ""
    headings: tuple[str, ...] = ()
    """Others under which a sheet may have it."""
    required: bool = False

    @property
    def fields(self) -> dict[str, Shape]:
        """For a section: its settings, under the keys that files use."""
        return _fields(self.model) if self.model else {}

    @property
    def is_table(self) -> bool:
        return self.model is not None or self.entry is not None

    @property
    def is_number(self) -> bool:
        numbered = bool(self.words) and all(type(word) in (int, float) for word in self.words)
        return numbered or bool(self.scalars & {int, float})

    def child(self, key: str) -> Shape:
        return self.fields.get(key) or self.entry or self.item or ANYTHING


ANYTHING = Shape(anything=True, optional=True)


@functools.lru_cache(maxsize=128)
def _fields(model: type[BaseModel]) -> dict[str, Shape]:
    model.model_rebuild()
    shapes = {}
    for name, info in model.model_fields.items():
        shape = Shape(required=info.is_required())
        _widen(shape, info.annotation)
        _constrain(shape, info)
        shapes[info.alias or name] = shape
    return shapes


def forget() -> None:
    _fields.cache_clear()


def shape_of(*annotations: Any) -> Shape:
    shape = Shape()
    for annotation in annotations or (Any,):
        _widen(shape, annotation)
    return shape


def _widen(shape: Shape, annotation: Any) -> None:
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin is Annotated:
        _widen(shape, arguments[0])
        for constraint in arguments[1:]:
            _constrain(shape, constraint)
    elif origin in (Union, types.UnionType):
        for each in arguments:
            _widen(shape, each)
    elif origin is Literal:
        shape.words += [getattr(word, "value", word) for word in arguments if word is not None]
        shape.optional |= None in arguments
    elif origin in (None, type(None)):
        shape.optional = True
    elif origin in (bool, int, float, str, Dice):
        shape.scalars.add(origin)
    elif origin is CardId:
        shape.scalars.add(str)
    elif origin in _SEQUENCES:
        shape.item = shape_of(*(each for each in arguments if each is not ...))
        shape.is_set = issubclass(origin, collections.abc.Set)
    elif origin in _MAPPINGS:
        shape.entry_key, shape.entry = shape_of(*arguments[:1]), shape_of(*arguments[1:])
    elif isinstance(origin, enum.EnumMeta):
        members: dict[str, Any] = dict(origin.__members__)
        shape.members |= {name: member.value for name, member in members.items()}
        shape.words += [member.value for member in members.values()]
    elif isinstance(origin, type) and issubclass(origin, BaseModel):
        # Of a choice between several kinds of section, only pydantic can tell which is meant.
        shape.anything |= shape.model is not None
        shape.model = None if shape.anything else origin
    else:
        shape.anything = True


def _constrain(shape: Shape, constraint: Any) -> None:
    if isinstance(constraint, FieldInfo):
        shape.description = constraint.description or shape.description
        shape.title = constraint.title or shape.title
        extra: Any = constraint.json_schema_extra
        if isinstance(extra, dict):
            shape.headings += tuple(extra.get("headings", ()))
        for each in constraint.metadata:
            _constrain(shape, each)
        return
    whole = float not in shape.scalars
    for name, inward in (("ge", 0), ("gt", whole)):
        if (low := getattr(constraint, name, None)) is not None:
            shape.low = low + inward if shape.low is None else max(shape.low, low + inward)
    for name, inward in (("le", 0), ("lt", whole)):
        if (high := getattr(constraint, name, None)) is not None:
            shape.high = high - inward if shape.high is None else min(shape.high, high - inward)
