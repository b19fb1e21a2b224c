"""Whether one way of playing beats the rest: the builds, and options that are always right."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from balance.analysis.choices.counts import Counts
from balance.analysis.choices.trials import Trial, Trials
from balance.analysis.estimates import Estimate, gap_among
from balance.core.labels import Label


@dataclass(frozen=True)
class Build:
    label: Label
    plain: Estimate
    """Its figure when the baseline's strategy is made to begin so."""
    trial: Trial | None
    """Against the best, as a learned player plays it if there is one. Few are tried so."""


@dataclass(frozen=True, eq=False)
class Builds:
    """Of one decision."""

    trials: Trials
    counts: Counts

    @property
    def all(self) -> list[Build]:
        """First the one that looked best on other games, and then the rest by what they lose."""
        trials, name, found = self.trials, self.counts.name, []
        for plain in trials.each("own", "first", name):
            option = plain.tried.option
            label = self.counts.by_label[option].label
            found.append(Build(label, plain.level, trials.one("builds", "first", name, option)))

        def rank(build: Build) -> tuple[int, float]:
            if build.trial is None:
                return 2, -trials.criterion.sign * build.plain.value
            return int(not build.trial.variant.is_baseline), build.trial.loss.value

        return sorted(found, key=rank)

    @property
    def compared(self) -> list[tuple[Label, Trial]]:
        return [(each.label, each.trial) for each in self.all if each.trial]

    @property
    def is_adapted(self) -> bool:
        return any(trial.tried.player for _, trial in self.compared)

    @property
    def free(self) -> Trial | None:
        """The player that may begin as it likes, against the best build."""
        return self.trials.one("builds", "free", self.counts.name)

    @property
    def gap(self) -> Estimate:
        """As the measure `build_gap` has it: for the baseline's strategy."""
        by, trials = self.trials.criterion, self.trials.each("own", "first", self.counts.name)
        return gap_among([by.estimate(each.variant.summary) for each in trials], by.is_low)

    @property
    def has_one_best(self) -> bool:
        others = self.compared[1:]
        return bool(others) and all(self.trials.is_real(trial.loss) for _, trial in others)


def builds_in(trials: Trials, counts: Sequence[Counts]) -> list[Builds]:
    found = (Builds(trials, each) for each in counts)
    return [each for each in found if len(each.compared) > 1]


@dataclass(frozen=True)
class Dominance:
    """An option that nothing tried does better than always taking, and that is missed if banned."""

    option: str
    without: Estimate
    """What a player loses who may never take it, and has adapted."""


def dominance_in(trials: Trials, decision: str) -> Dominance | None:
    never, free = (next(trials.each("dominance", way, decision), None) for way in ("never", "free"))
    if not (never and free and trials.is_real(never.loss)):
        return None
    others = [free, *trials.each("dominance", "always", decision)]
    if any(each.gain.low > 0 or not each.gain.high < trials.small for each in others):
        return None
    return Dominance(never.tried.option, never.loss)
