"""What each version of a game does to rival strategies, in sentences."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.comparison import Compared, Variant
from balance.analysis.league import League
from balance.analysis.rivalry import Rivalry, spread
from balance.errors import plural
from balance.report.words import chosen, trouble
from balance.report.words import league as words
from balance.report.words.comparison import changed, limits, quoted, swept
from balance.report.words.phrases import capital, listed

_MOST_TOLD = 4
"""Variants or groups that get a sentence each."""
_MOST_MOVERS = 3
_WORTH_SAYING = 0.02
"""A rise in the share of games that tie or time out."""


def rivalry_of(variant: Variant) -> Rivalry:
    assert variant.rivalry
    return variant.rivalry


def findings(comparison: Compared) -> list[str]:
    groups, sentences = list(comparison.groups.values()), []
    for variants in groups[:_MOST_TOLD]:
        where = f"With {variants[0].group_name}: " if variants[0].group else ""
        sentences += [where + each for each in _group(variants)]
    if len(groups) > _MOST_TOLD:
        sentences.append(f"The tables have {plural(len(groups) - _MOST_TOLD, 'more group')}.")
    sentences += comparison.disagreements()[:_MOST_TOLD]
    sentences += trouble.left_out(comparison.unplayable)
    if any(
        each.summary.outcome_count("timeout") or each.summary.cut_off
        for each in comparison.variants
    ):
        sentences += limits(comparison.variants)
    return sentences


def _group(variants: Sequence[Variant]) -> Iterator[str]:
    baseline, others = variants[0], changed(variants)
    yield f"In {quoted(baseline)}, {_range(rivalry_of(baseline).after)}."
    moving = [each for each in others if not each.is_same]
    if len(moving) <= _MOST_TOLD:
        for each in moving if swept(others) and moving else others:
            yield " ".join(
                [*_effect(each), *([] if each.is_same else chosen.against_baseline(each))]
            )
    else:
        verdicts = [each.verdict.brief for each in moving]
        counts = (f"{each} in {verdicts.count(each):,}" for each in dict.fromkeys(verdicts))
        yield f"Of {len(moving):,} variants: {listed(counts)}."
        yield from _furthest(moving)
    if len(moving) > 1:
        yield from _most_even([baseline, *moving])


def _range(league: League) -> str:
    found = league.strengths
    order = sorted(
        (at for at in league.entrants if found[at].known), key=lambda at: found[at].value
    )
    if not order:
        return "none of the rivals' games finished"
    least, most = wording.spoken_apart([found[order[0]].value, found[order[-1]].value], True)
    unsure = "" if spread([found[at] for at in order]).low > 0 else ", which could be chance"
    return (
        f"the rivals' shares of the {words.prize(league)} run from {least} for "
        f"“{league.names[order[0]]}” to {most} for “{league.names[order[-1]]}”{unsure}"
    )


def _effect(variant: Variant) -> Iterator[str]:
    name, rivalry = capital(quoted(variant)), rivalry_of(variant)
    if variant.is_same:
        yield f"{name} is the same game as the baseline."
        return
    if not rivalry.evenness.known:
        yield f"{name}: cannot tell, as some rival finished no game."
    elif variant.direction:
        gaps = [100 * spread(each.strengths).value for each in (rivalry.before, rivalry.after)]
        before, now = wording.spoken_apart(gaps, False)
        way = "shrinks" if variant.direction > 0 else "grows"
        yield (
            f"{name} makes the rivals {variant.verdict}: the gap between the strongest and the "
            f"weakest {way} from {before} to {now} points."
        )
    elif rivalry.moved(1) or rivalry.moved(-1):
        yield f"{name} shifts the rivals, but does not clearly make them more even or less."
    else:
        reach = max(max(-each.low, each.high) for each in rivalry.changes)
        yield f"{name}: {variant.verdict}; none moves by more than {wording.points(reach)}."
    for direction, verb in ((-1, "Losing"), (1, "Gaining")):
        if movers := [_move(rivalry, at) for at in rivalry.moved(direction)]:
            yield f"{verb}: {listed(movers, _MOST_MOVERS + 1)}."
    undecided = [1 - each.decided for each in (rivalry.before, rivalry.after)]
    if undecided[1] - undecided[0] > _WORTH_SAYING:
        before, now = wording.spoken_apart(undecided, True)
        yield (
            f"Ties and timeouts go from {before} to {now} of their games, which does not count "
            "as more even."
        )


def _move(rivalry: Rivalry, at: int) -> str:
    both = [each.strengths[at].value for each in (rivalry.before, rivalry.after)]
    before, now = wording.spoken_apart(both, True)
    return f"“{rivalry.after.names[at]}” ({before} to {now})"


def _furthest(variants: Sequence[Variant]) -> Iterator[str]:
    for direction, noun in ((-1, "loss"), (1, "gain")):
        moves = [(each, at) for each in variants for at in rivalry_of(each).moved(direction)]
        if moves:
            variant, at = max(moves, key=lambda m: direction * rivalry_of(m[0]).changes[m[1]].value)
            yield f"The largest {noun} seen: {_move(rivalry_of(variant), at)} in {quoted(variant)}."


def _most_even(variants: Sequence[Variant]) -> Iterator[str]:
    """Among those that are surely more even than the baseline, which leads them."""
    better = [each for each in variants if each.direction > 0]
    if not better:
        yield "No variant is clearly more even than the baseline."
    elif len(better) > 1:
        best = max(better, key=lambda each: each.effect().value)
        close = [
            quoted(each) for each in better if each is not best and not each.differs_from(best)
        ]
        doubt = f" It cannot be told from {listed(close, 4, 'or')}." if close else ""
        shares = _range(rivalry_of(best).after)
        yield f"The most even seen is {quoted(best)}, where {shares}.{doubt}"


def cautions(variants: Sequence[Variant]) -> list[str]:
    """Those of the baseline's round robin, and the timeouts of the version that has most."""
    found = list(words.duplicates(rivalry_of(variants[0]).after))
    worst = max(variants, key=lambda each: rivalry_of(each).after.all_timeouts)
    where = quoted(worst) + (f" with {worst.group_name}" if worst.group else "")
    return found + list(words.timeouts(rivalry_of(worst).after, f"in {where}, "))
