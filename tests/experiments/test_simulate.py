"""`simulate` and its tables, against arithmetic and against pandas on the games' own rows."""

import numpy as np
import pandas as pd
import pytest

import balance
from tests import lottery


@pytest.fixture(scope="module")
def result():
    return balance.simulate(lottery.game, games="12k", settings={"longest": 10, "max_turns": 9})


def test_a_timeout_is_neither_a_win_nor_a_death(result):
    assert result.wins + result.losses + result.ties + result.timeouts == result.games == 12_000
    outcomes = result.outcomes
    for outcome, share in {"win": 0.9 * 0.4, "loss": 0.9 * 0.6, "timeout": 0.1}.items():
        assert outcomes.rate[outcome] == pytest.approx(share, abs=0.015)
    assert result.table.query("outcome == 'timeout'").death_turn.isna().all()
    assert any("timeout" in warning.lower() for warning in result.warnings)


def test_the_summary_is_what_pandas_makes_of_the_rows(result):
    table = result.table
    assert list(table.game) == list(range(12_000))
    assert (table.outcome == "win").sum() == result.wins
    finished = table.query("outcome != 'timeout'")
    assert result.mean_turns == pytest.approx(finished.turns.mean())
    for unit in ("turns", "minutes"):
        quantiles = np.quantile(finished[unit], [0.5, 0.9], method="inverted_cdf")
        assert list(result.lengths.loc[unit, ["median", "p90"]]) == pytest.approx(quantiles)
    assert result.measures.value["death_turn"] == pytest.approx(table.death_turn.mean())
    assert (
        result.distribution("death_turn")["count"].to_dict()
        == table.death_turn.value_counts().to_dict()
    )
    assert result.breakdown("drawn").value.to_dict() == pytest.approx(
        table.drawn.value_counts(normalize=True).to_dict()
    )
    assert result.breakdown("level_reach").value["4"] == (table.level >= 4).mean()
    assert result.survival().share[3] == pytest.approx(1 - (table.death_turn <= 3).sum() / 12_000)


def test_the_examples_are_typical_games_and_replay_as_such(result):
    options = {"settings": {"longest": 10, "max_turns": 9}}
    assert result.examples.keys() == {"win", "loss", "timeout"}
    for outcome, index in result.examples.items():
        replayed = balance.replay(lottery.game, index=index, **options)
        alike = result.table.query("outcome == @outcome").turns
        assert (replayed.outcome, replayed.turns) == (outcome, alike.quantile(0.5, "lower"))


def test_a_game_is_the_same_however_many_are_asked_for(result):
    fewer = balance.simulate(lottery.game, games=70, settings="longest=10 max_turns=9")
    pd.testing.assert_frame_equal(fewer.table, result.table[:70])
    other = balance.simulate(lottery.game, games=70, seed=1, settings="longest=10 max_turns=9")
    assert not other.table.equals(fewer.table)


def test_the_csv_is_the_table(result, tmp_path):
    result.to_csv(tmp_path / "new folder" / "games.csv")
    read = pd.read_csv(tmp_path / "new folder" / "games.csv")
    assert list(read.columns) == list(result.table.columns)
    assert list(read.outcome) == list(result.table.outcome)
    assert read.death_turn.sum() == result.table.death_turn.sum()


def test_precision_stops_at_the_first_chunk_that_is_enough():
    # 1.96 * sqrt(0.4 * 0.6 / n) <= 0.005 from n = 36,880, and chunks are of 5,000.
    for threads in (1, 2):
        assert balance.simulate(lottery.game, precision="0.5%", threads=threads).games == 40_000
    capped = balance.simulate(lottery.game, precision=0.005, games=10_000)
    assert capped.games == 10_000
    assert any("short of 0.005" in warning for warning in capped.warnings)


def test_a_game_that_cannot_be_won_runs_with_a_warning():
    result = balance.simulate(lottery.game, games=100, settings={"deck.prize": 0, "deck.joker": 0})
    assert result.wins == 0
    assert "no card wins" in result.warnings[0]


def test_names_stay_text_in_a_terminal_a_notebook_and_a_csv(tmp_path):
    name = "=[bold]<b>Приз $x$"
    result = balance.impact(lottery.game, games=100, settings={"cards.prize.name": name})
    assert name in repr(result)
    assert "[bold]&lt;b&gt;Приз" in result._repr_html_()
    result.to_csv(tmp_path / "impact.csv")
    labels = pd.read_csv(tmp_path / "impact.csv").label
    assert labels.str.contains("Приз").any()
    assert not labels.str.startswith("=").any()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"gmaes": 5}, "Did you mean 'games'"),
        ({"games": 0}, "from 1 up"),
        ({"seed": -1}, "the seed must be from 0"),
        ({"seed": 1.5}, "whole number"),
        ({"threads": 0}, "threads must be from 1"),
        ({"precision": 0}, "half-width"),
        ({"report": "x.docx"}, "docx"),
        ({"csv": "x.xls"}, "ends in .csv or .xlsx"),
        ({"csv": "."}, "is a folder"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(balance.InputError, match=cause):
        balance.simulate(lottery.game, **options)
