"""What `ladder` found. Nobody plays at random, so skill is not measured from there."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.analysis.criterion import WIN_RATE, Basis
from balance.core.game import RANDOM
from balance.engine.rotation import ROTATED, ROTATED_GOAL
from balance.report.words import goals, phrases
from balance.report.words.ranges import span, vary

_EXPERT = "expert"


def _is_random(variant: Variant) -> bool:
    return variant.summary.scenario.players[0].name == RANDOM


def is_rotated(variants: Sequence[Variant]) -> bool:
    return variants[0].criterion.name in (ROTATED.name, ROTATED_GOAL)


def timeouts_elsewhere(variant: Variant) -> int:
    """Those of a rung's games in which it did not have the first seat."""
    summary = variant.summary
    if not summary.has(ROTATED.name):
        return 0
    unfinished = summary.games * summary.scenario.seats - summary.sums(ROTATED.name).p
    return unfinished - summary.outcome_count("timeout")


def _skilled(variants: Sequence[Variant]) -> list[Variant]:
    return [each for each in variants if not _is_random(each) and each.level().known]


def _ends(variants: Sequence[Variant], newcomer: str) -> tuple[Variant, Variant] | None:
    """The default strategy and the one called expert; failing those, the weakest and strongest."""
    order = sorted(_skilled(variants), key=Variant.merit)
    if len(order) < 2:
        return None
    low = next((each for each in order[:-1] if each.label == newcomer), order[0])
    above = order[order.index(low) + 1 :]
    return low, next((each for each in above if each.label == _EXPERT), above[-1])


def skill_gap(variants: Sequence[Variant], newcomer: str) -> str:
    """Without a full stop."""
    by = variants[0].criterion
    if by.basis is Basis.FIGURE and sum(each.level().known for each in variants) > 1:
        unsure = "" if vary(variants) else ", which could be chance"
        return f"{phrases.capital(by.noun)} runs {span(variants, 'with')}{unsure}"
    if ends := _ends(variants, newcomer):
        low, high = ends
        if not vary(ends):
            return f"{phrases.capital(high.name)} is not clearly better than {low.name}"
        worth = by.amount(high.level().value - low.level().value)
        what = f"in {by.noun}" if by.is_measure else "of win rate"
        return f"From {low.name} to {high.name}, skill is worth {worth} {what}"
    best = max(variants, key=lambda each: (each.level().known, not _is_random(each)))
    if by.is_measure:
        return f"With the {best.name} strategy, {goals.stands_at(by, best.summary)}"
    return f"The {best.name} strategy wins {by.spoken(best.level().value)} of games"


def findings(variants: Sequence[Variant], newcomer: str) -> Iterator[str]:
    by, against = variants[0].criterion, phrases.sides([each.summary.scenario for each in variants])
    ends, gap = _ends(variants, newcomer), skill_gap(variants, newcomer)
    if ends and by.basis is not Basis.FIGURE:
        low, high = wording.spoken_apart([each.level().value for each in ends], by.is_rate)
        both = f"get {low} and {high}" if by.is_measure else f"win {low} and {high} of games"
        yield f"{gap}: they {both}{against}."
    else:
        yield f"{gap}{against}."
    if by.basis is Basis.FIGURE:
        return
    if is_rotated(variants):
        rivals = variants[0].baseline.scenario.strategy_label
        yield f"Each takes every seat in turn, with {rivals} in the others."
        if stalled := [each.name for each in variants if timeouts_elsewhere(each)]:
            yield (
                f"Games timed out with {phrases.listed(stalled)} in a later seat. The rotated "
                "figures are of finished games, which may flatter a strategy that stalls."
            )
    skilled = _skilled(variants)
    if ends and {pick(skilled, key=Variant.merit) for pick in (min, max)} != set(ends):
        among = (
            "all of them" if len(skilled) == len(variants) else "those that do not play at random"
        )
        yield f"Among {among}, {by.noun} runs {span(skilled, 'with')}."
    if by.is_measure:
        yield from _wins_are_not_the_goal(variants)
    if skilled and (lucky := next(filter(_is_random, variants), None)):
        if by.is_measure:
            yield f"With random play, {goals.stands_at(by, lucky.summary)}."
        else:
            yield f"Random play wins {phrases.of_games(lucky.level().value)}."
        if not ends:
            yield "To see what skill is worth, add a weaker or a stronger strategy with --player."


def _wins_are_not_the_goal(variants: Sequence[Variant]) -> Iterator[str]:
    name = ROTATED.name if is_rotated(variants) else WIN_RATE

    def wins(variant: Variant) -> float:
        return variant.summary.estimate(name).value

    pair = winner, best = max(variants, key=wins), max(variants, key=Variant.merit)
    if winner is not best and vary(pair, name) and vary(pair):
        more, fewer = wording.spoken_apart([wins(winner), wins(best)], True)
        yield (
            f"{phrases.capital(winner.name)} wins more games than {best.name} ({more} against "
            f"{fewer}), but does worse by {best.criterion.noun}."
        )
