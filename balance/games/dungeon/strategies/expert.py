"""A practised player, who weighs every way of playing a turn and thinks of the next roll too."""

from typing import Any

from balance.core.primitives import copy
from balance.core.strategy import Param, Strategy
from balance.games.dungeon.settings import DungeonSettings
from balance.games.dungeon.solver.dice import Dice, dice_for
from balance.games.dungeon.state import RANGER, SPEED, Rules
from balance.games.dungeon.strategies import plans
from balance.games.dungeon.strategies.choosing import (
    WORST,
    Choice,
    Hand,
    chooser,
    hold_points,
    hold_roll,
)
from balance.games.dungeon.strategies.judgement import Notebook, weigh

_WORTH_AIMING = 0.3
"""The health that a ranger's ability must save to be spent on a turn."""

_choose = chooser(weigh)


def assign(view: Any) -> int:
    hand, best = Hand(), Choice()
    best.worth = WORST
    hold_roll(view, hand)
    _choose(view, hand, best)
    if view.rules.hero_class == RANGER and not view.state.ability_used:
        best.worth += _WORTH_AIMING
        aimed, speed = Hand(), view.state.skills[SPEED]
        for totals in hand.totals[: hand.count]:
            copy(aimed.totals[0], totals)
            aimed.count, aimed.aim, aimed.range = 1, True, hand.range + totals.speed - speed
            aimed.totals[0].speed = speed
            _choose(view, aimed, best)
    return best.assignment


def aim(view: Any) -> bool:
    return plans.is_current(view, view.memory.plan) and view.memory.plan.aim


def act(view: Any) -> int:
    if not plans.holds(view, view.memory.plan):
        hand, best = Hand(), Choice()
        best.worth = WORST
        hold_points(view, hand)
        _choose(view, hand, best)
    return plans.next_act(view, view.memory.plan)


def list_rolls(settings: DungeonSettings, rules: Rules, params: Any) -> Dice:
    """Every roll and its chance, with each face an attack tier of its own."""
    return dice_for(settings.dice.numbers, 0, frozenset({1}))


EXPERT = Strategy(
    "expert",
    "A practised player: weighs every way of playing a turn, and the next roll's chances too.",
    base="greedy",
    params={
        "heal_at": 3,
        "haste": Param(0.5, "", 0, 100),
        "crowd": Param(0.5, "", 0, 100),
        "finish": Param(0.3, "", 0, 100),
        "fear": Param(3.0, "", 0, 100),
        "pull": Param(0.01, "", 0, 100),
        "cover": Param(0.1, "", 0, 100),
        "impatience": Param(0.002, "", 0, 100),
        "foresight": Param(0.9, "", 0, 100),
        "margin": Param(0.6, "", 0, 100),
    },
    cache=Notebook,
    tables=Dice,
    make_tables=list_rolls,
    assign=assign,
    aim=aim,
    act=act,
)
