"""Whole turns remembered: the same roll in the same position need be thought about only once."""

import math
from collections.abc import Callable
from typing import Any

from balance.games.dungeon.rules import DICE, RANGER
from balance.games.dungeon.strategies import plans
from balance.games.dungeon.strategies.lore import situation
from balance.native.primitives import bits, inline, mix, shift_up

_MOST_ACTS = 7
"""With six bits each, these fit a float's 53 beside their count, the assignment and `aim`."""


def recalling(assign: Callable[[Any], int]) -> Callable[[Any], int]:
    """`assign`, which also plans the turn, made to look for its answer in `tables.plans` first."""

    def assign_or_recall(view: Any) -> int:
        memo, topic = view.tables.plans, _topic(view)
        answer = memo.recall(topic, 0)
        if not math.isnan(answer):
            return _unpack(view, int(answer))
        assignment, plan = assign(view), view.memory.plan
        if plan.end - plan.next <= _MOST_ACTS:
            memo.remember(topic, 0, float(_pack(plan, assignment)))
        return assignment

    return assign_or_recall


@inline
def _topic(view: Any) -> tuple[int, int]:
    state, position = view.state, view.state.position
    cells = healths = 0
    for monster in bits(position.alive):
        cells |= shift_up(position.cells[monster], 8 * monster)
        healths |= shift_up(position.health[monster], 8 * monster)
    aims = 0
    if view.rules.hero_class == RANGER and not state.ability_used:
        aims = 1 + state.spare_uses
    hero = ((position.hero << 8 | state.health) << 2 | state.kept + 1) << 7 | aims
    for die in range(DICE):
        hero = hero << 5 | state.dice[die]
    rest = mix(mix(situation(view), healths), state.idle_turns)
    return view.tables.plans.topic(rest, cells, hero)


@inline
def _pack(plan: plans.Plan, assignment: int) -> int:
    acts = 0
    for at in range(plan.end - 1, plan.next - 1, -1):
        acts = acts << 6 | plan.acts[at]
    return ((acts << 4 | plan.end - plan.next) << 1 | plan.aim) << 3 | assignment


@inline
def _unpack(view: Any, answer: int) -> int:
    plan = view.memory.plan
    plans.begin(view, plan, answer >> 3 & 1 == 1)
    for act in range(answer >> 4 & 15):
        plans.add(plan, answer >> 8 + 6 * act & 63)
    return answer & 7
