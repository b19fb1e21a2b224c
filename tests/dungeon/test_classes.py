"""A class's own figures and uses, and rolls of more than three dice."""

import itertools
import re
from collections import Counter

import numpy as np
import pytest

from balance.games.dungeon import ATTACK, DEFENCE
from balance.games.dungeon.game import game
from balance.games.dungeon.odds import fair_roll, rolls
from tests.dungeon.test_narration import story
from tests.dungeon.test_turns import HARMLESS, eager
from tests.dungeon.tools import always, columns, engine, replay, scripted, settings, told, values

CLASSES = ["paladin", "barbarian", "ranger", "wizard"]


def playing(name, **figures):
    return {"hero.class": name} | {f"classes.{name}.{key}": each for key, each in figures.items()}


def rows(changes, games=300):
    return engine(changes).play(0, 0, games).rows


def uses(log):
    used = [event.state for event in log.events if event.name in ("keep", "aim", "reroll")]
    return [(state.level, state.turn) for state in used]


def test_figures_are_added_to_the_heros_own():
    rules = game.make_rules(settings(playing("ranger", health=-2, speed=3, attack=-1, range=7)))
    assert (rules.health, rules.max_health, list(rules.skills)) == (4, 4, [4, 0, 1, 9])


def test_a_class_of_figures_alone_is_that_hero():
    hero = {"hero.health": 8, "hero.max_health": 8, "hero.defence": 3}
    assert np.array_equal(rows(playing("knight", health=2, defence=2)), rows(hero))


@pytest.mark.parametrize("name", CLASSES)
def test_a_new_class_may_borrow_an_ability(name):
    assert np.array_equal(rows(playing("sage", ability=name)), rows(playing(name)))
    assert not np.array_equal(rows(playing(name)), rows({}))


@pytest.mark.parametrize("name", CLASSES)
def test_with_no_uses_there_is_no_ability(name):
    assert np.array_equal(rows(playing(name, uses=0)), rows({}))


def test_a_class_that_is_not_played_changes_nothing():
    others = {"classes.wizard.health": -99, "classes.paladin.uses": 5}
    assert np.array_equal(rows(playing("ranger") | others), rows(playing("ranger")))


@pytest.mark.parametrize(
    ("name", "turns"), [("paladin", [2, 3]), ("ranger", [1, 2]), ("wizard", [1, 1])]
)
def test_two_uses_are_renewed_on_each_level(name, turns):
    tough = {f"levels.{number}.health": 12 for number in (1, 2, 3)}
    log = eager(name, playing(name, uses=2) | tough)
    assert uses(log) == [(level, turn) for level in (1, 2, 3) for turn in turns]
    used = [event.state for event in log.events if event.name in ("keep", "aim", "reroll")]
    assert [each.ability_used for each in used] == [False, True] * 3


def test_a_barbarians_uses_are_renewed_each_turn_at_health_1():
    changes = playing("barbarian", uses=3, health=-5) | {"max_turns": 2}
    log = eager("barbarian", changes)
    assert uses(log) == [(1, 1)] * 3 + [(1, 2)] * 3
    assert not any(event.state.ability_used for event in log.events)
    assert uses(eager("barbarian", changes | {"classes.barbarian.health": -4})) == []


def test_a_roll_that_is_kept_ends_the_turns_rerolls():
    player = scripted(reroll=lambda view: view.state.spare_uses == 2 or view.state.turn == 3)
    log = replay(HARMLESS | playing("wizard", uses=3) | {"max_turns": 4}, player)
    assert uses(log) == [(1, 1), (1, 3), (1, 3)]


@pytest.mark.parametrize("name", CLASSES)
def test_greedy_gains_from_further_uses(name):
    def wins(count):
        return np.mean(columns(engine(playing(name, uses=count)), 10_000)["outcome"] == 0)

    assert wins(4) > wins(1)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (playing("wizard", health=-6), "classes.wizard.health: -6 on a hero.health of 6 makes 0"),
        (playing("wizard", health=-3) | {"hero.max_health": 3}, "hero.max_health of 3 makes 0"),
        (playing("ranger", speed=-2), "makes -1, and the sum must be from 0 to 99"),
        (playing("ranger", range=98), "classes.ranger.range: +98 on a hero.range of 2 makes 100"),
        (playing("ranger", defence=-1) | always(0), "classes.ranger.defence: with a 0"),
        (playing("ranger", uses=-1), "greater than or equal to 0"),
        (playing("sage", ability="sage"), "'wizard'"),
        ({"classes.none.uses": 1}, "'none' stands for no class"),
        ({"dice.count": 2}, "greater than or equal to 3"),
        ({"dice.count": 7}, "less than or equal to 6"),
    ],
)
def test_refusals(changes, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        settings(changes)


def test_a_class_bears_on_what_can_be_won():
    assert (
        "at most 8" in settings(playing("wizard", attack=-1) | {"levels.3.defence": 9}).unwinnable()
    )
    assert settings(playing("sage", ability="ranger", range=-1)).unwinnable() is None
    assert "range 1" in settings(playing("ranger", range=-1, uses=0)).unwinnable()


def test_impact_covers_the_class_in_play():
    def own(changes):
        return {key for key in settings(changes).impact_keys() if key.startswith("classes.")}

    figures = ["health", "speed", "attack", "defence", "range"]
    assert own(playing("wizard")) == {f"classes.wizard.{name}" for name in ["uses", *figures]}
    assert own(playing("knight", health=1)) == {f"classes.knight.{name}" for name in figures}


def highest(dice, count):
    """In the order rolled; of equal dice, the earlier."""
    places = sorted(range(len(dice)), key=lambda at: -dice[at])[:count]
    return [dice[at] for at in sorted(places)]


@pytest.mark.parametrize("count", [4, 5, 6])
def test_the_highest_three_are_kept(count):
    log = replay(HARMLESS | {"dice.count": count, "max_turns": 60}, scripted())
    assert len(values(log, "throw")) == 60
    for throw, roll in zip(values(log, "throw"), told(log, "roll"), strict=True):
        assert min(throw[:count]) >= 1 and throw[count:] == (-1,) * (6 - count)
        assert list(roll.values) == list(roll.state.dice) == highest(throw[:count], 3)


def test_a_paladins_die_is_one_of_those_rolled_and_is_never_dropped():
    changes = HARMLESS | playing("paladin", uses=99) | {"dice.count": 5, "max_turns": 40}
    log = replay(changes, scripted(keep_die=lambda view: ATTACK))
    (_, *throws), (first, *later) = values(log, "throw"), values(log, "roll")
    for throw, roll in zip(throws, later, strict=True):
        low, high = highest(throw[:4], 2)
        assert throw[4:] == (-1, -1) and roll == (low, first[ATTACK], high)


def test_more_dice_in_words():
    changes = always(4) | HARMLESS | playing("holy_knight", ability="paladin")
    told = story(changes | {"dice.count": 4, "max_turns": 2}, scripted(keep_die=lambda _: DEFENCE))
    assert [each for each in told if re.search("rolls|kept|keeps", each)] == [
        "The hero rolls 4, 4, 4 and 4.",
        "The highest three are kept: 4, 4 and 4.",
        "The holy knight keeps last turn's 4 on defence.",
        "The hero rolls 4, 4 and 4.",
        "The highest two are kept: 4 and 4.",
    ]


@pytest.mark.parametrize("count", [3, 4, 6])
def test_the_odds_are_those_of_every_throw(count):
    sides = (5, 0, 3, 3)
    throws = itertools.product(sides, repeat=count)
    assert dict(rolls(sides, count)) == Counter(tuple(sorted(each)[-3:]) for each in throws)


def test_a_fair_roll():
    # Three dice average 10.5, and the highest three of four 12.24.
    assert [fair_roll((1, 2, 3, 4, 5, 6), count) for count in (3, 4)] == [11, 13]
