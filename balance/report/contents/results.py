"""The tables of a comparison's results: one for each group, and one for each variant compared."""

from collections.abc import Iterator

from balance.analysis import wording
from balance.analysis.comparison import (
    Compared,
    Variant,
    by_criterion,
    gaps_beside_seats,
    main_statistics,
)
from balance.analysis.criterion import WIN_RATE, Criterion, outcomes_differ
from balance.analysis.estimates import Estimate
from balance.analysis.plans import Kind
from balance.analysis.summary import Summary
from balance.engine.rotation import ROTATED
from balance.report.charts import Table, Text
from balance.report.contents import chosen
from balance.report.contents.common import brief, table
from balance.report.outline import Panel
from balance.report.words import goals, phrases


def panels(comparison: Compared, on_paper: bool) -> Iterator[Panel]:
    for group in comparison.groups.values():
        yield from _group(comparison.kind, group, on_paper)
    if (count := comparison.variants[0].comparisons) > 1:
        yield brief(Text([f"The intervals are widened so that all {count} hold together."]))


def _group(kind: Kind, group: list[Variant], on_paper: bool) -> Iterator[Panel]:
    first, apart = group[0], []
    title = f"Baseline: {phrases.who_plays(first.summary.scenario)}"
    if first.group:
        title = f"With {first.group_name}. {title}"
    if kind == "impact":
        apart = [each for each in group[1:] if each.unwinnable]
        ranked = [each for each in group[1:] if not each.unwinnable]
        group = [first, *sorted(ranked, key=lambda each: -each.effect_size())]
    if kind == "ladder":
        group = sorted(group, key=Variant.merit)

    # Whoever reads a sweep's summary has just typed its keys, and may want to type one again.
    def names(variants: list[Variant]) -> list[str]:
        return [each.label if kind == "sweep" and not on_paper else each.name for each in variants]

    for at, part in enumerate(by_criterion(group) if kind == "compare" else [group]):
        drawn = _win_table if part[0].criterion.is_usual else _goal_table
        yield brief(drawn(part, names(part)), "" if at else title, "results")
    if apart:
        yield brief(Text([f"Cannot be won: {each.name} ({each.unwinnable})" for each in apart]))
    if kind == "compare":
        yield from (brief(_measure_table(each, first)) for each in group[1:] if not each.is_same)
    else:
        yield from chosen.of_group(
            group, names(group), first.group and f", with {first.group_name}"
        )


def _wins(won: Estimate) -> str:
    """With none or all won, the interval reaches only one way."""
    if won.value == 0:
        return f"0% (under {wording.spoken(won.high, True)})"
    if won.value == 1:
        return f"100% (over {wording.spoken(won.low, True)})"
    margin = 100 * won.half_width
    return f"{wording.value(won, True)} ±{margin:{'.1f' if margin >= 0.1 else '.1g'}}"


def _gap_and_ties(summary: Summary) -> list[str]:
    """The gap is that on which the verdict rests."""
    if not summary.scenario.game.competitive:
        return []
    gap = summary.standings.by_seat.among_decided().gap()
    shown = wording.percent(gap.value) if gap.known else wording.NOTHING
    return [shown, wording.percent(summary.estimate("tie_rate").value)]


def _win_table(group: list[Variant], names: list[str]) -> Table:
    rows, gaps = [], list({g.name: g for v in group for g in gaps_beside_seats(v.summary)}.values())
    for variant, name in zip(group, names, strict=True):
        summary = variant.summary
        rows.append(
            [
                name,
                _wins(summary.estimate(WIN_RATE)),
                *chosen.change(variant, summary.statistic(WIN_RATE)),
                wording.number(summary.estimate("turns").value),
                f"{summary.outcome_count('timeout'):,}",
                *_gap_and_ties(summary),
                *(wording.percent(phrases.estimate_in(summary, each.name).value) for each in gaps),
                str(variant.verdict_for_table),
            ]
        )
    competitive = group[0].summary.scenario.game.competitive
    header = ["", "Seat 1 wins" if competitive else "Wins", "Change", "95% interval"]
    any_cut = phrases.any_timed_out(*(each.summary for each in group))
    header += ["Turns, if finished" if any_cut else "Turns", "Timeouts"]
    if competitive:
        any_open = any(each.summary.standings.by_seat.decided < 1 for each in group)
        gap = "Gap between seats, in games won" if any_open else "Gap between seats"
        header += [gap, "Ties", *(each.title for each in gaps)]
    return Table([*header, "Verdict"], rows)


def _levels(group: list[Variant]) -> list[str]:
    found = [each.level() for each in group]
    if group[0].criterion.is_rate:
        return [_wins(each) if each.known else wording.NOTHING for each in found]
    return [
        text + _margin(each) for text, each in zip(phrases.values(found, False), found, strict=True)
    ]


def _margin(found: Estimate) -> str:
    if not found.half_width > 0:
        return ""
    digits = 1 if found.half_width < 1 else 2
    return f" ±{float(f'{found.half_width:.{digits}g}'):,g}"


def _goal_table(group: list[Variant], names: list[str]) -> Table:
    """Led by what they are judged by. The win rate follows, if it tells anything."""
    by, summaries = group[0].criterion, [each.summary for each in group]
    columns = [("", names), (goals.title(by, *summaries), _levels(group))]
    for heading, show in (("Change", wording.change), ("95% interval", wording.change_interval)):
        changes = ["" if each.is_baseline else show(each.change(), by.is_rate) for each in group]
        columns.append((heading, changes))
    if goals.is_partial(by, summaries):
        shares = [wording.percent(goals.share_having(by, each)) for each in summaries]
        columns.append(("Games counted", shares))
    if by.name != ROTATED.name and summaries[0].has(ROTATED.name):
        rotated = [wording.value(each.estimate(ROTATED.name), True) for each in summaries]
        columns.append((ROTATED.title, rotated))
    wins = Criterion.usual(summaries[0]) if by.name == ROTATED.name else goals.wins_beside(group)
    if wins:
        columns.append((wins.title, [wording.value(wins.estimate(s), True) for s in summaries]))
    if by.name != "turns":
        heading = "Turns, if finished" if phrases.any_timed_out(*summaries) else "Turns"
        columns.append((heading, [wording.number(s.estimate("turns").value) for s in summaries]))
    columns.append(("Timeouts", [f"{each.outcome_count('timeout'):,}" for each in summaries]))
    if outcomes_differ(summaries) and any(each.outcome_count("tie") for each in summaries):
        columns.append(("Ties", [wording.percent(s.estimate("tie_rate").value) for s in summaries]))
    columns.append(("Verdict", [each.verdict_for_table.told for each in group]))
    headings, cells = zip(*columns, strict=True)
    return Table(headings, list(zip(*cells, strict=True)))


def _measure_table(variant: Variant, baseline: Variant) -> Table:
    """Those asked for, and the main measures. The JSON and `differences` have every one."""
    both = variant.baseline, variant.summary
    rows = [
        [
            phrases.title_of(each, *both),
            *phrases.values([summary.estimate(each.name) for summary in both], each.is_rate),
            *chosen.change(variant, each),
            phrases.doubt(variant.summary, each),
        ]
        for each in main_statistics(variant.summary)
        if variant.baseline.has(each.name)
    ]
    return table(["", baseline.name, variant.name, "Change", "95% interval", ""], rows, words=1)
