"""Cuts numba's pages of detail down to a file, a line and a cause."""

import linecache
import os
import re
from pathlib import Path
from types import FunctionType

import numba

from balance.native.errors import CompileError

_PLACE = re.compile(r'File "(.+?)", line (\d+)|During: .* at (.+) \((\d+)\)')
_OWN = Path(__file__).parent
_NOT_THE_AUTHORS = (Path(numba.__file__).parent, _OWN, _OWN.with_name("core"))
_CAUSES = (
    (r"balance(?: slip)?: (.*)", r"\1"),
    (r"Untyped global name '(\w+)'.*", r"'\1' is of a kind that compiled code cannot use"),
    (r"NameError: (name '\w+' is not defined)", r"\1"),
    (r"Cannot unify (.*?) and (.*?) for '(\w+).*", r"'\3' is sometimes \1 and sometimes \2"),
    (r"Can't unify return type.*", "the function returns values of different kinds"),
    (r">>> (.*)", r"compiled code cannot do \1"),
)


def diagnose(error: Exception, function: FunctionType) -> CompileError:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    file, line = _place(text, function)
    lines = [f"{file}, line {line}: this cannot be compiled: {_cause(text)}"]
    if source := linecache.getline(file, line).strip():
        lines.append(f"    {source}")
    lines.append(
        "Keep to numbers, tuples, loops and the records' fields, or add --no-compile to run "
        "it as plain Python."
    )
    return CompileError("\n".join(lines))


def _place(text: str, function: FunctionType) -> tuple[str, int]:
    """The innermost line that the function's author wrote; numba lists them from the inside out."""
    for found in _PLACE.finditer(text):
        file, line = found[1] or found[3], int(found[2] or found[4])
        path = Path(os.path.abspath(file))  # numba shortens a path where it can
        if any(map(path.is_relative_to, _NOT_THE_AUTHORS)):
            continue
        for name in str(path), file:  # a notebook's cell is no path
            if linecache.getline(name, line):
                return name, line
    return function.__code__.co_filename, function.__code__.co_firstlineno


def _cause(text: str) -> str:
    for pattern, wording in _CAUSES:
        if found := re.search(pattern, text):
            return found.expand(wording)[:300]
    lines = (line.strip() for line in text.splitlines())
    return next((line for line in lines if line and not line.startswith("Failed in")), "")[:300]
