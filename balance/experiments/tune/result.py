"""The result of `tune`, built from its last job: the candidates, on fresh seeds."""

from __future__ import annotations

import dataclasses
import math
from typing import TYPE_CHECKING, Any

from balance import inputs, report
from balance.analysis.estimates import UNKNOWN, Estimate
from balance.analysis.plans import ALTERNATIVE, BEST, SET_UP, Finalist, TuneDetails
from balance.analysis.played import Played
from balance.analysis.slips import Slip, SlipCount
from balance.analysis.summary import Summary
from balance.analysis.tuning import Candidate, Check, Target, Tuning
from balance.analysis.verdicts import Conclusion
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.experiments.commandline import assignments, join, repeated
from balance.experiments.experiment import label_of
from balance.experiments.request import File
from balance.experiments.result import Result, about_run
from balance.experiments.since import Gist
from balance.report import Outline
from balance.report.contents import tuning as contents

if TYPE_CHECKING:
    import pandas as pd


class Tuned(Result):
    """`changes` are the settings found, and `reached` says whether they met every target."""

    def __init__(self, played: Played) -> None:
        super().__init__(played.plan.notes)
        assert isinstance(played.plan.details, TuneDetails)
        self._played, self._details = played, played.plan.details
        self._tuning = tuning = _tuning(played, self._details)
        self.game, self.seed = tuning.baseline.scenario.game.name, self._details.seed
        self.changes, self.reached = dict(tuning.best.changes), tuning.best.reached
        self.targets = _described(tuning.best)["targets"]
        self.alternatives = [_described(each) for each in tuning.alternatives]
        self.set_ups = [
            {"scenario": key} | _described(each) for key, each in tuning.set_ups.items()
        ]
        self.unplayable = [dataclasses.asdict(each) for each in tuning.unplayable]

    def save(self, path: File, *, force: bool = False) -> None:
        """The tuned game as a rules file, or as a deck sheet: a copy of `deck`, if given."""
        if not self._played.totals.scenarios:
            raise InputError(
                "a saved run has no game to write out: repeat the tune command, with the same "
                "--out, and add --save. No game is played again."
            )
        before, after = self._untuned_and_tuned()
        with self._ledger.in_force():
            like = self._details.sheet
            self._notes += inputs.save(after, path, force=force, like=like, since=before)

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
        tuned = self._played.summaries[1].scenario
        vague = dict.fromkeys(
            f"The games are too few to tell if {check.target.measure} is in its band. Raise -n."
            for check in self._tuning.best.checks
            if check.got.high - check.got.low > check.target.high - check.target.low
        )
        failed = report.unplayable_warnings(self._tuning.unplayable)
        slips = report.slip_warnings(self._slips())
        return [*tuned.warnings, *failed, *slips, *vague, *self._played.warnings]

    def _slips(self) -> list[Slip]:
        """Those of the last measurement, and then any that only the search met."""
        last = SlipCount(self._played.totals.tallies.values()).slips("of the last measurement")
        told = {each.sentence for each in last}
        return last + [each for each in self._details.slips if each.sentence not in told]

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
        return contents.outline(self._tuning, about_run(self._played))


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
        for check in candidate.checks
    ]
    return {"changes": dict(candidate.changes), "reached": candidate.reached, "targets": targets}


def _band(target: Target) -> tuple[float, float]:
    return round(target.low, 12), round(target.high, 12)


def _estimate(summary: Summary, target: Target) -> Estimate:
    return (
        summary.estimate(target.measure) if target.measure in summary.schema.positions else UNKNOWN
    )


def _tuning(played: Played, details: TuneDetails) -> Tuning:
    checks: list[list[Check]] = [[] for _ in details.candidates]
    for variant in played.variants.values():
        if isinstance(finalist := variant.role, Finalist):
            group = label_of(variant.across)
            checks[finalist.candidate] += [
                Check(
                    each, group, _estimate(variant.baseline, each), _estimate(variant.summary, each)
                )
                for each in details.targets[finalist.group]
            ]
    by_role: dict[str, list[Candidate]] = {BEST: [], ALTERNATIVE: [], SET_UP: []}
    for proposal, found in zip(details.candidates, checks, strict=True):
        by_role[proposal.role].append(Candidate(proposal.changes, proposal.words, found))
    return Tuning(
        baseline=played.summaries[0],
        best=by_role[BEST][0],
        alternatives=[each for each in by_role[ALTERNATIVE] if each.reached],
        set_ups={each.checks[0].scenario: each for each in by_role[SET_UP]},
        present=details.present,
        names=details.names,
        tried=details.tried,
        games_searched=details.games_searched,
        seed=details.seed,
        ranges=details.ranges,
        flags=join(repeated("--set", assignments(by_role[BEST][0].changes))),
        unplayable=details.unplayable,
    )
