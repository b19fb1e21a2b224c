"""Refuses users' code that draws on a global random generator: its games could not be repeated."""

import dis
import linecache
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from balance.errors import InputError

_GENERATORS = ("random", "secrets", "numpy.random")


def check_repeatable(functions: Iterable[FunctionType]) -> None:
    for function in functions:
        _check(function.__code__, function.__globals__)


def check_top_level(module: ModuleType, source: str) -> None:
    """One shuffle made as a file is loaded would serve for all its games."""
    _check(compile(source, module.__file__ or "", "exec"), vars(module))


def _check(code: CodeType, namespace: dict[str, Any]) -> None:
    for line, value in _values_read(code, namespace):
        if _is_generator(value):
            file = code.co_filename
            raise InputError(
                f"{file}, line {line}: games that use a global random generator cannot be repeated."
                f"\n    {linecache.getline(file, line).strip()}\n"
                "Use balance.roll, below or chance: with view.random in a strategy, and with "
                "game.dice or game.setup in a game."
            )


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
