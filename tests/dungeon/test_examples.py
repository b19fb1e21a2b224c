"""The rulebook's worked examples (E1 to E9), and cases that tell its readings apart (D1 to D5)."""

import pytest

from balance.games.dungeon import DEFENCE, kernel
from balance.games.dungeon.game import game
from balance.games.dungeon.monsters import attackers, damage, move_monsters, summed_attack
from balance.games.dungeon.state import State
from balance.games.dungeon.ways import in_sight
from tests.dungeon.tools import Scene, always, replay, scripted, told

CLOSE_IN = {"monster_movement": "close-in"}
NO_BACKING = {"monsters_back_away": False}
EDGES_CLEAR = {"edges_block_sight": False}


def totals(dice):
    table = game.match_class(state=State(skills=[1, 1, 1, 2], dice=dice))
    kernel.give_dice(table, 0)
    return list(table.state.points)


def sees(scene, first, second):
    return in_sight(scene.board, scene.cell(first), scene.cell(second), scene.position.occupied)


def test_e1_the_first_level_is_set_up():
    state = told(replay({"max_turns": 1}), "level")[0].state
    assert (state.health, list(state.skills)) == (6, [1, 1, 1, 2])
    assert state.position.hero == 4 * 5 + 0
    assert list(state.position.cells[:2]) == [0 * 5 + 3, 2 * 5 + 4]
    assert list(state.position.health) == [2, 2, 0, 0, 0, 0, 0, 0]


def test_e2_dice_are_added_to_skills():
    assert totals([2, 5, 2]) == [3, 6, 3, 2]


def test_e3_neighbours_are_at_range_two_or_three():
    scene = Scene(1, (0, 4), [])
    assert (scene.range((1, 1), (2, 1)), scene.range((1, 1), (2, 2))) == (2, 3)


def test_e4_range_and_sight_pass_a_corner():
    scene = Scene(1, (0, 4), [(2, 3)])
    assert scene.range((0, 4), (2, 3)) == 5
    assert sees(scene, (0, 4), (2, 3))


@pytest.mark.parametrize("hero", [(0, 2), (0, 3)])
def test_e5_the_spiders_close(hero):
    scene = Scene(1, hero, [(3, 0), (4, 2)])
    move_monsters(scene.level, scene.position)
    assert scene.monsters() == [(1, 1), (2, 2)]


def test_e6_e7_damage_is_rounded_down():
    assert [damage(12, 7), damage(12, 4), damage(4, 5)] == [1, 3, 0]


def test_e8_only_the_spider_in_range_attacks():
    assert totals([3, 5, 2])[:3] == [4, 6, 3]
    scene = Scene(1, (0, 2), [(1, 1), (2, 2)])
    assert [scene.range((0, 2), place) for place in scene.monsters()] == [3, 4]
    assert attackers(scene.level, scene.position) == 0b01
    assert [damage(summed_attack(scene.level, monsters), 3) for monsters in (0b01, 0b11)] == [1, 2]


def test_e9_wounds_and_the_reward_carry_over():
    changes = always(6) | {"hero.health": 5, "max_turns": 1}
    changes |= {"levels.1.cells": [[1, 4]], "levels.1.health": 1}
    log = replay(changes, scripted([21], reward=lambda view: DEFENCE))
    state = told(log, "level")[1].state
    assert (state.level, state.health, list(state.skills)) == (2, 5, [1, 1, 2, 2])
    assert state.position.hero == 24
    assert (list(state.position.cells[:2]), list(state.position.health[:2])) == ([2, 5], [3, 3])


@pytest.mark.parametrize("reading", [{}, CLOSE_IN, NO_BACKING])
@pytest.mark.parametrize(
    ("level", "hero", "monster", "backed"),
    [(1, (0, 2), (1, 2), (1, 1)), (2, (4, 4), (3, 4), (2, 4)), (4, (4, 4), (3, 4), (2, 3))],
    ids=["d1", "d2", "d3"],
)
def test_a_monster_backs_away_only_under_the_published_reading(
    level, hero, monster, backed, reading
):
    scene = Scene(level, hero, [monster], reading)
    move_monsters(scene.level, scene.position)
    assert scene.monsters() == [monster if reading else backed]
    assert attackers(scene.level, scene.position) == 1


@pytest.mark.parametrize(("reading", "attacking"), [({}, 0b01), (EDGES_CLEAR, 0b11)])
def test_d4_a_monster_hides_the_one_behind(reading, attacking):
    scene = Scene(2, (4, 4), [(3, 4), (2, 4)], reading)
    assert attackers(scene.level, scene.position) == attacking


@pytest.mark.parametrize(("reading", "seen"), [({}, False), (EDGES_CLEAR, True)])
def test_d5_a_wall_lengthens_range_and_blocks_sight(reading, seen):
    scene = Scene(1, (0, 3), [], reading)
    assert scene.range((0, 3), (2, 3)) == 6
    assert sees(scene, (0, 3), (2, 3)) == seen
