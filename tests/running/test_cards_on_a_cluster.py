"""Favours, bans and counts of cards reach a cluster's workers."""

import pytest

import balance
from tests.competitive import bazaar

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]


def test_each_cards_worth_is_the_same_there(cluster):
    here = balance.impact(bazaar.__file__, games=500).to_dict()["cards"]
    there = balance.impact(bazaar.__file__, games=500, scheduler=cluster.keep(1))
    assert there.to_dict()["cards"] == here
