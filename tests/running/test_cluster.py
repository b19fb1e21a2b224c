"""Runs on a real cluster, and the clusters that are refused."""

import shutil
import socket
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest

import balance
from balance import InputError, RunError
from balance.running import cluster as cluster_module
from balance.running import connection
from tests.inputs.test_own_sheet import GAME as WITH_A_SHEET
from tests.running.support import BOLD, PIG, chunk_files, figures, wait_until

pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.slow]


def test_a_scheduler_without_workers_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "_FIRST_WORKER_SECONDS", 0.1)
    with pytest.raises(InputError, match="has no workers"):
        balance.simulate(PIG, scheduler=cluster.keep(0))


def test_a_worker_without_balance_is_refused(cluster, tmp_path):
    (tmp_path / "balance.py").write_text("raise ImportError('not here')", encoding="utf-8")
    cluster.keep(0)
    with pytest.raises(InputError, match=r"worker tcp://127.0.0.1:\d+ cannot load balance"):
        balance.simulate(PIG, scheduler=cluster.keep(1, first_on_path=tmp_path))
    cluster.keep(0)


def test_a_worker_with_other_sources_is_refused(cluster, tmp_path, out):
    copy = shutil.copytree(Path(balance.__file__).parent, tmp_path / "balance")
    with (copy / "core" / "chance.py").open("a", encoding="utf-8") as file:
        file.write("EDITED = True\n")
    cluster.keep(0)
    with pytest.raises(InputError, match=r"other sources than this machine \(balance/core\)"):
        balance.simulate(PIG, scheduler=cluster.keep(1, first_on_path=tmp_path), out=out)
    assert not out.exists()
    cluster.keep(0)


def test_users_files_travel_and_give_the_same_results(cluster, tmp_path, monkeypatch, played):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PIG, tmp_path)
    Path("limits.py").write_text("AT = 9\n", encoding="utf-8")
    Path("mine.py").write_text("import limits\n" + BOLD.format(at="limits.AT"), encoding="utf-8")
    options = {"vary": {"target": range(10, 22)}, "games": 5300, "strategy": "mine.py,hold:at=7"}
    there = balance.sweep("pig.py", scheduler=cluster.keep(2), **options)
    rows = there.variants[11].table
    # New code is held to plain Python here, in a few games. The run's chunks are of 5,000 and 300.
    assert [count for _, count in played if count >= 300] == []
    here = balance.sweep("pig.py", **options)
    assert figures(there) == figures(here)
    pd.testing.assert_frame_equal(rows, here.variants[11].table)


@pytest.mark.parametrize("arguments", ['"cards.csv", Card', '"cards.csv"'])
def test_a_games_own_sheet_travels(cluster, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    Path("dig.py").write_text(WITH_A_SHEET.format(arguments=arguments), encoding="utf-8")
    pack = cluster_module._sheets

    def pack_and_hide(job):
        Path("cards.csv").unlink()
        return pack(job)

    monkeypatch.setattr(cluster_module, "_sheets", pack_and_hide)
    for card, win_rate in ("Silt,6,0", 0), ("Coins,2,1", 1):
        Path("cards.csv").write_text(f"name,count,gold\n{card}\n", encoding="utf-8")
        assert balance.simulate("dig.py", games=50, scheduler=cluster.keep(2)).win_rate == win_rate


def test_a_published_game_gives_the_same_results(cluster):
    options = {"games": 200, "settings": {"players": 3, "monster_strategy": "hunter:mistakes=0.1"}}
    there = balance.compare("zombies", "deck.zombie=20", scheduler=cluster.keep(2), **options)
    assert figures(there) == figures(balance.compare("zombies", "deck.zombie=20", **options))


def test_precision_stops_at_the_same_game(cluster, out):
    there = balance.simulate(PIG, precision=0.005, scheduler=cluster.keep(2), out=out)
    assert figures(there) == figures(balance.simulate(PIG, precision=0.005))
    assert len(pd.read_parquet(out)) == there.games


def test_a_failed_game_comes_back_with_its_scenario(cluster, tmp_path):
    mine = tmp_path / "mine.py"
    choice = "7 if view.state.at_stake > 80 else 1"
    mine.write_text(f"def roll_again(view):\n    return {choice}\n", encoding="utf-8")
    messages = []
    for where in ({}, {"scheduler": cluster.keep(2)}):
        with pytest.raises(RunError, match=r"(?s)illegal choice 7.*--set target=99") as caught:
            balance.compare(PIG, "target=99", strategy=mine, settings="target=20", **where)
        messages.append(str(caught.value))
    assert messages[0] == messages[1]


def test_code_that_reads_other_values_on_a_worker_is_refused(cluster, tmp_path, monkeypatch):
    mine, address = tmp_path / "mine.py", cluster.keep(2)
    reading = "import os\nAT = int(os.environ.get('HOLD_AT', 20))\n"
    mine.write_text(reading + BOLD.format(at="AT"), encoding="utf-8")
    monkeypatch.setenv("HOLD_AT", "9")
    with pytest.raises(RunError, match="reads other values there"):
        balance.simulate(PIG, games=10, strategy=mine, scheduler=address)


def test_killing_a_worker_changes_nothing(cluster, out):
    address, files_at_the_kill = cluster.keep(2), []

    def kill():
        wait_until(lambda: chunk_files(out))
        cluster.workers[0].kill()
        files_at_the_kill.append(len(chunk_files(out)))

    killer = threading.Thread(target=kill, daemon=True)
    killer.start()
    there = balance.simulate(PIG, games=600_000, scheduler=address, out=out)
    killer.join()
    assert files_at_the_kill[0] < 100 and len(cluster.client.nthreads()) == 1
    assert figures(there) == figures(balance.simulate(PIG, games=600_000))
    assert pd.read_parquet(out).game.tolist() == list(range(600_000))


@pytest.fixture
def nowhere():
    """An address on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{reserved.getsockname()[1]}"


def test_an_unreachable_scheduler_is_refused(nowhere, monkeypatch):
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.3)
    with pytest.raises(InputError, match=f"no Dask scheduler answers at {nowhere}"):
        balance.simulate(PIG, scheduler=nowhere)


def test_what_cannot_be_sent_is_refused_before_connecting(nowhere, monkeypatch):
    def roll_again(view):
        return False

    with pytest.raises(InputError, match="'roll_again' is a Python object"):
        balance.simulate(PIG, strategy=roll_again, scheduler=nowhere)
    with pytest.raises(InputError, match="leave out --scheduler"):
        balance.simulate(PIG, no_compile=True, scheduler=nowhere)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"tabletop-balance\[cluster\]"):
        balance.simulate(PIG, scheduler=nowhere)
