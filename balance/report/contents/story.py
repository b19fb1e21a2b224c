"""One game, turn by turn."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.analysis.story import Story, Turn
from balance.core.drawing import Drawing
from balance.errors import plural
from balance.report.about import About
from balance.report.charts import style
from balance.report.charts.board import Board, key_to
from balance.report.charts.chart import Chart
from balance.report.charts.groups import BETWEEN, Beside
from balance.report.charts.text import Line, Prose, Remark, prose
from balance.report.contents import common
from balance.report.outline import FULL, HALF, THIRD, Outline, Panel, Section, width_of
from balance.report.words import phrases
from balance.report.words.boards import piece_key
from balance.running.description import describe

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


def outline(story: Story, about: About) -> Outline:
    drawings = [turn.board for turn in story.turns if turn.board]
    layout, scenario = _layout(drawings), story.scenario
    opening, end = _kept(story.turns)
    ends = {turn.number for turn in (*story.turns[:_IN_OVERVIEW], *story.turns[-_IN_OVERVIEW:])}

    def panels(turns: Sequence[Turn]) -> list[Panel]:
        earlier = [None, *turns[:-1]]
        return [
            _turn(turn, before, layout, is_key=turn.number in ends)
            for turn, before in zip(turns, earlier, strict=False)
        ]

    notes, sections = [story.ending], [Section("Turn by turn", panels(opening))] if opening else []
    if end:
        missing = f"Turns {opening[-1].number + 1:,} to {end[0].number - 1:,} are left out"
        notes.append(f"{missing}, to keep this short. The replay command prints every turn.")
        sections.append(
            Section("The end", [Panel("", "", "", Remark(f"{missing}.")), *panels(end)])
        )
    lead = common.lead(notes, about.warnings)
    if drawings:
        constant = [
            replace(each, pieces=[p for p in each.pieces if p.symbol not in layout.changing])
            for each in drawings
        ]
        note = "Each board is as it stood when the turn was over. The grey words say what changed."
        lead.append(Panel("", "", note, key_to(constant)))
    strategy = scenario.strategy_label + phrases.sides([describe(scenario)])
    return Outline(
        scenario.game.full_title,
        f"Replay of game {story.index}",
        f"Strategy {strategy} · game {story.index} · seed {story.seed}",
        lead,
        [*sections, common.closing(about, simulated=False)],
        "Only the first and last turns are shown here." * (len(story.turns) > len(ends)),
    )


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
    return [text for text in (board.title * layout.titled, board.caption, *key) if text]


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


def _turn(turn: Turn, before: Turn | None, layout: _Layout, is_key: bool) -> Panel:
    """Only a first board names its areas: on the rest the names would crowd the pieces."""
    width, drawing = width_of(layout.span), turn.board
    told_before = None if is_key else before  # the overview shows it without that turn
    chart: Chart
    if drawing:
        if before:
            tiles = {cell: replace(tile, label="") for cell, tile in drawing.tiles.items()}
            drawing = replace(drawing, tiles=tiles)
        board = Board(drawing, 14 if layout.span == HALF else 11, 300)
        taken = board.width(0.55 * width)
        chart = Beside(board, taken, _words(turn, told_before, layout, width - taken - BETWEEN))
    else:
        chart = _words(turn, told_before, layout, width)
    return Panel(f"turn_{turn.number:04}", turn.heading, "", chart, layout.span, is_key)
