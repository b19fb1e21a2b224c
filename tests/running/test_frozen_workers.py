"""Real workers that are stopped, that hang, or that are only slow."""

import contextlib
import logging
import os
import threading

import pytest

import balance
from balance import InputError, RunError
from balance.running import cluster as cluster_module
from balance.running import connection, dispatch
from tests.running.support import BOLD, PIG, chunk_files, figures, wait_until

psutil = pytest.importorskip("psutil")
pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.slow]

GAMES = 100_000
WAITS = """import os, time
while os.path.exists({folder!r} + f"/held-{{os.getpid()}}"):
    {how}
"""


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(dispatch, "_LOOK_EVERY_SECONDS", 0.2)
    monkeypatch.setattr(dispatch, "_FROZEN_SECONDS", 1.5)


@pytest.fixture
def when_told():
    """Has something done as soon as the user is told these words."""
    logger, handler, actions = logging.getLogger("balance"), logging.Handler(), {}

    def emit(record):
        for words in list(actions):
            if words in record.getMessage():
                actions.pop(words)()

    handler.emit = emit
    logger.addHandler(handler)
    yield actions.__setitem__
    logger.removeHandler(handler)


@pytest.fixture
def stop():
    """Stops a process as SIGSTOP does, until the test ends."""
    with contextlib.ExitStack() as stack:

        def suspend(process):
            stack.callback(psutil.Process(process.pid).resume)
            psutil.Process(process.pid).suspend()

        yield suspend


@pytest.fixture
def hold(tmp_path):
    """Writes a strategy whose file does not finish loading on one worker, until a mark is gone."""
    with contextlib.ExitStack() as stack:

        def write(worker, how):
            mark, strategy = tmp_path / f"held-{worker.pid}", tmp_path / "mine.py"
            mark.touch()
            stack.callback(mark.unlink, missing_ok=True)
            waits = WAITS.format(folder=os.fspath(tmp_path), how=how)
            strategy.write_text(waits + BOLD.format(at=9), encoding="utf-8")
            return strategy, mark

        yield write


def once_begun(out, action):
    def watch():
        wait_until(lambda: chunk_files(out))
        action()

    threading.Thread(target=watch, daemon=True).start()


def assert_plays_as_here(address, games=GAMES, out=None, **options):
    there = balance.simulate(PIG, games=games, scheduler=address, out=out, **options)
    assert figures(there) == figures(balance.simulate(PIG, games=games, **options))


@pytest.mark.slow
def test_the_others_take_over_from_a_stopped_worker(cluster, stop, out, caplog):
    address = cluster.keep(2)
    once_begun(out, lambda: stop(cluster.workers[0]))
    assert_plays_as_here(address, 1_500_000, out)
    assert "has stopped answering: the others take over" in caplog.text


def test_the_others_take_over_from_a_worker_that_hangs(cluster, hold, caplog):
    address = cluster.keep(2)
    strategy, _ = hold(cluster.workers[0], "time.sleep(0.1)")
    assert_plays_as_here(address, strategy=strategy)
    assert "answers, but has stopped working: the others take over" in caplog.text


def test_the_others_take_over_from_a_worker_that_spins(cluster, hold, caplog, monkeypatch):
    monkeypatch.setattr(dispatch, "_SLOW_SECONDS", 1)
    address = cluster.keep(2)
    strategy, _ = hold(cluster.workers[0], "sum(range(10_000))")
    assert_plays_as_here(address, strategy=strategy)
    assert "is busy, but has not ended its task" in caplog.text


def test_a_worker_stopped_beforehand_is_passed_over(cluster, stop, caplog, monkeypatch):
    address = cluster.keep(2)
    assert_plays_as_here(address)  # so that both have loaded balance, and can answer at once
    monkeypatch.setattr(cluster_module, "_ANSWER_SECONDS", 2)
    stop(cluster.workers[0])
    assert_plays_as_here(address)
    assert "does not answer: the others take over" in caplog.text
    stop(cluster.workers[1])
    with pytest.raises(InputError, match=r"no worker of .* answers: restart tcp://"):
        balance.simulate(PIG, scheduler=address)


@pytest.mark.slow
def test_a_lone_worker_that_wakes_goes_on(cluster, stop, out, when_told, caplog):
    address = cluster.keep(1)
    once_begun(out, lambda: stop(cluster.workers[0]))
    when_told("stopped answering", psutil.Process(cluster.workers[0].pid).resume)
    assert_plays_as_here(address, 1_000_000, out)
    assert "has stopped answering: waiting for it" in caplog.text


def test_a_slow_task_outlasts_the_limit_on_frozen_ones(cluster, hold, when_told, monkeypatch):
    monkeypatch.setattr(dispatch, "_SLOW_SECONDS", 1.5)
    monkeypatch.setattr(dispatch, "_LOST_SECONDS", 2)
    address = cluster.keep(1)
    strategy, mark = hold(cluster.workers[0], "sum(range(10_000))")
    when_told("Still waiting", mark.unlink)  # after twice the time at which it is called slow
    assert_plays_as_here(address, strategy=strategy)
    assert not mark.exists()


def test_the_run_ends_when_its_only_worker_hangs(cluster, hold, caplog, monkeypatch):
    monkeypatch.setattr(dispatch, "_LOST_SECONDS", 2)
    address = cluster.keep(1)
    strategy, _ = hold(cluster.workers[0], "time.sleep(0.1)")
    with pytest.raises(RunError, match=r"has been frozen for \d+ seconds: restart tcp://"):
        balance.simulate(PIG, strategy=strategy, scheduler=address)
    assert "has stopped working: waiting for it" in caplog.text


def test_the_run_ends_when_the_scheduler_is_stopped(cluster, stop, out, monkeypatch):
    monkeypatch.setattr(connection, "_ANSWER_SECONDS", 2)
    address = cluster.keep(1)
    once_begun(out, lambda: stop(cluster.scheduler))
    with pytest.raises(RunError, match=f"the scheduler at {address} has stopped answering"):
        balance.simulate(PIG, games="1000M", scheduler=address, out=out)
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.3)
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        balance.simulate(PIG, scheduler=address)
