"""The reports on `compare`, `sweep`, `impact` and `ladder`."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.comparison import Comparison, Variant
from balance.report.about import About
from balance.report.charts.text import table
from balance.report.contents import common, differences, sweep
from balance.report.outline import Outline, Panel, Section
from balance.report.words import comparison as words
from balance.report.words import phrases
from balance.report.words.trouble import too_few_games

_KINDS = {
    "compare": "Comparison",
    "sweep": "Sweep",
    "impact": "What each change is worth",
    "ladder": "What skill is worth",
}
_MOST_GROUPS = 12


def outline(comparison: Comparison, about: About) -> Outline:
    variants, first = comparison.variants, comparison.variants[0].summary
    cautions = [*about.warnings, *too_few_games(first)]
    sections = sweep.sections(comparison) if comparison.kind == "sweep" else _groups(comparison)
    return Outline(
        first.scenario.game.full_title,
        _KINDS.get(comparison.kind, _KINDS["compare"]),
        phrases.run_line(*(each.summary for each in variants)),
        common.lead(words.comparison_findings(comparison), cautions),
        [
            *sections,
            Section("All the results", [_table(variants)]),
            common.closing(first.scenario, about),
        ],
    )


def _groups(comparison: Comparison) -> Iterator[Section]:
    groups = list(comparison.groups.items())[:_MOST_GROUPS]
    most = max(common.MOST_ROWS // len(groups), 40)
    if len(groups) > 1 and comparison.kind != "ladder":
        yield Section("Across the groups", list(differences.across(comparison)))
    for group, variants in groups:
        heading, alone = f"With {group}" if group else "Win rate", len(groups) == 1
        if comparison.kind == "ladder":
            panels = [_ladder(variants)]
        elif comparison.kind == "impact":
            panels = list(differences.tornado(variants, most, alone))
        else:
            panels = [*differences.effects(variants, most, alone), _rates(variants, most, alone)]
        yield Section(heading, [*panels, *_unwinnable(variants)])
        if alone:
            yield Section("What else changes", list(differences.others(variants, comparison.kind)))


def _rates(variants: Sequence[Variant], most: int, is_key: bool) -> Panel:
    rows = [
        common.estimate_row(each.label, each.summary.estimate("win_rate"), True)
        for each in variants[:most]
    ]
    low, high = (words.rate_text(pick(variants, key=words.win_rate)) for pick in (min, max))
    name = phrases.win_title(variants[0].summary)
    title = f"{name} is {low}" if low == high else f"{name} runs from {low} to {high}"
    note = (
        f"With {phrases.who(*(each.summary.scenario for each in variants))}. {common.INTERVALS} "
        f"The paired differences above are the sharper test.{common.left_out(len(variants), most)}"
    )
    return Panel("win_rate", title, note, common.bars(rows, True), key=is_key and len(rows) <= 12)


def _ladder(variants: Sequence[Variant]) -> Panel:
    order = sorted(variants, key=words.win_rate)
    rows = [common.estimate_row(e.label, e.summary.estimate("win_rate"), True) for e in order]
    against = phrases.sides([each.summary.scenario for each in variants])
    if variants[0].summary.scenario.game.competitive:
        against += f", with {variants[0].label} in the other seats"
    note = f"{phrases.win_title(variants[0].summary)} by strategy{against}. {common.INTERVALS}"
    return Panel("ladder", words.skill_gap(variants), note, common.bars(rows, True), key=True)


def _unwinnable(variants: Sequence[Variant]) -> Iterator[Panel]:
    if rows := [(words.name_of(each), each.unwinnable) for each in variants if each.unwinnable]:
        title = f"{wording.plural(len(rows), 'variant')} cannot be won at all"
        note = f"Listed apart, since no skill or luck would help.{common.left_out(len(rows))}"
        chart = table(("Variant", "Why"), rows[: common.MOST_ROWS], common.WIDTH)
        yield Panel("unwinnable", title, note, chart)


def _table(variants: Sequence[Variant]) -> Panel:
    def cells(variant: Variant) -> Sequence[str]:
        summary, name = variant.summary, words.name_of(variant)
        change = "" if variant.is_baseline else wording.change(variant.difference(), True)
        return (
            f"{name}, with {variant.group}" if variant.group else name,
            words.rate_text(variant),
            wording.interval(summary.estimate("win_rate"), True),
            change.removesuffix(" points"),
            wording.value(summary.estimate("turns"), False),
            wording.value(summary.estimate("timeout_rate"), True),
            "cannot be won" if variant.unwinnable else variant.verdict.partition(";")[0],
        )

    rate = phrases.win_title(variants[0].summary)
    headings = (
        "Scenario",
        rate,
        "95% interval",
        "Change, points",
        "Average turns",
        "Timeouts",
        "Verdict",
    )
    chart = table(headings, list(map(cells, variants[: common.MOST_ROWS])), common.WIDTH)
    note = f"With {phrases.who(*(each.summary.scenario for each in variants))}."
    if len(variants) > common.MOST_ROWS:
        note += f"{common.left_out(len(variants))} --csv writes them all."
    title = f"{wording.plural(len(variants), 'scenario')}, played on the same seeds"
    return Panel("results", title, note, chart)
