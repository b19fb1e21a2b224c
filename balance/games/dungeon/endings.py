"""How a game can end, and why one that reached the turn limit had stalled."""

from balance.games.dungeon.hero import within_reach
from balance.games.dungeon.rules import ATTACK, RANGE, SPEED, Level, Rules
from balance.games.dungeon.state import State
from balance.native.primitives import bits, seldom

ENDINGS = (
    "dungeon_cleared",
    "killed",
    "out_of_turns",
    "monster_too_tough",
    "monsters_out_of_reach",
    "standoff",
)
CLEARED, KILLED, OUT_OF_TURNS, TOO_TOUGH, OUT_OF_REACH, STANDOFF = range(len(ENDINGS))
LONG_IDLE = 20
"""After so many turns without a strike, a level has stalled."""


@seldom
def why_stalled(rules: Rules, level: Level, state: State) -> int:
    position, skills = state.position, state.skills
    for monster in bits(position.alive):
        if level.monsters[monster].defence > skills[ATTACK] + rules.top_face:
            return TOO_TOUGH
    if state.idle_turns < LONG_IDLE:
        return OUT_OF_TURNS
    if within_reach(level, position, skills[SPEED] + rules.top_face, skills[RANGE]):
        return STANDOFF
    return OUT_OF_REACH
