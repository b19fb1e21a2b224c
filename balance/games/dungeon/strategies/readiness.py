"""How `expert` takes rewards: in a set order, but with an eye on the levels to come."""

from typing import Any

from balance.games.dungeon.helpers import Seen
from balance.games.dungeon.hero import healed
from balance.games.dungeon.needs import NO_NEED
from balance.games.dungeon.rules import ATTACK, DEFENCE, HEAL
from balance.games.dungeon.strategies.rewards import ordered_reward, pressing_need


def reward(view: Any) -> int:
    rules, health = view.rules, view.state.health
    if view.params.heal_at and pressing_need(view) == NO_NEED:
        restores_a_third = 3 * (healed(rules, health) - health) >= rules.max_health
        if restores_a_third and health <= view.params.wariness * _danger(view):
            return HEAL
    return ordered_reward(view)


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
