"""Results that are shown while the whole answer is still to be waited for."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from balance.experiments.result import Result

_shower: ContextVar[Callable[[Result], None] | None] = ContextVar("shower", default=None)


@contextlib.contextmanager
def shown_by(shower: Callable[[Result], None]) -> Iterator[None]:
    token = _shower.set(shower)
    try:
        yield
    finally:
        _shower.reset(token)


def show(result: Result) -> None:
    """Unless someone has asked for it, it is logged as the notes are."""
    if shower := _shower.get():
        shower(result)
    else:
        logging.getLogger("balance").warning("%r", result)
