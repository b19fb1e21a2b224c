"""Finds a short list of rules that makes the same choices as some that were watched.

A rule applies if its conditions hold and its choice is legal, and the first that applies is used.
Each new one is the exception to those before it that puts the most choices right.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

MOST_RULES = 6
NO_END = 1 << 62
_CUTS, _FIRST_CONDITIONS, _MOST_CONDITIONS = 24, 60, 2000
_WORTH_A_RULE, _WORTH_A_CONDITION, _WORTH_A_ROW = 0.005, 1.15, 1.5


class Condition(NamedTuple):
    source: str
    low: int
    high: int


class Rule(NamedTuple):
    choice: int
    conditions: tuple[Condition, ...] = ()
    """At most two."""


class Watched(NamedTuple):
    """The times that one decision offered a choice."""

    sources: Sequence[str]
    """The plainest first, as of two that say the same the earlier is used."""
    plain: int
    """How many of them are plain fields. A rule on any of the rest must do more, to be used."""
    values: np.ndarray
    """`[time, source]`"""
    choices: Sequence[int]
    is_legal: np.ndarray
    """`[time, choice]`"""
    taken: np.ndarray
    """As places among `choices`."""


def lists_of(watched: Watched) -> list[list[Rule]]:
    """Each has one rule more than the last. All end in the choices that are made otherwise."""
    taken, legal = watched.taken, watched.is_legal
    times = np.bincount(taken, minlength=len(watched.choices))
    order = np.argsort(-times / legal.sum(axis=0).clip(1), kind="stable")
    found = [[Rule(watched.choices[at]) for at in order]]
    made = order[legal[:, order].argmax(axis=1)]
    (conditions, holds), plain = _conditions(watched), watched.sources[: watched.plain]
    ease = np.array([1 if e.source in plain else 1 / _WORTH_A_ROW for e in conditions])
    while len(found) <= MOST_RULES and conditions:
        gains = (
            (*_best(holds, ease, legal[:, at] * ((taken == at) * 1.0 - (made == taken))), at)
            for at in np.flatnonzero(times).tolist()
        )
        gain, places, at = max(gains, key=lambda each: each[0])
        if gain < _WORTH_A_RULE * len(taken):
            break
        made[holds[:, places].all(axis=1) & legal[:, at]] = at
        rule = Rule(watched.choices[at], tuple(conditions[each] for each in places))
        found.append([rule, *found[-1]])
    return found


def _best(holds: np.ndarray, ease: np.ndarray, gains: np.ndarray) -> tuple[float, list[int]]:
    """The one or two conditions under which these gains add up to the most."""
    matters = np.flatnonzero(gains)
    holds, gains = holds[matters], gains[matters].astype(np.float32)
    alone = gains @ holds * ease
    firsts = np.argsort(-alone, kind="stable")[:_FIRST_CONDITIONS]
    pairs = (holds[:, firsts] * gains[:, None]).T @ holds * ease[firsts, None] * ease
    first, second = np.unravel_index(pairs.argmax(), pairs.shape)
    if pairs.max() > _WORTH_A_CONDITION * max(alone.max(), 0):
        return float(pairs.max()) / _WORTH_A_CONDITION, [int(firsts[first]), int(second)]
    return float(alone.max()), [int(alone.argmax())]


def _conditions(watched: Watched) -> tuple[list[Condition], np.ndarray]:
    """Those that differ, and `[time, condition]`: 1 where each holds."""
    found: dict[bytes, tuple[Condition, np.ndarray]] = {}
    for source, values in zip(watched.sources, watched.values.T, strict=True):
        for low, high in _ranges(values):
            holds = (low <= values) & (values <= high)
            if len(found) < _MOST_CONDITIONS:
                found.setdefault(holds.tobytes(), (Condition(source, low, high), holds))
    table = np.array([holds for _, holds in found.values()], np.float32).T
    return [condition for condition, _ in found.values()], table


def _ranges(values: np.ndarray) -> Iterator[tuple[int, int]]:
    seen = np.unique(values)
    cuts = seen
    if len(seen) > _CUTS:
        cuts = np.unique(np.quantile(values, np.linspace(0, 1, _CUTS), method="nearest"))
    for cut in cuts[cuts < seen[-1]].tolist():
        yield -NO_END, cut
        yield int(seen[seen > cut][0]), NO_END
    if len(seen) <= _CUTS:
        yield from ((each, each) for each in seen[1:-1].tolist())
