"""The parts of a game's memory that are in use: what to set afresh, and where the piles are.

A row of `CARDS` or `SEATS` has room for far more than is in play, which no code can reach.
"""

import functools
from collections.abc import Iterable, Iterator

from balance.core.chance import name_key
from balance.core.piles import Deck
from balance.native.primitives import mix
from balance.native.records import Layout, Record
from balance.native.rows import Counted, Fixed
from balance.native.storage import Kind, Maybe

_WORTH_SKIPPING = 512


class Span(Record):
    start: int
    stop: int


def spans_in_use(
    placed: Iterable[tuple[Kind, int]], size: int, cards: int, seats: int
) -> list[Span]:
    """Of `size` bytes, in which each kind lies at its offset."""
    spans, start = [], 0
    for kind, offset in placed:
        for gap_start, gap_stop in _gaps(kind, cards, seats):
            spans.append(Span(start=start, stop=offset + gap_start))
            start = offset + gap_stop
    return [*spans, Span(start=start, stop=size)]


@functools.lru_cache(maxsize=256)
def _gaps(kind: Kind, cards: int, seats: int) -> list[tuple[int, int]]:
    def moved(inner: Kind, offset: int) -> Iterator[tuple[int, int]]:
        return ((offset + start, offset + stop) for start, stop in _gaps(inner, cards, seats))

    if isinstance(kind, Layout):
        return sorted(gap for each in kind.fields.values() for gap in moved(each.kind, each.offset))
    if not isinstance(kind, Fixed):
        return []
    used, gaps = _used(kind, cards, seats), []
    if _gaps(kind.element, cards, seats):
        gaps = [gap for at in range(used) for gap in moved(kind.element, at * kind.element.size)]
    if kind.size - used * kind.element.size >= _WORTH_SKIPPING:
        gaps.append((used * kind.element.size, kind.size))
    return gaps


def _used(row: Fixed, cards: int, seats: int) -> int:
    if isinstance(row, Counted):
        return min(cards if row.of == "cards" else seats, row.length)
    return row.length


@functools.lru_cache(maxsize=256)
def piles_in(kind: Kind, path: str, cards: int, seats: int) -> list[tuple[int, int]]:
    """The offset of each pile, and a label made from its path, and so the same in any variant."""
    if isinstance(kind, Layout):
        found = [(0, name_key(path))] if issubclass(kind.cls, Deck) else []
        for name, field in kind.fields.items():
            within = piles_in(field.kind, f"{path}.{name}", cards, seats)
            found += [(field.offset + offset, label) for offset, label in within]
        return found
    if isinstance(kind, Maybe):
        within = piles_in(kind.inner, path, cards, seats)
        return [(kind.VALUE_AT + offset, label) for offset, label in within]
    if isinstance(kind, Fixed) and (within := piles_in(kind.element, path, cards, seats)):
        return [
            (at * kind.element.size + offset, mix(label, at))
            for at in range(_used(kind, cards, seats))
            for offset, label in within
        ]
    return []
