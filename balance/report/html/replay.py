"""A `Narration` that a reader steps through, with the whole of it in words beneath."""

from collections.abc import Iterable
from typing import Any

from balance.analysis.story import Turn
from balance.core.drawing import Drawing
from balance.report.charts import Table
from balance.report.html import board
from balance.report.html.markup import macros
from balance.report.html.parts import Parts
from balance.report.outline import Narration

_LARGEST_CELL, _TALLEST = 64, 480
"""In pixels."""


class _Shapes:
    """The markup of all the boards, with each piece of it kept once."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._last: tuple[object, str] = None, ""

    def of(self, parts: Iterable[str]) -> list[int]:
        return [self.numbers.setdefault(each, len(self.numbers)) for each in parts]

    def ground(self, drawing: Drawing) -> str:
        """Most turns leave it as it was."""
        plan = drawing.width, drawing.height, drawing.tiles, drawing.edges
        if plan != self._last[0]:
            self._last = plan, board.ground(drawing)
        return self._last[1]


def drawn(story: Narration, parts: Parts) -> str:
    shapes = _Shapes()
    turns = [_turn(turn, shapes) for turn in story.turns]
    packed = parts.pack.add({"turns": turns, "shapes": list(shapes.numbers)})
    rows = [[turn.heading, "\n".join(turn.lines)] for turn in story.turns]
    told = parts.chart(Table(["Turn", "What happened"], rows, words=[1]))
    return macros("controls").replay(packed, len(turns), story.ending, told)


def _turn(turn: Turn, shapes: _Shapes) -> dict[str, Any]:
    words = {"heading": turn.heading, "lines": turn.lines or ["Nothing happens."]}
    if not (drawing := turn.board):
        return words
    return words | {
        "state": [text for text in (drawing.title, drawing.caption) if text],
        "frame": board.frame(drawing, min(_LARGEST_CELL, _TALLEST / drawing.height)),
        "board": shapes.of([shapes.ground(drawing), *board.names(drawing), *board.pieces(drawing)]),
        "key": shapes.of(board.key([drawing])),
    }
