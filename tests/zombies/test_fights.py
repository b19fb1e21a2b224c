"""Fights, flight, kits, death and friends."""

import pytest

from balance.core.decision import IllegalChoice
from balance.games.zombies import NOTHING, fight_odds

from .table import CROSSHAIR, RUNNER, SWORDS, TEETH, Table, corridor

HERE, LAIR = (4, 7), (5, 7)
NEW_CARDS = {
    "brute": {"kind": "monster", "lives": 2, "bite": 2},
    "chainsaw": {"kind": "melee", "uses": 2},
    "bayonet": {"kind": "melee_and_firearm"},
    "bundle": {"kind": "grenade", "uses": 2},
    "hospital": {"kind": "kit", "heals": 3},
}


def facing(monster="zombie", *cards, who="ann", lives=None, **changes):
    table = Table(who, "bob", cards=NEW_CARDS, **changes)
    return table.stand(0, HERE, *cards, lives=lives).monster(LAIR, monster)


def attack(table, *spins, flee=(), **answers):
    return table.stand(0, HERE).turn(0, 1, *spins, move=[LAIR, *flee], **answers)


def test_a_revealed_monster_is_fought_at_once():
    table = Table().stand(0, HERE, "axe").hide(LAIR, "hell_hound")
    attack(table, TEETH, SWORDS)
    assert (table.seats[0].lives, table.monsters(), table.state.monsters_left) == (2, {}, 27)


@pytest.mark.parametrize(
    ("who", "cards", "kills_on"),
    [
        ("ann", [], []),
        ("ann", ["crossbow"], [SWORDS]),
        ("ann", ["shotgun"], [CROSSHAIR]),
        ("ann", ["bayonet"], [SWORDS, CROSSHAIR]),
        ("sasha", [], [SWORDS]),
        ("nadya", [], [CROSSHAIR]),
        ("nadya", ["knife"], [SWORDS, CROSSHAIR]),
    ],
)
@pytest.mark.parametrize("symbol", [SWORDS, CROSSHAIR])
def test_a_symbol_kills_given_its_class_of_weapon(who, cards, kills_on, symbol):
    table = facing("zombie", *cards, who=who, lives=1)
    attack(table, symbol, *([] if symbol in kills_on else [TEETH]))
    assert bool(table.monsters()) == (symbol not in kills_on)
    assert table.hand(0) == cards


def test_the_boss_shrugs_off_weapons_and_grenades():
    table = facing("swamp_horror", "bayonet", "grenade", lives=1)
    attack(table, SWORDS, CROSSHAIR, TEETH)
    assert table.monsters() == {LAIR: "swamp_horror"}
    assert "throw" not in table.asked


@pytest.mark.parametrize(
    ("monster", "card", "changes"),
    [
        ("zombie", "grenade", {}),
        ("brute", "grenade", {}),
        ("swamp_horror", "rocket_launcher", {}),
        ("swamp_horror", "grenade", {"grenade_kills_boss": True}),
    ],
)
def test_an_explosive_kills_with_no_spin_and_is_discarded(monster, card, changes):
    table = facing(monster, card, **changes)
    attack(table, throw=card)
    assert (table.monsters(), table.hand(0)) == ({}, [])


def test_the_launcher_is_no_use_on_an_ordinary_monster():
    with pytest.raises(IllegalChoice):
        attack(facing("zombie", "grenade", "rocket_launcher"), throw="rocket_launcher")


def test_kits_and_explosives_are_offered_before_each_spin():
    table = facing("zombie", "grenade", "first_aid_kit")
    attack(table, TEETH, heal=[NOTHING, NOTHING, "first_aid_kit"], throw=[NOTHING, "grenade"])
    assert table.asked == ["heal", "move", "heal", "throw", "heal", "throw"]
    assert table.seats[0].lives == 3


def test_a_kit_cannot_be_used_at_zero_lives():
    table = facing("zombie", "first_aid_kit", lives=1)
    attack(table, TEETH)
    assert (table.asked[-1], table.events[-1][0]) == ("heal", "change_sides")


@pytest.mark.parametrize(
    ("who", "kit", "changes", "lives"),
    [
        ("ann", "first_aid_kit", {}, 3),
        ("nastya", "first_aid_kit", {}, 4),
        ("ann", "hospital", {}, 5),
        ("nastya", "hospital", {}, 8),
        ("ann", "hospital", {"max_lives": 4}, 4),
        ("ann", "hospital", {"heal_above_start": False}, 3),
    ],
)
def test_what_a_kit_heals(who, kit, changes, lives):
    table = facing("zombie", kit, who=who, lives=2, **changes)
    table.turn(0, 1, move=(3, 7), heal=kit)
    assert (table.seats[0].lives, table.hand(0)) == (lives, [])


def test_a_kit_is_not_offered_at_or_above_the_cap():
    table = facing("zombie", "first_aid_kit", who="borya", max_lives=4)
    table.turn(0, 1, move=(3, 7))
    assert (table.seats[0].lives, table.asked) == (5, ["move"])


def test_a_monsters_bite_and_lives_and_wounds_that_last():
    table = facing("brute", "axe")
    attack(table, TEETH, SWORDS, RUNNER, 1, flee=[HERE])
    assert (table.seats[0].lives, table.monsters()) == (1, {LAIR: "brute"})
    attack(table, SWORDS)
    assert table.monsters() == {}


@pytest.mark.parametrize(
    ("who", "cards", "changes", "left"),
    [
        ("ann", ["axe"], {}, [["axe"], ["axe"]]),
        ("ann", ["axe", "knife"], {"weapons_used_up": True}, [["knife"], []]),
        ("sasha", ["axe"], {"weapons_used_up": True}, [["axe"], ["axe"]]),
        ("ann", ["chainsaw"], {}, [["chainsaw"], []]),
        ("ann", ["chainsaw", "knife"], {}, [["chainsaw", "knife"]] * 2),
    ],
)
def test_weapons_are_used_up_by_kills(who, cards, changes, left):
    table = facing("zombie", *cards, who=who, **changes)
    for hand in left:
        attack(table, SWORDS)
        assert table.hand(0) == hand
        table.monster(LAIR)


def test_wear_goes_with_a_card_that_is_handed_over():
    table = facing("zombie", "bundle").stand(1, (5, 6))
    attack(table, throw="bundle", give="bundle")
    table.monster((5, 5)).monster((4, 6)).turn(1, 1, move=(4, 6), throw="bundle")
    assert table.hand(0) == table.hand(1) == []


def test_a_flight_never_reenters_the_cell_of_the_fight():
    table = facing().monster((6, 7)).monster((5, 6)).monster((5, 8))
    assert table.flights(0, LAIR, 2) == {(6, 7), (5, 6), (5, 8), (3, 7), (4, 6), (4, 8)}


def test_max_has_his_extra_step_in_flight():
    assert {HERE, (3, 7)} <= facing(who="max").flights(0, LAIR, 1)


def test_nobody_may_stay_put_in_a_flight():
    with pytest.raises(IllegalChoice):
        attack(facing(may_stay=True), RUNNER, 1, flee=[NOTHING])


def test_with_nowhere_to_flee_the_fight_goes_on():
    table = corridor()
    table.stand(0, (2, 0), "axe").stand(1, (1, 0)).monster((0, 0))
    table.turn(0, 2, RUNNER, 1, SWORDS, move=(0, 0))
    assert (table.told("stay"), table.monsters()) == ([(0, 1)], {})


def test_fights_chain_and_a_fled_monster_stays_face_up():
    table = facing("zombie", "axe").hide((6, 7), "mutant_spider").monster((6, 8), "hell_hound")
    attack(table, RUNNER, 3, RUNNER, 1, SWORDS, flee=[(6, 7), (6, 8)])
    assert table.monsters() == {LAIR: "zombie", (6, 7): "mutant_spider"}


def test_the_monster_comes_first_then_belongings_then_the_card():
    table = facing("zombie", "axe").eaten(1, LAIR, "pistol").hide(LAIR, "hell_hound")
    attack(table, SWORDS, CROSSHAIR)
    names = [name for name, _ in table.events if name in ("kill", "collect", "reveal")]
    assert names == ["kill", "collect", "reveal", "kill"]


def test_a_survivor_who_flees_takes_nothing():
    table = facing().eaten(1, LAIR, "pistol").hide(LAIR, "key")
    attack(table, RUNNER, 1, flee=[HERE])
    assert (table.hand(0), table.cells(table.state.face_down)) == ([], {LAIR})


@pytest.mark.parametrize(("cards", "piles"), [(["key"], {LAIR}), ([], set())])
def test_the_dead_drop_what_they_hold_and_change_sides(cards, piles):
    table = facing("zombie", *cards)
    attack(table, TEETH, TEETH, TEETH)
    assert (table.state.survivors, table.cells(table.state.belongings)) == (0b10, piles)
    assert table.monsters() == {LAIR: "zombie"}


def befriend(table, *friends):
    table.seats[0].friends = sum(1 << table.characters.index(friend) for friend in friends)
    return table


@pytest.mark.parametrize(("friend", "lives"), [("sasha", 1), ("borya", 3)])
def test_a_friend_takes_over_with_the_whole_hand(friend, lives):
    table = befriend(facing("zombie", "key", lives=1), friend).stand(1, (5, 6))
    attack(table, TEETH)
    seat = table.seats[0]
    assert (table.characters[seat.character], seat.lives, seat.friends) == (friend, lives, 0)
    assert (table.at(0), table.hand(0), table.state.survivors) == (LAIR, ["key"], 0b11)
    assert table.asked == ["move"]


def test_the_player_chooses_among_several_friends_and_keeps_the_rest():
    table = befriend(facing(lives=1), "sasha", "max")
    attack(table, TEETH, friend="sasha")
    assert table.characters[table.seats[0].character] == "sasha"
    assert table.seats[0].friends == 1 << table.characters.index("max")
    with pytest.raises(IllegalChoice):
        attack(befriend(facing(lives=1), "sasha", "max"), TEETH, friend="borya")


def test_a_friend_leaves_its_killer_without_a_fight_and_has_its_own_ability():
    table = befriend(facing(lives=1), "max").stand(1, (5, 6))
    attack(table, TEETH)
    assert LAIR not in table.moves(1, 1)
    table.turn(0, 1, move=(3, 7))
    assert table.told("fight") == []


def test_a_fight_is_cut_off_by_the_limit_on_spins():
    table = facing(max_spins=4)
    assert not attack(table, SWORDS, SWORDS, SWORDS)
    assert table.state.stalled


ODDS = [
    ("zombie", [], (0, 0.8750, 0.1250)),
    ("swamp_horror", ["bayonet"], (0, 0.8750, 0.1250)),
    ("zombie", ["axe"], (0.3677, 0.5778, 0.0546)),
    ("zombie", ["axe", "pistol"], (0.5440, 0.4274, 0.0285)),
]


@pytest.mark.parametrize(("monster", "cards", "odds"), ODDS)
def test_the_odds_of_a_fight_from_three_lives(monster, cards, odds):
    table = facing(monster, *cards)
    assert fight_odds(table.game, 0, table.cards.index(monster), 3, 1) == pytest.approx(
        odds, abs=5e-5
    )


def test_the_odds_against_two_lives_and_a_double_bite():
    table, hit, bite = facing("brute", "axe"), 7 / 29, 11 / 29
    kill, _, die = fight_odds(table.game, 0, table.cards.index("brute"), 3, 2)
    assert (kill, die) == pytest.approx((hit**2 * (1 + 2 * bite), bite**2 * (1 + 2 * hit)))
