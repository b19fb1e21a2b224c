"""Nothing that a designer brought is lost, and a cache removes only what it wrote."""

import datetime
import json
import os
import shutil
import time
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import balance
from balance import InputError, files
from balance.engine.playing import Engine
from balance.files import Cache
from tests.running.support import snapshot

FEW = "-n 50"
TUNE = "tune salvage.py --vary deck.eel=5..7 --target win_rate=1%..99% -n 200"


@pytest.fixture
def refused(cli, monkeypatch):
    """Asserts that a command is refused with no game played and no file changed."""

    def check(line, reason):
        before = snapshot(Path())
        with monkeypatch.context() as patch:
            patch.setattr(Engine, "play", None)
            ran = cli(line)
        assert (ran.status, ran.out) == (2, "")
        assert reason in ran.err
        assert snapshot(Path()) == before

    return check


@pytest.mark.parametrize(
    "line",
    [
        "simulate salvage.py --deck salvage.csv",
        "simulate salvage.py --add-cards salvage.csv",
        "compare salvage.py --variant salvage.csv",
        "sweep salvage.py --vary goal=9,10 --deck ./salvage.csv",
        "replay salvage.py --deck salvage.csv",
        "rules salvage.py --deck salvage.csv",
        f"{TUNE} --deck salvage.csv",
    ],
)
def test_results_never_replace_a_sheet_that_was_read(refused, line):
    refused(f"{line} --csv salvage.csv", "one of this run's inputs")


@pytest.mark.parametrize("name", ["link.csv", "twin.csv", "here/salvage.csv", "new/../salvage.csv"])
def test_an_input_is_known_by_any_path_or_link(refused, name):
    Path("link.csv").symlink_to("salvage.csv")
    Path("twin.csv").hardlink_to("salvage.csv")
    Path("here").symlink_to(Path.cwd())
    refused(f"compare salvage.py --variant salvage.csv --csv {name}", "this run's inputs")
    if "new" not in name:
        refused(f"compare salvage.py --variant {name} --csv salvage.csv", "this run's inputs")


def test_a_tab_of_a_workbook_protects_the_workbook(cli, refused):
    cli("rules salvage.py --save deck.xlsx")
    refused("compare salvage.py --variant deck.xlsx#Deck --csv deck.xlsx", "would be lost")


def test_a_report_never_replaces_an_input(refused):
    Path("figures").mkdir()
    for link in ("figures/outcome.png", "report.pdf"):
        Path(link).symlink_to(Path("salvage.py").absolute())
    refused("simulate salvage.py --report report.pdf", "this run's inputs")
    refused("simulate salvage.py --report figures", "this run's inputs")


def test_a_file_that_a_users_own_code_reads_is_an_input(cli, refused):
    Path("at.csv").write_text("9", encoding="utf-8")
    source = "AT = int(open('at.csv').read())\ndef roll_again(view):\n    return AT > 5\n"
    Path("mine.py").write_text(source, encoding="utf-8")
    for _ in range(2):  # the second time, the file is not run again
        refused("simulate pig.py --strategy mine.py --csv at.csv", "this run's inputs")


def test_a_file_read_while_a_strategy_is_prepared_is_an_input(cli):
    class Tables(balance.Record):
        at: int

    def make_tables(settings, rules, params):
        return Tables(at=int(Path("at.csv").read_text(encoding="utf-8")))

    Path("at.csv").write_text("9", encoding="utf-8")
    strategy = balance.Strategy(
        "mine", tables=Tables, make_tables=make_tables, roll_again=lambda view: 0
    )
    with pytest.raises(InputError, match="this run's inputs"):
        balance.simulate("pig.py", strategy=strategy, no_compile=True, games=10**9, csv="at.csv")
    assert Path("at.csv").read_text(encoding="utf-8") == "9"


def test_a_result_remembers_its_inputs(cli):
    before = Path("salvage.csv").read_bytes()
    result = balance.compare("salvage.py", "salvage.csv", games=50)
    for each in (result, result.variants[1]):
        with pytest.raises(InputError, match="this run's inputs"):
            each.to_csv("salvage.csv")
    assert Path("salvage.csv").read_bytes() == before
    balance.simulate("pig.py", games=50).to_csv("salvage.csv")  # another command never read it


STUDY = """game = "salvage.py"
games = 50
[[run]]
name = "first"
{first}
[[run]]
name = "second"
deck = "salvage.csv"
{second}
"""


@pytest.mark.parametrize(
    ("first", "second", "flags", "reason"),
    [
        ("", "", "--csv salvage.csv", "this run's inputs"),
        ('csv = "salvage.csv"', "", "", "this run's inputs"),
        ('csv = "a.csv"', 'csv = "./a.csv"', "", "the run 'first' writes ./a.csv too"),
        ('csv = "a.csv"', "", "--csv a.csv", "the batch writes a.csv too"),
        ("", "", "--csv study-runs/_manifest.json", "part of the saved run"),
        ('csv = "study-runs/second/_manifest.json"', "", "", "part of the saved run"),
        ("", "", "--csv study-runs/first", "a folder for the saved run"),
    ],
)
def test_a_batch_is_one_command(cli, first, second, flags, reason):
    Path("study.toml").write_text(STUDY.format(first=first, second=second), encoding="utf-8")
    before = snapshot(Path())
    ran = cli(f"batch study.toml {flags}")
    assert (ran.status, snapshot(Path())) == (2, before)
    assert reason in ran.err


@pytest.mark.parametrize(
    "output",
    [
        "--csv run/_manifest.json",
        "--csv run/_totals.tallies",
        "--csv run/games/000000000000-0000.parquet",
        "--csv run/games/mine.csv",
        "--report run/games",
    ],
)
def test_a_saved_run_is_never_written_over(cli, refused, output):
    refused(f"simulate pig.py {FEW} --out run {output}", "part of the saved run")
    assert cli(f"simulate pig.py {FEW} --out run").status == 0
    for line in (f"simulate pig.py {FEW} --out run", "report run", "simulate salvage.py"):
        refused(f"{line} {output}", "part of the saved run")


def test_a_run_of_a_batch_may_be_called_games(cli):
    study = 'game = "pig.py"\nn = 50\n[run.games]\ncsv = "study-runs/games/mine.csv"\n'
    Path("study.toml").write_text(study, encoding="utf-8")
    assert [cli("batch study.toml").status for _ in range(2)] == [0, 0]


def test_a_commands_own_earlier_output_is_replaced(cli):
    outputs = "--csv run/games.csv --report run/report.png --out run"
    for games in (50, 60):
        assert cli(f"simulate pig.py -n {games} {outputs}").status == 0
        assert cli(f"simulate pig.py -n {games} --csv games.xlsx").status == 0
    assert len(pd.read_csv("run/games.csv")) == len(pd.read_excel("games.xlsx")) == 60


def test_force_replaces_the_deck_or_the_rules_but_no_other_input(cli, refused):
    refused("rules salvage.py --deck salvage.csv --save salvage.csv", "--force")
    refused("rules salvage.py --add-cards salvage.csv --save salvage.csv --force", "inputs")
    refused("rules salvage.py --save a.csv --csv ./a.csv", "--csv and --save both name")
    cli("rules salvage.py --save mine.toml")
    for given, file in (("--deck", "salvage.csv"), ("--rules", "mine.toml")):
        line = f"rules salvage.py {given} {file}"
        assert cli(f"{line} --set deck.eel=11 --save {file} --force").status == 0
        assert cli(f"{line} --json").json["settings"]["deck"]["eel"] == 11


@pytest.mark.parametrize(
    ("line", "made"),
    [
        (f"simulate pig.py {FEW} --csv '~/x.csv'", "x.csv"),
        (f"simulate pig.py {FEW} --report '~/x.png'", "x.png"),
        (f"simulate pig.py {FEW} --out '~/x'", "x"),
        ("rules pig.py --save '~/x.toml'", "x.toml"),
        ("new '~/x'", "x.py"),
    ],
)
def test_a_tilde_is_the_home_folder(cli, monkeypatch, tmp_path, line, made):
    monkeypatch.setenv("BALANCE_CACHE", str(Cache("").folder))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    assert cli(line).status == 0
    assert (tmp_path / "home" / made).exists() and not Path("./~").exists()


def test_a_file_is_written_through_its_link_and_keeps_its_mode(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    files.write(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o640,
    )


def test_a_workbook_has_the_rows_of_the_csv(cli):
    for line in ("simulate salvage.py", "compare salvage.py --variant goal=9", "rules salvage.py"):
        for name in ("table.csv", "table.xlsx"):
            assert cli(f"{line} --csv {name}" + ("" if "rules" in line else " -n 300")).status == 0
        in_book, in_csv = pd.read_excel("table.xlsx"), pd.read_csv("table.csv")
        if "rules" in line:  # its values are of several types, which a CSV makes text
            in_book, in_csv = in_book[["key"]], in_csv[["key"]]
        pd.testing.assert_frame_equal(in_book, in_csv, check_dtype=False)


def test_text_in_a_workbook_stays_text(cli):
    balance.rules("salvage.py", settings={"cards.eel.name": "=1+1"}, csv="table.xlsx")
    cells = [
        cell for cell in openpyxl.load_workbook("table.xlsx").active["B"] if cell.value == "=1+1"
    ]
    assert [cell.data_type for cell in cells] == ["s"]


def test_a_workbook_of_results_that_the_designer_has_added_to_is_kept(cli, refused):
    cli(f"simulate pig.py {FEW} --csv games.xlsx")
    book = openpyxl.load_workbook("games.xlsx")
    book.active["M1"] = "=AVERAGE(D:D)"
    book.properties.modified = datetime.datetime(2020, 1, 1)  # old openpyxl leaves it as it was
    book.save("games.xlsx")
    refused(f"simulate pig.py {FEW} --csv games.xlsx", "would be lost")


@pytest.mark.parametrize("name", ["deck.xlsx", "deck.xlsm", "deck.ods", "deck"])
def test_a_table_never_replaces_a_workbook_that_was_not_read(cli, refused, name):
    cli("rules salvage.py --save deck.xlsx")
    Path("deck.xlsx").rename(name)
    refused(f"simulate pig.py {FEW} --csv {name}", "would be lost")


def test_a_saved_run_remembers_its_inputs(cli, refused):
    Path("at.csv").write_text("9", encoding="utf-8")
    source = Path("salvage.py").read_text(encoding="utf-8")
    Path("mine.py").write_text(f"{source}\nopen('at.csv').close()\n", encoding="utf-8")
    cli(f"compare mine.py --variant salvage.csv {FEW} --out runs/a")
    listed = json.loads(Path("runs/a/_manifest.json").read_bytes())["inputs"]
    assert listed == ["../../at.csv", "../../mine.py", "../../salvage.csv"]
    for name in ("salvage.csv", "at.csv"):
        refused(f"report runs/a --csv {name}", "this run's inputs")


def test_warnings_that_no_longer_hold_do_not_stay_among_the_figures(cli):
    warnings = Path("figures/warnings.png")
    cli("simulate salvage.py -n 9 --report figures")
    assert warnings.exists()
    cli("simulate salvage.py -n 5000 --report figures")
    assert not warnings.exists()
    warnings.write_bytes(b"the designer's art")
    cli("simulate salvage.py -n 5000 --report figures")
    assert warnings.read_bytes() == b"the designer's art"


@pytest.mark.parametrize("length", ["-n 1048576", "--precision 0.01"])
def test_more_games_than_a_workbook_has_rows_are_refused(refused, length):
    refused(f"simulate pig.py {length} --csv games.xlsx", "at most 1,048,575")


def entry(number):
    return f"{number:040x}"


def aged(path, days):
    then = time.time() - days * 86_400
    os.utime(path, (then, then))


@pytest.fixture
def cache_root(tmp_path, monkeypatch):
    monkeypatch.setenv("BALANCE_CACHE", str(tmp_path))


@pytest.mark.usefixtures("cache_root")
def test_a_cache_removes_only_what_it_wrote():
    cache = Cache("code", most_bytes=0, unused_seconds=1)
    cache.keep(entry(1), b"ours")
    others = ["game.py", "tmpab12cd34", entry(2), f"{entry(3)}.bin"]
    for name in others:
        (cache.folder / name).write_bytes(b"a designer's own work" * 9)
    shutil.copy(cache.folder / entry(1), cache.folder / "copy")
    (cache.folder / entry(4)).mkdir()
    for path in cache.folder.iterdir():
        aged(path, 90)
    cache.trim()
    assert {path.name for path in cache.folder.iterdir()} == {*others, "copy", entry(4)}


@pytest.mark.usefixtures("cache_root")
@pytest.mark.parametrize("limit", [{"most_bytes": 25_000}, {"unused_seconds": 2.5 * 86_400}])
def test_the_longest_unused_go_first(limit):
    cache = Cache("solved", **limit)
    for days in range(2, 7):
        cache.keep(entry(days), bytes(10_000))
        aged(cache.folder / entry(days), days)
    assert cache.fetch(entry(5)) == bytes(10_000)
    cache.trim()
    assert {path.name for path in cache.folder.iterdir()} == {entry(2), entry(5)}


@pytest.mark.usefixtures("cache_root")
def test_a_cache_leaves_no_drafts(monkeypatch):
    def interrupt(*given):
        raise KeyboardInterrupt

    cache = Cache("code")
    (cache.folder / entry(1) / "in the way").mkdir(parents=True)
    cache.keep(entry(1), b"cannot take a folder's place")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupt)
        cache.keep(entry(2), b"interrupted")
    of_the_killed, being_written = (cache.folder / f".balance-{n:032x}.tmp" for n in (1, 2))
    of_the_killed.touch()
    being_written.touch()
    aged(of_the_killed, 1)
    cache.trim()
    assert {path.name for path in cache.folder.iterdir()} == {entry(1), being_written.name}
