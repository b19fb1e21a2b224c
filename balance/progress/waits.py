"""Lets a caller give up on long work, at points where nothing is left half done."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

_check: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)
_is_impatient = ContextVar("is_impatient", default=False)


@contextlib.contextmanager
def checkpoints(check: Callable[[], None]) -> Iterator[None]:
    """Meanwhile each `checkpoint` calls `check`, which ends the work by raising."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def checkpoint() -> None:
    """Long work calls this several times a second, where an exception would do no harm."""
    if check := _check.get():
        check()


class LongWait(Exception):
    """Work that may take minutes was not begun. The message goes on from "must wait"."""


@contextlib.contextmanager
def impatient() -> Iterator[None]:
    """Meanwhile `before_long_wait` raises `LongWait`, so that other things can be done first."""
    token = _is_impatient.set(True)
    try:
        yield
    finally:
        _is_impatient.reset(token)


def before_long_wait(reason: str) -> None:
    if _is_impatient.get():
        raise LongWait(reason)
