"""In games whose deciding roll is known, the findings are the planted ones."""

import json

import numpy as np
import pypdf
import pytest

import balance
from tests.tension.planted import for_points, one_roll

pytestmark = pytest.mark.xdist_group("tension")


def tension(when, **options):
    return balance.tension(one_roll, settings={"when": when}, games=5000, **options)


@pytest.mark.parametrize("when", [0, 1, 10])
def test_a_game_is_decided_by_the_planted_roll_and_has_no_other_drama(when):
    result = tension(when)
    assert result.reliable and result.warnings == []
    assert result.decided_at == when / 10
    assert result.foregone_share == pytest.approx(1 - when / 10, abs=0.001)
    assert (result.comeback_rate, result.lead_changes) == (0, 0)
    assert result.deal_share == pytest.approx(int(when == 0), abs=0.04)
    said = " ".join(result.findings)
    assert ("decided early" in said, "open to the last turn" in said) == (when < 10, when == 10)
    assert (" nothing" in said) == (when > 0)


def test_the_fan_parts_at_the_deciding_roll():
    fan = tension(1).to_dict()["fan"]
    assert fan["winners"]["median"] == pytest.approx([0.5] + [1] * 10, abs=0.011)
    assert fan["losers"]["median"] == pytest.approx([0.5] + [0] * 10, abs=0.011)


@pytest.mark.slow
def test_no_conclusion_is_drawn_from_a_forecast_that_cannot_see_what_decides():
    settings = {"when": 1, "is_shown": False}
    result = balance.tension(one_roll, settings=settings, games=5000)
    assert not result.reliable and result.examples == {}
    assert np.isnan([result.decided_at, result.comeback_rate, result.lead_changes]).all()
    assert "The forecast is poor" in result.findings[0]
    compared = balance.compare(one_roll, "is_shown=false", measure="decided_at", games=5000)
    assert compared.to_dict()["variants"][1]["measures"]["decided_at"] is None
    assert any("forecast is poor" in each for each in compared.warnings)
    told = balance.replay(one_roll, settings=settings, chances=True).to_dict()
    assert "chances" not in told and any("forecast is poor" in e for e in told["warnings"])


def test_its_figures_are_compared():
    asked = {"measure": ["decided_at", "foregone_share", "comeback_rate"], "games": 5000}
    before, after = balance.compare(one_roll, "when=10", **asked).to_dict()["variants"]
    assert (before["measures"]["decided_at"], after["measures"]["decided_at"]) == (0.1, 1)
    assert after["differences"]["foregone_share"] == pytest.approx(-0.9, abs=0.001)
    judged = balance.compare(one_roll, "when=10", goal="foregone_share:low", games=5000)
    assert judged.variants[1].verdict == "lower"


def test_asking_for_them_changes_no_other_interval():
    plain = balance.compare(one_roll, "when=10", games=5000).to_dict()["variants"]
    both = balance.compare(one_roll, "when=10", games=5000, measure="decided_at").to_dict()
    for key in "win_rate_ci", "difference_ci":
        assert [each[key] for each in both["variants"]] == [each[key] for each in plain]


def test_a_game_that_was_never_in_doubt_has_no_turning_point():
    told = balance.replay(one_roll, settings={"when": 0}, chances=True)
    assert told.to_dict()["turning_point"] is None and "never in doubt" in repr(told)


def test_tune_refuses_them():
    with pytest.raises(balance.InputError, match="sweep"):
        balance.tune(one_roll, vary="when=1..10", target="decided_at=0.7..0.9")


def test_a_replay_marks_the_deciding_turn(tmp_path):
    result = balance.replay(one_roll, 3, chances=True)
    (chances,) = result.to_dict()["chances"].values()
    assert result.to_dict()["turning_point"] == 1
    assert chances == pytest.approx([0.5] + [int(result.outcome == "win")] * 10, abs=0.011)
    balance.replay(one_roll, 3, report=tmp_path / "game.pdf")
    text = pypdf.PdfReader(tmp_path / "game.pdf").pages[0].extract_text()
    assert "The turning point is turn 1" in text
    assert "chances" not in balance.replay(one_roll, 3).to_dict()


def test_a_saved_run_and_one_thread_say_the_same(tmp_path):
    result = tension(1, out=tmp_path / "run")
    assert json.dumps(balance.load(tmp_path / "run").to_dict()) == json.dumps(result.to_dict())
    assert tension(1, threads=1).table.equals(result.table)


@pytest.mark.slow
def test_among_three_a_comeback_is_from_under_a_sixth():
    """Each seat rolls once, so a winner's chance at each turn follows from the rolls so far."""
    rolls = np.random.default_rng(0).integers(1, 101, (3, 200_000))
    first, second, _ = rolls / 100
    won = rolls == rolls.max(axis=0)
    lowest = [first**2, np.minimum((1 - (first - 0.01) ** 2) / 2, second), None]
    lowest[2] = np.minimum((1 - (first - 0.01) ** 2) / 2, 1.01 - np.maximum(first, second))
    is_alone = won.sum(axis=0) == 1
    exact = (won & (np.array(lowest) < 1 / 6)).any(axis=0)[is_alone].mean()
    result = balance.tension(for_points)
    assert result.comeback_rate == pytest.approx(exact, abs=0.02)
    assert result.decided_at <= 0.3
