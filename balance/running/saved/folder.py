"""A folder of results: one process writes to it at a time, and each file appears whole."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import filelock

from balance import __version__, files
from balance.engine.digests import digest
from balance.errors import InputError, RunError
from balance.files import LOCK, MANIFEST, PARTIAL
from balance.running.saved.identity import is_unversioned

FORMAT_VERSION = 1
RUN, BATCH = "tabletop-balance run", "tabletop-balance batch"
_LITTER = {LOCK, PARTIAL, ".DS_Store", "Thumbs.db", "desktop.ini"}
ELSEWHERE = "Give --out a new or empty folder."

Manifest = dict[str, Any]


def read_manifest(path: Path) -> Manifest | None:
    """None if the folder is missing or empty. One with anything else in it is refused."""
    try:
        names = sorted(set(os.listdir(path)) - _LITTER)
        content = (path / MANIFEST).read_bytes() if MANIFEST in names else None
    except FileNotFoundError:
        return None
    except NotADirectoryError:
        raise InputError(f"{path} is not a folder, and a saved run is one") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {files.cause_of(error)}") from None
    if content is None:
        if names:
            shown = ", ".join(names if len(names) <= 3 else [*names[:3], "…"])
            raise InputError(f"{path} holds other files ({shown}), and no saved run")
        return None
    return _checked(path, content)


def _peek(path: Path) -> Manifest:
    """What cannot be read is refused later, when the folder is claimed."""
    try:
        return read_manifest(path) or {}
    except InputError:
        return {}


def has_no_companions(path: Path) -> bool:
    """Whether it holds a run without any."""
    manifest = _peek(path)
    return "identity" in manifest and not any("companions" in s for s in manifest["scenarios"])


def has_impact_without_trials(path: Path) -> bool:
    """Whether it holds a run of `impact` in which no card is tried for one seat alone."""
    plan = _peek(path).get("plan", {})
    if plan.get("kind") != "impact":
        return False
    return not any("favour" in each["details"] for each in plan["entries"])


def has_unversioned_search(path: Path) -> bool:
    """Whether it holds a search that release 6875a45 began, which must go on as it did then."""
    search = _peek(path).get("search")
    return bool(search and is_unversioned(search["first_step"]))


def _checked(path: Path, content: bytes) -> Manifest:
    try:
        manifest = json.loads(content)
        ours = manifest["format"] in (RUN, BATCH)
        newer = ours and manifest["format_version"] > FORMAT_VERSION
        whole = newer or manifest.pop("checksum") == digest(manifest)
    except (ValueError, LookupError, TypeError):
        ours = newer = whole = False
    if newer:
        raise InputError(f"{path} was saved by a later release of balance: upgrade to open it")
    if not (ours and whole):
        raise InputError(f"{path / MANIFEST} is damaged, was edited, or is not balance's")
    return manifest


class Folder:
    def __init__(self, path: Path, format: str) -> None:
        self.path, self._format = path, format
        self._lock: filelock.BaseFileLock | None = None
        self._made: list[Path] = []

    def claim(self, check: Callable[[Manifest], None]) -> Manifest | None:
        """Take the folder, unless `check` refuses what it holds. A refusal changes nothing."""
        if self._lock is None:
            self._inspect(check)
            self._lock = self._locked()
        return self._inspect(check)

    def _inspect(self, check: Callable[[Manifest], None]) -> Manifest | None:
        try:
            manifest = read_manifest(self.path)
        except InputError as error:
            raise InputError(f"{error}. {ELSEWHERE}") from None
        if manifest and manifest["format"] != self._format:
            held = "a batch" if manifest["format"] == BATCH else "a single run"
            raise InputError(f"{self.path} holds {held}. {ELSEWHERE}")
        if manifest:
            check(manifest)
        return manifest

    def _locked(self) -> filelock.BaseFileLock:
        lock = filelock.FileLock(self.path / LOCK, timeout=0)
        try:
            self._made = [each for each in (self.path, *self.path.parents) if not each.exists()]
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"{self.path} is being written by another process: wait for it, or stop it"
            ) from None
        except OSError as error:
            raise InputError(f"{self.path} cannot be written: {files.cause_of(error)}") from None
        return lock

    def release(self) -> None:
        """Let go, and leave no trace if nothing was saved."""
        if self._lock is None:
            return
        self._lock.release()
        self._lock = None
        if not (self.path / MANIFEST).exists():
            with contextlib.suppress(OSError):
                (self.path / LOCK).unlink(missing_ok=True)
                for folder in self._made:
                    folder.rmdir()

    def write_manifest(self, content: Mapping[str, Any]) -> Manifest:
        head = {"format": self._format, "format_version": FORMAT_VERSION}
        manifest = {**head, "balance_version": __version__, **content}
        lines = [
            f" {json.dumps(key)}: {json.dumps(value)}"
            for key, value in (manifest | {"checksum": digest(manifest)}).items()
        ]
        # Any other file can be made again, so only this one must outlast a power cut.
        self.write(MANIFEST, ("{\n" + ",\n".join(lines) + "\n}\n").encode(), durable=True)
        return manifest

    def remove(self, path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise RunError(f"{path} could not be removed: {files.cause_of(error)}") from None

    def write(self, name: str, content: bytes, *, durable: bool = False) -> None:
        """Its draft always has one name, so that killed processes cannot litter the folder."""
        target = self.path / name
        try:
            with files.replacing(target, self.path / PARTIAL, durable) as stream:
                stream.write(content)
        except OSError as error:
            raise RunError(
                f"{target} could not be written: {files.cause_of(error)}. What was saved is safe: "
                "put that right, and the same command goes on from there."
            ) from None
