"""The parts that documents share: the opening sentences, the last page, and rows of estimates."""

import math
from collections.abc import Iterable, Sequence

from balance import __version__
from balance.analysis import wording
from balance.analysis.estimates import Estimate
from balance.core.scenario import Scenario
from balance.report.about import About
from balance.report.charts import scales, style
from balance.report.charts.rows import Mark, Row, Rows
from balance.report.charts.text import prose, table
from balance.report.outline import FULL, Panel, Section, width_of
from balance.report.words import phrases

WIDTH = width_of(FULL)
INTERVALS = "Black lines are 95% intervals."
MOST_ROWS = 200
"""Of a chart or a table; more would be slow to draw, and unread."""
_HOW_TO_READ = (
    "Simulated games vary by chance, so each figure has a 95% interval: the range in which the "
    "true figure probably lies. More games narrow it. The figures describe the strategy named "
    "below, and people may play better or worse."
)


def lead(findings: Sequence[str], cautions: Sequence[str] = ()) -> list[Panel]:
    parts = ((findings, "bullets"), (cautions, "warning"))
    return [Panel("", "", "", prose(text, WIDTH, look=look)) for text, look in parts if text]


def closing(
    scenario: Scenario, about: About, replays: Sequence[Panel] = (), simulated: bool = True
) -> Section:
    """The settings changed, and the command that repeats the run."""
    game = scenario.game
    versions = f"Made by balance {__version__}, with version {game.version} of the game's rules."
    notes = [*[_HOW_TO_READ] * simulated, versions]
    panels = [Panel("", "", "", prose(notes, WIDTH, style.LABEL)), *replays]
    if about.changes:
        rows = [(key, phrases.setting_text(value)) for key, value in about.changes.items()]
        changes = table(("Setting", "Value"), rows, WIDTH, style.CODE)
        panels.append(Panel("", "Settings changed from the published game", "", changes))
    else:
        unchanged = prose(["None: this is the game as published."], WIDTH, style.LABEL)
        panels.append(Panel("", "Settings changed", "", unchanged))
    if about.command:
        panels.append(
            Panel("", "To repeat this run", "", prose([about.command], WIDTH, style.CODE))
        )
    return Section("About this report", panels)


def estimate_row(label: str, estimate: Estimate, is_rate: bool, strong: bool = False) -> Row:
    mark = Mark(estimate, style.ORANGE if strong else style.SKY)
    shown, interval = wording.value(estimate, is_rate), wording.interval(estimate, is_rate)
    return Row(label, [mark], [shown], [interval], strong)


def ends_of(rows: Iterable[Row]) -> list[float]:
    """Every value and end of an interval, for choosing a scale."""
    ends = (end for row in rows for mark in row.marks for end in mark.estimate[:3])
    return [end for end in ends if math.isfinite(end)]


def bars(rows: Sequence[Row], is_rate: bool) -> Rows:
    return Rows(rows[:MOST_ROWS], scales.level(ends_of(rows), is_rate), reference=0)


def left_out(count: int, shown: int = MOST_ROWS) -> str:
    """A sentence to end a note with, if not everything is drawn."""
    return f" Only {shown:,} of the {count:,} are shown." * (count > shown)
