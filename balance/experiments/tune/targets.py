"""Reads `--target`: a value or a band for a measure, or for each of a family of measures."""

import math
from typing import Any

from balance import inputs
from balance.analysis.tuning import Target
from balance.engine.scenario import Scenario
from balance.engine.schema import Statistic
from balance.errors import InputError, UsageError, suggestion
from balance.experiments.experiment import named_values

RATE_TOLERANCE = 0.01
"""A rate asked for as one value is met within a point of it."""
TOLERANCE = 0.02
"""Any other value is met within this share of itself."""


def read_targets(scenario: Scenario, given: Any) -> list[Target]:
    """A target for one member of a family, `death_chance.7`, takes the place of the family's."""
    named = named_values(given)
    if not named:
        raise UsageError("tune needs a target, such as --target win_rate=55%..70%")
    names = [_spelt(scenario, name.strip()) for name, _ in named]
    targets = {}
    for name, band in sorted(zip(names, named, strict=True), key=lambda pair: "." in pair[0]):
        if names.count(name) > 1:
            raise InputError(f"{name} has two targets: give one band, as in {name}=LOW..HIGH")
        for statistic in _statistics(scenario, name):
            targets[statistic.name] = _target(statistic, band_text(band[1]))
    return list(targets.values())


def _spelt(scenario: Scenario, name: str) -> str:
    """A measure's exact name means that measure, even if it is like another's."""
    if any(name in (each.name, each.family) for each in scenario.schema.statistics):
        return name
    return name.lower().replace("mean_turns", "turns")


def band_text(band: Any) -> str:
    """As typed: `(0.55, 0.7)` is `0.55..0.7`, and `(None, 45)` is `..45`."""
    if isinstance(band, list | tuple) and len(band) == 2:
        return "..".join("" if end is None else str(end) for end in band)
    return "" if band is None else str(band)


def _statistics(scenario: Scenario, name: str) -> list[Statistic]:
    known = scenario.schema.statistics
    found = [each for each in known if each.name == name]
    found = found or [each for each in known if each.family == name]
    found = found or [each for each in known if each.name.lower() == name]
    found = found or [each for each in known if each.family.lower() == name]
    if not found:
        names = dict.fromkeys(each.name if "." in name else each.family for each in known)
        raise InputError(f"{scenario.game.name} has no measure '{name}'. {suggestion(name, names)}")
    return found


def _target(statistic: Statistic, band: str) -> Target:
    name, is_rate = statistic.name, statistic.is_rate
    if not band:
        raise UsageError(f"say what {name} should be: {name}=VALUE or {name}=LOW..HIGH")
    try:
        low, high = inputs.parse_range(band)
        if is_rate:
            for end in filter(str.strip, band.split("..")):
                inputs.parse_rate(end)
        elif "%" in band:
            raise InputError("it is not a rate, so leave out the %")
    except InputError as error:
        raise type(error)(f"the target for {name}: {error}") from None

    def shown(value: float) -> str:
        return f"{100 * value:g}%" if is_rate else f"{value:g}"

    if low is not None and low == high:
        slack = RATE_TOLERANCE if is_rate else TOLERANCE * (abs(low) or 1)
        within = "1 point" if is_rate else f"{slack:.3g}"
        return Target(
            name, low - slack, low + slack, f"{shown(low)}, within {within}", is_rate, low
        )
    if low is None or high is None:
        words = f"at most {shown(high or 0)}" if low is None else f"at least {shown(low)}"
    else:
        words = f"{shown(low)} to {shown(high)}"
    ends = (-math.inf if low is None else low, math.inf if high is None else high)
    return Target(name, *ends, words, is_rate)
