"""A span as one Parquet file: its rows, with its tallies and a checksum in the metadata."""

from __future__ import annotations

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from balance.engine.chunks import Chunk
from balance.engine.schema import Schema
from balance.running import rows
from balance.running.job import FileForm, Part, Span, games_in, tallies_in
from balance.running.saved import tallyfile
from balance.running.tally import Failure, Tally

_TALLIES = b"balance.tallies"
_CHECKSUM = b"balance.checksum"
_MARK = b"crc32="
_BLANK = b"00000000"
"""Stands in the checksum's place while the checksum is worked out."""


def form_of(schemas: Sequence[Schema], run: str) -> FileForm:
    columns: dict[str, str] = {}
    for schema in schemas:
        columns |= rows.game_columns(schema)
    numbering = "scenario" if len(schemas) > 1 else ""
    while numbering in columns:
        numbering += "_"
    first = {numbering: "int32"} if numbering else {}
    return FileForm(run, tuple((first | columns).items()), numbering)


def encode(
    span: Span,
    form: FileForm,
    played: Sequence[tuple[Schema, Chunk] | Failure],
    tallies: Sequence[Tally | Failure],
    seconds: float,
) -> bytes:
    """A scenario that has failed has no rows."""
    tables = [
        _table(form, at, *each)
        for at, each in zip(span.scenarios, played, strict=True)
        if not isinstance(each, Failure)
    ]
    table, sink = pa.concat_tables(tables or [_no_rows(form)]), pa.BufferOutputStream()
    whole = [name for name, kind in form.columns if kind.startswith("int")]
    facts = _place(form.run, span) | {"seconds": seconds, "games": len(span.games)}
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="none",  # the encodings leave little for it to gain
        use_dictionary=[name for name, kind in form.columns if not kind.startswith("int")],
        column_encoding=dict.fromkeys(whole, "DELTA_BINARY_PACKED"),
        write_statistics=[form.numbering] if form.numbering else False,
        write_batch_size=len(span.games),
        store_schema=False,
    ) as writer:
        writer.write_table(table)
        packed = base64.b64encode(tallyfile.encode(facts, tallies))
        writer.add_key_value_metadata({_TALLIES: packed, _CHECKSUM: _MARK + _BLANK})
    before, _, after = sink.getvalue().to_pybytes().rpartition(_MARK + _BLANK)
    return b"".join([before, _MARK, _checksum(before, after), after])


def _table(form: FileForm, at: int, schema: Schema, chunk: Chunk) -> pa.Table:
    own = rows.game_arrays(schema, chunk)
    own[form.numbering] = rows.array_of(np.full(chunk.games, at, np.int32))
    arrays = [
        own[name] if name in own else pa.nulls(chunk.games, rows.arrow_type(kind))
        for name, kind in form.columns
    ]
    return pa.Table.from_arrays(arrays, [name for name, _ in form.columns])


def _no_rows(form: FileForm) -> pa.Table:
    arrays = [pa.nulls(0, rows.arrow_type(kind)) for _, kind in form.columns]
    return pa.Table.from_arrays(arrays, [name for name, _ in form.columns])


def _place(run: str, span: Span) -> dict[str, object]:
    """What tells a file from one that was renamed, or copied from another run."""
    return {"run": run, "first_game": span.games.start, "first_scenario": span.scenarios.start}


def _checksum(before: bytes, after: bytes) -> bytes:
    return b"%08x" % zlib.crc32(_MARK + _BLANK + after, zlib.crc32(before))


@dataclass(frozen=True)
class ChunkFile:
    """A file found to be whole. It may hold more or fewer games than were looked for."""

    part: Part
    parquet: pq.ParquetFile
    counts_timeouts_as_lengths: bool

    @staticmethod
    def read(path: Path, run: str, span: Span) -> ChunkFile | None:
        """None if it is missing or damaged."""
        try:
            content = path.read_bytes()
        except OSError:
            return None
        before, _, rest = content.rpartition(_MARK)
        if rest[: len(_BLANK)] != _checksum(before, rest[len(_BLANK) :]):
            return None
        parquet = pq.ParquetFile(pa.BufferReader(content))
        found = tallyfile.decode(base64.b64decode(parquet.metadata.metadata[_TALLIES]))
        if not found or not _place(run, span).items() <= found[0].items():
            return None
        facts, tallies = found
        games = range(span.games.start, span.games.start + facts.get("games", games_in(tallies)))
        part = Part(replace(span, games=games), tallies, facts["seconds"])
        return ChunkFile(part, parquet, tallyfile.counts_timeouts_as_lengths(facts))

    @property
    def games(self) -> range:
        return self.part.span.games

    def chunk(self, at: int, schema: Schema, games: int) -> Chunk:
        """The rows of one scenario's first `games`. Counts by cell are in the tallies alone."""
        span = self.part.span
        before = tallies_in(self.part.tallies[: span.scenarios.index(at)])
        table = self.parquet.read().slice(len(before) * len(span.games), games)
        return Chunk(span.games.start, rows.rows_of(schema, table), {})
