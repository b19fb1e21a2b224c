"""Sight lines: the sixteen segments from the corners of one cell to the corners of another."""

import functools

import numpy as np

from balance.games.dungeon.board import Map, wall_flags
from balance.games.dungeon.rules import NO_LINE


def as_masks(flags: np.ndarray) -> np.ndarray:
    """Truth values for each cell, along the last axis, as masks."""
    packed = np.zeros((*flags.shape[:-1], 8), np.uint8)
    packed[..., : (flags.shape[-1] + 7) // 8] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view("<i8")[..., 0]


@functools.lru_cache(maxsize=64)
def sight_lines(map_: Map, edges_block: bool) -> np.ndarray:
    """`[a, b, line]`: the cells that would block each line the walls leave open, then `NO_LINE`.

    A line is left out if whatever blocks an earlier one blocks it too.
    """
    lines = _open_board(map_.width, map_.height, edges_block)
    needless = (lines & as_masks(wall_flags(map_))) != 0
    for earlier in range(lines.shape[-1] - 1):
        needless[..., earlier + 1 :] |= (
            lines[..., earlier, None] & ~lines[..., earlier + 1 :]
        ) == 0
    order = np.argsort(needless, axis=-1, kind="stable")
    return np.take_along_axis(np.where(needless, NO_LINE, lines), order, axis=-1)


@functools.cache
def _open_board(width: int, height: int, edges_block: bool) -> np.ndarray:
    """`[a, b, line]`: the cells other than `a` and `b` in the way of each line, fewest first."""
    count = width * height
    y, x = np.divmod(np.arange(count), width)
    corners = (y * (width + 1) + x)[:, None] + np.array([0, 1, width + 1, width + 2])
    crossed = _crossed(width, height, edges_block)
    lines = crossed[corners[:, None, :, None], corners[None, :, None, :]].reshape(count, count, -1)
    own = as_masks(np.eye(count, dtype=bool))
    lines = lines & ~(own[:, None] | own)[..., None]
    order = np.argsort(np.bitwise_count(lines.view(np.uint64)), axis=-1, kind="stable")
    return np.take_along_axis(lines, order, axis=-1)


def _crossed(width: int, height: int, edges_block: bool) -> np.ndarray:
    """`[corner, corner]`: the cells in the way of the segment between two corners of the grid."""
    y, x = np.divmod(np.arange(width * height, dtype=np.int16), width)
    rows, columns = np.divmod(np.arange((width + 1) * (height + 1), dtype=np.int16), width + 1)
    x0, y0 = columns[:, None, None], rows[:, None, None]
    x1, y1 = columns[None, :, None], rows[None, :, None]
    dx, dy = x1 - x0, y1 - y0
    spans_x = (np.minimum(x0, x1) <= x) & (x < np.maximum(x0, x1))
    spans_y = (np.minimum(y0, y1) <= y) & (y < np.maximum(y0, y1))
    # A line parts a cell's corners when it passes near enough to the centre; all in whole numbers.
    off_centre = abs(dx * (2 * (y - y0) + 1) - dy * (2 * (x - x0) + 1))
    blocks = spans_x & spans_y & (off_centre < abs(dx) + abs(dy))
    if edges_block:
        blocks |= (dy == 0) & spans_x & ((y == y0) | (y + 1 == y0))
        blocks |= (dx == 0) & spans_y & ((x == x0) | (x + 1 == x0))
    return as_masks(blocks)
