"""Compiling a function together with all that it reaches.

numba would optimise and emit each helper by itself, and again inside each caller. Here helpers
are only translated, and the entry point is optimised once, as a whole: several times quicker.
"""

import builtins
from types import CellType, FunctionType, ModuleType
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from numba import from_dtype
from numba.core import compiler, errors, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import lookup_environment
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NopythonTypeInference

from balance.native import machine
from balance.native.arguments import RecordArgument
from balance.native.diagnosis import diagnose
from balance.native.errors import CompileError
from balance.native.fields import CheckFields
from balance.native.fingerprint import (
    attributes_read,
    fingerprint,
    globals_read,
    is_own_module,
    plain_function,
)
from balance.native.intrinsics import INTRINSICS, constructor
from balance.native.memory import RecordType, RowType
from balance.native.records import Record

_NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}
# Before numba 0.61, unsupported bytecode is a NumbaError too.
_REFUSALS = (errors.NumbaError, getattr(errors, "UnsupportedBytecodeError", errors.NumbaError))


class _HelperLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _EntryLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # Private copies of the helpers: no two entry points can then share a symbol by accident.
        for function in self._final_module.functions:
            if not function.is_declaration and self.name not in function.name:
                if not function.name.startswith("NRT_"):  # numba pairs these up by name
                    function.linkage = llvm.Linkage.internal
        super()._optimize_final_module()


class _HelperPipeline(compiler.CompilerBase):
    library_class: type = _HelperLibrary

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(CheckFields, NopythonTypeInference)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: FunctionType) -> Any:
        self.state.flags.no_compile = True
        codegen = self.state.targetctx.codegen()
        self.state.library = self.library_class(codegen, function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _EntryPipeline(_HelperPipeline):
    library_class = _EntryLibrary


class _Helper(CPUDispatcher):
    """A function that only other compiled code calls."""

    makes_records = False

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # One translation serves f(1) and f(2).
        general = {name: types.unliteral(kind) for name, kind in kws.items()}
        return super().get_call_template(tuple(map(types.unliteral, args)), general)

    def add_overload(self, result: Any) -> None:
        if self.makes_records and _holds_memory(result.signature.return_type):
            code = self.py_func.__code__
            raise errors.TypingError(
                "balance: a function that makes a record cannot return a record or a row\n"
                f'File "{code.co_filename}", line {code.co_firstlineno}:'
            )
        arguments = tuple(result.signature.args)
        self.overloads[arguments] = result
        self.targetctx.insert_user_function((self, arguments), result.fndesc, [result.library])

    def get_overload(self, signature: Any) -> Any:
        return (self, tuple(signature))


def _holds_memory(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return any(map(_holds_memory, kind))
    return isinstance(getattr(kind, "type", kind), RecordType | RowType)


_helpers: dict[tuple[str, str, int, bool], _Helper] = {}


def _options(function: FunctionType, checked: bool) -> dict[str, Any]:
    return {
        "nopython": True,
        "no_cfunc_wrapper": True,
        "boundscheck": checked,
        "error_model": "python" if checked else "numpy",
        "forceinline": hasattr(function, "_inline"),
    }


def _blank_copy(function: FunctionType, symbol: str) -> FunctionType:
    """A copy of `function` whose globals and closure `_fill` will supply."""
    namespace = {"__name__": machine.__name__, "__builtins__": builtins}
    cells = tuple(CellType() for _ in function.__closure__ or ())
    copy = FunctionType(function.__code__, namespace, None, function.__defaults__, cells)
    copy.__qualname__ = symbol
    return copy


def _fill(copy: FunctionType, function: FunctionType, checked: bool) -> None:
    for name, value in globals_read(function).items():
        copy.__globals__[name] = _translate(value, function, checked, ())
    for cell, source in zip(copy.__closure__ or (), function.__closure__ or (), strict=True):
        cell.cell_contents = _translate(source.cell_contents, function, checked, ())


def _translate(value: Any, reader: FunctionType, checked: bool, within: tuple[Any, ...]) -> Any:
    """What compiled code sees in place of a global."""
    if function := plain_function(value):
        return INTRINSICS.get(function) or _helper(function, checked)
    if isinstance(value, type) and issubclass(value, Record):
        return constructor(value._layout)
    if is_own_module(value) and value not in within:
        module = ModuleType(value.__name__)
        for name, inner in attributes_read(reader, value).items():
            setattr(module, name, _translate(inner, reader, checked, (*within, value)))
        return module
    if isinstance(value, list):
        return tuple(_translate(item, reader, checked, within) for item in value)
    return value


def _helper(function: FunctionType, checked: bool) -> _Helper:
    digest, code = fingerprint(function), function.__code__
    key = (digest, code.co_filename, code.co_firstlineno, checked)
    if key not in _helpers:
        copy = _blank_copy(function, f"{function.__name__.strip('<>')}_{digest[:12]}")
        options = _options(function, checked) | {"no_cpython_wrapper": True}
        helper = _Helper(copy, targetoptions=options, pipeline_class=_HelperPipeline)
        helper.makes_records = any(
            isinstance(value, type) and issubclass(value, Record)
            for value in globals_read(function).values()
        )
        _helpers[key] = helper
        _fill(copy, function, checked)
    return _helpers[key]


def _numba_type(argument: Any) -> Any:
    if isinstance(argument, RecordArgument):
        return RecordType(argument.layout, argument.access)
    if isinstance(argument, tuple):
        dtype, dimensions, writable = argument
        return types.Array(from_dtype(np.dtype(dtype)), dimensions, "C", readonly=not writable)
    return _NUMBERS[argument]


def build(
    function: FunctionType, arguments: tuple[Any, ...], checked: bool, key: str, named: Any
) -> machine.Code:
    """Compile an entry point. `named` is the function to blame if that fails."""
    with global_compiler_lock:
        copy = _blank_copy(function, f"entry_{key}")
        _fill(copy, function, checked)
        options = _options(function, checked) | {"nogil": True}
        entry = _Helper(copy, targetoptions=options, pipeline_class=_EntryPipeline)
        signature = tuple(map(_numba_type, arguments))
        try:
            entry.compile(signature)
        except _REFUSALS as error:
            raise CompileError(diagnose(error, named)) from error
        result = entry.overloads[signature]
        result.library._ensure_finalized()
        names = [variable.name for variable in result.library._final_module.global_variables]
        found = [lookup_environment(name) for name in names if name.startswith("_ZN08NumbaEnv")]
        environments = [result.environment, *(each for each in found if each and each.can_cache())]
        symbols = result.fndesc.llvm_func_name, result.fndesc.llvm_cpython_wrapper_name
        return machine.Code(result.library, *symbols, environments)
