"""The result of `tune`, built from its last job: the candidates, on fresh seeds."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from balance import inputs, report
from balance.analysis import wording
from balance.analysis.comparison import Variant
from balance.analysis.plans import TuneDetails
from balance.analysis.played import Played
from balance.analysis.slips import Slip, slips_after_search
from balance.analysis.targets import EQUAL, Target
from balance.analysis.tuning import Candidate
from balance.analysis.verdicts import Conclusion
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.experiments.experiment import label_of
from balance.experiments.request import File
from balance.experiments.result import Result, about_run
from balance.experiments.since import Gist
from balance.experiments.tune.judging import judged
from balance.report import Outline
from balance.report.contents import rivals
from balance.report.contents import tuning as contents
from balance.report.words import rivals as rival_words
from balance.report.words.standings import beside_seats

if TYPE_CHECKING:
    import pandas as pd

_MANY_TIMEOUTS = 0.01


class Tuned(Result):
    """`changes` are the settings found, and `reached` says whether they met every target."""

    def __init__(
        self,
        played: Played,
        columns: inputs.ChosenColumns | None = None,
        tables: Sequence[inputs.GivenTable] = (),
    ) -> None:
        super().__init__(played.plan.notes)
        self._columns, self._tables = columns, tables
        assert isinstance(played.plan.details, TuneDetails)
        self._played, self._details = played, played.plan.details
        self._tuning = tuning = judged(played, self._details)
        self.game, self.seed = tuning.baseline.scenario.game.name, self._details.seed
        self.changes, self.reached = dict(tuning.best.changes), tuning.best.reached
        self.targets = _described(tuning.best)["targets"]
        self.alternatives = [_described(each) for each in tuning.alternatives]
        self.set_ups = [
            {"scenario": key} | _described(each) for key, each in tuning.set_ups.items()
        ]
        self.unplayable = [dataclasses.asdict(each) for each in tuning.unplayable]

    def save(self, path: File, *, force: bool = False) -> None:
        """The tuned game as a rules file, or as a sheet: a copy of `deck` or `table`, if given."""
        if not self._played.totals.scenarios:
            raise InputError(
                "a saved run has no game to write out: repeat the tune command, with the same "
                "--out, and add --save. No game is played again."
            )
        before, after = self._untuned_and_tuned()
        with self._ledger.in_force():
            like = self._details.sheet
            unsaid = list(self._details.not_across)
            self._notes += inputs.save(
                after,
                path,
                force=force,
                like=like,
                since=before,
                leave_out=unsaid,
                tables=self._tables,
                varied=list(self._details.present),
                chosen=self._columns,
            )

    def _untuned_and_tuned(self) -> tuple[Scenario, Scenario]:
        """Without the `--across` values, which belong to no one game."""
        before = inputs.change(self._played.totals.scenarios[0], self._details.not_across)
        return before, inputs.change(before, self.changes)

    @property
    def table(self) -> pd.DataFrame:
        """One row for each candidate, scenario and target; then any that cannot be played."""
        import pandas as pd

        rows = [
            {"candidate": name, "changes": label_of(candidate.changes)}
            | {"scenario": check.scenario, "measure": check.target.measure}
            | {"wanted": check.target.wanted, "before": check.before.value}
            | {
                "got": check.got.value,
                "low": check.got.low,
                "high": check.got.high,
                "met": check.met,
            }
            for name, candidate in self._tuning.candidates()
            for check in candidate.checks
        ]
        rows += [
            {"candidate": Conclusion.UNPLAYABLE.value, "changes": each.label}
            | {"scenario": label_of(each.across), "met": False}
            | {"failure": each.reason, "replay": each.replay}
            for each in self._tuning.unplayable
        ]
        return pd.DataFrame(rows)

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        return report.tuning_findings(self._tuning)

    @property
    def warnings(self) -> list[str]:
        shown = self._tuning.variants
        tuned = shown[1 if self.changes else 0].summary.scenario
        vague = dict.fromkeys(
            f"The games are too few to tell if {check.target.measure} is in its band. Raise -n."
            for check in self._tuning.best.checks
            if check.got.high - check.got.low > check.target.high - check.target.low
            and (check.met or not check.target.shape)
        )
        failed = report.unplayable_warnings(self._tuning.unplayable)
        slips = report.slip_warnings(self._slips())
        stalls = self._timeouts() + (rival_words.cautions(shown) if shown[0].rivalry else [])
        return [
            *tuned.warnings,
            *failed,
            *slips,
            *vague,
            *stalls,
            *self._levelled_away(),
            *self._unfair(),
            *self._played.warnings,
        ]

    def _answers(self) -> list[Variant]:
        return [each for each in self._tuning.variants if each.is_baseline != bool(self.changes)]

    def _levelled_away(self) -> list[str]:
        """A rate that is asked only to be equal may be so by being next to nothing."""
        checks, found = self._tuning.best.checks, []
        for name in dict.fromkeys(each.target.measure for each in checks):
            own = [each for each in checks if each.target.measure == name]
            if len(own) < 2 or not all(e.target.shape == EQUAL and e.target.is_rate for e in own):
                continue
            if max(each.got.high for each in own) < min(each.before.low for each in own) / 2:
                found.append(
                    f"Levelled down: {name} is now under half of the least that it was. To keep it "
                    f"up, add a band as a second target: --target {name}=LOW..HIGH."
                )
        return found

    def _unfair(self) -> list[str]:
        """What is left in the answer's turn order and characters, which no seat's wins show."""
        return [
            f"With {each.group_name}: {text}" if each.group else text
            for each in self._answers()
            if each.summary.scenario.game.competitive
            for text in beside_seats(each.summary)
        ]

    def _timeouts(self) -> list[str]:
        """A length may have been met only because the long games were cut off."""
        worst = max(self._answers(), key=lambda each: each.summary.outcome_count("timeout"))
        rate = worst.summary.estimate("timeout_rate").value
        if rate < _MANY_TIMEOUTS:
            return []
        share, where = wording.percent(rate, 0), f" with {worst.group_name}" if worst.group else ""
        return [f"Timeouts: {share} of the answer's games{where}. Its lengths leave them out."]

    def _slips(self) -> list[Slip]:
        return slips_after_search(self._played.totals.tallies.values(), self._details.slips)

    def _data(self) -> dict[str, Any]:
        own = ("game", "seed", "changes", "reached", "targets", "alternatives", "set_ups")
        fresh = self._tuning.baseline
        return {name: getattr(self, name) for name in own} | {
            "strategy": fresh.scenario.strategy_label,
            "games": fresh.games,
            "fresh_seed": fresh.seed,
            "findings": self.findings,
            "unplayable": self.unplayable,
        }

    def _gist(self) -> Gist:
        answer, targets = label_of(self.changes) or "no change", "met" if self.reached else "missed"
        return Gist.of(self._played, {"Answer": answer, "Targets": targets})

    def _contents(self, whole: bool) -> Outline:
        outline = contents.outline(self._tuning, about_run(self._played), whole)
        return rivals.added_to(outline, self._tuning.variants, whole)


def _described(candidate: Candidate) -> dict[str, Any]:
    targets = [
        {
            "measure": check.target.measure,
            "scenario": check.scenario,
            "wanted": [end if math.isfinite(end) else None for end in _band(check.target)],
            "got": check.got.value,
            "got_ci": check.got[1:3],
            "before": check.before.value,
            "met": check.met,
        }
        | ({"shape": check.target.shape} if check.target.shape else {})
        for check in candidate.checks
    ]
    return {"changes": dict(candidate.changes), "reached": candidate.reached, "targets": targets}


def _band(target: Target) -> tuple[float, float]:
    return round(target.low, 12), round(target.high, 12)
