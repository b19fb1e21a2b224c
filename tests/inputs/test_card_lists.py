"""Designers' own lists: where the table is, and which of its rows and columns are what."""

import pytest

from balance.errors import InputError
from balance.inputs import ChosenColumns, read_baseline, read_sheet_cards
from tests.inputs.designed import Designed
from tests.inputs.samples import counts, refused

NEEDED = "Key,1\nPetrol can,1\n"


@pytest.mark.parametrize(
    "text",
    [
        "Nazwa,Ilość,Punkty\nRope,3,1\nRaft,2,2",
        "Nazwa;Ilosc w talii;Punkty\nRope;3;1\nRaft;2;2",
        "Type,Titre,Nombre,Points\nLieu,Rope,3,2\nLieu,Raft,2,1",
        "Nom,Nombre d'exemplaires\nRope,3\nRaft,2",
        "Nombre,Copias,Coste\nRope,3,1\nRaft,2,2",
        "Naam\tAantal\nRope\t3\nRaft\t2",
        "ID,Název,Počet\n1,Rope,3\n2,Raft,2",
        "Type,Name,Qty\nitem,Rope,3\nitem,Raft,2",
        "Cards,,\nThing,Qty,Cost\nRope,3,1\nRaft,2,1",
        "Game,Castaway\nVersion,2\n\nFront name,Number of cards,Cost\nRope,3,1\nRaft,2,1",
        "label,item-count\nRope,3\nRaft,2",
        "Name,Cost,Initial_quantity\nRope,1,3\nRaft,1,2",
        "Count,Name\nThings,\n3,Rope\n2,Raft",
        "Name,Quantiy\nRope,3\nRaft,2",
        "Name,Qty,2,3,4\nRope,3,1,1,2\nRaft,2,0,1,1",
        "name:count:cost\nRope:3:1\nRaft:2:4",
        "Gear,Copies\nRope,3\nRaft,2\nTotal,5",
    ],
)
def test_forms_of_one_list(write, text):
    assert Designed(write("d.csv", text)).counts == {"rope": 3, "raft": 2}


def test_a_card_of_type_item_is_not_the_header(write):
    text = "Type,Name,Cost\nitem,Lantern,2\nitem,Rope,1\nplan,Raft,4"
    assert Designed(write("d.csv", text)).column("cost") == {"lantern": 2, "rope": 1, "raft": 4}
    text = "Type,Name\nitem,Grenade\nitem,Key\nitem,Petrol can\n" + "monster,Zombie\n" * 3
    deck = counts(read_baseline("zombies", deck=write("z.csv", text)).scenario)
    assert deck == {"grenade": 1, "key": 1, "petrol_can": 1, "zombie": 3}
    text = "Type,Cost\nitem,2\nplan,4\nplan,5"
    assert sum(Designed(write("n.csv", text)).counts.values()) == 3


@pytest.mark.parametrize("title", ["Cards,,", "Cards", "My game,v3,"])
def test_a_title_is_not_the_header(write, title):
    game = Designed(write("d.csv", f"{title}\nLevel,Points,Wood,Ore\n1,0,1,1\n1,1,3,0\n2,2,2,4"))
    assert sorted(game.column("wood").values()) == [1, 2, 3]
    assert "above the header: line 1" in game.notes


@pytest.mark.parametrize("heading", ["Cout", "gem_count", "Mount"])
def test_a_figure_that_is_only_like_a_count_is_a_figure(write, heading):
    game = Designed(write("d.csv", f"Nom,{heading}\nGarde,2\nEspion,1\nEspion,1\nCanon,4"))
    assert game.counts == {"garde": 1, "espion": 2, "canon": 1}
    assert "each row is one copy" in game.notes


@pytest.mark.parametrize(
    ("name", "count"), [("B", "c"), ("stwór", "W PUDEŁKU"), ("B", "W pudełku")]
)
def test_chosen_columns(write, name, count):
    sheet = write("d.csv", "Name,Stwór,W pudełku,Qty\nx,Wilk,3,7\ny,Sowa,2,8")
    game = Designed(sheet, name, count)
    assert game.counts == {"wilk": 3, "sowa": 2}
    assert game.values["wilk"] == {"name_": "x", "qty": 7}


@pytest.mark.parametrize(
    ("name", "count", "words"),
    [
        ("Nmae", None, "Did you mean 'Name'?"),
        (None, "F", "column F is empty"),
        ("A", "Name", "the column of names too"),
    ],
)
def test_chosen_columns_that_are_not_there(write, name, count, words):
    with refused("d.csv", words):
        read_sheet_cards(write("d.csv", "Name,Qty\nRope,3"), ChosenColumns(name, count))


def test_with_letters_a_sheet_needs_no_header(write):
    sheet = write("d.csv", "7;Rope;tool;3\n9;Raft;plan;2\n4;Oar;tool;1")
    with refused("no header row", "--name-column B", "--count-column"):
        read_sheet_cards(sheet)
    game = Designed(sheet, "B", "D")
    assert game.counts == {"rope": 3, "raft": 2, "oar": 1}
    assert game.values["rope"] == {"column_a": 7, "column_c": "tool"}
    sheet, chosen = write("z.csv", "Zombie,12\n" + NEEDED), ChosenColumns("A", "B")
    assert read_baseline("zombies", deck=sheet, chosen=chosen).scenario.settings.deck_size == 14


def test_with_nothing_that_could_be_a_count_it_needs_no_letters(write):
    game = Designed(write("d.csv", "Dragon,2500,900\nImp,300,200\nOgre,1200,1500"))
    assert game.column("column_b") == {"dragon": 2500, "imp": 300, "ogre": 1200}
    assert "no header row" in game.notes


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("Duplication,Name,Gold\n,Coins,1\n3,Chest,4\n1,Pearl,6", [3, 1, 1], "one copy: line 2"),
        ("Qty,Name,Gold\n,Coins,1\n3,Chest,4\n,Pearl,6", [3, 1, 1], "one copy: line 2"),
        ("Qty,Name,Gold\n,Coins,1\n3,Chest,4\n1,Pearl,6", [3, 0, 1], "no copies: line 2"),
        ("Qty,Name,Gold\n-,Coins,1\n3,Chest,4\n2,Pearl,6", [3, 0, 2], "no copies: line 2"),
    ],
)
def test_blank_counts(write, text, expected, note):
    game = Designed(write("d.csv", text))
    assert [game.counts[key] for key in ("chest", "coins", "pearl")] == expected
    assert note in game.notes and note in game.notes_again


@pytest.mark.parametrize(
    ("text", "card", "size"),
    [
        ("Card,Count\nSkirmish,4\nSiege,2\nTotal War,2\nTruce,3", "total_war", 11),
        ("Card,Count\nSkirmish,4\nSiege,2\nTotal War,9\nTotal,15", "total_war", 15),
        ("Card,Count,Gold\nCoins,14,1\nChest,2,4\nSum,2,9\nSilt,8,0", "sum", 26),
        ("Card,Count,Gold\nCoins,1,1\nChest,1,4\nTotal eclipse,2,7", "total_eclipse", 4),
        ("Card,Gold\nCoins,1\nSum,9\nChest,4", "sum", 3),
    ],
)
def test_cards_that_are_named_like_totals(write, text, card, size):
    game = Designed(write("d.csv", text))
    assert card in game.counts and sum(game.counts.values()) == size
    assert "not as a total" in game.notes


@pytest.mark.parametrize(
    "text",
    [
        "Card,Count,Gold\nCoins,4,1\nChest,2,4\nTotal,6,12",
        "Card,Count,Gold\nCoins,4,1\nChest,2,4\nTotal loot,6,5",
        "Suit,Value,Count\nred,1,4\nred,2,2\nTotal,,6",
        "Suit,Value,Count\nred,1,4\nred,2,2\n,,6",
    ],
)
def test_totals_are_passed_over_with_a_note(write, text):
    game = Designed(write("d.csv", text))
    assert sorted(game.counts.values()) == [2, 4]
    assert "being a total: line 4" in game.notes


def test_a_column_that_numbers_copies_is_left_out_and_one_of_values_is_not(write):
    rows = "".join(f"{number},Spade\n" for number in range(1, 7))
    game = Designed(write("a.csv", "No,Name\n" + rows))
    assert game.counts == {"spade": 6} and "number the rows: 'No'" in game.notes
    assert len(Designed(write("b.csv", "Value,Name\n" + rows)).counts) == 6


def test_russian_headings_for_the_zombies_figures(write):
    text = "Название;Количество;Вид;Жизни;Укус\nГромила;2;monster;2;3"
    brute = read_baseline("zombies", add_cards=write("d.csv", text)).scenario.settings.cards
    assert (brute["громила"].lives, brute["громила"].bite) == (2, 3)
    reading = read_baseline("zombies", add_cards=write("e.csv", "Карта;Шт;Тип\nЗомби;1;враг"))
    assert "Columns ignored: 'Тип'" in reading.notes[-1]


@pytest.mark.parametrize("numbers", [[*range(1, 7), *range(1, 7)], [*range(12, 0, -1)]])
def test_a_column_that_numbers_the_cards_is_not_their_count(write, numbers):
    rows = "".join(f"card {name},{n}\n" for name, n in zip("abcdefghijkl", numbers, strict=True))
    assert sum(Designed(write("d.csv", "Name,Number\n" + rows)).counts.values()) == 12


def test_commas_in_the_last_columns_text_need_no_quotes(write):
    game = Designed(write("d.csv", "Name,Qty,Text\nRope,3,Climb up, or down\nRaft,2,Sail"))
    assert game.column("text") == {"rope": "Climb up, or down", "raft": "Sail"}
    assert "part of that column: line 2" in game.notes


def test_a_card_that_has_no_name_yet_is_kept_and_a_remark_is_not(write):
    game = Designed(write("d.csv", "Name,Type,Cost\nRope,tool,1\n,plan,4\n,ask Ann,\nOar,tool,2"))
    assert game.counts == {"rope": 1, "plan": 1, "oar": 1}
    assert "figures: line 3" in game.notes and "no card: line 4" in game.notes


def test_rows_that_await_their_cards_are_no_cards(write):
    text = "Name,Type,Cost,Power,Mana,No\nRope,tool,1,2,{R},1\nOar,tool,2,1,{B},2\n"
    game = Designed(write("d.csv", text + "".join(f",,,,{{}},{n}\n" for n in range(3, 9))))
    assert game.counts == {"rope": 1, "oar": 1} and "no card: line 4" in game.notes


def test_a_lone_cell_beyond_the_names_heads_no_deck(write):
    text = "Name,Qty,Cost,Colour\n,,,red\nRope,3,1,red\n,,,blue\nOar,2,1,blue"
    assert list(Designed(write("d.csv", text)).types) == ["cost", "colour"]


def test_numbers_with_no_heading_are_a_figure_unless_they_stand_apart(write):
    game = Designed(write("d.csv", ",Name,Cost,,\n4,Rope,1,,0.6\n2,Oar,2,,0.4"))
    assert game.values["rope"] == {"column_a": 4, "cost": 1}
    assert "column A is column_a" in game.notes
    assert "If column A has the number of copies" in game.notes and "no heading: E" in game.notes


def test_a_card_of_minus_one_is_not_the_card_of_one(write):
    game = Designed(write("d.csv", "Card,Count\n-1,10\n0,15\n1,7"))
    assert game.counts == {"minus_1": 10, "0": 15, "1": 7}
    changed = read_baseline(game.game, settings="deck.-1=3").scenario
    assert counts(changed) == {"minus_1": 3, "0": 15, "1": 7}
    assert counts(game.read(write("e.csv", "Card,Count\n-1,4")).scenario) == {"minus_1": 4}


def test_names_that_differ_only_in_signs_are_not_merged_in_silence(write):
    game = Designed(write("d.csv", "Name\nRun!\nRun?\nrun!"))
    assert game.counts == {"run": 3} and "'run!' and 'Run?'" in game.notes


def test_beside_the_names_a_column_of_items_is_a_figure(write):
    game = Designed(write("d.csv", "Name,Item\nBarn,food\nMill,food\nMine,ore\nPit,ore\nPit,food"))
    assert game.counts == {"barn": 1, "mill": 1, "mine": 1, "pit_food": 1, "pit_ore": 1}


def test_a_header_that_may_be_the_first_card_is_named(write):
    sheet = write("d.csv", "Hot,Cold\nWet,Dry\nLoud,Quiet")
    assert "line 1 ('Hot'). If that is a card, give --name-column A" in Designed(sheet).notes
    assert Designed(sheet, "A").counts == {"hot": 1, "wet": 1, "loud": 1}
    assert "for the header" not in Designed(write("e.csv", "Word,Worth\nWet,2\nLoud,3")).notes


def test_a_row_that_groups_the_headings_is_not_the_header(write):
    game = Designed(write("d.csv", "Looks,Plays\nSuit,Value\nred,1\nblue,2"))
    assert game.counts == {"red": 1, "blue": 1} and list(game.types) == ["suit", "value"]


def test_a_header_alone_is_no_card(write):
    with refused("lists no cards"):
        read_sheet_cards(write("d.csv", "Suit,Value"))


def test_a_first_card_that_has_a_word_for_names_is_a_card(write):
    game = Designed(write("d.csv", "Name,Type,Rarity\nAlias,name,rare\nRope,tool,common"))
    assert game.counts == {"alias": 1, "rope": 1}


def test_a_line_drawn_across_the_table_is_no_card(write):
    text = "| Name | Count |\n|---|---|\n| Rope | 3 |\n| Raft | 2 |"
    assert Designed(write("d.csv", text)).counts == {"rope": 3, "raft": 2}


@pytest.mark.parametrize(
    ("text", "cause", "as_it_stands"),
    [
        ("Name,Rope,Raft\nCount,3,2\nCost,1,4", "each card seems to be a column", "count"),
        ("Name,Cost\n3x Rope,1\n2 × Raft,4", "the names have counts in them", "3x_rope"),
        ("Name,Cost\nRope x3,1\nRaft x2,4", "the names have counts in them", "rope_x3"),
    ],
)
def test_a_layout_that_would_give_another_deck_is_refused(write, text, cause, as_it_stands):
    path = write("d.csv", text)
    with pytest.raises(InputError, match=cause):
        read_sheet_cards(path)
    cards = read_sheet_cards(path, ChosenColumns("Name")).cards
    assert as_it_stands in [card.id for card in cards]


def test_a_noble_called_count_is_a_card(write):
    assert Designed(write("d.csv", "Name,Rank\nCount,3\nDuke,4")).counts == {"count": 1, "duke": 1}
