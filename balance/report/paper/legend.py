"""A key: swatches with their names, flowing over as many lines as they need."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from balance.report import charts, palette
from balance.report.paper import lettering, style
from balance.report.paper.area import Area
from balance.report.paper.drawable import Drawable

Swatch = Callable[[Area], None]
"""Fills a small square."""
SWATCH = 11.0
_LINE = 14.0
_MOST_ENTRIES = 60
_STEPS = 24
_STROKE = 20.0


def patch(colour: str) -> Swatch:
    return lambda area: area.boxes([(1.5, 1.5, SWATCH - 3, SWATCH - 3)], colour)


@dataclass(frozen=True)
class Legend(Drawable):
    entries: Sequence[tuple[str, Swatch]] = ()

    def _placed(self, width: float) -> list[tuple[float, float, str, Swatch]]:
        entries = list(self.entries[:_MOST_ENTRIES])
        if more := len(self.entries) - len(entries):
            entries.append((f"and {more:,} more", patch(palette.WHITE)))
        placed, x, y = [], 0.0, 0.0
        for name, swatch in entries:
            shown = lettering.shorten(name, min(width - SWATCH - 3, 150), style.NOTE)
            length = SWATCH + 3 + lettering.width(shown, style.NOTE)
            if x and x + length > width:
                x, y = 0.0, y + _LINE
            placed.append((x, y, shown, swatch))
            x += length + 10
        return placed

    def height(self, width: float) -> float:
        return self._placed(width)[-1][1] + _LINE if self.entries else 0.0

    def draw(self, area: Area) -> None:
        for x, y, name, swatch in self._placed(area.width):
            swatch(area.part(x, y, SWATCH, SWATCH))
            area.text(x + SWATCH + 3, y + SWATCH / 2, name, style.NOTE)


class PaperLineKey(charts.LineKey, Drawable):
    def _placed(self, width: float) -> list[tuple[float, float, str]]:
        placed, x, y = [], 0.0, 0.0
        for name in self.names:
            shown = lettering.shorten(name, width / 2, style.LABEL)
            length = _STROKE + 4 + lettering.width(shown, style.LABEL)
            if x and x + length > width:
                x, y = 0.0, y + _LINE
            placed.append((x, y + SWATCH / 2, shown))
            x += length + 14
        return placed

    def height(self, width: float) -> float:
        return self._placed(width)[-1][1] + SWATCH / 2

    def draw(self, area: Area) -> None:
        for (x, y, name), (colour, dash) in zip(
            self._placed(area.width), palette.LINES, strict=False
        ):
            area.lines([((x, y), (x + _STROKE, y))], colour, 1.3, dash)
            area.text(x + _STROKE + 4, y, name, style.LABEL)


class PaperRamp(charts.Ramp, Drawable):
    def height(self, width: float) -> float:
        return SWATCH

    def draw(self, area: Area) -> None:
        start, step = lettering.width(self.low, style.NOTE) + 4, 3.0
        boxes = [(start + at * step, 2.0, (_STEPS - at) * step, 7.0) for at in range(_STEPS)]
        colours = style.WARM if self.colours == "warm" else style.COOL
        area.boxes(boxes, [colours(at / (_STEPS - 1)) for at in range(_STEPS)])
        area.text(0, SWATCH / 2, self.low, style.NOTE)
        area.text(start + _STEPS * step + 4, SWATCH / 2, self.high, style.NOTE)
