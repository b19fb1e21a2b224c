"""What is on the table. Nothing is hidden; `rules` explains cells, monsters and masks."""

from balance.games.dungeon.rules import DICE, SKILLS, Position
from balance.native.records import Record, row
from balance.native.rows import Row


class State(Record):
    level: int
    """Its number, from 1."""
    turn: int
    """Within this level, from 1; 0 before its first."""
    idle_turns: int
    """Whole turns since the hero last struck, or since the level opened."""
    health: int
    """The hero's; never below 0."""
    skills: Row[int] = row(int, SKILLS)
    """The hero's, without dice: `skills[SPEED]`, `[ATTACK]`, `[DEFENCE]`, `[RANGE]`."""
    dice: Row[int] = row(int, DICE)
    """The latest roll's highest three, in the order rolled. A paladin's die is `dice[kept]`."""
    given: Row[int] = row(int, DICE)
    """The die last given to `[SPEED]`, `[ATTACK]` and `[DEFENCE]`."""
    points: Row[int] = row(int, SKILLS)
    """Each skill's total since the dice were last given, less any speed and attack spent."""
    kept: int
    """The skill on which a paladin kept a die this turn, or NO_DIE."""
    acts: int
    """Walks and strikes made this turn."""
    aiming: bool
    """Whether a ranger has moved the speed die to range this turn."""
    ability_used: bool
    """Whether the ability's uses on this level are all spent. Never set for a barbarian."""
    position: Position
    spare_uses: int
    """Uses that would be left after the next one: on this level or, for a barbarian, this turn."""
