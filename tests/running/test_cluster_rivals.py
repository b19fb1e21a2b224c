"""A round robin on a real cluster."""

import pytest

import balance
from tests.running.support import PIG

pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.slow]


def test_an_entrant_from_a_file_travels(cluster, tmp_path):
    mine = tmp_path / "mine.py"
    mine.write_text("def roll_again(view):\n    return view.state.at_stake < 9\n")
    asked = {"player": ["hold", "hold:at=30", mine], "games": 2500}
    there = balance.tournament(PIG, scheduler=cluster.keep(1), **asked)
    assert there.groups == balance.tournament(PIG, **asked).groups
