"""Gear, traps, and the effects that a card or a character may have."""

import pytest
from pydantic import ValidationError

from balance.core.decision import IllegalChoice
from balance.games.zombies import (
    ABSORBS,
    NOTHING,
    PEEKS,
    RESPINS,
    charges_left,
    fight_odds,
    peeked_card,
)
from balance.games.zombies.game import game
from balance.games.zombies.measures import effects_in_play

from .table import NO_CARDS, RUNNER, SWORDS, TEETH, Table, settings, xs

HERE, THERE = (4, 7), (5, 7)
CARDS = {
    "armour": {"kind": "gear", "absorbs": 1},
    "plate": {"kind": "gear", "absorbs": 2},
    "charm": {"kind": "gear", "respins": 2},
    "torch": {"kind": "gear", "peeks": 2},
    "shoes": {"kind": "gear", "move_bonus": 1},
    "anvil": {"kind": "gear", "move_bonus": -2},
    "relic": {"kind": "gear", "absorbs": 1, "respins": 1, "move_bonus": 1},
    "buckler": {"kind": "melee", "absorbs": 1},
    "lamp": {"kind": "melee", "peeks": 1},
    "brute": {"kind": "monster", "bite": 3},
    "pup": {"kind": "monster", "bite": 0},
    "crawler": {"kind": "monster", "no_flight": True},
    "jaws": {"kind": "trap", "bite": 2, "skips": 1},
    "pit": {"kind": "trap", "bite": 0, "skips": 2},
}


def holding(*cards, own=None, lives=None, more=None, **changes):
    """Sasha, whose own melee weapon can end any fight."""
    characters = {"sasha": own or {}}
    table = Table("sasha", "bob", cards=CARDS | (more or {}), characters=characters, **changes)
    return table.stand(0, HERE, *cards, lives=lives)


def fight(table, monster, *spins, **answers):
    table.stand(0, HERE).monster(THERE, monster).turn(0, 1, *spins, move=THERE, **answers)
    return table


def count(table, effect):
    return table.game.measures.effects[list(effects_in_play(table.settings)).index(effect)]


def line(*cards, who="ann", **changes):
    """Seat 0 is on cell 0 of a corridor of 20."""
    board = "   ".join("S" + "." * 18 + "T")
    table = Table(who, "bob", board=board, deck=NO_CARDS, cards=CARDS, **changes)
    return table.stand(0, (0, 0), *cards).stand(1, (19, 0))


def test_gear_is_taken_and_handed_over():
    table = holding().hide(THERE, "armour").stand(1, (6, 7))
    table.turn(0, 1, move=THERE, give="armour")
    assert (table.hand(0), table.hand(1)) == ([], ["armour"])


def test_a_bite_is_absorbed_whole_and_the_card_then_goes():
    table = fight(holding("plate", lives=9), "brute", TEETH, SWORDS)
    assert (table.seats[0].lives, table.hand(0)) == (9, ["plate"])
    fight(table, "brute", TEETH, TEETH, SWORDS)
    assert (table.seats[0].lives, table.hand(0), count(table, "bites_absorbed")) == (6, [], 2)
    assert table.game.measures.used[table.cards.index("plate")] == 2


def test_a_bite_of_nothing_wastes_no_armour():
    assert fight(holding("armour"), "pup", TEETH, SWORDS).hand(0) == ["armour"]


def test_the_characters_own_go_first_then_gear_then_a_weapon():
    table = holding("buckler", "armour", own={"absorbs": 1})
    hands = [fight(table, "zombie", TEETH, SWORDS).hand(0) for _ in range(4)]
    assert hands == [["armour", "buckler"], ["buckler"], [], []]
    assert table.seats[0].lives == 2


def test_a_card_stays_until_all_that_runs_out_has():
    table = holding("relic")
    fight(table, "zombie", TEETH, TEETH, SWORDS, spin_again=[0, 0, 0])
    assert (table.hand(0), table.seats[0].lives) == (["relic"], 2)
    assert fight(table, "zombie", TEETH, SWORDS, spin_again=1).hand(0) == []


def test_a_key_is_never_lost_to_a_bite():
    table = holding("key", more={"key": {"absorbs": 1}})
    fight(table, "zombie", TEETH, TEETH, SWORDS)
    assert (table.hand(0), table.seats[0].lives) == (["key"], 2)


def test_a_kit_that_is_used_takes_its_absorbs_with_it():
    kits = {"first_aid_kit": {"absorbs": 2}}
    table = fight(holding("first_aid_kit", "first_aid_kit", more=kits), "zombie", TEETH, SWORDS)
    table.turn(0, 1, move=HERE, heal="first_aid_kit")
    assert charges_left(table.game, 0, ABSORBS) == 2


@pytest.mark.parametrize(("given", "left"), [(1, [1, 2]), (2, [0, 3])])
def test_what_is_spent_stays_spent_and_is_handed_over_last(given, left):
    table = fight(holding("plate", "plate"), "zombie", TEETH, SWORDS).stand(1, (6, 7))
    table.turn(0, 1, move=HERE, give=["plate"] * given)
    assert [charges_left(table.game, seat, ABSORBS) for seat in (0, 1)] == left


def test_a_respin_takes_back_any_symbol_and_may_be_repeated():
    table = fight(holding("charm"), "zombie", TEETH, RUNNER, TEETH, SWORDS, spin_again=[1, 1])
    assert (table.seats[0].lives, table.hand(0), table.at(0)) == (2, [], THERE)
    assert table.asked.count("spin_again") == count(table, "spins_taken_again") == 2


def test_the_distance_of_a_flight_is_not_taken_again():
    table = holding("charm").monster(THERE)
    table.turn(0, 1, RUNNER, 1, move=[THERE, HERE], spin_again=0)
    assert table.asked.count("spin_again") == 1


def test_with_no_flight_the_runner_means_spin_again_for_nothing():
    table = fight(holding("charm"), "crawler", RUNNER, RUNNER, SWORDS, spin_again=0)
    assert (table.at(0), table.monsters(), count(table, "flights_denied")) == (THERE, {}, 2)
    assert charges_left(table.game, 0, RESPINS) == 2


def test_the_odds_of_a_fight_with_no_flight():
    table = holding()
    die = (110 / 180) ** 3
    odds = fight_odds(table.game, 0, table.cards.index("crawler"), 3, 1)
    assert odds == pytest.approx((1 - die, 0, die))


@pytest.mark.parametrize(
    ("who", "cards", "spin", "lengths"),
    [
        ("ann", ["shoes"], 3, [3, 4]),
        ("ann", ["shoes", "shoes"], 1, [1, 2, 3]),
        ("max", ["shoes"], 2, [2, 3, 4]),
        ("ann", ["anvil"], 4, [2]),
        ("ann", ["anvil"], 2, [1]),
        ("ann", ["anvil", "shoes"], 4, [2, 3]),
        ("max", ["anvil"], 1, [1, 2]),
        ("ann", ["shoes"] * 12, 4, range(4, 13)),
    ],
)
def test_the_lengths_of_a_move(who, cards, spin, lengths):
    assert xs(line(*cards, who=who, retrace_steps=False).moves(0, spin)) == list(lengths)


def test_no_move_is_longer_than_15_and_the_designer_is_told():
    assert max(xs(line(*["shoes"] * 14).moves(0, 4))) == 15
    [warning] = settings(cards=CARDS, deck={"shoes": 11}).warnings()
    assert "could be 16 steps, but none is played as longer than 15" in warning
    assert settings(cards=CARDS, deck={"shoes": 10}).warnings() == []


def test_a_characters_bonus_counts_in_a_flight():
    table = line(characters={"ann": {"move_bonus": 2}}, retrace_steps=False).monster((1, 0))
    assert xs(table.flights(0, (1, 0), 2)) == [3, 4, 5]


def test_a_bonus_is_counted_when_it_was_needed():
    table = line("shoes")
    table.turn(0, 3, move=(3, 0))
    table.turn(0, 3, move=(7, 0))
    assert count(table, "moves_lengthened") == 1
    assert table.game.measures.used[table.cards.index("shoes")] == 1


def test_a_card_that_is_peeked_at_is_known_and_stays_asleep():
    table = line("torch").hide((4, 0), "zombie").hide((3, 0), "key")
    table.turn(0, 1, peek_at=(4, 0), move=(1, 0))
    seen = [peeked_card(table.game, cell) for cell in (3, 4)]
    assert seen == [NOTHING, table.cards.index("zombie")]
    assert (table.monsters(), xs(table.cells(table.state.face_down))) == ({}, [3, 4])
    assert table.asked[:3] == ["peek_at", "peek_at", "move"]
    table.turn(0, 2, peek_at=(3, 0), move=(3, 0))
    assert (table.hand(0), xs(table.cells(table.state.peeked))) == (["key"], [4])


@pytest.mark.parametrize("cells", [[(5, 0)], [(2, 0)], [(4, 0), (4, 0)]])
def test_a_peek_needs_an_unseen_card_within_four_steps(cells):
    table = line("torch").hide((3, 0), "key").hide((4, 0), "zombie").hide((5, 0), "zombie")
    with pytest.raises(IllegalChoice):
        table.turn(0, 1, peek_at=cells)


def test_a_weapon_outlasts_its_peeks():
    table = line("lamp").hide((4, 0), "zombie")
    table.turn(0, 1, peek_at=(4, 0), move=(1, 0))
    assert (table.hand(0), charges_left(table.game, 0, PEEKS)) == (["lamp"], 0)


def test_a_trap_acts_once_and_costs_the_next_turn():
    table = holding("first_aid_kit").hide(THERE, "jaws")
    table.turn(0, 1, move=THERE)
    assert (table.seats[0].lives, table.hand(0)) == (1, ["first_aid_kit"])
    table.turn(0)
    assert table.asked == []
    table.turn(0, 2, move=THERE)
    assert table.seats[0].lives == 1
    assert (count(table, "traps_sprung"), count(table, "turns_missed")) == (1, 1)


def test_armour_stops_a_traps_bite_but_not_its_hold():
    table = holding("armour").hide(THERE, "jaws")
    table.turn(0, 1, move=THERE)
    assert (table.seats[0].lives, table.seats[0].skips, table.hand(0)) == (3, 1, [])


def test_a_trap_can_kill_and_is_named_as_the_killer():
    table = holding("key", lives=2).hide(THERE, "jaws")
    table.turn(0, 1, move=THERE)
    assert (table.seats[0].lives, table.cells(table.state.belongings)) == (0, {THERE})
    killers = list(game.axis("monster", table.settings))
    assert killers[table.game.measures.killer[table.characters.index("sasha")]] == "jaws"
    table.turn(0, 1)
    assert table.told("pass")


def test_one_who_is_caught_can_be_attacked_and_a_friend_starts_afresh():
    characters = {"sasha": {"absorbs": 1}, "cat": {"absorbs": 2}}
    table = Table("sasha", "bob", cards=CARDS, characters=characters).stand(0, HERE, lives=1)
    table.seats[0].friends = 1 << table.characters.index("cat")
    table.hide(THERE, "pit").eaten(1).monster((6, 7), "mutant_spider").turn(0, 1, move=THERE)
    assert (table.seats[0].skips, charges_left(table.game, 0, ABSORBS)) == (2, 1)
    table.turn(1, 1, TEETH, TEETH, monster=(6, 7), monster_move=THERE)
    assert (table.seats[0].skips, charges_left(table.game, 0, ABSORBS)) == (0, 2)


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ({"kind": "monster", "absorbs": 1}, "'absorbs' does nothing on a card of kind 'monster'"),
        ({"kind": "gear", "skips": 1}, "make the kind trap"),
        ({"kind": "trap", "no_flight": True}, "make the kind monster or boss"),
    ],
)
def test_an_effect_that_would_do_nothing_is_refused(card, message):
    with pytest.raises(ValidationError, match=message):
        settings(cards={"new": card})


def test_an_item_is_gear_unless_it_is_one_from_the_box():
    found = settings(cards={"rock": {"kind": "item"}, "key": {"kind": "item"}}, deck={"rock": 1})
    assert (found.cards["rock"].kind, found.cards["key"].kind) == ("gear", "key")
    [warning] = found.warnings()
    assert warning.startswith("rock does nothing")


def test_traps_have_a_zone_and_the_id_is_still_free_without_them():
    zones = {"traps": {"areas": ["house"]}}
    for cards in ({"pit": CARDS["pit"]}, {"traps": {"kind": "planks"}}):
        table = Table(cards=cards, deck=dict.fromkeys(cards, 9), zones=zones)
        [card] = map(table.cards.index, cards)
        cells = [cell for cell, each in enumerate(table.game.hidden.cards) if each == card]
        assert [table.settings.plan.marks[cell].islower() for cell in cells] == [True] * 9
