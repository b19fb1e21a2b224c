"""A game that names its own goal, and whose `play` simply ends."""

import dataclasses

import pytest

import balance
from balance import TIMEOUT, next_turn, roll, setting


class Settings(balance.Settings):
    players: int = setting(1, "How many play.", 1, 2)
    dice: int = setting(2, "Dice for each.", 1, 20)


class State(balance.Record):
    pass


def play(game):  # noqa: RET503
    for _ in range(game.seats * game.rules.dice):
        if not next_turn(game):
            return TIMEOUT
        game.measures.score[game.seat] += roll(game.dice, 6)


SCORE = balance.Number("score", "Score", axis="seat")
GAME = balance.Game(
    name="dice", settings=Settings, state=State, play=play, goal="score", measures=[SCORE]
)


@pytest.mark.parametrize("no_compile", [False, True])
def test_it_is_judged_by_its_goal_unless_another_is_named(no_compile):
    options = {"games": 1000, "no_compile": no_compile}
    doubled = balance.compare(GAME, {"dice": 4}, **options).variants[1]
    assert doubled.verdict == "higher" and doubled.goal_value == pytest.approx(14, abs=0.35)
    assert doubled.difference == 0
    by_wins = balance.compare(GAME, {"dice": 4}, goal="win_rate", **options).variants[1]
    assert by_wins.goal is None and by_wins.verdict.startswith("no difference seen")


def test_a_competitive_one_has_no_winner_and_is_not_called_tied():
    game = dataclasses.replace(GAME, competitive=True)
    result = balance.simulate(game, settings={"players": 2}, games=300, no_compile=True)
    assert result.to_dict()["win_rate_by_seat"] == [0, 0] and result.goal == "score.1"
    assert "Seat 1's “Score” averages" in result.findings[0]
    assert not any(word in repr(result) for word in ("wins", "tied", "Ties"))


def test_a_saved_run_has_the_goal_without_the_game(tmp_path):
    balance.simulate(
        dataclasses.replace(GAME, goal="turns:low"), games=50, no_compile=True, out=tmp_path / "run"
    )
    loaded = balance.load(tmp_path / "run").to_dict()
    assert (loaded["goal"], loaded["goal_value"], loaded["goal_better"]) == ("turns", 2, "lower")


def test_a_replay_ends_with_the_goal_and_names_no_winner():
    options = {"settings": {"dice": 20}, "no_compile": True}
    score = balance.simulate(GAME, games=1, **options).goal_value
    ending = balance.replay(GAME, **options).to_dict()["ending"]
    assert ending == f"The game ends after 20 turns. Score: {score:.0f}."


def test_without_a_goal_it_must_return_an_outcome():
    with pytest.raises(Exception, match=r"returned nothing.*Game\(goal="):
        balance.simulate(dataclasses.replace(GAME, goal=""), games=5, no_compile=True)


def test_a_goal_that_is_no_measure_is_refused():
    with pytest.raises(balance.InputError, match=r"has the goal 'scor', but .*score"):
        balance.simulate(dataclasses.replace(GAME, goal="scor"), games=5)
    with pytest.raises(balance.InputError, match="`goal` is the name of a measure"):
        dataclasses.replace(GAME, goal=SCORE)


@pytest.mark.parametrize(("typed", "better"), [("score", "lower"), ("score:high", "higher")])
def test_its_own_goal_keeps_its_direction_unless_that_is_typed(typed, better):
    low = dataclasses.replace(GAME, goal="score:low")
    result = balance.simulate(low, goal=typed, games=10, no_compile=True)
    assert result.to_dict()["goal_better"] == better
