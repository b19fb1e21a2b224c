"""The reports on `compare`, `sweep`, `impact` and `ladder`."""

from collections.abc import Iterator, Sequence

from balance.analysis.comparison import Compared, Variant
from balance.errors import plural
from balance.report.about import About
from balance.report.charts import (
    Bars,
    Table,
)
from balance.report.contents import common, differences, difficulty, results, side_effects, sweep
from balance.report.outline import Outline, Panel, Section
from balance.report.words import comparison as words
from balance.report.words import phrases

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


def outline(comparison: Compared, about: About, whole: bool) -> Outline:
    summaries = [each.summary for each in comparison.variants]
    title, games = summaries[0].scenario.game.title, plural(summaries[0].games, "game")
    sections = [Section("All the results", list(results.panels(comparison)), may_be_cut=True)]
    if whole:
        drawn = sweep.sections(comparison) if comparison.kind == "sweep" else _groups(comparison)
        sections = [*drawn, *sections, *_meanings(comparison), common.closing(about)]
    return Outline(
        title=title,
        kind=_KINDS[comparison.kind],
        footer=phrases.run_line(*summaries),
        heading=f"{title}: {games} each, seed {summaries[0].seed}",
        findings=words.comparison_findings(comparison),
        sections=sections,
    )


def _groups(comparison: Compared) -> Iterator[Section]:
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
        if len(groups) > _MOST_GROUPS:
            heading += f" (group {at + 1} of {len(groups):,})"
        yield Section(heading, [*panels, *_unwinnable(variants)])
        if alone:
            yield Section("What else changes", list(more))


def _rate_bars(variants: Sequence[Variant]) -> Bars:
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
        chart = Table(("Scenario", "Why"), rows[: common.MOST_ROWS])
        yield Panel("unwinnable", title, note, chart)


def _meanings(comparison: Compared) -> Iterator[Section]:
    """What is behind the labels that do not say, such as a file's name."""
    if comparison.kind != "compare":
        return
    variants = next(iter(comparison.groups.values()))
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
        chart = Table(("Variant", "Against the baseline"), rows[: common.MOST_ROWS])
        note = common.left_out(len(rows)).strip()
        yield Section("What the variants change", [Panel("", "", note, chart)])
