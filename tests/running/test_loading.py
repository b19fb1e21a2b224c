"""Opening saved runs: today's, and those of the first release."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance import InputError, games
from balance.cli.main import run
from balance.running.saved.folder import Folder
from tests.running.support import PIG, ROOT, assert_same_rows, chunk_files, figures

FIRST_RELEASE = ROOT / "tests" / "data" / "saved" / "format-1"
EXPERIMENTS = {
    "simulate": {"strategy": "hold:at=25,random"},
    "compare": {"variants": ["target=30", "strategy.at=9"], "across": {"players": [2, 3]}},
    "sweep": {"vary": {"seconds_per_turn": [5, 7.5]}},
    "impact": {},
    "ladder": {},
    "tune": {"vary": "target=10..40", "target": "turns=..5"},
}


@pytest.mark.parametrize("command", EXPERIMENTS)
def test_a_loaded_run_is_the_run(out, played, command):
    result = getattr(balance, command)(PIG, games=700, out=out, **EXPERIMENTS[command])
    played.clear()
    loaded = balance.load(out)
    assert (type(loaded), loaded.to_dict()) == (type(result), result.to_dict())
    assert repr(loaded) == repr(result)
    pd.testing.assert_frame_equal(loaded.table, result.table)
    assert played == []


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("zombies", {"players": 2, "monster_strategy": "hunter:mistakes=0.1"}),
        ("dungeon", {"last_level": 2}),
    ],
)
def test_a_published_game_gives_the_same_report_without_its_code(
    out, tmp_path, monkeypatch, game, settings
):
    result = balance.simulate(game, games=30, settings=settings, out=out)
    result.report(tmp_path / "played.pdf")
    monkeypatch.setattr(games, "built_in", None)
    loaded = balance.load(out)
    loaded.report(tmp_path / "loaded.pdf")
    assert loaded.to_dict() == result.to_dict()
    assert (tmp_path / "loaded.pdf").read_bytes() == (tmp_path / "played.pdf").read_bytes()
    assert_same_rows(loaded.table, pd.read_parquet(out))


def test_a_users_game_opens_without_running_its_file(out, tmp_path):
    game, trace = tmp_path / "mine.py", tmp_path / "trace"
    source = Path(PIG).read_text(encoding="utf-8")
    game.write_text(f"{source}\nopen({str(trace)!r}, 'w').close()\n", encoding="utf-8")
    result = balance.simulate(game, games=5, out=out, no_compile=True)
    game.unlink()
    trace.unlink()
    loaded = balance.load(out.rename(tmp_path / "moved"))
    assert (loaded.to_dict(), len(loaded.table)) == (result.to_dict(), 5)
    assert not trace.exists()


def test_an_unfinished_run_opens_with_a_warning(out, monkeypatch):
    write = Folder.write

    def stopping(folder, name, content, **options):
        if "10000" in name:
            raise KeyboardInterrupt
        write(folder, name, content, **options)

    monkeypatch.setattr(Folder, "write", stopping)
    with pytest.raises(KeyboardInterrupt):
        balance.simulate(PIG, games=30_000, precision=0.001, out=out)
    loaded, expected = balance.load(out), balance.simulate(PIG, games=10_000)
    [warning] = set(loaded.warnings) - set(expected.warnings)
    assert "unfinished: these figures come from 10,000 of its 30,000 games" in warning
    assert figures(loaded)["measures"] == figures(expected)["measures"]
    assert len(loaded.table) == 10_000


def test_opening_reads_no_whole_chunk(out):
    result = balance.simulate(PIG, games=20_000, out=out)
    for file in chunk_files(out):
        file.unlink()
    assert balance.load(out).to_dict() == result.to_dict()


def test_what_is_not_a_run_is_refused(out):
    with pytest.raises(InputError, match="does not exist"):
        balance.load(out)
    out.mkdir()
    with pytest.raises(InputError, match="is empty"):
        balance.load(out)
    later = {"format": "tabletop-balance run", "format_version": 2}
    (out / "_manifest.json").write_text(json.dumps(later), encoding="utf-8")
    with pytest.raises(InputError, match="later release"):
        balance.load(out)


def test_the_report_command(out, tmp_path, capsys):
    result = balance.simulate(PIG, games=50, out=out, csv=tmp_path / "played.csv")
    assert run(["report", str(out), "--json", "--csv", str(tmp_path / "loaded.csv")]) == 0
    assert json.loads(capsys.readouterr().out) == result.to_dict()
    assert (tmp_path / "loaded.csv").read_bytes() == (tmp_path / "played.csv").read_bytes()
    assert run(["report", str(tmp_path)]) == 2


def assert_holds(found, recorded):
    """Later releases may add keys, put findings in other words, and correct an interval."""
    if isinstance(recorded, dict):
        for key in recorded.keys() - {
            "findings",
            "warnings",
            "measures_ci",
            "differences_ci",
            "got_ci",
        }:
            assert_holds(found[key], recorded[key])
    elif isinstance(recorded, list):
        for pair in zip(found, recorded, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(recorded) if isinstance(recorded, float) else recorded)


def test_the_first_releases_runs_open_for_ever(tmp_path):
    folder = shutil.copytree(FIRST_RELEASE / "runs", tmp_path / "runs")
    batch = balance.load(folder)
    assert_holds(batch.to_dict(), json.loads((FIRST_RELEASE / "printed.json").read_bytes()))
    assert batch.figures()
    for name in ("zombies", "dungeon", "pig"):
        result, rows = batch.runs[name], pd.read_parquet(folder / name)
        assert (result.wins, result.games) == ((rows.outcome == "win").sum(), len(rows))
        assert result.mean_turns == pytest.approx(rows.turns.mean())
        assert_same_rows(result.table, rows)
