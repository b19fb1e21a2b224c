"""The settings as the kernel and the strategies read them: `view.rules`.

A *cell* is the number `y * width + x`. A set of cells is a mask, with bit `cell` set for each.
A *monster* is its position, from 0, in its level's line-up; a set of monsters is a mask too.
"""

import numpy as np

from balance.games.dungeon.board import MOST_CELLS
from balance.games.dungeon.sections import DICE as DICE
from balance.games.dungeon.sections import MOST_MONSTERS
from balance.native.records import Record, field, row, table
from balance.native.rows import Row

SPEED, ATTACK, DEFENCE, RANGE, HEAL = range(5)
"""The four skills, which index `skills` and `points`; with `HEAL`, the five rewards."""
REWARDS = ("speed", "attack", "defence", "range", "heal")
SKILLS = 4
NO_CLASS, PALADIN, BARBARIAN, RANGER, WIZARD = range(5)
NO_DIE = -1
NO_MONSTER = -1
NO_CELL = -1
NO_LINE = -1
MOST_POINTS = 127
"""More than any skill and die together."""
ROOM = MOST_CELLS + 1
"""The length of a table's rows: odd, or the rows would crowd each other out of the CPU's cache."""


class Board(Record):
    """One map, with what can be worked out before there is anybody on it."""

    width: int
    height: int
    start: int
    floor: int
    """The cells that are not walls."""
    has_left: int
    has_right: int
    """The cells with a neighbour on that side."""
    straight: int
    diagonal: int
    """What a step costs."""
    squeeze: bool
    """Whether a diagonal step may pass between two obstacles."""
    ranges: Row[Row[int]] = table(np.int16, ROOM)
    """`[a][b]`: the cheapest walk round the walls, or `FAR`."""
    within: Row[Row[int]] = table(int, MOST_POINTS)
    """`[a][points]`: the cells at that range or less, `a` among them."""
    nooks: Row[int] = table(int)
    """`[points]`: the cells that have no other within that range."""
    touching: Row[int] = table(int)
    """`[a]`: the cells that share a corner with `a`, so that nothing can hide them from it."""
    between: Row[Row[int]] = table(int, ROOM)
    """`[a][b]`: the cells on which a figure might lengthen the walk, `b` among them."""
    walks: Row[Row[Row[int]]] = table(np.int16, ROOM, ROOM)
    """`[hero][a][b]`: a monster's cheapest walk round the walls and the hero, or `FAR`."""
    sight_lines: Row[Row[Row[int]]] = table(int, ROOM, ROOM)
    """`[line][a][b]`: where a figure would block a line that no wall does; NO_LINE ends them."""


class Monster(Record):
    """One monster of a level, with that level's own figures applied."""

    kind: int
    """Its position among the kinds in play."""
    health: int
    speed: int
    attack: int
    defence: int
    range: int
    posts: Row[Row[Row[int]]] = table(np.int8, ROOM, ROOM)
    """`[hero][its cell]`: the cells it might attack from and can walk to, best first; NO_CELL."""
    usual: Row[Row[int]] = table(np.int8, ROOM)
    """`[hero][its cell]`: where it would go if it were the only monster."""
    unless: Row[Row[int]] = table(int, ROOM)
    """`[hero][its cell]`: the cells on which another monster might make it go elsewhere."""


class Position(Record):
    """Where everybody stands, and how hurt the monsters are. Copy one to look ahead."""

    occupied: int
    """The cells of the living monsters."""
    cells: Row[int] = row(np.int8, MOST_MONSTERS)
    """Each monster's cell. A dead one keeps the cell on which it died."""
    health: Row[int] = row(np.int8, MOST_MONSTERS)
    """Each monster's health; 0 if it is dead or the level has fewer."""
    alive: int = field(np.int32)
    """The living monsters."""
    hero: int = field(np.int32)
    """The hero's cell."""


class Level(Record):
    """All that the rules of movement and combat need to know, beside a `Position`."""

    number: int
    key: int
    """A hash of its map, its monsters' figures and the rules by which they move and see."""
    map: int
    """Its position among the maps in play."""
    count: int
    alike: bool
    """Whether all its monsters have the same figures."""
    close_in: bool
    back_away: bool
    board: Board
    opening: Position
    monsters: Row[Monster] = row(Monster, MOST_MONSTERS)


class Rules(Record):
    first_level: int
    last_level: int
    hero_class: int
    """Whose ability the hero has: PALADIN, BARBARIAN, RANGER or WIZARD; NO_CLASS with no uses."""
    uses: int
    """Of that ability: on each level or, for a barbarian, in each turn."""
    health: int
    """At the start of the game, as are `skills`. The class's figures have been added."""
    max_health: int
    skills: Row[int] = row(int, SKILLS)
    skill_cap: int
    gains: Row[int] = row(int, len(REWARDS))
    """What each reward adds, short of `skill_cap` and `max_health`."""
    faces: Row[int] = table(int)
    """The number on each side of a die."""
    top_face: int
    dice_count: int
    """How many are rolled."""
    fair_roll: int
    """The average sum of the three that are kept, rounded up."""
    levels: Row[Level] = table(Level)
    """By number. Entry 0, and any before `first_level`, is blank."""
