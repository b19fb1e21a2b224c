"""`tune` to quantiles, shares, rising curves and equal figures, and what it hands over."""

import dataclasses
import itertools
import math
import re
import tomllib
from pathlib import Path

import pytest

import balance
from balance import LOSS, WIN, chance, next_turn, setting
from balance.analysis.shapes import relations
from balance.analysis.targets import Target
from tests import lottery

pytestmark = pytest.mark.slow

FLOORS = range(1, 7)
GUARDS = (9, 1, 12, 2, 2, 5)


class Floor(balance.Section):
    guards: int = setting(0, "Each kills one climber in a hundred.", 0, 40)
    traps: int = setting(1, "Each kills three in a hundred.", 0, 9)


class Tower(balance.Settings):
    floors: dict[str, Floor] = setting(
        {name: Floor(guards=count) for name, count in zip("abcdef", GUARDS, strict=True)}, "Floors."
    )


class Nothing(balance.Record):
    unused: int


def climb(game):
    for at in range(6):
        next_turn(game)
        floor = game.rules.floors[at]
        game.measures.fall[at] = chance(game.dice, (floor.guards + 3 * floor.traps) / 100)
        if game.measures.fall[at]:
            return LOSS
    return WIN


TOWER = balance.Game(
    name="tower",
    settings=Tower,
    state=Nothing,
    play=climb,
    axes={"floor": lambda settings: {str(n): f"Floor {n}" for n in FLOORS}},
    measures=[balance.Chance("fall", "Chance of falling", axis="floor", optional=True)],
)


def tune(vary, target, **options):
    return balance.tune(lottery.game, vary, target, **{"games": 30_000} | options)


def test_a_curve_is_built_floor_by_floor_though_no_key_names_its_floor():
    vary = ["floors.*.guards=0..20", "floors.*.traps=0..3"]
    result = balance.tune(TOWER, vary, ["fall=rising", "win_rate=40%..50%"], games=30_000)
    falls = [
        result.changes.get(f"floors.{name}.guards", guards)
        + 3 * result.changes.get(f"floors.{name}.traps", 1)
        for name, guards in zip("abcdef", GUARDS, strict=True)
    ]
    assert result.reached
    assert all(0 < later - sooner <= 8 for sooner, later in itertools.pairwise(falls))
    assert 0.4 <= math.prod(1 - each / 100 for each in falls) <= 0.5


def test_one_setting_can_mend_a_curve():
    steady = {f"floors.{name}.guards": 4 * n for n, name in enumerate("abcdef")}
    spiked = steady | {"floors.d.guards": 25}
    result = balance.tune(TOWER, "floors.d.guards=0..30", "fall=rising", settings=spiked)
    assert result.reached
    assert 8 < result.changes["floors.d.guards"] <= 16


@pytest.mark.parametrize(
    ("percents", "misses"),
    [
        ([2, 4, 6, 8, 10, 12], []),
        ([1, 2, 4, 7, 11, 16], []),
        ([2, 4, 6, 5.5, 10, 12], [3]),  # a dip
        ([1, 3, 4, 12, 12.5, 13], [3]),  # a cliff
        ([0, 0, 0, 0, 6, 12], [2, 3, 4]),  # nothing until the end
        ([5, 5.1, 5.2, 5.3, 5.4, 5.5], [5]),  # too flat to notice
        ([2, 4, 6, 8, 10, math.nan], [5]),
    ],
)
def test_what_counts_as_a_steady_rise(percents, misses):
    (curve,) = relations([[Target(f"fall.{n}", is_rate=True, shape="rising") for n in FLOORS]])
    values = [each / 100 for each in percents]
    pairs = enumerate(zip(curve.bands(values), values, strict=True))
    assert [at for at, (band, value) in pairs if band.miss(value)] == misses


def test_a_90th_percentile_is_not_met_by_a_mean():
    # Lengths are even from 1 to `longest`: at 27 the 90th percentile is 25, and at 26 it is 24.
    result = tune("longest=5..60", "turns.p90=..24", settings="longest=40", games=100_000)
    assert (result.changes, result.targets[0]["got"]) == ({"longest": 26}, 24)


def test_a_share_by_a_limit_counts_those_to_whom_it_never_happened():
    # Six games in ten are lost, and 3 in `longest` of those by turn 3.
    result = tune("longest=3..30", "death_turn.by_3=..14.5%")
    assert result.changes == {"longest": 13}
    assert result.targets[0]["got"] == pytest.approx(0.6 * 3 / 13, abs=0.006)


def test_equal_finds_a_game_that_is_the_same_at_every_table():
    # Four more blanks cost 6.7 points now, and under 2 once there are very many.
    result = tune("deck.blank=8..80", "win_rate=equal", across="extra_blanks=0,4")
    rates = [lottery.win_rate(blank=result.changes["deck.blank"], extra_blanks=n) for n in (0, 4)]
    assert result.reached
    assert 0.012 < rates[0] - rates[1] < 0.02


def test_if_no_one_game_is_equal_the_odd_one_out_gets_a_set_up():
    result = tune("deck.prize=6..14", "win_rate=equal", across="extra_blanks=0,1,6")
    assert not result.reached
    rates = {
        n: lottery.win_rate(result.changes.get("deck.prize", 6), extra_blanks=n) for n in (0, 1)
    }
    (last,) = (each for each in result.set_ups if each["scenario"] == "extra_blanks=6")
    assert lottery.win_rate(last["changes"]["deck.prize"], extra_blanks=6) == pytest.approx(
        rates[1], abs=0.02
    )


def test_the_nearest_is_never_worse_than_doing_nothing():
    # As it is: 40%, 38%, 36% and 13%. Many more prizes would shrink the one miss, and make three.
    result = tune("deck.prize=6..20", "win_rate=35%..42%", across="extra_blanks=0,1,2,40")
    assert sum(each["met"] for each in result.targets) == 3


def test_a_target_out_of_reach_does_not_spoil_the_others():
    # Prizes can be half of the deck at most, and 9 to 11 of them win 48% to 52% of games.
    result = tune("deck.prize=6..14", ["win_rate=47%..53%", "drawn.prize=90%.."])
    assert not result.reached
    assert 9 <= result.changes["deck.prize"] <= 11


def test_a_length_is_not_met_by_cutting_games_off():
    assert not tune("max_turns=10..100", "turns.p90=..20", settings="longest=40").reached
    allowed = tune(
        "max_turns=10..100", ["turns.p90=..20", "timeout_rate=..60%"], settings="longest=40"
    )
    assert allowed.changes["max_turns"] <= 22


def test_an_axis_that_is_no_function_is_explained():
    with pytest.raises(balance.InputError, match="lambda settings"):
        balance.simulate(dataclasses.replace(TOWER, axes={"floor": ["Ground"]}), games=1)


def test_a_game_just_inside_its_band_is_left_alone():
    untouched = balance.simulate(lottery.game, games=30_000, seed=1_000_000).win_rate
    result = tune("deck.*", {"win_rate": (untouched - 0.0005, 0.6)})
    assert (result.changes, result.reached) == ({}, True)


def test_a_set_up_keeps_the_decks_size():
    options = {"across": "extra_blanks=0,8", "keep": "deck_size"}
    result = tune("deck.*", "win_rate=47%..53%", **options)
    assert len(result.set_ups) == repr(result).count("To play the set-up") > 0
    for set_up in result.set_ups:
        deck = {f"deck.{card}": count for card, (count, _) in lottery.DECK.items()}
        assert sum((deck | result.changes | set_up["changes"]).values()) == 20


def test_nearest_saves_a_miss_and_still_fails(cli):
    ran = cli(
        "tune pig.py --vary target=40..50 --target turns=..3 -n 2k --save near.toml --nearest"
    )
    assert ran.status == 1
    assert tomllib.loads(Path("near.toml").read_text())["target"] == 40


def test_the_printed_commands_play_the_games_that_were_measured(cli):
    Path("my rules.toml").write_text("seconds_per_turn = 60")
    asked = "pig.py --rules 'my rules.toml' --set sides=8 --across players=2,3 -n 2k"
    asked += " --vary target=20..60 --target minutes.p90=..12"
    commands = re.findall("To play it: balance (.*)", cli(f"tune {asked}").out)
    played = [cli(f"{each} --json").json["measures"]["minutes.p90"] for each in commands]
    assert played == [each["got"] for each in cli(f"tune {asked} --json").json["targets"]]
    assert all("sides=8" in each for each in commands)


def test_a_file_tuned_across_table_sizes_leaves_the_table_size_alone(cli):
    asked = "--vary target=20..60 --target turns=..15 --across players=3,4 -n 2k"
    cli(f"tune pig.py {asked} --save t.toml")
    assert "players" not in tomllib.loads(Path("t.toml").read_text())
    for flags in "--across players=3,4", "--set players=3":
        ran = cli(f"compare pig.py --variant t.toml {flags} -n 2k --json").json
        assert {len(each["win_rate_by_seat"]) for each in ran["variants"][:2]} == {3}
        assert not [each for each in ran["warnings"] if "t.toml" in each and "players" in each]


def test_a_variants_file_does_not_override_what_was_typed_in_silence(cli):
    Path("old.toml").write_text("players = 2\ntarget = 50")
    typed = cli("compare pig.py --variant old.toml --set players=3 -n 500 --json").json
    assert any("old.toml overrides --set players=3" in each for each in typed["warnings"])
    across = cli("compare pig.py --variant old.toml --across players=3,4 -n 500 --json").json
    assert [len(each["win_rate_by_seat"]) for each in across["variants"]] == [3, 3, 4, 4]
    assert any("--across decides" in each for each in across["warnings"])


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("win_rate=equal", "needs --across"),
        ("win_rate=rising", "level_reach"),
        ("level_reach=risng", "Did you mean 'rising'"),
        ("win_rate.p90=50%", "is a rate"),
        ("turns.p95=4", "turns.p90"),
        ("turns.by_3=50", "50%"),
        ("turns.median=50%", "not a rate"),
    ],
)
def test_bad_targets_are_refused(target, cause):
    with pytest.raises(balance.InputError, match=cause):
        tune("deck.prize", target)
