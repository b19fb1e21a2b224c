"""A round robin on a real cluster."""

from pathlib import Path

import pytest

import balance
from tests.competitive import rollers
from tests.running.support import PIG

pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.slow]


def test_an_entrant_from_a_file_travels(cluster, tmp_path):
    mine = tmp_path / "mine.py"
    mine.write_text("def roll_again(view):\n    return view.state.at_stake < 9\n")
    asked = {"player": ["hold", "hold:at=30", mine], "games": 2500}
    there = balance.tournament(PIG, scheduler=cluster.keep(1), **asked)
    assert there.groups == balance.tournament(PIG, **asked).groups


def test_line_ups_scores_and_turn_order_are_the_same_on_a_cluster(cluster, tmp_path):
    file = tmp_path / "roller.py"
    text = Path(rollers.__file__).read_text(encoding="utf-8")
    declared = "game = roller(scores='points', characters=['first', 'second'])"
    file.write_text(text.replace("game = roller()", declared), encoding="utf-8")
    options = {"settings": {"ending": "nothing", "by_lot": True}, "games": 6000}
    here = balance.simulate(file, **options).to_dict()
    there = balance.simulate(file, **options, scheduler=cluster.keep(1)).to_dict()
    for key in "matchups", "win_rate_by_order", "measures":
        assert there[key] == here[key]
