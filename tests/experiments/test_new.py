"""`new`, and the manual's deck-builder."""

from pathlib import Path

import pytest

import balance

KINDS = ("push-your-luck", "deck-builder", "co-op")
SHEETS = {
    "only names": "Card,Count\nFox,9\nOwl,8\nElk,7\nBat,6\n",
    "large figures, some below 0": "Nom;Quantité;Prix;Poids\nÉpée;9;1200;-2,5\nArc;9;300;4\n"
    "Écu;9;700;1\n",
    "dice and tags": 'Name,Qty,Damage,Tags\nAxe,9,2d6+1,"heavy, edged"\nBow,9,d8,ranged\n'
    'Dirk,9,1d4,"light, edged"\n',
    "a starting deck": "Card,Deck,Count,Cost,Gold,VP\nMite,Starter,8,0,1,0\nHut,Starter,2,0,0,1\n"
    "Mint,Main,12,3,2,0\nHall,Main,12,5,0,4\n",
}


def write(path, text):
    Path(path).write_text(text, encoding="utf-8")


def test_new_writes_a_game_whose_cards_have_the_sheets_columns(cli):
    write("cards.csv", 'Название;Кол-во;Сила;Class;Rare;Text\nМеч;3;2,5;red;yes;"a ""b"" \\"\n'
          "Щит;4;1;Red;;x\n=Лук;5;0;blue;no;y\n")  # fmt: skip
    assert cli('new "моя игра" --deck cards.csv').status == 0
    sword = cli('rules "моя игра.py" --json').json["settings"]["cards"]["меч"]
    assert (sword["сила"], sword["rare"], sword["text"]) == (2.5, True, 'a "b" \\')
    alone, with_sheet = (
        cli(f'simulate "моя игра.py" -n 500 --json {more}') for more in ("", "--deck cards.csv")
    )
    assert 0 < alone.json["wins"] == with_sheet.json["wins"] < 500
    assert cli('new "моя игра"').status == 2


@pytest.mark.slow
def test_new_works_without_a_sheet(cli):
    cli("new mygame")
    assert cli("check mygame.py").status == 0
    assert cli("check mygame.py --no-compile").status == 0


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_a_starting_point_comes_with_a_sheet_and_is_sound(kind, cli):
    assert cli(f"new mine --like {kind}").status == 0
    assert Path("mine.csv").exists()
    result = cli("simulate mine.py -n 2000 --json")
    assert 0.2 < result.json["win_rate"] < 0.8
    assert result.json["timeouts"] == 0
    assert cli("replay mine.py").status == 0


@pytest.mark.parametrize("sheet", SHEETS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_starting_point_plays_any_sheet(kind, sheet, cli):
    Path("lists").mkdir()
    write("lists/my cards.csv", SHEETS[sheet])
    assert cli(f"new mine --like {kind} --deck 'lists/my cards.csv'").status == 0
    result = cli("simulate mine.py -n 40 --no-compile --json").json
    assert 0 < result["wins"] < 40
    assert result["timeouts"] == 0


def test_the_notes_say_what_each_column_was_taken_for(cli):
    write("cards.csv", SHEETS["a starting deck"])
    notes = cli("new mine --like deck-builder --deck cards.csv").err
    assert "cost from 'Cost', coins from 'Gold', points from 'VP'" in notes
    assert "first cards from the deck 'Starter'" in notes
    assert "shuffles the sheet's decks together" in cli("new b --like co-op --deck cards.csv").err


def test_chosen_columns_are_kept_in_the_game(cli):
    write("cards.csv", "7,Fox,2\n8,Owl,5\n")
    cli("new mine --like co-op --deck cards.csv --name-column B --count-column C")
    assert cli("rules mine.py --json").json["settings"]["deck"] == {"fox": 2, "owl": 5}


def test_nothing_is_written_over_or_for_an_unknown_kind(cli):
    write("mine.csv", "precious")
    assert "mine.csv exists already" in cli("new mine --like co-op").err
    assert "Did you mean 'deck-builder'" in cli("new other --like deckbilder").err
    assert Path("mine.csv").read_text() == "precious"
    assert not [*Path().glob("mine.py"), *Path().glob("other.*")]


def test_a_row_added_to_harbours_sheet_is_a_card_that_is_bought_and_works(cli):
    assert len(Path("harbour.py").read_text().splitlines()) < 150
    before = balance.simulate("harbour.py", games=20, no_compile=True).to_dict()["measures"]
    with open("harbour.csv", "a") as sheet:
        sheet.write("Armada,Market,30,1,0,0,0,40,0,,\n")
    after = balance.simulate("harbour.py", games=20, no_compile=True).to_dict()["measures"]
    assert after["bought.armada"] > 1
    # One is bought in the first round, and dealt in the third or the fourth: its fame is the goal.
    assert after["rounds"] <= 4 < 10 < before["rounds"]
