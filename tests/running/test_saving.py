"""Saving, extending, mending and refusing, within one process."""

import itertools
import json
import shutil
from pathlib import Path

import filelock
import pandas as pd
import pytest

import balance
from balance import InputError, RunError
from balance.engine import ENGINE_VERSION
from balance.running import engines, saving
from balance.running.saved import stored_job
from balance.running.saved.folder import Folder
from tests.running.support import BOLD, PIG, assert_same_rows, chunk_files, figures, snapshot, start

SHORT = {"settings": {"target": 15}}


def simulate(games, **options):
    return balance.simulate(PIG, games=games, **SHORT | options)


def sweep(games, **options):
    """Thirteen scenarios: two files for each range of games."""
    return balance.sweep(
        PIG, {"players": [2, 3], "sides": range(3, 9)}, games=games, **SHORT | options
    )


def test_saving_changes_no_figure_and_pandas_reads_the_folder(out):
    saved, plain = simulate(12_000, out=out), simulate(12_000)
    assert figures(saved) == figures(plain)
    pd.testing.assert_frame_equal(saved.table, plain.table)
    assert_same_rows(pd.read_parquet(out), plain.table)


def test_pandas_sees_every_column_of_every_scenario(out):
    result = sweep(300, out=out)
    rows, plain = pd.read_parquet(out), sweep(300)
    assert len(rows) == 13 * 300 and len(chunk_files(out)) == 2
    for at in (0, 7, 12):
        own = rows[rows.scenario == at].drop(columns="scenario").dropna(axis=1, how="all")
        assert_same_rows(own, plain.variants[at].table)
        pd.testing.assert_frame_equal(result.variants[at].table, plain.variants[at].table)
    assert rows["busts.3"].notna().sum() == 6 * 300


def test_the_manifest_says_what_was_played(out):
    simulate(10, seed=7, strategy="hold:at=25", out=out)
    manifest = json.loads((out / "_manifest.json").read_text(encoding="utf-8"))
    assert (manifest["format_version"], manifest["balance_version"]) == (1, balance.__version__)
    assert (manifest["seed"], manifest["games_played"], manifest["game"]["rules_version"]) == (
        7,
        10,
        1,
    )
    assert manifest["settings"] == {"seconds_per_turn": 10, "players": 2, "target": 15, "sides": 6}
    assert manifest["strategies"][0]["parameters"] == {"mistakes": 0, "at": 25}
    assert manifest["game"]["sources"] == {"pig.py": Path(PIG).read_text(encoding="utf-8")}


def test_the_same_command_plays_and_changes_nothing(out, played):
    first, before = simulate(12_000, out=out), snapshot(out)
    played.clear()
    assert simulate(12_000, out=out).to_dict() == first.to_dict()
    assert (played, snapshot(out)) == ([], before)


def test_more_games_extend_a_run_from_its_part_chunk(out, played):
    simulate(7000, out=out)
    played.clear()
    longer = simulate(16_000, out=out)
    assert sorted(played) == [(5000, 5000), (10_000, 5000), (15_000, 1000)]
    assert figures(longer) == figures(simulate(16_000)) == figures(balance.load(out))
    assert pd.read_parquet(out).game.tolist() == list(range(16_000))


@pytest.mark.parametrize("games", [10, 5000, 7000, 11_000])
def test_fewer_games_give_their_own_result_and_lose_nothing(out, games):
    simulate(12_000, out=out)
    before, fewer, plain = snapshot(out), simulate(games, out=out), simulate(games)
    assert figures(fewer) == figures(plain)
    pd.testing.assert_frame_equal(fewer.table, plain.table)
    assert snapshot(out) == before


@pytest.mark.parametrize("saved", [0, 7000, 100_000])
def test_precision_stops_at_the_same_game_whatever_was_saved(out, saved):
    if saved:
        simulate(saved, out=out)
    result = simulate(None, precision=0.006, out=out, threads=4)
    assert figures(result) == figures(simulate(None, precision=0.006, threads=1))
    assert len(pd.read_parquet(out)) == balance.load(out).games == max(saved, result.games)


def flip_a_bit(path, share):
    content = bytearray(path.read_bytes())
    content[int(len(content) * share)] ^= 1
    path.write_bytes(content)


DAMAGE = {
    "a bit of the rows": lambda path: flip_a_bit(path, 0.3),
    "a bit of the tallies": lambda path: flip_a_bit(path, 0.97),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": Path.unlink,
    "another chunk": lambda path: shutil.copy(chunk_files(path.parents[1])[0], path),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_chunk_is_played_again(out, played, damage):
    first = simulate(15_000, out=out)
    rows = pd.read_parquet(out)
    DAMAGE[damage](chunk_files(out)[1])
    loaded = balance.load(out)
    assert figures(loaded) == figures(first)
    with pytest.raises(RunError, match=r"5000-0000\.parquet is missing or damaged"):
        loaded.table  # noqa: B018
    played.clear()
    assert figures(simulate(15_000, out=out)) == figures(first)
    assert played == [(5000, 5000)]
    pd.testing.assert_frame_equal(pd.read_parquet(out), rows)


def test_a_chunk_of_another_run_is_not_believed(out, tmp_path):
    first = simulate(10_000, out=out)
    simulate(10_000, seed=1, out=tmp_path / "other")
    shutil.copy(chunk_files(tmp_path / "other")[1], out / "games")
    shutil.copy(tmp_path / "other" / "_totals.tallies", out)
    assert balance.load(out).games == 5000
    assert figures(simulate(10_000, out=out)) == figures(first) == figures(balance.load(out))


def test_a_damaged_file_is_paired_with_a_baseline_saved_elsewhere(out, played):
    first = sweep(300, out=out)
    chunk_files(out)[1].unlink()
    played.clear()
    assert figures(sweep(300, out=out)) == figures(first)
    assert len(played) == 1 + 3


@pytest.mark.parametrize("damage", ["a bit of the rows", "deleted"])
def test_lost_totals_are_added_up_again(out, damage):
    first = simulate(12_000, out=out)
    DAMAGE[damage](out / "_totals.tallies")
    assert balance.load(out).to_dict() == first.to_dict()


def test_a_stop_before_any_write_resumes_to_the_unbroken_result(tmp_path, monkeypatch):
    """Every moment, since a file appears whole or not at all. The run is an extension."""
    write, sizes = Folder.write, {"vary": {"sides": range(2, 12)}, "settings": {"target": 3}}
    expected = balance.sweep(PIG, games=5100, **sizes)
    balance.sweep(PIG, games=100, out=tmp_path / "start", **sizes)
    monkeypatch.setattr(saving, "_TOTALS_EVERY_SECONDS", 0)

    def stopping_at(stop):
        writes = itertools.count()

        def stopping(*arguments, **options):
            if next(writes) == stop:
                raise KeyboardInterrupt
            write(*arguments, **options)

        return stopping

    for stop in itertools.count():
        out = shutil.copytree(tmp_path / "start", tmp_path / str(stop))
        monkeypatch.setattr(Folder, "write", stopping_at(stop))
        try:
            balance.sweep(PIG, games=5100, out=out, **sizes)
            break
        except KeyboardInterrupt:
            monkeypatch.setattr(Folder, "write", write)
        assert figures(balance.sweep(PIG, games=5100, out=out, **sizes)) == figures(expected)
        assert figures(balance.load(out)) == figures(expected)
        assert len(pd.read_parquet(out)) == 11 * 5100
    assert stop >= 7  # the manifest twice, four chunks and the totals


@pytest.fixture
def refused(out, monkeypatch):
    """Asserts that a call is refused before anything is compiled, leaving the folder as it was."""

    def check(message, call):
        before = snapshot(out)
        with monkeypatch.context() as patch, pytest.raises(InputError, match=message):
            patch.setattr(engines, "Engine", None)
            call()
        assert snapshot(out) == before

    return check


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": 1}, "has the seed 0, not 1"),
        ({"settings": {"target": 16}}, "has other settings"),
        ({"strategy": "hold:at=21"}, "other strategies, or with other parameters"),
        ({"strategy": "random"}, "other strategies"),
    ],
)
def test_another_run_is_refused(out, refused, options, message):
    simulate(10, out=out)
    refused(message, lambda: simulate(10, out=out, **options))


def test_another_command_is_refused(out, refused):
    simulate(10, out=out)
    refused("made by simulate, not sweep", lambda: sweep(10, out=out))
    refused("another command", lambda: balance.tune(PIG, "target", "turns=9", out=out))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("die == 1", "die == 2", "other source code"),
        ('name="pig",', 'name="pig", version=2,', "version 1 of the rules, not 2"),
    ],
)
def test_an_edited_game_is_refused(out, tmp_path, refused, old, new, message):
    game = Path(shutil.copy(PIG, tmp_path))
    balance.simulate(game, games=3, out=out, no_compile=True)
    game.write_text(game.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    refused(message, lambda: balance.simulate(game, games=5, out=out, no_compile=True))


def test_another_version_of_the_engine_is_refused(out, refused, monkeypatch):
    simulate(10, out=out)
    monkeypatch.setattr(stored_job, "ENGINE_VERSION", ENGINE_VERSION + 1)
    refused("of balance's engine", lambda: simulate(20, out=out))


@pytest.mark.slow
def test_an_edit_to_the_package_that_changes_no_game_refuses_no_run(out, tmp_path):
    """Its source, a function that the game calls and the size of its records all differ."""
    simulate(10, out=out)
    copy = shutil.copytree(Path(balance.__file__).parent, tmp_path / "balance")
    match = copy / "core" / "match.py"
    text = match.read_text(encoding="utf-8")
    edited = text.replace("ours.turns += 1", "ours.turns = game.turns + 1")
    edited = edited.replace("    cut_off: bool\n", "    spare: int\n    cut_off: bool\n")
    assert edited.count("game.turns + 1") == edited.count("spare: int") == 1
    match.write_text(edited, encoding="utf-8")
    line = ["simulate", PIG, "--set", "target=15", "-n", "20", "--out", out, "--json"]
    printed, errors = start(*line, cwd=tmp_path).communicate()
    assert printed, errors
    assert figures(json.loads(printed)) == figures(simulate(20))


def test_data_that_a_strategy_reads_may_not_change(out, tmp_path):
    mine, data = tmp_path / "mine.py", tmp_path / "at.txt"
    reading = f"AT = int(open({str(data)!r}).read())\n"
    mine.write_text(reading + BOLD.format(at="AT"), encoding="utf-8")
    data.write_text("9", encoding="utf-8")
    simulate(10, strategy=mine, out=out)
    data.write_text("8", encoding="utf-8")
    line = ["simulate", PIG, "--set", "target=15", "--strategy", mine, "-n", "20", "--out", out]
    assert "read other values" in start(*line).communicate()[1]


def test_a_strategy_file_may_move_but_not_change(out, tmp_path, refused):
    mine, moved = tmp_path / "mine.py", tmp_path / "old" / "mine.py"
    mine.write_text(BOLD.format(at=9), encoding="utf-8")
    simulate(10, strategy=mine, out=out, no_compile=True)
    moved.parent.mkdir()
    mine.rename(moved)
    mine.write_text(BOLD.format(at=5), encoding="utf-8")
    refused("other source code", lambda: simulate(20, strategy=mine, out=out))
    assert figures(simulate(20, strategy=moved, out=out)) == figures(simulate(20, strategy=moved))


def test_another_function_of_the_same_name_is_refused(out, refused):
    def holding(at):
        def roll_again(view):
            return view.state.at_stake < at

        return roll_again

    simulate(10, strategy=holding(9), out=out, no_compile=True)
    assert simulate(20, strategy=holding(9), out=out, no_compile=True).games == 20
    refused("other source code", lambda: simulate(30, strategy=holding(8), out=out))
    assert (balance.load(out).strategy, balance.load(out).games) == ("roll_again", 20)


def test_another_game_object_of_the_same_name_is_refused(out, refused):
    def game(outcome):
        return balance.Game(name="fixed", play=lambda game: outcome, state=balance.Record)

    balance.simulate(game(balance.WIN), games=4, out=out, no_compile=True)
    assert balance.simulate(game(balance.WIN), games=6, out=out, no_compile=True).wins == 6
    refused("other source code", lambda: balance.simulate(game(balance.LOSS), games=9, out=out))
    assert balance.load(out).wins == 6


@pytest.mark.parametrize("name", ["notes.txt", "_manifest.json", ".git"])
def test_other_files_are_refused(out, refused, name):
    out.mkdir()
    (out / name).write_text("{}", encoding="utf-8")
    refused("new or empty folder", lambda: simulate(10, out=out))
    refused("is not a folder", lambda: simulate(10, out=out / name))


def test_an_edited_manifest_is_refused(out, refused):
    simulate(10, out=out)
    manifest = out / "_manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b'"target": 15', b'"target": 16'))
    refused("damaged, was edited", lambda: simulate(10, out=out))
    refused("damaged, was edited", lambda: balance.load(out))


def test_a_locked_folder_is_refused(out, refused):
    simulate(10, out=out)
    with filelock.FileLock(out / ".lock"):
        refused("being written by another process", lambda: simulate(20, out=out))
    assert simulate(20, out=out).games == 20


def test_a_run_that_fails_at_once_leaves_nothing(out, tmp_path):
    mine = tmp_path / "mine.py"
    mine.write_text("def roll_again(view):\n    return 7\n", encoding="utf-8")
    with pytest.raises(RunError, match="illegal choice 7"):
        simulate(10, strategy=mine, out=out / "deeper", no_compile=True)
    assert not out.exists()


@pytest.mark.slow
def test_a_tune_resumes_from_its_steps(out, played, refused):
    def tune(target="turns=5", **options):
        return balance.tune(PIG, "target=10..40", target, games=2000, **options)

    expected, every = figures(tune()), len(played)
    assert figures(tune(out=out)) == expected == figures(balance.load(out))
    played.clear()
    assert (figures(tune(out=out)), played) == (expected, [])
    sorted((out / "_steps").iterdir())[-1].write_bytes(b"damaged")
    assert figures(tune(out=out)) == expected
    assert 0 < len(played) < every
    refused("other options", lambda: tune("turns=6", out=out))
    refused("another command", lambda: simulate(10, out=out))
