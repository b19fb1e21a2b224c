"""Random streams, and the dice and spinners that draw on them.

A stream is a key and a counter, so any point in it is reached at once. That is what lets two
variants of a game roll the same dice in the same turn, however differently they got there.
"""

import hashlib

from balance.native.primitives import inline, mix, scale
from balance.native.records import Record
from balance.native.rows import Row

_CHANCE_STEPS = 1 << 53


class Stream(Record):
    """A source of chance. A game has `setup` and `dice`; each strategy has its own `random`."""

    root: int
    key: int
    counter: int


@inline
def start(stream: Stream, root: int) -> None:
    stream.root = root
    stream.key = root
    stream.counter = 0


@inline
def rekey(stream: Stream, first: int, second: int) -> None:
    """Jump to the part of the stream that belongs to two numbers, such as a level and a turn."""
    stream.key = mix(mix(~stream.root, first), second)
    stream.counter = 0


@inline
def random_bits(stream: Stream) -> int:
    counter = stream.counter = stream.counter + 1
    return mix(stream.key, counter)


@inline
def below(stream: Stream, size: int) -> int:
    """A whole number from 0 to `size - 1`, each as likely."""
    if size < 1:
        raise ValueError("there is nothing to choose from")
    return scale(random_bits(stream), size)


@inline
def roll(stream: Stream, sides: int) -> int:
    """One die: 1 to `sides`."""
    return below(stream, sides) + 1


@inline
def chance(stream: Stream, probability: float) -> bool:
    """True with this probability."""
    if not 0 <= probability <= 1:
        raise ValueError("a probability is from 0 to 1: write 30% as 0.3")
    return below(stream, _CHANCE_STEPS) < probability * _CHANCE_STEPS


def spin(stream: Stream, sizes: Row[int] | tuple[int, ...]) -> int:
    """The sector, from 0, on which a spinner stops. `sizes` are whole numbers, such as degrees."""
    total = 0
    for size in sizes:
        if size < 0 or size != int(size):
            raise ValueError("a spinner's sizes are whole numbers from 0, such as degrees")
        total += int(size)
    arrow = below(stream, total)
    sector = 0
    for size in sizes:
        arrow -= int(size)
        sector += arrow >= 0
    return sector


def name_key(name: str) -> int:
    """A number that stands for an id in `rekey`, so that chance does not hang on a list's order."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:7])
