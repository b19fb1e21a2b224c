"""A second process compiles the very code that the first will look for, and can only save time."""

import dataclasses
import os
import subprocess
import sys
import threading

import pytest

import balance
from balance import inputs, native
from balance.engine import wiring
from balance.engine.playing import Engine
from balance.files import Cache
from balance.running import second_core
from tests.conftest import EXAMPLES

LOAD_ONLY = """
from balance import native
from balance.engine.playing import prepare_to_play
from balance.running.tally import prepare_to_tally

print(native.needs_compiling(prepare_to_play), native.needs_compiling(prepare_to_tally))
"""


@pytest.mark.parametrize(("game", "strategy"), [("dungeon", "casual"), ("zombies", "greedy")])
def test_it_is_given_every_decision_of_a_built_in_game(game, strategy, monkeypatch):
    scenario = inputs.read_baseline(game, strategy=strategy).scenario
    bound, given = {}, set()
    Engine(scenario, bound=bound)
    monkeypatch.setattr(native, "address_of", lambda *wanted: given.add(wanted[:3]))
    second_core._compile(list(second_core._deciders([scenario])))
    second_core._compile_games(list(second_core._deciders([scenario])))
    assert given == {wanted[:3] for wanted in bound if wanted[0] is not wiring._never_asked}


@pytest.mark.parametrize(
    ("hero", "asked"),
    [
        ("none", []),
        ("paladin", ["keep_die"]),
        ("barbarian", ["reroll"]),
        ("wizard", ["reroll"]),
        ("ranger", ["aim"]),
    ],
)
def test_only_the_heros_own_ability_is_compiled(hero, asked):
    scenario = inputs.read_baseline("dungeon", settings={"hero.class": hero}).scenario
    given = {each.decision for each in second_core._deciders([scenario])}
    assert given == {"assign", "act", "reward", *asked}


def test_a_users_variant_of_a_game_may_ask_any_decision():
    scenario = inputs.read_baseline("dungeon").scenario
    variant = dataclasses.replace(scenario.game, play=lambda game: 0)
    assert wiring.unasked(scenario) == {"keep_die", "reroll", "aim"}
    assert wiring.unasked(dataclasses.replace(scenario, game=variant)) == set()


def test_it_is_given_nothing_of_a_users():
    scenario = inputs.read_baseline(EXAMPLES / "pig.py").scenario
    assert list(second_core._deciders([scenario])) == []


@pytest.mark.slow
def test_what_it_compiles_is_found_by_another_process(tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCE_CACHE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "json.py").write_text("raise SystemExit('a file of the user')")

    def needs_compiling():
        command = [sys.executable, "-P", "-c", LOAD_ONLY]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    assert needs_compiling() == ["True", "True"]
    assert second_core._start([]).wait() == 0
    assert needs_compiling() == ["False", "False"]
    assert not list(tmp_path.rglob("*.lock"))


def test_a_run_goes_on_if_no_process_can_be_started(monkeypatch):
    monkeypatch.setattr(native, "needs_compiling", lambda work: True)
    monkeypatch.setattr(sys, "executable", os.devnull)
    assert balance.simulate(EXAMPLES / "pig.py", games=10).games == 10


def test_a_claim_is_waited_for_but_not_for_ever(tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCE_CACHE", str(tmp_path))
    cache, order = Cache("code"), []

    def follow(name, seconds):
        with cache.claim("entry", seconds):
            order.append(name)

    with cache.claim("entry", 60):
        patient = threading.Thread(target=follow, args=("patient", 60))
        patient.start()
        follow("impatient", 0.2)
        patient.join(0.2)
        order.append("first")
    patient.join()
    assert order == ["impatient", "first", "patient"]
