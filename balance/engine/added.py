"""Columns that no kernel writes: they are worked out from those that it does."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from balance.core.measures import Chance, Measure, from_steps
from balance.engine.schema import Column, Schema, Statistic


class Added:
    """Builds a schema that has more columns after those of another."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._columns, self._statistics = list(schema.columns), list(schema.statistics)

    @property
    def width(self) -> int:
        """Which is the place of the next column."""
        return len(self._columns)

    def column(self, measure: Measure, id: str = "", label: str = "") -> None:
        name = f"{measure.name}.{id}" if id else measure.name
        self._columns.append(Column(name, measure, id, label))

    def statistic(
        self, name: str, first: int, *, title: str = "", label: str = "", scale: float = 1.0
    ) -> None:
        """The mean of the columns from `first` to the last so far, pooled."""
        measure, width = self._columns[first].measure, self.width - first
        if name in self._schema.positions:  # an author's own figure keeps its name
            return
        own = Statistic(name, title or measure.title, measure, first, width, label=label)
        if isinstance(measure, Chance):
            self._statistics.append(replace(own, between=(1, 1)))
        else:
            self._statistics.append(replace(own, scale=from_steps(measure, scale)))

    def figure(self, measure: Measure) -> None:
        """One column, with its mean."""
        self.column(measure)
        self.statistic(measure.name, self.width - 1)

    def family(self, measure: Measure, labels: Mapping[str, str]) -> None:
        """A column for each position, each with its mean."""
        for id, label in labels.items():
            self.column(measure, id, label)
            self.statistic(f"{measure.name}.{id}", self.width - 1, label=label)

    def schema(self) -> Schema:
        if self.width == len(self._schema.columns):
            return self._schema
        return Schema(tuple(self._columns), tuple(self._statistics), self._schema.cells)
