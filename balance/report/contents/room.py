"""How much an outline may hold: paper has to cut long lists, and a screen can scroll."""

import contextlib
import sys
from collections.abc import Iterator
from contextvars import ContextVar

_is_screen = ContextVar("is_screen", default=False)


@contextlib.contextmanager
def on_a_screen() -> Iterator[None]:
    """Outlines that are built meanwhile have none of paper's cuts."""
    token = _is_screen.set(True)
    try:
        yield
    finally:
        _is_screen.reset(token)


def is_screen() -> bool:
    return _is_screen.get()


def most(on_paper: int) -> int:
    """How many to show, of what paper has room for only so many."""
    return sys.maxsize if is_screen() else on_paper


def ditto(text: str) -> str:
    """For a cell that repeats the one above. On a screen, sorting may part the two."""
    return text if is_screen() else ""
