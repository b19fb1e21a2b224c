"""Results laid out once, for both a terminal and a notebook."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Verbatim:
    """Lines that must keep their shape, such as a board."""

    text: str


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Sequence[int] = (0,)
    """The columns that hold words; the others hold figures."""


Block = Heading | Verbatim | Grid | str


def show(blocks: Iterable[Block], console: Console) -> None:
    """Print. Every string is wrapped as `Text`, so that a card called `[bold]` stays that."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    for at, block in enumerate(blocks):
        if isinstance(block, Grid):
            table = Table(
                box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True
            )
            for column, name in enumerate(block.header):
                table.add_column(
                    Text(name),
                    justify="left" if column in block.words else "right",
                    overflow="fold",
                )
            for row in block.rows:
                table.add_row(*map(Text, row))
            console.print(Text(), table, Text(), sep="\n")
        elif isinstance(block, Heading):
            console.print(Text("\n" * bool(at)) + Text(block.text, "bold"))
        else:
            verbatim = isinstance(block, Verbatim) or not console.is_terminal
            console.print(Text(getattr(block, "text", str(block))), soft_wrap=verbatim)


def console(**options: object) -> Console:
    """Standard output; wide when it is a file or a pipe, so that rows are not folded."""
    from rich.console import Console

    made = Console(highlight=False, force_jupyter=False, **options)  # type: ignore[arg-type]
    if not made.is_terminal:
        made.width = 160
    return made


def as_text(blocks: Iterable[Block]) -> str:
    import io

    text = io.StringIO()
    show(blocks, console(file=text, force_terminal=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines()).strip("\n")


def as_html(blocks: Iterable[Block]) -> str:
    # The classes stop a notebook from reading a card's `$` as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_html, blocks))}</div>'


def _html(block: Block) -> str:
    def cells(tag: str, row: Sequence[str], words: Sequence[int]) -> str:
        sides = ("left" if at in words else "right" for at in range(len(row)))
        return "".join(
            f'<{tag} style="text-align:{side}">{html.escape(text)}</{tag}>'
            for side, text in zip(sides, row, strict=True)
        )

    if isinstance(block, Grid):
        body = "".join(f"<tr>{cells('td', row, block.words)}</tr>" for row in block.rows)
        return f"<table><tr>{cells('th', block.header, block.words)}</tr>{body}</table>"
    if isinstance(block, str):
        return f"<p>{html.escape(block)}</p>"
    tag = "h4" if isinstance(block, Heading) else "pre"
    return f"<{tag}>{html.escape(block.text)}</{tag}>"
