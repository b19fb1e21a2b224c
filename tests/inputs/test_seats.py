"""`strategy.N` and `strategy.N.PARAM`: one seat's strategy, wherever a key is taken."""

import shlex
from pathlib import Path

import pytest

import balance
from balance import InputError, inputs

PIG = str(Path(__file__).parents[2] / "docs" / "examples" / "pig.py")


def read(*settings, **more):
    return inputs.read_baseline(PIG, settings=list(settings), **more).scenario


@pytest.mark.parametrize(
    ("settings", "label"),
    [
        (["strategy.2=random"], "hold,random"),
        (["strategy.1.at=25"], "hold:at=25,hold"),
        (["Strategy.3.AT=9", "players=3"], "hold,hold,hold:at=9"),
        (["strategy.2.at=9", "strategy.at=30"], "hold:at=30,hold:at=9"),
        (["strategy.2.at=9", "strategy.2=hold", "strategy=random"], "random,hold:at=9"),
        (["strategy.2.at=20"], "hold"),
        (["strategy.1.at=9", "strategy.2.at=9"], "hold:at=9"),
    ],
)
def test_a_seat_is_changed_alone_whatever_the_order(settings, label):
    assert read(*settings).strategy_label == label


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("strategy.3=hold", "no seat 3. The game has 2 seats"),
        ("strategy.0.at=5", "no seat 0.*numbered from 1"),
        ("strategy.2=hold,random", "takes one strategy, not 2"),
        ("strategy.2.ta=5", "no parameter 'ta'"),
    ],
)
def test_a_bad_seat_is_refused(setting, cause):
    with pytest.raises(InputError, match=cause):
        read(setting)


def test_seats_of_their_own_do_not_stretch_to_a_larger_table():
    with pytest.raises(InputError, match="hold,hold:at=9 before the number of players changed"):
        inputs.change(read("strategy.2.at=9"), {"players": 3})


def test_keys_and_patterns():
    scenario = read("players=3", "strategy.2.at=9", "strategy.3=random")
    assert [inputs.value_of(scenario, f"strategy.{seat}.at") for seat in (1, 2)] == [20, 9]
    assert inputs.value_of(scenario, "strategy.2") == "hold:at=9"
    assert inputs.limits_of(scenario, "strategy.2.at") == (1, 1000)
    assert inputs.matching_keys(scenario, "strategy.*.at") == ["strategy.1.at", "strategy.2.at"]
    assert inputs.matching_keys(scenario, "strategy.3.*") == ["strategy.3.mistakes"]
    with pytest.raises(InputError, match="no seat 4"):
        inputs.matching_keys(scenario, "strategy.4.*")
    assert inputs.differences_in_words(read("players=3"), scenario) == [
        "seat 2's strategy at from 20 to 9",
        "seat 3 follows random",
    ]


def test_a_rules_file_may_seat_a_player_but_what_is_typed_wins(tmp_path):
    rules = tmp_path / "handicap.toml"
    rules.write_text('players = 3\nstrategy.1 = "random"\nstrategy.3.at = 9\n')
    assert read(rules=rules).strategy_label == "random,hold,hold:at=9"
    assert read("strategy.3.at=7", rules=rules).strategy_label == "random,hold,hold:at=7"
    assert read(rules=rules, strategy="hold").strategy_label == "hold"


def test_the_command_of_a_report_seats_the_same_players():
    result = balance.simulate(PIG, settings="strategy.2.at=9", games=2, no_compile=True)
    words = shlex.split(result._played.plan.command)
    assert read(strategy=words[words.index("--strategy") + 1]).strategy_label == "hold,hold:at=9"
