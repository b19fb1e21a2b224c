"""Measures that hold fractions."""

from pathlib import Path

import pandas as pd
import pytest

import balance

GAME = """
import balance
class Settings(balance.Settings):
    sides: int = 4
    players: int = 2
class State(balance.Record):
    x: int
def play(game):
    die = balance.roll(game.setup, game.rules.sides)
    game.measures.share = die / 10
    game.measures.own[1] = die / 3
    if die == 1:
        game.measures.rare = -0.25
    if die == 100:
        game.measures.share = 60_000.5
    return balance.WIN
game = balance.Game(name="fractions", settings=Settings, state=State, play=play, measures=[
    balance.Number("share", "Share", decimals=2, headline=True),
    balance.Number("own", "Own", axis="seat", decimals=1),
    balance.Number("rare", "Rare", optional=True, decimals=2),
])
"""


@pytest.fixture
def game(cli):
    Path("parts.py").write_text(GAME)
    return "parts.py"


def test_every_figure_is_in_the_measures_own_unit(game):
    result = balance.simulate(game, games=20_000, measure=["own.p90", "share.by_0.3"])
    found = result.to_dict()["measures"]
    assert found["share"] == pytest.approx(0.25, abs=0.003)
    assert found["share.by_0.3"] == pytest.approx(0.75, abs=0.01)
    assert (found["own.p90"], found["rare"]) == (1.3, -0.25)
    assert list(result.distribution("share").index) == [0.1, 0.2, 0.3, 0.4]
    assert set(result.table["own.2"]) == {0.3, 0.7, 1.0, 1.3}
    differences = balance.compare(game, {"sides": 6}, games=20_000).differences
    changed = differences.set_index("measure").loc["share"]
    assert changed.low < 0.35 - 0.25 < changed.high < 0.102


def test_they_are_saved_resumed_and_exported_as_they_are(game, cli):
    cli(f"simulate {game} -n 500 --out run")
    resumed = cli(f"simulate {game} -n 900 --out run --json --csv games.csv --report r.pdf").json
    plain = cli(f"simulate {game} -n 900 --no-compile --json").json
    assert resumed["measures"] == plain["measures"] == cli("report run --json").json["measures"]
    rows = pd.read_csv("games.csv")
    assert set(rows["share"]) == {0.1, 0.2, 0.3, 0.4}
    assert list(rows["rare"].notna()) == list(rows["share"] == 0.1)
    assert balance.load("run").table["share"].equals(rows["share"])


def test_one_that_is_too_large_for_its_decimals_stops_the_run(game):
    with pytest.raises(balance.RunError, match=r"to 60000.5, outside -50,000..50,000"):
        balance.simulate(game, games=5000, settings={"sides": 100})


def test_one_that_never_varies_is_shown_whole(game, cli):
    assert "-0.25" in cli(f"simulate {game} -n 100 --measure rare").out.split("asked for")[1]
