"""What an experiment's variants do to the measures other than the one that they are judged by."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.engine.schema import Statistic
from balance.errors import plural
from balance.report import palette
from balance.report.charts import (
    Table,
)
from balance.report.contents import common, room
from balance.report.contents.differences import change_chart, change_row
from balance.report.outline import HALF, Panel
from balance.report.words import comparison as words
from balance.report.words import goals, phrases, ranges

_MOST_HEADLINES = 5
_MOST_BARS = 10
_MOST_DETAILED = 6
"""Variants that each get a table of whatever else they move."""
_MOST_MOVES = 10
_TOLD_ELSEWHERE = ("win_rate", "loss_rate", "rounds", "minutes")
_LARGE_FOR_A_RATE = 0.2
_WORTH_TELLING = 0.05
"""A change, as a part of the figure itself or of a large change in a rate."""


def main_statistics(variants: Sequence[Variant], asked: Sequence[Statistic]) -> list[Statistic]:
    """Length, the headline measures, any timeouts, and wins beside a goal; less those `asked`."""
    summary = variants[0].summary
    headline = [s for s in summary.schema.statistics if s.measure.headline and not s.label]
    names = ["turns", *(each.name for each in headline[:_MOST_HEADLINES])]
    if any(each.summary.outcome_count("timeout") for each in variants):
        names.append("timeout_rate")
    if (wins := goals.wins_beside(variants)) and summary.has(wins.name):
        names.insert(0, wins.name)
    drawn = {variants[0].criterion.name, *(each.name for each in asked)}
    return [summary.statistic(name) for name in names if name not in drawn]


def of_those_asked(variants: Sequence[Variant], asked: Sequence[Statistic]) -> Iterator[Panel]:
    others = words.changed(variants)
    for each in asked:
        if others and each.name != variants[0].criterion.name:
            yield replace(_change(others, each, others[0].comparisons), key=True)


def changes(
    variants: Sequence[Variant], asked: Sequence[Statistic], in_detail: bool
) -> Iterator[Panel]:
    others = words.changed(variants)
    if not others:
        return
    charted = main_statistics([variants[0], *others], asked)
    yield from (_change(others, each, len(others) * len(charted)) for each in charted)
    if in_detail and len(others) <= _MOST_DETAILED:
        told = {*_TOLD_ELSEWHERE, *(each.name for each in (*charted, *asked))}
        rest = [each for each in variants[0].summary.schema.statistics if each.name not in told]
        for variant in others:
            own = [each for each in rest if each.name != variant.criterion.name]
            yield from _moves(variant, own, len(others) * len(rest))


def _change(variants: Sequence[Variant], statistic: Statistic, comparisons: int) -> Panel:
    name, is_rate, baseline = statistic.name, statistic.is_rate, variants[0].baseline
    what = phrases.title_of(statistic, baseline, *(each.summary for each in variants))
    having = [each for each in variants if each.summary.has(name)]
    found = [(each, ranges.change_in(each, name, comparisons)) for each in having]
    found = [pair for pair in found if pair[1].known]
    if not found:
        return common.nothing(name, f"{what}: nothing to compare", baseline)
    largest = sorted(found, key=lambda pair: (not pair[1].excludes_zero, -abs(pair[1].value)))
    rows = [
        change_row(
            each.name, change, is_rate, palette.SKY if change.excludes_zero else palette.GREY
        )
        for each, change in sorted(largest[: room.most(_MOST_BARS)], key=found.index)
    ]
    variant, change = largest[0]
    title = f"{what}: {phrases.doubt(baseline, statistic) or 'no clear change'}"
    if change.excludes_zero:
        size = wording.points(change.value) if is_rate else wording.spoken(abs(change.value), False)
        way = "up" if change.value > 0 else "down"
        title = f"{what}: {way} by {size} with {words.quoted(variant)}"
    before = wording.spoken(baseline.estimate(name).value, is_rate)
    note = f"Against the baseline's {before}. Grey bars could be chance."
    note += common.left_out(len(variants), len(rows))
    chart = change_chart(rows, is_rate, "Change, points" if is_rate else "Change")
    return Panel(name, title, note, chart, HALF)


def _moves(variant: Variant, statistics: Sequence[Statistic], comparisons: int) -> Iterator[Panel]:
    """Of each measure, the figure that surely moved most."""
    largest: dict[str, tuple[float, Sequence[str]]] = {}
    for each in statistics:
        change = ranges.change_in(variant, each.name, comparisons)
        if not change.excludes_zero:
            continue
        both = [summary.estimate(each.name) for summary in (variant.baseline, variant.summary)]
        unit = _LARGE_FOR_A_RATE if each.is_rate else max(1, *(abs(e.value) for e in both))
        size = abs(change.value) / unit
        if size >= largest.get(each.family, (_WORTH_TELLING,))[0]:
            moved = phrases.change_with_interval(change, each.is_rate)
            row = (phrases.title_of(each), *phrases.values(both, each.is_rate), moved)
            largest[each.family] = size, row
    if largest:
        rows = [row for _, row in sorted(largest.values(), reverse=True)[: room.most(_MOST_MOVES)]]
        name = phrases.capital(words.quoted(variant))
        title = f"{name} also moves {plural(len(largest), 'other measure')}"
        note = (
            f"The largest clear change in each. The intervals allow for the {len(statistics):,} "
            f"figures looked at.{common.left_out(len(largest), len(rows))}"
        )
        chart = Table(("Measure", "Baseline", variant.name, "Change"), rows)
        yield Panel("other_changes", title, note, chart)


def levels(variants: Sequence[Variant], statistics: Sequence[Statistic]) -> Iterator[Panel]:
    """The figures themselves, for scenarios such as a ladder's that are not small changes."""
    summaries = [each.summary for each in variants]
    for statistic in (each for each in statistics if each.name != variants[0].criterion.name):
        found = [phrases.estimate_in(each, statistic.name) for each in summaries]
        title = ranges.course(variants, statistic, phrases.title_of(statistic, *summaries))
        if any(each.known for each in found):
            chart = common.bars([each.name for each in variants], found, statistic.is_rate)
            yield Panel(
                statistic.name,
                title,
                common.INTERVALS,
                chart,
                HALF,
                statistic in summaries[0].chosen,
            )
        else:
            yield common.nothing(statistic.name, title, variants[0].summary)
