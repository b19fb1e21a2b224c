"""The examples in the dungeon's page of the manual work as it says."""

import re
import runpy
import tomllib
from pathlib import Path

from balance import Strategy
from balance.games import dungeon
from tests.dungeon.tools import columns, engine, replay, settings, told

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "dungeon.md").read_text(encoding="utf-8")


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
    log = replay({"max_turns": 30}, Strategy("mine", act=names["act"]))
    assert log.failure is None and told(log, "strike")


def test_the_example_file_beats_greedy():
    reward = runpy.run_path(str(DOCS / "examples" / "dungeon_strategy.py"))["reward"]
    players = engine(strategy=Strategy("mine", reward=reward)), engine()
    mine, greedy = ((columns(player, 10_000)["outcome"] == 0).sum() for player in players)
    assert mine > greedy + 100


def test_every_public_name_is_explained():
    assert [name for name in dungeon.__all__ if f"`{name}" not in PAGE] == []
