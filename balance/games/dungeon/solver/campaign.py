"""Solving a route from its last level back to its first, in exact fractions between levels."""

import math
from collections.abc import Container
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from balance.errors import InputError
from balance.games.dungeon.hero import healed
from balance.games.dungeon.rules import HEAL, Rules
from balance.games.dungeon.solver import routes
from balance.games.dungeon.solver.graph import arrangements
from balance.games.dungeon.solver.levels import TRIALS, Bound, Skills, Solved, Task
from balance.games.dungeon.solver.limits import MOST_TABLE_BYTES
from balance.games.dungeon.solver.scheduler import Scheduler
from balance.games.dungeon.solver.values import SURE

FINE_LOWER, FINE_UPPER = Bound(toll=1), Bound(grid=1)
LOWER, UPPER = Bound(toll=256, slack=1024), Bound(grid=1024)
HASTY = LOWER._replace(most_wounded=1)
"""A hero who finishes one monster before starting on another meets a tenth of the positions."""
HEALS, _HEALS_IN_A_HARD_GAME = 3, 5
"""The most that a plan allows for."""
_DOUBTFUL = 30_000_000
"""In `arrangements`: a level with fewer is seldom too large."""
_GOOD_ENOUGH = Fraction(9, 10)
"""If the usual order of upgrades wins less often than this, others are tried as well."""


@dataclass(frozen=True)
class Campaign:
    rules: Rules
    chances: dict[tuple[int, Skills], list[Fraction]] = field(default_factory=dict)
    """For a level and a hero, by health on entering: the bound on reaching the route's end."""
    solved: dict[tuple[int, Skills], Solved] = field(default_factory=dict)

    @property
    def chance(self) -> Fraction:
        rules = self.rules
        return self.chances[rules.first_level, tuple(rules.skills)][rules.health]

    def best_reward(self, number: int, skills: Skills, health: int) -> tuple[Fraction, int]:
        """After level `number`: the best chance among rewards on the route, and its reward."""
        choices = []
        for reward in routes.on_offer(self.rules, skills):
            if chances := self.chances.get((number + 1, routes.after(self.rules, skills, reward))):
                entry = healed(self.rules, health) if reward == HEAL else health
                choices.append((chances[entry], reward))
        return max(choices, key=lambda choice: choice[0])

    def main_rewards(self) -> list[int]:
        """The rewards of a hero who leaves every level at full health."""
        return [self.best_reward(*hero, self.rules.max_health)[1] for hero in self.main_line()[:-1]]

    def main_line(self) -> list[tuple[int, Skills]]:
        """Each level, with the skills that such a hero has there."""
        rules = self.rules
        line = [(rules.first_level, tuple(rules.skills))]
        for number in range(rules.first_level, rules.last_level):
            _, reward = self.best_reward(*line[-1], rules.max_health)
            line.append((number + 1, routes.after(rules, line[-1][1], reward)))
        return line

    def sample_turns(self) -> np.ndarray:
        """The lengths of some games played as a lower bound prescribes.

        A hero who dies goes on with health 1, since it is the games won whose length matters.
        """
        rules, turns = self.rules, np.zeros(TRIALS, np.int64)
        groups = {(tuple(rules.skills), rules.health): list(range(TRIALS))}
        for number in range(rules.first_level, rules.last_level + 1):
            earlier, groups = groups, {}
            for (skills, health), games in earlier.items():
                solved = self.solved[number, skills]
                turns[games] += solved.turns[health, games]
                if number == rules.last_level:
                    continue
                exits = np.maximum(solved.exits[health, games], 1)
                for left in set(exits.tolist()):
                    _, reward = self.best_reward(number, skills, left)
                    entry = healed(rules, left) if reward == HEAL else left
                    group = groups.setdefault((routes.after(rules, skills, reward), entry), [])
                    group += np.compress(exits == left, games).tolist()
        return turns


def healths(rules: Rules) -> range:
    return range(1, max(rules.health, rules.max_health) + 1)


def solve_route(
    scheduler: Scheduler,
    route: routes.Route,
    bound: Bound,
    *,
    tables: bool = False,
    waived: Container[int] = (),
) -> Campaign:
    """Bound the chance of clearing a route's levels, for a player who keeps to its heroes.

    For an upper bound, some levels may be `waived`: counted as cleared without a wound.
    """
    campaign = Campaign(scheduler.rules)
    scheduler.expect(route)
    for number in sorted(route, reverse=True):
        worths = {
            skills: _worths(campaign, number, skills, number + 1 in route)
            for skills in route[number]
        }
        if number in waived:
            for skills, worth in worths.items():
                campaign.chances[number, skills] = [Fraction(0), *worth]
            continue
        tasks = [Task(number, each, _prizes(worths[each], bound), bound) for each in worths]
        for skills, solved in zip(worths, scheduler.do(tasks, tables), strict=True):
            scale = worths[skills][-1] / SURE
            campaign.chances[number, skills] = [scale * value for value in solved.entry.tolist()]
            campaign.solved[number, skills] = solved
        if sum(each.table_bytes for each in campaign.solved.values()) > MOST_TABLE_BYTES:
            raise InputError(
                f"levels {number} to {max(route)} are too large to solve together: their tables "
                f"need over {MOST_TABLE_BYTES / 1e9:g} GB. Play fewer with first_level and "
                "last_level, or simulate with the strategy expert"
            )
    return campaign


def _worths(campaign: Campaign, number: int, skills: Skills, goes_on: bool) -> list[Fraction]:
    """What clearing a level is worth, for each health from 1."""
    return [
        campaign.best_reward(number, skills, health)[0] if goes_on else Fraction(1)
        for health in healths(campaign.rules)
    ]


def _prizes(worths: list[Fraction], bound: Bound) -> tuple[int, ...]:
    """Worths as shares of the greatest, so that small chances keep their precision.

    If all are 0 the level is solved for its own sake, and a doomed hero still plays it well.
    """
    shares = [SURE * (worth / worths[-1] if worths[-1] else Fraction(1)) for worth in worths]
    if bound.upper:
        return 0, *(math.ceil(share / bound.grid) * bound.grid for share in shares)
    return 0, *map(math.floor, shares)


def try_the_largest(scheduler: Scheduler) -> None:
    """Solve first, by itself, any level that may prove too large, so that a refusal comes soon."""
    rules = scheduler.rules
    for number, heroes in routes.following(rules, routes.USUAL_ORDER, heals=0).items():
        if rules.first_level < rules.last_level and arrangements(rules.levels[number]) > _DOUBTFUL:
            solve_route(scheduler, {number: heroes}, LOWER)


def best_plan(scheduler: Scheduler) -> Campaign:
    """The play of the strategy `perfect`, with its tables. Only the settings decide it."""
    rules = scheduler.rules
    try_the_largest(scheduler)
    if route := routes.whole(rules):
        return solve_route(scheduler, route, FINE_LOWER, tables=True)
    usual = routes.following(rules, routes.USUAL_ORDER, HEALS)
    plan = solve_route(scheduler, usual, LOWER, tables=True)
    if plan.chance >= _GOOD_ENOUGH:
        return plan
    orders = (routes.USUAL_ORDER, *routes.OTHER_ORDERS)
    rivals = [routes.following(rules, order, _HEALS_IN_A_HARD_GAME) for order in orders]
    route = max(rivals, key=lambda rival: solve_route(scheduler, rival, HASTY).chance)
    other = solve_route(scheduler, route, LOWER, tables=True)
    return other if other.chance > plan.chance else plan
