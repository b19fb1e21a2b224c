"""How `expert` looks ahead: the average, over every roll, of the best that the next turn offers."""

from typing import Any

from balance.core.primitives import bit, bits, inline, mix, scale, shift_up
from balance.core.records import Record, Row, row, table
from balance.games.dungeon.helpers import this_level
from balance.games.dungeon.hero import raised
from balance.games.dungeon.maps import FAR
from balance.games.dungeon.monsters import damage
from balance.games.dungeon.sections import MOST_SIDES
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.solver.dice import Dice, best_of_roll, dice_for, spread_upwards
from balance.games.dungeon.solver.turns import (
    Replies,
    Stage,
    Turns,
    find_turns,
    placing_of,
    rank,
    reply_to,
)
from balance.games.dungeon.state import (
    ATTACK,
    DEFENCE,
    DICE,
    RANGE,
    SKILLS,
    SPEED,
    Level,
    Position,
    Rules,
)
from balance.games.dungeon.strategies.choosing import WORST
from balance.games.dungeon.strategies.judgement import burden, pain, unease

_PROSPECTS = 1 << 18
_HALE_HERO, _HALE_MONSTER = 4, 3
"""Any more health counts as this much, so that one prospect serves many positions."""
_GAPS = FAR + 1
_NOWHERE = 1 << 30


class LevelRolls(Record):
    by_attack: Row[Dice] = table(Dice)


class Rolls(Record):
    """The strategy's `tables`: every roll and its chance, for each level and attack skill."""

    levels: Row[LevelRolls] = table(LevelRolls)


def list_rolls(settings: DungeonSettings, rules: Rules, params: Any) -> Rolls:
    levels, attacks = [LevelRolls()] * rules.first_level, {rules.skills[ATTACK]}
    for number in settings.level_numbers():
        defences = frozenset(monster.defence for monster in settings.line_up(number))
        by_attack = [Dice()] * (max(attacks) + 1)
        for attack in attacks:
            by_attack[attack] = dice_for(settings.dice.numbers, attack, defences)
        levels.append(LevelRolls(by_attack=by_attack))
        attacks.add(raised(rules, ATTACK, max(attacks)))
    return Rolls(levels=levels)


class Prospect(Record):
    key: int
    worth: float


class Notebook(Record):
    """The strategy's `cache`."""

    turns: Turns
    next_turns: Turns
    replies: Replies
    prospects: Row[Prospect] = row(Prospect, _PROSPECTS)
    best: Row[float] = row(float, MOST_SIDES**DICE)
    """Scratch: the best worth for each share-out of the dice."""


@inline
def prospect(view: Any, position: Position, health: int) -> float:
    """The burden that the next turn can be expected to lift, less its pain and unease."""
    level, health = this_level(view), min(health, _HALE_HERO)
    hero = (level.number << 8 | position.hero) << 8 | health
    for skill in range(SKILLS):
        hero = hero << 8 | view.state.skills[skill]
    healths = 0
    for monster in bits(position.alive):
        left = min(position.health[monster], _HALE_MONSTER)
        healths |= shift_up(left, 8 * rank(level, position, monster))
    key = mix(mix(mix(hero, 1), placing_of(level, position)), healths)
    kept = view.cache.prospects[scale(key, _PROSPECTS)]
    if kept.key != key:
        kept.key, kept.worth = key, _look_ahead(view, position, health)
    return kept.worth


def _look_ahead(view: Any, position: Position, health: int) -> float:
    level, skills, top = this_level(view), view.state.skills, view.rules.top_face
    dice = view.tables.levels[level.number].by_attack[skills[ATTACK]]
    turns, best, faces = view.cache.next_turns, view.cache.best, len(dice.numbers)
    outline = Position()
    _outline(level, position, outline)
    find_turns(level, outline, skills[SPEED] + top, skills[ATTACK] + top, skills[RANGE], turns)
    for share in range(dice.tiers * faces * faces):
        best[share] = WORST
    before = burden(view, outline)
    for stage in turns.stages[: turns.count]:
        tier = best[dice.tier_for[stage.spent] * faces * faces :]
        _weigh_stage(view, stage, dice.numbers, before - burden(view, stage.position), health, tier)
    spread_upwards(best, dice.tiers, faces)
    total = 0.0
    for roll in range(len(dice.weights)):
        total += dice.weights[roll] * best_of_roll(dice, roll, best)
    return total / dice.throws


@inline
def _outline(level: Level, position: Position, outline: Position) -> None:
    """Keep of a position only what its prospect's key says, whichever was met first."""
    outline.hero, outline.occupied = position.hero, position.occupied
    for monster in bits(position.alive):
        at = rank(level, position, monster)
        outline.cells[at] = position.cells[monster]
        outline.health[at] = min(position.health[monster], _HALE_MONSTER)
        outline.alive |= bit(at)


@inline
def _weigh_stage(
    view: Any, stage: Stage, numbers: Row[int], relief: float, health: int, best: Row[float]
) -> None:
    """Raise `best[speed face * faces + defence face]`, by the safest cell within each speed."""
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
