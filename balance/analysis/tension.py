"""When games are decided, from a forecast of each one's turns."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from balance.analysis import forecasts
from balance.analysis.estimates import Estimate
from balance.analysis.plans import TensionDetails
from balance.analysis.played import Played
from balance.analysis.summary import Summary
from balance.learning.forecast import courses
from balance.learning.forecast.courses import Courses

_CERTAIN = 0.995


@dataclass(frozen=True, eq=False)
class Tension:
    played: Played

    @property
    def details(self) -> TensionDetails:
        assert isinstance(self.played.plan.details, TensionDetails)
        return self.played.plan.details

    @property
    def summary(self) -> Summary:
        return self.played.summaries[0]

    @property
    def sums(self) -> forecasts.Sums:
        assert self.summary.forecast
        return self.summary.forecast

    @functools.cached_property
    def figures(self) -> dict[str, Estimate]:
        """Under their names in the JSON. All but the deal's are unknown if the forecast is poor."""
        summary, found = self.summary, {}
        for each in courses.COMEBACK, courses.LEAD_CHANGES, courses.FOREGONE:
            found[each.name] = summary.estimate(forecasts.name_in(summary.schema, each))
        decided = forecasts.name_in(summary.schema, courses.DECIDED)
        found[forecasts.DECIDED_AT] = summary.estimate(f"{decided}.median")
        return found | {forecasts.DEAL_SHARE: self.sums.deal_share()}

    @property
    def decided(self) -> tuple[np.ndarray, np.ndarray]:
        """The shares of a game gone when it was, and their counts."""
        return self.summary.histogram(forecasts.name_in(self.summary.schema, courses.DECIDED))

    @property
    def is_in_doubt(self) -> bool:
        """Whether any two games ended differently."""
        return sum(len(self.sums.fan(side, 0.5)) > 0 for side in (0, 1)) == 2


def examples_among(found: Courses) -> dict[str, int]:
    """Of the games that somebody won or lost, a close one and a runaway, by their indices.

    One was nearest to even through its second half. The other was surest of its end throughout,
    among those that were not short.
    """
    games = np.flatnonzero(found.is_whole & (found.outcomes >= 0))
    if not len(games):
        return {}
    count, lengths = len(found.outcomes), found.lengths.clip(1)
    is_late = (
        2 * (np.arange(len(found.games)) - found.starts[found.games]) >= lengths[found.games] - 1
    )
    second, first = np.sort(found.chances, axis=1)[:, -2:].T
    lead = np.bincount(found.games, is_late * (first - second), count) / np.ceil(lengths / 2)
    sureness = np.bincount(found.games, found.own, count) / lengths
    games = games[lengths[games] >= np.quantile(lengths[games], 0.25)]
    return {
        "close": int(games[lead[games].argmin()]),
        "runaway": int(games[sureness[games].argmax()]),
    }


@dataclass(frozen=True)
class Course:
    """One game's."""

    names: Sequence[str]
    """Of those who might win."""
    chances: Sequence[Sequence[float]]
    """For each of them, at the start of each turn, and then as it ended unless it was cut off."""
    turning_point: int | None
    """The turn, from 1, that did most for the outcome. None if none came, or it was certain."""
    swing: tuple[float, float]
    """That outcome's chance before that turn, and after."""

    @staticmethod
    def of(found: Courses, names: Sequence[str]) -> Course:
        if not found.is_whole[0]:
            return Course(names, found.wins.T.tolist(), None, (0.0, 0.0))
        own = np.append(found.own, 1.0)
        at = int(np.diff(own).argmax())
        chances = np.vstack([found.wins, found.has_won]).T.tolist()
        if own.min() > _CERTAIN:
            return Course(names, chances, None, (1.0, 1.0))
        return Course(names, chances, at + 1, (float(own[at]), float(own[at + 1])))
