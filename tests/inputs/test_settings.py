import json

import numpy as np
import pytest

from balance import Strategy
from balance.inputs import (
    canonical_key,
    change,
    differences,
    limits_of,
    load_game,
    matching_keys,
    published,
    read_baseline,
    read_variant,
    settings_data,
    settings_from_data,
    value_of,
)
from tests.inputs.samples import BOX, DECKS, MARKET, PIG, counts, refused


@pytest.mark.parametrize(
    "settings",
    [
        {"players": 3, "deck.first_aid_kit": 9},
        {"Players": np.int8(3), "deck": {"First-aid kit": np.float64(9)}},
        ["players = 3", "DECK.аптечка=9.0"],
        "players=3 deck.first_aid_kit=9",
    ],
)
def test_ways_of_giving_settings(settings):
    scenario = read_baseline("Zombies", settings=settings).scenario
    assert scenario.settings.players == 3
    assert counts(scenario) == BOX | {"first_aid_kit": 9}


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("monsters_back_away", "No", False),
        ("monster_movement", "Close_In", "close-in"),
        ("hero.class", '"wizard"', "wizard"),
        ("seconds_per_turn", "50%", 0.5),
        ("dice.faces", "[2,3,3,4,4,5]", [2, 3, 3, 4, 4, 5]),
        ("dice.faces", "2,3,3,4,4,5", [2, 3, 3, 4, 4, 5]),
        ("dice.faces.6", "9", 9),
        ("levels.1.monster", "[orc, demon]", ["orc", "demon"]),
        ("levels.7.attack", "3", 3),
    ],
)
def test_typed_values(dungeon, key, typed, value):
    assert value_of(change(dungeon, {key: typed}), key) == value


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"players": True}, "players must be a whole number from 2 to 5, not true"),
        ({"players": 2.5}, "not 2.5"),
        ({"players": "300%"}, "whole number"),
        ({"players": float("nan")}, "whole number"),
        ({"players": "none"}, "whole number"),
        ({"players": 6}, "players must be from 2 to 5, not 6"),
        ({"deck.zombie": -1}, "deck.zombie must be from 0"),
        ({"deck.zombie": 10**30}, "too large"),
        ({"deck.zombie": 900}, "more cards than cells"),
        ({"may_stay": 1}, "true or false"),
        ({"plyers": 3}, "Did you mean 'players'?"),
        ({"zombie": 3}, "Did you mean 'deck.zombie'?"),
        ({"deck.granade": 3}, "Did you mean 'deck.grenade'?"),
        ({"deck": 3}, "table"),
        ({"players.max": 3}, "single value"),
        ({"characters.boria.lives": 3}, "Did you mean 'borya'?"),
        ({"characters.nobody.lives": 3}, "A new one needs: name"),
        ({"cards.zombi.lives": 3}, "Did you mean 'zombie'?"),
        ({"delivery": "lef"}, "Did you mean 'left'?"),
        ({"strategy": "gready"}, "Did you mean 'greedy'?"),
        ({"strategy": "hunter"}, "monster_strategy=hunter"),
        ({"strategy": "greedy:mistakes"}, "greedy:mistakes=0.05"),
        ({"strategy.mistakes": 2}, "from 0 to 1"),
        ({"strategy": "greedy,random"}, "2 strategies for 4 seats"),
        ({"monster_strategy": "huntr"}, "Did you mean 'hunter'?"),
        ({"strategy": r"C:\games\mine.py:x=1"}, r"C:\games\mine.py: no such file"),
    ],
)
def test_refusals(zombies, changes, words):
    with refused(words):
        change(zombies, changes)


def test_unknown_game():
    with refused("Did you mean 'zombies'?"):
        load_game("zombie")


def test_all_changes_are_made_before_any_is_judged(dungeon, zombies):
    assert change(dungeon, {"dice.sides": 2, "dice.faces": [1, 6]}).settings.dice.faces == (1, 6)
    new = change(zombies, {"deck.brute": 2, "cards.brute.lives": 2, "cards.brute.kind": "monster"})
    assert (new.settings.deck["brute"], new.settings.cards["brute"].lives) == (2, 2)


def test_a_strategy_for_each_seat():
    scenario = read_baseline(
        PIG, settings="players=3", strategy="hold:at=5,mistakes=10%,random,hold"
    ).scenario
    assert [(each.strategy.name, each.values) for each in scenario.players] == [
        ("hold", {"at": 5, "mistakes": 0.1}),
        ("random", {}),
        ("hold", {}),
    ]
    assert [each.values.get("at") for each in change(scenario, {"strategy.at": 9}).players][
        ::2
    ] == [9, 9]


def test_a_side_takes_parameters(zombies):
    scenario = change(zombies, {"monster_strategy.mistakes": 0.5, "monster_strategy": "passive"})
    assert scenario.settings.monster_strategy == "passive"
    assert differences(zombies, scenario) == {"monster_strategy": "passive:mistakes=0.5"}
    assert not change(scenario, {"monster_strategy": "hunter"}).sides


def test_a_bare_function_is_a_strategy():
    def roll_again(view):
        return False

    def rol_again(view):
        return False

    (player,) = read_baseline(PIG, strategy=roll_again).scenario.players
    assert player.strategy.decisions == {"roll_again": roll_again}
    with refused("Did you mean 'roll_again'?"):
        read_baseline(PIG, strategy=rol_again)


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("zombies", {"deck.zombie": 20, "strategy": "random:mistakes=0.5"}),
        ("zombies", {"cards.planks": None, "deck.planks": None, "characters.max": None}),
        ("zombies", {"cards.zombie.kind": "kit", "cards.zombie.speed_bonus": None}),
        ("zombies", {"zones.monsters.areas": "house", "characters.olya.name": "Оля"}),
        ("dungeon", {"levels.12": "none", "levels.3.count": 2, "monsters.demon.range": 1}),
        (MARKET, {"stalls.2.tax": None, "prices.sword": None, "prices.bow": 4}),
    ],
)
def test_differences_lead_back(game, changes):
    before = read_baseline(game).scenario
    after = change(before, changes)
    assert settings_data(after) != settings_data(before)
    for start, end in (before, after), (after, before):
        again = change(start, json.loads(json.dumps(differences(start, end))))
        assert (again.settings, again.players) == (end.settings, end.players)
    data = json.loads(json.dumps(settings_data(after)))
    assert settings_from_data(after.game, data) == after.settings
    assert published(after).settings == before.settings


def test_differences_keep_a_strategy_object_with_a_built_in_name(dungeon):
    mine = Strategy("greedy", base="random")
    changes = differences(dungeon, change(dungeon, {"strategy": mine}))
    assert change(dungeon, changes).players[0].strategy is mine


def test_a_slip_in_a_free_table_is_refused():
    with refused("Did you mean 'sword'?"):
        read_baseline(MARKET, settings="prices.swrd=4")


def test_keys(zombies, dungeon):
    assert canonical_key(zombies, "Deck.Hell hound") == "deck.hell_hound"
    assert limits_of(zombies, "players") == (2, 5)
    assert limits_of(zombies, "strategy.mistakes") == (0, 1)
    assert value_of(dungeon, "levels.7.attack") == 7  # the orc's own
    assert matching_keys(zombies, "deck.*") == [f"deck.{card}" for card in zombies.settings.cards]
    assert matching_keys(dungeon, "monsters.*.attack") == [
        f"monsters.{kind}.attack" for kind in ("spider", "skeleton", "orc", "demon")
    ]
    assert value_of(dungeon, "dice.faces.2") == 2
    assert value_of(zombies, "zones.monsters.min_distance") == 0
    with refused("levels.13"):
        canonical_key(dungeon, "levels.13.attack")
    with refused("levels has no '13'", "A new one needs: map, monster"):
        change(dungeon, {"levels.13.attack": 3})
    with refused("monsters.*.atack"):
        matching_keys(dungeon, "monsters.*.atack")
    with refused("Did you mean 'monsters.spider'?"):
        value_of(dungeon, "monsters.spidr.attack")


def test_variants(zombies, write):
    def changes(variant):
        return differences(zombies, read_variant(zombies, variant).scenario)

    assert changes("deck.grenade=6  deck.planks = 6") == {"deck.grenade": 6, "deck.planks": 6}
    assert changes('"deck.Hell hound=1" seats=[max, borya]') == {
        "deck.hell_hound": 1,
        "seats": ["max", "borya"],
    }
    assert changes(write("a=b c.toml", "players = 2")) == {"players": 2}
    assert changes(f"{DECKS / 'workbook.xlsx'}#deck") == {"deck.first_aid_kit": 8}
    assert changes("random:mistakes=0.1") == {"strategy": "random:mistakes=0.1"}
    assert changes(write("my bot.py", 'BASE = "random"')) == {"strategy": "my bot.py"}
    assert read_variant(zombies, {"Players": 2}).label == "players=2"
    for missing in ("My Cards.csv", "decks/new", "deck.xlsx#Tab", "mine.py"):
        with refused("no such file"):
            read_variant(zombies, missing)
