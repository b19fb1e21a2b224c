"""Laying planks, and breaking them from either side."""

import pytest

from balance.core.decision import IllegalChoice
from balance.games.zombies import NOTHING, can_seal, is_sealed

from .table import CROSSHAIR, RUNNER, SWORDS, TEETH, Table

DOOR, WINDOW = ((4, 9), (4, 10)), ((5, 9), (5, 10))
INSIDE, OUTSIDE = DOOR


def sealable(table, *spins, move, laid=()):
    """The openings on offer after a move, once those in `laid` have been sealed."""
    found = []

    def look(view):
        edges = table.settings.plan.openings
        found.extend(edge for at, edge in enumerate(edges) if can_seal(view, at))
        return NOTHING

    table.turn(0, *spins, move=move, seal=[*(table.opening(*edge) for edge in laid), look])
    return {tuple(map(table.settings.plan.xy, edge)) for edge in found}


def carrying(cell, **changes):
    return Table(**changes).stand(0, cell, "planks", "planks")


def test_planks_seal_an_opening_just_crossed_against_both_sides():
    table = carrying(OUTSIDE).eaten(1).monster((3, 10), "mutant_spider")
    table.turn(0, 1, move=INSIDE, seal=table.opening(*DOOR))
    assert table.hand(0) == ["planks"]
    assert OUTSIDE not in table.moves(0, 1)
    assert INSIDE not in table.monster_moves(1, (3, 10), 2)


def test_an_opening_that_was_not_crossed_cannot_be_sealed():
    table = carrying((3, 9))
    with pytest.raises(IllegalChoice):
        table.turn(0, 1, move=INSIDE, seal=table.opening(*DOOR))


def test_either_of_two_ways_may_have_been_taken_but_not_both():
    assert sealable(carrying(OUTSIDE), 2, move=(5, 9)) == {DOOR, WINDOW}
    assert sealable(carrying(OUTSIDE), 2, move=(5, 9), laid=[DOOR]) == set()


def test_two_openings_on_one_walk_may_both_be_sealed():
    assert sealable(carrying(OUTSIDE), 3, move=(5, 10), laid=[DOOR]) == {WINDOW}


def test_stepping_through_and_back_counts_only_if_steps_may_be_retraced():
    assert sealable(carrying(INSIDE), 3, move=(3, 9)) == {DOOR}
    assert sealable(carrying(INSIDE, retrace_steps=False), 3, move=(3, 9)) == set()


def test_a_walk_that_a_card_would_have_ended_does_not_count():
    assert sealable(carrying(OUTSIDE).hide(INSIDE, "key"), 2, move=(5, 9)) == {WINDOW}


def test_planks_are_laid_before_the_cell_is_resolved_and_after_a_flight():
    table = carrying(OUTSIDE).hide(INSIDE, "zombie")
    seals = [table.opening(*DOOR), NOTHING, table.opening(*WINDOW)]
    table.turn(0, 1, RUNNER, 2, move=[INSIDE, (5, 10)], seal=seals)
    assert OUTSIDE not in table.offers[1]
    assert (table.state.planks_down, table.hand(0)) == (2, [])


def test_planks_just_found_are_not_laid():
    table = Table().stand(0, OUTSIDE).hide(INSIDE, "planks")
    table.turn(0, 1, move=INSIDE)
    assert table.asked == ["move"]


@pytest.mark.parametrize("symbol", [RUNNER, TEETH, SWORDS, CROSSHAIR])
def test_a_survivor_breaks_planks_on_the_symbol_of_a_weapon_held(symbol):
    table = Table(weapons_used_up=True).stand(0, INSIDE, "axe").planks(*DOOR)
    table.turn(0, symbol, break_planks=table.opening(*DOOR))
    assert is_sealed(table.game, table.opening(*DOOR)) == (symbol != SWORDS)
    assert (table.at(0), table.seats[0].lives, table.hand(0)) == (INSIDE, 3, ["axe"])


def test_a_grenade_always_breaks_them_and_takes_the_turn():
    table = Table().stand(0, INSIDE, "grenade").planks(*DOOR)
    table.turn(0, break_planks=table.opening(*DOOR), blast="grenade")
    assert (table.state.planks_down, table.hand(0), table.at(0)) == (0, [], INSIDE)


def test_the_unarmed_cannot_try():
    table = Table().stand(0, INSIDE, "rocket_launcher").planks(*DOOR)
    table.moves(0, 1)
    assert table.asked == ["move"]
    with pytest.raises(IllegalChoice):
        table.stand(0, INSIDE, "grenade").turn(0, break_planks=table.opening(*DOOR), blast=NOTHING)


def test_only_planks_on_the_edge_of_ones_cell_can_be_broken():
    table = Table().stand(0, INSIDE, "axe").planks(*DOOR).planks(*WINDOW)
    with pytest.raises(IllegalChoice):
        table.turn(0, break_planks=table.opening(*WINDOW))


@pytest.mark.parametrize("symbol", [RUNNER, TEETH, SWORDS, CROSSHAIR])
def test_a_monster_at_the_planks_breaks_them_on_teeth(symbol):
    table = Table().eaten(1).monster(OUTSIDE).planks(*DOOR)
    table.turn(1, symbol, monster_break=table.opening(*DOOR))
    assert is_sealed(table.game, table.opening(*DOOR)) == (symbol != TEETH)
    assert table.asked == ["monster_break"]


def test_a_monster_must_begin_the_turn_at_the_planks():
    table = Table().eaten(1).monster((4, 11)).planks(*DOOR).planks(*WINDOW)
    table.turn(1, 2, monster=(4, 11), monster_move=OUTSIDE)
    assert table.asked == ["monster", "monster_move"]
    with pytest.raises(IllegalChoice):
        table.turn(1, monster_break=table.opening(*WINDOW))
