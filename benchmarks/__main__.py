"""Runs the benchmarks and prints a Markdown table. Keep the machine quiet.

scripts/benchmark [PART...]            the files as they stand, against their yardsticks
scripts/benchmark OLD [NEW] [PART...]  one commit against another, or against those files

With a commit, GAME.py may be given too: a designer's own game, in place of the Salvage example.
Without one, it takes the place of Harbour in learn_rivals.
"""

import functools
import logging
import os
import platform
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numba

from benchmarks import cards, choices, commands, commits, kernels, learning, page, rivals, scaling
from benchmarks.timing import Finding

BENCHMARKS: dict[str, Callable[[], Iterator[Finding]]] = {
    benchmark.__name__: benchmark
    for benchmark in (
        kernels.against_open_spiel,
        kernels.strategies,
        kernels.users_strategy,
        kernels.checks,
        cards.card_kit,
        rivals.rivals,
        choices.counting,
        choices.tension,
        scaling.threads,
        scaling.scenarios,
        scaling.saving,
        scaling.cluster,
        commands.start_up,
        commands.memory,
        commands.searches,
        page.page,
        *learning.PARTS,
    )
}


def main(words: list[str]) -> None:
    names = [word for word in words if word in BENCHMARKS or word in commits.MEASURES]
    games = [word for word in words if word.endswith(".py")]
    versions = [word for word in words if word not in (*names, *games)]
    known = commits.MEASURES if versions else BENCHMARKS
    if len(versions) > 2 or not all(map(commits.is_commit, versions)) or set(names) - set(known):
        sys.exit(
            f"{__doc__}\nParts without a commit: {', '.join(BENCHMARKS)}\n"
            f"Parts with one: {', '.join(commits.MEASURES)}"
        )
    machine = f"{os.cpu_count()} cores, {platform.machine()}, {platform.system()}"
    print(f"{machine}; Python {platform.python_version()}, numba {numba.__version__}.\n")
    if not versions:
        if games:
            BENCHMARKS["learn_rivals"] = functools.partial(learning.learn_rivals, Path(games[0]))
        _measure(names or BENCHMARKS)
        return
    new = versions[1] if len(versions) == 2 else None
    if not commits.compare(versions[0], new, names, Path(games[0]) if games else commits.OWN_GAME):
        sys.exit("The two versions played different games.")


def _measure(names: Iterable[str]) -> None:
    logging.getLogger("balance").setLevel(logging.ERROR)
    print("| Measure | Result | Limit | Met |\n|---|---|---|---|")
    for name in names:
        for finding in BENCHMARKS[name]():
            met = {True: "yes", False: "**no**", None: ""}[finding.met]
            print(f"| {finding.what} | {finding.measured} | {finding.target} | {met} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
