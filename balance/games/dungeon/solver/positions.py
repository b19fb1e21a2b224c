"""Positions packed into single numbers, their *keys*, and a hash table that numbers them."""

import numpy as np

from balance.games.dungeon.rules import Level, Position
from balance.games.dungeon.solver.turns import rank
from balance.native.primitives import bit, bits, clear, inline, mix, scale
from balance.native.records import Record, table
from balance.native.rows import Row

CLEARED = 0
"""The key, and the number, of every position with no monster left."""
UNKNOWN = -1
KEY_BITS = 63


class Index(Record):
    cell_bits: int
    monster_bits: int
    """A key holds the hero's cell, and then each monster's cell and health."""
    count: int
    keys: Row[int] = table(int)
    """By number."""
    slots: Row[int] = table(np.int32)
    """Numbers, placed by their keys' hashes; otherwise UNKNOWN."""


def key_widths(level: Level) -> tuple[int, int]:
    """A level's `cell_bits` and `monster_bits`."""
    cell_bits = (level.board.width * level.board.height - 1).bit_length()
    return cell_bits, cell_bits + max(level.opening.health).bit_length()


@inline
def pack(level: Level, index: Index, position: Position) -> int:
    """Positions that differ only in which of two like monsters is which share a key."""
    key = 0
    for monster in bits(position.alive):
        digit = position.health[monster] << index.cell_bits | position.cells[monster]
        key |= digit << index.monster_bits * rank(level, position, monster)
    return key << index.cell_bits | position.hero if key else CLEARED


@inline
def unpack(level: Level, index: Index, key: int, position: Position) -> None:
    clear(position)
    cell_mask = (1 << index.cell_bits) - 1
    position.hero = key & cell_mask
    for monster in range(level.count):
        digit = key >> index.cell_bits + index.monster_bits * monster
        digit &= (1 << index.monster_bits) - 1
        if digit:
            position.cells[monster] = digit & cell_mask
            position.health[monster] = digit >> index.cell_bits
            position.alive |= bit(monster)
            position.occupied |= bit(digit & cell_mask)


@inline
def slot_of(index: Index, key: int) -> int:
    """The slot that holds a key's number, or else the empty one that would."""
    slot = scale(mix(key, 0), len(index.slots))
    while index.slots[slot] != UNKNOWN and index.keys[index.slots[slot]] != key:
        slot = slot + 1 if slot + 1 < len(index.slots) else 0
    return slot


@inline
def enrol(index: Index, key: int) -> int:
    """A key's number, which is the next unused one if the key is new."""
    slot = slot_of(index, key)
    if index.slots[slot] == UNKNOWN:
        index.slots[slot], index.keys[index.count] = index.count, key
        index.count += 1
    return index.slots[slot]


def fill_slots(index: Index) -> None:
    """Enter every key in `slots`, which must be all UNKNOWN."""
    for number in range(index.count):
        index.slots[slot_of(index, index.keys[number])] = number
