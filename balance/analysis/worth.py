"""What a card is worth, said in terms of a familiar one."""

import math
from collections.abc import Collection, Sequence

from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.analysis.estimates import Estimate
from balance.analysis.twins import twins_among

_WORDS = "one two three four five six seven eight nine ten".split()
_LOOSEST = 0.25
"""An equivalent is named only if it is known to within this part of itself."""
_NEAR_ENOUGH = 0.1


def worth(variants: Sequence[Variant], key: str, familiar: Collection[str]) -> str:
    """One sentence about `key`, from one group's variants that each add a copy of some card."""
    added = [each for each in variants if not each.is_baseline and not each.unwinnable]
    added = [each for each in added if each.step.step == 1]
    card = next((each for each in added if each.step.key == key), None)
    if card is None:
        return ""
    effect, what = card.change(), f"One more {card.step.name}"
    by = card.criterion
    if card.step.instead_of:
        what += f" in place of one {card.step.instead_of}"
    if card.group:
        what += f", with {card.group_name},"
    twins = next((each for each in twins_among(variants) if each[0].key == key), [])
    same = f"it has the same figures as {twins[1].name}" if twins else ""
    if not effect.excludes_zero:
        shown = (show(effect, by.is_rate) for show in (wording.change, wording.change_interval))
        figures = "{} ({})".format(*shown)
        unseen = f"{what} makes no difference that these games can show: {figures}"
        return f"{unseen}; {same}." if same else f"{unseen}."
    way = "raises" if effect.value > 0 else "lowers"
    moves = f"{what} {way} {by.noun} by {by.amount(effect.value)}"
    if same:
        return f"{moves}; {same}, and no difference between them was seen."
    yardsticks = [each for each in added if each is not card and each.step.key in familiar]
    return f"{moves}{_equivalent(effect, yardsticks)}."


def _equivalent(effect: Estimate, familiar: Sequence[Variant]) -> str:
    alike = [
        each
        for each in familiar
        if each.change().excludes_zero and each.change().value * effect.value > 0
    ]
    if not alike:
        return "; no familiar card clearly moves it the same way"
    known = [each for each in alike if _looseness(effect, each) <= _LOOSEST]
    if not known:
        return "; these games are too few to give its worth in a familiar card"
    best = min(known, key=lambda each: _awkwardness(effect, each))
    ratio, loose = effect.value / best.change().value, _looseness(effect, best)
    low, high = (f"{float(f'{ratio * (1 + way * loose):.2g}'):g}" for way in (-1, 1))
    between = f" ({low} to {high})" if low != high else ""
    return f": it is worth about {_amount(ratio, loose, best.step.name)}{between}"


def _looseness(effect: Estimate, yardstick: Variant) -> float:
    """The margin of error of their ratio, as a part of it."""
    own = yardstick.change()
    return math.hypot(effect.half_width / effect.value, own.half_width / own.value)


def _awkwardness(effect: Estimate, yardstick: Variant) -> float:
    """Least for a well-measured card of which a small whole number make up the effect."""
    ratio = effect.value / yardstick.change().value
    whole = max(round(ratio), 1)
    return abs(ratio / whole - 1) + _looseness(effect, yardstick) + whole / 20


def _amount(ratio: float, loose: float, name: str) -> str:
    whole = round(ratio)
    if abs(ratio - whole) > ratio * min(loose, _NEAR_ENOUGH):
        return f"{ratio:.2g} of one {name} card" if ratio < 1 else f"{ratio:.1f} {name} cards"
    count = _WORDS[whole - 1] if whole <= len(_WORDS) else whole
    return f"{count} {name} {'cards' if whole > 1 else 'card'}"
