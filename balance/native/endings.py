"""What `play` returns, as one whole number: a seat or an outcome, several seats, or nothing."""

from typing import Any

import numpy as np

from balance.native.cards import MOST_SEATS
from balance.native.primitives import inline, whole_number
from balance.native.rows import Row

SEVERAL = 1 << 40
"""Set beside a bit for each of the seats that were returned together."""
NO_SUCH_SEAT = 1 << MOST_SEATS
"""The bit of any of them that could not be a seat."""
NOTHING = 1 << 41
NO_ENDING = "`play` must return an outcome, a seat or a tuple of seats"


def ending_of(returned: Any) -> int:
    if returned is None:
        return NOTHING
    if isinstance(returned, tuple | list | set | np.ndarray | Row):
        return several(returned)
    return whole_number(returned)


@inline
def several(seats: Any) -> int:
    code = SEVERAL
    for each in seats:
        seat = whole_number(each)
        code |= 1 << seat if 0 <= seat < MOST_SEATS else NO_SUCH_SEAT
    return code
