"""One game, turn by turn."""

from collections.abc import Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.story import Story, Turn
from balance.core.drawing import Drawing
from balance.report.about import About
from balance.report.charts import style
from balance.report.charts.board import Board, key_to
from balance.report.charts.chart import Chart
from balance.report.charts.groups import Stack
from balance.report.charts.text import Remark, prose
from balance.report.contents import common
from balance.report.outline import HALF, THIRD, Outline, Panel, Section, width_of
from balance.report.words import phrases
from balance.report.words.boards import piece_key

_MOST_BOARDS = 108
_MOST_TURNS = 300
_MOST_LINES = 24
"""Of one turn."""
_NARROW = 12
"""The widest board, in cells, that fits three abreast."""
_WORDS = replace(style.LABEL, size=7)


def outline(story: Story, about: About) -> Outline:
    drawings = [turn.board for turn in story.turns if turn.board]
    most = _MOST_BOARDS if drawings else _MOST_TURNS
    span = THIRD if all(each.width <= _NARROW for each in drawings) else HALF
    meanings: dict[str, set[str]] = {}
    for piece in piece_key(drawings):
        meanings.setdefault(piece.symbol, set()).add(piece.label)
    changing = {symbol for symbol, labels in meanings.items() if len(labels) > 1}
    ends = [turn.number for turn in (*story.turns[:3], *story.turns[-3:])]

    def panels(turns: Sequence[Turn]) -> list[Panel]:
        return [_turn(turn, span, changing, turn.number in ends) for turn in turns]

    scenario, notes = story.scenario, [story.ending]
    sections = [Section("Turn by turn", panels(story.turns))] if len(story.turns) <= most else []
    if not sections:
        first, last = story.turns[: most * 2 // 3], story.turns[-most // 3 :]
        missing = f"Turns {first[-1].number + 1:,} to {last[0].number - 1:,} are left out"
        notes.append(f"{missing}, to keep this short. The replay command prints every turn.")
        gap = Panel("", "", "", Remark(f"{missing}."))
        sections = [Section("The opening", panels(first)), Section("The end", [gap, *panels(last)])]
    lead = common.lead(notes, about.warnings)
    if drawings:
        note = "Each board is as it stood when the turn was over."
        lead.append(Panel("", "", note, key_to([_without(each, changing) for each in drawings])))
    strategy = scenario.strategy_label + phrases.sides([scenario])
    return Outline(
        scenario.game.full_title,
        f"Replay of game {story.index}",
        f"Strategy {strategy} · game {story.index} · seed {story.seed}",
        lead,
        [*sections, common.closing(scenario, about, simulated=False)],
    )


def _without(drawing: Drawing, symbols: set[str]) -> Drawing:
    return replace(drawing, pieces=[each for each in drawing.pieces if each.symbol not in symbols])


def _turn(turn: Turn, span: int, changing: set[str], is_key: bool) -> Panel:
    """A symbol whose meaning changes during the game is explained under each board."""
    width, lines = width_of(span), turn.lines or ["Nothing happens."]
    if len(lines) > _MOST_LINES:
        kept = _MOST_LINES // 2 - 1
        hidden = wording.plural(len(lines) - 2 * kept, "line")
        lines = [*lines[:kept], f"({hidden} left out.)", *lines[-kept:]]
    parts: list[Chart] = [prose(lines, width, _WORDS)]
    if board := turn.board:
        key = [f"{p.symbol}: {p.label}" for p in piece_key([board]) if p.symbol in changing]
        under = [text for text in (board.caption, "; ".join(key)) if text]
        parts = [Board(board, 19, 230), prose(under, width, style.FOOT), *parts]
    return Panel(f"turn_{turn.number:04}", turn.heading, "", Stack(parts), span, is_key)
