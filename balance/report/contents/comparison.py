"""The reports on `compare`, `sweep`, `impact` and `ladder`."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.comparison import Comparison, Variant
from balance.errors import plural
from balance.report.about import About
from balance.report.charts.rows import Rows
from balance.report.charts.text import table
from balance.report.contents import common, differences, difficulty, side_effects, sweep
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
_MOST_GROUPS = 8
_MOST_RATES = 16
"""With more variants, their win rates are left to the table."""
_MOST_KEYS = 12


def outline(comparison: Comparison, about: About) -> Outline:
    variants, first = comparison.variants, comparison.variants[0].summary
    cautions = [*about.warnings, *too_few_games(first)]
    sections = sweep.sections(comparison) if comparison.kind == "sweep" else _groups(comparison)
    results = [_results(variants)]
    if comparison.kind == "compare":
        results += _meanings(next(iter(comparison.groups.values())))
    return Outline(
        first.scenario.game.title,
        _KINDS[comparison.kind],
        phrases.run_line(*(each.summary for each in variants)),
        common.lead(words.comparison_findings(comparison), cautions),
        [*sections, Section("All the results", results), common.closing(about)],
    )


def _groups(comparison: Comparison) -> Iterator[Section]:
    kind, groups = comparison.kind, comparison.groups
    most, alone = common.MOST_ROWS // min(len(groups), _MOST_GROUPS), len(groups) == 1
    if not alone and kind != "ladder":
        yield Section("Across the groups", list(differences.across(comparison)))
    for at, (group, variants) in enumerate(list(groups.items())[:_MOST_GROUPS]):
        if kind == "ladder":
            variants = sorted(variants, key=words.win_rate)
            panels = [_ladder(variants), *difficulty.curves(variants)]
            more = side_effects.levels(variants)
        else:
            drawn = differences.tornado if kind == "impact" else differences.effects
            shown_above = kind == "compare" and len(variants) - 1 <= differences.MOST_ACROSS
            panels = list(drawn(variants, most, alone)) if alone or not shown_above else []
            if kind == "compare" and len(variants) <= _MOST_RATES:
                panels.append(_rates(variants, alone))
            more = side_effects.changes(variants, in_detail=kind == "compare")
        heading = f"With {group}" if group else "Win rate"
        heading += f" (group {at + 1} of {len(groups):,})" * (len(groups) > _MOST_GROUPS)
        yield Section(heading, [*panels, *_unwinnable(variants)])
        if alone:
            yield Section("What else changes", list(more))


def _rate_bars(variants: Sequence[Variant]) -> Rows:
    rates = [each.summary.estimate("win_rate") for each in variants]
    return common.bars([each.label for each in variants], rates, True)


def _rates(variants: Sequence[Variant], is_key: bool) -> Panel:
    first = variants[0].summary
    title = words.course(variants, first.statistic("win_rate"), phrases.win_title(first))
    note = (
        f"With {phrases.who(*(each.summary.scenario for each in variants))}. {common.INTERVALS} "
        "The paired differences are the sharper test."
    )
    return Panel("win_rate", title, note, _rate_bars(variants), key=is_key)


def _ladder(variants: Sequence[Variant]) -> Panel:
    baseline = variants[0].baseline
    against = phrases.sides([each.summary.scenario for each in variants])
    if baseline.scenario.game.competitive:
        against += f", with {baseline.scenario.strategy_label} in the other seats"
    note = f"{phrases.win_title(baseline)} by strategy{against}. {common.INTERVALS}"
    return Panel("ladder", words.skill_gap(variants), note, _rate_bars(variants), key=True)


def _unwinnable(variants: Sequence[Variant]) -> Iterator[Panel]:
    if rows := [(each.label, each.unwinnable) for each in variants if each.unwinnable]:
        title = f"{plural(len(rows), 'scenario')} cannot be won at all"
        note = f"Listed apart, since no skill or luck would help.{common.left_out(len(rows))}"
        chart = table(("Scenario", "Why"), rows[: common.MOST_ROWS], common.WIDTH)
        yield Panel("unwinnable", title, note, chart)


def _meanings(variants: Sequence[Variant]) -> Iterator[Panel]:
    """What is behind the labels that do not say, such as a file's name."""
    rows = [
        (
            each.label,
            phrases.listed(
                (phrases.settings_text({k: v}) for k, v in each.changes.items()), _MOST_KEYS
            ),
        )
        for each in variants
        if not all(key in each.label for key in each.changes.keys() - each.across.keys())
    ]
    if rows:
        chart = table(("Variant", "Against the baseline"), rows[: common.MOST_ROWS], common.WIDTH)
        yield Panel("", "What the variants change", common.left_out(len(rows)).strip(), chart)


def _results(variants: Sequence[Variant]) -> Panel:
    shown = variants[: common.MOST_ROWS]

    def column(name: str, is_rate: bool) -> list[str]:
        return phrases.values([each.summary.estimate(name) for each in shown], is_rate)

    columns = {
        "Scenario": [each.label + f", with {each.group}" * bool(each.group) for each in shown],
        phrases.win_title(variants[0].summary): column("win_rate", True),
        "95% interval": [wording.interval(e.summary.estimate("win_rate"), True) for e in shown],
        "Change, points": [differences.signed(e.difference()) * (not e.is_baseline) for e in shown],
        "Average turns": column("turns", False),
        "Timeouts": column("timeout_rate", True),
        "Verdict": [e.verdict_for_table.brief for e in shown],
    }
    chart = table(list(columns), list(zip(*columns.values(), strict=True)), common.WIDTH)
    note = f"With {phrases.who(*(each.summary.scenario for each in variants))}."
    if len(shown) < len(variants):
        note += f"{common.left_out(len(variants))} --csv writes them all."
    title = f"{plural(len(variants), 'scenario')}, played on the same seeds"
    return Panel("results", title, note, chart)
