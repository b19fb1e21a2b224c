"""Each kind of interval, where games are few or events rare. NumPy plays, so the truth is known."""

import math

import numpy as np
import pytest

import balance
from balance import inputs
from balance.analysis.summary import Summary
from balance.core.measures import ABSENT
from balance.engine.chunks import Chunk
from balance.running.description import describe
from balance.running.tally import tally
from tests import lottery

RUNS, SEATS = 400, 4
WIN, LOSS, TIMEOUT = 0, 1, 3


class Settings(balance.Settings):
    players: int = balance.setting(SEATS, "Players.", 1, 9)


GAME = balance.Game(
    name="made_up",
    settings=Settings,
    state=lottery.State,
    play=lambda game: balance.WIN,
    measures=[balance.Number("prize", "Prize"), balance.Time("out", "Turn out", axis="seat")],
)
DESCRIBED = describe(inputs.read_baseline(GAME).scenario)


def chunk(games, outcome=WIN, turns=1, prize=0, out=ABSENT):
    rows = np.empty((5 + SEATS, games), np.int32)
    rows[0], rows[1], rows[2], rows[3], rows[4], rows[5:] = (
        outcome,
        ABSENT,
        turns,
        turns,
        prize,
        out,
    )
    return Chunk(0, rows, {})


def summary(games, baseline=None):
    schema = DESCRIBED.schema
    return Summary(DESCRIBED, 0, tally(schema, games, baseline and (schema, baseline)))


def assert_covers(intervals, truth, most_unsaid=0.0):
    """To give no interval is no error. Three standard errors of 95% among 400 are 3.3 points."""
    said = [each for each in intervals if not math.isnan(each.low)]
    assert len(said) >= (1 - most_unsaid) * RUNS
    assert sum(not each.low <= truth <= each.high for each in said) <= 0.083 * RUNS


def estimates(name, play):
    luck = np.random.default_rng(1)
    return [summary(play(luck)).estimate(name) for _ in range(RUNS)]


@pytest.mark.parametrize(("games", "rate"), [(10, 0.5), (20, 0.1), (500, 0.004), (500, 0.99)])
def test_a_rate(games, rate):
    def play(luck):
        return chunk(games, outcome=np.where(luck.random(games) < rate, WIN, LOSS))

    assert_covers(estimates("win_rate", play), rate)


@pytest.mark.parametrize(("events", "most_unsaid"), [(1, 1), (3, 0.9), (8, 0.15), (25, 0)])
def test_the_mean_of_a_rare_prize(events, most_unsaid):
    def play(luck):
        return chunk(500, prize=(luck.random(500) < events / 500) * luck.integers(1, 200, 500))

    assert_covers(estimates("prize", play), 100 * events / 500, most_unsaid)


@pytest.mark.parametrize("games", [10, 30])
def test_the_mean_of_a_few_lopsided_lengths(games):
    found = estimates("turns", lambda luck: chunk(games, turns=luck.geometric(0.1, games)))
    assert_covers(found, 10)


def test_what_never_varied_has_no_interval_unless_it_is_a_length():
    same = summary(chunk(2000, turns=10))
    assert math.isnan(same.estimate("prize").high)
    assert 9.9 < same.estimate("turns").low < 10 < same.estimate("turns").high < 10.1


@pytest.mark.parametrize("games", [6, 40])
@pytest.mark.parametrize(
    ("name", "truth"), [("out", 10.5), ("out.by_2", 0.1), ("out.by_15", 0.75), ("out.median", 10)]
)
def test_players_who_share_one_fate_count_as_one(games, name, truth):
    found = estimates(name, lambda luck: chunk(games, out=luck.integers(1, 21, games)))
    assert_covers(found, truth, most_unsaid=1 if games < 10 else 0)


@pytest.mark.parametrize(("name", "truth"), [("turns.median", 69), ("turns.p90", 230)])
@pytest.mark.parametrize("games", [60, 1000])
def test_a_quantile(name, truth, games):
    # The least n at which 1 - 0.99 ** n reaches the share.
    found = estimates(name, lambda luck: chunk(games, turns=luck.geometric(0.01, games)))
    assert_covers(found, truth)


def test_ten_games_do_not_bound_a_90th_percentile():
    found = summary(chunk(10, turns=np.arange(1, 11))).estimate("turns.p90")
    assert found.value == 9
    assert math.isnan(found.high)


@pytest.mark.parametrize("changed", [1, 4, 50])
@pytest.mark.parametrize("name", ["win_rate", "prize", "prize.by_10"])
def test_a_difference_that_few_games_show(changed, name):
    luck, found, share = np.random.default_rng(2), [], changed / 200
    for _ in range(RUNS):
        prize, is_changed = luck.integers(0, 11, 200), luck.random(200) < share
        before = chunk(200, outcome=LOSS, prize=prize)
        after = chunk(200, np.where(is_changed, WIN, LOSS), prize=prize + 11 * is_changed)
        found.append(summary(after, before).difference(summary(before), name))
    assert_covers(found, {"win_rate": share, "prize": 11 * share, "prize.by_10": -share}[name])


def test_a_timeout_is_no_length():
    outcomes, turns = [WIN, LOSS, WIN, TIMEOUT], [4, 6, 11, 1000]
    before = chunk(4, outcomes, turns)
    found = summary(before)
    assert [found.estimate(name).value for name in ("turns", "rounds", "turns.p90")] == [7, 7, 11]
    assert found.estimate("turns.by_6").value == 2 / 4
    assert summary(chunk(4, WIN, 9), before).difference(found, "turns").value == 2
    assert not summary(chunk(4, TIMEOUT, 1000)).estimate("minutes").known


def test_a_measure_is_in_the_json_of_any_experiment_and_of_its_saved_run(tmp_path):
    asked = {
        "measure": ["Minutes.P90", "death_turn.by_1"],
        "settings": "longest=7",
        "games": 20_000,
    }
    result = balance.compare(lottery.game, "longest=3", out=tmp_path / "run", **asked)
    for each in result, balance.load(tmp_path / "run"):
        before, after = each.to_dict()["variants"]
        assert (before["measures"]["minutes.p90"], after["measures"]["minutes.p90"]) == (3.5, 1.5)
        low, high = after["differences_ci"]["death_turn.by_1"]
        assert low < 0.6 / 3 - 0.6 / 7 < high
        assert each.table["minutes.p90"].tolist() == [3.5, 1.5]
