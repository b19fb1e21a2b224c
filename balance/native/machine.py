"""Moving machine code between numba's JIT engine and bytes, without waking the compiler."""

import functools
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import llvmlite
import numba
from numba import _dynfunc
from numba.core import config
from numba.core import serialize as pickling
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys


class Code(NamedTuple):
    """One entry point with everything it calls."""

    library: Any
    symbol: str
    wrapper_symbol: str
    environments: list[Any]
    """numba's holders of Python constants; the entry's own is first."""


@functools.cache
def identity() -> str:
    """Everything about numba and this processor that changes the machine code."""
    target = cpu_target.target_context.codegen().magic_tuple()
    flags = (config.BOUNDSCHECK, str(config.OPT), config.DEBUGINFO_DEFAULT)
    return repr((numba.__version__, llvmlite.__version__, target, flags))


def serialize(code: Code) -> bytes:
    return pickling.dumps((code.library.serialize_using_object_code(), *code[1:]))


def load(kept: tuple[Any, ...]) -> tuple[int, Callable[..., Any]]:
    with global_compiler_lock:
        context = cpu_target.target_context
        rtsys.initialize(context)
        return activate(Code(context.codegen().unserialize_library(kept[0]), *kept[1:]))


def activate(code: Code) -> tuple[int, Callable[..., Any]]:
    """The address of the entry point, and a Python function that calls it."""
    with global_compiler_lock:
        library = code.library
        for environment in code.environments:
            library.codegen.set_env(environment.env_name, environment)
        wrapper = library.get_pointer_to_function(code.wrapper_symbol)
        module, own = sys.modules[__name__], code.environments[0]
        call = _dynfunc.make_function(module, "compiled", "", wrapper, own, (code,))
        return library.get_pointer_to_function(code.symbol), call
