"""Reads a board from its text drawing.

Lines of cells alternate with lines of edges. A cell stands in every fourth column, with the edge
to its right two columns on, and the edge below it straight underneath:

    .   .   T
      +-D-+
    S W k | #
"""

import functools
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from balance.core.drawing import EdgeKind
from balance.games.zombies.sections import MOST_SIDE

YARD, START, TRUCK, SOLID = ".", "S", "T", "#"
FAR = 10_000
"""The distance between cells that no walk joins."""

_PITCH = 4
_OPENINGS: dict[str, EdgeKind] = {"D": "door", "W": "window"}
_BESIDE: dict[str, EdgeKind] = {"|": "wall", **_OPENINGS}
_BELOW: dict[str, EdgeKind] = {"-": "wall", **_OPENINGS}
_CELL = re.compile(r"[.ST#a-z]")


@dataclass(frozen=True, eq=False)
class Board:
    """A cell is the number `y * width + x`."""

    width: int
    height: int
    marks: str
    """Each cell's character in the drawing."""
    edges: dict[tuple[int, int], EdgeKind]
    """By the cells on either side, the lower first."""

    def marked(self, marks: str) -> list[int]:
        return [cell for cell, mark in enumerate(self.marks) if mark in marks]

    def xy(self, cell: int) -> tuple[int, int]:
        return cell % self.width, cell // self.width

    @functools.cached_property
    def steps(self) -> list[tuple[int, int]]:
        """Each pair of cells with no wall between them, the lower first."""
        size, width = len(self.marks), self.width
        across = [(cell, cell + 1) for cell in range(size) if (cell + 1) % width]
        down = [(cell, cell + width) for cell in range(size - width)]
        return [
            (first, second)
            for first, second in sorted(across + down)
            if self.edges.get((first, second)) != "wall"
            and SOLID not in (self.marks[first], self.marks[second])
        ]

    @functools.cached_property
    def openings(self) -> list[tuple[int, int]]:
        """The doors and windows, in the order in which they are numbered."""
        return [step for step in self.steps if step in self.edges]

    @functools.cached_property
    def neighbours(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.marks]
        for first, second in self.steps:
            found[first].append(second)
            found[second].append(first)
        return found

    @functools.cached_property
    def distances(self) -> np.ndarray:
        """The steps between any two cells of the bare board."""
        return np.array([self._walk_from([cell]) for cell in range(len(self.marks))], np.int16)

    @functools.cached_property
    def from_start(self) -> list[int]:
        return self._walk_from(self.marked(START))

    def _walk_from(self, cells: list[int]) -> list[int]:
        distance, queue = [FAR] * len(self.marks), list(cells)
        for cell in cells:
            distance[cell] = 0
        for cell in queue:
            for neighbour in self.neighbours[cell]:
                if distance[neighbour] == FAR:
                    distance[neighbour] = distance[cell] + 1
                    queue.append(neighbour)
        return distance


@functools.lru_cache(maxsize=64)
def read_board(text: str) -> Board:
    """Raises ValueError, naming the line or the cell, for a drawing that cannot be played on."""
    lines = _lines(text)
    width, height = len(lines[0]) // _PITCH + 1, (len(lines) + 1) // 2
    if max(width, height) > MOST_SIDE:
        raise ValueError(f"it is {width} × {height}, and the limit is {MOST_SIDE} × {MOST_SIDE}")
    marks = ""
    edges: dict[tuple[int, int], EdgeKind] = {}
    for index, line in enumerate(lines):
        first = index // 2 * width
        try:
            if index % 2:
                edges |= {(first + x, first + x + width): kind for x, kind in _below(line, width)}
            else:
                marks += _cells(line, width)
                edges |= {(first + x, first + x + 1): kind for x, kind in _beside(line)}
        except ValueError as error:
            raise ValueError(f"line {index + 1} of the drawing: {error}") from None
    if len(lines) % 2 == 0:
        raise ValueError("the last line must be a row of cells; the outer edge is not drawn")
    board = Board(width, height, marks, edges)
    _check_walks(board)
    return board


def _lines(text: str) -> list[str]:
    if "\t" in text:
        raise ValueError("the drawing has a tab in it; line it up with spaces")
    trimmed = "\n".join(line.rstrip() for line in text.splitlines())
    return textwrap.dedent(trimmed).strip("\n").split("\n")


def _cells(line: str, width: int) -> str:
    marks = line[::_PITCH]
    for x, mark in enumerate(marks):
        if not _CELL.fullmatch(mark):
            raise ValueError(
                f"'{mark}' in column {x * _PITCH + 1} is not a cell. Every fourth column holds "
                ". (yard), S (start), T (truck), # (solid) or a room's small letter, and the "
                "outer edge is not drawn"
            )
    if not marks:
        raise ValueError("a row of cells is missing; they go on every other line, from the first")
    if len(marks) != width:
        raise ValueError(f"the board is ragged: this row has {len(marks)} cells, the first {width}")
    return marks


def _beside(line: str) -> Iterator[tuple[int, EdgeKind]]:
    for column, mark in enumerate(line):
        x, offset = divmod(column, _PITCH)
        if offset == _PITCH // 2 and mark in _BESIDE and column < len(line) - 1:
            yield x, _BESIDE[mark]
        elif offset and mark != " ":
            raise ValueError(
                f"'{mark}' in column {column + 1} is out of place. Cells are three columns apart, "
                "with | (wall), D (door), W (window) or a space midway between two of them"
            )


def _below(line: str, width: int) -> Iterator[tuple[int, EdgeKind]]:
    for column, mark in enumerate(line):
        x, offset = divmod(column, _PITCH)
        if offset == 0 and mark in _BELOW and x < width:
            yield x, _BELOW[mark]
        elif mark != " " and (offset == 0 or mark not in "+-|"):
            raise ValueError(
                f"'{mark}' in column {column + 1} is out of place. A line between two rows is "
                "blank, or has - (wall), D (door) or W (window) straight under a cell"
            )


def _check_walks(board: Board) -> None:
    for mark, name in ((START, "start"), (TRUCK, "truck")):
        if mark not in board.marks:
            raise ValueError(f"there is no {name}; mark at least one cell {mark}")
    distance = board.distances[board.marks.index(START)]
    for cell in board.marked(TRUCK) + list(range(len(board.marks))):
        if distance[cell] == FAR and board.marks[cell] != SOLID:
            what = "truck" if board.marks[cell] == TRUCK else "cell"
            raise ValueError(
                f"the {what} at {board.xy(cell)} cannot be reached from the start. "
                "Give it a door, or mark it # (solid)"
            )
