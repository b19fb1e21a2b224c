"""What decides an entry point's machine code, beside its code. This does not load numba."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from balance.native.cards import Naming
from balance.native.records import Access, Layout, Record
from balance.native.words import Word


@dataclass(frozen=True)
class RecordArgument:
    """Stands for an argument that is a record."""

    layout: Layout
    access: Access = "write"

    def __repr__(self) -> str:
        return f"{self.access} {self.layout.key}"


def argument_for(value: Any) -> Any:
    """A `RecordArgument`, an array's `(dtype, dimensions, writable)`, or a number's class."""
    if isinstance(value, Record):
        return RecordArgument(value._layout, "write" if value._writable else "read")
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise TypeError("compiled functions take C-ordered arrays only")
        return (value.dtype, value.ndim, value.flags.writeable)
    for number in (bool, np.bool_), (int, np.integer), (float, np.floating):
        if isinstance(value, number):
            return number[0]
    raise TypeError(f"compiled functions cannot take {type(value).__name__}")


@dataclass(frozen=True)
class Care:
    """What is checked and noted in an entry point, beyond what its code says."""

    checked: bool = False
    """Indices and narrow fields everywhere; and in users' code, all that `careful` checks."""
    traced: bool = False
    """Whether users' lines note that they were reached."""
    truth_slip: int = 0
    """The slip, if any, that it is for the function to return True or False."""
    is_play: bool = False
    """Whether the function plays a user's game, and so may return what `ending_of` takes."""
    naming: Naming = Naming()  # noqa: RUF009
    options: Word | None = field(default=None, repr=False)
    """If the function makes a decision among cards or named options, those."""
