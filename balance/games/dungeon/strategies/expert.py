"""A practised player, who weighs every way of playing a turn, and three variations on one."""

from typing import Any

from balance.core.strategy import Param, Strategy
from balance.games.dungeon.helpers import this_level
from balance.games.dungeon.monsters import damage
from balance.games.dungeon.rules import RANGER, SPEED
from balance.games.dungeon.solver.turns import Stage
from balance.games.dungeon.strategies import judgement, plans, readiness, stalls
from balance.games.dungeon.strategies.choosing import Choice, Hand, chooser
from balance.games.dungeon.strategies.foresight import replies
from balance.games.dungeon.strategies.judgement import burden, pain, unease
from balance.games.dungeon.strategies.lore import Lore, make_lore
from balance.games.dungeon.strategies.prospects import Notebook
from balance.games.dungeon.strategies.recalling import recalling
from balance.games.dungeon.strategies.sequels import FOOTING, find_sequels, sequel
from balance.games.dungeon.strategies.traps import traps_among
from balance.native.primitives import bit, bits, copy, count_bits, seldom

_WORTH_AIMING = 0.2
"""The health that a ranger's ability must save to be spent on a turn."""
_DECISIVE = 1e9
"""Clearing the level is worth this much, and dying costs it."""
_FOOTING_GAINED = 0.2


def _weigh(view: Any, stage: Stage, cells: int, defence: int, best: Choice) -> bool:
    level, params, health = this_level(view), view.params, view.state.health
    left, urge = burden(view, stage.position), params.impatience * view.state.idle_turns
    # Two monsters can keep a hero running between them, and have few enough placings to study.
    chased = count_bits(view.state.position.alive) == 2
    # Hardly more than one strike's share can be gained, so most turns need no look ahead.
    hope = left / max(sum(stage.position.health), 1) + _FOOTING_GAINED * chased
    before, topic = best.worth, find_sequels(view, stage.position, cells)
    outlook = replies(view.cache.foresight, level, stage.position, cells)
    traps = traps_among(view, stage.position, cells)
    for cell in bits(cells):
        reply = outlook[cell]
        lost, exposed = damage(reply.threat, defence), unease(view, reply.threat, reply.gap)
        worth = urge * (stage.spent - reply.gap) - left - exposed - pain(view, health, lost)
        if lost >= health:
            worth -= _DECISIVE
        elif traps & bit(cell):
            worth -= _DECISIVE / 2
        elif not stage.position.alive:
            worth += _DECISIVE
        elif worth + exposed + hope > best.worth:
            ahead = sequel(view, topic, stage.position, cell, health - lost)
            worth += params.foresight * (ahead + exposed)
            if chased:
                worth += params.footwork * sequel(view, topic, stage.position, cell, FOOTING)
        else:
            continue
        if worth > best.worth:
            best.worth, best.cell = worth, cell
    return best.worth > before


_choose, _choose_from_roll, act = chooser(_weigh)


def _assign(view: Any) -> int:
    hand, best = Hand(), Choice()
    _choose_from_roll(view, hand, best)
    if view.rules.hero_class == RANGER and not view.state.ability_used:
        best.worth += _WORTH_AIMING / (1 + view.state.spare_uses)
        aimed, speed = Hand(), view.state.skills[SPEED]
        for totals in hand.totals[: hand.count]:
            copy(aimed.totals[0], totals)
            aimed.count, aimed.aim, aimed.range = 1, True, hand.range + totals.speed - speed
            aimed.totals[0].speed = speed
            _choose(view, aimed, best)
    return best.assignment


_assign_or_recall = recalling(_assign)


def assign(view: Any) -> int:
    if stalls.is_restless(view) and _has_stalled(view):
        return stalls.break_stall(view)
    return _assign_or_recall(view)


@seldom
def _has_stalled(view: Any) -> bool:
    return not stalls.is_pressing_on(view) and stalls.is_out_of_reach(view)


def aim(view: Any) -> bool:
    return plans.is_current(view, view.memory.plan) and view.memory.plan.aim


EXPERT = Strategy(
    "expert",
    "A practised player: weighs every way of playing a turn, and the next roll's chances too.",
    base="greedy",
    params={
        **judgement.PARAMS,
        "wariness": Param(
            1.4,
            "Heal too when health is at most this many times what the next level should cost; "
            "never with heal_at=0.",
            0,
            100,
        ),
        "heal_at": 1,
    },
    version=2,
    cache=Notebook,
    tables=Lore,
    make_tables=make_lore,
    assign=assign,
    aim=aim,
    act=act,
    reward=readiness.reward,
)
CASUAL = Strategy(
    "casual",
    "Plays like expert, with a slip now and then. It is a model, and not fitted to people.",
    base=EXPERT,
    params={"mistakes": 0.05},
)
AGGRESSIVE = Strategy(
    "aggressive",
    "Like expert, but takes wounds to strike sooner, raises attack early and seldom heals.",
    base=EXPERT,
    params={
        "haste": 2.5,
        "fear": 1.0,
        "cover": 0.0,
        "wariness": 1.0,
        "rewards": "defence/attack/defence*2/attack/defence*2/attack/speed/range/attack",
    },
)
CAUTIOUS = Strategy(
    "cautious",
    "Like expert, but waits for a safe strike, raises defence first and heals early.",
    base=EXPERT,
    params={
        "haste": 0.3,
        "fear": 5.0,
        "heal_at": 3,
        "rewards": "defence*5/attack*2/speed/range/attack/speed",
    },
)
