"""Reads `--target`: a value, a band or a shape, for a measure or for each of a family."""

import math
from dataclasses import replace
from typing import Any

from balance import inputs
from balance.analysis import figures
from balance.analysis.standings import BY_ORDER, BY_SEAT
from balance.analysis.targets import EQUAL, RATE_TOLERANCE, RISING, TOLERANCE, Target
from balance.engine.scenario import Scenario
from balance.engine.schema import Statistic
from balance.errors import InputError, UsageError, suggestion
from balance.experiments.experiment import named_values
from balance.experiments.measures import measure_named
from balance.running.standings import may_be_characters

_SHAPES = {RISING: "rising steadily", EQUAL: "the same for all"}


def read_targets(scenario: Scenario, given: Any, groups: int = 1) -> list[Target]:
    """A band for one member of a family, `death_chance.7`, takes the place of the family's.

    `groups` counts the `--across` scenarios.
    """
    named = [(measure_named(scenario, name), band_text(band)) for name, band in named_values(given)]
    if groups > 1:
        named = [_level_in_each_group(scenario, *each) for each in named]
    if not named:
        raise UsageError("tune needs a target, such as --target win_rate=55%..70%")
    asked = [(name, _shape(text)) for name, text in named]
    targets = {}
    for name, text in sorted(named, key=lambda pair: "." in pair[0]):
        shape, statistics = _shape(text), figures.named(scenario.schema, name)
        if asked.count((name, shape)) > 1:
            raise InputError(f"{name} has two targets: give one band, as in {name}=LOW..HIGH")
        if shape == RISING or (shape == EQUAL and groups == 1):
            statistics = _members(scenario, name, shape)
        for each in statistics:
            if shape:
                target = Target(each.name, wanted=_SHAPES[shape], is_rate=each.is_rate, shape=shape)
            else:
                target = _target(each, text)
            if figures.is_gap(each):
                target = replace(target, wanted=f"{target.wanted}, among games that are won")
            targets[each.name, shape] = target
    return list(targets.values())


def _level_in_each_group(scenario: Scenario, name: str, band: str) -> tuple[str, str]:
    """Rivals' wins are to equal one another's, and not their own at another table."""
    gaps = {BY_SEAT: "seat_gap", BY_ORDER: "order_gap"}
    gaps |= dict.fromkeys(may_be_characters(scenario.schema), "character_gap")
    if _shape(band) == EQUAL and figures.is_gap(figures.find(scenario.schema, gaps.get(name, ""))):
        return gaps[name], f"..{2 * RATE_TOLERANCE}"
    return name, band


def _shape(text: str) -> str:
    word = text.strip().lower()
    return word if word in _SHAPES else ""


def _members(scenario: Scenario, name: str, shape: str) -> list[Statistic]:
    known = [each for each in figures.every(scenario.schema) if each.name != each.family]
    members = [each for each in known if each.family == name]
    if len(members) > 1:
        return members
    if shape == EQUAL:
        raise UsageError(f"{name}=equal needs --across, to say where: such as --across players=2,5")
    families = ", ".join(dict.fromkeys(each.family for each in known))
    others = f"These have: {families}." if families else f"{scenario.game.name} has none that do."
    raise InputError(f"{name} cannot rise, as it has no levels or other members. {others}")


def band_text(band: Any) -> str:
    """As typed: `(0.55, 0.7)` is `0.55..0.7`, and `(None, 45)` is `..45`."""
    if isinstance(band, list | tuple) and len(band) == 2:
        return "..".join("" if end is None else str(end) for end in band)
    return "" if band is None else str(band)


def _target(statistic: Statistic, band: str) -> Target:
    name, is_rate = statistic.name, statistic.is_rate
    if not band:
        raise UsageError(f"say what {name} should be: {name}=VALUE or {name}=LOW..HIGH")
    if band.strip().isalpha():
        hint = suggestion(band.strip().lower(), _SHAPES)
        raise InputError(f"the target for {name} is a number, a band, rising or equal. {hint}")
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
