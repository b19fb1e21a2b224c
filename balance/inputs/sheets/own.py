"""The sheet from which a game takes its deck."""

import os
import weakref
from dataclasses import dataclass
from pathlib import Path

from balance.core.game import Game
from balance.files import StrPath, named
from balance.inputs.sheets.formats import split_tab
from balance.inputs.sheets.sought import ChosenColumns


@dataclass(frozen=True)
class OwnSheet:
    file: Path
    """Absolute, so that the working folder may change."""
    tab: str | None
    chosen: ChosenColumns
    content: bytes
    """As the game read it."""
    notes: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        """As `--deck` would take it."""
        here = Path.cwd()
        file = os.fspath(self.file.relative_to(here) if here in self.file.parents else self.file)
        return file if self.tab is None else f"{file}#{self.tab}"

    def is_at(self, path: StrPath) -> bool:
        file, tab = split_tab(path)
        return tab == self.tab and named(file).resolve() == self.file.resolve()


_by_base: weakref.WeakKeyDictionary[type, OwnSheet] = weakref.WeakKeyDictionary()


def remember(base: type, sheet: OwnSheet) -> None:
    """`base` is the class of settings that was made from the sheet."""
    _by_base[base] = sheet


def own_sheet(game: Game) -> OwnSheet | None:
    return next((_by_base[base] for base in game.settings.__mro__ if base in _by_base), None)
