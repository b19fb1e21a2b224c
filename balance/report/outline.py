"""What a document holds, before it is laid out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.report.charts.chart import Chart

PAGE_WIDTH, PAGE_HEIGHT = 595.0, 842.0
"""A4, in points, as are all lengths."""
MARGIN = 44.0
GUTTER = 22.0
FULL, HALF, THIRD = 6, 3, 2
"""A panel's span, in sixths of the page."""


def width_of(span: int) -> float:
    return (PAGE_WIDTH - 2 * MARGIN + GUTTER) * span / FULL - GUTTER


@dataclass(frozen=True)
class Panel:
    name: str
    """Its name among the figures; empty for text that is no figure."""
    title: str
    """What it shows to be so."""
    note: str
    """What is drawn."""
    chart: Chart
    span: int = FULL
    key: bool = False
    """Whether the one-page overview has it."""
    halved: bool = False
    """Whether it takes only half the width there."""


@dataclass(frozen=True)
class Section:
    heading: str
    panels: Sequence[Panel]
    together: bool = False
    """Whether it takes a new page rather than run on to one."""


@dataclass(frozen=True)
class Outline:
    title: str
    kind: str
    """Printed over the title: "Simulation"."""
    footer: str
    """The strategy, games and seed."""
    lead: Sequence[Panel]
    """What page one and the overview begin with."""
    sections: Sequence[Section]
    overview_note: str = ""
    """What the overview must say of itself, under its figures."""

    def panels(self) -> Iterator[Panel]:
        return (panel for section in self.sections for panel in section.panels)
