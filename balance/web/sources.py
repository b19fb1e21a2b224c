"""The files that the page's work may read: those of its command line, and its own."""

import os
from collections.abc import Iterable
from pathlib import Path

from balance import files
from balance.cli.saves import Saves
from balance.errors import InputError


class Sources(files.Witness):
    """Follows the baseline's files and, once `closed`, refuses to have any other looked for.

    Whatever the browser sends is checked before it is used. This holds even if that check errs.
    """

    def __init__(self, own: Iterable[Path], earlier: "Sources | None") -> None:
        self.saves, self.closed = Saves({}), False
        self._own = list(own)
        self._drafts: set[Path] = set()
        """Those that the work itself has just written, as when a sheet is read back."""
        self._allowed: set[Path] = set(earlier._allowed) if earlier else set()

    def _is_own(self, path: Path) -> bool:
        return any(map(Path(os.path.normpath(path)).is_relative_to, self._own))

    def seeks(self, path: Path, is_needed: bool) -> None:
        if self._is_own(path) or path in self._drafts:
            return
        if not self.closed:
            self._allowed.add(path)
        if path in self._allowed:
            self.saves.seeks(path, is_needed)
        elif is_needed:
            raise InputError(f"the page cannot open {path.name}: give it on the command line")

    def opens(self, path: Path, to_write: bool) -> None:
        if to_write and self.closed:
            self._drafts.add(path)
        if not self._is_own(path):
            self.saves.opens(path, to_write)

    def wrote(self, path: Path) -> None:
        pass

    def is_own(self, path: Path) -> bool:
        return False
