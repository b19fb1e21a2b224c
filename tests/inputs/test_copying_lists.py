"""Tuned copies of lists with namesakes, several decks, or cells that are not plain numbers."""

from pathlib import Path

import openpyxl
import pytest

from balance.inputs import change, save
from tests.inputs.designed import Designed
from tests.inputs.samples import counts, refused, workbook

FAIR = {"cards.fair": {"name": "Fair", "deck": "Market", "points": 2}, "deck.fair": 3}


def copied(game, changes, target):
    baseline = game.read(game.path).scenario
    tuned = change(baseline, changes)
    save(tuned, target, like=game.path, since=baseline, chosen=game.chosen)
    again = game.read(target).scenario
    assert counts(again) == counts(tuned)
    assert again.settings.cards == tuned.settings.cards
    return Path(target)


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        (
            "Name,Qty,Suit,VP|Scout,2,red,1|Scout,2,blue,1",
            {"deck.scout_blue": 5, "cards.scout_red.vp": 3},
            "Name,Qty,Suit,VP|Scout,2,red,3|Scout,5,blue,1",
        ),
        (
            "Suit,Value|red,1|red,2|blue,1|blue,2",
            {"deck.red_value_1": 2, "deck.blue_value_1": 0},
            "Suit,Value|red,1|red,1|red,2|blue,2",
        ),
        (
            "Name,Qty,Cost|Spy,1,1|Spy,2,2",
            {"cards.spy_cost_1.cost": 2},
            "Name,Qty,Cost,id|Spy,1,2,spy_cost_1|Spy,2,2,spy_cost_2",
        ),
        (
            "Name;Qty;Hit;Die;Tags;VP|Axe;1;7,5%;1d4;a, b;?|Bow;1;70%;d6;a;2|Cap;1;5%;-;-;3",
            {"cards.axe.hit": 0.125, "cards.axe.die": "2d6+1", "cards.bow.tags": [], "deck.cap": 2},
            'Name;Qty;Hit;Die;Tags;VP|Axe;1;"12,5%";2d6+1;a, b;?|Bow;1;70%;d6;-;2|Cap;2;5%;-;-;3',
        ),
        (
            "Name,Cost,Qty|Hut,1 gold,3|Mill,4 gold,2",
            {"cards.hut.cost": 2, "deck.mill": 4},
            "Name,Cost,Qty|Hut,2 gold,3|Mill,4 gold,4",
        ),
        (
            "Name,Qty,Gold|Coins,,1|Chest,3,4|Pearl,,6",
            {"deck.chest": 1},
            "Name,Qty,Gold|Coins,1,1|Chest,1,4|Pearl,1,6",
        ),
        (
            "Name,Qty,Points|Market,,|Stall,6,1|Subtotal,6,|Events,,|Feast,4,3|Total,10,",
            FAIR,
            "Name,Qty,Points|Market,,|Stall,6,1|Fair,3,2|Subtotal,9,|Events,,|Feast,4,3|Total,13,",
        ),
        (
            "Deck,Name,Qty,Points|Market,Stall,6,1|,Inn,1,1|Events,Feast,4,3",
            FAIR,
            "Deck,Name,Qty,Points|Market,Stall,6,1|,Inn,1,1|,Fair,3,2|Events,Feast,4,3",
        ),
        (
            "Name,Qty|Market,|Stall,6|Inn,1|Events,|Feast,4",
            {"cards.inn.deck": "Events"},
            "Name,Qty,deck|Market,|Stall,6,Market|Inn,1,Events|Events,|Feast,4,Events",
        ),
        (
            "Market|Name,Qty,Points|Stall,6,1|Events|Name,Qty|Feast,4|Total,10",
            FAIR | {"deck.feast": 5},
            "Market|Name,Qty,Points|Stall,6,1|Fair,3,2|Events|Name,Qty|Feast,5|Total,14",
        ),
    ],
)
def test_a_copy_changes_only_what_it_must(write, before, changes, after):
    game = Designed(write("d.csv", before.replace("|", "\n")))
    assert copied(game, changes, "out.csv").read_text().splitlines() == after.split("|")


def test_a_copy_with_no_header_has_none(write):
    game = Designed(write("d.csv", "Rope,3,1\nRaft,2,4\n"), "A", "B")
    changes = {"deck.rope": 5, "cards.oar": {"name": "Oar", "column_c": 2}, "deck.oar": 1}
    assert copied(game, changes, "out.csv").read_text() == "Rope,5,1\nRaft,2,4\nOar,1,2\n"
    with refused("Give it a header row"):
        copied(game, {"cards.rope.name": "Line"}, "other.csv")


def test_each_tab_of_a_copy_has_its_own_deck(tmp_path):
    market = [["Name", "Qty", "Points"], ["Stall", 6, 1], ["Crash", 1, -2], ["Inn", 1, 1]]
    events = [["Name", "Points"], ["Feast", 3], ["Crash", -2], ["Flood", -1]]
    game = Designed(workbook(tmp_path / "d.xlsx", Market=market, Events=events))
    changes = FAIR | {"deck.crash_market": 4, "deck.crash_events": 2, "deck.flood": 0}
    book = openpyxl.load_workbook(copied(game, changes, tmp_path / "out.xlsx"))
    assert list(book["Market"].values)[2:] == [("Crash", 4, -2), ("Inn", 1, 1), ("Fair", 3, 2)]
    assert list(book["Events"].values)[1:] == [("Feast", 3), ("Crash", -2), ("Crash", -2)]


def test_a_new_sheet_holds_namesakes_and_their_decks(write):
    text = "Deck,Name,Qty,💰,Die\nMarket,Crash,1,2,d6\nEvents,Crash,2,2,-\nEvents,,3,1,d4"
    copied(Designed(write("d.csv", text)), {"deck.crash_events": 5}, "out.xlsx")
