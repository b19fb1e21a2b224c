"""Companions that play changes alone and in pairs, so that each pair can be held against its sum.

The tallies keep no products between one scenario's statistics. So each two versions are also laid
side by side, added and subtracted, and the products follow from the squares of those.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from balance.core.measures import ABSENT, Chance, Number
from balance.core.settings import Settings
from balance.core.strategy import PLAYERS, Player
from balance.engine import winners
from balance.engine.added import Added
from balance.engine.rotation import Rotation
from balance.engine.scenario import Companions, Scenario
from balance.engine.schema import OUTCOME_ROW, OUTCOMES, ROUNDS, TURNS, WINNER, Statistic

Version = tuple[int, ...]
"""The numbers of the changes that it has: none, one or two. `~n` is change n, withheld."""

_FIGURE = Number("in pairs", "The figure by which pairs are judged", optional=True)
_TIMEOUTS = Chance("timeouts in pairs", "Timeouts")
"""No author's measure can have these names."""
_TIMED_OUT = OUTCOMES.index("timeout")


def versions_of(pair: Version, withholds: bool) -> list[Version]:
    """With neither, each alone, and both. If what is off is withheld, no other pair shares them."""
    first, second = pair
    if withholds:
        return [(~first, ~second), (first, ~second), (~first, second), pair]
    return [(), (first,), (second,), pair]


def named_in(version: Version) -> Version:
    """Its changes, whether it has them or they are withheld."""
    return tuple(max(at, ~at) for at in version)


def figure_name(version: Version) -> str:
    return f"{_FIGURE.name}.{_id(version)}"


def timeouts_name(version: Version) -> str:
    return f"{_TIMEOUTS.name}.{_id(version)}"


def joint_names(one: Version, other: Version) -> tuple[str, str]:
    """Of the statistics that pool the two: as they are, and with the other's sign turned."""
    return f"{figure_name(one)}.plus.{_id(other)}", f"{figure_name(one)}.less.{_id(other)}"


def _id(version: Version) -> str:
    return "_".join(map(str, version)) or "neither"


def version_of(
    baseline: Scenario, change: Settings | Player | None, rotation: Rotation | None
) -> Scenario:
    """With other settings, or with another first player."""
    scenario = baseline.alone
    if isinstance(change, Settings):
        scenario = replace(scenario, settings=change)
    elif change:
        others = [scenario.player(PLAYERS, at) for at in range(1, scenario.settings.seat_count())]
        scenario = replace(scenario, players=(change, *others))
    return replace(scenario, companions=rotation) if rotation else scenario


@dataclass(frozen=True, eq=False)
class Pairings(Companions):
    measure: str
    """The statistic that is taken from each version."""
    changes: Mapping[Version, Settings | Player]
    """For the versions of each pair, but for the baseline."""
    rotation: Rotation | None = None

    @property
    def players(self) -> tuple[Player, ...]:
        return tuple(each for each in self.changes.values() if isinstance(each, Player))

    @property
    def settings(self) -> tuple[Settings, ...]:
        return tuple(each for each in self.changes.values() if isinstance(each, Settings))

    @functools.cached_property
    def _joints(self) -> list[tuple[Version, Version]]:
        withholds = any(min(each) < 0 for each in self.changes)
        pairs = [each for each in self.changes if len(each) == 2 and min(each) >= 0]
        squares = [versions_of(each, withholds) for each in pairs]
        return list(dict.fromkeys(two for s in squares for two in itertools.combinations(s, 2)))

    @functools.cached_property
    def _by_baseline(self) -> dict[Scenario, dict[Version, Scenario]]:
        return {}

    def _versions(self, main: Scenario) -> dict[Version, Scenario]:
        if main not in self._by_baseline:
            self._by_baseline[main] = {
                version: version_of(main, self.changes.get(version), self.rotation)
                for version in ((), *self.changes)
            }
        return self._by_baseline[main]

    def _statistic(self, version: Scenario) -> Statistic | None:
        """A change may do away with it, as with a level."""
        place = version.schema.positions.get(self.measure)
        return None if place is None else version.schema.statistics[place]

    def scenarios(self, main: Scenario) -> list[Scenario]:
        return [each for own in self._versions(main).values() for each in own.company or [own]]

    def lay_out(self, added: Added, main: Scenario) -> None:
        found = {key: self._statistic(each) for key, each in self._versions(main).items()}

        def columns(version: Version) -> int:
            first, statistic = added.width, found[version]
            for _ in range(statistic.width if statistic else 1):
                added.column(_FIGURE, str(added.width))
            return first

        for version, statistic in found.items():
            scale = statistic.scale if statistic else 1.0
            added.statistic(figure_name(version), columns(version), scale=scale)
            added.column(_TIMEOUTS, _id(version))
            added.statistic(timeouts_name(version), added.width - 1)
        for one, other in self._joints:
            plus, less = joint_names(one, other)
            first, second = columns(other), columns(one)
            added.statistic(plus, first)
            columns(other)
            added.statistic(less, second)

    def rows(self, main: Scenario, played: Sequence[np.ndarray]) -> list[np.ndarray]:
        values, rows, left = {}, [], iter(played)
        for version, scenario in self._versions(main).items():
            seatings = [next(left) for _ in scenario.company or [scenario]]
            own = seatings[0]
            if self.rotation:
                own = np.vstack([own, *self.rotation.rows(scenario, seatings)]).astype(np.int32)
            values[version] = _values(self._statistic(scenario), own)
            rows += [values[version], own[OUTCOME_ROW] == _TIMED_OUT]
        turned = {key: np.where(each == ABSENT, ABSENT, -each) for key, each in values.items()}
        for one, other in self._joints:
            rows += [values[other], values[one], turned[other]]
        return rows

    def stored(self) -> dict[str, Any]:
        rotation = self.rotation.stored() if self.rotation else None
        versions = list(map(list, self.changes))
        return {"measure": self.measure, "versions": versions, "rotation": rotation}

    @classmethod
    def restored(cls, data: Mapping[str, Any], players: Sequence[Player]) -> Self:
        changes = dict(zip(map(tuple, data["versions"]), players or data["settings"], strict=True))
        rotation = Rotation.restored(data["rotation"], ()) if data["rotation"] else None
        return cls(data["measure"], changes, rotation)


def _values(statistic: Statistic | None, rows: np.ndarray) -> np.ndarray:
    """`[column, game]`, such that their mean is the statistic."""
    if statistic is None:
        return np.full_like(rows[:1], ABSENT)
    values = rows[statistic.column : statistic.column + statistic.width].copy()
    if statistic.measure in (TURNS, ROUNDS):
        return np.where(rows[OUTCOME_ROW] == _TIMED_OUT, ABSENT, values)
    if statistic.between is None:
        return values
    low, high = statistic.between
    if statistic.measure is WINNER:
        return winners.masks(values) >> low & 1
    is_within = ((low <= values) & (values <= high)).astype(np.int32)
    return is_within if statistic.of_all_games else np.where(values == ABSENT, ABSENT, is_within)
