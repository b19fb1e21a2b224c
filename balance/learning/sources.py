"""Every number that a seat can see, by a name that outlasts changes to the game's records.

Only the state and the seat's own private record are walked, so nothing hidden has a name. In a
name, `@0` is the seat itself and `@1` the next; a card is named by its id.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from balance.core.game import Game
from balance.core.hands import Hand
from balance.core.piles import Deck
from balance.core.pools import Pool
from balance.core.settings import DeckSettings
from balance.engine import lineups
from balance.engine.scenario import Scenario
from balance.learning import reading
from balance.native.cards import MOST_SEATS, CardKind
from balance.native.records import Layout
from balance.native.rows import Counted, Fixed
from balance.native.storage import Group, Kind, Known, Maybe, OneOf, Scalar
from balance.native.words import Word

Meaning = Literal["number", "label", "bits"]
SHORT_PILE = 12
"""In one that never has more cards, each place is seen; in a longer, only the top."""
_MOST_OF_A_FIELD = 8192
_NAMELESS_CARDS = 128
"""How many are counted in a game that has no deck among its settings."""
_FACES = 21


class Source(NamedTuple):
    name: str
    family: str
    """Its field's name, which all the elements of a row share."""
    how: int = reading.WHOLE
    is_private: bool = False
    bit: int = 0
    width: int = 64
    mask: int = -1
    index: int = 0  # type: ignore[assignment]
    size_bit: int = 0
    meaning: Meaning = "number"
    labels: tuple[str, ...] = ()
    """The names of its values from 0, if they have any."""
    row: tuple[str, int] | None = None
    """The name and length of a row that it lies in, which may be one of seats."""
    place: int | None = None
    """Its index in that row; None if it is counted from the seat."""
    pile: str = ""
    """The name of a pile's size, if this is worth seeing only in a short one."""

    def within(self, part: object, bits: int = 0, is_element: bool = False) -> Source:
        family = self.family if is_element else f"{self.family}.{part}"
        return self._replace(name=f"{self.name}.{part}", family=family, bit=self.bit + bits)


def card_ids(scenario: Scenario) -> tuple[str, ...]:
    settings = scenario.settings
    return tuple(settings.cards) if isinstance(settings, DeckSettings) else ()


def sources_of(scenario: Scenario, seat: int) -> Mapping[str, Source]:
    game, seats = scenario.game, scenario.settings.seat_count()
    found = _of_records(game, card_ids(scenario), seats, seat)
    if line_ups := lineups.declared_by(game):
        labels, seated = line_ups.seated(scenario)
        own = Source("character", "character", reading.FIXED, meaning="label", labels=labels)
        characters = [
            own.within(f"@{step}", 0, True)._replace(index=seated[(seat + step) % seats])
            for step in range(seats)
        ]
        found = found | {each.name: each for each in characters}
    return found


@functools.lru_cache(maxsize=64)
def _of_records(game: Game, cards: tuple[str, ...], seats: int, seat: int) -> dict[str, Source]:
    walk = _Walk(cards, seats, seat)
    found = [
        Source("round", "round", reading.ROUND),
        Source("seat", "seat", reading.FIXED, index=seat, meaning="label"),
        Source("reversed", "reversed", reading.IS_REVERSED, meaning="label"),
    ]
    for step in range(1, seats):
        own = Source(f"is_in.@{step}", "is_in", reading.IS_IN, meaning="label")
        found.append(own._replace(index=(seat + step) % seats))
    for at, function in enumerate(game.features):
        name = f"features.{function.__name__}"
        found.append(Source(name, name, reading.OWN, index=at))
    for name, record in ("state", game.state), ("private", game.private):
        found += walk.through(record._layout, Source(name, name, is_private=name == "private"))
    return {each.name: each for each in found}


@dataclass(frozen=True)
class _Walk:
    cards: tuple[str, ...]
    seats: int
    seat: int

    def through(self, kind: Kind, at: Source) -> Iterator[Source]:
        if isinstance(kind, Layout):
            yield from self._record(kind, at)
        elif isinstance(kind, Fixed):
            yield from self._row(kind, at)
        elif isinstance(kind, Maybe):
            yield at.within("is_set")._replace(meaning="label")
            yield from self.through(kind.inner, at._replace(bit=at.bit + 8 * kind.VALUE_AT))
        elif isinstance(kind, Group):
            for number, (part, offset) in enumerate(zip(kind.parts, kind.offsets, strict=True)):
                yield from self.through(part, at.within(number, 8 * offset))
        elif isinstance(kind, OneOf):
            labels = tuple(str(getattr(each, "name", each)) for each in kind.values)
            yield at._replace(meaning="label", labels=labels)
        elif isinstance(kind, Scalar) and not isinstance(kind, Known):
            yield self._scalar(kind, at._replace(width=8 * kind.size))

    def _scalar(self, kind: Scalar, at: Source) -> Source:
        if isinstance(kind, CardKind):
            return at._replace(meaning="label", labels=self.cards)
        if isinstance(kind, Word):
            return at._replace(meaning="label", labels=kind.words)
        if kind.dtype.kind == "f":
            return at._replace(how=reading.FRACTION)
        if kind.dtype.kind == "b":
            return at._replace(meaning="label")
        return at._replace(mask=(1 << at.width) - 1) if kind.dtype.kind == "u" else at

    def _row(self, kind: Fixed, at: Source) -> Iterator[Source]:
        def element(name: object, index: int, **more: Any) -> Iterator[Source]:
            own = at.within(name, 8 * index * kind.element.size, is_element=True)
            return self.through(kind.element, own._replace(**more))

        turned = [(f"@{step}", (self.seat + step) % self.seats) for step in range(self.seats)]
        if isinstance(kind, Counted):
            named = [(card, index) for index, card in enumerate(self.cards)]
            for name, index in turned if kind.of == "seats" else named:
                yield from element(name, index)
        elif 1 < self.seats <= kind.length <= MOST_SEATS and not at.row:
            row = (at.name, kind.length)
            for name, index in turned:
                yield from element(name, index, row=row, family=f"{at.family}@")
            for index in range(kind.length):
                yield from element(index, index, row=row, place=index)
        else:
            for index in range(kind.length):
                yield from element(index, index)

    def _record(self, layout: Layout, at: Source) -> Iterator[Source]:
        def bit(name: str) -> int:
            return at.bit + 8 * layout.fields[name].offset

        names, cards = layout.named_fields, self.cards or tuple(map(str, range(_NAMELESS_CARDS)))
        if issubclass(layout.cls, Hand):
            for index, card in enumerate(cards):
                own = at.within("count").within(card, is_element=True)
                yield own._replace(bit=bit("_counts") + 16 * (index + 1), width=16)
        elif issubclass(layout.cls, Deck):
            names.remove("cards")
            heap = self._heap(layout, at, "cards", "size")
            yield from _counts(heap, cards)
            places = heap._replace(meaning="label", labels=self.cards, pile=f"{at.name}.size")
            top, *rest = _places(places.within("depth"), reading.FROM_TOP, range(SHORT_PILE))
            yield from (top._replace(pile=""), *rest)
            if layout.cls is Deck:  # whose cards an author reaches by index, from the bottom
                yield from _places(places.within("cards"), reading.FROM_BOTTOM, range(SHORT_PILE))
        elif issubclass(layout.cls, Pool):
            heap = self._heap(layout, at, "_faces", "_size")
            yield from _counts(heap, tuple(map(str, range(_FACES))))
            yield from _places(heap.within("die"), reading.FROM_BOTTOM, range(SHORT_PILE))
            names.remove("kept")
            yield at.within("kept")._replace(bit=bit("kept"), meaning="bits")
        for name in names:
            field = layout.fields[name]
            within = self.through(field.kind, at.within(name, 8 * field.offset))
            yield from itertools.islice(within, _MOST_OF_A_FIELD)

    def _heap(self, layout: Layout, at: Source, items: str, size: str) -> Source:
        row: Any = layout.fields[items].kind
        return at._replace(
            bit=at.bit + 8 * layout.fields[items].offset,
            width=8 * row.element.size,
            mask=row.length,
            size_bit=at.bit + 8 * layout.fields[size].offset,
        )


def _counts(heap: Source, items: tuple[str, ...]) -> Iterator[Source]:
    for index, item in enumerate(items):
        own = heap.within("count").within(item, is_element=True)
        yield own._replace(how=reading.COUNT, index=index)


def _places(heap: Source, how: int, places: range) -> Iterator[Source]:
    for index in places:
        yield heap.within(index, is_element=True)._replace(how=how, index=index)
