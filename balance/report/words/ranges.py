"""How far a figure ranges among many scenarios, and whether that is more than chance."""

from collections.abc import Sequence

from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.analysis.estimates import Estimate
from balance.engine.schema import Statistic
from balance.report.words import phrases


def change_in(variant: Variant, name: str, comparisons: int) -> Estimate:
    """A paired difference, with an interval that allows for how many were looked at."""
    if variant.is_same:
        return variant.difference(name)
    return variant.summary.difference(variant.baseline, name, comparisons)


def vary(variants: Sequence[Variant], name: str = "") -> bool:
    """Whether a statistic surely differs among them, allowing for how many they are.

    By default it is the one that they are judged by.
    """
    name = name or variants[0].criterion.name
    having = [each for each in variants if each.summary.has(name)]
    count = len(having)
    own = [each.summary.estimate(name, count) for each in having]
    paired = [change_in(each, name, count) for each in having]
    one_baseline = len({id(each.baseline) for each in having}) == 1
    return any(
        max((each.low for each in found if each.low <= each.high), default=0)
        > min((each.high for each in found if each.low <= each.high), default=0)
        for found in (own, paired if one_baseline else [])
    )


def _extremes(variants: Sequence[Variant], name: str) -> list[tuple[Variant, float]]:
    """The lowest and the highest; none if it was never measured."""
    found = [(each, phrases.estimate_in(each.summary, name)) for each in variants]
    known = [(each, estimate.value) for each, estimate in found if estimate.known]
    return [pick(known, key=lambda pair: pair[1]) for pick in (min, max)] if known else []


def span(variants: Sequence[Variant], joint: str, name: str = "") -> str:
    """`from 12% with a to 80% with b`, of a statistic that one of them at least has measured."""
    name = name or variants[0].criterion.name
    (lowest, least), (highest, most) = _extremes(variants, name)
    low, high = wording.spoken_apart([least, most], lowest.summary.statistic(name).is_rate)
    return f"from {low} {joint} {lowest.name} to {high} {joint} {highest.name}"


def course(variants: Sequence[Variant], statistic: Statistic, what: str, joint: str = "") -> str:
    """How far a statistic ranges, without a full stop. With a `joint`, the two ends are named."""
    ends = _extremes(variants, statistic.name)
    if not ends:
        return f"{what}: {phrases.unmeasured(statistic)}"
    least, most = wording.spoken_apart([value for _, value in ends], statistic.is_rate)
    measured = sum(phrases.estimate_in(each.summary, statistic.name).known for each in variants)
    if least == most and measured < len(variants):
        return f"{what}: {least} where it could be measured"
    if least == most:
        return f"{what}: {least} throughout" if measured > 1 else f"{what}: {least}"
    if not vary(variants, statistic.name):
        return f"{what}: between {least} and {most}, which could be chance"
    if joint:
        return f"{what}: {span(variants, joint, statistic.name)}"
    return f"{what}: between {least} and {most}"
