"""The result of a batch: each run's own, and one table of them all."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.analysis import wording
from balance.analysis.comparison import WIN_RATE, Variant
from balance.analysis.plans import BEST
from balance.analysis.verdicts import Conclusion
from balance.errors import plural
from balance.experiments.display import Block, Grid, Heading
from balance.experiments.experiment import label_of
from balance.experiments.result import Result
from balance.experiments.tune.result import Tuned

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS_SHOWN = 12
"""For one run. The table, the CSV and the JSON have them all."""
_HEADER = ("Run", "Scenario", "Strategy", "Games", "Wins", "95% interval", "Change", "Verdict")
_COLUMNS = (
    *("run", "command", "game", "label", "strategy", "seed", "games"),
    *("win_rate", "win_rate_low", "win_rate_high", "difference", "difference_low"),
    *("difference_high", "mean_turns", "timeouts", "verdict"),
)
_NO_RESULT = "no result"


@dataclass(frozen=True)
class _Line:
    label: str
    variant: Variant
    verdict: str
    brief_verdict: str


@dataclass(frozen=True)
class BatchRun:
    name: str
    command: str
    result: Any
    """None if there is none, and then `problem` says why."""
    problem: str = ""

    @functools.cached_property
    def lines(self) -> list[_Line]:
        """One for each scenario; of a tune's candidates, only the one chosen."""
        if self.result is None:
            return []
        variants = self.result._played.variants
        if isinstance(self.result, Tuned):
            variants = [each for each in variants if each.is_baseline or each.label == BEST]
        return list(map(self._line, variants))

    def _line(self, variant: Variant) -> _Line:
        label, verdict, brief = variant.label, "", ""
        if isinstance(self.result, Tuned) and not variant.is_baseline:
            label = label_of(self.result.changes) or "no change"
            verdict = brief = "targets met" if self.result.reached else "targets missed"
        elif variant.unwinnable:
            verdict = brief = Conclusion.UNWINNABLE.value
        elif not variant.is_baseline:
            verdict, brief = str(variant.verdict), variant.verdict.brief
        if variant.group:
            label += f" ({variant.group})"
        return _Line(label, variant, verdict, brief)


class Batch(Result):
    """`runs` has each run's result by its name.

    `reached` is false if a tune missed its targets, or if a run has no result.
    """

    def __init__(self, title: str, folder: Path, runs: Sequence[BatchRun]) -> None:
        super().__init__()
        self._title, self._folder, self._runs = title, folder, runs
        self.runs = {run.name: run.result for run in runs if run.result is not None}
        self.reached = len(self.runs) == len(runs) and all(
            each.reached for each in self.runs.values() if isinstance(each, Tuned)
        )

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row for each scenario of each run."""
        import pandas as pd

        frame = pd.DataFrame([row for run in self._runs for row in _rows(run)], columns=_COLUMNS)
        return frame.astype(dict.fromkeys(("seed", "games", "timeouts"), "Int64"))

    @property
    def warnings(self) -> list[str]:
        return [f"{run.name}: {text}" for run in self._runs for text in _warnings(run)]

    def _data(self) -> dict[str, Any]:
        runs = [
            {"name": run.name, "command": run.command}
            | (run.result.to_dict() if run.result is not None else {"error": run.problem})
            for run in self._runs
        ]
        return {"title": self._title, "reached": self.reached, "runs": runs}

    def _shown(self) -> list[list[str]]:
        return [row for run in self._runs for row in _shown_rows(run)]

    def _blocks(self) -> list[Block]:
        return [
            Heading(f"{self._title}: {plural(len(self._runs), 'run')}"),
            Grid(_HEADER, self._shown(), (0, 1, 2, 7)),
            f"For one run in full: balance report {self._folder / 'NAME'}",
        ]

    def _document(self) -> Any:
        """The summary table, and then what each run's own overview has."""
        from balance.report import Document
        from balance.report.charts.text import table
        from balance.report.contents.common import WIDTH, lead
        from balance.report.outline import Outline, Panel, Section

        summary = table(_HEADER, self._shown(), WIDTH)
        sections = [Section("Summary", [Panel("summary", "Every run", "", summary, key=True)])]
        for name, result in self.runs.items():
            own = result._document().outline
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
            opening = [replace(own.lead[0], note=f"{own.title} · {own.footer}"), *own.lead[1:]]
            sections.append(Section(name, [*opening, *figures]))
        footer = f"{plural(len(self._runs), 'run')}, each with its own strategy and seed"
        problems = [f"{run.name}: {run.problem}" for run in self._runs if run.problem]
        return Document(Outline(self._title, "Batch report", footer, lead((), problems), sections))


def _warnings(run: BatchRun) -> list[str]:
    return [run.problem] if run.result is None else run.result.warnings


def _rows(run: BatchRun) -> Iterator[dict[str, Any]]:
    own = {"run": run.name, "command": run.command}
    if run.result is None:
        yield own | {"verdict": _NO_RESULT}
    for line in run.lines:
        summary = line.variant.summary
        estimates = {
            "win_rate": summary.estimate(WIN_RATE),
            "difference": line.variant.difference(),
        }
        row: dict[str, Any] = own | {"game": summary.scenario.game.name, "label": line.label}
        row |= {"strategy": summary.scenario.strategy_label, "verdict": line.verdict}
        row |= {"seed": summary.seed, "games": summary.games}
        row |= {"mean_turns": summary.estimate("turns").value}
        for name, each in estimates.items():
            row |= {name: each.value, f"{name}_low": each.low, f"{name}_high": each.high}
        yield row | {"timeouts": summary.outcome_count("timeout")}


def _shown_rows(run: BatchRun) -> Iterator[list[str]]:
    def only(label: str, verdict: str = "", name: str = "") -> list[str]:
        return [name, label, *[""] * (len(_HEADER) - 3), verdict]

    if run.result is None:
        yield only("", _NO_RESULT, run.name)
    for at, line in enumerate(run.lines[:_MOST_ROWS_SHOWN]):
        variant, summary = line.variant, line.variant.summary
        won = summary.estimate(WIN_RATE)
        yield [
            "" if at else run.name,
            line.label,
            summary.scenario.strategy_label,
            f"{summary.games:,}",
            wording.value(won, True),
            wording.interval(won, True),
            "" if variant.is_baseline else wording.change(variant.difference(), True),
            line.brief_verdict,
        ]
    if len(run.lines) > _MOST_ROWS_SHOWN:
        yield only(f"and {len(run.lines) - _MOST_ROWS_SHOWN:,} more")
