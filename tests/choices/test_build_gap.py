"""The gap between the best build and the next, as a measure. Each is three of one tool."""

import pypdf
import pytest

import balance
from tests.choices.planted import armoury, calls

pytestmark = pytest.mark.xdist_group("choices")


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


def test_a_change_is_compared_by_it():
    result = balance.compare(armoury, ["stick=8", "stick=14"], measure="build_gap", games=20_000)
    before, closer, overtaken = result.to_dict()["variants"]
    assert holds(before["measures_ci"]["build_gap"], 3 * 0.06)
    assert holds(closer["measures_ci"]["build_gap"], 3 * 0.02)
    assert holds(overtaken["measures_ci"]["build_gap"], 3 * 0.04)
    assert holds(closer["differences_ci"]["build_gap"], -3 * 0.04)
    assert before["win_rate"] == balance.simulate(armoury, games=20_000).win_rate


def test_it_may_be_the_goal(tmp_path):
    result = balance.compare(armoury, "stick=8", goal="build_gap:low", games=20_000)
    assert result.variants[1].verdict == "lower"
    result.report(tmp_path / "gap.pdf")
    assert "best two builds" in pypdf.PdfReader(tmp_path / "gap.pdf").pages[0].extract_text()


def test_a_setting_is_tuned_to_it():
    result = balance.tune(armoury, vary="stick=1..10", target="build_gap=4.5%..7.5%", games=20_000)
    assert result.reached and result.changes == {"stick": 8}


def test_a_decision_that_does_not_suit_must_be_named():
    with pytest.raises(balance.InputError, match=r"no builds to compare.*build_gap\.call"):
        balance.simulate(calls, measure="build_gap", games=10)
    found = balance.simulate(calls, measure="build_gap.colour", games=2000).to_dict()
    assert found["measures"]["build_gap.colour"] == 0
