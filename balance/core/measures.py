"""What a game records about itself. A measure's kind decides how it is summed and drawn.

The kernel writes `game.measures.<name>`, or `game.measures.<name>[position]` if the measure has an
axis. A measure that is still `ABSENT` when the game ends is left out of its average.
"""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from balance.errors import InputError

ABSENT = -(1 << 31)
LARGEST_VALUE = 5_000_000
"""Values go no further from zero, so that a chunk's sums of squares stay exact."""
MOST_CELLS = 1024
_MOST_DECIMALS = 6

Axis = Callable[[Any], Mapping[str, str]]
"""From settings to each position's id (`death_chance.7`) and label (`Level 7`), in order."""


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    """A short phrase for tables and figures: "Turn of the first death"."""
    _: KW_ONLY
    axis: str | None = None
    """`seat`, `card` or one of the game's `axes`: a value for each position on it."""
    optional: bool = False
    """Whether each game starts with it `ABSENT` rather than 0."""
    headline: bool = False
    """Whether the terminal summary shows it."""
    role: str = ""
    """Its meaning in `ROLES`, which lets a report speak of it in plain words."""


ROLES = {
    "death_turn": "Time by seat: the player's own turn in which they died for good",
    "first_death": "Time: the turn of the first death",
    "time_out_of_play": "Number by seat: turns of the game that passed after the player's death",
    "player_death": "Chance by seat or character: the player died",
    "stage_death": "Chance by stage: the player died on this stage, once there",
    "killer": "Category: what killed the player",
    "ending": "Category: how the game was won, lost or stalled",
}


@dataclass(frozen=True)
class Number(Measure):
    """A score or a count. Reported by its mean, median and spread."""

    unit: str = ""
    _: KW_ONLY
    decimals: int = 0
    """Above 0 it holds fractions, and each game's is rounded to so many places."""

    def __post_init__(self) -> None:
        if type(self.decimals) is not int or not 0 <= self.decimals <= _MOST_DECIMALS:
            raise InputError(f"the measure '{self.name}' may have 0 to {_MOST_DECIMALS} decimals")
        if self.decimals and self.role:
            raise InputError(f"the measure '{self.name}' has a role, so it counts whole turns")


@dataclass(frozen=True)
class Share(Number):
    """A part of one win, which balance works out itself. Reported as a rate."""

    _: KW_ONLY
    optional: bool = True
    decimals: int = 4


def decimals_of(measure: Measure) -> int:
    """A game's row holds the measure as a whole number of its last decimal place."""
    return measure.decimals if isinstance(measure, Number) else 0


@dataclass(frozen=True)
class Chance(Measure):
    """Something that happened (1) or did not (0). Reported as a rate."""


@dataclass(frozen=True)
class Time(Measure):
    """When something happened; absent if it never did. With an axis it is also pooled."""

    unit: str = "turn"
    _: KW_ONLY
    optional: bool = True
    among: str = ""
    """A measure on the same axis that is present for just those to whom this could happen."""


@dataclass(frozen=True)
class Stage(Measure):
    """The furthest stage entered. A stage called `level` gives `mean_level` and `level_reach`."""

    stages: Callable[[Any], range]
    """From settings to the numbers that the stages have; or just that range."""

    def __post_init__(self) -> None:
        given: Any = self.stages
        if isinstance(given, range):
            object.__setattr__(self, "stages", lambda settings: given)
        elif not callable(given):
            raise TypeError(f"the stages of '{self.name}' are a range, such as range(1, 6)")


@dataclass(frozen=True)
class Category(Measure):
    """One of several things, written as its position in `options`; absent unless written."""

    options: str | tuple[str, ...]
    """The name of an axis, or the options' ids."""
    _: KW_ONLY
    optional: bool = True

    def __post_init__(self) -> None:
        if isinstance(self.options, str):
            return
        object.__setattr__(self, "options", tuple(self.options))
        for option in self.options:
            if self.options.count(option) > 1:
                raise InputError(f"the measure '{self.name}' has the option '{option}' twice")


@dataclass(frozen=True)
class Cells(Measure):
    """A count for each cell of each of the game's `boards`, summed over all the games.

    Add to it with `game.measures.<name>[board][y * width + x] += 1`; do not read it.
    """


def from_steps(measure: Measure, steps: Any) -> Any:
    """What that whole number stands for, or an array of them."""
    return steps / 10 ** decimals_of(measure) if decimals_of(measure) else steps
