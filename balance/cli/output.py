"""Calls the API and prints its result."""

import contextlib
import json
import sys
from collections.abc import Callable
from typing import Any

import click

import balance

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
"""Exit statuses. A target that was not reached counts as a failure."""


def call(name: str, as_json: bool, **arguments: Any) -> Any:
    """Call the API function `name` with the options that were given, and print its result."""
    given = {key: value for key, value in arguments.items() if value not in (None, ())}
    return answer(lambda: getattr(balance, name)(**given), as_json, given)


def answer(ask: Callable[[], Any], as_json: bool, given: dict[str, Any]) -> Any:
    # Whatever a user's own code prints must not spoil the JSON.
    with contextlib.redirect_stdout(sys.stderr) if as_json else contextlib.nullcontext():
        result = ask()
    if as_json:
        click.echo(json.dumps(result.to_dict(), indent=2))
    elif not (given.get("save") and type(result).__name__ == "Rules"):
        from balance.experiments import display

        display.show(result._blocks(), display.console())
    for warning in result.warnings:
        click.echo(f"Warning: {warning}", err=True)
    for path in (*given.get("report", ()), given.get("csv")):
        if path:
            click.echo(f"Wrote {path}", err=True)
    return result
