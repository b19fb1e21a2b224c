"""Which names a piece of syntax binds, and which it takes from around it."""

import ast
from collections.abc import Iterator

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SCOPES = (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)


def bound_in(scope: ast.AST) -> set[str]:
    """The local names of a function, a lambda or a comprehension."""
    if isinstance(scope, COMPREHENSIONS):
        return {name for each in scope.generators for name in _bound_by(each.target)}
    names = {name for child in ast.iter_child_nodes(scope) for name in _bound_by(child)}
    outer = (node.names for node in ast.walk(scope) if isinstance(node, ast.Global))
    return names.difference(*outer)


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.arg):
        yield node.arg
    elif isinstance(node, ast.FunctionDef | ast.MatchAs | ast.MatchStar | ast.ExceptHandler):
        if node.name:
            yield node.name
    if isinstance(node, COMPREHENSIONS):
        yield from assigned_inside(node)
    elif not isinstance(node, SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _bound_by(child)


def assigned_inside(node: ast.AST) -> list[str]:
    """The targets of its `:=`."""
    return [each.target.id for each in ast.walk(node) if isinstance(each, ast.NamedExpr)]


def free_in(node: ast.AST) -> set[str]:
    """The names that it reads, and does not bind itself."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    inner = set().union(*map(free_in, ast.iter_child_nodes(node)))
    if isinstance(node, COMPREHENSIONS):
        return inner - bound_in(node) | free_in(node.generators[0].iter)
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return inner - bound_in(node) | free_in(node.args)
    return inner


def uses_of(name: str, node: ast.AST) -> int:
    return sum(isinstance(each, ast.Name) and each.id == name for each in ast.walk(node))
