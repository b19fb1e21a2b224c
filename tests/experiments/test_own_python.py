"""Whole games whose authors' Python once gave wrong figures, crashed or hung."""

import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

import balance

TOP = """\
import enum
from typing import Literal
import numpy as np
import balance
from balance import *

class Settings(balance.Settings):
    players: int = 2
    need: int = setting(3, "The roll that is needed.", 1, 9)

class Player(Record):
    lives: int = 3
    tokens = row(int, 2)

class State(Record):
    x: int
    time: Literal["day", "night"] = "night"
    players = row(Player, 2)

"""
END = """
game = Game(name="mine", settings=Settings, state=State, private=Player, play=play, {})
"""
both_ways = pytest.mark.parametrize("flag", ["", "--no-compile"])


def write(text, more=""):
    """Writes mine.py, and gives the place of its line that ends in `# here`."""
    source = TOP + textwrap.dedent(text) + END.format(more)
    Path("mine.py").write_text(source, encoding="utf-8")
    marked = [at for at, line in enumerate(source.splitlines(), 1) if line.endswith("# here")]
    return marked and f"mine.py, line {marked[0]}"


def test_a_write_that_is_made_in_one_game_of_a_hundred_is_kept(cli):
    write("""
        def current(game):
            return game.state.players[game.seat]
        def jackpot(game):
            player = current(game)
            dice = [roll(game.dice, 6) for _ in range(3)]
            player.tokens[0] += sum(dice)
        def play(game):
            next_turn(game)
            if roll(game.dice, 100) == 100:
                jackpot(game)
            return WIN if game.state.players[0].tokens[0] > 0 else LOSS
    """)
    assert cli("simulate mine.py --json").json["win_rate"] == pytest.approx(0.01, abs=0.001)


@both_ways
def test_every_game_starts_from_the_defaults(cli, flag):
    write("""
        def play(game):
            next_turn(game)
            lives = game.state.players[1].lives, game.private[1].lives, game.state.x
            was_night = game.state.time == "night"
            game.state.players[1].lives = game.private[1].lives = game.state.x = 9
            game.state.time = "day"
            return WIN if was_night and lives == (3, 3, 0) else LOSS
    """)
    assert cli(f"simulate mine.py -n 5 --json {flag}").json["wins"] == 5


def test_a_slip_in_one_game_of_many_names_that_game_and_its_replay_shows_it(cli):
    line = write("""
        def play(game):
            next_turn(game)
            die = roll(game.dice, 50_000)
            tell(game, f"Rolls {die}.")
            if die > 1:
                bonus = 3
            return WIN if bonus else LOSS  # here
    """)
    ran = cli("simulate mine.py -n 1M")
    assert (ran.status, line in ran.err, "UnboundLocalError" in ran.err) == (1, True, True)
    replayed = cli(ran.err.split("To see that game: balance ")[1])
    assert (replayed.status, "Rolls 1." in replayed.out) == (1, True)


@both_ways
def test_an_f_string_is_told_as_python_writes_it_and_its_dice_are_rolled(cli, flag):
    write("""
        class Mood(enum.Enum):
            GLAD = 1
        NAMES = ["Ann", "Bo"]
        def play(game):
            next_turn(game)
            s = game.state
            tell(game, f"{NAMES[game.seat]} at {s.time}: {1 / 8:.1%} {s.x > 1}")
            tell(game, f"{{{Mood.GLAD.name}}}")
            tell(game, "Has " + ", ".join(str(each.lives) for each in s.players) + "!")
            tell(game, f"{roll(game.dice, 1)} {s.players[0].tokens}" if s.x == 0 else "Never.")
            return WIN if game.dice.counter == 1 else LOSS
    """)
    told = cli(f"replay mine.py --json {flag}").json
    assert told["story"][0]["events"] == [
        "Ann at night: 12.5% False",
        "{GLAD}",
        "Has 3, 3!",
        "1 [0, 0]",
    ]
    assert told["outcome"] == "win"


ENDLESS = """
    def play(game):
        next_turn(game)
        while roll(game.dice, 4) < game.rules.need or game.rules.need > 3:  # here
            tell(game, "Rolls again.")
        return WIN
"""


@both_ways
def test_a_variant_that_never_ends_is_listed_apart(cli, monkeypatch, flag):
    monkeypatch.setenv("BALANCE_TURN_SECONDS", "0.4")
    line = write(ENDLESS)
    ran = cli(f"impact mine.py -n 50 --json {flag}")
    (failed,) = ran.json["unplayable"]
    assert (ran.status, line in str(failed), "need=4" in str(failed)) == (0, True, True)
    replayed = cli(f"replay mine.py --set need=4 {flag}")
    assert (replayed.status, replayed.out.count("Rolls again.") < 50) == (1, True)


@both_ways
def test_a_strategy_that_never_answers_is_stopped(cli, monkeypatch, flag):
    monkeypatch.setenv("BALANCE_TURN_SECONDS", "0.4")
    Path("pigs.py").write_text(
        "def roll_again(view):\n    n = 0\n    while view.round:\n        n ^= 1\n    return n\n"
    )
    ran = cli(f"simulate pig.py --strategy pigs.py -n 9 {flag}")
    assert (ran.status, "pigs.py, line 3" in ran.err, "'roll_again'" in ran.err) == (1, True, True)


def test_a_game_that_keeps_its_own_count_of_turns_cannot_go_on_for_ever(cli, monkeypatch):
    monkeypatch.setenv("BALANCE_TURN_SECONDS", "0.4")
    line = write("""
        def play(game):
            while game.state.x == 0:  # here
                game.turns += 1
            return WIN
    """)
    assert line in cli("simulate mine.py -n 1").err


@pytest.mark.slow
def test_a_long_game_of_short_turns_is_not_taken_for_endless(cli, monkeypatch):
    monkeypatch.setenv("BALANCE_TURN_SECONDS", "0.3")
    write("""
        def play(game):
            while next_turn(game):
                for _ in range(500_000):
                    game.state.x ^= roll(game.dice, 6)
            return TIMEOUT
    """)
    assert cli("simulate mine.py -n 1 --json").json["timeouts"] == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a signal")
@pytest.mark.parametrize("command", ["simulate", "replay"])
@pytest.mark.slow
def test_ctrl_c_ends_an_endless_loop(cli, command):
    write(
        ENDLESS.replace("next_turn(game)", "print('begun', next_turn(game))").replace(
            "tell(game, ", "len("
        )
    )
    process = subprocess.Popen(
        [sys.executable, "-u", "-m", "balance", command, "mine.py", "--set", "need=4"],
        env=os.environ
        | {"BALANCE_TURN_SECONDS": "999", "PYTHONPATH": str(Path(balance.__file__).parents[1])},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert any(b"begun" in line for line in process.stdout)
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    finally:
        process.kill()
        process.stdout.close()


@both_ways
def test_a_loss_at_the_turn_limit_is_warned_of(cli, flag):
    write("""
        def play(game):
            lasts = roll(game.setup, 2) == 1
            while next_turn(game):
                if not lasts:
                    return WIN
            return LOSS
    """)
    found = cli(f"simulate mine.py -n 20 --json {flag}").json
    (warning,) = [each for each in found["warnings"] if "turn limit" in each]
    assert f"{found['losses']} of 20 games" in warning


@both_ways
def test_true_for_a_winner_is_warned_of(cli, flag):
    line = write(
        """
        def play(game):
            if not next_turn(game):
                return TIMEOUT
            return roll(game.dice, 20) > roll(game.dice, 6)  # here
        """,
        "competitive=True",
    )
    warnings = cli(f"simulate mine.py -n 20 --json {flag}").json["warnings"]
    assert any(line in each and "True or False" in each for each in warnings)


def test_an_error_follows_its_function_down_the_file_with_no_compiling(cli, monkeypatch):
    text = "def play(game):\n    return game.seats ** 70  # here\n"
    assert write(text) in cli("simulate mine.py").err
    monkeypatch.setattr("balance.native.compiler.build", None)
    assert write(f"\n\n\n{text}") in cli("simulate mine.py").err


CELL = """
import enum
from typing import NamedTuple
import balance
class Plan(NamedTuple):
    {}: int
    {}: int
class Step(enum.Enum):
    ONLY = {}
class Memory(balance.Record):
    floor: int = {}
    def extra(self):
        return {}
def step():
    return Step.ONLY
def roll_again(view):
    own = view.memory.floor + view.memory.extra() + (step() == Step.ONLY) * step().value
    return view.state.at_stake < Plan(2, 9).hold_at + own
"""


@pytest.mark.slow
def test_an_edit_to_a_class_counts_in_a_notebook(cli):
    cell = {"__name__": "__main__"}
    for edit, hold_at in {
        ("floor", "hold_at", 0, 0, 0): 9,
        ("hold_at", "floor", 0, 0, 0): 2,
        ("hold_at", "floor", 4, 0, 0): 6,
        ("hold_at", "floor", 4, 3, 0): 9,
        ("hold_at", "floor", 4, 3, 5): 14,
    }.items():
        exec(CELL.format(*edit), cell)
        mine = balance.Strategy("mine", memory=cell["Memory"], roll_again=cell["roll_again"])
        own, built_in = (
            balance.simulate("pig.py", games=50, strategy=each)
            for each in (mine, f"hold:at={hold_at}")
        )
        assert own.mean_turns == built_in.mean_turns


def test_an_error_names_its_own_file_and_line_among_functions_that_look_alike(cli):
    text = "def roll_again(view):\n    return POWERS[AT](view.seats) > 0\n"
    text += "POWERS = (\n    lambda n: n**70,\n    lambda n: n**2,\n)\nAT = {}\n"
    for at, name in enumerate(("large.py", "small.py")):
        Path(name).write_text(text.format(at), encoding="utf-8")
    ran = cli("compare pig.py -n 9 --strategy large.py --variant strategy=small.py")
    assert "large.py, line 4" in ran.err


def test_a_replay_shows_an_f_string_that_cannot_be_worded(cli):
    line = write("""
        def play(game):
            next_turn(game)
            tell(game, f"Draws {game.state.x:card}.")  # here
            return WIN
    """)
    ran = cli("replay mine.py")
    told = " ".join(ran.out.split())
    assert (ran.status, line in told, '"{:card}", card' in told) == (1, True, True)


SETTINGS = """
    class Settings(balance.Settings):
        mode: Literal["calm", "storm"] = "calm"
        twist: Literal["fog", "ice"] | None = "fog"
        ladders: dict[int, int] = {4: 14, 1: 38}
        prize: dict[str, int] = {"gold": 5, "fog": 2}
    def play(game):
        rules = game.rules
"""


@both_ways
def test_a_dict_of_the_settings_is_read_as_a_dict(cli, flag):
    write(
        SETTINGS
        + """
        next_turn(game)
        ladders, prize = rules.ladders, rules.prize
        found = [ladders.get(at, -at) for at in (1, 2, 4, 99, -1)] == [38, -2, 14, -99, 1]
        found &= (4 in ladders, 3 in ladders, len(ladders)) == (True, False, 2)
        found &= sum(a * b for a, b in ladders.items()) + sum(ladders.keys()) == 94 + 5
        found &= (sum(prize.values()), prize.get("tin", 0), rules.twist in prize) == (7, 0, True)
        return WIN if found and rules.twist else LOSS
    """
    )
    assert cli(f"simulate mine.py -n 3 --json {flag}").json["wins"] == 3


@both_ways
def test_a_loop_over_a_dict_of_the_settings_never_takes_values_for_keys(cli, flag):
    line = write(
        SETTINGS
        + """
        for key in rules.prize:  # here
            game.state.x += rules.prize[key]
        return WIN
    """
    )
    ran = cli(f"simulate mine.py -n 3 {flag}")
    assert (ran.status > 0, line in ran.err, ".values()" in ran.err) == (True, True, True)


@both_ways
def test_a_settings_first_word_is_still_false_but_is_warned_of(cli, flag):
    line = write(
        SETTINGS
        + """
        return WIN if rules.mode else LOSS  # here
    """
    )
    found = cli(f"simulate mine.py -n 3 --json {flag}").json
    assert found["losses"] == 3
    assert any(line in each and "counted as false" in each for each in found["warnings"])
