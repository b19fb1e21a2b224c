"""What every result can do: print itself, give its JSON, and write a table or a report."""

from __future__ import annotations

import abc
import dataclasses
import logging
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from balance import __version__, files
from balance.analysis.moves import Moved
from balance.analysis.played import Played
from balance.analysis.slips import Slip
from balance.analysis.summary import Summary
from balance.experiments.request import File, Outputs
from balance.experiments.since import Gist, as_data
from balance.report import About, Outline, forms, spreadsheet
from balance.report.contents import moved, room
from balance.report.html import notebook
from balance.running.description import Description

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

SCHEMA_VERSION = 1


class Result(abc.ABC):
    """Printed, or shown in a notebook, a result gives the summary that its command prints."""

    def __init__(self, notes: Sequence[str] = ()) -> None:
        self._notes = list(notes)
        self._ledger = files.ledger()
        """Kept, so that what is written later cannot replace the command's inputs either."""
        self._moved: Moved | None = None
        """Since the run before, for a command that is watching."""

    @property
    @abc.abstractmethod
    def table(self) -> pd.DataFrame:
        """The main table, which `--csv` writes."""

    @property
    @abc.abstractmethod
    def warnings(self) -> list[str]: ...

    def _slips(self) -> list[Slip]:
        """Those among its warnings, which a batch gathers from all its runs."""
        return []

    @abc.abstractmethod
    def _data(self) -> dict[str, Any]: ...

    @abc.abstractmethod
    def _contents(self, whole: bool) -> Outline:
        """Without `whole`, it may leave out all that a summary does not show."""

    def _gist(self) -> Gist:
        """What the next run of a watch is held against."""
        return Gist()

    def _outline(self, whole: bool) -> Outline:
        """The warnings are added here, so that no report can lack one."""
        contents = self._contents(whole)
        outline = dataclasses.replace(contents, warnings=self.warnings, notes=self._notes)
        # Paper tells of the files as they are, to a reader who never saw the run before.
        return moved.added_to(outline, self._moved) if self._moved and not whole else outline

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. A figure that could not be measured is None."""
        data = {"schema_version": SCHEMA_VERSION, **self._data(), "warnings": self.warnings}
        if self._moved:
            data["since_last_run"] = as_data(self._moved)
        return as_json(data)

    def to_csv(self, path: File) -> None:
        """The main table, as CSV or, for `x.xlsx`, as a workbook."""
        with self._ledger.in_force():
            self._write_table(path)

    def _write_table(self, path: File) -> None:
        spreadsheet.write_frame(self.table, path)

    def report(self, path: File) -> None:
        """`x.pdf` is a document, `x.html` a page for a browser, and `x.png` a one-page overview.

        A folder gets one PNG a figure.
        """
        with self._ledger.in_force():
            if forms.form_of(path) == "html":
                from balance.report.html import page

                with room.on_a_screen():
                    outline = self._outline(whole=True)
                page.save(outline, path)
            else:
                from balance.report import paper

                paper.save(self._outline(whole=True), path)

    def figures(self) -> dict[str, Figure]:
        """The report's figures, by name."""
        from balance.report import paper

        return paper.figures(self._outline(whole=True))

    def _note(self, *notes: str) -> None:
        """Tell the user now, and keep it for the reports."""
        for text in notes:
            logging.getLogger("balance").warning("%s", text)
        self._notes += notes

    def _write(self, outputs: Outputs) -> None:
        if outputs.csv is not None:
            self.to_csv(outputs.csv)
        for path in outputs.reports:
            self.report(path)

    def __repr__(self) -> str:
        from balance.report import terminal

        return terminal.as_text(self._outline(whole=False))

    def _repr_html_(self) -> str:
        return notebook.as_html(self._outline(whole=False))


def as_json(value: Any) -> Any:
    """`value` with only what JSON has: no NaN, tuples or NumPy numbers."""
    if isinstance(value, Mapping):
        return {str(key): as_json(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(inner) for inner in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value.item() if hasattr(value, "item") else value


def chosen_data(summary: Summary) -> dict[str, Any]:
    """The JSON's keys for the figures given with `--measure`; none without it."""
    chosen = {each.name: summary.estimate(each.name) for each in summary.chosen}
    if not chosen:
        return {}
    return {
        "measures": {name: each.value for name, each in chosen.items()},
        "measures_ci": {name: each[1:3] for name, each in chosen.items()},
    }


def about(
    scenario: Description, command: str, replay: str = "", version: str = __version__
) -> About:
    return About(command, scenario.changes(), replay, version)


def about_run(played: Played) -> About:
    """Of a job's baseline. The `--across` values are no change to it: the command has them."""
    plan, totals = played.plan, played.totals
    described = about(totals.descriptions[0], plan.command, plan.replay, totals.version)
    across = plan.entries[0].across
    changes = {key: value for key, value in described.changes.items() if key not in across}
    return dataclasses.replace(described, changes=changes)
