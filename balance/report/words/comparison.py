"""What `compare`, `sweep`, `impact` and `ladder` found, in sentences."""

from collections.abc import Iterator, Sequence

from balance.analysis import naming, twins, wording
from balance.analysis.comparison import (
    Compared,
    Variant,
    by_criterion,
    differ_in_size,
    gaps_beside_seats,
    pairs_apart,
)
from balance.analysis.criterion import Basis
from balance.analysis.plans import ImpactDetails, LadderDetails
from balance.analysis.verdicts import Conclusion
from balance.analysis.worth import worth
from balance.engine.schema import Statistic
from balance.errors import plural
from balance.report.words import chosen, goals, ladder, phrases, trouble
from balance.report.words.phrases import capital, listed
from balance.report.words.ranges import course, span, vary
from balance.report.words.standings import GAPS

_MOST_TOLD = 5
"""Variants, groups or disagreements that get a sentence each."""


def comparison_findings(comparison: Compared) -> list[str]:
    sentences = []
    if isinstance(asked := comparison.details, ImpactDetails):
        said = [worth(each, asked.card, asked.familiar) for each in comparison.groups.values()]
        if any(said):
            sentences.append(" ".join(filter(None, said)))
    comparison = twins.merged(comparison)
    variants = comparison.variants
    if comparison.kind in ("compare", "sweep"):
        sentences += goals.every_seat(variants)
    told, unnamed = list(_groups(comparison)), list(goals.unnamed(variants))
    sentences += [*told, *unnamed] if variants[0].criterion.is_measure else [*unnamed, *told]
    sentences += _about_the_goal(variants)
    between = [*comparison.disagreements(), *_sizes(comparison)]
    sentences += between[:_MOST_TOLD]
    if rest := len(between[_MOST_TOLD:]):
        sentences.append(f"The groups differ on {plural(rest, 'more change')}.")
    if lost := [each.name for each in comparison.variants if each.unwinnable]:
        sentences.append(f"Cannot be won at all: {listed(lost)}.")
    return [*sentences, *trouble.left_out(comparison.unplayable), *limits(comparison.variants)]


def _about_the_goal(variants: Sequence[Variant]) -> list[str]:
    parts = by_criterion(variants)
    told = (
        goals.explained(own[0].criterion, [each.summary for each in own], len(parts) == 1)
        for own in parts
    )
    return list(dict.fromkeys(sentence for part in told for sentence in part))


def _groups(comparison: Compared) -> Iterator[str]:
    groups = list(comparison.groups.values())
    for variants in groups[:_MOST_TOLD]:
        told = list(_group(comparison, variants))
        if variants[0].group:
            yield f"With {variants[0].group_name}: {' '.join(told)}"
        else:
            yield from told
    if len(groups) > _MOST_TOLD:
        yield f"The table has {plural(len(groups) - _MOST_TOLD, 'more group')}."
    first = groups[0][0]
    if first.group and comparison.kind != "ladder" and "strategy" not in first.across:
        yield f"These figures are for {phrases.who(*(g[0].summary.scenario for g in groups))}."


def _group(comparison: Compared, variants: Sequence[Variant]) -> Iterator[str]:
    others, kind = changed(variants), comparison.kind
    if kind == "sweep":
        variants = swept(variants) or variants
        yield from _sweep(variants)
    elif kind == "ladder":
        yield from ladder.findings(variants, newcomer_of(comparison))
    else:
        is_many = len(others) > (_MOST_TOLD if kind == "compare" else 2)
        for part in by_criterion(variants):
            yield from _against_baseline(part, is_many, kind)
        if others and not is_many:
            return
    summaries = [each.summary for each in variants]
    for statistic in chosen.told(summaries[0], variants[0].criterion.name):
        yield f"{course(variants, statistic, phrases.title_of(statistic, *summaries), 'with')}."


def _against_baseline(variants: Sequence[Variant], is_many: bool, kind: str) -> Iterator[str]:
    """They are all judged by the same thing."""
    others = changed(variants)
    is_said = variants[0].group and len(others) == 1 and _gives_both_figures(others[0])
    if not is_said:
        yield _baseline(variants[0])
    if is_many and len(others) > 1:
        yield from _many(others, "variants" if kind == "compare" else "changes")
        return
    for each in others:
        more = [] if each.is_same else [*_wins_too(each), *chosen.against_baseline(each)]
        yield " ".join([_effect(each), *more])


def newcomer_of(comparison: Compared) -> str:
    return comparison.details.newcomer if isinstance(comparison.details, LadderDetails) else ""


def changed(variants: Sequence[Variant]) -> list[Variant]:
    """Those that are not a baseline and can be won."""
    return [each for each in variants if not each.is_baseline and not each.unwinnable]


def swept(variants: Sequence[Variant]) -> list[Variant]:
    """Those that are a point of a sweep's grid."""
    return [each for each in variants if each.point]


def quoted(variant: Variant) -> str:
    """Its name, for the middle of a sentence."""
    if variant.is_baseline and variant.name.lower() == "baseline":
        return "the baseline"
    return "the variant" if variant.name == naming.VARIANT else f"“{variant.name}”"


def biggest(variants: Sequence[Variant]) -> str:
    """`impact`'s finding, without a full stop."""
    if not any(each.direction for each in variants):
        return "No single change clearly matters"
    first, *rest = sorted(variants, key=lambda each: -each.effect_size() if each.direction else 0)
    effect = first.effect()
    least, size = min(abs(effect.low), abs(effect.high)), first.criterion.amount(effect.value)
    if all(least > max(-each.effect().low, each.effect().high) for each in rest):
        what = f"{first.criterion.noun} is " if first.criterion.is_measure else ""
        return f"{first.name} matters most: {what}{first.verdict.told} by {size}"
    sure = sum(bool(each.direction) for each in variants)
    return f"{sure:,} of {len(variants):,} changes clearly matter, by up to {size}"


def _baseline(baseline: Variant) -> str:
    summary, by = baseline.summary, baseline.criterion
    who = "" if baseline.group else f" with {phrases.who(summary.scenario)},"
    if not by.is_usual:
        return f"In {quoted(baseline)},{who} {goals.stands_at(by, summary)}."
    rate = baseline.level()
    whose = "Seat 1 wins" if summary.scenario.game.competitive else "the players win"
    if summary.scenario.seats == 1:
        whose = "the player wins"
    won = f"{phrases.about(rate)} of games" if rate.value else phrases.none_of(summary.games)
    return f"In {quoted(baseline)},{who} {whose} {won}."


def _gives_both_figures(variant: Variant) -> bool:
    return bool(variant.direction) and not variant.judges_fairness


def _effect(variant: Variant) -> str:
    name, summary, by = quoted(variant), variant.summary, variant.criterion
    if phrases.who(summary.scenario) != phrases.who(variant.baseline.scenario):
        name += f" ({phrases.who(summary.scenario)})"
    if variant.is_same:
        return f"{capital(name)} is the same game as the baseline."
    if variant.verdict.conclusion is Conclusion.MIXED and variant.gain.despite:
        return (
            f"{capital(name)} is {variant.verdict}: the gap between {GAPS[variant.gain.by]} "
            f"shrinks, but that between {GAPS[variant.gain.despite]} grows."
        )
    if not variant.direction:
        return f"{capital(name)}: {variant.verdict}."
    if variant.judges_fairness:
        gained = variant.effect().value
        both = (summary, variant.baseline)
        among = ""
        if any(each.standings.by_seat.decided < 1 for each in both):
            among = ", among the games that somebody wins"
        if summary.scenario.seats != variant.baseline.scenario.seats:
            among += ", allowing for the size of the table"
        return (
            f"{capital(name)} is {variant.verdict}: the gap between {GAPS[variant.gain.by]} "
            f"{'shrinks' if gained > 0 else 'grows'} by {wording.points(gained)}{among}."
        )
    levels = [variant.level(), by.estimate(variant.baseline)]
    now, before = goals.side_by_side(by, levels)
    since = f"{'up' if variant.direction > 0 else 'down'} from {before}"
    if by.is_measure:
        return f"With {name}, {by.noun} is {variant.verdict.told}: {now}, {since}."
    if by.basis is Basis.STRENGTH:
        return f"{capital(name)} is {variant.verdict}: {by.noun} is {now}, {since}."
    won = f"{now} of games are won" if levels[0].value else "no game was won"
    return f"{capital(name)} is {variant.verdict}: {won}, {since}."


def _wins_too(variant: Variant) -> Iterator[str]:
    """Beside a goal, any clear change in the win rate."""
    wins = variant.criterion.wins(variant.summary)
    change = variant.difference(wins.name)
    if (
        variant.criterion.is_measure
        and wins.name != variant.criterion.name
        and change.excludes_zero
    ):
        rates = [wins.estimate(each).value for each in (variant.baseline, variant.summary)]
        before, now = wording.spoken_apart(rates, True)
        way = "rises" if change.value > 0 else "falls"
        yield f"{capital(wins.noun)} {way} from {before} to {now}."


def _sizes(comparison: Compared) -> Iterator[str]:
    for variants in filter(differ_in_size, comparison.in_each_group):
        pair = max(pairs_apart(variants), key=lambda p: abs(p[0].effect()[0] - p[1].effect()[0]))
        least, most = sorted(pair, key=Variant.effect_size)
        factor, unit = (100, " points") if most.criterion.is_rate else (1, "")
        sizes = wording.spoken_apart([factor * each.effect_size() for each in (most, least)], False)
        yield (
            f"{capital(quoted(most))} does more with {most.group_name} ({sizes[0]}{unit}) "
            f"than with {least.group_name} ({sizes[1]})."
        )


def tally(variants: Sequence[Variant]) -> str:
    """`3 are harder, 1 is easier and 2 show no clear difference`."""
    verdicts = [each.verdict.briefly_told if each.direction else "" for each in variants]
    counts = {word: verdicts.count(word) for word in sorted(set(verdicts), reverse=True)}
    return listed(
        f"{count:,} {'is' if count == 1 else 'are'} {word}"
        if word
        else f"{count:,} {'shows' if count == 1 else 'show'} no clear difference"
        for word, count in counts.items()
    )


def _many(variants: Sequence[Variant], noun: str) -> Iterator[str]:
    by = variants[0].criterion
    sentence = f"Of {len(variants):,} {noun}, {tally(variants)}."
    if not by.is_usual:
        sentence = f"By {by.noun}, o{sentence[1:]}"
    if variants[0].comparisons == 1 and any(each.direction for each in variants):
        sentence += " Of those that really change nothing, 1 in 20 gets a verdict by chance."
    yield sentence
    for direction, pick in ((-1, min), (1, max)):
        if sure := [each for each in variants if each.direction == direction]:
            furthest = pick(sure, key=lambda each: each.effect().value)
            up, down = ("rise", "fall") if by.is_measure else ("gain", "loss")
            yield f"The largest {up if direction > 0 else down} seen: {_effect(furthest)}"


def _sweep(grid: Sequence[Variant]) -> Iterator[str]:
    summaries = [each.summary for each in grid]
    by, who = grid[0].criterion, phrases.who(*(each.scenario for each in summaries))
    measured = [each for each in grid if each.level().known]
    for gap in gaps_judged(grid):
        yield f"{course(grid, gap, gap.title, 'with')}."
    if not measured:
        yield f"With {who}, {goals.stands_at(by, summaries[0])}."
    elif len(measured) == 1:
        level = phrases.about(measured[0].level(), by.is_rate)
        yield f"With {who}, {by.noun} is {level} with {measured[0].name}."
    elif len({each.level().value for each in measured}) == 1:
        yield f"With {who}, {by.noun} is {by.spoken(measured[0].level().value)} throughout."
    else:
        unsure = "" if vary(grid) else " That is no more than chance could give."
        if not unsure and goals.all_seats_change(grid):
            unsure = " As its rivals change with it, that is no reason to choose a strategy."
        yield f"With {who}, {by.noun} runs {span(grid, 'with')}.{unsure}"
    if (wins := goals.wins_beside(grid)) and vary(grid, wins.name):
        yield f"{capital(wins.noun)} runs {span(grid, 'with', wins.name)}."
    if vary(grid, "turns") and "turns" not in (*summaries[0].asked, by.name):
        game = "finished game" if phrases.any_timed_out(*summaries) else "game"
        yield f"The turns in an average {game} run {span(grid, 'with', 'turns')}."


def gaps_judged(variants: Sequence[Variant]) -> list[Statistic]:
    """Those on which verdicts of fairness may rest, and of which no seat's wins say anything."""
    if not variants[0].judges_fairness or variants[0].rivalry:
        return []
    asked = variants[0].summary.asked
    found = {gap.name: gap for each in variants for gap in gaps_beside_seats(each.summary)}
    return [each for name, each in found.items() if name not in asked]


def limits(variants: Sequence[Variant]) -> Iterator[str]:
    """Of the games that met the turn limit."""
    stalled = [each for each in variants if each.summary.outcome_count("timeout")]
    cut = [each.summary.cut_off for each in variants if each.summary.cut_off]
    if stalled:
        yield _timeouts(stalled, variants)
    if cut:
        yield f"In {len(cut):,} of {plural(len(variants), 'scenario')}, {phrases.cut_off(sum(cut))}"
    if not (stalled or cut or any(map(ladder.timeouts_elsewhere, variants))):
        yield "No game timed out."


def _timeouts(stalled: Sequence[Variant], variants: Sequence[Variant]) -> str:
    winnable = [each for each in stalled if not each.unwinnable]
    count = f"Games timed out in {len(stalled):,} of {plural(len(variants), 'scenario')}"
    worst = max(winnable or stalled, key=lambda each: each.summary.estimate("timeout_rate").value)
    rate = wording.spoken(worst.summary.estimate("timeout_rate").value, True)
    where = quoted(worst) + (f" with {worst.group_name}" if worst.group else "")
    among = " (of those that can be won)" if 0 < len(winnable) < len(stalled) else ""
    return (
        f"{count}, most often{among} in {where}: {rate} of its games. "
        "Lengths are those of finished games."
    )
