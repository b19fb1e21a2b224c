"""What the tests of running share."""

import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[2]
PIG = str(ROOT / "docs" / "examples" / "pig.py")
BOLD = "def roll_again(view):\n    return view.state.at_stake < {at}\n"


def figures(result):
    """A result's JSON without its timings."""

    def untimed(value):
        if isinstance(value, dict):
            return {key: untimed(v) for key, v in value.items() if key != "compute_seconds"}
        return [untimed(each) for each in value] if isinstance(value, list) else value

    return untimed(result if isinstance(result, dict) else result.to_dict())


def snapshot(folder):
    """Every file's content and time of change, but for the lock's time: filelock may touch it."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path: (path.read_bytes(), None if path.name == ".lock" else path.stat().st_mtime_ns)
        for path in files
    }


def chunk_files(folder):
    return sorted((folder / "games").glob("*.parquet"))


def assert_same_rows(first, second):
    """Whatever types pandas chose for the two."""

    def plain(frame):
        numbers = frame.select_dtypes("number").columns
        types = {name: float if name in numbers else object for name in frame}
        return frame.astype(types).where(frame.notna(), float("nan")).reset_index(drop=True)

    pd.testing.assert_frame_equal(plain(first), plain(second), check_dtype=False)


def start(*arguments, **options):
    """The command, as a process of its own."""
    command = [sys.executable, "-m", "balance", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(command, **pipes, **options)


def wait_until(condition, *processes):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 180
    while not condition():
        assert all(process.poll() is None for process in processes), "it ended too soon"
        assert time.monotonic() < deadline
        time.sleep(0.005)
