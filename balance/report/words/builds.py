"""What `choices` found about the builds, and the rules that describe a learned player."""

from collections.abc import Iterator

from balance.analysis import wording
from balance.analysis.choices.builds import Builds
from balance.analysis.choices.trials import Trials
from balance.analysis.choices.verdicts import Found, Kind
from balance.analysis.estimates import Estimate
from balance.engine.restrictions import FIRST_CHANCES
from balance.learning.rules.describing import Described
from balance.report.words import phrases

WHAT_A_BUILD_IS = f"A build takes one option at its first {FIRST_CHANCES} chances"
_VAGUE = 5
"""Builds that may be this many small changes apart are not said to be close."""


def quoted(name: str) -> str:
    return f"“{name}”"


def amount(trials: Trials, change: Estimate) -> str:
    return trials.criterion.amount(change.value)


def findings(found: Found) -> Iterator[str]:
    told = [each.counts.name for each in found.of_kind(Kind.OBVIOUS, Kind.NO_DIFFERENCE)]
    for builds in found.builds:
        if builds.counts.name not in told:
            yield verdict(builds)
    for described in found.trials.details.described:
        if not described.rules.keys() <= set(told):
            yield _described(found.trials, described)


def verdict(builds: Builds) -> str:
    trials, ((best, _), *others) = builds.trials, builds.compared
    name = quoted(builds.counts.name)
    who = "A player who has adapted" if builds.is_adapted else "Without adapting, the strategy"
    behind = [(label, each) for label, each in others if trials.is_real(each.loss)]
    costs = phrases.listed(
        (f"{amount(trials, each.loss)} for {quoted(label.title)}" for label, each in behind), 8
    )
    if builds.has_one_best:
        return (
            f"One build beats the rest: {quoted(best.title)} first, in {name}. {who} gives up "
            f"{costs}.{_freedom(builds)}"
        )
    if ahead := [label.title for label, each in others if each.gain.low > 0]:
        return (
            f"No build in {name} beats the rest: {quoted(best.title)} first looked the best, but "
            f"loses to {phrases.listed(map(quoted, ahead))}."
        )
    near = [(label, each) for label, each in others if (label, each) not in behind]
    titles = phrases.listed(quoted(each.title) for each in (best, *(label for label, _ in near)))
    most = max(each.loss.high for _, each in near)
    rest = f" {who} gives up {costs}." if behind else ""
    if most > _VAGUE * trials.small:
        return f"Cannot tell which build in {name} is best, of {titles}.{rest}"
    within = trials.criterion.amount(most)
    return f"No one build in {name} is seen to beat the rest: {titles} are within {within}.{rest}"


def _freedom(builds: Builds) -> str:
    free, trials = builds.free, builds.trials
    if free and trials.is_real(free.gain):
        return (
            f" One who is free to depart from it does better still, by {amount(trials, free.gain)}."
        )
    return ""


def kept(described: Described) -> str:
    if described.kept[2] <= 0:
        return "none"
    value, low, high = (wording.percent(max(each, 0), 0) for each in described.kept)
    return f"{value} ({low} to {high})"


def _described(trials: Trials, described: Described) -> str:
    names = phrases.listed(map(quoted, described.rules))
    gain = trials.criterion.amount(described.gain)
    if described.keeps_most:
        count = sum(map(len, described.rules.values()))
        return (
            f"What a learned player does in {names} comes to {count} "
            f"{'rule' if count == 1 else 'rules'}, below. Played, they keep {kept(described)} of "
            f"its gain of {gain} on {described.base}."
        )
    return (
        f"No few rules were found that describe a learned player in {names}: the best keep "
        f"{kept(described)} of its gain of {gain} on {described.base}."
    )
