"""What `greedy` and `hunter` choose, the helpers that they use, and the manual's example."""

from pathlib import Path
from types import SimpleNamespace

import pytest

import balance
from balance.games import zombies as z
from balance.games.zombies.strategies import greedy, hunter

from .table import SWORDS, TEETH, Table, column, corridor, engine

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "zombies_strategy.py"


def greedy_move(table, spin):
    table.turn(0, spin, move=greedy.move)
    return table.at(0)


def test_greedy_takes_the_nearest_card_in_reach():
    assert greedy_move(corridor().stand(0, (4, 0)).hide((1, 0), "axe").hide((6, 0), "key"), 4) == (
        6,
        0,
    )


def test_greedy_heads_for_the_nearest_card_round_monsters():
    table = Table().stand(0, (0, 5)).monster((0, 4)).hide((0, 3), "key").hide((0, 10), "axe")
    assert greedy_move(table, 2) == (1, 4)


def test_greedy_leaves_a_card_under_a_monster_that_it_cannot_beat():
    table = corridor().stand(0, (3, 0)).hide((1, 0), "key").monster((1, 0)).hide((7, 0), "axe")
    assert greedy_move(table, 1) == (4, 0)
    assert greedy_move(table.stand(0, (3, 0), "knife"), 1) == (2, 0)


def test_greedy_fetches_a_dropped_key_before_a_nearer_card():
    table = corridor().stand(0, (4, 0)).eaten(1, (1, 0), "key").hide((5, 0), "axe")
    assert greedy_move(table, 1) == (3, 0)


def test_greedy_makes_for_the_truck_once_the_team_has_both():
    table = corridor().stand(0, (3, 0), "key").stand(1, (0, 0), "petrol_can").hide((2, 0), "axe")
    assert greedy_move(table, 1) == (4, 0)


def test_greedy_breaks_planks_only_when_they_shut_it_in():
    table = Table().stand(0, (2, 4), "axe").planks((1, 4), (2, 4)).hide((0, 0), "key")
    table.turn(0, 1, break_planks=greedy.break_planks, move=greedy.move)
    table.stand(0, (2, 4)).planks((3, 5), (4, 5)).turn(0, SWORDS, break_planks=greedy.break_planks)
    assert table.told("break") == [(0, table.opening((1, 4), (2, 4)), True)]


def hunted():
    table = Table("ann", "bob", "cat").eaten(2).stand(0, (0, 0), "axe")
    return table.stand(1, (0, 6), "axe", lives=2).monster((1, 0)).monster((0, 9), "hell_hound")


@pytest.mark.parametrize(("cell", "victim"), [((0, 6), 1), ((0, 5), 0)])
def test_hunter_attacks_the_weakest_in_reach(cell, victim):
    table = hunted().stand(1, cell)
    table.turn(2, 2, SWORDS, monster=hunter.monster, monster_move=hunter.monster_move)
    assert table.told("fight")[0][0] == victim


def test_hunter_otherwise_advances_the_nearest_monster_that_can_move():
    table = hunted()
    table.turn(2, 1, monster=hunter.monster, monster_move=hunter.monster_move)
    assert table.monsters() == {(1, 0): "zombie", (0, 7): "hell_hound"}


def test_passive_monsters_stand_still_so_more_games_are_won():
    passive, usual = engine(monster_strategy="passive"), engine()
    assert not any(event.name == "monster_move" for event in passive.replay(0, 0).events)
    wins = [(column(e, e.play(0, 0, 4000), "outcome") == 0).mean() for e in (passive, usual)]
    assert wins[0] > wins[1] + 0.03


@pytest.mark.parametrize("cell", [-1, 144])
@pytest.mark.parametrize(
    "ask",
    [
        z.monster_at,
        z.survivor_at,
        z.is_face_down,
        lambda view, cell: z.dropped_at(view, cell, z.KEY),
        lambda view, cell: z.distance(view, 0, cell),
        lambda view, cell: z.distance(view, cell, 0),
        lambda view, cell: z.closest(
            SimpleNamespace(rules=view.rules, random=view.dice, round=1),
            view.rules.board.truck,
            cell,
        ),
        lambda view, cell: z.monster_reach(view, cell, 1, z.CellSet()),
    ],
)
def test_helpers_refuse_a_cell_off_the_board(ask, cell):
    with pytest.raises(IndexError):
        ask(Table().game, cell)


def test_distances_go_round_walls_and_nearest_round_planks_too():
    table, goals, here = Table().planks((4, 9), (4, 10)), z.CellSet(), z.CellSet()
    assert z.distance(table.game, table.cell((3, 9)), table.cell((3, 10))) == 3
    z.add(goals, table.cell((3, 9)))
    z.add(here, table.cell((3, 10)))
    assert z.keep_nearest(table.game, here, goals, z.CellSet()) == 5
    table.planks((5, 9), (5, 10))
    assert z.keep_nearest(table.game, here, goals, z.CellSet()) == 8 + 1


def test_ties_favour_no_direction():
    table, ends = Table().stand(0, (4, 7)), []
    for _ in range(200):
        table.stand(0, (4, 7)).turn(
            0, 1, move=lambda view: z.closest(view, view.state.moves, view.state.walk.origin)
        )
        ends.append(table.at(0))
    assert all(20 < ends.count(end) < 80 for end in [(3, 7), (5, 7), (4, 6), (4, 8)])


def test_the_example_strategy_is_short_and_beats_greedy():
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) <= 20
    compared = [
        balance.simulate("zombies", games=40_000, threads=1, strategy=each)
        for each in (str(EXAMPLE), "greedy")
    ]
    assert compared[0].win_rate > compared[1].win_rate


def test_hunter_breaks_planks_only_when_the_way_round_is_long():
    table = Table().eaten(1).stand(0, (4, 8)).monster((4, 10)).planks((4, 9), (4, 10))
    table.turn(1, 1, monster_break=lambda view: hunter.monster_break(_with_detour(view)))
    assert table.told("break") == []
    table.planks((5, 9), (5, 10))
    table.turn(1, TEETH, monster_break=lambda view: hunter.monster_break(_with_detour(view)))
    assert table.told("break") == [(1, table.opening((4, 9), (4, 10)), True)]


def _with_detour(view):
    return SimpleNamespace(state=view.state, rules=view.rules, params=SimpleNamespace(detour=4))
