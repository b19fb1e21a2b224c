"""The tables of one scenario's main figures."""

from balance.analysis import wording
from balance.analysis.criterion import Criterion, outcomes_differ
from balance.analysis.summary import Summary
from balance.engine.schema import OUTCOMES, Statistic
from balance.report.charts import Table
from balance.report.contents import standings
from balance.report.words import goals, phrases


def tables(summary: Summary, criterion: Criterion) -> list[Table]:
    if not criterion.is_measure or not summary.has(criterion.name):
        return [*_who_wins(summary), _length_table(summary), *_headline_tables(summary)]
    outcomes = _who_wins(summary) if outcomes_differ([summary]) else []
    rest = [_length_table(summary), *_headline_tables(summary, criterion.name)]
    return [_goal_table(summary, criterion), *outcomes, *rest]


def _goal_table(summary: Summary, criterion: Criterion) -> Table:
    statistic = summary.statistic(criterion.name)
    is_mean = criterion.name in summary.schema.positions and not criterion.is_rate
    headings = ["Goal", "Mean" if is_mean else "Value", "95% interval"]
    row = [goals.title(criterion, summary), *phrases.figures(summary, statistic)]
    if goals.is_partial(criterion, [summary]):
        headings.append("Games counted")
        row.append(wording.percent(goals.share_having(criterion, summary)))
    return Table(headings, [row])


def _who_wins(summary: Summary) -> list[Table]:
    return [_outcome_table(summary), *standings.tables(summary)]


def _outcome_table(summary: Summary) -> Table:
    shown = [summary.statistic(f"{outcome}_rate") for outcome in OUTCOMES]
    if summary.scenario.game.competitive:
        shown = summary.family("win_rate_by_seat") + shown[2:]
    elif not summary.outcome_count("tie"):
        shown.remove(summary.statistic("tie_rate"))
    rows = [
        [
            f"{each.label} wins" if each.label else each.title,
            f"{summary.sums(each.name).x:,}",
            *phrases.figures(summary, each),
        ]
        for each in shown
    ]
    return Table(["Outcome", "Games", "Rate", "95% interval"], rows)


def _length_table(summary: Summary) -> Table:
    names = ["turns", "minutes"]
    if summary.scenario.seats > 1:
        names.insert(1, "rounds")
    rows = [
        [summary.statistic(name).title, *phrases.figures(summary, summary.statistic(name))]
        + [wording.number(summary.quantile(name, share), 0) for share in (0.5, 0.9)]
        for name in names
    ]
    heading = "Length of finished games" if phrases.any_timed_out(summary) else "Length"
    return Table([heading, "Mean", "95% interval", "Median", "9 in 10 within"], rows)


def _headline_tables(summary: Summary, shown: str = "") -> list[Table]:
    """The single figures in one table, then a table for each set of labels that measures share."""
    singles, families = [], {}
    for each in summary.schema.statistics:
        if standings.shows(summary, each.measure):
            continue
        if each.measure.headline and not each.label:
            if each.name != shown:
                singles.append([each.title, *phrases.figures(summary, each)])
        elif each.measure.headline and each.family not in summary.schema.positions:
            families[each.family] = summary.family(each.family)
    side_by_side: dict[tuple[str, ...], list[list[Statistic]]] = {}
    for members in families.values():
        side_by_side.setdefault(tuple(each.label for each in members), []).append(members)
    found = [Table(["Measure", "Mean", "95% interval"], singles)] if singles else []
    for labels, group in side_by_side.items():
        header = ["", *(word for members in group for word in (members[0].title, "95% interval"))]
        rows = [
            [label, *(text for members in group for text in phrases.figures(summary, members[at]))]
            for at, label in enumerate(labels)
        ]
        found.append(Table(header, rows))
    return found
