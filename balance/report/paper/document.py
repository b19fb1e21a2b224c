"""An outline made ready for paper: its charts can be measured, but are not yet on pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.report.outline import FULL
from balance.report.paper.drawable import Drawable

PAGE_WIDTH, PAGE_HEIGHT = 595.0, 842.0
"""A4, in points, as are all lengths."""
MARGIN = 44.0
GUTTER = 22.0


def width_of(span: int) -> float:
    return (PAGE_WIDTH - 2 * MARGIN + GUTTER) * span / FULL - GUTTER


@dataclass(frozen=True)
class Frame:
    """A `Panel` on paper."""

    chart: Drawable
    name: str = ""
    title: str = ""
    note: str = ""
    span: int = FULL
    key: bool = False
    halved: bool = False


@dataclass(frozen=True)
class Chapter:
    """A `Section` on paper."""

    heading: str
    frames: Sequence[Frame]
    together: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    kind: str
    footer: str
    lead: Sequence[Frame]
    """What page one and the overview begin with."""
    front: Sequence[Frame]
    """What must follow whole on page one, even if some of the lead has to wait."""
    after_front: Sequence[Frame]
    """The notes, which a page that is meant for others can do without."""
    chapters: Sequence[Chapter]
    cautions: Drawable | None
    """The warnings and notes again, for when the figures go their separate ways."""
    overview_note: str
    """What the overview must say of itself, under its figures."""

    def frames(self) -> Iterator[Frame]:
        yield from self.front
        for chapter in self.chapters:
            yield from chapter.frames
