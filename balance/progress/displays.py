"""Shows progress: as a bar on a terminal or in a notebook, and elsewhere as a line now and then."""

from __future__ import annotations

import contextlib
import html
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from balance.errors import printable
from balance.progress.reading import Reading

_BAR_CELLS = 20
_LONGEST_PAUSE = 300.0


class Display:
    """A context in which `draw` is called from another thread."""

    def pauses(self) -> Iterator[float]:
        """The seconds before each drawing. Work that ends within the first shows nothing."""
        yield 1.0
        while True:
            yield 0.25

    def draw(self, reading: Reading) -> None:
        raise NotImplementedError

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass


class Lines(Display):
    """For a file or a pipe. They grow rarer, so that a night's run does not fill a log."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def pauses(self) -> Iterator[float]:
        pause = 10.0
        while True:
            yield pause
            pause = min(1.25 * pause, _LONGEST_PAUSE)

    def draw(self, reading: Reading) -> None:
        self._stream.write(f"{printable(str(reading))}\n")
        self._stream.flush()


class Bar(Display):
    """One line, drawn over itself. It makes way for whatever else is printed, by anyone."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._lock = stream, threading.RLock()
        self._stack = contextlib.ExitStack()
        self._width = 0
        self._done = 0.0
        self._is_mid_line = self._was_written = False

    def __enter__(self) -> None:
        logging.getLogger("balance").addFilter(self._before_message)
        self._stack.callback(logging.getLogger("balance").removeFilter, self._before_message)
        self._stack.enter_context(contextlib.redirect_stderr(self._shared(self._stream)))
        if _is_terminal(sys.stdout):
            self._stack.enter_context(contextlib.redirect_stdout(self._shared(sys.stdout)))

    def __exit__(self, *error: object) -> None:
        self._stack.close()
        self._erase()

    def _shared(self, stream: TextIO) -> Any:
        return _Shared(stream, self._before_writing)

    def _before_message(self, record: logging.LogRecord) -> bool:
        self._before_writing("\n")
        return True

    def _before_writing(self, text: str) -> None:
        with self._lock:
            self._erase()
            self._was_written, self._is_mid_line = True, not text.endswith("\n")

    def draw(self, reading: Reading) -> None:
        with self._lock:
            has_moved, self._done = reading.done != self._done, reading.done
            if self._was_written:
                # Until the work moves on, what was written may have been a debugger's.
                self._was_written = self._is_mid_line or not has_moved
                return
            text, room = printable(str(reading)), self._columns() - 1
            if reading.share is not None and len(text) + _BAR_CELLS < room:
                text = f"{self._cells(reading.share)} {text}"
            self._write(f"\r{text.ljust(self._width)[:room]}")
            self._width = min(len(text), room)

    def _cells(self, share: float) -> str:
        full, empty = "█░" if self._stream.encoding.lower() == "utf-8" else "#-"
        return (full * int(share * _BAR_CELLS)).ljust(_BAR_CELLS, empty)

    def _columns(self) -> int:
        with contextlib.suppress(OSError, ValueError):
            return os.get_terminal_size(self._stream.fileno()).columns or 80
        return 80

    def _erase(self) -> None:
        if self._width:
            self._write(f"\r{' ' * self._width}\r")
            self._width = 0

    def _write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()


class _Shared:
    """A stream that says what is about to be written to it."""

    def __init__(self, stream: TextIO, tell: Callable[[str], None]) -> None:
        self._stream, self._tell = stream, tell

    def write(self, text: str) -> int:
        if text and isinstance(text, str):
            self._tell(text)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class InNotebook(Display):
    """One output of the cell, which is updated, and left empty at the end."""

    def __init__(self, display: Callable[..., Any]) -> None:
        self._display = display
        self._output: Any = None

    def draw(self, reading: Reading) -> None:
        text = printable(str(reading))
        value = "" if reading.share is None else f' value="{reading.share:.3f}"'
        shown = {
            "text/plain": text,
            "text/html": f"<progress{value}></progress> {html.escape(text)}",
        }
        if self._output is None:
            self._output = self._display(shown, raw=True, display_id=True)
        else:
            self._output.update(shown, raw=True)

    def __exit__(self, *error: object) -> None:
        if self._output is not None:
            self._output.update({"text/plain": "", "text/html": ""}, raw=True)


def _is_terminal(stream: TextIO | None) -> bool:
    with contextlib.suppress(AttributeError, ValueError):
        return stream is not None and stream.isatty()
    return False


def _chosen() -> Display | None:
    ipython: Any = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        return InNotebook(sys.modules["IPython.display"].display)
    if sys.stderr is None:
        return None
    return Bar(sys.stderr) if _is_terminal(sys.stderr) else Lines(sys.stderr)


@contextlib.contextmanager
def showing(read: Callable[[], Reading]) -> Iterator[None]:
    """Meanwhile a thread shows what `read` gives, so the work itself never stops to draw."""
    display, has_ended = _chosen(), threading.Event()
    if display is None:
        yield
        return

    def keep_drawing() -> None:
        with contextlib.suppress(OSError, ValueError):  # the stream has been closed
            for pause in display.pauses():
                if has_ended.wait(pause):
                    return
                display.draw(read())

    thread = threading.Thread(target=keep_drawing, name="progress", daemon=True)
    with display:
        thread.start()
        try:
            yield
        finally:
            has_ended.set()
            thread.join()
