"""What `balance rules` prints, and when a rules file's Python is run."""

import json
import tomllib
from pathlib import Path

import pytest

import balance

MONSTERS = """
import pathlib
pathlib.Path("ran").touch()
BASE = "passive"
PARAMS = {"patience": 1}
"""
ODD = "Ёж 😀 \x1b[2J \x85 \\u0041 x"


def test_piped_rules_of_zombies_are_ascii_and_read_back(cli):
    card = f'[cards."ёж"]\nkind = "kit"\nname = {json.dumps(ODD, ensure_ascii=False)}'
    Path("odd.toml").write_text(card, encoding="utf-8")
    line = "rules zombies --rules odd.toml"
    printed = cli(line).out
    assert printed.isascii()
    assert tomllib.loads(printed)["cards"]["ёж"]["name"] == ODD
    Path("piped.toml").write_text(printed, encoding="utf-16")  # as PowerShell's > writes it
    assert cli("rules zombies --rules piped.toml --json").json == cli(f"{line} --json").json


def test_saved_rules_of_zombies_keep_their_russian(cli):
    cli("rules zombies --save saved.toml")
    assert "Зомби" in Path("saved.toml").read_text(encoding="utf-8")
    assert "Зомби" in balance.rules("zombies").text


@pytest.fixture(
    params=[
        'monster_strategy = "{file}:patience=2"',
        'Monster_Strategy = ["{file}:patience=2"]',
        'monster_strategy = "{file}"\n"monster_strategy.patience" = 2',
    ]
)
def named(cli, request, tmp_path):
    """A rules file that names a Python file. Its text is new, so it has never been loaded."""
    Path("theirs.py").write_text(f"# {tmp_path}{MONSTERS}", encoding="utf-8")
    Path("theirs.toml").write_text(request.param.format(file="theirs.py"), encoding="utf-8")


@pytest.mark.usefixtures("named")
def test_the_rules_of_zombies_are_shown_without_running_a_file_that_they_name(cli):
    ran = cli("rules zombies --rules theirs.toml --csv table.csv")
    assert 'monster_strategy = "theirs.py:patience=2"' in ran.out
    assert "theirs.py. It was not run" in ran.err
    assert cli("rules zombies --rules theirs.toml --save copy.toml --json").status == 0
    outline = balance.rules("zombies", rules="theirs.toml")._outline(whole=True)
    assert "'balance rules zombies --rules theirs.toml'" in repr(outline)
    assert not Path("ran").exists()


@pytest.mark.usefixtures("named")
@pytest.mark.parametrize("line", ["simulate zombies --rules", "compare zombies --variant"])
def test_playing_zombies_says_once_that_the_file_is_run(cli, line):
    ran = cli(f"{line} theirs.toml -n 5")
    assert (ran.status, Path("ran").exists()) == (0, True)
    assert ran.err.count("theirs.toml names the Python file theirs.py: running it.") == 1


def test_it_is_said_before_the_file_is_run(cli):
    Path("theirs.py").write_text("raise SystemExit", encoding="utf-8")
    Path("theirs.toml").write_text('monster_strategy = "theirs.py"', encoding="utf-8")
    ran = cli("simulate zombies --rules theirs.toml")
    assert ran.err.index("running it") < ran.err.index("exits when loaded")
