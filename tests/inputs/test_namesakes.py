"""Cards that share a name or have none, and decks that share a sheet."""

import pytest

from balance.core.settings import decks_of
from balance.inputs import read_baseline, read_sheet_cards
from tests.inputs.designed import Designed
from tests.inputs.samples import counts, refused, workbook

SCOUTS = ["Scout,2,red,1", "Scout,3,blue,1", "Captain,1,red,4", "Captain,1,red,5"]
NUMBERS = ["red,1,3,5", "red,2,2,6", "blue,1,3,6", "blue,2,1,8"]
MARKET = [["Name", "Qty", "Points"], ["Stall", 6, 1], ["Crash", 1, -2]]
EVENTS = [["Name", "Qty", "Points"], ["Feast", 4, 3], ["Crash", 2, -2]]
TWO_DECKS = {"stall": 6, "crash_market": 1, "feast": 4, "crash_events": 2}


def scouts(write, rows, file="d.csv"):
    return write(file, "\n".join(["Name,Qty,Suit,Points", *rows]))


def numbers(write, rows, file="d.csv"):
    return write(file, "\n".join(["Suit,Value,Qty,Points", *rows]))


@pytest.mark.parametrize("step", [1, -1])
def test_ids_say_what_differs_whatever_the_order(write, step):
    game = Designed(scouts(write, SCOUTS[::step]))
    assert game.counts == {
        "scout_red": 2, "scout_blue": 3, "captain_points_4": 1, "captain_points_5": 1,
    }  # fmt: skip
    assert "separate cards" in game.notes
    assert Designed(numbers(write, NUMBERS[::step])).counts == {
        "red_value_1": 3, "red_value_2": 2, "blue_value_1": 3, "blue_value_2": 1,
    }  # fmt: skip


def test_ids_that_would_clash_do_not(write):
    rows = ["Scout,2,red,1", "Scout,3,blue,1", "Scout red,4,red,9"]
    one, other = (Designed(scouts(write, rows[::step])).counts for step in (1, -1))
    assert one == other and one["scout_red"] == 4 and sorted(one.values()) == [2, 3, 4]


def test_cards_that_differ_only_in_an_odd_cell_are_apart(write):
    game = Designed(scouts(write, ["Spy,1,red,X", "Spy,2,red,0", "Cook,1,red,2"]))
    assert game.counts == {"spy_x": 1, "spy_points_0": 2, "cook": 1}


def test_edited_rows_find_their_cards(write):
    game = Designed(scouts(write, SCOUTS))
    edited = ["Captain,7,red,6", "Scout,4,blue,2", "Captain,8,red,4", "Scout,5,red,3"]
    settings = game.read(scouts(write, edited, "e.csv")).scenario.settings
    assert {key: (settings.deck[key], card.points) for key, card in settings.cards.items()} == {
        "captain_points_4": (8, 4), "captain_points_5": (7, 6),
        "scout_blue": (4, 2), "scout_red": (5, 3),
    }  # fmt: skip


def test_a_row_alone_finds_its_card_and_another_suit_is_another_card(write):
    game = Designed(scouts(write, SCOUTS))
    assert counts(game.read(scouts(write, ["Scout,9,red,2"], "e.csv")).scenario) == {"scout_red": 9}
    edited = scouts(write, ["Captain,1,red,4", "Captain,2,blue,4"], "f.csv")
    assert counts(game.read(edited).scenario)["captain_points_4"] == 1


def test_edited_rows_with_no_names_find_their_cards(write):
    game = Designed(numbers(write, NUMBERS))
    edited = ["red,1,1,6", "red,2,2,5", "blue,1,3,6", "blue,2,4,8", "blue,3,5,9"]
    scenario = game.read(numbers(write, edited, "e.csv")).scenario
    assert counts(scenario) == {
        "red_value_1": 1, "red_value_2": 2, "blue_value_1": 3, "blue_value_2": 4, "blue_value_3": 5,
    }  # fmt: skip
    assert scenario.settings.cards["red_value_1"].points == 6


def test_added_rows_change_none_of_their_namesakes(write):
    game = Designed(scouts(write, SCOUTS))
    more = scouts(write, ["Scout,1,red,1", "Captain,2,red,9"], "e.csv")
    settings = read_baseline(game.game, add_cards=more).scenario.settings
    assert settings.deck["scout_red"] == 3 and settings.deck_size == 10
    assert sorted(c.points for c in settings.cards.values() if c.name == "Captain") == [4, 5, 9]


def test_a_tougher_zombie_of_the_same_name_is_another_card(write):
    text = "Card,Count,Lives\nZombie,12,1\nZombie,2,3\nKey,1,\nPetrol can,1,"
    settings = read_baseline("zombies", deck=write("d.csv", text)).scenario.settings
    assert (settings.deck["zombie"], settings.cards["zombie"].lives) == (12, 1)
    assert (settings.deck["zombie_lives_3"], settings.cards["zombie_lives_3"].lives) == (2, 3)


def test_a_row_that_could_be_several_cards_is_refused(write):
    with refused("line 2", "could be", "hell_hound", "zombie"):
        read_baseline("zombies", add_cards=write("d.csv", "Kind,Count\nmonster,3"))


def test_rows_that_are_merged_are_named(write):
    game = Designed(scouts(write, ["Scout,2,red,1", "Scout,3,red,", "Cook,1,red,2"]))
    assert game.counts["scout"] == 5
    assert "added up: Scout" in game.notes and "leave blank" in game.notes


@pytest.mark.parametrize(
    "text",
    [
        "Deck,Name,Qty\nMarket,Stall,6\nMarket,Crash,1\nEvents,Feast,4\nEvents,Crash,2",
        "Колода,Name,Qty\nMarket,Stall,6\n,Crash,1\nEvents,Feast,4\n,Crash,2",
        "Name,Qty\nMarket (7),\nStall,6\nCrash,1\nEvents:,\nFeast,4\nCrash,2",
        "Market\nName,Qty\nStall,6\nCrash,1\n\nEvents\nName,Qty\nFeast,4\nCrash,2",
        "Market\nName,Qty,Gold\nStall,6,1\nCrash,1,\nEvents\nQty,Name\n4,Feast\n2,Crash\n13,Total",
        "Name,Gold,Fame\nMarket,,\n" + "Stall,1,1\n" * 6 + "Crash,0,0\nEvents,,\n"
        + "Feast,2,1\n" * 4 + "Crash,0,0\n" * 2,
    ],
)  # fmt: skip
def test_decks_in_one_sheet(write, text):
    game = Designed(write("d.csv", text))
    assert game.counts == TWO_DECKS
    assert decks_of(game.game.settings()) == {
        "Events": ["crash_events", "feast"],
        "Market": ["crash_market", "stall"],
    }
    assert "'Events' (6 cards), 'Market' (7 cards)" in game.notes


def test_a_game_with_one_deck_merges_groups_and_says_so(write):
    text = "Card,Count\nMonsters,\nZombie,12\nItems,\nKey,1\nPetrol can,1"
    reading = read_baseline("zombies", deck=write("d.csv", text))
    assert reading.scenario.settings.deck_size == 14
    assert "merged into one deck: 'Monsters', 'Items'" in "\n".join(reading.notes)


def test_a_table_of_something_else_below_is_passed_over(write):
    game = Designed(write("d.csv", "Name,Qty\nStall,6\nCrash,1\n\nName,Role\nAnn,art\nBo,rules"))
    assert game.counts == {"stall": 6, "crash": 1}
    assert "table at line 5 is passed over" in game.notes


def test_tabs_that_are_decks(tmp_path):
    icons = [["Name", "File", "Amount"], ["wood", "wood.png", 12]]
    game = Designed(workbook(tmp_path / "d.xlsx", Market=MARKET, Icons=icons, Events=EVENTS))
    assert game.counts == TWO_DECKS and game.values["feast"] == {"deck": "Events", "points": 3}
    assert "Tabs not read: 'Icons'" in game.notes


@pytest.mark.parametrize(
    "tabs",
    [
        {"Ann": MARKET, "Bo": [*MARKET, ["Feast", 1, 1]]},
        {"v1": MARKET, "v2": EVENTS},
        {"Main": [["Name", "Cost"], ["Raft", 4]], "Bits": [["Name", "Amount"], ["wood", 12]]},
    ],
)
def test_tabs_that_may_not_be_decks_are_asked_about(tmp_path, tabs):
    with refused(*map(repr, tabs), f"d.xlsx#{','.join(tabs)}"):
        read_sheet_cards(workbook(tmp_path / "d.xlsx", **tabs))


def test_tabs_that_are_named_are_decks(tmp_path):
    file = workbook(tmp_path / "d.xlsx", v1=MARKET, v2=EVENTS, v3=EVENTS)
    assert Designed(f"{file}#v1,v2").column("deck") == {
        "stall": "v1", "crash_v1": "v1", "feast": "v2", "crash_v2": "v2",
    }  # fmt: skip


@pytest.mark.parametrize("amount", [None, 12])
def test_a_tab_of_icons_is_not_the_deck(tmp_path, amount):
    cards = [["Name", "Cost"], ["Lantern", 2], ["Raft", 4]]
    icons = [["Name", "File", "Amount"], ["wood", "wood.png", amount]]
    game = Designed(workbook(tmp_path / "d.xlsx", Cards=cards, Icons=icons))
    assert game.counts == {"lantern": 1, "raft": 1}


def test_a_tab_and_its_translation_are_not_two_decks(tmp_path):
    header = ["Name", "Qty", "Cost"]
    english = [header, ["Rope", 3, 1], ["Oar", 2, 4], ["Raft", 1, 9]]
    french = [header, ["Corde", 3, 1], ["Rame", 2, 4], ["Radeau", 1, 9]]
    with refused("2 tabs that could be the deck"):
        read_sheet_cards(workbook(tmp_path / "d.xlsx", en=english, fr=french))


def test_a_heading_that_counts_one_deck_counts_the_other(tmp_path):
    header = ["Name", "Number", "Gain"]
    events = [header, ["Rain", 5, 1], ["Sun", 3, 2]]
    finds = [header, ["Find", 7, 1], ["Find", 4, 2], ["Find", 4, 3]]
    path = workbook(tmp_path / "d.xlsx", Events=events, Finds=finds)
    assert sorted(Designed(path).counts.values()) == [3, 4, 4, 5, 7]


def test_a_note_on_several_tabs_is_given_once(tmp_path):
    header = ["Name", "Cost"]
    path = workbook(tmp_path / "d.xlsx", Loot=[header, ["Gem", 1]], Foes=[header, ["Imp", 2]])
    assert "Tabs 'Loot', 'Foes': No column is called 'count'" in Designed(path).notes


def test_the_question_puts_a_tab_of_cards_first_and_names_the_rest(tmp_path):
    cards = [["Name", "Cost"], ["Rope", 1]]
    path = workbook(
        tmp_path / "d.xlsx",
        Tokens=[["Name", "Qty"], ["Coin", 9]],
        Cards=cards,
        Map=[["Name"], ["Bay"]],
    )
    with refused("deck: 'Cards', 'Tokens'", "Less likely: 'Map'"):
        read_sheet_cards(path)


def test_tabs_whose_rows_name_their_decks_are_all_read_again(tmp_path):
    header = ["Name", "Deck", "Copies"]
    gear = [header, ["Rope", "starter", 2], ["Raft", "market", 1]]
    path = workbook(tmp_path / "d.xlsx", Gear=gear, Perils=[header, ["Storm", "events", 4]])
    assert Designed(path).counts == {"rope": 2, "raft": 1, "storm": 4}
