import datetime
import zipfile

import pytest

from balance.inputs import read_baseline, read_sheet_cards, settings_data
from tests.inputs.samples import BOX, DECKS, MARKET, counts, refused, workbook

SMALL = {"zombie": 12, "key": 1, "petrol_can": 1}
ROWS = [["Card", "Count"], ["Zombie", 12], ["Key", 1], ["Petrol can", 1]]
REST = "key,1\npetrol can,1\n"


def deck(path, game="zombies"):
    return counts(read_baseline(game, deck=path).scenario)


@pytest.mark.parametrize(
    ("file", "changes", "size"),
    [
        ("published.csv", {}, 55),
        ("layout-tool.csv", {"zombie": 20}, 58),
        ("russian-excel.csv", {"zombie": 14, "first_aid_kit": 9}, 55),
        ("row-per-copy.tsv", {"planks": 0}, 47),
        ("workbook.xlsx", {"first_aid_kit": 8}, 57),
        ("new-cards.csv", {"zombie": 15, "sprinter": 2, "field_hospital": 1}, 56),
    ],
)
def test_samples(file, changes, size):
    reading = read_baseline("zombies", deck=DECKS / file)
    assert reading.scenario.settings.deck == BOX | changes
    assert f": {size} cards" in reading.notes[0]


def test_added_cards():
    reading = read_baseline("zombies", add_cards=DECKS / "three-more.csv")
    cards = reading.scenario.settings.cards
    assert counts(reading.scenario) == BOX | {"brute": 2, "chainsaw": 1, "field_hospital": 1}
    assert (cards["brute"].lives, cards["chainsaw"].uses, cards["field_hospital"].heals) == (
        2,
        3,
        3,
    )
    assert "Columns ignored: 'Flavour'" in reading.notes[-1]


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("three-more.csv", ["Key or Petrol can", "--add-cards"]),
        ("misspelt.csv", ["line 12", "Did you mean 'Grenade'?"]),
        ("two-counts.csv", ["'count' says 17", "'qty' says 12"]),
    ],
)
def test_refused_samples(file, words):
    with refused(file, *words):
        deck(DECKS / file)


@pytest.mark.parametrize(
    "text",
    [
        "card,@count\nzombie,5\nZOMBIE,7\n" + REST,
        "card,count\rzombie,12.0\rkey,1\rpetrol can,1",
        "sep=;\ncard;count\nzombie;x12\nkey;1\npetrol can;1",
        ' "card" , "count" \n "zombie" , "12,0" \n' + REST,
        "Cards\n\nName\n" + "Zombie\n" * 12 + "Key\nPetrol can\nTotal\n",
        "card,count\nMonsters,\nzombie,12\nSubtotal,12\ncard,count\n"
        + REST
        + "Items total,2\nTotal:,14",
        "card,count\nzombie,12\n" + REST + ",14",
        "ID,Name,Qty\n1,Zombie,12\n2,Key,1\n3,Petrol can,1",
        "Ding;Anzahl\nzombie;12\nkey;1\npetrol can;1",
        'card,count,note\nzombie,12,"slow, 6" tall\n' + REST,
        "card,amount\nkey,1\nzombie,12\npetrol can,1",
        "card,number\nzombie,12\n" + REST,
        "card,count,qty\nzombie,12,12\n" + REST,
        "Number,Card\n" + "".join(f"{n},Zombie\n" for n in range(1, 13)) + "13,Key\n14,Petrol can",
    ],
)
def test_forms_of_one_deck(write, text):
    assert deck(write("d.csv", text)) == SMALL


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("card,count\n", "no cards"),
        ("zombie,12\n" + REST, "header row"),
        ("card,count\nzombie,\n" + REST, "line 2: 'zombie' has no count"),
        ("card,count\nzombi,\n" + REST, "Did you mean 'Zombie'?"),
        ("card,count\n,3\n" + REST, "line 2: no card is named"),
        ("card,count\nzombie,2.5\n" + REST, "whole number"),
        ("card,count\nzombie,-1\n" + REST, "from 0"),
        ("card,count\nzombie,1.000\n" + REST, "1 or 1000"),
        ("card,count\nzombie,1,5\n" + REST, "more cells than the header"),
        ("card,count\nzombie;12\n" + REST, "divided by ';'"),
        ("card,count\nzombie,12\n" + REST + "Total,15", "add up to 14"),
        ("card,count\nzombie,12\n" + REST + "Total,2", "add up to 14"),
        ("card,how much\nzombie,12\n" + REST, "'how much'"),
        ("card,count,card,count\nzombie,12,axe,12\n" + REST, "columns A and C"),
        ('card,count,note\nzombie,12,"\naxe,1,"\n' + REST, "quote"),
        ("card,count,heal\nfirst-aid kit,1,3\n" + REST, "Did you mean 'heals'?"),
        ("card,count,heals\nzombie,12,3\n" + REST, "line 2: 'zombie': 'heals' does nothing"),
        ("card,count,lives\nzombie,12,\nzombie,2,3\n" + REST, "lives 3 here, and 1 on line 2"),
        ("card,count,lives\nzombie,12,500\n" + REST, "lives must be from 1 to 100"),
        ("card,count,type\nbrute,1,monster\n" + REST, "column 'kind'"),
        ("card,count,kind\nbrute,1,monstr\n" + REST, "Did you mean 'monster'?"),
        ("id,name,count\nzombie,Axe,1\n", "Make them agree"),
        ('card,note,count\nzombie,"a\nb",1\naxx,,1', "line 4 (row 3)"),
        ("card,number\nkey,1\npetrol can,2\nzombie,12", "'number'"),
        ("card,count\nzombie\0,12\n" + REST + "\n", "not a text file"),
        ("<!DOCTYPE html>", "web page"),
    ],
)
def test_refusals(write, text, words):
    with refused("d.csv", words):
        deck(write("d.csv", text))


def test_a_key_listed_with_no_copies_is_a_whole_deck(write):
    assert deck(write("d.csv", "card,count\nkey,0\npetrol can,1")) == {"petrol_can": 1}


def test_western_accents_are_not_read_as_russian(write):
    file = write("d.csv", "card;count;kind\nÉpée;1;melee\nMédecin;1;kit", "cp1252")
    cards = read_baseline("zombies", add_cards=file).scenario.settings.cards
    assert (cards["épée"].name, cards["médecin"].name) == ("Épée", "Médecin")


def test_a_new_name_is_tidied(write):
    file = write("d.csv", 'card,count,kind\n"E\u0301pe\u0301e\n\x1blongue",1,melee')
    cards = read_baseline("zombies", add_cards=file).scenario.settings.cards
    assert cards["épée_longue"].name == "Épée longue"


def test_notes_on_new_and_changed_cards(write):
    file = write("d.csv", "card,count,kind,bite\nMedkit,1,kit,\nzombie,1,,2\nhell hound,0,kit,")
    reading = read_baseline("zombies", add_cards=file)
    notes = "\n".join(reading.notes)
    assert "Zombie 17 → 18" in notes
    assert "plays exactly like Hell hound, First-aid kit" in notes
    assert "Zombie is changed: bite 1 → 2" in notes
    assert reading.scenario.settings.cards["hell_hound"].kind == "kit"


def test_an_own_game_has_its_own_columns_and_row_order_is_nothing(write):
    rows = ['A♠,1,trap,7,"0,25",x', "A♥,2,,3,10%,", "Sword+,1,gem,,,", "Sword,4,gem,,,"]
    header = "Card,Qty,Type,Number,Odds,Cursed"
    one, other = (
        settings_data(
            read_baseline(MARKET, deck=write("d.csv", "\n".join([header, *each]))).scenario
        )
        for each in (rows, rows[::-1])
    )
    assert repr(one) == repr(other)
    assert one["deck"] == {"ruby": 0, "snake": 0, "a♠": 1, "a♥": 2, "sword": 4, "sword_plus": 1}
    assert list(one["cards"]["a♠"].values()) == ["A♠", [], "trap", 7, 0.25, True]


def test_tabs(tmp_path):
    other = [*ROWS, ["Axe", 2]]
    file = workbook(tmp_path / "a#1.xlsx", Notes=[["Name"], ["Ann"]], Old=other, New=ROWS)
    with refused("'Old', 'New'"):
        deck(file)
    assert deck(f"{file}#new") == SMALL
    with refused("Did you mean 'New'?"):
        deck(f"{file}#Nw")
    file = workbook(tmp_path / "b.xlsx", hidden=["Old"], New=ROWS, Old=other)
    reading = read_baseline("zombies", deck=file)
    assert counts(reading.scenario) == SMALL
    assert "'Old' (hidden)" in reading.notes[-1]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("=1+1", "no saved result"),
        (datetime.date(2024, 1, 2), "date"),
        ("#REF!", "#REF!"),
        (True, "whole number"),
    ],
)
def test_cells_that_are_no_count(tmp_path, cell, words):
    with refused("row 5", words):
        deck(workbook(tmp_path / "d.xlsx", Deck=[*ROWS, ["Axe", cell]]))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("d.xls", b"\xd0\xcf\x11\xe0", "damaged"),
        ("d.numbers", b"PK\x03\x04", "Export it"),
        ("d.xlsx", b"PK\x03\x04cut short", "damaged"),
        ("d.csv", b"\x89PNG\x00\x01\x02", "not a text file"),
        ("d.toml", b"", "--rules"),
    ],
)
def test_other_files(write, name, content, words):
    with refused(name, words):
        deck(write(name, content))


def test_what_is_not_a_sheet_on_this_computer(write):
    with refused("Download"):
        deck("https://sheets.invalid/d/1/edit#gid=0")
    write("deck.csv", "")
    with refused("no such file", "deck.csv"):
        deck("dek.csv")
    with refused("dungeon has no deck"):
        deck("deck.csv", "dungeon")


def test_a_workbook_too_large_unpacked(tmp_path):
    with zipfile.ZipFile(
        tmp_path / "d.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("xl/workbook.xml", bytes(100 * 2**20 + 1))
    with refused("100 MB"):
        deck(tmp_path / "d.xlsx")


def test_the_cards_of_a_sheet_with_no_game(write):
    sheet = read_sheet_cards(
        write("d.csv", "Name;Qty;Gold value\nRuby;2;1,5\nAsp;1;-\nruby;1;\nTotal;4;")
    )
    assert [(each.name, each.annotation) for each in sheet.fields] == [("gold_value", float)]
    assert [(card.id, card.name, card.count, card.values) for card in sheet.cards] == [
        ("asp", "Asp", 1, {"gold_value": 0}),
        ("ruby", "Ruby", 3, {"gold_value": 1.5}),
    ]
