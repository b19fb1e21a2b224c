"""The examples in the dungeon's page of the manual work as it says."""

import re
import tomllib
from pathlib import Path

from balance.games import dungeon
from tests.dungeon.tools import replay, settings, told

PAGE = (Path(__file__).parents[2] / "docs" / "dungeon.md").read_text(encoding="utf-8")


def example(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_rules_file():
    data = tomllib.loads(example("toml"))
    seventh = {f"levels.7.{key}": value for key, value in data["levels"].pop("7").items()}
    added = {f"{group}.{key}": value for group in data for key, value in data[group].items()}
    found = settings(added | seventh)
    assert [monster.kind for monster in found.line_up(found.final_level)][:2] == [
        "lich",
        "skeleton",
    ]
    assert [monster.attack for monster in found.line_up(7)] == [6, 6, 6]


def test_the_strategy():
    names = {}
    exec(example("python"), names)
    log = replay({"max_turns": 30}, names["strategy"])
    assert log.failure is None and told(log, "strike")


def test_every_public_name_is_explained():
    assert [name for name in dungeon.__all__ if f"`{name}" not in PAGE] == []
