"""Pools of dice."""

import pytest

import balance
from tests.core.table import Table


def test_kept_dice_stay_and_are_counted(tmp_path):
    body = """
    pool = s.pool
    pool.roll(game.dice, 5, sides=1)
    for die, face in enumerate((3, 6, 2, 6, 4)):
        pool[die] = face
    assert len(pool) == 5 and sum(pool) == 21 and 4 in pool and 5 not in pool and max(pool) == 6
    assert pool.count(6) == 2 and pool.at_least(4) == 3 and sorted(pool) == [2, 3, 4, 6, 6]
    pool.keep_lowest(2)
    assert pool.kept == 0b00101 and pool.kept_total == 5
    pool.keep_highest(1)
    pool.keep_all(6)
    pool.keep(0)
    pool.reroll(game.dice)
    assert list(pool) == [3, 6, 1, 6, 1] and not pool.is_kept(2)
    s.x = pool.kept_total
    """
    assert Table(tmp_path, body).both()["x"] == 15


def test_sixes_kept_over_three_rolls_come_as_often_as_they_should(tmp_path):
    body = """
    s.pool.roll(game.dice, 5)
    for _ in range(2):
        s.pool.keep_all(6)
        s.pool.reroll(game.dice)
    s.x = s.pool.count(6)
    """
    result = balance.simulate(Table(tmp_path, body).path, games=100_000)
    assert result.to_dict()["measures"]["x"] == pytest.approx(5 * (1 - (5 / 6) ** 3), abs=0.012)
