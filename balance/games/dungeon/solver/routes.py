"""Which heroes to solve each level for. A *route* lists them: `{level number: [skills]}`."""

from collections.abc import Iterator, Sequence

from balance.games.dungeon.hero import raised
from balance.games.dungeon.needs import NO_NEED, needed_upgrade
from balance.games.dungeon.rules import ATTACK, DEFENCE, HEAL, RANGE, SKILLS, SPEED, Rules
from balance.games.dungeon.solver.graph import arrangements
from balance.games.dungeon.solver.levels import Skills

Route = dict[int, list[Skills]]

_S, _A, _D, _R = SPEED, ATTACK, DEFENCE, RANGE
USUAL_ORDER = (_D, _D, _D, _A, _D, _D, _A, _S, _R, _A, _S)
"""The best order of upgrades known for the published game."""
OTHER_ORDERS = (
    (_A, _A, _D, _D, _A, _D, _D, _D, _A, _S, _R),
    (_D, _A, _D, _A, _D, _D, _D, _R, _A, _A, _S),
    (_D, _R, _D, _A, _D, _S, _D, _A, _D, _R, _A),
    (_S, _D, _R, _D, _S, _A, _D, _R, _D, _A, _D),
)
"""For settings that the usual order does not suit: tough monsters, and those that keep away."""
_AFTERWARDS = (_A, _D, _S, _R)
_MOST_HEROES = 2000
_LIKE_COST = 3
_AFFORDABLE = 25_000_000
"""In `arrangements`, summed over a route: some twenty seconds of one core."""


def after(rules: Rules, skills: Skills, reward: int) -> Skills:
    if reward == HEAL:
        return skills
    return (*skills[:reward], raised(rules, reward, skills[reward]), *skills[reward + 1 :])


def on_offer(rules: Rules, skills: Skills) -> list[int]:
    return [*(each for each in range(SKILLS) if after(rules, skills, each) != skills), HEAL]


def everyone(rules: Rules) -> Route:
    """Every hero there can be, on each level up to the first that has too many."""
    route: Route = {}
    heroes = {tuple(rules.skills)}
    for number in range(rules.first_level, rules.last_level + 1):
        if len(heroes) > _MOST_HEROES:
            break
        route[number] = sorted(heroes)
        heroes = {after(rules, each, reward) for each in heroes for reward in on_offer(rules, each)}
    return route


def _costs(rules: Rules, route: Route) -> dict[int, int]:
    return {number: len(route[number]) * arrangements(rules.levels[number]) for number in route}


def whole(rules: Rules) -> Route | None:
    """The route with every hero there can be, if the campaign is small enough to allow it."""
    route = everyone(rules)
    affordable = len(route) == 1 or sum(_costs(rules, route).values()) <= _AFFORDABLE
    return route if affordable and rules.last_level in route else None


def widening(rules: Rules, most: float) -> Iterator[tuple[Route, frozenset[int]]]:
    """Ever more levels to count, the cheapest first, each with a route of every hero to them.

    Adding a level means solving the earlier ones again, so those of like cost come together.
    A level's cost is its `arrangements` for each hero; widening stops where that passes `most`.
    """
    route = everyone(rules)
    costs, limit = _costs(rules, route), 0
    for cost in sorted(costs.values()):
        if limit < cost <= most:
            limit = _LIKE_COST * cost
            counted = frozenset(number for number in route if costs[number] <= limit)
            yield {number: route[number] for number in route if number <= max(counted)}, counted


def following(rules: Rules, order: Sequence[int], heals: int) -> Route:
    """The heroes who take upgrades in this order, with up to `heals` heals put in."""
    levels = range(rules.first_level, rules.last_level + 1)
    line = _line(rules, order, len(levels))
    return {
        number: sorted({*line[max(at - heals, 0) : at + 1]}) for at, number in enumerate(levels)
    }


def _line(rules: Rules, order: Sequence[int], length: int) -> list[Skills]:
    """The hero after 0, 1, 2... upgrades.

    An upgrade comes out of turn if it must. When the order runs out, the lowest skill is raised.
    """
    line, waiting = [tuple(rules.skills)], iter(order)
    while len(line) < length:
        hero = line[-1]
        offered = on_offer(rules, hero)
        rest = [skill for skill in _AFTERWARDS if skill in offered]
        lowest = min(rest, key=hero.__getitem__, default=HEAL)
        cleared = rules.first_level + len(line) - 1
        reward = needed_upgrade(rules, cleared, hero[SPEED], hero[ATTACK], hero[RANGE])
        if reward == NO_NEED:
            reward = next((each for each in waiting if each in offered), lowest)
        line.append(after(rules, hero, reward))
    return line
