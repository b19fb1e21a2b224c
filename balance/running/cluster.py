"""Plays spans on a Dask cluster, and hands them back in order."""

from __future__ import annotations

import contextlib
import itertools
import json
import logging
import time
import uuid
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any

from balance.engine.playing import GameFailed
from balance.errors import InputError, RunError
from balance.running import provenance, worker
from balance.running.job import Job, Part, Span
from balance.running.saved.stored_job import StoredJob

_CONNECT_SECONDS = 3
_FIRST_WORKER_SECONDS = 3
_ANSWER_SECONDS = 20
_CLOSE_SECONDS = 0.4
_DESERTED_SECONDS = 60
"""How long a run waits after its last worker has gone, in case one is being restarted."""
_LOOK_EVERY_SECONDS = 2.0
_POLL_SECONDS = 0.01
_TASK_SECONDS = 0.3
"""Quick spans are sent several at a time, as each task costs Dask some milliseconds."""
_MOST_SPANS_A_TASK = 64
_AHEAD = 3

# Sent as text to the built-in `eval`, so that the scheduler, which unpacks every task, needs only
# Dask, and so that a worker without this package can say so.
_WORKER = f"__import__('importlib').import_module('{worker.__name__}')"
_ASK_BUILD, _ASK_TO_PLAY = f"{_WORKER}.build(game)", f"{_WORKER}.play_order(order)"


def check_can_travel(stored: StoredJob) -> None:
    data = stored.data
    for what, each in [("game", data["game"]), *(("strategy", s) for s in data["strategies"])]:
        if each["origin"] == provenance.OBJECT:
            raise InputError(
                f"the {what} '{each['name']}' is a Python object, and a cluster is sent only "
                "source files. Put it in a .py file, and give that file's path."
            )


@contextlib.contextmanager
def _hushed() -> Iterator[None]:
    """Dask logs tracebacks for the failures that are explained here in a sentence."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


class Cluster:
    """A connection to a scheduler whose workers have all been checked."""

    def __init__(self, address: str, stored: StoredJob) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--scheduler needs Dask, which is not installed: "
                'pip install "tabletop-balance[cluster]"'
            ) from None
        self._address, self._dask = address, distributed
        self._game = stored.data["game"]["name"]
        self._spans_a_task = 1
        self._closing = contextlib.ExitStack()
        try:
            self._closing.enter_context(_hushed())
            self._client = self._connect()
            self._closing.callback(self._client.close, timeout=_CLOSE_SECONDS)
            self._threads = self._wait_for_workers()
            self._check_workers()
        except BaseException:
            self.close()
            raise
        self._seen = self._looked = time.monotonic()

    def _connect(self) -> Any:
        remedy = "Give the address that `dask scheduler` printed, such as tcp://HOST:8786."
        if not self._address.strip():  # Dask would start a cluster of its own
            raise InputError(f"--scheduler is empty. {remedy}")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about versions of libraries that we do not use
                return self._dask.Client(
                    self._address, timeout=_CONNECT_SECONDS, set_as_default=False
                )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = "" if isinstance(error, OSError) else f" ({error})"
            raise InputError(
                f"no Dask scheduler answers at {self._address}{cause}. {remedy}"
            ) from None

    def _count_threads(self) -> int:
        return sum(self._client.nthreads(callback_timeout=_ANSWER_SECONDS).values())

    def _wait_for_workers(self) -> int:
        deadline = time.monotonic() + _FIRST_WORKER_SECONDS
        while not (threads := self._count_threads()):
            if time.monotonic() > deadline:
                raise InputError(
                    f"the scheduler at {self._address} has no workers. "
                    f"Start one on each machine: dask worker {self._address}"
                )
            time.sleep(_POLL_SECONDS * 10)
        return threads

    def _check_workers(self) -> None:
        own, names = worker.build(self._game), {"game": self._game}
        try:
            answers = self._client.run(
                eval, _ASK_BUILD, names, on_error="return", callback_timeout=_ANSWER_SECONDS
            )
        except TimeoutError:
            raise InputError(f"a worker of {self._address} does not answer: restart it") from None
        remedy = "Install the same release of balance and of Python as here, and restart it."
        for address, answer in answers.items():
            if isinstance(answer, OSError):  # it has just gone, and the scheduler will notice
                continue
            if isinstance(answer, Exception):
                raise InputError(f"the worker {address} cannot load balance ({answer}). {remedy}")
            if others := [name for name in own if answer.get(name) != own[name]]:
                raise InputError(
                    f"the worker {address} has other sources than this machine "
                    f"({', '.join(others)}). {remedy}"
                )

    def close(self) -> None:
        with contextlib.suppress(OSError, RuntimeError):
            self._closing.close()

    def play(
        self, job: Job, stored: StoredJob, spans: Iterable[Span]
    ) -> Generator[Part, None, None]:
        """Dask drops the tasks that are left when the iterator is closed."""
        tasks = self._submit(_Orders(job, stored), iter(spans))
        queued: deque[Any] = deque()
        try:
            while True:
                while len(queued) < self._threads * _AHEAD and (task := next(tasks, None)):
                    queued.append(task)
                if not queued:
                    return
                reply = self._result(queued[0])
                queued.popleft()
                yield from reply.parts
                self._raise_problem(job, reply)
                fitting = _TASK_SECONDS * len(reply.parts) / max(reply.seconds, 1e-6)
                self._spans_a_task = max(1, min(round(fitting), _MOST_SPANS_A_TASK))
        finally:
            queued.clear()

    def _submit(self, orders: _Orders, spans: Iterator[Span]) -> Iterator[Any]:
        for number in itertools.count():
            if not (some := list(itertools.islice(spans, self._spans_a_task))):
                return
            order = worker.order(orders.shared, orders.scenarios(some), some, self._threads)
            key = f"balance-{uuid.uuid4().hex}"
            with self._explained():
                future = self._client.submit(
                    eval, _ASK_TO_PLAY, {"order": order}, key=key, priority=-number
                )
            yield future

    def _result(self, future: Any) -> worker.Reply:
        with self._explained():
            self._look_at_workers()
            while not future.done():  # a timeout on `result` would also cut the download short
                time.sleep(_POLL_SECONDS)
                self._look_at_workers()
            return future.result()

    def _look_at_workers(self) -> None:
        """Use those that have joined, and give up if there have been none for a while."""
        if (now := time.monotonic()) < self._looked + _LOOK_EVERY_SECONDS:
            return
        if threads := self._count_threads():
            self._threads, self._seen = threads, now
        elif self._seen == self._looked:
            logging.getLogger("balance").warning("Every worker has gone: waiting for one to join.")
        elif now > self._seen + _DESERTED_SECONDS:
            raise RunError(f"the scheduler at {self._address} has no workers left")
        self._looked = now

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        """Dask fails in many ways, and passes on whatever a worker raised."""
        try:
            yield
        except RunError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise RunError(f"the cluster at {self._address} failed ({cause})") from None

    def _raise_problem(self, job: Job, reply: worker.Reply) -> None:
        if reply.failed_game:
            scenario, index = reply.failed_game
            raise GameFailed(reply.problem, job.seed, index, job.scenarios[scenario])
        if reply.problem:
            raise RunError(f"a worker of {self._address} cannot play this: {reply.problem}")


class _Orders:
    """A job's description, cut up so that a task carries only the scenarios that it plays."""

    def __init__(self, job: Job, stored: StoredJob) -> None:
        self._job, self._data = job, stored.data
        game = self._data["game"]
        shared = {"build": worker.build(game["name"]), "game": game}
        self.shared = json.dumps(shared | {"settings": self._data["settings"]})
        self._kernels: dict[str, str] = {}

    def scenarios(self, spans: Sequence[Span]) -> dict[int, str]:
        needed = {at for span in spans for at in (*span.scenarios, *span.baselines)}
        return {at: self._scenario(at) for at in needed}

    def _scenario(self, at: int) -> str:
        own, strategies = self._data["scenarios"][at], self._data["strategies"]
        seating = repr((own["players"], own["sides"]))
        if seating not in self._kernels:
            self._kernels[seating] = worker.kernels_of(self._job.scenarios[at])
        return json.dumps(
            {
                "changes": own["changes"],
                "players": [strategies[place] for place in own["players"]],
                "sides": {side: strategies[place] for side, place in own["sides"].items()},
                "kernels": self._kernels[seating],
            }
        )
