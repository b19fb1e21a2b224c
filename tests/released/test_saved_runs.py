"""Runs that release 6875a45 saved open, resume and extend."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance import InputError
from balance.running.saved import superseded
from tests.running.support import ROOT, assert_same_rows, figures, snapshot

SHORT = {"settings": {"target": 30}}
CUT_SHORT = {"settings": {"max_rounds": 14}}


def holding(at):
    def roll_again(view):
        return view.state.at_stake < at

    return roll_again


def tune(games=2000, **options):
    return balance.tune("pig.py", "target=10..40", "turns=..5", games=games, **options)


RUNS = {
    "zombies": lambda **more: balance.compare("zombies", "deck.zombie=20", **more),
    "dungeon": lambda **more: balance.simulate("dungeon", strategy="greedy:mistakes=0.05", **more),
    "timeouts": lambda **more: balance.compare("zombies", "deck.zombie=20", **CUT_SHORT, **more),
    "file": lambda **more: balance.simulate("pig.py", strategy="holding.py", **SHORT, **more),
    "object": lambda **more: balance.simulate("pig.py", strategy=holding(9), **SHORT, **more),
}
SAVED_GAMES = 60


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/data/saved/resumable", tmp_path / "copy"))
    return Path("runs")


def saved_figures_hold(saved, now):
    """The game may have gained an ending since, and a strategy a version."""
    for key in "games", "wins", "losses", "timeouts", "mean_turns", "lengths", "level_reach":
        assert saved[key] == now[key]
    for name, value in saved["measures"].items():
        assert isinstance(value, dict) or value == now["measures"][name]


@pytest.mark.parametrize("games", [20, SAVED_GAMES, 5200])
def test_a_run_whose_game_has_gained_a_measure_opens_and_is_saved_afresh(runs, games):
    call, out = RUNS["dungeon"], runs / "dungeon"
    rows = pd.read_parquet(out)
    saved_figures_hold(figures(balance.load(out)), figures(call(games=SAVED_GAMES)))
    assert figures(call(games=games, out=out)) == figures(call(games=games))
    assert figures(balance.load(out)) == figures(call(games=max(games, SAVED_GAMES)))
    kept = pd.read_parquet(out)
    assert_same_rows(kept[kept.game < SAVED_GAMES], rows)


def test_such_a_run_is_left_alone_if_its_games_now_end_otherwise(runs, monkeypatch):
    whole_parts = superseded.whole_parts

    def of_another_seed(*where):
        return [replace(p, span=replace(p.span, seed=1)) for p in whole_parts(*where)]

    monkeypatch.setattr(superseded, "whole_parts", of_another_seed)
    before = snapshot(runs / "dungeon" / "games")
    with pytest.raises(InputError, match="now go otherwise"):
        RUNS["dungeon"](games=5200, out=runs / "dungeon")
    assert snapshot(runs / "dungeon" / "games") == before
    assert balance.load(runs / "dungeon").games == SAVED_GAMES


@pytest.mark.parametrize("name", sorted(RUNS.keys() - {"dungeon"}))
def test_a_run_opens_resumes_and_extends(runs, name):
    call, out = RUNS[name], runs / name
    expected, rows = figures(call(games=SAVED_GAMES)), pd.read_parquet(out)
    assert figures(balance.load(out)) == expected
    assert figures(call(games=SAVED_GAMES, out=out)) == expected

    longer = figures(call(games=5200))
    assert figures(call(games=5200, out=out)) == longer == figures(balance.load(out))
    extended = pd.read_parquet(out)
    assert_same_rows(extended[extended.game < SAVED_GAMES], rows)
    assert figures(call(games=5300, out=out)) == figures(call(games=5300))


def test_the_lengths_of_a_run_leave_out_its_timeouts(runs):
    rows = pd.read_parquet(runs / "timeouts")
    finished = rows[rows.outcome != "timeout"].groupby("scenario")
    assert 0 < finished.size().max() < SAVED_GAMES
    for name in "turns", "rounds":
        found = [each.lengths["mean"][name] for each in balance.load(runs / "timeouts").variants]
        assert found == pytest.approx(finished[name].mean().tolist())


def test_a_stopped_run_goes_on_from_its_saved_chunk(runs):
    out = runs / "stopped"
    assert any("unfinished" in warning for warning in balance.load(out).warnings)
    before = snapshot(out / "games")
    resumed = RUNS["file"](games=12_000, out=out)
    assert figures(resumed) == figures(RUNS["file"](games=12_000)) == figures(balance.load(out))
    assert before.items() < snapshot(out / "games").items()


@pytest.mark.parametrize("name", ["tuned", "searching"])
def test_a_tune_goes_on_from_its_saved_rounds(runs, name):
    out = runs / name
    before = snapshot(out / "_steps")
    assert figures(tune(out=out, save="tuned.toml")) == figures(tune())
    assert before.items() <= snapshot(out / "_steps").items()
    assert figures(tune(out=out)) == figures(balance.load(out)) == figures(tune())


def edit(file, old, new):
    text = Path(file).read_text(encoding="utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("file", ("limit.txt", "17", "18"), "now go otherwise"),
        ("file", ("holding.py", "< LIMIT", "<= LIMIT"), "other source code"),
        # No saved game comes near this, so only the text can show the edit.
        ("file", ("pig.py", "if die == 1:", "if die == 1 or game.turns > 900:"), "other source"),
        ("tuned", ("pig.py", "die == 1", "die == 2"), "other source code"),
        ("searching", ("pig.py", "die == 1", "die == 2"), "now go otherwise"),
    ],
)
def test_other_code_is_refused_and_nothing_changes(runs, name, change, message):
    edit(*change)
    before = snapshot(runs)
    with pytest.raises(InputError, match=message):
        RUNS.get(name, tune)(games=2000, out=runs / name)
    after = snapshot(runs)
    assert {path: each for path, each in after.items() if path.name != ".lock"} == before


def test_another_function_of_the_same_name_is_refused(runs):
    with pytest.raises(InputError, match="now go otherwise"):
        balance.simulate("pig.py", strategy=holding(8), games=100, out=runs / "object", **SHORT)


def test_a_report_never_replaces_a_file_that_the_runs_command_names(runs):
    Path("table.csv").symlink_to("holding.py")
    with pytest.raises(InputError, match="this run's inputs"):
        balance.load(runs / "file").to_csv("table.csv")
