"""No edit is hidden by the compile cache, and no fault in the cache stops a run."""

import dis
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import balance
from balance.games import built_in
from balance.native import CompileError, compiled, compiler
from balance.native.fingerprint import fingerprint

SCRIPT = """
import helper
from balance.core.chance import Stream, roll
from balance.native import compiled

def answer(stream):
    return helper.bonus() + roll(stream, 1)

print(compiled(answer)(Stream()))
"""
HELPER = "BASE = {}\n\ndef bonus():\n    return BASE {} 10\n"


@pytest.fixture
def start(tmp_path):
    """Runs SCRIPT afresh against a copy of the package: its answer, and whether it compiled."""
    ignored = shutil.ignore_patterns("__pycache__", "games", "report")
    shutil.copytree(Path(balance.__file__).parent, tmp_path / "balance", ignore=ignored)
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "helper.py").write_text(HELPER.format(3, "*"))

    def run(cache="cache"):
        environment = os.environ | {"BALANCE_CACHE": str(tmp_path / cache)}
        command = [sys.executable, "-B", "script.py"]
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return int(ran.stdout), "Compiling" in ran.stderr

    return run


@pytest.mark.slow
def test_edits_take_effect_and_an_unchanged_source_is_not_compiled_again(start, tmp_path):
    assert start() == (31, True)
    assert start() == (31, False)
    (tmp_path / "helper.py").write_text(HELPER.format(4, "*"))
    assert start() == (41, True)
    rule = tmp_path / "balance" / "core" / "chance.py"
    rule.write_text(
        rule.read_text().replace("below(stream, sides) + 1", "below(stream, sides) + 5")
    )
    assert start() == (45, True)


def test_code_that_may_slip_has_the_same_digest_whatever_has_been_looked_into():
    before = fingerprint(balance.put), fingerprint(balance.draw)
    fingerprint(lambda: "some more of a user's code")
    assert (fingerprint(balance.put), fingerprint(balance.draw)) == before


@pytest.mark.slow
def test_a_damaged_or_unwritable_cache_only_costs_time(start, tmp_path):
    start()
    for kept in (tmp_path / "cache" / "code").iterdir():
        kept.write_bytes(kept.read_bytes()[:-9])
    assert start() == (31, True)
    assert start("script.py/under a file") == (31, True)


def functions_of(game):
    """The game's own functions that its `play` refers to, however indirectly."""
    found, waiting = set(), [game.play]
    while waiting:
        function = waiting.pop()
        found.add(function)
        for step in dis.get_instructions(function):
            value = function.__globals__.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
            is_own = getattr(value, "__module__", "").startswith(f"balance.games.{game.name}")
            if is_own and hasattr(value, "__code__") and value not in found:
                waiting.append(value)
    return found


@pytest.mark.parametrize("name", ["zombies", "dungeon"])
def test_every_rule_of_a_published_game_is_in_its_fingerprint(name, monkeypatch):
    game = built_in(name)
    before, rules = fingerprint(game.play), functions_of(game)
    assert len(rules) > 10
    for rule in rules:
        with monkeypatch.context() as patch:
            edited = rule.__code__.replace(co_consts=(*rule.__code__.co_consts, "an edit"))
            patch.setattr(rule, "__code__", edited)
            assert fingerprint(game.play) != before, rule
    assert fingerprint(game.play) == before


READS_DATA = """
import numpy as np
from balance.native import compiled

COLUMN = np.array([[0, 25], [1, 23]])[:, 1]
LARGE = np.arange(1_000_000)
TABLE = {1: [4, 5], 2: []}

def even(n):
    return 1 if n == 0 else odd(n - 1)

def odd(n):
    return 0 if n == 0 else even(n - 1)

def answer(n):
    return COLUMN[n] + LARGE[999_000 + n] + TABLE[n][n] + odd(n + 6)

print(compiled(answer, checked=True)(1))
"""


def test_cached_code_holds_no_address(start, tmp_path):
    (tmp_path / "script.py").write_text(READS_DATA)
    assert [start(), start()] == [(23 + 999_001 + 5 + 1, compiles) for compiles in (True, False)]


MOVED = """
def halve(number):
    return number >> 1

def answer(number):
    return halve({})
"""


def test_a_function_that_has_only_moved_is_kept_but_its_errors_name_its_new_line(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("BALANCE_CACHE", str(tmp_path))
    copied, copy = [], compiler._blank_copy

    def noting(function, symbol):
        copied.append(function.__name__)
        return copy(function, symbol)

    def answer(blank_lines, argument):
        path = tmp_path / f"moved_{blank_lines}.py"
        path.write_text("\n" * blank_lines + MOVED.format(argument))
        return compiled(runpy.run_path(path)["answer"], checked=True)(10)

    monkeypatch.setattr(compiler, "_blank_copy", noting)
    assert (answer(0, "number"), answer(5, "number + 2")) == (5, 6)
    assert copied.count("halve") == 1
    with pytest.raises(CompileError, match=r"moved_9\.py, line 12"):
        answer(9, "number / 4")


WARMED = """
import balance
from balance import native
from balance.native import compiler

class State(balance.Record):
    total: int

def halve(number):
    return number >> 1

def before(state):
    return halve(state.total)

def after(state):
    return halve(state.total) + EDIT

EDIT = {}
care, copied, copy = native.Care(checked=True), [], compiler._blank_copy
with native.noting_chores() as chores:
    native.address_of(before, State, "read", care)
for chore in chores:
    chore()
compiler._blank_copy = lambda function, name: copied.append(function) or copy(function, name)
native.address_of(after, State, "read", care)
print(10 * len(chores) + copied.count(halve))
"""


@pytest.mark.slow
def test_helpers_of_cached_code_are_made_in_idle_time_and_not_after_an_edit(start, tmp_path):
    for edit, chores in enumerate([0, 1]):
        (tmp_path / "script.py").write_text(WARMED.format(edit))
        assert start() == (10 * chores, True)
