"""One step on a user's source, from the Python that people write to the Python that compiles.

The result is an ordinary function that does the same, on the same lines of the same file.
"""

import ast
import builtins
import copy
import enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from balance.native import constants, library, scopes
from balance.native.fingerprint import closure_read, globals_read, plain_function
from balance.native.primitives import UNWORDED, tell
from balance.native.records import Record
from balance.native.sources import definition_of
from balance.native.spelling import SPELT_OUT, filled, loop_for

IN_ANY_ORDER = "loop_in_any_order"
"""The name of a function whose result does not hang on the order of its items."""
_UNKNOWN = object()
_TOOLS = {"_in_order": library.in_order, "_rounding_lost": library.rounding_lost, "_set": set}
_WRITES_TEXT = ("str", "repr", "format", "list", "tuple")
_TEXT_METHODS = ("format", "join", "upper", "lower", "title", "capitalize", "replace")


def simplified(function: FunctionType) -> FunctionType:
    """`function` itself, if it needs no change or its source cannot be had."""
    definition = definition_of(function.__code__)
    if definition is None:
        return function
    rewriter = _Rewriter(function, definition)
    rewriter.visit(definition)
    defaults, parameters = function.__defaults__ or (), definition.args
    named = function.__kwdefaults__ or {}
    if named and len(named) == len(parameters.kwonlyargs) and not parameters.vararg:
        defaults += tuple(named[each.arg] for each in parameters.kwonlyargs)  # numba mistakes these
        parameters.args += parameters.kwonlyargs
        parameters.kwonlyargs, parameters.kw_defaults = [], []
    elif not rewriter.changed:
        return function
    body = definition.body
    if isinstance(body, ast.expr):
        body = filled("return VALUE", body, VALUE=body)
    result = rewriter.define(function.__name__.strip("<>"), parameters, body, definition)
    result.__defaults__, result.__kwdefaults__ = defaults, function.__kwdefaults__
    vars(result).update(vars(function))
    return result


def root_of(function: FunctionType) -> CodeType:
    """The code of the user's function that this one was made from, or else its own."""
    return getattr(function, "_root", function.__code__)


def is_simplified(function: FunctionType) -> bool:
    return hasattr(function, "_root")


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: FunctionType, definition: ast.AST) -> None:
        self._root, self._definition = function.__code__, definition
        self._namespace = {"__name__": function.__module__, **_TOOLS}
        self._namespace |= globals_read(function) | closure_read(function)
        self._scopes: list[set[str]] = []
        self._inner = _inner_functions(definition)
        self._returned = _returned_in(definition)
        self.changed = False

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, scopes.SCOPES):
            return super().visit(node)
        self._scopes.append(scopes.bound_in(node))
        self.generic_visit(node)
        self._scopes.pop()
        if isinstance(node, ast.SetComp):
            return self._listed(node, set)
        if isinstance(node, ast.ListComp):
            if len(node.generators) > 1 or not self._inner.keys().isdisjoint(scopes.free_in(node)):
                return self._listed(node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        called = self._value(node.func)
        if called is tell and len(node.args) > 1 and not self._is_fixed_text(node.args[1]):
            return self._unworded(node)
        if called is tuple and node in self._returned:  # whose length compiled code cannot know
            called, node.func = list, self._global(list, node)
        self.generic_visit(node)
        if called is enumerate and [each.arg for each in node.keywords] == ["start"]:
            node.args, node.keywords, self.changed = [*node.args, node.keywords[0].value], [], True
        if isinstance(node.func, ast.Attribute) and node.func.attr in ("count", "index", "copy"):
            node.func.value = self._as_row(node.func.value, always=True)
        name = next((each for each in SPELT_OUT if called is getattr(builtins, each)), "")
        if (name or called in (enumerate, zip)) and len(node.args) == 1:
            node.args = [self._as_row(node.args[0])]
        elif called is zip:
            node.args = [self._as_row(each) for each in node.args]
        if called is np.array and node.args and _is_flat_comprehension(node.args[0]):
            node.args[0] = self._listed(node.args[0])
        if name:
            has_key = any(each.arg == "key" for each in node.keywords)
            heeds_order = has_key or name in ("next", "list")
            return self._lifted(loop_for(name, node), node, heeds_order)
        if isinstance(called, enum.EnumMeta) and len(node.args) == 1:
            members: list[Any] = list(called)
            by_value = self._global({each.value: each for each in members}, node)
            return ast.copy_location(ast.Subscript(by_value, node.args[0], ast.Load()), node)
        if isinstance(called, type) and issubclass(called, Record) and node.keywords:
            return self._lifted(_filled_record(node), node)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "sort":
            return self._sorted_by_key(node, node.func.value)
        return node

    def _listed(self, node: Any, maker: type = list) -> ast.expr:
        """A comprehension that numba would stumble over, as a loop in a function of its own."""
        items = ast.copy_location(ast.GeneratorExp(node.elt, node.generators), node)
        call = ast.copy_location(ast.Call(self._global(maker, node), [items], []), node)
        lifted = self._lifted(loop_for(maker.__name__, call), call)
        return node if lifted is call else lifted

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        """`TABLE["health"]` is worked out now, so that it keeps its own kind of number."""
        self.generic_visit(node)
        held = self._value(node.value)
        if not isinstance(node.ctx, ast.Load):
            return node
        if isinstance(node.slice, ast.Slice):
            if any(map(self._is_local, scopes.free_in(node.slice))) and not node.slice.step:
                node.value = self._as_row(node.value, always=True)
        elif not isinstance(node.slice, ast.Constant):
            node.value = self._as_row(node.value)
        elif type(held) is dict and node.slice.value in held:
            return self._global(held[node.slice.value], node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.Compare:
        self.generic_visit(node)
        if all(isinstance(each, ast.Eq | ast.NotEq) for each in node.ops):
            sides = [
                (each, type(self._value(each)) is list) for each in (node.left, *node.comparators)
            ]
            node.left, *node.comparators = (
                self._as_row(s, True) if is_list else s for s, is_list in sides
            )
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        """A choice between two functions is a look-up in a table of them."""
        self.generic_visit(node)
        if table := self._table_of(node.body, node.orelse):
            choice = ast.UnaryOp(ast.Not(), node.test)
            return ast.copy_location(ast.Subscript(table, choice, ast.Load()), node)
        return node

    def visit_List(self, node: ast.List | ast.Tuple) -> ast.expr:
        self.generic_visit(node)
        return (isinstance(node.ctx, ast.Load) and self._table_of(*node.elts)) or node

    visit_Tuple = visit_List

    def _table_of(self, *named: ast.expr) -> ast.Name | None:
        functions = tuple(map(self._value, named))
        if functions and all(map(plain_function, functions)):
            return self._global(functions, named[0])
        return None

    def visit_For(self, node: ast.For) -> ast.For:
        self.generic_visit(node)
        node.iter = self._as_row(node.iter)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        self.generic_visit(node)
        node.iter = self._as_row(node.iter)
        return node

    def _value(self, node: ast.expr) -> Any:
        """What a global's name, or an attribute of a global module, stands for."""
        if isinstance(node, ast.Name) and not self._is_local(node.id):
            return self._namespace.get(node.id, getattr(builtins, node.id, _UNKNOWN))
        if isinstance(node, ast.Attribute):
            module = self._value(node.value)
            if isinstance(module, ModuleType):
                return getattr(module, node.attr, _UNKNOWN)
        return _UNKNOWN

    def _is_local(self, name: str) -> bool:
        return any(name in scope for scope in self._scopes)

    def _global(self, value: Any, at: ast.expr) -> ast.Name:
        self.changed = True
        name = f"_made_{len(self._namespace)}"
        self._namespace[name] = value
        return ast.copy_location(ast.Name(name, ast.Load()), at)

    def _as_row(self, node: ast.expr, always: bool = False) -> ast.expr:
        """A global that is looped over or indexed, as a row if it will not do as a tuple."""
        value = self._value(node)
        if isinstance(value, enum.EnumMeta | range):
            value = list(value)
        elif not isinstance(value, list | tuple) or (constants.is_even(value) and not always):
            return node
        try:
            constants.constant(value)
        except constants.Unlike:
            return node
        return self._global(AsRow(value), node)

    def _is_fixed_text(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Constant) or isinstance(self._value(node), str)

    def _unworded(self, call: ast.Call) -> ast.expr:
        """Work out what a `tell` would show, but leave putting it into words to plain Python."""
        self.changed = True
        game, *told = call.args
        shown = [self.visit(part) for each in told for part in self._shown(each)]
        call.args = [game, ast.Constant(UNWORDED)]
        return ast.copy_location(ast.Tuple([*shown, call], ast.Load()), call)

    def _shown(self, text: ast.expr) -> list[ast.expr]:
        """The values that go into a text."""
        parts: list[ast.expr] = []
        if isinstance(text, ast.JoinedStr):
            parts = text.values
        elif isinstance(text, ast.FormattedValue):
            parts = [text.value]
        elif isinstance(text, ast.Attribute) and text.attr == "name":
            parts = [text.value]
        elif isinstance(text, ast.BinOp) and self._is_text(text):
            parts = [text.left, text.right]
        elif isinstance(text, ast.Call) and self._is_text(text):
            owner = [text.func.value] if isinstance(text.func, ast.Attribute) else []
            parts = [*owner, *text.args, *(each.value for each in text.keywords)]
        elif isinstance(text, ast.IfExp):
            body, orelse = (self._for_effect(each) for each in (text.body, text.orelse))
            return [ast.copy_location(ast.IfExp(text.test, body, orelse), text)]
        elif isinstance(text, ast.GeneratorExp | ast.ListComp):
            each = ast.GeneratorExp(self._for_effect(text.elt), text.generators)
            call = ast.Call(self._global(any, text), [ast.copy_location(each, text)], [])
            return [ast.copy_location(call, text)]
        elif not isinstance(text, ast.Constant):
            return [text]
        return [value for part in parts for value in self._shown(part)]

    def _for_effect(self, text: ast.expr) -> ast.expr:
        values = ast.Tuple([*self._shown(text), ast.Constant(0)], ast.Load())
        return ast.copy_location(ast.Subscript(values, ast.Constant(-1), ast.Load()), text)

    def _is_text(self, node: ast.expr) -> bool:
        if isinstance(node, ast.BinOp):
            return self._is_text(node.left) or self._is_text(node.right)
        if isinstance(node, ast.Call):
            if isinstance(node.func, ast.Attribute):
                return node.func.attr in _TEXT_METHODS
            return any(self._value(node.func) is getattr(builtins, each) for each in _WRITES_TEXT)
        is_constant = isinstance(node, ast.Constant) and isinstance(node.value, str)
        return is_constant or isinstance(node, ast.JoinedStr)

    def _sorted_by_key(self, call: ast.Call, items: ast.expr) -> ast.expr:
        if call.args or "key" not in [each.arg for each in call.keywords]:
            return call
        ordering = ast.Call(call.func, [ast.Name("_held", ast.Load())], call.keywords)
        loop = loop_for("sorted", ast.copy_location(ordering, call))
        if loop is None or not isinstance(loop[-1], ast.Return) or loop[-1].value is None:
            return call
        first = filled("_held = ITEMS", call, ITEMS=items)
        last = filled("_held[:] = SORTED", call, SORTED=loop[-1].value)
        return self._lifted([*first, *loop[:-1], *last], call)

    def _lifted(
        self, body: list[ast.stmt] | None, call: ast.Call, heeds_order: bool = True
    ) -> ast.expr:
        """A call to a new function with this body, which is given the locals that `call` reads."""
        assigned = scopes.assigned_inside(call)
        leaks = (scopes.uses_of(n, call) < scopes.uses_of(n, self._definition) for n in assigned)
        if body is None or any(leaks):
            return call
        names, waiting = set(), scopes.free_in(call) - set(assigned)
        while waiting:
            name = waiting.pop()
            names.add(name)
            if name in self._inner:  # a closure cannot be passed, so it is made again
                body = [copy.deepcopy(self._inner[name]), *body]
                waiting |= scopes.free_in(self._inner[name]) - names
        passed = sorted(filter(self._is_local, names - self._inner.keys()))
        parameters = ast.arguments([], [ast.arg(name) for name in passed], None, [], [], None, [])
        function = self._global(
            self.define("loop" if heeds_order else IN_ANY_ORDER, parameters, body, call), call
        )
        arguments: list[ast.expr] = [ast.Name(name, ast.Load()) for name in passed]
        return ast.copy_location(ast.Call(function, arguments, []), call)

    def define(
        self, name: str, parameters: ast.arguments, body: list[ast.stmt], at: ast.AST
    ) -> FunctionType:
        (definition,) = filled("def function(): pass", at)
        assert isinstance(definition, ast.FunctionDef)
        definition.name, definition.args, definition.body = name, parameters, body
        module = ast.fix_missing_locations(ast.Module([definition], []))
        compiled = compile(module, self._root.co_filename, "exec", dont_inherit=True)
        code = [each for each in compiled.co_consts if isinstance(each, CodeType)][-1]
        function = FunctionType(code, self._namespace)
        function._root = self._root  # type: ignore[attr-defined]
        return function


class AsRow(list[Any]):
    """Marks a global that compiled code is to read as a row."""


def _returned_in(definition: ast.AST) -> list[ast.AST]:
    """The expressions whose values a function may return, at once or through a variable."""
    nodes = list(ast.walk(definition))
    found: list[ast.AST] = [n.value for n in nodes if isinstance(n, ast.Return) and n.value]
    for each in found:
        if isinstance(each, ast.IfExp):
            more = [each.body, each.orelse]
        elif isinstance(each, ast.Name):
            assigned = (n for n in nodes if isinstance(n, ast.Assign))
            more = [n.value for n in assigned if getattr(n.targets[0], "id", "") == each.id]
        else:
            continue
        found += [value for value in more if value not in found]
    return found


def _is_flat_comprehension(node: ast.expr) -> bool:
    return isinstance(node, ast.ListComp) and not isinstance(node.elt, ast.ListComp)


def _inner_functions(definition: ast.AST) -> dict[str, ast.stmt]:
    """The functions and named lambdas that are made inside a function, under a name used once."""
    made: dict[str, list[ast.stmt]] = {}
    for node in ast.walk(definition):
        if isinstance(node, ast.FunctionDef) and node is not definition:
            made.setdefault(node.name, []).append(node)
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            made.setdefault(node.targets[0].id, []).append(node)
    return {name: nodes[0] for name, nodes in made.items() if len(nodes) == 1 and _is_pure(*nodes)}


def _is_pure(node: ast.stmt) -> bool:
    """Whether a statement makes a function that does the same wherever it is made."""
    function = node.value if isinstance(node, ast.Assign) else node
    if not isinstance(function, ast.FunctionDef | ast.Lambda):
        return False
    has_fixed_defaults = all(isinstance(each, ast.Constant) for each in function.args.defaults)
    return has_fixed_defaults and not any(isinstance(n, ast.Nonlocal) for n in ast.walk(function))


def _filled_record(call: ast.Call) -> list[ast.stmt] | None:
    if call.args or not all(each.arg for each in call.keywords):
        return None
    body = filled("_record = CLASS()", call, CLASS=call.func)
    for each in call.keywords:
        body += filled(f"_record.{each.arg} = VALUE", call, VALUE=each.value)
    return body + filled("return _record", call)
