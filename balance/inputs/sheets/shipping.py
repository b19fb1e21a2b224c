"""Takes the sheets that a game's code reads to a machine that lacks the files."""

import contextlib
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass
class ShippedSheets:
    """The sheets of some code that is being run, under keys that are the same on any machine."""

    brought: Mapping[str, bytes] = field(default_factory=dict)
    """To be read in place of the files."""
    read: dict[str, bytes] = field(default_factory=dict)

    @contextlib.contextmanager
    def in_force(self) -> Iterator[None]:
        token = _in_force.set(self)
        try:
            yield
        finally:
            _in_force.reset(token)


_in_force: ContextVar[ShippedSheets | None] = ContextVar("shipped_sheets", default=None)


def shipped_sheets() -> ShippedSheets:
    """Those of the file that is being loaded; outside any, none."""
    return _in_force.get() or ShippedSheets()
