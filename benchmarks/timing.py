"""How everything here is timed, and how a finding is written down."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

REPEATS = 3


class Finding(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool | None = None


def at_least(what: str, value: float, target: float, shown: str) -> Finding:
    return Finding(what, shown, f"≥ {target:g}×", value >= target)


def ratio_at_most(what: str, seconds: Sequence[float], target: float) -> Finding:
    """From the times of the thing measured and of its yardstick."""
    ratio = seconds[0] / seconds[1]
    shown = f"{ratio:.2f}× ({seconds[0]:.2f} s against {seconds[1]:.2f} s)"
    return Finding(what, shown, f"≤ {target:g}×", ratio <= target)


def seconds_at_most(what: str, seconds: float, target: float) -> Finding:
    return Finding(what, f"{seconds:.2f} s", f"≤ {target:g} s", seconds <= target)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def side_by_side(*works: Callable[[], object], repeats: int = REPEATS) -> list[float]:
    """The best time of each, taken in turns so that a slow spell falls on all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def start(line: str, environment: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    """`balance` with these arguments, in a process of its own."""
    return subprocess.Popen(
        [sys.executable, "-m", "balance", *line.split()],
        env={**os.environ, **(environment or {})},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def command(line: str, environment: Mapping[str, str] | None = None) -> None:
    if status := start(line, environment).wait():
        raise RuntimeError(f"`balance {line}` exited with {status}")
