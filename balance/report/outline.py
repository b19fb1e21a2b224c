"""What a report holds, as plain data. Terminal, notebook, browser and paper only draw it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from balance.analysis.estimates import Estimate
from balance.analysis.story import Turn
from balance.report.charts import Chart, Headlines
from balance.report.scales import Scale

FULL, HALF, THIRD = 6, 3, 2
"""A panel's span, in sixths of the page."""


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
    brief: bool = False
    """Whether the summary on a terminal or in a notebook has it: it is then words or a table."""


@dataclass(frozen=True)
class Section:
    heading: str
    panels: Sequence[Panel]
    together: bool = False
    """Whether it takes a new page rather than run on to one."""
    may_be_cut: bool = False
    """Whether paper may leave out the end of its tables, which a summary shows whole."""
    front: bool = False
    """Whether it must stand whole on page one, which it then shares only with the findings."""


@dataclass(frozen=True)
class Narration:
    """One game, told."""

    turns: Sequence[Turn]
    ending: str


@dataclass(frozen=True)
class Dial:
    """A setting that a sweep varies."""

    name: str
    values: Sequence[str]
    is_numeric: bool


@dataclass(frozen=True)
class Reading:
    """One scenario of a sweep."""

    place: Sequence[int]
    """On each dial."""
    level: Estimate
    """The figure that it is judged by."""
    verdict: str
    figures: Sequence[Sequence[str]]
    """For each measure: its value and interval, and its paired difference and interval."""


@dataclass(frozen=True)
class Dials:
    """Every scenario of a sweep, for a reader to pick from. Only a browser draws it."""

    dials: Sequence[Dial]
    measures: Sequence[str]
    """What is judged comes first."""
    readings: Sequence[Reading]
    """The one to begin with is first. Those that could not be played have none."""
    scale: Scale
    note: str


@dataclass(frozen=True, kw_only=True)
class Outline:
    title: str
    kind: str
    """Printed over the title: "Simulation report"."""
    footer: str
    """The strategy, games and seed."""
    heading: str
    """The same in one line, which opens a summary."""
    seats: Sequence[int] = ()
    """How many played, in each scenario."""
    headlines: Headlines | None = None
    findings: Sequence[str] = ()
    failed: bool = False
    """Whether the first finding is that what was asked for could not be done."""
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    """What was read from the designer's files, and what was not tried."""
    opening: Sequence[Panel] = ()
    """What paper draws before the narration."""
    narration: Narration | None = None
    dials: Dials | None = None
    sections: Sequence[Section] = ()
    printout: str = ""
    """The text of a file, which is then the whole of the summary."""

    def findings_to_tell(self, more: Sequence[str] = ()) -> list[str]:
        """Less those that are warnings too, and so stand just below."""
        return [each for each in (*self.findings, *more) if each not in self.warnings]

    def panels(self) -> Iterator[Panel]:
        yield from self.opening
        for section in self.sections:
            yield from section.panels
