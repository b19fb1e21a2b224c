"""LLVM's part in a build: helpers are only translated, and their entry point is optimised whole.

numba would optimise and emit each helper by itself, and again inside each of its callers.
"""

import functools
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core import errors
from numba.core.codegen import JITCodeLibrary

from balance.native.meanwhile import beside_any_work

_EFFORT = 2
"""LLVM's level of optimisation. At 3 the games are no quicker, and at 1 they are slower."""

by_symbol: dict[str, "HelperLibrary"] = {}
"""Every helper that has been translated."""


class HelperLibrary(JITCodeLibrary):
    """One function. It notes the libraries that it calls, and takes no copy of them."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.called: dict[Any, None] = {}

    def add_linking_library(self, library: Any) -> None:
        self.called[library] = None

    def _optimize_functions(self, module: Any) -> None:
        if _counts_references(module):
            super()._optimize_functions(module)

    def finalize(self) -> None:
        self._finalized = True

    def own_module(self) -> Any:
        return super()._get_module_for_linking()

    def _get_module_for_linking(self) -> Any:
        """For one of numba's own functions, such as `min` over a pile, which needs it whole."""
        module = self.own_module().clone()
        self._link_all(module)
        return module

    def _link_all(self, module: Any) -> None:
        """Each helper once, and after one of its callers: LLVM drops what nothing yet calls."""
        linked: set[Any] = set()
        numbas: dict[Any, None] = {}
        waiting = list(self.called)
        while waiting:
            library = waiting.pop()
            if not isinstance(library, HelperLibrary):
                numbas[library] = None
            elif library not in linked:
                linked.add(library)
                module.link_in(library.own_module(), preserve=True)
                waiting += library.called
            if not waiting:  # a call back into a caller is by name, as that one was unfinished
                waiting = [by_symbol[name] for name in _declared(module) if name in by_symbol]
                linked.difference_update(waiting)
        for library in numbas:
            module.link_in(library._get_module_for_linking(), preserve=True)
        if any(name.startswith("_ZN7balance") for name in _declared(module)):
            raise errors.TypingError("cannot type infer runaway recursion")


class EntryLibrary(HelperLibrary):
    """A function that Python calls, with all that it reaches."""

    is_vectorised = True

    def finalize(self) -> None:
        JITCodeLibrary.finalize(self)

    def _optimize_final_module(self) -> None:
        module = self._final_module
        self._link_all(module)
        # Private copies of the helpers: no two entry points can then share a symbol by accident.
        for function in module.functions:
            if not function.is_declaration and self.name not in function.name:
                if not function.name.startswith("NRT_"):  # numba pairs these up by name
                    function.linkage = llvm.Linkage.internal
        if _counts_references(module):  # numba's two rounds drop the counting between them
            super()._optimize_final_module()
            return
        made = self.codegen._module_pass_manager(opt=_EFFORT, loop_vectorize=self.is_vectorised)
        manager, *builder = made if isinstance(made, tuple) else [made]  # none before numba 0.62
        self._run(functools.partial(manager.run, module, *builder))

    def _run(self, optimise: Callable[[], None]) -> None:
        optimise()


class PlayLibrary(EntryLibrary):
    """A game's `play` or a decision, whose loops are too short to gain by vector instructions."""

    is_vectorised = False

    def _run(self, optimise: Callable[[], None]) -> None:
        beside_any_work(optimise)


def _declared(module: Any) -> list[str]:
    return [function.name for function in module.functions if function.is_declaration]


def _counts_references(module: Any) -> bool:
    """As code with lists or arrays does."""
    return any(function.name in ("NRT_incref", "NRT_decref") for function in module.functions)
