"""`--save`: a table as a new sheet, or as a copy of the designer's own."""

import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

import balance
from balance.inputs import check_save, given_tables, read_baseline
from tests.inputs.guild import GUILD
from tests.inputs.samples import refused, workbook

TROLL = {"health": 6, "speed": 2, "attack": 8, "defence": 5, "range": 2}
MINE = "Бестиарий;;\r\nMonster;Attack;Заметки\r\nOrc;7;Очень злой\r\nSpider;4;\r\nTotal;11;\r\n"


def first_line(path):
    return Path(path).read_text(encoding="utf-8-sig").splitlines()[0]


def values(path, tab):
    return [list(row) for row in openpyxl.load_workbook(path)[tab].values]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("game", "key", "changes"),
    [
        ("dungeon", "monsters", {"monsters.=Troll": TROLL, "monsters.orc.speed": 0}),
        (
            "dungeon",
            "levels",
            {"levels.3.monster": ["demon"], "levels.1.monster": ["orc", "demon"]},
        ),
        ("dungeon", "levels", {"levels.2.cells": [], "levels.4.health": 2}),
        ("dungeon", "classes", {"classes.wizard.health": -1}),
        ("dungeon", "maps", {}),
        ("zombies", "characters", {"characters.olga": {"name": "=Ольга", "in_play": False}}),
        ("zombies", "zones", {"zones.key": {"areas": ["kitchen"], "cells": [[1, 2]]}}),
        ("zombies", "spinner", {"spinner.run.degrees": 0}),
        (GUILD, "heroes", {"heroes.knight": {"cap": None, "luck": 0.125, "rolls": [4]}}),
        (GUILD, "crew", {"crew": [{"name": "Total"}, {"purse": {"gold": 2}}]}),
        (GUILD, "town.prices", {"town.prices.Long bow": 1000}),
        (GUILD, "town.waves", {"town.waves.2.reward": 0}),
        (GUILD, "harm", {"harm.axe.orc": 5}),
        (GUILD, "goals", {"goals": [1, 2, 3]}),
    ],
)
def test_a_saved_table_reads_back(tmp_path, game, key, changes, suffix):
    path = tmp_path / f"saved{suffix}"
    saved = balance.rules(game, settings=changes, save=f"{key}={path}")
    assert balance.rules(game, table={key: path}).settings == saved.settings


def test_names_are_never_formulas(write):
    balance.rules("dungeon", settings={"monsters.=Troll": TROLL}, save="monsters.csv")
    assert Path("monsters.csv").read_text().splitlines()[-1] == "'=Troll,6,2,8,5,2"


@pytest.mark.parametrize(
    ("game", "name", "options", "start"),
    [
        ("dungeon", "monsters.csv", {}, "monster,health,speed,attack,defence,range"),
        ("dungeon", "my-levels-2.csv", {}, "level,map,monster,cells,count"),
        ("dungeon", "x.csv", {"settings": "classes.wizard.uses=2"}, "class,ability,uses"),
        ("dungeon", "x.csv", {"table": "monsters=m.tsv"}, "monster,health"),
        ("zombies", "characters.csv", {}, "id,name,lives"),
        ("zombies", "deck.csv", {}, "card,count"),
        ("zombies", "my-characters.csv", {}, "card,count"),
        ("zombies", "a=b.csv", {}, "card,count"),
    ],
)
def test_which_table_is_saved(write, game, name, options, start):
    write("m.tsv", "Name\tHealth\nOrc\t4\n")
    balance.rules(game, save=name, **options)
    assert first_line(name).startswith(start)


def test_a_workbook_has_a_tab_for_each_table(write):
    saved = balance.rules(
        "dungeon", settings="levels.1.count=1 monsters.orc.health=4", save="d.xlsx"
    )
    assert {"monsters", "levels", "classes"} <= set(openpyxl.load_workbook("d.xlsx").sheetnames)
    assert values("d.xlsx", "monsters")[3] == ["orc", 4, 3, 7, 7, 2]
    assert balance.rules("dungeon", table="d.xlsx").settings == saved.settings


@pytest.mark.parametrize(
    ("game", "save", "settings", "words"),
    [
        ("dungeon", "x.csv", None, ["monsters, levels", "--save"]),
        ("dungeon", "monsters.csv", "levels.1.count=1", ["levels.1.count", "--save levels="]),
        ("dungeon", "x.xlsx", "hero.health=3", ["hero.health", ".toml"]),
        ("dungeon", "levels.csv", "levels.12=none", ["levels.12", ".toml"]),
        ("dungeon", "monstrs=x.csv", None, ["Did you mean 'monsters'"]),
        ("dungeon", "monsters=x.toml", None, ["--save x.toml"]),
        ("dungeon", "monsters.ods", None, [".xlsx"]),
        ("zombies", "deck.csv", "characters.max.lives=4", ["deck sheet", "--save characters="]),
    ],
)
def test_refusals(write, game, save, settings, words):
    with refused(*words):
        balance.rules(game, settings=settings, save=save)
    assert not list(Path().iterdir())


def test_a_workbook_of_an_authors_tables_even_the_empty_ones(write):
    saved = balance.rules(GUILD, save="g.xlsx")
    assert values("g.xlsx", "allies") == [["ally", "size", "reward"]]
    assert balance.rules(GUILD, table="g.xlsx").settings == saved.settings
    balance.rules(GUILD, table="g.xlsx", settings={"allies.elf": {"size": 4}}, save="h.xlsx")
    assert values("h.xlsx", "allies")[1:] == [["elf", 4, None]]


def test_a_copy_differs_only_where_it_must(write):
    table = {"monsters": write("m.csv", MINE, "cp1251")}
    balance.rules("dungeon", table=table, settings="monsters.orc.attack=5", save="a.csv")
    assert Path("a.csv").read_bytes() == MINE.replace("7", "5").replace("11", "9").encode("cp1251")
    more = {"monsters.spider.speed": 1, "monsters.demon.attack": 6}
    balance.rules("dungeon", table=table, settings=more, save="b.csv")
    assert Path("b.csv").read_text("cp1251").splitlines()[1:] == [
        "Monster;Attack;Заметки;speed",
        "Orc;7;Очень злой",
        "Spider;4;;1",
        "demon;6;;",
        "Total;17;",
    ]


def test_a_copy_holds_what_a_rules_file_did(write):
    rules = write("r.toml", "[characters]\nolga = {name = 'Olga', lives = 7}\nmax.lives = 2\n")
    table = {"characters": write("c.csv", "Name,Lives\nMax,\nSasha,4\n")}
    balance.rules("zombies", rules=rules, table=table, save="copy.csv")
    assert Path("copy.csv").read_text() == "Name,Lives\nMax,2\nSasha,4\nOlga,7\n"


def test_a_copy_of_cards_that_were_laid_over_the_deck(write):
    table = {"deck": write("c.csv", "Name,Qty\nZombie,20\n")}
    balance.rules("zombies", table=table, settings="deck.zombie=9 deck.axe=2", save="copy.csv")
    assert Path("copy.csv").read_text() == "Name,Qty\nZombie,9\naxe,2\n"


def test_a_copy_of_a_workbook_keeps_the_rest_of_it(write):
    monsters = [["Name", "Attack", "Twice"], ["Orc", 7, "=B2*2"]]
    workbook("b.xlsx", Notes=[["Mine"]], Monsters=monsters, Levels=[["Level", "Count"], [1, 1]])
    changes = "monsters.orc.attack=5 levels.1.count=none levels.2.count=1"
    balance.rules("dungeon", table="b.xlsx", settings=changes, save="b.xlsx", force=True)
    assert values("b.xlsx", "Notes") == [["Mine"]]
    assert values("b.xlsx", "Monsters")[1] == ["Orc", 5, "=B2*2"]
    assert values("b.xlsx", "Levels")[1:] == [[1, "-"], [2, 1]]


def test_a_figure_that_another_tab_works_out_stays_as_it_was_played(write, caplog):
    monsters = [["Name", "Attack"], ["Orc", 7]]
    workbook("d.xlsx", Monsters=monsters, Levels=[["Level", "Attack"], [3, "=Monsters!B2-1"]])
    with zipfile.ZipFile("d.xlsx") as bare, zipfile.ZipFile("b.xlsx", "w") as calculated:
        for name in bare.namelist():
            calculated.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>6</v>", bare.read(name)))
    balance.rules("dungeon", table="b.xlsx", settings="monsters.orc.attack=5", save="c.xlsx")
    assert (values("c.xlsx", "Monsters")[1], values("c.xlsx", "Levels")[1]) == (["Orc", 5], [3, 6])
    assert "now their values: B2" in caplog.text


def test_force_replaces_only_the_sheet_that_is_copied(write):
    levels = write("l.csv", "Level,Count\n1,\n")
    table = {"monsters": write("m.csv", "Name,Attack\nOrc,6\n"), "levels": levels}
    with refused("--force"):
        balance.rules("dungeon", table=table, save="m.csv")
    with refused("would be lost"):
        balance.rules("dungeon", table=table, save="monsters=l.csv", force=True)
    with refused("would be lost"):
        characters = {"characters": write("c.csv", "Name,Lives\nMax,3\n")}
        balance.rules("zombies", table=characters, save="deck=c.csv", force=True)
    balance.rules(
        "dungeon", table=table, settings="monsters.orc.attack=2", save="m.csv", force=True
    )
    assert Path("m.csv").read_text() == "Name,Attack\nOrc,2\n"
    assert (first_line("l.csv"), first_line("c.csv")) == ("Level,Count", "Name,Lives")


def test_a_search_is_refused_if_its_answer_could_not_be_saved(write):
    tables = given_tables({"monsters": write("m.csv", "Name,Attack\nOrc,6\n")})
    scenario = read_baseline("dungeon", table=tables).scenario
    with refused("hero.health", ".toml"):
        keys = ["monsters.orc.attack", "hero.health"]
        check_save(scenario, "tuned.csv", keys, force=False, tables=tables)
