"""Lays an outline out: as pages, as one overview, or as separate figures."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from matplotlib.figure import Figure

from balance.report import export
from balance.report.charts import style
from balance.report.charts.area import Area
from balance.report.charts.lettering import wrap
from balance.report.charts.text import Remark
from balance.report.outline import (
    FULL,
    GUTTER,
    HALF,
    MARGIN,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    Outline,
    Panel,
    Section,
    width_of,
)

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
    """Panels side by side, under their section's heading if they are its first."""

    panels: Sequence[Panel]
    heading: str = ""

    @property
    def head(self) -> float:
        """Down to the top of the charts, which line up."""
        lines = max(sum(kind.leading for _, kind in _caption(panel)) for panel in self.panels)
        return _HEADING * bool(self.heading) + lines + 7 * bool(lines)

    @property
    def height(self) -> float:
        return self.head + max(p.chart.height(width_of(p.span)) for p in self.panels)

    def split(self, room: float) -> tuple[Band, Band] | None:
        """As much as fits, and the rest; None if it cannot be divided so."""
        parts = [(p, p.chart.split(width_of(p.span), room - self.head)) for p in self.panels]
        if any(first is None for _, (first, _) in parts):
            return None
        firsts = [replace(panel, chart=first) for panel, (first, _) in parts if first]
        rests = [
            replace(panel, chart=rest, note="Continued." * bool(panel.title))
            for panel, (_, rest) in parts
            if rest
        ]
        return (Band(firsts, self.heading), Band(rests)) if rests else None

    def draw(self, area: Area) -> None:
        if self.heading:
            area.paragraph(0, 0, wrap(self.heading, area.width, style.HEADING, 1), style.HEADING)
            area.lines([((0, 19), (area.width, 19))], style.RULE)
        x = 0.0
        for panel in self.panels:
            y, width = _HEADING * bool(self.heading), width_of(panel.span)
            for line, kind in _caption(panel):
                y = area.paragraph(x, y, [line], kind)
            panel.chart.draw(area.part(x, self.head, width, panel.chart.height(width)))
            x += width + GUTTER


def _caption(panel: Panel) -> list[tuple[str, style.Type]]:
    parts = ((panel.title, style.FINDING), (panel.note, style.NOTE))
    width = width_of(panel.span)
    return [(line, kind) for text, kind in parts if text for line in wrap(text, width, kind, 5)]


def _bands(panels: Iterable[Panel], heading: str = "") -> list[Band]:
    """In order, except that a narrow panel moves up beside an earlier one, or fills its row."""
    rows: list[list[Panel]] = []
    for panel in panels:
        row = next((r for r in rows if sum(p.span for p in r) + panel.span <= FULL), None)
        if row is None:
            rows.append([panel])
        else:
            row.append(panel)
    for row in rows:
        if len(row) == 1 and row[0].chart.stretches:
            row[0] = replace(row[0], span=FULL)
    return [Band(row, heading * (at == 0)) for at, row in enumerate(rows)]


def _title(outline: Outline) -> list[str]:
    return wrap(outline.title, _WIDTH, style.TITLE, 3)


def _masthead_height(outline: Outline) -> float:
    return style.KICKER.leading + style.TITLE.leading * len(_title(outline)) + 14


def _draw_masthead(area: Area, outline: Outline) -> None:
    y = area.paragraph(0, 0, [outline.kind], style.KICKER)
    area.paragraph(0, y, _title(outline), style.TITLE)


def _foot(outline: Outline, width: float) -> list[str]:
    name = wrap(outline.title, width, style.FOOT, 1)[0]
    return wrap(f"{name} · {outline.footer}", width, style.FOOT, 5)


def _sheet(width: float, height: float, margin: float) -> Area:
    whole = Area.of(Sheet((width / 72, height / 72), facecolor="white"))
    return whole.part(margin, margin, width - 2 * margin, height - 2 * margin)


def _draw_bands(area: Area, y: float, bands: Sequence[Band]) -> None:
    for band in bands:
        band.draw(area.part(0, y, area.width, band.height))
        y += band.height + _GAP


def _paginate(outline: Outline, room: float) -> list[list[Band]]:
    laid: list[list[Band]] = [[]]
    left = room - _masthead_height(outline)
    for section in (Section("", outline.lead), *outline.sections):
        waiting = _bands(section.panels, section.heading)
        whole = sum(band.height + _GAP for band in waiting) - _GAP
        if (
            laid[-1]
            and whole > left
            and (left < _WORTH_STARTING or (section.together and whole <= room))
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
    return laid


@style.styled()
def pages(outline: Outline) -> list[Figure]:
    foot = _foot(outline, _WIDTH - _PAGE_NUMBER)
    room = PAGE_HEIGHT - 2 * MARGIN - style.FOOT.leading * len(foot)
    laid, sheets = _paginate(outline, room), []
    for number, bands in enumerate(laid, 1):
        area = _sheet(PAGE_WIDTH, PAGE_HEIGHT, MARGIN)
        if number == 1:
            _draw_masthead(area, outline)
        _draw_bands(area, _masthead_height(outline) * (number == 1), bands)
        area.paragraph(0, room + 14, foot, style.FOOT)
        area.paragraph(_WIDTH, room + 14, [f"{number} of {len(laid)}"], style.FOOT, "right")
        sheets.append(area.figure)
    return sheets


def _shortened(panel: Panel) -> Panel:
    first, rest = panel.chart.split(width_of(panel.span), _TALLEST_IN_OVERVIEW)
    if first and rest:
        return replace(panel, chart=first, note=f"{panel.note} The PDF has the rest.".strip())
    return panel


@style.styled()
def overview(outline: Outline) -> Figure:
    """The lead and the key figures, on a sheet as long as they need."""
    keys = [replace(p, span=HALF) if p.halved else p for p in outline.panels() if p.key]
    if outline.overview_note:
        keys.append(Panel("", "", "", Remark(outline.overview_note)))
    bands = _bands(map(_shortened, (*outline.lead, *keys)))
    foot, top = _foot(outline, _WIDTH), _masthead_height(outline)
    bottom = top + sum(band.height + _GAP for band in bands)
    margin = 2 * _FIGURE_MARGIN
    height = bottom + style.FOOT.leading * len(foot)
    area = _sheet(_WIDTH + 2 * margin, height + 2 * margin, margin)
    _draw_masthead(area, outline)
    _draw_bands(area, top, bands)
    area.paragraph(0, bottom, foot, style.FOOT)
    return area.figure


@style.styled()
def figures(outline: Outline) -> dict[str, Figure]:
    found: dict[str, Figure] = {}
    for panel in outline.panels():
        if panel.name:
            band, width = Band([panel]), width_of(panel.span)
            foot = _foot(outline, width)
            height = band.height + 10 + style.FOOT.leading * len(foot)
            area = _sheet(width + 2 * _FIGURE_MARGIN, height + 2 * _FIGURE_MARGIN, _FIGURE_MARGIN)
            band.draw(area)
            area.paragraph(0, band.height + 10, foot, style.FOOT)
            found[_unused(panel.name, found)] = area.figure
    return found


def _unused(wanted: str, taken: Iterable[str]) -> str:
    """A name that is safe for a file anywhere, and new even where letter case is ignored."""
    name = base = re.sub(r"\W+", "_", wanted.lower())[:_LONGEST_NAME]
    number = 1
    while name in taken:
        number += 1
        name = f"{base}_{number}"
    return name
