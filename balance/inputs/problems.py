"""Pydantic's account of what is wrong with settings, as one plain message."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from balance.errors import InputError, suggestion
from balance.inputs.names import KeyPath, join_key, split_key
from balance.inputs.shapes import Shape
from balance.inputs.values import shown, span, wanted

_OUT_OF_RANGE = ("greater_than_equal", "less_than_equal")
_WRONG_TYPE = ("model_type", "dict_type", "tuple_type", "list_type", "literal_error")


def explain(
    error: ValidationError, shape: Shape, data: Any, places: Mapping[KeyPath, str]
) -> InputError:
    """The first problem. `places` says where each setting was given."""
    problem = error.errors(include_url=False)[0]
    path, shape, siblings = _locate(problem["loc"], shape, data, problem["type"])
    key, kind, limits = join_key(path), problem["type"], problem.get("ctx", {})
    given = shown(problem["input"])
    if kind in ("value_error", "assertion_error"):
        reason = str(limits.get("error", problem["msg"]))
        lead = re.match(r"(\w+(?:\.\w+)*)(?:: |(?<=\w) )", reason)
        if lead and not (lead[0].endswith(": ") or "." in lead[1]):
            lead = None
        if lead and (not path or lead[1].startswith(path[0])):
            path, message = split_key(lead[1]), reason
        else:
            message = f"{key}: {reason}" if key else reason
    elif kind in _OUT_OF_RANGE and span(shape):
        message = f"{key} must be{span(shape)}, not {given}"
    elif kind in _WRONG_TYPE and wanted(shape):
        message = f"{key} must be {wanted(shape)}, not {given}"
    elif kind == "missing":
        is_item = isinstance(problem["input"], list)
        message = (
            f"{join_key(path[:-1])} has too few items: {given}"
            if is_item
            else f"{key} must be given"
        )
        path = path[:-1]
    elif kind == "extra_forbidden":
        message = f"there is no setting '{key}'. {suggestion(path[-1], siblings)}"
    elif kind in ("too_long", "string_too_long"):
        message = f"{key} has {len(problem['input'])}, and the limit is {limits['max_length']}"
    elif kind in ("too_short", "string_too_short"):
        message = f"{key} needs at least {limits['min_length']}, and has {len(problem['input'])}"
    else:
        message = f"{key}: {problem['msg'].replace('Input should', 'must', 1)}, not {given}"
    place = place_of(path, places)
    return InputError(f"{place}: {message}" if place else message)


def _locate(
    loc: tuple[Any, ...], shape: Shape, data: Any, kind: str
) -> tuple[KeyPath, Shape, list[str]]:
    """The setting at pydantic's location, which also holds the names of unions' branches."""
    path: KeyPath = ()
    siblings: list[str] = []
    for depth, part in enumerate(loc, 1):
        if isinstance(data, list) and isinstance(part, int):
            word, data = str(part + 1), data[part] if part < len(data) else None
        elif isinstance(data, dict) and (
            str(part) in data or (kind, depth) == ("missing", len(loc))
        ):
            word, data = str(part), data.get(str(part))
        elif shape.model and part in shape.fields:  # a default, which nobody gave
            word, data = str(part), None
        else:
            continue
        path, siblings, shape = (*path, word), list(shape.fields), shape.child(word)
    return path, shape, siblings


def place_of(path: KeyPath, places: Mapping[KeyPath, str]) -> str:
    """Where the setting at `path` was given; or else the files that may be to blame."""
    for length in range(len(path), 0, -1):
        if path[:length] in places and (length == len(path) or length > 1):
            return places[path[:length]]
    within = [place for each, place in places.items() if each[: len(path)] == path]
    within = list(dict.fromkeys(within or places.values()))
    if len(within) == 1:
        return within[0]
    files = (
        re.sub(r", (line|row) \d+( \(row \d+\))?(, column .*)?$", "", place) for place in within
    )
    return " with ".join(dict.fromkeys(file for file in files if file))
