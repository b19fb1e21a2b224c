"""Yes and no, counts and categories, as people write them in a log."""

import re
from collections.abc import Sequence

from balance.core.measures import LARGEST_VALUE
from balance.engine.schema import Column
from balance.errors import suggestion
from balance.inputs.names import slug
from balance.inputs.shapes import Shape
from balance.inputs.sheets.cells import is_blank, read_figure
from balance.inputs.values import shown

_TICKS = frozenset("✓✔✅☑")
_CROSSES = frozenset("x×х")
_YES = _TICKS | set("yes y true 1 1.0 1,0 + да истина ja wahr oui vrai".split())
_NO = set("no n false 0 0.0 0,0 ✗ ✘ ❌ ☐ нет ложь nein falsch non faux".split())
_WON = set("w won win victory success победа".split())
TIMEOUTS = frozenset(("timeout", "timed out", "time out"))
_NOT_WON = TIMEOUTS | set("l lost loss lose defeat died dead fail tie tied draw поражение".split())
_NOT_WON |= {"ничья"}
ABANDONED = frozenset(("abandoned", "unfinished", "dnf", "quit", "stopped", "aborted"))
_WHOLE = Shape(scalars={int}, low=-LARGEST_VALUE, high=LARGEST_VALUE)


def is_unknown(cell: str) -> bool:
    return is_blank(cell) or cell.lower() in ("?", "??", "na", "unknown")


def word_of(cell: str) -> str:
    return cell.lower().strip("!. \ufe0f")


class Marks:
    """Reads one column of yes and no, whose other cells say what an x and a blank mean."""

    def __init__(self, cells: Sequence[str], is_outcome: bool = False) -> None:
        self._yes, self._no = set(_YES), set(_NO)
        if is_outcome:
            self._yes |= _WON
            self._no |= _NOT_WON
        words = set(map(word_of, cells))
        if words & _TICKS:
            self._no |= _CROSSES
        elif words & self._no or not words & self._yes:  # beside "yes" alone, it could be either
            self._yes |= _CROSSES
        self.blank_is_no = bool(words & self._yes) and not words & self._no

    def read(self, cell: str) -> bool | None:
        """None if it was not recorded; a `ValueError` says what it must be."""
        if is_unknown(cell):
            return False if self.blank_is_no and is_blank(cell) else None
        word = word_of(cell)
        if word not in self._yes and word not in self._no:
            raise ValueError(f"must be yes or no, not {shown(cell)}")
        return word in self._yes


def read_whole(cell: str, words: Sequence[str]) -> int:
    """A whole number, which may stand by one of `words`: "level 7", "40 turns"."""
    found = re.fullmatch(r"([^\W\d]*)\s*([-−]?\d+)\s*([^\W\d]*)", cell)
    allowed = {"", *(word.lower().removesuffix("s") for word in words)}
    if found and {found[n].lower().removesuffix("s") for n in (1, 3)} <= allowed:
        cell = found[2]
    return int(read_figure(cell, _WHOLE))


def read_players(cell: str) -> int:
    if word_of(cell) == "solo":
        return 1
    try:
        return read_whole(cell, ("players", "p"))
    except ValueError:
        raise ValueError(f"must be the number of players, not {shown(cell)}") from None


def read_option(cell: str, column: Column) -> int:
    """Its position among a category's options."""
    for position, names in enumerate(column.options.items()):
        if slug(cell) in map(slug, names):
            return position
    hint = suggestion(cell, column.options.values()).removesuffix(".")
    raise ValueError(f"cannot be {shown(cell)}. {hint}")
