"""The test of a log against a strategy, and the pace, held to theory and to known players."""

import numpy as np
import pytest
from scipy import stats

from balance.analysis.fitting import pace
from balance.analysis.fitting.evidence import Scales, weigh
from balance.analysis.fitting.games import Field, Log, Sample
from balance.core.measures import Number
from balance.engine.schema import Column
from balance.inputs.playtests import Playtests
from scripts.measure_fit import Trial

GAMES = 20_000


def log_of(won, minutes=None, **values):
    playtests = Playtests("log", [1] * len(won), won, minutes or [None] * len(won), values)
    return Log(playtests, [Column(name, Number(name, name)) for name in values])


def sample_of(won, *columns, turns=10):
    values = np.array(columns, float).reshape(len(columns), len(won)).T
    return {1: Sample(len(won), np.array(won), np.broadcast_to(turns, len(won)), values)}


def evidence(log, *samples):
    field = Field(samples)
    return [weigh(log, field, Scales(log, field), at, 0) for at in range(len(samples))]


def winning(rate):
    return np.arange(GAMES) < rate * GAMES


@pytest.mark.parametrize("wins", [3, 5, 6, 8, 14, 15])
def test_wins_alone_give_the_binomial_test_and_likelihood(wins):
    log = log_of([True] * wins + [False] * (20 - wins))
    even, rare = evidence(log, sample_of(winning(0.5)), sample_of(winning(0.2)))
    exact = stats.binomtest(wins, 20).pvalue
    assert even.chance == pytest.approx(exact, abs=0.03)
    assert even.is_plausible == (exact > 0.05)
    ratio = stats.binom.logpmf(wins, 20, 0.5) - stats.binom.logpmf(wins, 20, 0.2)
    assert even.likelihood - rare.likelihood == pytest.approx(ratio, abs=0.01)


def test_a_column_that_repeats_another_adds_no_evidence():
    random, lost = np.random.default_rng(0), winning(0)
    scores = [random.normal(mean, 20, GAMES).round() for mean in (100, 110)]
    logged = [int(x) for x in random.normal(100, 20, 30)]
    once = evidence(log_of([False] * 30, a=logged), *(sample_of(lost, x) for x in scores))
    log = log_of([False] * 30, a=logged, b=[2 * x for x in logged], c=[-x for x in logged])
    thrice = evidence(log, *(sample_of(lost, x, 2 * x, -x) for x in scores))
    lead = once[0].likelihood - once[1].likelihood
    assert lead > 1
    assert thrice[0].likelihood - thrice[1].likelihood == pytest.approx(lead, rel=0.05)
    assert thrice[0].chance == pytest.approx(once[0].chance, abs=0.02)


def test_a_column_that_repeats_the_outcome_adds_no_evidence():
    won = [True] * 6 + [False] * 14
    [alone] = evidence(log_of(won), sample_of(winning(0.5)))
    log = log_of(won, prize=[100 * each for each in won])
    [both] = evidence(log, sample_of(winning(0.5), 100 * winning(0.5)))
    assert both.chance == alone.chance


def test_a_column_that_is_filled_only_for_losses_is_held_against_losses():
    won = winning(0.5)
    level = np.where(won, 12, np.arange(GAMES) % 5 + 1)
    log = log_of([True] * 40 + [False] * 40, level=[None] * 40 + [1, 2, 3, 4, 5] * 8)
    assert evidence(log, sample_of(won, level))[0].chance > 0.9


def test_the_right_average_with_the_wrong_spread_does_not_fit():
    even = sample_of(winning(0), np.arange(GAMES) % 11)
    assert not evidence(log_of([None] * 22, level=[0, 10] * 11), even)[0].is_plausible
    assert evidence(log_of([None] * 22, level=list(range(11)) * 2), even)[0].is_plausible


def test_a_strategy_that_never_finishes_does_not_fit_a_log_of_losses():
    stalls = {1: Sample(GAMES, np.zeros(0, bool), np.zeros(0), np.zeros((0, 0)))}
    stalling, losing = evidence(log_of([False] * 10), stalls, sample_of(winning(0)))
    assert losing.is_plausible
    assert not stalling.is_plausible


def test_a_counted_pace_is_all_the_seconds_over_all_the_turns():
    minutes, turns = [10, 21, 29, 44, 50, 999], [20, 40, 60, 80, 100, None]
    found = pace.counted_pace(log_of([None] * 6, minutes, turns=turns))
    assert (found.value, found.count) == (pytest.approx(60 * 154 / 300), 5)
    without_each = [np.log((154 - m) / (300 - t)) for m, t in zip(minutes, turns[:5], strict=False)]
    margin = stats.t.ppf(0.975, 4) * np.sqrt(4 * np.var(without_each))
    assert np.log([found.low / found.value, found.high / found.value]) == pytest.approx(
        [-margin, margin], rel=1e-3
    )


def test_an_inferred_pace_goes_by_how_far_each_game_got():
    level = np.arange(GAMES) % 10 + 1
    field = Field([sample_of(winning(0), level, turns=7 * level)])
    log = log_of([False] * 3, [7.0, 7.0, 14.0], level=[2, 2, 4])
    assert pace.inferred_pace(log, field, 0).value == pytest.approx(30)


@pytest.mark.parametrize(
    ("game", "sizes", "columns"),
    [
        ("dungeon", [1], ["level", "death_turn", "killer"]),
        ("zombies", [2, 5], ["turns", "rounds", "players_eaten"]),
    ],
)
@pytest.mark.slow
def test_the_true_strategy_is_plausible_19_times_in_20(game, sizes, columns):
    trial = Trial(game, ["greedy"], sizes, columns)
    short, longer = trial.coverage(6, 125), trial.coverage(20, 125, blanks=0.2)
    plausible, pace_held = np.mean([short, longer], 0)
    assert 0.90 <= plausible <= 0.99  # of 250, the standard error is 0.014
    assert 0.88 <= pace_held <= 0.99
