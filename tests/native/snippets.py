"""A few lines as the body of a function in a file of their own, run compiled and plain."""

import importlib.util
import itertools
import textwrap

from balance.native import compiled, words
from balance.native.fingerprint import reach

TOP = """\
import collections, enum, itertools, math
from typing import Literal, NamedTuple
import numpy as np
from balance import Deck, Record, row
from balance.kit import copy

class Phase(enum.Enum):
    DAWN = 5
    DUSK = 7

class Suit(enum.StrEnum):
    RED = "red"
    BLUE = "blue"

class Rank(enum.IntEnum):
    LOW = 1
    HIGH = 4

class Seat(Record):
    health: int = 20
    tokens = row(int, 2)

    @property
    def alive(self):
        return self.health > 0

    @property
    def wounds(self):
        return 20 - self.health

    @wounds.setter
    def wounds(self, value):
        self.health = 20 - value

    def hit(self, by=1):
        self.health -= by
        return self.health

class State(Record):
    x: int
    share: float
    phase: Phase
    suit: Suit
    rank: Rank
    time: Literal["day", "night"]
    trump: Literal["none", "night", "day"]
    held: int | None
    best: Seat
    dice = row(int, 5)
    other = row(int, 5)
    grid = row(int, 2, 2)
    times = row(Literal["day", "night"], 3)
    seats = row(Seat, 3)

"""
_numbers = itertools.count()


class Snippet:
    """`text` is any definitions, a line `---`, and the body of `main(s, n)`; or the body alone."""

    def __init__(self, folder, text):
        top, _, body = textwrap.dedent(text).strip().rpartition("---\n")
        self.source = f"{TOP}{top}\ndef main(s, n):\n{textwrap.indent(body, '    ')}\n"
        path = folder / f"snippet_{next(_numbers)}.py"
        path.write_text(self.source, encoding="utf-8")
        spec = importlib.util.spec_from_file_location(path.stem, path)
        self.module = importlib.util.module_from_spec(spec)
        exec(compile(self.source, str(path), "exec"), vars(self.module))

    @property
    def marked_line(self):
        """The line that ends in `# here`, or else the last."""
        lines = self.source.splitlines()
        return next((at for at, line in enumerate(lines, 1) if line.endswith("# here")), len(lines))

    def _run(self, function, n):
        state = self.module.State(dice=[3, 6, 1, 6, 2])
        return function(state, n), repr(state)

    def plain(self, n=3):
        before = words.TEXT_KEYS.set(frozenset(reach(self.module.main).text_keys))
        try:
            return self._run(self.module.main, n)
        finally:
            words.TEXT_KEYS.reset(before)

    def compiled(self, n=3):
        return self._run(compiled(self.module.main, checked=True), n)
