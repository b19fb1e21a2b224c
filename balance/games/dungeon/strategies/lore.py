"""What `expert` knows before a game: each level's rolls, and all that it has worked out so far.

What it has worked out is filed under the level's contents, the dice and its own parameters. So a
sweep or a search, which changes little at a time, finds most of it still there.
"""

import functools
from typing import Any

from balance.core.chance import name_key
from balance.core.memo import Memo
from balance.games.dungeon.hero import raised
from balance.games.dungeon.rules import ATTACK, SKILLS, Rules
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.solver.dice import Dice, dice_for
from balance.games.dungeon.strategies import judgement
from balance.native.primitives import inline, mix
from balance.native.records import Record, table
from balance.native.rows import Row


class LevelLore(Record):
    key: int
    """A hash of all the settings and parameters on which a turn of this level depends."""
    by_attack: Row[Dice] = table(Dice)
    """Every roll and its chance, for each attack skill."""


class Lore(Record):
    """The strategy's `tables`."""

    levels: Row[LevelLore] = table(LevelLore)
    prospects: Memo
    sequels: Memo
    plans: Memo


def make_lore(settings: DungeonSettings, rules: Rules, params: Any) -> Lore:
    levels, attacks = [LevelLore()] * rules.first_level, {rules.skills[ATTACK]}
    weights = [getattr(params, name) for name in judgement.PARAMS]
    dice = settings.dice.numbers, settings.dice.count
    for number in settings.level_numbers():
        defences = frozenset(monster.defence for monster in settings.line_up(number))
        by_attack = [Dice()] * (max(attacks) + 1)
        for attack in attacks:
            by_attack[attack] = dice_for(*dice, attack, defences)
        key = name_key(repr((rules.levels[number].key, dice, weights)))
        levels.append(LevelLore(key=key, by_attack=by_attack))
        attacks.add(raised(rules, ATTACK, max(attacks)))
    prospects, sequels, plans = _memos()
    return Lore(levels=levels, prospects=prospects, sequels=sequels, plans=plans)


@functools.cache
def _memos() -> tuple[Memo, Memo, Memo]:
    return Memo.of(megabytes=32), Memo.of(megabytes=32), Memo.of(megabytes=64)


@inline
def situation(view: Any) -> int:
    """A hash of all that stays the same while this level is played."""
    skills = 0
    for skill in range(SKILLS):
        skills = skills << 8 | view.state.skills[skill]
    return mix(view.tables.levels[view.state.level].key, skills)
