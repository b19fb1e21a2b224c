"""Where a variant's file meets what was typed: `--across` wins over it, and `--set` loses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from balance import inputs
from balance.engine.scenario import Scenario
from balance.errors import InputError
from balance.experiments.commandline import typed
from balance.experiments.experiment import Entry
from balance.experiments.request import Request
from balance.inputs.reading import Reading


def under_across(request: Request, baseline: Entry, reading: Reading) -> Reading:
    """A rules file lists every setting, so it names a number of players without meaning to."""
    if not reading.file:
        return reading
    differing = inputs.differences(baseline.scenario, reading.scenario)
    undone = {key: value for key, value in baseline.across.items() if key in differing}
    undone = {key: value for key, value in undone.items() if not key.startswith("strategy")}
    for key in undone:
        request.caution(f"{reading.file} sets {key}={typed(differing[key])}, but --across decides.")
    return replace(reading, scenario=inputs.change(reading.scenario, undone)) if undone else reading


def warn_of_overrides(request: Request, baseline: Entry, reading: Reading) -> None:
    if not reading.file:
        return
    for key, before, after in _overridden(request.typed, baseline, reading.scenario):
        there = "removes it" if after is None else f"has {key}={typed(after)}"
        request.caution(
            f"{reading.file} overrides --set {key}={typed(before)}: the variant {there}, and so "
            "differs from the baseline in that too. If it should not, take it out of the file."
        )


def _overridden(
    keys: list[str], baseline: Entry, variant: Scenario
) -> Iterator[tuple[str, Any, Any]]:
    differing = inputs.differences(baseline.scenario, variant)
    for key in keys:
        if key not in baseline.across and any(_overlap(key, other) for other in differing):
            yield key, _value(baseline.scenario, key), _value(variant, key)


def _overlap(first: str, second: str) -> bool:
    return f"{first}.".startswith(f"{second}.") or second.startswith(f"{first}.")


def _value(scenario: Scenario, key: str) -> Any:
    try:
        return inputs.value_of(scenario, key)
    except InputError:
        return None
