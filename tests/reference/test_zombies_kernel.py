"""The zombie kernel, replayed move by move by the reference."""

import functools

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.reference.drawn import accepted, scenario, scenarios
from tests.reference.drawn_zombies import CROWDED
from tests.reference.follow import Disagreement, Kernel
from tests.reference.follow_zombies import ZombiesFollower
from tests.reference.zombies import House

check_games = ZombiesFollower.check_games


@functools.cache
def crowded():
    return Kernel(scenario("zombies", "greedy:mistakes=0.4", **CROWDED))


@pytest.mark.parametrize(
    ("players", "strategy", "monsters"),
    [
        (2, "random", "random"),
        (3, "greedy", "passive"),
        (4, "greedy", "hunter"),
        (5, "greedy:mistakes=0.2", "hunter"),
    ],
)
def test_the_published_game(players, strategy, monsters):
    changed = {"players": players, "monster_strategy": monsters, "max_rounds": 40}
    seen = check_games(Kernel(scenario("zombies", strategy, **changed)), players, 3)
    assert seen["fight"] > 3


@pytest.mark.slow
@settings(max_examples=30, phases=[Phase.generate])
@given(scenarios("zombies"), st.integers(0, 2**32))
def test_drawn_settings(arguments, seed):
    assert check_games(Kernel(accepted(arguments)), seed, 2)["games"] == 2


CORRIDOR = {
    "board": "S D a D a W a D a D a W a D a D a W a D T",
    "players": 2,
    "max_rounds": 20,
    "monster_strategy": "random",
    "retrace_steps": False,
    "characters": {"ann": {"lives": 1}, "bob": {"lives": 9}},
    "deck": {"planks": 3, "grenade": 2, "axe": 1, "mutant_spider": 1, "swamp_horror": 2},
}
ALL_TRUCK = {
    "board": "S   T   T   T\n\nT   T   T   T",
    "players": 5,
    "max_rounds": 15,
    "monster_strategy": "hunter",
    "characters": {name: {"lives": 1} for name in "abcdef"},
    "deck": {"mutant_spider": 4, "key": 1, "petrol_can": 1},
}


def test_the_rare_rules_come_up():
    seen = check_games(crowded(), 1, 20)
    for house in CORRIDOR, ALL_TRUCK:
        seen += check_games(Kernel(scenario("zombies", "random", **house)), 1, 30)
    expected = {
        *("drove_off", "all_eaten", "out_of_rounds", "rescue", "take_over", "collect", "give"),
        *("chained fight", "nowhere to flee", "several things on a cell", "round trip"),
        *("shared truck cell", "gift on a shared cell", "decision victim", "attack"),
        "monster frees a truck cell",
        *("seal", "blast", "planks broken by a survivor", "planks broken by a monster"),
    }
    assert expected - set(seen) == set()


class FlightMayReturn(House):
    def survivor_walks(self, player, number, fleeing, aided=True):
        return super().survivor_walks(player, number, False, aided)


class TruckIsNotShared(House):
    def survivor_walks(self, player, number, fleeing, aided=True):
        taken = {each.cell for each in self.survivors() if each is not player}
        walks = super().survivor_walks(player, number, fleeing, aided)
        return {walk for walk in walks if walk[0] not in taken}


class FightsDoNotChain(House):
    def arrive(self, player):
        self.meet(player)


class GivesThroughWalls(House):
    def neighbours(self, player):
        x, y = player.cell
        others = [each for each in self.survivors() if each is not player]
        return [each for each in others if abs(each.cell[0] - x) + abs(each.cell[1] - y) <= 1]


class SealsAnyOpeningOnAnyRoute(House):
    def lay_planks(self, player, routes):
        super().lay_planks(player, [self.board.openings - self.sealed])


class FriendsMayBeAttacked(House):
    def die(self, player, killer):
        result = super().die(player, killer)
        player.sheltered = False
        return result


class CountsRoundsAsOwnTurns(House):
    def die(self, player, killer):
        player.own_turns = self.round
        return super().die(player, killer)


@pytest.mark.parametrize(
    "wrong",
    [
        FlightMayReturn,
        TruckIsNotShared,
        FightsDoNotChain,
        GivesThroughWalls,
        SealsAnyOpeningOnAnyRoute,
        FriendsMayBeAttacked,
        CountsRoundsAsOwnTurns,
    ],
)
def test_a_wrong_rule_is_caught(wrong):
    with pytest.raises(Disagreement):
        check_games(crowded(), 1, 200, reference=wrong)


@pytest.mark.parametrize(
    "misread",
    [
        {"full_count": False},
        {"may_stay": True},
        {"retrace_steps": False},
        {"grenade_kills_boss": True},
        {"min_monster_steps": 2},
        {"delivery": "left"},
        {"kill_all_monsters": "needed"},
    ],
    ids=str,
)
def test_another_reading_is_caught(misread):
    kernel = crowded()
    with pytest.raises(Disagreement):
        check_games(kernel, 1, 200, settings=kernel.settings | misread)
