"""Global dicts, sets and uneven lists, laid out as bytes for compiled code to read.

Every row inside is found by its distance from what refers to it, so the bytes hold no address.
"""

from __future__ import annotations

import enum
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

from balance.native.fingerprint import is_named_tuple, plain_function
from balance.native.records import Layout, Record, record_class
from balance.native.storage import Group, Kind, Maybe, OneOf, Scalar, round_up
from balance.native.words import Word, WordValue

_SPAN = struct.Struct("qq")
_WORD = 8
KEY, VALUE, PROBE = range(3)
"""The parts of a dict's entry. A probe is the key as a word, or else the entry of that rank."""


class Unlike(TypeError):
    """Values that compiled code cannot hold, or not side by side."""


class Listed(Kind):
    """A list of any length."""

    size = _SPAN.size

    def __init__(self, element: Kind) -> None:
        self.element = element
        self.key = f"listed_{element.key}"


class Keyed(Listed):
    """A dict, or a set with None for every value: a list of entries, which shows their keys."""

    def __init__(self, parts: Sequence[Kind], is_ranked: bool) -> None:
        super().__init__(Group(parts, shown=KEY))
        self.is_ranked = is_ranked
        self.key = f"keyed_{self.element.key}"


class Functions(OneOf):
    def __init__(self, functions: Sequence[FunctionType]) -> None:
        super().__init__(dict.fromkeys(functions))


class Named(Record):
    """The base of the record that stands for a dict of unlike values under text keys."""


@dataclass(frozen=True, eq=False)
class Constant:
    kind: Kind
    data: bytes


def constant(value: Any) -> Constant:
    """A dict, a set, or a list or tuple that is to be indexed and looped over as a row."""
    kind = Listed(_kind_for(value)) if isinstance(value, list | tuple) else _kind_for([value])
    data = bytearray(round_up(kind.size, _WORD))
    _write(data, 0, kind, value)
    return Constant(kind, bytes(data))


def is_even(value: Any) -> bool:
    """Whether a sequence's items are of one shape, so that numba can index it as a tuple."""
    return 0 < len(value) <= 1000 and len({_shape(item) for item in value}) == 1


def _shape(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return is_named_tuple(type(value)), tuple(map(_shape, value))
    return (value.dtype, value.ndim) if isinstance(value, np.ndarray) else type(value)


def _kind_for(values: Sequence[Any]) -> Kind:
    def all_are(classes: Any) -> bool:
        return all(isinstance(value, classes) for value in values)

    if any(value is None for value in values):
        return Maybe(_kind_for([value for value in values if value is not None]))
    if values and all_are(enum.Enum) and all_are(type(values[0])):
        return OneOf(type(values[0]).__members__.values())
    if values and all_are(WordValue):
        return values[0].kind
    if values and all_are(bool | np.bool_):
        return Scalar(bool)
    if all_are(int | np.integer):
        return Scalar(int)
    if all_are(int | float | np.integer | np.floating):
        return Scalar(float)
    if all_are(str):
        return OneOf(dict.fromkeys(map(str, values)))
    if all(map(plain_function, values)):
        return Functions([plain_function(value) for value in values])  # type: ignore[misc]
    if all_are(tuple) and len({(type(value), len(value)) for value in values}) == 1:
        return Group([_kind_for(column) for column in zip(*values, strict=True)], type(values[0]))
    if all_are(list | tuple | range | np.ndarray):
        return Listed(_kind_for([item for value in values for item in value]))
    if all_are(set | frozenset):
        return _dict_kind([dict.fromkeys(value) for value in values])
    if all_are(dict):
        return _dict_kind(values)
    names = " and ".join(sorted({type(value).__name__ for value in values}))
    raise Unlike(f"it holds {names}")


def _dict_kind(dicts: Sequence[dict[Any, Any]]) -> Kind:
    if any(hasattr(each, "__missing__") for each in dicts):
        raise Unlike("it makes up values for missing keys")
    keys = [key for each in dicts for key in each]
    values = [value for each in dicts for value in each.values()]
    key = _kind_for(keys)
    is_text = bool(keys) and all(type(each) is str for each in keys)
    has_columns = is_text and all(each.keys() == dicts[0].keys() for each in dicts)
    try:
        value = _kind_for(values)
    except Unlike:
        if has_columns:
            return _columns(dicts)
        raise
    if has_columns and len(dicts) > 1 and {int, float} <= set(map(type, values)):
        return _columns(dicts)
    probe = Word(tuple(dict.fromkeys(keys))) if is_text else Scalar(int)
    parts = key.parts if isinstance(key, Group) else [key]
    return Keyed([key, value, probe], all(type(part) is Scalar for part in parts))


def _columns(dicts: Sequence[dict[str, Any]]) -> Kind:
    kinds = {f"[{key}]": _kind_for([each[key] for each in dicts]) for key in dicts[0]}
    return record_class("dict", kinds, Named)._layout


def _write(data: bytearray, at: int, kind: Kind, value: Any) -> None:
    if isinstance(kind, Word):
        kind.packing.pack_into(data, at, kind.position(getattr(value, "word", value)))
    elif isinstance(kind, Scalar):
        if kind.key == "i8" and not -(1 << 63) <= value < 1 << 63:
            raise Unlike("it holds a whole number of more than 64 bits")
        kind.packing.pack_into(data, at, value)
    elif isinstance(kind, OneOf):
        held = plain_function(value) if isinstance(kind, Functions) else value
        _write(data, at, Scalar(int), kind.values.index(held))
    elif isinstance(kind, Maybe):
        if value is not None:
            _write(data, at, Scalar(int), 1)
            _write(data, at + kind.VALUE_AT, kind.inner, value)
    elif isinstance(kind, Group):
        for part, offset, item in zip(kind.parts, kind.offsets, value, strict=True):
            _write(data, at + offset, part, item)
    elif isinstance(kind, Layout):
        for name, field in kind.fields.items():
            _write(data, at + field.offset, field.kind, value[name[1:-1]])
    else:
        assert isinstance(kind, Listed)
        items, start = _entries(kind, value) if isinstance(kind, Keyed) else value, len(data)
        data.extend(bytes(round_up(len(items) * kind.element.size, _WORD)))
        _SPAN.pack_into(data, at, start - at, len(items))
        for index, item in enumerate(items):
            _write(data, start + index * kind.element.size, kind.element, item)


def _entries(kind: Keyed, value: Any) -> list[tuple[Any, Any, Any]]:
    held = value if isinstance(value, dict) else dict.fromkeys(value)
    keys = list(held)
    if kind.is_ranked:
        probes: Any = sorted(range(len(keys)), key=keys.__getitem__)
    else:
        probes = [key if type(key) is str else 0 for key in keys]
    return list(zip(keys, held.values(), probes, strict=True))
