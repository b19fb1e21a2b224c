"""Why games time out, and that the written players do not stall where they need not."""

import numpy as np
import pytest

from balance.games.dungeon import ATTACK, DEFENCE, HEAL, RANGE, SPEED
from balance.games.dungeon.endings import ENDINGS
from tests.dungeon.test_narration import story
from tests.dungeon.test_turns import HARMLESS
from tests.dungeon.tools import always, arena, columns, engine, replay, scripted, values

WON, TIMED_OUT = 0, 3
FLAT_DICE = {"dice.faces": [2, 3, 3, 4, 4, 5]}
SAFE = HARMLESS | always(2) | {"hero.attack": 5, "skill_cap": 99, "last_level": 4}
"""Every total is known: speed 3, attack 7 and range 2, so that levels 1 to 3 can be cleared."""


def rates(changes, strategy="greedy", params=None, games=400):
    outcomes = columns(engine(changes, strategy, params), games)["outcome"]
    return np.mean(outcomes == WON), np.mean(outcomes == TIMED_OUT)


@pytest.mark.parametrize(
    ("changes", "ending", "words"),
    [
        ({"max_turns": 19}, "out_of_turns", "The turn limit is reached with the hero still alive."),
        ({"levels.1.defence": 5}, "monster_too_tough", "is 5, and the attack total is at most 4."),
        ({"levels.1.cells": [[3, 0]]}, "standoff", "not struck for 20 turns, though a monster is"),
        ({}, "monsters_out_of_reach", "the most speed, 4, would bring no monster within reach."),
    ],
)
def test_a_timeout_has_its_cause(changes, ending, words):
    still = always(3) | HARMLESS | {"levels.1.speed": 0, "max_turns": 20}
    changes = arena("S....", [[4, 0]], still | changes)
    assert ENDINGS[columns(engine(changes, scripted(), compile=False), 1)["ending"][0]] == ending
    assert words in story(changes, scripted())[-1]


def rewards(changes, order="defence*5", strategy="greedy", **params):
    log = engine(changes, strategy, {"rewards": order, **params}).replay(0, 0)
    return [reward for (reward,) in values(log, "reward")], log.events[-1].name


def last_level(rows, cell, **figures):
    """Three levels that are soon cleared, and a fourth with one monster."""
    easy = {"map": "A", "monster": "spider", "cells": [[1, 0]]}
    last = {"map": "D", "monster": "spider", "cells": [cell]} | figures
    found = {"maps.A": "S.", "maps.D": rows.replace("/", "\n"), "levels.4": last}
    return SAFE | found | {f"levels.{number}": easy for number in (1, 2, 3)}


TOUGH = last_level("S.", [1, 0], defence=9)
NEEDS = {
    "attack": (TOUGH, [DEFENCE, ATTACK, ATTACK]),
    # Its only neighbour is a diagonal step away.
    "range": (last_level("S.#/##.", [2, 1], speed=0), [DEFENCE, DEFENCE, RANGE]),
    # A step costs 4, and range cannot be had.
    "speed": (
        last_level("S...", [3, 0], speed=0)
        | {"step_cost.straight": 4, "hero.range": 4, "rewards.range": 0},
        [DEFENCE, DEFENCE, SPEED],
    ),
    "both": (last_level("S.#/##.", [2, 1], speed=0, defence=8), [DEFENCE, ATTACK, RANGE]),
}


@pytest.mark.parametrize("strategy", ["greedy", "expert"])
@pytest.mark.parametrize("need", NEEDS)
def test_a_needed_upgrade_is_taken_just_in_time(need, strategy):
    changes, taken = NEEDS[need]
    assert rewards(changes, strategy=strategy) == (taken, "win")


def test_a_need_comes_before_healing():
    assert rewards(TOUGH | {"hero.health": 1}) == ([HEAL, ATTACK, ATTACK], "win")
    tougher = last_level("S.", [1, 0], defence=10)
    assert rewards(tougher | {"hero.health": 1}) == ([ATTACK] * 3, "win")


def test_an_order_can_still_be_followed_exactly():
    assert rewards(TOUGH, heal_at=0) == ([DEFENCE] * 3, "timeout")


def test_greedy_can_wound_the_orc_with_flatter_dice():
    won, timed_out = rates(FLAT_DICE, games=3000)
    assert won > 0 and timed_out == 0


@pytest.mark.parametrize(
    ("changes", "params"),
    [
        ({}, {"rewards": "speed*5"}),
        ({"rewards.defence": 0, "hero.speed": 4}, {}),
        ({"monsters.orc.attack": 9, "dice.count": 6}, {}),
        ({"first_level": 3, "dice.count": 5}, {}),
    ],
)
def test_greedy_does_not_circle_for_ever_a_monster_that_it_cannot_block(changes, params):
    assert rates(changes, params=params)[1] < 0.005


def test_greedy_hits_and_runs_when_a_blow_would_kill():
    orc = {"levels.1.monster": "orc", "hero.health": 1, "hero.attack": 4, "hero.speed": 3}
    log = replay(arena("...../.###./..S..", [[2, 0]], always(3) | orc))
    assert log.events[-1].name == "win"


def test_greedy_ends_a_long_wait_for_a_safe_strike():
    coin = {"dice.sides": 2, "hero.attack": 4, "hero.defence": 5, "rewards.range": 0}
    wizard = {"hero.class": "wizard", "classes.wizard.uses": 3, "classes.wizard.health": 3}
    assert rates(coin | wizard | {"edges_block_sight": False})[1] < 0.02


def test_greedy_lures_out_a_monster_that_keeps_away():
    winding = {"maps.D": ".#.\n##.\n.#.\n#.#\n..#\n#..\n.S.", "levels.4.cells": []}
    hero = {"dice.sides": 4, "hero.attack": 2, "hero.defence": 4, "last_level": 4}
    won, timed_out = rates(winding | hero)
    assert won > 0.5 and timed_out == 0


@pytest.mark.parametrize("strategy", ["greedy", "expert"])
def test_the_hero_keeps_out_of_a_corner_in_which_it_would_be_shut(strategy):
    """With range 2 it can then strike only diagonally, and the corners' diagonals are walls."""
    steps = {"step_cost.straight": 3, "step_cost.diagonal": 2, "dice.count": 6}
    won, timed_out = rates(steps, strategy, games=100)
    assert won > 0.7 and timed_out < 0.03
