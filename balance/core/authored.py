"""The functions that an author wrote, found from those that they declared, and what those say."""

from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

from balance.native import is_users
from balance.native.fingerprint import (
    attributes_read,
    closure_read,
    globals_read,
    is_own_module,
    plain_function,
)
from balance.native.places import codes_in
from balance.native.records import Layout, Record, methods_of
from balance.native.rows import Fixed
from balance.native.storage import Kind


def functions_from(declared: Iterable[Any]) -> list[FunctionType]:
    """The users' functions among these functions and record classes, and all that they reach."""
    found: list[FunctionType] = []
    waiting, seen = list(declared), {}
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, dict | list | tuple):
            waiting += value.values() if isinstance(value, dict) else value
        elif isinstance(value, property):
            waiting.append(value.fget)
        elif isinstance(value, type) and issubclass(value, Record):
            waiting += [methods_of(each.cls) for each in layouts_in(value._layout)]
        elif (function := plain_function(value)) and is_users(function.__code__):
            found.append(function)
            for read in values_read(function).values():
                waiting.append(attributes_read(function, read) if is_own_module(read) else read)
    return found


def layouts_in(kind: Kind) -> Iterator[Layout]:
    if isinstance(kind, Fixed):
        yield from layouts_in(kind.element)
    elif isinstance(kind, Layout):
        yield kind
        for field in kind.fields.values():
            yield from layouts_in(field.kind)


def values_read(function: FunctionType) -> dict[str, Any]:
    """Its globals, and what it takes from the function that made it, as far as those are set."""
    return globals_read(function) | closure_read(function)


def names_in(functions: Iterable[FunctionType]) -> set[str]:
    """Every global's and attribute's name in them."""
    return {
        name for each in functions for code in codes_in(each.__code__) for name in code.co_names
    }


def texts_in(functions: Iterable[FunctionType]) -> set[str]:
    """The text that is written in them, or in the constants that they read."""
    values: list[Any] = []
    for function in functions:
        values += [each for code in codes_in(function.__code__) for each in code.co_consts]
        values += values_read(function).values()
    groups = [each for each in values if isinstance(each, tuple | list | set | frozenset | dict)]
    values += [item for group in groups for item in group]
    return {each for each in values if type(each) is str}
