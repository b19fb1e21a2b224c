"""`--strategy learned`, and the intervals that allow for the spread between its trainings."""

import dataclasses

import numpy as np
import pytest
from scipy import stats

import balance
from balance import inputs
from balance.analysis.comparison import Variant
from balance.analysis.criterion import Criterion
from balance.analysis.summary import Summary
from balance.analysis.verdicts import Doubt
from balance.engine.chunks import Chunk
from balance.engine.schema import training_of
from balance.learning import remembered
from balance.report.words.trouble import too_few_games
from balance.running.description import describe
from balance.running.saved import tallyfile
from balance.running.tally import tally
from tests.conftest import EXAMPLES
from tests.learning.conftest import DOORS

pytestmark = pytest.mark.xdist_group("learning")

BRIEFLY = "learned:training_games=4000"


@pytest.mark.slow
def test_each_variant_gets_a_player_that_has_adapted_and_is_remembered(tmp_path, monkeypatch):
    options = {"strategy": BRIEFLY, "games": 10_000, "variant": "won_by=least"}
    result = balance.compare(DOORS, **options, out=tmp_path / "run")
    assert all(each.win_rate > 0.85 for each in result.variants)
    assert balance.load(tmp_path / "run").table.equals(result.table)

    games = result.variants[0].table
    rates = games["outcome"].eq("win").groupby(training_of(np.arange(10_000), 4)).mean()
    margin = stats.t.ppf(0.975, 3) * stats.sem(rates)
    assert result.variants[0].win_rate_ci[0] <= rates.mean() - 0.98 * margin

    monkeypatch.setattr(remembered, "_known", {})
    monkeypatch.setattr(remembered, "train", None)
    assert balance.compare(DOORS, **options).table.equals(result.table)
    told = balance.replay(DOORS, 7, strategy=BRIEFLY)
    assert told.outcome == games["outcome"][7]


@pytest.mark.slow
def test_it_plays_for_the_goal_that_is_given():
    result = balance.simulate(DOORS, strategy=BRIEFLY, goal="prize:low", games=2000)
    assert result.goal_value < 2.4  # the least of three is 2.025, and any one of them 4.5
    assert result.strategy.endswith("plays_for=prize:low")


def test_a_search_of_hundreds_of_versions_refuses_it():
    with pytest.raises(balance.InputError, match="balance learn"):
        balance.tune(DOORS, "swapped", "win_rate=0.5..0.6", strategy="learned")


def summaries(random, spread, games=8000, afresh=0.0):
    """Two scenarios of Pig that are truly alike, but for the luck of their trainings.

    A share of each one's games, `afresh`, has luck of its own.
    """
    scenario = inputs.read_baseline(EXAMPLES / "pig.py").scenario
    schema = dataclasses.replace(scenario.schema, trainings=4)
    described, luck = dataclasses.replace(describe(scenario), schema=schema), random.random(games)

    def one(baseline):
        rows = np.ones((len(schema.columns), games), np.int32)
        own = np.where(random.random(games) < afresh, random.random(games), luck)
        rows[:2] = own > random.normal(0.5, spread, 4)[training_of(np.arange(games), 4)]
        return Chunk(0, rows, {}), tally(schema, Chunk(0, rows, {}), baseline)

    chunk, first = one(None)
    return [Summary(described, 0, each) for each in (first, one((schema, chunk))[1])]


def test_intervals_cover_the_truth_though_trainings_differ():
    random, covered = np.random.default_rng(0), []
    for _ in range(200):
        baseline, variant = summaries(random, 0.03)
        found = [
            (variant.estimate("win_rate"), 0.5),
            (variant.difference(baseline, "win_rate"), 0),
            (variant.standings.by_seat.records[1].rate(), 0.5),
            (variant.by_luck_alone.difference(baseline.by_luck_alone, "win_rate"), 0),
        ]
        covered.append([each.low <= truth <= each.high for each, truth in found])
    *allowing, by_luck_alone = np.mean(covered, axis=0)
    assert all(0.91 < each < 0.995 for each in allowing)
    assert by_luck_alone < 0.4


def test_a_wide_interval_is_blamed_on_the_trainings_and_not_on_too_few_games():
    _, summary = summaries(np.random.default_rng(1), 0.2)
    (warning,) = too_few_games(summary)
    assert warning.startswith("The trainings disagree")


@pytest.mark.parametrize(("spread", "least", "most"), [(0.0, 0.0, 0.04), (0.1, 0.9, 1.0)])
def test_a_verdict_blames_the_trainings_only_if_they_differ(spread, least, most):
    random, blamed = np.random.default_rng(2), []
    for _ in range(150):
        baseline, summary = summaries(random, spread, afresh=0.3)
        variant = Variant(
            "", {}, summary, baseline, comparisons=3, judged_by=Criterion.usual(summary, True)
        )
        blamed.append(variant.verdict.doubt is Doubt.TRAININGS_DIFFER)
    assert least <= np.mean(blamed) <= most


def test_each_trainings_tally_is_saved():
    _, summary = summaries(np.random.default_rng(1), 0.05)
    _, read = tallyfile.decode(tallyfile.encode({}, [summary.tally] * 2))
    again = dataclasses.replace(summary, tally=read[0] + read[1])
    assert [each.games for each in again.trainings] == [2 * e.games for e in summary.trainings]
    assert again.estimate("win_rate")[:3] == pytest.approx(summary.estimate("win_rate")[:3])
