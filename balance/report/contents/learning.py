"""The report on a training: the result against each strategy, and the learning curve."""

from collections.abc import Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.league import EVEN
from balance.analysis.learner import Learner
from balance.errors import plural
from balance.report import scales
from balance.report.about import About
from balance.report.charts import MOST_CURVES, Bars, Curve, Curves, Table, Text
from balance.report.contents import chosen, common
from balance.report.outline import Outline, Panel, Section
from balance.report.words import learning as words
from balance.report.words import phrases


def outline(learner: Learner, findings: Sequence[str], about: About) -> Outline:
    summary, details = learner.summary, learner.details
    title, work = summary.scenario.game.title, "search" if details.strategy else "training"
    run = f"{plural(details.games, 'game')} of {work} in {details.seconds:,.0f} s"
    fresh = f"{plural(summary.games, 'fresh deal')} for each strategy"
    panels = [
        Panel("against", *_bars(learner), key=True),
        Panel("curve", *_curve(learner), key=True),
        Panel("table", "Against each strategy", _how_to_read(learner), _table(learner), brief=True),
        *chosen.of_one(summary),
    ]
    repeating = Text([f"Only a {work} of so many games (-n) repeats exactly, and not a timed one."])
    closing = common.closing(about, [Panel("", "", "", repeating)])
    return Outline(
        title=title,
        kind="Search of parameters" if details.strategy else "Learned player",
        footer=f"{run} · {fresh} · seed {summary.seed}",
        heading=f"{title}: {run}, {fresh}, seed {summary.seed}",
        seats=[summary.scenario.seats],
        findings=findings,
        sections=[Section("", panels), closing],
    )


def _is_by_shares(learner: Learner) -> bool:
    return learner.has_rivals and not learner.goal


def _bars(learner: Learner) -> tuple[str, str, Bars]:
    names, is_rate = [each.name for each in learner.meetings], learner.criterion.is_rate
    note = f"On deals that the {'search' if learner.details.strategy else 'training'} never saw. "
    note += common.INTERVALS
    if _is_by_shares(learner):
        chart = common.bars(names, [each.score for each in learner.meetings], True)
        title = f"The share of the wins that {words.subject(learner)} takes from each"
        return title, note, replace(chart, scale=scales.Scale(0, 1, True), reference=EVEN)
    if learner.has_rivals:
        title = f"The lead of {words.subject(learner)} over each, in {words.goal_title(learner)}"
        return title, note, common.bars(names, [each.lead for each in learner.meetings], is_rate)
    own = "found" if learner.details.strategy else "learned"
    levels = [learner.level, *(each.own for each in learner.meetings)]
    title = f"{learner.criterion.title}, by strategy"
    return title, note, common.bars([own, *names], levels, is_rate, [0])


def _curve(learner: Learner) -> tuple[str, str, Curves]:
    """Of many rivals, it shows those that did best against the player that was kept."""
    curve, by = learner.details.curve, learner.criterion
    kept, games = curve.points[curve.kept], [each.games for each in curve.points]
    order = sorted(range(len(kept.values)), key=lambda at: kept.values[at][0])[:MOST_CURVES]
    names = [f"against {each}" for each in curve.rivals] or [words.subject(learner)]

    def shown(values: Sequence[float]) -> list[float]:
        value, *ends = (by.sign * each for each in values)
        return [value, *sorted(min(max(e, 0.0), 1.0) if by.is_rate else e for e in ends)]

    curves = [Curve(names[at], games, [shown(e.values[at]) for e in curve.points]) for at in order]
    ends = [end for each in curves for values in each.estimates for end in values]
    title = "Share of the wins" if _is_by_shares(learner) else by.title
    x = scales.Scale(*scales.extent(games, 0.03), title="Games played so far", whole=True)
    y = scales.Scale(*scales.extent(ends), by.is_rate, title)
    note = (
        "Each point is a checkpoint, measured on few games. The one that was kept is ringed; as "
        "these games helped to choose it, the other figures are from fresh ones."
    )
    ringed = (kept.games, by.sign * kept.values[order[0]][0])
    return "The learning curve", note, Curves(curves, x, y, ringed=ringed)


def _how_to_read(learner: Learner) -> str:
    who = words.subject(learner)
    how = " The two fill the table between them." if learner.parties > 2 else ""
    if _is_by_shares(learner):
        return f"The share of the wins that {who} takes, with seats rotated and ties split.{how}"
    if learner.has_rivals:
        return f"Each one's mean when it meets {who}, with seats rotated, and that one's lead.{how}"
    return f"Each one's own figure, and how far {who} is ahead of it on the same games."


def _table(learner: Learner) -> Table:
    is_rate, rows = learner.criterion.is_rate, []
    for each in learner.meetings:
        if _is_by_shares(learner):
            figures = [wording.value(each.score, True), wording.interval(each.score, True)]
        else:
            figures = [wording.value(each.own, is_rate), wording.change(each.lead, is_rate)]
            figures.append(wording.change_interval(each.lead, is_rate))
        rows.append([each.name, *figures, each.verdict])
    own = (
        ["Against", "Share"]
        if _is_by_shares(learner)
        else ["Strategy", phrases.capital(words.goal_title(learner)[1:-1]), "Lead"]
    )
    who = "The setting" if learner.details.strategy else "The player"
    return Table([*own, "95% interval", f"{who} is"], rows)
