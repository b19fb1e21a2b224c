"""The report on versions of a game that are judged by rival strategies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.comparison import Compared, Variant, fairness
from balance.analysis.plans import SweepDetails
from balance.analysis.rivalry import spread
from balance.errors import plural
from balance.report import palette, scales
from balance.report.about import About
from balance.report.charts import MOST_CURVES, Curve, Curves, Table
from balance.report.contents import (
    before_after,
    chosen,
    common,
    dials,
    differences,
    room,
    tournament,
)
from balance.report.outline import Outline, Panel, Section
from balance.report.words import league, phrases
from balance.report.words import rivals as words
from balance.report.words.comparison import quoted
from balance.report.words.rivals import rivalry_of

_MOST_IN_DETAIL = 4
"""Variants that each get a table and a chart of their own."""
_MOST_GROUPS = 8
_MOST_NAMED = 10
_COLOURS = {1: palette.SKY, -1: palette.ORANGE, 0: palette.GREY}


def outline(comparison: Compared, about: About, whole: bool) -> Outline:
    """For `compare` and `sweep`."""
    groups, first = list(comparison.groups.values()), comparison.variants[0]
    summary, seats = first.summary, [each.summary.scenario.seats for each in comparison.variants]
    title, deals, rivals = summary.scenario.game.title, _deals(first), _names(first)
    opening = [before_after.versions(groups, whole)] if comparison.kind == "compare" else []
    if isinstance(comparison.details, SweepDetails):
        opening += _curves(comparison.details, groups[0])
    own = [panel for variants in groups for panel in _seats(variants)]
    return Outline(
        title=title,
        kind="Sweep" if comparison.kind == "sweep" else "Comparison",
        footer=f"Rivals {rivals} · {deals} · seed {summary.seed}",
        heading=f"{title}: {deals}, {phrases.table_sizes(seats)}, seed {summary.seed}",
        seats=seats,
        findings=words.findings(comparison),
        dials=dials.of(comparison),
        sections=[
            Section("", [*opening, *_panels(groups, whole)]),
            Section("What else changes", own, may_be_cut=True),
            Section(
                "What the versions change",
                list(before_after.all_versions(groups)) if comparison.kind == "compare" else [],
            ),
            common.closing(about),
        ],
    )


def added_to(tuning: Outline, variants: Sequence[Variant], whole: bool) -> Outline:
    """The report on `tune`, with any rivals after its first page."""
    if not variants[0].rivalry:
        return tuning
    groups = list(Compared("tune", variants).groups.values())
    first, *rest = tuning.sections
    sections = [first, Section("The rivals", list(_panels(groups, whole))), *rest]
    rivals, fresh = _names(variants[0]), variants[0].summary
    seats = phrases.table_sizes(tuning.seats)
    return replace(
        tuning,
        heading=f"{tuning.title}: tuned for the rivals {rivals}, {seats}",
        footer=f"Rivals {rivals} · {_deals(variants[0])} · seed {fresh.seed}, for the final check",
        sections=sections,
    )


def _names(variant: Variant) -> str:
    names = phrases.listed(rivalry_of(variant).after.names, _MOST_NAMED)
    return names + phrases.sides([variant.summary.scenario])


def _deals(variant: Variant) -> str:
    return f"{plural(variant.summary.games, 'deal')} for each pair"


def _panels(groups: Sequence[Sequence[Variant]], whole: bool) -> Iterator[Panel]:
    """Each group is a baseline and then its variants."""
    for at, variants in enumerate(groups):
        where = f", with {variants[0].group_name}" if variants[0].group else ""
        others = [each for each in variants[1:] if not each.is_same]
        is_drawn = whole and at < room.most(_MOST_GROUPS)
        if len(others) != 1:
            yield _overview(variants, where, is_key=not at)
        if len(others) > _MOST_IN_DETAIL:
            continue
        for variant in others:
            is_key = len(others) == 1 and not at
            if len(others) == 1 or not variant.point:
                yield _before_and_after(variant, variants[0], where, is_key)
            if is_drawn:
                yield _changes(variant, where, is_key)
        if is_drawn and len(rivalry_of(variants[0]).after.pairs) > 1:
            yield from (_matchups(each, where) for each in (variants[0], *others))


def _meaning(variant: Variant) -> str:
    prize = league.prize(rivalry_of(variant).after)
    return f"Each rival's share of the {prize} against all the others, with seats rotated."


def _overview(variants: Sequence[Variant], where: str, is_key: bool) -> Panel:
    first = rivalry_of(variants[0]).after
    rows = []
    for variant in variants:
        rivalry = rivalry_of(variant)
        cells = [wording.percent(each.value) for each in rivalry.after.strengths]
        for at, change in enumerate(rivalry.changes):
            if change.excludes_zero:
                cells[at] += f" ({differences.signed(change)})"
        gap = wording.number(100 * spread(rivalry.after.strengths).value)
        rows.append(
            [variant.name, *(cells[at] for at in first.ranking), gap, variant.verdict.brief]
        )
    headings = ["", *(first.names[at] for at in first.ranking), "Gap", "Verdict"]
    note = (
        f"{_meaning(variants[0])} In brackets, the change in points where it is beyond chance. "
        "The gap is from the strongest to the weakest, in points."
    )
    return Panel(
        "rivals", f"The rivals{where}", note, Table(headings, rows), key=is_key, brief=True
    )


def _before_and_after(variant: Variant, baseline: Variant, where: str, is_key: bool) -> Panel:
    rivalry = rivalry_of(variant)
    before, after, rows = rivalry.before, rivalry.after, []
    headings = ["Rival", baseline.name, variant.name, "Change", "95% interval"]
    for at in before.ranking:
        change = rivalry.changes[at]
        row = [
            after.names[at],
            *(wording.percent(each.strengths[at].value) for each in (before, after)),
        ]
        row += [wording.change(change, True), wording.change_interval(change, True)]
        if after.goals:
            row.append(" → ".join(wording.value(each.goals[at], False) for each in (before, after)))
        rows.append(row)
    if after.goals:
        headings.append(after.goal_title)
    note = f"{_meaning(variant)} The intervals are paired, and all hold together."
    title = f"The rivals in {quoted(variant)}{where}"
    return Panel(
        "rivals_before_and_after", title, note, Table(headings, rows), key=is_key, brief=True
    )


def _changes(variant: Variant, where: str, is_key: bool) -> Panel:
    rivalry, rows = rivalry_of(variant), []
    for at in rivalry.before.ranking:
        change = rivalry.changes[at]
        colour = _COLOURS[(change.low > 0) - (change.high < 0)]
        rows.append(differences.change_row(rivalry.after.names[at], change, True, colour))
    chart = differences.change_chart(rows, True, "Change in share, points")
    title = f"{phrases.capital(quoted(variant))}{where}: {variant.verdict}"
    note = f"Against the baseline on the same deals. {common.INTERVALS} Grey could be chance."
    return Panel("rivals_changes", title, note, chart, key=is_key)


def _matchups(variant: Variant, where: str) -> Panel:
    found = rivalry_of(variant).after
    title = f"Who beats whom in {quoted(variant)}{where}"
    return Panel("matchups", title, tournament.how_to_read(found), tournament.heat_map(found))


def _seats(variants: Sequence[Variant]) -> Iterator[Panel]:
    """Of the games that the baseline's own strategy played, apart from the rivals'."""
    rows = [
        [
            each.name,
            wording.percent(each.summary.estimate("win_rate").value),
            *map(wording.percent, fairness(each).values()),
            wording.number(each.summary.estimate("turns").value),
            f"{each.summary.outcome_count('timeout'):,}",
        ]
        for each in variants
    ]
    first, headings = (
        variants[0],
        ["", "Seat 1 wins", "Gap between seats", "Ties", "Turns", "Timeouts"],
    )
    where = f", with {first.group_name}" if first.group else ""
    title = f"The seats, when played by {phrases.who_plays(first.summary.scenario)}{where}"
    yield common.brief(Table(headings, rows), title, "results")
    yield from chosen.of_group(variants, [each.name for each in variants], where)


def _curves(details: SweepDetails, variants: Sequence[Variant]) -> Iterator[Panel]:
    """For a sweep of one number. Where the rivals are many, those that move most."""
    keys = [key for key, values in details.axes.items() if len(values) > 1]
    if len(keys) != 1 or not all(type(each) in (int, float) for each in details.axes[keys[0]]):
        return
    points = sorted((each for each in variants if each.point), key=lambda each: each.point[keys[0]])
    if len(points) < 2:
        return
    xs, first = [each.point[keys[0]] for each in points], rivalry_of(variants[0]).after
    curves = [
        Curve(first.names[at], xs, [rivalry_of(each).after.strengths[at][:3] for each in points])
        for at in first.ranking
    ]
    name, spare = variants[0].setting_names.get(keys[0], keys[0]), 0.03 * (xs[-1] - xs[0])
    is_whole = all(type(x) is int for x in xs)
    x = scales.Scale(xs[0] - spare, xs[-1] + spare, title=phrases.capital(name), whole=is_whole)
    note = f"{_meaning(variants[0])} The bands are 95% intervals."
    if len(curves) > MOST_CURVES:
        note += f" Of the {len(curves)} rivals, these move most."
        curves = sorted(curves, key=_travel, reverse=True)[:MOST_CURVES]
    y = scales.level([end for curve in curves for each in curve.estimates for end in each], True)
    yield Panel("rivals_curves", f"The rivals, by {name}", note, Curves(curves, x, y), key=True)


def _travel(curve: Curve) -> float:
    values = [each[0] for each in curve.estimates]
    return max(values) - min(values)
