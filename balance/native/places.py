"""Lines of users' code as numbers, which machine code can hold and the cache can keep.

A place is a digest of a function's code, and a line counted from that function's first. So moving a
function, or renaming its file, needs no compiling.
"""

import functools
import hashlib
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

import numpy as np

from balance.native.errors import Line

_PACKAGE = Path(__file__).parent.parent
_LINE_BITS = 20

_codes: dict[int, CodeType] = {}
_files: set[str] = set()
_reached: dict[int, np.ndarray] = {}


def is_users(code: CodeType) -> bool:
    """Whether code was written outside this package, and so is always compiled checked."""
    return _is_outside(code.co_filename)


@functools.cache
def _is_outside(file: str) -> bool:
    return not Path(file).is_relative_to(_PACKAGE)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """It, and the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def lines_in(code: CodeType) -> list[int]:
    return [line for each in codes_in(code) for _, _, line in each.co_lines() if line]


def number_of(code: CodeType) -> int:
    """What stands for this function. Of two that are alike, it means the one last asked about."""
    steps = [each.co_code for each in codes_in(code)]
    lines = [line - code.co_firstlineno for line in lines_in(code)]
    plain = (int, float, str)
    values = [v for each in codes_in(code) for v in each.co_consts if isinstance(v, plain)]
    described = ascii((code.co_qualname, code.co_names, steps, values, lines)).encode()
    number = int.from_bytes(hashlib.sha256(described).digest()[:5]) + 1
    _codes[number] = code
    _files.add(code.co_filename)
    return number


def origin_of(code: CodeType) -> int:
    """Add a line of this function's to get its place."""
    return (number_of(code) << _LINE_BITS) - code.co_firstlineno


def split(place: int) -> tuple[int, int]:
    """The function's number, and how far below its first line the place is."""
    return divmod(place, 1 << _LINE_BITS)


def line_at(place: int) -> Line | None:
    number, below = split(place)
    code = _codes.get(number)
    return Line(code.co_filename, code.co_firstlineno + below) if code else None


def is_played(code: CodeType) -> bool:
    """Whether code comes from a file of a user's that has been looked into, and not a library."""
    return code.co_filename in _files


def reached_symbol(number: int) -> str:
    return f"balance_reached_{number:x}"


def reached(code: CodeType) -> np.ndarray:
    """For each line from the function's first, where traced code leaves 1 + the game it is in."""
    count = max(lines_in(code)) - code.co_firstlineno + 1
    return _reached.setdefault(number_of(code), np.zeros(count, np.int64))
