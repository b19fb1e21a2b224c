"""How `expert` judges a turn: by its wounds, and the average best outcome of the next roll.

Worth is counted in points of health, and is 0 for a cleared level with no wound taken.
"""

from typing import Any

from balance.core.primitives import bit, bits, inline, mix, scale, shift_up
from balance.core.records import Record, Row, row
from balance.games.dungeon.helpers import this_level
from balance.games.dungeon.monsters import damage
from balance.games.dungeon.sections import MOST_SIDES
from balance.games.dungeon.solver.turns import (
    Replies,
    Reply,
    Stage,
    Turns,
    find_turns,
    follow,
    placing_of,
    rank,
    reply_to,
)
from balance.games.dungeon.state import ATTACK, DEFENCE, RANGE, SKILLS, SPEED, Level, Position
from balance.games.dungeon.strategies.choosing import WORST, Choice

_PROSPECTS = 1 << 18
_PLENTY = 4
"""Looking ahead, any more health counts as this much, so that more prospects can be reused."""
_DEATH = 1000.0


class Prospect(Record):
    key: int
    worth: float


class Notebook(Record):
    """The strategy's `cache`."""

    turns: Turns
    next_turns: Turns
    replies: Replies
    prospects: Row[Prospect] = row(Prospect, _PROSPECTS)
    best: Row[float] = row(float, MOST_SIDES**3)
    """Scratch: the best worth for each share-out of the dice."""


def weigh(view: Any, stage: Stage, cells: int, defence: int, best: Choice) -> bool:
    level, params, health = this_level(view), view.params, view.state.health
    burden, after, before = _burden(view, stage.position), Position(), best.worth
    urge = params.impatience * view.state.idle_turns
    for cell in bits(cells):
        reply = reply_to(level, stage.position, cell, view.cache.replies)
        lost, standing = damage(reply.threat, defence), -burden - _unease(view, reply)
        worth = standing - _pain(view, health, lost) + urge * (stage.spent - reply.gap)
        if lost < health and stage.position.alive and worth + params.margin > best.worth:
            follow(level, stage.position, reply, after)
            prospect = _prospect(view, after, min(health - lost, _PLENTY))
            worth += min(params.foresight * (prospect - standing), params.margin)
        if worth > best.worth:
            best.worth, best.cell = worth, cell
    return best.worth > before


@inline
def _pain(view: Any, health: int, lost: int) -> float:
    """What losing some health costs: a point for each, and more as it runs out."""
    if lost >= health:
        return health + 2 * view.params.fear
    return lost + view.params.fear * lost / (health * (health - lost))


@inline
def _unease(view: Any, reply: Reply) -> float:
    """What is wrong with where the hero stands: far from a fight, or under fire."""
    fire = reply.threat / (view.state.skills[DEFENCE] + view.rules.top_face)
    return view.params.pull * reply.gap + view.params.cover * fire * fire


def _burden(view: Any, position: Position) -> float:
    """The wounds to be expected from the monsters left, each of which hurts until it is killed."""
    monsters, params, skills = this_level(view).monsters, view.params, view.state.skills
    alone = together = 0
    attack, defence = skills[ATTACK] + view.rules.top_face, skills[DEFENCE] + view.rules.top_face
    for one in bits(position.alive):
        work, harm = position.health[one] * monsters[one].defence, monsters[one].attack + 1
        work += int(params.finish * attack)
        alone += work * harm * harm
        for other in bits(position.alive & bit(one) - 1):
            its_work = position.health[other] * monsters[other].defence + int(
                params.finish * attack
            )
            its_harm = monsters[other].attack + 1
            together += min(work * its_harm * its_harm, its_work * harm * harm)
    return (params.haste * alone + params.crowd * together) / (max(attack, 1) * defence * defence)


@inline
def _prospect(view: Any, position: Position, health: int) -> float:
    """The average worth of the best turn from a position, over every roll."""
    level = this_level(view)
    hero = ((level.number << 8 | position.hero) << 4) + health
    for skill in range(SKILLS):
        hero = hero << 8 | view.state.skills[skill]
    healths = 0
    for monster in bits(position.alive):
        healths |= shift_up(position.health[monster], 8 * rank(level, position, monster))
    key = mix(mix(mix(hero, 1), placing_of(level, position)), healths)
    prospect = view.cache.prospects[scale(key, _PROSPECTS)]
    if prospect.key != key:
        prospect.key, prospect.worth = key, _look_ahead(view, position, health)
    return prospect.worth


def _look_ahead(view: Any, position: Position, health: int) -> float:
    level, dice, skills = this_level(view), view.tables, view.state.skills
    turns, best, top, faces = (
        view.cache.next_turns,
        view.cache.best,
        view.rules.top_face,
        len(dice.numbers),
    )
    tidy = Position()
    _put_in_rank(level, position, tidy)
    find_turns(level, tidy, skills[SPEED] + top, skills[ATTACK] + top, skills[RANGE], turns)
    square = faces * faces
    for share in range(faces * square):
        best[share] = WORST
    for stage in turns.stages[: turns.count]:
        tier = 0
        while skills[ATTACK] + dice.numbers[tier] < stage.spent:
            tier += 1
        _weigh_ahead(view, stage, health, best[tier * square :])
    for share in range(square, faces * square):
        best[share] = max(best[share], best[share - square])
    total = 0.0
    for roll in range(len(dice.weights)):
        worth = WORST
        for share in dice.shares[roll * dice.choices : (roll + 1) * dice.choices]:
            worth = max(worth, best[share])
        total += dice.weights[roll] * worth
    return total / dice.throws


@inline
def _weigh_ahead(view: Any, stage: Stage, health: int, best: Row[float]) -> None:
    """Raise `best[speed face * faces + defence face]`, by the safest cell within each speed."""
    level, numbers, skills = this_level(view), view.tables.numbers, view.state.skills
    burden, faces = _burden(view, stage.position), len(numbers)
    seen, threat, unease = 0, 1 << 30, 0.0
    for speed in range(faces):
        cells = stage.reach[skills[SPEED] + numbers[speed]]
        for cell in bits(cells & ~seen):
            reply = reply_to(level, stage.position, cell, view.cache.replies)
            if reply.threat < threat or (reply.threat == threat and _unease(view, reply) < unease):
                threat, unease = reply.threat, _unease(view, reply)
        seen = cells
        for face in range(faces if cells else 0):
            pain = _pain(view, health, damage(threat, skills[DEFENCE] + numbers[face]))
            best[speed * faces + face] = max(best[speed * faces + face], -burden - unease - pain)


@inline
def _put_in_rank(level: Level, position: Position, tidy: Position) -> None:
    """Renumber like monsters, so that a prospect cannot depend on which was met first."""
    tidy.hero, tidy.occupied = position.hero, position.occupied
    for monster in bits(position.alive):
        at = rank(level, position, monster)
        tidy.cells[at], tidy.health[at] = position.cells[monster], position.health[monster]
        tidy.alive |= bit(at)
