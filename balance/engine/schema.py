"""The columns that a scenario's games fill, and the statistics that are taken from them.

Every statistic is one ratio: a sum over games, divided by the number of values present. One
formula then gives the interval of any of them, and of any paired difference.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from balance.core.game import Game
from balance.core.measures import (
    Category,
    Cells,
    Chance,
    Measure,
    Number,
    Share,
    Stage,
    Time,
    from_steps,
)
from balance.core.settings import Settings

OUTCOMES = ("win", "loss", "tie", "timeout")
OUTCOME = Category("outcome", "Outcome", OUTCOMES)
WINNER = Category("winner", "Winning seat", "seat")
TURNS = Number("turns", "Turns", "turns")
ROUNDS = Number("rounds", "Rounds", "rounds")
OWN_MEASURES = (OUTCOME, WINNER, TURNS, ROUNDS)
"""Recorded for every game, in the first columns."""
OUTCOME_ROW, WINNER_ROW = OWN_MEASURES.index(OUTCOME), OWN_MEASURES.index(WINNER)
_RATE_TITLES = ("Wins", "Losses", "Ties", "Timeouts")
_HIGHEST = (1 << 31) - 1
_PRIME = 1009


@dataclass(frozen=True)
class Column:
    """One number for each game."""

    name: str
    """`turns`, or with an axis `death_turn.2`."""
    measure: Measure
    id: str = ""
    label: str = ""
    """Its position on the measure's axis, if there is one."""
    options: Mapping[str, str] = field(default_factory=dict)
    """For a category, the id and label of each value from 0."""


@dataclass(frozen=True)
class Statistic:
    """An average over games of one column, or of `width` neighbouring columns pooled."""

    name: str
    title: str
    measure: Measure
    column: int
    width: int = 1
    between: tuple[int, int] | None = None
    """If given, it is the share of values in this range; otherwise their mean."""
    of_all_games: bool = False
    """Whether an absent value counts, as one outside `between`."""
    scale: float = 1.0
    label: str = ""

    @property
    def is_rate(self) -> bool:
        return self.between is not None or isinstance(self.measure, Share)

    @property
    def family(self) -> str:
        """`death_chance`, for `death_chance.7`."""
        return self.name.partition(".")[0]


@dataclass(frozen=True, eq=False)
class Schema:
    columns: tuple[Column, ...]
    statistics: tuple[Statistic, ...]
    cells: tuple[Cells, ...]
    trainings: int = 1
    """How many players, trained alike, share its games: see `training_of`."""

    @functools.cached_property
    def positions(self) -> dict[str, int]:
        """Where each statistic stands, by name."""
        return {statistic.name: at for at, statistic in enumerate(self.statistics)}

    @functools.cached_property
    def rival_seats(self) -> int:
        """0 unless the game is competitive."""
        return sum(each.measure is WINNER for each in self.statistics)

    def columns_of(self, measure: str) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.measure.name == measure]


def training_of(game: Any, trainings: int) -> Any:
    """Which plays the game of this index. They must not keep step with line-ups that take turns."""
    return game % _PRIME % trainings


_in_use: weakref.WeakValueDictionary[tuple[Any, ...], Schema] = weakref.WeakValueDictionary()


def schema_of(game: Game, settings: Settings) -> Schema:
    """Settings that label everything alike, as a sweep's thousands do, share one schema."""
    named = [name for each in game.measures for name in (each.axis, getattr(each, "options", None))]
    axes = dict.fromkeys(name for name in ("seat", *named) if isinstance(name, str))
    labels = tuple(tuple(game.axis(name, settings).items()) for name in axes)
    stages = tuple(each.stages(settings) for each in game.measures if isinstance(each, Stage))
    key = (game, labels, stages, settings.seconds_per_turn)
    return _in_use.get(key) or _in_use.setdefault(key, _new_schema(game, settings))


def _new_schema(game: Game, settings: Settings) -> Schema:
    columns = [column for each in OWN_MEASURES for column in _columns(game, settings, each)]
    statistics = list(_own_statistics(game, settings))
    for measure in game.measures:
        if not isinstance(measure, Cells):
            added = _columns(game, settings, measure)
            statistics += _statistics(measure, added, len(columns), settings) if added else []
            columns += added
    cells = tuple(measure for measure in game.measures if isinstance(measure, Cells))
    return Schema(tuple(columns), tuple(statistics), cells)


def _columns(game: Game, settings: Settings, measure: Measure) -> list[Column]:
    options: Mapping[str, str] = {}
    if isinstance(measure, Category) and isinstance(measure.options, str):
        options = game.axis(measure.options, settings)
    elif isinstance(measure, Category):
        options = {key: key.replace("_", " ").capitalize() for key in measure.options}
    if measure.axis is None:
        return [Column(measure.name, measure, options=options)]
    axis = game.axis(measure.axis, settings)
    return [Column(f"{measure.name}.{key}", measure, key, axis[key], options) for key in axis]


def _own_statistics(game: Game, settings: Settings) -> Iterator[Statistic]:
    outcome, winner, turns, rounds = range(len(OWN_MEASURES))
    for code, name in enumerate(OUTCOMES):
        yield Statistic(f"{name}_rate", _RATE_TITLES[code], OUTCOME, outcome, between=(code, code))
    if game.competitive:
        for seat, (key, label) in enumerate(game.axis("seat", settings).items()):
            name, won = f"win_rate_by_seat.{key}", (seat, seat)
            yield Statistic(name, "Wins", WINNER, winner, 1, won, of_all_games=True, label=label)
    yield Statistic("turns", "Turns", TURNS, turns)
    yield Statistic("rounds", "Rounds", ROUNDS, rounds)
    per_turn = settings.seconds_per_turn / 60
    yield Statistic("minutes", "Minutes (estimated)", TURNS, turns, scale=per_turn)


def _statistics(
    measure: Measure, columns: list[Column], first: int, settings: Settings
) -> Iterator[Statistic]:
    name, width = measure.name, len(columns)
    over_all = functools.partial(Statistic, measure=measure, column=first, width=width)
    if isinstance(measure, Category):
        for code, (key, label) in enumerate(columns[0].options.items()):
            yield over_all(f"{name}.{key}", measure.title, between=(code, code), label=label)
    elif isinstance(measure, Stage):
        yield over_all(f"mean_{name}", measure.title)
        for stage in measure.stages(settings):
            label, reached = f"{name.capitalize()} {stage}", (stage, _HIGHEST)
            yield over_all(f"{name}_reach.{stage}", "Reached", between=reached, label=label)
    else:
        if isinstance(measure, Time) and measure.axis:
            yield over_all(name, measure.title)
        between = (1, _HIGHEST) if isinstance(measure, Chance) else None
        scale = from_steps(measure, 1.0)
        for at, column in enumerate(columns, first):
            yield Statistic(
                column.name, measure.title, measure, at, 1, between, scale=scale, label=column.label
            )
