"""What `ladder` found. Nobody plays at random, so skill is not measured from there."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.core.game import RANDOM
from balance.report.words import phrases
from balance.report.words.ranges import span, vary, win_rate

_EXPERT = "expert"


def _is_random(variant: Variant) -> bool:
    return variant.summary.scenario.players[0].name == RANDOM


def _ends(variants: Sequence[Variant], newcomer: str) -> tuple[Variant, Variant] | None:
    """The default strategy and the one called expert; failing those, the weakest and strongest."""
    order = sorted((each for each in variants if not _is_random(each)), key=win_rate)
    if len(order) < 2:
        return None
    low = next((each for each in order[:-1] if each.label == newcomer), order[0])
    above = order[order.index(low) + 1 :]
    return low, next((each for each in above if each.label == _EXPERT), above[-1])


def skill_gap(variants: Sequence[Variant], newcomer: str) -> str:
    """Without a full stop."""
    if ends := _ends(variants, newcomer):
        low, high = ends
        if not vary(ends):
            return f"{phrases.capital(high.name)} is not clearly better than {low.name}"
        worth = wording.points(win_rate(high) - win_rate(low))
        return f"From {low.name} to {high.name}, skill is worth {worth} of win rate"
    best = max(variants, key=lambda each: not _is_random(each))
    return f"The {best.name} strategy wins {wording.spoken(win_rate(best), True)} of games"


def findings(variants: Sequence[Variant], newcomer: str) -> Iterator[str]:
    against = phrases.sides([each.summary.scenario for each in variants])
    ends, gap = _ends(variants, newcomer), skill_gap(variants, newcomer)
    if ends:
        low, high = wording.spoken_apart(list(map(win_rate, ends)), True)
        yield f"{gap}: they win {low} and {high} of games{against}."
    else:
        yield f"{gap}{against}."
    skilled = [each for each in variants if not _is_random(each)]
    if ends and {pick(skilled, key=win_rate) for pick in (min, max)} != set(ends):
        rate = phrases.win_title(variants[0].summary).replace("Win", "the win")
        among = (
            "all of them" if len(skilled) == len(variants) else "those that do not play at random"
        )
        yield f"Among {among}, {rate} runs {span(skilled, 'with')}."
    if skilled and (lucky := next(filter(_is_random, variants), None)):
        yield f"Random play wins {phrases.of_games(lucky.summary.estimate('win_rate').value)}."
        if not ends:
            yield "To see what skill is worth, add a weaker or a stronger strategy with --player."
