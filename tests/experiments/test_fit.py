"""`fit`, on logs that known strategies played."""

from pathlib import Path

import pandas as pd
import pypdf
import pytest

import balance

FEW = "-n 600"
SLOW = """
from balance import Record, Strategy, progress

class Tables(Record):
    size: int

def make_tables(settings, rules, params):
    progress.before_long_wait("for its tables")
    return Tables()

slow = Strategy("slow", base="hold", roll_again=hold_at, tables=Tables, make_tables=make_tables)
"""


def games_of(game, strategy, games, **settings):
    return balance.simulate(game, strategy=strategy, games=games, seed=77, settings=settings).table


def write(frame, *columns, name="log.csv"):
    frame[list(columns)].to_csv(name, index=False)


def plausible(answer):
    return [each["strategy"] for each in answer["candidates"] if each["plausible"]]


def test_it_finds_a_rate_of_mistakes_between_those_that_it_starts_from(cli):
    played = games_of("pig.py", "hold:mistakes=0.4", 150, seconds_per_turn=12)
    write(played, "winner", "turns", "minutes", "busts.1")
    answer = cli(f"fit pig.py log.csv {FEW} --json").json
    assert answer["candidates"][0]["strategy"] == "hold:mistakes=0.4"
    assert not {"hold", "random", "hold:mistakes=0.3", "hold:mistakes=0.5"} & {*plausible(answer)}
    assert answer["seconds_per_turn"] == pytest.approx(12)


def test_the_dungeon_is_told_by_levels_and_its_pace_without_turns(cli):
    played = games_of("dungeon", "greedy:mistakes=0.1", 60, seconds_per_turn=50)
    write(played, "outcome", "level", "minutes")
    players = "--player greedy --player greedy:mistakes=0.1 --player random"
    answer = cli(f"fit dungeon log.csv {players} {FEW} --json").json
    assert plausible(answer) == ["greedy:mistakes=0.1"]
    assert len(answer["candidates"]) == 3
    low, high = answer["seconds_per_turn_ci"]
    assert 44 < low < 50 < high < 56


def test_zombies_at_mixed_table_sizes_are_each_held_against_their_own(cli):
    counts = {2: 30, 5: 10}
    parts = [
        games_of("zombies", "greedy", n, players=p).assign(players=p) for p, n in counts.items()
    ]
    write(pd.concat(parts), "players", "outcome", "rounds")
    answer = cli(f"fit zombies log.csv --player random --player greedy {FEW} --json").json
    assert plausible(answer) == ["greedy"]
    rates = [
        balance.simulate("zombies", games=600, settings={"players": p}).win_rate for p in counts
    ]
    assert answer["candidates"][0]["win_rate"] == pytest.approx(0.75 * rates[0] + 0.25 * rates[1])
    assert (answer["seconds_per_turn"], answer["seconds_per_turn_ci"]) == (None, None)
    assert "40 games with 2 or 5 players" in answer["findings"][0]
    assert answer["command"] == "balance simulate zombies --set players=2 --strategy greedy"


def test_the_printed_command_is_whole(cli):
    Path("my rules.toml").write_text("sides = 8\n", encoding="utf-8")
    true = {"sides": 8, "target": 50, "players": 3}
    played = games_of("pig.py", "hold:mistakes=0.3", 40, seconds_per_turn=17, **true)
    write(played.assign(players=3), "players", "winner", "turns", "minutes")
    line = "fit pig.py log.csv --rules 'my rules.toml' --set target=50 --set seconds_per_turn=99"
    answer = cli(f"{line} {FEW} --json").json
    assert answer["command"] in cli(f"{line} {FEW}").out.splitlines()
    again = cli(f"{answer['command'].removeprefix('balance ')} {FEW} --json").json
    best = answer["candidates"][0]
    assert (again["strategy"], again["win_rate"]) == (best["strategy"], best["win_rate"])
    direct = balance.simulate("pig.py", strategy=best["strategy"], games=600, settings=true)
    assert again["mean_turns"] == direct.mean_turns
    assert again["measures"]["minutes"] == pytest.approx(again["mean_turns"] * 17 / 60)


def test_minutes_are_no_evidence_of_skill(cli):
    played = games_of("pig.py", "hold", 20)
    write(played, "winner", "busts.1", "minutes")
    write(
        played.assign(minutes=3 * played.minutes), "winner", "busts.1", "minutes", name="slow.csv"
    )
    write(played, "minutes", name="bare.csv")
    quick, slow, bare = (
        balance.fit("pig.py", f"{n}.csv", games=600) for n in ("log", "slow", "bare")
    )
    assert quick.table[["strategy", "plausible"]].equals(slow.table[["strategy", "plausible"]])
    assert slow.seconds_per_turn == pytest.approx(3 * quick.seconds_per_turn)
    assert bare.table.plausible.all()
    assert "Minutes alone cannot tell" in repr(bare)
    assert bare.seconds_per_turn_ci[0] < min(bare.table.seconds_per_turn) < 5  # random's long games


def test_it_says_what_few_games_cannot_tell_apart(cli):
    write(games_of("pig.py", "hold", 5), "turns")
    out = cli(f"fit pig.py log.csv {FEW}").out
    assert "A log of 5 games cannot tell these apart: hold with 0% to" in out
    assert "do not fit, in any form tried: random" in out


def test_it_says_when_no_strategy_fits(cli):
    played = pd.concat([games_of("pig.py", each, 30) for each in ("hold", "random")])
    write(played, "turns", "minutes")
    ran = cli(f"fit pig.py log.csv {FEW} --json")
    assert (ran.status, plausible(ran.json), ran.json["command"]) == (0, [], None)
    assert ran.json["findings"][1].startswith("No strategy fits")
    assert "--set seconds_per_turn=10." in ran.json["findings"][-1]


def test_a_strategy_that_needs_a_long_wait_is_left_out_unless_named(cli):
    source = Path("pig.py").read_text(encoding="utf-8").replace("game = b", f"{SLOW}\ngame = b")
    Path("waits.py").write_text(source.replace("    ],\n    m", "  , slow],\n    m"), "utf-8")
    Path("log.csv").write_text("turns\n20\n18\n", encoding="utf-8")
    ran = cli("fit waits.py log.csv -n 50 --json")
    assert "'slow' is left out, as it must wait for its tables" in ran.err
    assert not any("slow" in each["strategy"] for each in ran.json["candidates"])
    assert "Too few simulated games" in ran.json["warnings"][0]
    named = cli("fit waits.py log.csv -n 50 --strategy slow --json").json
    assert {"slow", "slow:mistakes=0.1"} <= {each["strategy"] for each in named["candidates"]}


def test_a_saved_run_gives_the_same_answer_and_belongs_to_its_log(cli):
    played = games_of("pig.py", "hold", 12)
    write(played, "winner", "rounds", "minutes")
    line = f"fit pig.py log.csv --player hold --player random {FEW} --json"
    answer = cli(f"{line} --threads 1").json
    assert cli(f"{line} --out run").json == cli(f"{line} --out run").json == answer
    repeat = balance.load("run")._played.plan.command.removeprefix("balance ")
    assert cli(f"{repeat} --json").json == answer
    write(played[:6], "winner", "rounds", "minutes")
    assert "holds another run" in cli(f"{line} --out run").err
    Path("log.csv").unlink()
    assert cli("report run --json").json == answer


def test_a_batch_has_the_likeliest_in_its_table(cli):
    write(games_of("pig.py", "hold", 12), "turns")
    run = 'command = "fit"\nlog = "log.csv"\nplayer = ["random", "hold"]\n'
    Path("study.toml").write_text(f'game = "pig.py"\nn = 600\n[[run]]\n{run}', encoding="utf-8")
    table = balance.batch("study.toml").table
    assert table[["label", "verdict"]].values.tolist() == [["hold", "likeliest"]]


def test_the_report_and_the_table(cli):
    write(games_of("pig.py", "hold", 12, players=3).assign(players=3), "players", "winner", "turns")
    line = f"fit pig.py log.csv --player hold --player random {FEW}"
    assert cli(f"{line} --report fit.pdf --csv fit.csv").status == 0
    first = pypdf.PdfReader("fit.pdf").pages[0].extract_text()
    assert "12 games with 3 players" in first
    assert "--strategy hold" in first
    assert pd.read_csv("fit.csv").plausible.tolist() == [True, False]
    before = Path("log.csv").read_bytes()
    assert cli(f"{line} --csv log.csv").status == 2
    assert Path("log.csv").read_bytes() == before
