"""What `compare`, `sweep`, `impact` and `ladder` found, in sentences."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.comparison import Compared, Variant
from balance.analysis.estimates import Estimate
from balance.analysis.plans import ImpactDetails
from balance.analysis.worth import worth
from balance.engine.schema import Statistic
from balance.errors import plural
from balance.report.words import phrases, trouble
from balance.report.words.phrases import capital, change_with_interval, listed, with_interval

_MOST_TOLD = 5
"""Variants, groups or disagreements that get a sentence each."""


def comparison_findings(comparison: Compared) -> list[str]:
    groups = list(comparison.groups.items())
    tell = {"sweep": _sweep, "impact": _impact, "ladder": _ladder}.get(comparison.kind, _compare)
    sentences = []
    for group, variants in groups[:_MOST_TOLD]:
        told = list(tell(variants))
        sentences += [f"For {group}: {' '.join(told)}"] if group else told
    if len(groups) > _MOST_TOLD:
        sentences.append(f"The table has {plural(len(groups) - _MOST_TOLD, 'more group')}.")
    if isinstance(asked := comparison.details, ImpactDetails):
        said = [worth(variants, asked.card, asked.familiar) for _, variants in groups]
        if any(said):
            sentences.insert(0, " ".join(filter(None, said)))
    disagreements = comparison.disagreements()
    sentences += disagreements[:_MOST_TOLD]
    if rest := len(disagreements[_MOST_TOLD:]):
        sentences.append(f"The groups disagree on {plural(rest, 'more change')}.")
    if lost := [each.label for each in comparison.variants if each.unwinnable]:
        sentences.append(f"Cannot be won at all: {listed(lost)}.")
    return [*sentences, *trouble.left_out(comparison.unplayable), *_limits(comparison.variants)]


def changed(variants: Sequence[Variant]) -> list[Variant]:
    """Those that are not a baseline and can be won."""
    return [each for each in variants if not each.is_baseline and not each.unwinnable]


def swept(variants: Sequence[Variant]) -> list[Variant]:
    """Those that are a point of a sweep's grid."""
    return [each for each in variants if each.point]


def win_rate(variant: Variant) -> float:
    return variant.summary.estimate("win_rate").value


def rate_text(variant: Variant) -> str:
    return wording.value(variant.summary.estimate("win_rate"), True)


def change_in(variant: Variant, name: str, comparisons: int) -> Estimate:
    """A paired difference, with an interval that allows for how many were looked at."""
    if variant.is_same:
        return variant.difference(name)
    return variant.summary.difference(variant.baseline, name, comparisons)


def biggest(variants: Sequence[Variant]) -> str:
    """`impact`'s finding, without a full stop."""
    if not any(each.direction for each in variants):
        return "No single change clearly matters"
    first, *rest = sorted(
        variants, key=lambda each: -abs(each.effect().value) if each.direction else 0
    )
    effect = first.effect()
    least = min(abs(effect.low), abs(effect.high))
    if all(least > max(-each.effect().low, each.effect().high) for each in rest):
        return f"{first.label} matters most: {wording.change(effect, True)}"
    sure, most = sum(bool(each.direction) for each in variants), points(abs(effect.value), effect)
    return f"{sure:,} of {len(variants):,} changes clearly matter, by up to {most}"


def points(size: float, like: Estimate) -> str:
    """`7.9 points`, to as many places as an estimate's interval supports."""
    return wording.change(like._replace(value=size), True).removeprefix("+")


def vary(variants: Sequence[Variant], name: str = "win_rate") -> bool:
    """Whether a statistic surely differs among them, allowing for how many they are."""
    having = [each for each in variants if name in each.summary.schema.positions]
    count = len(having)
    own = [each.summary.estimate(name, count) for each in having]
    paired = [change_in(each, name, count) for each in having]
    one_baseline = len({id(each.baseline) for each in having}) == 1
    return any(
        max((each.low for each in found if each.low <= each.high), default=0)
        > min((each.high for each in found if each.low <= each.high), default=0)
        for found in (own, paired if one_baseline else [])
    )


def course(variants: Sequence[Variant], statistic: Statistic, what: str) -> str:
    """How far a statistic ranges among them, without a full stop."""
    having = [each for each in variants if statistic.name in each.summary.schema.positions]
    found = [e for each in having if (e := each.summary.estimate(statistic.name)).known]
    if not found:
        return f"{what}: never came up"
    ends = [pick(found, key=lambda each: each.value) for pick in (min, max)]
    least, most = phrases.values(ends, statistic.is_rate)
    if least == most:
        return f"{what}: {least} throughout" if len(found) > 1 else f"{what}: {least}"
    unsure = "" if vary(variants, statistic.name) else ", which could be chance"
    return f"{what}: from {least} to {most}{unsure}"


def _baseline(variants: Sequence[Variant]) -> str:
    summary = variants[0].baseline
    rate = with_interval(summary.estimate("win_rate"))
    whose = "Seat 1 wins" if summary.scenario.game.competitive else "the players win"
    return f"In the baseline, with {phrases.who(summary.scenario)}, {whose} {rate} of games."


def _effect(variant: Variant) -> str:
    name, summary = f"“{variant.label}”", variant.summary
    if phrases.who(summary.scenario) != phrases.who(variant.baseline.scenario):
        name += f" ({phrases.who(summary.scenario)})"
    if variant.is_same:
        return f"{name} is the same game as the baseline."
    if not variant.direction:
        return f"{name}: {variant.verdict}."
    if summary.scenario.game.competitive:
        gained = variant.effect()
        low, high = sorted(abs(end) for end in (gained.low, gained.high))
        return (
            f"{name} is {variant.verdict}: the gap between the best seat and the worst "
            f"{'shrinks' if gained.value > 0 else 'grows'} by {points(abs(gained.value), gained)} "
            f"({points(low, gained).removesuffix(' points')} to {points(high, gained)})."
        )
    moved = change_with_interval(variant.difference())
    return f"{name} is {variant.verdict}: {rate_text(variant)} wins, a change of {moved}."


def tally(variants: Sequence[Variant]) -> str:
    """`3 are harder, 1 is easier and 2 show no clear difference`."""
    verdicts = [each.verdict.brief if each.direction else "" for each in variants]
    counts = {word: verdicts.count(word) for word in sorted(set(verdicts), reverse=True)}
    return listed(
        f"{count:,} {'is' if count == 1 else 'are'} {word}"
        if word
        else f"{count:,} {'shows' if count == 1 else 'show'} no clear difference"
        for word, count in counts.items()
    )


def _compare(variants: Sequence[Variant]) -> Iterator[str]:
    yield _baseline(variants)
    others = changed(variants)
    if len(others) <= _MOST_TOLD:
        yield from map(_effect, others)
    else:
        yield from _many(others, "variants")


def _many(variants: Sequence[Variant], noun: str) -> Iterator[str]:
    sentence = f"Of {len(variants):,} {noun}, {tally(variants)}."
    if variants[0].comparisons == 1 and any(each.direction for each in variants):
        sentence += " Of those that really change nothing, 1 in 20 gets a verdict by chance."
    yield sentence
    for direction, pick in ((-1, min), (1, max)):
        if sure := [each for each in variants if each.direction == direction]:
            furthest = pick(sure, key=lambda each: each.effect().value)
            yield f"The largest {'gain' if direction > 0 else 'loss'} seen: {_effect(furthest)}"


def _impact(variants: Sequence[Variant]) -> Iterator[str]:
    yield _baseline(variants)
    others = changed(variants)
    yield from map(_effect, others) if len(others) <= 2 else _many(others, "changes")


def _range(variants: Sequence[Variant], names: Sequence[str], joint: str) -> str:
    """`from 12.0% at a to 80.1% at b`."""
    order = sorted(zip(variants, names, strict=True), key=lambda pair: win_rate(pair[0]))
    low, high = (f"{rate_text(each)} {joint} {name}" for each, name in (order[0], order[-1]))
    return f"from {low} to {high}"


def _sweep(variants: Sequence[Variant]) -> Iterator[str]:
    grid = swept(variants) or list(variants)
    names = [phrases.settings_text(each.point) or each.label for each in grid]
    rate = phrases.win_title(grid[0].summary).replace("Win", "the win")
    who = phrases.who(*(each.summary.scenario for each in grid))
    if len(grid) == 1:
        yield f"With {who}, {rate} is {rate_text(grid[0])} at {names[0]}."
    else:
        unsure = "" if vary(grid) else " That is no more than chance could give."
        yield f"With {who}, {rate} runs {_range(grid, names, 'at')}.{unsure}"
    if vary(grid, "turns"):
        turns = [each.summary.estimate("turns").value for each in grid]
        shortest, longest = (turns.index(pick(turns)) for pick in (min, max))
        yield (
            f"The average game runs from {turns[shortest]:,.1f} turns at {names[shortest]} to "
            f"{turns[longest]:,.1f} at {names[longest]}."
        )


def skill_gap(variants: Sequence[Variant]) -> str:
    """A ladder's finding, without a full stop."""
    if len(variants) == 1:
        return f"{variants[0].label} wins {rate_text(variants[0])} of games"
    if not vary(variants):
        return "No strategy is clearly better than another"
    worst, best = (pick(variants, key=win_rate).summary.estimate("win_rate") for pick in (min, max))
    vaguer = max(worst, best, key=lambda each: each.half_width)
    return f"Skill is worth {points(best.value - worst.value, vaguer)} of win rate"


def _ladder(variants: Sequence[Variant]) -> Iterator[str]:
    against = phrases.sides([each.summary.scenario for each in variants])
    rate = phrases.win_title(variants[0].summary).replace("Win", "the win")
    if len(variants) == 1:
        yield f"{skill_gap(variants)}{against}."
    else:
        span = _range(variants, [each.label for each in variants], "with")
        yield f"{skill_gap(variants)}. {capital(rate)}{against} runs {span}."


def _limits(variants: Sequence[Variant]) -> Iterator[str]:
    """Of the games that met the turn limit."""
    stalled = [each for each in variants if each.summary.outcome_count("timeout")]
    cut = [each.summary.cut_off for each in variants if each.summary.cut_off]
    if stalled:
        yield _timeouts(stalled, variants)
    if cut:
        yield f"In {len(cut):,} of {plural(len(variants), 'scenario')}, {phrases.cut_off(sum(cut))}"
    if not stalled and not cut:
        yield "No game timed out."


def _timeouts(stalled: Sequence[Variant], variants: Sequence[Variant]) -> str:
    winnable = [each for each in stalled if not each.unwinnable]
    count = f"Games timed out in {len(stalled):,} of {plural(len(variants), 'scenario')}"
    worst = max(winnable or stalled, key=lambda each: each.summary.estimate("timeout_rate").value)
    rate = wording.value(worst.summary.estimate("timeout_rate"), True)
    where = f"“{worst.label}”" + (f" with {worst.group}" if worst.group else "")
    among = " (of those that can be won)" if 0 < len(winnable) < len(stalled) else ""
    return f"{count}, most often{among} in {where}: {rate} of its games."
