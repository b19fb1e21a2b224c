"""A sweep's figures: a curve for one setting, a heat map for two, small multiples beyond."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.analysis import wording
from balance.analysis.comparison import Comparison, Variant
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.core.schema import Statistic
from balance.report.charts import scales, style
from balance.report.charts.grid import Grid, GridRow
from balance.report.charts.groups import Stack
from balance.report.charts.plots import Curve, Curves
from balance.report.charts.scales import Scale
from balance.report.charts.text import Remark
from balance.report.contents import common
from balance.report.outline import FULL, HALF, Panel, Section
from balance.report.words import comparison as words
from balance.report.words import phrases
from balance.report.words.phrases import setting_text

_MOST_MULTIPLES = 24
_MOST_OTHERS = 6
_NARROW = 7
"""The most columns of a heat map at half the page's width."""


@dataclass(frozen=True)
class _Sweep:
    axes: Mapping[str, Sequence[Any]]
    """Those that vary, `--across` too; the one to lay along the x axis first."""
    points: Mapping[tuple[str, ...], Variant]
    """By their values as text, since a value may be a list."""

    def labels(self, axis: int) -> list[str]:
        return [setting_text(value) for value in list(self.axes.values())[axis]]

    def estimate(self, name: str, *point: str) -> Estimate:
        variant = self.points.get(point)
        known = variant and name in variant.summary.schema.positions
        return variant.summary.estimate(name) if variant and known else UNKNOWN

    def estimates(self, name: str) -> dict[tuple[str, ...], Estimate]:
        return {at: found for at in self.points if (found := self.estimate(name, *at)).known}


def _is_numeric(values: Sequence[Any]) -> bool:
    return len(values) > 1 and all(type(value) in (int, float) for value in values)


def _read(comparison: Comparison) -> _Sweep:
    places = [({**v.details["point"], **v.across}, v) for v in words.swept(comparison.variants)]
    axes = {
        key: list({setting_text(place[key]): place[key] for place, _ in places}.values())
        for key in places[0][0]
    }
    axes = {key: sorted(values) if _is_numeric(values) else values for key, values in axes.items()}
    keys = [key for key in axes if len(axes[key]) > 1] or list(axes)[:1]
    keys.sort(key=lambda key: -len(axes[key]))
    keys[:2] = sorted(keys[:2], key=lambda key: not _is_numeric(axes[key]))
    points = {tuple(setting_text(place[key]) for key in keys): each for place, each in places}
    return _Sweep({key: axes[key] for key in keys}, points)


def sections(comparison: Comparison) -> Iterator[Section]:
    sweep, summary = _read(comparison), comparison.variants[0].summary
    yield Section("Win rate", list(_figures(sweep, summary.statistic("win_rate"), is_main=True)))
    headline = [s for s in summary.schema.statistics if s.measure.headline and not s.label]
    others = [summary.statistic("turns")]
    if any(each.summary.outcome_count("timeout") for each in comparison.variants):
        others.append(summary.statistic("timeout_rate"))
    others += headline[:_MOST_OTHERS] if len(sweep.axes) < 3 and len(sweep.points) <= 400 else []
    yield Section(
        "What else changes", [p for s in others for p in _figures(sweep, s, is_main=False)]
    )


def _title(sweep: _Sweep, statistic: Statistic, name: str) -> str:
    found = sweep.estimates(statistic.name)
    low, high = (pick(found, key=lambda at: found[at].value) for pick in (min, max))
    least, most = (wording.value(found[at], statistic.is_rate) for at in (low, high))
    if least == most:
        return f"{name} is {least}" + " throughout" * (len(found) > 1)
    if not words.vary(list(sweep.points.values()), statistic.name):
        return f"{name} shows no clear change"
    key, values = next(iter(sweep.axes.items()))
    if len(sweep.axes) > 1:
        return f"{name} runs from {least} to {most}"
    first, last = setting_text(values[0]), setting_text(values[-1])
    if _is_numeric(values) and {low[0], high[0]} == {first, last}:
        course = (
            f"rises from {least} to {most}" if low[0] == first else f"falls from {most} to {least}"
        )
        return f"{name} {course} as {key} goes from {first} to {last}"
    return f"{name} runs from {least} ({key}={low[0]}) to {most} ({key}={high[0]})"


def _figures(sweep: _Sweep, statistic: Statistic, is_main: bool) -> Iterator[Panel]:
    variants, span = list(sweep.points.values()), FULL if is_main else HALF
    name = phrases.win_title(variants[0].summary) if is_main else statistic.title
    if not sweep.estimates(statistic.name):
        yield Panel(statistic.name, f"{name}: never came up", "", Remark("Nothing to draw."), HALF)
        return
    title = _title(sweep, statistic, name)
    note = f"With {phrases.who(*(each.summary.scenario for each in variants))}." if is_main else ""
    note = note or (
        "Share of games."
        if statistic.name == "timeout_rate"
        else ""
        if statistic.is_rate
        else "The average."
    )
    is_numeric = _is_numeric(next(iter(sweep.axes.values())))
    if len(sweep.axes) > 1:
        yield from _heat_maps(sweep, statistic, title, note, is_main)
        if (
            is_main
            and is_numeric
            and len(sweep.axes) == 2
            and len(sweep.labels(1)) <= len(style.LINES)
        ):
            title = f"The same, as a curve for each value of {list(sweep.axes)[1]}"
            yield Panel(
                "win_rate_curves",
                title,
                "The bands are 95% intervals.",
                _curves(sweep, statistic),
                key=True,
            )
    elif is_numeric:
        chart = _curves(sweep, statistic)
        note += " The band is the 95% interval." + " The ring is the baseline." * bool(chart.ringed)
        yield Panel(
            statistic.name,
            title,
            note.strip(),
            chart,
            span,
            key=is_main or statistic.name == "turns",
        )
    else:
        rows = [
            common.estimate_row(label, sweep.estimate(statistic.name, label), statistic.is_rate)
            for label in sweep.labels(0)
        ]
        note += f" By {next(iter(sweep.axes))}. {common.INTERVALS}{common.left_out(len(rows))}"
        yield Panel(
            statistic.name, title, note.strip(), common.bars(rows, statistic.is_rate), span, is_main
        )


def _curves(sweep: _Sweep, statistic: Statistic) -> Curves:
    (key, xs), *rest = sweep.axes.items()
    lines = {f"{rest[0][0]}={each}": (each,) for each in sweep.labels(1)} if rest else {"": ()}
    curves = [
        Curve(label, xs, [sweep.estimate(statistic.name, x, *line)[:3] for x in sweep.labels(0)])
        for label, line in lines.items()
    ]
    ends = [end for curve in curves for estimate in curve.estimates for end in estimate]
    spare = 0.03 * (xs[-1] - xs[0])
    x = Scale(xs[0] - spare, xs[-1] + spare, title=key, whole=all(type(x) is int for x in xs))
    same = [
        (value, sweep.estimate(statistic.name, label).value)
        for value, label in zip(xs, sweep.labels(0), strict=True)
        if (label,) in sweep.points and sweep.points[label,].is_same
    ]
    return Curves(curves, x, scales.level(ends, statistic.is_rate), ringed=next(iter(same), None))


def _heat_maps(
    sweep: _Sweep, statistic: Statistic, title: str, note: str, is_main: bool
) -> Iterator[Panel]:
    """All on one colour scale, with one map for each combination of any further settings."""
    found, is_rate = list(sweep.estimates(statistic.name).values()), statistic.is_rate
    least, most = (pick(found, key=lambda each: each.value) for pick in (min, max))
    widest = max((each.half_width for each in found if math.isfinite(each.low)), default=math.nan)
    if math.isfinite(widest):
        note += f" Good to ±{widest * (100 if is_rate else 1):.2g}{' points' * is_rate} or better."
    # At least ten intervals wide, so that chance alone does not look like a pattern.
    span = max(most.value - least.value, 10 * widest if math.isfinite(widest) else 0, 1e-9)
    scale = Scale(
        least.value, max(min(least.value + span, 1 if is_rate else math.inf), least.value + 1e-9)
    )
    decimals = int(span * (100 if is_rate else 1) < 30)

    def text(value: float) -> str:
        return wording.percent(value, decimals) if is_rate else wording.number(value, decimals)

    across, down, *further = sweep.axes
    combinations = list(itertools.product(*map(sweep.labels, range(2, len(sweep.axes)))))
    note += common.left_out(len(combinations), _MOST_MULTIPLES)
    is_narrow = len(sweep.labels(0)) <= _NARROW and (bool(further) or not is_main)
    for number, rest in enumerate(combinations[:_MOST_MULTIPLES]):
        rows = []
        for label in sweep.labels(1):
            values = [
                sweep.estimate(statistic.name, x, label, *rest).value for x in sweep.labels(0)
            ]
            rows.append(GridRow(label, values, list(map(text, values))))
        chart = Grid(
            rows, sweep.labels(0), scale, (text(scale.low), text(scale.high)), across, down
        )
        where = phrases.settings_text(dict(zip(further, rest, strict=True)))
        if further and not number:
            yield Panel("", title, note.strip(), Stack([]), key=is_main)
        caption = (f"{statistic.title} with {where}", "") if further else (title, note.strip())
        name = "_".join([statistic.name, *rest])
        yield Panel(name, *caption, chart, HALF if is_narrow else FULL, is_main and number < 6)
