"""The strategies above greedy, played through the ordinary kernel."""

import math

import numpy as np
import pytest

from balance import progress
from balance.errors import InputError
from balance.games.dungeon.endings import CLEARED, OUT_OF_TURNS
from balance.games.dungeon.game import game
from balance.games.dungeon.rules import ATTACK, DEFENCE, HEAL, RANGE, SPEED
from balance.games.dungeon.solver import routes
from balance.games.dungeon.strategies import perfect
from tests.dungeon.tools import always, columns, engine, replay, told, values
from tests.solver.tools import VARIANTS, duel, small, solve


def wins(changes, strategy, games, params=None):
    endings = columns(engine(changes, strategy, params), games)["ending"]
    assert np.mean(endings == OUT_OF_TURNS) < 0.01
    return np.mean(endings == CLEARED)


def assert_agrees(rate, chance, games):
    assert abs(rate - chance) < 4 * math.sqrt(chance * (1 - chance) / games)


SHORT = VARIANTS | {"published": {"last_level": 2, "hero.health": 2, "hero.max_health": 2}}


@pytest.mark.parametrize("name", SHORT)
def test_perfect_wins_as_often_as_the_solver_says(name):
    assert_agrees(wins(SHORT[name], "perfect", 10_000), solve(SHORT[name]).low, 10_000)


def test_perfect_keeps_its_promise_when_it_cannot_try_every_reward(monkeypatch):
    monkeypatch.setattr(routes, "_AFFORDABLE", 0)
    changes = small(6, hero__defence=2)
    rate = wins(changes, "perfect", 20_000)
    assert_agrees(rate, solve(changes, seconds=1e-9).low, 20_000)


def test_perfect_does_not_dither_when_nothing_can_hurt_it():
    turns = columns(engine(duel(attack=0), "perfect"), 5000)["turns"]
    assert turns.mean() == pytest.approx(216 / 91, rel=0.05)  # the wait for a 6 on three dice


def test_perfect_fights_on_when_the_end_is_hopeless():
    changes = small(2, monsters__skeleton__defence=20)
    reached = np.mean(columns(engine(changes, "perfect"), 5000)["level"] == 2)
    assert_agrees(reached, solve(small()).low, 5000)


def test_perfect_plays_the_same_from_the_cache_and_in_plain_python():
    cold = engine(small(2), "perfect").play(0, 0, 20).rows
    perfect._book.cache_clear()
    assert (engine(small(2), "perfect", compile=False).play(0, 0, 20).rows == cold).all()


def test_perfect_recovers_from_mistakes(monkeypatch):
    monkeypatch.setattr(routes, "_AFFORDABLE", 0)
    changes = small(4, hero__defence=3)
    slipping = wins(changes, "perfect", 3000, {"mistakes": 0.1})
    assert (
        wins(changes, "perfect", 3000)
        > slipping
        > wins(changes, "perfect", 3000, {"mistakes": 0.5})
    )


def test_perfect_refuses_a_class():
    with pytest.raises(InputError, match=r"hero\.class"):
        engine({"hero.class": "paladin"}, "perfect")


def test_strategies_are_listed_from_weakest_to_strongest():
    names = [each.name for each in game.strategies]
    assert names[-1] == "perfect"
    rates = [wins({}, name, 600) for name in names[:-1]]
    assert rates == sorted(rates)
    assert rates[names.index("expert")] > 0.8


@pytest.mark.parametrize(
    "changes",
    [
        {"monster_movement": "close-in"},
        {"monsters.skeleton.health": 4, "monsters.spider.attack": 5},
        {"monsters.orc.defence": 8},
        {"maps.B": "......\n......\n..##..\n......\n.....S"},
    ],
)
def test_expert_stays_well_ahead_in_other_dungeons(changes):
    greedy = np.mean(columns(engine(changes, "greedy"), 200)["ending"] == CLEARED)
    assert wins(changes, "expert", 200) > greedy + 0.3


@pytest.mark.parametrize("hero_class", ["paladin", "barbarian", "ranger", "wizard"])
def test_expert_gains_from_every_class(hero_class):
    frail = {"last_level": 2, "hero.health": 1, "hero.max_health": 1}
    plain = wins(frail, "expert", 10_000)
    assert wins(frail | {"hero.class": hero_class}, "expert", 10_000) > plain + 0.004


def test_expert_does_not_depend_on_what_it_has_remembered():
    player = engine({"hero.class": "ranger"}, "expert", {"mistakes": 0.02})
    together = player.play(0, 0, 100).rows
    assert (player.play(0, 90, 10).rows == together[:, 90:]).all()


def test_expert_plays_the_same_in_plain_python():
    changes = VARIANTS["mixed monsters"] | {"hero.class": "ranger"}
    plain, compiled = (engine(changes, "expert", compile=each) for each in (False, True))
    assert (plain.play(0, 0, 5).rows == compiled.play(0, 0, 5).rows).all()


def test_expert_strikes_walks_and_strikes_again():
    level = {"map": "A", "monster": "spider", "cells": [[0, 0], [4, 0]], "health": 1}
    changes = {"last_level": 1, "maps.A": ".S...", "levels.1": level, "hero.attack": 4}
    log = replay(changes | always(4), "expert")
    assert len(told(log, "roll")) == 1 and told(log, "win")


def test_expert_copes_with_more_strikes_than_it_can_list():
    changes = {"last_level": 1, "levels.1.count": 8, "hero.attack": 99, "hero.range": 20}
    assert wins(changes | {"hero.defence": 99, "monsters.spider.defence": 1}, "expert", 2) == 1


def test_the_reward_order_can_be_fixed():
    params = {"rewards": "range/heal/speed", "heal_at": 0}
    played = columns(engine({"last_level": 4}, "expert", params), 200)
    taken = np.array([row for name, row in played.items() if name.startswith("reward")][:3])
    through = taken[:, played["level"] == 4]
    assert through.size and (through.T == (RANGE, HEAL, SPEED)).all()


def test_expert_raises_attack_just_in_time():
    changes = small(3, hero__defence=50, skill_cap=99, levels__3__defence=6) | always(4)
    rewards = values(engine(changes, "expert").replay(0, 0), "reward")
    assert rewards == [(DEFENCE,), (ATTACK,)]


def test_aggressive_is_quicker_and_cautious_is_less_hurt():
    played = [columns(engine({"last_level": 2}, name), 3000) for name in ("aggressive", "cautious")]
    (quick, hurt), (slow, whole) = (
        (each["level_turns.1"].mean(), each["entry_health.2"][each["level"] == 2].mean())
        for each in played
    )
    assert quick < slow and hurt < whole


def test_perfect_is_a_long_wait_only_until_its_levels_are_solved():
    with pytest.raises(progress.LongWait), progress.impatient():
        engine(small(), "perfect")
    engine(small(), "perfect")
    perfect._book.cache_clear()
    with progress.impatient():
        engine(small(), "perfect")
