"""The result of a batch: each run's own, and one table of them all."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance import report
from balance.analysis.comparison import Variant
from balance.analysis.criterion import WIN_RATE, Basis, Criterion
from balance.analysis.estimates import Estimate
from balance.analysis.naming import VARIANT
from balance.analysis.plans import BEST
from balance.analysis.slips import Slip
from balance.analysis.unplayable import Unplayable
from balance.analysis.verdicts import Conclusion
from balance.experiments.card_impact import CardImpact
from balance.experiments.choices import Choices
from balance.experiments.commandline import join
from balance.experiments.experiment import label_of
from balance.experiments.fit import Fit
from balance.experiments.learn import Learned
from balance.experiments.pairs import Pairs
from balance.experiments.result import Result
from balance.experiments.tension import Tension
from balance.experiments.tournament import Tournament
from balance.experiments.tune.result import Tuned
from balance.experiments.variants import goal_columns
from balance.report import Outline
from balance.report.contents import batch as contents

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = (
    *("run", "command", "game", "label", "strategy", "seed", "games"),
    *("win_rate", "win_rate_low", "win_rate_high", "difference", "difference_low"),
    *("difference_high", "mean_turns", "timeouts", "verdict"),
)


@dataclass(frozen=True)
class BatchRun:
    name: str
    command: str
    result: Any
    """None if there is none, and then `problem` says why."""
    problem: str = ""

    @functools.cached_property
    def lines(self) -> list[contents.BatchLine]:
        """One for each scenario; of the candidates of a tune or a fit, only the one chosen."""
        if self.result is None:
            return []
        if isinstance(self.result, Tournament):
            return list(_entrants(self.result))
        variants = self.result._played.variants.values()
        if isinstance(self.result, Learned):
            own, verdict = next(iter(variants)), "improved" if self.result.improved else "no gain"
            return [contents.BatchLine(own.label, own.name, own, verdict, verdict, own.label)]
        if isinstance(self.result, Choices | Tension):
            own, verdict = next(iter(variants)), self.result._verdict
            return [contents.BatchLine(own.label, own.name, own, verdict, verdict)]
        if isinstance(self.result, Tuned):
            variants = [each for each in variants if each.is_baseline or each.label == BEST]
        if isinstance(self.result, Fit):
            variants = [each for each in variants if each.label == self.result._fitted.best.label]
        return list(map(self._line, variants))

    @property
    def unplayable(self) -> list[Unplayable]:
        return [Unplayable(**each) for each in getattr(self.result, "unplayable", ())]

    def _line(self, variant: Variant) -> contents.BatchLine:
        label, verdict, brief = variant.label, "", ""
        if isinstance(self.result, Tuned) and not variant.is_baseline:
            label = label_of(self.result.changes) or "no change"
            verdict = brief = "targets met" if self.result.reached else "targets missed"
        elif isinstance(self.result, Fit):
            verdict = brief = self.result._verdict
        elif isinstance(self.result, Pairs):
            verdict = brief = self.result._verdict(variant.across)
        elif isinstance(self.result, CardImpact) and variant.is_baseline:
            verdict = brief = self.result._verdict(variant.across)
        elif variant.unwinnable:
            verdict = brief = Conclusion.UNWINNABLE.value
        elif not variant.is_baseline:
            verdict, brief = str(variant.verdict), variant.verdict.briefly_told
        name = variant.name
        if name == VARIANT and variant.words:
            name = "; ".join(variant.words)
        if variant.group:
            label, name = f"{label} ({variant.group})", f"{name} ({variant.group_name})"
        return contents.BatchLine(label, name, variant, verdict, brief)


def _by_rival(line: contents.BatchLine) -> Iterator[contents.BatchLine]:
    """A scenario that is judged by rivals has a line for each, with its strength."""
    if not line.variant.rivalry:
        yield line
        return
    league = line.variant.rivalry.after
    for statistic, label in zip(league.statistics, league.labels, strict=True):
        own = replace(line.variant, judged_by=_strength(statistic.name))
        yield replace(line, variant=own, entrant=label)


def _strength(name: str) -> Criterion:
    return Criterion(Basis.STRENGTH, name, "Strength", "strength")


def _entrants(tournament: Tournament) -> Iterator[contents.BatchLine]:
    for variant, league in tournament._leagues.items():
        for rank, at in enumerate(league.ranking, 1):
            name, place = league.names[at], f"ranked {rank}"
            label = f"{name} ({variant.group})" if variant.group else name
            name += f" ({variant.group_name})" if variant.group else ""
            own = replace(variant, judged_by=_strength(league.statistics[at].name))
            yield contents.BatchLine(label, name, own, place, place, league.labels[at])


class Batch(Result):
    """`runs` has each run's result by its name.

    `reached` is false if a tune missed its targets, or if a run has no result.
    """

    def __init__(self, title: str, folder: Path, runs: Sequence[BatchRun]) -> None:
        results = [run for run in runs if run.result is not None]
        super().__init__(_notes(results))
        self._title, self._folder, self._runs = title, folder, runs
        self.runs = {run.name: run.result for run in results}
        self.reached = len(self.runs) == len(runs) and all(
            each.reached for each in self.runs.values() if isinstance(each, Tuned)
        )

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row for each scenario of each run."""
        import pandas as pd

        rows = [row for run in self._runs for row in _rows(run)]
        columns = dict.fromkeys([*_COLUMNS, *(key for row in rows for key in row)])
        frame = pd.DataFrame(rows, columns=list(columns))
        return frame.astype(dict.fromkeys(("seed", "games", "timeouts"), "Int64"))

    @property
    def warnings(self) -> list[str]:
        own = [f"{run.name}: {text}" for run in self._runs for text in _warnings(run)]
        return [*own, *_slip_warnings(self.runs)]

    def _data(self) -> dict[str, Any]:
        runs = [
            {"name": run.name, "command": run.command}
            | (run.result.to_dict() if run.result is not None else {"error": run.problem})
            for run in self._runs
        ]
        return {"title": self._title, "reached": self.reached, "runs": runs}

    def _contents(self, whole: bool) -> Outline:
        lines = {run.name: [e for line in run.lines for e in _by_rival(line)] for run in self._runs}
        own = {name: each._outline(whole) for name, each in self.runs.items()} if whole else {}
        first = [join(["balance", "report", str(self._folder / name)]) for name in self.runs][:1]
        return contents.outline(self._title, "".join(first), lines, own)


def _notes(runs: Sequence[BatchRun]) -> list[str]:
    """Each once, after the names of the runs that have it."""
    having: dict[str, list[str]] = {}
    for run in runs:
        for note in run.result._notes:
            having.setdefault(note, []).append(run.name)
    return [f"{', '.join(names)}: {note}" for note, names in having.items()]


def _warnings(run: BatchRun) -> list[str]:
    """All but its slips, which the runs may share."""
    if run.result is None:
        return [run.problem]
    slips = report.slip_warnings(run.result._slips())
    return [text for text in run.result.warnings if text not in slips]


def _slip_warnings(results: Mapping[str, Result]) -> Iterator[str]:
    """Each once, after the names of the runs that have it, and counted over those runs."""
    having: dict[str, dict[str, Slip]] = {}
    for name, result in results.items():
        for slip in result._slips():
            having.setdefault(slip.sentence, {})[name] = slip
    for sentence, by_run in having.items():
        slips = list(by_run.values())
        if len(slips) > 1:
            games, among = sum(each.games for each in slips), sum(each.among for each in slips)
            slips = [Slip(sentence, games, among, f"over {len(slips):,} runs")]
        yield f"{', '.join(by_run)}: {report.slip_warnings(slips)[0]}"


def _rows(run: BatchRun) -> Iterator[dict[str, Any]]:
    own = {"run": run.name, "command": run.command}
    if run.result is None:
        yield own | {"verdict": contents.NO_RESULT}
    for line in run.lines:
        summary = line.variant.summary
        row: dict[str, Any] = own | {"game": summary.scenario.game.name, "label": line.label}
        row |= {"strategy": line.strategy, "verdict": line.verdict}
        row |= {"seed": summary.seed, "games": summary.games}
        if line.entrant:
            yield row | _with_interval("win_rate", line.variant.level())
            continue
        row |= {"mean_turns": summary.estimate("turns").value}
        row |= _with_interval("win_rate", summary.estimate(WIN_RATE))
        row |= _with_interval("difference", line.variant.difference())
        if rivalry := line.variant.rivalry:
            named = zip(rivalry.after.names, rivalry.after.strengths, strict=True)
            row |= {f"strength.{name}": each.value for name, each in named}
        yield row | {"timeouts": summary.outcome_count("timeout")} | goal_columns(line.variant)
    for failed in run.unplayable:
        verdict = Conclusion.UNPLAYABLE.value
        yield own | {"game": run.result.game, "label": failed.name, "verdict": verdict}


def _with_interval(name: str, found: Estimate) -> dict[str, float]:
    return {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
