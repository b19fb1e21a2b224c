"""What `tune` found, in sentences."""

from collections.abc import Iterator, Sequence

from balance.analysis import wording
from balance.analysis.targets import EQUAL
from balance.analysis.tuning import Candidate, Check, Tuning
from balance.engine.schema import Statistic
from balance.errors import plural
from balance.report.words import phrases, standings, trouble

_MOST_TOLD = 6
_OF_SEATS = ("win_rate", "loss_rate", "win_rate_by_seat", "seat_gap")
_LONGEST_CHANGE = 200
"""Letters. A longer one is left to the table of what changes."""


def tuning_findings(tuning: Tuning) -> list[str]:
    found = [verdict(tuning), *_targets(tuning), *_seats(tuning)]
    found += [*_set_ups(tuning), *_alternatives(tuning)]
    return found + trouble.left_out(tuning.unplayable)


def statistic_of(tuning: Tuning, check: Check) -> Statistic | None:
    name, summaries = check.target.measure, (each.summary for each in tuning.variants)
    return next((s.statistic(name) for s in (tuning.baseline, *summaries) if s.has(name)), None)


def measure_name(tuning: Tuning, check: Check, whole_family: bool = False) -> str:
    statistic = statistic_of(tuning, check)
    if statistic is None:
        return check.target.measure
    if whole_family and statistic.label:
        return statistic.title
    return phrases.title_of(statistic, tuning.baseline, *(v.summary for v in tuning.variants))


def member_name(tuning: Tuning, check: Check) -> str:
    """`Level 7`; empty for a figure that is no member of a family."""
    statistic = statistic_of(tuning, check)
    return statistic.label if statistic else ""


def group_name(tuning: Tuning, scenario: str) -> str:
    """`2 players`, for `players=2`."""
    named = (each.group_name for each in tuning.variants if each.group.lower() == scenario.lower())
    return next(named, scenario)


def is_across_groups(checks: Sequence[Check]) -> bool:
    return len({check.scenario for check in checks}) > 1


def targets_of(candidate: Candidate) -> list[list[Check]]:
    """Each target's checks: one for a band, and one for each member or group of a shape."""
    found: dict[object, list[Check]] = {}
    for at, check in enumerate(candidate.checks):
        target = check.target
        if target.shape == EQUAL and is_across_groups(candidate.checks):
            found.setdefault((EQUAL, target.measure), []).append(check)
        elif target.shape:
            family = target.measure.partition(".")[0]
            found.setdefault((target.shape, family, check.scenario), []).append(check)
        else:
            found[at] = [check]
    return list(found.values())


def is_met(checks: Sequence[Check]) -> bool:
    return all(check.met for check in checks)


def target_name(tuning: Tuning, checks: Sequence[Check]) -> str:
    """`Win rate with 2 players`."""
    first = checks[0]
    if is_across_groups(checks):
        return measure_name(tuning, first)
    name = measure_name(tuning, first, whole_family=len(checks) > 1)
    return f"{name} with {group_name(tuning, first.scenario)}" if first.scenario else name


def change_of(candidate: Candidate, in_full: bool = True) -> str:
    if not candidate.changes:
        return ""
    words = candidate.words or phrases.settings_text(candidate.changes)
    if in_full or len(words) <= _LONGEST_CHANGE:
        return words
    return f"new values for {plural(len(candidate.changes), 'setting')}"


def verdict(tuning: Tuning) -> str:
    best, change = tuning.best, change_of(tuning.best, in_full=False)
    every = targets_of(best)
    targets = "the target" if len(every) == 1 else "every target"
    if best.reached and not change:
        return f"The game already meets {targets}, so nothing needs to change."
    if best.reached:
        return f"This change meets {targets}: {change}."
    missed = sum(not is_met(each) for each in every)
    failure = "The target was"
    if len(every) > 1:
        failure = f"{missed} of the {len(every)} targets {'was' if missed == 1 else 'were'}"
    return f"{failure} not met. The nearest found: {change or 'the game as it is'}."


def _targets(tuning: Tuning) -> Iterator[str]:
    targets = sorted(targets_of(tuning.best), key=is_met)
    for checks in targets[:_MOST_TOLD]:
        tell = _band if not checks[0].target.shape else _shape
        yield f"{target_name(tuning, checks)}: {tell(tuning, checks)}."
    if rest := targets[_MOST_TOLD:]:
        yield f"Of {plural(len(rest), 'further target')}, {sum(map(is_met, rest))} met."
    varied = [*tuning.best.changes, *(check.scenario for check in tuning.best.checks)]
    who = phrases.who(tuning.baseline.scenario)
    if any("strategy" in each for each in varied):
        who += " except where another strategy is named"
    if tuning.variants and (rivalry := tuning.variants[0].rivalry):
        rivals = phrases.listed(rivalry.after.names, 10)
        who = f"the rivals {rivals} (any that is not a strength, for {who})"
    yield f"These figures are for {who}, measured on fresh games that the search never saw."


def _seats(tuning: Tuning) -> Iterator[str]:
    """One seat's wins can be bought from the ties, so a target on them shows the whole table."""
    aimed = {check.target.measure.partition(".")[0] for check in tuning.best.checks}
    if not tuning.baseline.scenario.game.competitive or aimed.isdisjoint(_OF_SEATS):
        return
    answers = [each for each in tuning.variants if each.is_baseline != bool(tuning.best.changes)]
    for answer in answers[:_MOST_TOLD]:
        where = f"With {answer.group_name}, in" if answer.group else "In"
        sentence = f"{where} that game {standings.outcomes(answer.summary)}."
        if tuning.best.changes:
            sentence += f" Before, {standings.outcomes(answer.baseline)}."
        yield sentence


def _is_close(check: Check) -> bool:
    """Whether its interval reaches outside its band, or it has none."""
    return bool(check.target.miss(check.got.low) or check.target.miss(check.got.high))


def _band(tuning: Tuning, checks: Sequence[Check]) -> str:
    (check,) = checks
    target, got = check.target, check.got
    statistic = statistic_of(tuning, check)
    if not got.known:
        reason = phrases.unmeasured(statistic) if statistic else "never came up"
        return f"{reason}, so it could not be measured; wanted {target.wanted}"
    # Rounding must not carry a figure across the end of its band.
    for places in range(4):
        now = wording.spoken(got.value, target.is_rate, places)
        if (not target.miss(wording.read(now))) == check.met:
            break
    if tuning.best.changes and check.before.known:
        now += f", against {wording.spoken(check.before.value, target.is_rate, places)} before"
    result = "met" if check.met else "missed"
    if check.met and _is_close(check):
        result = "met, though its interval reaches outside that"
    return f"{now}. Wanted {target.wanted}: {result}"


def _shape(tuning: Tuning, checks: Sequence[Check]) -> str:
    target = checks[0].target

    def place(check: Check) -> str:
        if is_across_groups(checks):
            return group_name(tuning, check.scenario)
        return member_name(tuning, check)

    if unknown := [place(check) for check in checks if not check.got.known]:
        return f"no figure for {phrases.listed(unknown, 3)}. Wanted {target.wanted}: missed"
    order = sorted(checks, key=lambda each: each.got.value) if target.shape == EQUAL else checks
    ends = order[0], order[-1]
    first, last = wording.spoken_apart([each.got.value for each in ends], target.is_rate)
    result = "met"
    if not is_met(checks):
        result = f"missed for {phrases.listed((place(c) for c in checks if not c.met), 4)}"
    elif any(map(_is_close, checks)):
        result = "met, though its intervals leave room for doubt"
    course = f"from {first} for {place(ends[0])} to {last} for {place(ends[1])}"
    return f"{course}. Wanted {target.wanted}: {result}"


def _set_ups(tuning: Tuning) -> Iterator[str]:
    for scenario, candidate in tuning.set_ups.items():
        result = "meets the targets there" if candidate.reached else "comes nearest, but misses"
        change = change_of(candidate, in_full=False) or "no further change"
        where = group_name(tuning, scenario)
        yield f"With {where}, change the set-up as well: {change}. That {result}."


def _alternatives(tuning: Tuning) -> Iterator[str]:
    others = [change_of(each) or "no change" for each in tuning.alternatives if each.reached]
    if sum(map(len, others)) > _LONGEST_CHANGE:
        yield f"{plural(len(others), 'other change')} would also do: see the report's “Other ways”."
    elif others:
        yield f"{'This' if len(others) == 1 else 'These'} would also do: {'. Or: '.join(others)}."
