"""Numbers that threads may read and write at once. Like `primitives`, each has a second body."""

import struct

from balance.native.records import Record

_WHOLE, _FLOAT = struct.Struct("q"), struct.Struct("d")


class Shared(Record):
    """A whole number that is never seen half written. Nothing orders it against any other."""

    number: int


def load(shared: Shared) -> int:
    return shared.number


def store(shared: Shared, number: int) -> None:
    shared.number = number


def float_to_bits(value: float) -> int:
    return _WHOLE.unpack(_FLOAT.pack(value))[0]


def bits_to_float(bits: int) -> float:
    return _FLOAT.unpack(_WHOLE.pack(bits))[0]


def fetch_ahead(record: Record) -> None:
    """Have the processor start on fetching a record that will soon be read."""
