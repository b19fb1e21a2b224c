"""The report on a batch: one table of its runs, and then what each run's own overview has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.errors import plural
from balance.report.charts import Table, Text
from balance.report.contents import room
from balance.report.contents.common import brief
from balance.report.outline import Outline, Panel, Section
from balance.report.words import goals, phrases

NO_RESULT = "no result"
_MOST_ROWS = 12
"""For one run. The result's table, the CSV and the JSON have them all."""
_ABOUT = ("Run", "Scenario", "Strategy", "Games")
_FIGURES = ("95% interval", "Change", "Verdict")


@dataclass(frozen=True)
class BatchLine:
    """One scenario of one run."""

    label: str
    name: str
    variant: Variant
    verdict: str
    brief_verdict: str
    entrant: str = ""
    """If it is one strategy of a tournament, and not a whole scenario."""

    @property
    def strategy(self) -> str:
        return self.entrant or self.variant.summary.scenario.strategy_label


def outline(
    title: str, command: str, lines: Mapping[str, Sequence[BatchLine]], own: Mapping[str, Outline]
) -> Outline:
    """Both are by the run's name. A run with no result has no lines, and a summary no outlines.

    `command` shows one of the runs in full.
    """
    has_goals = any(not line.variant.criterion.is_usual for run in lines.values() for line in run)
    header = [*_ABOUT, *(("Measure", "Value") if has_goals else ("Wins",)), *_FIGURES]
    rows = [row for name in lines for row in _rows(name, lines[name], len(header), has_goals)]
    table = Table(header, rows, words=[1])
    summary = [
        Panel("summary", "", "", table, key=True, brief=True),
    ]
    if command:
        summary.append(brief(Text([f"For one run in full, such as the first: {command}"])))
    runs = plural(len(lines), "run")
    return Outline(
        title=title,
        kind="Batch report",
        footer=f"{runs}, each with its own strategy and seed",
        heading=f"{title}: {runs}",
        seats=[line.variant.summary.scenario.seats for run in lines.values() for line in run],
        sections=[Section("Summary", summary), *(_section(name, own[name]) for name in own)],
    )


def _section(name: str, own: Outline) -> Section:
    """Its warnings and notes are with the batch's."""
    opening = [Panel("", "", "", Text(own.findings))]
    if own.headlines:
        opening.insert(0, Panel("", "", "", own.headlines))
    opening[0] = replace(
        opening[0], note=f"{own.title} · {phrases.table_sizes(own.seats)} · {own.footer}"
    )
    figures = [
        replace(
            panel,
            name=panel.name and f"{name} {panel.name}",
            note=f"{panel.note} Run: {name}. {own.footer}.".strip(),
            key=False,
        )
        for panel in own.panels()
        if panel.key
    ]
    return Section(name, [*opening, *figures])


def _rows(
    name: str, lines: Sequence[BatchLine], width: int, has_goals: bool
) -> Iterator[list[str]]:
    blanks = [""] * (width - 3)
    if not lines:
        yield [name, "", *blanks, NO_RESULT]
    most = room.most(_MOST_ROWS)
    for at, line in enumerate(lines[:most]):
        variant, summary = line.variant, line.variant.summary
        by, level = variant.criterion, variant.level()
        yield [
            room.ditto(name) if at else name,
            line.name,
            line.strategy,
            f"{summary.games:,}",
            *([goals.title(by, summary)] if has_goals else []),
            wording.value(level, by.is_rate),
            wording.interval(level, by.is_rate),
            "" if variant.is_baseline else wording.change(variant.change(), by.is_rate),
            line.brief_verdict,
        ]
    if len(lines) > most:
        yield ["", f"and {len(lines) - most:,} more", *blanks, ""]
