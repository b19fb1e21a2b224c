"""Finds the syntax tree of a function, and makes sure that it is the one that was run."""

import ast
import dis
import functools
import linecache
import pickle
import warnings
from types import CodeType
from typing import Any

from balance.native.places import codes_in, lines_in

Definition = ast.FunctionDef | ast.Lambda
# A notebook compiles a cell's statements one by one, which changes how calls are set up.
_INCIDENTAL = ("PUSH_NULL", "EXTENDED_ARG", "NOP")


def definition_of(code: CodeType) -> Definition | None:
    """A copy of the tree; None if the source is lost, or has been changed since."""
    parsed = _parsed(code.co_filename, "".join(linecache.getlines(code.co_filename)))
    if parsed is None:
        return None
    definitions, compiled = parsed
    alike = [each for each in compiled if each.co_firstlineno == code.co_firstlineno]
    if code not in alike and _steps(code) not in map(_steps, alike):
        return None
    found = [node for node in definitions if _is(node, code)]
    # The last is the innermost. Pickling copies a tree several times as fast as `deepcopy`.
    return pickle.loads(pickle.dumps(found[-1])) if found else None


@functools.lru_cache(maxsize=32)
def _parsed(file: str, source: str) -> tuple[list[Definition], list[CodeType]] | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # they were given when it was loaded
            tree = ast.parse(source)
            definitions = [node for node in ast.walk(tree) if isinstance(node, Definition)]
            return definitions, list(codes_in(compile(tree, file, "exec", dont_inherit=True)))
    except (SyntaxError, ValueError):
        return None


def _steps(code: CodeType) -> list[tuple[str, Any]]:
    steps = []
    for step in dis.get_instructions(code):
        value = step.argval
        if isinstance(value, CodeType):
            value = _steps(value)
        elif step.opcode in dis.hasjrel:
            value = None
        if step.opname not in _INCIDENTAL:
            steps.append((step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), repr(value)))
    return steps


def _is(node: Definition, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
        return (node.name, first) == (code.co_name, code.co_firstlineno)
    if (code.co_name, code.co_firstlineno) != ("<lambda>", node.lineno):
        return False
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    return all(start <= first and last <= end for first, last in spans)


def statements_of(code: CodeType) -> list[range]:
    """The lines of each statement that does something, without those of any block under it."""
    definition = definition_of(code)
    if definition is None:
        lines = set(lines_in(code)) - {code.co_firstlineno}
        return [range(line, line + 1) for line in sorted(lines)]
    found = []
    for node in ast.walk(definition):
        if isinstance(node, ast.stmt) and not _is_idle(node):
            under = [each.lineno for each in ast.walk(node) if isinstance(each, ast.stmt)][1:]
            end = min(under, default=(node.end_lineno or node.lineno) + 1)
            found.append(range(node.lineno, max(end, node.lineno + 1)))
    return found


def _is_idle(node: ast.stmt) -> bool:
    """Whether it leaves no step of its own in compiled code."""
    if isinstance(node, ast.Expr | ast.While | ast.If):
        return isinstance(node.value if isinstance(node, ast.Expr) else node.test, ast.Constant)
    if isinstance(node, ast.AnnAssign):
        return node.value is None
    return isinstance(node, ast.FunctionDef | ast.Pass | ast.Global | ast.Nonlocal | ast.Try)
