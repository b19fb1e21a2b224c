"""Charts made of words: prose, headline figures and tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from matplotlib.path import Path

from balance.report import charts, palette
from balance.report.paper import lettering, style
from balance.report.paper.area import Area
from balance.report.paper.drawable import Divisible, Drawable
from balance.report.paper.style import Type

_INDENT = 11.0
_COLUMN_GAP = 12.0
_PADDING = 2.0
_MOST_LINES_A_CELL = 56
_BOXES = {"warning": (palette.CREAM, palette.ORANGE), "note": (palette.WASH, palette.GREY)}
"""The fill and the edge."""


@dataclass(frozen=True)
class Line:
    text: str
    kind: Type
    above: float = 0.0
    """Space, before the first line of a paragraph."""
    lead: str = ""
    """Bold words before the text."""
    opens: bool = False


@dataclass(frozen=True)
class Prose(Divisible):
    rows: Sequence[Line]
    look: str = "plain"
    """Or `bullets`, or `warning` or `note` for a tinted box."""

    @property
    def _padding(self) -> float:
        return 7.0 if self.look in _BOXES else 0.0

    def height(self, width: float) -> float:
        return sum(line.above + line.kind.leading for line in self.rows) + 2 * self._padding

    def draw(self, area: Area) -> None:
        if self.look in _BOXES:
            boxes = [(0, 0, area.width, area.height), (0, 0, 3, area.height)]
            area.boxes(boxes, _BOXES[self.look])
        x, y, dots = 0.0 if self.look == "plain" else _INDENT, self._padding, []
        for line in self.rows:
            y += line.above
            bold = replace(line.kind, weight="bold")
            if line.opens and self.look == "bullets":
                dots.append((2.5, y + line.kind.leading / 2 + 0.5))
            area.paragraph(x, y, [line.lead], bold)
            y = area.paragraph(x + lettering.width(line.lead, bold), y, [line.text], line.kind)
        area.shapes(Path.unit_circle(), dots, 1.7, palette.BLUE)


def prose(
    paragraphs: Iterable[str], width: float, kind: Type = style.BODY, look: str = "plain"
) -> Prose:
    """Wrapped to a width. In a warning, a few words before a colon are bold."""
    room = width - _INDENT * {"plain": 0, "bullets": 1, "warning": 2, "note": 2}[look]
    rows: list[Line] = []
    for paragraph in paragraphs:
        lead, colon, rest = paragraph.partition(": ")
        indent = lettering.width(lead + colon, replace(kind, weight="bold"))
        if look != "warning" or not rest or indent > room / 2:
            lead, colon, rest, indent = "", "", paragraph, 0.0
        first, *others = lettering.wrap(rest, room, kind, indent=indent)
        above = 0.4 * kind.size if rows else 0.0
        rows.append(Line(first, kind, above, lead + colon, opens=True))
        rows += [Line(text, kind) for text in others]
    return Prose(rows, look)


class PaperRemark(charts.Remark, Drawable):
    stretches = True

    def _lines(self, width: float) -> list[str]:
        return lettering.wrap(self.text, width - 20, style.NOTE, 6)

    def height(self, width: float) -> float:
        return 20 + style.NOTE.leading * len(self._lines(width))

    def draw(self, area: Area) -> None:
        area.boxes([(0, 0, area.width, area.height)], palette.WASH)
        area.paragraph(10, 10, self._lines(area.width), style.NOTE)


class PaperHeadlines(charts.Headlines, Drawable):
    def height(self, width: float) -> float:
        return 64.0

    def draw(self, area: Area) -> None:
        step = (area.width + 8) / len(self.figures)
        room = step - 26
        for at, (name, value, detail) in enumerate(self.figures):
            tile = area.part(at * step, 0, step - 8, area.height)
            tile.boxes([(0, 0, tile.width, tile.height)], palette.WASH)
            size = style.BIG.size * min(room / lettering.width(value, style.BIG), 1)
            tile.text(9, 13, lettering.shorten(name, room, style.LABEL), style.LABEL)
            tile.text(9, 32, value, replace(style.BIG, size=size))
            tile.text(9, 51, lettering.shorten(detail, room, style.NOTE), style.NOTE)


@dataclass(frozen=True)
class PaperTable(Divisible):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    widths: Sequence[float]
    numeric: Sequence[bool]
    kind: Type

    def _cells(self, row: Sequence[str], kind: Type) -> list[list[str]]:
        return [
            lettering.wrap(text, room, kind, _MOST_LINES_A_CELL if "\n" in text else 12)
            for text, room in zip(row, self.widths, strict=True)
        ]

    def _laid(self) -> list[tuple[list[list[str]], Type, float]]:
        rows = [(self.headings, style.NOTE), *((row, self.kind) for row in self.rows)]
        wrapped = [(self._cells(row, kind), kind) for row, kind in rows]
        return [(c, kind, max(map(len, c)) * kind.leading + 2 * _PADDING) for c, kind in wrapped]

    def height(self, width: float) -> float:
        return sum(height for _, _, height in self._laid())

    def draw(self, area: Area) -> None:
        y, rules = 0.0, []
        for cells, kind, height in self._laid():
            x = 0.0
            for lines, room, numeric in zip(cells, self.widths, self.numeric, strict=True):
                align = "right" if numeric else "left"
                area.paragraph(x + room if numeric else x, y + _PADDING, lines, kind, align)
                x += room + _COLUMN_GAP
            y += height
            rules.append(((0.0, y), (x - _COLUMN_GAP, y)))
        area.lines(rules[1:], palette.RULE, 0.4)
        area.lines(rules[:1], palette.MUTED)


def table(chart: charts.Table, width: float) -> PaperTable:
    """If room is short, the widest columns wrap."""
    headings, rows, kind = chart.headings, chart.rows, style.LABEL
    columns = [[row[at] for row in rows] for at in range(len(headings))]
    needed = [
        max(lettering.widest(column, kind), lettering.widest(heading.split(), style.NOTE))
        for heading, column in zip(headings, columns, strict=True)
    ]
    room = width - _COLUMN_GAP * (len(headings) - 1)
    widths = list(needed)
    for done, at in enumerate(sorted(range(len(needed)), key=needed.__getitem__)):
        widths[at] = min(needed[at], room / (len(needed) - done))
        room -= widths[at]
    widths = [each + room / len(widths) for each in widths]
    return PaperTable(headings, rows, widths, chart.numeric(), kind)
