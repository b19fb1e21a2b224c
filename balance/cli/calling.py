"""From a command's options to its answer: once, or with `--watch` after every save."""

from typing import Any

import balance
from balance.cli.output import Printer, Question, summary


def call(
    name: str,
    as_json: bool = False,
    watch: bool = False,
    printer: Printer = summary,
    **arguments: Any,
) -> Any:
    """Call the API function `name` with the options that were given, and print its result."""
    given = {key: value for key, value in arguments.items() if value not in (None, ())}
    question = Question(getattr(balance, name), given, as_json, printer)
    if not watch:
        return question.answer()
    from balance.cli.watch import watch as keep_answering

    return keep_answering(question)
