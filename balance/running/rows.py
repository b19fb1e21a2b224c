"""A chunk's rows as an Arrow table: one row a game, as users see it in pandas and in CSV."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from balance.core.engine import Chunk
from balance.core.measures import ABSENT, Category
from balance.core.scenario import Scenario
from balance.core.schema import ROUNDS, TURNS, WINNER, Column


def game_table(scenario: Scenario, chunk: Chunk, text: Callable[[str], str] = str) -> pa.Table:
    """`game`, `outcome`, `winner` if it is competitive, `turns`, `rounds`, `minutes`, measures."""
    columns = {"game": pa.array(np.arange(chunk.first, chunk.first + chunk.games))}
    for column, values in zip(scenario.schema.columns, chunk.rows, strict=True):
        if column.measure is not WINNER or scenario.game.competitive:
            columns[column.name] = _array(column, values, text)
        if column.measure is TURNS:
            minutes = values * (scenario.settings.seconds_per_turn / 60)
        if column.measure is ROUNDS:
            columns["minutes"] = pa.array(minutes.round(2))
    return pa.table(columns)


def _array(column: Column, values: np.ndarray, text: Callable[[str], str]) -> pa.Array:
    absent = values == ABSENT
    if column.measure is WINNER:
        return pa.array(values + 1, mask=absent)
    numbers = pa.array(values, mask=absent)
    if isinstance(column.measure, Category):
        ids = pa.array(list(map(text, column.options)), pa.string())
        return pa.DictionaryArray.from_arrays(numbers, ids)
    return numbers
