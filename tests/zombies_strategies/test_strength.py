"""What the strategies are worth over many games, on a seed that they were not tuned on."""

import functools

import pytest

from balance.core.strategy import Player
from balance.engine.playing import Engine
from balance.engine.scenario import Scenario
from balance.engine.schema import OUTCOMES
from balance.games.zombies.game import game
from tests.zombies.table import settings

SEED = 77
TABLES = (2, 3, 4, 5)


def play(names, games, **changes):
    """Each measure's column, by name. `names` is one strategy, or one for each seat."""
    players = tuple(Player(game.strategy(name)) for name in names.split(","))
    scenario = Scenario(game, settings(**changes), players)
    rows = Engine(scenario).play(SEED, 0, games).rows
    return {column.name: row for column, row in zip(scenario.schema.columns, rows, strict=True)}


def rate(played, outcome="win"):
    return (played["outcome"] == OUTCOMES.index(outcome)).mean()


@functools.cache
def published(names, players=4, games=1000):
    return play(names, games, players=players)


@pytest.mark.parametrize(("players", "games"), [(2, 12_000), (3, 2000), (4, 2000), (5, 2000)])
def test_expert_beats_greedy_by_twenty_points(players, games):
    expert = published("expert", players, games)
    assert rate(expert) - rate(published("greedy", players, games)) >= 0.2
    assert rate(expert, "timeout") < 0.001


@pytest.mark.parametrize("monsters", ["passive", "random", "guard"])
def test_expert_finishes_against_other_monsters(monsters):
    assert rate(play("expert", 2000, players=3, monster_strategy=monsters), "timeout") < 0.001


@pytest.mark.parametrize("players", TABLES)
def test_casual_is_between_greedy_and_expert(players):
    greedy, casual, expert = (rate(published(n, players)) for n in ("greedy", "casual", "expert"))
    assert greedy < casual < expert


def test_guard_is_between_passive_and_hunter():
    passive, guard = (rate(play("greedy", 1000, monster_strategy=n)) for n in ("passive", "guard"))
    assert passive > guard > rate(published("greedy"))


@pytest.mark.parametrize(
    "changes",
    [
        {"deck": {"zombie": 30, "swamp_horror": 3}},
        {"deck": {"first_aid_kit": 0, "rocket_launcher": 0}},
        {"weapons_used_up": True, "heal_above_start": False, "retrace_steps": False},
        {"kill_all_monsters": "needed", "delivery": "left"},
        {"max_rounds": 80},
        {"cards": {"ogre": {"kind": "monster", "lives": 2, "bite": 2}}, "deck": {"ogre": 6}},
        {
            "board": "\n\n".join(
                "   ".join(row) for row in ["S" + "." * 19, *["." * 20] * 18, "." * 19 + "T"]
            )
        },
    ],
    ids=["monsters", "no help", "options", "kill all", "turn limit", "new card", "open field"],
)
def test_expert_stays_well_ahead_in_a_changed_game(changes):
    expert = play("expert", 300, **changes)
    assert rate(expert) > rate(play("greedy", 300, **changes)) + 0.1
    assert rate(expert, "timeout") < 0.01


def test_experts_help_at_a_mixed_table():
    mixed = published("expert,expert,expert,greedy")
    assert rate(mixed) > rate(published("greedy"))
    assert rate(mixed, "timeout") < 0.005


def test_aggressive_fights_most_for_each_card_turned():
    def fights_a_card(played):
        turned = sum(row.sum() for name, row in played.items() if name.startswith("found."))
        return played["fights"].sum() / turned

    assert fights_a_card(published("aggressive")) > 1.1 * fights_a_card(published("greedy"))
    assert fights_a_card(published("aggressive")) > 1.3 * fights_a_card(published("expert"))


def test_cautious_uses_its_kits_and_planks():
    cautious, expert = published("cautious"), published("expert")
    assert cautious["used.planks"].mean() > 3 * expert["used.planks"].mean()
    assert cautious["used.first_aid_kit"].mean() > 1.2 * expert["used.first_aid_kit"].mean()


def test_selfish_saves_itself_at_the_cost_of_the_team():
    selfish, expert = published("selfish,expert,expert,expert"), published("expert")
    assert selfish["escape_chance.1"].mean() > selfish["escape_chance.2"].mean() + 0.05
    assert rate(selfish) < rate(expert) - 0.03
