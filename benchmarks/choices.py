"""What it costs to count choices, and how long `tension` takes from an empty cache."""

import functools
import tempfile
from collections.abc import Iterator
from dataclasses import replace

from balance.engine.counting import Counting
from balance.experiments.request import Request
from balance.running.job import Job
from balance.running.runner import Runner
from benchmarks.cards import EXAMPLES
from benchmarks.timing import (
    Finding,
    command,
    ratio_at_most,
    seconds,
    seconds_at_most,
    side_by_side,
)

_GAMES = {"dungeon": 50_000, "zombies": 50_000, "pig.py": 500_000, "harbour.py": 50_000}


def counting() -> Iterator[Finding]:
    for name, games in _GAMES.items():
        plain = Request(EXAMPLES / name if name.endswith(".py") else name).baseline
        jobs = [Job([each], 0, games) for each in (replace(plain, observer=Counting()), plain)]
        with Runner(threads=1) as runner:
            times = side_by_side(*(functools.partial(runner.play, e) for e in jobs), repeats=9)
        yield ratio_at_most(f"Counting the choices of {name}, against a plain run", times, 1.3)


def tension() -> Iterator[Finding]:
    for game in "dungeon", "zombies":
        with tempfile.TemporaryDirectory() as cache:
            work = functools.partial(command, f"tension {game}", {"BALANCE_CACHE": cache})
            yield seconds_at_most(f"`tension {game}`, compiling included", seconds(work), 120)
