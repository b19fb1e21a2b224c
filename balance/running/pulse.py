"""Tells a frozen worker from a slow one, which still answers and still uses its processor.

Dask's heartbeat cannot: it comes from the worker's main thread, and goes on when a task hangs.
"""

import time

from balance.running.connection import Connection

_ASK_FOR_WORK_DONE = "(time := __import__('time')).process_time() - time.thread_time()"
"""The processor's seconds for every thread but the main one."""
_LEAST_LOAD = 0.02
"""Of one core. Dask's own helper threads take less."""


class Pulse:
    """When one worker last answered, and when it last worked, as far as `feel` has found."""

    def __init__(self, connection: Connection, worker: str) -> None:
        self._connection, self._worker = connection, worker
        self.answered = self.worked = time.monotonic()
        self._work_done: float | None = None
        self._question = connection.ask(worker, _ASK_FOR_WORK_DONE, {})

    def feel(self, has_work: bool) -> None:
        """Take the last question's answer, if it has come, and ask again."""
        now = time.monotonic()
        if not has_work:
            self.worked = now
        if not self._question.done():
            return
        if isinstance(work_done := self._question.result(), float):
            least = _LEAST_LOAD * (now - self.answered)
            if self._work_done is None or work_done - self._work_done > least:
                self.worked = now
            self.answered, self._work_done = now, work_done
        self._question = self._connection.ask(self._worker, _ASK_FOR_WORK_DONE, {})
