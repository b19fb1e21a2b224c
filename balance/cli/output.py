"""Calls the API and prints its result."""

from __future__ import annotations

import contextlib
import json
import logging
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

import balance
from balance.errors import printable

if TYPE_CHECKING:
    from balance.report import Outline

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
"""Exit statuses. A target that was not reached counts as a failure."""

Printer = Callable[[Any, "Outline"], None]
"""Prints a result, given with its outline, on standard output."""


def say(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def _summary(result: Any, outline: Outline) -> None:
    from balance.report import terminal

    terminal.show(outline)


def rules_file(result: Any, outline: Outline) -> None:
    """Into a pipe it goes as ASCII, which Windows PowerShell's `>` cannot garble."""
    click.echo(outline.printout if sys.stdout.isatty() else result._ascii_text(), nl=False)


def nothing(result: Any, outline: Outline) -> None:
    pass


def call(name: str, as_json: bool, printer: Printer = _summary, **arguments: Any) -> Any:
    """Call the API function `name` with the options that were given, and print its result."""
    given = {key: value for key, value in arguments.items() if value not in (None, ())}
    return answer(lambda: getattr(balance, name)(**given), as_json, given, printer)


def answer(
    ask: Callable[[], Any], as_json: bool, given: dict[str, Any], printer: Printer = _summary
) -> Any:
    from balance.report.blocks import messages

    # Whatever a user's own code prints must not spoil the JSON.
    quiet = contextlib.redirect_stdout(sys.stderr) if as_json else contextlib.nullcontext()
    with quiet, _heard() as said:
        result = ask()
    outline = result._outline(whole=False)
    if as_json:
        click.echo(json.dumps(result.to_dict(), indent=2))
    else:
        printer(result, outline)
    for message in messages(outline):
        # A note is told as soon as it is known, and in a batch without the name of its run.
        if not {printable(message), printable(message).partition(": ")[2]} & said:
            say(message, err=True)
    for path in (*given.get("report", ()), given.get("csv")):
        if path:
            say(f"Wrote {path}", err=True)
    return result


@contextlib.contextmanager
def _heard() -> Iterator[set[str]]:
    """What is logged meanwhile."""
    said: set[str] = set()

    def hear(record: logging.LogRecord) -> bool:
        said.add(record.getMessage())
        return True

    logging.getLogger("balance").addFilter(hear)
    try:
        yield said
    finally:
        logging.getLogger("balance").removeFilter(hear)
