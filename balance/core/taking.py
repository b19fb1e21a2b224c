"""Which of a game's decisions take a card, if its author has not said, and how each names one."""

from __future__ import annotations

import dis
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.core import authored
from balance.core.costs import cost_field
from balance.core.decision import Decision
from balance.core.ids import slug
from balance.core.offers import PASS
from balance.core.settings import DeckSettings, Settings
from balance.core.strategy import PLAYERS
from balance.native.fingerprint import plain_function

HOW_TO_DECLARE = "Give takes_card=True to the Decision by which a seat gets a card"
_TAKING = set("buy purchase take pick draft gain acquire recruit hire claim keep build".split())
_LOSING = set("discard trash lose sell give scrap destroy remove return banish".split())
PASSING = {"pass", "none", "nothing", "skip", "stop", "done"}
_CARD_WORDS = {"card", "kind"}
_PLACE_WORDS = {"slot", "place", "position", "pos", "spot", "seat", "player", "amount"}


@dataclass(frozen=True)
class Taking:
    """A decision by which a seat gets a card."""

    decision: Decision
    choices: Mapping[str, int]
    """The answer that takes each card, by its id. A card that it cannot name is left out."""
    passing: int | None
    """The answer that takes none."""


def takings_of(decisions: Sequence[Decision], settings: Settings) -> list[Taking]:
    """Those declared; or else the ones among cards whose name, rule or description says so."""
    if not isinstance(settings, DeckSettings):
        return []
    own = [each for each in decisions if each.side == PLAYERS]
    if declared := [each for each in own if each.takes_card]:
        return [_taking(each, settings) for each in declared]
    open_ones = [
        each
        for each in own
        if each.takes_card is None
        and _is_among_cards(each, settings)
        and _words(each.name).isdisjoint(_LOSING)
    ]
    cost = cost_field(settings)
    named = [each for each in open_ones if _says_take(each.name)]
    priced = [each for each in open_ones if cost in names_read_by(each)]
    described = [each for each in open_ones if _says_take(each.description)]
    return [_taking(each, settings) for each in named or priced or described]


def names_read_by(decision: Decision) -> set[str]:
    """The fields that its `legal` might read."""
    return authored.names_in(authored.functions_from([decision.legal]))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower()))


def _says_take(text: str) -> bool:
    words = _words(text)
    return not words.isdisjoint(_TAKING) and words.isdisjoint(_LOSING)


def _taking(decision: Decision, settings: DeckSettings) -> Taking:
    numbers, options = decision.choices, [slug(name) for name in decision._offer.names]
    if options:
        choices = {card: options.index(card) for card in settings.cards if card in options}
        passing = next((at for at, name in enumerate(options) if name in PASSING), None)
        return Taking(decision, choices, passing)
    choices = {card: at for at, card in enumerate(settings.cards) if at in numbers}
    if PASS in numbers:
        return Taking(decision, choices, PASS)
    has_one_spare = decision._offer.among == "numbers" and numbers.stop == len(choices) + 1
    return Taking(decision, choices, numbers[-1] if has_one_spare else None)


def _is_among_cards(decision: Decision, settings: DeckSettings) -> bool:
    among = decision._offer.among
    if among == "options":
        others = {slug(name) for name in decision._offer.names} - PASSING
        return len(others) > 1 and others <= settings.cards.keys()
    if among == "numbers":
        return _numbers_are_cards(decision, len(settings.cards))
    return among == "card"


def _numbers_are_cards(decision: Decision, cards: int) -> bool:
    """They might as well be places in a market, so it takes more than a range that fits."""
    numbers, legal = decision.choices, plain_function(decision.legal)
    if numbers.start not in (PASS, 0) or legal is None or legal.__code__.co_argcount < 2:
        return False
    choice = legal.__code__.co_varnames[1]
    if indices := _indices_of_cards(legal):
        return choice in indices
    if numbers.stop < cards or not _words(choice).isdisjoint(_PLACE_WORDS):
        return False
    if not _words(choice).isdisjoint(_CARD_WORDS):
        return True
    return numbers.stop == cards and "cards" not in names_read_by(decision)


def _indices_of_cards(function: Any) -> list[str]:
    """For each `cards[...]` in it, the variable in the brackets; empty text for anything else."""
    steps, found = list(dis.get_instructions(function)), []
    for before, first, second in zip(steps, steps[1:], steps[2:], strict=False):
        if before.opname == "LOAD_ATTR" and before.argval == "cards":
            if first.opname.startswith("LOAD_FAST"):
                is_whole = second.opname == "BINARY_SUBSCR" or second.argrepr == "[]"
                found.append(first.argval if is_whole else "")
    return found
