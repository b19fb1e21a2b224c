"""Tallies as bytes: named arrays of whole numbers, listed in a line of JSON and compressed."""

import io
import json
import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from balance.running.reducing import CROSS, SUMS
from balance.running.tally import NO_COUNTS, Failure, Histograms, Tally

_NUMBER = np.dtype("<i8")
_LOW_BITS = 62
_HISTOGRAMS = ("values", "lengths", "examples")
_STANDINGS = "standings"
_CELLS = "cells."
_CHECKSUM_BYTES = 4


def encode(facts: Mapping[str, Any], tallies: Sequence[Tally | Failure]) -> bytes:
    """`facts` is plain JSON, which `decode` gives back."""
    sink = pa.BufferOutputStream()
    with pa.CompressedOutputStream(sink, "zstd") as stream:
        stream.write(_line({**facts, "sums": SUMS, "cross": CROSS, "lengths": "finished"}))
        for tally in tallies:
            if isinstance(tally, Failure):
                stream.write(_line({"failed_game": tally.index, "reason": tally.reason}))
                continue
            stream.write(b"".join(_parts(tally)))
    content = sink.getvalue().to_pybytes()
    return content + _checksum(content)


def decode(content: bytes) -> tuple[dict[str, Any], list[Tally | Failure]] | None:
    """None if it is damaged."""
    body, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
    if not body or checksum != _checksum(body):
        return None
    with io.BufferedReader(pa.CompressedInputStream(pa.BufferReader(body), "zstd")) as stream:
        facts = json.loads(stream.readline())
        return facts, [_result(json.loads(head), stream, facts) for head in stream]


def counts_timeouts_as_lengths(facts: Mapping[str, Any]) -> bool:
    """As those that release 6875a45 saved do."""
    return "lengths" not in facts


def _line(data: Mapping[str, Any]) -> bytes:
    return json.dumps(data).encode() + b"\n"


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES, "little")


def _parts(tally: Tally) -> Iterator[bytes]:
    """A line, its arrays, and then the same for each of its trainings."""
    arrays = dict(_arrays(tally))
    head = {"games": tally.games, "decisions": tally.decisions, "slips": dict(tally.slips)}
    head |= {"unwatched": tally.unwatched, "arrays": {n: each.shape for n, each in arrays.items()}}
    trainings = sorted(tally.trainings)
    yield _line(head | {"trainings": trainings} if trainings else head)
    yield from (array.astype(_NUMBER, copy=False).tobytes() for array in arrays.values())
    for training in trainings:
        yield from _parts(tally.trainings[training])


def _arrays(tally: Tally) -> Iterator[tuple[str, np.ndarray]]:
    for name, sums in (("sums", tally.sums), ("cross", tally.cross)):
        if sums.dtype == object:
            yield f"{name}.high", sums >> _LOW_BITS
            sums = sums & (1 << _LOW_BITS) - 1
        yield name, sums
    for name in (*_HISTOGRAMS, _STANDINGS) if len(tally.standings.keys) else _HISTOGRAMS:
        histograms = getattr(tally, name)
        yield f"{name}.keys", histograms.keys
        yield f"{name}.counts", histograms.counts
    for name, counts in tally.cells.items():
        yield _CELLS + name, counts


def _result(
    head: Mapping[str, Any], stream: io.BufferedReader, facts: Mapping[str, Any]
) -> Tally | Failure:
    if "failed_game" in head:
        return Failure(head["failed_game"], head["reason"])
    return _tally(head, stream, facts)


def _tally(head: Mapping[str, Any], stream: io.BufferedReader, facts: Mapping[str, Any]) -> Tally:
    def read(shape: Sequence[int]) -> np.ndarray:
        content = stream.read(math.prod(shape) * _NUMBER.itemsize)
        return np.frombuffer(content, _NUMBER).reshape(shape).astype(np.int64)

    def sums(name: str, terms: Sequence[str]) -> np.ndarray:
        found = arrays[name]
        if f"{name}.high" in arrays:
            found = (arrays[f"{name}.high"].astype(object) << _LOW_BITS) + found.astype(object)
        return found[:, [facts[name].index(term) for term in terms]]

    def histograms(name: str) -> Histograms:
        return Histograms(arrays[f"{name}.keys"], arrays[f"{name}.counts"])

    arrays = {name: read(shape) for name, shape in head["arrays"].items()}
    values, lengths, examples = map(histograms, _HISTOGRAMS)
    return Tally(
        games=head["games"],
        sums=sums("sums", SUMS),
        cross=sums("cross", CROSS),
        values=values,
        lengths=lengths,
        examples=examples,
        cells={n.removeprefix(_CELLS): a for n, a in arrays.items() if n.startswith(_CELLS)},
        decisions=head["decisions"],
        slips=head.get("slips", {}),
        unwatched=head.get("unwatched", head["games"]),
        standings=histograms(_STANDINGS) if f"{_STANDINGS}.keys" in arrays else NO_COUNTS,
        trainings={
            each: _tally(json.loads(stream.readline()), stream, facts)
            for each in head.get("trainings", ())
        },
    )
