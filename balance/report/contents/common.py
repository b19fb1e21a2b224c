"""The parts that documents share: the opening sentences, the last page, and rows of estimates."""

import math
from collections.abc import Container, Iterable, Sequence

from balance.analysis import wording
from balance.analysis.estimates import Estimate
from balance.analysis.summary import Summary
from balance.errors import plural
from balance.report.about import About
from balance.report.charts import scales, style
from balance.report.charts.rows import Mark, Row, Rows
from balance.report.charts.text import Remark, prose
from balance.report.outline import FULL, HALF, Panel, Section, width_of
from balance.report.words import phrases

WIDTH = width_of(FULL)
INTERVALS = "Black lines are 95% intervals."
MOST_ROWS = 120
"""Of a chart or a table; more would be slow to draw, and unread."""
_HOW_TO_READ = (
    "Simulated games vary by chance, so each figure has a 95% interval: the range in which the "
    "true figure probably lies. More games narrow it. The figures describe the strategy named "
    "below, and people may play better or worse."
)


def lead(findings: Sequence[str], cautions: Sequence[str] = ()) -> list[Panel]:
    parts = ((findings, "bullets"), (cautions, "warning"))
    return [Panel("", "", "", prose(text, WIDTH, look=look)) for text, look in parts if text]


def closing(about: About, replays: Sequence[Panel] = (), simulated: bool = True) -> Section:
    """The settings changed, and the command that repeats the run."""
    notes = [*[_HOW_TO_READ] * simulated, f"Results from balance {about.version}."]
    panels = [Panel("", "", "", prose(notes, WIDTH, style.LABEL)), *replays]
    changes = [_assignment(key, value) for key, value in about.changes.items()]
    listing = prose(changes, WIDTH, style.CODE) if changes else prose(["None."], WIDTH, style.LABEL)
    panels.append(Panel("", "Settings changed from the published game", "", listing))
    if about.command:
        panels.append(
            Panel("", "To repeat this run", "", prose([about.command], WIDTH, style.CODE))
        )
    return Section("About this report", panels, together=True)


def _assignment(key: str, value: object) -> str:
    """A drawing, such as a board, starts on its own line."""
    text = phrases.setting_text(value)
    return f"{key} =\n{text}" if "\n" in text else f"{key} = {text}"


def ends_of(rows: Iterable[Row]) -> list[float]:
    """Every value and end of an interval, for choosing a scale."""
    ends = (end for row in rows for mark in row.marks for end in mark.estimate[:3])
    return [end for end in ends if math.isfinite(end)]


def bars(
    labels: Sequence[str], found: Sequence[Estimate], is_rate: bool, strong: Container[int] = ()
) -> Rows:
    """A bar for each estimate; those at the `strong` places are picked out."""
    texts = phrases.values(found, is_rate)
    rows = [
        Row(
            labels[at],
            [Mark(estimate, style.MARKED if at in strong else style.SKY)],
            [texts[at]],
            [wording.interval(estimate, is_rate)],
            at in strong,
        )
        for at, estimate in enumerate(found[:MOST_ROWS])
    ]
    return Rows(rows, scales.level(ends_of(rows), is_rate), reference=0)


def nothing(name: str, title: str, summary: Summary) -> Panel:
    """In place of a figure of something that never happened."""
    text = f"Nothing to draw: this did not happen in {plural(summary.games, 'game')}."
    return Panel(name, title, "", Remark(text), HALF)


def left_out(count: int, shown: int = MOST_ROWS) -> str:
    """A sentence to end a note with, if not everything is drawn."""
    return f" Only {shown:,} of the {count:,} are shown." * (count > shown)
