"""The result of `compare`, `sweep`, `impact` and `ladder`: scenarios against a baseline."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from balance import report
from balance.analysis import comparison, wording
from balance.analysis.comparison import WIN_RATE, Variant
from balance.analysis.plans import LadderDetails, SweepDetails
from balance.analysis.played import Played
from balance.analysis.summary import Summary
from balance.engine.schema import Statistic
from balance.errors import plural
from balance.experiments.display import Block, Grid, Heading
from balance.experiments.result import Result, about_run, who_plays
from balance.experiments.simulate import Simulation

if TYPE_CHECKING:
    import pandas as pd

_MOST_WARNINGS = 10


class VariantResult(Simulation):
    """One scenario of a comparison. `difference` is its win rate less the baseline's."""

    def __init__(self, played: Played, scenario: int) -> None:
        super().__init__(played, scenario)
        self._variant = variant = played.variants[scenario]
        self.label, self.changes = variant.label, dict(variant.changes)
        self.across, self.verdict = dict(variant.across), str(variant.verdict)
        difference = variant.difference()
        self.difference, self.difference_ci = difference.value, (difference.low, difference.high)

    def _data(self) -> dict[str, Any]:
        variant = self._variant
        own = ("label", "changes", "across", "difference", "difference_ci", "verdict")
        found = {name: variant.difference(name) for name in variant.summary.schema.positions}
        return {
            **{name: getattr(self, name) for name in own},
            **super()._data(),
            "unwinnable": variant.unwinnable,
            **_seat_gap(variant),
            "differences": {name: each.value for name, each in found.items()},
            "differences_ci": {name: each[1:3] for name, each in found.items()},
        }


class Comparison(Result):
    """`variants` has the baseline first; with `across`, each group is led by its own."""

    def __init__(self, played: Played) -> None:
        super().__init__()
        self._played, plan, first = played, played.plan, played.summaries[0]
        self._comparison = comparison.Comparison(plan.kind, played.variants, plan.details)
        self.game, self.seed = first.scenario.game.name, first.seed
        self.compute_seconds = played.totals.seconds

    @functools.cached_property
    def variants(self) -> list[VariantResult]:
        with self._ledger.in_force():
            return [VariantResult(self._played, at) for at in range(len(self._played.variants))]

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """One row a scenario, the baseline first, with the values of the keys that were varied."""
        import pandas as pd

        return pd.DataFrame([self._row(variant) for variant in self._comparison.variants])

    def _row(self, variant: Variant) -> dict[str, Any]:
        summary, details = variant.summary, self._comparison.details
        won, difference = summary.estimate(WIN_RATE), variant.difference()
        row = {"label": variant.label, **variant.across}
        if isinstance(details, SweepDetails):
            row |= variant.point or details.present
        row |= {"strategy": summary.scenario.strategy_label, "games": summary.games}
        row |= {"win_rate": won.value, "win_rate_low": won.low, "win_rate_high": won.high}
        row |= {"difference": difference.value, "difference_low": difference.low}
        row |= {"difference_high": difference.high, "verdict": str(variant.verdict_for_table)}
        row |= _seat_gap(variant) | {"timeouts": summary.outcome_count("timeout")}
        row |= {"mean_turns": summary.estimate("turns").value}
        shown = [each for each in _main_statistics(summary) if each.name != "turns"]
        return row | {each.name: summary.estimate(each.name).value for each in shown}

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
            for name in variant.summary.schema.positions
            if not variant.is_baseline and name in variant.baseline.schema.positions
        ]
        return pd.DataFrame(rows)

    @property
    def findings(self) -> list[str]:
        """What was found, in a few sentences."""
        return report.comparison_findings(self._comparison)

    @property
    def warnings(self) -> list[str]:
        variants = self._comparison.variants
        found = variants[0].summary.scenario.warnings
        for variant in variants[1:] if self._comparison.kind != "impact" else ():
            own = variant.summary.scenario.warnings
            found += [f"{_name(variant)}: {text}" for text in own if text not in found]
        if len(found) > _MOST_WARNINGS:
            found[_MOST_WARNINGS:] = [f"And {len(found) - _MOST_WARNINGS:,} more like these."]
        if isinstance(self._comparison.details, LadderDetails):
            found += self._comparison.details.warnings
        return found + self._comparison.disagreements() + self._played.warnings

    def _data(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "seed": self.seed,
            "compute_seconds": self.compute_seconds,
            "findings": self.findings,
            "variants": [each._data() | {"warnings": each.warnings} for each in self.variants],
        }

    def _blocks(self) -> list[Block]:
        compared = self._comparison
        first = compared.variants[0].summary
        games = f"{plural(first.games, 'game')} each"
        title = f"{first.scenario.game.title}: {games}, seed {self.seed}"
        blocks: list[Block] = [Heading(title), *self.findings]
        for name, group in compared.groups.items():
            baseline = f"Baseline: {who_plays(group[0].summary.scenario)}"
            blocks.append(Heading(f"With {name}. {baseline}" if name else baseline))
            blocks += self._group_blocks(group)
        if (count := compared.variants[0].comparisons) > 1:
            blocks.append(f"The intervals are widened so that all {count} hold together.")
        return blocks

    def _group_blocks(self, group: list[Variant]) -> list[Block]:
        kind, apart = self._comparison.kind, []
        if kind == "impact":
            apart = [each for each in group[1:] if each.unwinnable]
            ranked = [each for each in group[1:] if not each.unwinnable]
            group = [group[0], *sorted(ranked, key=lambda each: -abs(each.effect().value))]
        if kind == "ladder":
            group = sorted(group, key=lambda each: each.summary.estimate(WIN_RATE).value)
        blocks: list[Block] = [_win_grid(group)]
        blocks += [f"Cannot be won: {each.label} ({each.unwinnable})" for each in apart]
        for variant in group[1:] if kind == "compare" else ():
            blocks += [] if variant.is_same else [_measure_grid(variant)]
        return blocks

    def _document(self) -> Any:
        return report.comparison_document(self._comparison, about_run(self._played))


def _seat_gap(variant: Variant) -> dict[str, float]:
    """What "fairer" and "less fair" rest on; a game that always ties is fair too."""
    if not variant.summary.scenario.game.competitive:
        return {}
    gap, ties = comparison.seat_gap(variant.summary)[0], variant.summary.estimate("tie_rate")
    return {"seat_gap": gap.value, "tie_rate": ties.value}


def _name(variant: Variant) -> str:
    return f"{variant.label} {variant.group}".strip()


def _main_statistics(summary: Summary) -> list[Statistic]:
    return [
        each
        for each in summary.schema.statistics
        if each.name in ("turns", "minutes")
        or each.family == "win_rate_by_seat"
        or (each.measure.headline and not each.label)
    ]


def _change(variant: Variant, statistic: Statistic) -> list[str]:
    if variant.is_baseline:
        return ["", ""]
    difference = variant.difference(statistic.name)
    return [
        show(difference, statistic.is_rate) for show in (wording.change, wording.change_interval)
    ]


def _win_grid(group: list[Variant]) -> Grid:
    rows = []
    for variant in group:
        summary, won = variant.summary, variant.summary.estimate(WIN_RATE)
        rows.append(
            [
                variant.label,
                f"{wording.value(won, True)} ±{100 * won.half_width:.1f}",
                *_change(variant, summary.statistic(WIN_RATE)),
                wording.number(summary.estimate("turns").value),
                f"{summary.outcome_count('timeout'):,}",
                *map(wording.percent, _seat_gap(variant).values()),
                str(variant.verdict_for_table),
            ]
        )
    competitive = group[0].summary.scenario.game.competitive
    header = ["", "Seat 1 wins" if competitive else "Wins", "Change", "95% interval", "Turns"]
    header += ["Timeouts", *["Gap between seats", "Ties"] * competitive, "Verdict"]
    return Grid(header, rows, (0, len(header) - 1))


def _measure_grid(variant: Variant) -> Grid:
    """The main measures. The JSON, the report and `differences` have every one."""
    rows = [
        [
            f"{each.title} {each.label}".strip(),
            wording.value(variant.baseline.estimate(each.name), each.is_rate),
            wording.value(variant.summary.estimate(each.name), each.is_rate),
            *_change(variant, each),
        ]
        for each in _main_statistics(variant.summary)
        if each.name in variant.baseline.schema.positions
    ]
    return Grid([variant.label, "Baseline", "Variant", "Change", "95% interval"], rows)
