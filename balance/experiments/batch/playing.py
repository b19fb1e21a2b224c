"""Checks every run of a batch, and then plays them in order."""

from __future__ import annotations

import contextlib
import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from balance import files, progress
from balance.engine.playing import GameFailed
from balance.errors import InputError
from balance.experiments.batch.result import Batch, BatchRun
from balance.experiments.batch.study import PLANS, Study, StudyRun, read_study
from balance.experiments.experiment import Experiment
from balance.experiments.request import File, Outputs, several
from balance.running.job import CHUNK_GAMES, Job
from balance.running.runner import Runner
from balance.running.saved.folder import BATCH, ELSEWHERE, Folder, Manifest, read_manifest


@files.command
def batch(
    file: File,
    *,
    out: File | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    report: File | Sequence[File] | None = None,
    csv: File | None = None,
) -> Batch:
    """Play the runs that `file` lists, each into its own folder within `out`.

    The same call resumes. By default `out` is beside the file: `study-runs`, for `study.toml`.
    `threads` and `scheduler` take the place of the file's. The file's paths start from its own
    folder, which is the working directory until the batch ends.
    """
    study, source = read_study(file), files.named(file)
    beside = source.parent / files.named(study.out or f"{source.stem}-runs")
    place = beside if out is None else files.named(out)
    folder, title = Folder(place.absolute(), BATCH), study.title or source.stem
    for each in (place, *(place / run.name for run in study.runs)):
        files.ledger().note_run(each)
    outputs = Outputs(several(report), csv)
    outputs.claim()
    machines = {"threads": threads, "scheduler": scheduler}
    given = {key: value for key, value in machines.items() if value is not None}
    try:
        folder.claim(lambda manifest: _check_same_batch(place, manifest, study))
        with contextlib.chdir(source.parent):
            checked = [_checked(file, run, folder.path, given) for run in study.runs]
            listed = [{"name": run.name, "command": run.command} for run in study.runs]
            folder.write_manifest({"title": title, "runs": listed})
            runs = _play(study, checked)
    finally:
        folder.release()
    result = Batch(title, place, runs)
    result._write(outputs)
    return result


def _check_same_batch(place: Path, manifest: Manifest, study: Study) -> None:
    """Runs may be added and taken away, and each one's folder guards its own games."""
    saved = [each["name"] for each in manifest["runs"]]
    if not any(run.name in saved for run in study.runs):
        raise InputError(f"{place} holds another batch, '{manifest['title']}'. {ELSEWHERE}")


class _Ready(Exception):
    """A rehearsal has come as far as its first game."""

    def __init__(self, job: Job, step: str) -> None:
        self.job, self.step = job, step


class _Checked(NamedTuple):
    experiment: Experiment[Any]
    games: int
    """The fewest that it will play."""
    may_play_more: bool


class _Rehearsal(Runner):
    def play(self, job: Job, step: str = "") -> NoReturn:
        self.check(job, step)
        raise _Ready(job, step)


def _checked(file: File, run: StudyRun, folder: Path, given: Mapping[str, Any]) -> _Checked:
    """Its input read, its code compiled, and its folder and any cluster found fit."""
    options = {**run.options, **given, "out": folder / run.name}
    files.ledger().part = f"the run '{run.name}'"
    try:
        if _has_saved_its_answer(options):
            kept = f"{options.pop('save')} is there from before, and is left as it is."
            logging.getLogger("balance").warning("%s: %s", run.name, kept)
        experiment = PLANS[run.command](**options)
        real = experiment.request.runner()
        rehearsal = _Rehearsal(
            real.threads, real.scheduler, real.out, real.compile, search=experiment.search
        )
        with rehearsal:
            experiment.play(rehearsal)
    except _Ready as ready:
        job = ready.job
        each = min(job.games or CHUNK_GAMES, CHUNK_GAMES) if job.enough else job.games or 0
        return _Checked(experiment, each * len(job.scenarios), bool(ready.step or job.enough))
    except InputError as error:
        remedy = "Give the run a new name, or the batch a new folder."
        message = str(error).replace(ELSEWHERE, remedy)
        raise InputError(f"{os.fspath(file)}, run '{run.name}': {message}") from None
    raise AssertionError("a run played no job")


def _has_saved_its_answer(options: Mapping[str, Any]) -> bool:
    """A tune that ended before the batch was stopped must not be refused for its own file."""
    save = options.get("save", "")
    is_there = any(files.named(each).is_file() for each in (save, save.partition("=")[2]))
    if options.get("force") or not is_there:
        return False
    return bool((read_manifest(options["out"]) or {}).get("games_played"))


def _play(study: Study, checked: Sequence[_Checked]) -> list[BatchRun]:
    """A game that fails ends its own run, and the others go on."""
    played = []
    with progress.task("Batch", progress.GAMES) as task:
        for number, (run, ready) in enumerate(zip(study.runs, checked, strict=True), 1):
            place, later = f"{number} of {len(study.runs)}", checked[number:]
            task.title = f"Batch, run {place}"
            is_open = any(each.may_play_more for each in later)
            games = sum(each.games for each in later)
            task.expect(games, "at least" if is_open else "about", is_exact=not is_open)
            logging.getLogger("balance").warning("Run %s: %s", place, run.name)
            try:
                played.append(BatchRun(run.name, run.command, ready.experiment.run()))
            except GameFailed as failure:
                played.append(BatchRun(run.name, run.command, None, str(failure)))
    return played
