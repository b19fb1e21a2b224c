"""What can be known of a choice: which it is, the author's features, and the rows that it indexes.

If a decision picks a cell, a card or a place in a hand, then what each row holds for that one says
more than its number does. Such a trait is named as its sources are, with a `*` for the index.
"""

from __future__ import annotations

import weakref

from balance.core.decision import Decision
from balance.engine.scenario import Scenario
from balance.learning.choices import ADVISED, CHOICE
from balance.learning.sources import Source, card_ids, sources_of

_ANY = "*"
_FEWEST_TO_INDEX = 3
_MOST_ROWS = 24
_known: weakref.WeakKeyDictionary[Scenario, dict[Decision, dict[str, Source]]] = (
    weakref.WeakKeyDictionary()
)


def is_row(trait: str) -> bool:
    return _ANY in trait


def element_of(row: str, key: str) -> str:
    return row.replace(_ANY, key)


def choices_of(scenario: Scenario, decision: Decision) -> dict[int, str]:
    """Each that can come up, with its key in a row. A seat is counted from one's own."""
    among, numbers = decision._offer.among, decision.choices
    if among == "card":
        keys = list(card_ids(scenario))
    elif among == "seat":
        keys = [f"@{step}" for step in range(scenario.settings.seat_count())]
    else:
        return {each: str(each) for each in numbers}
    return dict.fromkeys(range(numbers.start, 0), "") | dict(enumerate(keys))


def traits_of(scenario: Scenario, decision: Decision) -> dict[str, Source]:
    """In the order of `Offered.values`."""
    known = _known.setdefault(scenario, {})
    if decision not in known:
        offer = decision._offer
        labels = card_ids(scenario) if offer.among == "card" else offer.names
        own = [f"features.{each.__name__}" for each in decision.features]
        found = [
            Source(CHOICE, CHOICE, labels=labels),
            Source(ADVISED, ADVISED, meaning="label"),
            *(Source(name, name) for name in own),
            *_rows(scenario, decision)[:_MOST_ROWS],
        ]
        known[decision] = {each.name: each for each in found}
    return known[decision]


def _rows(scenario: Scenario, decision: Decision) -> list[Source]:
    """Those with an element for every choice, but perhaps the last, which may be to pass."""
    keys = [key for choice, key in choices_of(scenario, decision).items() if choice >= 0]
    is_of_numbers = decision._offer.among in ("numbers", "options")
    if not keys or (is_of_numbers and len(keys) < _FEWEST_TO_INDEX):
        return []
    sources, found = sources_of(scenario, 0), []
    needed = keys[:-1] if is_of_numbers else keys
    for name, source in sources.items():
        parts = name.split(".")
        for at in (at for at, part in enumerate(parts) if at > 1 and part == keys[0]):
            row = ".".join([*parts[:at], _ANY, *parts[at + 1 :]])
            if not _is_by_seat_number(source, at) and all(
                element_of(row, key) in sources for key in needed
            ):
                found.append(source._replace(name=row))
    return sorted(found, key=lambda each: (not each.is_private, "@" in each.name.replace("@0", "")))


def _is_by_seat_number(source: Source, indexed: int) -> bool:
    """Whether another part of its name may be a seat, so that its twin by `@` says it better."""
    if source.row is None or source.place is None:
        return False
    return source.row[0].count(".") + 1 != indexed
