"""Learned players on a real cluster."""

import pytest

import balance
from tests.learning.conftest import DOORS

pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.slow]


def test_a_players_file_its_base_and_learned_all_travel(cluster, tmp_path):
    (tmp_path / "last.py").write_text("def door(view):\n    return 2\n")
    mine = tmp_path / "mine.player"
    unsaved = balance.learn(DOORS, strategy=tmp_path / "last.py", games=3000, save=mine).strategy
    asked = {"player": [mine, unsaved, "learned:training_games=1000"], "games": 6000}
    there = balance.ladder(DOORS, scheduler=cluster.keep(1), **asked)
    assert there.table.equals(balance.ladder(DOORS, **asked).table)
