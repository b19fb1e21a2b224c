"""How `expert` takes rewards: in a set order, but with an eye on the levels to come."""

from typing import Any

from balance.games.dungeon.decisions import Seen, can_take
from balance.games.dungeon.hero import healed, raised
from balance.games.dungeon.state import ATTACK, DEFENCE, HEAL
from balance.games.dungeon.strategies.rewards import ordered_reward


def reward(view: Any) -> int:
    rules, health = view.rules, view.state.health
    if view.params.heal_at:  # 0 asks for the order exactly as given
        if can_take(view, ATTACK) and _needs_attack(view):
            return ATTACK
        restores_a_third = 3 * (healed(rules, health) - health) >= rules.max_health
        if restores_a_third and health <= view.params.wariness * _danger(view):
            return HEAL
    return ordered_reward(view)


def _needs_attack(view: Seen) -> bool:
    """Whether some monster to come could never be struck if attack were passed over now."""
    rules, attack = view.rules, view.state.skills[ATTACK]
    for number in range(view.state.level + 1, rules.last_level + 1):
        for monster in rules.levels[number].monsters:
            if monster.defence > attack + rules.top_face:
                return True
        attack = raised(rules, ATTACK, attack)
    return False


def _danger(view: Seen) -> float:
    """Roughly the health that the next level will cost. Monsters of short range can be dodged."""
    level, top = view.rules.levels[view.state.level + 1], view.rules.top_face
    attack, defence = view.state.skills[ATTACK] + top, view.state.skills[DEFENCE] + top
    danger = 0.0
    for monster in level.monsters[: level.count]:
        turns = monster.health * monster.defence / max(attack, 1)
        reach = min(monster.range / (level.board.straight + level.board.diagonal), 1.0)
        danger += turns * reach * reach * monster.attack / defence
    return danger
