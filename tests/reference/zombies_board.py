"""The house, read from its drawing, and the walks across it. A cell is `(x, y)`.

An edge is the pair of cells that it lies between, the left or upper one first.
"""

import textwrap


def edge(first, second):
    return min(first, second), max(first, second)


class Board:
    def __init__(self, text):
        lines = textwrap.dedent(text).strip("\n").splitlines()

        def drawn(line, column):
            return lines[line][column : column + 1].strip() if line < len(lines) else ""

        self.width, height = (len(lines[0].rstrip()) + 3) // 4, (len(lines) + 1) // 2
        marks = {(x, y): drawn(2 * y, 4 * x) for y in range(height) for x in range(self.width)}
        self.marks = {cell: mark for cell, mark in marks.items() if mark != "#"}
        self.starts = [cell for cell, mark in marks.items() if mark == "S"]
        self.truck = {cell for cell, mark in marks.items() if mark == "T"}
        self.edges = {}
        for x, y in marks:
            self.edges[(x, y), (x + 1, y)] = drawn(2 * y, 4 * x + 2)
            self.edges[(x, y), (x, y + 1)] = drawn(2 * y + 1, 4 * x)
        self.walls = {each for each, mark in self.edges.items() if mark in ("|", "-")}
        self.openings = {each for each, mark in self.edges.items() if mark in ("D", "W")}

    def neighbours(self, cell, sealed=()):
        x, y = cell
        for other in (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1):
            between = edge(cell, other)
            if other in self.marks and between not in self.walls and between not in sealed:
                yield other

    def distances(self, origins, sealed=(), avoiding=()):
        found = dict.fromkeys(origins, 0)
        queue = list(found)
        for cell in queue:
            for other in self.neighbours(cell, sealed):
                if other not in found and other not in avoiding:
                    found[other] = found[cell] + 1
                    queue.append(other)
        return found

    def walks(self, origin, lengths, *, sealed, retrace, must_stop, may_stop, closed):
        """Every legal walk, as its last cell and the openings that it crosses.

        A walk ends after any of `lengths` steps, or sooner on entering a cell of `must_stop` or
        `may_stop`. It never enters a cell of `closed`.
        """
        finished, going = set(), {(origin, frozenset(), frozenset())}
        for step in range(1, max(lengths, default=0) + 1):
            going = {
                (
                    other,
                    crossed | ({edge(cell, other)} & self.openings),
                    behind if retrace else behind | {cell},
                )
                for cell, crossed, behind in going
                for other in self.neighbours(cell, sealed)
                if other not in behind and other not in closed
            }
            finished |= {
                (cell, crossed)
                for cell, crossed, _ in going
                if step in lengths or cell in must_stop or cell in may_stop
            }
            going = {walk for walk in going if walk[0] not in must_stop}
        return finished
