"""Saves a command's games as they are played, and hands back those that were saved before."""

from __future__ import annotations

import json
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from balance.engine.digests import digest
from balance.errors import InputError
from balance.files import STEPS, TOTALS, ledger
from balance.running import provenance
from balance.running.job import Job, Part, Play, Span, games_in, tallies_in
from balance.running.saved import chunkfile, superseded, tallyfile
from balance.running.saved.archive import Archive, file_name, files_of_games, read_tallies
from balance.running.saved.folder import ELSEWHERE, RUN, Folder, Manifest
from balance.running.saved.identity import (
    Identity,
    difference,
    file_difference,
    is_superseded,
    is_unversioned,
)
from balance.running.saved.stored_job import StoredJob
from balance.running.tally import Failure, Tally

_TOTALS_EVERY_SECONDS = 2.0
_MOST_SHARE_OF_TIME = 0.02


class Saver:
    """One command's hold on its folder."""

    def __init__(self, path: Path, search: Mapping[str, Any]) -> None:
        self.folder = Folder(path, RUN)
        self.manifest: Manifest | None = None
        self._has_confirmed = False
        self._is_built_in = False
        self._to_play_again: int | None = None
        """The games of a superseded run, once they are known to end as before."""
        self._search: dict[str, Any] | None = None
        self._command = json.loads(json.dumps(search))

    def claim(self, job: Job, stored: StoredJob, step: str) -> None:
        """Take the folder for this job, or refuse. A search is known by its first step."""
        self._is_built_in = stored.data["game"]["origin"] == provenance.BUILT_IN
        is_first_step = bool(step) and self._search is None
        if is_first_step:
            self._search = {
                "command": self._command,
                "first_step": _step_identity(job, stored),
            }

        def check(manifest: Manifest) -> None:
            saved = manifest["search"]
            if (saved or {}).get("command", {}) != self._command and (saved or self._search):
                reason = "was made by another command, with other options, or from other files"
                self._refuse(manifest, reason)
            if bool(saved) != bool(self._search):
                self._refuse(manifest, "was made by another command")
            if is_first_step:
                self._compare(manifest, saved["first_step"], _step_identity(job, stored))
            elif not step and "identity" in manifest:
                self._compare(manifest, manifest["identity"], stored.identity)
            is_old = "identity" in manifest and is_unversioned(manifest["identity"])
            if is_old and (reason := file_difference(manifest, stored.data)):
                self._refuse(manifest, reason)

        if is_first_step or not step:
            self.manifest = self.folder.claim(check)

    def _compare(self, manifest: Manifest, saved: Identity, now: Identity) -> None:
        if not self._is_superseded(saved, now) and (reason := difference(saved, now)):
            self._refuse(manifest, reason)

    def _is_superseded(self, saved: Identity, now: Identity) -> bool:
        return self._is_built_in and is_superseded(saved, now)

    def confirm(self, job: Job, stored: StoredJob, step: str, player: Callable[[], Play]) -> None:
        """Hold an unversioned run to some of its games, played again: a step, or a chunk."""
        if self.manifest is None:
            return
        identity = None if step else self.manifest.get("identity")
        if identity and self._is_superseded(identity, stored.identity):
            self._confirm_all(self.manifest, job, player)
            return
        if step:
            spans, saved = self._unconfirmed_step(job, stored, step)
        else:
            spans, saved = _unconfirmed_chunk(self.folder.path, self.manifest, job)
        if not spans:
            return
        played: dict[int, Tally] = {}
        for part in player()(spans):
            for place, tally in tallies_in(part.tallies).items():
                at = part.span.scenarios[place]
                played[at] = played[at] + tally if at in played else tally
        if not all(map(Tally.agrees_with, played.values(), saved)):
            self._refuse(self.manifest, "was played by other code: its games now go otherwise")
        self._has_confirmed = True

    def _confirm_all(self, manifest: Manifest, job: Job, player: Callable[[], Play]) -> None:
        if self._to_play_again is not None:
            return
        logging.getLogger("balance").warning(
            "%s was saved by an earlier release: playing its games again.", self.folder.path
        )
        parts = superseded.whole_parts(self.folder.path, manifest["run"], job)
        if not superseded.end_as_before(parts, player):
            reason = "was played by another version of a strategy: its games now go otherwise"
            self._refuse(manifest, reason)
        ends = [part.span.games.stop for part in parts]
        self._to_play_again = max([manifest["games_played"] or 0, *ends])

    def clear_superseded(self) -> int:
        """Make way for a superseded run to be saved afresh. Returns how many games it had."""
        games, self._to_play_again = self._to_play_again, None
        if games is None:
            return 0
        self._remove_games()
        self.manifest = None
        return games

    def _unconfirmed_step(
        self, job: Job, stored: StoredJob, step: str
    ) -> tuple[list[Span], list[Tally]]:
        """One step is enough for a search."""
        found = None if self._has_confirmed else read_tallies(self.folder.path / _step_name(step))
        if not (found and is_unversioned(found[0]["identity"])):
            return [], []
        if self._is_superseded(found[0]["identity"], _step_identity(job, stored)):
            return [], []
        return list(job.schedule.all_spans()), list(tallies_in(found[1]).values())

    def _refuse(self, manifest: Manifest, reason: str) -> None:
        command = manifest.get("plan", {}).get("command")
        raise InputError(
            f"{self.folder.path} holds another run: it {reason}. {ELSEWHERE}"
            + (f"\nThe run that is there: {command}" if command else "")
        )

    def write_manifest(self, content: Mapping[str, Any]) -> None:
        inputs = ledger().inputs(self.folder.path)
        self.manifest = self.folder.write_manifest(
            {**content, "search": self._search, "inputs": inputs}
        )

    def saved_step(
        self, job: Job, stored: StoredJob, step: str
    ) -> tuple[list[Tally | Failure], float] | None:
        """A step's tallies and seconds, if they were saved."""
        found = read_tallies(self.folder.path / _step_name(step))
        if not (found and self.manifest):
            return None
        saved, now = found[0]["identity"], _step_identity(job, stored)
        if self._is_superseded(saved, now):
            return None
        self._compare(self.manifest, saved, now)
        return found[1], found[0]["seconds"]

    def save_step(
        self,
        job: Job,
        stored: StoredJob,
        step: str,
        tallies: Sequence[Tally | Failure],
        seconds: float,
    ) -> None:
        if self.manifest is None:
            self.write_manifest({})
        facts = {"identity": _step_identity(job, stored), "seconds": seconds}
        self.folder.write(_step_name(step), tallyfile.encode(facts, tallies))

    def discard(self, stored: StoredJob) -> None:
        """If the folder has games of this last job, go back to the search that led to it."""
        saved = (self.manifest or {}).get("identity")
        if saved and not difference(saved, stored.identity):
            self._remove_games()
            self.write_manifest({})

    def _remove_games(self) -> None:
        for path in (*files_of_games(self.folder.path), self.folder.path / TOTALS):
            self.folder.remove(path)


def _unconfirmed_chunk(path: Path, manifest: Manifest, job: Job) -> tuple[list[Span], list[Tally]]:
    """The first range of games of which any file is whole."""
    if "identity" in manifest and is_unversioned(manifest["identity"]):
        archive = Archive.of(path, manifest["run"], job)
        for games in job.schedule.up_to(archive.extent()).ranges():
            if parts := [
                file.part for file in map(archive.file, job.schedule.spans(games)) if file
            ]:
                saved = [each for part in parts for each in tallies_in(part.tallies).values()]
                return [part.span for part in parts], saved
    return [], []


def _step_name(step: str) -> str:
    return f"{STEPS}/{step}.tallies"


def _step_identity(job: Job, stored: StoredJob) -> dict[str, Any]:
    return stored.identity | {"games": job.games}


class Recording:
    """The saving of a command's last job. It is told of every part, in order."""

    def __init__(self, saver: Saver, job: Job, stored: StoredJob) -> None:
        self._saver, self._job, self._stored = saver, job, stored
        manifest = saver.manifest or {}
        self._before: int | None = manifest.get("games_played")
        self._run = manifest.get("run") or digest(stored.identity)
        self._form = chunkfile.form_of([each.schema for each in job.scenarios], self._run)
        self.archive = Archive.of(saver.folder.path, self._run, job)
        self._extent = max(self._before or 0, self.archive.extent())
        """A job that ends short of this leaves the manifest and the totals to the longer one."""
        self._leads = False
        self._whole: tuple[Sequence[Tally | Failure], float] | None = None
        self._due = time.monotonic() + _TOTALS_EVERY_SECONDS

    def look_up(self, span: Span) -> Part | Span:
        """The part if it was saved, and otherwise the span as it is to be played."""
        file = self.archive.file(span) if span.games.start <= self._extent else None
        if file and file.games == span.games:
            return file.part
        is_short = len(span.games) < self._job.chunk_games and span.games.stop < self._extent
        if is_short:  # its file would take the place of one with more games
            return span
        if not file and (path := self._saver.folder.path / file_name(span)).exists():
            logging.getLogger("balance").warning("%s is damaged: playing it again.", path)
        return replace(span, wants_file=self._form)

    def add(self, part: Part) -> None:
        if part.span.games.stop > self._extent and not self._leads:
            self._leads = True
            self._write_manifest(None, None)
        if part.file:
            self._saver.folder.write(file_name(part.span), part.file)

    def reach(self, tallies: Sequence[Tally | Failure], seconds: float) -> None:
        """Note the end of a range of games. The totals spare a reader from adding up every file."""
        if games_in(tallies) % self._job.chunk_games == 0:
            self._whole = list(tallies), seconds
        if self._leads and (started := time.monotonic()) >= self._due:
            self._write_totals()
            cost = time.monotonic() - started
            self._due = started + max(_TOTALS_EVERY_SECONDS, cost / _MOST_SHARE_OF_TIME)

    def finish(self, games: int, seconds: float) -> float:
        """Returns the seconds to report, which stay as they were if the run was finished before."""
        manifest = self._saver.manifest or {}
        if games < self._extent:
            return seconds
        if games != self._before:
            self._write_totals()
            self._write_manifest(games, seconds)
            return seconds
        if not read_tallies(self.archive.path / TOTALS):
            self._write_totals()
        if manifest["plan"].get("goal") != self._job.plan.get("goal"):
            self._write_manifest(games, manifest["seconds"])
        return manifest["seconds"]

    def _write_totals(self) -> None:
        if self._whole:
            tallies, seconds = self._whole
            content = tallyfile.encode({"run": self._run, "seconds": seconds}, tallies)
            self._saver.folder.write(TOTALS, content)

    def _write_manifest(self, played: int | None, seconds: float | None) -> None:
        earlier = (self._saver.manifest or {}).get("identity")
        kernels = self._stored.identity["kernels"]
        if earlier and not is_unversioned(earlier):
            kernels = kernels or earlier["kernels"]
        self._saver.write_manifest(
            {
                "run": self._run,
                "games": self._job.games,
                "games_played": played,
                "seconds": seconds,
                "identity": self._stored.identity | {"kernels": kernels},
                "plan": self._job.plan,
                **self._stored.data,
            }
        )
