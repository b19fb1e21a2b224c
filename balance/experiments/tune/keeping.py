"""Reads `--keep`: the sizes at which the deck, or each of several decks, is to be held."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance import inputs
from balance.core.settings import DeckSettings, decks_of
from balance.engine.scenario import Scenario
from balance.errors import InputError, plural, suggestion
from balance.experiments.experiment import named_values
from balance.experiments.impact import DECK
from balance.experiments.tune.targets import band_text
from balance.inputs.names import join_key, listed, same_name, split_key

DECK_SIZE = "deck_size"

Varied = Mapping[str, Sequence[Any]]
"""The values that each key may take."""


@dataclass(frozen=True)
class Size:
    deck: str | None
    """None for all the cards together."""
    low: float
    high: float
    keys: frozenset[str]
    """Those of its cards' counts that are varied."""
    fixed: int
    """How many other cards it has."""

    def allows(self, varied_cards: int) -> bool:
        return self.low <= self.fixed + varied_cards <= self.high

    @property
    def name(self) -> str:
        return DECK_SIZE if self.deck is None else f"{DECK_SIZE}.{self.deck}"

    @property
    def band(self) -> str:
        if self.low == self.high:
            return f"{self.low:g}"
        return f"{self.low:g}.." + (f"{self.high:g}" if math.isfinite(self.high) else "")


def read_sizes(scenario: Scenario, keep: Any, varied: Varied, across: Varied) -> list[Size]:
    """A deck named alone overrules `deck_size.*`."""
    named, settings = named_values(keep), scenario.settings
    if named and any(key.startswith(DECK) for key in across):
        raise InputError("--keep cannot hold the deck's size while --across changes its cards")
    sizes: dict[str | None, Size] = {}
    for name, band in sorted(named, key=lambda pair: "*" not in pair[0]):
        decks = _decks_named(scenario, name)
        if not isinstance(settings, DeckSettings):
            raise InputError(f"{scenario.game.name} has no deck: leave out --keep")
        for deck in decks:
            sizes[deck] = _size(settings, deck, band, varied)
    if sizes.keys() - {None}:
        for key in (*varied, *across):
            if split_key(key)[::2] == ("cards", "deck"):
                raise InputError(f"--keep cannot hold a deck's size while {key} changes")
    _check_can_be_met(sizes, varied)
    return list(sizes.values())


def _decks_named(scenario: Scenario, name: str) -> list[str | None]:
    if name == DECK_SIZE:
        return [None]
    decks, (head, _, deck) = decks_of(scenario.settings), name.partition(".")
    if head == DECK_SIZE and not decks:
        raise InputError(
            f"--keep cannot hold '{name}': the cards of {scenario.game.name} have no field 'deck' "
            f"to part them into several. For all of them, give --keep {DECK_SIZE}."
        )
    if head == DECK_SIZE and deck == "*":
        return list(decks)
    if head == DECK_SIZE and (found := same_name(deck, decks)) is not None:
        return [found]
    if head == DECK_SIZE:
        raise InputError(f"--keep {name}: there is no deck '{deck}'. {suggestion(deck, decks)}")
    names = [DECK_SIZE, *(f"{DECK_SIZE}.{each}" for each in decks)]
    raise InputError(f"--keep cannot hold '{name}'. {suggestion(name, names)}")


def _size(settings: DeckSettings, deck: str | None, band: Any, varied: Varied) -> Size:
    cards = list(settings.cards) if deck is None else decks_of(settings)[deck]
    counts = {join_key(("deck", card)): settings.deck.get(card, 0) for card in cards}
    text = band_text((band[0], band[-1]) if isinstance(band, range) else band)
    low, high = inputs.parse_range(text or sum(counts.values()))
    fixed = sum(count for key, count in counts.items() if key not in varied)
    keys = frozenset(counts.keys() & varied.keys())
    return Size(deck, low or 0, math.inf if high is None else high, keys, fixed)


def _check_can_be_met(sizes: Mapping[str | None, Size], varied: Varied) -> None:
    """Each deck by itself, and then all the cards with each deck as it is held."""
    parts: list[Sequence[int]] = []
    held: set[str] = set()
    for size in (each for each in sizes.values() if each.deck is not None):
        parts.append(_totals(size, [varied[key] for key in size.keys], "the ranges in --vary"))
        held |= size.keys
    if whole := sizes.get(None):
        cause = "the ranges in --vary and the other sizes" if held else "the ranges in --vary"
        _totals(whole, [*parts, *(varied[key] for key in whole.keys - held)], cause)


def _totals(size: Size, parts: Sequence[Sequence[int]], cause: str) -> list[int]:
    """The allowed sums of one value from each part, of which there must be some."""
    totals = {0}
    for values in parts:
        totals = {total + value for total in totals for value in values}
    if allowed := list(filter(size.allows, totals)):
        return allowed
    raise InputError(
        f"--keep {size.name}={size.band} cannot be met: {cause} make decks of "
        f"{size.fixed + min(totals)} to {size.fixed + max(totals)} cards"
    )


def notes_on(sizes: Sequence[Size], scenario: Scenario) -> list[str]:
    """What is held and what is not, where there are several decks."""
    decks = decks_of(scenario.settings)
    held = {size.deck: size for size in sizes if size.deck is not None}
    notes = []
    if held:
        each = (f"'{deck}' at {_cards(size)}" for deck, size in held.items())
        notes.append(f"The size of these decks is held: {listed(each)}.")
    for whole in (size for size in sizes if size.deck is None):
        free = [
            f"'{deck}'"
            for deck, cards in decks.items()
            if deck not in held and any(join_key(("deck", card)) in whole.keys for card in cards)
        ]
        if len(free) > 1:
            notes.append(
                f"--keep {DECK_SIZE} holds only the total, so cards may move between the decks "
                f'{listed(free)}. To hold each, give --keep "{DECK_SIZE}.*".'
            )
    return notes


def _cards(size: Size) -> str:
    if size.low == size.high:
        return plural(int(size.low), "card")
    most = f"to {size.high:g} cards" if math.isfinite(size.high) else "cards or more"
    return f"{size.low:g} {most}"
