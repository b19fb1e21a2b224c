"""Winning, losing and stalling, and what is recorded about them."""

import pytest

from balance.core.match import LOSS, TIMEOUT, WIN
from balance.core.measures import ABSENT
from balance.games.zombies.endings import ENDINGS
from balance.games.zombies.kernel import finish

from .table import RUNNER, SWORDS, TEETH, Table

BESIDE, TRUCK, FAR_END = (7, 1), (8, 1), (10, 1)


def ending(table, won=False):
    outcome = finish(table.game, won)
    return outcome, list(ENDINGS)[table.game.measures.ending]


def arriving(*cards, **changes):
    return Table(**changes).stand(0, BESIDE, *cards)


def test_one_survivor_with_both_cards_may_leave_alone():
    table = arriving("key", "petrol_can").monster(FAR_END)
    assert table.turn(0, 3, move=TRUCK)
    assert ending(table, True) == (WIN, "some_escaped")
    assert list(table.game.measures.escape_chance) == [1, 0]


def test_the_cards_may_arrive_with_different_players():
    table = arriving("key").stand(1, FAR_END, "petrol_can")
    assert table.turn(0, 1, move=TRUCK)
    assert ending(table, True) == (WIN, "everyone_escaped")
    assert table.game.measures.used[table.cards.index("key")] == 1


def test_two_keys_are_not_a_key_and_a_can_but_any_key_will_do():
    spare = {"cards": {"spare": {"kind": "key"}}}
    assert not arriving("key", "spare", **spare).turn(0, 1, move=TRUCK)
    assert arriving("petrol_can", "spare", **spare).turn(0, 1, move=TRUCK)


def test_a_card_on_the_truck_is_revealed_and_a_monster_must_be_beaten():
    table = arriving("key", "petrol_can", "axe").hide(TRUCK, "zombie")
    assert not table.turn(0, 1, RUNNER, 1, move=[TRUCK, BESIDE])
    assert table.turn(0, 1, SWORDS, move=TRUCK)


def test_a_holder_left_standing_on_a_face_down_card_has_not_cleared_the_truck():
    table = Table().stand(0, TRUCK, "key", "petrol_can").hide(TRUCK, "planks").eaten(1)
    assert not table.turn(1, 2)
    assert table.turn(0, 2, move=TRUCK)


def test_the_key_may_be_found_on_the_truck():
    assert arriving("petrol_can").hide(TRUCK, "key").turn(0, 1, move=TRUCK)


def test_a_flight_on_to_the_truck_wins():
    table = Table().stand(0, (6, 1), "key", "petrol_can").monster(BESIDE)
    assert table.turn(0, 1, RUNNER, 2, move=[BESIDE, TRUCK])


def test_a_hand_over_wins_before_the_move():
    assert arriving("key").stand(1, TRUCK, "petrol_can").turn(0, give="key")


def test_a_monster_leaving_a_holders_cell_wins_for_the_survivors():
    table = Table().stand(0, TRUCK, "key", "petrol_can").monster(TRUCK).eaten(1)
    assert not table.turn(1, 2)
    assert table.turn(1, 2, monster=TRUCK, monster_move=BESIDE)


def test_that_win_comes_before_the_monsters_attack_on_someone_else():
    table = Table("ann", "bob", "cat").stand(0, TRUCK, "key", "petrol_can").stand(1, BESIDE)
    assert table.monster(TRUCK).eaten(2).turn(2, 2, monster=TRUCK, monster_move=BESIDE)
    assert table.told("fight") == []


@pytest.mark.parametrize("delivery", ["held", "left"])
def test_whether_cards_may_be_left_at_the_truck(delivery):
    table = arriving("key", delivery=delivery).stand(1, (11, 1), "petrol_can")
    assert not table.turn(0, 1, move=TRUCK)
    assert not table.turn(0, 1, move=BESIDE)
    assert table.turn(1, 1, move=FAR_END) == (delivery == "left")


@pytest.mark.parametrize(
    ("rule", "escape_wins", "killing_wins"),
    [("not-needed", True, False), ("needed", False, False), ("enough", True, True)],
)
def test_whether_every_monster_must_be_killed(rule, escape_wins, killing_wins):
    table = arriving("key", "petrol_can", kill_all_monsters=rule)
    assert table.turn(0, 1, move=TRUCK) == escape_wins
    for cards, wins in [(["axe"], killing_wins), (["axe", "key", "petrol_can"], True)]:
        table = arriving(*cards, kill_all_monsters=rule).monster(TRUCK)
        table.state.monsters_left = 1
        assert table.turn(0, 1, SWORDS, move=TRUCK) == wins


def test_deaths_are_counted_in_the_players_own_turns():
    table = Table("ann", "bob", "cat").monster((0, 10), "hell_hound").stand(2, (0, 8), lives=1)
    table.stand(0, (0, 11), lives=1).turn(0, 1, TEETH, move=(0, 10))
    table.turn(0, 1, TEETH, monster=(0, 10), monster_move=(0, 8))
    table.turn(1, 1, move=(2, 11))
    assert ending(table) == (TIMEOUT, "out_of_time")
    measures, cat = table.game.measures, table.characters.index("cat")
    assert (list(measures.death_turn), measures.first_death_turn) == ([1, ABSENT, 1], 1)
    assert list(measures.time_eliminated) == [4, ABSENT, 1]
    assert (list(measures.death_chance), measures.players_eaten) == ([1, 0, 1], 2)
    assert (measures.killer[cat], measures.character_death_turn[cat]) == (
        table.cards.index("hell_hound"),
        1,
    )
    assert measures.character_death_chance[table.characters.index("max")] == ABSENT
    assert measures.death_cells[0][table.cell((0, 8))] == 1


@pytest.mark.parametrize(
    ("cards", "how"), [(["key"], "eaten_searching"), (["key", "petrol_can"], "eaten_after_finding")]
)
def test_the_game_is_lost_when_all_are_eaten(cards, how):
    assert ending(Table().eaten(0, BESIDE, *cards).eaten(1)) == (LOSS, how)


def test_the_causes_of_a_stall():
    assert ending(Table().monster(BESIDE, "swamp_horror"))[1] == "out_of_time"
    covered = Table().monster(BESIDE, "swamp_horror").hide(BESIDE, "key")
    guarded = Table().monster(BESIDE, "swamp_horror").eaten(1, BESIDE, "petrol_can")
    assert ending(covered) == ending(guarded) == (TIMEOUT, "blocked_by_boss")
    bathroom = Table().stand(0, (2, 3)).planks((1, 4), (2, 4)).planks((3, 5), (4, 5))
    assert ending(bathroom) == (TIMEOUT, "sealed_in")
    endless = arriving(max_spins=2).monster(TRUCK)
    endless.turn(0, 1, SWORDS, move=TRUCK)
    assert ending(endless) == (TIMEOUT, "endless_fight")
