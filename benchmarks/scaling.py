"""What threads, many scenarios, saving and a cluster cost."""

import functools
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import balance
from benchmarks.timing import Finding, at_least, ratio_at_most, side_by_side

GAMES = ("dungeon", "zombies")
MANY = 500_000
_HUNDRED_ALIKE = {"seconds_per_turn": range(1, 101)}
"""Each is checked, packed and paired like any scenario, and its games take just as long."""


def _run(game: str, **options: object) -> functools.partial:
    balance.simulate(game, games=10)
    return functools.partial(balance.simulate, game, **{"games": MANY, "threads": 2} | options)


def threads() -> Iterator[Finding]:
    for game in GAMES:
        one, two = side_by_side(_run(game, threads=1), _run(game))
        yield at_least(f"{game}: two threads against one", one / two, 1.8, f"{one / two:.2f}×")
        (million,) = side_by_side(_run(game, games=1_000_000), repeats=2)
        yield Finding(f"{game}: a million games on two threads", f"{million:.1f} s")


def scenarios() -> Iterator[Finding]:
    for game in GAMES:
        sweep = functools.partial(balance.sweep, game, _HUNDRED_ALIKE, games=10_000, threads=2)
        times = side_by_side(sweep, _run(game, games=101 * 10_000), repeats=2)
        yield ratio_at_most(f"{game}: 100 scenarios against as many games in one", times, 1.2)


def saving() -> Iterator[Finding]:
    with tempfile.TemporaryDirectory() as folder:
        places = (Path(folder) / str(number) for number in itertools.count())
        for game in GAMES:
            run = _run(game)
            times = side_by_side(lambda run=run: run(out=next(places)), run)
            yield ratio_at_most(f"{game}: `--out` against no saving", times, 1.15)


def cluster() -> Iterator[Finding]:
    from distributed import LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", silence_logs=50, **options) as workers:
        for game in GAMES:
            there = _run(game, games=1_000_000, scheduler=workers.scheduler_address)
            there(games=20_000)
            times = side_by_side(there, _run(game, games=1_000_000), repeats=2)
            yield ratio_at_most(f"{game}: two Dask workers against two threads", times, 1.25)
