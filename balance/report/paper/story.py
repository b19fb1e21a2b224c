"""A `Narration` on paper: a frame for each turn, as far as that is quick to draw."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.analysis.story import Turn
from balance.core.drawing import Drawing
from balance.errors import plural
from balance.report.outline import FULL, HALF, THIRD, Narration
from balance.report.paper import style
from balance.report.paper.board import PaperBoard, key_to
from balance.report.paper.document import Chapter, Frame, width_of
from balance.report.paper.drawable import Drawable
from balance.report.paper.groups import BETWEEN, Beside
from balance.report.paper.text import Line, PaperRemark, Prose, prose
from balance.report.words.boards import piece_key

_MOST_WORK = 5300
"""In short pieces of text, which are what drawing spends its time on."""
_OPENING_WORK, _END_WORK = 2600, 1100
"""What is kept of a game that would take more."""
_LETTERS_A_PIECE = 25
_MOST_LINES = 56
"""Of one turn: they must fit on a page."""
_SMALL = 6
"""The widest board, in cells, of which two turns fit abreast."""
_WORDS = replace(style.LABEL, size=7)
_IN_OVERVIEW = 3
"""Turns from each end."""


@dataclass(frozen=True)
class _Layout:
    span: int
    changing: set[str]
    """Symbols whose meaning changes during the game, and is given beside each board."""
    titled: bool
    """Whether the boards differ in their titles."""


@dataclass(frozen=True)
class Told:
    """What a narration adds to a document."""

    findings: Sequence[str] = ()
    key: Sequence[Frame] = ()
    chapters: Sequence[Chapter] = ()
    overview_note: str = ""


NOTHING_TOLD = Told()


def lay_out(story: Narration) -> Told:
    drawings = [turn.board for turn in story.turns if turn.board]
    layout, (opening, end) = _layout(drawings), _kept(story.turns)
    ends = {turn.number for turn in (*story.turns[:_IN_OVERVIEW], *story.turns[-_IN_OVERVIEW:])}

    def frames(turns: Sequence[Turn]) -> list[Frame]:
        earlier = [None, *turns[:-1]]
        return [
            _turn(turn, before, layout, is_key=turn.number in ends)
            for turn, before in zip(turns, earlier, strict=False)
        ]

    findings = [story.ending]
    chapters = [Chapter("Turn by turn", frames(opening))] if opening else []
    if end:
        missing = f"Turns {opening[-1].number + 1:,} to {end[0].number - 1:,} are left out"
        findings.append(f"{missing}, to keep this short. The replay command prints every turn.")
        chapters.append(Chapter("The end", [Frame(PaperRemark(f"{missing}.")), *frames(end)]))
    note = "Only the first and last turns are shown here." if len(story.turns) > len(ends) else ""
    return Told(findings, [_key(drawings, layout)] if drawings else [], chapters, note)


def _key(drawings: Sequence[Drawing], layout: _Layout) -> Frame:
    constant = [
        replace(each, pieces=[p for p in each.pieces if p.symbol not in layout.changing])
        for each in drawings
    ]
    note = "Each board is as it stood when the turn was over. The grey words say what changed."
    return Frame(key_to(constant), note=note)


def _layout(drawings: Sequence[Drawing]) -> _Layout:
    symbols = [piece.symbol for piece in piece_key(drawings)]
    widest = max((each.width for each in drawings), default=0)
    return _Layout(
        FULL if widest > _SMALL else HALF if drawings else THIRD,
        {symbol for symbol in set(symbols) if symbols.count(symbol) > 1},
        len({each.title for each in drawings}) > 1,
    )


def _work(turn: Turn) -> float:
    lines, board = turn.lines[:_MOST_LINES], turn.board
    work = 2 + len(lines) + sum(map(len, lines)) / _LETTERS_A_PIECE
    if board:
        work += 8 + board.width
        work += sum(piece.kind != "hidden" for piece in board.pieces)
    return work


def _kept(turns: Sequence[Turn]) -> tuple[Sequence[Turn], Sequence[Turn]]:
    """All the turns and nothing; or, of a very long game, its opening and its end."""
    work = [_work(turn) for turn in turns]
    if sum(work) <= _MOST_WORK:
        return turns, ()
    first, last = (
        max(sum(done <= most for done in itertools.accumulate(each)), 1)
        for most, each in ((_OPENING_WORK, work), (_END_WORK, work[::-1]))
    )
    return (turns[:first], turns[-last:]) if first + last < len(turns) else (turns, ())


def _state(turn: Turn | None, layout: _Layout) -> list[str]:
    """What a board says in words."""
    if not (turn and (board := turn.board)):
        return []
    key = [f"{p.symbol}: {p.label}" for p in piece_key([board]) if p.symbol in layout.changing]
    title = board.title if layout.titled else ""
    return [text for text in (title, board.caption, *key) if text]


def _words(turn: Turn, before: Turn | None, layout: _Layout, width: float) -> Prose:
    rows = list(prose(turn.lines or ["Nothing happens."], width, _WORDS).rows)
    known = _state(before, layout)
    if news := [text for text in _state(turn, layout) if text not in known]:
        first, *rest = prose([" · ".join(news)], width, style.FOOT).rows
        rows += [replace(first, above=_WORDS.leading), *rest]
    if len(rows) > _MOST_LINES:
        half = _MOST_LINES // 2
        gap = f"({plural(len(rows) - 2 * half, 'line')} left out.)"
        rows[half:-half] = [Line(gap, style.NOTE)]
    return Prose([replace(line, above=line.above / 2) for line in rows])


def _turn(turn: Turn, before: Turn | None, layout: _Layout, is_key: bool) -> Frame:
    """Only a first board names its areas: on the rest the names would crowd the pieces."""
    width, drawing = width_of(layout.span), turn.board
    told_before = None if is_key else before  # the overview shows it without that turn
    chart: Drawable
    if drawing:
        if before:
            tiles = {cell: replace(tile, label="") for cell, tile in drawing.tiles.items()}
            drawing = replace(drawing, tiles=tiles)
        board = PaperBoard(drawing, 14 if layout.span == HALF else 11, 300)
        taken = board.width(0.55 * width)
        chart = Beside(board, taken, _words(turn, told_before, layout, width - taken - BETWEEN))
    else:
        chart = _words(turn, told_before, layout, width)
    return Frame(chart, f"turn_{turn.number:04}", turn.heading, span=layout.span, key=is_key)
