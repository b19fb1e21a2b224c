"""What `expert` remembers for a whole process never changes a game."""

import threading

import numpy as np
import pytest

from balance.games.dungeon.strategies import EXPERT, lore
from balance.games.dungeon.strategies.memo import UNKNOWN, Shelf, new_memo, recall, remember
from balance.native import compiled
from balance.native.primitives import mix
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
    memos = tuple(new_memo(megabytes=1) for _ in range(3))
    monkeypatch.setattr(lore, "_memos", lambda: memos)


@pytest.mark.parametrize("change", SETTINGS + WEIGHTS, ids=str)
def test_another_scenario_leaves_no_trace(change, monkeypatch):
    forget(monkeypatch)
    alone = rows(change)
    forget(monkeypatch)
    assert not np.array_equal(rows({}), alone)
    assert np.array_equal(rows(change), alone)


def test_a_remembered_turn_is_played_as_it_was_planned(monkeypatch):
    forget(monkeypatch)
    strong = {"hero.attack": 30, "skill_cap": 99, "monsters.spider.health": 12}  # with long plans
    for changes in {}, strong, {"hero.class": "ranger"}:
        assert np.array_equal(rows(changes), rows(changes))


def test_a_shelf_keeps_its_four_newest_answers():
    shelf = Shelf()
    for seal in range(1, 6):
        remember(shelf, mix(seal, 1), 10 * seal)
    assert [recall(shelf, mix(seal, 1)) for seal in range(1, 6)] == [UNKNOWN, 20, 30, 40, 50]


def wrong_answers(shelf, first):
    wrong = 0
    for step in range(2_000_000):
        question = (first + step * step) % 11
        answer = recall(shelf, mix(question, 1))
        if answer == UNKNOWN:
            remember(shelf, mix(question, 1), question)
        else:
            wrong += answer != question
    return wrong


def test_threads_that_fight_over_a_shelf_get_no_wrong_answer():
    shelf, count, found = Shelf(), compiled(wrong_answers), []
    count(shelf, 0)
    threads = [
        threading.Thread(target=lambda first=first: found.append(count(shelf, first)))
        for first in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [0] * 4
