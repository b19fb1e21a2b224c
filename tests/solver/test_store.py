"""Solved levels on disk."""

from dataclasses import replace

import pytest

from balance.games.dungeon.solver import scheduler, store
from balance.games.dungeon.solver.campaign import LOWER, UPPER
from balance.games.dungeon.solver.levels import Task
from tests.dungeon.tools import settings
from tests.solver.tools import small, solve

TASK = Task(1, (1, 1, 1, 2), (0, 1, 2), LOWER)


def test_what_was_solved_needs_no_time():
    first = solve(small(2))
    again = solve(small(2), seconds=1e-9)
    assert first.low == first.high and again == first


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda held: held[:-9], lambda held: held[:170] + b"\7" + held[171:]]
)
def test_a_damaged_file_is_solved_again(shelf, damage):
    first = solve(small())
    for path in shelf.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert solve(small(), seconds=1e-9).low == 0
    assert solve(small()) == first


def test_a_file_under_another_name_is_not_believed(shelf):
    solve(small())
    one, other, *_ = shelf.iterdir()
    other.write_bytes(one.read_bytes())
    assert store.fetch(one.name) and not store.fetch(other.name)


def test_a_folder_that_cannot_be_made_is_done_without(shelf):
    shelf.write_text("a file in the way", encoding="utf-8")
    found = solve(small())
    assert 0 < found.low == found.high


def test_solving_trims_the_cache(shelf, monkeypatch):
    solve(small())
    assert list(shelf.iterdir())
    monkeypatch.setattr(store, "CACHE", replace(store.CACHE, most_bytes=0))
    solve(small(), seconds=1e-9)
    assert list(shelf.iterdir()) == []


def test_the_name_changes_with_all_that_matters():
    changes = [
        {},
        {"monster_movement": "close-in"},
        {"monsters_back_away": False},
        {"edges_block_sight": False},
        {"diagonal_squeeze": False},
        {"dice.count": 4},
        {"step_cost.diagonal": 4},
        {"dice.sides": 8},
        {"dice.faces": [1, 1, 3, 4, 5, 6]},
        {"maps.A": "....U\n.....\n.....\n.#.#.\nS...."},
        {"levels.1.count": 3},
        {"levels.1.cells": [[3, 0], [4, 3]]},
        {"levels.1.attack": 9},
        *({f"monsters.spider.{name}": 7} for name in ("health", "speed", "defence", "range")),
    ]
    tasks = [TASK._replace(**{key: value}) for key, value in OTHER_TASKS.items()]
    names = {store.name_of(settings(each), TASK) for each in changes}
    names |= {store.name_of(settings(), task) for task in tasks}
    assert len(names) == len(changes) + len(tasks)


OTHER_TASKS = {"number": 2, "skills": (1, 1, 2, 2), "prizes": (0, 2, 2), "bound": UPPER}


def test_the_name_changes_with_the_rules_code(monkeypatch):
    before = store.name_of(settings(), TASK)
    monkeypatch.setattr(store, "_code", store._code.__wrapped__)
    monkeypatch.setitem(store.settle.__globals__, "damage", lambda attack, defence: attack)
    assert store.name_of(settings(), TASK) != before


def test_a_change_to_an_earlier_level_leaves_a_later_one_solved(monkeypatch):
    solve(small(2))
    solved, solve_level = set(), scheduler.solve_level

    def note(rules, graph, task, halt):
        solved.add(task.number)
        return solve_level(rules, graph, task, halt)

    monkeypatch.setattr(scheduler, "solve_level", note)
    solve(small(2, monsters__spider__attack=3))
    assert solved == {1}
