"""The dungeon kernel, replayed move by move by the reference."""

import functools

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.reference.drawn import accepted, published, scenario, scenarios
from tests.reference.dungeon import Dungeon
from tests.reference.follow import Disagreement, Kernel
from tests.reference.follow_dungeon import DungeonFollower

PUBLISHED = published("dungeon")
check_games = DungeonFollower.check_games


@functools.cache
def late_levels():
    """Crowded levels, and a hero who lasts on them."""
    hero = PUBLISHED["hero"] | {"speed": 3, "attack": 4, "defence": 6, "range": 5}
    return Kernel(scenario("dungeon", "greedy:mistakes=0.2", first_level=9, hero=hero))


@pytest.mark.parametrize("movement", ["keep-range", "close-in"])
@pytest.mark.parametrize("strategy", ["random", "greedy"])
def test_the_published_game(strategy, movement):
    seen = check_games(Kernel(scenario("dungeon", strategy, monster_movement=movement)), 1, 5)
    assert seen["decision assign"] == seen["turns"] > 5


@pytest.mark.slow
@settings(max_examples=25, phases=[Phase.generate])
@given(scenarios("dungeon"), st.integers(0, 2**32))
def test_drawn_settings(arguments, seed):
    assert check_games(Kernel(accepted(arguments)), seed, 2)["games"] == 2


def test_the_rare_rules_come_up():
    seen = check_games(late_levels(), 2, 8)
    for hero_class in "paladin", "barbarian", "ranger", "wizard":
        hero = PUBLISHED["hero"] | {"class": hero_class, "health": 1, "defence": 4, "attack": 4}
        changed = {"hero": hero, "last_level": 2, "max_turns": 12, "monsters_back_away": False}
        seen += check_games(Kernel(scenario("dungeon", "greedy:mistakes=0.5", **changed)), 3, 8)
    short_sighted = {"spider": PUBLISHED["monsters"]["spider"] | {"range": 1}}
    changed = {"monsters": PUBLISHED["monsters"] | short_sighted, "max_turns": 5}
    seen += check_games(Kernel(scenario("dungeon", "random", **changed)), 4, 2)
    expected = {
        *("win", "loss", "timeout", "heal", "skill at its cap"),
        *("paladin keeps", "barbarian rerolls", "ranger aims", "wizard rerolls"),
        *("strike from afar", "walk round a monster", "summed attack", "in range but out of sight"),
        *("monster heads for a goal", "monster has no goal", "monster settles for less range"),
        "monster stands its ground",
    }
    assert expected - set(seen) == set()


class DividesEachAttack(Dungeon):
    def damage(self, attackers):
        return sum(super(DividesEachAttack, self).damage([each]) for each in attackers)


class MovesInLineUpOrder(Dungeon):
    def moving_order(self):
        return self.living()


class SeesThroughMonsters(Dungeon):
    def in_line_of_fire(self, monster, cell, reach):
        return self.range_to_hero(cell) <= reach and self.map.sees(self.hero, cell)


class WalksThroughMonsters(Dungeon):
    def hero_walks(self):
        costs, taken = self.map.walks(self.hero), {each.cell for each in self.living()}
        return {c: costs[c] for c in set(costs) - taken if costs[c] <= self.points["speed"]}


class OffersAnotherChoice(Dungeon):
    def monsters_move(self):
        self.choose("reroll", {False, True})
        super().monsters_move()


class MiscountsATurn(Dungeon):
    def measures(self):
        return super().measures() | {"level_turns.9": self.level_turns[9] + 1}


@pytest.mark.parametrize(
    "wrong",
    [
        DividesEachAttack,
        MovesInLineUpOrder,
        SeesThroughMonsters,
        WalksThroughMonsters,
        OffersAnotherChoice,
        MiscountsATurn,
    ],
)
def test_a_wrong_rule_is_caught(wrong):
    with pytest.raises(Disagreement):
        check_games(late_levels(), 2, 40, reference=wrong)


@pytest.mark.parametrize(
    "misread",
    [
        {"monster_movement": "close-in"},
        {"monsters_back_away": False},
        {"edges_block_sight": False},
        {"diagonal_squeeze": False},
        {"skill_cap": 7},
    ],
    ids=str,
)
def test_another_reading_is_caught(misread):
    kernel = late_levels()
    with pytest.raises(Disagreement):
        check_games(kernel, 2, 40, settings=kernel.settings | misread)
