"""Sentences on whether a card is too strong."""

from collections.abc import Iterator, Mapping, Sequence

from balance.analysis import naming, wording
from balance.analysis.card_strength import CardStrength, Outlier, Strengths, Use
from balance.analysis.cost_line import FEWEST_CARDS
from balance.analysis.estimates import Estimate
from balance.core.goal import Goal
from balance.core.taking import HOW_TO_DECLARE
from balance.engine.gifts import HOW_TO_GIVE
from balance.report.words import phrases

_NEARLY_ALL = 0.98
_LITTLE = 0.05
"""A loss, as a part of the same card's gain."""
NO_PROOF = (
    "This is no proof of cause: a seat that is already ahead can afford more, and takes what its "
    "strategy likes. Games that nobody won are left out."
)


def findings(groups: Sequence[Strengths], names: Mapping[str, str]) -> list[str]:
    """With several groups, only what each says of the line."""
    if len(groups) == 1 and not groups[0].across:
        return [*_of_the_line(groups[0]), *_of_the_figures(groups[0])]
    found = []
    for group in groups:
        across = {key: value for key, value in group.across.items() if key != "strategy"}
        where = f"With {naming.values_in_words(across, names)}: " if across else ""
        found.append(where + " ".join(_of_the_line(group)))
    return found


def unit(group: Strengths) -> str:
    """`points of win rate`, or `“Score”`."""
    if group.is_rate:
        return "points of win rate"
    goal = Goal.read(group.control.goal)
    return f"“{group.baseline.measure(goal.measure).title}”"


def who(group: Strengths) -> str:
    first, *others = (each.label for each in group.baseline.scenario.players)
    if set(others) <= {first}:
        return f"the {first} strategy"
    return f"the {first} strategy, against {phrases.listed(others)}"


def _size(group: Strengths, change: float) -> str:
    return wording.points(change) if group.is_rate else wording.spoken(abs(change), False)


def _signed(group: Strengths, change: float) -> str:
    return "+-"[change < 0] + _size(group, change) if change else _size(group, change)


def _by(group: Strengths, change: Estimate) -> str:
    """What a change in the seat's favour does: `wins 96% of games in place of 50%`."""
    if not group.is_rate:
        return f"does {'better' if change.value >= 0 else 'worse'} by {_amount(group, change)}"
    level = group.level.value
    now, before = wording.spoken_apart([min(max(level + change.value, 0), 1), level], True)
    return f"wins {now} of games in place of {before}"


def _amount(group: Strengths, change: Estimate) -> str:
    return f"{_size(group, change.value)} in {unit(group)}"


def favoured(group: Strengths, card: str) -> str:
    if group.is_gift:
        return f"a seat that alone starts with {card}"
    return f"a seat that alone takes {card} at its first chance"


def _banned(group: Strengths, card: CardStrength) -> str:
    change = card.loss._replace(value=-card.loss.value)
    return f"a seat that alone may not take it {_by(group, change)}"


def _asked(group: Strengths) -> list[CardStrength]:
    return [each for each in group.cards if group.control.only in ("", each.id)]


def headline(group: Strengths) -> str:
    """For the chart."""
    parts = [
        f"{word} {beside(group)}: {phrases.listed(names)}"
        for word, side in (("Strong", 1), ("Weak", -1))
        if (names := [e.card.name for e in group.outliers.values() if e.side == side])
    ]
    if parts:
        return ". ".join(parts)
    if not (group.gain_line or group.loss_line):
        return "Too few cards to say which stand out"
    if group.is_loose:
        return "Cost says little of what these cards gain"
    return f"No card is {_clearly(group)}"


def _of_the_line(group: Strengths) -> Iterator[str]:
    cards = _asked(group)
    if not any(map(group.is_judged, cards)):
        what = f"{cards[0].name} cannot" if group.control.only and cards else "No card can"
        yield (
            f"{what} be held against the others, with {who(group)}: that takes {FEWEST_CARDS} or "
            "more cards that are on offer and could be measured."
        )
        return
    for side, word in (1, "strong"), (-1, "weak"):
        far = [each for each in group.outliers.values() if each.side == side and each.card in cards]
        far.sort(key=lambda each: -abs(each.distance))
        if far:
            yield _far(group, far[0], word)
        if rest := [f"{each.card.name} ({_size(group, each.distance)})" for each in far[1:]]:
            yield f"Others that look too {word}, and by how much: {phrases.listed(rest)}."
    if flattered := [each.name for each in cards if _is_flattered(group, each)]:
        yield (
            f"But a ban on {phrases.listed(flattered, last='or')} costs little or nothing. A free "
            "copy from the first turn flatters a card that pays off over time, or is seldom "
            "affordable; or the strategy may overlook it."
        )
    if group.is_loose:
        yield (
            f"With {who(group)}, cost says little of what these cards gain as gifts, so that "
            "clears none of them. Read the losses, which are net of the price."
        )
    elif not any(group.side_of(each) for each in cards):
        what = f"{cards[0].name} is not" if group.control.only else "No card is"
        yield f"{what} {_clearly(group)}, with {who(group)}."
    if unsure := [each.name for each in cards if group.needs_more_games(each)]:
        yield f"These games are too few to clear {phrases.listed(unsure, last='or')}: raise -n."


def _is_flattered(group: Strengths, card: CardStrength) -> bool:
    outlier = group.outliers.get(card.id)
    if not (outlier and group.is_gift and outlier.side > 0 and not outlier.is_loss):
        return False
    return card.loss.known and card.loss.high < _LITTLE * card.gain.value


def beside(group: Strengths) -> str:
    return "for its cost" if group.has_costs else "beside the rest"


def _clearly(group: Strengths) -> str:
    return f"clearly too strong{' or too weak' * group.is_gift} {beside(group)}"


def _far(group: Strengths, outlier: Outlier, word: str) -> str:
    card, noun = outlier.card, "loss, for each copy," if outlier.is_loss else "gain"
    what = f"{favoured(group, 'one')} {_by(group, card.gain)}"
    if outlier.is_loss or (not card.gain.low > 0 and card.loss.low > 0):
        what = _banned(group, card)
    among, others = beside(group), "The other cards suggest"
    if group.has_costs:
        among, others = f"for its cost of {card.cost:g}", "At that cost, the other cards suggest"
    if not (group.is_gift or outlier.is_loss):
        noun = "gain, on taking one,"
    return (
        f"{card.name} looks too {word} {among}: with {who(group)}, {what}. {others} a {noun} of "
        f"{_signed(group, outlier.expected)}, and its own is {_signed(group, outlier.worth.value)}."
    )


def _of_the_figures(group: Strengths) -> Iterator[str]:
    cards = _asked(group)
    if group.control.only:
        yield from (_of_one(group, each) for each in cards)
        return
    measured = "" if group.is_rate else f" in {unit(group)}"
    if gains := _listed(group, {each.name: each.gain for each in cards}, 1):
        yield f"The gain{measured} to {favoured(group, 'a card')}: {gains}."
    elif any(each.gain.known for each in cards):
        yield f"No card clearly helps {favoured(group, 'one')}."
    losses = {each.name: each.loss for each in cards}
    if missed := _listed(group, losses, 1):
        yield f"The loss{measured} to a seat that alone may not take a card: {missed}."
    if spared := _listed(group, losses, -1):
        yield f"The strategy overrates these, as a seat gains by a ban on them: {spared}."
    if never := [each.name for each in cards if each.use is Use.NEVER_TAKEN]:
        yield (
            f"Never taken by {who(group)}, so that a ban shows nothing of their worth: "
            f"{phrases.listed(never)}."
        )
    if group.is_rate:
        level = group.level.value
        if full := [each.name for each in cards if level + each.gain.low > _NEARLY_ALL > level]:
            yield (
                f"With {phrases.listed(full, last='or')}, that seat wins nearly every game, so the "
                "card may be stronger than a win rate can show. Try a score by seat as the --goal."
            )


def _listed(group: Strengths, worths: Mapping[str, Estimate], side: int) -> str:
    """Those that are surely on this side of zero, the largest first."""
    clear = {k: each for k, each in worths.items() if each.excludes_zero and side * each.value > 0}
    order = sorted(clear, key=lambda name: -abs(clear[name].value))
    return phrases.listed(f"{name} ({_size(group, clear[name].value)})" for name in order)


def _of_one(group: Strengths, card: CardStrength) -> str:
    parts = []
    if card.gain.known:
        done = _by(group, card.gain) if card.gain.excludes_zero else "does no better or worse"
        parts.append(f"{favoured(group, 'one')} {done}")
        parts[-1] += "" if card.gain.excludes_zero else " that these games can show"
    if card.loss.excludes_zero:
        parts.append(_banned(group, card))
    elif card.loss.known:
        parts.append("a ban on it makes no difference that these games can show")
    elif card.use is Use.NEVER_TAKEN:
        parts.append("the strategy never takes it by choice, so a ban shows nothing")
    elif card.use is Use.NEVER_OFFERED:
        parts.append("it is never on offer")
    return f"{card.name}: {'; '.join(parts) or 'it could not be tried'}."


def _lower(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def method(group: Strengths) -> Iterator[str]:
    """What the table's figures are, and what was assumed to get them."""
    control = group.control
    better = ", ties split" if group.is_rate else ", as better or worse for that seat"
    yield (
        f"Figures are in {unit(group)}{better}, with {who(group)}. The seat moves round the "
        "table on the same deals, and the 95% intervals are widened so that all "
        f"{group.comparisons:,} hold together."
    )
    if not group.is_gift:
        yield (
            "Gain: the seat takes one copy at its first chance, in place of its own choice, and "
            "pays any price. So a card that it would take anyway gains nothing, and a gain may "
            "also mean that the strategy underrates the card. To try a free copy, "
            f"{_lower(HOW_TO_GIVE)}."
        )
    elif control.is_own_gift:
        yield "Gain: the game's `give` hands the seat one more copy, free, before the first turn."
    else:
        yield (
            "Gain: one more copy is put in the seat's private hand before the first turn. "
            f"If it belongs elsewhere, {_lower(HOW_TO_GIVE)}."
        )
    if not control.decisions:
        yield f"No ban was tried, as no decision is known to take a card. {HOW_TO_DECLARE}."
        return
    named = phrases.listed(f"'{name}'" for name in control.decisions)
    guess = "" if control.is_declared else f" If that is wrong, {_lower(HOW_TO_DECLARE)}."
    yield (
        "Loss: the seat's strategy chooses again with the card out of reach. If it insists, it "
        "passes, or else takes another at random; with no other choice, it may take the card."
    )
    decisions = "decisions" if len(control.decisions) > 1 else "decision"
    yield f"Cards are taken by the {decisions} {named}.{guess}"
