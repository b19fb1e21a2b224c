"""What one scenario's games showed. Plain numbers; `tables` turns them into DataFrames."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from balance.analysis import estimates, figures, forecasts
from balance.analysis.estimates import UNKNOWN, Estimate, Shape, Sums
from balance.analysis.figures import Composite, Derived, Standing
from balance.analysis.standings import BY_ORDER, Standings
from balance.core.measures import Measure, Share, Time, decimals_of, from_steps
from balance.engine.builds import BUILD_COST
from balance.engine.schema import OUTCOMES, OWN_MEASURES, WINNER, Schema, Statistic
from balance.engine.slips import CUT_OFF
from balance.errors import InputError, suggestion
from balance.learning.adaptive import LEARNED
from balance.running.description import Description
from balance.running.tally import Tally


@dataclass(frozen=True, eq=False)
class Summary:
    scenario: Description
    seed: int
    tally: Tally
    asked: Sequence[str] = ()
    """The names that were given with `--measure`."""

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

    @functools.cached_property
    def standings(self) -> Standings:
        """Of a competitive game."""
        return Standings(self.schema, (self if self.trainings else self.by_luck_alone).tally)

    @property
    def of_standings(self) -> list[Standing]:
        """The figures of those that have something to say."""
        found = figures.of_standings(self.schema)
        return [each for each in found if each.by in self.standings.ways()]

    @functools.cached_property
    def forecast(self) -> forecasts.Sums | None:
        """If its games were forecast."""
        return forecasts.sums_in(self.tally.cells)

    def _is_withheld(self, statistic: Statistic) -> bool:
        """Whether it rests on a forecast that did not hold."""
        if self.forecast is None or isinstance(statistic, Composite):
            return False
        return forecasts.is_forecast(statistic.measure) and self.forecast.is_poor

    def has(self, name: str) -> bool:
        return figures.find(self.schema, name) is not None

    def statistic(self, name: str) -> Statistic:
        statistic = figures.find(self.schema, name)
        if statistic is None:
            raise InputError(f"no measure '{name}'. {suggestion(name, self.schema.positions)}")
        return statistic

    @functools.cached_property
    def chosen(self) -> list[Statistic]:
        """Those that were asked for, each family as its members."""
        found = {s.name: s for name in self.asked for s in figures.named(self.schema, name)}
        return list(found.values())

    @property
    def names(self) -> list[str]:
        """Of every statistic, and then of any derived ones that were asked for."""
        return list(dict.fromkeys([*self.schema.positions, *(each.name for each in self.chosen)]))

    def family(self, name: str) -> list[Statistic]:
        """`death_chance.1`, `death_chance.2` and so on, for `death_chance`."""
        known = figures.named(self.schema, name) if name == BY_ORDER else self.schema.statistics
        return [each for each in known if each.name.startswith(f"{name}.")]

    def sums(self, name: str) -> Sums:
        return Sums(*map(int, self.tally.sums[self.schema.positions[name]]))

    def cross(self, name: str) -> list[int]:
        """See `balance.running.reducing.CROSS`."""
        return [int(each) for each in self.tally.cross[self.schema.positions[name]]]

    @functools.cached_property
    def _parts(self) -> list[Summary]:
        """If several trained players or forecasts shared the games, what each one's showed."""
        return [replace(self, tally=own) for _, own in sorted(self.tally.trainings.items())]

    @property
    def trainings(self) -> list[Summary]:
        """Those parts, if their players differ."""
        is_learned = any(each.name == LEARNED for each in self.scenario.players)
        return self._parts if is_learned or not self.forecast else []

    @property
    def by_luck_alone(self) -> Summary:
        """With intervals that leave out the spread between trainings, as more games narrow."""
        return replace(self, tally=replace(self.tally, trainings={})) if self._parts else self

    def _by_training(self, name: str) -> np.ndarray:
        """Empty unless trainings bear on this figure."""
        is_forecast = forecasts.is_forecast(self.statistic(name).measure)
        parts = self._parts if is_forecast else self.trainings
        return np.array([each.estimate(name).value for each in parts])

    def estimate(self, name: str, comparisons: int = 1) -> Estimate:
        found, statistic = self._estimate(name, comparisons), self.statistic(name)
        if not (values := list(self._by_training(name))):
            return found
        margin = estimates.margin_among(values, estimates.z_score(comparisons))
        is_share = statistic.is_rate or isinstance(statistic.measure, Share)
        low = 0 if is_share or found.low >= 0 else -math.inf
        return estimates.at_least(found, margin, low, 1 if is_share else math.inf)

    def _estimate(self, name: str, comparisons: int) -> Estimate:
        statistic, z = self.statistic(name), estimates.z_score(comparisons)
        if self._is_withheld(statistic):
            return UNKNOWN
        if isinstance(statistic, Composite) and statistic.of:
            builds = [self._estimate(each.name, comparisons) for each in self.family(statistic.of)]
            return estimates.gap_among(builds, is_low=statistic.of == BUILD_COST)
        if isinstance(statistic, Composite):
            return self.forecast.deal_share(comparisons) if self.forecast else UNKNOWN
        if isinstance(statistic, Standing):
            wins = self.standings.wins(statistic.by)
            if statistic.place is None:
                return wins.gap(comparisons)
            return wins.records[statistic.place].rate(comparisons)
        if isinstance(statistic, Derived):
            return self._derived(statistic, z)
        if isinstance(statistic.measure, Share):
            return estimates.part(self.sums(name), z, statistic.scale)
        if statistic.is_rate:
            return estimates.rate(self.sums(name), z)
        return estimates.mean(self.sums(name), self._shape(statistic), z, statistic.scale)

    def difference(self, baseline: Summary, name: str, comparisons: int = 1) -> Estimate:
        """This scenario's statistic less that of the baseline it was paired with."""
        if not (self.has(name) and baseline.has(name)):
            return UNKNOWN
        found = self._difference(baseline, name, comparisons)
        if isinstance(self.statistic(name), Derived):
            return found
        own, others = self._by_training(name), baseline._by_training(name)
        if not (len(own) or len(others)):
            return found
        z, reach = estimates.z_score(comparisons), 1 if self.statistic(name).is_rate else math.inf
        if (
            len(own) == len(others)
            and self.tally.trainings.keys() == baseline.tally.trainings.keys()
        ):
            margin = estimates.margin_among(list(own - others), z)
        else:
            margins = (estimates.margin_among(list(each), z) for each in (own, others))
            margin = math.hypot(found.half_width, *margins)
        return estimates.at_least(found, margin, -reach, reach)

    def _difference(self, baseline: Summary, name: str, comparisons: int) -> Estimate:
        own, other = self.statistic(name), baseline.statistic(name)
        if self._is_withheld(own) or baseline._is_withheld(other):
            return UNKNOWN
        if isinstance(own, Derived) or isinstance(other, Derived):
            both = (each.estimate(name, comparisons) for each in (self, baseline))
            return estimates.unpaired_difference(*both)
        span = 1.0
        if not own.is_rate:
            first, second = self._shape(own), baseline._shape(other)
            span = max(first.most, second.most) - min(first.least, second.least)
            span = (span or first.reach) * max(own.scale, other.scale)
        return estimates.paired_difference(
            self.sums(name),
            baseline.sums(name),
            self.cross(name),
            estimates.z_score(comparisons),
            is_rate=own.is_rate,
            scales=(own.scale, other.scale),
            span=span,
        )

    @functools.cached_property
    def _shapes(self) -> dict[tuple[int, int], Shape]:
        return {}

    def _shape(self, statistic: Statistic) -> Shape:
        key = statistic.column, statistic.width
        if key not in self._shapes:
            self._shapes[key] = _shape_of(*self._values(statistic), figures.is_length(statistic))
        return self._shapes[key]

    def _values(self, statistic: Statistic) -> tuple[np.ndarray, np.ndarray]:
        return self._pooled(range(statistic.column, statistic.column + statistic.width))

    def _derived(self, figure: Derived, z: float) -> Estimate:
        """Where a game gives several values, they count as one."""
        values, counts = self._values(figure)
        columns = self.schema.columns[figure.column : figure.column + figure.width]
        if figure.limit is not None and isinstance(figure.measure, Time):
            sizes = [self.at_risk(column.name) for column in columns]
        elif figure.limit is not None and figures.is_length(figure):
            sizes = [self.games]  # a timeout is not over by any limit
        else:
            sizes = [int(self.histogram(column.name)[1].sum()) for column in columns]
        among, trials = max(sum(sizes), int(counts.sum())), max(sizes)
        if not trials:
            return UNKNOWN
        if figure.limit is not None:
            share = int(counts[np.round(values * figure.scale, 9) <= figure.limit].sum()) / among
            return Estimate(share, *estimates.wilson(share, trials, z), among)
        value, low, high = (
            math.nan if math.isnan(at) else _scaled(figure, int(values[_quantile_at(counts, at)]))
            for at in (figure.share, *estimates.ranks_about(figure.share, trials, z))
        )
        return Estimate(value, low, high, among)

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
        measure, columns = self.measure(name), enumerate(self.schema.columns)
        if measure is WINNER and self.schema.rival_seats:  # a shared win counts for each seat
            wins = np.array([self.sums(each.name).x for each in self.family("win_rate_by_seat")])
            return np.flatnonzero(wins), wins[wins > 0]
        steps, counts = self._pooled([at for at, c in columns if name in (c.name, c.measure.name)])
        return from_steps(measure, steps), counts

    def _pooled(self, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        parts = [self.tally.values.of(at) for at in columns] or [(np.zeros(0, np.int64),) * 2]
        if len(parts) == 1:
            return parts[0][0], parts[0][1].copy()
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


def _shape_of(values: np.ndarray, counts: np.ndarray, is_length: bool) -> Shape:
    """A game that is longer or shorter than all those seen is taken to differ by their length."""
    if not len(values):
        return Shape(0, 0, 0, 0)
    total = int(counts.sum())
    off = values - float(values @ counts.astype(float)) / total
    squares = off * off * counts
    lean = float(squares @ off / squares.sum()) if len(values) > 1 else 0.0
    least, most = int(values[0]), int(values[-1])
    return Shape(least, most, lean, total - int(counts.max()), max(most, 1) if is_length else 0)


def _scaled(figure: Statistic, steps: int) -> float:
    """0.3, and not three times 0.1."""
    if decimals_of(figure.measure):
        return from_steps(figure.measure, steps)
    return figure.scale * steps


def _quantile_at(counts: np.ndarray, share: float) -> int:
    running = np.cumsum(counts)
    return int(np.searchsorted(running, round(share * int(running[-1]), 6)))
