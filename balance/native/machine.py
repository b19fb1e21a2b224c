"""Moving machine code between numba's JIT engine and bytes, without waking the compiler."""

import functools
import sys
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding
import numba
import numpy as np
from numba import _dynfunc
from numba.core import config
from numba.core import serialize as pickling
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from balance.native import places, watch
from balance.native.fingerprint import Reach, array_digest

_MOST_BYTES_IN_CODE = 64 << 10
_arrays: dict[str, np.ndarray] = {}

for _name, _address in watch.SYMBOLS.items():
    llvmlite.binding.add_symbol(_name, _address)


class Code(NamedTuple):
    """One entry point with everything it calls."""

    library: Any
    symbol: str
    wrapper_symbol: str
    """Empty if only compiled code calls it."""
    environments: list[Any]
    """numba's holders of Python constants; with a wrapper, the entry's own is first."""


@functools.cache
def identity() -> str:
    """Everything about numba and this processor that changes the machine code."""
    target = cpu_target.target_context.codegen().magic_tuple()
    flags = (config.BOUNDSCHECK, str(config.OPT), config.DEBUGINFO_DEFAULT)
    return repr((numba.__version__, llvmlite.__version__, target, flags))


def serialize(code: Code) -> bytes:
    return pickling.dumps((code.library.serialize_using_object_code(), *code[1:]))


def load(kept: tuple[Any, ...]) -> tuple[int, Any]:
    with global_compiler_lock:
        context = cpu_target.target_context
        rtsys.initialize(context)
        return activate(Code(context.codegen().unserialize_library(kept[0]), *kept[1:]))


def activate(code: Code) -> tuple[int, Any]:
    """The entry point's address, and what keeps it loaded: a Python function, if it has one."""
    with global_compiler_lock:
        library = code.library
        for environment in code.environments:
            library.codegen.set_env(environment.env_name, environment)
        address = library.get_pointer_to_function(code.symbol)
        if not code.wrapper_symbol:
            return address, code
        wrapper = library.get_pointer_to_function(code.wrapper_symbol)
        module, own = sys.modules[__name__], code.environments[0]
        return address, _dynfunc.make_function(module, "compiled", "", wrapper, own, (code,))


def provide(found: Reach, traced: bool) -> None:
    """Give names to the memory that this code refers to, as it may hold no address."""
    for array in filter(is_large, found.arrays):
        provide_array(array)
    if traced:
        for function in found.functions:
            name = places.reached_symbol(places.number_of(function.__code__))
            llvmlite.binding.add_symbol(name, places.reached(function.__code__).ctypes.data)


def is_large(array: np.ndarray) -> bool:
    return array.nbytes > _MOST_BYTES_IN_CODE


def packed(array: np.ndarray) -> np.ndarray:
    """A copy with no gaps, in the order that numba takes the array to have."""
    return np.array(array, order="F" if array.flags.f_contiguous else "C")


def array_symbol(array: np.ndarray) -> str:
    return f"balance_array_{array_digest(array)[:24]}"


def provide_array(array: np.ndarray) -> np.ndarray:
    name = array_symbol(array)
    if name not in _arrays:
        _arrays[name] = packed(array)
        llvmlite.binding.add_symbol(name, _arrays[name].ctypes.data)
    return _arrays[name]
