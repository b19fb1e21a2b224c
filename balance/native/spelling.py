"""Spells out calls such as `max(x for ..., key=...)` as the loops that they stand for."""

import ast
import copy
import sys
from typing import Any

_BEST = """
_found = False
for _item in ITEMS:
    _key = KEY
    if not _found:
        _best, _best_key, _found = _item, _key, True
    if _key {} _best_key:
        _best, _best_key = _item, _key
if not _found:
    OTHERWISE
return _best
"""
_SUM = "for _item in ITEMS:\n    _start = _start + _item\nreturn _start"
if sys.version_info >= (3, 12):
    _SUM = """
_lost = 0
for _item in ITEMS:
    _lost = _lost + _rounding_lost(_start, _item)
    _start = _start + _item
return _start + _lost
"""
_LIST = "_items = []\nfor _item in ITEMS:\n    _items.append(_item)\n"
_LOOPS = {
    "sum": _SUM,
    "any": "for _item in ITEMS:\n    if _item:\n        return True\nreturn False",
    "all": "for _item in ITEMS:\n    if not _item:\n        return False\nreturn True",
    "next": "for _item in ITEMS:\n    return _item\nOTHERWISE",
    "min": _BEST.format("<"),
    "max": _BEST.format(">"),
    "list": _LIST + "return _items",
    "set": _LIST + "return _set(_items)",
    "sorted": _LIST
    + """
_keys = []
for _item in _items:
    _keys.append(KEY)
return _in_order(_items, _keys, _reverse)
""",
}
_OPTIONS = {
    "sum": {"start"},
    "next": {"default"},
    "min": {"key", "default"},
    "max": {"key", "default"},
    "sorted": {"key", "reverse"},
}
_UNLESS_GIVEN = {"sum": ("start", 0), "sorted": ("reverse", False)}
_WHEN_EMPTY = {
    "next": "raise StopIteration('next() found nothing, and has no default')",
    "min": "raise ValueError('min() of nothing, with no default')",
    "max": "raise ValueError('max() of nothing, with no default')",
}
SPELT_OUT = frozenset(_LOOPS)


def loop_for(name: str, call: ast.Call) -> list[ast.stmt] | None:
    """The body of a function that does what this call of a built-in does, if it needs one."""
    arguments = list(call.args)
    options = {each.arg: each.value for each in call.keywords}
    if not arguments or any(isinstance(each, ast.Starred) for each in arguments):
        return None
    items = arguments.pop(0)
    if name in ("min", "max") and arguments:
        items, arguments = ast.List([items, *arguments], ast.Load()), []
    elif name in ("sum", "next") and arguments:
        options["start" if name == "sum" else "default"] = arguments.pop(0)
    if arguments or not options.keys() <= _OPTIONS.get(name, set()):
        return None
    has_options = name == "sorted" or (name in ("min", "max") and options)
    if not (isinstance(items, ast.GeneratorExp) or has_options):
        return None
    if name in _UNLESS_GIVEN:
        option, value = _UNLESS_GIVEN[name]
        options.setdefault(option, ast.Constant(value))
    return _spell(name, items, options, call)


def _spell(name: str, items: ast.expr, options: dict[Any, ast.expr], at: ast.AST) -> list[ast.stmt]:
    """Python works out the first source of the items, then the options, and only then loops."""
    if not isinstance(items, ast.GeneratorExp):
        one = ast.comprehension(ast.Name("_each", ast.Store()), items, [], 0)
        items = ast.GeneratorExp(ast.Name("_each", ast.Load()), [one])
    key = options.pop("key", None)
    first = {"source": items.generators[0].iter, **options}
    body = [filled(f"_{option} = VALUE", at, VALUE=value)[0] for option, value in first.items()]
    ranked: ast.expr = ast.Name("_item", ast.Load())
    if key is not None and not (isinstance(key, ast.Constant) and key.value is None):
        ranked = ast.Call(key, [ranked], [])
    otherwise = "return _default" if "default" in options else _WHEN_EMPTY.get(name, "")
    for statement in filled(_LOOPS[name].replace("OTHERWISE", otherwise), at, KEY=ranked):
        if isinstance(statement, ast.For) and ast.unparse(statement.iter) == "ITEMS":
            statement = _loops(items, statement.body, at)
        body.append(statement)
    return body


def _loops(generator: ast.GeneratorExp, inside: list[ast.stmt], at: ast.AST) -> ast.stmt:
    """The generator's variables are renamed, as a key or a default may mean others by them."""
    generator = copy.deepcopy(generator)
    generator.generators[0].iter = ast.Name("_source", ast.Load())
    targets = (node for each in generator.generators for node in ast.walk(each.target))
    own = {node.id for node in targets if isinstance(node, ast.Name)}
    for node in ast.walk(generator):
        if isinstance(node, ast.Name) and node.id in own:
            node.id += "_of_loop"
        elif isinstance(node, ast.arg) and node.arg in own:
            node.arg += "_of_loop"
    body = [*filled("_item = VALUE", at, VALUE=generator.elt), *inside]
    for each in reversed(generator.generators):
        for condition in reversed(each.ifs):
            body = [ast.copy_location(ast.If(condition, body, []), at)]
        body = [ast.copy_location(ast.For(each.target, each.iter, body, []), at)]
    return body[0]


def filled(template: str, at: ast.AST, **parts: ast.expr) -> list[ast.stmt]:
    """Statements on the line of `at`, with each of these names replaced by its expression."""
    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, at)

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return parts.get(node.id, node)

    return Filler().visit(tree).body
