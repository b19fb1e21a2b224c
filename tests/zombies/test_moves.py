"""A survivor's move, and what lies at the end of it."""

import pytest

from balance.core.decision import IllegalChoice
from balance.games.zombies import NOTHING

from .table import Table, corridor, xs


def test_a_step_is_never_diagonal():
    assert Table().stand(0, (4, 7)).moves(0, 1) == {(3, 7), (5, 7), (4, 6), (4, 8)}


@pytest.mark.parametrize(
    ("cell", "ends"),
    [
        ((2, 3), {(3, 3), (2, 4)}),
        ((4, 9), {(3, 9), (5, 9), (4, 8), (4, 10)}),
        ((2, 4), {(1, 4), (3, 4), (2, 3), (2, 5)}),
        ((11, 0), {(10, 0), (11, 1)}),
        ((0, 5), {(0, 4), (0, 6), (1, 5)}),
    ],
    ids=["walls", "door", "window", "corner", "edge"],
)
def test_walls_stop_a_step_and_openings_do_not(cell, ends):
    assert Table().stand(0, cell).moves(0, 1) == ends


@pytest.mark.parametrize(
    ("changes", "spin", "ends"),
    [
        ({}, 2, [1, 3, 5]),
        ({}, 3, [2, 4, 6]),
        ({"retrace_steps": False}, 2, [1, 5]),
        ({"full_count": False}, 2, [1, 2, 3, 4, 5]),
        ({"full_count": False, "retrace_steps": False}, 2, [1, 2, 4, 5]),
    ],
)
def test_the_count_and_retracing(changes, spin, ends):
    assert xs(corridor(**changes).stand(0, (3, 0)).moves(0, spin)) == ends


def test_without_retracing_a_move_cannot_come_full_circle():
    assert (4, 7) in Table().stand(0, (4, 7)).moves(0, 4)
    assert (4, 7) not in Table(retrace_steps=False).stand(0, (4, 7)).moves(0, 4)


def test_max_may_go_one_further():
    assert xs(corridor("max", "bob").stand(0, (3, 0)).moves(0, 1)) == [1, 2, 3, 4, 5]


def test_staying_put_needs_its_setting():
    with pytest.raises(IllegalChoice):
        corridor().turn(0, 1, move=NOTHING)
    table = corridor(may_stay=True).stand(0, (3, 0)).hide((3, 0), "key")
    table.turn(0, 1, move=NOTHING)
    assert (table.at(0), table.hand(0)) == ((3, 0), [])


def test_with_no_legal_move_the_survivor_stays_unasked():
    table = corridor().stand(1, (1, 0))
    table.turn(0, 1)
    assert (table.at(0), table.asked) == ((0, 0), [])


def test_a_cell_out_of_reach_is_illegal():
    with pytest.raises(IllegalChoice):
        corridor().turn(0, 2, move=(1, 0))


def test_another_survivor_may_be_crossed_but_not_stopped_on():
    table = corridor().stand(1, (2, 0))
    assert xs(table.moves(0, 2)) == [0]
    assert xs(table.moves(0, 3)) == [1, 3]


def test_seats_take_the_start_cells_in_turn_and_share_them_until_they_leave():
    table = Table("ann", "bob", "cat")
    assert [table.at(seat) for seat in range(3)] == [(0, 11), (1, 11), (0, 11)]
    assert table.moves(0, 2) == {(0, 9), (1, 10), (2, 11)}


def test_entering_the_truck_may_end_a_move_and_it_may_be_shared():
    table = corridor().stand(0, (6, 0)).stand(1, (7, 0))
    assert xs(table.moves(0, 2)) == [4, 6, 7]


def test_a_step_along_the_truck_counts_as_entering_it():
    assert (9, 1) in Table().stand(0, (8, 1)).moves(0, 2)


@pytest.mark.parametrize("thing", ["card", "monster", "belongings"])
def test_cards_monsters_and_belongings_end_a_move(thing):
    table = corridor("ann", "bob", "cat").stand(0, (3, 0))
    if thing == "belongings":
        table.eaten(2, (4, 0), "knife")
    else:
        (table.hide if thing == "card" else table.monster)((4, 0), "zombie")
    assert xs(table.moves(0, 2)) == [1, 3, 4]


def test_a_card_under_another_survivor_closes_the_way():
    table = corridor().stand(1, (1, 0)).hide((1, 0), "key")
    assert table.moves(0, 3) == set()


def test_a_found_item_goes_to_the_finder():
    table = corridor().hide((2, 0), "axe")
    table.turn(0, 4, move=(2, 0))
    assert (table.hand(0), table.cells(table.state.face_down)) == (["axe"], set())


def test_a_found_character_is_carried_as_a_friend():
    table = corridor().hide((1, 0), "sasha")
    table.turn(0, 1, move=(1, 0))
    assert table.seats[0].friends == 1 << table.characters.index("sasha")


def test_all_the_belongings_on_a_cell_are_taken():
    table = corridor("ann", "bob", "cat").eaten(1, (1, 0), "key", "planks")
    table.eaten(2, (1, 0), "planks").turn(0, 1, move=(1, 0))
    assert table.hand(0) == ["key", "planks", "planks"]
    assert (table.hand(1), table.hand(2), table.cells(table.state.belongings)) == ([], [], set())


def test_a_survivor_left_standing_on_a_card_must_come_back_to_it():
    table = corridor().stand(0, (3, 0)).hide((3, 0), "key")
    table.turn(0, 1, move=(4, 0))
    assert table.hand(0) == []
    table.stand(0, (3, 0)).turn(0, 4, move=(3, 0))
    assert table.hand(0) == ["key"]


@pytest.mark.parametrize("side", [13, 14, 24])
def test_moves_on_larger_boards_are_the_diamond_of_the_right_parity(side):
    rows = ["   ".join("." * side)] * side
    rows[0] = "S   T" + rows[0][5:]
    table = Table(board="\n\n".join(rows))
    for x, y in [(side - 1, side - 1), (0, 5), (side - 1, 4), (8, 9), (side - 2, 10)]:
        away = {(i, j): abs(i - x) + abs(j - y) for i in range(side) for j in range(side)}
        assert table.stand(0, (x, y)).moves(0, 3) == {at for at in away if away[at] in (1, 3)}


def test_cards_are_handed_to_a_neighbour_before_and_after_the_move():
    table = corridor("ann", "bob", "cat").stand(0, (1, 0), "key", "axe", "grenade")
    table.stand(2, (3, 0)).turn(0, 1, move=(2, 0), give=["key", "axe", NOTHING, "grenade"])
    assert [table.hand(seat) for seat in range(3)] == [[], ["axe", "key"], ["grenade"]]


@pytest.mark.parametrize(
    ("giver", "other", "sealed", "times"),
    [
        ((4, 9), (4, 10), False, 1),
        ((4, 9), (4, 10), True, 0),
        ((3, 9), (3, 10), False, 0),
        ((4, 9), (5, 8), False, 0),
        ((11, 1), (0, 2), False, 0),
        ((9, 1), (9, 1), False, 1),
    ],
    ids=["door", "planks", "wall", "diagonal", "round the edge", "same cell"],
)
def test_who_can_be_handed_cards(giver, other, sealed, times):
    table = Table().stand(0, giver, "key").stand(1, other)
    if sealed:
        table.planks(giver, other)
    table.moves(0, 1)
    assert table.asked.count("give") == times


def test_only_a_card_that_is_held_can_be_given():
    with pytest.raises(IllegalChoice):
        Table("sasha", "bob").stand(0, (0, 11), "key").turn(0, give="knife")
