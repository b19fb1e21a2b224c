"""One game, turn by turn."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.analysis import wording
from balance.analysis.story import Story, Turn
from balance.core.drawing import Drawing
from balance.report.about import About
from balance.report.charts import style
from balance.report.charts.board import Board, key_to
from balance.report.charts.groups import BETWEEN, Beside
from balance.report.charts.text import Line, Prose, Remark, prose
from balance.report.contents import common
from balance.report.outline import FULL, HALF, THIRD, Outline, Panel, Section, width_of
from balance.report.words import phrases
from balance.report.words.boards import piece_key

_MOST_WORK = 5200
"""In short pieces of text, which are what drawing spends its time on."""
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
        return [_turn(turn, layout, turn is opening[0], turn.number in ends) for turn in turns]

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
        note = "Each board is as it stood when the turn was over."
        lead.append(Panel("", "", note, key_to(constant)))
    strategy = scenario.strategy_label + phrases.sides([scenario])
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
        work += 8 + board.width + len(board.caption) / _LETTERS_A_PIECE
        work += sum(piece.kind != "hidden" for piece in board.pieces)
    return work


def _kept(turns: Sequence[Turn]) -> tuple[Sequence[Turn], Sequence[Turn]]:
    """All the turns and nothing; or, of a very long game, its opening and its end."""
    work = [_work(turn) for turn in turns]
    if sum(work) <= _MOST_WORK:
        return turns, ()
    first, last = (
        max(sum(done <= part * _MOST_WORK for done in itertools.accumulate(each)), 1)
        for part, each in ((0.6, work), (0.25, work[::-1]))
    )
    return (turns[:first], turns[-last:]) if first + last < len(turns) else (turns, ())


def _words(turn: Turn, layout: _Layout, width: float) -> Prose:
    rows = list(prose(turn.lines or ["Nothing happens."], width, _WORDS).rows)
    if board := turn.board:
        key = [f"{p.symbol}: {p.label}" for p in piece_key([board]) if p.symbol in layout.changing]
        state = [board.title * layout.titled, board.caption, "; ".join(key)]
        first, *rest = prose([". ".join(filter(None, state))], width, style.FOOT).rows
        rows += [replace(first, above=_WORDS.leading), *rest]
    if len(rows) > _MOST_LINES:
        half = _MOST_LINES // 2
        gap = f"({wording.plural(len(rows) - 2 * half, 'line')} left out.)"
        rows[half:-half] = [Line(gap, style.NOTE)]
    return Prose([replace(line, above=line.above / 2) for line in rows])


def _turn(turn: Turn, layout: _Layout, is_first: bool, is_key: bool) -> Panel:
    """Only the first board names its areas: on the rest the names would crowd the pieces."""
    name, width = f"turn_{turn.number:04}", width_of(layout.span)
    if not turn.board:
        return Panel(name, turn.heading, "", _words(turn, layout, width), layout.span, is_key)
    tiles = {
        cell: tile if is_first else replace(tile, label="")
        for cell, tile in turn.board.tiles.items()
    }
    board = Board(replace(turn.board, tiles=tiles), 14 if layout.span == HALF else 11, 300)
    taken = board.width(0.55 * width)
    chart = Beside(board, taken, _words(turn, layout, width - taken - BETWEEN))
    return Panel(name, turn.heading, "", chart, layout.span, is_key)
