"""`solve`: spends the time allowed on ever tighter bounds."""

import contextlib
import math
from fractions import Fraction

import numpy as np

from balance.core.solution import Solution
from balance.errors import InputError
from balance.games.dungeon.prepare import prepare
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.solver import routes
from balance.games.dungeon.solver.campaign import (
    FINE_LOWER,
    FINE_UPPER,
    HASTY,
    HEALS,
    LOWER,
    UPPER,
    Campaign,
    best_plan,
    healths,
    solve_route,
    try_the_largest,
)
from balance.games.dungeon.solver.findings import Findings, solution
from balance.games.dungeon.solver.levels import Task
from balance.games.dungeon.solver.limits import OutOfTime, TooLarge
from balance.games.dungeon.solver.scheduler import Scheduler
from balance.games.dungeon.solver.values import SURE

_CHEAP = 1_000_000
"""Levels that cost no more enter the upper bound before any time goes to the lower one."""


def solve(settings: DungeonSettings, seconds: float) -> Solution:
    if reason := settings.unwinnable():
        return Solution(0.0, 0.0, notes=[f"No game can be won: {reason}."])
    rules, found = prepare(settings), Findings()
    notice = f"Solving, for up to {seconds:g} seconds. Solved levels are remembered."
    with Scheduler(settings, rules, notice) as scheduler:
        scheduler.seconds = 0  # the cache may hold far more than the time would allow
        for step in _perfect_play, _upper_bound:
            with contextlib.suppress(OutOfTime):
                step(scheduler, found)
        scheduler.seconds = seconds
        with contextlib.suppress(OutOfTime):
            try_the_largest(scheduler)
            _quick_bounds(scheduler, found)
            _perfect_play(scheduler, found)
            _level_chances(scheduler, found)
            with contextlib.suppress(TooLarge):  # for some hero whom `perfect` never becomes
                _upper_bound(scheduler, found)
                _every_route(scheduler, found)
    return solution(settings, rules, found)


def _quick_bounds(scheduler: Scheduler, found: Findings) -> None:
    rules = scheduler.rules
    _upper_bound(scheduler, found, _CHEAP)
    if found.plan:
        return
    for heals in (0, HEALS):
        route = routes.following(rules, routes.USUAL_ORDER, heals)
        _adopt(scheduler, found, solve_route(scheduler, route, HASTY))


def _perfect_play(scheduler: Scheduler, found: Findings) -> None:
    if found.perfect is None:
        plan = best_plan(scheduler)
        found.perfect = plan.chance
        _adopt(scheduler, found, plan)


def _level_chances(scheduler: Scheduler, found: Findings) -> None:
    """The chance of clearing each level by itself, for the hero who meets it unhurt so far."""
    assert found.plan
    bound = FINE_LOWER if routes.whole(scheduler.rules) else LOWER
    prizes = (0, *(SURE for _ in healths(scheduler.rules)))
    tasks = [Task(*hero, prizes, bound) for hero in reversed(found.plan.main_line())]
    for task, solved in zip(tasks, scheduler.do(tasks, tables=False), strict=True):
        chances = [Fraction(value, SURE) for value in solved.entry.tolist()]
        found.clearing[task.number, task.skills] = chances


def _upper_bound(scheduler: Scheduler, found: Findings, most: float = math.inf) -> None:
    """Count ever more levels, for every hero there can be, and waive the rest."""
    levels = scheduler.settings.level_numbers()
    for route, counted in routes.widening(scheduler.rules, most):
        if counted > found.counted:
            bound = FINE_UPPER if len(counted) == len(levels) else UPPER
            best = solve_route(scheduler, route, bound, waived=route.keys() - counted)
            found.high, found.counted = min(found.high, best.chance), counted


def _every_route(scheduler: Scheduler, found: Findings) -> None:
    """With time to spare, close the gap that `perfect` leaves by keeping to one order."""
    route = routes.everyone(scheduler.rules)
    if scheduler.rules.last_level in route and not routes.whole(scheduler.rules):
        _adopt(scheduler, found, solve_route(scheduler, route, FINE_LOWER))
        _level_chances(scheduler, found)


def _adopt(scheduler: Scheduler, found: Findings, plan: Campaign) -> None:
    if found.plan is None or plan.chance >= found.low:
        if plan.chance:
            _check_turn_limit(scheduler.settings.max_turns, plan.sample_turns())
        found.plan = plan


def _check_turn_limit(limit: int, turns: np.ndarray) -> None:
    """Refuse a limit that about one game in a million would reach.

    Long games thin out geometrically, so that one runs twice as far past the usual length as the
    longest in a thousand.
    """
    usual = int(np.median(turns))
    needed = usual + 2 * (int(turns.max()) - usual)
    if limit < needed:
        raise InputError(
            f"max_turns: the solver does not model the turn limit, and {limit} would cut short "
            f"some of its games, which take about {usual} turns. Set max_turns={2 * needed} or more"
        )
