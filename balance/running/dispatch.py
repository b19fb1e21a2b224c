"""Sends tasks to a cluster, and gets their results in order though workers leave or freeze.

A worker that holds the run up is set aside, and its tasks are sent to the others as well. Whichever
copy ends first counts, so a wrong suspicion costs only work.
"""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any

from balance.errors import RunError
from balance.running.connection import Connection
from balance.running.pulse import Pulse

_POLL_SECONDS = 0.01
_LOOK_EVERY_SECONDS = 2.0
_DESERTED_SECONDS = 60
"""How long a run waits after its last worker has gone, in case one is being restarted."""
_FROZEN_SECONDS = 15
"""A worker that gives no answer, or does no work on its tasks, for so long is set aside."""
_LOST_SECONDS = 300
"""When every worker has been frozen for so long, the run ends."""
_SLOW_SECONDS = 120
"""A task that takes so long, and far longer than any before it, may be stuck though it is busy."""
_FAR_LONGER = 3

_log = logging.getLogger("balance")


@dataclass
class _Copy:
    """One sending of a task."""

    future: Any
    allowed: frozenset[str]
    """The workers that may take it; any may, if there are none."""
    download: Future[Any] | None = None
    is_held_up: bool = False


@dataclass
class _Task:
    expression: str
    names: Mapping[str, Any]
    priority: int
    copies: list[_Copy] = field(default_factory=list)


class Dispatcher:
    """A queue of tasks: `send` adds one, and `next_result` waits for the oldest."""

    def __init__(self, connection: Connection, workers: Mapping[str, int]) -> None:
        self._connection, self._workers = connection, workers
        self._queue: deque[_Task] = deque()
        self._sent = 0
        self._aside: dict[str, Any] = {}
        """For each worker set aside, a trial task. It is taken back when it has done that."""
        self._pulses: dict[str, Pulse] = {}
        self._patience: float = _SLOW_SECONDS
        self._seen = self._looked = time.monotonic()
        self.threads = sum(workers.values())
        """Of the workers in use, when there last were any."""

    def __len__(self) -> int:
        return len(self._queue)

    def send(self, expression: str, names: Mapping[str, Any]) -> None:
        self._sent += 1
        self._queue.append(_Task(expression, names, -self._sent))
        with self._connection.explained():
            self._send_copy(self._queue[-1])

    def clear(self) -> None:
        """Dask drops the tasks that are left."""
        self._queue.clear()

    def next_result(self) -> Any:
        task, since = self._queue[0], time.monotonic()
        with self._connection.explained():
            while True:
                if time.monotonic() > self._looked + _LOOK_EVERY_SECONDS:
                    self._look(since)
                if arrived := self._poll(task):
                    self._queue.popleft()
                    self._patience = max(self._patience, _FAR_LONGER * (time.monotonic() - since))
                    return arrived.result()

    def set_aside(self, worker: str, trouble: str) -> None:
        if worker in self._aside:
            return
        self._aside[worker] = self._connection.submit_trial(worker)
        if self._trusted():
            _log.warning(f"The worker {worker} {trouble}: the others take over its games.")
        else:
            _log.warning(f"The worker {worker} {trouble}: waiting for it, or for another to join.")

    def _trusted(self) -> frozenset[str]:
        return frozenset(self._workers.keys() - self._aside.keys())

    def _send_copy(self, task: _Task) -> None:
        allowed = self._trusted() if self._aside else frozenset()
        future = self._connection.submit(task.expression, task.names, task.priority, allowed)
        task.copies.append(_Copy(future, allowed))

    def _poll(self, task: _Task) -> Future[Any] | None:
        """Wait a moment for a copy's result. Its worker may freeze even as it is downloaded."""
        for copy in task.copies:
            if not copy.download and copy.future.done():
                copy.download = self._connection.fetch(copy.future)
                break  # Dask joins downloads that begin together, and then both wait
        downloads = [copy.download for copy in task.copies if copy.download]
        if downloads:
            wait(downloads, _POLL_SECONDS, FIRST_COMPLETED)
        else:
            time.sleep(_POLL_SECONDS)
        return next((download for download in downloads if download.done()), None)

    def _look(self, since: float) -> None:
        """See to the workers. The oldest task has been waited for `since` then."""
        self._count_workers()
        is_waiting = time.monotonic() > since + _LOOK_EVERY_SECONDS
        if not self._workers or not (is_waiting or self._aside):
            return
        copies = [copy for task in self._queue for copy in task.copies]
        holders = self._connection.holders([copy.future for copy in copies])
        if is_waiting:
            self._find_frozen(holders, since)
            self._find_slow(holders, since)
        for task in self._queue:
            self._send_again_if_held_up(task, holders)

    def _count_workers(self) -> None:
        """Use those that have joined or recovered, and give up if all have gone for a while."""
        self._workers, now = self._connection.workers(), time.monotonic()
        for worker, trial in list(self._aside.items()):
            if worker not in self._workers or trial.done():
                del self._aside[worker]
                self._pulses.pop(worker, None)
        self.threads = sum(self._workers[worker] for worker in self._trusted()) or self.threads
        explain = self._connection.with_versions
        if self._workers:
            self._seen = now
        elif self._seen == self._looked:
            _log.warning(explain("Every worker has gone: waiting for one to join."))
        elif now > self._seen + _DESERTED_SECONDS:
            address = self._connection.address
            raise RunError(explain(f"the scheduler at {address} has no workers left"))
        self._looked = now

    def _find_frozen(self, holders: Mapping[str, str], since: float) -> None:
        futures = (copy.future for task in self._queue for copy in task.copies)
        playing = {holders.get(future.key) for future in futures if not future.done()}
        last_work = since
        for worker in self._workers:
            if worker not in self._pulses:
                self._pulses[worker] = Pulse(self._connection, worker)
            pulse = self._pulses[worker]
            pulse.feel(has_work=worker in playing or worker in self._aside)
            last_work = max(last_work, pulse.worked)
            if _since(pulse.answered, since) > _FROZEN_SECONDS:
                self.set_aside(worker, "has stopped answering")
                self._drop_results_on(worker, holders)
            elif _since(pulse.worked, since) > _FROZEN_SECONDS:
                self.set_aside(worker, "answers, but has stopped working")
        if not self._trusted() and _since(last_work) > _LOST_SECONDS:
            raise RunError(
                f"every worker of {self._connection.address} has been frozen for "
                f"{_since(last_work):.0f} seconds: restart {', '.join(self._workers)}"
            )

    def _drop_results_on(self, worker: str, holders: Mapping[str, str]) -> None:
        """Dask downloads only a few results at a time, so none may be left hanging."""
        for task in self._queue:
            for copy in list(task.copies):
                if copy.future.done() and holders.get(copy.future.key) == worker:
                    task.copies.remove(copy)
                    if copy.download:
                        copy.download.cancel()

    def _find_slow(self, holders: Mapping[str, str], since: float) -> None:
        if (waited := _since(since)) < self._patience:
            return
        self._patience = 2 * waited
        futures = (copy.future for copy in self._queue[0].copies)
        playing = {holders.get(future.key) for future in futures if not future.done()}
        slow = self._trusted() & playing
        for worker in slow:
            self.set_aside(worker, f"is busy, but has not ended its task in {waited:.0f} seconds")
        if not slow:
            _log.warning(f"Still waiting for the cluster, after {waited:.0f} seconds.")

    def _send_again_if_held_up(self, task: _Task, holders: Mapping[str, str]) -> None:
        trusted = self._trusted()
        for copy in task.copies:
            has_nowhere_to_go = copy.allowed and not copy.allowed & trusted
            if holders.get(copy.future.key) in self._aside or has_nowhere_to_go:
                copy.is_held_up = True
        if trusted and all(copy.is_held_up for copy in task.copies):
            self._send_copy(task)


def _since(*moments: float) -> float:
    """The seconds since the latest of these."""
    return time.monotonic() - max(moments)
