"""What a card is worth, said in terms of a familiar one."""

from collections.abc import Collection, Sequence

from balance.analysis import wording
from balance.analysis.comparison import Variant

_WORDS = "one two three four five six seven eight nine ten".split()
_COMFORTABLE_RATIO = 1.5
"""A yardstick must be at least this many times its own margin of error."""


def worth(variants: Sequence[Variant], key: str, familiar: Collection[str]) -> str:
    """One sentence about `key`, from one group's variants that each add a copy of some card."""
    added = [each for each in variants if not each.is_baseline and not each.unwinnable]
    added = [each for each in added if each.step.step == 1]
    card = next((each for each in added if each.step.key == key), None)
    if card is None:
        return ""
    name, effect = card.step.name, card.difference()
    what = f"One more {name}"
    if card.step.instead_of:
        what += f" in place of one {card.step.instead_of}"
    what += f", with {card.group}," if card.group else ""
    figures = f"{wording.change(effect, True)} ({wording.change_interval(effect, True)})"
    if not effect.excludes_zero:
        return f"{what} makes no difference that these games can show: {figures}."
    yardsticks = [
        each
        for each in added
        if each is not card
        and each.step.key in familiar
        and each.difference().value * effect.value > 0
        and abs(each.difference().value) > _COMFORTABLE_RATIO * each.difference().half_width
    ]
    moves = f"{what} moves the win rate by {figures}"
    if not yardsticks:
        return f"{moves}; no familiar card clearly moves it the same way."
    best = min(yardsticks, key=lambda each: _awkwardness(effect.value, each))
    return f"{moves}: it is worth about {_amount(effect.value / best.difference().value, best)}."


def _awkwardness(effect: float, yardstick: Variant) -> float:
    """Least for a well-measured card of which a small whole number make up the effect."""
    own = yardstick.difference()
    ratio = effect / own.value
    whole = max(round(ratio), 1)
    return abs(ratio / whole - 1) + own.half_width / abs(own.value) + whole / 20


def _amount(ratio: float, yardstick: Variant) -> str:
    name, whole = yardstick.step.name, round(ratio)
    if ratio < 0.8:
        return f"{ratio:.1g} of one {name} card"
    if abs(ratio - whole) > 0.2 * whole:
        return f"{ratio:.1f} {name} cards"
    count = _WORDS[whole - 1] if whole <= len(_WORDS) else whole
    return f"{count} {name} {'cards' if whole > 1 else 'card'}"
