"""Reads `--vary` and `--keep`: the settings that a search may try, and what a change costs."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance import inputs
from balance.core.settings import DeckSettings
from balance.engine.scenario import Scenario
from balance.errors import InputError, UsageError
from balance.experiments.commandline import typed
from balance.experiments.experiment import changed, named_values, plain, refuse_plus, value_list
from balance.experiments.impact import DECK, is_essential, name_of
from balance.experiments.tune.keeping import Size, read_sizes
from balance.experiments.tune.targets import band_text

Point = tuple[int, ...]
"""For each knob, the position of one of its values."""

_FINE_STEPS = 100
_MOST_WHOLE_STEPS = 30
"""However wide a range is, crossing it costs no more than moving this many cards."""
_FRACTIONAL_STEPS = 10
_COST_OF_TOUCHING = 0.25
"""So that of two changes of one size, the one to fewer settings is preferred."""


@dataclass(frozen=True)
class Knob:
    key: str
    name: str
    present: Any
    values: Sequence[Any]
    is_shared: bool = True
    """Whether `present` is its value in every seat and `--across` scenario, not just the first."""

    @property
    def is_number(self) -> bool:
        return all(map(_is_number, [self.present, *self.values]))

    @property
    def home(self) -> int:
        """The position of the value nearest to the present one."""
        return int(self.costs(self.present).argmin())

    def costs(self, origin: Any) -> np.ndarray:
        """The size of the change from `origin` to each value, in cards moved."""
        moved = np.array([value != origin for value in self.values], float)
        if not self.is_number:
            return moved * (1 + _COST_OF_TOUCHING)
        width = (max(self.values) - min(self.values)) or 1
        whole = all(isinstance(value, int) for value in self.values)
        per_unit = min(1, _MOST_WHOLE_STEPS / width) if whole else _FRACTIONAL_STEPS / width
        return abs(np.array(self.values, float) - origin) * per_unit + moved * _COST_OF_TOUCHING

    @property
    def span(self) -> str:
        """As `--vary` takes it, after the key."""
        if self.is_number:
            return f"={self.values[0]}..{self.values[-1]}"
        return f"={','.join(map(typed, self.values))}"

    def moves(self, before: Any, after: Any) -> bool:
        return before != after or not self.is_shared


@dataclass(frozen=True)
class Space:
    knobs: Sequence[Knob]
    sizes: Sequence[Size]
    """Those that `--keep` holds."""

    @property
    def home(self) -> Point:
        return tuple(knob.home for knob in self.knobs)

    def values(self, point: Point) -> list[Any]:
        return [knob.values[at] for knob, at in zip(self.knobs, point, strict=True)]

    def changes(self, point: Point) -> dict[str, Any]:
        chosen = zip(self.knobs, self.values(point), strict=True)
        return {knob.key: value for knob, value in chosen if knob.moves(knob.present, value)}

    def keeps_size(self, point: Point) -> bool:
        chosen = {
            knob.key: value for knob, value in zip(self.knobs, self.values(point), strict=True)
        }
        return all(size.allows(sum(chosen[key] for key in size.keys)) for size in self.sizes)

    @property
    def may_stay(self) -> bool:
        """Whether the game as it is would be an answer."""
        return not self.changes(self.home) and self.keeps_size(self.home)

    def card_counts(self, size: Size) -> list[np.ndarray]:
        """For each knob, the cards that each of its values puts in that deck."""
        return [
            np.array(knob.values if knob.key in size.keys else [0] * len(knob.values))
            for knob in self.knobs
        ]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def read_space(
    scenarios: Sequence[Scenario], vary: Any, keep: Any, across: Mapping[str, Any]
) -> Space:
    """`scenarios` are those of `--across`. A key named alone overrules a pattern."""
    scenario, named = scenarios[0], named_values(vary)
    if not named:
        raise UsageError('tune needs something to vary, such as --vary "deck.*"')
    knobs: dict[str, Knob] = {}
    alone: set[str] = set()
    has_deck = isinstance(scenario.settings, DeckSettings)
    for pattern, values in sorted(named, key=lambda pair: "*" not in pair[0]):
        for key in inputs.matching_keys(scenario, pattern):
            if "*" not in pattern:
                if key in across or key in alone:
                    where = "in both --vary and --across" if key in across else "varied twice"
                    raise InputError(f"{key} is {where}: give it once")
                alone.add(key)
            elif key in across or (
                has_deck and key.startswith(DECK) and not values and is_essential(scenario, key)
            ):
                continue
            knob = _knob(scenario, key, values)
            is_shared = all(_has(each, key, knob.present) for each in scenarios)
            knobs[key] = dataclasses.replace(knob, is_shared=is_shared)
    if not knobs:
        raise InputError("nothing that --vary matches can be changed: name a key and its range")
    varied = {key: knob.values for key, knob in knobs.items()}
    return Space(list(knobs.values()), read_sizes(scenario, keep, varied, across))


def _has(scenario: Scenario, key: str, value: Any) -> bool:
    """Whether the key has this value, and for a strategy's parameter, in every seat."""
    players = inputs.change(scenario, {key: value}).players if key.startswith("strategy.") else None
    return inputs.value_of(scenario, key) == value and players in (None, scenario.players)


def _knob(scenario: Scenario, key: str, given: Any) -> Knob:
    present = inputs.value_of(scenario, key)
    low, high = inputs.limits_of(scenario, key)
    values = _sensible(key, present, low, high) if given is None else _given(key, present, given)
    if all(map(_is_number, values)):
        values = sorted(set(values))
        for end in (values[0], values[-1]):
            if (low is not None and end < low) or (high is not None and end > high):
                changed(scenario, {key: end})  # refuses it, with the setting's own reason
        values = _thinned(values, present)
    else:
        values = [inputs.value_of(changed(scenario, {key: value}), key) for value in values]
        values = list(dict.fromkeys(plain({key: value})[key] for value in values))
    playable = [value for value in values if _is_playable(scenario, key, value)]
    if not playable:
        changed(scenario, {key: values[0]})
    return Knob(key, name_of(scenario, key), present, playable or values)


def _is_playable(scenario: Scenario, key: str, value: Any) -> bool:
    try:
        settings = inputs.change(scenario, {key: value}).settings
    except InputError:
        return False
    return not settings.unwinnable() or bool(scenario.settings.unwinnable())


def _sensible(key: str, present: Any, low: float | None, high: float | None) -> list[Any]:
    """Half as much again each way; at least two for a count, but only one for a single copy."""
    if isinstance(present, bool):
        return [False, True]
    if not _is_number(present):
        raise InputError(f"{key} is not a number, so list the values to try: {key}=A,B")
    if isinstance(present, int):
        reach: float = 1 if present == 1 else max(2, math.ceil(abs(present) / 2))
    else:
        reach = abs(present) / 2 or 0.5
    first = present - reach if low is None else max(low, present - reach)
    last = present + reach if high is None else min(high, present + reach)
    return _between(first, last, whole=isinstance(present, int))


def _given(key: str, present: Any, given: Any) -> list[Any]:
    if isinstance(given, tuple) and len(given) == 2 and all(map(_is_number, given)):
        given = band_text(given)
    is_range = isinstance(given, str) and ".." in given and not {",", ":"} & set(given)
    if not (is_range and _is_number(present)):
        return value_list(key, given)
    refuse_plus(key, given)
    first, last = inputs.parse_range(given)
    if first is None or last is None:
        raise InputError(f"{key}={given}: a range to search needs both its ends")
    return _between(first, last, whole=isinstance(present, int))


def _between(first: float, last: float, whole: bool) -> list[Any]:
    if whole:
        if first != int(first) or last != int(last):
            raise InputError(f"{first}..{last}: this setting takes whole numbers")
        return [*range(int(first), int(last), max(int(last - first) // 1000, 1)), int(last)]
    decimals = 2 - math.floor(math.log10(last - first)) if last > first else 9
    inner = np.linspace(first, last, _FINE_STEPS + 1)[1:-1].round(decimals).tolist()
    return [float(first), *inner, float(last)]


def _thinned(values: list[Any], present: Any) -> list[Any]:
    """No more than about a hundred values, with the present one among them if it is in range."""
    kept = {*values[:: math.ceil(len(values) / (_FINE_STEPS + 1))], values[-1]}
    is_fine = len(values) > _FINE_STEPS / 2 and _is_number(present)
    if present in values or (is_fine and values[0] < present < values[-1]):
        kept.add(present)
    return sorted(kept)
