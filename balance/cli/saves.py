"""Notices when the files that a command read are saved.

It polls, which works on every system and network drive, and by path, so that it follows a file that
is replaced by another, and a link that is turned to another.
"""

from __future__ import annotations

import contextvars
import hashlib
import os
import stat
import threading
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from balance import files
from balance.inputs.data_files import is_installed

POLL_SECONDS = 0.02
_QUIET_SECONDS = 0.06
"""A save is taken to be over when no file has changed for this long."""
_QUIET_AFTER_PIECES, _QUIET_WHILE_ABSENT = 0.4, 1.5
"""The same for one that was seen half done, and while a file is missing, empty or locked."""
_COARSEST_CLOCK = 2.5
"""Of any file system: within these seconds a file may change again and keep its status."""
_READING_SECONDS = 1.0
"""A file that is saved this soon after it was opened may have been read half written."""

_Status = tuple[int, ...] | None
_NOTHING = hashlib.sha256().digest()


def _status(path: Path) -> _Status:
    """None unless it is a plain file: to read a pipe would empty it."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(found.st_mode):
        return None
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino


def _digest(path: Path) -> bytes | None:
    """None if it cannot be read. This is no part of any command, so no ledger hears of it."""

    def read() -> bytes:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest()

    try:
        return contextvars.Context().run(read) if _status(path) else None
    except OSError:
        return None


@dataclass
class _File:
    """It is opened as seldom as may be, since on Windows that can make an editor's save fail."""

    path: Path
    as_read: bytes | None = None
    digest: bytes | None = None
    status: _Status = None
    check_at: float | None = None
    """When to read it again though its status is the same."""
    reading_until: float = 0.0
    was_saved: bool = False
    was_saved_in_reading: bool = False

    def look(self) -> bool:
        """Whether it is not as it was at the last look."""
        status, now = _status(self.path), time.monotonic()
        is_new = status != self.status
        is_locked = status is not None and self.digest is None
        is_due = self.check_at is not None and now >= self.check_at
        if is_new or is_locked or is_due:
            digest = _digest(self.path)
            self.check_at = now + _COARSEST_CLOCK if is_new else None
            is_new |= digest != self.digest
            self.status, self.digest = status, digest
        self.was_saved |= is_new
        self.was_saved_in_reading |= is_new and self.reading_until > 0
        if now > self.reading_until:
            self.reading_until = 0.0
        return is_new

    def take_as_read(self) -> None:
        self.look()
        self.as_read, self.was_saved, self.was_saved_in_reading = self.digest, False, False

    @property
    def has_changed(self) -> bool:
        return self.digest != self.as_read or self.was_saved_in_reading

    @property
    def seems_unfinished(self) -> bool:
        return self.digest != self.as_read and self.digest in (None, _NOTHING)


class Saves(files.Witness):
    """The files of one run. Each is noted before it is read, so no later save can be missed."""

    def __init__(self, outputs: dict[Path, bytes | None]) -> None:
        self._files: dict[Path, _File] = {}
        self._passed_over: set[Path] = set()
        self._written: set[Path] = set()
        self._outputs = outputs
        """What `--save` wrote, in this run or an earlier one."""
        self._lock = threading.RLock()
        self.needed: list[Path] = []
        """Those that the run needed, as against those that it merely looked for."""

    def seeks(self, path: Path, is_needed: bool) -> None:
        with self._lock:
            if path not in self._files:
                self._files[path] = _File(path)
                self._files[path].take_as_read()
            if is_needed:
                if path not in self.needed:
                    self.needed.append(path)
                self._files[path].reading_until = time.monotonic() + _READING_SECONDS

    def opens(self, path: Path, to_write: bool) -> None:
        if to_write:
            self._written.add(path)
        elif path in self._files or not (path in self._passed_over or is_installed(path)):
            self.seeks(path, is_needed=_status(path) is not None)
        else:
            self._passed_over.add(path)

    def wrote(self, path: Path) -> None:
        self._outputs[path] = _digest(path)

    def is_own(self, path: Path) -> bool:
        return path in self._outputs and self._outputs[path] == _digest(path)

    def _others(self) -> list[_File]:
        """All but those that the user's own code writes, which would set off run after run."""
        with self._lock:
            return [each for path, each in self._files.items() if path not in self._written]

    def _look(self) -> list[_File]:
        with self._lock:
            return [each for each in self._others() if each.look()]

    def are_stale(self) -> bool:
        """Whether the run has read anything that is no longer so."""
        self._look()
        return any(each.has_changed for each in self._others())

    def end_run(self, also: Iterable[Path] = ()) -> None:
        """Nothing more will be read. `also` are more files whose saving is to begin another run."""
        self._look()
        for path in also:
            self.seeks(path, is_needed=False)
        for path in self._written.intersection(self._files):
            self._files[path].take_as_read()
            if not path.exists():  # it was only a draft
                del self._files[path]
        for each in self._files.values():
            each.reading_until = 0.0
        self.needed = [path for path in self.needed if path in self._files]
        self._written.clear()

    def wait(self, even_if_unchanged: bool) -> list[Path]:
        """Until some files have been saved, and that is over. Returns those files."""
        while True:
            self._settle()
            saved = [
                each.path
                for each in self._others()
                if each.has_changed or (even_if_unchanged and each.was_saved)
            ]
            if saved:
                return saved
            while not self._look():
                time.sleep(POLL_SECONDS)

    def _settle(self) -> None:
        last_change, quiet = time.monotonic(), _QUIET_SECONDS
        seen = {each.path for each in self._others() if each.was_saved and each.has_changed}
        while True:
            is_unfinished = any(each.seems_unfinished for each in self._others())
            if time.monotonic() - last_change >= (_QUIET_WHILE_ABSENT if is_unfinished else quiet):
                return
            time.sleep(POLL_SECONDS)
            if changed := {each.path for each in self._look()}:
                last_change = time.monotonic()
                if changed & seen:
                    quiet = _QUIET_AFTER_PIECES
                seen |= changed

    @property
    def contents(self) -> dict[Path, bytes | None]:
        """A digest of each file as it was read; None if it was not there."""
        return {each.path: each.as_read for each in self._others()}

    def changed_since(self, earlier: Mapping[Path, bytes | None]) -> list[Path]:
        """Against another run's `contents`."""
        return [path for path, digest in self.contents.items() if digest != earlier.get(path)]
