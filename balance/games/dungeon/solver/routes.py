"""Which heroes to solve each level for. A *route* lists them: `{level number: [skills]}`."""

from collections.abc import Iterator, Sequence

from balance.games.dungeon.hero import raised
from balance.games.dungeon.solver.graph import arrangements
from balance.games.dungeon.solver.levels import Skills
from balance.games.dungeon.state import ATTACK, DEFENCE, HEAL, RANGE, SKILLS, SPEED, Rules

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
_AFFORDABLE = 25_000_000
"""In `arrangements`, summed over a route: some twenty seconds of one core."""


def after(rules: Rules, skills: Skills, reward: int) -> Skills:
    if reward == HEAL:
        return skills
    return (*skills[:reward], raised(rules, reward, skills[reward]), *skills[reward + 1 :])


def on_offer(rules: Rules, skills: Skills) -> list[int]:
    return [*(each for each in range(SKILLS) if after(rules, skills, each) != skills), HEAL]


def widening(rules: Rules) -> Iterator[Route]:
    """Every hero there can be on the first level; then on the first two; and so on."""
    route: Route = {}
    heroes = {tuple(rules.skills)}
    for number in range(rules.first_level, rules.last_level + 1):
        route = route | {number: sorted(heroes)}
        yield route
        heroes = {after(rules, each, reward) for each in heroes for reward in on_offer(rules, each)}


def whole(rules: Rules) -> Route | None:
    """The route with every hero there can be, if the campaign is small enough to allow it."""
    cost = 0
    for route in widening(rules):
        number = max(route)
        cost += len(route[number]) * arrangements(rules.levels[number])
        if len(route) > 1 and cost > _AFFORDABLE:
            return None
    return route


def following(rules: Rules, order: Sequence[int], heals: int) -> Route:
    """The heroes who take upgrades in this order, with up to `heals` heals put in."""
    levels = range(rules.first_level, rules.last_level + 1)
    line = _line(rules, order, len(levels))
    return {
        number: sorted({*line[max(at - heals, 0) : at + 1]}) for at, number in enumerate(levels)
    }


def _line(rules: Rules, order: Sequence[int], length: int) -> list[Skills]:
    """The hero after 0, 1, 2... upgrades. When the order runs out, the lowest skill is raised."""
    line, waiting = [tuple(rules.skills)], iter(order)
    while len(line) < length:
        hero = line[-1]
        offered = on_offer(rules, hero)
        rest = [skill for skill in _AFTERWARDS if skill in offered]
        lowest = min(rest, key=hero.__getitem__, default=HEAL)
        line.append(after(rules, hero, next((each for each in waiting if each in offered), lowest)))
    return line
