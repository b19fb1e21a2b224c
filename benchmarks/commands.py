"""Whole commands, each in a process of its own: start-up, memory and long searches."""

import contextlib
import functools
import tempfile
import time
from collections.abc import Iterator

import psutil

from benchmarks.scaling import GAMES
from benchmarks.timing import Finding, command, seconds, seconds_at_most, side_by_side, start

_SIX_COUNTS = {"zombie": "10..25", "hell_hound": "2..8", "mutant_spider": "2..8"}
_SIX_COUNTS |= {"grenade": "2..8", "first_aid_kit": "3..10", "planks": "4..12"}


def start_up() -> Iterator[Finding]:
    yield seconds_at_most("`--help`", side_by_side(lambda: command("--help"))[0], 0.3)
    for game in GAMES:
        with tempfile.TemporaryDirectory() as empty:
            run = functools.partial(command, f"simulate {game} -n 1000", {"BALANCE_CACHE": empty})
            run()
            yield seconds_at_most(f"{game}: a warm 1,000-game command", side_by_side(run)[0], 2)


def _peak_megabytes(line: str) -> float:
    process, peak = start(line), 0
    with contextlib.suppress(psutil.NoSuchProcess):
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.02)
    if process.wait():
        raise RuntimeError(f"`balance {line}` failed")
    return peak / 1e6


def memory() -> Iterator[Finding]:
    for game in GAMES:
        command(f"simulate {game} -n 10")
        few, many = (_peak_megabytes(f"simulate {game} -n {games}") for games in ("200k", "2M"))
        what = f"{game}: peak memory, 2 million games against 200,000"
        met = many <= 1.1 * few and many < 500
        yield Finding(what, f"{many / few:.2f}× ({many:.0f} MB)", "≤ 1.1×, 500 MB", met)
    for threads, most in (2, 500), (64, 2000):
        command("simulate dungeon --strategy casual -n 10")
        peak = _peak_megabytes(f"simulate dungeon --strategy casual -n 330k --threads {threads}")
        what = f"dungeon, `casual`: peak memory on {threads} threads"
        yield Finding(what, f"{peak:.0f} MB", f"≤ {most} MB", peak < most)


def searches() -> Iterator[Finding]:
    command("simulate zombies -n 10")
    vary = " ".join(f"--vary deck.{card}={counts}" for card, counts in _SIX_COUNTS.items())
    taken = seconds(lambda: command(f"tune zombies {vary} --target win_rate=65%"))
    yield seconds_at_most("Tuning six card counts to within a point", taken, 60)
    for game in GAMES:
        with tempfile.TemporaryDirectory() as folder:
            command(f"simulate {game} -n 1M --out {folder}/run")
            taken = seconds(
                functools.partial(command, f"report {folder}/run --report {folder}/r.pdf")
            )
        yield seconds_at_most(f"{game}: the report of a saved million games", taken, 10)
