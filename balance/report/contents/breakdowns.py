"""Figures of a measure broken down: by level, seat or card, or into a category's options."""

import math
from collections.abc import Iterator, Mapping, Sequence

from balance.analysis import estimates, wording
from balance.analysis.estimates import Estimate
from balance.analysis.summary import Summary
from balance.core.measures import Category, Chance, Measure, Stage
from balance.engine.schema import Column
from balance.report.charts import (
    Chart,
    HeatMap,
    HeatRow,
    Upright,
    Uprights,
)
from balance.report.contents import common, room
from balance.report.outline import FULL, HALF, Panel
from balance.report.scales import Scale
from balance.report.words import contrast, phrases, titles
from balance.report.words.contrast import Measured

# What half the page's width has room for.
_MOST_COLUMNS = 16
_MOST_GRID_COLUMNS = 5
_LONGEST_LABEL = 30
_MOST_IN_A_GRID = 50


def _is_ordered(found: Sequence[Measured], axis: str) -> bool:
    """Whether the positions are numbered steps, such as levels, and so belong along an x axis."""
    numbered = all(each.id.isdigit() for each in found)
    return numbered and len(found) > 2 and axis not in ("seat", "card", "")


def _brief(value: float, is_rate: bool) -> str:
    if is_rate:
        return (
            "<1%" if 0 < value < 0.005 else ">99%" if 0.995 <= value < 1 else phrases.share(value)
        )
    return wording.number(value, int(abs(value) < 10))


def _along(found: Sequence[Measured], axis: str, strong: Sequence[Measured]) -> tuple[Chart, int]:
    """A chart of readings, and its span."""
    is_rate = found[0].is_rate
    if _is_ordered(found, axis):
        columns = [
            Upright(each.id, each.estimate, _brief(each.value, is_rate), each in strong)
            for each in found
        ]
        chart = Uprights(columns, is_rate, phrases.capital(axis.replace("_", " ")))
        return chart, HALF if len(found) <= _MOST_COLUMNS else FULL
    labels, places = [each.label for each in found], [found.index(each) for each in strong]
    bars = common.bars(labels, [each.estimate for each in found], is_rate, places)
    return bars, HALF if max(map(len, labels)) <= _LONGEST_LABEL else FULL


def _leading(found: Sequence[Measured]) -> list[Measured]:
    first = contrast.leader(found)
    return [first] if first and len(contrast.ranked(found)) > 1 else []


def _naming(intro: str, found: Sequence[Measured]) -> str:
    names = phrases.listed((f"“{each.label}”" for each in found), most=3)
    return f" {intro} {names}." if found else ""


def reach(summary: Summary, stage: Stage) -> Panel:
    name, title = f"{stage.name}_reach", titles.reach(summary, stage)
    found = contrast.readings(summary, name)
    if not contrast.ranked(found):
        return common.nothing(name, title, summary)
    mean = phrases.about(summary.estimate(f"mean_{stage.name}"), False)
    note = f"Share of games that enter each {stage.name}. {stage.title}, on average: {mean}."
    chart, span = _along(found, stage.name, ())
    return Panel(name, title, note, chart, key=True, halved=span == HALF)


def across(summary: Summary, measure: Measure) -> Panel:
    found, axis = contrast.readings(summary, measure.name), measure.axis or ""
    title, is_curve = titles.across(measure, found), measure.role == "stage_death"
    if not contrast.ranked(found):
        return common.nothing(measure.name, title, summary)
    shown = found if _is_ordered(found, axis) else _worth_a_row(summary, axis, found)
    spikes = [stage for stage, _ in contrast.spikes(found)] if is_curve else []
    chart, span = _along(shown, axis, spikes or _leading(shown))
    what = "The chance" if isinstance(measure, Chance) else "The average"
    note = f"{measure.title}." if is_curve else f"{what} for each {axis.replace('_', ' ')}."
    note += f" {common.INTERVALS}"
    if not _is_ordered(found, axis):
        note += common.left_out(len(shown))
    if any(each.estimate.known and math.isnan(each.estimate.low) for each in found):
        note += " A bar without one never varied, or is too rare to tell."
    note += _naming("No figure for", [each for each in found if not each.estimate.known])
    is_key = is_curve or measure.headline
    return Panel(measure.name, title, note, chart, FULL if is_curve else span, is_key, span == HALF)


def _worth_a_row(summary: Summary, axis: str, found: Sequence[Measured]) -> list[Measured]:
    """Not those never measured, nor cards that are defined but not in the deck."""
    known = [each for each in found if each.estimate.known]
    if axis == "card" and isinstance(deck := summary.scenario.settings().get("deck"), Mapping):
        return [each for each in known if each.value or deck.get(each.id)] or known
    return known


def category(summary: Summary, measure: Category) -> Iterator[Panel]:
    found = contrast.readings(summary, measure.name)
    title, order = titles.category(measure, found), contrast.ranked(found)
    if not order:
        yield common.nothing(measure.name, title, summary)
        return
    if measure.role == "ending" and not contrast.says_more_than_outcome(summary, found):
        return
    seen = [each for each in order if each.value]
    chart, span = _along(seen, "", _leading(found))
    note = f"{measure.title}: shares of the {order[0].estimate.count:,} recorded."
    note += _naming("Never seen:", order[len(seen) :]) + common.left_out(len(seen))
    yield Panel(measure.name, title, note, chart, span, bool(measure.role) or measure.headline)
    if measure.axis and len(seen) > 1:
        yield from _mix(summary, measure, {found.index(each): each.label for each in seen})


def _share(column: Column, counts: Mapping[int, int], code: int, comparisons: int) -> Measured:
    total = int(sum(counts.values()))
    rate = int(counts.get(code, 0)) / total
    plain, cautious = (
        Estimate(rate, *estimates.wilson(rate, total, estimates.z_score(each)), total)
        for each in (1, comparisons)
    )
    return Measured(column.id, column.label, True, plain, cautious, _brief(rate, True))


def _mix(summary: Summary, measure: Category, options: Mapping[int, str]) -> Iterator[Panel]:
    """The options that came up, by their codes, against the positions of the axis."""
    columns = [summary.schema.columns[at] for at in summary.schema.columns_of(measure.name)]
    counted = [(c, dict(zip(*summary.histogram(c.name), strict=True))) for c in columns]
    counted, axis = [pair for pair in counted if pair[1]], measure.axis or ""
    if len(counted) < 2:
        return
    cells, most = len(options) * len(counted), room.most(_MOST_IN_A_GRID)
    shares = [
        (name, [_share(*pair, code, cells) for pair in counted[:most]])
        for code, name in list(options.items())[:most]
    ]
    rows = [
        HeatRow(
            name,
            [e.value for e in found],
            [e.text if e.value else "" for e in found],
            [e.estimate for e in found],
        )
        for name, found in shares
    ]
    ordered = _is_ordered(shares[0][1], axis)
    headings = [each.id if ordered else each.label for each in shares[0][1]]
    darkest = max(value for row in rows for value in row.values)
    grid = HeatMap(
        rows, headings, Scale(0, darkest, True), phrases.capital(axis) if ordered else ""
    )
    widest = max(each.estimate.half_width for _, found in shares for each in found)
    note = (
        f"{measure.title}, as shares of each {axis}'s column, darkest at "
        f"{phrases.share(darkest)}. Good to ±{100 * widest:.2g} points."
    ) + common.left_out(max(len(options), len(counted)), most)
    span = HALF if len(counted) <= _MOST_GRID_COLUMNS else FULL
    yield Panel(f"{measure.name}_by_{axis}", titles.mix(measure, dict(shares)), note, grid, span)
