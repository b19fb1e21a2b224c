"""Two versions of the package, each asked the same commands in turns. They must play alike."""

import contextlib
import io
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parent.parent
_FEWEST_ROUNDS, _MOST_ROUNDS, _SECONDS_OF_ROUNDS = 3, 21, 75
OWN_GAME = ROOT / "docs" / "examples" / "salvage.py"
"""Stands for a designer's game, unless another is given."""
_OWN = "own.py"
_EDITS = {
    "the rules": (r"^def play\(game\):\n", "game.turns"),
    "a strategy": (r"(?s).*^def \w+\(view\):\n", "view.seat"),
}
"""Where a line is added, and a number that it tests. That is never negative, so no game changes."""
_SECONDS_TO_EDIT = 5
_RESULTS = {"wins", "losses", "ties", "timeouts", "win_rate", "got"}


class Trial(NamedTuple):
    seconds: float
    answer: Any
    """The command's JSON."""


@dataclass(frozen=True)
class Version:
    name: str
    source: Path
    """The folder that holds its `balance`."""
    folder: Path
    """Where its commands run, with a cache of its own."""

    def start(self, line: str, cache: str = "cache") -> subprocess.Popen[str]:
        environment = {"PYTHONPATH": str(self.source), "BALANCE_CACHE": str(self.folder / cache)}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "balance", *line.split()],
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        )

    def run(self, line: str, cache: str = "cache") -> Trial:
        started = time.perf_counter()
        output, _ = self.start(f"{line} --json", cache).communicate()
        if not output:
            raise RuntimeError(f"`balance {line}` failed under {self.name}")
        return Trial(time.perf_counter() - started, json.loads(output))


def version_of(commit: str | None, folder: Path, own_game: Path) -> Version:
    """A commit, unpacked into `folder`; or with None, the files as they stand."""
    folder.mkdir()
    shutil.copy(own_game, folder / _OWN)
    if commit is None:
        return Version("The working tree", ROOT, folder)
    archive = ["git", "archive", "--format=zip", commit, "balance"]
    packed = subprocess.run(archive, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    zipfile.ZipFile(io.BytesIO(packed)).extractall(folder / "source")
    return Version(commit, folder / "source", folder)


def is_commit(name: str) -> bool:
    ask = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"]
    return subprocess.run(ask, cwd=ROOT, capture_output=True, check=False).returncode == 0


# Each measure yields one trial after another, so that two of them can be taken in turns.
Measure = Callable[[Version], Iterator[Trial]]


def _warm(line: str, first: str, is_playing_only: bool = False) -> Measure:
    """`first` is a short command that compiles what `line` needs."""

    def trials(version: Version) -> Iterator[Trial]:
        version.run(first)
        while True:
            trial = version.run(line)
            if is_playing_only:
                trial = Trial(trial.answer["compute_seconds"], trial.answer)
            yield trial

    return trials


def _dungeon(line: str, strategy: str) -> Measure:
    chosen = f"--strategy {strategy}"
    return _warm(f"{line} {chosen}", f"simulate dungeon -n 10 {chosen}")


def _one_core(game: str) -> Measure:
    return _warm(f"simulate {game} -n 50k --threads 1", f"simulate {game} -n 10", True)


def _first_command(game: str) -> Measure:
    def trials(version: Version) -> Iterator[Trial]:
        version.run("rules dungeon")  # Python keeps its own bytecode from here on
        while True:
            yield version.run(f"simulate {game} -n 1000", "empty")
            shutil.rmtree(version.folder / "empty")

    return trials


def _after_an_edit(part: str) -> Measure:
    """A version that cannot watch is run afresh."""

    def trials(version: Version) -> Iterator[Trial]:
        path, line = version.folder / "edited.py", "simulate edited.py"
        text = (version.folder / _OWN).read_text(encoding="utf-8")
        path.write_text(text, encoding="utf-8")
        can_watch = "--watch" in version.start("simulate --help").communicate()[0]
        with contextlib.ExitStack() as stack:
            if can_watch:
                process = stack.enter_context(version.start(f"{line} --json --watch"))
                stack.callback(process.kill)
                answers = map(json.loads, process.stdout or ())
            else:
                answers = iter(lambda: version.run(line).answer, None)
            next(answers)
            time.sleep(_SECONDS_TO_EDIT)
            place, number = _EDITS[part]
            for count in itertools.count(1):
                added = f"    if {number} == -{count}:\n        return 0\n"
                edited, found = re.subn(place, rf"\g<0>{added}", text, count=1, flags=re.MULTILINE)
                if not found:
                    raise RuntimeError(f"nowhere to edit {part}: the game has nothing like {place}")
                started = time.perf_counter()
                path.write_text("# This moves the rest down.\n" * count + edited, encoding="utf-8")
                answer = next(answers)
                yield Trial(time.perf_counter() - started, answer)

    return trials


_SWEEP = "sweep dungeon --vary levels.6.attack=2..7 -n 10k"
_TUNE = (
    "tune dungeon --vary levels.6.attack=2..8 --vary levels.9.health=2..6 "
    "--target win_rate=50%..55% -n 20k"
)
MEASURES: dict[str, dict[str, Measure]] = {
    "expert": {"Dungeon `expert`, 60,000 games": _dungeon("simulate dungeon -n 60k", "expert")},
    "casual": {
        "Dungeon `casual`, a sweep of one level": _dungeon(_SWEEP, "casual"),
        "Dungeon `casual`, a tune of two levels": _dungeon(_TUNE, "casual"),
    },
    "greedy": {
        "Zombies `greedy`, 50,000 games on one core": _one_core("zombies"),
        "Dungeon `greedy`, 50,000 games on one core": _one_core("dungeon"),
    },
    "first": {
        "Zombies, the first command": _first_command("zombies"),
        "Dungeon, the first command": _first_command("dungeon"),
        "An own game, the first command": _first_command(_OWN),
    },
    "plain": {
        "An own game, 1,000 games under `--no-compile`": _warm(
            f"simulate {_OWN} -n 1000 --no-compile",
            f"simulate {_OWN} -n 2 --no-compile",
        )
    },
    "edit": {
        f"An own game, from an edit to {part} to its answer": _after_an_edit(part)
        for part in _EDITS
    },
}


def compare(old: str, new: str | None, names: Sequence[str], own_game: Path) -> bool:
    """Print a table of the median times and ratios. False if the two played different games."""
    is_alike = True
    with tempfile.TemporaryDirectory() as folder:
        versions = (
            version_of(old, Path(folder, "old"), own_game),
            version_of(new, Path(folder, "new"), own_game),
        )
        _print_row("Measure", *(each.name for each in versions), "Times as quick", "Same games")
        _print_row(*["---"] * 5)
        for name in names or MEASURES:
            for what, measure in MEASURES[name].items():
                pairs = _in_turns(measure, *versions)
                times = [statistics.median(pair[at].seconds for pair in pairs) for at in (0, 1)]
                ratios = sorted(before.seconds / after.seconds for before, after in pairs)
                ratio = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
                same = all(_agree(before.answer, after.answer) for before, after in pairs)
                shown = [f"{each:.2f} s" for each in times]
                _print_row(what, *shown, ratio, "yes" if same else "**no**")
                is_alike &= same
    return is_alike


def _print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _in_turns(measure: Measure, old: Version, new: Version) -> list[tuple[Trial, Trial]]:
    with contextlib.closing(measure(old)) as before, contextlib.closing(measure(new)) as after:
        pairs, started = [(next(before), next(after))], time.perf_counter()
        while len(pairs) < _MOST_ROUNDS:
            if len(pairs) >= _FEWEST_ROUNDS and time.perf_counter() > started + _SECONDS_OF_ROUNDS:
                break
            pairs.append((next(before), next(after)))
        return pairs


def _agree(old: Any, new: Any) -> bool:
    """Whether each result that both answers give is the same, and there is one."""
    first, second = dict(_results(old)), dict(_results(new))
    shared = first.keys() & second.keys()
    return bool(shared) and all(first[key] == second[key] for key in shared)


def _results(answer: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(answer, list):
        answer = dict(enumerate(answer))
    if isinstance(answer, dict):
        for key, value in answer.items():
            if key in _RESULTS and isinstance(value, int | float):
                yield f"{place}.{key}", value
            yield from _results(value, f"{place}.{key}")
