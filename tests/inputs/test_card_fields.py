"""What the cells of a designer's list become."""

import pytest

from balance.inputs import read_baseline, read_sheet_cards
from tests.inputs.designed import Designed
from tests.inputs.samples import refused


def with_cells(write, heading, cells, file="d.csv"):
    rows = (f'{name},1,"{cell}"' for name, cell in zip("abcdefgh", cells, strict=False))
    return write(file, "\n".join([f"Name,Qty,{heading}", *rows]))


@pytest.mark.parametrize(
    ("heading", "cells", "source", "values"),
    [
        ("Hit", ["90%", "7,5 %", "-"], "float", [0.9, 0.075, 0]),
        ("Hit", ["100%", "0%"], "float", [1, 0]),
        ("Cost", ["+2", "—", "-1", ""], "int", [2, 0, -1, 0]),
        ("Shield", ["", ""], "int", [0, 0]),
        ("Damage", ["2d6 + 1", "W8", "3", "-"], "balance.Dice", ["2d6+1", "1d8", "3", "0"]),
        ("Tags", ["a, b", "c", "-"], "tuple[str, ...]", [("a", "b"), ("c",), ()]),
        ("Tags", ["a | b", "c"], "tuple[str, ...]", [("a", "b"), ("c",)]),
        ("Ability", ["fly;dig", "dig"], "tuple[str, ...]", [("fly", "dig"), ("dig",)]),
        ("Face", ["1", "2", "🔥", "🚫"], "str", ["1", "2", "🔥", "🚫"]),
        ("Does", ["Fire;ice", "fire"], "tuple[str, ...]", [("fire", "ice"), ("fire",)]),
        ("Does", ["Draw 1, play 1", "Draw 1"], "str", ["Draw 1, play 1", "Draw 1"]),
        ("Text", ["1,5", "Stop.", "-"], "str", ["1,5", "Stop.", ""]),
        ("Suit", ["red", "Red", "-"], 'Literal["", "Red"]', ["Red", "Red", ""]),
        ("Rare", ["yes", "No", ""], "bool", [True, False, False]),
        ("Rare", ["X", "", "x"], "bool", [True, False, True]),
        ("Cost", ["1 coin", "3 Coins", "0", "12 coins"], "int", [1, 3, 0, 12]),
        ("Cost", ["$2", "$0.5"], "float", [2, 0.5]),
        ("Cost", ["1 ore", "3 gold"], 'Literal["1 ore", "3 gold"]', ["1 ore", "3 gold"]),
        ("Power", ["5k", "7k", "800"], "str", ["5k", "7k", "800"]),
        ("Code", ["d1", "d2", "d3"], "str", ["d1", "d2", "d3"]),
        ("Type", ["spell", "trap"], 'Literal["spell", "trap"]', ["spell", "trap"]),
        ("Rank", ["9", "10", "J", "Q"], "str", ["9", "10", "J", "Q"]),
    ],
)
def test_types(write, heading, cells, source, values):
    game = Designed(with_cells(write, heading, cells))
    assert game.types == {heading.lower(): source}
    assert list(game.column(heading.lower()).values()) == values
    assert (f"play cannot use: '{heading}'" in game.notes) == (source == "str")


@pytest.mark.parametrize("odd", ["?", "X", "2 per hut"])
def test_one_odd_cell_among_numbers_is_named(write, odd):
    game = Designed(with_cells(write, "VP", ["1", "3", "6", odd]))
    assert game.column("vp") == {"a": 1, "b": 3, "c": 6, "d": 0}
    for notes in game.notes, game.notes_again:
        assert f"'{odd}' for d (line 5) is read as 0" in notes


def test_a_slip_in_a_games_number_is_still_refused(write):
    game = Designed(with_cells(write, "VP", ["1", "3", "6", "?"]))
    with refused("line 3", "vp of 'b' must be a whole number"):
        game.read(with_cells(write, "VP", ["1", "3o", "6", "?"], "e.csv"))


def test_a_dash_takes_a_figure_away_and_a_blank_leaves_it(write):
    game = Designed(with_cells(write, "VP", ["1", "3"]))
    cards = game.read(with_cells(write, "VP", ["-", ""], "e.csv")).scenario.settings.cards
    assert (cards["a"].vp, cards["b"].vp) == (0, 3)
    sheet = write("z.csv", "Card,Count,Lives,Heals\nZombie,1,-,-")
    assert read_baseline("zombies", add_cards=sheet).scenario.settings.cards["zombie"].lives == 1


@pytest.mark.parametrize(("cell", "words"), [("1,000", "1 or 1000"), ("1.200", "1.2 or 1200")])
def test_a_thousand_or_one_is_asked(write, cell, words):
    with refused("line 2", words):
        read_sheet_cards(with_cells(write, "Attack", [cell, "800"]))


def test_headings_that_are_no_names_for_code(write):
    headings = ["💰", "⚔️", "2P", "Class", "HP", "HP %", "Cost (gold)", "Cost (wood)", "Die", "Die"]
    names = ["money_bag", "crossed_swords", "n_2p", "class_", "hp", "hp_percent_sign"]
    names += ["cost_gold", "cost_wood", "die", "die_2"]
    text = f"Name,Qty,{','.join(headings)}\nMiner,4,{','.join('0123456789')}"
    game = Designed(write("d.csv", text))
    assert game.values["miner"] == dict(zip(names, range(10), strict=True))
    assert "'💰' is money_bag" in game.notes and "'2P' is n_2p" in game.notes


def test_a_unit_that_is_left_off_is_named(write):
    game = Designed(with_cells(write, "Cost", ["1 gold", "3 gold"]))
    assert "without its 'gold'" in game.notes and "without its 'gold'" in game.notes_again


def test_numbers_that_become_words_are_named(write):
    game = Designed(with_cells(write, "Tier", ["0", "1", "1", "s", "s", "s"]))
    assert "'Tier' is not read as numbers, since it also has 's'" in game.notes


def test_sentences_stay_text_though_they_are_short_and_recur(write):
    text = "Name,Regel\nAxt,Ziehe zwei.\nBogen,4 Punkte.\nDolch,4 Punkte."
    assert Designed(write("d.csv", text)).types == {"regel": "str"}
