"""Walking and seeing on a board with figures on it."""

from balance.games.dungeon.board import FAR
from balance.games.dungeon.rules import NO_LINE, Board
from balance.games.dungeon.sections import MOST_STEP_COST
from balance.native.primitives import bit, bits, inline, shift_down, shift_up
from balance.native.records import Record, row
from balance.native.rows import Row

_REMEMBERED = MOST_STEP_COST + 1


class Flood(Record):
    """A search for where a walker can go, widened by one speed point at a time."""

    free: int
    points: int
    reached: int
    """The cells that cost `points` or less."""
    earlier: Row[int] = row(int, _REMEMBERED)
    """What `reached` was for each of the last few values of `points`, in a ring."""


@inline
def start_flood(board: Board, flood: Flood, origin: int, obstacles: int) -> None:
    """`flood` must be new."""
    flood.free = board.floor & ~obstacles
    flood.reached = flood.earlier[0] = bit(origin)


@inline
def widen(board: Board, flood: Flood, points: int) -> int:
    """Carry the search on to `points`, and return the cells that cost no more."""
    for cost in range(flood.points + 1, points + 1):
        spread(board, flood, cost)
    return flood.reached


@inline
def spread(board: Board, flood: Flood, points: int) -> int:
    """`widen`, for just one point more than the search has reached."""
    straight = flood.earlier[(points - board.straight) % _REMEMBERED]
    diagonal = flood.earlier[(points - board.diagonal) % _REMEMBERED]
    reached = flood.reached | flood.free & _neighbours(board, straight, diagonal, flood.free)
    flood.points = points
    flood.reached = flood.earlier[points % _REMEMBERED] = reached
    return reached


@inline
def _neighbours(board: Board, straight: int, diagonal: int, free: int) -> int:
    """The cells one straight step from any of `straight`, or one diagonal from `diagonal`."""
    if board.squeeze:
        return _beside(board, straight) | _over(board, straight | _beside(board, diagonal))
    across, along = _beside(board, diagonal) & free, _over(board, diagonal) & free
    return _beside(board, straight | along) | _over(board, straight | across)


@inline
def _beside(board: Board, cells: int) -> int:
    return shift_down(cells & board.has_left, 1) | shift_up(cells & board.has_right, 1)


@inline
def _over(board: Board, cells: int) -> int:
    """The cells just above or below any of `cells`, perhaps with some off the board."""
    return shift_down(cells, board.width) | shift_up(cells, board.width)


def reach(board: Board, origin: int, points: int, obstacles: int) -> int:
    """The cells that can be walked to for `points` or less, `origin` among them."""
    flood = Flood()
    start_flood(board, flood, origin, obstacles)
    return widen(board, flood, points)


@inline
def walk_cost(board: Board, origin: int, cell: int, points: int, obstacles: int) -> int:
    """The cost of the cheapest walk round the walls and `obstacles`; `FAR` if over `points`."""
    direct = board.ranges[origin][cell]
    if direct > points:
        return FAR
    if board.between[origin][cell] & obstacles:
        return _detour(board, origin, cell, points, obstacles)
    return direct


def _detour(board: Board, origin: int, cell: int, points: int, obstacles: int) -> int:
    flood = Flood()
    start_flood(board, flood, origin, obstacles)
    for cost in range(board.ranges[origin][cell], points + 1):
        if widen(board, flood, cost) & bit(cell):
            return cost
    return FAR


@inline
def in_sight(board: Board, first: int, second: int, figures: int) -> bool:
    """Whether two cells see each other. Figures on the two themselves are not in the way."""
    for lines in board.sight_lines:
        line = lines[first][second]
        if line == NO_LINE:
            break
        if not line & figures:
            return True
    return False


@inline
def can_hit(board: Board, attacker: int, target: int, range_: int, figures: int) -> bool:
    """Whether one cell has another in range and in sight."""
    return board.ranges[attacker][target] <= range_ and in_sight(board, attacker, target, figures)


@inline
def hitting_cells(board: Board, cells: int, target: int, range_: int, figures: int) -> int:
    """Those of `cells` that have `target` in range and in sight."""
    cells &= board.within[target][range_]
    for cell in bits(cells & ~board.touching[target]):
        if not in_sight(board, target, cell, figures):
            cells &= ~bit(cell)
    return cells
