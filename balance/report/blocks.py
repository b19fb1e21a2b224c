"""The part of an outline that a terminal or a notebook shows, as a list of simple blocks."""

from collections.abc import Iterator
from dataclasses import dataclass

from balance.report.charts import Chart, HeatMap, Stack, Table, Text
from balance.report.outline import Narration, Outline
from balance.report.text_boards import board_text


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Verbatim:
    """Lines that must keep their shape, such as a board."""

    text: str


Block = Heading | Verbatim | Table | str


def blocks(outline: Outline) -> Iterator[Block]:
    """The summary, and then the notes and warnings."""
    yield from body(outline)
    for message in messages(outline):
        yield f"# {message}" if outline.printout else message


def messages(outline: Outline) -> list[str]:
    return [*outline.notes, *(f"Warning: {text}" for text in outline.warnings)]


def body(outline: Outline) -> Iterator[Block]:
    if outline.printout:
        yield Verbatim(outline.printout)
        return
    if outline.heading:
        yield Heading(outline.heading)
    yield from outline.findings
    if outline.narration:
        yield from _told(outline.narration)
    for panel in outline.panels():
        if panel.brief:
            if panel.title:
                yield Heading(panel.title)
            yield from _chart(panel.chart)
            if panel.note:
                yield panel.note


def _told(narration: Narration) -> Iterator[Block]:
    drawn = None
    for turn in narration.turns:
        yield Heading(turn.heading)
        yield from turn.lines
        if turn.board and turn.board != drawn:
            yield Verbatim(board_text(turn.board))
            drawn = turn.board
    yield Heading(narration.ending)


def _chart(chart: Chart) -> Iterator[Block]:
    match chart:
        case Table():
            yield chart
        case Text():
            yield from chart.paragraphs
        case HeatMap():
            rows = [[row.label, *row.texts] for row in chart.rows]
            yield Table([chart.row_title, *chart.columns], rows)
        case Stack():
            for part in chart.parts:
                yield from _chart(part)
        case _:
            raise TypeError(f"a summary cannot show {type(chart).__name__}")
