"""The reference's classes, dice and timeouts against worked cases, with no kernel involved."""

import itertools
import random

import pytest

from tests.reference.drawn import published
from tests.reference.dungeon import Dungeon, RandomTable

PUBLISHED = published("dungeon")


class Eager(RandomTable):
    """Uses the ability whenever it may, and rolls the given dice, or else ones."""

    def __init__(self, dice):
        super().__init__(random.Random(0))
        self.dice = itertools.chain(dice, itertools.repeat(1))

    def roll(self, faces, count):
        return list(itertools.islice(self.dice, count))

    def choose(self, game, name, seat, options):
        if name == "act":
            return game.hero
        return "attack" if name == "keep_die" else max(options)


def opened(figures=None, count=3, dice=(), spider=None, **settings):
    """The first level, with a hero of a new class, and spiders that neither move nor bite."""
    harmless = PUBLISHED["monsters"]["spider"] | {"speed": 0, "attack": 0} | (spider or {})
    settings |= {
        "hero": PUBLISHED["hero"] | {"class": "knight"},
        "classes": {
            "knight": PUBLISHED["classes"]["wizard"] | {"ability": "none"} | (figures or {})
        },
        "dice": PUBLISHED["dice"] | {"count": count},
        "monsters": PUBLISHED["monsters"] | {"spider": harmless},
    }
    game = Dungeon(PUBLISHED | settings, Eager(dice))
    game.open_level(1)
    return game


def test_figures_are_added_and_health_to_the_maximum_too():
    game = opened({"health": 2, "speed": -1, "attack": 1, "defence": 2, "range": 3})
    assert (game.health, list(game.skills.values())) == (8, [0, 2, 3, 5])
    game.health, game.choose = 1, lambda name, options: "heal"
    game.take_reward()
    assert game.health == 8


def test_figures_count_towards_the_cap():
    game, offered = opened({"attack": 5, "range": 9}), set()
    game.choose = lambda name, options: offered.update(options) or "heal"
    game.take_reward()
    assert (offered, game.skills["range"]) == ({"speed", "defence", "heal"}, 11)


@pytest.mark.parametrize(
    ("figures", "verb", "by_turn"),
    [
        ({"ability": "wizard"}, "rerolls", [2, 0, 0, 0]),
        ({"ability": "wizard", "uses": 0}, "rerolls", [0, 0, 0, 0]),
        ({"ability": "barbarian"}, "rerolls", [0, 0, 0, 0]),
        ({"ability": "barbarian", "health": -5}, "rerolls", [2, 2, 2, 2]),
        ({"ability": "ranger"}, "aims", [1, 1, 0, 0]),
        ({"ability": "paladin"}, "keeps", [0, 1, 1, 0]),
    ],
)
def test_when_two_uses_are_spent_on_each_level(figures, verb, by_turn):
    game = opened({"uses": 2} | figures)
    for _ in range(2):
        for expected in by_turn:
            game.seen.clear()
            game.take_turn()
            assert game.seen[f"{figures['ability']} {verb}"] == expected
        game.open_level(1)


@pytest.mark.parametrize(
    ("thrown", "kept", "dice"),
    [
        ([2, 6, 1, 4], {}, [2, 6, 4]),
        ([3, 5, 3, 6, 3], {}, [3, 5, 6]),
        ([4, 2, 6], {"attack": 1}, [4, 1, 6]),
        ([5, 1, 5, 2, 6], {"speed": 2}, [2, 5, 6]),
    ],
)
def test_the_highest_dice_are_kept_in_the_order_rolled(thrown, kept, dice):
    assert opened(count=len(thrown) + len(kept), dice=thrown).roll(kept) == dice


def test_the_best_three_of_four_dice_add_up_to_15869_over_all_1296_throws():
    """4 * 3.5 * 1296 = 18144, less the lowest dice: 1 + 16 + 81 + 256 + 625 + 1296 = 2275."""
    game = opened()
    throws = itertools.product(range(1, 7), repeat=4)
    assert sum(sum(game.best(throw, 3)) for throw in throws) == 18144 - 2275


@pytest.mark.parametrize(
    ("turns", "figures", "defence", "ending"),
    [
        (1, {}, 8, "monster_too_tough"),
        (19, {}, 7, "out_of_turns"),
        # The nearest cell beside a spider is (3, 2), at a walk of 2 + 3 + 3 = 8.
        (20, {}, 7, "monsters_out_of_reach"),
        (20, {"speed": 1}, 7, "standoff"),
    ],
)
def test_the_cause_of_a_timeout(turns, figures, defence, ending):
    game = opened(figures, spider={"defence": defence}, max_turns=turns).play()
    assert (game.outcome, game.ending) == ("timeout", ending)
