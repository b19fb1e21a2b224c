"""Refuses users' code that draws on a global random generator: its games could not be repeated."""

import dis
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from balance.core.errors import InputError
from balance.core.native import is_users
from balance.core.native.reach import plain_function

_GENERATORS = ("random", "secrets", "numpy.random")


def check_repeatable(function: FunctionType, seen: set[FunctionType] | None = None) -> None:
    seen = set() if seen is None else seen
    if function in seen or not is_users(function.__code__):
        return
    seen.add(function)
    for line, value in _values_read(function.__code__, function.__globals__):
        if _is_generator(value):
            file = function.__code__.co_filename
            raise InputError(
                f"{file}, line {line}: games that use a global random generator cannot be repeated."
                f"\n    {linecache.getline(file, line).strip()}\n"
                "Use balance.roll, below or chance: with view.random in a strategy, and with "
                "game.dice or game.setup in a game."
            )
        if called := plain_function(value):
            check_repeatable(called, seen)


def _values_read(code: CodeType, namespace: dict[str, Any]) -> Iterator[tuple[int, Any]]:
    """Each global, and each attribute of a global module, with the line that reads it."""
    value = None
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            value = namespace.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = getattr(value, step.argval, None)
        else:
            value = None
        if value is not None and step.positions:
            yield step.positions.lineno or code.co_firstlineno, value
        if isinstance(step.argval, CodeType):
            yield from _values_read(step.argval, namespace)


def _is_generator(value: Any) -> bool:
    if isinstance(value, ModuleType):
        home = value.__name__
    else:  # `from random import choice` gives a method of a hidden generator
        home = type(getattr(value, "__self__", value)).__module__
    return f"{home}.".startswith(tuple(f"{name}." for name in _GENERATORS))
