"""The ways in which training moves a network's rows, so that like values learn from each other.

A number's rows move as a line, and by ramps between its quantiles. Cards move together by their
figures: all the hearts, or all that cost 5 or more. None of this costs anything in play.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from balance.core.settings import DeckSettings
from balance.engine.scenario import Scenario
from balance.learning.choices import CHOICE
from balance.learning.network import NIBBLE, Feature
from balance.learning.sources import card_ids

_RAMPS, _RAMPS_OF_A_FIGURE = 12, 6
_FEW_VALUES, _APART_AMONG_MANY = 24, 0.3
_FURTHEST = 4.0
_MOST_KINDS = 32


class Placed(NamedTuple):
    feature: Feature
    start: int
    seen: np.ndarray
    """A sample of its rows, from 0."""


class Direction(NamedTuple):
    rows: np.ndarray
    weights: np.ndarray


def directions(scenario: Scenario, features: Sequence[Placed]) -> list[Direction]:
    cards, kinds = card_ids(scenario), _kinds_of_card(scenario)
    found, by_card = [], defaultdict(list)
    for each in features:
        own = list(_of_values(each))
        if cards and each.feature.labels == cards:
            values = each.feature.values()
            is_card = (values >= 0) & (values < len(cards))
            own += [_centred(is_card * kind[values * is_card], each) for kind in kinds]
        found += [Direction(each.start + w.nonzero()[0], w[w.nonzero()]) for w in own if w.any()]
        row, _, last = each.feature.source.rpartition(".")
        if last in cards and each.feature.meaning == "number":
            by_card[row].append((cards.index(last), each))
    for row_of_cards in by_card.values():
        found += _across_cards(row_of_cards, kinds)
    return found


def _centred(weights: np.ndarray, placed: Placed) -> np.ndarray:
    return weights - weights[placed.seen].mean()


def _line(placed: Placed) -> np.ndarray:
    rows, seen = np.arange(placed.feature.rows), placed.seen
    return ((rows - seen.mean()) / max(seen.std(), 1)).clip(-_FURTHEST, _FURTHEST) / 2


def _ramps(values: np.ndarray, sample: np.ndarray, most: int) -> Iterator[np.ndarray]:
    knots = np.quantile(sample, np.linspace(0, 1, most + 1), method="nearest")
    for low, high in itertools.pairwise(np.unique([*knots, values.max()])):
        yield ((values - low) / (high - low)).clip(0, 1)


def _of_values(placed: Placed) -> Iterator[np.ndarray]:
    feature, rows = placed.feature, np.arange(placed.feature.rows)
    if feature.meaning == "bits":
        yield from (_centred(rows >> bit & 1, placed) for bit in range(NIBBLE))
        return
    is_truth = np.ptp(placed.seen) == 1 and feature.rows <= 3
    if feature.meaning == "number" and not is_truth:
        yield _line(placed)
    if feature.meaning == "number":
        yield from (_centred(each, placed) for each in _ramps(rows, placed.seen, _RAMPS))
    is_each_apart = feature.meaning == "label" or feature.source == CHOICE
    if is_each_apart or (feature.rows <= _FEW_VALUES and not is_truth):
        yield from np.eye(feature.rows)
    elif not is_truth and not feature.shift:
        yield from np.eye(feature.rows) * _APART_AMONG_MANY


def _kinds_of_card(scenario: Scenario) -> list[np.ndarray]:
    """For each, how far every card is of that kind, from 0 to 1."""
    settings = scenario.settings
    if not isinstance(settings, DeckSettings):
        return []
    faces = [dict(each) for each in settings.cards.values()]
    kinds: list[np.ndarray] = []
    for field in faces[0] if faces else ():
        values = [each.get(field) for each in faces]
        if all(isinstance(each, int | float) for each in values):
            numbers = np.array(values, float)
            kinds += _ramps(numbers, numbers, _RAMPS_OF_A_FIGURE)
        else:
            texts = np.array(list(map(str, values)))
            kinds += [(texts == each).astype(float) for each in np.unique(texts)]
    shared = [each for each in kinds if 1 < np.count_nonzero(each) and np.ptp(each)]
    return shared[:_MOST_KINDS]


def _across_cards(
    row: Sequence[tuple[int, Placed]], kinds: Sequence[np.ndarray]
) -> Iterator[Direction]:
    """Such as how many hearts a hand has."""
    for kind in kinds:
        own = [(kind[card], each) for card, each in row if kind[card]]
        if len(own) > 1:
            rows = [each.start + np.arange(each.feature.rows) for _, each in own]
            weights = [share * _line(each) for share, each in own]
            yield Direction(np.concatenate(rows), np.concatenate(weights))
