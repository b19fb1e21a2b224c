"""The reports on `compare`, `sweep`, `impact` and `ladder`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import twins
from balance.analysis.comparison import Compared, Variant, by_criterion
from balance.errors import plural
from balance.report.about import About
from balance.report.charts import MOST_CURVES, Bars, Table, Text
from balance.report.contents import (
    before_after,
    chosen,
    common,
    dials,
    differences,
    difficulty,
    overlays,
    results,
    room,
    side_effects,
    sweep,
)
from balance.report.outline import Outline, Panel, Section
from balance.report.words import comparison as words
from balance.report.words import goals, ladder, phrases, ranges

_KINDS = {
    "compare": "Comparison",
    "sweep": "Sweep",
    "impact": "What each change is worth",
    "ladder": "What skill is worth",
}
_MOST_GROUPS = 8
_MOST_RATES = 16
"""With more variants, their win rates are left to the table."""
_MOST_CHOSEN = 4
"""Of the measures asked for, those that get a chart."""
_TWINS = Text(
    ["Cards with the same figures, and results that agree, share a row. It shows the first one's."]
)


def outline(comparison: Compared, about: About, whole: bool) -> Outline:
    summaries = [each.summary for each in comparison.variants]
    title, games = summaries[0].scenario.game.title, plural(summaries[0].games, "game")
    seats, shown = [each.scenario.seats for each in summaries], twins.merged(comparison)
    sections = [Section("All the results", list(results.panels(shown, whole)), may_be_cut=True)]
    if len(shown.variants) < len(comparison.variants):
        sections[0] = replace(sections[0], panels=[*sections[0].panels, common.brief(_TWINS)])
    if whole:
        drawn = sweep.sections(shown) if comparison.kind == "sweep" else _groups(shown)
        sections = [*drawn, *sections, common.closing(about)]
    if comparison.kind == "compare":
        sections = _led_by_page_one(list(comparison.groups.values()), sections, whole)
    return Outline(
        title=title,
        kind=_KINDS[comparison.kind],
        footer=phrases.run_line(*summaries),
        heading=f"{title}: {games} each, {phrases.table_sizes(seats)}, seed {summaries[0].seed}",
        seats=seats,
        findings=words.comparison_findings(comparison),
        dials=dials.of(comparison),
        sections=sections,
    )


def _led_by_page_one(
    groups: list[list[Variant]], rest: list[Section], whole: bool
) -> list[Section]:
    versions = before_after.versions(groups, whole)
    if not whole:
        return [Section("", [versions]), *rest]
    front = [versions, before_after.side_by_side(groups), *overlays.curves(groups)]
    if len(groups[0]) <= MOST_CURVES:  # page one has them all, and so is the whole overview
        rest = [replace(s, panels=[replace(p, key=False) for p in s.panels]) for s in rest]
    listing = Section("What the versions change", list(before_after.all_versions(groups)))
    return [Section("", front, front=True), *rest[:-1], listing, rest[-1]]


def _groups(comparison: Compared) -> Iterator[Section]:
    kind, groups = comparison.kind, list(comparison.groups.values())
    drawn_groups = groups[: room.most(_MOST_GROUPS)]
    most, alone = common.most_rows() // len(drawn_groups), len(groups) == 1
    if not alone and kind != "ladder":
        yield Section("Across the groups", list(differences.across(comparison)))
    for at, variants in enumerate(drawn_groups):
        asked = chosen.among(variants)[:_MOST_CHOSEN]
        if kind == "ladder":
            variants = sorted(variants, key=Variant.merit)
            panels = [_ladder(variants, words.newcomer_of(comparison)), *_first_seat(variants)]
            panels += [*side_effects.levels(variants, asked), *difficulty.curves(variants)]
            more = side_effects.levels(variants, side_effects.main_statistics(variants, asked))
        else:
            drawn = differences.tornado if kind == "impact" else differences.effects
            shown_above = kind == "compare" and len(variants) - 1 <= differences.MOST_ACROSS
            panels = []
            for part in by_criterion(variants):
                panels += drawn(part, most, alone) if alone or not shown_above else []
                if kind == "compare" and len(variants) <= _MOST_RATES:
                    panels.append(_levels(part, alone))
            panels += side_effects.of_those_asked(variants, asked)
            more = side_effects.changes(variants, asked, in_detail=kind == "compare")
        heading = " · ".join(dict.fromkeys(map(_judged_by, variants)))
        heading += ", and the measures asked for" if asked else ""
        if variants[0].group:
            heading = f"With {variants[0].group_name}"
        if len(groups) > len(drawn_groups):
            heading += f" (group {at + 1} of {len(groups):,})"
        yield Section(heading, [*panels, *_unwinnable(variants)])
        if alone:
            yield Section("What else changes", list(more))


def _judged_by(variant: Variant) -> str:
    if variant.judges_fairness:
        return "Fairness and win rates"
    return "Win rate" if variant.criterion.is_usual else variant.criterion.title


def _level_bars(variants: Sequence[Variant]) -> Bars:
    levels = [each.level() for each in variants]
    return common.bars([each.name for each in variants], levels, variants[0].criterion.is_rate)


def _levels(variants: Sequence[Variant], is_key: bool) -> Panel:
    by, summaries = variants[0].criterion, [each.summary for each in variants]
    title = goals.title(by, *summaries)
    if having := [each for each in summaries if each.has(by.name)]:
        title = ranges.course(variants, having[0].statistic(by.name), title)
    note = (
        f"With {phrases.who(*(each.summary.scenario for each in variants))}. {common.INTERVALS} "
        "The paired differences are the sharper test."
    )
    return Panel(by.name, title, note, _level_bars(variants), key=is_key)


def _ladder(variants: Sequence[Variant], newcomer: str) -> Panel:
    baseline = variants[0].baseline
    against = phrases.sides([each.summary.scenario for each in variants])
    if baseline.scenario.game.competitive:
        against += f", with {baseline.scenario.strategy_label} in the other seats"
    by = variants[0].criterion
    note = f"{goals.title(by, baseline)} by strategy{against}. {common.INTERVALS}"
    note += " Lower is better." if by.is_low else ""
    return Panel(
        "ladder", ladder.skill_gap(variants, newcomer), note, _level_bars(variants), key=True
    )


def _first_seat(variants: Sequence[Variant]) -> Iterator[Panel]:
    """Beside a ladder that is ranked with the seats rotated."""
    if ladder.is_rotated(variants):
        rates = [each.summary.estimate("win_rate") for each in variants]
        chart = common.bars([each.name for each in variants], rates, True)
        note = f"This includes whatever that seat is worth. {common.INTERVALS}"
        yield Panel("first_seat", "Wins from the first seat alone", note, chart, key=True)


def _unwinnable(variants: Sequence[Variant]) -> Iterator[Panel]:
    if rows := [(each.name, each.unwinnable) for each in variants if each.unwinnable]:
        title = f"{plural(len(rows), 'scenario')} cannot be won at all"
        note = f"Listed apart, since no skill or luck would help.{common.left_out(len(rows))}"
        chart = Table(("Scenario", "Why"), rows[: common.most_rows()])
        yield Panel("unwinnable", title, note, chart)
