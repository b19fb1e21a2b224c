"""An edit to data that a user's file reads is never missed."""

import contextlib
import os
import sqlite3
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import balance
from balance import InputError
from balance.experiments.simulate import plan_simulate
from balance.running import cluster, worker
from balance.running.saved.stored_job import StoredJob

GAME = """import balance
{reading}
class State(balance.Record):
    pass
def play(game):
    return balance.WIN if ANSWER else balance.LOSS
game = balance.Game(name="g", state=State, play=play)
"""
PREPARED = """import balance, functools
class Rules(balance.Record):
    answer: int
@functools.cache
def answer():
    return int(open("answer.txt").read())
def play(game):
    return balance.WIN if game.rules.answer else balance.LOSS
game = balance.Game(
    name="g", state=Rules, play=play, rules=Rules, prepare=lambda _: Rules(answer=answer())
)
"""
OPENS = GAME.format(reading="ANSWER = int(open('answer.txt').read())")
FILES = {
    "open": OPENS,
    "prepare": PREPARED,
    "import": GAME.format(reading="from helper import ANSWER"),
    "numpy": GAME.format(reading="import numpy as np\nANSWER = int(np.load('answer.npy'))"),
    "exists": GAME.format(reading="import os\nANSWER = os.path.exists('1.flag')"),
    "sqlite": GAME.format(
        reading="import sqlite3\nbase = sqlite3.connect('answer.db')\n"
        "ANSWER, = base.execute('pragma user_version').fetchone()\nbase.close()"
    ),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("helper.py").write_text("import json\nANSWER = json.load(open('answer.txt'))")


def store(answer):
    Path("answer.txt").write_text(str(answer))
    os.utime("answer.txt", (0, 0))
    np.save("answer.npy", answer)
    Path(f"{answer}.flag").touch()
    with contextlib.closing(sqlite3.connect("answer.db")) as base:
        base.execute(f"pragma user_version = {answer}")


def wins(**options):
    return balance.simulate("g.py", **{"games": 5, "no_compile": True} | options).wins


@pytest.mark.parametrize("way", FILES)
def test_data_is_read_again(way):
    Path("g.py").write_text(FILES[way])
    for answer in (0, 1):
        store(answer)
        assert wins() == 5 * answer


@pytest.mark.parametrize("way", ["open", "import", "prepare"])
def test_a_saved_run_goes_on_only_with_the_same_data(way):
    Path("g.py").write_text(FILES[way])
    store(1)
    assert (wins(out="run"), wins(out="run", games=9)) == (5, 9)
    store(0)
    with pytest.raises(InputError, match="data file"):
        wins(out="run", games=12)


@pytest.mark.parametrize("way", ["open", "prepare"])
def test_a_worker_reads_data_again(way):
    Path("g.py").write_text(FILES[way])
    for answer in (0, 1):
        store(answer)
        job = plan_simulate("g.py", games=5).play(SimpleNamespace(play=lambda job: job))
        orders, spans = cluster._Orders(job, StoredJob(job, True)), list(job.schedule.all_spans())
        reply = worker.play_order(worker.order(orders.shared, orders.scenarios(spans), spans, 1))
        assert reply.problem == ""
        assert reply.parts[0].tallies[0].sums[0][0] == 5 * answer  # the wins
