"""Chooses what each scenario of an experiment is judged by."""

from collections.abc import Mapping, Sequence

from balance.analysis import figures
from balance.analysis.criterion import WIN_RATE, Basis, Criterion, outcomes_differ
from balance.analysis.plans import Plan, Planned, Rung
from balance.analysis.summary import Summary
from balance.core.goal import Goal
from balance.core.measures import Number
from balance.engine.rotation import ROTATED, ROTATED_GOAL
from balance.engine.schema import Schema
from balance.running.description import Description

_COMPARISONS = ("compare", "sweep", "impact", "ladder")


def criteria(
    plan: Plan, summaries: Mapping[int, Summary], baselines: Sequence[int], may_guess: bool = True
) -> dict[int, Criterion]:
    """By position. With no goal named, and nothing to learn from who won, it may guess at one."""
    goal, basis = Goal.read(plan.goal) if plan.goal not in ("", WIN_RATE) else None, Basis.GOAL
    if may_guess and not plan.goal and plan.kind in _COMPARISONS:
        headlines = [each for each in could_be_goals(list(summaries.values())) if each.headline]
        if len(headlines) == 1:
            goal, basis = Goal(headlines[0].name), Basis.FIGURE
    seats = _seats_in_question(plan, summaries, baselines)
    has_other_changes = plan.kind == "sweep" and any(map(_settings_of, plan.entries))
    found = {}
    for at, summary in summaries.items():
        seat = seats.get(at)
        if plan.kind in ("ladder", "learn", "choices") and (rotated := _rotated(summary, goal)):
            found[at] = rotated
        elif goal:
            found[at] = _by(goal, seat or 0, basis, summaries)
        elif seat is not None and summary.scenario.game.competitive:
            own = Basis.FIGURE if has_other_changes else Basis.STRENGTH
            found[at] = _by(Goal("win_rate_by_seat"), seat, own, summaries)
        else:
            found[at] = Criterion.usual(summary, isinstance(plan.entries[at].details, Rung))
    return found


def _rotated(summary: Summary, goal: Goal | None) -> Criterion | None:
    """A rung's result over every seat, unless the goal is no seat's own."""
    if goal and summary.has(ROTATED_GOAL):
        return Criterion.of(summary, ROTATED_GOAL, Basis.GOAL, goal.is_low)
    if not goal and summary.has(ROTATED.name):
        return Criterion(Basis.STRENGTH, ROTATED.name, ROTATED.title, "the rotated win rate")
    return None


def could_be_goals(summaries: Sequence[Summary]) -> list[Number]:
    """If every game had the same outcome, the game's numbers: its headlines, if it has any."""
    timeouts = sum(each.outcome_count("timeout") for each in summaries)
    if outcomes_differ(summaries) or 0 < timeouts < sum(each.games for each in summaries):
        return []
    numbers = [
        each
        for each in summaries[0].scenario.game.measures
        if isinstance(each, Number) and each.axis in (None, "seat") and not each.role
    ]
    return [each for each in numbers if each.headline] or numbers


def by_seat(schema: Schema, measure: str, is_competitive: bool) -> list[str]:
    """Each seat's own figure, if `measure` is one that has to be some seat's."""
    family, dot, rest = measure.partition(".")
    members = [
        each.name + dot + rest
        for each in schema.statistics
        if each.family == family
        and each.name != family
        and (family == "win_rate_by_seat" or (each.measure.axis == "seat" and each.width == 1))
    ]
    if figures.find(schema, measure) and not is_competitive:  # pooled over the table
        return []
    return [name for name in members if figures.find(schema, name)]


def _by(goal: Goal, seat: int, basis: Basis, summaries: Mapping[int, Summary]) -> Criterion:
    """In the words of the first scenario that has the figure."""
    for summary in summaries.values():
        names = by_seat(summary.schema, goal.measure, summary.scenario.game.competitive)
        name = names[seat] if seat < len(names) else goal.measure
        if summary.has(name):
            return Criterion.of(summary, name, basis, goal.is_low)
    return Criterion(basis, goal.measure, goal.measure, goal.measure, False, goal.is_low)


def reseated(scenario: Description, baseline: Description) -> list[int]:
    """The seats, from 0, that play otherwise than in the baseline."""

    def label(of: Description, seat: int) -> str:
        return of.players[seat % len(of.players)].label

    return [at for at in range(scenario.seats) if label(scenario, at) != label(baseline, at)]


def _settings_of(entry: Planned) -> dict[str, object]:
    return {k: v for k, v in entry.changes.items() if k.partition(".")[0] != "strategy"}


def _seats_in_question(
    plan: Plan, summaries: Mapping[int, Summary], baselines: Sequence[int]
) -> dict[int, int]:
    """For each scenario that is about one seat's strategy, that seat.

    A sweep is about one seat as a whole, or not at all. So is a baseline, if all its variants are.
    """
    if plan.kind not in ("compare", "sweep"):
        return {}
    changed = {
        at: reseated(each.scenario, summaries[baselines[at]].scenario)
        for at, each in summaries.items()
        if each.scenario.seats > 1
    }
    if plan.kind == "sweep":
        seats = {seat for each in changed.values() for seat in each}
        return dict.fromkeys(summaries, min(seats)) if len(seats) == 1 else {}
    own: dict[int, int | None] = {}
    for at in summaries:
        if _settings_of(plan.entries[at]) != _settings_of(plan.entries[baselines[at]]):
            own[at] = None
        elif changed.get(at):
            own[at] = changed[at][0] if len(changed[at]) == 1 else None
    in_group: dict[int, set[int | None]] = {}
    for at, seat in own.items():
        in_group.setdefault(baselines[at], set()).add(seat)
    for at in summaries.keys() - own.keys():
        shared = in_group.get(baselines[at], set())
        own[at] = next(iter(shared)) if len(shared) == 1 else None
    return {at: seat for at, seat in own.items() if seat is not None}
