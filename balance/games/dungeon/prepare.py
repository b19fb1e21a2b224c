"""Lays the settings out as the `Rules` record. Each part is remembered, so a sweep shares them."""

import functools
from typing import get_args

import numpy as np

from balance.core.chance import name_key
from balance.games.dungeon.board import FAR, Map, Steps, ranges, wall_flags
from balance.games.dungeon.lineup import Placed
from balance.games.dungeon.monster_tables import Readings, monster_tables, walks
from balance.games.dungeon.odds import fair_roll
from balance.games.dungeon.rules import (
    MOST_POINTS,
    NO_CELL,
    NO_LINE,
    ROOM,
    Board,
    Level,
    Monster,
    Rules,
)
from balance.games.dungeon.sections import FIGURES, Ability
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.sight import as_masks, sight_lines
from balance.native.primitives import bit


def prepare(settings: DungeonSettings) -> Rules:
    hero, gains = settings.hero_in_play, settings.rewards
    maps, kinds = settings.maps_in_play(), settings.kinds_in_play()
    close_in = settings.monster_movement == "close-in"
    readings = Readings(
        settings.steps, settings.edges_block_sight, close_in, settings.monsters_back_away
    )
    levels = [Level()] * settings.first_level
    for number, level in zip(settings.level_numbers(), settings.levels_in_play(), strict=True):
        map_, line_up = settings.map_of(number), settings.line_up(number)
        kind_of_each = tuple(kinds.index(monster.kind) for monster in line_up)
        levels.append(_level(number, map_, maps.index(level.map), line_up, kind_of_each, readings))
    return Rules(
        first_level=settings.first_level,
        last_level=settings.final_level,
        hero_class=get_args(Ability).index(settings.ability),
        uses=0 if settings.ability == "none" else settings.class_in_play.uses,
        health=hero.health,
        max_health=hero.max_health,
        skills=(hero.speed, hero.attack, hero.defence, hero.range),
        skill_cap=settings.skill_cap,
        gains=(gains.speed, gains.attack, gains.defence, gains.range, settings.most_healed),
        faces=settings.dice.numbers,
        top_face=max(settings.dice.numbers),
        dice_count=settings.dice.count,
        fair_roll=fair_roll(settings.dice.numbers, settings.dice.count),
        levels=levels,
    )


@functools.lru_cache(maxsize=256)
def _level(
    number: int,
    map_: Map,
    map_position: int,
    line_up: tuple[Placed, ...],
    kinds: tuple[int, ...],
    readings: Readings,
) -> Level:
    level = Level(number=number, map=map_position, count=len(line_up))
    level.close_in, level.back_away = readings.close_in, readings.back_away
    level.board = _board(map_, readings.steps, readings.edges_block)
    figures = [tuple(getattr(each, name) for name in FIGURES) for each in line_up]
    level.alike, level.key = len(set(figures)) == 1, name_key(repr((map_, figures, readings)))
    opening = level.opening
    opening.hero = map_.start
    for at, placed in enumerate(line_up):
        level.monsters[at] = _monster(map_, readings, placed.speed, placed.range)
        monster = level.monsters[at]
        monster.kind, monster.health = kinds[at], placed.health
        monster.attack, monster.defence = placed.attack, placed.defence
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
        nooks=_nooks(costs),
        touching=as_masks(lines[..., 0] == 0).copy(),
        between=_padded(_between(costs, steps), 0, 1),
        walks=_padded(walks(map_, steps), FAR, 1, 2),
        sight_lines=_padded(np.moveaxis(lines, -1, 0), NO_LINE, 1, 2),
    )


def _nooks(costs: np.ndarray) -> np.ndarray:
    to_nearest = np.where(costs > 0, costs, FAR).min(axis=1)
    return as_masks(to_nearest > np.arange(MOST_POINTS)[:, None]).copy()


def _between(costs: np.ndarray, steps: Steps) -> np.ndarray:
    """The cells on any cheapest walk. Without `squeeze` a figure beside the way may matter too."""
    on_the_way = costs[:, None, :] + costs[None, :, :] == costs[:, :, None]
    return as_masks(on_the_way | (not steps.squeeze))


@functools.lru_cache(maxsize=128)
def _monster(map_: Map, readings: Readings, speed: int, range_: int) -> Monster:
    """A monster with only the figures and tables that decide how it moves."""
    posts, usual, unless = monster_tables(map_, readings, speed, range_)
    return Monster(
        speed=speed,
        range=range_,
        posts=_padded(posts, NO_CELL, 1, 2),
        usual=_padded(usual, NO_CELL, 1),
        unless=_padded(unless, 0, 1),
    )


def _padded(array: np.ndarray, filler: int, *axes: int) -> np.ndarray:
    """`array` with room for the largest map along some axes, so that all maps share one layout."""
    shape = [ROOM if axis in axes else size for axis, size in enumerate(array.shape)]
    padded = np.full(shape, filler, array.dtype)
    padded[tuple(map(slice, array.shape))] = array
    return padded
