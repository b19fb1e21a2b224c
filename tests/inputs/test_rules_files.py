import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.inputs import change, differences, read_baseline, rules_text
from tests.inputs.samples import BOX, DECKS, MARKET, PIG, counts, refused


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("zombies", {}),
        ("dungeon", {}),
        (PIG, {"target": 50}),
        (
            "zombies",
            {"cards.planks": None, "deck.planks": None, "monster_strategy": "random:mistakes=0.5"},
        ),
        ("zombies", {"cards.zombie.kind": "kit", "cards.zombie.speed_bonus": None}),
        ("zombies", {"cards.Мистер Икс": {"kind": "boss"}, "zones.key.cells": [[1, 1]]}),
        ("dungeon", {"levels.12": None, "levels.7.attack": 1, "dice.faces": [1, 1, 2, 3, 5, 8]}),
        (MARKET, {"format": "sealed", "stalls.1.tax": None, "prices.sword": None}),
    ],
)
def test_a_printed_file_reads_back(write, game, changes):
    scenario = read_baseline(game, settings=changes).scenario
    again = read_baseline(game, rules=write("rules.toml", rules_text(scenario))).scenario
    assert again.settings == scenario.settings
    assert differences(scenario, again) == {}


@settings(max_examples=60)
@given(st.text(st.sampled_from("a'\"\\\n\r\t\x1b\x7f#= ё"), max_size=8))
def test_any_text_is_written_as_it_is(text):
    scenario = read_baseline(MARKET, settings={"cards": {"ruby": {"name": text}}}).scenario
    assert tomllib.loads(rules_text(scenario))["cards"]["ruby"]["name"] == text


def test_a_printed_file_is_readable(zombies):
    text = rules_text(zombies)
    assert text.startswith('game = "zombies"\nformat = 1\n')
    assert "\nS   S   .   ." in text
    assert text.count("The lives that a kit gives.") == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1251"])
def test_as_notepad_saves_it(write, encoding):
    file = write("r.toml", '# Мои правила\r\n[deck]\r\n"Зомби" = 9\r\n', encoding)
    reading = read_baseline("zombies", rules=file)
    assert counts(reading.scenario) == BOX | {"zombie": 9}
    assert reading.notes == ("r.toml: 1 change: deck.zombie 17 → 9.",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\nplayers = 9", "r.toml, line 2: players must be from 2 to 5, not 9"),
        ("[deck]\n\nzombi = 3", "line 3: zombies has no setting 'deck.zombi'"),
        ("[deck]\nzombie = 3\nZombie = 4", "line 3: 'deck.Zombie' repeats 'deck.zombie'"),
        ("[characters.max]\nlives = 2.5", "line 2: characters.max.lives must be a whole number"),
        ("[characters.boria]\nlives = 2", "line 1: characters has no 'boria'"),
        ("[cards.brute]\nlives = 2", "A new one needs: kind"),
        ("players = 3\n[zones.key]\nareas = ['atic']", "line 3: zones.key.areas"),
        ("players = 3\nboard = '''\nS . x\n.\n'''", "line 2: board"),
        ("players = 1979-05-27", "whole number"),
        ("delivery = left", "Put text in quotes"),
        ("delivery = “left”", "straight quotes"),
        ("players = 2\nplayers = 3", "twice"),
        ("board = '''\n", "closing quote"),
        ('game = "dungeon"', "holds the rules of 'dungeon'"),
        ("format = 2", "later version"),
        ('strategy = "random"', "--strategy"),
        ("#" * (10 * 2**20 + 1), "10 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(write, text, words):
    with refused("r.toml", words):
        read_baseline("zombies", rules=write("r.toml", text))


def test_the_order_of_layers_and_that_only_the_result_is_judged(write):
    rules = write("r.toml", "players = 2\n[deck]\nzombie = 500")
    reading = read_baseline(
        "zombies",
        rules=rules,
        deck=DECKS / "published.csv",
        add_cards=DECKS / "three-more.csv",
        settings={"deck.Field hospital": 3},
    )
    assert reading.scenario.settings.players == 2
    assert counts(reading.scenario) == BOX | {"brute": 2, "chainsaw": 1, "field_hospital": 3}


def test_deleting_a_line_from_a_table_is_pointed_out(write, zombies):
    text = rules_text(zombies).replace("planks = 8\n", "")
    reading = read_baseline("zombies", rules=write("r.toml", text))
    assert counts(reading.scenario) == BOX
    assert "does not mention deck.planks" in reading.notes[1]


def test_a_list_of_levels_takes_the_place_of_all(write):
    level = '[[levels]]\nmap = "A"\nmonster = "orc"\ncells = [[3, 0]]\n'
    scenario = read_baseline("dungeon", rules=write("r.toml", level * 2)).scenario
    assert {key: each.monster for key, each in scenario.settings.levels.items()} == {
        "1": "orc",
        "2": "orc",
    }
    assert len(change(scenario, {"levels.2": "none"}).settings.levels) == 1
