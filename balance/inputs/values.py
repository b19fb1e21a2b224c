"""One value, typed or given from Python, in the type that its setting holds."""

import enum
import json
import math
import os
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np
from pydantic import BaseModel

from balance.core.dice import Dice
from balance.core.forms import rank
from balance.errors import suggestion
from balance.inputs.names import same_name
from balance.inputs.shapes import Shape
from balance.inputs.typed import parse_number, split_outside, unquoted

NONE = "none"
"""Written for a setting with no value, and for an entry to be removed; TOML has no null."""

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def plain(value: Any) -> Any:
    """NumPy's and the library's own types as the built-in ones that they stand for."""
    if isinstance(value, np.floating):
        return float(str(value))
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, BaseModel):
        data = value.model_dump(mode="json", by_alias=True, round_trip=True)
        return _with_sets_sorted(data, Shape(model=type(value)))
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=rank)
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if isinstance(value, tuple | range):
        return list(value)
    if isinstance(value, Decimal):
        return float(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def defaults_of(shape: Shape) -> dict[str, Any]:
    """Those of a section's settings, as plain data. Some have none."""
    fields = shape.model.model_fields if shape.model else {}
    return {
        info.alias or name: plain(info.get_default(call_default_factory=False))
        for name, info in fields.items()
        if not info.is_required() and info.default_factory is None
    }


def _with_sets_sorted(data: Any, shape: Shape) -> Any:
    """A set of words comes in another order in each process, and would seem to have changed."""
    if isinstance(data, dict):
        return {key: _with_sets_sorted(each, shape.child(key)) for key, each in data.items()}
    if not (isinstance(data, list) and shape.item):
        return data
    items = [_with_sets_sorted(each, shape.item) for each in data]
    return sorted(items, key=rank) if shape.is_set else items


def as_declared(data: Any, shape: Shape) -> Any:
    """Plain data as pydantic takes it: JSON and TOML have no tuples, and only text for keys."""
    if isinstance(data, dict):
        keys = {str(word): word for word in shape.entry_key.words} if shape.entry_key else {}
        return {
            keys.get(key, key): as_declared(each, shape.child(key)) for key, each in data.items()
        }
    if not isinstance(data, list):
        return data
    if shape.item:
        return [as_declared(each, shape.item) for each in data]
    return tuple(data) if tuple(data) in shape.words else data


def means_none(value: Any, shape: Shape) -> bool:
    if isinstance(value, str) and value.strip().lower() == NONE:
        return not any(str(word).lower() == NONE for word in shape.words)
    return value is None


def without_quotes(value: Any) -> Any:
    """Typed text that is in quotes, as TOML would read it."""
    if not isinstance(value, str) or unquoted(value.strip()) == value.strip():
        return value
    try:
        return tomllib.loads(f"value = {value.strip()}")["value"]
    except ValueError:
        return unquoted(value.strip())


def unpacked(text: str, shape: Shape) -> Any:
    """The list or table that `text` spells, if the setting takes one; otherwise `text`."""
    if not (shape.item or shape.is_table or shape.anything) or "\n" in text.strip():
        return text
    bare = text.strip()
    if shape.anything or bare.startswith(("[", "{")):
        try:
            return tomllib.loads(f"value = {bare}")["value"]
        except (ValueError, RecursionError):
            pass
    only_a_list = not (shape.scalars or shape.words or shape.anything)
    if shape.item is None or not (only_a_list or bare.startswith("[")):
        return text
    inner = bare[1:-1] if bare.startswith("[") and bare.endswith("]") else unquoted(bare)
    items = split_outside(inner, ",") if inner.strip() else []
    return [unquoted(item) for item in items]


def scalar(value: Any, shape: Shape) -> Any:
    """`value` as the setting holds it, or a `ValueError` that says what it must be."""
    if shape.anything:
        return value
    if Dice in shape.scalars and value is not None:
        return str(Dice(value))
    text = value.strip() if isinstance(value, str) else None
    if text is not None:
        word = same_name(text, (word for word in shape.words if isinstance(word, str)))
        if word is not None:
            return word
        if (member := same_name(text, shape.members)) is not None:
            return plain(shape.members[member])
        if bool in shape.scalars and text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
    elif isinstance(value, bool) and (bool in shape.scalars or _among(value, shape.words)):
        return value
    elif str(value) in shape.words:
        return str(value)
    elif isinstance(value, list) and tuple(value) in shape.words:
        return value
    if (number := _number(value if text is None else text, shape)) is not None:
        return number
    if text is not None and str in shape.scalars:
        return value
    if text is not None and shape.model:
        return value  # A section's own validator may take a short form.
    names = [word for word in choices(shape) if isinstance(word, str)]
    hint = suggestion(text, names) if text and names else ""
    hint = f". {hint}" if hint.startswith("Did") else ""
    raise ValueError(f"must be {wanted(shape)}, not {shown(value)}{hint}")


def _among(value: Any, words: list[Any]) -> bool:
    return any(type(word) is type(value) and word == value for word in words)


def _number(value: Any, shape: Shape) -> int | float | None:
    number: Any = parse_number(value) if isinstance(value, str) else value
    if type(number) not in (int, float, Decimal) or not abs(number) < math.inf:
        return None
    whole = number == int(number) and not (isinstance(value, str) and "%" in value)
    if whole and _among(int(number), shape.words):
        return int(number)
    if abs(number) >= 2**63:
        raise ValueError(f"must be {wanted(shape)}; {shown(value)} is far too large")
    if whole and int in shape.scalars:
        return int(number)
    return float(number) if float in shape.scalars or _among(float(number), shape.words) else None


def choices(shape: Shape) -> list[Any]:
    """The setting's words. A member whose value is not text goes by its name."""
    names = {repr(value): name for name, value in shape.members.items()}
    return [w if isinstance(w, str) else names.get(repr(w), w) for w in shape.words]


def wanted(shape: Shape) -> str:
    """What the setting takes, in words."""
    forms = [shown(word) for word in choices(shape)]
    if shape.scalars & {int, float}:
        forms.append(("a number" if float in shape.scalars else "a whole number") + span(shape))
    if bool in shape.scalars:
        forms += ["true", "false"]
    if str in shape.scalars:
        forms.append("text")
    if Dice in shape.scalars:
        forms.append("dice, such as 2d6+1")
    if shape.item is not None:
        forms.append("a list")
    if shape.is_table:
        forms.append("a table of settings")
    return " or ".join(filter(None, [", ".join(forms[:-1]), *forms[-1:]]))


def span(shape: Shape) -> str:
    if shape.low is not None and shape.high is not None:
        return f" from {shape.low:.15g} to {shape.high:.15g}"
    if shape.high is not None:
        return f" up to {shape.high:.15g}"
    return "" if shape.low is None else f" from {shape.low:.15g} up"


def shown(value: Any) -> str:
    """A value for a message, cut short if it is long."""
    if value is None:
        return NONE
    if isinstance(value, str):
        text = f"'{' '.join(value.split())}'"
    elif isinstance(value, bool | list | Mapping):
        text = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    else:
        text = str(value)
    return text if len(text) <= 60 else f"{text[:59]}…"
