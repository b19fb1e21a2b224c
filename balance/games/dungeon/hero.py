"""The hero's half of a turn, and the rewards, as pure functions."""

from balance.games.dungeon.rules import DICE, HEAL, NO_MONSTER, Level, Position, Rules
from balance.games.dungeon.ways import can_hit, hitting_cells, reach
from balance.native.primitives import bit, bits, inline

ASSIGNMENTS = ((0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0))
"""`[assignment][skill]`: which of the three dice goes to SPEED, to ATTACK and to DEFENCE."""


@inline
def assignment(speed_die: int, attack_die: int) -> int:
    """The assignment that gives these two dice (0 to 2) to speed and attack."""
    if speed_die == attack_die or not (0 <= speed_die < DICE and 0 <= attack_die < DICE):
        raise ValueError("assignment takes the positions, 0 to 2, of two different dice")
    return 2 * speed_die + attack_die - (attack_die > speed_die)


@inline
def dice_of(assignment: int) -> tuple[int, int, int]:
    """`ASSIGNMENTS[assignment]`, without the jump that indexing a tuple compiles to."""
    speed_die, second = assignment >> 1, assignment & 1
    attack_die = second + (second >= speed_die)
    return speed_die, attack_die, DICE - speed_die - attack_die


@inline
def monster_at(position: Position, cell: int) -> int:
    """The living monster on a cell, or `NO_MONSTER`."""
    found = NO_MONSTER
    for monster in bits(position.alive):
        if position.cells[monster] == cell:
            found = monster
    return found


@inline
def can_strike(level: Level, position: Position, monster: int, attack: int, range_: int) -> bool:
    """Whether the hero, with these points, can strike a living monster."""
    return attack >= level.monsters[monster].defence and can_hit(
        level.board, position.hero, position.cells[monster], range_, position.occupied
    )


@inline
def strikable(level: Level, position: Position, attack: int, range_: int) -> int:
    """The monsters that the hero, with these points, can strike."""
    found = 0
    for monster in bits(position.alive):
        if can_strike(level, position, monster, attack, range_):
            found |= bit(monster)
    return found


def within_reach(level: Level, position: Position, speed: int, range_: int) -> bool:
    """Whether the hero, with these points, can walk to where a monster is in range and in sight."""
    cells = reach(level.board, position.hero, speed, position.occupied)
    for target in bits(position.occupied):
        if hitting_cells(level.board, cells, target, range_, position.occupied):
            return True
    return False


@inline
def wound(position: Position, monster: int, strikes: int) -> None:
    """Take health from a monster, no more than it has, and remove it at 0."""
    position.health[monster] -= strikes
    if position.health[monster] == 0:
        position.alive &= ~bit(monster)
        position.occupied &= ~bit(position.cells[monster])


@inline
def raised(rules: Rules, skill: int, value: int) -> int:
    """What a skill becomes if it is taken as the reward. If that is no higher, it cannot be."""
    return max(value, min(value + rules.gains[skill], rules.skill_cap))


@inline
def healed(rules: Rules, health: int) -> int:
    """What health becomes if healing is taken as the reward."""
    return max(health, min(health + rules.gains[HEAL], rules.max_health))
