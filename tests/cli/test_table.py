"""`--table` is an input like any other."""

import shlex
from pathlib import Path

import pytest

import balance

WEAK = "Name,Attack,Art\nSpider,2,s.png\nSkeleton,3,k.png\n"
AS_SET = "--set monsters.spider.attack=2 --set monsters.skeleton.attack=3"


@pytest.fixture(autouse=True)
def sheet(cli):
    Path("m.csv").write_text(WEAK)


def test_the_dungeon_plays_as_with_the_same_settings(cli):
    by_sheet = cli("simulate dungeon --table monsters=m.csv -n 200 --out run --json")
    assert (
        by_sheet.json["measures"]
        == cli(f"simulate dungeon {AS_SET} -n 200 --json").json["measures"]
    )
    assert "spider (attack 4 → 2)" in by_sheet.err
    assert "spider (attack 4 → 2)" in str(balance.load("run"))
    assert "would be lost" in cli("report run --csv m.csv").err
    assert "would be lost" in cli("simulate dungeon --table monsters=m.csv --csv m.csv").err
    Path("m.csv").write_text(WEAK.replace("2", "1"))
    assert cli("simulate dungeon --table monsters=m.csv -n 200 --out run").status == 2


def test_the_dungeons_commands_that_a_result_prints_have_the_sheet(cli):
    Path("m.csv").write_text(WEAK.replace("Name", "Stwór"), encoding="utf-8")
    result = balance.simulate("dungeon", table={"monsters": "m.csv"}, name_column="Stwór", games=20)
    command = shlex.split(result._played.plan.command)
    assert command[3:7] == ["--table", "monsters=m.csv", "--name-column", "Stwór"]
    assert "--set" not in command


def test_two_sheets_of_the_dungeon_are_compared(cli):
    Path("n.csv").write_text("Name,Attack\nSpider,5\n")
    ran = cli("compare dungeon --table monsters=m.csv --variant n.csv -n 100 --json")
    assert ran.json["variants"][1]["changes"] == {"monsters.spider.attack": 5}


def test_a_batch_of_the_dungeon(cli):
    Path("l.csv").write_text("Level,Count\n1,1\n")
    Path("b.toml").write_text(
        'game = "dungeon"\nn = 100\ntable.monsters = "m.csv"\n'
        '[run.both]\ntable = ["levels=l.csv"]\n[run.shared]\n'
    )
    runs = cli("batch b.toml --json").json["runs"]
    for run, more in zip(runs, ["--set levels.1.count=1", ""], strict=True):
        alone = cli(f"simulate dungeon {AS_SET} {more} -n 100 --json")
        assert run["measures"] == alone.json["measures"]


def test_tune_gives_the_dungeons_sheet_back(cli):
    ran = cli(
        "tune dungeon --table monsters=m.csv --set last_level=1 --vary monsters.spider.attack=8..9 "
        "--target win_rate=..100% -n 200 --save tuned.csv --json"
    )
    attack = ran.json["changes"]["monsters.spider.attack"]
    assert attack in (8, 9)
    assert Path("tuned.csv").read_text() == WEAK.replace("2", str(attack))
    assert "play it with the same last_level" in ran.err
