"""Difficulty curves: stage by stage, a line for each strategy of a ladder."""

import math
from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.core.measures import Stage
from balance.report import scales
from balance.report.charts import (
    MOST_CURVES,
    Curve,
    Curves,
)
from balance.report.outline import Panel
from balance.report.scales import Scale

FEWEST_GAMES = 50
"""A chance that rests on fewer is not drawn."""
_GAP = (math.nan,) * 3


def curves(variants: Sequence[Variant]) -> Iterator[Panel]:
    """`variants` are in order of strength."""
    first = variants[0].summary
    for stage in (each for each in first.scenario.game.measures if isinstance(each, Stage)):
        if reach := _lines(variants, f"{stage.name}_reach"):
            low, high = (
                wording.spoken(each.estimates[-1][0], True) for each in (reach[0], reach[-1])
            )
            title = (
                f"The last {stage.name} is reached in {low} of games by {reach[0].label}, "
                f"and in {high} by {reach[-1].label}"
            )
            note = f"Share of games that enter each {stage.name}, with 95% bands."
            yield _panel(f"{stage.name}_reach", title, note, reach, variants, stage)
        for measure in first.with_role("stage_death"):
            if deaths := _lines(variants, measure.name):
                title = f"The deadliest {stage.name} seen: " + ", ".join(
                    f"{_peak(each)} for {each.label}" for each in (deaths[0], deaths[-1])
                )
                note = f"{measure.title}, with 95% bands. Blank if under {FEWEST_GAMES} got there."
                yield _panel(measure.name, title, note, deaths, variants, stage)


def line(variant: Variant, family: str) -> Curve:
    """With a gap where too few games got there, and empty if the stages are not numbered."""
    members = variant.summary.family(family)
    ids = [each.name.partition(".")[2] for each in members]
    if not all(map(str.isdecimal, ids)):
        return Curve(variant.name, [], [])
    found = [variant.summary.estimate(each.name) for each in members]
    points = [each[:3] if each.count >= FEWEST_GAMES else _GAP for each in found]
    return Curve(variant.name, list(map(int, ids)), points)


def measured(curve: Curve) -> list[float]:
    return [x for x, point in zip(curve.xs, curve.estimates, strict=True) if point is not _GAP]


def _lines(variants: Sequence[Variant], family: str) -> list[Curve]:
    """Of those measured on most stages, as many as can be told apart; none if under two."""
    every = [line(variant, family) for variant in variants]
    lines = [each for each in every if len(measured(each)) > max(len(each.xs) // 2, 1)]
    most = MOST_CURVES
    if len(lines) > most:
        lines = [lines[round(at * (len(lines) - 1) / (most - 1))] for at in range(most)]
    return lines if len(lines) > 1 else []


def _peak(line: Curve) -> float:
    known = [
        (point[0], x) for x, point in zip(line.xs, line.estimates, strict=True) if point is not _GAP
    ]
    return max(known)[1]


def _panel(
    name: str, title: str, note: str, lines: list[Curve], variants: Sequence[Variant], stage: Stage
) -> Panel:
    drawn = {line.label for line in lines}
    if left_out := [each.name for each in variants if each.name not in drawn]:
        note += f" Not drawn: {', '.join(left_out)}."
    xs = lines[0].xs
    x = Scale(xs[0] - 0.3, xs[-1] + 0.3, title=stage.name.capitalize(), whole=True)
    y = scales.level((end for line in lines for point in line.estimates for end in point), True)
    return Panel(name, title, note, Curves(lines, x, y), key=True)
