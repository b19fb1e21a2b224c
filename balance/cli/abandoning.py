"""Gives up a run once a file that it read has been saved again."""

import contextlib
import ctypes
import os
import sys
import threading
from collections.abc import Iterator

from balance import progress
from balance.cli.saves import Saves

_POLL_SECONDS = 0.05


class Stale(BaseException):
    """It passes any `except Exception`, in our code or a user's."""


@contextlib.contextmanager
def unless_saved(saves: Saves) -> Iterator[None]:
    """Raises `Stale` where that does no harm: at a checkpoint, or in the user's own Python.

    So the compiler is never left half way, and yet a loop in a user's file cannot hold up its cure.
    """
    worker, is_stale, has_ended = threading.get_ident(), threading.Event(), threading.Event()

    def check() -> None:
        if is_stale.is_set():
            raise Stale

    def keep_looking() -> None:
        while not has_ended.wait(_POLL_SECONDS):
            if saves.are_stale():
                is_stale.set()
                break
        own = {os.path.abspath(path) for path in saves.contents}
        while not has_ended.wait(_POLL_SECONDS / 10):
            if sys._current_frames()[worker].f_code.co_filename in own:
                thread, error = ctypes.c_ulong(worker), ctypes.py_object(Stale)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
                has_ended.wait(_POLL_SECONDS)

    thread = threading.Thread(target=keep_looking, name="saves", daemon=True)
    thread.start()
    try:
        with progress.checkpoints(check):
            yield
    finally:
        has_ended.set()
        thread.join()
