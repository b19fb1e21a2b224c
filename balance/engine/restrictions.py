"""Reads the handicaps that name a decision: `at_random=move`, `never_chooses=reward.heal`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from balance.core.decision import Decision
from balance.core.game import Game
from balance.core.ids import slug
from balance.core.labels import labels_of
from balance.core.settings import Settings
from balance.core.strategy import (
    ALWAYS_CHOOSES,
    AT_RANDOM,
    FIRST_CHOOSES,
    NEVER_CHOOSES,
    RESTRICTIONS,
    Player,
)
from balance.engine.bases import handicaps_of
from balance.errors import InputError, suggestion

AND = "/"
"""Between the things that one handicap names: `starts_with=pilot/tavern`."""
FIRST_CHANCES = 3
"""How often a build takes its option, unless a number follows it: `reward.attack*5`."""
_EVERY_CHANCE = 1 << 62


@dataclass(frozen=True)
class Urge:
    decision: str
    kind: int
    times: int


@dataclass(frozen=True)
class Restrictions:
    """Of one player."""

    at_random: frozenset[str]
    banned: Mapping[str, Sequence[int]]
    """The kinds of choice, by decision."""
    urge: Urge | None

    @property
    def decisions(self) -> set[str]:
        """Those in which it must be steered."""
        return {*self.banned, self.urge.decision} if self.urge else {*self.banned}


def restricted(player: Player, handicap: str, decision: str, label: str = "") -> Player:
    """With one more. `label` is an id."""
    typed = f"{decision}.{label}" if label else decision
    if handicap in (AT_RANDOM, NEVER_CHOOSES) and handicap in player.values:
        typed = f"{player.values[handicap]}{AND}{typed}"
    return replace(player, values={**player.values, handicap: typed})


def restrictions_in(game: Game, player: Player) -> dict[str, str]:
    """As they were typed."""
    typed = handicaps_of(game, player)
    return {name: typed[name] for name in RESTRICTIONS if name in typed}


def restrictions_of(game: Game, settings: Settings, player: Player) -> Restrictions:
    typed = restrictions_in(game, player)
    decisions = {each.name: each for each in game.decisions if each.side == player.strategy.side}

    def parts(handicap: str) -> list[str]:
        return [each.strip() for each in typed[handicap].split(AND)] if handicap in typed else []

    try:
        at_random = frozenset(_decision(name, decisions).name for name in parts(AT_RANDOM))
        banned: dict[str, list[int]] = {}
        for text in parts(NEVER_CHOOSES):
            decision, kind = _option(game, settings, text, decisions)
            banned.setdefault(decision, []).append(kind)
        urged = [(text, _EVERY_CHANCE) for text in parts(ALWAYS_CHOOSES)]
        urged += map(_with_times, parts(FIRST_CHOOSES))
        urges = [Urge(*_option(game, settings, text, decisions), times) for text, times in urged]
        if len(urges) > 1:
            raise ValueError(f"{FIRST_CHOOSES} and {ALWAYS_CHOOSES} name one option between them")
    except ValueError as error:
        raise InputError(f"strategy '{player.label}': {error}") from None
    return Restrictions(at_random, banned, next(iter(urges), None))


def _with_times(text: str) -> tuple[str, int]:
    if parts := re.fullmatch(r"(.*?)\s*\*\s*(\d{1,9})", text):
        return parts[1], int(parts[2])
    return text, FIRST_CHANCES


def _decision(name: str, decisions: Mapping[str, Decision]) -> Decision:
    if name not in decisions:
        raise ValueError(f"it has no decision '{name}'. {suggestion(name, decisions)}")
    return decisions[name]


def _option(
    game: Game, settings: Settings, text: str, decisions: Mapping[str, Decision]
) -> tuple[str, int]:
    """The decision's name and the choice's kind."""
    name, dot, typed = text.partition(".")
    if not dot:
        raise ValueError(f"write the decision and then its option, as in reward.heal, not '{text}'")
    labels = labels_of(game, settings, _decision(name, decisions))
    if not labels:
        raise ValueError(f"the choices of '{name}' have no labels. Give its Decision `labels`.")
    kinds = {slug(each.title): each.kind for each in labels} | {e.id: e.kind for e in labels}
    if typed not in kinds and slug(typed) not in kinds:
        hint = suggestion(typed, [each.id for each in labels])
        raise ValueError(f"'{name}' has no option '{typed}'. {hint}")
    return name, kinds[typed if typed in kinds else slug(typed)]
