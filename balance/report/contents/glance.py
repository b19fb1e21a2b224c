"""One version beside its baseline, at a glance: what the page with dials shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.analysis import figures
from balance.analysis.comparison import Variant
from balance.analysis.summary import Summary
from balance.core.measures import Chance
from balance.engine.schema import Statistic
from balance.report.contents import before_after, chosen, overlays
from balance.report.outline import Panel
from balance.report.words import contrast, phrases, trouble

_MOST_HEADLINES, _MOST_MEMBERS = 3, 6
_SEAT_GAP = "seat_gap"
_QUANTILES = ("minutes.median", "minutes.p90")


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    before: Sequence[str]
    after: Sequence[str]
    change: Sequence[str]
    """Each is a value and its interval. With no change to the game, only `before` has them."""
    is_clear: bool
    """Whether the change is beyond chance. It never is while more games are to come."""


@dataclass(frozen=True)
class Caution:
    text: str
    status: str
    """`new`, `gone`, or empty if the baseline and the version both have one of its kind."""


@dataclass(frozen=True)
class Aim:
    """Something for which `tune` takes a target."""

    name: str
    title: str
    is_rate: bool = False
    shape: str = ""


@dataclass(frozen=True)
class Glance:
    games: int
    is_final: bool
    who: str
    verdict: str
    figures: Sequence[Figure]
    cautions: Sequence[Caution]
    curve: Panel | None
    examples: dict[str, int]
    aims: Sequence[Aim]


def glance(variants: Sequence[Variant], warnings: Sequence[str], is_final: bool) -> Glance:
    """Of a baseline, and perhaps one variant. `warnings` are those of their result.

    Until it `is_final` it claims nothing that the games must prove, as one who watched for a
    verdict would in the end be given one by chance.
    """
    before, after = variants[0], variants[-1]
    named = [
        replace(each, name=name) for each, name in zip(variants, ("Baseline", "Now"), strict=False)
    ]
    return Glance(
        games=after.summary.games,
        is_final=is_final,
        who=phrases.who_plays(after.summary.scenario),
        verdict=after.verdict_for_table.told if is_final and after is not before else "",
        figures=[_figure(variants, each, is_final) for each in _statistics(variants)],
        cautions=_cautions(before, after, warnings, is_final),
        curve=next(overlays.curves([named]), None),
        examples=after.summary.examples(),
        aims=_aims(after.summary),
    )


def _statistics(variants: Sequence[Variant]) -> list[Statistic]:
    summary = variants[-1].summary
    length = summary.statistic("minutes" if summary.scenario.seconds_per_turn else "turns")
    headlines = [s for s in summary.schema.statistics if s.measure.headline and not s.label]
    members = [s for s in summary.schema.statistics if s.measure.headline and s.label]
    shown = before_after.statistics(variants, with_headlines=False)
    if variants[-1].judges_fairness and summary.has(_SEAT_GAP):
        shown.append(summary.statistic(_SEAT_GAP))
    shown += [length, *(headlines[:_MOST_HEADLINES] or members[:_MOST_MEMBERS])]
    return list({each.name: each for each in shown}.values())


def _figure(variants: Sequence[Variant], statistic: Statistic, is_final: bool) -> Figure:
    before, after = variants[0], variants[-1]
    title = phrases.title_of(statistic, before.summary, after.summary)
    was = phrases.figures(before.summary, statistic)
    if after is before:
        return Figure(statistic.name, title, was, (), (), False)
    is_shared = all(each.summary.has(statistic.name) for each in variants)
    is_clear = is_final and is_shared and after.difference(statistic.name).excludes_zero
    now, change = phrases.figures(after.summary, statistic), chosen.change(after, statistic)
    return Figure(statistic.name, title, was, now, change, is_clear)


def _cautions(
    before: Variant, after: Variant, warnings: Sequence[str], is_final: bool
) -> list[Caution]:
    def of(variant: Variant) -> list[str]:
        proved = trouble.cautions(variant.summary, variant.criterion) if is_final else []
        return [*variant.summary.scenario.warnings, *proved]

    def kinds(texts: list[str]) -> set[str]:
        return {text.partition(":")[0] for text in texts}

    old, new = of(before), of(after)
    found = [Caution(text, "" if kinds([text]) <= kinds(old) else "new") for text in new]
    if is_final:
        others = [text for text in warnings if not text.endswith((*old, *new))]
        found += [Caution(text, "") for text in others]
    return found + [Caution(text, "gone") for text in old if not kinds([text]) <= kinds(new)]


def _aims(summary: Summary) -> list[Aim]:
    statistics = [
        each
        for each in (*summary.schema.statistics, *summary.of_standings)
        if not each.label or each.measure.headline or each.family == "win_rate_by_seat"
    ]
    if summary.scenario.game.competitive:  # these are only the first seat's
        statistics = [each for each in statistics if each.name not in ("win_rate", "loss_rate")]
        statistics.sort(key=lambda each: each.family != "win_rate_by_seat")
    statistics += [found for name in _QUANTILES if (found := figures.find(summary.schema, name))]
    aims = [Aim(each.name, phrases.title_of(each, summary), each.is_rate) for each in statistics]
    for measure in contrast.with_role(summary, "stage_death", Chance):
        aims.append(Aim(measure.name, f"{measure.title}: rising steadily", shape="rising"))
    return list({(each.name, each.shape): each for each in aims}.values())
