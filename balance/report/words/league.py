"""What a round robin showed, in sentences. Each rests on intervals that all hold together."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.estimates import Estimate
from balance.analysis.league import EVEN, League, Mixture
from balance.errors import plural
from balance.report.words import phrases
from balance.report.words.phrases import listed

_MOST_TOLD = 3
_LOOSE = 0.10
"""A weight that may lie in a wider range than this is not settled."""
_VAGUE = 0.05
"""A match-up's half-width beyond which there are too few deals."""


def findings(league: League) -> list[str]:
    parts = (_best, _circles, _ranking, _too_close, _mixture)
    return [sentence for part in parts for sentence in part(league)]


def headline(league: League) -> str:
    """Without a full stop."""
    if (best := league.champion) is not None:
        rivals = league.rivals_of(best)
        whom = "all the rest" if len(rivals) > 1 else _name(league, rivals[0])
        return f"{_name(league, best)} beats {whom}"
    if not league.unbeaten:
        return "Each entrant is beaten by another"
    if len(league.distinct) == 1:
        return "These games cannot tell the entrants apart"
    return "These games cannot tell whether one entrant is the best"


def _name(league: League, entrant: int) -> str:
    """With any that play exactly as it does."""
    first, *twins = next(group for group in league.alike if entrant in group)
    others = f" (or {listed((league.names[at] for at in twins), last='or')})" if twins else ""
    return f"“{league.names[first]}”{others}"


def _share(share: Estimate) -> str:
    """With enough places to show on which side of a half it lies."""
    return wording.spoken_apart([share.value, EVEN], True)[0]


def _with_interval(share: Estimate) -> str:
    return f"{wording.value(share, True)} ({wording.interval(share, True)})"


def prize(league: League) -> str:
    """What a share is a share of."""
    if league.goals:
        return f"wins (by the {'lowest' if league.is_low else 'highest'} “{league.goal_title}”)"
    return "wins"


def _best(league: League) -> Iterator[str]:
    title, best = headline(league), league.champion
    if best is not None:
        rivals = league.rivals_of(best)
        closest = min(rivals, key=lambda at: league.matrix[best][at].value)
        taken = f"{_with_interval(league.matrix[best][closest])} of the {prize(league)}"
        if len(rivals) == 1:
            yield f"{title}: it takes {taken}, with seats rotated."
        else:
            yield f"{title}: even against {_name(league, closest)} it takes {taken}."
    elif league.unbeaten and len(league.distinct) > 1:
        names = listed((_name(league, at) for at in league.unbeaten), last="or")
        yield f"{title}: nothing clearly beats {names}."
    else:
        yield f"{title}."


def _circles(league: League) -> Iterator[str]:
    for circle in league.circles[:_MOST_TOLD]:
        steps = [
            f"{_name(league, own)} beats {_name(league, rival)} "
            f"({_share(league.matrix[own][rival])})"
            for own, rival in zip(circle, [*circle[1:], circle[0]], strict=True)
        ]
        who = "They" if len(circle) == len(league.distinct) else "Some"
        yield f"{who} go round in a circle: {listed(steps, len(steps))}."


def _ranking(league: League) -> Iterator[str]:
    found = league.goals or league.strengths
    order = [at for at in league.distinct if found[at].known]
    if len(order) < (2 if league.goals else 3):
        return
    first, last = found[order[0]], found[order[-1]]
    if not (first.low > last.high or first.high < last.low):
        yield "Over all their games, no entrant clearly does better than another."
        return
    best, worst = wording.spoken_apart([first.value, last.value], not league.goals)
    what = f"the average “{league.goal_title}”" if league.goals else "the share of the wins"
    yield (
        f"Over all their games, {what} runs from {best} for {_name(league, order[0])} "
        f"to {worst} for {_name(league, order[-1])}."
    )
    if league.champion not in (None, order[0]):
        yield "That ranking rewards large wins over the weak, and so differs from who beats whom."


def _too_close(league: League) -> Iterator[str]:
    if not (pairs := league.undecided):
        return
    told = [
        f"{_name(league, own)} takes {wording.interval(league.matrix[own][rival], True)} "
        f"from {_name(league, rival)}"
        for own, rival in pairs[:_MOST_TOLD]
    ]
    if rest := len(pairs[_MOST_TOLD:]):
        told.append(f"and {plural(rest, 'more pair')}")
    yield f"Too close to tell: {'; '.join(told)}."


def _mixture(league: League) -> Iterator[str]:
    mixture = league.mixture
    if mixture is None or len(league.distinct) < 2:
        return
    if (best := league.champion) is not None:
        yield f"The mixture that none of these can exploit is always to play {_name(league, best)}."
        return
    groups = sorted(league.alike, key=lambda group: -_weight(mixture, group))
    parts = [
        f"{_name(league, group[0])} in {phrases.share(_weight(mixture, group))}"
        for group in groups
        if round(_weight(mixture, group), 6)
    ]
    widest = max(groups, key=lambda group: _range(mixture, group)[1] - _range(mixture, group)[0])
    least, most = _range(mixture, widest)
    mix = f"to play {listed(parts, len(parts))} of games"
    if most - least <= _LOOSE:
        yield (
            f"The mixture that none of these can exploit is {mix}, each to within "
            f"{wording.points(max(most - least, 0.001))}."
        )
    else:
        yield (
            "The mixture that none of these can exploit is uncertain: the part of "
            f"{_name(league, widest[0])} could be anything from {phrases.share(least)} to "
            f"{phrases.share(most)}. The best guess is {mix}, which takes at least "
            f"{wording.percent(mixture.guarantee)} from every entrant."
        )


def _weight(mixture: Mixture, group: Sequence[int]) -> float:
    return sum(mixture.weights[at] for at in group)


def _range(mixture: Mixture, group: Sequence[int]) -> tuple[float, float]:
    least, most = mixture.ranges[group[0]]
    return least * len(group), most * len(group)


def cautions(league: League) -> list[str]:
    """Each begins with what it warns of, then a colon."""
    return [text for part in (_too_few, timeouts, duplicates) for text in part(league)]


def _too_few(league: League) -> Iterator[str]:
    widths = [league.matrix[own][rival].half_width for own, rival in league.undecided]
    if any(not width <= _VAGUE for width in widths):
        deals = plural(league.summary.games, "deal")
        yield f"Too few deals to tell: after {deals}, a large lead could still be hidden. Raise -n."


def timeouts(league: League, version: str = "") -> Iterator[str]:
    counts = {pair: league.timeouts(*pair) for pair in league.pairs}
    worst = max(counts, key=counts.__getitem__)
    if not counts[worst]:
        return
    total, each = sum(counts.values()), league.games_a_pair
    where = ""
    if len(counts) > 1:
        names = " and ".join(f"“{league.names[at]}”" for at in worst)
        rate = wording.spoken(counts[worst] / each, True)
        where = f", most often between {names} ({rate} of theirs)"
    yield (
        f"Timeouts: {version}{total:,} of the rivals' {plural(each * len(counts), 'game')} "
        f"reached the limit on turns{where}. The shares are of finished games, which may flatter "
        "a strategy that stalls when it is behind."
    )


def duplicates(league: League) -> Iterator[str]:
    for group in league.alike:
        if len(group) > 1:
            names = listed(f"“{league.names[at]}”" for at in group)
            is_one = len({league.labels[at] for at in group}) == 1
            why = "are the same strategy" if is_one else "had exactly the same results"
            more = ""
            if len(league.alike) > 1:
                more = " That way of playing counts more than once in the others' shares."
            yield f"Duplicates: {names} {why}.{more}"
