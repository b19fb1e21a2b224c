"""The parts that reports share: the last page, and rows of estimates."""

import math
from collections.abc import Container, Iterable, Sequence

from balance.analysis import wording
from balance.analysis.estimates import Estimate
from balance.analysis.summary import Summary
from balance.errors import plural
from balance.report import palette, scales
from balance.report.about import About
from balance.report.charts import (
    Bar,
    Bars,
    Mark,
    Remark,
    Table,
    Text,
)
from balance.report.contents import room
from balance.report.outline import HALF, Panel, Section
from balance.report.words import phrases

INTERVALS = "Black lines are 95% intervals."
_MOST_ROWS = 120
"""Of a chart or a table on paper; more would be slow to draw, and unread."""
_HOW_TO_READ = (
    "Simulated games vary by chance, so each figure has a 95% interval: the range in which the "
    "true figure probably lies. More games narrow it. The figures describe the strategies "
    "that played, and people may play better or worse."
)


def closing(about: About, replays: Sequence[Panel] = (), simulated: bool = True) -> Section:
    """The settings changed, and the command that repeats the run."""
    notes = [f"Results from balance {about.version}."]
    if simulated:
        notes.insert(0, _HOW_TO_READ)
    panels = [Panel("", "", "", Text(notes)), *replays]
    changes = [_assignment(key, value) for key, value in about.changes.items()]
    listing = Text(changes, is_code=True) if changes else Text(["None."])
    panels.append(Panel("", "Settings changed from the published game", "", listing))
    if about.command:
        panels.append(Panel("", "To repeat this run", "", Text([about.command], is_code=True)))
    return Section("About this report", panels, together=True)


def brief(chart: Table | Text, title: str = "", name: str = "") -> Panel:
    """A panel that the summary has too."""
    return Panel(name, title, "", chart, brief=True)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], words: int = 2) -> Table:
    """Less the columns that are empty. The first `words` of them hold no figures."""
    kept = [at for at in range(len(headings)) if any(row[at] for row in rows)]
    return Table(
        [headings[at] for at in kept],
        [[row[at] for at in kept] for row in rows],
        [place for place, at in enumerate(kept) if at < words],
    )


def _assignment(key: str, value: object) -> str:
    """A drawing, such as a board, starts on its own line."""
    text = phrases.setting_text(value)
    return f"{key} =\n{text}" if "\n" in text else f"{key} = {text}"


def ends_of(rows: Iterable[Bar]) -> list[float]:
    """Every value and end of an interval, for choosing a scale."""
    ends = (end for row in rows for mark in row.marks for end in mark.estimate[:3])
    return [end for end in ends if math.isfinite(end)]


def bars(
    labels: Sequence[str], found: Sequence[Estimate], is_rate: bool, strong: Container[int] = ()
) -> Bars:
    """A bar for each estimate; those at the `strong` places are picked out."""
    texts = phrases.values(found, is_rate)
    rows = [
        Bar(
            labels[at],
            [Mark(estimate, palette.MARKED if at in strong else palette.SKY)],
            [texts[at]],
            [wording.interval(estimate, is_rate)],
            at in strong,
        )
        for at, estimate in enumerate(found[: most_rows()])
    ]
    return Bars(rows, scales.level(ends_of(rows), is_rate), reference=0)


def nothing(name: str, title: str, summary: Summary) -> Panel:
    """In place of a figure of something that never happened."""
    text = f"Nothing to draw: this did not happen in {plural(summary.games, 'game')}."
    return Panel(name, title, "", Remark(text), HALF)


def most_rows() -> int:
    return room.most(_MOST_ROWS)


def left_out(count: int, shown: int | None = None) -> str:
    """A sentence to end a note with, if not everything is drawn."""
    shown = most_rows() if shown is None else shown
    return f" Only {shown:,} of the {count:,} are shown." if count > shown else ""
