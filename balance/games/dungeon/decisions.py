"""What the player decides, in the order asked. Each is asked even if only one answer is legal.

"A paladin" is any class with that ability, and at least one use of it; and so for the others.

- `keep_die`: a paladin only, before the roll, on each turn but a level's first while a use is
  left. SPEED, ATTACK or DEFENCE (0 to 2) keeps `state.given[skill]`; NO_DIE (-1) keeps none.
- `reroll`: after each roll, until the answer is 0 or no use is left: a wizard, or a barbarian at
  health 1. 1 rolls all the dice again.
- `assign`: every turn. An index, 0 to 5, into `ASSIGNMENTS`, the orders of (0, 1, 2) in sorted
  order: skill `s` gets `state.dice[ASSIGNMENTS[choice][s]]`. All six are legal, except that a skill
  on which a die was kept must get a die showing that number.
- `aim`: a ranger only, after `assign`, while a use is left. 1 moves the speed die to range.
- `act`: again and again, until the hero stops or the last monster dies. A cell. A monster's cell
  strikes that monster once. A free cell walks there by the cheapest way, which may be one step or
  many. The hero's own cell stops, and is always legal.
- `reward`: after each level but the last. SPEED, ATTACK, DEFENCE or RANGE (0 to 3), legal if that
  would raise the skill; or HEAL (4), always legal.
"""

from balance.core.decision import Decision, RareDecision
from balance.games.dungeon.board import FAR, MOST_CELLS
from balance.games.dungeon.features import OF_AN_ACT, OF_AN_ASSIGNMENT
from balance.games.dungeon.helpers import Seen
from balance.games.dungeon.hero import ASSIGNMENTS, can_strike, dice_of, monster_at, raised
from balance.games.dungeon.rules import ATTACK, DICE, HEAL, NO_DIE, RANGE, REWARDS, SPEED
from balance.games.dungeon.ways import walk_cost
from balance.native.primitives import bit, inline


@inline
def can_assign(view: Seen, assignment: int) -> bool:
    """Whether an assignment is legal: only a paladin's kept die rules any out."""
    if not 0 <= assignment < len(ASSIGNMENTS):
        raise IndexError("an assignment is a number from 0 to 5")
    dice, kept = view.state.dice, view.state.kept
    return kept == NO_DIE or dice[ASSIGNMENTS[assignment][kept]] == dice[kept]


@inline
def can_act(view: Seen, cell: int) -> bool:
    """Whether the hero can stop on, walk to or strike at a cell now."""
    level, position = view.rules.levels[view.state.level], view.state.position
    points = view.state.points
    if cell == position.hero:
        return True
    if position.occupied & bit(cell):
        monster = monster_at(position, cell)
        return can_strike(level, position, monster, points[ATTACK], points[RANGE])
    return walk_cost(level.board, position.hero, cell, points[SPEED], position.occupied) != FAR


@inline
def can_take(view: Seen, reward: int) -> bool:
    """Whether a reward is on offer."""
    skills = view.state.skills
    return reward == HEAL or raised(view.rules, reward, skills[reward]) > skills[reward]


@inline
def _gets_highest(view: Seen, assignment: int) -> int:
    """The skill that is given the highest die, or NO_DIE if two dice are as high."""
    dice, highest, best = view.state.dice, 0, NO_DIE
    for skill, die in enumerate(dice_of(assignment)):
        if dice[die] >= highest:
            best = skill if dice[die] > highest else NO_DIE
            highest = dice[die]
    return best


@inline
def _map_in_play(view: Seen) -> int:
    return view.rules.levels[view.state.level].map


KEEP_DIE = RareDecision(
    "keep_die",
    "A paladin, before the roll: the skill whose die stays from the last turn, or NO_DIE.",
    range(NO_DIE, DICE),
    is_asked=lambda settings: settings.ability == "paladin",
    labels=["none", *REWARDS[:DICE]],
)
REROLL = RareDecision(
    "reroll",
    "A wizard, or a barbarian at health 1: True to roll the dice again.",
    is_asked=lambda settings: settings.ability in ("wizard", "barbarian"),
    labels=["keep the roll", "roll again"],
)
ASSIGN = Decision(
    "assign",
    "Which die goes to which skill: assignment(speed_die, attack_die).",
    len(ASSIGNMENTS),
    can_assign,
    features=OF_AN_ASSIGNMENT,
    labels=[f"highest die to {skill}" for skill in REWARDS[:DICE]],
    label_of=_gets_highest,
)
AIM = RareDecision(
    "aim",
    "A ranger, once the dice are given: True to move the speed die to range.",
    is_asked=lambda settings: settings.ability == "ranger",
    labels=["leave the die", "move it to range"],
)
ACT = Decision(
    "act",
    "A cell: a monster's to strike it, a free one to walk there, the hero's own to stop.",
    MOST_CELLS,
    can_act,
    features=OF_AN_ACT,
    board=_map_in_play,
)
REWARD = Decision(
    "reward",
    "Between levels: SPEED, ATTACK, DEFENCE, RANGE or HEAL.",
    len(REWARDS),
    can_take,
    labels=REWARDS,
)
DECISIONS = (KEEP_DIE, REROLL, ASSIGN, AIM, ACT, REWARD)
