"""Draws an outline's summary on a terminal, or as plain text."""

import io
from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from balance.errors import printable
from balance.report.blocks import Block, Heading, Verbatim, blocks, body
from balance.report.charts import Table
from balance.report.outline import Outline


def show(outline: Outline) -> None:
    """On standard output. Its `messages` belong on standard error, and are left to the caller."""
    _print(body(outline), _console())


def as_text(outline: Outline) -> str:
    text = io.StringIO()
    _print(blocks(outline), _console(file=text, force_terminal=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines()).strip("\n")


def _console(**options: Any) -> Console:
    """Wide when it is a file or a pipe, so that rows are not folded."""
    console = Console(highlight=False, force_jupyter=False, **options)
    if not console.is_terminal:
        console.width = 160
    return console


def _text(text: str, style: str = "") -> Text:
    """A card called `[bold]` stays that, and one with an escape code in its name does nothing."""
    return Text(printable(text), style)


def _print(shown: Iterable[Block], console: Console) -> None:
    for at, block in enumerate(shown):
        if isinstance(block, Table):
            console.print(Text(), _table(block), Text(), sep="\n")
        elif isinstance(block, Heading):
            if at:
                console.print()
            console.print(_text(block.text, "bold"))
        elif isinstance(block, Verbatim):
            console.print(_text(block.text), soft_wrap=True)
        else:
            console.print(_text(block), soft_wrap=not console.is_terminal)


def _table(table: Table) -> RichTable:
    drawn = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for heading, numeric in zip(table.headings, table.numeric(), strict=True):
        drawn.add_column(_text(heading), justify="right" if numeric else "left", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(_text, row))
    return drawn
