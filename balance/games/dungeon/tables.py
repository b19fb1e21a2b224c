"""Lays the settings out as the `Rules` record. Each part is remembered, so a sweep shares them."""

import functools
from typing import Any, get_args

import numpy as np

from balance.core.primitives import bit
from balance.games.dungeon.lineup import Placed
from balance.games.dungeon.maps import FAR, Map, Steps, ranges, walk_costs, wall_flags
from balance.games.dungeon.sections import FIGURES, HeroClass
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.sight import as_masks, sight_lines
from balance.games.dungeon.state import MOST_POINTS, NO_CELL, NO_LINE, ROOM, Board, Level, Rules


def prepare(settings: DungeonSettings) -> Rules:
    hero, gains = settings.hero, settings.rewards
    maps, kinds = settings.maps_in_play(), settings.kinds_in_play()
    levels = [Level()] * settings.first_level
    for number in settings.level_numbers():
        line_up = settings.line_up(number)
        level = _level(
            number,
            settings.map_of(number),
            maps.index(settings.levels[str(number)].map),
            line_up,
            tuple(kinds.index(monster.kind) for monster in line_up),
            settings.steps,
            edges_block=settings.edges_block_sight,
            close_in=settings.monster_movement == "close-in",
            back_away=settings.monsters_back_away,
        )
        levels.append(level)
    return Rules(
        first_level=settings.first_level,
        last_level=settings.final_level,
        hero_class=get_args(HeroClass).index(hero.hero_class),
        health=hero.health,
        max_health=hero.max_health,
        skills=(hero.speed, hero.attack, hero.defence, hero.range),
        skill_cap=settings.skill_cap,
        gains=(gains.speed, gains.attack, gains.defence, gains.range, settings.most_healed),
        faces=settings.dice.numbers,
        top_face=max(settings.dice.numbers),
        levels=levels,
    )


@functools.lru_cache(maxsize=256)
def _level(
    number: int,
    map_: Map,
    map_position: int,
    line_up: tuple[Placed, ...],
    kinds: tuple[int, ...],
    steps: Steps,
    *,
    edges_block: bool,
    close_in: bool,
    back_away: bool,
) -> Level:
    level = Level(number=number, map=map_position, close_in=close_in, back_away=back_away)
    level.board = _board(map_, steps, edges_block)
    level.count = len(line_up)
    level.alike = len({tuple(getattr(each, name) for name in FIGURES) for each in line_up}) == 1
    opening = level.opening
    opening.hero = map_.start
    for at, placed in enumerate(line_up):
        monster: Any = level.monsters[at]
        monster.kind = kinds[at]
        for name in FIGURES:
            setattr(monster, name, getattr(placed, name))
        monster.posts = _posts(map_, steps, placed.speed, placed.range)
        opening.cells[at], opening.health[at] = placed.cell, placed.health
        opening.occupied |= bit(placed.cell)
        opening.alive |= bit(at)
    return level


@functools.lru_cache(maxsize=64)
def _board(map_: Map, steps: Steps, edges_block: bool) -> Board:
    costs, lines = ranges(map_, steps), sight_lines(map_, edges_block)
    columns = np.arange(len(costs)) % map_.width
    return Board(
        width=map_.width,
        height=map_.height,
        start=map_.start,
        floor=int(as_masks(~wall_flags(map_))),
        has_left=int(as_masks(columns > 0)),
        has_right=int(as_masks(columns < map_.width - 1)),
        straight=steps.straight,
        diagonal=steps.diagonal,
        squeeze=steps.squeeze,
        ranges=_padded(costs, FAR, 1),
        within=np.ascontiguousarray(as_masks(costs[:, None] <= np.arange(MOST_POINTS)[:, None])),
        touching=as_masks(lines[..., 0] == 0).copy(),
        between=_padded(_between(costs, steps), 0, 1),
        walks=_padded(_walks(map_, steps), FAR, 1, 2),
        sight_lines=_padded(lines, NO_LINE, 1),
    )


def _between(costs: np.ndarray, steps: Steps) -> np.ndarray:
    """The cells on any cheapest walk. Without `squeeze` a figure beside the way may matter too."""
    on_the_way = costs[:, None, :] + costs[None, :, :] == costs[:, :, None]
    return as_masks(on_the_way | (not steps.squeeze))


@functools.lru_cache(maxsize=64)
def _walks(map_: Map, steps: Steps) -> np.ndarray:
    """`[hero, from, to]`: a monster's cheapest walks."""
    walls = wall_flags(map_)
    return walk_costs(map_, steps, walls | np.eye(len(walls), dtype=bool))


@functools.lru_cache(maxsize=256)
def _posts(map_: Map, steps: Steps, speed: int, range_: int) -> np.ndarray:
    """`[hero, from]`: the cells from which a monster might attack, in the order it prefers them.

    First those it can reach this turn; then the longer range, the shorter walk, the lower cell.
    """
    walk, away = _walks(map_, steps), ranges(map_, steps)[:, None, :]
    unfit = (walk == FAR) | (away > range_)
    order = np.lexsort(np.broadcast_arrays(walk, -away, walk > speed, unfit))
    posts = np.where(np.take_along_axis(unfit, order, axis=-1), NO_CELL, order)
    return _padded(posts.astype(np.int8), NO_CELL, 1, 2)


def _padded(array: np.ndarray, filler: int, *axes: int) -> np.ndarray:
    """`array` with room for the largest map along some axes, so that all maps share one layout."""
    shape = [ROOM if axis in axes else size for axis, size in enumerate(array.shape)]
    padded = np.full(shape, filler, array.dtype)
    padded[tuple(map(slice, array.shape))] = array
    return padded
