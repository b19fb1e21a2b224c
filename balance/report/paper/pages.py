"""Places a document's frames: as pages, as one overview, or as separate figures."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from matplotlib.figure import Figure

from balance.report import palette
from balance.report.outline import FULL, HALF
from balance.report.paper import export, style
from balance.report.paper.area import Area
from balance.report.paper.document import (
    GUTTER,
    MARGIN,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    Chapter,
    Document,
    Frame,
    width_of,
)
from balance.report.paper.lettering import wrap
from balance.report.paper.text import PaperRemark, Prose

WARNINGS = "warnings"
"""The name of the figure that holds the warnings and notes."""
_WIDTH = width_of(FULL)
_GAP = 17.0
_HEADING = 29.0
_PAGE_NUMBER = 60.0
_FIGURE_MARGIN = 16.0
_TALLEST_IN_OVERVIEW = 640.0
_WORTH_STARTING = 230.0
"""The least room in which to begin something that will run on to the next page."""
_TOO_MUCH_TO_WASTE = 0.55
_LONGEST_NAME = 80


class Sheet(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return export.png(self)


@dataclass(frozen=True)
class Band:
    """Frames side by side, under their chapter's heading if they are its first."""

    frames: Sequence[Frame]
    heading: str = ""

    @property
    def _under_heading(self) -> float:
        return _HEADING if self.heading else 0.0

    @property
    def head(self) -> float:
        """Down to the top of the charts, which line up."""
        lines = max(sum(kind.leading for _, kind in _caption(frame)) for frame in self.frames)
        return self._under_heading + (lines + 7 if lines else 0)

    @property
    def height(self) -> float:
        return self.head + max(p.chart.height(width_of(p.span)) for p in self.frames)

    def split(self, room: float) -> tuple[Band, Band] | None:
        """As much as fits, and the rest; None if it cannot be divided so."""
        parts = [(p, p.chart.split(width_of(p.span), room - self.head)) for p in self.frames]
        if any(first is None for _, (first, _) in parts):
            return None
        firsts = [replace(frame, chart=first) for frame, (first, _) in parts if first]
        rests = [
            replace(frame, chart=rest, note="Continued." if frame.title else "")
            for frame, (_, rest) in parts
            if rest
        ]
        return (Band(firsts, self.heading), Band(rests)) if rests else None

    def draw(self, area: Area) -> None:
        if self.heading:
            area.paragraph(0, 0, wrap(self.heading, area.width, style.HEADING, 1), style.HEADING)
            area.lines([((0, 19), (area.width, 19))], palette.RULE)
        x = 0.0
        for frame in self.frames:
            y, width = self._under_heading, width_of(frame.span)
            for line, kind in _caption(frame):
                y = area.paragraph(x, y, [line], kind)
            frame.chart.draw(area.part(x, self.head, width, frame.chart.height(width)))
            x += width + GUTTER


def _caption(frame: Frame) -> list[tuple[str, style.Type]]:
    parts = ((frame.title, style.FINDING), (frame.note, style.NOTE))
    width = width_of(frame.span)
    return [(line, kind) for text, kind in parts if text for line in wrap(text, width, kind, 5)]


def _bands(frames: Iterable[Frame], heading: str = "") -> list[Band]:
    """In order, except that a narrow frame moves up beside an earlier one, or fills its row."""
    rows: list[list[Frame]] = []
    for frame in frames:
        row = next((r for r in rows if sum(p.span for p in r) + frame.span <= FULL), None)
        if row is None:
            rows.append([frame])
        else:
            row.append(frame)
    for row in rows:
        if len(row) == 1 and row[0].chart.stretches:
            row[0] = replace(row[0], span=FULL)
    return [Band(row, "" if at else heading) for at, row in enumerate(rows)]


def _title(document: Document) -> list[str]:
    return wrap(document.title, _WIDTH, style.TITLE, 3)


def _masthead_height(document: Document) -> float:
    return style.KICKER.leading + style.TITLE.leading * len(_title(document)) + 14


def _draw_masthead(area: Area, document: Document) -> None:
    y = area.paragraph(0, 0, [document.kind], style.KICKER)
    area.paragraph(0, y, _title(document), style.TITLE)


def _foot(document: Document, width: float) -> list[str]:
    name = wrap(document.title, width, style.FOOT, 1)[0]
    return wrap(f"{name} · {document.footer}", width, style.FOOT, 5)


def _sheet(width: float, height: float, margin: float) -> Area:
    whole = Area.of(Sheet((width / 72, height / 72), facecolor="white"))
    return whole.part(margin, margin, width - 2 * margin, height - 2 * margin)


def _draw_bands(area: Area, y: float, bands: Sequence[Band]) -> None:
    for band in bands:
        band.draw(area.part(0, y, area.width, band.height))
        y += band.height + _GAP


def _height(bands: Iterable[Band]) -> float:
    return sum(band.height + _GAP for band in bands)


def _split_between_paragraphs(band: Band, room: float) -> tuple[Band | None, Band]:
    while parts := band.split(room):
        rest = parts[1].frames[0].chart
        if not isinstance(rest, Prose) or rest.rows[0].opens:
            return parts
        room -= style.LABEL.leading
    return None, band


def _front_page(document: Document, room: float) -> tuple[list[Band], list[Frame]]:
    """As much of the lead as leaves room for the front, and then that; and what has to wait."""
    front, lead = _bands(document.front), _bands(document.lead)
    spare, kept = room - _height(front), []
    waiting: list[Frame] = []
    for at, band in enumerate(lead):
        allowed = spare - min(_height(lead[at + 1 :]), spare / 2) - _GAP
        if band.height > allowed:
            first, rest = _split_between_paragraphs(band, allowed)
            waiting += rest.frames
            if first is None:
                continue
            band = first
        kept.append(band)
        spare -= band.height + _GAP
    while len(front) > 1 and _height([*kept, *front]) - _GAP > room:
        waiting[:0] = front.pop().frames
    return [*kept, *front], waiting


def _paginate(document: Document, room: float) -> list[list[Band]]:
    laid: list[list[Band]] = [[]]
    left, opening = room - _masthead_height(document), document.lead
    if document.front:
        first, rest = _front_page(document, left)
        laid, left, opening = [first, []], room, [*rest, *document.after_front]
    for chapter in (Chapter("", opening), *document.chapters):
        waiting = _bands(chapter.frames, chapter.heading)
        whole = _height(waiting) - _GAP
        if (
            laid[-1]
            and whole > left
            and (left < _WORTH_STARTING or (chapter.together and whole <= room))
        ):
            laid, left = [*laid, []], room
        while waiting:
            band = waiting.pop(0)
            if band.height > left:
                must_split = band.height > room or left > _TOO_MUCH_TO_WASTE * room
                parts = band.split(left) if must_split and left >= _WORTH_STARTING else None
                if parts:
                    band, waiting = parts[0], [parts[1], *waiting]
                elif laid[-1]:
                    laid, left, waiting = [*laid, []], room, [band, *waiting]
                    continue
            laid[-1].append(band)
            left -= band.height + _GAP
    return [bands for bands in laid if bands] or [[]]


@style.styled()
def pages(document: Document) -> list[Figure]:
    foot = _foot(document, _WIDTH - _PAGE_NUMBER)
    room = PAGE_HEIGHT - 2 * MARGIN - style.FOOT.leading * len(foot)
    laid, sheets = _paginate(document, room), []
    for number, bands in enumerate(laid, 1):
        area = _sheet(PAGE_WIDTH, PAGE_HEIGHT, MARGIN)
        if number == 1:
            _draw_masthead(area, document)
        _draw_bands(area, _masthead_height(document) if number == 1 else 0, bands)
        area.paragraph(0, room + 14, foot, style.FOOT)
        area.paragraph(_WIDTH, room + 14, [f"{number} of {len(laid)}"], style.FOOT, "right")
        sheets.append(area.figure)
    return sheets


def _shortened(frame: Frame) -> Frame:
    first, rest = frame.chart.split(width_of(frame.span), _TALLEST_IN_OVERVIEW)
    if first and rest:
        return replace(frame, chart=first, note=f"{frame.note} The PDF has the rest.".strip())
    return frame


@style.styled()
def overview(document: Document) -> Figure:
    """The lead and the key figures, on a sheet as long as they need."""
    keys = [replace(p, span=HALF) if p.halved else p for p in document.frames() if p.key]
    if document.overview_note:
        keys.append(Frame(PaperRemark(document.overview_note)))
    bands = _bands([*document.lead, *map(_shortened, keys), *document.after_front])
    foot, top = _foot(document, _WIDTH), _masthead_height(document)
    bottom = top + _height(bands)
    margin = 2 * _FIGURE_MARGIN
    height = bottom + style.FOOT.leading * len(foot)
    area = _sheet(_WIDTH + 2 * margin, height + 2 * margin, margin)
    _draw_masthead(area, document)
    _draw_bands(area, top, bands)
    area.paragraph(0, bottom, foot, style.FOOT)
    return area.figure


@style.styled()
def figures(document: Document) -> dict[str, Figure]:
    found: dict[str, Figure] = {}
    frames = list(document.frames())
    if document.cautions:
        frames.append(Frame(document.cautions, WARNINGS, "Warnings and notes"))
    for frame in frames:
        if frame.name:
            band, width = Band([frame]), width_of(frame.span)
            foot = _foot(document, width)
            height = band.height + 10 + style.FOOT.leading * len(foot)
            area = _sheet(width + 2 * _FIGURE_MARGIN, height + 2 * _FIGURE_MARGIN, _FIGURE_MARGIN)
            band.draw(area)
            area.paragraph(0, band.height + 10, foot, style.FOOT)
            found[_unused(frame.name, found)] = area.figure
    return found


def _unused(wanted: str, taken: Iterable[str]) -> str:
    """A name that is safe for a file anywhere, and new even where letter case is ignored."""
    name = base = re.sub(r"\W+", "_", wanted.lower())[:_LONGEST_NAME]
    number = 1
    while name in taken:
        number += 1
        name = f"{base}_{number}"
    return name
