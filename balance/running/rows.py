"""A chunk's rows as an Arrow table: one row a game, as users see it in pandas and in CSV."""

import functools
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from balance.core.measures import ABSENT, Category, decimals_of, from_steps
from balance.engine import winners
from balance.engine.chunks import Chunk
from balance.engine.schema import (
    OUTCOME,
    OUTCOMES,
    ROUNDS,
    TURNS,
    WINNER,
    WINNER_ROW,
    Column,
    Schema,
)

WORDS = "words"
"""The type of a column of categories; the others go by Arrow's names."""
_WORDS_TYPE = pa.dictionary(pa.int32(), pa.string())


def game_columns(schema: Schema) -> dict[str, str]:
    """`game`, `outcome`, `winner` if it is competitive, `turns`, `rounds`, `minutes`, measures."""
    types = {"game": "int64"}
    for column in schema.columns:
        if column.measure is not WINNER or schema.rival_seats:
            types[column.name] = _type_of(column)
        if column.measure is ROUNDS:
            types["minutes"] = "double"
    return types


def _type_of(column: Column) -> str:
    if _is_words(column):
        return WORDS
    return "double" if decimals_of(column.measure) else "int32"


def arrow_type(name: str) -> pa.DataType:
    return _WORDS_TYPE if name == WORDS else pa.type_for_alias(name)


def table_columns(schema: Schema, any_shared: bool) -> list[str]:
    """If any win of the run is shared, `winner` is the first of them, and `winners` lists all."""
    names = list(game_columns(schema))
    if any_shared:
        names.insert(names.index("winner") + 1, "winners_" if "winners" in names else "winners")
    return names


def game_table(
    schema: Schema, chunk: Chunk, text: Callable[[str], str] = str, any_shared: bool = False
) -> pa.Table:
    arrays, names = game_arrays(schema, chunk, text), table_columns(schema, any_shared)
    if any_shared:
        masks, places = np.unique(winners.masks(chunk.rows[WINNER_ROW]), return_inverse=True)
        seats = [[seat + 1 for seat in winners.seats_in(int(mask))] for mask in masks]
        arrays["winner"] = pa.array([min(s, default=None) for s in seats], pa.int32()).take(places)
        listed = [" & ".join(map(str, each)) or None for each in seats]
        arrays[names[names.index("winner") + 1]] = pa.array(listed, pa.string()).take(places)
    return pa.Table.from_arrays([arrays[name] for name in names], names)


def game_arrays(
    schema: Schema, chunk: Chunk, text: Callable[[str], str] = str
) -> dict[str, pa.Array]:
    rows = np.ascontiguousarray(chunk.rows)
    present = np.packbits(rows != ABSENT, axis=1, bitorder="little")
    arrays = {"game": array_of(np.arange(chunk.first, chunk.first + chunk.games, dtype=np.int64))}
    for column, values, valid in zip(schema.columns, rows, present, strict=True):
        if column.measure is WINNER:
            values = values + (values >= 0)
        array = array_of(from_steps(column.measure, values), valid)
        if _is_words(column):
            ids = _strings(tuple(map(text, column.options)))
            array = pa.DictionaryArray.from_arrays(array, ids, safe=False)
        arrays[column.name] = array
        if column.measure is TURNS:
            minutes = values * schema.statistics[schema.positions["minutes"]].scale
            arrays["minutes"] = array_of(minutes.round(2))
    return arrays


def rows_of(schema: Schema, table: pa.Table) -> np.ndarray:
    """The inverse of `game_table`."""
    import pyarrow.compute as pc

    def values(column: Column) -> np.ndarray:
        if column.measure is WINNER and not schema.rival_seats:
            won = values(next(c for c in columns if c.measure is OUTCOME)) == OUTCOMES.index("win")
            return np.where(won, 0, ABSENT)
        array = table[column.name]
        if _is_words(column):
            array = pc.index_in(array, _strings(tuple(column.options)))
        elif column.measure is WINNER:
            seats = array.fill_null(ABSENT).to_numpy()
            return seats - (seats > 0)
        elif decimals := decimals_of(column.measure):
            array = pc.round(pc.multiply(array, 10.0**decimals))
        return array.fill_null(ABSENT).to_numpy()

    columns = schema.columns
    return np.array([values(column) for column in columns], np.int32)


def array_of(values: np.ndarray, valid: np.ndarray | None = None) -> pa.Array:
    """Without a copy, and without `pa.array`, which takes half a second to import pandas."""
    buffers = [None if valid is None else pa.py_buffer(valid), pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


@functools.lru_cache(maxsize=256)
def _strings(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def _is_words(column: Column) -> bool:
    return isinstance(column.measure, Category) and column.measure is not WINNER
