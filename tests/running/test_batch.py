"""Batch files."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pypdf
import pytest

import balance
from balance import InputError
from balance.cli.main import run
from balance.experiments.batch.study import PLANS, read_study
from balance.running.saved.folder import Folder
from tests.running.support import BOLD, PIG, ROOT, figures, snapshot

STUDY = """
game = "pig.py"
games = 600
set.target = 30

[[run]]
name = "as it is"

[[run]]
name = "changes"
command = "compare"
variant = ["short.toml", {strategy.at = 9}]
set = ["players=3"]

[[run]]
command = "tune"
vary = "target=10..40"
target = {turns = "..5"}
save = "tuned.toml"
"""
TOP = 'game = "pig.py"\ngames = 50\n'


@pytest.fixture
def study(tmp_path):
    """Writes a batch file, in a folder other than the working one."""
    shutil.copy(PIG, tmp_path)
    (tmp_path / "short.toml").write_text("target = 10", encoding="utf-8")

    def write(text):
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        return tmp_path / "study.toml"

    return write


def test_a_name_may_have_its_accents_stored_apart(study, out):
    result = balance.batch(study(TOP + '[[run]]\nname = "Zoe\u0308"'), out=out)
    assert list(result.runs) == ["Zo\u00eb"]


def test_each_run_is_what_its_command_gives(study, out, tmp_path):
    here = Path.cwd()
    result = balance.batch(study(STUDY), out=out)
    alone = balance.simulate(PIG, games=600, settings={"target": 30})
    variants, three = [{"target": 10}, {"strategy.at": 9}], {"target": 30, "players": 3}
    compared = balance.compare(PIG, variants, games=600, settings=three)
    assert list(result.runs) == ["as it is", "changes", "3-tune"] and result.reached
    assert figures(result.runs["as it is"]) == figures(alone)
    assert result.table.run.tolist() == ["as it is", *["changes"] * 3, *["3-tune"] * 2]
    assert result.table.win_rate[:4].tolist() == [alone.win_rate, *compared.table.win_rate]
    assert result.table.difference[1:4].tolist() == compared.table.difference.tolist()
    assert result.table.verdict.iloc[-1] == "targets met"
    assert (tmp_path / "tuned.toml").exists() and Path.cwd() == here
    assert balance.load(out).to_dict() == result.to_dict()
    assert balance.load(out / "changes").to_dict() == result.runs["changes"].to_dict()


def test_a_stopped_batch_resumes(study, out, tmp_path, monkeypatch, played):
    file, write = study(STUDY), Folder.write
    expected = figures(balance.batch(file, out=tmp_path / "unbroken"))
    (tmp_path / "tuned.toml").unlink()

    def stopping(folder, name, content, **options):
        if folder.path.name == "3-tune" and "002" in name:
            raise KeyboardInterrupt
        write(folder, name, content, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Folder, "write", stopping)
        balance.batch(file, out=out)
    stopped = balance.load(out)
    assert list(stopped.runs) == ["as it is", "changes"] and not stopped.reached
    assert "search that has not ended" in stopped.warnings[-1]
    assert figures(balance.batch(file, out=out)) == expected
    played.clear()
    assert (figures(balance.batch(file, out=out)), played) == (expected, [])


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("set.targte = 3", "run 'last'.*Did you mean 'target'"),
        ("gmaes = 3", "Did you mean 'games'"),
        ('command = "simulat"', "Did you mean 'simulate'"),
        ('vary = "target=1..3"', 'Did you mean command = "sweep"'),
        ('rules = "missing.toml"', "missing.toml"),
        ('strategy = "broken.py"', "run 'last'.*broken.py"),
        ('out = "elsewhere"', "leave out `out`"),
        ('no-compile = "no"', "true or false"),
        ("n = 5\ngames = 6", "given twice"),
        ('csv = "first.csv"', "'first' writes first.csv too"),
        ('[[run]]\nname = "LAST"', "same name"),
        ('[[run]]\nname = "../up"', "also its folder's"),
        ("seed = soon", "line 8: not valid TOML"),
    ],
)
def test_every_run_is_checked_before_any_is_played(study, out, tmp_path, played, last, message):
    (tmp_path / "broken.py").write_text(BOLD.format(at="view.state.nothing"), encoding="utf-8")
    text = f'{TOP}[[run]]\nname = "first"\ncsv = "first.csv"\n[[run]]\nname = "last"\n{last}'
    with pytest.raises(InputError, match=f"(?s)study.toml.*{message}"):
        balance.batch(study(text), out=out)
    assert played == [] and not out.exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOP, "lists no runs"),
        ("[[run]]", "say which game"),
        (f'{TOP}report = "x.pdf"\n[[run]]', "cannot share one report"),
        (f"{TOP}[defaults]\ngames = 3\n[[run]]", "both at the top and under"),
        (f"{TOP}[[rnu]]", "Did you mean 'run'"),
    ],
)
def test_a_bad_top_is_refused(study, text, message):
    with pytest.raises(InputError, match=message):
        balance.batch(study(text))


def test_other_spellings(study, tmp_path):
    text = """
    [defaults]
    game = "pig.py"
    n = "0.1k"
    across = "players=2,3"
    settings = "target=20 sides=4"
    [runs.plain]
    No-Compile = true
    games = 4
    [runs.rungs]
    command = "Ladder"
    """
    runs = balance.batch(study(text)).runs
    assert runs["plain"].wins == balance.simulate(PIG, games=4, settings="target=20 sides=4").wins
    assert (
        runs["rungs"].table[["players", "games"]].values.tolist() == [[2, 100]] * 2 + [[3, 100]] * 2
    )
    assert (tmp_path / "study-runs" / "plain").is_dir()


def test_runs_may_be_added_and_extended_but_not_changed(study, out, played):
    balance.batch(study(f'{TOP}[[run]]\nname = "a"'), out=out)
    before = snapshot(out)
    played.clear()
    with pytest.raises(InputError, match=r"run 'a'.*seed 0, not 1. Give the run a new name"):
        balance.batch(study(f'{TOP}[[run]]\nname = "b"\n[[run]]\nname = "a"\nseed = 1'), out=out)
    with pytest.raises(InputError, match="holds another batch"):
        balance.batch(study(f'{TOP}[[run]]\nname = "b"'), out=out)
    with pytest.raises(InputError, match="holds a batch"):
        balance.simulate(PIG, out=out)
    assert (played, snapshot(out)) == ([], before)
    more = balance.batch(study(f'{TOP}[[run]]\nname = "b"\n[[run]]\nname = "a"\nn = 70'), out=out)
    assert more.table.games.tolist() == [50, 70]


def test_a_failing_game_does_not_stop_the_other_runs(study, out, tmp_path, capsys):
    (tmp_path / "mine.py").write_text("def roll_again(view):\n    return 7\n", encoding="utf-8")
    file = study(f'{TOP}no_compile = true\n[[run]]\nstrategy = "mine.py"\n[[run]]\nn = 3')
    assert run(["batch", str(file), "--out", str(out), "--json"]) == 1
    failed, finished = json.loads(capsys.readouterr().out)["runs"]
    assert "illegal choice 7" in failed["error"] and finished["games"] == 3


def test_the_command_exits_with_1_for_a_miss_and_writes_its_files(study, out, tmp_path, capsys):
    file = study(STUDY.replace('"..5"', '"500.."'))
    csv, pdf = tmp_path / "all.csv", tmp_path / "all.pdf"
    assert (
        run(["batch", str(file), "--out", str(out), "--csv", str(csv), "--report", str(pdf)]) == 1
    )
    assert "targets missed" in capsys.readouterr().out
    assert pd.read_csv(csv).verdict.iloc[-1] == "targets missed"
    text = "".join(page.extract_text() for page in pypdf.PdfReader(pdf).pages)
    assert all(text.count(name) >= 2 for name in ("as it is", "changes", "3-tune"))


def test_the_manuals_example_is_accepted(study, tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "batches.md").read_text(encoding="utf-8")
    runs = read_study(study(manual.split("```toml")[1].split("```")[0])).runs
    monkeypatch.chdir(tmp_path)
    requests = [PLANS[each.command](**each.options).request for each in runs]
    assert [each.games for each in requests] == [1_000_000] * 3 + [100_000]
    assert {each.baseline.settings.players for each in requests} == {3}
