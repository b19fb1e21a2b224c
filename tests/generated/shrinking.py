"""Cuts a failing program down, by dropping statements, for as long as it is allowed.

Each try costs a compilation, so runs of statements are dropped before single ones, and a smaller
program is compiled only if plain Python still treats it as it did the first.
"""

import ast
import sys
import time

from tests.generated.comparison import compare, imported, run
from tests.generated.programs import Program

MOST_LINES_RUN = 200_000


def shrink(disagreement, seconds, compare=compare):
    """The disagreement of the same kind, for the same input, in the smallest program found."""
    deadline = time.monotonic() + seconds
    best, n = disagreement, disagreement.n
    ending = _plain_ending(best.program, n)

    def attempt(start, count):
        text = _without(best.program.text, start, count)
        smaller = Program(best.program.name, text)
        if text == best.program.text or _plain_ending(smaller, n) != ending:
            return None
        found = compare(smaller, [n]).disagreement
        return found if found and found.kind == best.kind else None

    for count in (16, 8, 4, 2, 1, 1):
        start = 0
        while start < len(_statements(ast.parse(best.program.text))):
            if time.monotonic() > deadline:
                return best
            if found := attempt(start, count):
                shorter = found.program.text.count("\n") < best.program.text.count("\n")
                best, start = found, start if shorter else start + count
            else:
                start += count
    return best


def _statements(tree):
    """`(statement, the list that holds it)` within functions, last first, but for their results."""
    found = {}
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            for node in ast.walk(function):
                for body in getattr(node, "body", None), getattr(node, "orelse", None):
                    if isinstance(body, list):
                        found |= {each: body for each in body if not isinstance(each, ast.Pass)}
            if isinstance(function.body[-1], ast.Return):
                del found[function.body[-1]]
    return sorted(found.items(), key=lambda each: -each[0].lineno)


def _without(text, start, count):
    tree = ast.parse(text)
    for statement, body in _statements(tree)[start : start + count]:
        body.remove(statement)
        if not body:
            body.append(ast.Pass())
    while _drop_unused(tree):
        pass
    return ast.unparse(tree) + "\n"


def _drop_unused(tree):
    """Drop the functions, methods and globals that nothing reads, and say if there were any."""
    read = {"main"}
    for node in ast.walk(tree):
        if isinstance(getattr(node, "ctx", None), ast.Load):
            read.add(getattr(node, "id", None) or getattr(node, "attr", None))
    bodies = [tree.body, *(each.body for each in tree.body if isinstance(each, ast.ClassDef))]
    unused = [
        (each, body)
        for body in bodies
        for each in body
        if (isinstance(each, ast.FunctionDef) and each.name not in read)
        or (isinstance(each, ast.Assign) and body is tree.body and each.targets[0].id not in read)
    ]
    for each, body in unused:
        body.remove(each)
    return bool(unused)


def _plain_ending(program, n):
    """The class of what plain Python raises. A loop that has lost its counter times out."""
    lines = 0

    def count_line(frame, event, argument):
        nonlocal lines
        lines += 1
        if lines > MOST_LINES_RUN:
            raise TimeoutError
        return count_line if frame.f_code.co_filename == module.__file__ else None

    with imported(program) as module:
        earlier = sys.gettrace()
        sys.settrace(count_line)
        try:
            return type(run(module.main, module.State(), n).error)
        finally:
            sys.settrace(earlier)
