"""Fight as `greedy` does, but read the next level before choosing a reward."""

from balance.games.dungeon import ATTACK, DEFENCE, HEAL, RANGE, can_take

GOALS = ((DEFENCE, 4), (ATTACK, 2), (DEFENCE, 6), (RANGE, 3), (ATTACK, 6))


def reward(view):
    health, skills = view.state.health, view.state.skills
    coming = view.rules.levels[view.state.level + 1].monsters[0]
    outranged = coming.range > skills[RANGE] + 1
    if health <= (2 if outranged else 1):
        return HEAL
    for skill, goal in GOALS:
        if skills[skill] < goal and can_take(view, skill):
            return skill
    return HEAL
