"""Reads the name of a measure, as `--measure` and `--target` take it."""

import re

from balance.analysis import figures
from balance.engine.scenario import Scenario
from balance.errors import InputError, suggestion
from balance.experiments import observed

_SUFFIX = re.compile(r"(.+?)\.(median|mean|p\d+|by.*)")


def measure_named(scenario: Scenario, typed: object) -> str:
    """Its exact name, or its family's. An exact name means that measure, even if like another's."""
    if not isinstance(typed, str):
        raise InputError(f'a measure is given by its name, such as "minutes.p90", not {typed!r}')
    schema, typed = scenario.schema, typed.strip()
    if figures.named(schema, typed):
        return typed
    loose = typed.lower().replace("mean_turns", "turns")
    every = figures.every(schema)
    known = [name for each in every for name in (each.name, each.family)]
    known += [column.measure.name for column in schema.columns]
    for name in known:
        if loose == name.lower() or loose.startswith(f"{name.lower()}."):
            if figures.named(schema, spelt := name + loose[len(name) :]):
                return spelt
    raise InputError(f"{scenario.game.name} has no measure '{typed}'. {_hint(scenario, loose)}")


def _hint(scenario: Scenario, name: str) -> str:
    schema, parts = scenario.schema, _SUFFIX.fullmatch(name)
    if parts and figures.find(schema, f"{parts[1]}.median"):
        base = parts[1]
        return f"There are {base}.median, {base}.p90, and shares such as {base}.by_10."
    if parts and figures.named(schema, parts[1]):
        return f"{parts[1]} is a rate: only a length, a number or a time has a {parts[2]}."
    if parts:
        name = parts[1]
    every = figures.every(schema)
    names = dict.fromkeys(each.name if "." in name else each.family for each in every)
    return suggestion(name, [*names, *(each for each in observed.NAMES if each not in names)])
