"""Refuses users' code that draws on a global random generator: its games could not be repeated."""

import dis
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from balance.errors import InputError
from balance.native import is_users
from balance.native.fingerprint import plain_function

_GENERATORS = ("random", "secrets", "numpy.random")


def check_repeatable(function: FunctionType, seen: set[FunctionType] | None = None) -> None:
    seen = set() if seen is None else seen
    if function in seen or not is_users(function.__code__):
        return
    seen.add(function)
    for value in _checked(function.__code__, function.__globals__):
        if called := plain_function(value):
            check_repeatable(called, seen)


def check_top_level(module: ModuleType, source: str) -> None:
    """One shuffle made as a file is loaded would serve for all its games."""
    _checked(compile(source, module.__file__ or "", "exec"), vars(module))


def _checked(code: CodeType, namespace: dict[str, Any]) -> list[Any]:
    """What the code reads, if no generator is among it."""
    read = list(_values_read(code, namespace))
    for line, value in read:
        if _is_generator(value):
            file = code.co_filename
            raise InputError(
                f"{file}, line {line}: games that use a global random generator cannot be repeated."
                f"\n    {linecache.getline(file, line).strip()}\n"
                "Use balance.roll, below or chance: with view.random in a strategy, and with "
                "game.dice or game.setup in a game."
            )
    return [value for _, value in read]


def _values_read(code: CodeType, namespace: dict[str, Any]) -> Iterator[tuple[int, Any]]:
    """Each global, and each attribute of a global module, with the line that reads it."""
    value = None
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            value = namespace.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = getattr(value, step.argval, None)
        else:
            value = None
        if value is not None and step.positions:
            yield step.positions.lineno or code.co_firstlineno, value
        inner = step.argval
        # A file's own functions are looked into when a game reaches them.
        if isinstance(inner, CodeType) and (code.co_name != "<module>" or inner.co_name[0] == "<"):
            yield from _values_read(inner, namespace)


def _is_generator(value: Any) -> bool:
    if isinstance(value, ModuleType):
        home = value.__name__
    else:  # `from random import choice` gives a method of a hidden generator
        home = type(getattr(value, "__self__", value)).__module__
    return f"{home}.".startswith(tuple(f"{name}." for name in _GENERATORS))
