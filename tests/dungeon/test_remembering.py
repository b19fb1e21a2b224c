"""What `expert` remembers for a whole process never changes a game."""

import numpy as np
import pytest

from balance.games.dungeon.strategies import EXPERT, lore
from balance.kit import Memo
from tests.dungeon.tools import engine

GAMES = 60
EARLY = {"last_level": 4}
SETTINGS = [
    {"dice.sides": 5},
    {"dice.faces": [1, 1, 1, 2, 3, 6]},
    {"step_cost.diagonal": 2},
    {"monster_movement": "close-in"},
    {"monsters_back_away": False},
    {"edges_block_sight": False},
    {"diagonal_squeeze": False},
    {"maps.A": "....U\n.....\n.....\n.#.#.\nS...."},
    {"hero.class": "ranger"},
    {"hero.class": "paladin"},
    {"dice.count": 4},
    {"hero.health": 3},
    *({f"hero.{skill}": 3} for skill in ("speed", "attack", "defence", "range")),
    *({f"monsters.spider.{figure}": 6} for figure in ("speed", "attack", "defence", "range")),
    {"monsters.spider.health": 3},
]
WEIGHTS = [
    {name: 0.0}
    for name, param in EXPERT.params.items()
    if isinstance(getattr(param, "default", None), float)
]


def rows(changes):
    weights = {name: value for name, value in changes.items() if name in EXPERT.params}
    settings = {name: value for name, value in changes.items() if name not in weights}
    return engine(EARLY | settings, "expert", weights).play(0, 0, GAMES).rows


def forget(monkeypatch):
    memos = tuple(Memo.of(megabytes=1) for _ in range(3))
    monkeypatch.setattr(lore, "_memos", lambda: memos)


@pytest.mark.parametrize("change", SETTINGS + WEIGHTS, ids=str)
@pytest.mark.slow
def test_another_scenario_leaves_no_trace(change, monkeypatch):
    forget(monkeypatch)
    alone = rows(change)
    forget(monkeypatch)
    assert not np.array_equal(rows({}), alone)
    assert np.array_equal(rows(change), alone)


@pytest.mark.slow
def test_a_ranger_with_other_uses_leaves_no_trace(monkeypatch):
    many = {"hero.class": "ranger", "classes.ranger.uses": 9}
    forget(monkeypatch)
    alone = rows(many)
    forget(monkeypatch)
    assert not np.array_equal(rows({"hero.class": "ranger"}), alone)
    assert np.array_equal(rows(many), alone)


def test_a_remembered_turn_is_played_as_it_was_planned(monkeypatch):
    forget(monkeypatch)
    strong = {"hero.attack": 30, "skill_cap": 99, "monsters.spider.health": 12}  # with long plans
    for changes in {}, strong, {"hero.class": "ranger"}:
        assert np.array_equal(rows(changes), rows(changes))
