"""Follows `game.rules` through an author's code, to refuse a read that would fail or mislead.

It follows fields, indices, variables, loops and calls. A setting that play cannot be given is no
fault until it is read; where this loses the trail, reading it fails as any missing field does.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from balance.core import authored, card_names
from balance.core.card_uses import DRAWN, NUMBER, CardUses, doubts_about_tags
from balance.core.decision import Decision
from balance.core.forms import (
    ByCardForm,
    CardsForm,
    Form,
    ListForm,
    OptionalForm,
    SectionForm,
    TableForm,
    TextForm,
    TupleForm,
    WordForm,
)
from balance.core.settings import Card
from balance.errors import InputError
from balance.native import is_users
from balance.native.fingerprint import plain_function
from balance.native.records import Record
from balance.native.rows import Fixed
from balance.native.sources import Definition, definition_of
from balance.native.words import Word

_KEEP_THEIR_ITEMS = ("sorted", "reversed", "list", "tuple")
_PICK_AN_ITEM = ("min", "max")
_MOST_SHOWN = 12
_Scope = dict[str, Form | None]


def check_reads(
    rules: SectionForm,
    functions: Iterable[FunctionType],
    records: Sequence[type[Record]],
    decisions: Iterable[Decision],
) -> list[str]:
    """Raises `InputError`, or returns warnings. `records` are those that the functions write to."""
    trail = _Trail(rules, records)
    for function in functions:
        trail.follow(function, {})
    for decision in decisions:
        legal = plain_function(decision.legal)
        if decision._offer.among == "numbers" and legal and is_users(legal.__code__):
            trail.follow(legal, dict.fromkeys(legal.__code__.co_varnames[1:2], NUMBER))
    return [*trail.doubts, *trail.check_positions()]


class _Trail:
    """What has been found in all the functions."""

    def __init__(self, rules: SectionForm, records: Sequence[type[Record]]) -> None:
        self.rules = rules
        self.cards = CardUses(rules, records)
        self.doubts: dict[str, None] = {}
        self.stored: dict[WordForm, str] = {}
        """Words that are kept as bare numbers, each with where."""
        self.indexed: dict[TableForm, str] = {}
        """Tables that are indexed by a number of unknown origin, each as it is written."""
        self.word_fields = {
            name
            for record in records
            for layout in authored.layouts_in(record._layout)
            for name, field in layout.fields.items()
            if _holds_words(field.kind)
        }
        self._results: dict[Any, Form | None] = {}

    def follow(self, function: FunctionType, given: _Scope) -> Form | None:
        """The form of what the function returns, when its parameters have these."""
        key = (function, *given.items())
        if key not in self._results:
            self._results[key] = None
            if definition := definition_of(function.__code__):
                self._results[key] = _Reader(self, function, given).read(definition)
        return self._results[key]

    def check_positions(self) -> list[str]:
        """A word kept as a number is its position in its Literal, which a table must share."""
        warnings = []
        for word, where in self.stored.items():
            for table, written in self.indexed.items():
                keys, words = table.keys.words if table.keys else (), word.kind.words
                if all(keys.index(each) == at for at, each in enumerate(words) if each in keys):
                    continue
                own, theirs = (", ".join(each[:_MOST_SHOWN]) for each in (words, keys))
                problem = (
                    f"{where} is kept as a number, its position among {own}; but {written} is in "
                    f"the order {theirs}. List both in one order, or keep the word in a field that "
                    "is declared with its Literal."
                )
                if not isinstance(table, ByCardForm):
                    raise InputError(problem)
                if set(words) <= set(keys):  # such a word may have nothing to do with the cards
                    warnings.append(problem)
        return warnings


def _holds_words(kind: Any) -> bool:
    return _holds_words(kind.element) if isinstance(kind, Fixed) else isinstance(kind, Word)


class _Reader(ast.NodeVisitor):
    """Reads one function from top to bottom. Visiting an expression gives its form, if known."""

    def __init__(self, trail: _Trail, function: FunctionType, given: _Scope) -> None:
        self._trail, self._file = trail, function.__code__.co_filename
        self._globals, self._scope = authored.values_read(function), dict(given)
        self._parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
        self._result: Form | None = None

    def read(self, definition: Definition) -> Form | None:
        if isinstance(definition, ast.Lambda):
            return self._form(definition.body)
        for statement in definition.body:
            self.visit(statement)
        return self._result

    def _where(self, node: ast.expr) -> str:
        return f"{self._file}, line {node.lineno}: {ast.unparse(node)}"

    def _refuse(self, node: ast.expr, reason: str) -> NoReturn:
        raise InputError(f"{self._where(node)} {reason}.")

    def _form(self, node: ast.AST) -> Form | None:
        form = self.visit(node)
        return form.inner if isinstance(form, OptionalForm) else form

    def _used(self, node: ast.expr) -> Form | None:
        """The form of something that is calculated with, counted or looped over."""
        form = self._form(node)
        if isinstance(form, WordForm) and form.misplaces_numbers:
            self._refuse(
                node,
                "is a Literal of numbers and words, so play has only its position. Declare it as "
                "a number, with None or a second setting for the word",
            )
        return form

    def visit_Name(self, node: ast.Name) -> Form | None:
        if not isinstance(node.ctx, ast.Load):
            self._scope.pop(node.id, None)
        return self._scope.get(node.id)

    def visit_Constant(self, node: ast.Constant) -> None:
        return None

    def visit_Attribute(self, node: ast.Attribute) -> Form | None:
        owner, name = self._form(node.value), node.attr
        if owner is None and name == "rules" and isinstance(node.value, ast.Name):
            is_given = node.value.id in self._parameters and node.value.id != "self"
            return self._trail.rules if is_given else None
        if isinstance(owner, CardsForm) and name in self._trail.cards.ids:
            self._refuse(node, f'cannot be read so: write {ast.unparse(node.value)}["{name}"]')
        if owner is None and self._trail.cards.is_a_number(node):
            return NUMBER
        if not isinstance(owner, SectionForm):
            return None
        if name == "name" and issubclass(owner.model, Card) and name in owner.left_out:
            self._refuse(
                node,
                "is text, which play has not. Compare the card itself with an id, as in "
                'card == "gold", and to show it write tell(game, "{:card}", card)',
            )
        if name in owner.left_out:
            self._refuse(
                node, f"cannot be read in play: the setting '{name}' {owner.left_out[name]}"
            )
        if name not in owner.record._layout.fields and hasattr(owner.model, name):
            self._refuse(
                node,
                f"cannot be read in play: '{name}' belongs to the class {owner.model.__name__}, "
                f"and is not one of its settings. Declare it as one, as in `{name}: int = 3`, or "
                "make it a constant or a function outside the class",
            )
        return owner.fields.get(name)

    def visit_Subscript(self, node: ast.Subscript) -> Form | None:
        owner, index = self._form(node.value), self._form(node.slice)
        if isinstance(node.slice, ast.Slice):
            return owner
        if owner is NUMBER:
            return NUMBER
        self._check_against_names(node.slice, index, _keys(node.value, self._globals))
        if isinstance(owner, TupleForm) and isinstance(node.slice, ast.Constant):
            return dict(enumerate(owner.parts)).get(node.slice.value)  # type: ignore[arg-type]
        is_known = isinstance(index, WordForm) or isinstance(node.slice, ast.Constant)
        if isinstance(owner, TableForm) and not is_known:
            self._trail.indexed.setdefault(owner, ast.unparse(node.value))
        return _element(owner)

    def visit_IfExp(self, node: ast.IfExp) -> Form | None:
        self.visit(node.test)
        first, second = self._form(node.body), self._form(node.orelse)
        return second if first in (None, NUMBER) else first

    def visit_BinOp(self, node: ast.BinOp) -> None:
        self._used(node.left)
        self._used(node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._used(node.value)
        self.visit(node.target)

    def visit_Compare(self, node: ast.Compare) -> None:
        sides = [node.left, *node.comparators]
        constants = [each.value for each in sides if isinstance(each, ast.Constant)]
        has_number = any(type(each) in (int, float) for each in constants)
        is_ordered = any(isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for op in node.ops)
        forms = list(map(self._used if has_number or is_ordered else self._form, sides))
        texts = [card_names.written_texts(side, self._globals) for side in sides]
        if DRAWN in forms and None in constants:
            self._refuse(node, "asks for None, but an empty pile gives balance.NO_CARD")
        is_search = isinstance(node.ops[0], ast.In | ast.NotIn)
        self._check_against_names(sides[0], forms[0], _keys(sides[1], self._globals) or texts[1])
        self._check_against_names(sides[1], forms[1], texts[0])
        if is_search and isinstance(tags := _element(forms[1]), TextForm):
            for doubt in doubts_about_tags(texts[0], tags):
                self._trail.doubts[f"{self._where(node)}: {doubt}"] = None

    def visit_Match(self, node: ast.Match) -> None:
        patterns = [each for case in node.cases for each in ast.walk(case.pattern)]
        texts = [each.value for each in patterns if isinstance(each, ast.Constant)]
        self._check_against_names(node.subject, self._form(node.subject), texts)
        for case in node.cases:
            self.visit(case)

    def _check_against_names(self, node: ast.expr, form: Form | None, texts: Iterable[Any]) -> None:
        if fault := self._trail.cards.fault_in_comparing(form, texts):
            self._refuse(node, fault)

    def visit_Return(self, node: ast.Return) -> None:
        if node.value:
            self._result = self._form(node.value)

    def visit_Assign(self, node: ast.Assign) -> None:
        for target in node.targets:
            self._assign(target, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._assign(node.target, node.value)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Form | None:
        self._assign(node.target, node.value)
        return self._scope.get(node.target.id)

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        pairs = [(target, value)]
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            pairs = list(zip(target.elts, value.elts, strict=False))
        for name, given, form in [(name, given, self._form(given)) for name, given in pairs]:
            if isinstance(form, WordForm) and _field_name(name) not in (
                "",
                *self._trail.word_fields,
            ):
                self._trail.stored.setdefault(form, self._where(given))
            self._bind(name, form)

    def _bind(self, target: ast.expr, form: Form | None) -> None:
        self.visit(target)
        if isinstance(target, ast.Name):
            self._scope[target.id] = form
        elif isinstance(target, ast.Tuple) and isinstance(form, TupleForm):
            for name, part in zip(target.elts, form.parts, strict=False):
                self._bind(name, part)

    def _loop(self, target: ast.expr, over: ast.expr) -> None:
        is_counted = isinstance(over, ast.Call) and ast.unparse(over.func) == "enumerate"
        if is_counted and isinstance(target, ast.Tuple) and over.args:  # type: ignore[attr-defined]
            self.visit(target)
            self._bind(target.elts[0], NUMBER)
            target, over = target.elts[-1], over.args[0]  # type: ignore[attr-defined]
        self._bind(target, _element(self._used(over)))

    def visit_For(self, node: ast.For) -> None:
        self._loop(node.target, node.iter)
        for statement in (*node.body, *node.orelse):
            self.visit(statement)

    def _comprehension(self, node: Any) -> None:
        outer = dict(self._scope)
        for each in node.generators:
            self._loop(each.target, each.iter)
            for condition in each.ifs:
                self.visit(condition)
        for part in (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,):
            self.visit(part)
        self._scope = outer

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _comprehension

    def _inner_function(self, node: Definition) -> None:
        outer, result = self._scope, self._result
        own = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        self._scope = {name: form for name, form in outer.items() if name not in own}
        self.read(node)
        self._scope, self._result = outer, result

    visit_FunctionDef = visit_Lambda = _inner_function

    def visit_Call(self, node: ast.Call) -> Form | None:
        if isinstance(node.func, ast.Attribute) and node.func.attr in ("get", "values"):
            if isinstance(table := self._form(node.func.value), TableForm):
                for each in node.args:
                    self.visit(each)
                return table.element if node.func.attr == "get" else ListForm(table.element)
            if node.func.attr == "get" and node.args:
                keys = _keys(node.func.value, self._globals)
                self._check_against_names(node.args[0], self._form(node.args[0]), keys)
        self.visit(node.func)
        function = plain_function(self._global(node.func))
        if function and is_users(function.__code__):
            names = function.__code__.co_varnames[: function.__code__.co_argcount]
            given = dict(zip(names, map(self._form, node.args), strict=False))
            given |= {each.arg or "": self._form(each.value) for each in node.keywords}
            return self._trail.follow(function, {name: f for name, f in given.items() if f})
        name = ast.unparse(node.func).rpartition(".")[2]
        visit = self._form if name in ("tell", "print") else self._used
        forms = [visit(each) for each in (*node.args, *(each.value for each in node.keywords))]
        first = forms[0] if node.args else None
        if name == "int" and isinstance(first, WordForm):
            self._trail.stored.setdefault(first, self._where(node.args[0]))
        asked = self._global(node.func)
        if name in self._trail.cards.drawing_methods and isinstance(node.func, ast.Attribute):
            return DRAWN
        if name in ("range", "int") or (
            isinstance(asked, Decision) and asked._offer.among == "numbers"
        ):
            return NUMBER
        if name in _PICK_AN_ITEM and len(node.args) == 1:
            return _element(first)
        return first if name in _KEEP_THEIR_ITEMS else None

    def _global(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            module = self._global(node.value)
            return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
        return self._globals.get(node.id) if isinstance(node, ast.Name) else None


def _keys(node: ast.expr, constants: dict[str, Any]) -> list[Any]:
    """Those of a dict that is written out, or is a global."""
    if isinstance(node, ast.Dict):
        return [key.value for key in node.keys if isinstance(key, ast.Constant)]
    table = constants.get(node.id) if isinstance(node, ast.Name) else None
    return list(table) if isinstance(table, dict) else []


def _element(form: Form | None) -> Form | None:
    if form is NUMBER:
        return NUMBER
    return form.element if isinstance(form, ListForm | TableForm) else None


def _field_name(target: ast.expr) -> str:
    """`who`, of `state.who[0]`; empty for a variable."""
    while isinstance(target, ast.Subscript):
        target = target.value
    return target.attr if isinstance(target, ast.Attribute) else ""
