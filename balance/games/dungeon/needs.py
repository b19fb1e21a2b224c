"""The upgrades without which a hero could never strike some monster, however the dice fell."""

from balance.games.dungeon.board import MOST_CELLS
from balance.games.dungeon.hero import raised
from balance.games.dungeon.rules import ATTACK, RANGE, SPEED, Level, Rules
from balance.games.dungeon.ways import hitting_cells, reach
from balance.native.primitives import bit, bits, inline, lowest_bit, seldom
from balance.native.records import Record, row
from balance.native.rows import Row

NO_NEED = -1


class Chase(Record):
    """A search of the places in which the hero and one monster can stand as a turn begins."""

    found: Row[int] = row(int, MOST_CELLS)
    tried: Row[int] = row(int, MOST_CELLS)
    """`[the monster's cell]`: the hero's cells."""


@seldom
def needed_upgrade(rules: Rules, cleared: int, speed: int, attack: int, range_: int) -> int:
    """The skill to raise after level `cleared` if no reward can be spared, or else NO_NEED."""
    first, owed = NO_NEED, 0
    for number in range(cleared + 1, rules.last_level + 1):
        level, rewards = rules.levels[number], number - cleared
        for monster in level.monsters[: level.count]:
            while monster.defence > attack + rules.top_face:
                if raised(rules, ATTACK, attack) == attack:
                    return NO_NEED  # no order of rewards gets past this level
                attack, owed = raised(rules, ATTACK, attack), owed + 1
                first = ATTACK if first == NO_NEED else first
        speeds, ranges = _fewest_to_catch(rules, level, speed, range_, rewards - owed)
        if first == NO_NEED and speeds + ranges:
            first = RANGE if ranges else SPEED
        speed, range_ = _after(rules, SPEED, speed, speeds), _after(rules, RANGE, range_, ranges)
        owed += speeds + ranges
        if owed >= rewards:
            return first
    return NO_NEED


@inline
def _after(rules: Rules, skill: int, value: int, upgrades: int) -> int:
    for _ in range(upgrades):
        value = raised(rules, skill, value)
    return value


def _fewest_to_catch(
    rules: Rules, level: Level, speed: int, range_: int, most: int
) -> tuple[int, int]:
    """The upgrades of speed and of range that bring a level within reach; none if `most` cannot."""
    if _catches_all(level, speed + rules.top_face, range_):
        return 0, 0
    fastest, farthest = _after(rules, SPEED, speed, most), _after(rules, RANGE, range_, most)
    if _catches_all(level, fastest + rules.top_face, farthest):
        for upgrades in range(1, most + 1):
            for speeds in range(upgrades + 1):
                points = _after(rules, SPEED, speed, speeds) + rules.top_face
                if _catches_all(level, points, _after(rules, RANGE, range_, upgrades - speeds)):
                    return speeds, upgrades - speeds
    return 0, 0


def _catches_all(level: Level, speed: int, range_: int) -> bool:
    for monster in range(level.count):
        if not can_catch(level, monster, speed, range_):
            return False
    return True


def can_catch(level: Level, monster: int, speed: int, range_: int) -> bool:
    """Whether, with these totals on every turn, the hero can get to strike it, were it alone."""
    chase, moves = Chase(), level.monsters[monster].usual
    start = level.opening.cells[monster]
    chase.found[start], waiting = bit(level.opening.hero), bit(start)
    while waiting:
        cell = lowest_bit(waiting)
        waiting &= ~bit(cell)
        stops = 0
        for hero in bits(chase.found[cell] & ~chase.tried[cell]):
            stops |= reach(level.board, hero, speed, bit(cell))
        chase.tried[cell] = chase.found[cell]
        if hitting_cells(level.board, stops, cell, range_, 0):
            return True
        for stop in bits(stops):
            then = moves[stop][cell]
            if not chase.found[then] & bit(stop):
                chase.found[then] |= bit(stop)
                waiting |= bit(then)
    return False
