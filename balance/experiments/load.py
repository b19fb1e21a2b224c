"""`load`: the result of a saved run or batch, without playing."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from balance import files
from balance.analysis.played import Played
from balance.errors import InputError
from balance.experiments.batch.result import Batch, BatchRun
from balance.experiments.card_impact import impact_result
from balance.experiments.choices import Choices
from balance.experiments.fit import Fit
from balance.experiments.learn import Learned
from balance.experiments.pairs import Pairs
from balance.experiments.request import File
from balance.experiments.result import Result
from balance.experiments.simulate import Simulation
from balance.experiments.tension import Tension
from balance.experiments.tournament import Tournament
from balance.experiments.tune import Tuned
from balance.experiments.variants import Comparison
from balance.files import MANIFEST
from balance.inputs.sheets.formats import split_tab
from balance.running.saved.archive import open_run
from balance.running.saved.folder import BATCH, Manifest, read_manifest

_RESULTS: dict[str, Callable[[Played], Result]] = {
    "simulate": Simulation,
    **dict.fromkeys(("compare", "sweep", "ladder"), Comparison),
    "impact": impact_result,
    "pairs": Pairs,
    "tune": Tuned,
    "fit": Fit,
    "learn": Learned,
    "tournament": Tournament,
    "choices": Choices,
    "tension": Tension,
}


@files.command
def load(folder: File) -> Any:
    """What the command that was given `out=folder` returned. No game is played, and no code run."""
    if not isinstance(folder, str | os.PathLike):
        raise InputError(f"load takes the folder of a saved run, not {folder!r}")
    path = files.named(folder)
    path = path.parent if path.name == MANIFEST else path
    manifest = read_manifest(path)
    if manifest is None:
        state = "is empty" if path.exists() else "does not exist"
        raise InputError(f"{path} {state}. Give a folder that was saved with --out.")
    if manifest["format"] == BATCH:
        runs = [_batch_run(path, each["name"], each["command"]) for each in manifest["runs"]]
        return Batch(manifest["title"], path, runs)
    return _result(path, manifest)


def _result(path: Path, manifest: Manifest) -> Result:
    totals = open_run(path, manifest)
    files.ledger().read.update(_inputs(path, manifest))
    kind = totals.plan["kind"]
    if kind not in _RESULTS:
        raise InputError(f"{path} holds a '{kind}' run: upgrade balance to open it")
    return _RESULTS[kind](Played(totals))


def _inputs(path: Path, manifest: Manifest) -> list[Path]:
    """The files that a run was made from. If it does not list them, its command names some."""
    if "inputs" in manifest:
        return [path.absolute() / each for each in manifest["inputs"]]
    words = re.findall(r"""'([^']+)'|"([^"]+)"|(\S+)""", manifest["plan"]["command"])
    return [files.named(split_tab("".join(word))[0]).absolute() for word in words]


def _batch_run(folder: Path, name: str, command: str) -> BatchRun:
    try:
        manifest = read_manifest(folder / name)
        if manifest:
            return BatchRun(name, command, _result(folder / name, manifest))
    except InputError as error:
        return BatchRun(name, command, None, str(error))
    return BatchRun(name, command, None, "it has not been played. Run the batch again.")
