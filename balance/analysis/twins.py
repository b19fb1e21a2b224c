"""Cards of `impact` that are the same but for their names, and so share a row."""

import dataclasses
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.analysis import naming
from balance.analysis.comparison import Compared, Variant
from balance.analysis.plans import Step

_MOST_NAMED = 4


def twins_among(group: Sequence[Variant]) -> list[list[Step]]:
    """Each set of two or more cards, in the order in which they were tried.

    A game's code may tell apart cards with the same figures, so their results must agree too.
    """
    settings = group[0].baseline.scenario.settings()
    tried: dict[str, list[Variant]] = {}
    for each in group:
        if not each.is_baseline:
            tried.setdefault(each.step.key, []).append(each)
    sets: list[tuple[str, list[Variant]]] = []
    for key, own in tried.items():
        if figures := _figures(settings, key):
            match = next((s for f, s in sets if f == figures and _agree(own, s)), None)
            if match is None:
                sets.append((figures, list(own)))
            else:
                match += own
    cards = [list({each.step.key: each.step for each in members}.values()) for _, members in sets]
    return [each for each in cards if len(each) > 1]


def _figures(settings: Mapping[str, Any], key: str) -> str:
    """Empty if it has none, or if another setting singles it out, as a zone of its own does."""
    table, _, card = key.partition(".")
    cards = settings.get("cards")
    if table != "deck" or not isinstance(cards, dict) or not isinstance(cards.get(card), dict):
        return ""
    if card in _words({k: v for k, v in settings.items() if k not in ("deck", "cards")}):
        return ""
    figures = {k: v for k, v in cards[card].items() if k not in ("name", "aliases")}
    return json.dumps(figures, sort_keys=True) if figures else ""


def _words(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for each in value:
            yield from _words(each)
    else:
        yield value


def _agree(these: Sequence[Variant], those: Sequence[Variant]) -> bool:
    return not any(
        one.differs_from(other) or one.unwinnable != other.unwinnable
        for one in these
        for other in those
        if one.step.step == other.step.step
    )


def merged(comparison: Compared) -> Compared:
    """With one variant for each step of a set of twins: the first's, under all their names."""
    if comparison.kind != "impact":
        return comparison
    variants = [each for group in comparison.groups.values() for each in _merged(group)]
    return dataclasses.replace(comparison, variants=variants)


def _merged(group: Sequence[Variant]) -> Iterator[Variant]:
    sets = {card.key: cards for cards in twins_among(group) for card in cards}
    shown = set()
    for each in group:
        if each.is_baseline or each.step.key not in sets:
            yield each
            continue
        cards = sets[each.step.key]
        role = dataclasses.replace(each.step, key=cards[0].key, name=_either(cards))
        if role not in shown:
            shown.add(role)
            yield dataclasses.replace(each, role=role, name=naming.step_in_words(role.name, role))


def _either(cards: Sequence[Step]) -> str:
    names = [each.name for each in cards]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} more like them"]
    return f"{', '.join(names[:-1])} or {names[-1]}"
