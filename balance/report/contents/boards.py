"""Boards: bare, so that a designer can check them, and shaded by what happened on them."""

from collections.abc import Iterator, Sequence

import numpy as np

from balance.analysis import wording
from balance.analysis.summary import Summary
from balance.core.drawing import Drawing
from balance.core.measures import Cells
from balance.core.settings import Card, DeckSettings
from balance.engine.scenario import Scenario
from balance.errors import plural
from balance.report.about import About
from balance.report.charts import (
    Board,
    BoardKey,
    Chart,
    Multiples,
    Ramp,
    Remark,
    Stack,
    Table,
)
from balance.report.contents import common
from balance.report.outline import FULL, HALF, Outline, Panel, Section
from balance.report.words import phrases, titles
from balance.report.words.boards import tile_kind

_SMALL, _MIDDLING = 8, 16
"""The widths, in cells, of boards that fit four and two abreast."""


def _abreast(drawings: Sequence[Drawing]) -> int:
    widest = max(drawing.width for drawing in drawings)
    return 4 if widest <= _SMALL else 2 if widest <= _MIDDLING else 1


def heat(summary: Summary, measure: Cells) -> Panel:
    drawings = summary.scenario.boards()
    grids = [
        np.asarray(counts[: each.width * each.height]).reshape(each.height, each.width)
        for each, counts in zip(drawings, summary.tally.cells[measure.name], strict=True)
    ]
    open_cells = [
        count
        for drawing, grid in zip(drawings, grids, strict=True)
        for (y, x), count in np.ndenumerate(grid)
        if count or tile_kind(drawing, (x, y)) not in ("wall", "void")
    ]
    title, total = titles.heat(measure, np.array(open_cells)), int(sum(open_cells))
    if not total:
        return common.nothing(measure.name, title, summary)
    hottest = max(open_cells) / total
    alone, boards = len(grids) == 1, []
    for drawing, grid in zip(drawings, grids, strict=True):
        name = "" if alone else f"{drawing.title} ({wording.percent(grid.sum() / total, 0)})"
        boards.append((name, Board(drawing, heat=grid / total, hottest=hottest)))
    ramp = Ramp("warm", "0%", f"{wording.percent(hottest)} on one cell")
    keys: list[Chart] = [ramp, BoardKey(drawings, shaded=True)]
    chart = Multiples(keys, boards, 1 if alone else _abreast(drawings))
    note = f"Each cell's share of the {total:,} counted"
    if not alone:
        note += " on all the boards"
    return Panel(
        measure.name, title, f"{note}.", chart, HALF if alone and _abreast(drawings) > 1 else FULL
    )


def outline(scenario: Scenario, rules_text: str, about: About, whole: bool) -> Outline:
    return Outline(
        title=scenario.game.full_title,
        kind="The game as set up",
        footer="Drawn from the settings; no games were played",
        heading="",
        seats=[scenario.settings.seat_count()],
        sections=[*_sections(scenario), common.closing(about, simulated=False)] if whole else [],
        printout=rules_text,
    )


def _sections(scenario: Scenario) -> list[Section]:
    drawings = scenario.game.boards(scenario.settings)
    sections = [
        Section("The boards" if len(drawings) > 1 else "The board", list(_boards(drawings))),
        Section("The deck", list(_deck(scenario, is_key=not drawings))),
    ]
    if any(section.panels for section in sections):
        return sections
    nothing = Remark("This game describes no board and has no deck, so there is nothing to draw.")
    return [Section("", [Panel("board", "", "", nothing, key=True)])]


def _boards(drawings: Sequence[Drawing]) -> Iterator[Panel]:
    for number, drawing in enumerate(drawings, 1):
        span = HALF if len(drawings) > 1 and _abreast(drawings) > 1 else FULL
        chart: Chart = Stack([Board(drawing, 34, 560), BoardKey([drawing])])
        note = f"{drawing.width} × {drawing.height} cells. {drawing.caption}".strip()
        name = "board" if len(drawings) == 1 else f"board_{number}"
        yield Panel(name, drawing.title, note, chart, span, key=True)


def _deck(scenario: Scenario, is_key: bool) -> Iterator[Panel]:
    settings = scenario.settings
    if isinstance(settings, DeckSettings) and settings.cards:
        rows = [
            (name, f"{settings.deck.get(card, 0):,}", _figures(settings.cards[card]))
            for card, name in settings.card_names().items()
        ]
        kinds = plural(sum(map(bool, settings.deck.values())), "kind")
        title = f"{plural(settings.deck_size, 'card')}, of {kinds}"
        chart = Table(("Card", "Copies", "Figures"), rows)
        yield Panel("deck", title, "", chart, key=is_key)


def _figures(card: Card) -> str:
    return phrases.settings_text(card.model_dump(exclude={"name", "aliases"}, exclude_none=True))
