"""What `fit` returns."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from balance import report
from balance.analysis.estimates import Estimate
from balance.analysis.fitting.fitted import Candidate, Fitted, Gathered
from balance.analysis.played import Played
from balance.analysis.slips import Slip, SlipCount
from balance.experiments import commandline
from balance.experiments.result import Result, about_run
from balance.experiments.since import Gist
from balance.report import Outline
from balance.report.contents import fit as contents
from balance.report.words import fit as words

if TYPE_CHECKING:
    import pandas as pd

_PACE = "seconds_per_turn"


class Fit(Result):
    """`candidates` are as in the JSON, the likeliest first. `command` is None if none fits."""

    def __init__(self, played: Played, gathered: Gathered | None = None) -> None:
        super().__init__(played.plan.notes)
        self._played, self._fitted = played, Fitted(played, gathered)
        fitted = self._fitted
        self.candidates = [_candidate_data(c, fitted.pace_of(c)) for c in fitted.candidates]
        pace, best = fitted.pace, fitted.best
        self.seconds_per_turn = pace.value if pace.known else None
        self.seconds_per_turn_ci = _interval(pace)
        self.command = _command(best.contender.options, pace) if best.is_plausible else None

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row a candidate, the likeliest first."""
        import pandas as pd

        def row(candidate: Candidate) -> dict[str, Any]:
            cells = {"strategy": candidate.label, "plausible": candidate.is_plausible}
            pace = self._fitted.pace_of(candidate)
            for name, each in (("win_rate", candidate.win_rate), (_PACE, pace)):
                cells |= {name: each.value, f"{name}_low": each.low, f"{name}_high": each.high}
            return cells

        return pd.DataFrame(map(row, self._fitted.candidates))

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        return words.findings(self._fitted)

    @property
    def warnings(self) -> list[str]:
        summaries = self._fitted.best.summaries.values()
        own = dict.fromkeys(text for each in summaries for text in each.scenario.warnings)
        slips = report.slip_warnings(self._slips())
        return [*own, *slips, *words.cautions(self._fitted), *self._played.warnings]

    @property
    def _verdict(self) -> str:
        """On the first candidate, for a batch's table."""
        if self._fitted.has_evidence and self._fitted.plausible:
            return "likeliest"
        return words.likeliest(self._fitted)

    def _slips(self) -> list[Slip]:
        tallies = self._played.totals.tallies.values()
        where = f"over {len(tallies):,} scenarios" if len(tallies) > 1 else ""
        return SlipCount(tallies).slips(where)

    def _data(self) -> dict[str, Any]:
        first = self._played.summaries[0]
        return {
            "game": first.scenario.game.name,
            "seed": first.seed,
            "games": first.games,
            "logged_games": self._fitted.log.games,
            "findings": self.findings,
            "candidates": self.candidates,
            _PACE: self.seconds_per_turn,
            f"{_PACE}_ci": self.seconds_per_turn_ci,
            "command": self.command,
        }

    def _gist(self) -> Gist:
        return Gist(self._played.totals.descriptions[0].settings(), words.facts(self._fitted))

    def _contents(self, whole: bool) -> Outline:
        return contents.outline(self._fitted, self.command, about_run(self._played))


def _interval(estimate: Estimate) -> tuple[float, float] | None:
    return None if math.isnan(estimate.low) else (estimate.low, estimate.high)


def _candidate_data(candidate: Candidate, pace: Estimate) -> dict[str, Any]:
    return {
        "strategy": candidate.label,
        "plausible": candidate.is_plausible,
        "win_rate": candidate.win_rate.value,
        "win_rate_ci": _interval(candidate.win_rate),
        _PACE: pace.value if pace.known else None,
    }


def _command(options: Sequence[str], pace: Estimate) -> str:
    """The pace that was found takes the place of any that was typed."""
    typed = list(options)
    if words.is_usable(pace):
        for at, word in enumerate(typed):
            if word.startswith(f"{_PACE}=") and typed[at - 1] == "--set":
                del typed[at - 1 : at + 1]
                break
        typed += ["--set", f"{_PACE}={words.rounded(pace.value)}"]
    return commandline.join(["balance", "simulate", *typed])
