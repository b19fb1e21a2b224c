"""A handful of dice, some of which may be kept while the rest are rolled again."""

from typing import Any

import numpy as np

from balance.core.chance import Stream, random_bits
from balance.native.primitives import bit, inline, mix, scale
from balance.native.records import Walked, field, row

MOST_DICE = 60


class Pool(Walked):
    """Dice that were rolled together. It has `len`, `in`, `for`, `sum` and `pool[0]`.

    `pool.kept` has a bit for each die that `reroll` leaves alone: 5 keeps the first and the third.
    A decision with `2 ** dice` choices can set it.
    """

    kept: int
    _size = field(int)
    _sides = field(int)
    _faces = row(np.int32, MOST_DICE)

    @inline
    def _at(self, place: int) -> int:
        return self._faces[place]

    @inline
    def __len__(self) -> int:
        return self._size

    @inline
    def __getitem__(self, die: int) -> int:
        return self._faces[: self._size][die]

    @inline
    def __setitem__(self, die: int, face: int) -> None:
        self._faces[: self._size][die] = face

    def __contains__(self, face: Any) -> bool:
        return self.count(face) > 0

    def roll(self, stream: Stream, dice: int, sides: int = 6) -> None:
        """Roll so many new dice, up to 60, of which none is kept."""
        if not 0 <= dice <= MOST_DICE or sides < 1:
            raise ValueError("a pool has up to 60 dice, each with at least one side")
        self._size, self._sides, self.kept = dice, sides, 0
        self.reroll(stream)

    def reroll(self, stream: Stream) -> None:
        """Roll again those that are not kept. Each gets the same luck, whichever others are."""
        key = random_bits(stream)
        for die in range(self._size):
            if not self.is_kept(die):
                self._faces[die] = scale(mix(key, die), self._sides) + 1

    @inline
    def is_kept(self, die: int) -> bool:
        """Whether the die at this position, from 0, is kept."""
        return self.kept & bit(die) != 0

    def keep(self, die: int) -> None:
        """Keep the die at this position, from 0."""
        if not 0 <= die < self._size:
            raise IndexError("the pool has no die at this position")
        self.kept |= bit(die)

    def keep_all(self, face: int) -> None:
        """Keep every die that shows this face."""
        for die in range(self._size):
            if self._faces[die] == face:
                self.keep(die)

    def keep_highest(self, dice: int) -> None:
        """Keep so many of the highest dice, and no others."""
        self._keep_first(dice, -1)

    def keep_lowest(self, dice: int) -> None:
        """Keep so many of the lowest dice, and no others."""
        self._keep_first(dice, 1)

    def _keep_first(self, dice: int, sign: int) -> None:
        self.kept = 0
        for _ in range(min(dice, self._size)):
            best = -1
            for die in range(self._size):
                if not self.is_kept(die):
                    if best < 0 or sign * self._faces[die] < sign * self._faces[best]:
                        best = die
            self.keep(best)

    @property
    def kept_total(self) -> int:
        """What the kept dice add up to."""
        total = 0
        for die in range(self._size):
            if self.is_kept(die):
                total += self._faces[die]
        return total

    def count(self, face: int) -> int:
        """How many dice show this face."""
        found = 0
        for shown in self._faces[: self._size]:
            found += shown == face
        return found

    def at_least(self, face: int) -> int:
        """How many dice show this face or a higher one."""
        found = 0
        for shown in self._faces[: self._size]:
            found += shown >= face
        return found
