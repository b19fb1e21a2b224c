"""Maps: read from text, and measured. A cell is the number `y * width + x`, from the top left."""

import functools
from typing import NamedTuple

import numpy as np

MOST_SIDE = 8
MOST_CELLS = MOST_SIDE * MOST_SIDE
FAR = 1000
"""The cost of a walk that cannot be made."""

FLOOR, WALL, START, STAIRS = ".#SU"


class Map(NamedTuple):
    width: int
    height: int
    squares: str
    """One character for each cell."""

    @property
    def start(self) -> int:
        return self.squares.index(START)

    def place(self, cell: int) -> tuple[int, int]:
        """A cell's `(x, y)`."""
        return cell % self.width, cell // self.width


class Steps(NamedTuple):
    """What a step costs, and whether a diagonal one may pass between two obstacles."""

    straight: int
    diagonal: int
    squeeze: bool


@functools.lru_cache(maxsize=256)
def read_map(text: str) -> Map:
    """Spaces and blank lines are ignored. A `ValueError` says what is wrong."""
    rows = ["".join(line.split()) for line in text.splitlines() if line.strip()]
    if not rows:
        raise ValueError("the map is empty; draw it with one line for each row")
    width, height = len(rows[0]), len(rows)
    for y, row in enumerate(rows):
        for x, square in enumerate(row):
            if square not in (FLOOR, WALL, START, STAIRS):
                raise ValueError(
                    f"'{square}' at ({x}, {y}) means nothing; use . for floor, # for a wall, "
                    "S for the hero's start and U for the far stairs"
                )
        if len(row) != width:
            raise ValueError(
                f"the map is ragged: row {y + 1} has {len(row)} cells and row 1 has {width}; "
                "make every row the same length"
            )
    if max(width, height) > MOST_SIDE:
        raise ValueError(f"the map is {width} × {height}; the limit is {MOST_SIDE} × {MOST_SIDE}")
    squares = "".join(rows)
    if squares.count(START) != 1:
        raise ValueError(f"mark the hero's start with exactly one S, not {squares.count(START)}")
    return Map(width, height, squares)


def wall_flags(map_: Map) -> np.ndarray:
    return np.array([square == WALL for square in map_.squares])


def walk_costs(map_: Map, steps: Steps, blocked: np.ndarray) -> np.ndarray:
    """The cheapest walks, `[case, from, to]`, for the obstacles in each `blocked[case, cell]`."""
    cells = np.arange(len(map_.squares))
    y, x = np.divmod(cells, map_.width)
    across, down = abs(x[:, None] - x), abs(y[:, None] - y)
    diagonal = (across == 1) & (down == 1)
    step = np.select([across + down == 1, diagonal], [steps.straight, steps.diagonal], FAR)
    shut = blocked[:, :, None] | blocked[:, None, :]
    if not steps.squeeze:
        flank = blocked[:, y[:, None] * map_.width + x]
        shut |= diagonal & flank & flank.transpose(0, 2, 1)
    costs = np.where(shut, FAR, step).astype(np.int16)
    costs[:, cells, cells] = 0
    for via in cells:
        np.minimum(costs, costs[:, :, via, None] + costs[:, None, via, :], out=costs)
    return costs


@functools.lru_cache(maxsize=256)
def ranges(map_: Map, steps: Steps) -> np.ndarray:
    """The range between each two cells: the cheapest walk round the walls, or `FAR`."""
    return walk_costs(map_, steps, wall_flags(map_)[None])[0]
