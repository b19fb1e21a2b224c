"""Whole turns and levels in plain Python: dice, strikes, rewards, classes and measures."""

import itertools

import pytest

from balance.core.measures import ABSENT
from balance.games.dungeon import ATTACK, DEFENCE, HEAL, NO_DIE, RANGE, SPEED, assignment
from balance.games.dungeon.hero import ASSIGNMENTS, dice_of
from tests.dungeon.tools import always, arena, columns, engine, replay, scripted, told, values

HARMLESS = {f"monsters.{kind}.attack": 0 for kind in ("spider", "skeleton", "orc", "demon")}
EASY = HARMLESS | {"hero.attack": 6, "hero.speed": 6, "last_level": 3}
ONE_BLOW = always(6) | {"levels.1.cells": [[1, 4]], "levels.1.health": 1, "max_turns": 1}


def illegal(log):
    return "made the illegal choice" in str(log.failure)


def per_level(log, name):
    return [event.state.level for event in told(log, name)]


def rewarded(reward, changes=None):
    return replay(ONE_BLOW | (changes or {}), scripted([21], reward=lambda view: reward))


def test_every_order_of_the_dice_is_an_assignment():
    assert tuple(itertools.permutations(range(3))) == ASSIGNMENTS
    assert [assignment(speed, attack) for speed, attack, _ in ASSIGNMENTS] == list(range(6))
    assert tuple(map(dice_of, range(6))) == ASSIGNMENTS


def test_the_dice_go_where_they_are_sent():
    log = replay({"max_turns": 1, "dice.sides": 20}, scripted(assign=lambda view: assignment(2, 0)))
    first, second, third = values(log, "roll")[0]
    assert len({first, second, third}) == 3
    assert values(log, "totals") == [(1 + third, 1 + first, 1 + second, 2)]


@pytest.mark.parametrize(
    ("dice", "numbers"),
    [({"dice.sides": 4}, {1, 2, 3, 4}), ({"dice.sides": 3, "dice.faces": [0, 2, 9]}, {0, 2, 9})],
)
def test_the_dice_are_settings(dice, numbers):
    log = replay(HARMLESS | dice | {"max_turns": 20}, scripted())
    assert set(itertools.chain(*values(log, "roll"))) == numbers


def test_dice_belong_to_a_level_and_its_turn():
    def rolls(changes):
        return {(e.state.level, e.state.turn): e.values for e in told(replay(changes), "roll")}

    usual, slower = rolls(EASY), rolls(EASY | {"levels.1.health": 9})
    assert len(slower) > len(usual)
    assert all(usual[key] == slower[key] for key in usual.keys() & slower.keys())
    assert len({usual[level, 1] for level in (1, 2, 3)}) == 3


def test_steps_and_strikes_mix_and_may_go_to_different_monsters():
    changes = arena("S..../.....", [[1, 0], [3, 0]], always(6) | {"hero.attack": 7, "max_turns": 1})
    log = replay(changes, scripted([1, 6, 1, 2, 3]))
    assert values(log, "strike") == [(0, 1, 1), (0, 1, 0), (1, 3, 1)]
    assert values(log, "walk") == [(0, 6, 3), (6, 2, 3)]
    assert list(told(log, "strike")[-1].state.points) == [1, 1, 7, 2]


def test_a_dead_monster_frees_its_cell_at_once():
    changes = arena("S...", [[1, 0], [3, 0]], always(6) | {"levels.1.health": 1, "max_turns": 1})
    assert values(replay(changes, scripted([1, 2])), "walk") == [(0, 2, 4)]


@pytest.mark.parametrize(
    "acts",
    [[1, 1], [7], [4], [8], [9], [10], [63], [-1], [5, 0, 5, 0]],
    ids="attack wall far-monster speed-short far off-map last negative speed-spent".split(),
)
def test_an_illegal_act_stops_the_game(acts):
    changes = arena("S..../..#..", [[1, 0], [4, 0]], always(6) | {"max_turns": 1})
    assert illegal(replay(changes, scripted(acts)))


def test_attacks_are_summed_before_the_one_division():
    changes = arena(".S.", [[0, 0], [2, 0]], always(4) | {"max_turns": 1})
    log = replay(changes, scripted())
    assert values(log, "attack") == [(0b11, 8, 5, 1)]
    assert log.events[-1].state.health == 5


def test_a_death_is_recorded():
    changes = always(1) | {"first_level": 2, "hero.health": 5, "levels.2.speed": 0}
    changes |= {"levels.2.monster": ["spider", "orc"], "levels.2.cells": [[3, 4], [4, 3]]}
    player = engine(changes | {"hero.defence": 3}, scripted(), compile=False)
    found = {name: row[0] for name, row in columns(player, 1).items()}
    # (4 + 7) // (3 + 1) = 2 a turn.
    assert (found["outcome"], found["turns"], found["death_turn"], found["level"]) == (1, 3, 3, 2)
    assert (found["death_chance.2"], found["death_chance.3"]) == (1, ABSENT)
    assert (found["entry_health.2"], found["level_turns.2"], found["reward.2"]) == (5, 3, ABSENT)
    schema = {column.name: list(column.options) for column in player.scenario.schema.columns}
    assert [schema[name][found[name]] for name in ("killer", "ending")] == ["orc", "killed"]
    deaths = player.play(0, 0, 1).cells["deaths"]
    assert deaths.sum() == deaths[0, 24] == 1
    assert player.replay(0, 0).events[-1].state.health == 0


def test_a_timeout_is_not_a_death():
    found = columns(engine(HARMLESS | {"max_turns": 7}, scripted(), compile=False), 1)
    assert [found[name][0] for name in ("outcome", "turns", "death_chance.1")] == [3, 7, 0]
    assert found["death_turn"][0] == found["killer"][0] == ABSENT


def test_the_last_level_wins_with_no_reward_and_no_reply():
    log = replay(EASY)
    assert per_level(log, "reward") == [1, 2]
    assert [event.name for event in log.events[-3:]] == ["strike", "cleared", "win"]


@pytest.mark.parametrize("skill", [SPEED, ATTACK, DEFENCE, RANGE])
def test_a_reward_raises_one_skill(skill):
    wanted = [1, 1, 1, 2]
    wanted[skill] += 1
    state = rewarded(skill, {"hero.health": 2}).events[-1].state
    assert (list(state.skills), state.health) == (wanted, 2)


@pytest.mark.parametrize(
    ("changes", "health"),
    [
        ({"hero.health": 1}, 6),
        ({"hero.health": 1, "hero.max_health": 9}, 9),
        ({"hero.health": 1, "rewards.heal": 2}, 3),
        ({"hero.health": 5, "rewards.heal": 2}, 6),
        ({"hero.health": 8}, 8),
    ],
)
def test_healing(changes, health):
    assert rewarded(HEAL, changes).events[-1].state.health == health


def test_the_skill_cap_and_the_size_of_rewards():
    def speed(changes):
        return rewarded(SPEED, changes).events[-1].state.skills[SPEED]

    assert speed({"rewards.speed": 3}) == 4
    assert speed({"rewards.speed": 3, "hero.speed": 5}) == 6
    assert speed({"hero.speed": 6, "skill_cap": 99}) == 7
    assert illegal(rewarded(SPEED, {"hero.speed": 6}))
    assert illegal(rewarded(SPEED, {"rewards.speed": 0}))


def eager(hero_class, changes=None, **decisions):
    """A game in which the ability is used whenever it is offered."""
    yes = {"keep_die": lambda view: DEFENCE, "reroll": lambda view: True, "aim": lambda view: True}
    player = scripted(**yes, assign=lambda view: 0, act=greedy_act(), **decisions)
    return replay(EASY | {"hero.class": hero_class} | (changes or {}), player)


def greedy_act():
    return engine(compile=False).scenario.players[0].strategy.decisions["act"]


@pytest.mark.parametrize(
    ("hero_class", "event", "turn"),
    [("paladin", "keep", 2), ("ranger", "aim", 1), ("wizard", "reroll", 1)],
)
def test_a_once_a_level_ability_renews_on_each_level_and_no_oftener(hero_class, event, turn):
    log = eager(hero_class)
    assert log.events[-1].name == "win"
    abilities = [e for e in log.events if e.name in ("keep", "aim", "reroll")]
    used = [(e.name, e.state.level, e.state.turn) for e in abilities]
    assert used == [(event, level, turn) for level in (1, 2, 3)]


def test_without_a_class_no_ability_is_offered():
    assert not {"keep", "aim", "reroll"} & {event.name for event in eager("none").events}


def test_an_ability_declined_is_offered_again():
    player = scripted(reroll=lambda view: view.state.turn == 3)
    log = replay(HARMLESS | {"hero.class": "wizard", "max_turns": 5}, player)
    assert [event.state.turn for event in told(log, "reroll")] == [3]


def test_a_wizard_plays_the_second_roll():
    log = eager("wizard", {"dice.sides": 20})
    first, second = values(log, "roll")[:2]
    assert first != second
    assert tuple(told(log, "totals")[0].state.given) == second


@pytest.mark.parametrize(("health", "a_turn"), [(1, 1), (2, 0)])
def test_a_barbarian_rolls_again_once_on_every_turn_at_health_one(health, a_turn):
    log = eager("barbarian", {"hero.health": health}, reward=lambda view: DEFENCE)
    assert len(told(log, "reroll")) == a_turn * len(told(log, "begin_turn"))


def test_a_ranger_trades_the_speed_die_for_range_for_one_turn():
    log = eager("ranger", always(4))
    assert values(log, "aim")[0] == (6, 2 + 4)
    assert values(log, "totals")[1] == (6 + 4, 6 + 4, 1 + 4, 2)


def test_a_paladins_die_stays_on_its_skill():
    def play(second_assignment):
        player = scripted(
            keep_die=lambda view: ATTACK,
            assign=lambda view: 5 if view.state.kept == NO_DIE else second_assignment,
        )
        return replay(
            HARMLESS | {"hero.class": "paladin", "dice.sides": 20, "max_turns": 2}, player
        )

    log = play(assignment(2, 1))
    first, second = values(log, "totals")
    assert first[ATTACK] == second[ATTACK] and first[SPEED] != second[SPEED]
    assert illegal(play(assignment(1, 0)))
