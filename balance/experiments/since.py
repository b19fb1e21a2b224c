"""Holds a result against the one that the same command gave before a file was saved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance import inputs
from balance.analysis.moves import Move, Moved, moves_between, places_in
from balance.analysis.played import Played
from balance.report.contents import moved as contents


@dataclass(frozen=True)
class Gist:
    """As much of a result as a later one is held against."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    """The baseline's, nested as in a rules file."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """Those parts of the answer that are no estimates, by their titles."""
    played: Played | None = None

    @staticmethod
    def of(played: Played, facts: Mapping[str, str] | None = None) -> Gist:
        return Gist(played.totals.descriptions[0].settings(), facts or {}, played)


def what_moved(before: Gist, now: Gist, files: Sequence[str]) -> Moved:
    settings = _changes(before.settings, now.settings)
    facts = {name: (before.facts[name], text) for name, text in now.facts.items()}
    if before.played is None or now.played is None:
        return Moved(files, settings, facts)
    moves = moves_between(before.played, now.played)
    if now.played.plan.kind == "compare":  # whose variants may have files of their own
        settings += _variants_changes(moves, settings)
    old, new = places_in(before.played), places_in(now.played)
    added, gone = (
        [each for each in new if each not in old],
        [each for each in old if each not in new],
    )
    return Moved(files, settings, facts, moves, added, gone)


def _changes(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    """A card that has only a new name is told as that. A shuffle goes by names, so it has moved."""
    old, new = _cards(before), _cards(now)
    gone, added = [key for key in old if key not in new], [key for key in new if key not in old]
    renames = []
    for was in gone:
        if (key := next((each for each in added if new[each] == old[was]), None)) is not None:
            added.remove(key)
            names = before["cards"][was]["name"], now["cards"][key]["name"]
            renames.append("{} renamed {} (which deals it anew: luck, and no rule)".format(*names))
            before = dict(before)
            for table in "cards", "deck":
                kept = {each: value for each, value in before[table].items() if each != was}
                before[table] = kept | {key: now[table][key]}
    return renames + inputs.changes_in_words(before, now)


def _cards(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Each card of the deck by its id: its count, and all about it but its names."""
    deck, cards = settings.get("deck"), settings.get("cards")
    if not (isinstance(deck, dict) and isinstance(cards, dict)):
        return {}
    return {
        key: (deck[key], card | {"name": "", "aliases": []})
        for key, card in cards.items()
        if key in deck and isinstance(card, dict) and "name" in card
    }


def _variants_changes(moves: Sequence[Move], told: Sequence[str]) -> list[str]:
    return [
        f"{words} in {move.label}"
        for move in moves
        for words in inputs.changes_in_words(
            move.before.scenario.settings(), move.now.scenario.settings()
        )
        if words not in told
    ]


def as_data(moved: Moved) -> dict[str, Any]:
    """For the JSON."""
    return {
        "files": moved.files,
        "settings": moved.settings,
        "findings": contents.findings(moved),
        "scenarios": [_move_data(each) for each in moved.moves],
    }


def _move_data(move: Move) -> dict[str, Any]:
    won = move.figure("win_rate")
    figures = {each.statistic.name: each for each in (won, *move.figures())}
    verdict = "nothing moved" if move.is_same else move.pair and str(move.pair.verdict)
    goal = {}
    if not move.criterion.is_usual and move.now.has(move.criterion.name):
        change = move.figure(move.criterion.name).change
        goal = {"goal_difference": change.value, "goal_difference_ci": change[1:3]}
    return {
        "label": move.label,
        "games_paired": move.pair.summary.games if move.pair else 0,
        "verdict": verdict,
        "difference": won.change.value,
        "difference_ci": won.change[1:3],
        **({"goal": move.criterion.name, **goal} if goal else {}),
        "before": {name: each.before.value for name, each in figures.items()},
        "now": {name: each.now.value for name, each in figures.items()},
        "differences": {name: each.change.value for name, each in figures.items()},
        "differences_ci": {name: each.change[1:3] for name, each in figures.items()},
    }
