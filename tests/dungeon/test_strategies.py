"""What `greedy` and `random` choose, and what the helpers tell a strategy's author."""

import numpy as np
import pytest

from balance.games import dungeon
from balance.games.dungeon import ATTACK, DEFENCE, HEAL, RANGE, SPEED
from tests.dungeon.tools import (
    always,
    arena,
    columns,
    engine,
    replay,
    scripted,
    stay,
    told,
    values,
)

WON, TIMED_OUT = 0, 3
GAMES = 10_000
STRONG = {"hero.attack": 30, "hero.speed": 3, "hero.defence": 30, "skill_cap": 99}


def outcomes(changes=None):
    return columns(engine(changes), GAMES)["outcome"]


def test_greedy_wins_as_a_newcomer_does():
    assert 0.10 < np.mean(outcomes() == WON) < 0.16


@pytest.mark.parametrize("movement", ["keep-range", "close-in"])
def test_greedy_does_not_dither(movement):
    assert np.mean(outcomes({"monster_movement": movement}) == TIMED_OUT) < 0.01


@pytest.mark.parametrize("hero_class", ["paladin", "barbarian", "ranger", "wizard"])
def test_greedy_gains_from_every_class(hero_class):
    # The standard error of the difference is about 0.005.
    assert np.mean(outcomes({"hero.class": hero_class}) == WON) > np.mean(outcomes() == WON) + 0.02


def test_greedy_spends_spare_attack_on_a_second_monster():
    log = replay(arena(".S.", [[0, 0], [2, 0]], always(6) | {"hero.attack": 10}))
    assert (log.events[-1].name, len(told(log, "begin_turn"))) == ("win", 1)


def test_greedy_strikes_and_then_steps_out_of_reach():
    changes = {"levels.1.monster": "orc", "hero.attack": 4, "hero.speed": 1, "max_turns": 1}
    log = replay(arena(".S...", [[0, 0]], always(3) | changes))
    assert [event.name for event in log.events if event.name in ("strike", "walk")] == [
        "strike",
        "walk",
    ]
    assert values(log, "attack") == [(0, 0, 4, 0)]


def test_greedy_takes_a_wound_in_the_end_rather_than_wait_for_ever():
    changes = {"levels.1.speed": 0, "levels.1.range": 4, "max_turns": 400}
    log = replay(arena("S.....", [[5, 0]], always(1) | changes | {"hero.attack": 7}))
    assert log.events[-1].name == "win"


@pytest.mark.parametrize(
    ("params", "changes", "taken"),
    [
        ({"rewards": "range*2/heal/speed"}, {}, [RANGE, RANGE, HEAL, SPEED]),
        ({"rewards": "range/speed"}, {"hero.health": 1}, [HEAL, RANGE, SPEED, RANGE]),
        ({"rewards": "defence*4", "heal_at": 0}, {"hero.health": 1}, [DEFENCE] * 4),
        ({"rewards": "speed/attack"}, {"rewards.speed": 0}, [ATTACK, RANGE, RANGE, RANGE]),
        ({"rewards": ""}, {"skill_cap": 3}, [RANGE, HEAL, HEAL, HEAL]),
    ],
)
def test_the_reward_order(params, changes, taken):
    log = replay(STRONG | {"last_level": 5} | changes, params=params)
    assert [reward for (reward,) in values(log, "reward")] == taken


def test_random_takes_each_legal_act_alike():
    player = engine(arena("S./..", [[1, 0]], always(3) | {"max_turns": 1}), "random", compile=False)
    first = [told(player.replay(0, index), "decide")[1].values[2] for index in range(200)]
    # Stop, strike or one of two walks: 50 of each, give or take 6.
    assert all(30 < first.count(cell) < 70 for cell in range(4))


def ask(question):
    """What a helper answers when the hero first acts, with totals of 4, 4, 4 and range 2."""
    answers = []

    def act(view):
        answers.append(question(view))
        return stay(view)

    changes = arena("S..../.#...", [[1, 0], [4, 1]], always(3) | {"max_turns": 1})
    log = replay(changes, scripted(act=act))
    return log.failure or answers[0]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (lambda view: list(dungeon.bits(dungeon.reachable(view, 4))), [0, 5]),
        (lambda view: list(dungeon.bits(dungeon.targets(view))), [1]),
        (lambda view: [cell for cell in range(10) if dungeon.can_act(view, cell)], [0, 1, 5]),
        (lambda view: dungeon.nearest_monster(view), 1),
        (lambda view: dungeon.distance(view, 5, 7), 6),
        (lambda view: [dungeon.sees(view, 0, cell) for cell in (1, 2)], [True, False]),
        (lambda view: [dungeon.damage_at(view, 0, defence) for defence in (2, 5)], [2, 0]),
        (lambda view: [dungeon.total(view, 0, skill) for skill in (ATTACK, RANGE)], [4, 2]),
        (lambda view: dungeon.this_level(view).monsters[1].defence, 4),
    ],
)
def test_helpers(question, answer):
    assert ask(question) == answer


@pytest.mark.parametrize(
    "question",
    [
        lambda view: dungeon.distance(view, -1, 0),
        lambda view: dungeon.distance(view, 0, 10),
        lambda view: dungeon.sees(view, 0, 10),
        lambda view: dungeon.damage_at(view, -1, 1),
        lambda view: dungeon.damage_at(view, 10, 1),
        lambda view: dungeon.damage_at(view, 6, 1),
        lambda view: dungeon.damage_at(view, 1, 1),
        lambda view: dungeon.damage_at(view, 0, -1),
        lambda view: dungeon.can_act(view, -1),
        lambda view: dungeon.can_assign(view, -1),
        lambda view: dungeon.can_assign(view, 6),
        lambda view: dungeon.can_take(view, -1),
        lambda view: dungeon.total(view, -1, SPEED),
        lambda view: dungeon.assignment(1, 1),
        lambda view: dungeon.assignment(0, 3),
    ],
)
def test_helpers_refuse_what_is_out_of_range(question):
    assert "failed for the decision 'act'" in str(ask(question))
