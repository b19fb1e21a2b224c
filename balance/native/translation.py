"""What compiled code sees in place of each global that a function reads."""

import contextlib
import functools
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from numba.core.typing.typeof import typeof_impl

from balance.native import constants
from balance.native.calls import MakerType, refuse
from balance.native.cards import as_cards
from balance.native.fingerprint import (
    attributes_read,
    is_named_tuple,
    is_own_module,
    plain_function,
)
from balance.native.kinds import record_type
from balance.native.records import Every, Layout, Record
from balance.native.rewriting import AsRow


class _Maker:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout


class Refused:
    """A global that is refused only if the compiler comes to it."""

    def __init__(self, cause: str) -> None:
        self.cause, self.name = cause, "this"


@typeof_impl.register(_Maker)
def _type_of_maker(value: _Maker, purpose: Any) -> Any:
    return MakerType(record_type(value.layout, "write"))


@typeof_impl.register(Refused)
def _type_of_refused(value: Refused, purpose: Any) -> Any:
    raise refuse(f"{value.name} cannot be used, as {value.cause}")


def translated(
    value: Any,
    reader: FunctionType,
    helper: Callable[[FunctionType], Any],
    within: tuple[Any, ...] = (),
) -> Any:
    """`helper` gives what stands for a plain function."""
    inner = functools.partial(translated, reader=reader, helper=helper, within=(*within, value))
    if any(value is each for each in within):
        return value
    if function := plain_function(value):
        return helper(function)
    if isinstance(value, type) and issubclass(value, Record):
        return _Maker(value._layout)
    if isinstance(value, Every):
        return constants.Constant(value._layout, bytes(8))
    if is_named_tuple(value) and value._field_defaults and not hasattr(reader, "_makes"):
        return helper(_with_defaults(value))
    if is_own_module(value):
        module = ModuleType(value.__name__)
        vars(module).update({name: inner(v) for name, v in attributes_read(reader, value).items()})
        return module
    if isinstance(value, dict | set | frozenset | AsRow) or _has_functions(value):
        with contextlib.suppress(constants.Unlike, RecursionError):
            return constants.constant(as_cards(value))
        try:
            return constants.constant(value)
        except (constants.Unlike, RecursionError) as error:
            if not isinstance(value, list | tuple):
                return Refused(
                    f"{error}. Its values must be of one kind: numbers, texts, members, functions, "
                    "or tuples, lists or dicts of those"
                )
    if is_named_tuple(type(value)):
        return value._make(map(inner, value))
    return tuple(map(inner, value)) if isinstance(value, list | tuple) else value


def _has_functions(value: Any) -> bool:
    """Whether it is a sequence of functions or dicts, however deep they lie."""
    if not isinstance(value, list | tuple) or is_named_tuple(type(value)):
        return False
    return any(map(_is_or_holds_function, value))


def _is_or_holds_function(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_is_or_holds_function, value))
    return isinstance(value, dict | set | frozenset) or plain_function(value) is not None


def _with_defaults(cls: Any) -> FunctionType:
    """A function that makes a named tuple, since numba's own way knows no defaults."""
    names, namespace = ", ".join(cls._fields), {"__name__": __name__, "_class": cls}
    exec(compile(f"def make({names}): return _class({names})", __file__, "exec"), namespace)
    function = namespace["make"]
    function.__defaults__, function._makes = tuple(cls._field_defaults.values()), cls
    return function
