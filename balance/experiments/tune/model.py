"""Predicts a measure at settings not yet played, from those that have been.

A Gaussian process: each knob adds its own curve, mostly straight, and a smaller term lets the knobs
interact. Each curve's scale is what that knob was seen to do when moved alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from balance.experiments.tune.space import Knob, Point, Space

_STRAIGHT, _BENT = 0.8, 0.25
_INTERACTION, _ODDITY = 0.02, 0.001
"""Shares of the knobs' whole variance: for smooth interactions, and for one point's own quirk."""
_SHARED_NOISE = 0.5
"""The correlation between two points played on the same seeds."""


class Observation(NamedTuple):
    point: Point
    value: float
    error: float
    """Its standard error."""
    seed: int


def as_rates(log_odds: np.ndarray) -> np.ndarray:
    """A rate is modelled by its log-odds. This is the way back."""
    return (1 + np.tanh(log_odds / 2)) / 2


def _likeness(knob: Knob) -> np.ndarray:
    """The prior covariance of a knob's effects, between each two of its values."""
    if not knob.is_number:
        return np.diag(np.arange(len(knob.values)) != knob.home).astype(float)
    x = np.array(knob.values, float) - knob.values[knob.home]
    x /= abs(x).max() or 1
    walk = np.minimum.outer(abs(x), abs(x)) * (np.outer(x, x) > 0)
    return _STRAIGHT * np.outer(x, x) + _BENT * walk


class Model:
    def __init__(self, space: Space, seen: Sequence[Observation]) -> None:
        self._points = np.array([each.point for each in seen])
        values, errors, seeds = (np.array(column) for column in list(zip(*seen, strict=True))[1:])
        self._tables = [_likeness(knob) for knob in space.knobs]
        moved = self._points != space.home
        at_home = ~moved.any(axis=1)
        self._level = values[at_home][0] if at_home.any() else np.median(values)
        noise = np.median(errors) ** 2
        alone = moved & (moved.sum(axis=1, keepdims=True) == 1)
        effects = ((values - self._level)[:, None] ** 2 * alone).max(axis=0)
        self._variances = np.maximum(effects - noise, noise / 4)
        shared = _SHARED_NOISE * np.outer(errors, errors) * np.equal.outer(seeds, seeds)
        covariance = self._prior(self._points) + shared + np.diag((1 - _SHARED_NOISE) * errors**2)
        self._weights = np.linalg.lstsq(covariance, values - self._level, rcond=None)[0]

    def _prior(self, points: np.ndarray) -> np.ndarray:
        """The covariance of `points` with the points seen."""
        total = self._variances.sum()
        additive = np.zeros((len(points), len(self._points)))
        distance = np.zeros_like(additive)
        for knob, (table, variance) in enumerate(zip(self._tables, self._variances, strict=True)):
            new, old = points[:, knob], self._points[:, knob]
            between = table[np.ix_(new, old)]
            additive += variance * between
            distance += variance * (table[new, new][:, None] + table[old, old] - 2 * between)
        same = (points[:, None] == self._points).all(axis=2)
        smooth = np.exp(-2 * distance / total)
        return additive + total * (1 + _INTERACTION * smooth + _ODDITY * same)

    def predict(self, points: Sequence[Point]) -> np.ndarray:
        return self._level + self._prior(np.array(points)) @ self._weights
