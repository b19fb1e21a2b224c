"""The turns of eaten players."""

import pytest

from balance.core.decision import IllegalChoice

from .table import RUNNER, SWORDS, TEETH, Table, corridor, xs


def haunted(monster="mutant_spider", at=3, **changes):
    """A corridor with two survivors on cell 0, and the third seat eaten."""
    return corridor("ann", "bob", "cat", **changes).eaten(2, (0, 0)).monster((at, 0), monster)


@pytest.mark.parametrize(
    ("monster", "spin", "changes", "ends"),
    [
        ("zombie", 1, {}, []),
        ("zombie", 1, {"min_monster_steps": 1}, [3, 5]),
        ("zombie", 2, {}, [3, 5]),
        ("mutant_spider", 2, {}, [2, 4, 6]),
        ("swamp_horror", 1, {}, [3, 5]),
        ("hell_hound", 1, {}, [2, 4, 6]),
        ("hell_hound", 1, {"retrace_steps": False}, [2, 6]),
        ("hell_hound", 1, {"full_count": False}, [2, 3, 4, 5, 6]),
        ("zombie", 1, {"full_count": False}, []),
    ],
)
def test_a_monster_moves_the_exact_count_at_its_speed(monster, spin, changes, ends):
    assert xs(haunted(monster, 4, **changes).monster_moves(2, (4, 0), spin)) == ends


def test_the_truck_does_not_shorten_a_monsters_move():
    assert xs(haunted(at=6).monster_moves(2, (6, 0), 2)) == [4, 6]


def test_cards_and_belongings_are_no_obstacle_and_stay_where_they_are():
    table = haunted().hide((4, 0), "key").hide((6, 0), "axe").eaten(2, (5, 0), "knife")
    table.turn(2, 3, monster=(3, 0), monster_move=(6, 0))
    assert table.monsters() == {(6, 0): "mutant_spider"}
    assert (xs(table.cells(table.state.face_down)), table.hand(2)) == ([4, 6], ["knife"])


def test_another_monster_may_be_crossed_but_not_stopped_on():
    table = haunted().monster((4, 0))
    assert xs(table.monster_moves(2, (3, 0), 1)) == [2]
    assert xs(table.monster_moves(2, (3, 0), 2)) == [1, 3, 5]


def test_the_player_spins_first_and_may_pass():
    table = haunted()
    table.turn(2, 4)
    assert [name for name, _ in table.events][-3:] == ["spin", "decide", "pass"]
    assert table.monsters() == {(3, 0): "mutant_spider"}


def test_only_a_face_up_monster_can_be_moved():
    with pytest.raises(IllegalChoice):
        haunted().hide((5, 0), "zombie").turn(2, 2, monster=(5, 0))


def test_reaching_a_survivor_is_an_attack_and_spare_steps_are_dropped():
    table = haunted().stand(0, (4, 0), "axe")
    assert xs(table.monster_moves(2, (3, 0), 2)) == [1, 3, 4]
    table.turn(2, 2, TEETH, SWORDS, monster=(3, 0), monster_move=(4, 0))
    assert (table.seats[0].lives, table.monsters()) == (2, {})


def test_a_victim_who_flees_meets_what_is_on_the_new_cell():
    table = haunted().stand(0, (4, 0)).hide((5, 0), "key")
    table.turn(2, 1, RUNNER, 3, monster=(3, 0), monster_move=(4, 0), move=(5, 0))
    assert (table.hand(0), table.monsters()) == (["key"], {(4, 0): "mutant_spider"})


def test_a_victim_who_wins_does_not_take_the_card_underfoot():
    table = haunted().stand(0, (4, 0), "axe").hide((4, 0), "key")
    table.turn(2, 1, SWORDS, monster=(3, 0), monster_move=(4, 0))
    assert table.hand(0) == ["axe"]


def test_on_a_shared_cell_the_attacker_picks_one_victim_and_the_other_is_safe():
    table = haunted(at=6).stand(0, (7, 0)).stand(1, (7, 0), lives=1).monster((5, 0), "hell_hound")
    table.turn(2, 1, TEETH, monster=(6, 0), monster_move=(7, 0), victim=1)
    assert [table.seats[seat].lives for seat in (0, 1)] == [3, 0]
    assert xs(table.monster_moves(2, (5, 0), 1)) == [3, 5]


def test_the_victim_must_be_on_the_cell():
    with pytest.raises(IllegalChoice):
        haunted(at=1).turn(2, 1, monster=(1, 0), monster_move=(0, 0), victim=2)


def test_a_friend_cannot_be_attacked_before_its_first_turn():
    table = haunted().stand(0, (4, 0), lives=1)
    table.seats[0].friends = 1 << table.characters.index("borya")
    table.turn(2, 1, TEETH, monster=(3, 0), monster_move=(4, 0))
    assert xs(table.monster_moves(2, (4, 0), 2)) == [2, 6]
    table.turn(2, 1, monster=(4, 0), monster_move=(3, 0))
    assert xs(table.monster_moves(2, (3, 0), 1)) == [2]
    table.turn(0, 2, move=(4, 0))
    assert xs(table.monster_moves(2, (3, 0), 1)) == [2, 4]


def test_nobody_may_join_a_friend_under_its_killer_even_on_the_truck():
    table = Table().stand(0, (7, 1), lives=1).stand(1, (9, 1)).monster((8, 1))
    table.seats[0].friends = 1 << table.characters.index("max")
    table.turn(0, 1, TEETH, move=(8, 1))
    assert (8, 1) not in table.moves(1, 1)
