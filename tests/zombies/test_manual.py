"""The game's page in the manual stays true."""

import re
import tomllib
from pathlib import Path

import pytest

from balance.games import zombies
from balance.games.zombies.game import game

from .table import engine

PAGE = (Path(__file__).parents[2] / "docs" / "zombies.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "text", re.findall(r"```toml\n(.*?)```", PAGE, re.S), ids=["board", "cards"]
)
def test_its_rules_files_play(text):
    assert engine(**tomllib.loads(text)).play(0, 0, 100).games == 100


def test_it_names_every_public_name_and_decision():
    names = [*zombies.__all__, *(decision.name for decision in game.decisions)]
    assert [name for name in names if not re.search(rf"`{name}[`(]", PAGE)] == []
