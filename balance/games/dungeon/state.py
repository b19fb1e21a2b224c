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
    """The latest roll, in the order rolled. A die that a paladin kept is `dice[kept]`."""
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
    """Whether a once-a-level ability has been used on this level. Never set for a barbarian."""
    position: Position
