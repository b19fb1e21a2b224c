"""A level's line-up: which monsters it opens with, on which cells and with what figures."""

import functools
from typing import NamedTuple

from balance.games.dungeon.board import FAR, WALL, Map, Steps, ranges
from balance.games.dungeon.sections import FIGURES, MOST_MONSTERS, Level, Monster


class Placed(NamedTuple):
    """One monster at the start of its level."""

    kind: str
    cell: int
    health: int
    speed: int
    attack: int
    defence: int
    range: int


@functools.lru_cache(maxsize=1024)
def line_up(
    level: Level, map_: Map, steps: Steps, monsters: tuple[Monster, ...]
) -> tuple[Placed, ...]:
    """`monsters` has one for each of `level.kinds`. A `ValueError` begins with the key at fault."""
    placed = []
    for number, cell in enumerate(_start_cells(level, map_, steps)):
        turn = number % len(monsters)
        own = [getattr(level, name) for name in FIGURES]
        usual = [getattr(monsters[turn], name) for name in FIGURES]
        figures = [b if a is None else a for a, b in zip(own, usual, strict=True)]
        placed.append(Placed(level.kinds[turn], cell, *figures))
    return tuple(placed)


def _start_cells(level: Level, map_: Map, steps: Steps) -> list[int]:
    _check_lists(level)
    count, away = level.monster_count, ranges(map_, steps)[map_.start].tolist()
    cells: list[int] = []
    for x, y in level.cells[:count]:
        if fault := _fault(map_, x, y, cells, away):
            raise ValueError(
                f"cells: the monster at ({x}, {y}) {fault} on map '{level.map}'; "
                "move it or change the map"
            )
        cells.append(y * map_.width + x)
    free = [cell for cell, cost in enumerate(away) if 0 < cost < FAR and cell not in cells]
    cells += sorted(free, key=lambda cell: -away[cell])
    if len(cells) < count:
        raise ValueError(
            f"count: map '{level.map}' has room for {len(cells)} monsters, not {count}; "
            "lower the count or enlarge the map"
        )
    return cells[:count]


def _check_lists(level: Level) -> None:
    kinds, cells = len(level.kinds), len(level.cells)
    if not kinds:
        raise ValueError("monster: the list is empty; name at least one kind of monster")
    for key, length in ("cells", cells), ("monster", kinds):
        if length > MOST_MONSTERS:
            raise ValueError(f"{key}: {length} monsters, and the limit is {MOST_MONSTERS} a level")
    if cells and kinds not in (1, cells):
        raise ValueError(
            f"monster: {kinds} kinds are listed for {cells} cells; give one kind, a kind for "
            "each cell, or cells = [] to have the monsters placed for you"
        )


def _fault(map_: Map, x: int, y: int, taken: list[int], away: list[int]) -> str | None:
    cell = y * map_.width + x
    if not (0 <= x < map_.width and 0 <= y < map_.height):
        return f"is off the board, which runs from (0, 0) to ({map_.width - 1}, {map_.height - 1})"
    if map_.squares[cell] == WALL:
        return "is in a wall"
    if cell == map_.start:
        return "is on the hero's start"
    if cell in taken:
        return "shares its cell with another"
    return "is walled off from the hero" if away[cell] == FAR else None
