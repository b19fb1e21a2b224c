"""Walking, sight and the monsters' move, on positions set out by hand."""

import itertools

import pytest

from balance.games.dungeon.board import FAR
from balance.games.dungeon.hero import strikable
from balance.games.dungeon.monsters import attackers, choose_cell, move_monsters, nearest, threat
from balance.games.dungeon.ways import hitting_cells, in_sight, reach, walk_cost
from balance.native.primitives import bits
from tests.dungeon.tools import Scene, arena

OPEN = "S..../...../...../...../....."
NO_SQUEEZE = {"diagonal_squeeze": False}


def on(rows, hero, monsters, changes=None):
    return Scene(1, hero, monsters, arena(rows, monsters, changes))


def reached(scene, points):
    return scene.places(reach(scene.board, scene.position.hero, points, scene.position.occupied))


def cost(scene, place, points=99):
    position = scene.position
    return walk_cost(scene.board, position.hero, scene.cell(place), points, position.occupied)


def moved(scene):
    move_monsters(scene.level, scene.position)
    return scene.monsters()


def test_steps_cost_two_straight_and_three_diagonally():
    scene = on(OPEN, (0, 0), [(4, 4)])
    assert reached(scene, 1) == {(0, 0)}
    assert reached(scene, 2) == {(0, 0), (1, 0), (0, 1)}
    assert reached(scene, 4) == {(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2)}
    assert [cost(scene, (2, 1)), cost(scene, (2, 1), points=4)] == [5, FAR]


def test_step_costs_are_settings_and_count_for_range():
    scene = on(OPEN, (0, 0), [(4, 4)], {"step_cost.straight": 7, "step_cost.diagonal": 1})
    assert reached(scene, 2) == {(0, 0), (1, 1), (2, 2), (2, 0), (0, 2)}
    assert (cost(scene, (1, 0)), scene.range((0, 0), (4, 4))) == (7, 4)


def test_no_step_wraps_round_the_largest_map():
    scene = on("/".join(["S......."] + ["........"] * 7), (7, 7), [(0, 1)])
    assert reached(scene, 3) == {(7, 7), (6, 7), (7, 6), (6, 6)}
    assert len(reached(scene, 21)) == 63


def test_the_hero_goes_round_walls_and_monsters():
    assert cost(on(OPEN, (0, 0), [(1, 0)]), (2, 0)) == 6
    assert cost(on("S#./...", (0, 0), [(2, 1)]), (2, 0)) == 6
    assert reached(on("S...", (0, 0), [(2, 0)]), 99) == {(0, 0), (1, 0)}


@pytest.mark.parametrize(
    ("rows", "monsters"), [("S../...", [(1, 0), (0, 1)]), ("S#./...", [(0, 1)])]
)
def test_squeezing_between_obstacles_is_a_setting(rows, monsters):
    assert cost(on(rows, (0, 0), monsters), (1, 1)) == 3
    assert cost(on(rows, (0, 0), monsters, NO_SQUEEZE), (1, 1)) == FAR


def test_one_corner_may_be_passed_under_either_reading():
    assert cost(on("S#./...", (0, 0), [(2, 1)], NO_SQUEEZE), (1, 1)) == 3


def test_without_squeezing_range_goes_round_walls_that_touch():
    rows = "S.../..#./.#../...."
    assert on(rows, (1, 1), [(2, 2)]).range((1, 1), (2, 2)) == 3
    assert on(rows, (1, 1), [(2, 2)], NO_SQUEEZE).range((1, 1), (2, 2)) == 9


def test_a_monster_does_not_squeeze_between_a_wall_and_the_hero():
    figures = {"levels.1.speed": 3, "levels.1.range": 5}
    rows = ".#./S../..#"
    assert moved(on(rows, (0, 1), [(0, 0)], figures)) == [(0, 0)]
    figures["levels.1.speed"] = 6
    assert moved(on(rows, (0, 1), [(0, 0)], figures)) == [(2, 0)]
    assert moved(on(rows, (0, 1), [(0, 0)], figures | NO_SQUEEZE)) == [(0, 0)]


def test_a_strike_needs_points_range_and_sight():
    scene = on(OPEN, (0, 0), [(1, 0), (2, 0), (1, 1)])
    assert strikable(scene.level, scene.position, 3, 9) == 0
    assert strikable(scene.level, scene.position, 4, 2) == 0b001
    assert strikable(scene.level, scene.position, 4, 9) == 0b101


def test_two_monsters_can_hide_what_neither_hides_alone():
    def sees(blockers):
        scene = on(OPEN, (0, 0), blockers)
        return in_sight(scene.board, 0, scene.cell((2, 1)), scene.position.occupied)

    assert sees([(1, 0)]) and sees([(1, 1)])
    assert not sees([(1, 0), (1, 1)])


def test_the_cells_from_which_a_monster_can_be_hit():
    scene = on("S..../.....", (0, 0), [(2, 0), (3, 0)])
    free = scene.board.floor & ~scene.position.occupied
    cells = hitting_cells(scene.board, free, 2, 4, scene.position.occupied)
    assert scene.places(cells) == {(0, 0), (1, 0), (1, 1), (2, 1), (3, 1)}


@pytest.mark.parametrize("level", [1, 2, 3, 4])
def test_if_edges_do_not_block_nothing_within_range_five_is_hidden_by_a_wall(level):
    board = Scene(level, (2, 2), [], {"edges_block_sight": False}).board
    pairs = itertools.combinations(bits(board.floor), 2)
    assert all(in_sight(board, a, b, 0) for a, b in pairs if board.ranges[a][b] <= 5)


def test_the_nearest_monster_moves_first_and_ties_go_up_then_left():
    scene = on(OPEN, (2, 2), [(4, 2), (0, 2), (2, 0), (3, 3)])
    order = [nearest(scene.level, scene.position, left) for left in (0b1111, 0b0111, 0b0011)]
    assert order == [3, 2, 1]


def test_monsters_cross_each_other_but_do_not_share_a_cell():
    changes = {"levels.1.monster": ["orc", "spider"], "monsters.orc.speed": 0}
    assert moved(on("S....", (0, 0), [(2, 0), (3, 0)], changes)) == [(2, 0), (1, 0)]
    assert moved(on("S....", (0, 0), [(2, 0), (4, 0)], changes)) == [(2, 0), (3, 0)]


def test_the_hero_stops_a_monster():
    scene = on(".S...", (1, 0), [(0, 0)], {"levels.1.range": 4, "levels.1.speed": 9})
    assert moved(scene) == [(0, 0)]


def test_being_able_to_attack_counts_for_more_than_full_range():
    scene = on(OPEN, (0, 0), [(1, 0)], {"levels.1.range": 8, "levels.1.speed": 2})
    assert moved(scene) == [(2, 0)]


def test_out_of_reach_a_monster_heads_for_a_full_range_cell_not_the_hero():
    slow = {"levels.1.speed": 3}
    assert moved(on(OPEN, (0, 0), [(4, 0)], slow)) == [(3, 1)]
    assert moved(on(OPEN, (0, 0), [(4, 0)], slow | {"monster_movement": "close-in"})) == [(3, 0)]


def test_with_no_cell_to_attack_from_a_monster_comes_as_near_as_it_can():
    scene = on(OPEN, (0, 0), [(4, 0)], {"levels.1.range": 1})
    assert moved(scene) == [(2, 0)]
    assert attackers(scene.level, scene.position) == 0


def test_threat_sums_mixed_monsters_after_they_move_and_changes_nothing():
    scene = on(OPEN, (0, 0), [(4, 2), (2, 4)], {"levels.1.monster": ["spider", "orc"]})
    assert threat(scene.level, scene.position, scene.cell((2, 2))) == 4 + 7
    assert threat(scene.level, scene.position, scene.cell((0, 0))) == 0
    assert (scene.position.hero, scene.monsters()) == (0, [(4, 2), (2, 4)])


@pytest.mark.parametrize(
    ("number", "reading"),
    [(1, {}), (2, {"monsters_back_away": False}), (3, {"monster_movement": "close-in"}), (4, {})],
)
def test_the_table_of_usual_moves_follows_the_rule(number, reading):
    level = Scene(number, (2, 2), [], reading).level
    figures, floor = level.monsters[0], level.board.floor
    for hero, origin in itertools.permutations(bits(floor), 2):
        crowd = floor & ~figures.unless[hero][origin] & ~(1 << hero) & ~(1 << origin)
        for others in 0, crowd:
            assert choose_cell(level, figures, hero, origin, others) == figures.usual[hero][origin]
