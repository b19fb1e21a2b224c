"""How often a decision came up, what it offered and what was taken."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from balance.analysis.choices.record import Asked
from balance.core.labels import Label
from balance.core.strategy import PLAYERS
from balance.engine import counting

_SELDOM = 0.01
_MOST_ASKED_OF_A_BUILD, _ASKED_OF_A_ROLE = 30, 3
"""Of one seat in a game: beyond the first, its first few answers are no way of playing."""


class Option(NamedTuple):
    label: Label
    offered: float
    taken: float
    """Both in a game."""
    presence: float
    """The share of the times with a real choice in which it was one."""
    is_ever_chosen: bool
    """Whether it was taken when it need not have been."""

    @property
    def is_often_taken(self) -> bool:
        return self.is_ever_chosen and self.taken > _SELDOM * self.offered


@dataclass(frozen=True)
class Counts:
    decision: Asked
    per_game: float
    options: float
    forced: float
    """The share of times with one legal choice. This and `options` are NaN if not known."""
    by_label: Mapping[str, Option]

    @staticmethod
    def of(decision: Asked, cells: Mapping[str, np.ndarray], games: int) -> Counts:
        name = counting.sums_name("totals", decision.name)
        asked, listed, options, forced = cells[name].tolist() if name in cells else (0, 0, 0, 0)
        labels = cells.get(counting.sums_name("labels", decision.name))
        if labels is None:
            labels = np.zeros((len(decision.labels), len(counting.BY_LABEL)), int)
        scale, open_ = asked / max(listed, 1), max(listed - int(labels[:, counting.ALONE].sum()), 1)
        by_label = {}
        for label, (taken, offered, alone) in zip(decision.labels, labels.tolist(), strict=True):
            by_label[label.id] = Option(
                label,
                offered=max(offered * scale, taken) / games,
                taken=taken / games,
                presence=(offered - alone) / open_,
                is_ever_chosen=taken > 0 and not 0 < offered == alone,
            )
        if not options:  # it was never listed, or has too many choices
            return Counts(decision, asked / games, math.nan, math.nan, by_label)
        return Counts(decision, asked / games, options / listed, forced / listed, by_label)

    @property
    def name(self) -> str:
        return self.decision.name

    @property
    def is_players(self) -> bool:
        return self.decision.side == PLAYERS

    @property
    def has_choice(self) -> bool:
        return self.per_game > 0 and self.forced != 1

    @property
    def untaken(self) -> list[Option]:
        """On offer, and never taken."""
        return [each for each in self.by_label.values() if each.offered and not each.taken]

    @property
    def builds(self) -> list[Option]:
        """The options that a way of playing might begin with."""
        return [e for e in self.by_label.values() if e.presence and not e.label.is_pass]

    def suits_builds(self, seats: int) -> bool:
        """Whether it is a choice among things to get, and no matter of routine."""
        own, builds = self.per_game / seats, self.builds
        taken = sum(each.taken for each in builds)
        if not self.is_players or len(builds) < 2 or taken < self.per_game / 4:
            return False
        if sum(each.presence for each in builds) < 1.5:  # it is mostly one thing or nothing
            return False
        return own <= (_MOST_ASKED_OF_A_BUILD if len(builds) > 2 else _ASKED_OF_A_ROLE)


def for_builds(counts: list[Counts], seats: int) -> Counts | None:
    """Of those that suit, the one with the most to choose among."""
    suited = [each for each in counts if each.suits_builds(seats)]
    return max(suited, key=lambda each: (len(each.builds), -each.per_game), default=None)
