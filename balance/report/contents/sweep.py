"""A sweep's figures: a curve for one setting, a heat map for two, small multiples beyond."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.analysis import naming, wording
from balance.analysis.comparison import Compared, Variant
from balance.analysis.criterion import Criterion
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.figures import Derived
from balance.analysis.plans import SweepDetails
from balance.engine.schema import Statistic
from balance.report import scales
from balance.report.charts import (
    MOST_CURVES,
    Chart,
    Curve,
    Curves,
    HeatMap,
    HeatRow,
    Multiples,
    Ramp,
)
from balance.report.contents import chosen, common, room, side_effects
from balance.report.outline import FULL, HALF, Panel, Section
from balance.report.scales import Scale
from balance.report.words import comparison as words
from balance.report.words import goals, phrases, ranges
from balance.report.words.phrases import setting_text

_MOST_MULTIPLES = 18
_MOST_ON_A_SCREEN = 120
"""Where the controls reach the rest."""
_MOST_FIGURES = 400
_MOST_POINTS = 100
"""Beyond this, only what is judged, the length and the timeouts get heat maps."""
_TALLEST = 320.0
_LEAST_MARGINS = 6
_WIDE_ENOUGH_FOR_WHOLES = 30
_MOST_DECIMALS = 4
_MOST_CHOSEN = 4
_NARROW = 7
"""The most columns of a heat map at half the page's width."""


@dataclass(frozen=True)
class Sweep:
    axes: Mapping[str, Sequence[Any]]
    """Those that vary, `--across` too; the one to lay along the x axis first."""
    points: Mapping[tuple[str, ...], Variant]
    """By their values as text, since a value may be a list."""
    has_gaps: bool
    """Whether some points of the grid could not be played."""
    names: Mapping[str, str]
    criterion: Criterion

    def name(self, key: str) -> str:
        return self.names.get(key, key)

    def labels(self, axis: int) -> list[str]:
        return [setting_text(value) for value in list(self.axes.values())[axis]]

    def estimate(self, name: str, *point: str) -> Estimate:
        variant = self.points.get(point)
        return phrases.estimate_in(variant.summary, name) if variant else UNKNOWN

    def estimates(self, name: str) -> dict[tuple[str, ...], Estimate]:
        return {at: found for at in self.points if (found := self.estimate(name, *at)).known}


def is_numeric(values: Sequence[Any]) -> bool:
    return len(values) > 1 and all(type(value) in (int, float) for value in values)


def read(comparison: Compared) -> Sweep:
    places = [({**v.point, **v.across}, v) for v in words.swept(comparison.variants)]
    asked: Mapping[str, Sequence[Any]] = {
        key: [place[key] for place, _ in places] for key in places[0][0]
    }
    if isinstance(comparison.details, SweepDetails):  # with the values that could not be played
        asked = comparison.details.axes
    axes = {key: list({setting_text(each): each for each in asked[key]}.values()) for key in asked}
    axes = {key: sorted(values) if is_numeric(values) else values for key, values in axes.items()}
    keys = [key for key in axes if len(axes[key]) > 1] or list(axes)[:1]
    keys.sort(key=lambda key: -len(axes[key]))
    keys[:2] = sorted(keys[:2], key=lambda key: not is_numeric(axes[key]))
    points = {tuple(setting_text(place[key]) for key in keys): each for place, each in places}
    first, has_gaps = comparison.variants[0], bool(comparison.unplayable)
    in_order = {key: axes[key] for key in keys}
    return Sweep(in_order, points, has_gaps, first.setting_names, first.criterion)


def sections(comparison: Compared) -> Iterator[Section]:
    sweep = read(comparison)
    by = sweep.criterion
    summary = next(each.summary for each in comparison.variants if each.summary.has(by.name))
    heading = "Win rate" if by.is_usual else by.title
    gaps = words.gaps_judged(words.swept(comparison.variants))
    yield Section(
        "Fairness", [replace(p, key=True) for each in gaps for p in _figures(sweep, each)]
    )
    yield Section(heading, list(_figures(sweep, summary.statistic(by.name))))
    asked = [each for each in chosen.among(comparison.variants) if each.name != by.name]
    asked = asked[:_MOST_CHOSEN]
    panels = [replace(panel, key=True) for each in asked for panel in _figures(sweep, each)]
    yield Section("The measures asked for", panels)
    others = side_effects.main_statistics(comparison.variants, [*asked, *gaps])
    if len(sweep.axes) > 1 and len(sweep.points) > _MOST_POINTS:
        others = [each for each in others if not each.measure.headline]
    yield Section("What else changes", [p for each in others for p in _figures(sweep, each)])


def _title(sweep: Sweep, statistic: Statistic, what: str) -> str:
    """Names the direction, if the two ends of one range of numbers are the two extremes."""
    variants, found = list(sweep.points.values()), sweep.estimates(statistic.name)
    key, values = next(iter(sweep.axes.items()))
    if len(sweep.axes) == 1 and is_numeric(values) and ranges.vary(variants, statistic.name):
        low, high = (pick(found, key=lambda at: found[at].value) for pick in (min, max))
        first, last = (setting_text(values[0]),), (setting_text(values[-1]),)
        if {low, high} == {first, last}:
            start, end = wording.spoken_apart(
                [found[first].value, found[last].value], statistic.is_rate
            )
            way = "up" if low == first else "down"
            ends = [naming.values_in_words({key: values[at]}, sweep.names) for at in (0, -1)]
            return f"{what}: {way} from {start} with {ends[0]} to {end} with {ends[1]}"
    return ranges.course(variants, statistic, what)


def _figures(sweep: Sweep, statistic: Statistic) -> Iterator[Panel]:
    summaries, name = [each.summary for each in sweep.points.values()], statistic.name
    is_main, (key, values) = name == sweep.criterion.name, next(iter(sweep.axes.items()))
    what = phrases.title_of(statistic, *summaries)
    all_change = is_main and goals.all_seats_change(list(sweep.points.values()))
    if all_change:
        what += ", with every seat changing at once"
    title, span = _title(sweep, statistic, what), FULL if is_main else HALF
    note = "Share of games." if statistic.is_rate else "The average."
    if isinstance(statistic, Derived):
        note = ""
    if is_main:
        note = f"With {phrases.who(*(summary.scenario for summary in summaries))}."
        note += " Lower is better." if sweep.criterion.is_low else ""
    if all_change:
        note += " This does not show which way of playing is stronger."
    if sweep.has_gaps:
        note += " Settings that cannot be played are left blank."
    if not sweep.estimates(name):
        yield common.nothing(name, title, summaries[0])
    elif len(sweep.axes) > 1:
        chart, precision = _heat_maps(sweep, statistic)
        span = span if len(sweep.axes) == 2 and len(values) <= _NARROW else FULL
        yield Panel(name, title, (note + precision).strip(), chart, span, key=is_main)
        few_lines = len(sweep.axes) == 2 and len(sweep.labels(1)) <= MOST_CURVES
        if is_main and few_lines and is_numeric(values):
            note = "The same as curves, with 95% bands."
            yield Panel(f"{name}_curves", title, note, _curves(sweep, statistic))
    elif is_numeric(values):
        curves = _curves(sweep, statistic)
        note += " The band is the 95% interval"
        if curves.ringed:
            note += "; the ring, the baseline"
        yield Panel(name, title, f"{note.strip()}.", curves, span, key=is_main or name == "turns")
    else:
        found = [sweep.estimate(name, label) for label in sweep.labels(0)]
        note += f" By {sweep.name(key)}. {common.INTERVALS}{common.left_out(len(found))}"
        bars = common.bars(sweep.labels(0), found, statistic.is_rate)
        yield Panel(name, title, note.strip(), bars, span, key=is_main)


def _curves(sweep: Sweep, statistic: Statistic) -> Curves:
    (key, xs), *rest = sweep.axes.items()
    lines: dict[str, tuple[str, ...]] = {"": ()}
    if rest:
        second, values = rest[0]
        lines = {
            naming.values_in_words({second: v}, sweep.names): (setting_text(v),) for v in values
        }
    curves = [
        Curve(label, xs, [sweep.estimate(statistic.name, x, *line)[:3] for x in sweep.labels(0)])
        for label, line in lines.items()
    ]
    # With no point at all, a line's name would stand at the foot of the axis, as if it were zero.
    curves = [each for each in curves if not all(math.isnan(at[0]) for at in each.estimates)]
    ends = [end for curve in curves for estimate in curve.estimates for end in estimate]
    spare = 0.03 * (xs[-1] - xs[0])
    x = Scale(
        xs[0] - spare,
        xs[-1] + spare,
        title=phrases.capital(sweep.name(key)),
        whole=all(type(x) is int for x in xs),
    )
    same = [
        (value, sweep.estimate(statistic.name, label).value)
        for value, label in zip(xs, sweep.labels(0), strict=True)
        if (label,) in sweep.points and sweep.points[label,].is_same
    ]
    return Curves(curves, x, scales.level(ends, statistic.is_rate), ringed=next(iter(same), None))


def _colour_scale(found: Sequence[Estimate], margin: float, is_rate: bool) -> Scale:
    """Never so narrow that chance alone would look like a pattern."""
    low, high = (pick(each.value for each in found) for pick in (min, max))
    spare = max(_LEAST_MARGINS * margin - (high - low), 0.0) / 2
    low, high = max(low - spare, min(low, 0)), min(high + spare, 1 if is_rate else math.inf)
    return Scale(*((low, high) if low < high else scales.extent([low])), is_rate)


def _heat_maps(sweep: Sweep, statistic: Statistic) -> tuple[Chart, str]:
    """One for each combination of any further settings, on one scale; and a note on them."""
    name, is_rate = statistic.name, statistic.is_rate
    found, unit = list(sweep.estimates(name).values()), 100 if is_rate else 1
    margin = max((each.half_width for each in found if math.isfinite(each.low)), default=0.0)
    scale = _colour_scale(found, margin, is_rate)
    decimals = int(unit * (scale.high - scale.low) < _WIDE_ENOUGH_FOR_WHOLES)
    if name == sweep.criterion.name and not is_rate:  # a payout, say, may range over hundredths
        places = math.ceil(math.log10(_WIDE_ENOUGH_FOR_WHOLES / (scale.high - scale.low)))
        decimals = min(max(places, 0), _MOST_DECIMALS)

    def text(value: float) -> str:
        return wording.percent(value, decimals) if is_rate else wording.number(value, decimals)

    across, down, *further = sweep.axes
    titles = phrases.capital(sweep.name(across)), phrases.capital(sweep.name(down))
    xs, ys = sweep.labels(0), sweep.labels(1)
    combinations = list(itertools.product(*map(sweep.labels, range(2, len(sweep.axes)))))
    most = _MOST_ON_A_SCREEN if room.is_screen() else _MOST_MULTIPLES
    shown = combinations[: most if name == sweep.criterion.name else most // 3]
    with_figures = len(xs) * len(ys) * (1 if room.is_screen() else len(shown)) <= _MOST_FIGURES
    maps = []
    for rest in shown:
        rows = []
        for y in ys:
            cells = [sweep.estimate(name, x, y, *rest) for x in xs]
            texts = [text(each.value) if with_figures else "" for each in cells]
            rows.append(HeatRow(y, [each.value for each in cells], texts, cells))
        place = {
            key: sweep.axes[key][sweep.labels(at).index(label)]
            for at, (key, label) in enumerate(zip(further, rest, strict=True), 2)
        }
        where = phrases.capital(naming.values_in_words(place, sweep.names))
        maps.append((where, HeatMap(rows, xs, scale, *titles, _TALLEST)))
    precision = f"{unit * margin:.2g} points" if is_rate else f"{margin:.2g}"
    note = f" Good to ±{precision}." if margin else ""
    ramp = Ramp("cool", text(scale.low), text(scale.high))
    stack = Multiples([ramp], maps, 2 if further and len(xs) <= 2 * _NARROW else 1)
    note += common.left_out(len(combinations), len(shown))
    if room.is_screen() and len(shown) < len(combinations):
        note += " The controls above reach every one."
    return stack, note
