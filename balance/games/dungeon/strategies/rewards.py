"""Taking rewards in a set order, with healing put in when the hero is hurt."""

from typing import Any

from balance.core.strategy import END, Param
from balance.games.dungeon.decisions import can_take
from balance.games.dungeon.hero import healed
from balance.games.dungeon.rules import ATTACK, DEFENCE, HEAL, RANGE, REWARDS, SPEED
from balance.games.dungeon.sections import MOST_FIGURE, MOST_LEVELS
from balance.native.records import Record

_AFTERWARDS = (ATTACK, DEFENCE, SPEED, RANGE)


def reward_params(order: str, heal_at: int) -> dict[str, Param]:
    """The parameters that `ordered_reward` reads, with a strategy's own defaults."""
    return {
        "rewards": Param(
            order,
            "The order in which rewards are taken, such as defence*2/attack/heal. One not on offer "
            "is skipped; when the list runs out, the lowest skill is raised.",
            words=REWARDS,
            length=MOST_LEVELS,
        ),
        "heal_at": Param(
            heal_at,
            "At this health or less, heal and keep the next reward for later; with 0 the order "
            "is followed exactly.",
            0,
            MOST_FIGURE,
        ),
    }


class Progress(Record):
    """How far down `rewards` a strategy is. It keeps one in its memory, as `progress`."""

    taken: int


def ordered_reward(view: Any) -> int:
    """The decision `reward`, for a strategy with `reward_params` and a `Progress`."""
    health = view.state.health
    if health <= view.params.heal_at and healed(view.rules, health) > health:
        return HEAL
    return next_reward(view)


def next_reward(view: Any) -> int:
    """Take the next reward of the order that is on offer, whatever the hero's health."""
    order, progress = view.params.rewards, view.memory.progress
    while progress.taken < len(order) and order[progress.taken] != END:
        progress.taken += 1
        if can_take(view, order[progress.taken - 1]):
            return order[progress.taken - 1]
    skills, lowest = view.state.skills, HEAL
    for skill in _AFTERWARDS:
        if can_take(view, skill) and (lowest == HEAL or skills[skill] < skills[lowest]):
            lowest = skill
    return lowest
