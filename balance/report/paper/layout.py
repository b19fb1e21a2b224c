"""From an outline's plain data to things that can be measured and drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from balance.errors import plural
from balance.report import charts
from balance.report.outline import FULL, Outline, Panel, Section
from balance.report.paper import story, style
from balance.report.paper.bars import PaperBars
from balance.report.paper.board import PaperBoard, key_to
from balance.report.paper.document import Chapter, Document, Frame, width_of
from balance.report.paper.drawable import Drawable
from balance.report.paper.groups import Pile, multiples
from balance.report.paper.heat_map import PaperHeatMap
from balance.report.paper.legend import PaperLineKey, PaperRamp
from balance.report.paper.plots import PaperCurves, PaperHistogram, PaperUprights
from balance.report.paper.scatter import PaperScatter
from balance.report.paper.text import PaperHeadlines, PaperRemark, prose, table
from balance.report.words import phrases

_WIDTH = width_of(FULL)
_MOST_ROWS = 120
"""Of a section's tables together; more would be slow to draw, and unread."""
_WITH_THE_SAME_FIELDS: dict[type, Any] = {
    charts.Remark: PaperRemark,
    charts.Headlines: PaperHeadlines,
    charts.Bars: PaperBars,
    charts.Uprights: PaperUprights,
    charts.Histogram: PaperHistogram,
    charts.Curves: PaperCurves,
    charts.LineKey: PaperLineKey,
    charts.Scatter: PaperScatter,
    charts.HeatMap: PaperHeatMap,
    charts.Board: PaperBoard,
    charts.Ramp: PaperRamp,
}


def lay_out(outline: Outline) -> Document:
    told = story.lay_out(outline.narration) if outline.narration else story.NOTHING_TOLD
    cautions = _cautions(outline)
    front = [_frame(panel) for each in outline.sections if each.front for panel in each.panels]
    notes = cautions[-1:] if front and outline.notes else []
    lead = [*_findings(outline, told.findings), *cautions[: len(cautions) - len(notes)]]
    if outline.headlines:
        lead.insert(0, drawable(outline.headlines, _WIDTH))
    return Document(
        title=outline.title,
        kind=" · ".join(filter(None, [outline.kind, phrases.table_sizes(outline.seats)])),
        footer=outline.footer,
        lead=[*map(Frame, lead), *map(_frame, outline.opening), *told.key],
        front=front,
        after_front=[Frame(each) for each in notes],
        chapters=[*told.chapters, *(_chapter(s) for s in outline.sections if not s.front)],
        cautions=Pile(cautions) if cautions else None,
        overview_note=told.overview_note,
    )


def _findings(outline: Outline, more: Sequence[str]) -> Iterator[Drawable]:
    findings = outline.findings_to_tell(more)
    if outline.failed:
        yield prose([findings.pop(0)], _WIDTH, look="warning")
    if findings:
        yield prose(findings, _WIDTH, look="bullets")


def _cautions(outline: Outline) -> list[Drawable]:
    cautions: list[Drawable] = []
    if outline.warnings:
        cautions.append(prose(outline.warnings, _WIDTH, look="warning"))
    if outline.notes:
        cautions.append(prose(outline.notes, _WIDTH, style.LABEL, look="note"))
    return cautions


def _chapter(section: Section) -> Chapter:
    panels = _cut(section.panels) if section.may_be_cut else section.panels
    return Chapter(section.heading, [_frame(each) for each in panels], section.together)


def _cut(panels: Sequence[Panel]) -> Iterator[Panel]:
    room, left_out = _MOST_ROWS, 0
    for panel in panels:
        if not isinstance(panel.chart, charts.Table):
            yield panel
            continue
        rows = panel.chart.rows[:room]
        room, left_out = room - len(rows), left_out + len(panel.chart.rows) - len(rows)
        if rows:
            yield replace(panel, chart=replace(panel.chart, rows=rows))
    if left_out:
        remark = f"Left out: {plural(left_out, 'more row')}, which the printed summary has."
        yield Panel("", "", "", charts.Remark(remark))


def _frame(panel: Panel) -> Frame:
    chart = drawable(panel.chart, width_of(panel.span))
    return Frame(chart, panel.name, panel.title, panel.note, panel.span, panel.key, panel.halved)


def drawable(chart: charts.Chart, width: float) -> Drawable:
    match chart:
        case charts.Text():
            return prose(chart.paragraphs, width, style.CODE if chart.is_code else style.LABEL)
        case charts.Table():
            return table(chart, width)
        case charts.BoardKey():
            return key_to(chart.drawings, chart.shaded)
        case charts.Stack():
            return Pile([drawable(part, width) for part in chart.parts])
        case charts.Multiples():
            keys = [drawable(key, width) for key in chart.keys]
            named = [(name, drawable(each, width)) for name, each in chart.charts]
            return multiples(keys, named, chart.abreast)
        case _:
            return _WITH_THE_SAME_FIELDS[type(chart)](**vars(chart))
