import os
import subprocess
import sys

import pytest

from balance.inputs import game_from, load_game, load_sources, read_baseline, sources_of
from tests.inputs.samples import PIG, refused

USES_HELPER = "import helpers\n\ndef roll_again(view):\n    return helpers.ANSWER\n"


def strategy(path):
    return read_baseline(PIG, strategy=path).scenario.players[0].strategy


def answer(path):
    return strategy(path).decisions["roll_again"](None)


def test_files_of_one_name_never_mix(write):
    for folder, value in ("a", 1), ("b", 2):
        write(f"{folder}/mine.py", USES_HELPER)
        write(f"{folder}/helpers.py", f"ANSWER = {value}")
    assert [answer(f"{folder}/mine.py") for folder in "aba"] == [1, 2, 1]
    assert "helpers" not in sys.modules


def test_an_edit_of_the_same_size_and_time_takes_effect(write):
    write("mine.py", USES_HELPER)
    for value in 3, 4:
        os.utime(write("helpers.py", f"ANSWER = {value}"), (0, 0))
        assert answer("mine.py") == value
    assert strategy("mine.py") is strategy("mine.py")


def test_sources_load_with_no_original(write):
    write(
        "x/my bot.py",
        "import lib.deep\nfrom lib import other\ndef late():\n    import last\n    return last.N",
    )
    write("x/lib/deep.py", "from . import other\nN = other.N + 1")
    write("x/lib/other.py", "N = 5")
    write("x/last.py", "N = 7")
    write("x/unused.py", "")
    sources = sources_of("x/my bot.py")
    assert list(sources) == ["my bot.py", "last.py", "lib/deep.py", "lib/other.py"]
    os.rename("x", "gone")
    module = load_sources(sources, "x/my bot.py")
    assert (module.lib.deep.N, module.other.N, module.late()) == (6, 5, 7)


def test_a_file_of_functions(write):
    source = '''"""Stops
early."""
import balance
BASE = "hold"
PARAMS = {"at": 5, "luck": 0.5}
class Memory(balance.Record):
    rolls: int
def roll_again(view):
    return rolls_again(view)
def rolls_again(view):
    return True
'''
    (player,) = read_baseline(
        PIG, strategy=write("a,b.py", source, "utf-16") + ":luck=1"
    ).scenario.players
    assert (player.label, player.strategy.description) == ("a,b.py:luck=1.0", "Stops early.")
    assert (player.strategy.base, player.strategy.memory.__name__) == ("hold", "Memory")


def test_a_file_with_a_strategy_and_its_base(write):
    source = "from balance import Strategy\na = Strategy('a')\nb = Strategy('b', base=a)"
    assert strategy(write("mine.py", source)).name == "b"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\ndef f(:", "mine.py, line 2: SyntaxError"),
        ("\nimport broken", "broken.py, line 3: ZeroDivisionError"),
        ("import not_installed", "mine.py, line 1: ModuleNotFoundError"),
        ("raise SystemExit", "exits when loaded"),
        ("def f(view): pass", "roll_again"),
        (
            "def rol_again(view): pass",
            "line 1: 'rol_again' is never used. Did you mean 'roll_again'?",
        ),
        ("base = 'random'\ndef roll_again(view): pass", "Did you mean 'BASE'?"),
        (
            "import balance\ndef roll_again(v): pass\ns = balance.Strategy('s')",
            "roll_again=roll_again",
        ),
        ("BASE = 'hld'", "mine.py: pig has no strategy 'hld'"),
        ("def roll_again(): pass", "one view"),
        ("from balance import Strategy\na, b = Strategy('a'), Strategy('b')", "more than one"),
    ],
)
def test_refusals(write, source, words):
    write("broken.py", "\n\n1 / 0")
    with refused(words):
        strategy(write("mine.py", source))


def test_a_game_file(write):
    game, path = load_game(PIG)
    assert (game.name, path) == ("pig", str(PIG))
    assert game_from(load_sources(sources_of(PIG), "elsewhere/pig.py")).name == "pig"
    with refused("empty.py holds no game"):
        load_game(write("empty.py", ""))


def test_importing_needs_no_heavy_library():
    code = (
        "import sys, balance.inputs;"
        "assert not {'openpyxl', 'pandas', 'matplotlib', 'numba', 'tomlkit'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
