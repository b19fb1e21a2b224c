"""The one mechanism: a list of scenarios, checked first, then played on the same games."""

from __future__ import annotations

import contextlib
import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from balance import files, inputs
from balance.analysis.plans import (
    Control,
    Details,
    GridPoint,
    Kind,
    Plan,
    Planned,
    Role,
    TuneDetails,
)
from balance.analysis.played import Played, summaries_of
from balance.analysis.precision import Precision, precision_of
from balance.engine.playing import GameFailed
from balance.engine.scenario import Scenario
from balance.errors import InputError, UsageError
from balance.experiments import commandline, idle
from balance.experiments.adapting import remark_on_learned
from balance.experiments.request import Request, several
from balance.experiments.result import Result, as_json
from balance.running.job import MOST_SCENARIOS, Job, Totals, failures_in
from balance.running.runner import Runner
from balance.running.tally import Failure, Tally

R = TypeVar("R", bound=Result)
_FINEST = 1e-9
"""A finer precision would take for ever too, and its games could not be counted."""


@dataclass(frozen=True)
class Entry:
    """One scenario of an experiment, before it is played."""

    label: str
    scenario: Scenario
    across: Mapping[str, Any] = field(default_factory=dict)
    role: Role | None = None
    name: str = ""


@dataclass(frozen=True)
class Experiment(Generic[R]):
    """An experiment whose input has all been checked, ready to be played."""

    request: Request
    play: Callable[[Runner], Totals]
    result: Callable[[Played], R]
    search: Mapping[str, Any] = field(default_factory=dict)
    """See `Runner.search`."""

    def run(self) -> R:
        files.ledger().check_claims()
        with replayable(self.request), self.request.runner(search=self.search) as runner:
            result = self.result(Played(self.play(runner)))
        result._write(self.request.outputs)
        return result


@contextlib.contextmanager
def replayable(request: Request) -> Iterator[None]:
    """Adds to a game's failure the command that shows that game."""
    try:
        yield
    except GameFailed as failure:
        scenario = failure.scenario or request.baseline
        replay = request.replay_command(scenario, failure.seed)
        message = f"{failure}\nTo see that game: {replay} --index {failure.index}"
        raise GameFailed(message, failure.seed, failure.index, scenario) from failure.__cause__


def job_of(
    request: Request,
    kind: Kind,
    groups: Sequence[Sequence[Entry]],
    flags: Sequence[str] = (),
    *,
    details: Details | None = None,
    comparisons: int = 1,
    seed: int | None = None,
) -> Job:
    """Each group is a baseline followed by its variants. `flags` are the command's own."""
    entries = [entry for group in groups for entry in group]
    check_size(len(entries))
    starts = itertools.accumulate(map(len, groups), initial=0)
    baselines = [start for start, group in zip(starts, groups, strict=False) for _ in group]
    scenarios = [entry.scenario for entry in entries]
    seed = request.seed if seed is None else seed
    if kind != "choices":  # whose report says where its learned players come in
        remark_on_learned(request, scenarios)
    may_fail = frozenset(
        at for at, each in enumerate(entries) if _may_fail(kind, each, request, at == baselines[at])
    )
    planned = [_planned(each, request, seed, at in may_fail) for at, each in enumerate(entries)]
    if kind in ("compare", "tune"):
        planned = _as_versions(planned, scenarios, baselines, request.name)
    with_across = [(each.scenario.settings, each.across) for each in entries]
    plan = Plan(
        kind=kind,
        command=request.command("impact" if kind == "pairs" else kind, flags),
        replay=request.replay_command(scenarios[0], seed),
        notes=request.notes,
        precision=request.precision,
        comparisons=comparisons,
        details=details,
        entries=planned,
        measures=request.measures,
        cautions=[*request.cautions, *idle.cautions(with_across)],
        names=inputs.setting_names(request.baseline, _varied(planned, details)),
        goal=str(request.goal or ""),
        is_relative=request.is_relative,
    )

    def precision(tallies: Mapping[int, Tally]) -> Precision:
        return precision_of(summaries_of(job.descriptions, job.seed, tallies), baselines, plan)

    def enough(tallies: Mapping[int, Tally]) -> bool:
        return precision(tallies).is_enough

    def games_needed(tallies: Mapping[int, Tally]) -> float:
        """An interval narrows as the square root of the games."""
        so_far = precision(tallies)
        return so_far.games * (so_far.got / max(so_far.wanted, _FINEST)) ** 2

    def check_any_is_left(results: Sequence[Tally | Failure]) -> None:
        failures = failures_in(results)
        if all(at in failures for at, partner in enumerate(baselines) if at != partner):
            at, first = next(iter(failures.items()))
            raise none_playable(first.reason, job.seed, first.index, scenarios[at])

    job = Job(
        scenarios,
        seed,
        request.games,
        baselines,
        enough if request.precision else None,
        as_json(plan.stored()),
        may_fail=may_fail,
        on_failure=check_any_is_left,
        games_needed=games_needed,
    )
    return job


def _may_fail(kind: Kind, entry: Entry, request: Request, leads_group: bool) -> bool:
    """What the user named must be played, and so must every game that `tune` is to suit."""
    if leads_group and not isinstance(entry.role, Control):
        is_changed = kind in ("impact", "choices")
        return is_changed and bool(inputs.differences(request.baseline, entry.scenario))
    return kind in ("impact", "sweep", "tune", "choices")


def _planned(entry: Entry, request: Request, seed: int, may_fail: bool) -> Planned:
    changes = inputs.differences(request.baseline, entry.scenario)
    replay = request.replay_command(entry.scenario, seed) if may_fail else ""
    return Planned(entry.label, changes, entry.across, entry.role, replay, entry.name)


def _as_versions(
    planned: Sequence[Planned], scenarios: Sequence[Scenario], baselines: list[int], name: str
) -> list[Planned]:
    """Each with what it changes, and the baselines with their `name`."""
    return [
        replace(each, name=name, words=_against_standard(scenarios[at], each.across))
        if at == partner
        else replace(each, words=inputs.differences_in_words(scenarios[partner], scenarios[at]))
        for at, (each, partner) in enumerate(zip(planned, baselines, strict=True))
    ]


def _against_standard(baseline: Scenario, across: Mapping[str, Any]) -> list[str]:
    """Who plays, and the `--across` values, are no part of a version."""
    standard = inputs.published(baseline)
    for key, value in across.items():
        with contextlib.suppress(InputError):  # one that only the baseline has
            standard = inputs.change(standard, {key: value})
    own = replace(baseline, players=standard.players, sides=standard.sides)
    return inputs.differences_in_words(standard, own)


def _varied(planned: Sequence[Planned], details: Details | None) -> list[str]:
    keys: dict[str, Any] = dict(details.present) if isinstance(details, TuneDetails) else {}
    for each in planned:
        keys |= {**each.across, **each.changes}
        if isinstance(each.details, GridPoint):
            keys |= each.details.point
    return list(keys)


def none_playable(reason: str, seed: int, index: int, scenario: Scenario) -> GameFailed:
    """For a command that is left with nothing to answer, given its first failure."""
    return GameFailed(f"No variant tried can be played. The first: {reason}", seed, index, scenario)


def check_size(scenarios: int) -> None:
    if scenarios > MOST_SCENARIOS:
        raise InputError(
            f"that is {scenarios:,} scenarios, and the limit is {MOST_SCENARIOS:,}: "
            "try fewer values, or a step (10..30:5)"
        )


def named_values(given: Any) -> list[tuple[str, Any]]:
    """The keys of `--vary`, `--across` or `--target` with what each was given, or None."""
    if isinstance(given, Mapping):
        return list(given.items())
    if not all(isinstance(text, str) for text in several(given)):
        raise InputError(f"expected KEY=VALUES or a dict of keys and values, not {given!r}")
    return [
        inputs.split_assignment(text) if "=" in text else (text, None) for text in several(given)
    ]


def value_list(key: str, values: Any) -> list[Any]:
    """Typed text, or any collection from Python, as a list."""
    if values is None:
        raise UsageError(f"{key}: give the values to try, such as {key}=1..5 or {key}=2,4")
    if isinstance(values, str):
        refuse_plus(key, values)
        return inputs.parse_values(values)
    if not hasattr(values, "__iter__"):
        return [values]
    listed = list(itertools.islice(values, MOST_SCENARIOS + 1))
    check_size(len(listed))
    if not listed:
        raise InputError(f"{key}: there are no values to try")
    values = [value.item() if hasattr(value, "item") else value for value in listed]
    return [float(f"{value:.12g}") if isinstance(value, float) else value for value in values]


def refuse_plus(key: str, values: str) -> None:
    if re.search(r"(^|,|\.\.)\s*\+", values):
        raise UsageError(f"{key}={values}: give the values themselves, not steps, and with no +")


def axes_of(baseline: Scenario, given: Any) -> dict[str, list[Any]]:
    axes: dict[str, list[Any]] = {}
    for name, values in named_values(given):
        # A parameter may belong to a strategy that is itself being varied.
        key = name if name.partition(".")[0] == "strategy" else inputs.canonical_key(baseline, name)
        if key in axes:
            raise UsageError(f"{key} is given twice: list all its values at once, as in {key}=2,4")
        if values == "0..1" and _is_fraction(baseline, key):
            values = "0..1.0"
        axes[key] = value_list(key, values)
    return axes


def _is_fraction(baseline: Scenario, key: str) -> bool:
    try:
        return isinstance(inputs.value_of(baseline, key), float)
    except InputError:  # a parameter of another strategy than the baseline's
        return False


def grid(axes: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Every combination; with no axes, the one empty combination."""
    check_size(math.prod(map(len, axes.values())))
    return [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]


def label_of(changes: Mapping[str, Any]) -> str:
    return " ".join(commandline.assignments(changes))


def plain(changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` with strategies and paths as their names, as JSON can hold them."""
    return {
        key: value if isinstance(value, int | float | str) else commandline.typed(value)
        for key, value in changes.items()
    }


def changed(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """`inputs.change`, whose refusal also says which of many scenarios was meant."""
    try:
        return inputs.change(scenario, changes) if changes else scenario
    except InputError as error:
        raise InputError(f"with {label_of(changes)}: {error}") from None


def baselines_across(request: Request, axes: Mapping[str, Sequence[Any]]) -> list[Entry]:
    return [Entry("baseline", changed(request.baseline, at), plain(at)) for at in grid(axes)]


def axis_flags(flag: str, axes: Mapping[str, Sequence[Any]]) -> list[str]:
    def listed(values: Sequence[Any]) -> str:
        whole = all(type(value) is int for value in values)
        if whole and len(values) > 2 and list(values) == list(range(values[0], values[-1] + 1)):
            return f"{values[0]}..{values[-1]}"
        return ",".join(map(commandline.typed, values))

    return commandline.repeated(flag, [f"{key}={listed(values)}" for key, values in axes.items()])
