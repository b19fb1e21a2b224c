"""How often each roll comes up, when the highest three of some dice are kept."""

import functools
from collections import Counter

from balance.games.dungeon.sections import DICE


@functools.lru_cache(maxsize=64)
def rolls(sides: tuple[int, ...], count: int) -> tuple[tuple[tuple[int, ...], int], ...]:
    """In order, each three that can be kept, lowest first, with the throws that give them.

    `sides` has the number on each side of a die, and there are `len(sides) ** count` throws.
    """
    alike, ways = Counter(sides), Counter[tuple[int, ...]]([()])
    for _ in range(count):
        earlier, ways = ways, Counter()
        for kept, throws in earlier.items():
            for number, times in alike.items():
                ways[tuple(sorted((*kept, number))[-DICE:])] += throws * times
    return tuple(sorted(ways.items()))


def fair_roll(sides: tuple[int, ...], count: int) -> int:
    """The average sum of the three, rounded up."""
    total = sum(sum(kept) * throws for kept, throws in rolls(sides, count))
    throws: int = len(sides) ** count
    return (total + throws - 1) // throws
