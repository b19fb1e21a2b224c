"""Tables of the figures that were asked for with `--measure`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.analysis.summary import Summary
from balance.engine.schema import Statistic
from balance.report.charts import Table
from balance.report.contents import room
from balance.report.contents.common import brief
from balance.report.outline import Panel
from balance.report.words import phrases

_MOST_IN_FULL = 4
"""With more, their intervals and changes are left to the JSON."""
_MOST_ROWS_IN_FULL = 5000
"""The same on a screen, for all their tables together."""
_ABREAST = 6


def among(variants: Sequence[Variant]) -> list[Statistic]:
    """A family may have more members in one scenario than in another."""
    schemas = {id(each.summary.schema): each.summary for each in variants}
    found = {each.name: each for summary in schemas.values() for each in summary.chosen}
    return list(found.values())


def of_one(summary: Summary) -> Iterator[Panel]:
    rows = [[phrases.title_of(s, summary), *phrases.figures(summary, s)] for s in summary.chosen]
    if rows:
        table = Table(["Measure", "Value", "95% interval"], rows)
        yield replace(brief(table, "The measures asked for", "measures"), key=True)


def of_group(
    variants: Sequence[Variant], names: Sequence[str], where: str, also: str = ""
) -> Iterator[Panel]:
    """A row for each scenario. `where` ends each title, and `also` names a figure to put first."""
    summaries, chosen = [each.summary for each in variants], among(variants)
    if summaries[0].has(also):
        chosen = [summaries[0].statistic(also), *(each for each in chosen if each.name != also)]
    has_room = room.is_screen() and len(chosen) * len(variants) <= _MOST_ROWS_IN_FULL
    if len(chosen) <= _MOST_IN_FULL or has_room:
        for each in chosen:
            rows = [
                [name, *phrases.figures(variant.summary, each), *change(variant, each)]
                for name, variant in zip(names, variants, strict=True)
            ]
            table = Table(["", "Value", "95% interval", "Change", "95% interval"], rows)
            yield brief(table, phrases.title_of(each, *summaries) + where)
        return
    for start in range(0, len(chosen), _ABREAST):
        part = chosen[start : start + _ABREAST]
        rows = [
            [name, *(phrases.figures(summary, each)[0] for each in part)]
            for name, summary in zip(names, summaries, strict=True)
        ]
        title = "The measures asked for"
        headings = [phrases.title_of(each, *summaries) for each in part]
        if len({each.family for each in part}) == 1 and part[0].label:
            title, headings = part[0].title, [each.label for each in part]
        yield brief(Table(["", *headings], rows), title + where)


def change(variant: Variant, statistic: Statistic) -> list[str]:
    """From its baseline, and the interval of that."""
    if variant.is_baseline:
        return ["", ""]
    if not variant.summary.has(statistic.name):
        return [wording.NOTHING] * 2
    difference = variant.difference(statistic.name)
    return [
        show(difference, statistic.is_rate) for show in (wording.change, wording.change_interval)
    ]
