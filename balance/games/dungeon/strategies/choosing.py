"""Choosing the best of all the ways to play a turn, for a strategy that can say what each is worth.

Its `cache` needs a `turns`, and its `memory` a `plan`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from balance.games.dungeon.board import FAR
from balance.games.dungeon.decisions import can_assign
from balance.games.dungeon.helpers import Seen, this_level, total
from balance.games.dungeon.hero import ASSIGNMENTS
from balance.games.dungeon.rules import ATTACK, DEFENCE, RANGE, SPEED, Level
from balance.games.dungeon.solver.turns import NO_STAGE, Stage, Turns, find_turns
from balance.games.dungeon.strategies import plans
from balance.games.dungeon.ways import can_hit, walk_cost
from balance.native.primitives import bit, bits, copy, inline
from balance.native.records import Record, row
from balance.native.rows import Row

WORST = -1e300


class Totals(Record):
    """The points that one assignment of the dice gives."""

    speed: int
    attack: int
    defence: int
    assignment: int


class Hand(Record):
    """The assignments on offer, those with the most defence first."""

    count: int
    range: int
    aim: bool
    """Whether a ranger's speed die has gone into `range`."""
    totals: Row[Totals] = row(Totals, len(ASSIGNMENTS))


class Choice(Record):
    """The best way found so far of playing the turn."""

    worth: float
    cell: int
    assignment: int


class Chooser(NamedTuple):
    choose: Callable[[Any, Hand, Choice], None]
    """Plans a hand's best turn, if that beats the choice so far."""
    choose_from_roll: Callable[[Any, Hand, Choice], None]
    """Fills a new hand and a new choice from the dice now showing, and plans that turn."""
    act: Callable[[Any], int]
    """The decision: follows the plan, or makes another if the turn has strayed from it."""


def chooser(weigh: Callable[[Any, Stage, int, int, Choice], bool]) -> Chooser:
    """The functions of a strategy that weighs turns in this way.

    `weigh(view, stage, cells, defence, best)` considers ending in a stage on each of some cells. If
    one beats `best.worth` it sets that and `best.cell`, and returns True. More defence must never
    make a turn worth less.
    """

    def choose(view: Any, hand: Hand, best: Choice) -> None:
        level, turns, speed, attack = this_level(view), view.cache.turns, 0, 0
        for totals in hand.totals[: hand.count]:
            speed, attack = max(speed, totals.speed), max(attack, totals.attack)
        find_turns(level, view.state.position, speed, attack, hand.range, turns)
        chosen = NO_STAGE
        for at in range(turns.count - 1, -1, -1):
            stage, weighed = turns.stages[at], 0
            for totals in hand.totals[: hand.count]:
                cells = stage.reach[totals.speed] & ~weighed
                if cells and totals.attack >= stage.spent:
                    weighed |= cells
                    if weigh(view, stage, cells, totals.defence, best):
                        chosen, speed, best.assignment = at, totals.speed, totals.assignment
        if chosen != NO_STAGE:
            plans.begin(view, view.memory.plan, hand.aim)
            _trace(level, turns, chosen, best.cell, speed, hand.range, view.memory.plan)

    def choose_from_roll(view: Any, hand: Hand, best: Choice) -> None:
        best.worth = WORST
        _hold_roll(view, hand)
        choose(view, hand, best)

    def act(view: Any) -> int:
        if not plans.holds(view, view.memory.plan):
            hand, best = Hand(), Choice()
            best.worth = WORST
            _hold_points(view, hand)
            choose(view, hand, best)
        return plans.next_act(view, view.memory.plan)

    return Chooser(choose, choose_from_roll, act)


@inline
def _hold_roll(view: Seen, hand: Hand) -> None:
    """Fill a new hand with the legal assignments of the dice now showing."""
    hand.range = view.state.skills[RANGE]
    for assignment in range(len(ASSIGNMENTS)):
        if can_assign(view, assignment):
            at, defence = hand.count, total(view, assignment, DEFENCE)
            while at and hand.totals[at - 1].defence < defence:
                copy(hand.totals[at], hand.totals[at - 1])
                at -= 1
            totals = hand.totals[at]
            totals.speed = total(view, assignment, SPEED)
            totals.attack = total(view, assignment, ATTACK)
            totals.defence, totals.assignment = defence, assignment
            hand.count += 1


@inline
def _hold_points(view: Seen, hand: Hand) -> None:
    """Fill a hand with the points that are left, part of the way through a turn."""
    totals, points = hand.totals[0], view.state.points
    hand.count, hand.range, hand.aim = 1, points[RANGE], view.state.aiming
    totals.speed, totals.attack, totals.defence = points[SPEED], points[ATTACK], points[DEFENCE]


def _trace(
    level: Level, turns: Turns, at: int, cell: int, speed: int, range_: int, plan: plans.Plan
) -> None:
    """Plan the walks and strikes that end on a cell in stage `at`, finding the last ones first."""
    while at:
        at, cell, speed = _step_back(level, turns, at, cell, speed, range_, plan)
    if not turns.stages[0].entries[0] & bit(cell):
        plans.add(plan, cell)
    for done in range((plan.end - plan.next) // 2):
        early, late = plan.next + done, plan.end - 1 - done
        plan.acts[early], plan.acts[late] = plan.acts[late], plan.acts[early]


@inline
def _step_back(
    level: Level, turns: Turns, at: int, cell: int, speed: int, range_: int, plan: plans.Plan
) -> tuple[int, int, int]:
    """Add the last walk and strike; return the stage, cell and speed points used before them."""
    stage, board = turns.stages[at], level.board
    for origin in bits(stage.entries[speed]):
        cost = walk_cost(board, origin, cell, speed, stage.position.occupied)
        for monster in range(level.count):
            if cost != FAR and stage.before[monster] != NO_STAGE:
                before = turns.stages[stage.before[monster]]
                target, figures = before.position.cells[monster], before.position.occupied
                there = before.reach[speed - cost] & bit(origin)
                if there and can_hit(board, origin, target, range_, figures):
                    if origin != cell:
                        plans.add(plan, cell)
                    plans.add(plan, target)
                    return stage.before[monster], origin, speed - cost
    raise AssertionError("a stage was listed that cannot be reached")
