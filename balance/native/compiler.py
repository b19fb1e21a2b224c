"""Compiling a function together with all that it reaches."""

import builtins
import contextlib
import functools
import gc
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CellType, FunctionType
from typing import Any

import numpy as np
from numba import from_dtype
from numba.core import compiler, errors, typed_passes, types, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.core.environment import lookup_environment
from numba.core.registry import CPUDispatcher
from numba.core.typing.typeof import typeof_impl

from balance.native import (
    cards,
    ending_types,
    kinds,
    library,
    linking,
    machine,
    passes,
    places,
    primitives,
    rewriting,
)
from balance.native.arguments import Care, RecordArgument
from balance.native.calls import Callee
from balance.native.careful import Careful
from balance.native.diagnosis import diagnose
from balance.native.errors import CompileError
from balance.native.fingerprint import closure_read, global_names, globals_read, reach
from balance.native.intrinsics import INTRINSICS
from balance.native.lowering import Lowering, Traits
from balance.native.translation import Refused, translated

_NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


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
        passes.NameCards,
        typed_passes.NopythonTypeInference,
    ],
    typed_passes.NativeLowering: [_LowerCarefully],
}
_STEPS = {
    typed_passes.NopythonRewrites: [],  # it only fuses arithmetic on whole arrays
    typed_passes.NativeLowering: [_Lower],
}


class _HelperPipeline(compiler.CompilerBase):
    library_class: type = linking.HelperLibrary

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
    library_class = linking.EntryLibrary


class _PlayPipeline(_HelperPipeline):
    library_class = linking.PlayLibrary


def _general(args: Any, kws: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """A call's types without their values, so that one translation serves f(1) and f(2)."""
    named = {name: types.unliteral(kind) for name, kind in kws.items()}
    return tuple(map(types.unliteral, args)), named


class _Helper(CPUDispatcher):
    """A function that only other compiled code calls."""

    where: list[tuple[str, int]]
    """The file and the line of each user's function that it reached when it was made."""
    source: Any = None
    """The plain function that it is a copy of."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(*_general(args, kws))

    def fold_argument_types(self, args: Any, kws: Any) -> Any:
        return super().fold_argument_types(*_general(args, kws))

    def add_overload(self, result: Any) -> None:
        linking.by_symbol[result.fndesc.llvm_func_name] = result.library
        arguments = tuple(result.signature.args)
        self.overloads[arguments] = result
        self.targetctx.insert_user_function((self, arguments), result.fndesc, [result.library])

    def get_overload(self, signature: Any) -> Any:
        return (self, tuple(signature))


_helpers: dict[tuple[Any, ...], _Helper] = {}


@dataclass
class _Build:
    care: Care
    takes_moved: bool
    """Whether a helper will do that was made before its function moved to other lines."""
    took_moved: bool = False


_build = _Build(Care(), True)
"""The one that is under way."""


def _dispatcher(function: FunctionType, pipeline: type, **more: bool) -> _Helper:
    is_checked = _build.care.checked or function._traits.is_careful  # type: ignore[attr-defined]
    options = {
        "nopython": True,
        "no_cfunc_wrapper": True,
        "boundscheck": is_checked and not hasattr(function, "_in_range"),
        "error_model": "python" if is_checked else "numpy",
        "forceinline": hasattr(function, "_inline"),
    }
    return _Helper(function, targetoptions=options | more, pipeline_class=pipeline)


def _traits(function: FunctionType) -> Traits:
    root = rewriting.root_of(function)
    if not (_build.care.checked and places.is_users(root)):
        notes_slips = any(value is primitives.slip for value in globals_read(function).values())
        return Traits(root.co_filename == library.__file__, notes_slips=notes_slips)
    lines = range(root.co_firstlineno, max(places.lines_in(root)) + 1)
    return Traits(True, places.origin_of(root), lines, _build.care.traced)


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
    codes = [each.__code__ for each in found.functions]
    where = [(code.co_filename, code.co_firstlineno) for code in codes]
    key = (found.digest, *found.classes, places.number_of(root) if found.functions else 0)
    key += (_build.care.checked, _build.care.traced, _build.care.naming, truth_slip)
    if key in _helpers and _helpers[key].where != where:
        if _build.takes_moved:
            _build.took_moved = True
        else:
            key += tuple(where)
    if key not in _helpers:
        source = function
        if places.is_users(root) and not rewriting.is_simplified(function):
            function = rewriting.simplified(function)
        copy = _blank_copy(function, f"{function.__name__.strip('<>')}_{found.digest[:12]}")
        copy._traits.truth_slip = truth_slip
        _helpers[key] = _dispatcher(copy, _HelperPipeline, no_cpython_wrapper=True)
        _helpers[key].where, _helpers[key].source = where, source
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
        return kinds.record_type(argument.layout, argument.access)
    if isinstance(argument, tuple):
        dtype, dimensions, writable = argument
        return types.Array(from_dtype(np.dtype(dtype)), dimensions, "C", readonly=not writable)
    return _NUMBERS[argument]


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """numba makes millions of objects, and Python would keep searching them all for garbage."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextlib.contextmanager
def _building(care: Care, takes_moved: bool = True) -> Iterator[_Build]:
    global _build
    with global_compiler_lock, _collecting_seldom(), passes.nothing_dropped():
        with warnings.catch_warnings(action="ignore", category=errors.NumbaWarning):
            _build = _Build(care, takes_moved)
            kinds.behaviour.cache_clear()
            endings = ending_types.meeting() if care.is_play else contextlib.nullcontext()
            with cards.using(cards.InPlay(care.naming)), endings:
                yield _build


def build(
    function: FunctionType, arguments: tuple[Any, ...], care: Care, key: str, named: Any
) -> machine.Code:
    """Compile an entry point. `named` is the function that it stands for, or else itself.

    Python can call it only if it stands for itself.
    """
    with _building(care) as attempt:
        try:
            return _code(function, arguments, key, named)
        except CompileError:
            if not attempt.took_moved:
                raise
    with _building(care, takes_moved=False):  # so that the error names today's lines
        return _code(function, arguments, key, named)


def translate(function: FunctionType, arguments: tuple[Any, ...], care: Care) -> None:
    """Make the helpers of code that was compiled earlier, so that an edit to it finds them."""
    with _building(care), contextlib.suppress(Exception):  # a build will say what is wrong
        _helper(function, care.truth_slip).compile(tuple(map(_numba_type, arguments)))


def _code(function: FunctionType, arguments: tuple[Any, ...], key: str, named: Any) -> machine.Code:
    is_for_python = named is function
    try:
        if is_for_python and places.is_users(function.__code__):
            function = rewriting.simplified(function)
        copy = _blank_copy(function, f"entry_{key}")
        _fill(copy, function)
        if _build.care.truth_slip:
            copy.__closure__[0].cell_contents = _helper(named, _build.care.truth_slip)
        if is_for_python:
            entry = _dispatcher(copy, _EntryPipeline, nogil=True)
        else:
            entry = _dispatcher(copy, _PlayPipeline, no_cpython_wrapper=True)
        signature = tuple(map(_numba_type, arguments))
        entry.compile(signature)
    except Exception as error:  # numba has many ways to fail, and not all are its own errors
        raise diagnose(error, named) from error
    result = entry.overloads[signature]
    result.library._ensure_finalized()
    names = [variable.name for variable in result.library._final_module.global_variables]
    found = [lookup_environment(name) for name in names if name.startswith("_ZN08NumbaEnv")]
    environments = [each for each in found if each and each.can_cache()]
    wrapper = ""
    if is_for_python:
        environments.insert(0, result.environment)
        wrapper = result.fndesc.llvm_cpython_wrapper_name
    return machine.Code(result.library, result.fndesc.llvm_func_name, wrapper, environments)
