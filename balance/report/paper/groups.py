"""Charts made of other charts."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.report.paper import lettering, style
from balance.report.paper.area import Area
from balance.report.paper.drawable import Divisible, Drawable

_GAP = 5.0
BETWEEN = 12.0


@dataclass(frozen=True)
class Pile(Divisible):
    """One above another."""

    rows: Sequence[Drawable]

    def height(self, width: float) -> float:
        return sum(chart.height(width) + _GAP for chart in self.rows) - _GAP

    def draw(self, area: Area) -> None:
        y = 0.0
        for chart in self.rows:
            chart.draw(area.part(0, y, area.width, chart.height(area.width)))
            y += chart.height(area.width) + _GAP


@dataclass(frozen=True)
class Abreast(Drawable):
    """Named charts side by side, in a row that has so many places."""

    charts: Sequence[tuple[str, Drawable]]
    places: int

    def _each(self, width: float) -> float:
        return (width + BETWEEN) / self.places - BETWEEN

    def _names(self, width: float) -> list[list[str]]:
        return [lettering.wrap(name, self._each(width), style.LABEL, 3) for name, _ in self.charts]

    def _top(self, width: float) -> float:
        is_named = any(name for name, _ in self.charts)
        lines = max(map(len, self._names(width))) if is_named else 0
        return lines * style.LABEL.leading + 2

    def height(self, width: float) -> float:
        return self._top(width) + max(chart.height(self._each(width)) for _, chart in self.charts)

    def draw(self, area: Area) -> None:
        each, top = self._each(area.width), self._top(area.width)
        for at, ((_, chart), name) in enumerate(
            zip(self.charts, self._names(area.width), strict=True)
        ):
            x = at * (each + BETWEEN)
            area.paragraph(x, 0, name, style.LABEL)
            chart.draw(area.part(x, top, each, chart.height(each)))


def multiples(
    keys: Sequence[Drawable], charts: Sequence[tuple[str, Drawable]], places: int
) -> Pile:
    """Small multiples under their keys, which stay on a page with the first of them."""
    first, *rest = (
        Abreast(charts[at : at + places], places) for at in range(0, len(charts), places)
    )
    return Pile([Pile([*keys, first]), *rest])


@dataclass(frozen=True)
class Beside(Drawable):
    """A chart of a fixed width, with another in the room to its right."""

    first: Drawable
    first_width: float
    second: Drawable

    def _rest(self, width: float) -> float:
        return width - self.first_width - BETWEEN

    def height(self, width: float) -> float:
        return max(self.first.height(self.first_width), self.second.height(self._rest(width)))

    def draw(self, area: Area) -> None:
        rest = self._rest(area.width)
        self.first.draw(area.part(0, 0, self.first_width, self.first.height(self.first_width)))
        self.second.draw(area.part(area.width - rest, 0, rest, self.second.height(rest)))
