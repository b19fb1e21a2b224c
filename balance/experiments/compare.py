"""`compare` and `sweep`: two ways to choose the scenarios that meet a baseline."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from balance import files, inputs
from balance.analysis.naming import distinct
from balance.analysis.plans import GridPoint, Kind, SweepDetails
from balance.engine.scenario import Scenario
from balance.errors import InputError, UsageError
from balance.experiments import commandline
from balance.experiments.entrants import in_small_chunks
from balance.experiments.experiment import (
    Entry,
    Experiment,
    axes_of,
    axis_flags,
    baselines_across,
    changed,
    check_size,
    grid,
    job_of,
    label_of,
    plain,
)
from balance.experiments.overrides import under_across, warn_of_overrides
from balance.experiments.request import GameName, Options, Request, several
from balance.experiments.rivals import with_rivals
from balance.experiments.variants import Comparison


@files.command
def compare(
    game: GameName,
    variants: Any = None,
    *,
    variant: Any = None,
    player: Any = None,
    across: Any = None,
    **options: Unpack[Options],
) -> Comparison:
    """The baseline against each of `variants`, on the same games.

    A variant is a dict of settings, text as `--variant` takes it, a file or a `Strategy`. `variant`
    is the same as `variants`, under the flag's name. `across`, such as `{"players": [2, 4]}`,
    repeats the comparison at each value. With `player`, a list of rival strategies, each variant
    is judged by what it does to those. The other options are those of `simulate`.
    """
    return plan_compare(
        game, variants, variant=variant, player=player, across=across, **options
    ).run()


def plan_compare(
    game: GameName,
    variants: Any = None,
    *,
    variant: Any = None,
    player: Any = None,
    across: Any = None,
    **options: Unpack[Options],
) -> Experiment[Comparison]:
    given = several(variants) + several(variant)
    request = Request(game, True, given, **options)
    if not given:
        raise UsageError("compare needs at least one variant, such as --variant players=3")
    axes = axes_of(request.baseline, across)
    check_size(len(grid(axes)) * (len(given) + 1))
    groups: list[list[Entry]] = []
    for baseline in baselines_across(request, axes):
        readings = [
            inputs.read_variant(baseline.scenario, each, request.note, request.columns)
            for each in given
        ]
        readings = [under_across(request, baseline, each) for each in readings]
        for reading in readings:
            warn_of_overrides(request, baseline, reading)
            for text in reading.cautions:
                request.caution(text)
        if not groups:
            request.note(*(note for reading in readings for note in reading.notes))
        labels = distinct([baseline.label, *(reading.label for reading in readings)])[1:]
        entries = [
            Entry(label, reading.scenario, baseline.across, name=reading.name)
            for label, reading in zip(labels, readings, strict=True)
        ]
        for entry in entries:
            _check_across_kept(baseline, entry)
        groups.append([baseline, *entries])
    typed = [_variant_text(each) for each in given]
    flags = commandline.repeated("--variant", typed) + axis_flags("--across", axes)
    joined, rivals = with_rivals(request, groups, player, options)
    return comparison_of(request, "compare", joined, flags + rivals)


def comparison_of(
    request: Request, kind: Kind, groups: Sequence[Sequence[Entry]], flags: list[str], **more: Any
) -> Experiment[Comparison]:
    job = in_small_chunks(job_of(request, kind, groups, flags, **more))
    return Experiment(request, lambda runner: runner.play(job), Comparison)


def _variant_text(variant: Any) -> str:
    if isinstance(variant, Mapping):
        return commandline.variant(variant)
    return commandline.typed(variant)


def _check_across_kept(baseline: Entry, variant: Entry) -> None:
    undone = inputs.differences(baseline.scenario, variant.scenario).keys() & baseline.across.keys()
    same_kind = [p.strategy for p in baseline.scenario.players] == [
        p.strategy for p in variant.scenario.players
    ]
    if same_kind:
        undone.discard("strategy")
    undone |= {key for key in baseline.across if _unseats(baseline.scenario, variant.scenario, key)}
    if undone:
        key = min(undone)
        raise InputError(
            f"the variant '{variant.label}' sets {key}, which --across sets too: drop one of them"
        )


def _unseats(baseline: Scenario, variant: Scenario, key: str) -> bool:
    """Whether the key is one seat's, and the variant gives that seat something else for it."""
    if not re.match(r"strategy\.\d", key):
        return False
    return _present(baseline, key) != _present(variant, key)


@files.command
def sweep(
    game: GameName,
    vary: Any = None,
    *,
    player: Any = None,
    across: Any = None,
    **options: Unpack[Options],
) -> Comparison:
    """Every combination of the values in `vary`, such as `{"deck.zombie": range(10, 26)}`.

    `across` adds its keys to the grid, and `player` is as for `compare`. The other options are
    those of `simulate`.
    """
    return plan_sweep(game, vary, player=player, across=across, **options).run()


def plan_sweep(
    game: GameName,
    vary: Any = None,
    *,
    player: Any = None,
    across: Any = None,
    **options: Unpack[Options],
) -> Experiment[Comparison]:
    request = Request(game, **options)
    baseline = request.baseline
    axes, more = axes_of(baseline, vary), axes_of(baseline, across)
    if not axes:
        raise UsageError("sweep needs something to vary, such as --vary players=2..5")
    if twice := axes.keys() & more.keys():
        raise InputError(f"{min(twice)} is in both --vary and --across: give it once")
    axes |= more
    entries = [
        Entry(label_of(point), changed(baseline, point), role=GridPoint(plain(point)))
        for point in grid(axes)
    ]
    details = SweepDetails(
        axes={key: [plain({key: value})[key] for value in axes[key]] for key in axes},
        present={key: _present(baseline, key) for key in axes},
    )
    groups, rivals = with_rivals(
        request, [[Entry("baseline", baseline), *entries]], player, options
    )
    flags = axis_flags("--vary", axes) + rivals
    return comparison_of(request, "sweep", groups, flags, details=details)


def _present(baseline: Scenario, key: str) -> Any:
    try:
        return plain({key: inputs.value_of(baseline, key)})[key]
    except InputError:  # a parameter of another strategy than the baseline's
        return None
