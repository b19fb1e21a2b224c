"""The one thread that reads the game, takes the browser's requests and plays.

Long work reaches a `progress.checkpoint` several times a second. Requests are answered there, and
the work is given up if they, or a file that was saved, leave it unwanted.
"""

from __future__ import annotations

import contextlib
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from typing import Any, NoReturn

from balance import progress
from balance.cli.watch import error_in_words
from balance.errors import BalanceError
from balance.experiments.request import GameName
from balance.inputs.afresh import afresh
from balance.web.bench import Bench
from balance.web.session import Session
from balance.web.sources import Sources

Action = Callable[[Session], Any]
_POLL_SECONDS = 0.05


class _Unwanted(BaseException):
    """It passes any `except Exception`, in our code or a user's."""


class _Saved(BaseException):
    """A file that the baseline came from has changed."""


class Desk:
    def __init__(self, game: GameName, options: Mapping[str, Any], session: Session) -> None:
        self._game, self._options, self._session = game, options, session
        self._requests: queue.SimpleQueue[tuple[Action, Future[Any]]] = queue.SimpleQueue()
        self._sources: Sources | None = None
        self._is_wanted: Callable[[], bool] | None = None
        """Of the work under way. It is None while there is none, or a request is being answered."""
        self._looked_at, self._thread = 0.0, threading.get_ident()

    def ask(self, action: Action) -> Future[Any]:
        """From any thread."""
        future: Future[Any] = Future()
        self._requests.put((action, future))
        return future

    def run(self, on_ready: Callable[[], None]) -> NoReturn:
        """Until Ctrl-C. A baseline that cannot be read is refused at first, and later told of."""
        own = [self._session.folder.path, self._session.shelf.scratch]
        while True:
            earlier = self._sources
            sources = self._sources = Sources(own, earlier)
            with afresh(earlier.saves.contents if earlier else ()), sources.in_force():
                self._read(is_first=earlier is None)
                sources.closed = True
                if earlier is None:
                    on_ready()
                with contextlib.suppress(_Saved), progress.checkpoints(self._checkpoint):
                    self._work()
            self._session.give_up("A file was saved meanwhile.")
            sources.saves.end_run(also=earlier.saves.contents if earlier else ())
            sources.saves.wait(even_if_unchanged=True)

    def _read(self, is_first: bool) -> None:
        try:
            self._session.begin(Bench(self._game, self._options))
        except (Exception, SystemExit) as error:
            if is_first:
                raise
            self._session.halt(self._in_words(error))

    def _work(self) -> NoReturn:
        session = self._session
        while True:
            self._attend()
            if job := session.next_job():
                try:
                    with self._working(job.is_wanted):
                        job.do()
                except _Unwanted:
                    pass
                except (Exception, SystemExit) as error:  # a user's code may raise anything
                    self._look_at_files(at_once=True)
                    job.fail(self._in_words(error))
                self._look_at_files(at_once=True)
                session.post_results()
            else:
                self._attend(_POLL_SECONDS)

    @contextlib.contextmanager
    def _working(self, is_wanted: Callable[[], bool]) -> Iterator[None]:
        bulletin = self._session.bulletin
        with _logged_to(self._session.tell), progress.task(unit=progress.GAMES) as task:
            task.expect(0, is_exact=True)
            self._is_wanted, bulletin.read_progress = is_wanted, task.reading
            try:
                yield
            finally:
                self._is_wanted, bulletin.read_progress = None, None
                bulletin.post(aside="")

    def _checkpoint(self) -> None:
        is_wanted = self._is_wanted
        if is_wanted is None or threading.get_ident() != self._thread:
            return
        self._is_wanted = None
        self._attend()
        if not is_wanted():
            raise _Unwanted
        self._is_wanted = is_wanted

    def _attend(self, patience: float = 0.0) -> None:
        self._look_at_files()
        with contextlib.suppress(queue.Empty):
            while True:
                self._answer(*self._requests.get(block=patience > 0, timeout=patience))
                patience = 0.0

    def _answer(self, action: Action, future: Future[Any]) -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            with _logged_to(lambda text: None):
                future.set_result(action(self._session))
        except Exception as error:
            future.set_exception(BalanceError(self._in_words(error)))

    def _in_words(self, error: BaseException) -> str:
        return self._session.folder.without_place(error_in_words(error).removeprefix("Error: "))

    def _look_at_files(self, at_once: bool = False) -> None:
        now = time.monotonic()
        if self._sources and (at_once or now - self._looked_at >= _POLL_SECONDS):
            self._looked_at = now
            if self._sources.saves.are_stale():
                raise _Saved


@contextlib.contextmanager
def _logged_to(hear: Callable[[str], None]) -> Iterator[None]:
    """In place of the terminal, which would be told the same notes at every round."""

    def divert(record: logging.LogRecord) -> bool:
        hear(record.getMessage())
        return False

    logging.getLogger("balance").addFilter(divert)
    try:
        yield
    finally:
        logging.getLogger("balance").removeFilter(divert)
