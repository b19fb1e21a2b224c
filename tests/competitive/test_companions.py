"""Strategies moved round the table, held to the arithmetic of one roll each."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import balance
from balance import inputs
from balance.analysis.played import Played
from balance.core.strategy import PLAYERS
from balance.engine.playing import Engine
from balance.engine.rotation import Rotation, RoundRobin, seatings
from balance.running.job import Job
from balance.running.runner import Runner
from tests.competitive.rollers import chance, game, holds, roller


def scenario(of=game, strategy="adder", **settings):
    return inputs.read_baseline(of, strategy=strategy, settings=settings).scenario


def entrants(*adds):
    return inputs.read_players(game, [f"adder:n={n}" for n in adds], PLAYERS, ())


def played(main, companions, games=20_000, seed=1):
    with Runner() as runner:
        totals = runner.play(Job([replace(main, companions=companions)], seed, games))
    return Played(totals).summaries[0]


def part(own, *others):
    """Of the win, with ties split."""
    return Fraction(own >= max(others), 1 + others.count(own))


def test_rotation_takes_out_the_seats_advantage():
    found = played(scenario(strategy="adder:n=1,adder", bonus=2), Rotation("points"))
    truth = chance(lambda a, b: (part(a + 3, b) + part(a + 1, b + 2)) / 2, 2)
    assert holds(found.estimate("rotated_win_rate"), truth)
    assert holds(found.estimate("rotated_goal"), 2.5 + 1 + 1)
    assert holds(found.estimate("win_rate"), chance(lambda a, b: a + 3 > b, 2))


def test_a_player_among_its_like_takes_exactly_its_share():
    found = played(scenario(players=3, bonus=1, ending="best"), Rotation())
    assert found.estimate("rotated_win_rate").value == pytest.approx(1 / 3, abs=1e-4)


def test_each_pair_splits_the_games_that_finish():
    found = played(scenario(bonus=1, stalls_on=1), RoundRobin(entrants(0, 1, 2)))
    for i, j in (1, 2), (1, 3), (2, 3):
        gap = j - i
        both = chance(lambda a, b: (a > 1) * (part(a + 1, b + gap) + part(b, a + 1 + gap)), 2)  # noqa: B023
        own, other = found.estimate(f"matchup.{i}.{j}"), found.estimate(f"matchup.{j}.{i}")
        assert holds(own, both / 2 / 0.75)
        assert own.value + other.value == pytest.approx(1)
    mean = (found.estimate("matchup.2.1").value + found.estimate("matchup.2.3").value) / 2
    assert found.estimate("strength.2").value == pytest.approx(mean)


@pytest.mark.slow
def test_the_interval_of_a_pair_is_that_of_its_spread_over_seeds():
    main, pair = scenario(sides=20), RoundRobin(entrants(0, 1))
    found = [played(main, pair, 500, seed).estimate("matchup.1.2") for seed in range(100)]
    spread = np.std([each.value for each in found])
    assert np.mean([each.half_width for each in found]) == pytest.approx(1.96 * spread, rel=0.25)
    assert spread < 0.5 * np.sqrt(0.25 / 1000)  # which is what the shared deal buys


def test_partners_are_one_entrant():
    teams = roller(teams=[(0, 2), (1, 3)])
    main = scenario(teams, players=4, ending="partners")
    assert seatings(main) == [(True, False, True, False), (False, True, False, True)]
    found = played(main, RoundRobin(entrants(1, 0), "points"))
    truth = chance(lambda a, b, c, d: part(a + b + 2, c + d), 4)
    assert holds(found.estimate("matchup.1.2"), truth)
    assert holds(found.estimate("mean_goal.1"), 3.5)


@pytest.mark.parametrize("players", range(2, 6))
def test_either_of_a_pair_has_each_seat_as_often(players):
    table = np.array(seatings(scenario(players=players)))
    assert (table.mean(axis=0) == 0.5).all()
    assert table.any(axis=1).all() and not table.all(axis=1).any()


def test_plain_python_and_any_chunks_give_the_same_rows():
    main = replace(scenario(players=3, ending="shared"), companions=RoundRobin(entrants(0, 1)))
    whole = Engine(main).play(3, 0, 30).rows
    assert (Engine(main, compile_users=False).play(3, 10, 20).rows == whole[:, 10:]).all()


def test_a_tournament_says_when_teams_are_not_declared():
    options = {"player": ["adder", "adder:n=1"], "games": 200}
    options["settings"] = {"players": 4, "ending": "partners"}
    (warning,) = balance.tournament(game, **options).warnings
    assert warning.endswith("Give Game(teams=[(0, 2), (1, 3)]).")
    assert not balance.tournament(roller(teams=[(0, 2), (1, 3)]), **options).warnings
