"""Tables of how one kind of monster moves on one map, all indexed `[hero's cell, its own cell]`."""

import functools
from typing import NamedTuple

import numpy as np

from balance.games.dungeon.board import FAR, Map, Steps, ranges, walk_costs, wall_flags
from balance.games.dungeon.rules import NO_CELL, NO_LINE
from balance.games.dungeon.sight import as_masks, sight_lines


class Readings(NamedTuple):
    """The settings that bear on movement and sight."""

    steps: Steps
    edges_block: bool
    close_in: bool
    back_away: bool


@functools.lru_cache(maxsize=64)
def walks(map_: Map, steps: Steps) -> np.ndarray:
    """A monster's cheapest walk to each cell, round the walls and the hero."""
    walls = wall_flags(map_)
    return walk_costs(map_, steps, walls | np.eye(len(walls), dtype=bool))


def monster_tables(
    map_: Map, readings: Readings, speed: int, range_: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`posts`, `usual` and `unless`, as the `Monster` record describes them."""
    walk, away = walks(map_, readings.steps), ranges(map_, readings.steps)
    line = sight_lines(map_, readings.edges_block)[..., 0]
    firing = (away <= range_) & (line != NO_LINE) & (not readings.close_in)

    # Those it can reach this turn first; then the longer range, the shorter walk, the lower cell.
    unfit = (walk == FAR) | ~firing[:, None]
    order = np.lexsort(np.broadcast_arrays(walk, -away[:, None], walk > speed, unfit))
    posts = np.where(np.take_along_axis(unfit, order, axis=-1), NO_CELL, order)

    # What `choose_cell` answers with no other monsters. They can only take options away, so the
    # answer stands as long as they keep off the post, its sight line and the stop.
    hero, origin = np.indices(away.shape)
    post = np.where(firing & (not readings.back_away), origin, posts[..., 0])
    still_to_go = np.where((post == NO_CELL)[..., None], away[:, None], walk[hero, post])
    usual = np.lexsort((walk, still_to_go, walk > speed))[..., 0]
    masks = as_masks(np.eye(len(away), dtype=bool))
    unless = masks[usual] | np.where(post == NO_CELL, 0, masks[post] | line[hero, post])
    return posts.astype(np.int8), usual.astype(np.int8), unless
