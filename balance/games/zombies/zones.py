"""Where cards lie: from the `zones` of the settings to the cells open to each card."""

import functools
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from balance.errors import plural, suggestion
from balance.games.zombies.board import SOLID, START, TRUCK, YARD, Board
from balance.games.zombies.sections import GROUPS, Card, Zone

ALL, FRIENDS = "all", "friends"
AREAS = {"house": string.ascii_lowercase, "yard": YARD + TRUCK, "truck": TRUCK}
"""The areas that every board has, with the marks of their cells."""
_ANYWHERE = Zone()


@dataclass(frozen=True)
class Placing:
    """The settings that decide where cards and hidden characters may lie."""

    board: Board
    rooms: Mapping[str, str]
    """Each room's name, by its letter."""
    zones: Mapping[str, Zone]
    cards: Mapping[str, Card]
    deck: Mapping[str, int]
    characters: Sequence[str]
    undealt: Sequence[str]
    """The characters who may be hidden."""
    hidden_friends: int
    """How many of them are."""


@dataclass
class Spread:
    """Cards and hidden characters that may lie on the same cells."""

    zone: str
    cells: frozenset[int]
    cards: list[str] = field(default_factory=list)
    friends: list[str] = field(default_factory=list)


def spreads(placing: Placing) -> list[Spread]:
    """In the order in which they are laid: the one with the fewest cells first."""
    rooms = tuple(placing.rooms.items())
    zones = {ALL: _ANYWHERE, **placing.zones}
    cells = {key: _cells(placing.board, rooms, key, zone) for key, zone in zones.items()}
    found: dict[frozenset[int], Spread] = {}

    def spread(*keys: str) -> Spread:
        zone = next(key for key in (*keys, ALL) if key in zones)
        return found.setdefault(cells[zone], Spread(zone, cells[zone]))

    for key, card in placing.cards.items():
        spread(key, card.group).cards.append(key)
    for key in placing.undealt:
        spread(key, FRIENDS).friends.append(key)
    return sorted(found.values(), key=lambda each: (len(each.cells), sorted(each.cells)))


@functools.lru_cache(maxsize=256)
def _cells(
    board: Board, rooms: tuple[tuple[str, str], ...], key: str, zone: Zone
) -> frozenset[int]:
    areas = dict(AREAS)
    for letter, name in rooms:
        areas[name] = areas.get(name, "") + letter
    chosen = (
        set() if zone.areas or zone.cells else set(board.marked(areas["house"] + areas["yard"]))
    )
    for area in zone.areas:
        if area not in areas:
            raise ValueError(f"zones.{key}.areas: no area '{area}'. {suggestion(area, areas)}")
        chosen.update(board.marked(areas[area]))
    for x, y in zone.cells:
        if x >= board.width or y >= board.height:
            size = f"{board.width} × {board.height}"
            raise ValueError(f"zones.{key}.cells: [{x}, {y}] is off the {size} board")
        if board.marks[y * board.width + x] in (START, SOLID):
            raise ValueError(f"zones.{key}.cells: [{x}, {y}] is a start or solid cell")
        chosen.add(y * board.width + x)
    return frozenset(cell for cell in chosen if board.from_start[cell] >= zone.min_distance)


def check_zones(placing: Placing) -> None:
    """Refuse a zone for nothing, and one that could run out of cells however the cards fall."""
    known = [ALL, *GROUPS, FRIENDS, *placing.cards, *placing.characters]
    has_traps = any(card.group == "traps" for card in placing.cards.values())
    if known.count("traps") > 1 and not has_traps:  # the id is free for a card of another kind
        known.remove("traps")
    for key in placing.zones:
        if key not in known:
            hint = suggestion(key, known)
            raise ValueError(f"zones.{key}: no such card, character or group. {hint}")
        if known.count(key) > 1:
            raise ValueError(f"zones.{key}: two things have this id; rename one")
    laid: list[tuple[frozenset[int], int]] = []
    for spread in spreads(placing):
        size = sum(placing.deck.get(card, 0) for card in spread.cards)
        size += min(len(spread.friends), placing.hidden_friends)
        shared = spread.cells & frozenset().union(*(cells for cells, _ in laid))
        taken = min(len(shared), sum(min(count, len(cells & shared)) for cells, count in laid))
        if size > len(spread.cells) - taken:
            others = f", of which other zones' cards may take {taken}" if taken else ""
            raise ValueError(
                f"zones.{spread.zone}: too small for its {plural(size, 'card')}, having "
                f"{plural(len(spread.cells), 'cell')}{others}. Widen it"
            )
        laid.append((spread.cells, size))
