"""The errors a user meets, and the wording they share."""

import difflib
import inspect
import logging
import re
from collections.abc import Callable, Iterable

_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""All but the tab and the newline, and those that turn the direction of text."""


def printable(text: str) -> str:
    """With its control characters spelt out, so that a name cannot drive the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _make_printable(record: logging.LogRecord) -> bool:
    record.msg, record.args = printable(record.getMessage()), None
    return True


logging.getLogger("balance").addFilter(_make_printable)


class BalanceError(Exception):
    """Anything that `balance` explains in one message, without a traceback."""

    def __str__(self) -> str:
        return printable(super().__str__())


class InputError(BalanceError, ValueError):
    """Bad input, found before any game is played. The command exits with 2."""


class UsageError(InputError):
    """Bad input in the command's own words, which no change to a file could put right."""


class RunError(BalanceError, RuntimeError):
    """A run that began and could not finish. The command exits with 1."""


def suggestion(word: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to `word`, or lists them if none is near."""
    names = {name.casefold(): name for name in valid}
    near = difflib.get_close_matches(word.casefold(), names, n=1, cutoff=0.55)
    if near:
        return f"Did you mean '{names[near[0]]}'?"
    if not names:
        return "There are none to choose from."
    shown = list(names.values())
    return f"Choose from: {', '.join(shown[:24])}{', …' if len(shown) > 24 else '.'}"


def parameters_of(function: Callable[..., object], skipped: int = 0) -> str:
    """`(to, count=1)`, without the first few."""
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def plural(count: int, noun: str, nouns: str = "") -> str:
    """`1 card`, `2,000 cards`."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"
