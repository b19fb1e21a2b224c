"""Calls the API and prints its result."""

from __future__ import annotations

import contextlib
import json
import logging
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from balance.errors import printable

if TYPE_CHECKING:
    from balance.report import Outline

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
"""Exit statuses. A target that was not reached counts as a failure."""

Printer = Callable[[Any, "Outline"], None]
"""Prints a result, given with its outline, on standard output."""


def say(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def summary(result: Any, outline: Outline) -> None:
    from balance.report import terminal

    terminal.show(outline)


def rules_file(result: Any, outline: Outline) -> None:
    """Into a pipe it goes as ASCII, which Windows PowerShell's `>` cannot garble."""
    click.echo(outline.printout if sys.stdout.isatty() else result._ascii_text(), nl=False)


def nothing(result: Any, outline: Outline) -> None:
    pass


class Answer(NamedTuple):
    result: Any
    said: set[str]
    """What was logged on the way to it."""


@dataclass(frozen=True)
class Question:
    """A function of the API with the options that were given, and how its result is printed."""

    function: Callable[..., Any]
    given: dict[str, Any]
    as_json: bool = False
    printer: Printer = summary

    def without(self, *options: str) -> Question:
        return replace(self, given={k: v for k, v in self.given.items() if k not in options})

    def answer(self) -> Any:
        answer = self.ask()
        self.show(answer)
        return answer.result

    def quiet(self) -> contextlib.AbstractContextManager[Any]:
        """Whatever a user's own code prints must not spoil the JSON."""
        return contextlib.redirect_stdout(sys.stderr) if self.as_json else contextlib.nullcontext()

    def ask(self) -> Answer:
        from balance.experiments import interim

        with self.quiet(), _heard() as said, interim.shown_by(_so_far):
            return Answer(self.function(**self.given), said)

    def show(self, answer: Answer, on_one_line: bool = False) -> None:
        """`on_one_line` is for JSON that is one of many."""
        from balance.report.blocks import messages

        result = answer.result
        if isinstance(result, list):
            _checks(result)
            return
        outline = result._outline(whole=False)
        if self.as_json:
            click.echo(json.dumps(result.to_dict(), indent=None if on_one_line else 2))
        else:
            self.printer(result, outline)
        for message in messages(outline):
            # A note is told as soon as it is known, and in a batch without the name of its run.
            if not {printable(message), printable(message).partition(": ")[2]} & answer.said:
                say(message, err=True)
        for path in (*self.given.get("report", ()), self.given.get("csv")):
            if path:
                say(f"Wrote {path}", err=True)


def _so_far(result: Any) -> None:
    """Its notes have been told already."""
    outline = result._outline(whole=False)
    summary(result, outline)
    for text in outline.warnings:
        say(f"Warning: {text}", err=True)


def _checks(lines: list[str]) -> None:
    """What `check` returns, which is no report."""
    from balance.experiments.conformance import NOTE

    for line in lines:
        say(line if line.startswith(NOTE) else f"Passed: {line}")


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
