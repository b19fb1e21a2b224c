"""What a function can reach: the globals it reads, and a fingerprint of all of them."""

import dis
import enum
import hashlib
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from balance.native.records import Record
from balance.native.rows import Row

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba"}


def plain_function(value: Any) -> FunctionType | None:
    """The function to compile for a global, if it is one that numba does not know by itself."""
    if isinstance(value, ModuleType | type):
        return None
    value = getattr(value, "py_func", value)  # a Decision, or a function already under @njit
    if isinstance(value, FunctionType) and not _in_library(value.__module__ or ""):
        return value
    return None


def is_own_module(value: Any) -> bool:
    return isinstance(value, ModuleType) and not _in_library(value.__name__)


def _in_library(module: str) -> bool:
    return module != "__main__" and module.partition(".")[0] in _LIBRARIES


def globals_read(function: FunctionType) -> dict[str, Any]:
    names = (name for code in _codes(function.__code__) for name in _global_names(code))
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def attributes_read(function: FunctionType, module: ModuleType) -> dict[str, Any]:
    """The attributes of `module` that `function` might read."""
    names = (name for code in _codes(function.__code__) for name in code.co_names)
    return {name: getattr(module, name) for name in names if hasattr(module, name)}


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _global_names(code: CodeType) -> Iterator[str]:
    # dis.get_instructions would do, but adds a tenth of a second to every start.
    high, raw = 0, code.co_code
    for operation, argument in zip(raw[::2], raw[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(high | argument) >> 1]
        high = (high | argument) << 8 if operation == dis.EXTENDED_ARG else 0


def fingerprint(function: FunctionType, *, own_code_only: bool = False) -> str:
    """A digest that changes with any code, constant or record layout that `function` reaches.

    With `own_code_only`, what it takes from this package counts by name alone, so that the digest
    of an author's code is the same under every release.
    """
    digest = hashlib.sha256()
    for part in _Walk(own_code_only).describe(function, function):
        digest.update(part if isinstance(part, bytes) else part.encode(errors="replace"))
        digest.update(b"\0")
    return digest.hexdigest()


class _Walk:
    def __init__(self, own_code_only: bool) -> None:
        self._own_code_only = own_code_only
        self._seen: dict[Any, int] = {}

    def describe(self, value: Any, reader: FunctionType) -> Iterator[str | bytes]:
        function = plain_function(value)
        if self._own_code_only and (name := _name_in_package(value)):
            yield name
        elif function or is_own_module(value):
            key = function or (value, reader)
            yield f"#{self._seen.get(key, 'new')}"
            if key not in self._seen:
                self._seen[key] = len(self._seen)
                parts = _parts(function) if function else attributes_read(reader, value)
                yield from self.describe(parts, function or reader)
        elif isinstance(value, CodeType):
            yield from (value.co_code, value.co_exceptiontable, str(value.co_argcount))
            names = (value.co_names, value.co_varnames, value.co_freevars)
            yield from self.describe((value.co_consts, repr(names)), reader)
        elif isinstance(value, tuple | list | dict):
            yield f"{type(value).__name__}{getattr(value, '_fields', '')}{len(value)}"
            for item in value.items() if isinstance(value, dict) else value:
                yield from self.describe(item, reader)
        elif isinstance(value, np.ndarray):
            yield from (f"{value.dtype}{value.shape}", value.tobytes())
        else:
            yield _describe_leaf(value)


def _name_in_package(value: Any) -> str:
    """The name of a module, function or class of this package's, or of a `Decision`; else empty."""
    if isinstance(value, ModuleType):
        home, name = value.__name__, value.__name__
    elif isinstance(value, FunctionType):
        home, name = value.__globals__.get("__name__", ""), value.__name__
    elif isinstance(value, type):
        home, name = value.__module__, value.__name__
    elif plain_function(value):
        home, name = type(value).__module__, getattr(value, "name", "")
    else:
        return ""
    return name if home.partition(".")[0] == "balance" else ""


def _parts(function: FunctionType) -> tuple[Any, ...]:
    return (
        function.__name__,
        hasattr(function, "_inline"),
        function.__code__,
        function.__defaults__,
        [cell.cell_contents for cell in function.__closure__ or ()],
        globals_read(function),
    )


def _describe_leaf(value: Any) -> str:
    if isinstance(value, type) and issubclass(value, Record):
        return value._layout.key
    if isinstance(value, enum.EnumMeta):
        return repr(list(value))
    if isinstance(value, frozenset):
        return repr(sorted(map(repr, value)))
    if isinstance(value, ModuleType):
        return value.__name__
    if hasattr(value, "__qualname__") and not isinstance(value, Record | Row):
        return f"{getattr(value, '__module__', '')}.{value.__qualname__}"
    return f"{type(value).__name__} {value!r}"
