"""A connection to a Dask scheduler, which explains its failures in a sentence.

Work is sent as text to the built-in `eval`, so that the scheduler, which unpacks every task, needs
only Dask, and so that a worker without this package can say so.
"""

from __future__ import annotations

import asyncio
import contextlib
import logging
import uuid
import warnings
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from balance.errors import BalanceError, InputError, RunError

_CONNECT_SECONDS = 3
_ANSWER_SECONDS = 20
_CLOSE_SECONDS = 0.4
_MOST_NAMED = 3
_GIVE_THE_ADDRESS = "Give the address that `dask scheduler` printed, such as tcp://HOST:8786."


class Connection:
    """No method waits on a worker, which may be frozen, or for long on the scheduler."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--scheduler needs Dask, which is not installed: "
                'pip install "tabletop-balance[cluster]"'
            ) from None
        if not address.strip():  # Dask would start a cluster of its own
            raise InputError(f"--scheduler is empty. {_GIVE_THE_ADDRESS}")
        self.address, self._dask = address, distributed
        self.other_versions: dict[str, str] = {}
        """Of Dask, by who has it. Many mixtures work, so these are named only after a failure."""
        with contextlib.ExitStack() as stack:
            stack.enter_context(_hushed())
            self.note_version("the scheduler", self._scheduler_version())
            # In two steps: a client that is turned away must be closed too, or it hangs at exit.
            self._client = distributed.Client.__new__(distributed.Client)
            stack.callback(self._close_client)
            with self.explained(InputError):
                self._client.__init__(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._closing = stack.pop_all()

    def _scheduler_version(self) -> str:
        """Asked without a client, which a scheduler of another version may turn away."""

        async def ask() -> str:
            security = self._dask.Security().get_connection_args("client")
            scheduler = self._dask.rpc(self.address, connection_args=security)
            async with scheduler, asyncio.timeout(_CONNECT_SECONDS):
                return (await scheduler.versions())["packages"]["distributed"]

        try:
            with ThreadPoolExecutor(1) as thread:  # in a notebook, this thread has a loop already
                return thread.submit(asyncio.run, ask()).result()
        except Exception as error:
            cause = "" if isinstance(error, OSError) else f" ({error})"
            raise InputError(
                f"no Dask scheduler answers at {self.address}{cause}. {_GIVE_THE_ADDRESS}"
            ) from None

    def close(self) -> None:
        self._closing.close()

    def _close_client(self) -> None:
        with contextlib.suppress(OSError, RuntimeError):
            self._client.close(timeout=_CLOSE_SECONDS)

    def note_version(self, who: str, version: str) -> None:
        if version != self._dask.__version__:
            self.other_versions[who] = version

    def with_versions(self, message: str) -> str:
        """The message, and then who has another version of Dask, if anyone has."""
        if not self.other_versions:
            return message
        own, others = self._dask.__version__, list(self.other_versions.items())
        named = [f"{who} has {version}" for who, version in others[:_MOST_NAMED]]
        if len(others) > _MOST_NAMED:
            named.append(f"{len(others) - _MOST_NAMED} more differ")
        return (
            f"{message.removesuffix('.')}. This machine has Dask {own}, but {', and '.join(named)}."
            f' Install one version on them all, and restart them: pip install "distributed=={own}"'
        )

    @contextlib.contextmanager
    def explained(self, kind: type[BalanceError] = RunError) -> Iterator[None]:
        """Dask fails in many ways, and passes on whatever a worker raised."""
        try:
            yield
        except BalanceError:
            raise
        except TimeoutError:
            message = f"the scheduler at {self.address} has stopped answering"
            raise kind(self.with_versions(message)) from None
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".strip(": .")
            message = f"the cluster at {self.address} failed ({cause})"
            raise kind(self.with_versions(message)) from None

    def workers(self) -> dict[str, int]:
        """Each worker's address, and its threads."""
        return self._client.nthreads(callback_timeout=_ANSWER_SECONDS)

    def holders(self, tasks: Collection[Any]) -> dict[str, str]:
        """By its key, the worker that has each task or its result, if any has."""

        async def ask() -> dict[str, str]:
            playing = await self._client.processing()
            finished = await self._client.who_has(list(tasks))
            found = {key: worker for worker, keys in playing.items() for key in keys}
            return found | {key: workers[0] for key, workers in finished.items() if workers}

        return self._begin(ask).result(_ANSWER_SECONDS)

    def submit(
        self,
        expression: str,
        names: Mapping[str, Any],
        priority: int = 0,
        workers: Collection[str] = (),
    ) -> Any:
        """A task for one of `workers`, if any are given. Dask drops it with its future."""
        key, allowed = f"balance-{uuid.uuid4().hex}", list(workers) or None
        return self._client.submit(
            eval, expression, names, key=key, priority=priority, workers=allowed
        )

    def submit_trial(self, worker: str) -> Any:
        """A task that is done as soon as this worker has a thread for it."""
        return self.submit("None", {}, priority=1, workers=[worker])

    def fetch(self, task: Any) -> Future[Any]:
        """Begin to download a task's result."""
        return self._begin(lambda: self._client.gather(task))

    def ask(self, worker: str, expression: str, names: Mapping[str, Any]) -> Future[Any]:
        """The value on a worker's main thread, or the exception: an `OSError` if it has gone."""

        async def ask() -> Any:
            answers = await self._client.run(
                eval, expression, names, workers=[worker], on_error="return"
            )
            return answers[worker]

        return self._begin(ask)

    def _begin(self, call: Callable[[], Awaitable[Any]]) -> Future[Any]:
        """On the client's own thread, its methods give awaitables and do not wait."""

        async def run() -> Any:
            return await call()

        return asyncio.run_coroutine_threadsafe(run(), self._client.loop.asyncio_loop)


@contextlib.contextmanager
def _hushed() -> Iterator[None]:
    """Dask logs tracebacks for the failures that are explained here in a sentence."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Mismatched versions")  # of any library at all
            yield
    finally:
        logger.setLevel(level)
