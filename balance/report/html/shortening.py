"""An outline with less in it, for a page that would be too large to mail. Each cut is told."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from balance.errors import plural
from balance.report import charts
from balance.report.contents.common import left_out
from balance.report.outline import Dials, Narration, Outline, Panel, Section

T = TypeVar("T")
NOTE = (
    "Parts of this report are left out, each where it says so, to keep the file under 3 MB. "
    "The printed summary, --csv and --json have the figures."
)
_ROWS_A_CHART = 25
"""A chart takes about as much room as so many rows."""
_FEWEST_CHARTS = 4


def shortened(outline: Outline, most: int) -> Outline:
    """With at most so many rows in a table, and in proportion elsewhere. No warning is cut."""
    notes = [*outline.notes, NOTE]
    sections = [_section(each, most) for each in _ends(outline.sections, _charts(most))]
    if lost := len(outline.sections) - len(sections):
        sections.insert(-1, Section("", [_remark(lost, "more section")]))
    dials = _dials(outline.dials, most) if outline.dials else None
    if outline.dials and not dials:
        notes.append("There was no room for the sweep's controls.")
    story = _story(outline.narration, most) if outline.narration else None
    return replace(outline, notes=notes, sections=sections, dials=dials, narration=story)


def _charts(most: int) -> int:
    return max(most // _ROWS_A_CHART, _FEWEST_CHARTS)


def _ends(items: Sequence[T], most: int) -> Sequence[T]:
    """The first few, and the last."""
    return items if len(items) <= most else [*items[: most - 1], items[-1]]


def _remark(count: int, what: str) -> Panel:
    return Panel("", "", "", charts.Remark(f"Left out: {plural(count, what)}."))


def _section(section: Section, most: int) -> Section:
    panels = [
        replace(each, chart=_chart(each.chart, most))
        for each in _ends(section.panels, 2 * _charts(most))
    ]
    if lost := len(section.panels) - len(panels):
        panels.insert(-1, _remark(lost, "more part"))
    return replace(section, panels=panels)


def _chart(chart: charts.Chart, most: int) -> charts.Chart:
    short: charts.Chart
    match chart:
        case charts.Table() | charts.Bars():
            count, kept = len(chart.rows), most
            short = replace(chart, rows=chart.rows[:kept])  # type: ignore[arg-type]
        case charts.HeatMap():
            count, kept = len(chart.rows), max(2 * most // len(chart.columns), 1)
            short = replace(chart, rows=chart.rows[:kept])
        case charts.Text():
            count, kept = len(chart.paragraphs), most
            short = replace(chart, paragraphs=chart.paragraphs[:kept])
        case charts.Stack():
            count, kept = len(chart.parts), _charts(most)
            short = charts.Stack([_chart(part, most) for part in chart.parts[:kept]])
        case charts.Multiples():
            count, kept = len(chart.charts), _charts(most)
            named = [(name, _chart(each, most)) for name, each in chart.charts[:kept]]
            short = replace(chart, charts=named)
        case charts.Curves():
            count, kept = max((len(each.xs) for each in chart.curves), default=0), most
            every = count // most + 1 if count > most else 1
            curves = [
                replace(each, xs=each.xs[::every], estimates=each.estimates[::every])
                for each in chart.curves
            ]
            short, kept = replace(chart, curves=curves), -(-count // every)
        case _:
            return chart
    told = left_out(count, kept).strip()
    return charts.Stack([short, charts.Remark(told)]) if told else short


def _dials(dials: Dials, most: int) -> Dials | None:
    """Every scenario, with fewer measures."""
    kept = 16 * most // len(dials.readings)
    if not kept:
        return None
    if kept >= len(dials.measures):
        return dials
    readings = [replace(each, figures=each.figures[:kept]) for each in dials.readings]
    note = f"{dials.note} Only {kept:,} of the {len(dials.measures):,} measures are shown."
    return replace(dials, measures=dials.measures[:kept], readings=readings, note=note)


def _story(story: Narration, most: int) -> Narration:
    """Its opening and its end."""
    turns, half = list(story.turns), most // 2
    if len(turns) > 2 * half:
        first, last = turns[half].number, turns[-half - 1].number
        lines = [f"Turns {first:,} to {last:,} are left out. The replay command prints every turn."]
        turns[half:-half] = [replace(turns[half], heading="Left out", lines=lines, board=None)]
    for at, turn in enumerate(turns):
        if (lost := len(turn.lines) - most) > 0:
            told = f"({plural(lost, 'more line')} left out.)"
            turns[at] = replace(turn, lines=[*turn.lines[:most], told])
    return replace(story, turns=turns)
