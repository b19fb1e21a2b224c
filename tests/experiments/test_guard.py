"""Games are played both ways: a few before each new run, and by `check`, one for every line."""

import linecache
import threading

import numpy as np
import pytest

import balance
from balance import inputs
from balance.engine import agreement
from balance.engine.playing import Engine

# Python goes through this set from 40, and compiled code from 1.
GAME = """\
import balance
from balance import LOSS, TIMEOUT, WIN, next_turn, roll, tell

class Settings(balance.Settings):
    sides: int = balance.setting(1, "Sides of the die.", 1, 100_000)
    odd: bool = False

class State(balance.Record):
    tokens = balance.row(int, 3)

def never_called(game):
    return 1

def play(game):
    while next_turn(game):
        for step in range(3):
            if roll(game.dice, 5000) == 1:
                break
            if step > 5:
                if game.turns:
                    continue
        for step in range(2):
            if step > 5:
                game.state.tokens[2] = 1
        if game.turns > 5:
            game.state.tokens[0] = never_called(game)
        if game.rules.odd and game.turns == 2 and roll(game.dice, game.rules.sides) == 1:
            game.state.tokens[1] = list(set([9, 1, 17, 40]))[0]
            tell(game, "An odd thing happens.")
        if game.turns == 3:
            return WIN
    return TIMEOUT

game = balance.Game(name="odd", settings=Settings, state=State, play=play)
"""
LONG = "odd: bool = False\n    max_turns: int = 1_000_000"
DIFFERENCE = "state.tokens[1] is 1 compiled, and 40 in plain Python"


@pytest.fixture
def game(tmp_path, monkeypatch):
    """No pass is remembered from an earlier test."""
    kept = {}
    monkeypatch.setattr(
        agreement, "store", type("Store", (), {"fetch": kept.get, "keep": kept.__setitem__})
    )
    monkeypatch.setattr(agreement, "_tried", set())
    (tmp_path / "odd.py").write_text(GAME, encoding="utf-8")
    return tmp_path / "odd.py"


@pytest.fixture
def compared(monkeypatch):
    """The games that have been compared, by their index."""
    games, agrees = [], agreement.agrees
    monkeypatch.setattr(
        agreement, "agrees", lambda *given: games.append(given[2]) or agrees(*given)
    )
    return games


def test_other_settings_are_compared_too_and_the_first_difference_is_shown(game):
    assert balance.simulate(game, games=10).wins == 10
    with pytest.raises(balance.RunError) as alone:
        balance.simulate(game, games=10, settings={"odd": True})
    with pytest.raises(balance.RunError) as among_others:
        balance.compare(game, variants=["odd=true", "sides=2"], games=10)
    for failure in (alone, among_others):
        assert (
            f"in turn 2, just before the telling of 'An odd thing happens.', {DIFFERENCE}"
            in str(failure.value)
        )
        assert "--set odd=true" in str(failure.value)


def test_a_pass_is_remembered_and_a_skipped_check_is_not(game, compared, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(agreement, "_seconds_for", lambda engine: 60)
        balance.simulate(game, games=10)
    assert (compared, "too slow as plain Python" in caplog.text) == ([], True)
    balance.simulate(game, games=10)
    count = len(compared)
    balance.simulate(game, games=10)
    assert len(compared) == count > 0


def test_games_that_were_played_early_are_compared_like_any_others(game, monkeypatch):
    scenario = inputs.read_baseline(game, settings={"odd": True}).scenario
    engine, rehearsal = Engine(scenario), agreement.Rehearsal([scenario])
    rehearsal.play(np.ones(1, bool))
    assert not rehearsal.logs
    rehearsal.play(np.zeros(1, bool))
    assert [index for _, index in rehearsal.logs] == list(range(40))
    with pytest.raises(balance.RunError, match="1 compiled, and 40 in plain Python"):
        agreement.check_once([engine], rehearsal)


def test_a_long_game_is_not_rehearsed_to_its_end(game):
    source = GAME.replace("game.turns == 3", "False").replace("odd: bool = False", LONG)
    game.write_text(source, encoding="utf-8")
    rehearsal, stop = agreement.Rehearsal([inputs.read_baseline(game).scenario]), np.zeros(1, bool)
    threading.Timer(0.3, stop.fill, [True]).start()
    rehearsal.play(stop)
    assert not rehearsal.logs


@pytest.mark.slow
def test_check_finds_a_difference_in_one_game_of_thousands(game):
    rare = {"odd": True, "sides": 20_000}
    assert balance.simulate(game, games=10, settings=rare).wins == 10
    with pytest.raises(balance.RunError) as failure:
        balance.check(game, settings=rare)
    assert DIFFERENCE in str(failure.value)


def test_check_lists_the_lines_that_no_game_reached(game, cli):
    ran = cli(f"check {game}")
    assert ran.status == 0
    notes = [line for line in balance.check(game) if line.startswith("Note: none of 100,000 games")]
    listed = [note.split(f"{game}, line ")[1].split(": ", 1) for note in notes]
    assert [source for _, source in listed] == [
        "return 1",
        "if game.turns:",
        "continue",
        "game.state.tokens[2] = 1",
        "game.state.tokens[0] = never_called(game)",
        "game.state.tokens[1] = list(set([9, 1, 17, 40]))[0]",
        'tell(game, "An odd thing happens.")',
        "return TIMEOUT",
    ]
    assert all(linecache.getline(str(game), int(at)).strip() == source for at, source in listed)
    assert "Passed: Note" not in ran.out
