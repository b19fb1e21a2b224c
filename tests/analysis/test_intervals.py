"""The statistics themselves: intervals cover the truth as often as they claim to."""

import math

import numpy as np
import pytest

from balance import inputs
from balance.analysis import estimates, wording
from balance.analysis.estimates import Estimate, Shape, Sums
from balance.analysis.summary import Summary
from balance.engine.playing import Engine
from balance.running.description import describe
from balance.running.tally import tally
from tests import lottery

SEEDS, GAMES = 600, 400


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"),
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion", table II.
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_wilson_matches_published_values(wins, games, low, high):
    found = estimates.rate(Sums(wins, games, wins, wins, games), estimates.z_score())
    assert (found.low, found.high) == pytest.approx((low, high), abs=5e-5)


def test_a_mean_has_students_interval():
    values = np.arange(1, 11)
    sums = Sums(55, 10, int(values @ values), 55, 10)
    margin = 2.2622 * values.std(ddof=1) / math.sqrt(10)
    assert estimates.mean(sums, Shape(1, 10, 0, 9), estimates.z_score())[:3] == pytest.approx(
        (5.5, 5.5 - margin, 5.5 + margin), abs=1e-3
    )


@pytest.fixture(scope="module")
def runs():
    """For each seed, the baseline and a variant with two more prizes and longer games."""
    baseline = inputs.read_baseline(lottery.game).scenario
    variant = inputs.change(baseline, {"deck.prize": 8, "longest": 5})
    engines, found = (Engine(baseline), Engine(variant)), []
    for seed in range(SEEDS):
        first, second = (engine.play(seed, 0, GAMES) for engine in engines)
        paired = tally(variant.schema, second, (baseline.schema, first))
        found.append(
            (
                Summary(describe(baseline), seed, tally(baseline.schema, first)),
                Summary(describe(variant), seed, paired),
            )
        )
    return found


def assert_covers(intervals, truth, most=0.977):
    # Three standard errors of a share of 95% among 600 are 2.7 points.
    assert 0.923 < np.mean([each.low <= truth <= each.high for each in intervals]) < most


@pytest.mark.parametrize(
    ("name", "truth", "difference"),
    [
        ("win_rate", 0.4, lottery.win_rate(prize=8) - 0.4),
        ("turns", 2.5, 0.5),
        ("minutes", 1.25, 0.25),
        ("death_turn", 2.5, 0.5),  # absent from the games that are won
        ("level_reach.3", 0.5, 0.1),
        ("drawn.blank", 0.4, 8 / 22 - 0.4),
    ],
)
def test_intervals_cover_the_truth_95_times_in_100(runs, name, truth, difference):
    assert_covers([baseline.estimate(name) for baseline, _ in runs], truth)
    differences = [variant.difference(baseline, name) for baseline, variant in runs]
    assert_covers(differences, difference, most=0.99)  # the imagined disagreements widen these


def test_values_pooled_within_a_game_count_for_less():
    # Four players who always share one fate are one trial a game, not four.
    games, dying = 100, 30
    pooled = Sums(4 * dying, 4 * games, 16 * dying, 16 * dying, 16 * games)
    single = Sums(dying, games, dying, dying, games)
    z = estimates.z_score()
    assert estimates.rate(pooled, z)[:3] == pytest.approx(estimates.rate(single, z)[:3], abs=0.002)


def test_games_that_happen_to_agree_do_not_prove_no_difference():
    same = Sums(5, 10, 5, 5, 10)
    found = estimates.paired_difference(same, same, (5, 5, 5, 10), 1.96, is_rate=True)
    assert found.value == 0
    assert found.high > 0.2


def test_intervals_widen_with_the_number_of_comparisons():
    assert (estimates.z_score(), estimates.z_score(10)) == pytest.approx(
        (1.95996, 2.80703), abs=1e-5
    )


def test_wording_hides_nothing_by_rounding():
    assert wording.percent(0.00002) == "0.002%"
    assert wording.percent(0.99999) == "99.999%"
    assert wording.change(Estimate(-0.0123, -0.015, -0.009, 9), True) == "-1.2 points"
    assert wording.roughly(123_456) == "130,000"
