"""Walks, range and sight on a dungeon map. A cell is `(x, y)`."""

import functools
import heapq
import itertools
import math
from fractions import Fraction

NEIGHBOURS = [step for step in itertools.product((-1, 0, 1), repeat=2) if step != (0, 0)]
CORNERS = list(itertools.product((0, 1), repeat=2))


def reading_order(cell):
    x, y = cell
    return y, x


@functools.cache
def segment_blocked(first, second, square, edges_block):
    """Whether some length of a segment lies inside a unit square, or (if asked) on its edge."""
    if first == second:
        return False
    enters, leaves = Fraction(0), Fraction(1)
    for begin, end, low in zip(first, second, square, strict=True):
        if begin != end:
            times = Fraction(low - begin, end - begin), Fraction(low + 1 - begin, end - begin)
            enters, leaves = max(enters, min(times)), min(leaves, max(times))
        elif not (edges_block and low <= begin <= low + 1):
            return False
    return enters < leaves


def corners(cell, origin):
    return [(cell[0] + dx - origin[0], cell[1] + dy - origin[1]) for dx, dy in CORNERS]


class Map:
    def __init__(self, text, settings):
        rows = ["".join(line.split()) for line in text.splitlines() if line.strip()]
        marks = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        self.width = len(rows[0])
        self.walls = {cell for cell, mark in marks.items() if mark == "#"}
        self.floor = set(marks) - self.walls
        (self.start,) = (cell for cell, mark in marks.items() if mark == "S")
        self.step_cost = settings["step_cost"]
        self.squeeze = settings["diagonal_squeeze"]
        self.edges_block = settings["edges_block_sight"]
        self._walks = {}

    def steps(self, cell, free):
        x, y = cell
        for dx, dy in NEIGHBOURS:
            if (x + dx, y + dy) not in free:
                continue
            if not (dx and dy):
                yield (x + dx, y + dy), self.step_cost["straight"]
            elif self.squeeze or (x + dx, y) in free or (x, y + dy) in free:
                yield (x + dx, y + dy), self.step_cost["diagonal"]

    def walks(self, origin, obstacles=()):
        """The cost of the cheapest walk to each cell that can be reached."""
        key = origin, frozenset(obstacles)
        if key not in self._walks:
            free, costs, queue = self.floor - set(obstacles), {}, [(0, origin)]
            while queue:
                cost, cell = heapq.heappop(queue)
                if cell not in costs:
                    costs[cell] = cost
                    for neighbour, step in self.steps(cell, free):
                        heapq.heappush(queue, (cost + step, neighbour))
            self._walks[key] = costs
        return self._walks[key]

    def range(self, first, second):
        return self.walks(first).get(second, math.inf)

    def sees(self, first, second, figures=()):
        squares = (self.walls | set(figures)) - {first, second}
        blockers = [(x - first[0], y - first[1]) for x, y in squares]
        return any(
            not any(segment_blocked(one, other, each, self.edges_block) for each in blockers)
            for one in corners(first, first)
            for other in corners(second, first)
        )
