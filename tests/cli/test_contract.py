"""The commands' promises: JSON keys, exit statuses, and what goes to which stream."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import balance

RUN_KEYS = {"game", "strategy", "seed", "games", "wins", "losses", "ties", "timeouts", "win_rate"}
RUN_KEYS |= {"win_rate_ci", "mean_turns", "compute_seconds", "measures"}


@pytest.mark.parametrize("game", ["zombies", "dungeon"])
def test_simulate(cli, game):
    ran = cli(f"simulate {game} -n 1e3 --json --csv games.csv")
    found = ran.json
    assert found.keys() >= RUN_KEYS | {"schema_version", "warnings"}
    assert (ran.status, found["game"], found["strategy"], found["seed"]) == (0, game, "greedy", 0)
    assert (
        sum(found[key] for key in ("wins", "losses", "ties", "timeouts")) == found["games"] == 1000
    )
    assert (
        found["win_rate_ci"][0]
        < found["wins"] / 1000
        == found["win_rate"]
        < found["win_rate_ci"][1]
    )
    rows = pd.read_csv("games.csv")
    assert list(rows.columns[:2]) == ["game", "outcome"]
    assert rows.turns.mean() == pytest.approx(found["mean_turns"])
    if game == "dungeon":
        assert found["level_reach"] == {str(n): (rows.level >= n).mean() for n in range(1, 13)}
        assert found["measures"].keys() >= {"mean_level", "death_chance", "death_chance.7"}
    else:
        assert found["measures"].keys() >= {"win_rate", "minutes", "first_death_turn"}


@pytest.mark.parametrize(
    "line",
    [
        "compare salvage.py --variant goal=9 --variant salvage.csv",
        "sweep salvage.py --vary goal=10..12 --vary dives=2,3",
        "impact salvage.py --across strategy=careful,random",
        "ladder salvage.py",
    ],
)
def test_experiments(cli, line):
    found = cli(f"{line} -n 500 --json --csv table.csv --report report.png").json
    assert found.keys() >= {"schema_version", "warnings", "variants"}
    baseline = found["variants"][0]
    assert (baseline["difference"], baseline["difference_ci"]) == (0, [0, 0])
    for variant in found["variants"][:2]:
        assert variant.keys() >= RUN_KEYS | {"label", "changes", "difference", "difference_ci"}
        assert variant["difference"] == pytest.approx(variant["win_rate"] - baseline["win_rate"])
    assert len(pd.read_csv("table.csv")) == len(found["variants"])
    assert Path("report.png").read_bytes().startswith(b"\x89PNG")
    assert "seed 0" in cli(f"{line} -n 500").out


def test_tune_saves_a_copy_of_the_sheet_and_exits_1_on_a_miss(cli):
    line = (
        "tune salvage.py --deck salvage.csv --vary deck.eel=0..12 -n 20k --json --target win_rate="
    )
    ran = cli(f"{line}50%..60% --save tuned.csv")
    assert ran.status == 0
    assert ran.json.keys() >= {"schema_version", "warnings", "changes", "reached", "alternatives"}
    assert ran.json["targets"][0].keys() >= {"measure", "scenario", "wanted", "got", "met"}
    eels = ran.json["changes"]["deck.eel"]
    assert Path("tuned.csv").read_text() == Path("salvage.csv").read_text().replace(
        "Eel,6", f"Eel,{eels}"
    )
    missed = cli(f"{line}..1%")
    assert (missed.status, missed.json["reached"]) == (1, False)


@pytest.mark.parametrize("game", ["zombies", "dungeon", "salvage.py"])
def test_printed_rules_read_back_to_the_same_results(cli, game):
    Path("mine.toml").write_text(cli(f"rules {game}").out, encoding="utf-8")
    assert cli(f"rules {game} --rules mine.toml --json").json == cli(f"rules {game} --json").json
    plain, read = (
        cli(f"simulate {game} -n 200 --json {more}").json for more in ("", "--rules mine.toml")
    )
    assert plain["measures"] == read["measures"]


@pytest.mark.parametrize("game", ["zombies", "dungeon"])
def test_a_replay_is_the_game_of_that_index(cli, game):
    cli(f"simulate {game} -n 30 --seed 4 --csv games.csv")
    row = pd.read_csv("games.csv").iloc[27]
    told = cli(f"replay {game} --seed 4 --index 27 --json").json
    assert (told["outcome"], told["turns"]) == (row.outcome, row.turns)
    assert all(turn["events"] and turn["board"] for turn in told["story"][1:])


@pytest.mark.parametrize("game", ["zombies", "dungeon"])
def test_strategies_explains_every_parameter(cli, game):
    listed = cli(f"strategies {game} --json").json["strategies"]
    assert {"random", "greedy", "casual", "expert"} <= {each["name"] for each in listed}
    for strategy in listed:
        assert strategy["description"]
        assert all(each["description"] for each in strategy["parameters"].values())
    assert "mistakes" in cli(f"strategies {game}").out


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("simulate zombie", "'zombies'"),
        ("simulate zombies --strategy gredy", "'greedy'"),
        ("simulate zombies --set plyers=3", "'players'"),
        ("simulate zombies --set players=6", "5"),
        ("simulate zombies --set deck.zombie=-1", "deck.zombie"),
        ("simulate zombies --set deck.zombie=200", "cells"),
        ("simulate zombies -n lots", "100k"),
        ("simulate zombies --deck a.csv --deck b.csv", "only once"),
        ("simulate salvage.py --deck salvage.csv --csv salvage.csv", "this run's inputs"),
        ("compare zombies", "--variant"),
        ("impact dungeon --card orc", "no deck"),
        ("solve zombies", "no solver"),
        ("replay zombies --index -1", "from 0"),
        ("simulat zombies", "simulate"),
    ],
)
def test_bad_input_exits_2_with_a_remedy(cli, line, remedy):
    ran = cli(f"{line} --json")
    assert (ran.status, ran.out) == (2, "")
    assert remedy in ran.err
    assert "Traceback" not in ran.err


def test_the_command_on_a_reports_last_page_repeats_the_run(cli):
    options = {"deck": "salvage.csv", "settings": {"goal": 12}, "strategy": "careful:reserve=3"}
    variants = [{"air": 8, "cards.eel.name": "Moray eel"}]
    result = balance.compare(
        "salvage.py", variants, across={"dives": range(2, 5)}, games=300, **options
    )
    again = cli(result._played.plan.command.removeprefix("balance ") + " --json").json
    assert [each["measures"] for each in again["variants"]] == [
        each["measures"] for each in result.to_dict()["variants"]
    ]


def test_python_dash_m_gives_the_version():
    printed = subprocess.check_output([sys.executable, "-m", "balance", "--version"], text=True)
    assert balance.__version__ in printed
