"""Checks what `tune` was asked, runs the search, and measures what it found on fresh seeds."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

from balance import files, inputs, progress
from balance.analysis.plans import (
    ALTERNATIVE,
    BEST,
    SET_UP,
    Finalist,
    Proposal,
    Purpose,
    TuneDetails,
    TuneQuestion,
)
from balance.analysis.played import Played
from balance.analysis.targets import Target
from balance.analysis.unplayable import Unplayable
from balance.engine.playing import GameFailed
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.experiments import commandline
from balance.experiments.adapting import refuse_learned
from balance.experiments.experiment import (
    Entry,
    Experiment,
    axes_of,
    axis_flags,
    baselines_across,
    changed,
    job_of,
    label_of,
    named_values,
)
from balance.experiments.request import DEFAULT_GAMES, File, GameName, Options, Request
from balance.experiments.result import as_json
from balance.experiments.tune.failures import Failed
from balance.experiments.tune.keeping import notes_on
from balance.experiments.tune.result import Tuned
from balance.experiments.tune.rivals import join_rivals
from balance.experiments.tune.search import Answer, Search
from balance.experiments.tune.space import Point, Space, read_space
from balance.experiments.tune.targets import band_text, read_targets
from balance.running.job import CHUNK_GAMES, Job, Totals
from balance.running.runner import Runner
from balance.running.saved.folder import has_unversioned_search

_FRESH_SEEDS, _SEARCH_SEEDS = 1_000_000, 2_000_000
"""Added to the seed, so that neither the search nor an earlier run has seen the last games."""
_MOST_LAST_MEASUREMENTS = 20
"""An answer that fails in one is dropped, and the search goes on."""


@files.command
def tune(
    game: GameName,
    vary: Any = None,
    target: Any = None,
    *,
    keep: Any = None,
    player: Any = None,
    across: Any = None,
    save: File | None = None,
    force: bool = False,
    nearest: bool = False,
    **options: Unpack[Options],
) -> Tuned:
    """Search `vary` for the smallest change that meets every `target`.

    `vary` is `"deck.*"`, or a dict from keys to a `range`, a list or a `(low, high)` pair.
    `target` is a dict from measures to a value or a `(low, high)` pair, with None for an open end;
    or to `"rising"` or `"equal"`. With `nearest`, `save` is written even if a target is missed.
    `keep` is `"deck_size"` or `{"deck_size": (54, 55)}`; of several decks, `"deck_size.loot"` or
    `"deck_size.*"`. Each also takes the command's own text.
    `player` lists rival strategies, whose `strength` is then a target, for all or by name.
    `games` is the size of the last measurement; the search plays what it needs.
    """
    own: Any = {"keep": keep, "across": across, "save": save, "force": force, "nearest": nearest}
    return plan_tune(game, vary, target, player=player, **own, **options).run()


def plan_tune(
    game: GameName,
    vary: Any = None,
    target: Any = None,
    *,
    keep: Any = None,
    player: Any = None,
    across: Any = None,
    save: File | None = None,
    force: bool = False,
    nearest: bool = False,
    **options: Unpack[Options],
) -> Experiment[Tuned]:
    request = Request(game, **options)
    axes = axes_of(request.baseline, across)
    flags = _flags("--vary", vary) + _flags("--target", target) + _flags("--keep", keep)
    varied = [*axes, *(key for key, _ in named_values(vary))]
    request.observe([name for name, _ in named_values(target)])
    target, rivals = join_rivals(request, player, target, varied, options)
    baselines = baselines_across(request, axes)
    refuse_learned("tune", [each.scenario for each in baselines])
    space = read_space([baseline.scenario for baseline in baselines], vary, keep, axes)
    targets = [read_targets(baseline.scenario, target, len(baselines)) for baseline in baselines]
    _check_families(baselines[0].scenario, space, target, len(baselines))
    request.note(*notes_on(space.sizes, request.baseline))
    sheet = os.fspath(deck) if (deck := options.get("deck")) else None
    if save is not None:
        file = request.claim_save(save, force)
        keys = [knob.key for knob in space.knobs]
        inputs.check_save(
            request.baseline,
            save,
            keys,
            force=force,
            like=sheet,
            tables=request.tables,
            chosen=request.columns,
        )
    flags += rivals + axis_flags("--across", axes)
    asked = TuneQuestion(
        seed=request.seed,
        sheet=sheet,
        not_across={key: inputs.value_of(request.baseline, key) for key in axes},
        targets=targets,
        present={knob.key: knob.present for knob in space.knobs},
        ranges=[knob.key + knob.span for knob in space.knobs],
        names={knob.key: knob.name for knob in space.knobs},
    )

    def play(runner: Runner) -> Totals:
        with progress.task("Searching", progress.GAMES) as task:
            return search_and_measure(runner, task)

    def search_and_measure(runner: Runner, task: progress.Task) -> Totals:
        search = _search(request, runner, space, baselines, targets, task)
        seed = request.seed + _FRESH_SEEDS
        for attempt in range(1, _MOST_LAST_MEASUREMENTS + 1):
            answer = search.run()
            candidates, groups, points = _finalists(space, baselines, answer)
            details = TuneDetails(
                **vars(asked),
                candidates=candidates,
                tried=answer.tried,
                games_searched=answer.games,
                unplayable=list(_unplayable(request, space, baselines, search.failed)),
                slips=search.slips.slips("of the search"),
                may_stay=space.may_stay,
            )
            job = job_of(request, "tune", groups, flags, details=details, seed=seed)
            task.title = "Measuring the answer"
            task.expect(0)
            played = runner.play_unless_any_fails(job, f"given-up-{attempt:03}")
            if isinstance(played, Totals):
                return played
            entries = [entry for group in groups for entry in group]
            for at, failure in played.items():
                role, scenario = entries[at].role, entries[at].scenario
                assert isinstance(role, Finalist)
                last = Failed(role.group, scenario, seed, failure)
                search.failed.setdefault(points[role.candidate], last)
        message = f"{attempt} answers in turn failed on fresh games. The last: {failure.reason}"
        raise GameFailed(message, seed, failure.index, scenario)

    def result(played: Played) -> Tuned:
        tuned = Tuned(played, request.columns, request.tables)
        if save is not None and (tuned.reached or nearest):
            tuned.save(save, force=force)
            request.note(f"Wrote {file}" + ("" if tuned.reached else ", though it misses a target"))
        elif save is not None:
            missed = f"{file} was not written, since a target was missed."
            tuned._note(f"{missed} To keep the nearest answer, add --nearest.")
        return tuned

    values = {knob.key: knob.values for knob in space.knobs}
    search = {
        "command": request.command("tune", flags),
        "values": values,
        **asked.stored(),
    }
    return Experiment(request, play, result, as_json(search))


def _check_families(scenario: Scenario, space: Space, target: Any, groups: int) -> None:
    """A target on every level must mean the same levels in every game tried."""
    wanted = {each.measure for each in read_targets(scenario, target, groups)}
    for knob in space.knobs:
        for value in knob.values[0], knob.values[-1]:
            varied = changed(scenario, {knob.key: value})
            try:
                others = {each.measure for each in read_targets(varied, target, groups)}
            except InputError:  # one named member is lacking there, which counts as a miss
                continue
            for name in sorted(others ^ wanted):
                raise InputError(
                    f"varying {knob.key} changes what the target {name.partition('.')[0]} covers: "
                    f"name each one that you mean, as in {min(wanted & others, default=name)}"
                )


def _flags(flag: str, given: Any) -> list[str]:
    def text(key: str, values: Any) -> str:
        if values is None:
            return key
        if isinstance(values, str | tuple) or not hasattr(values, "__iter__"):
            return f"{key}={band_text(values)}"
        return (
            f"{key}={band_text(values)}"
            if flag == "--target"
            else axis_flags("", {key: list(values)})[1]
        )

    return commandline.repeated(flag, itertools.starmap(text, named_values(given)))


def _search(
    request: Request,
    runner: Runner,
    space: Space,
    baselines: list[Entry],
    targets: list[list[Target]],
    task: progress.Task,
) -> Search:
    steps = itertools.count(1)
    # No one knows how many rounds it will take, but then the baseline and one answer are measured.
    afterwards = 2 * len(baselines) * (CHUNK_GAMES if request.precision else request.games or 0)

    def play(scenarios: Sequence[Scenario], games: int, may_fail: frozenset[int]) -> Played:
        step = next(steps)
        task.title = f"Searching, round {step}"
        task.expect(afterwards, "at least")
        seed, unpaired = request.seed + _SEARCH_SEEDS + step, range(len(scenarios))
        job = Job(scenarios, seed, games, unpaired, may_fail=may_fail)
        return Played(runner.play(job, step=f"search-{step:03}"))

    scenarios = [baseline.scenario for baseline in baselines]
    may_explore = not (request.out and has_unversioned_search(request.out))
    return Search(space, scenarios, targets, request.games or DEFAULT_GAMES, play, may_explore)


def _unplayable(
    request: Request, space: Space, baselines: list[Entry], failed: Mapping[Point, Failed]
) -> Iterator[Unplayable]:
    for point, each in failed.items():
        changes, index = space.changes(point), each.failure.index
        yield Unplayable(
            label=label_of(changes),
            changes=changes,
            across=baselines[each.group].across,
            reason=each.failure.reason,
            seed=each.seed,
            index=index,
            replay=f"{request.replay_command(each.scenario, each.seed)} --index {index}",
        )


def _finalists(
    space: Space, baselines: list[Entry], answer: Answer
) -> tuple[list[Proposal], list[list[Entry]], list[Point]]:
    """The candidates as the result describes them, their scenarios by group, and their points."""
    candidates: list[Proposal] = []
    points: list[Point] = []
    groups = [[baseline] for baseline in baselines]

    def add(role: Purpose, point: Point, where: Sequence[int], origin: Sequence[Any]) -> None:
        moves = zip(space.knobs, origin, space.values(point), strict=True)
        moved = [
            (knob, before, after) for knob, before, after in moves if knob.moves(before, after)
        ]
        said: list[str] = []
        for group in where:
            baseline = baselines[group]
            scenario = inputs.change(baseline.scenario, space.changes(point))
            place = Finalist(len(candidates), group)
            groups[group].append(Entry(role, scenario, baseline.across, place))
            start = baseline.scenario
            if role == SET_UP:
                start = inputs.change(start, space.changes(answer.best))
            said += inputs.differences_in_words(start, scenario)
        words = "; ".join(dict.fromkeys(said))
        changes = {knob.key: after for knob, _, after in moved}
        candidates.append(Proposal(role, changes, words))
        points.append(point)

    present, everywhere = [knob.present for knob in space.knobs], range(len(groups))
    add(BEST, answer.best, everywhere, present)
    for point in answer.alternatives:
        add(ALTERNATIVE, point, everywhere, present)
    for group, point in answer.set_ups.items():
        if point != answer.best:
            add(SET_UP, point, [group], space.values(answer.best))
    return candidates, groups, points
