"""What one scenario's games showed. Plain numbers; `tables` turns them into DataFrames."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from balance.analysis import estimates
from balance.analysis.estimates import UNKNOWN, Estimate, Sums
from balance.core.measures import Measure
from balance.engine.schema import OUTCOMES, OWN_MEASURES, Schema, Statistic
from balance.engine.slips import CUT_OFF
from balance.errors import InputError, suggestion
from balance.running.description import Description
from balance.running.tally import Tally


@dataclass(frozen=True, eq=False)
class Summary:
    scenario: Description
    seed: int
    tally: Tally

    @property
    def schema(self) -> Schema:
        return self.scenario.schema

    @property
    def games(self) -> int:
        return self.tally.games

    def outcome_count(self, outcome: str) -> int:
        """The games that were a `win`, a `loss`, a `tie` or a `timeout`."""
        return self.sums(f"{outcome}_rate").x

    @property
    def cut_off(self) -> int:
        """The games that met the turn limit, but that `play` did not call timeouts."""
        return self.tally.slips.get(CUT_OFF, 0)

    def statistic(self, name: str) -> Statistic:
        if name not in self.schema.positions:
            raise InputError(f"no measure '{name}'. {suggestion(name, self.schema.positions)}")
        return self.schema.statistics[self.schema.positions[name]]

    def family(self, name: str) -> list[Statistic]:
        """`death_chance.1`, `death_chance.2` and so on, for `death_chance`."""
        return [each for each in self.schema.statistics if each.name.startswith(f"{name}.")]

    def sums(self, name: str) -> Sums:
        return Sums(*map(int, self.tally.sums[self.schema.positions[name]]))

    def cross(self, name: str) -> list[int]:
        """See `balance.running.reducing.CROSS`."""
        return [int(each) for each in self.tally.cross[self.schema.positions[name]]]

    def estimate(self, name: str, comparisons: int = 1) -> Estimate:
        statistic, z = self.statistic(name), estimates.z_score(comparisons)
        if statistic.is_rate:
            return estimates.rate(self.sums(name), z)
        return estimates.mean(self.sums(name), z, statistic.scale)

    def difference(self, baseline: Summary, name: str, comparisons: int = 1) -> Estimate:
        """This scenario's statistic less that of the baseline it was paired with."""
        if name not in self.schema.positions or name not in baseline.schema.positions:
            return UNKNOWN
        return estimates.paired_difference(
            self.sums(name),
            baseline.sums(name),
            self.cross(name),
            estimates.z_score(comparisons),
            is_rate=self.statistic(name).is_rate,
            scales=(self.statistic(name).scale, baseline.statistic(name).scale),
        )

    def measure(self, name: str) -> Measure:
        """A measure by its own name, or by that of one of its columns."""
        known = {each.name: each for each in (*OWN_MEASURES, *self.scenario.game.measures)}
        known |= {column.name: column.measure for column in self.schema.columns}
        if name not in known:
            raise InputError(f"no measure '{name}'. {suggestion(name, known)}")
        return known[name]

    def with_role(self, role: str) -> list[Measure]:
        return [measure for measure in self.scenario.game.measures if measure.role == role]

    def histogram(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A column's values and their counts; for a measure with an axis, all its columns'."""
        self.measure(name)
        parts = [
            self.tally.values.of(at)
            for at, column in enumerate(self.schema.columns)
            if name in (column.name, column.measure.name)
        ] or [(np.zeros(0, np.int64),) * 2]
        values, places = np.unique(np.concatenate([v for v, _ in parts]), return_inverse=True)
        counts = np.zeros(len(values), np.int64)
        np.add.at(counts, places, np.concatenate([counts for _, counts in parts]))
        return values, counts

    def quantile(self, name: str, share: float) -> float:
        """The least value that at least this share of the values present do not exceed."""
        if name == "minutes":
            return self.quantile("turns", share) * self.statistic(name).scale
        values, counts = self.histogram(name)
        return float(values[_quantile_at(counts, share)]) if len(values) else float("nan")

    def at_risk(self, name: str) -> int:
        """To how many a `Time` measure, or one column of it, could have happened."""
        measure = self.measure(name)
        columns = [c for c in self.schema.columns if name in (c.name, c.measure.name)]
        if among := getattr(measure, "among", ""):
            names = [f"{among}.{column.id}" if column.id else among for column in columns]
            return sum(int(self.histogram(each)[1].sum()) for each in names)
        return self.games * len(columns)

    def lengths(self, outcome: str) -> tuple[np.ndarray, np.ndarray]:
        """The turns that games with this outcome took, and their counts."""
        return self.tally.lengths.of(OUTCOMES.index(outcome))

    def examples(self) -> dict[str, int]:
        """For each outcome that came up, the index of the first such game of median length."""
        found = {}
        for code, outcome in enumerate(OUTCOMES):
            _, counts = self.tally.lengths.of(code)
            if len(counts):
                found[outcome] = int(self.tally.examples.of(code)[1][_quantile_at(counts, 0.5)])
        return found


def _quantile_at(counts: np.ndarray, share: float) -> int:
    running = np.cumsum(counts)
    return int(np.searchsorted(running, round(share * int(running[-1]), 6)))
