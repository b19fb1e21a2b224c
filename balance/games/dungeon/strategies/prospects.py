"""How `expert` looks ahead: the average, over every roll, of the best that the next turn offers."""

import math
from collections.abc import Callable
from typing import Any

from balance.games.dungeon.board import FAR
from balance.games.dungeon.helpers import this_level
from balance.games.dungeon.monsters import damage
from balance.games.dungeon.rules import (
    ATTACK,
    DEFENCE,
    DICE,
    RANGE,
    SPEED,
    Level,
    Position,
)
from balance.games.dungeon.sections import MOST_SIDES
from balance.games.dungeon.solver.dice import best_of_roll, spread_upwards
from balance.games.dungeon.solver.turns import (
    Replies,
    Stage,
    Turns,
    find_turns,
    follow,
    placing_of,
    rank,
    reply_to,
)
from balance.games.dungeon.strategies.choosing import WORST
from balance.games.dungeon.strategies.foresight import Foresight
from balance.games.dungeon.strategies.judgement import burden, pain, unease
from balance.games.dungeon.strategies.lore import situation
from balance.games.dungeon.strategies.rewards import Needs
from balance.native.primitives import bit, bits, inline
from balance.native.records import Record, row
from balance.native.rows import Row

HALE_HERO, HALE_MONSTER = 3, 3
"""Any more health counts as this much, so that one prospect serves many positions. Two bits
of its question hold each monster's."""
_GAPS = FAR + 1
_NOWHERE = 1 << 30


class Scratch(Record):
    turns: Turns
    best: Row[float] = row(float, MOST_SIDES**DICE)
    """The best worth for each share-out of the dice."""


class Notebook(Record):
    """The strategy's `cache`."""

    turns: Turns
    foresight: Foresight
    replies: Replies
    needs: Needs
    ahead: Row[Scratch] = row(Scratch, 2)
    """For looking one turn ahead, and two."""


@inline
def prospect(view: Any, position: Position, health: int) -> float:
    """The burden that the next turn can be expected to lift, less its pain and unease."""
    outline = Position()
    _outline(this_level(view), position, 1, outline)
    return _one_turn(view, outline, min(health, HALE_HERO))


def footing(view: Any, position: Position) -> float:
    """What a second turn adds to the prospect, were nobody hurt: how the chase is going."""
    outline = Position()
    _outline(this_level(view), position, HALE_MONSTER, outline)
    return _two_turns(view, outline, HALE_HERO) - _one_turn(view, outline, HALE_HERO)


@inline
def _outline(level: Level, position: Position, least_health: int, outline: Position) -> None:
    """Copy a position, with like monsters in order of `rank` and the healths clipped."""
    outline.hero, outline.occupied, outline.alive = position.hero, position.occupied, 0
    for monster in bits(position.alive):
        at = rank(level, position, monster)
        outline.cells[at] = position.cells[monster]
        outline.health[at] = max(least_health, min(position.health[monster], HALE_MONSTER))
        outline.alive |= bit(at)


def _averager(depth: int, weigh: Callable[..., None]) -> Callable[[Any, Position, int], float]:
    """Makes a function that averages the best turn from an outline over every roll, and remembers.

    `weigh(view, stage, numbers, relief, health, best)` raises `best[speed face * faces + defence
    face]` to the worth of ending the turn in that stage.
    """

    def work_out(view: Any, outline: Position, health: int) -> float:
        level, skills, top = this_level(view), view.state.skills, view.rules.top_face
        dice = view.tables.levels[level.number].by_attack[skills[ATTACK]]
        turns, best = view.cache.ahead[depth].turns, view.cache.ahead[depth].best
        find_turns(level, outline, skills[SPEED] + top, skills[ATTACK] + top, skills[RANGE], turns)
        faces, before = len(dice.numbers), burden(view, outline)
        for share in range(dice.tiers * faces * faces):
            best[share] = WORST
        for stage in turns.stages[: turns.count]:
            tier = best[dice.tier_for[stage.spent] * faces * faces :]
            weigh(view, stage, dice.numbers, before - burden(view, stage.position), health, tier)
        spread_upwards(best, dice.tiers, faces)
        total = 0.0
        for roll in range(len(dice.weights)):
            total += dice.weights[roll] * best_of_roll(dice, roll, best)
        return total / dice.throws

    @inline
    def average(view: Any, outline: Position, health: int) -> float:
        figures = (outline.hero << 8 | health) << 8 | depth
        for monster in bits(outline.alive):
            figures |= outline.health[monster] << 32 + 2 * monster
        memo = view.tables.prospects
        topic = memo.topic(situation(view), placing_of(this_level(view), outline), figures)
        worth = memo.recall(topic, 0)
        if math.isnan(worth):
            worth = work_out(view, outline, health)
            memo.remember(topic, 0, worth)
        return worth

    return average


def _weigh_safest(
    view: Any, stage: Stage, numbers: Row[int], relief: float, health: int, best: Row[float]
) -> None:
    """With no later turn to think of, only the safest cell within each speed matters."""
    level, skills, faces = this_level(view), view.state.skills, len(numbers)
    seen, safest = 0, _NOWHERE
    for speed in range(faces):
        cells, slower = stage.reach[skills[SPEED] + numbers[speed]], safest
        for cell in bits(cells & ~seen):
            reply = reply_to(level, stage.position, cell, view.cache.replies)
            safest = min(safest, reply.threat * _GAPS + reply.gap)
        seen = cells
        if safest < slower:
            threat, gap = divmod(safest, _GAPS)
            worth = relief - unease(view, threat, gap)
            for face in range(faces):
                hurt = pain(view, health, damage(threat, skills[DEFENCE] + numbers[face]))
                best[speed * faces + face] = max(best[speed * faces + face], worth - hurt)


_one_turn = _averager(0, _weigh_safest)


def _weigh_onwards(
    view: Any, stage: Stage, numbers: Row[int], relief: float, health: int, best: Row[float]
) -> None:
    level, skills, faces = this_level(view), view.state.skills, len(numbers)
    seen, after, outline = 0, Position(), Position()
    for speed in range(faces):
        cells = stage.reach[skills[SPEED] + numbers[speed]]
        for cell in bits(cells & ~seen):
            reply = reply_to(level, stage.position, cell, view.cache.replies)
            threat = reply.threat
            follow(level, stage.position, reply, after)
            _outline(level, after, HALE_MONSTER, outline)
            worth = relief + (_one_turn(view, outline, health) if after.alive else 0.0)
            for face in range(faces):
                hurt = pain(view, health, damage(threat, skills[DEFENCE] + numbers[face]))
                best[speed * faces + face] = max(best[speed * faces + face], worth - hurt)
        seen = cells


_two_turns = _averager(1, _weigh_onwards)
