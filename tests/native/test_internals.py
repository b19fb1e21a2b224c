"""What `balance.native` takes from numba's internals is still there.

Python says nothing when an override no longer overrides, or when an attribute that we set is no
longer read. Both are found here from our own code, so a new one is covered without being listed.
"""

import ast
import functools
import importlib
import inspect
import pkgutil
import re
from collections import namedtuple
from typing import Literal

import llvmlite.ir
import numba
import pytest
from numba.core import (
    bytecode,
    cgutils,
    codegen,
    compiler,
    compiler_machinery,
    interpreter,
    ir,
    lowering,
)
from numba.core.base import BaseContext

from balance import Pile, native
from balance.native import compiler as our_compiler
from balance.native import machine
from balance.native.arguments import Care, RecordArgument
from balance.native.fingerprint import reach
from balance.native.primitives import bits
from balance.native.records import Record, row

MODULES = [
    importlib.import_module(found.name)
    for found in pkgutil.iter_modules(native.__path__, "balance.native.")
]
TREES = {module: ast.parse(inspect.getsource(module)) for module in MODULES}

SET_FOR_NUMBA = {"_Fields.key", "_RowMethods.key"}
"""numba reads these from outside the class; without them, no field or method can be read."""

HOMES = {
    "_boundscheck": BaseContext,
    "_cast_var": lowering.Lower,
    "_get_module_for_linking": codegen.JITCodeLibrary,
    "_insert": llvmlite.ir.IRBuilder,
    "_remove_unused_temporaries": interpreter.Interpreter,
    "_FIXED_OFFSET": bytecode,
    "_definitions": ir.FunctionIR,
    "_dynfunc": numba,
    "_ensure_finalized": codegen.JITCodeLibrary,
    "_final_module": codegen.JITCodeLibrary,
    "_finalized": codegen.JITCodeLibrary,
    "_getvalue": cgutils._StructProxy,
    "_module_pass_manager": codegen.JITCPUCodegen,
    "_name": compiler_machinery.FunctionPass,
    "_optimize_final_module": codegen.JITCodeLibrary,
    "_optimize_functions": codegen.JITCodeLibrary,
    "library": compiler.CompilerBase,
    "no_compile": compiler.Flags,
}
"""Where numba keeps each private name that we use, and each part of its state that we set."""


def numbas(classes):
    return [cls for cls in classes if cls.__module__.startswith(("numba.", "llvmlite."))]


def class_bodies():
    """Each class that we define at the top of a module, with the names that its body defines."""
    for module, tree in TREES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                cls = getattr(module, node.name)
                written = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
                written |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
                yield cls, sorted(written & vars(cls).keys())


def used_by_us():
    """The attributes that our own code reads, other than through `super()`."""
    nodes = (node for tree in TREES.values() for node in ast.walk(tree))
    read = (node for node in nodes if isinstance(node, ast.Attribute))
    return {node.attr for node in read if ast.unparse(node.value) != "super()"}


def knows(home, name):
    """Whether numba's class has this attribute, or its code reads or sets one of this name."""
    if inspect.ismodule(home):
        return hasattr(home, name)
    use = re.compile(rf"""\b(self|cls|state)(\.{name}\b|, ["']{name}["'])""")
    return any(
        name in vars(cls) or use.search(inspect.getsource(cls)) for cls in numbas(home.__mro__)
    )


# What a subclass of numba's defines is ours if numba lacks it and we use it; else an override.
OURS = {
    (cls, name)
    for cls, names in class_bodies()
    for name in set(names) & used_by_us()
    if not knows(cls, name)
}
OVERRIDES = {
    f"{cls.__name__}.{name}": (cls, name)
    for cls, names in class_bodies()
    for name in names
    if numbas(cls.__mro__)
    and (cls, name) not in OURS
    and f"{cls.__name__}.{name}" not in SET_FOR_NUMBA
}


@pytest.mark.parametrize("override", OVERRIDES)
def test_what_we_override_exists(override):
    cls, name = OVERRIDES[override]
    assert knows(cls, name)


Named = namedtuple("Named", "")


class Hand(Record):
    cards = row(int, 3)
    suit: Literal["red", "blue"]


def test_numba_calls_every_method_that_we_override(monkeypatch):
    called, methods = set(), {}

    def noting(override, method):
        @functools.wraps(method)
        def note(*arguments, **options):
            called.add(override)
            return method(*arguments, **options)

        return note

    for override, (cls, name) in OVERRIDES.items():
        if inspect.isfunction(method := vars(cls)[name]) and name != "__init__":
            methods[override] = method
            monkeypatch.setattr(cls, name, noting(override, method))

    monkeypatch.setattr(our_compiler, "_helpers", {})

    def count(hand):
        hand.cards[0] = len(hand.cards)
        return hand.cards[1] if hand.cards[2] else count(hand)

    table = (count, lambda hand: 1)

    def total(hand):
        for index in bits(3):
            hand.cards[index] = table[index](hand) + Hand().cards.count(0)
        chosen = table[0] if hand.cards[0] else count
        return chosen(hand) + [hand.suit, 7][0] + hand.suit * 2 + min(Pile())

    machine.provide(reach(total), traced=True)
    our_compiler.build(
        total, (RecordArgument(Hand._layout),), Care(True, traced=True), "overrides", total
    )
    assert "EntryLibrary._optimize_final_module" in methods
    demanded = {"_Called.get_call_signatures", "_Called.get_impl_key"}  # abstract in numba
    assert called == methods.keys() - demanded


def names_taken():
    """Private names in the modules that import numba, and what they set on a compiler's state."""
    for tree in TREES.values():
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
        from_numba = [node for node in imports if node.module.startswith("numba")]
        if not from_numba:
            continue
        names = [alias.name for node in from_numba for alias in node.names]
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute):
                names.append(node.attr)
                if isinstance(node.ctx, ast.Store) and re.search(r"\bstate\.", ast.unparse(node)):
                    yield node.attr
        yield from filter(is_private, names)
    yield from filter(is_private, (name for _, name in OVERRIDES.values()))


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def test_every_private_name_that_we_take_has_a_known_home():
    nodes = [node for tree in TREES.values() for node in ast.walk(tree)]
    stored = {
        n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)
    }
    ours = {*dir(Record), *Record.__annotations__, *dir(Named), *(name for _, name in OURS)}
    ours = (ours | stored) - HOMES.keys()
    assert set(names_taken()) - ours == HOMES.keys()


@pytest.mark.parametrize("name", HOMES)
def test_a_private_name_is_still_in_its_home(name):
    assert knows(HOMES[name], name)


def test_environments_are_named_as_we_look_for_them():
    def show(value):
        print(value)

    def entry(value):
        show(value)

    code = our_compiler.build(entry, (int,), Care(), "environments", entry)
    assert any("show" in each.env_name for each in code.environments)
