"""The dungeon reference against the rulebook's worked examples, with no kernel involved."""

import itertools
import random

import pytest

from tests.reference.drawn import published
from tests.reference.dungeon import Dungeon, RandomTable, play_random_game

PUBLISHED = published("dungeon")


def level(number, hero=None, monsters=(), **settings):
    game = Dungeon(PUBLISHED | settings, RandomTable(random.Random(0)))
    game.open_level(number)
    game.hero = hero or game.hero
    if monsters:
        game.monsters = game.monsters[: len(monsters)]
    for monster, cell in zip(game.monsters, monsters, strict=False):
        monster.cell = cell
    return game


def standing(game):
    return [(monster.kind, monster.health, monster.cell) for monster in game.living()]


def test_e1_the_first_level():
    game = level(1)
    assert (game.hero, game.health, list(game.skills.values())) == ((0, 4), 6, [1, 1, 1, 2])
    assert standing(game) == [("spider", 2, (3, 0)), ("spider", 2, (4, 2))]


def test_e2_totals():
    game = level(1)
    game.give_dice(2, 5, 2)
    assert game.points == {"speed": 3, "attack": 6, "defence": 3, "range": 2}


def test_e3_e4_range_and_sight():
    game = level(1)
    assert [game.map.range((2, 0), cell) for cell in [(2, 1), (1, 1)]] == [2, 3]
    assert game.range_to_hero((2, 3)) == 5
    assert game.map.sees((0, 4), (2, 3))


@pytest.mark.parametrize("hero", [(0, 2), (0, 3)])
def test_e5_the_spiders_advance(hero):
    game = level(1, hero)
    game.monsters_move()
    assert [monster.cell for monster in game.monsters] == [(1, 1), (2, 2)]


@pytest.mark.parametrize(("defence", "damage"), [(7, 1), (4, 3), (13, 0)])
def test_e6_e7_one_division_of_the_summed_attack(defence, damage):
    game = level(5)
    game.points["defence"] = defence
    assert game.damage(game.monsters) == damage  # three spiders, so 12


@pytest.mark.parametrize(("second", "health"), [((2, 2), 5), ((0, 1), 4)])
def test_e8_only_those_in_range_attack(second, health):
    game = level(1, (0, 2), [(1, 1), second])
    game.give_dice(3, 5, 2)
    game.monsters_attack()
    assert game.health == health


def test_e9_wounds_and_rewards_carry_over():
    game = level(1)
    game.health, game.choose = 5, lambda name, options: "defence"
    game.take_reward()
    game.open_level(2)
    assert (game.hero, game.health, list(game.skills.values())) == ((4, 4), 5, [1, 1, 2, 2])
    assert standing(game) == [("skeleton", 3, (2, 0)), ("skeleton", 3, (0, 1))]


@pytest.mark.parametrize(
    ("number", "hero", "cell", "backs_to"),
    [(1, (0, 2), (1, 2), (1, 1)), (2, (4, 4), (3, 4), (2, 4)), (4, (4, 4), (3, 4), (2, 3))],
)
def test_d1_to_d3_backing_away(number, hero, cell, backs_to):
    for reading, expected in [
        ({}, backs_to),
        ({"monster_movement": "close-in"}, cell),
        ({"monsters_back_away": False}, cell),
    ]:
        game = level(number, hero, [cell], **reading)
        game.monsters_move()
        assert [monster.cell for monster in game.attackers()] == [expected]


@pytest.mark.parametrize(("edges_block", "attackers"), [(True, 1), (False, 2)])
def test_d4_d5_a_line_along_an_edge(edges_block, attackers):
    game = level(2, (4, 4), [(3, 4), (2, 4)], edges_block_sight=edges_block)
    assert len(game.attackers()) == attackers
    game.open_level(1)
    assert game.map.range((0, 3), (2, 3)) == 6
    assert game.map.sees((0, 3), (2, 3)) is not edges_block


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_walls_hide_nothing_within_range_5_if_edges_do_not_block(number):
    plan = level(number, edges_block_sight=False).map
    pairs = [pair for pair in itertools.combinations(plan.floor, 2) if plan.range(*pair) <= 5]
    assert len(pairs) > 50
    assert all(plan.sees(*pair) for pair in pairs)


def test_the_twelve_levels_have_thirty_monsters():
    assert sum(len(level(number).monsters) for number in range(1, 13)) == 30


def test_it_plays_by_itself_and_repeats_with_its_seed():
    def lengths():
        return [play_random_game(PUBLISHED, random.Random(seed)) for seed in range(8)]

    assert lengths() == lengths()
    assert len(set(lengths())) > 1
