"""The curves of several versions, laid over each other: a chart for each `--across` group."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from balance.analysis import estimates, naming
from balance.analysis.comparison import Variant
from balance.analysis.figures import Composite, is_length
from balance.core.measures import Chance, Number, Stage, Time
from balance.report import scales
from balance.report.charts import MOST_CURVES, Chart, Curve, Curves, LineKey, Multiples
from balance.report.contents import difficulty, distributions, room
from balance.report.outline import Panel
from balance.report.scales import Scale
from balance.report.words import contrast, phrases

Groups = Sequence[Sequence[Variant]]

_MOST_GROUPS = 4
_MOST_STEPS = 200


def curves(groups: Groups) -> Iterator[Panel]:
    """A goal that is a number; or else difficulty by stage, survival, or the games' length."""
    shown = [group[:MOST_CURVES] for group in groups[: room.most(_MOST_GROUPS)]]
    panel = _goal(shown) or _difficulty(shown) or _survival(shown) or _lengths(shown)
    if panel is None:
        return
    if len(groups[0]) > MOST_CURVES:
        panel = replace(panel, note=f"{panel.note} The first {MOST_CURVES} versions are drawn.")
    if len(groups) > len(shown):
        panel = replace(panel, note=f"{panel.note} The first {_MOST_GROUPS} groups are drawn.")
    yield panel


def _chart(
    groups: Groups, line: Callable[[Variant], Curve], x: Scale, y: Scale | None, steps: bool = True
) -> Chart:
    """Without `y`, one that suits them all."""
    lines = [[replace(line(each), label="") for each in group] for group in groups]
    ends = (end for group in lines for each in group for at in each.estimates for end in at)
    y = y or scales.level(ends, True)
    charts = [
        (group[0].group and f"With {group[0].group_name}", Curves(own, x, y, steps, is_low=True))
        for group, own in zip(groups, lines, strict=True)
    ]
    return Multiples([LineKey([each.name for each in groups[0]])], charts, len(charts))


def _goal(groups: Groups) -> Panel | None:
    variants = [each for group in groups for each in group]
    by, first = variants[0].criterion, variants[0].summary
    if not by.is_measure or any(v.criterion != by or not v.level().known for v in variants):
        return None
    statistic = first.statistic(by.name)
    if not isinstance(statistic.measure, Number) or is_length(statistic) or statistic.width > 1:
        return None
    if isinstance(statistic, Composite):  # of which no one game has a value
        return None
    column = first.schema.columns[statistic.column].name
    low, high = (
        pick(each.summary.quantile(column, share) for each in variants)
        for pick, share in ((min, 0.001), (max, 0.999))
    )
    if low == high:
        return None
    x = Scale(
        *scales.extent([low, high]), title=statistic.title, whole=not statistic.measure.decimals
    )
    seen = np.unique(np.concatenate([each.summary.histogram(column)[0] for each in variants]))
    seen = seen[(low <= seen) & (seen <= high)]
    xs = np.unique([x.low, *seen[:: len(seen) // _MOST_STEPS + 1], high, x.high])

    def at_most(variant: Variant) -> Curve:
        values, counts = variant.summary.histogram(column)
        return _cumulative(xs, values, counts, int(counts.sum()))

    note = "Share of games in which it is at most so much, with 95% bands. Further right is higher."
    title = f"{naming.statistic_title(first.statistic(column))}: how it is spread"
    return Panel(
        "goal_curves", title, note, _chart(groups, at_most, x, Scale(0, 1, True)), key=True
    )


def _cumulative(xs: np.ndarray, values: np.ndarray, counts: np.ndarray, games: int) -> Curve:
    shares = np.append(0, np.cumsum(counts))[np.searchsorted(values, xs, "right")] / games
    bands = [(each, *estimates.wilson(each, games, estimates.z_score())) for each in shares]
    return Curve("", xs.tolist(), bands)


def _difficulty(groups: Groups) -> Panel | None:
    first = groups[0][0].summary
    stage = next((each for each in first.scenario.game.measures if isinstance(each, Stage)), None)
    for measure in contrast.with_role(first, "stage_death", Chance):
        lines = {v: difficulty.line(v, measure.name) for group in groups for v in group}
        if xs := [x for each in lines.values() for x in difficulty.measured(each)]:
            name = (measure.axis or (stage.name if stage else "stage")).replace("_", " ")
            every = [x for each in lines.values() for x in each.xs]
            x = Scale(min(every) - 0.3, max(every) + 0.3, title=phrases.capital(name), whole=True)
            note = f"With 95% bands. Left blank if under {difficulty.FEWEST_GAMES} games got there."
            chart = _chart(groups, lines.__getitem__, x, None, steps=False)
            if len(set(xs)) > 1:
                return Panel("difficulty_curves", measure.title, note, chart, key=True)
    return None


def _survival(groups: Groups) -> Panel | None:
    summaries = [each.summary for group in groups for each in group]
    for measure in contrast.with_role(summaries[0], "death_turn", Time):
        assert isinstance(measure, Time)
        deadly = [each for each in summaries if each.estimate(measure.name).known]
        if not deadly:
            continue
        own = [distributions.time_scale(each, [measure]) for each in deadly]
        x = replace(own[0], low=min(s.low for s in own), high=max(s.high for s in own))
        lines = {v: distributions.alive(v.summary, measure, x) for group in groups for v in group}
        note = "Share of players not yet dead after each turn, with 95% bands."
        chart = _chart(groups, lines.__getitem__, x, Scale(0, 1, True))
        return Panel("survival_curves", "Who is still alive", note, chart, key=True)
    return None


def _lengths(groups: Groups) -> Panel | None:
    summaries = [each.summary for group in groups for each in group]
    ends = [each.quantile("turns", 0.99) for each in summaries if each.estimate("turns").known]
    if not ends or max(ends) < 2:
        return None
    x = Scale(0, max(ends) + 1, title="Turns", whole=True)
    xs = np.unique(np.linspace(x.low, x.high, _MOST_STEPS).round())

    def over(variant: Variant) -> Curve:
        return _cumulative(xs, *variant.summary.histogram("turns"), variant.summary.games)

    note = "Share of games that are over by each turn, with 95% bands."
    chart = _chart(groups, over, x, Scale(0, 1, True))
    return Panel("length_curves", "How long games last", note, chart, key=True)
