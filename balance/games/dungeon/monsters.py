"""The monsters' half of a turn, as pure functions of a level and a position."""

from balance.games.dungeon.board import FAR, MOST_CELLS
from balance.games.dungeon.rules import NO_CELL, Level, Monster, Position
from balance.games.dungeon.sections import MOST_MONSTERS
from balance.games.dungeon.ways import can_hit, in_sight
from balance.native.primitives import bit, bits, copy, count_bits, inline, lowest_bit, shift_up
from balance.native.rows import Row

_COSTS = 1024
"""More than any cost, so that several can be ranked as the digits of one number."""
_LAST = _COSTS * _COSTS * MOST_CELLS


@inline
def nearest(level: Level, position: Position, monsters: int) -> int:
    """The one of `monsters` at the least range from the hero; of equals, on the lowest cell."""
    if count_bits(monsters) == 1:
        return lowest_bit(monsters)
    ranges, best = level.board.ranges[position.hero], _LAST
    for monster in bits(monsters):
        cell = position.cells[monster]
        best = min(best, (ranges[cell] * MOST_CELLS + cell) * MOST_MONSTERS + monster)
    return best % MOST_MONSTERS


@inline
def destination(level: Level, position: Position, monster: int) -> int:
    """The cell to which a monster moves, which may be its own."""
    figures, hero, origin = level.monsters[monster], position.hero, position.cells[monster]
    others = position.occupied & ~bit(origin)
    if others and others & figures.unless[hero][origin]:
        return choose_cell(level, figures, hero, origin, others)
    return figures.usual[hero][origin]


def choose_cell(level: Level, figures: Monster, hero: int, origin: int, others: int) -> int:
    """The whole rule for where a monster goes, with `others` the cells of the other monsters."""
    board = level.board
    still_to_go = board.ranges[hero]
    if not level.close_in:
        if not level.back_away and can_hit(board, hero, origin, figures.range, others):
            return origin
        for post in figures.posts[hero][origin]:
            if post == NO_CELL:
                break
            if not others & bit(post) and in_sight(board, hero, post, others):
                if board.walks[hero][origin][post] <= figures.speed:
                    return post
                still_to_go = board.walks[hero][post]
                break
    stops = board.within[origin][figures.speed] & ~others
    return _best_stop(stops, board.walks[hero][origin], figures.speed, still_to_go)


@inline
def _best_stop(stops: int, walk: Row[int], speed: int, still_to_go: Row[int]) -> int:
    """The stop it can afford with the least still to go; then the cheapest; then the lowest."""
    best = _LAST
    for cell in bits(stops):
        left = still_to_go[cell] if walk[cell] <= speed else FAR + 1
        best = min(best, (left * _COSTS + walk[cell]) * MOST_CELLS + cell)
    return best % MOST_CELLS


@inline
def move(position: Position, monster: int, cell: int) -> None:
    position.occupied = position.occupied & ~bit(position.cells[monster]) | bit(cell)
    position.cells[monster] = cell


def move_monsters(level: Level, position: Position) -> None:
    """Move every monster, the nearest first."""
    waiting = position.alive
    while waiting:
        monster = nearest(level, position, waiting)
        waiting &= ~bit(monster)
        move(position, monster, destination(level, position, monster))


@inline
def placing_of(level: Level, position: Position) -> int:
    """A number that tells apart any two placings from which the monsters could move differently."""
    if level.alike:
        return position.occupied
    placing = 0
    for monster in bits(position.alive):
        placing |= shift_up(position.cells[monster] + 1, 8 * monster)
    return placing


@inline
def attackers(level: Level, position: Position) -> int:
    """The monsters that have the hero in range and in sight."""
    found = 0
    for monster in bits(position.alive):
        cell, range_ = position.cells[monster], level.monsters[monster].range
        if can_hit(level.board, position.hero, cell, range_, position.occupied):
            found |= bit(monster)
    return found


@inline
def summed_attack(level: Level, monsters: int) -> int:
    total = 0
    for monster in bits(monsters):
        total += level.monsters[monster].attack
    return total


@inline
def damage(attack: int, defence: int) -> int:
    """The health that a summed attack takes from a hero with this defence total."""
    return attack // defence


def threat(level: Level, position: Position, cell: int) -> int:
    """The summed attack that the hero would meet on `cell`, once the monsters have moved."""
    after = Position()
    copy(after, position)
    after.hero = cell
    move_monsters(level, after)
    return summed_attack(level, attackers(level, after))
