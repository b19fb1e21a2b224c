"""An outline's summary, for a notebook's cell."""

import html
from collections.abc import Sequence

from balance.errors import printable
from balance.report.blocks import Block, Heading, blocks
from balance.report.charts import Table
from balance.report.outline import Outline


def as_html(outline: Outline) -> str:
    content = "".join(map(_block, blocks(outline)))
    # The classes stop a notebook from reading a card's `$` as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def _text(text: str) -> str:
    return html.escape(printable(text))


def _block(block: Block) -> str:
    if isinstance(block, Table):
        sides = ["right" if numeric else "left" for numeric in block.numeric()]
        body = "".join(_row("td", row, sides) for row in block.rows)
        return f"<table>{_row('th', block.headings, sides)}{body}</table>"
    if isinstance(block, str):
        return f"<p>{_text(block)}</p>"
    tag = "h4" if isinstance(block, Heading) else "pre"
    return f"<{tag}>{_text(block.text)}</{tag}>"


def _row(tag: str, cells: Sequence[str], sides: Sequence[str]) -> str:
    content = "".join(
        f'<{tag} style="text-align:{side}">{_text(text)}</{tag}>'
        for side, text in zip(sides, cells, strict=True)
    )
    return f"<tr>{content}</tr>"
