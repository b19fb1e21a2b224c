"""The fields of a record, and how plain Python reads each kind of them.

No value is ever remembered: a number is read from the record's memory each time, so it does not
matter who wrote it, or how. What is remembered is the object that stands for a row, a record or a
link, as an attribute that Python finds without calling anything.
"""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.native.storage import Kind, Known, OneOf, Scalar
from balance.native.words import Word


@dataclass(frozen=True)
class Field:
    """One named field of a record. It is the descriptor too, unless it is a `StoredField`."""

    name: str
    offset: int
    kind: Kind

    def __get__(self, record: Any, owner: type) -> Any:
        if record is None:
            return self
        kind = self.kind
        value = kind.read(record._block, record._offset + self.offset, record._writable)
        if kind.objects or isinstance(kind, Known):
            object.__setattr__(record, self.name, value)
            if kind.is_pointer:
                record._block.add_follower(record)
        return value


class StoredField(property):
    """The descriptor of a field that is stored as one number."""


def descriptor_for(field: Field) -> Field | StoredField:
    stored = operator.attrgetter(f"_numbers_.at_{field.offset}")
    if field.kind.is_number:
        return StoredField(stored)
    if isinstance(field.kind, Word | OneOf):
        values = field.kind.values
        return StoredField(lambda record: values[stored(record)])
    return field


def numbers_class(fields: Iterable[Field]) -> type[ctypes.Structure]:
    """The same layout with only the stored numbers in it, which ctypes reads in C.

    It is not for writing, as ctypes would wrap a value that does not fit.
    """
    members: list[tuple[str, Any]] = []
    end = 0
    for field in fields:
        kind = field.kind
        if kind.is_number or isinstance(kind, Word | OneOf):
            code = kind.packing.format if isinstance(kind, Scalar) else "q"
            members.append((f"before_{field.offset}", ctypes.c_char * (field.offset - end)))
            members.append((f"at_{field.offset}", np.ctypeslib.as_ctypes_type(np.dtype(code))))
            end = field.offset + kind.size
    return type("Numbers", (ctypes.Structure,), {"_fields_": members})
