"""Figures of how a number, or the time of an event, is spread over the games."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from balance.analysis import estimates, wording
from balance.analysis.summary import Summary
from balance.core.measures import Chance, Measure, Number, Time, decimals_of
from balance.report import palette, scales
from balance.report.charts import (
    MOST_CURVES,
    Counts,
    Curve,
    Curves,
    Histogram,
    Table,
)
from balance.report.contents import common
from balance.report.outline import FULL, HALF, Panel
from balance.report.scales import Scale
from balance.report.words import phrases, titles

_MOST_STEPS = 300
_MOST_HISTOGRAMS = 4
_FEWEST_FOR_A_MEDIAN = 13
"""Different values; with fewer, the median is plain to see."""


def singles(summary: Summary, measures: Sequence[Measure]) -> Iterator[Panel]:
    """Events in one unit share a figure; of many numbers, the lesser share a table."""
    numbers = [each for each in measures if isinstance(each, Number)]
    drawn = [each for each in numbers if each.headline or len(numbers) <= _MOST_HISTOGRAMS]
    events = [m for m in measures if isinstance(m, Time) and summary.estimate(m.name).known]
    for unit in dict.fromkeys(event.unit for event in events):
        together = [event for event in events if event.unit == unit]
        for at in range(0, len(together), MOST_CURVES):
            yield _times(summary, together[at : at + MOST_CURVES])
    yield from (histogram(summary, number) for number in drawn)
    if rest := [each for each in measures if each not in (*drawn, *events)]:
        yield _table(summary, rest)


def histogram(summary: Summary, measure: Time | Number) -> Panel:
    title, (values, counts) = titles.distribution(summary, measure), summary.histogram(measure.name)
    if not len(values):
        return common.nothing(measure.name, title, summary)
    marks = (
        {"half": summary.quantile(measure.name, 0.5)} if len(values) >= _FEWEST_FOR_A_MEDIAN else {}
    )
    layer, unit = Counts("", palette.SKY, values, counts), phrases.capital(measure.unit)
    chart = Histogram([layer], unit, marks, decimals_of(measure))
    note = f"{measure.title}: shares of the {int(counts.sum()):,} recorded."
    return Panel(measure.name, title, note, chart, HALF, key=measure.role == "death_turn")


def _happened(summary: Summary, measure: Time, x: Scale) -> Curve:
    """The share to whom it had happened by each time. A game's players count as one trial."""
    values, counts = summary.histogram(measure.name)
    at_risk = max(summary.at_risk(measure.name), int(counts.sum()), 1)
    xs = np.unique(np.linspace(x.low, x.high, _MOST_STEPS).round())
    shares = np.append(0, np.cumsum(counts))[np.searchsorted(values, xs, "right")] / at_risk
    trials, z = min(at_risk, summary.games), estimates.z_score()
    return Curve(measure.title, xs.tolist(), [(s, *estimates.wilson(s, trials, z)) for s in shares])


def time_scale(summary: Summary, measures: Sequence[Time]) -> Scale:
    start = min(0, *(summary.quantile(each.name, 0) for each in measures))
    end = max(start + 2, *(summary.quantile(each.name, 0.995) + 1 for each in measures))
    return Scale(start, end, title=phrases.capital(measures[0].unit), whole=True)


def alive(summary: Summary, measure: Time, x: Scale) -> Curve:
    dead = _happened(summary, measure, x)
    return Curve(
        "", dead.xs, [(1 - share, 1 - high, 1 - low) for share, low, high in dead.estimates]
    )


def survival(summary: Summary, measure: Time) -> Iterator[Panel]:
    if summary.estimate(measure.name).known:
        x = time_scale(summary, [measure])
        chart = Curves([alive(summary, measure, x)], x, Scale(0, 1, True), steps=True)
        note = "Share not yet dead after each turn, with its 95% band."
        yield Panel("survival", titles.survival(summary, measure), note, chart, HALF, key=True)


def _times(summary: Summary, measures: Sequence[Time]) -> Panel:
    x = time_scale(summary, measures)
    curves = [_happened(summary, each, x) for each in measures]
    y = scales.level([high for curve in curves for _, _, high in curve.estimates], True)
    if len(curves) == 1:
        curves = [replace(curves[0], label="")]
    note = (
        "Share of games in which it has happened by then, with its 95% band. "
        "“Typically” is the median among the games in which it happens at all."
    )
    chart, span = Curves(curves, x, y, steps=True), FULL if len(curves) > 1 else HALF
    return Panel(measures[0].name, titles.times(summary, measures), note, chart, span)


def _table(summary: Summary, measures: Sequence[Measure]) -> Panel:
    rows = []
    for measure in measures:
        is_rate = isinstance(measure, Chance)
        spread = [
            wording.NOTHING if is_rate else phrases.quantile(summary, measure, at)
            for at in (0.5, 0.9)
        ]
        figures = phrases.figures(summary, summary.statistic(measure.name))
        rows.append((measure.title, *figures, *spread))
    headings = ("Measure", "Average or chance", "95% interval", "Median", "Nine in ten, at most")
    title = f"{rows[0][0]}: {titles.average(summary, measures[0].name)}"
    if len(rows) > 1:
        title += f", and {len(rows) - 1:,} more"
    return Panel("other_measures", title, "", Table(headings, rows))
