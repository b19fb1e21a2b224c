"""The dungeon kernel's classes, dice and timeouts, replayed by right and wrong references."""

import functools
from collections import Counter

import pytest

from tests.reference.drawn import published, scenario
from tests.reference.drawn_dungeon import ABILITIES
from tests.reference.dungeon import Dungeon
from tests.reference.follow import Disagreement, Kernel
from tests.reference.follow_dungeon import DungeonFollower

PUBLISHED = published("dungeon")
check_games = DungeonFollower.check_games


def with_class(ability):
    """Five dice, and a class of one's own with two uses."""
    figures = {"speed": 1, "attack": 5, "defence": 2, "range": 2}
    figures |= {"health": -5, "defence": 5} if ability == "barbarian" else {"health": 2}
    return {
        "hero": PUBLISHED["hero"] | {"class": "knight"},
        "classes": {"knight": {"ability": ability, "uses": 2} | figures},
        "dice": {"sides": 6, "count": 5},
        "last_level": 3,
        "max_turns": 15,
    }


def stalemate(drawing, defence=7, max_turns=20):
    """A hero with no attack to speak of, whom random play seldom brings near a statue."""
    statue = {"health": 99, "speed": 0, "attack": 0, "defence": defence, "range": 0}
    return {
        "maps": {"hall": drawing},
        "monsters": {"statue": statue},
        "levels": {"1": {"map": "hall", "monster": "statue", "cells": []}},
        "max_turns": max_turns,
    }


SETTINGS = {ability: with_class(ability) for ability in ABILITIES} | {
    "tough": stalemate("S..", defence=8, max_turns=2),
    "far": stalemate("S.......\n........\n........"),
}


@functools.cache
def kernel(name):
    return Kernel(scenario("dungeon", "random", **SETTINGS[name]))


def check(name, reference=None):
    return check_games(kernel(name), 1, 8 if name == "far" else 4, reference=reference)


def test_the_rare_rules_come_up():
    seen = sum(map(check, SETTINGS), Counter())
    expected = {
        *("paladin keeps again", "barbarian rerolls again"),
        *("ranger aims again", "wizard rerolls again", "kept die among more than three"),
        *("out_of_turns", "monster_too_tough", "standoff", "monsters_out_of_reach"),
    }
    assert expected - set(seen) == set()


@pytest.mark.parametrize("ability", ABILITIES)
@pytest.mark.parametrize("strategy", ["greedy", "expert"])
def test_a_written_strategy(strategy, ability):
    seen = check_games(Kernel(scenario("dungeon", strategy, **with_class(ability))), 1, 1)
    assert seen["decision reward"]


class UsesAreNotRenewed(Dungeon):
    def open_level(self, number):
        self.uses = getattr(self, "uses_left", self.uses)
        super().open_level(number)


class OneUseSpendsAll(Dungeon):
    def use_ability(self, what):
        self.uses_left = 0


class BarbarianCountsByTheLevel(Dungeon):
    def energy(self):
        uses, self.uses = self.uses, self.uses_left
        super().energy()
        self.uses = uses


class OneRerollATurn(Dungeon):
    rerolled_on = None

    def may_reroll(self):
        return self.rerolled_on != self.turns and super().may_reroll()

    def use_ability(self, what):
        self.rerolled_on = self.turns
        super().use_ability(what)


class FullHealthIgnoresTheClass(Dungeon):
    def take_reward(self):
        self.max_health = self.settings["hero"]["max_health"]
        super().take_reward()


class CapIgnoresTheClass(Dungeon):
    def take_reward(self):
        self.settings = self.settings | {"skill_cap": 11}
        super().take_reward()


class KeepsTheFirstDice(Dungeon):
    def best(self, thrown, count):
        return thrown[:count]


class KeepsTheLaterOfEqualDice(Dungeon):
    def best(self, thrown, count):
        return super().best(thrown[::-1], count)[::-1]


class KeptDieIsAnExtraOne(Dungeon):
    def roll(self, kept):
        dice = self.settings["dice"] | {"count": 5 + len(kept)}
        self.settings = self.settings | {"dice": dice}
        return super().roll(kept)


class TimeoutsForgetTheDie(Dungeon):
    def best_total(self, skill):
        return self.skills[skill]


class NeedsOneMoreIdleTurn(Dungeon):
    def cause_of_timeout(self):
        self.idle_turns -= 1
        return super().cause_of_timeout()


class StandoffAtAnyRange(Dungeon):
    def could_aim(self, stop, cell, taken):
        return self.map.sees(stop, cell, taken)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        *((ability, OneUseSpendsAll) for ability in ABILITIES),
        ("ranger", UsesAreNotRenewed),
        ("barbarian", BarbarianCountsByTheLevel),
        ("wizard", OneRerollATurn),
        ("wizard", FullHealthIgnoresTheClass),
        ("wizard", CapIgnoresTheClass),
        ("wizard", KeepsTheFirstDice),
        ("wizard", KeepsTheLaterOfEqualDice),
        ("paladin", KeptDieIsAnExtraOne),
        ("far", TimeoutsForgetTheDie),
        ("far", NeedsOneMoreIdleTurn),
        ("far", StandoffAtAnyRange),
    ],
)
def test_a_wrong_rule_is_caught(name, wrong):
    with pytest.raises(Disagreement):
        check(name, wrong)
