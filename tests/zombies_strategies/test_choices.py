"""What the strategies choose on tables laid out by hand."""

from types import SimpleNamespace

import pytest

from balance.engine.bases import choose, lineage, packed_params
from balance.games.zombies import NOTHING, add
from balance.games.zombies.game import game
from balance.games.zombies.strategies.goals import Outlook, brief
from tests.zombies.table import CROSSHAIR, SWORDS, TEETH, Table

BATHROOM_WINDOW, BATHROOM_DOOR = ((1, 4), (2, 4)), ((3, 5), (4, 5))


def mind(table, name, *decisions, side="players", goal=None, **values):
    """Answers for `Table.turn`, one for each time that a decision is named."""
    player = choose(game, game.strategy(name, side), values)
    found = lineage(game, player.strategy)
    extras = {"params": packed_params(game, player), "memory": Outlook()}
    if goal:
        add(extras["memory"].goals, table.cell(goal))
    extras["tables"] = brief(table.settings, table.rules, extras["params"])

    def answer(decision):
        decide = found.maker(decision).strategy.decisions[decision]
        shown = ("seat", "seats", "round", "random", "state", "rules")
        return lambda view: decide(
            SimpleNamespace(**{field: getattr(view, field) for field in shown}, **extras)
        )

    return {each: [answer(each)] * decisions.count(each) for each in decisions}


def choice(table, name, decision, **values):
    """What seat 0 answers on the table as it stands: a card's id, or None."""
    view = SimpleNamespace(seat=0, seats=table.game.seats, round=1, random=None)
    view.state, view.rules = table.state, table.rules
    card = mind(table, name, decision, **values)[decision][0](view)
    return None if card == NOTHING else table.cards[card]


def move(table, name, spin, *more_spins):
    table.turn(0, spin, *more_spins, **mind(table, name, "move"))
    return table.at(0)


def fighting(*cards, lives=3, monster="zombie", **changes):
    return Table(**changes).stand(0, (5, 0), *cards, lives=lives).monster((5, 0), monster)


@pytest.mark.parametrize(
    ("name", "lives", "bite", "heals"),
    [
        ("expert", 2, 1, False),
        ("expert", 1, 1, True),
        ("expert", 2, 2, True),
        ("cautious", 3, 1, True),
        ("cautious", 4, 1, False),
        ("selfish", 9, 1, True),
    ],
)
def test_when_a_kit_is_used(name, lives, bite, heals):
    table = fighting("first_aid_kit", lives=lives, cards={"zombie": {"bite": bite}})
    assert choice(table, name, "heal") == ("first_aid_kit" if heals else None)


def test_expert_lets_a_friend_take_over_unless_that_loses_an_ability():
    for character, kit in (("ann", None), ("nastya", "first_aid_kit")):
        table = Table(character, "bob").stand(0, (5, 0), "first_aid_kit", lives=1).monster((5, 0))
        table.seats[0].friends = 1 << table.characters.index("cat")
        assert choice(table, "expert", "heal") == kit


@pytest.mark.parametrize(
    ("name", "cards", "lives", "throws"),
    [
        ("expert", ("axe",), 3, False),
        ("expert", ("axe",), 1, True),
        ("expert", (), 3, True),
        ("aggressive", ("axe", "pistol"), 3, True),
    ],
)
def test_when_a_grenade_is_thrown(name, cards, lives, throws):
    table = fighting("grenade", *cards, lives=lives)
    assert choice(table, name, "throw") == ("grenade" if throws else None)


def test_expert_keeps_its_grenade_if_the_launcher_will_do():
    table = fighting("grenade", "rocket_launcher", monster="swamp_horror", grenade_kills_boss=True)
    assert choice(table, "expert", "throw") == "rocket_launcher"


def gift(name, cards, *, lives, theirs=()):
    table = Table().stand(0, (4, 0), *cards, lives=lives).stand(1, (5, 0), *theirs)
    table.state.receiver = 1
    return choice(table, name, "give")


@pytest.mark.parametrize("card", ["axe", "grenade", "rocket_launcher", "first_aid_kit"])
def test_gear_goes_to_the_fitter_player(card):
    assert gift("expert", [card], lives=1) == card
    assert gift("expert", [card], lives=5) is None
    assert gift("selfish", [card], lives=1) is None


def test_the_scout_parts_with_a_spare_weapon():
    assert gift("expert", ["axe", "knife"], lives=5) in ("axe", "knife")
    assert gift("expert", ["axe", "pistol"], lives=5) is None


def test_the_key_is_kept_safe_during_the_search_and_then_goes_to_the_fitter_player():
    assert gift("expert", ["key"], lives=5) == "key"
    assert gift("expert", ["key"], lives=1) is None
    assert gift("expert", ["key"], lives=5, theirs=["petrol_can"]) is None
    assert gift("expert", ["key"], lives=1, theirs=["petrol_can"]) == "key"


@pytest.mark.parametrize(
    ("name", "lives", "turns_it"),
    [("expert", 4, True), ("expert", 2, False), ("aggressive", 2, True), ("selfish", 3, False)],
)
def test_who_turns_a_card(name, lives, turns_it):
    table = Table().stand(0, (4, 0), lives=lives).stand(1, (0, 0)).hide((5, 0), "axe")
    assert (move(table, name, 1) == (5, 0)) == turns_it


def test_the_scout_fetches_its_gear_first():
    table = Table().stand(0, (4, 0), lives=5).stand(1, (0, 0), "axe", lives=1).hide((5, 0), "key")
    assert move(table, "expert", 1) == (3, 0)


def test_the_scout_does_not_leave_the_key_behind():
    table = Table().stand(0, (4, 0), "petrol_can", lives=5).stand(1, (0, 0), "key", lives=1)
    assert move(table, "expert", 1) == (3, 0)


def test_expert_searches_where_the_zones_put_the_key_and_the_can():
    zones = {"key": {"cells": [[9, 0]]}, "petrol_can": {"cells": [[10, 0]]}}
    table = Table(zones=zones).stand(0, (4, 0), lives=5).hide((3, 0), "axe").hide((9, 0), "key")
    assert move(table, "expert", 1) == (5, 0)


def test_expert_takes_the_launcher_to_the_boss():
    table = Table().stand(0, (4, 0), "rocket_launcher", lives=5).hide((0, 0), "key")
    table.monster((6, 0), "swamp_horror").turn(0, 2, **mind(table, "expert", "move", "throw"))
    assert table.monsters() == {}


def test_only_aggressive_picks_a_fight():
    def table():
        return Table().stand(0, (4, 0), "axe", lives=5).hide((0, 0), "key").monster((5, 0))

    assert move(table(), "aggressive", 1, SWORDS) == (5, 0)
    assert move(table(), "expert", 1) == (3, 0)


@pytest.mark.parametrize(
    ("name", "hunted", "seals"),
    [("expert", True, 1), ("expert", False, 0), ("cautious", False, 1), ("aggressive", True, 0)],
)
def test_who_boards_a_monster_out(name, hunted, seals):
    table = Table().stand(0, (1, 4), "planks", lives=5).monster((0, 4))
    if hunted:
        table.eaten(1)
    table.turn(0, 1, move=(2, 4), **mind(table, name, "seal", goal=(5, 5)))
    assert [told[1] for told in table.told("seal")] == [table.opening(*BATHROOM_WINDOW)] * seals


def test_expert_does_not_board_up_its_own_way():
    table = Table().eaten(1).stand(0, (1, 4), "planks").monster((0, 4))
    table.turn(0, 1, move=(2, 4), **mind(table, "expert", "seal", goal=(0, 3)))
    assert not table.told("seal")


def test_expert_breaks_planks_only_to_save_a_long_walk():
    def table():
        return Table().stand(0, (2, 4), "pistol", lives=5).planks(*BATHROOM_WINDOW)

    def answers(table, detour):
        return mind(table, "expert", "break_planks", goal=(0, 4), detour=detour)

    shut_in, hurried, patient = table().planks(*BATHROOM_DOOR), table(), table()
    for each, detour in ((shut_in, 100), (hurried, 6)):
        each.turn(0, CROSSHAIR, **answers(each, detour))
        assert each.told("break") == [(0, each.opening(*BATHROOM_WINDOW), True)]
    patient.turn(0, 1, move=(2, 3), **answers(patient, 100))
    assert not patient.told("break")


def guard(table, *spins, decisions=("monster", "monster_move")):
    table.turn(1, *spins, **mind(table, "guard", *decisions, side="monsters"))
    return set(table.monsters())


def test_guard_takes_up_a_post_rather_than_attack_far_from_one():
    table = Table().eaten(1).stand(0, (0, 10)).monster((0, 8), "mutant_spider")
    assert guard(table.monster((6, 1), "mutant_spider"), 2) == {(0, 8), (8, 1)}


def test_guard_stays_on_a_dropped_key():
    table = Table().eaten(1, (0, 5), "key").stand(0, (0, 6)).monster((0, 5), "hell_hound")
    assert guard(table, 2, decisions=("monster",)) == {(0, 5)}


def test_guard_attacks_near_a_post():
    table = Table().eaten(1).stand(0, (6, 0), lives=1).monster((4, 0), "mutant_spider")
    assert guard(table, 2, TEETH) == {(6, 0)}
