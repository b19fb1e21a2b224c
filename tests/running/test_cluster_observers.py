"""Counts of choices, builds and forecasts on a real cluster."""

import pytest

import balance
from tests.conftest import EXAMPLES

pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.slow]


@pytest.mark.parametrize(
    ("command", "asked"),
    [(balance.tension, {}), (balance.choices, {"no_learning": True, "builds": "go_deeper"})],
)
def test_the_result_is_as_on_one_machine(cluster, command, asked):
    game, asked = EXAMPLES / "salvage.py", {"games": 6000, **asked}
    there = command(game, scheduler=cluster.keep(1), **asked)
    assert there.table.equals(command(game, **asked).table)
