"""The zombie kernel's effects, replayed by the reference, and by references that are wrong."""

import functools
from collections import Counter

import pytest

from tests.reference import zombies_misreadings
from tests.reference.drawn import scenario
from tests.reference.drawn_zombies import ARMOURY, CUPBOARD
from tests.reference.follow import Disagreement, Kernel
from tests.reference.follow_zombies import ZombiesFollower

check_games = ZombiesFollower.check_games

RUNWAY = {
    "board": "   ".join("SS" + "." * 21 + "T"),
    "players": 2,
    "max_rounds": 4,
    "characters": {"ann": {"move_bonus": 8}, "bob": {"move_bonus": 8}},
    "cards": {kind: {"kind": kind, "move_bonus": 12} for kind in ("key", "can")},
    "deck": {"key": 1, "can": 1},
}
MINEFIELD = {
    "board": "\n\n".join(["S   S   a   a   a", *["a   a   a   a   a"] * 3, "a   a   a   a   T"]),
    "players": 3,
    "max_rounds": 12,
    "monster_strategy": "random",
    "kill_all_monsters": "needed",
    "characters": {name: {"lives": 1, "peeks": 2} for name in "abcdefgh"},
    "cards": {
        "rat": {"kind": "monster"},
        "snare": {"kind": "trap", "bite": 0, "skips": 2},
        "key": {"kind": "key"},
        "can": {"kind": "can"},
    },
    "deck": {"rat": 6, "snare": 10, "key": 1, "can": 1},
}
"""Where the caught flee into more traps, and friends take over on top of face-down cards."""
HOUSES = {
    "underfoot": (MINEFIELD, 17, 3),
    "two snares": (MINEFIELD, 46, 2),
    "armoury": (ARMOURY, 2, 14),
    "cupboard": (CUPBOARD, 40, 3),
    "runway": (RUNWAY, 1, 2),
    "one way": (RUNWAY | {"retrace_steps": False}, 1, 2),
}
"""Each with a seed and a number of games, in which every misreading of it comes to light."""


@functools.cache
def kernel(house):
    return Kernel(scenario("zombies", "random", **HOUSES[house][0]))


def check(house, reference=None):
    return check_games(kernel(house), *HOUSES[house][1:], reference=reference)


def test_the_rare_rules_come_up():
    seen = sum(map(check, HOUSES), Counter())
    expected = {
        *(f"{charge} of a card" for charge in ("absorbs", "respins", "peeks")),
        *(f"{charge} of a character" for charge in ("absorbs", "respins", "peeks")),
        *("several sources", "a friend's own effect", "flight denied", "bonus and burden"),
        *("one of several copies goes", "more than gear goes", "used copies merge"),
        *("gift of a used card", "gift of the fresher copy", "used cards collected"),
        *("trap absorbed", "killed by a trap", "gift to one who is caught"),
        *("died with turns to miss", "moves_lengthened", "moves_shortened"),
        *("missed turns add up", "peek underfoot"),
    }
    assert expected - set(seen) == set()


@pytest.mark.parametrize("strategy", ["greedy", "expert"])
def test_a_written_strategy(strategy):
    seen = check_games(Kernel(scenario("zombies", strategy, **ARMOURY)), 1, 2)
    assert seen["peek"] and seen["absorb"]


@pytest.mark.parametrize(
    ("house", "wrong"),
    [(house, each) for house, wrong in zombies_misreadings.SHOWN_BY.items() for each in wrong],
)
def test_a_wrong_rule_is_caught(house, wrong):
    with pytest.raises(Disagreement):
        check(house, wrong)
