"""What every chart on paper can do."""

from __future__ import annotations

import abc
from dataclasses import replace
from typing import Any, ClassVar

from balance.report.paper.area import Area

_FEWEST_ROWS = 3


class Drawable(abc.ABC):
    stretches: ClassVar[bool] = False
    """Whether it looks as well at twice the width that it was meant for."""

    @abc.abstractmethod
    def height(self, width: float) -> float: ...

    @abc.abstractmethod
    def draw(self, area: Area) -> None: ...

    def split(self, width: float, room: float) -> tuple[Drawable | None, Drawable | None]:
        """The part that fits in a height, and the part that does not."""
        return (self, None) if self.height(width) <= room else (None, self)


class Divisible(Drawable):
    """A dataclass whose `rows` may run on to another page."""

    rows: Any

    def _with(self, rows: slice) -> Drawable:
        listing: Any = self
        return replace(listing, rows=self.rows[rows])

    def split(self, width: float, room: float) -> tuple[Drawable | None, Drawable | None]:
        fits, too_many = 0, len(self.rows) + 1
        while too_many - fits > 1:
            count = min(2 * fits + 16, (fits + too_many) // 2)
            if self._with(slice(count)).height(width) <= room:
                fits = count
            else:
                too_many = count
        if fits in (0, len(self.rows)):
            return super().split(width, room)
        if fits > 2 * _FEWEST_ROWS:
            fits = min(fits, len(self.rows) - _FEWEST_ROWS)
        return self._with(slice(fits)), self._with(slice(fits, None))
