"""A player's network, in whole numbers: a row of weights for each value of each feature.

The rows for what a seat sees are added up, and pass through two layers. A choice's score is the
product of the result with the sum of the rows for that choice's traits.
"""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from balance.learning.sources import Meaning, Source

WIDE, NARROW = 64, 32
"""The layers. The narrow one's last unit is always 1."""
WEIGHT_BITS, UNIT_BITS = 10, 8
"""Binary places of a weight, and of what a unit gives."""
LARGEST_WEIGHT, LARGEST_UNIT = 7.9, 15.9
"""With these, no sum of the narrow layer passes 32 bits."""
NIBBLE = 4
_LINE = 64
_LEAST, _MOST = -(1 << 63), (1 << 63) - 1


def aligned(array: np.ndarray) -> np.ndarray:
    """A copy that begins on a line of the processor's cache, so that no vector straddles two."""
    room = np.empty(array.nbytes + _LINE, np.uint8)
    copy = room[-room.ctypes.data % _LINE :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy


@dataclass(frozen=True)
class Feature:
    """One source, with a row for each `1 << shift` values; or four of its bits, from `shift` up."""

    source: str
    meaning: Meaning
    low: int = _LEAST
    high: int = _MOST
    shift: int = 0
    usual: int = 0
    """Taken for its value in a game that no longer has it."""
    labels: tuple[str, ...] = ()
    parts: tuple[Feature, ...] = ()
    """With these it has no source, but a row for each combination of theirs."""

    @property
    def read(self) -> tuple[Feature, ...]:
        """Those whose sources it needs."""
        return self.parts or (self,)

    @property
    def key(self) -> Hashable:
        """The same for one that can take over its weights."""
        ranges = tuple((each.source, each.low, each.high) for each in self.parts)
        return self.source, self.shift if self.meaning == "bits" else None, ranges

    @property
    def mask(self) -> int:
        return (1 << NIBBLE) - 1 if self.meaning == "bits" else -1

    @property
    def first(self) -> int:
        return 0 if self.meaning == "bits" else self.low >> self.shift

    @property
    def rows(self) -> int:
        return 1 << NIBBLE if self.meaning == "bits" else (self.high >> self.shift) - self.first + 1

    def rows_of(self, values: np.ndarray) -> np.ndarray:
        return (values.clip(self.low, self.high) >> self.shift & self.mask) - self.first

    def values(self) -> np.ndarray:
        """The least of each row."""
        return np.arange(self.first, self.first + self.rows) << self.shift

    def relabelled(self, labels: tuple[str, ...]) -> Feature:
        if not (self.labels and labels) or labels == self.labels:
            return self
        return replace(self, low=min(self.low, 0), high=len(labels) - 1, labels=labels)


@dataclass(frozen=True)
class Encoding:
    seen: tuple[Feature, ...]
    traits: Mapping[str, tuple[Feature, ...]]
    """Of the choices of each decision that is learned."""

    @property
    def read(self) -> list[Feature]:
        return [part for each in self.seen for part in each.read]

    @property
    def all_traits(self) -> list[Feature]:
        return [each for own in self.traits.values() for each in own]

    @property
    def input_starts(self) -> list[int]:
        """Of each feature's rows, and then their end. Each decision has one before them."""
        return _starts(self.seen, len(self.traits))

    @property
    def output_starts(self) -> list[int]:
        """Likewise. The first row of all is for the worth of the position."""
        return _starts(self.all_traits, 1)

    def spans(self, decision: str) -> list[tuple[Feature, int]]:
        """Each of a decision's traits, with its first row."""
        owners = [name for name, own in self.traits.items() for _ in own]
        found = zip(owners, self.all_traits, self.output_starts, strict=False)
        return [(feature, start) for name, feature, start in found if name == decision]

    def relabelled(
        self, sources: Mapping[str, Source], traits: Mapping[str, Mapping[str, Source]]
    ) -> Encoding:
        """For a game in which cards or options may have come, gone or moved."""

        def now(features: Sequence[Feature], known: Mapping[str, Source]) -> tuple[Feature, ...]:
            return tuple(
                each.relabelled(known[each.source].labels) if each.source in known else each
                for each in features
            )

        own = {name: now(each, traits.get(name, {})) for name, each in self.traits.items()}
        return Encoding(now(self.seen, sources), own)


@dataclass(frozen=True, eq=False)
class Network:
    encoding: Encoding
    inputs: np.ndarray
    """int16, `[row, WIDE]`"""
    middle: np.ndarray
    """`[WIDE + 1, NARROW]`: the last row is added as it is."""
    outputs: np.ndarray
    """`[row, NARROW]`"""

    def recoded(self, encoding: Encoding) -> Network:
        """One that makes the same choices, as far as the other encoding lets it."""
        if encoding == self.encoding:
            return self
        old = self.encoding
        had = _tables(self.inputs, zip(old.seen, old.input_starts, strict=False))
        places = [list(old.traits).index(e) if e in old.traits else 0 for e in encoding.traits]
        own, kept = self.inputs[places].astype(np.int64), {each.key for each in encoding.seen}
        for feature, rows in had.values():
            if feature.key not in kept:
                own += rows[feature.rows_of(np.array(feature.usual))]
        inputs = [own.clip(-32767, 32767), *(_moved(each, had, WIDE) for each in encoding.seen)]
        outputs = [self.outputs[:1]]
        for name, traits in encoding.traits.items():
            had = _tables(self.outputs, old.spans(name))
            outputs += [_moved(each, had, NARROW) for each in traits]
        inputs_, outputs_ = (
            aligned(np.vstack(each).astype(np.int16)) for each in (inputs, outputs)
        )
        return Network(encoding, inputs_, self.middle, outputs_)


_Tables = Mapping[Hashable, tuple[Feature, np.ndarray]]


def _starts(features: Sequence[Feature], first: int) -> list[int]:
    return list(itertools.accumulate((each.rows for each in features), initial=first))


def _tables(weights: np.ndarray, spans: Iterable[tuple[Feature, int]]) -> _Tables:
    return {each.key: (each, weights[start : start + each.rows]) for each, start in spans}


def _moved(feature: Feature, had: _Tables, width: int) -> np.ndarray:
    """Its rows, from those of the same feature as it was. A new card gets the others' mean."""
    if feature.key not in had:
        return np.zeros((feature.rows, width), np.int16)
    old, rows = had[feature.key]
    values = feature.values()
    moved = rows[old.rows_of(values)]
    if old.labels and feature.labels:
        for at in np.flatnonzero((values >= 0) & (values < len(feature.labels))):
            label = feature.labels[values[at]]
            if label in old.labels:
                moved[at] = rows[old.rows_of(np.array(old.labels.index(label)))]
            else:
                moved[at] = rows.sum(axis=0) // len(rows)
    return moved
