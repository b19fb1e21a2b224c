"""The solver's numbers, against published ones, arithmetic and brute force."""

import itertools
import logging
from fractions import Fraction

import pytest

from balance.errors import InputError
from balance.games.dungeon.prepare import prepare
from balance.games.dungeon.solver import bounds, campaign, graph, levels, routes, scheduler
from balance.games.dungeon.solver.limits import OutOfTime
from tests.dungeon.tools import settings
from tests.solver.tools import VARIANTS, duel, only, small, solve, true_chance

# From two solvers written independently of this one.
KNOWN = [
    (1, (1, 1, 1, 2), "keep-range", (0.46668, 0.77363, 0.91728, 0.97161, 0.99080, 0.99709)),
    (2, (1, 1, 1, 2), "keep-range", (0.21411, 0.52808, 0.77077, 0.90600, 0.96675, 0.98991)),
    (4, (1, 1, 2, 2), "keep-range", (0.31470, 0.64513, 0.84804, 0.94325, 0.98087, 0.99406)),
    (1, (1, 1, 1, 2), "close-in", (0.29991, 0.65809, 0.88021, 0.96345, 0.98922, 0.99697)),
]


@pytest.mark.parametrize(("number", "skills", "movement", "chances"), KNOWN)
def test_one_level_is_exact(number, skills, movement, chances):
    for health, chance in enumerate(chances, 1):
        found = solve(only(number, skills) | {"monster_movement": movement, "hero.health": health})
        assert found.low == found.high == pytest.approx(chance, abs=1e-5)
    (row,) = found.table
    assert [row[f"health_{h}"] for h in range(1, 7)] == pytest.approx(chances, abs=1e-5)


def test_a_duel_that_one_wound_ends():
    found = solve(duel(attack=6) | {"hero.defence": 3, "hero.health": 1})
    # With no 6 the hero is wounded unless some die is a 4 or a 5, which makes defence 7.
    win, lose = 1 - Fraction(5, 6) ** 3, Fraction(3, 6) ** 3
    assert found.low == found.high == pytest.approx(float(win / (win + lose)), abs=1e-6)


def test_the_same_duel_with_five_dice():
    found = solve(duel(attack=6) | {"hero.defence": 3, "hero.health": 1, "dice.count": 5})
    win, lose = 1 - Fraction(5, 6) ** 5, Fraction(3, 6) ** 5
    assert found.low == found.high == pytest.approx(float(win / (win + lose)), abs=1e-6)


def test_a_class_with_no_use_of_an_ability_is_solved_with_its_figures():
    wizard = {"hero.class": "wizard", "classes.wizard.uses": 0, "classes.wizard.defence": 2}
    found = solve(duel(attack=6) | wizard | {"classes.wizard.health": -5})
    assert found.low == solve(duel(attack=6) | {"hero.defence": 3, "hero.health": 1}).low


def test_waiting_for_ever_in_safety_is_not_a_win():
    rooted = {"maps.A": "S..", "hero.speed": 0, "step_cost.straight": 7, "hero.range": 7}
    found = solve(duel(attack=0, speed=0, cells=[[2, 0]]) | rooted)
    assert (found.low, found.high) == (0, 0)


def test_a_safe_wait_for_the_right_roll_is_a_sure_win():
    found = solve(duel(attack=0))
    assert (found.low, found.high) == (1, 1)


@pytest.mark.parametrize("name", VARIANTS)
def test_it_agrees_with_brute_force(name):
    truth, found = true_chance(name), solve(VARIANTS[name])
    assert 0.001 < truth < 0.9999
    assert found.low == found.high == pytest.approx(truth, abs=1e-6)


@pytest.mark.parametrize("coarseness", [1, 1 << 10, 1 << 24])
def test_rounding_never_crosses_the_truth(coarseness):
    name = "more than full health"
    checked, truth = settings(VARIANTS[name]), true_chance(name)
    bench = scheduler.Scheduler(checked, prepare(checked), "")
    low, high = (
        campaign.solve_route(bench, routes.whole(bench.rules), bound).chance
        for bound in (levels.Bound(coarseness, coarseness), levels.Bound(grid=coarseness))
    )
    assert low < truth < high
    assert high - low < 100 * coarseness / (1 << 30)


def test_bounds_hold_and_tighten_wherever_time_runs_out(monkeypatch):
    changes = VARIANTS["a campaign"]
    truth, share_out, found = true_chance("a campaign"), scheduler.Scheduler._share_out, []
    monkeypatch.setattr(routes, "_AFFORDABLE", 0)
    monkeypatch.setattr(routes, "_LIKE_COST", 1)
    monkeypatch.setattr(bounds, "_CHEAP", 0)

    def one_step_a_run(*given):
        if next(steps):
            raise OutOfTime
        return share_out(*given)

    monkeypatch.setattr(scheduler.Scheduler, "_share_out", one_step_a_run)
    while not found or found[-1].low < found[-1].high:
        steps = itertools.count()
        found.append(solve(changes))
        assert len(found) < 100
    lows, highs = [each.low for each in found[:-1]], [each.high for each in found[:-1]]
    assert lows == sorted(lows) and highs == sorted(highs, reverse=True)
    assert lows[0] == 0 and len(set(lows)) > 2 and len(set(highs)) > 1
    assert lows[-1] < truth < highs[-1]
    assert found[-1].low == pytest.approx(truth, abs=1e-6)


def test_with_no_time_it_claims_nothing():
    found = solve({}, seconds=1e-9)
    assert (found.low, found.high, found.table) == (0, 1, [])
    assert "Time ran out" in found.notes[0]


def test_the_reward_order_is_the_one_that_can_win():
    found = solve(small(2, monsters__skeleton__defence=6))
    assert found.details["rewards"] == ["attack"]
    assert [row["attack"] for row in found.table] == [1, 2]
    assert found.table[0]["heal_at"] == 0


def test_an_unwinnable_game_says_why():
    found = solve({"monsters.orc.defence": 20})
    assert (found.low, found.high) == (0, 0)
    assert "defence 20" in found.notes[0]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"hero.class": "wizard"}, "hero.class: .* wizard"),
        ({"levels.10.count": 8}, "levels.10 is too large"),
        (only(1) | {"max_turns": 6}, "max_turns: .* 6 would cut short"),
        (
            small(hero__attack=99, hero__range=9, monsters__spider__defence=1)
            | {"monsters.spider.health": 30},
            "levels.1 is too large .* strikes",
        ),
    ],
)
def test_refusals_say_which_setting(changes, words):
    with pytest.raises(InputError, match=words):
        solve(changes)


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [
        (graph, "MOST_POSITIONS", "over 100 positions"),
        (graph, "MOST_OPTIONS", "over 100 ways"),
        (levels, "MOST_VALUES", "6 healths and 56 rolls"),
        (campaign, "MOST_TABLE_BYTES", "too large to solve together"),
    ],
)
def test_each_limit_is_a_refusal(monkeypatch, module, limit, words):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(InputError, match=words):
        solve(only(5))


def test_arrangements_are_counted():
    level = prepare(settings(small())).levels[1]
    # 8 cells for the hero; one spider on any of 7 with health 1 or 2, or two on any of 21 pairs.
    assert graph.arrangements(level) == 8 * (7 * 2 + 21 * 4)


def test_a_long_solve_is_announced_once(monkeypatch, caplog):
    monkeypatch.setattr(scheduler, "_LONG", 0)
    with caplog.at_level(logging.WARNING, "balance"):
        solve(small(2))
    assert sum("Solving" in message for message in caplog.messages) == 1


def test_an_interrupt_stops_the_workers(monkeypatch, shelf):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(scheduler, "wait", interrupt)
    with pytest.raises(KeyboardInterrupt):
        solve(only(10))
    assert not shelf.exists()


def test_an_order_gives_way_to_attack_when_it_must():
    rules = prepare(settings({"monsters.demon.defence": 9}))  # level 4 needs attack 3 and a six
    route = routes.following(rules, routes.USUAL_ORDER, heals=0)
    assert [route[number] for number in (2, 3, 4, 5)] == [
        [(1, 1, 2, 2)],
        [(1, 2, 2, 2)],
        [(1, 3, 2, 2)],
        [(1, 3, 3, 2)],
    ]


def test_a_waived_level_is_as_good_as_a_harmless_one():
    changes = VARIANTS["a campaign"]
    checked = settings(changes)
    bench = scheduler.Scheduler(checked, prepare(checked), "")
    bound = campaign.solve_route(bench, routes.whole(bench.rules), campaign.FINE_UPPER, waived={2})
    harmless = solve(changes | {"monsters.skeleton.attack": 0, "monsters.skeleton.speed": 0})
    assert float(bound.chance) == pytest.approx(harmless.low, abs=1e-6)
    assert bound.chance > true_chance("a campaign")
