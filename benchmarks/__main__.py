"""Runs the benchmarks, or those named, and prints a Markdown table. Keep the machine quiet."""

import logging
import os
import platform
import sys

import numba

from benchmarks import commands, kernels, scaling

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        kernels.against_open_spiel,
        kernels.strategies,
        kernels.users_strategy,
        kernels.checks,
        scaling.threads,
        scaling.scenarios,
        scaling.saving,
        scaling.cluster,
        commands.start_up,
        commands.memory,
        commands.searches,
    )
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}")
    logging.getLogger("balance").setLevel(logging.ERROR)
    machine = f"{os.cpu_count()} cores, {platform.machine()}, {platform.system()}"
    print(f"{machine}; Python {platform.python_version()}, numba {numba.__version__}.\n")
    print("| Measure | Result | Target | Met |\n|---|---|---|---|")
    for name in names or BENCHMARKS:
        for finding in BENCHMARKS[name]():
            met = {True: "yes", False: "**no**", None: ""}[finding.met]
            print(f"| {finding.what} | {finding.measured} | {finding.target} | {met} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
