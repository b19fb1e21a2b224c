"""What `impact --pairs` found, in sentences."""

import math
from collections.abc import Iterator, Mapping, Sequence

from balance.analysis import naming, wording
from balance.analysis.estimates import Estimate
from balance.analysis.pairs.found import Found
from balance.analysis.pairs.interplay import Reading
from balance.analysis.pairs.record import ONE_MORE_COPY, ONE_MORE_POINT, Pair
from balance.analysis.pairs.square import NEITHER
from balance.core.strategy import STARTS_WITH, TAKES_ONE
from balance.errors import plural
from balance.report.words import phrases

_MOST_TOLD = 3
_FEWEST_GAMES = 1000
_MANY_TIMEOUTS = 0.01
_WAYS = {
    ONE_MORE_COPY: "Each card was tried as one more copy in the deck, alone and with another.",
    ONE_MORE_POINT: "Each figure was raised by one, alone and with another.",
    STARTS_WITH: "One seat started with each card, alone and with another, with seats rotated.",
    TAKES_ONE: (
        "One seat took each card at its first chance, alone and with another, with seats rotated. "
        "Given the chance of both, it took the dearer, or else the one listed first: so a link may "
        "be only that one delays the other."
    ),
}
_WHY_NOT = {
    Reading.SATURATION: (
        "saturation could explain that: chances do not add, least of all near 0% or 100%"
    ),
    Reading.DILUTION: "dilution could explain that: each leaves the other a little less room",
    Reading.UNCLEAR: "it takes a higher -n to tell a real link from saturation or dilution",
}


def things(found: Found) -> str:
    return "figures" if found.raced.way == ONE_MORE_POINT else "cards"


def group_name(found: Found, names: Mapping[str, str]) -> str:
    return naming.values_in_words(found.across, names)


def findings(groups: Sequence[Found], names: Mapping[str, str], only: str) -> list[str]:
    """What all the groups have in common is said once."""
    told = [list(_findings(each, only)) for each in groups]
    if len(groups) == 1:
        return told[0]
    shared = [text for text in told[0] if all(text in each for each in told)]
    return shared + [
        f"With {group_name(found, names)}: {text}"
        for found, own in zip(groups, told, strict=True)
        for text in own
        if text not in shared
    ]


def _findings(found: Found, only: str) -> Iterator[str]:
    yield f"{tally(found, only)}."
    yield from (_told(found, pair) for pair in _most_telling(found))
    yield from _set_aside(found)
    yield from _missed(found)
    yield _WAYS[found.raced.way]
    yield from _bans(found)
    yield _baseline(found)
    yield from _about_the_figure(found)


def tally(found: Found, only: str = "") -> str:
    """Without a full stop."""
    count, among = len(found.named), plural(found.looked_at, "pair")
    among += f" with {only}" if only else f" of {things(found)}"
    if not any(each.has_interval for each in found.pairs.values()):
        return f"Of {among}, nothing can be told: {found.raced.judged.noun} varied too seldom"
    multiplying = [f"“{found.label(pair)}”" for pair in found.multiplying]
    if not count and multiplying:
        worth = "is worth more together than its" if len(multiplying) == 1 else "are above their"
        return (
            f"Of {among}, {phrases.listed(multiplying, _MOST_TOLD)} {worth} sum, but by no more "
            "than two chances that multiply"
        )
    if not count and any(each.reading in _WHY_NOT for each in found.pairs.values()):
        return f"Of {among}, none is shown to have a real link, though not all add up"
    if not count:
        return f"Of {among}, none is shown to be worth more or less together than its sum"
    sides = [_is_more(found, pair) for pair in found.named]
    counts = {"more": sum(sides), "less": count - sum(sides)}
    parts = [f"{n:,} {'is' if n == 1 else 'are'} worth {side}" for side, n in counts.items() if n]
    some = " and ".join(parts)
    if found.crowded_out:
        some = f"at least {some}"
    return f"Of {among}, {some} together than {'its' if count == 1 else 'their'} sum"


def _is_more(found: Found, pair: Pair) -> bool:
    return (found.pairs[pair].reading is Reading.ABOVE) != found.raced.judged.is_low


def _most_telling(found: Found) -> list[Pair]:
    """The largest that is worth more, the largest that is worth less, and then the next largest."""
    more = [pair for pair in found.named if _is_more(found, pair)]
    less = [pair for pair in found.named if pair not in more]
    return list(dict.fromkeys([*more[:1], *less[:1], *found.named]))[:_MOST_TOLD]


def briefly(found: Found) -> str:
    """For one cell of a table."""
    named = (f"{found.label(pair)} {found.pairs[pair].reading.value}" for pair in found.named)
    return phrases.listed(named, _MOST_TOLD) or f"none of {plural(found.looked_at, 'pair')} named"


def _told(found: Found, pair: Pair) -> str:
    own, judged, (first, second) = found.pairs[pair], found.raced.judged, found.titles(pair)

    def change(estimate: Estimate) -> str:
        return wording.change(estimate, judged.is_rate)

    is_more, harm = _is_more(found, pair), 1 if judged.is_low else -1
    claim = f"are worth {'more' if is_more else 'less'} together"
    if all(each.excludes_zero and each.value * harm > 0 for each in (own.first, own.second)):
        if own.together.value * harm > 0:
            claim += f", in that they do {'less' if is_more else 'more'} harm than their sum"
        elif own.together.excludes_zero:
            claim += ": each does harm alone, but the two help"
    return (
        f"“{first}” and “{second}” {claim}. Alone they move {judged.noun} by {change(own.first)} "
        f"and {change(own.second)}, and together by {change(own.together)}: "
        f"{phrases.change_with_interval(own.difference, judged.is_rate)} against their sum."
    )


def _set_aside(found: Found) -> Iterator[str]:
    """The largest of each kind, with its figure."""
    for reading, reason in _WHY_NOT.items():
        pairs = [pair for pair, each in found.pairs.items() if each.reading is reading]
        if not pairs:
            continue
        own = found.pairs[pairs[0]]
        size = phrases.change_with_interval(own.difference, own.is_rate)
        sentence = f"“{found.label(pairs[0])}” comes to {size} against its sum, but {reason}."
        if pairs[0] in found.multiplying:
            sentence += " They multiply, for instance, if a win needs one of each."
        if others := [f"“{found.label(pair)}”" for pair in pairs[1:]]:
            sentence += f" The same goes for {phrases.listed(others, _MOST_TOLD)}."
        yield sentence


def amount(found: Found, size: float) -> str:
    """Rounded up, as it is a limit."""
    step = 10 ** (math.floor(math.log10(size)) - 1) if size > 0 else 1
    size = math.ceil(round(size / step, 6)) * step
    if found.raced.judged.is_rate:
        unit = "point" if round(100 * size, 6) == 1 else "points"
        return f"{100 * size:,.10g} {unit}"
    return f"{size:,.10g}"


def _missed(found: Found) -> Iterator[str]:
    dropped, missed = found.raced.dropped, found.missed
    widths = [each.difference.half_width for each in found.pairs.values() if each.has_interval]
    measured = f"measured on {plural(found.summary.games, 'fresh deal')}"
    if widths:
        measured += f", each to within {amount(found, max(widths))}"
    if not dropped:
        yield f"{'It was' if found.looked_at == 1 else 'All were'} {measured}."
        return
    yield f"The likeliest {len(found.pairs):,} were {measured}."
    rest = f"The other {len(dropped):,} were dropped after fewer games"
    if math.isnan(missed):
        yield f"{rest}, which tell nothing of them."
        return
    sentence = f"{rest}. One of them could still be up to {amount(found, missed)} from its sum"
    if not found.missed_unexplained:
        sentence += ", but no further than saturation and dilution could explain"
    elif found.missed_unexplained < 2 * missed / 3:
        beyond = amount(found, found.missed_unexplained)
        sentence += f", or {beyond} beyond what saturation and dilution could explain"
    if found.crowded_out:
        yield (
            f"{sentence}. There was no room to measure {found.crowded_out:,} of them that looked "
            "linked: --csv marks those."
        )
    else:
        yield f"{sentence}. Raise -n to look closer."


def _bans(found: Found) -> Iterator[str]:
    if not found.raced.withholds:
        return
    yield (
        "That seat took no other copy of either card, so that it could not complete a pair for "
        "itself. Each change is against having neither."
    )
    if staples := [f"“{each}”" for each in found.raced.staples]:
        which = staples[0] if len(staples) == 1 else f"any one of {', '.join(staples)}"
        rest = "that" if len(staples) == 1 else "those, except where two of them were the pair"
        yield (f"But it seldom wins without {which}, so it stayed free to take {rest}.")


def _baseline(found: Found) -> str:
    judged, who = found.raced.judged, phrases.who(found.summary.scenario)
    if math.isnan(found.baseline):
        return f"With {who}, no game of the baseline has {judged.noun}."
    level = wording.spoken(found.baseline, judged.is_rate)
    verb = "is" if judged.is_rate else "averages"
    return f"In the baseline, with {who}, {judged.noun} {verb} {level}."


def _about_the_figure(found: Found) -> Iterator[str]:
    judged, squares = found.raced.judged, [each.square for each in found.pairs.values()]
    if judged.is_low:
        yield f"The goal is to keep {judged.noun} low, so a pair below its sum is worth more."
    if any(each.games < square.games - 0.5 for square in squares for each in square.sums if each.p):
        yield (
            f"{phrases.capital(judged.noun)} is taken only from the games that have it, so a "
            "difference may come from which of them count."
        )
    if judged.is_rate and all(s.least == s.most for s in squares):
        yield "Every game came out alike. To judge the pairs by a score, name it with --goal."
    elif all(len(set(each.sums)) == 1 and each.least < each.most for each in squares):
        yield f"None of the {things(found)} measured moved {judged.noun} at all, even alone."


def cautions(found: Found) -> Iterator[str]:
    games = found.summary.games
    if games < _FEWEST_GAMES:
        yield (
            f"Too few games to tell: after {plural(games, 'game')}, only a very large effect "
            "would show. Raise -n."
        )
    pair = max(found.pairs, key=lambda each: max(found.pairs[each].square.timeouts))
    timeouts = found.pairs[pair].square.timeouts
    if max(timeouts) > _MANY_TIMEOUTS * games:
        worst = timeouts.index(max(timeouts))
        neither = f"neither of “{found.label(pair)}”"
        if not found.raced.withholds:
            neither = "the baseline"
        names = [
            neither,
            *(f"“{each}”" for each in (*found.titles(pair), found.label(pair))),
        ]
        against = ""
        if worst != NEITHER:
            against = f", against {wording.spoken(timeouts[NEITHER] / games, True)} with neither"
        yield (
            f"Timeouts: {wording.spoken(max(timeouts) / games, True)} of games reached the limit "
            f"on turns with {names[worst]}{against}. A pair may seem to "
            "matter only by making games stall."
        )
