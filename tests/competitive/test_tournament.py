"""`tournament`, held to dynamic programming and to arithmetic."""

import functools
import itertools
import shlex
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import balance
from balance.analysis import mixture
from tests.competitive import dice_shop, throws

PIG = str(Path(__file__).parents[2] / "docs" / "examples" / "pig.py")
THROWS, DICE = ["rock", "paper", "scissors"], ["small", "medium", "large"]
GOAL = 40


@functools.cache
def turn(hold_at):
    """The chance of each gain in one turn of Pig, 0 being a bust."""
    rolling, gains = Counter({0: 1.0}), Counter()
    for stake in range(hold_at):
        gains[0] += rolling[stake] / 6
        for face in range(2, 7):
            (gains if stake + face >= hold_at else rolling)[stake + face] += rolling[stake] / 6
    return gains


def first_wins(first, second):
    """`to_move[s][own, other]` is the chance that seat `s` wins when it is to move."""
    to_move = [{}, {}]

    def parts(seat, own, other):
        gains = turn(min((first, second)[seat], GOAL - own))
        ahead = sum(
            chance * (1 if own + gain >= GOAL else 1 - to_move[1 - seat][other, own + gain])
            for gain, chance in gains.items()
            if gain and chance
        )
        return ahead, gains[0]

    for x, y in itertools.product(reversed(range(GOAL)), repeat=2):
        (a, a_busts), (b, b_busts) = parts(0, x, y), parts(1, y, x)
        to_move[0][x, y] = (a + a_busts * (1 - b - b_busts)) / (1 - a_busts * b_busts)
        to_move[1][y, x] = b + b_busts * (1 - to_move[0][x, y])
    return to_move[0][0, 0]


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


def said(result):
    return " ".join(result.findings)


def test_pig_agrees_with_dynamic_programming():
    limits = [8, 21, 14]
    names = [f"hold:at={at}" for at in limits]
    result = balance.tournament(PIG, player=names, settings={"target": GOAL}, games=20_000)
    exact = np.array(
        [[(first_wins(a, b) + 1 - first_wins(b, a)) / 2 for b in limits] for a in limits]
    )
    assert [each["name"] for each in result.players] == names
    assert [each["rank"] for each in result.players] == [3, 1, 2]
    for i, j in itertools.product(range(3), repeat=2):
        assert holds(result.matrix_ci[i][j], round(exact[i, j], 12))
        assert np.ptp(result.matrix_ci[i][j]) < 0.012
    for player, row in zip(result.players, exact, strict=True):
        assert holds(player["score_ci"], (row.sum() - 0.5) / 2)
    assert result.findings[0].startswith("“hold:at=21” beats all the rest")
    assert result.equilibrium == pytest.approx([0, 1, 0])
    assert "circle" not in said(result) and not result.warnings


def test_rock_paper_scissors_go_round_in_a_circle():
    result = balance.tournament(throws.game, player=THROWS, games=1000)
    assert result.matrix == [[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]]
    assert result.equilibrium == pytest.approx([1 / 3] * 3)
    assert "circle: “rock” beats “scissors” (100%), “scissors” beats “paper”" in said(result)
    assert "beats all" not in said(result) and "uncertain" not in said(result)


def test_the_plainest_circle_is_the_one_told():
    result = balance.tournament(throws.game, settings={"rock": 90}, games=2000)
    assert result.matrix_ci[2][3][0] > 0.5 < result.matrix_ci[3][0][0]  # a fainter one, by random
    assert "Some go round in a circle: “rock” beats “scissors” (90%), “scissors”" in said(result)


def test_unequal_odds_give_each_throw_the_edge_between_the_other_two():
    odds = {"rock": 90, "paper": 60, "scissors": 70}
    exact = np.array([20, 40, 10]) / 70
    result = balance.tournament(throws.game, player=THROWS, settings=odds, games=50_000)
    assert result.equilibrium == pytest.approx(exact, abs=0.015)
    assert all(map(holds, result.to_dict()["equilibrium_ci"], exact))
    assert "uncertain" not in said(result)
    rough = balance.tournament(throws.game, player=THROWS, settings=odds, games=300)
    assert "uncertain" in said(rough)
    assert all(map(holds, rough.to_dict()["equilibrium_ci"], exact))


def test_a_mixture_takes_half_from_every_strategy_of_any_table():
    chance = np.random.default_rng(0)
    for size in (2, 3, 5, 9):
        edges = np.triu(chance.uniform(-0.5, 0.5, (size, size)), 1)
        shares = 0.5 + edges - edges.T
        weights = np.array(mixture.unexploitable(shares.tolist()))
        assert weights.sum() == pytest.approx(1) and (weights @ shares).min() > 0.5 - 1e-6


def test_a_small_lead_is_not_called_and_intervals_widen_with_the_pairs():
    close = balance.tournament(PIG, player=["hold:at=20", "hold:at=21"], games=200)
    assert "cannot tell" in close.findings[0] and "Too close to tell" in said(close)
    widths = [
        np.ptp(balance.tournament(dice_shop.game, player=field, games=2000).matrix_ci[0][1])
        for field in (DICE[:2], [*DICE, "random"])
    ]
    assert widths[1] / widths[0] == pytest.approx(2.638 / 1.960, rel=0.01)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_any_table_agrees_with_arithmetic_though_the_first_seat_is_ahead(seats):
    result = balance.tournament(
        dice_shop.game, player=DICE, settings={"players": seats}, games=5000
    )
    for i, j in itertools.permutations(range(3), 2):
        assert holds(result.matrix_ci[i][j], dice_shop.share(DICE[i], DICE[j], seats))
        assert np.ptp(result.matrix_ci[i][j]) < 0.025
    assert (result.equilibrium is None) == (seats > 2)
    assert "Too close to tell" in said(result) or seats > 2


@pytest.mark.parametrize(("goal", "ranks"), [("points", [2, 3, 1]), ("points:low", [2, 1, 3])])
def test_a_goal_by_seat_ranks_the_entrants(goal, ranks):
    dearer = {"cards.medium.cost": 2}
    result = balance.tournament(dice_shop.game, player=DICE, goal=goal, settings=dearer, games=2000)
    assert [each["rank"] for each in result.players] == ranks
    for player, mean in zip(result.players, (2.5, 1.5, 4.5), strict=True):
        assert holds(player["goal_ci"], mean + 0.5)  # the head start, in half of the games
    assert result.equilibrium[ranks.index(1)] == 1


def test_timeouts_and_duplicates_are_warned_of():
    field = ["small", "large", "large", "medium:die=0"]
    result = balance.tournament(dice_shop.game, player=field, settings={"stall_at": 9}, games=1000)
    timeouts, alike, same = result.warnings
    assert timeouts.startswith("Timeouts") and "“large” and “large (2)”" in timeouts
    assert "“small” and “medium:die=0” had exactly the same results" in alike
    assert "“large” and “large (2)” are the same strategy" in same
    assert [each["name"] for each in result.players] == field
    assert result.equilibrium == pytest.approx([0, 0.5, 0.5, 0])


def test_games_that_all_time_out_give_no_figures():
    result = balance.tournament(dice_shop.game, settings={"stall_at": 0}, games=50)
    data = result.to_dict()
    assert [each["name"] for each in data["players"]] == [*DICE, "random"]
    assert data["matrix"][0][1] is None and data["equilibrium"] is None
    assert "cannot tell" in repr(result)


def test_a_run_is_saved_extended_and_reported(tmp_path):
    asked = {"player": DICE, "across": "players=2,3", "out": tmp_path / "run"}
    balance.tournament(dice_shop.game, games=1000, **asked)
    result = balance.tournament(
        dice_shop.game, precision=0.01, csv=tmp_path / "t.csv", **{**asked, "out": None}
    )
    assert max(np.ptp(group["matrix_ci"], axis=2).max() for group in result.groups) <= 0.02
    assert result.games < 10_000
    longer = balance.tournament(dice_shop.game, games=result.games, **asked)
    assert balance.load(tmp_path / "run").groups == longer.groups == result.groups
    table = pd.read_csv(tmp_path / "t.csv")
    assert list(table["players"]) == [2, 2, 2, 3, 3, 3] and table["player"][0] == "large"
    assert table["against small"][0] == pytest.approx(result.matrix[2][0])
    assert {"ranking", "matchups"} <= {each.name for each in result._outline(True).panels()}
    assert shlex.split(result._played.plan.command).count("--player") == 3


def test_it_is_a_run_of_a_batch(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(
        f"game = '{PIG}'\n[[run]]\ncommand = 'tournament'\ngames = 500\n"
        "player = ['hold:at=5', 'hold']\n"
    )
    batch = balance.batch(study, out=tmp_path / "runs")
    (result,) = batch.runs.values()
    assert list(batch.table["strategy"]) == ["hold", "hold:at=5"]
    assert list(batch.table["win_rate"]) == [each["score"] for each in reversed(result.players)]


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("zombies", {}, "not competitive.*use ladder"),
        (PIG, {"player": "hold"}, "at least twice"),
        (PIG, {"player": ["hold,random", "hold"]}, "an entrant is one strategy"),
        (PIG, {"across": "strategy.at=5,9"}, "given with --player"),
        (PIG, {"player": ["hold", "random"], "goal": "turns"}, "each seat has its own"),
    ],
)
def test_what_makes_no_tournament_is_refused(game, options, cause):
    with pytest.raises(balance.InputError, match=cause):
        balance.tournament(game, **options)
