"""What a function can reach: the code, data and classes that it reads, and a digest of them all."""

import dis
import enum
import functools
import hashlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from balance.native import places, primitives, sharing
from balance.native.records import Layout, Link, Record, methods_of
from balance.native.rows import Fixed, Row, Table
from balance.native.storage import Kind, Maybe, OneOf
from balance.native.words import WordValue

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_BUILDS_KEYS = {number for name, number in dis.opmap.items() if name.endswith(("_MAP", "_SET"))}
_PRIMITIVES = (primitives.__name__, sharing.__name__)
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
    names = global_names(function)
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def attributes_read(function: FunctionType, module: ModuleType) -> dict[str, Any]:
    """The attributes of `module` that `function` might read."""
    names = (name for code in places.codes_in(function.__code__) for name in code.co_names)
    return {name: getattr(module, name) for name in names if hasattr(module, name)}


def global_names(function: FunctionType) -> Iterator[str]:
    # dis.get_instructions would do, but adds a tenth of a second to every start.
    for code in places.codes_in(function.__code__):
        high, raw = 0, code.co_code
        for operation, argument in zip(raw[::2], raw[1::2], strict=True):
            if operation == _LOAD_GLOBAL:
                yield code.co_names[(high | argument) >> 1]
            high = (high | argument) << 8 if operation == dis.EXTENDED_ARG else 0


@dataclass
class Reach:
    digest: str = ""
    """Changes with any code, constant, class or record layout that is reached."""
    functions: list[FunctionType] = field(default_factory=list)
    """Those that users wrote."""
    classes: list[type] = field(default_factory=list)
    """Enums and named tuples. To numba, two that are written alike are still different types."""
    arrays: list[np.ndarray] = field(default_factory=list)
    text_keys: set[str] = field(default_factory=set)
    """What may be a key of one of the dicts or sets."""


def reach(
    function: FunctionType | None, layouts: Iterable[Layout] = (), *, own_code_only: bool = False
) -> Reach:
    """All that `function` reaches, when it is given records of these layouts.

    With `own_code_only`, what it takes from this package counts by name alone and its lines do not
    count, so that the digest of an author's code is the same under every release.
    """
    walk, digest = _Walk(own_code_only), hashlib.sha256()
    behaviour = [part for layout in layouts for part in walk.behaviour_of(layout)]
    for part in walk.describe((function, behaviour) if behaviour else function, function):
        digest.update(part if isinstance(part, bytes) else part.encode(errors="replace"))
        digest.update(b"\0")
    walk.found.digest = digest.hexdigest()
    return walk.found


def fingerprint(function: FunctionType, *, own_code_only: bool = False) -> str:
    return reach(function, own_code_only=own_code_only).digest


@functools.lru_cache(maxsize=4096)
def behaviour_of(kind: Kind) -> tuple[Any, ...]:
    """The methods and the enums of a record, and of those that can be reached through it."""
    if isinstance(kind, Layout):
        methods = methods_of(kind.cls)
        inner = [part for each in kind.fields.values() for part in behaviour_of(each.kind)]
        return ((kind.key, methods), *inner) if methods else tuple(inner)
    if isinstance(kind, Fixed | Table):
        return behaviour_of(kind.element)
    if isinstance(kind, Link):
        return behaviour_of(kind.target)
    if isinstance(kind, Maybe):
        return behaviour_of(kind.inner)
    if isinstance(kind, OneOf) and isinstance(kind.values[0], enum.Enum):
        return (type(kind.values[0]),)
    return ()


def array_digest(array: np.ndarray) -> str:
    described = f"{array.dtype}{array.shape}{array.flags.f_contiguous}"
    return hashlib.sha256(described.encode() + array.tobytes()).hexdigest()


class _Walk:
    def __init__(self, own_code_only: bool) -> None:
        self._own_code_only = own_code_only
        self._seen: dict[Any, int] = {}
        self._within: list[int] = []
        self.found = Reach()

    def behaviour_of(self, layout: Layout) -> tuple[Any, ...]:
        """An author's own code does not include the methods that the kit's records have."""
        if not self._own_code_only:
            return behaviour_of(layout)
        parts = []
        for part in behaviour_of(layout):
            if not isinstance(part, tuple):
                parts.append(part)
            elif own := {name: each for name, each in part[1].items() if not _is_kits(each)}:
                parts.append((part[0], own))
        return tuple(parts)

    def describe(self, value: Any, reader: Any) -> Iterator[str | bytes]:
        if self._own_code_only and (name := _name_in_package(value)):
            yield name
        elif _is_primitive(value):
            yield value.__name__
        elif function := plain_function(value):
            yield from self._once(function, self._function(function))
        elif is_own_module(value):
            yield from self._once((value, reader), self._module(value, reader))
        elif isinstance(value, type):
            yield from self._once(value, self._class(value, reader))
        elif isinstance(value, CodeType):
            yield from self._code(value, reader)
        elif isinstance(value, tuple | list | dict):
            yield from self._collection(value, reader)
        elif isinstance(value, set | frozenset):
            self.found.text_keys |= {each for each in value if isinstance(each, str)}
            yield repr(sorted(map(repr, value)))
        elif isinstance(value, np.ndarray):
            self.found.arrays.append(value)
            yield array_digest(value)
        elif isinstance(value, property):
            yield from self.describe(("property", value.fget, value.fset), reader)
        elif isinstance(value, staticmethod | classmethod):
            yield from self.describe((type(value).__name__, value.__func__), reader)
        elif isinstance(value, enum.Enum):
            yield from self.describe((type(value), value.name), reader)
        else:
            yield _describe_leaf(value)

    def _once(self, key: Any, parts: Iterator[str | bytes]) -> Iterator[str | bytes]:
        yield f"#{self._seen.get(key, 'new')}"
        if key not in self._seen:
            self._seen[key] = len(self._seen)
            yield from parts

    def _function(self, function: FunctionType) -> Iterator[str | bytes]:
        if places.is_users(function.__code__):
            self.found.functions.append(function)
            number = places.number_of(function.__code__)
            if not self._own_code_only:
                yield str(number)
        parts = (
            function.__name__,
            hasattr(function, "_inline"),
            hasattr(function, "_seldom"),
            function.__code__,
            function.__defaults__,
            list((function.__kwdefaults__ or {}).items()),
            list(closure_read(function).values()),
            list(globals_read(function).items()),
        )
        yield from self.describe(parts, function)

    def _module(self, module: ModuleType, reader: FunctionType) -> Iterator[str | bytes]:
        yield from self.describe(list(attributes_read(reader, module).items()), reader)

    def _class(self, cls: type, reader: Any) -> Iterator[str | bytes]:
        if issubclass(cls, Record):
            yield from self.describe((cls._layout.key, self.behaviour_of(cls._layout)), reader)
        elif isinstance(cls, enum.EnumMeta):
            self.found.classes.append(cls)
            members: dict[str, Any] = dict(cls.__members__)
            yield repr([(name, each.value) for name, each in members.items()])
            yield repr([each.__name__ for each in cls.__mro__])
        elif is_named_tuple(cls):
            self.found.classes.append(cls)
            parts = (cls.__name__, cls._fields, list(cls._field_defaults.items()))  # type: ignore[attr-defined]
            yield from self.describe(parts, reader)
        else:
            yield _describe_leaf(cls)

    def _code(self, code: CodeType, reader: Any) -> Iterator[str | bytes]:
        yield from (code.co_code, code.co_exceptiontable)
        if not _BUILDS_KEYS.isdisjoint(code.co_code[::2]):
            for constant in code.co_consts:
                keys = constant if isinstance(constant, tuple) else (constant,)
                self.found.text_keys |= {key for key in keys if isinstance(key, str)}
        names = (code.co_names, code.co_varnames, code.co_freevars)
        counts = (code.co_argcount, code.co_kwonlyargcount)
        yield from self.describe((code.co_consts, repr((names, counts))), reader)

    def _collection(self, value: Any, reader: Any) -> Iterator[str | bytes]:
        yield f"{type(value).__name__}{len(value)}"
        if id(value) in self._within:  # it holds itself
            return
        self._within.append(id(value))
        if is_named_tuple(type(value)):
            yield from self.describe(type(value), reader)
        if isinstance(value, dict):
            for key in value:
                parts = key if isinstance(key, tuple) else (key,)
                self.found.text_keys |= {part for part in parts if isinstance(part, str)}
        for item in value.items() if isinstance(value, dict) else value:
            yield from self.describe(item, reader)
        self._within.pop()


def _is_kits(method: Any) -> bool:
    home = getattr(getattr(method, "fget", method), "__module__", None) or ""
    return home.startswith(("balance.core.", "balance.native."))


def _is_primitive(value: Any) -> bool:
    """Its plain body is never compiled, and may reach this process's own state."""
    return isinstance(value, FunctionType) and value.__module__ in _PRIMITIVES


def is_named_tuple(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_field_defaults")


def closure_read(function: FunctionType) -> dict[str, Any]:
    """The values that it takes from the function that made it, where those have been set."""
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            found[name] = cell.cell_contents
        except ValueError:
            continue
    return found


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


def _describe_leaf(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, WordValue):
        return f"{value.kind.key} {value.word}"
    if hasattr(value, "__qualname__") and not isinstance(value, Record | Row):
        return f"{getattr(value, '__module__', '')}.{value.__qualname__}"
    return f"{type(value).__name__} {value!r}"
