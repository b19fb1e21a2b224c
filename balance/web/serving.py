"""`serve`: the page with dials, on this machine only."""

from __future__ import annotations

import contextlib
import logging
import os
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Unpack

import uvicorn

from balance import files, inputs
from balance.errors import InputError, UsageError
from balance.experiments.request import GameName, Options, whole
from balance.web import folder
from balance.web.app import Site
from balance.web.desk import Desk
from balance.web.guard import LOOPBACK
from balance.web.session import Session
from balance.web.shelf import Shelf


def serve(
    game: GameName, *, port: int = 0, no_browser: bool = False, **options: Unpack[Options]
) -> None:
    """Open a page on which to change the game and see what that does. It runs until Ctrl-C.

    The options are those of `simulate`, and make the baseline. `games` is where the figures stop
    narrowing, and `out` is a folder in which to keep the page's versions. With `port` 0, any free
    one is taken. The first line printed is the page's address.
    """
    for name in ("report", "csv"):
        if options.get(name):
            raise UsageError(f"serve takes no --{name}: the page has buttons for its files")
    out, token, stdout = options.pop("out", None), secrets.token_hex(16), sys.stdout
    with (
        _listening(whole("the port", port, 0, 65_535)) as listener,
        folder.claimed(out, _subject(game, options)) as kept,
        tempfile.TemporaryDirectory(prefix="balance-") as scratch,
        contextlib.redirect_stdout(sys.stderr),  # nothing may be printed before the address
        contextlib.ExitStack() as running,
    ):
        session = Session(kept, Shelf(Path(scratch)))
        desk = Desk(game, options, session)
        site = Site(desk, session, token)

        def open_up() -> None:
            running.enter_context(_answering(site, listener))
            address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
            print(address, file=stdout, flush=True)
            logging.getLogger("balance").warning(
                "The page is at that address, until Ctrl-C. What you do there is kept in %s",
                kept.path,
            )
            if not no_browser:  # one that runs in the terminal would not return
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

        desk.run(open_up)


def _subject(game: Any, options: Any) -> list[str]:
    """What makes it the same page as before: the game and the files, from this folder."""
    paths = [options.get(name) for name in ("rules", "deck", "add_cards")]
    paths += [each.path for each in inputs.given_tables(options.get("table"))]
    if isinstance(game, str | os.PathLike) and os.fspath(game).lower().endswith(".py"):
        own = [os.path.abspath(files.named(game))]
    else:
        own = [str(getattr(game, "name", game)).lower(), os.getcwd()]
    return own + [os.path.abspath(files.named(path)) for path in paths if path]


@contextlib.contextmanager
def _listening(port: int) -> Iterator[socket.socket]:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"port {port} cannot be used: {os.strerror(error.errno or 0)}. "
            "Choose another, or leave out --port."
        ) from None
    with listener:
        yield listener


@contextlib.contextmanager
def _answering(site: Site, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        site.app(listener.getsockname()[1]),
        log_config=None,
        log_level="critical",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="page", daemon=True)
    thread.start()
    try:
        yield
    finally:
        site.is_closing = server.should_exit = True
        thread.join()
