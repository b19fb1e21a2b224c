"""The tables of a comparison's results: one for each group, and one for each variant compared."""

from collections.abc import Iterator

from balance.analysis import wording
from balance.analysis.comparison import WIN_RATE, Compared, Variant, fairness, main_statistics
from balance.analysis.plans import Kind
from balance.engine.schema import Statistic
from balance.report.charts import Table, Text
from balance.report.contents.common import brief
from balance.report.outline import Panel
from balance.report.words import phrases


def panels(comparison: Compared) -> Iterator[Panel]:
    for name, group in comparison.groups.items():
        baseline = f"Baseline: {phrases.who_plays(group[0].summary.scenario)}"
        yield from _group(comparison.kind, group, f"With {name}. {baseline}" if name else baseline)
    if (count := comparison.variants[0].comparisons) > 1:
        yield brief(Text([f"The intervals are widened so that all {count} hold together."]))


def _group(kind: Kind, group: list[Variant], title: str) -> Iterator[Panel]:
    apart = []
    if kind == "impact":
        apart = [each for each in group[1:] if each.unwinnable]
        ranked = [each for each in group[1:] if not each.unwinnable]
        group = [group[0], *sorted(ranked, key=lambda each: -abs(each.effect().value))]
    if kind == "ladder":
        group = sorted(group, key=lambda each: each.summary.estimate(WIN_RATE).value)
    yield brief(_win_table(group), title, "results")
    if apart:
        yield brief(Text([f"Cannot be won: {each.label} ({each.unwinnable})" for each in apart]))
    if kind == "compare":
        yield from (brief(_measure_table(each)) for each in group[1:] if not each.is_same)


def _change(variant: Variant, statistic: Statistic) -> list[str]:
    if variant.is_baseline:
        return ["", ""]
    difference = variant.difference(statistic.name)
    return [
        show(difference, statistic.is_rate) for show in (wording.change, wording.change_interval)
    ]


def _win_table(group: list[Variant]) -> Table:
    rows = []
    for variant in group:
        summary, won = variant.summary, variant.summary.estimate(WIN_RATE)
        rows.append(
            [
                variant.label,
                f"{wording.value(won, True)} ±{100 * won.half_width:.1f}",
                *_change(variant, summary.statistic(WIN_RATE)),
                wording.number(summary.estimate("turns").value),
                f"{summary.outcome_count('timeout'):,}",
                *map(wording.percent, fairness(variant).values()),
                str(variant.verdict_for_table),
            ]
        )
    competitive = group[0].summary.scenario.game.competitive
    header = ["", "Seat 1 wins" if competitive else "Wins", "Change", "95% interval", "Turns"]
    header.append("Timeouts")
    if competitive:
        header += ["Gap between seats", "Ties"]
    return Table([*header, "Verdict"], rows)


def _measure_table(variant: Variant) -> Table:
    """The main measures. The JSON and `differences` have every one."""
    rows = [
        [
            f"{each.title} {each.label}".strip(),
            wording.value(variant.baseline.estimate(each.name), each.is_rate),
            wording.value(variant.summary.estimate(each.name), each.is_rate),
            *_change(variant, each),
        ]
        for each in main_statistics(variant.summary)
        if each.name in variant.baseline.schema.positions
    ]
    return Table([variant.label, "Baseline", "Variant", "Change", "95% interval"], rows)
