"""Taking rewards in a set order, with healing put in when hurt, and upgrades when needed."""

from typing import Any

from balance.core.strategy import END, Param
from balance.games.dungeon.decisions import can_take
from balance.games.dungeon.hero import healed
from balance.games.dungeon.needs import NO_NEED, needed_upgrade
from balance.games.dungeon.rules import ATTACK, DEFENCE, HEAL, RANGE, REWARDS, SPEED
from balance.games.dungeon.sections import MOST_FIGURE, MOST_LEVELS
from balance.native.primitives import inline, mix, scale
from balance.native.records import Record, row
from balance.native.rows import Row

_AFTERWARDS = (ATTACK, DEFENCE, SPEED, RANGE)
_NEEDS = 4096


def reward_params(order: str, heal_at: int) -> dict[str, Param]:
    """The parameters that `ordered_reward` reads, with a strategy's own defaults."""
    return {
        "rewards": Param(
            order,
            "The order in which rewards are taken, such as defence*2/attack/heal. One not on offer "
            "is skipped; when the list runs out, the lowest skill is raised. An upgrade without "
            "which some monster could never be struck is taken out of turn.",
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


class Need(Record):
    question: int
    upgrade: int


class Needs(Record):
    """What `needed_upgrade` has answered. A strategy keeps one in its cache, as `needs`."""

    known: Row[Need] = row(Need, _NEEDS)


@inline
def pressing_need(view: Any) -> int:
    """The upgrade that cannot wait, or NO_NEED. `heal_at=0` asks for the order exactly as given."""
    if not view.params.heal_at:
        return NO_NEED
    level, skills = view.state.level, view.state.skills
    question = ((level << 8 | skills[SPEED]) << 8 | skills[ATTACK]) << 8 | skills[RANGE]
    need = view.cache.needs.known[scale(mix(question, 0), _NEEDS)]
    if need.question != question:
        upgrade = needed_upgrade(view.rules, level, skills[SPEED], skills[ATTACK], skills[RANGE])
        need.question, need.upgrade = question, upgrade
    return need.upgrade


def ordered_reward(view: Any) -> int:
    """The decision `reward`, for a strategy with `reward_params`, a `Progress` and `Needs`."""
    health, upgrade = view.state.health, pressing_need(view)
    if upgrade != NO_NEED:
        return upgrade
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
