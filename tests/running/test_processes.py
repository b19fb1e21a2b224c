"""Real processes, stopped at whatever moment they have reached."""

import functools
import signal
import sys

import pandas as pd
import pytest

import balance
from tests.running.support import PIG, chunk_files, figures, start, wait_until

GAMES = 152_000
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


@functools.cache
def unbroken():
    return figures(balance.simulate(PIG, games=GAMES))


def start_run(out, games="1000M", **options):
    return start("simulate", PIG, "-n", games, "--out", out, "--threads", 2, **options)


def assert_resumes(out):
    """The stopped run may have gone past `GAMES` already."""
    reached = balance.load(out).games
    assert figures(balance.simulate(PIG, games=GAMES, out=out)) == unbroken()
    assert pd.read_parquet(out).game.tolist() == list(range(max(GAMES, reached)))


@posix
@pytest.mark.slow
def test_kill_and_ctrl_c_lose_nothing(out):
    def hears_ctrl_c():  # a shell's background jobs are told to ignore it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    for stop, status in [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGKILL, -9)]:
        wanted = len(chunk_files(out)) + 3
        with start_run(out, preexec_fn=hears_ctrl_c) as process:
            try:
                wait_until(lambda: len(chunk_files(out)) >= wanted, process)  # noqa: B023
                process.send_signal(stop)
                _, errors = process.communicate(timeout=60)
            finally:
                process.kill()
        assert process.returncode == status and "Traceback" not in errors
        assert "unfinished" in " ".join(balance.load(out).warnings)
    assert_resumes(out)


def test_a_second_process_is_refused_while_the_first_writes(out):
    with start_run(out) as process:
        try:
            wait_until(lambda: chunk_files(out), process)
            with pytest.raises(balance.InputError, match="being written by another process"):
                balance.simulate(PIG, games=GAMES, out=out)
        finally:
            process.kill()
    assert_resumes(out)


@posix
def test_a_full_disk_is_explained_and_loses_nothing(out):
    import resource

    def room_for_a_manifest_but_no_chunk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    balance.simulate(PIG, games=7000, out=out)
    process = start_run(out, GAMES, preexec_fn=room_for_a_manifest_but_no_chunk)
    _, errors = process.communicate(timeout=180)
    assert process.returncode == 1
    assert "could not be written" in errors and "Traceback" not in errors
    assert balance.load(out).games == len(pd.read_parquet(out)) == 7000
    assert_resumes(out)
