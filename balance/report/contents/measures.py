"""The figures for a game's own measures, by their kind, axis and role."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from balance.analysis import estimates, wording
from balance.analysis.estimates import Estimate
from balance.analysis.summary import Summary
from balance.core.measures import Category, Chance, Measure, Number, Stage, Time
from balance.core.schema import Statistic
from balance.core.settings import DeckSettings
from balance.report.charts import scales, style
from balance.report.charts.chart import Chart
from balance.report.charts.grid import Grid, GridRow
from balance.report.charts.plots import Column, Columns, Counts, Curve, Curves, Histogram
from balance.report.charts.scales import Scale
from balance.report.charts.text import Remark, table
from balance.report.contents import common
from balance.report.outline import FULL, HALF, Panel
from balance.report.words import contrast, phrases, titles
from balance.report.words.contrast import Reading

_MOST_IN_HALF = 16
"""Columns that fit in half the page's width."""
_MOST_STEPS = 300
_POOLED = ("death_turn", "first_death", "time_out_of_play")
"""Roles whose values are drawn all together, whatever their axis."""


def panels(summary: Summary, measures: Sequence[Measure]) -> Iterator[Panel]:
    """Events in the same unit share a figure, and lesser single numbers share a table."""
    events: dict[str, list[Time]] = {}
    lesser = []
    for measure in measures:
        if isinstance(measure, Stage):
            yield _reach(summary, measure)
        elif isinstance(measure, Category):
            yield from _category(summary, measure)
        elif measure.role in _POOLED and isinstance(measure, Time | Number):
            yield _distribution(summary, measure)
            if measure.role == "death_turn" and isinstance(measure, Time):
                yield from _survival(summary, measure)
        elif measure.axis:
            yield _across(summary, measure)
        elif isinstance(measure, Time) and summary.estimate(measure.name).known:
            events.setdefault(measure.unit, []).append(measure)
        elif isinstance(measure, Number) and measure.headline:
            yield _distribution(summary, measure)
        else:
            lesser.append(measure)
    for together in events.values():
        for at in range(0, len(together), len(style.LINES)):
            yield _times(summary, together[at : at + len(style.LINES)])
    if lesser:
        yield _table(summary, lesser)


def _nothing(summary: Summary) -> Remark:
    return Remark(
        f"Nothing to draw: this did not happen in {wording.plural(summary.games, 'game')}."
    )


def _is_ordered(found: Sequence[Reading], axis: str) -> bool:
    """Whether the positions are numbered steps, such as levels, and so belong along an x axis."""
    ids = [each.statistic.name.partition(".")[2] for each in found]
    return axis not in ("seat", "card") and len(ids) > 2 and all(map(str.isdigit, ids))


def _along(found: Sequence[Reading], axis: str, strong: Sequence[Reading]) -> tuple[Chart, int]:
    """A chart of readings, and its span."""
    is_rate, marked = found[0].statistic.is_rate, {each.statistic.name for each in strong}
    if not _is_ordered(found, axis):
        rows = [
            common.estimate_row(each.label, each.estimate, is_rate, each.statistic.name in marked)
            for each in found
        ]
        return common.bars(rows, is_rate), HALF
    columns = [
        Column(
            each.statistic.name.partition(".")[2],
            each.estimate,
            _brief(each),
            each.statistic.name in marked,
        )
        for each in found
    ]
    title = phrases.capital(axis.replace("_", " "))
    return Columns(columns, is_rate, title), HALF if len(found) <= _MOST_IN_HALF else FULL


def _brief(reading: Reading) -> str:
    if reading.statistic.is_rate:
        return "<1%" if 0 < reading.value < 0.005 else phrases.share(reading.value)
    return wording.number(reading.value, int(abs(reading.value) < 10))


def _reach(summary: Summary, stage: Stage) -> Panel:
    found = contrast.readings(summary, f"{stage.name}_reach")
    chart = _along(found, stage.name, ())[0] if contrast.ranked(found) else _nothing(summary)
    mean = phrases.with_interval(summary.estimate(f"mean_{stage.name}"), False)
    note = f"Share of games that enter each {stage.name}. {stage.title}, on average: {mean}."
    return Panel(f"{stage.name}_reach", titles.reach(summary, stage), note, chart, key=True)


def _across(summary: Summary, measure: Measure) -> Panel:
    found, axis = contrast.readings(summary, measure.name), measure.axis or ""
    title, settings = titles.across(measure, found), summary.scenario.settings
    if not contrast.ranked(found):
        return Panel(measure.name, title, "", _nothing(summary), HALF)
    spikes = [each for each, _ in contrast.spikes(found)] * (measure.role == "stage_death")
    strong = spikes or list(filter(None, [contrast.leader(found)]))
    shown, unit = found, getattr(measure, "unit", "")
    if not _is_ordered(found, axis):
        absent = set()
        if axis == "card" and isinstance(settings, DeckSettings):
            absent = {f"{measure.name}.{c}" for c in settings.cards if not settings.deck.get(c)}
        shown = [
            e for e in found if e.estimate.known and (e.value or e.statistic.name not in absent)
        ]
    chart, span = _along(shown or found, axis, strong)
    what = "Share" if isinstance(measure, Chance) else "Average" + f" ({unit})" * bool(unit)
    note = f"{measure.title if measure.role == 'stage_death' else f'{what} by {axis}'}."
    if unmeasured := [each.label for each in found if not each.estimate.known]:
        note += f" Never measured: {phrases.listed(unmeasured, most=4)}."
    note += common.left_out(len(shown))
    is_key = measure.role == "stage_death"
    return Panel(
        measure.name, title, note, chart, FULL if is_key else span, is_key or measure.headline
    )


def _category(summary: Summary, measure: Category) -> Iterator[Panel]:
    found = contrast.readings(summary, measure.name)
    title, order = titles.category(measure, found), contrast.ranked(found)
    if not order:
        yield Panel(measure.name, title, "", _nothing(summary), HALF)
        return
    seen, first = [each for each in order if each.value], contrast.leader(found)
    rows = [common.estimate_row(e.label, e.estimate, True, e is first) for e in seen]
    note = f"{measure.title}, out of {order[0].estimate.count:,}."
    if never := [each.label for each in order if not each.value]:
        note += f" Never: {phrases.listed(never, most=4)}."
    note += common.left_out(len(rows))
    yield Panel(
        measure.name,
        title,
        note,
        common.bars(rows, True),
        HALF,
        bool(measure.role) or measure.headline,
    )
    if measure.axis and len(seen) > 1:
        yield from _mix(summary, measure, [found.index(each) for each in seen[: common.MOST_ROWS]])


def _mix(summary: Summary, measure: Category, codes: Sequence[int]) -> Iterator[Panel]:
    """The options that came up, against the positions of the axis."""
    columns = [summary.schema.columns[at] for at in summary.schema.columns_of(measure.name)]
    counted = [(c, dict(zip(*summary.histogram(c.name), strict=True))) for c in columns]
    counted = [(column, counts) for column, counts in counted if counts][: common.MOST_ROWS]
    if len(counted) < 2:
        return
    names, comparisons = list(columns[0].options.values()), len(codes) * len(counted)

    def reading(code: int, name: str, label: str, counts: dict[int, int]) -> Reading:
        total = int(sum(counts.values()))
        rate = int(counts.get(code, 0)) / total
        plain, cautious = (
            Estimate(rate, *estimates.wilson(rate, total, estimates.z_score(each)), total)
            for each in (1, comparisons)
        )
        return Reading(
            Statistic(name, names[code], measure, 0, 1, (code, code), label=label), plain, cautious
        )

    options = [[reading(code, c.name, c.label, counts) for c, counts in counted] for code in codes]
    rows = [
        GridRow(names[code], [e.value for e in found], [_brief(e) * bool(e.value) for e in found])
        for code, found in zip(codes, options, strict=True)
    ]
    axis, ordered = measure.axis or "", _is_ordered(options[0], measure.axis or "")
    headings = [column.id if ordered else column.label for column, _ in counted]
    chart = Grid(rows, headings, Scale(0, 1), ("0%", "100%"), phrases.capital(axis) * ordered)
    widest = max(each.estimate.half_width for found in options for each in found)
    note = f"Each {axis}'s column adds up to 100%. Good to ±{100 * widest:.1f} points or better."
    span = HALF if len(counted) <= 5 else FULL
    yield Panel(f"{measure.name}_by_{axis}", titles.mix(measure, options), note, chart, span)


def _distribution(summary: Summary, measure: Time | Number) -> Panel:
    title, (values, counts) = titles.distribution(summary, measure), summary.histogram(measure.name)
    if not len(values):
        return Panel(measure.name, title, f"{measure.title}.", _nothing(summary), HALF)
    marks = {"half": summary.quantile(measure.name, 0.5)} if len(values) > 12 else {}
    chart = Histogram([Counts("", style.SKY, values, counts)], phrases.capital(measure.unit), marks)
    note = f"{measure.title}: shares of the {int(counts.sum()):,} recorded."
    return Panel(measure.name, title, note, chart, HALF, key=measure.role == "death_turn")


def _happened(summary: Summary, measure: Time, start: float, end: float) -> Curve:
    """The share to whom it had happened by each time. A game's players count as one trial."""
    values, counts = summary.histogram(measure.name)
    at_risk = max(summary.at_risk(measure.name), int(counts.sum()))
    xs = np.unique(np.linspace(start, end, _MOST_STEPS).round())
    shares = np.append(0, np.cumsum(counts))[np.searchsorted(values, xs, "right")] / at_risk
    trials, z = min(at_risk, summary.games), estimates.z_score()
    return Curve(measure.title, xs.tolist(), [(s, *estimates.wilson(s, trials, z)) for s in shares])


def _time_scale(summary: Summary, measures: Sequence[Time]) -> Scale:
    start = min(0, *(summary.quantile(each.name, 0) for each in measures))
    end = max(start + 2, *(summary.quantile(each.name, 0.995) + 1 for each in measures))
    return Scale(start, end, title=phrases.capital(measures[0].unit), whole=True)


def _survival(summary: Summary, measure: Time) -> Iterator[Panel]:
    if summary.estimate(measure.name).known:
        x = _time_scale(summary, [measure])
        dead = _happened(summary, measure, x.low, x.high)
        alive = [(1 - share, 1 - high, 1 - low) for share, low, high in dead.estimates]
        chart = Curves([replace(dead, label="", estimates=alive)], x, Scale(0, 1, True), steps=True)
        note = "Share of players not dead by the end of each turn, with its 95% band."
        yield Panel("survival", titles.survival(summary, measure), note, chart, HALF, key=True)


def _times(summary: Summary, measures: Sequence[Time]) -> Panel:
    x = _time_scale(summary, measures)
    curves = [_happened(summary, each, x.low, x.high) for each in measures]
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
        estimate, is_rate = summary.estimate(measure.name), isinstance(measure, Chance)
        shown = wording.value(estimate, is_rate) if estimate.known else "never came up"
        spread = [] if is_rate else [summary.quantile(measure.name, at) for at in (0.5, 0.9)]
        quantiles = [wording.number(each, 0) for each in spread] or [wording.NOTHING] * 2
        rows.append((measure.title, shown, wording.interval(estimate, is_rate), *quantiles))
    headings = ("Measure", "Average", "95% interval", "Median", "Nine in ten, at most")
    title = f"{rows[0][0]}: {rows[0][1]}" if len(rows) == 1 else "Further figures, for one game"
    if len(rows) == 1 and isinstance(measures[0], Number):
        title = titles.distribution(summary, measures[0])
    return Panel("other_measures", title, "", table(headings, rows, common.WIDTH))
