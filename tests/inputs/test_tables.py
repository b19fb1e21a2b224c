"""`--table`: a sheet is laid over a table of the settings."""

from pathlib import Path

import pytest

from balance.inputs import differences, published, read_baseline, read_variant
from tests.inputs.guild import GUILD
from tests.inputs.samples import MARKET, refused, workbook

ORC = {"monsters.orc.health": 4, "monsters.orc.attack": 6}
TROLL = {"health": 6, "speed": 2, "attack": 8, "defence": 5, "range": 2}
FIGURES = "Name,Health,Speed,Attack,Defence,Range\n"


def laid(table, game="dungeon", **options):
    reading = read_baseline(game, table=table, **options)
    return differences(published(reading.scenario), reading.scenario), "\n".join(reading.notes)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Monster,Health,Attack\nOrc,4,6\nSpider,,\n", "utf-8"),
        ("ATTACK;Name;Health\r\n6,0;ORC;4\r\n", "utf-8-sig"),
        ("id\thealth\tattack\norc\t4\t6\n", "utf-16"),
        ("Bestiary,v3\nHealth and attack\n\nFoe,Health,Attack\n\nBosses\norc,4,6\n", "utf-8"),
        ("Чудище;Health;Attack;Заметки\nOrc;4;6;Очень злой и сильный\n", "cp1251"),
        ("No.,Monster,Qty,Health,Attack\n1,Orc,3,4,6\n2,Demon,1,-,5\n,Total,4,9,11\n", "utf-8"),
        ("Name,Health,Attack\nOrc,4 HP,\nName,Health,Attack\nOrc,,6\nAverage,4,6\n", "utf-8"),
        ("Level,Monster,Health,Attack\n1,orc,9,9\n\nMonster,Health,Attack\nOrc,4,6\n", "utf-8"),
        ("Monster,Health,Attack\nOrc,4,6\n\nLevel,Monster,Health\n1,orc,9\n", "utf-8"),
    ],
)
def test_a_sheet_as_people_save_it(write, text, encoding):
    assert laid({"monsters": write("m.csv", text, encoding)})[0] == ORC


@pytest.mark.parametrize(
    "given", ["Monsters=m.csv", ["monsters = m.csv"], {"monsters": Path("m.csv")}]
)
def test_ways_to_give_it(write, given):
    write("m.csv", "Name,Health,Attack\nOrc,4,6\n")
    assert laid(given)[0] == ORC


def test_the_notes_say_what_was_read(write):
    text = "Draft\n" + FIGURES.strip() + ",Art\nOrc,4,,,,,o.png\nCave Troll,6,2,8,5,2\nBosses\n"
    changes, notes = laid({"monsters": write("m.csv", text)})
    assert changes == {"monsters.orc.health": 4, "monsters.cave_troll": TROLL}
    for words in "orc (health 5 → 4)", "New: cave_troll", "spider, skeleton, demon", "'Art'":
        assert words in notes
    assert "line 1 ('Draft')" in notes and "line 5 ('Bosses')" in notes


def test_the_order_of_layers(write):
    rules = write("r.toml", "monsters.orc = {health = 9, speed = 9, attack = 9}")
    sheet = write("m.csv", "Name,Health,Speed,Attack\nOrc,4,,8\n")
    changes, _ = laid({"monsters": sheet}, rules=rules, settings="monsters.orc.attack=6")
    assert changes == ORC | {"monsters.orc.speed": 9}


@pytest.mark.parametrize("cells", ['"[[4, 1], [2, 1]]"', '"(4,1) (2,1)"', '"4,1; 2,1"', "4 1|2 1"])
def test_levels_go_by_number_and_hold_lists(write, cells):
    write("m.csv", f"{FIGURES}Cave Troll,6,2,8,5,2\n")
    text = (
        f'Level,Map,Monster,Cells,Count\nLevel 3,,"Orc, Cave Troll",{cells},\n13,a,Spider,"4,2",\n'
    )
    changes, _ = laid([f"levels={write('l.csv', text + '2.0,,,,1')}", "monsters=m.csv"])
    new = changes.pop("levels.13")
    assert (new["map"], new["monster"], new["cells"]) == ("A", "spider", [[4, 2]])
    assert changes == {
        "monsters.cave_troll": TROLL,
        "levels.2.count": 1,
        "levels.3.monster": ["orc", "cave_troll"],
        "levels.3.cells": [[4, 1], [2, 1]],
    }


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        ("levels", "Attack,Stars\n3,5\n2,1\n", {"levels.1.attack": 3, "levels.2.attack": 2}),
        ("levels", "Floor,Name,Attack\n7,Crypt,3\n", {"levels.7.attack": 3}),
        (
            "classes",
            "Class,Uses,Health\nRanger,2,1\n",
            {"classes.ranger.uses": 2, "classes.ranger.health": 1},
        ),
    ],
)
def test_the_dungeons_other_tables(write, key, text, expected):
    assert laid({key: write("t.csv", text)})[0] == expected


def test_the_houses_tables(write):
    tables = {
        "characters": write(
            "c.csv", "Name,Lives,Built-in weapon,In play\nMax,4,Melee,\nSasha,,,no"
        ),
        "spinner": write("s.csv", "Sector,Degrees\nRun,90\n"),
        "zones": write("z.csv", 'Zone,Areas\nPetrol can,"kitchen, yard"\n'),
    }
    assert laid(tables, "zombies")[0] == {
        "spinner.run.degrees": 90,
        "characters.max.lives": 4,
        "characters.max.built_in_weapon": "melee",
        "characters.sasha.in_play": False,
        "zones.petrol_can": {"areas": ["kitchen", "yard"], "cells": [], "min_distance": 0},
    }


@pytest.mark.parametrize("key", ["deck", "cards"])
def test_cards_are_laid_over_the_deck_and_do_not_replace_it(write, key):
    sheet = write("d.csv", "Card,Qty,Kind,Lives\nЗомби,,,2\nPlanks,3,,\nBrute,2,monster,3\n")
    changes, _ = laid({key: sheet}, "zombies")
    assert changes.pop("cards.brute").items() >= {"name": "Brute", "lives": 3}.items()
    assert changes == {"deck.planks": 3, "deck.brute": 2, "cards.zombie.lives": 2}


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        (
            "heroes",
            "Name;Luck;School;Flies;Cap;Rolls;Purse gold\nsir kay;0,25;Ice;x;-;1 2 3;4\n",
            {"luck": 0.25, "school": "ice", "flies": True, "cap": None, "rolls": [1, 2, 3]}
            | {"purse.gold": 4},
        ),
        ("heroes", "Hero,Name,Cap\nKnight,Kay,none\n", {"name": "Kay", "cap": None}),
    ],
)
def test_every_sort_of_cell(write, key, text, expected):
    changes, _ = laid({key: write("t.csv", text)}, GUILD)
    assert changes == {f"heroes.knight.{name}": value for name, value in expected.items()}


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        (
            "town.prices",
            "Item,Price,Art\nSword,4,s.png\nLong bow,5,\n",
            {"sword": 4, "long_bow": 5},
        ),
        ("town.prices", "Sword,4\nShield,1\n", {"sword": 4, "shield": 1}),
        ("town.prices", "Prices\nWhat,Gold\nShield,1\n", {"shield": 1}),
        ("town.waves", "Wave,Size\n2,4\n", {"2.size": 4}),
        ("odds", "Stake,Odds\nHigh,10%\n", {"high": 0.1}),
        ("harm", "Weapon,Orc,Elf\nAxe,3,\nBow,1,2\n", {"axe.orc": 3, "bow": {"orc": 1, "elf": 2}}),
    ],
)
def test_every_sort_of_table(write, key, text, expected):
    changes, _ = laid({key: write("t.csv", text)}, GUILD)
    assert changes == {f"{key}.{name}": value for name, value in expected.items()}


def test_a_list_grows_by_number_or_by_name(write):
    tables = {
        "town.waves": write("w.csv", "Wave,Size\n4,9\n3,7\n"),
        "crew": write("c.csv", "Name,Health,Purse.gold\nGoblin 2,4,7\ngoblin 1,3,\n"),
        "goals": write("g.csv", "Round,Goal\n2,9\n3,12\n"),
    }
    settings = read_baseline(GUILD, table=tables).scenario.settings
    assert [wave.size for wave in settings.town.waves] == [2, 3, 7, 9]
    crew = [(each.name, each.health, each.purse.gold, each.purse.gems) for each in settings.crew]
    assert crew == [("Goblin 1", 3, 0, 1), ("Goblin 2", 4, 7, 1)]
    assert settings.goals == (5, 9, 12)


@pytest.mark.parametrize(
    ("key", "text", "words"),
    [
        (
            "monsters",
            "Name,HP,Defense,Speed\nOrc,4,6,3",
            ["'health' for 'HP'", "'defence' for 'Defense'"],
        ),
        ("monsters", "Name,HP,ATK\nOrc,4,6", ["line 1", "'health' for 'HP'", "'attack' for 'ATK'"]),
        ("monsters", "Name,Gold\nOrc,4", ["no heading is a figure", "health, speed"]),
        ("monsters", "Figure,Orc,Demon\nHealth,4,5\nSpeed,2,2", ["transposed"]),
        ("monsters", "Name,Health\nSpidr,4", ["line 2", "Did you mean 'spider'", "speed, attack"]),
        ("monsters", f"{FIGURES}Demons,6,2,8,5,2", ["line 2", "Did you mean 'demon'"]),
        ("monsters", "Name,Health\nDemon,5\nOrc,400", ["line 3, column 'Health'", "1 to 99"]),
        ("monsters", "Name,Health\nOrc,?", ["line 2", "health of 'Orc'", "whole number"]),
        ("monsters", "Name,Health\nOrc,4\norc,3", ["line 3", "line 2"]),
        ("monsters", "Name,Health\n,4\nOrc,3", ["line 2", "no monster is named"]),
        ("monsters", "Name,Health,Health\nOrc,4,3", ["B and C"]),
        ("monsters", "Health,Speed\n4,3", ["--name-column"]),
        ("monsters", "Name,Health\n", ["lists no monster"]),
        ("monsters", "Name,Health\nOrc;4\n", ["line 2", "divided by ';'"]),
        ("levels", "Level,Monster\n3,Ork", ["line 2, column 'Monster'", "Did you mean 'orc'"]),
        ("levels", "Level,Monster\n1,orc,spider", ["line 2", "Quote any cell"]),
        ("levels", "Level,Attack\n#REF!,3", ["line 2", "the error #REF!"]),
        ("monsters", "Level,Monster,Attack\n1,orc,3", ["looks like a sheet of levels"]),
        ("classes", "Name,Attack\nOrc,3", ["looks like a sheet of monsters"]),
        ("levels", "Level,Attack\n1-4,3", ["line 2", "by number"]),
        ("levels", "Level,Attack\n13,3", ["line 2", "map, monster"]),
        ("levels", "Level,Map,Monster\n14,A,orc", ["line 2", "no level 13"]),
    ],
)
def test_refusals(write, key, text, words):
    with refused("t.csv", *words):
        laid({key: write("t.csv", text)})


def test_what_is_no_table(write):
    write("m.csv", "Name,Health\nOrc,4\n")
    for given, words in [
        ("monstrs=m.csv", "Did you mean 'monsters'"),
        ("hero=m.csv", "monsters, levels"),
        ("m.csv", "--table monsters=m.csv"),
        ("monsters", "KEY=FILE"),
        ("monsters=", "KEY=FILE"),
        ("monsters=n.csv", "no such file"),
        ({"monsters": 3}, "is given as"),
    ]:
        with refused(words):
            laid(given)
    with refused("--table monsters=m.csv"):
        laid(None, settings="monsters=m.csv")
    with refused("line 2", "without gaps"):
        laid({"town.waves": write("w.csv", "Wave,Size\n4,9\n")}, GUILD)
    with refused("line 2", "low"):
        laid({"odds": write("o.csv", "Stake,Odds\nMiddle,0.5\n")}, GUILD)


def test_a_workbook_with_a_tab_for_each_table(tmp_path):
    orc = [["Name", "Health", "Attack"], ["Orc", 4, 6]]
    level = [["Level", "Monster", "Health"], [1, None, 1]]
    titled = workbook(tmp_path / "a.xlsx", Notes=[["To do"]], Levels=level, Monsters=orc)
    untitled = workbook(tmp_path / "b.xlsx", Sheet1=level, Sheet2=orc)
    for book in titled, untitled:
        assert laid({"monsters": book})[0] == ORC
        assert laid({"levels": book})[0] == {"levels.1.health": 1}
    changes, notes = laid(titled)
    assert changes == ORC | {"levels.1.health": 1} and "Tabs not read: 'Notes'." in notes
    with refused("no tab that looks like classes"):
        laid({"classes": titled})


def test_tabs_that_may_be_versions_are_asked_about(tmp_path):
    tabs = {f"Monsters v{n}": [["Name", "Health"], ["Orc", n]] for n in (1, 2)}
    book = workbook(tmp_path / "a.xlsx", **tabs)
    with refused("2 tabs", "#Monsters v1"):
        laid({"monsters": book})
    assert laid(f"monsters={book}#monsters v2")[0] == {"monsters.orc.health": 2}


def test_a_formula_that_was_never_worked_out(tmp_path):
    book = workbook(tmp_path / "a.xlsx", Monsters=[["Name", "Health"], ["Orc", "=2+2"]])
    with refused("row 2", "B2", "no saved result"):
        laid({"monsters": book})


@pytest.mark.parametrize(
    "variant", ["m.csv", "monsters=m.csv", "Weak: m.csv", {"monsters": "m.csv"}]
)
def test_a_sheet_as_a_variant(write, dungeon, variant):
    write("m.csv", "Name,Health,Attack\nOrc,4,6\n")
    reading = read_variant(dungeon, variant)
    assert differences(dungeon, reading.scenario) == ORC and reading.file == "m.csv"


def test_a_variant_with_more_than_a_sheet(write, dungeon):
    write("my m.csv", "Name,Health,Attack\nOrc,4,6\n")
    assert differences(dungeon, read_variant(dungeon, "monsters=my m.csv").scenario) == ORC
    both = read_variant(dungeon, 'monsters="my m.csv" skill_cap=5').scenario
    assert differences(dungeon, both) == ORC | {"skill_cap": 5}
    with refused("Did you mean 'monsters'"):
        read_variant(dungeon, "monstrs=my m.csv")
    with refused("--variant", "monsters, levels"):
        read_variant(dungeon, write("x.csv", "Name,Health\nImp,4\n"))


def test_a_variant_is_a_deck_if_it_names_cards(write, zombies):
    changed = read_variant(zombies, write("c.csv", "Name,Lives\nMax,4\n")).scenario
    assert differences(zombies, changed) == {"characters.max.lives": 4}
    with refused("does not list"):
        read_variant(zombies, write("characters.csv", "Name,Count,Lives\nZombie,3,2\n"))
    with refused("count of 'Ruby'"):
        read_variant(read_baseline(MARKET).scenario, write("prices.csv", "Name,Count\nRuby,-1\n"))
