"""A designer's own strategy, and their own game, each from one file."""

import re
from pathlib import Path

import pytest

import balance
from balance.native import compiler
from tests import lottery
from tests.conftest import EXAMPLES

HOLD_AT = "def roll_again(view):\n    return view.state.at_stake < {}\n"


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def test_the_first_player_wins_pig_as_often_as_theory_says(cli):
    found = cli("simulate pig.py -n 1M --json").json
    assert found["win_rate"] == pytest.approx(0.534698, abs=0.0015)  # three standard errors
    assert found["win_rate_by_seat"] == pytest.approx([found["win_rate"], 1 - found["win_rate"]])


@pytest.mark.parametrize("example", ["pig.py", "salvage.py"])
def test_the_examples_are_short_and_conform(example):
    assert len((EXAMPLES / example).read_text(encoding="utf-8").splitlines()) <= 100
    assert balance.check(EXAMPLES / example)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["zombies", "dungeon"])
def test_the_published_games_conform(name):
    assert balance.check(name)


def test_a_strategy_plays_without_the_game_being_compiled_again_and_edits_count(cli, monkeypatch):
    built_in = {
        at: cli(f"simulate pig.py -n 500 --strategy hold:at={at} --json").json for at in (7, 9)
    }
    built, build = [], compiler.build
    monkeypatch.setattr(compiler, "build", lambda *given: built.append(given[-1]) or build(*given))
    for at in (7, 9):
        write("mine.py", HOLD_AT.format(at))
        own = cli("simulate pig.py -n 500 --strategy mine.py --json").json
        assert own["measures"] == built_in[at]["measures"]
    assert {function.__name__ for function in built} <= {"roll_again"}


def test_two_files_of_one_name_stay_apart(cli):
    write("a/mine.py", HOLD_AT.format(7))
    write("b/mine.py", HOLD_AT.format(9))
    line = "compare pig.py -n 500 --strategy {} --variant strategy={} --json"
    own, built_in = (
        cli(line.format("a/mine.py", "b/mine.py")),
        cli(line.format("hold:at=7", "hold:at=9")),
    )
    turns = [[each["mean_turns"] for each in ran.json["variants"]] for ran in (own, built_in)]
    assert turns[0] == turns[1]
    assert turns[0][0] != turns[0][1]


def test_a_notebooks_strategy_has_parameters_memory_and_fresh_globals():
    class Memory(balance.Record):
        asked: int

    def claim(view):
        view.memory.asked += 1
        return view.memory.asked == view.params.when and willing

    strategy = balance.Strategy("counting", params={"when": 1}, memory=Memory, claim=claim)
    keen, willing = balance.simulate(lottery.game, games=500).wins, True
    assert balance.simulate(lottery.game, games=500, strategy=strategy).wins == keen
    later = {"strategy.when": 2}  # never, as the memory is cleared for each game
    assert balance.simulate(lottery.game, games=500, strategy=strategy, settings=later).wins == 0
    willing = False
    assert balance.simulate(lottery.game, games=500, strategy=strategy).wins == 0


def test_each_seat_can_have_its_own_strategy(cli):
    by_seat = cli("simulate pig.py -n 2000 --strategy random,hold --json").json["win_rate_by_seat"]
    assert by_seat[0] < 0.1 < 0.9 < by_seat[1]


@pytest.mark.parametrize("flag", ["", "--no-compile"])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 7 if view.round == 3 else 1", "illegal choice 7"),
        ("return view.state.score[view.round + 3] > 0", r"IndexError.*mine\.py, line 2"),
        ("return view.state.score[2 - view.round] > 0", r"IndexError.*mine\.py, line 2"),
        ("return 5 // (3 - view.round) > 9", r"ZeroDivisionError.*mine\.py, line 2"),
        ("if view.round < 3: return False", "must return a whole number"),
    ],
)
def test_a_failing_strategy_names_its_game_and_the_replay_shows_it(cli, body, cause, flag):
    write("mine.py", f"def roll_again(view):\n    {body}\n")
    ran = cli(f"simulate pig.py --seed 5 --strategy mine.py --set sides=8 {flag}")
    assert (ran.status, ran.out) == (1, "")
    assert re.search(cause, ran.err)
    assert "game 0 of seed 5" in ran.err
    replayed = cli(ran.err.split("To see that game: balance ")[1])
    assert replayed.status == 1
    assert "Turn 5: round 3" in replayed.out
    assert re.search(cause, " ".join(replayed.out.split()))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("view.state.at_stake = 99", "read-only"),
        ("view.state.score[0] = 99", "read-only"),
        ("view.rules.target = 1", "read-only"),
        ("view.seat = 1", "read-only"),
        ("view.hidden", "no field 'hidden'"),
        ("open('notes.txt')", "'open'"),
        ("random.random()", "view.random"),
        ("np.random.rand()", "view.random"),
    ],
)
def test_what_cannot_be_compiled_gets_a_short_message_with_its_line(cli, body, cause):
    write(
        "mine.py", f"import random, numpy as np\ndef roll_again(view):\n    {body}\n    return 0\n"
    )
    ran = cli("simulate pig.py --strategy mine.py")
    message = ran.err[ran.err.index("Error:") :]
    assert ran.status == 2
    assert "mine.py, line 3" in message
    assert cause in message
    assert len(message.splitlines()) <= 3


def test_plain_python_cannot_write_to_the_view_either(cli):
    write("mine.py", "def roll_again(view):\n    view.state.score[0] = 99\n    return 0\n")
    assert "read-only" in cli("simulate pig.py --strategy mine.py --no-compile").err


def test_no_compile_runs_ordinary_python_with_the_same_results(cli):
    write(
        "mine.py",
        "LIMITS = {'bold': [20]}\n"
        "def roll_again(view):\n"
        "    assert type(view.state.at_stake) is int\n"
        "    print(f'at stake: {view.state.at_stake}')\n"
        "    return view.state.at_stake < LIMITS['bold'][-1]\n",
    )
    plain = cli("simulate pig.py -n 40 --strategy mine.py --no-compile --json")
    assert plain.json["measures"] == cli("simulate pig.py -n 40 --json").json["measures"]
    assert "at stake: 0" in plain.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("return game.seat", "return 9"), "returned 9"),
        (("return game.seat", "return balance.WIN"), "must return the winning seat"),
        (("state.at_stake = 0", "state.at_stake = game.seat = 0"), "set game.next_seat"),
        (("die == 1", "balance.chance(game.dice, 17)"), "write 30% as 0.3"),
        (("busts[seat] += 1", "busts[seat] += 10**9"), "set 'busts."),
        (("return game.seat", "pass"), "every game reaches the turn limit"),
        (
            (
                "while ROLL_AGAIN(game, seat):",
                "while ROLL_AGAIN(game, seat) or 1:\n        continue",
            ),
            "decisions in turn 1",
        ),
    ],
)
def test_check_finds_a_broken_game(cli, edit, cause):
    write("broken.py", Path("pig.py").read_text().replace(*edit))
    ran = cli("check broken.py")
    assert ran.status == 1
    assert cause in ran.err


class Tally(balance.Record):
    games: int


def every_other(view):
    view.cache.games += 1
    return view.cache.games < 30


def test_check_finds_a_game_that_depends_on_the_one_before():
    leaky = balance.Strategy("leaky", cache=Tally, claim=every_other)
    with pytest.raises(balance.RunError, match="depends on those played before"):
        balance.check(lottery.game, strategy=leaky)


class Hand(balance.Record):
    die: int


SHOW = balance.Decision("show", "The number on your own hidden die.", range(1, 7))


def high_die(game):
    for seat in range(game.seats):
        game.private[seat].die = balance.roll(game.setup, 6)
    first, second = SHOW(game, 0), SHOW(game, 1)
    return balance.TIE if first == second else int(second > first)


def honest(view):
    return view.private.die


def test_each_seat_sees_its_own_private_record_and_ties_are_counted():
    class Settings(balance.Settings):
        players: int = 2

    game = balance.Game(
        name="high",
        play=high_die,
        competitive=True,
        settings=Settings,
        state=Tally,
        private=Hand,
        decisions=[SHOW],
        strategies=[balance.Strategy("honest", show=honest)],
    )
    result = balance.simulate(game, games=20_000)
    assert result.ties / 20_000 == pytest.approx(6 / 36, abs=0.01)
    assert list(result.breakdown("win_rate_by_seat").value) == pytest.approx(
        [15 / 36] * 2, abs=0.01
    )


def test_a_plain_strategy_plays_a_published_game_as_a_compiled_one_does(cli):
    line = "simulate dungeon -n 300 --strategy dungeon_strategy.py --json"
    assert cli(f"{line} --no-compile").json["measures"] == cli(line).json["measures"]
    write("mine.py", "def reward(view):\n    return {}[view.state.level]\n")
    ran = cli("simulate dungeon --strategy mine.py --no-compile")
    assert ran.status == 1
    assert re.search(r"KeyError: 1 \(.*mine\.py, line 2\)", ran.err)
