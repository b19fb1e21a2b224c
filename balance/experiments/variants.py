"""The result of `compare`, `sweep`, `impact` and `ladder`: scenarios against a baseline."""

from __future__ import annotations

import dataclasses
import functools
from typing import TYPE_CHECKING, Any

from balance import report
from balance.analysis import comparison, twins
from balance.analysis.comparison import Variant
from balance.analysis.criterion import WIN_RATE
from balance.analysis.plans import GridPoint, LadderDetails, SweepDetails
from balance.analysis.played import Played
from balance.analysis.slips import Slip, SlipCount
from balance.analysis.unplayable import Unplayable
from balance.analysis.verdicts import Conclusion
from balance.engine.rotation import ROTATED
from balance.engine.schema import OWN_MEASURES
from balance.experiments import collapses
from balance.experiments.result import Result, about_run
from balance.experiments.simulate import Simulation
from balance.experiments.since import Gist
from balance.report import Outline
from balance.report.contents import comparison as contents
from balance.report.contents import rivals as rival_contents
from balance.report.words import rivals as rival_words

if TYPE_CHECKING:
    import pandas as pd

_MOST_WARNINGS = 10


class VariantResult(Simulation):
    """One scenario of a comparison. `difference` is its win rate less the baseline's.

    `goal_difference` is the same for its `goal`, on which its `verdict` then rests. `rivals` has
    each rival strategy's strength and the change in that, if it is judged by those instead.
    """

    def __init__(self, played: Played, scenario: int) -> None:
        super().__init__(played, scenario)
        self._variant = variant = played.variants[scenario]
        self.label, self.changes = variant.label, dict(variant.changes)
        self.across, self.verdict = dict(variant.across), str(variant.verdict)
        difference = variant.difference()
        self.difference, self.difference_ci = difference.value, (difference.low, difference.high)
        self.rivals = _rivals(variant)
        change = variant.change()
        self.goal_difference, self.goal_difference_ci = change.value, (change.low, change.high)

    def _data(self) -> dict[str, Any]:
        variant = self._variant
        own = ["label", "changes", "across", "difference", "difference_ci", "verdict"]
        found = {name: variant.difference(name) for name in variant.summary.names}
        if self.goal:
            own += ["goal_difference", "goal_difference_ci"]
            found[self.goal] = variant.change()
        return {
            **{name: getattr(self, name) for name in own},
            **super()._data(),
            "unwinnable": variant.summary.scenario.unwinnable,
            **comparison.fairness(variant),
            **_rotated(variant),
            **({"rivals": self.rivals} if self.rivals else {}),
            "differences": {name: each.value for name, each in found.items()},
            "differences_ci": {name: each[1:3] for name, each in found.items()},
        }


class Comparison(Result):
    """`variants` has the baseline first; with `across`, each group is led by its own.

    One in which a game failed is in `unplayable` instead.
    """

    def __init__(self, played: Played) -> None:
        super().__init__(played.plan.notes)
        self._played, plan = played, played.plan
        variants, unplayable = list(played.variants.values()), list(played.unplayable.values())
        self._comparison = comparison.Compared(plan.kind, variants, plan.details, unplayable)
        self.unplayable = [dataclasses.asdict(each) for each in unplayable]
        first, self._has_rivals = variants[0].summary, bool(variants[0].rivalry)
        self.game, self.seed = first.scenario.game.name, first.seed
        self.compute_seconds = played.totals.seconds

    @functools.cached_property
    def variants(self) -> list[VariantResult]:
        with self._ledger.in_force():
            return [VariantResult(self._played, at) for at in self._played.variants]

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row a scenario, the baseline first, with the values of the keys that were varied.

        Those that cannot be played come last, with a `failure` and its `replay` but no figures.
        """
        import pandas as pd

        rows = [self._row(variant) for variant in self._comparison.variants]
        if not self.unplayable:
            return pd.DataFrame(rows)
        rows += [self._unplayable_row(at, each) for at, each in self._played.unplayable.items()]
        return pd.DataFrame(rows).astype({"games": "Int64", "timeouts": "Int64"})

    def _unplayable_row(self, at: int, unplayable: Unplayable) -> dict[str, Any]:
        row = {"label": unplayable.label, **unplayable.across}
        if isinstance(role := self._played.plan.entries[at].details, GridPoint):
            row |= role.point
        row |= {"strategy": self._played.totals.descriptions[at].strategy_label}
        row |= {"verdict": Conclusion.UNPLAYABLE.value}
        return row | {"failure": unplayable.reason, "replay": unplayable.replay}

    def _row(self, variant: Variant) -> dict[str, Any]:
        summary, details = variant.summary, self._comparison.details
        won, difference = summary.estimate(WIN_RATE), variant.difference()
        varied = dict(variant.across)
        if isinstance(details, SweepDetails):
            varied |= variant.point or details.present
        row: dict[str, Any] = {"strategy": summary.scenario.strategy_label, "games": summary.games}
        row |= {"win_rate": won.value, "win_rate_low": won.low, "win_rate_high": won.high}
        row |= {"difference": difference.value, "difference_low": difference.low}
        row |= {"difference_high": difference.high, "verdict": str(variant.verdict_for_table)}
        row |= goal_columns(variant) | _strategy_columns(variant)
        row |= comparison.fairness(variant) | {"timeouts": summary.outcome_count("timeout")}
        row |= {"mean_turns": summary.estimate("turns").value}
        shown = [each for each in comparison.main_statistics(summary) if each.name != "turns"]
        # An author's setting or measure may have the name of another column.
        settings = summary.scenario.game.published
        first = {"label": variant.label}
        for key, value in varied.items():
            is_taken = key in settings and key in ("label", *row)
            first[f"{key} (setting)" if is_taken else key] = value
        row = first | row
        for each in shown:
            is_taken = each.name in row and each.measure not in OWN_MEASURES
            name = f"{each.name} (measure)" if is_taken else each.name
            row[name] = summary.estimate(each.name).value
        return row

    @property
    def differences(self) -> pd.DataFrame:
        """The paired difference in every measure: one row for each variant and measure."""
        import pandas as pd

        rows = [
            {"label": variant.label, **variant.across, "measure": name}
            | {"baseline": variant.baseline.estimate(name).value}
            | {"value": variant.summary.estimate(name).value}
            | dict(zip(("difference", "low", "high"), variant.difference(name), strict=False))
            for variant in self._comparison.variants
            for name in variant.summary.names
            if not variant.is_baseline and variant.baseline.has(name)
        ]
        return pd.DataFrame(rows)

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        if self._has_rivals:
            return rival_words.findings(self._comparison)
        return report.comparison_findings(self._comparison)

    @property
    def warnings(self) -> list[str]:
        variants = self._comparison.variants
        found = variants[0].summary.scenario.warnings
        lists_apart = self._comparison.kind == "impact" and not variants[0].criterion.is_measure
        if not lists_apart:  # those that cannot be won
            found += _of_variants(self._comparison, found)
        if len(found) > _MOST_WARNINGS:
            found[_MOST_WARNINGS:] = [f"And {len(found) - _MOST_WARNINGS:,} more like these."]
        if isinstance(self._comparison.details, LadderDetails):
            found += self._comparison.details.warnings
        found += collapses.among_variants(self._played)
        found += report.unplayable_warnings(self._comparison.unplayable)
        found += report.slip_warnings(self._slips())
        if self._has_rivals:
            found += rival_words.cautions(variants)
        else:
            found += report.too_few_games(variants[0].summary, variants[0].criterion)
        return found + twins.merged(self._comparison).disagreements() + self._played.warnings

    def _slips(self) -> list[Slip]:
        tallies = self._played.totals.tallies.values()
        where = f"over {len(tallies):,} scenarios" if len(tallies) > 1 else ""
        return SlipCount(tallies).slips(where)

    def _data(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "seed": self.seed,
            "compute_seconds": self.compute_seconds,
            "findings": self.findings,
            "variants": [each._data() | {"warnings": each.warnings} for each in self.variants],
            "unplayable": self.unplayable,
        }

    def _gist(self) -> Gist:
        return Gist.of(self._played)

    def _contents(self, whole: bool) -> Outline:
        outline = rival_contents.outline if self._has_rivals else contents.outline
        return outline(self._comparison, about_run(self._played), whole)


def goal_columns(variant: Variant) -> dict[str, Any]:
    """For a row of a table; none if it is judged as usual."""
    if variant.criterion.is_usual:
        return {}
    level, change = variant.level(), variant.change()
    return {
        "goal": variant.criterion.name,
        "goal_value": level.value,
        "goal_low": level.low,
        "goal_high": level.high,
        "goal_difference": change.value,
        "goal_difference_low": change.low,
        "goal_difference_high": change.high,
    }


def _rotated(variant: Variant) -> dict[str, Any]:
    """Of a rung in a competitive game."""
    if not variant.summary.has(ROTATED.name):
        return {}
    won = variant.summary.estimate(ROTATED.name)
    return {ROTATED.name: won.value, f"{ROTATED.name}_ci": (won.low, won.high)}


def _rivals(variant: Variant) -> list[dict[str, Any]]:
    if not variant.rivalry:
        return []
    league = variant.rivalry.after
    return [
        {"name": name, "strength": own.value, "strength_ci": (own.low, own.high)}
        | {"difference": change.value, "difference_ci": (change.low, change.high)}
        for name, own, change in zip(
            league.names, league.strengths, variant.rivalry.changes, strict=True
        )
    ]


def _strategy_columns(variant: Variant) -> dict[str, Any]:
    """A rung's win rate with the seats rotated, or each rival's strength."""
    figures = {}
    if variant.summary.has(ROTATED.name):
        figures[ROTATED.name] = variant.summary.estimate(ROTATED.name)
    if rivalry := variant.rivalry:
        for at, name in enumerate(rivalry.after.names):
            figures[f"strength.{name}"] = rivalry.after.strengths[at]
            figures[f"strength.{name}_difference"] = rivalry.changes[at]
    return {
        name + end: value
        for name, each in figures.items()
        for end, value in zip(("", "_low", "_high"), each, strict=False)
    }


def _of_variants(compared: comparison.Compared, told: list[str]) -> list[str]:
    """Their own warnings. One that holds in every group is given once."""
    warned: dict[tuple[str, str], list[Variant]] = {}
    for variant in compared.variants[1:]:
        for text in variant.summary.scenario.warnings:
            if text not in told:
                warned.setdefault((variant.name, text), []).append(variant)
    found = []
    for (name, text), variants in warned.items():
        names = [name] if len(variants) == len(compared.groups) else map(_name, variants)
        found += [f"{each}: {text}" for each in names]
    return found


def _name(variant: Variant) -> str:
    return f"{variant.name} with {variant.group_name}" if variant.group else variant.name
