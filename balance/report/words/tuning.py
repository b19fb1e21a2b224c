"""What `tune` found, in sentences."""

from collections.abc import Iterator

from balance.analysis import wording
from balance.analysis.tuning import Candidate, Check, Tuning
from balance.errors import plural
from balance.report.words import phrases, trouble
from balance.report.words.phrases import with_interval

_MOST_TOLD = 5


def tuning_findings(tuning: Tuning) -> list[str]:
    found = [verdict(tuning), *_checks(tuning), *_set_ups(tuning), *_alternatives(tuning)]
    return found + trouble.left_out(tuning.unplayable)


def measure_name(tuning: Tuning, check: Check, whole_family: bool = False) -> str:
    summary, name = tuning.baseline, check.target.measure
    if name == "win_rate":
        return phrases.win_title(summary)
    if name not in summary.schema.positions:
        return name
    statistic = summary.statistic(name)
    return statistic.title if whole_family else phrases.title_of(statistic)


def target_name(tuning: Tuning, check: Check) -> str:
    """`Win rate with players=2`."""
    return measure_name(tuning, check) + (f" with {check.scenario}" if check.scenario else "")


def change_of(candidate: Candidate) -> str:
    return (
        (candidate.words or phrases.settings_text(candidate.changes)) if candidate.changes else ""
    )


def verdict(tuning: Tuning) -> str:
    best, change = tuning.best, change_of(tuning.best)
    targets = "the target" if len(best.checks) == 1 else "every target"
    if best.reached and not change:
        return f"The game already meets {targets}, so nothing needs to change."
    if best.reached:
        return f"This change meets {targets}: {change}."
    missed = sum(not check.met for check in best.checks)
    failure = "The target was"
    if len(best.checks) > 1:
        failure = f"{missed} of the {len(best.checks)} targets {'was' if missed == 1 else 'were'}"
    return f"{failure} not met. The nearest found: {change or 'the game as it is'}."


def _checks(tuning: Tuning) -> Iterator[str]:
    checks = sorted(tuning.best.checks, key=lambda check: check.met)
    for check in checks[:_MOST_TOLD]:
        yield _check(tuning, check)
    if rest := checks[_MOST_TOLD:]:
        met = sum(check.met for check in rest)
        yield f"Of {plural(len(rest), 'further target')}, {met} met."
    scenario = tuning.baseline.scenario
    varied = [*tuning.best.changes, *(check.scenario for check in checks)]
    who = phrases.who(scenario)
    if any("strategy" in each for each in varied):
        who += " except where another strategy is named"
    yield f"These figures are for {who}, measured on fresh games that the search never saw."


def _check(tuning: Tuning, check: Check) -> str:
    target, got, name = check.target, check.got, target_name(tuning, check)
    if not got.known:
        return f"{name} never came up, so it could not be measured; wanted {target.wanted}."
    before = ""
    if tuning.best.changes:
        before = f", and was {wording.value(check.before, target.is_rate)}"
    result = "met" if check.met else "missed"
    if check.met and (target.miss(got.low) or target.miss(got.high)):
        result = "met, though its interval reaches outside that"
    return (
        f"{name} is {with_interval(got, target.is_rate)}{before}; wanted {target.wanted}: {result}."
    )


def _set_ups(tuning: Tuning) -> Iterator[str]:
    for scenario, candidate in tuning.set_ups.items():
        result = "meets the targets there" if candidate.reached else "comes nearest, but misses"
        change = change_of(candidate) or "no further change"
        yield f"With {scenario}, change the set-up as well: {change}. That {result}."


def _alternatives(tuning: Tuning) -> Iterator[str]:
    others = [change_of(each) or "no change" for each in tuning.alternatives if each.reached]
    if others:
        yield f"{'This' if len(others) == 1 else 'These'} would also do: {'; or '.join(others)}."
