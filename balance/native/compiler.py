"""Compiling a function together with all that it reaches.

numba would optimise and emit each helper by itself, and again inside each caller. Here helpers
are only translated, and the entry point is optimised once, as a whole: several times quicker.
"""

import builtins
import contextlib
import functools
import warnings
from collections.abc import Iterator
from types import CellType, FunctionType
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from numba import from_dtype
from numba.core import compiler, errors, typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.core.environment import lookup_environment
from numba.core.registry import CPUDispatcher
from numba.core.typing.typeof import typeof_impl

from balance.native import kinds, library, machine, passes, places, primitives, rewriting
from balance.native.arguments import Care, RecordArgument
from balance.native.calls import Callee
from balance.native.careful import Careful
from balance.native.diagnosis import diagnose
from balance.native.fingerprint import closure_read, global_names, globals_read, reach
from balance.native.intrinsics import INTRINSICS
from balance.native.lowering import Lowering, Traits
from balance.native.translation import Refused, translated

_NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}
_libraries: dict[str, Any] = {}
"""Each helper's, by its symbol."""


class _HelperLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _EntryLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        module = self._final_module
        # A function that calls back into one of its callers could not bring that one with it.
        while wanted := [
            f.name for f in module.functions if f.is_declaration and f.name in _libraries
        ]:
            module.link_in(_libraries[wanted[0]]._get_module_for_linking(), preserve=True)
        if any(f.is_declaration and f.name.startswith("_ZN7balance") for f in module.functions):
            raise errors.TypingError("cannot type infer runaway recursion")
        # Private copies of the helpers: no two entry points can then share a symbol by accident.
        for function in module.functions:
            if not function.is_declaration and self.name not in function.name:
                if not function.name.startswith("NRT_"):  # numba pairs these up by name
                    function.linkage = llvm.Linkage.internal
        super()._optimize_final_module()


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lower(typed_passes.NativeLowering):
    _name = "balance_lower"
    lowering_class = Lowering


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerCarefully(typed_passes.NativeLowering):
    _name = "balance_lower_carefully"
    lowering_class = Careful


_CAREFUL_STEPS = {
    untyped_passes.InlineClosureLikes: [
        passes.MarkJumps,
        untyped_passes.InlineClosureLikes,
        passes.MarkLines,
        passes.RequireSet,
    ],
    untyped_passes.MakeFunctionToJitFunction: [passes.AdoptFunctions],
    typed_passes.NopythonTypeInference: [
        passes.ChooseComparisons,
        typed_passes.NopythonTypeInference,
    ],
    typed_passes.NativeLowering: [_LowerCarefully],
}
_STEPS = {typed_passes.NativeLowering: [_Lower]}


class _HelperPipeline(compiler.CompilerBase):
    library_class: type = _HelperLibrary

    def define_pipelines(self) -> list[Any]:
        steps = _CAREFUL_STEPS if self.state.func_id.func._traits.is_careful else _STEPS
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (new, why) for old, why in pipeline.passes for new in steps.get(old, [old])
        ]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: FunctionType) -> Any:
        self.state.flags.no_compile = True
        codegen = self.state.targetctx.codegen()
        self.state.library = self.library_class(codegen, function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _EntryPipeline(_HelperPipeline):
    library_class = _EntryLibrary


def _general(args: Any, kws: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """A call's types without their values, so that one translation serves f(1) and f(2)."""
    named = {name: types.unliteral(kind) for name, kind in kws.items()}
    return tuple(map(types.unliteral, args)), named


class _Helper(CPUDispatcher):
    """A function that only other compiled code calls."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(*_general(args, kws))

    def fold_argument_types(self, args: Any, kws: Any) -> Any:
        return super().fold_argument_types(*_general(args, kws))

    def add_overload(self, result: Any) -> None:
        _libraries[result.fndesc.llvm_func_name] = result.library
        arguments = tuple(result.signature.args)
        self.overloads[arguments] = result
        self.targetctx.insert_user_function((self, arguments), result.fndesc, [result.library])

    def get_overload(self, signature: Any) -> Any:
        return (self, tuple(signature))


_helpers: dict[tuple[Any, ...], _Helper] = {}
_care = Care()
"""Of the build that is under way."""


def _dispatcher(function: FunctionType, pipeline: type, **more: bool) -> _Helper:
    is_checked = _care.checked or function._traits.is_careful  # type: ignore[attr-defined]
    options = {
        "nopython": True,
        "no_cfunc_wrapper": True,
        "boundscheck": is_checked,
        "error_model": "python" if is_checked else "numpy",
        "forceinline": hasattr(function, "_inline"),
    }
    return _Helper(function, targetoptions=options | more, pipeline_class=pipeline)


def _traits(function: FunctionType) -> Traits:
    root = rewriting.root_of(function)
    if not (_care.checked and places.is_users(root)):
        notes_slips = any(value is primitives.slip for value in globals_read(function).values())
        return Traits(root.co_filename == library.__file__, notes_slips=notes_slips)
    lines = range(root.co_firstlineno, max(places.lines_in(root)) + 1)
    return Traits(True, places.origin_of(root), lines, _care.traced)


def _blank_copy(function: FunctionType, symbol: str) -> Any:
    """A copy of `function` whose globals and closure `_fill` will supply."""
    namespace = {"__name__": machine.__name__, "__builtins__": builtins}
    cells = tuple(CellType() for _ in function.__closure__ or ())
    copy: Any = FunctionType(function.__code__, namespace, None, function.__defaults__, cells)
    copy.__qualname__, copy.__kwdefaults__ = symbol, function.__kwdefaults__
    vars(copy).update(vars(function), _traits=_traits(function))
    vars(copy).pop("__wrapped__", None)
    return copy


def _fill(copy: Any, function: FunctionType) -> None:
    translate = functools.partial(translated, reader=function, helper=_helper)
    found = globals_read(function)
    if copy._traits.origin is not None:
        ours = library.BUILT_INS.keys() & set(global_names(function))
        found = {name: library.BUILT_INS[name] for name in ours} | found
    for name, value in found.items():
        copy.__globals__[name] = translate(value)
        if isinstance(copy.__globals__[name], Refused):
            copy.__globals__[name].name = f"'{name}'"
    cells = dict(zip(function.__code__.co_freevars, copy.__closure__ or (), strict=True))
    for name, value in closure_read(function).items():
        cells[name].cell_contents = translate(value)


def _helper(function: FunctionType, truth_slip: int = 0) -> Any:
    if function in INTRINSICS:
        return INTRINSICS[function]
    found, root = reach(function), rewriting.root_of(function)
    where = (root.co_filename, root.co_firstlineno, function.__code__.co_firstlineno)
    key = (found.digest, *found.classes, *where, places.number_of(root) if found.functions else 0)
    key += (_care.checked, _care.traced, truth_slip)
    if key not in _helpers:
        if places.is_users(root) and not rewriting.is_simplified(function):
            function = rewriting.simplified(function)
        copy = _blank_copy(function, f"{function.__name__.strip('<>')}_{found.digest[:12]}")
        copy._traits.truth_slip = truth_slip
        _helpers[key] = _dispatcher(copy, _HelperPipeline, no_cpython_wrapper=True)
        _fill(copy, function)
    return _helpers[key]


@typeof_impl.register(Callee)
def _type_of_callee(value: Callee, purpose: Any) -> Any:
    function = value.function
    if hasattr(function, "_traits"):  # made inside a copy, whose globals it shares
        _helpers[function,] = _dispatcher(function, _HelperPipeline, no_cpython_wrapper=True)
        return types.Dispatcher(_helpers[function,])
    return types.Dispatcher(_helper(function))


def _numba_type(argument: Any) -> Any:
    if isinstance(argument, RecordArgument):
        return kinds.RecordType(argument.layout, argument.access)
    if isinstance(argument, tuple):
        dtype, dimensions, writable = argument
        return types.Array(from_dtype(np.dtype(dtype)), dimensions, "C", readonly=not writable)
    return _NUMBERS[argument]


@contextlib.contextmanager
def _building(care: Care) -> Iterator[None]:
    global _care
    with global_compiler_lock, passes.nothing_dropped(), warnings.catch_warnings():
        warnings.simplefilter("ignore", errors.NumbaWarning)
        _care = care
        kinds.behaviour.cache_clear()
        yield


def build(
    function: FunctionType, arguments: tuple[Any, ...], care: Care, key: str, named: Any
) -> machine.Code:
    """Compile an entry point. `named` is the function that it stands for, or else itself."""
    with _building(care):
        try:
            if named is function and places.is_users(function.__code__):
                function = rewriting.simplified(function)
            copy = _blank_copy(function, f"entry_{key}")
            _fill(copy, function)
            if care.truth_slip:
                copy.__closure__[0].cell_contents = _helper(named, care.truth_slip)
            entry = _dispatcher(copy, _EntryPipeline, nogil=True)
            signature = tuple(map(_numba_type, arguments))
            entry.compile(signature)
        except Exception as error:  # numba has many ways to fail, and not all are its own errors
            raise diagnose(error, named) from error
        result = entry.overloads[signature]
        result.library._ensure_finalized()
        names = [variable.name for variable in result.library._final_module.global_variables]
        found = [lookup_environment(name) for name in names if name.startswith("_ZN08NumbaEnv")]
        environments = [result.environment, *(each for each in found if each and each.can_cache())]
        symbols = result.fndesc.llvm_func_name, result.fndesc.llvm_cpython_wrapper_name
        return machine.Code(result.library, *symbols, environments)
