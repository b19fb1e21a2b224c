"""Cuts numba's pages of detail down to a file, a line, a cause and what to write instead."""

import dis
import linecache
import os
import re
import traceback
from pathlib import Path
from types import CodeType, FunctionType

import numba
from numba.core import ir

from balance.native import places
from balance.native.errors import CompileError, Line
from balance.native.fingerprint import reach
from balance.native.refusals import CAUSES, GENERAL, INSTEAD, KINDS, OPERATORS

_PLACE = re.compile(r'File "(.+?)", line (\d+)|(?:During: .* at|Raised from) (.+) \((\d+)\)')
_NOT_THE_AUTHORS = (
    Path(numba.__file__).parent,
    *map(Path(__file__).parent.with_name, ("native", "core")),
)


def diagnose(error: Exception, function: FunctionType) -> CompileError:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    line = _place(text + _last_read(error), function)
    source = linecache.getline(*line).strip()
    if ours := re.search(r"balance( slip)?: (.*)", text):
        cause, is_slip = ours[2], bool(ours[1])
    else:
        cause, is_slip = _cause(text), False
    return CompileError(
        f"{line}: this cannot be compiled: {cause}\n    {source}".rstrip(), line, is_slip
    )


def _last_read(error: Exception) -> str:
    """Where numba had got to, since some of its errors do not say."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    held = (getattr(frame.f_locals.get("self"), "loc", None) for frame in reversed(frames))
    found = next((each for each in held if isinstance(each, ir.Loc)), None)
    return f'\nFile "{found.filename}", line {found.line}' if found else ""


def _place(text: str, function: FunctionType) -> Line:
    """The innermost line that the function's author wrote; numba lists them from the inside out."""
    codes = [each.__code__ for each in reach(function).functions]
    files = {os.path.abspath(code.co_filename): code.co_filename for code in codes}
    if unknown := re.search(r"(?:name|balance:) '(\w+)' (?:is not defined|cannot be used)", text):
        if found := _first_use(unknown[1], codes):
            return found
    for place in _PLACE.finditer(text):
        file, number = os.path.abspath(place[1] or place[3]), int(place[2] or place[4])
        if file in files:  # numba shortens a path where it can, and a notebook's cell is no path
            return Line(files[file], number)
        if not any(map(Path(file).is_relative_to, _NOT_THE_AUTHORS)) and os.path.isfile(file):
            return Line(file, number)
    return Line(function.__code__.co_filename, function.__code__.co_firstlineno)


def _first_use(name: str, codes: list[CodeType]) -> Line | None:
    for code in (inner for each in codes for inner in places.codes_in(each)):
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" and step.argval == name and step.positions:
                return Line(code.co_filename, step.positions.lineno or code.co_firstlineno)
    return None


def _cause(text: str) -> str:
    for pattern, wording in CAUSES:
        if found := re.search(pattern, text):
            parts = {key: value or "" for key, value in found.groupdict().items()}
            if "kinds" in parts:
                parts["kinds"] = _in_words(parts["kinds"])
            if "operation" in parts:
                parts["operation"] = OPERATORS.get(parts["operation"], f"{parts['operation']}()")
            parts["instead"] = INSTEAD.get(
                parts.get("name") or found.groupdict().get("operation") or "", GENERAL
            )
            return wording.format(**parts)
    return f"compiled code cannot do what this does. {GENERAL}"


def _in_words(kinds: str) -> str:
    """numba's list of types, such as `int64, list(float64)`."""
    for _ in range(10):  # take out what is in brackets, from the inside
        kinds = re.sub(r"\([^()]*\)|<[^<>]*>", "", kinds)
    named = []
    for kind in re.split(r", | and ", kinds):
        matches = ((re.search(pattern, kind), words) for pattern, words in KINDS)
        named.append(
            next((found.expand(words) for found, words in matches if found), "such a value")
        )
    return " and ".join(named)
