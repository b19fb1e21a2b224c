"""The sheet from which a game takes its deck, and its way to a machine that lacks the file."""

import contextlib
import os
import weakref
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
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


@dataclass
class Luggage:
    """The sheets of some code that is being run, under keys that are the same on any machine."""

    brought: Mapping[str, bytes] = field(default_factory=dict)
    """To be read in place of the files."""
    read: dict[str, bytes] = field(default_factory=dict)

    @contextlib.contextmanager
    def in_force(self) -> Iterator[None]:
        token = _luggage.set(self)
        try:
            yield
        finally:
            _luggage.reset(token)


_luggage: ContextVar[Luggage | None] = ContextVar("luggage", default=None)


def luggage() -> Luggage:
    """That of the file which is being loaded; outside any, an empty one."""
    return _luggage.get() or Luggage()
