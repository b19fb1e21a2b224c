"""A sensible newcomer, who looks as far as the monsters' reply and no farther."""

from typing import Any

from balance.core.records import Record
from balance.core.strategy import Strategy
from balance.games.dungeon.board import can_hit
from balance.games.dungeon.decisions import can_assign
from balance.games.dungeon.helpers import reachable, this_level, total
from balance.games.dungeon.state import ATTACK, DEFENCE, NO_DIE, RANGE, SPEED
from balance.games.dungeon.strategies import plans
from balance.games.dungeon.strategies.foresight import Foresight
from balance.games.dungeon.strategies.rewards import Progress, ordered_reward, reward_params
from balance.games.dungeon.strategies.search import WORST, Choice, Means, weigh


class Memory(Record):
    plan: plans.Plan
    progress: Progress


def assign(view: Any) -> int:
    best, means = Choice(), Means()
    best.worth = WORST
    for assignment in range(6):
        if can_assign(view, assignment):
            means.assignment, means.range = assignment, view.state.skills[RANGE]
            means.cells = reachable(view, total(view, assignment, SPEED))
            means.attack = total(view, assignment, ATTACK)
            means.defence = total(view, assignment, DEFENCE)
            weigh(view, this_level(view), means, best)
    _plan(view, best, means.range)
    return best.assignment


def act(view: Any) -> int:
    if not plans.holds(view, view.memory.plan):
        best, means, points = Choice(), Means(), view.state.points
        best.worth = WORST
        means.cells, means.aim = reachable(view, points[SPEED]), view.state.aiming
        means.attack, means.defence, means.range = points[ATTACK], points[DEFENCE], points[RANGE]
        weigh(view, this_level(view), means, best)
        _plan(view, best, means.range)
    return plans.next_act(view, view.memory.plan)


def _plan(view: Any, best: Choice, range_: int) -> None:
    plan, position = view.memory.plan, view.state.position
    plans.begin(view, plan, best.aim)
    target = position.cells[best.monster] if best.strikes else position.hero
    first = can_hit(this_level(view).board, position.hero, target, range_, position.occupied)
    if best.cell != position.hero and not first:
        plans.add(plan, best.cell)
    for _ in range(best.strikes):
        plans.add(plan, target)
    if best.cell != position.hero and first:
        plans.add(plan, best.cell)


def keep_die(view: Any) -> int:
    return ATTACK if view.state.given[ATTACK] >= 5 else NO_DIE


def reroll(view: Any) -> bool:
    return sum(view.state.dice) < 8


def aim(view: Any) -> bool:
    return False


GREEDY = Strategy(
    "greedy",
    "A newcomer: takes the turn that looks best once the monsters have replied.",
    params=reward_params("", heal_at=3),
    memory=Memory,
    cache=Foresight,
    keep_die=keep_die,
    reroll=reroll,
    assign=assign,
    aim=aim,
    act=act,
    reward=ordered_reward,
)
