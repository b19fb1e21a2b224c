"""How large a problem the solver takes on, and how its work is stopped."""

import numpy as np

from balance.errors import InputError
from balance.games.dungeon.rules import Level

MOST_POSITIONS = 3_000_000
MOST_OPTIONS = 100_000_000
MOST_VALUES = 100_000_000
"""Of one level: for each position and health, and for each roll in the layer being solved."""
MOST_TABLE_BYTES = 1_000_000_000
"""Of all the tables from which `perfect` plays one scenario."""
MOST_THREADS = 4


class TooLarge(InputError):
    def __init__(self, level: Level, cause: str) -> None:
        super().__init__(
            f"levels.{level.number} is too large to solve: {cause}. Use fewer or frailer monsters, "
            "a smaller map or lower figures for the hero, or simulate with the strategy expert"
        )

    def __reduce__(self) -> tuple[type[InputError], tuple[str, ...]]:
        return InputError, self.args


class OutOfTime(Exception):
    """The work was stopped before it had proved anything."""


class Halt:
    """Set by one thread to stop the others. Compiled loops watch `flag[0]`."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, bool)

    def set(self) -> None:
        self.flag[0] = True

    def check(self) -> None:
        if self.flag[0]:
            raise OutOfTime
