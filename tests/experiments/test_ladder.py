"""A ladder's choice of rungs, and one whose rung must be waited for."""

import json
import shlex
from pathlib import Path

import pytest

import balance
from tests import lottery

SLOW = """
from balance import progress

class Book(balance.Record):
    pages: int

def make_book(settings, rules, params):
    progress.before_long_wait("for its book")
    print("the wait is over")
    return Book()

game = balance.Game(
    name="lottery", settings=Settings, state=State, hidden=Hidden, play=play, decisions=[CLAIM],
    measures=game.measures,
    strategies=[
        balance.Strategy("keen", claim=always),
        balance.Strategy("studious", claim=lambda view: False, tables=Book, make_tables=make_book),
        balance.Strategy("sloppy", base="keen", params={"mistakes": 0.5}),
    ],
)
"""
QUICKLY = "-n 12 --no-compile"


@pytest.fixture
def slow(cli):
    Path("slow.py").write_text(Path(lottery.__file__).read_text(encoding="utf-8") + SLOW)
    return cli


def figures(data):
    return [each | {"compute_seconds": 0} for each in data["variants"]]


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ("--player random --player keen --player random", ["keen", "random"]),
        ("--player random --player keen:mistakes=0.5", ["random", "keen:mistakes=0.5"]),
        ("--strategy keen --player random", ["keen", "random"]),
        ("--player shy.py", ["shy.py"]),
    ],
)
def test_the_rungs_are_those_named_and_the_command_repeats_them(slow, options, labels):
    Path("shy.py").write_text("def claim(view):\n    return False\n")
    ran = slow(f"ladder slow.py {options} {QUICKLY} --json --out run")
    assert [each["label"] for each in ran.json["variants"]] == labels
    assert [each["strategy"] for each in ran.json["variants"]] == labels
    assert "wait" not in ran.err
    command = json.loads(Path("run/_manifest.json").read_text())["plan"]["command"]
    again = slow(shlex.join([*shlex.split(command)[1:], "--json"]))
    assert figures(again.json) == figures(slow("report run --json").json) == figures(ran.json)


def test_in_a_competitive_game_each_meets_the_first(cli):
    result = balance.ladder("pig.py", player=["hold:at=10", "random"], games=5, no_compile=True)
    assert [each.strategy for each in result.variants] == ["hold:at=10", "random,hold:at=10"]
    with pytest.raises(balance.InputError, match="Give --player for each"):
        balance.ladder("pig.py", player="hold,random")


def test_the_others_come_first_with_the_way_to_skip_the_wait(slow):
    ran = slow(f"ladder slow.py {QUICKLY}")
    first, _, rest = ran.out.partition("the wait is over")
    assert "sloppy" in first and "studious" not in first and "studious" in rest
    assert "studious, which must wait for its book" in ran.err
    assert "--player keen --player random --player sloppy" in ran.err


@pytest.mark.parametrize("options", ["", "--across longest=2,3", "--out run", "--precision 0.5"])
def test_the_whole_is_what_one_job_gives(slow, options):
    line = f"ladder slow.py {QUICKLY} --json"
    in_turn = slow(f"{line} {options}")
    assert "Still to come" in in_turn.err
    Path("slow.py").write_text(Path("slow.py").read_text().replace("progress.before_long_wait", ""))
    at_once = slow(f"{line} {options}".replace("--out run", ""))
    assert "Still to come" not in at_once.err
    assert figures(in_turn.json) == figures(at_once.json)


def test_a_batch_takes_players_and_says_how_to_skip_a_wait(slow):
    runs = "[[run]]\nplayer = ['sloppy', 'random']\n[[run]]\n"
    shared = "game = 'slow.py'\ncommand = 'ladder'\nn = 2\nno-compile = true\n"
    Path("study.toml").write_text(shared + runs)
    ran = slow("batch study.toml --json")
    assert [len(each["variants"]) for each in ran.json["runs"]] == [2, 4]
    assert 'player = ["keen", "random", "sloppy"]' in ran.err
