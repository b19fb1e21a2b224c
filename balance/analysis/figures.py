"""Figures that are read from a histogram: `minutes.median`, `minutes.p90`, `death_turn.by_3`.

They need nothing beyond a tally, so any of them can be asked of any run, saved or not.
"""

import dataclasses
from dataclasses import dataclass
from typing import Any, TypeGuard

from balance.analysis import forecasts
from balance.analysis.forecasts import DEAL_SHARE, DECIDED_AT
from balance.analysis.standings import BETWEEN, BY_ORDER, By, order_label
from balance.core.measures import Number, Stage, Time, from_steps
from balance.engine.builds import BUILD_COST, BUILD_VALUE
from balance.engine.goal_values import DERIVED
from balance.engine.schema import OWN_MEASURES, WINNER, WINNER_ROW, Schema, Statistic
from balance.learning.forecast.courses import DECIDED
from balance.running.standings import may_be_characters

BUILD_GAP = "build_gap"
_SHARES = {"median": (0.5, "median"), "p90": (0.9, "90th percentile")}


@dataclass(frozen=True)
class Derived(Statistic):
    """A quantile of a statistic's values, or the share of them that are at most `limit`."""

    of: str = ""
    """The name of that statistic."""
    share: float = 0.0
    limit: float | None = None
    is_share: bool = False
    """Whether it is shown as a percentage, though it has no `limit`."""

    @property
    def is_rate(self) -> bool:
        return self.limit is not None or self.is_share

    @property
    def family(self) -> str:
        return self.name


@dataclass(frozen=True)
class Standing(Derived):
    """A figure of a competitive game's `Standings`: a gap, or one place's wins."""

    by: By = "seat"
    place: int | None = None
    """From 0; None for the gap."""

    @property
    def is_rate(self) -> bool:
        return True

    @property
    def family(self) -> str:
        return self.name.partition(".")[0]


@dataclass(frozen=True)
class Composite(Derived):
    """`BUILD_GAP`, which is worked out from the family `of`; or else the deal's share."""


def _of_builds(schema: Schema) -> list[Statistic]:
    for each in schema.statistics:
        if each.family in (BUILD_VALUE, BUILD_COST) and each.label and not each.measure.axis:
            own: Any = {"of": each.family, "is_share": each.is_rate, "scale": each.scale}
            title = "Gap between the best two builds"
            return [Composite(BUILD_GAP, title, each.measure, each.column, **own)]
    return []


def _of_forecast(schema: Schema) -> list[Statistic]:
    if not (name := forecasts.name_in(schema, DECIDED)):
        return []
    own = schema.statistics[schema.positions[name]]
    median = Derived(**vars(own), of=name, share=0.5, is_share=True)
    return [
        dataclasses.replace(median, name=DECIDED_AT, title=f"{own.title}, median"),
        Composite(DEAL_SHARE, "Settled by the deal", own.measure, own.column, is_share=True),
    ]


def of_extras(schema: Schema) -> list[Statistic]:
    """Those of builds and of a forecast, less any whose name an author has given to a measure."""
    found = [*_of_builds(schema), *_of_forecast(schema)]
    return [each for each in found if not schema.columns_of(each.name)]


def of_standings(schema: Schema) -> list[Standing]:
    """Less any whose name an author has given to a measure."""
    if not schema.rival_seats:
        return []
    found = [
        Standing(f"{by}_gap", f"Gap between {words}", WINNER, WINNER_ROW, by=by)
        for by, words in BETWEEN.items()
        if by != "character" or may_be_characters(schema)
    ]
    for place in range(schema.rival_seats):
        name, label = f"{BY_ORDER}.{place + 1}", order_label(place)
        found.append(
            Standing(name, "Wins", WINNER, WINNER_ROW, label=label, by="order", place=place)
        )
    return [each for each in found if not schema.columns_of(each.family)]


def every(schema: Schema) -> list[Statistic]:
    """The schema's own statistics, and those that are worked out from them under a name."""
    return [*schema.statistics, *of_standings(schema), *of_extras(schema)]


def is_gap(statistic: Statistic | None) -> TypeGuard[Standing]:
    return isinstance(statistic, Standing) and statistic.place is None


def is_length(statistic: Statistic) -> bool:
    """Turns, rounds or minutes, which only a game that finished has."""
    return isinstance(statistic.measure, Number) and statistic.measure in OWN_MEASURES


def find(schema: Schema, name: str) -> Statistic | None:
    """One of the schema's own statistics, or one derived from it."""
    if name in schema.positions:
        return schema.statistics[schema.positions[name]]
    if standing := next((each for each in of_standings(schema) if each.name == name), None):
        return standing
    if name.partition(".")[0] in (BUILD_GAP, DECIDED_AT, DEAL_SHARE):
        own = BUILD_GAP if name.startswith(BUILD_GAP) else name  # it may name its decision
        for each in of_extras(schema):
            if each.name == own:
                return dataclasses.replace(each, name=name)
    parts = DERIVED.fullmatch(name)
    base = _quantity(schema, parts[1]) if parts else None
    if parts is None or base is None:
        return None
    derived = dataclasses.replace(Derived(**vars(base), of=parts[1]), name=name)
    if parts[3] is not None:
        return dataclasses.replace(derived, limit=float(parts[3]), title=_by(base, parts[3]))
    share, words = _SHARES[parts[2]]
    title = "Minutes" if base.name == "minutes" else base.title
    return dataclasses.replace(derived, share=share, title=f"{title}, {words}")


def named(schema: Schema, name: str) -> list[Statistic]:
    """The statistic of this name, or else each member of the family."""
    if statistic := find(schema, name):
        return [statistic]
    return [each for each in every(schema) if each.family == name]


def _quantity(schema: Schema, name: str) -> Statistic | None:
    """A length, a number, a time or a stage. One with an axis is pooled."""
    if name in schema.positions:
        statistic = schema.statistics[schema.positions[name]]
        return None if statistic.is_rate else statistic
    if places := schema.columns_of(name):
        measure = schema.columns[places[0]].measure
        if isinstance(measure, Number | Time | Stage):
            scale = from_steps(measure, 1.0)
            return Statistic(name, measure.title, measure, places[0], len(places), scale=scale)
    return None


def _by(base: Statistic, limit: str) -> str:
    measure = base.measure
    if is_length(base):
        return f"Games over within {limit} {base.name}"
    if measure.role == "death_turn":
        return f"Players dead by their turn {limit}"
    if isinstance(measure, Time):
        return f"{base.title}: by {measure.unit} {limit}"
    return f"{base.title}: at most {limit}"
