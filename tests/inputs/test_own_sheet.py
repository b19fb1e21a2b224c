"""A game that takes its deck from the sheet beside it, and columns that are named."""

import runpy
from pathlib import Path

import pytest

import balance
from balance.inputs import read_baseline
from tests.inputs.samples import counts, refused, workbook

GAME = """\
import balance

class Card(balance.Card):
    gold: int = 0
    air: int = 1

class Settings(balance.with_deck({arguments})):
    pass

class Hidden(balance.Record):
    pile: balance.Deck

class State(balance.Record):
    unused: int

def play(game):
    balance.next_turn(game)
    balance.shuffle(game.hidden.pile, game.rules.cards, game.setup)
    return balance.WIN if game.rules.cards[balance.draw(game.hidden.pile)].gold else balance.LOSS

game = balance.Game(name="dig", settings=Settings, state=State, hidden=Hidden, play=play)
"""
SHEET = "name,count,gold,art\nSilt,6,,silt.png\nCoins,2,1,coins.png\n"
ODD = "Label,Run,Spare,gold\nSilt,6,1,0\nCoins,2,3,1\n"
COLUMNS = 'name_column="Label", count_column="Run"'
QUICKLY = "-n 20 --no-compile"


@pytest.fixture
def game(write):
    def game(arguments='"cards.csv", Card', sheet=SHEET):
        write("dig/cards.csv", sheet)
        return write("dig/game.py", GAME.format(arguments=arguments))

    return game


def test_every_row_is_a_card_in_an_order_of_their_own(game):
    reading = read_baseline(game())
    cards = reading.scenario.settings.cards
    assert [(key, card.gold, card.air) for key, card in cards.items()] == [
        ("coins", 1, 1),
        ("silt", 0, 1),
    ]
    assert counts(reading.scenario) == {"coins": 2, "silt": 6}
    notes = " ".join(reading.notes)
    assert all(each in notes for each in ("8 cards of 2 kinds", "'art'", "defaults: air"))


def test_the_columns_make_the_class(game):
    cards = read_baseline(game('"cards.csv"', "name,count,hit\nAxe,1,90%\nBow,2,45%\n"))
    assert [card.hit for card in cards.scenario.settings.cards.values()] == [0.9, 0.45]


def test_a_tab_may_be_named(game):
    path = game('"cards.xlsx#New", Card')
    workbook(
        "dig/cards.xlsx", Old=[["name", "count"], ["Silt", 1]], New=[["name", "count"], ["Silt", 4]]
    )
    assert counts(read_baseline(path).scenario) == {"silt": 4}


def test_with_no_file_of_code_the_path_starts_from_the_working_folder(write):
    write("cards.csv", SHEET)
    base = eval("balance.with_deck('cards.csv')", {"balance": balance})
    assert base().deck == {"coins": 2, "silt": 6}


def test_an_error_names_the_sheet_and_its_line(game):
    with refused("cards.csv, line 3", "Coins"):
        read_baseline(game(sheet=SHEET.replace("2,1", "many,1")))


def test_advice_names_the_argument_and_not_the_option(game):
    with refused("with_deck's count_column"):
        read_baseline(game(sheet="name,Run,gold\nSilt,6,0\nCoins,2,1\n"))


def test_the_sheet_is_an_input_that_only_a_forced_save_replaces(game, cli):
    path = game()
    assert "inputs" in cli(f"simulate {path} {QUICKLY} --csv dig/cards.csv").err
    assert cli(f"rules {path} --set deck.silt=9 --save dig/cards.csv").status == 2
    assert Path("dig/cards.csv").read_text() == SHEET
    assert cli(f"rules {path} --set deck.silt=9 --save dig/cards.csv --force").status == 0
    assert Path("dig/cards.csv").read_text() == SHEET.replace("6", "9")


def test_under_another_deck_the_sheet_is_not_replaced(game, write):
    with refused("inputs"):
        balance.rules(game(), deck=write("other.csv", SHEET), save="dig/cards.csv", force=True)


def test_a_card_with_no_copies_keeps_a_row_in_the_sheet_that_makes_it(game):
    path = game(sheet="name,gold\nSilt,0\nSilt,0\nCoins,1\n")
    balance.rules(path, settings="deck.coins=0", save="dig/cards.csv", force=True)
    assert read_baseline(path).scenario.settings.deck == {"coins": 0, "silt": 2}


def test_another_deck_may_drop_add_and_reorder_cards(game, write):
    deck = write("other.csv", "name,count,gold\nRuby,1,5\nCoins,3,\n")
    assert balance.simulate(game(), deck=deck, games=20, no_compile=True).win_rate == 1


def test_a_saved_run_is_not_resumed_after_a_change_and_opens_without_the_sheet(game, cli, write):
    line = f"simulate {game()} {QUICKLY} --out run"
    assert cli(line).status == cli(line).status == 0
    write("dig/cards.csv", SHEET.replace("6", "7"))
    assert cli(line).status == 2
    Path("dig/cards.csv").unlink()
    assert balance.load("run").games == 20


def test_a_game_that_has_outlived_its_sheet_says_so(game, write):
    loaded = runpy.run_path(game())["game"]
    assert "has changed" not in " ".join(read_baseline(loaded).notes)
    write("dig/cards.csv", SHEET.replace("6", "7"))
    assert "has changed" in " ".join(read_baseline(loaded).notes)


@pytest.mark.parametrize("columns", [COLUMNS, 'name_column="A", count_column="B"'])
def test_the_games_columns_serve_other_sheets_where_they_fit(game, write, columns):
    path = game(f'"cards.csv", Card, {columns}', ODD)
    alike = write("alike.csv", ODD.replace("6", "5"))
    assert counts(read_baseline(path, deck=alike).scenario) == {"silt": 5, "coins": 2}
    unlike = write("unlike.csv", "name,gold,count\nCoins,1,4\n")
    assert counts(read_baseline(path, deck=unlike).scenario) == {"coins": 4}


def test_named_columns_reach_the_copy_and_the_repeat_command(game, write):
    options = {"deck": write("odd.csv", ODD), "name_column": "Label", "count_column": "Spare"}
    balance.rules(game(), settings="deck.silt=8", save="copy.csv", **options)
    assert Path("copy.csv").read_text() == ODD.replace("6,1", "6,8")
    balance.simulate(game(), games=20, no_compile=True, out="run", **options)
    command = balance.load("run")._played.plan.command
    assert "--deck odd.csv --name-column Label --count-column Spare" in command


def test_named_columns_reach_a_variant_and_the_runs_of_a_batch_that_have_a_sheet(game, write):
    write("odd.csv", "Label,Run,Spare\nSilt,6,0\nCoins,2,3\n")
    top = f"game = '{game()}'\nn = 20\nno_compile = true\ncount_column = 'Spare'\n"
    runs = "[[run]]\n[[run]]\nname = 'odd'\ncommand = 'compare'\nvariant = 'Rich: odd.csv'\n"
    balance.batch(write("study.toml", top + runs))
    compared = balance.load("study-runs/odd")
    assert compared.variants[-1].win_rate == 1
    assert compared._played.plan.command.count("--count-column Spare") == 1


@pytest.mark.parametrize("line", ["simulate dungeon", "compare dungeon --variant hero.health=3"])
def test_a_named_column_needs_a_sheet(cli, line):
    assert "--name-column needs a sheet" in cli(f"{line} --name-column A").err
